// Package providertest is the conformance suite that every provider passes,
// ours and yours. It holds a function to one rule: a failure is never an answer.
package providertest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/reach"
)

// Site is what the suite needs to know of one function.
type Site struct {
	// Call makes one call of the function, and returns its error.
	Call func(ctx context.Context) error
	// Rows is the site when it has rows for Call.
	Rows http.RoundTripper
	// NoResults is the site when it says that it has none. Leave it nil only if
	// the site has no way to say so.
	NoResults http.RoundTripper
	// NoResultsCode is the error that NoResults must give, for a function that
	// looks up one thing. If it is empty, the call must succeed with no rows.
	NoResultsCode bowmark.Code
	// Now is the clock for dates. The default is the samples' time, 2027-02-08.
	Now func() time.Time
	// Browser runs the suite with the machine's Chromium, for a function that
	// can only work in a page.
	Browser bool
}

// Run checks the function against rows, no results, walls, cut-off bodies,
// unknown shapes, a 429, a server error and cancellation.
func Run(t *testing.T, site Site) {
	t.Helper()
	whole := site.step(t.Context(), t, site.Rows)
	t.Run("rows", func(t *testing.T) {
		if whole.Err != nil || whole.Rows == 0 {
			t.Errorf("got %d rows and error %v, want rows", whole.Rows, whole.Err)
		}
	})
	if site.NoResults != nil {
		t.Run("no results", func(t *testing.T) {
			step := site.step(t.Context(), t, site.NoResults)
			if step.Rows != 0 || codeOf(step) != site.NoResultsCode {
				t.Errorf("got %d rows and error %v, want no rows and code %q", step.Rows, step.Err, site.NoResultsCode)
			}
		})
	}
	for _, f := range failures {
		t.Run(f.name, func(t *testing.T) {
			step := site.step(t.Context(), t, Answer(f.status, f.contentType, f.body))
			wantFailure(t, step, f.codes...)
		})
	}
	t.Run("connection cut", func(t *testing.T) {
		wantFailure(t, site.step(t.Context(), t, halve(site.Rows, io.ErrUnexpectedEOF)), bowmark.CodeUnreachable)
	})
	t.Run("body cut off", func(t *testing.T) {
		step := site.step(t.Context(), t, halve(site.Rows, io.EOF))
		if step.Err == nil && step.Rows != whole.Rows && (step.Rows == 0 || len(step.Warnings) <= len(whole.Warnings)) {
			t.Errorf("half of each answer gave %d of %d rows, with no error and no warning", step.Rows, whole.Rows)
		}
	})
	t.Run("cancellation", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		step := site.step(ctx, t, transport(func(r *http.Request) (*http.Response, error) {
			cancel()
			<-r.Context().Done()
			return nil, r.Context().Err()
		}))
		if step.Err == nil || !errors.Is(step.Err, context.Canceled) {
			t.Errorf("got error %v, want one caused by context.Canceled", step.Err)
		}
	})
}

const (
	htmlType = "text/html; charset=utf-8"
	jsonType = "application/json"
)

var failures = []struct {
	name              string
	status            int
	contentType, body string
	codes             []bowmark.Code
}{
	{"challenge", 403, htmlType, `<html><title>Just a moment...</title><script>window._cf_chl_opt={}</script></html>`,
		[]bowmark.Code{bowmark.CodeNoBrowser, bowmark.CodeBlocked}},
	{"wall sent as 200", 200, htmlType,
		`<html><title>Robot or human?</title><script>window._pxAppId="PX1"</script><div id="px-captcha"></div></html>`,
		[]bowmark.Code{bowmark.CodeBlocked}},
	{"unknown page", 200, htmlType, `<html><head><title>Welcome</title></head><body><p>We have a new look.</p></body></html>`, changed},
	{"unknown JSON", 200, jsonType, `{"version":3,"payload":{"things":[]}}`, changed},
	{"null", 200, jsonType, `null`, changed},
	{"empty body", 200, jsonType, ``, changed},
	{"429", 429, "text/plain", "Too Many Requests", []bowmark.Code{bowmark.CodeRateLimited}},
	{"503", 503, "text/plain", "Service Unavailable", []bowmark.Code{bowmark.CodeUnreachable, bowmark.CodeBlocked, bowmark.CodeRateLimited}},
}

// An answer without what it must have may also be taken for the site's own wall.
var changed = []bowmark.Code{bowmark.CodeSiteChanged, bowmark.CodeBlocked, bowmark.CodeNoBrowser}

func wantFailure(t *testing.T, step bowmark.Step, codes ...bowmark.Code) {
	t.Helper()
	if code := codeOf(step); !slices.Contains(codes, code) && code != bowmark.CodeOutcomeUnknown {
		t.Errorf("got %d rows and error %v, want one of %v", step.Rows, step.Err, codes)
	} else if step.Err.Site == "" {
		t.Errorf("the error names no site: %v", step.Err)
	}
}

func codeOf(step bowmark.Step) bowmark.Code {
	if step.Err == nil {
		return ""
	}
	return step.Err.Code
}

// step makes the call in a session of a new client, and returns its record.
func (s Site) step(ctx context.Context, t *testing.T, rt http.RoundTripper) bowmark.Step {
	t.Helper()
	c, err := bowmark.ClientFrom(bind(t, rt, s.Now, s.Browser, samples.Contact))
	if err != nil {
		t.Fatal(err)
	}
	ctx, trace := bowmark.WithTrace(c.NewSession().Bind(ctx))
	err = s.Call(ctx)
	steps := trace.Steps()
	if len(steps) == 0 {
		t.Fatalf("Call called no function (error: %v)", err)
	}
	return steps[len(steps)-1]
}

// halve ends each of next's bodies half way, with end.
func halve(next http.RoundTripper, end error) http.RoundTripper {
	return transport(func(r *http.Request) (*http.Response, error) {
		res, err := next.RoundTrip(r)
		if err != nil {
			return nil, err
		}
		defer res.Body.Close()
		body, err := io.ReadAll(res.Body)
		res.ContentLength = -1
		res.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body[:len(body)/2]), iotest.ErrReader(end)))
		return res, err
	})
}

// Answer returns a site that gives every request the same answer.
func Answer(status int, contentType, body string) http.RoundTripper {
	return transport(func(*http.Request) (*http.Response, error) {
		rec := httptest.NewRecorder()
		rec.Header().Set("Content-Type", contentType)
		rec.WriteHeader(status)
		_, err := io.Copy(rec, strings.NewReader(body))
		return rec.Result(), err
	})
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// Bind returns the test's context, bound to a new client that has rt for its
// network, no browser and no waits. A nil now means the samples' time.
func Bind(tb testing.TB, rt http.RoundTripper, now func() time.Time) context.Context {
	tb.Helper()
	return bind(tb, rt, now, false, "")
}

func bind(tb testing.TB, rt http.RoundTripper, now func() time.Time, browser bool, contact string) context.Context {
	tb.Helper()
	if now == nil {
		now = samples.Now
	}
	c, err := bowmark.New(bowmark.Config{Now: now, Reach: reach.Config{
		Transport: rt, Contact: contact, NoBrowser: !browser, NoWait: true,
		Browser: reach.BrowserConfig{ChallengeWait: time.Millisecond},
	}})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = c.Close() })
	return c.Bind(tb.Context())
}
