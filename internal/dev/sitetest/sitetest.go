// Package sitetest fakes sites for the tests of providers and capabilities.
package sitetest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers/providertest"
)

// Reply is one answer. Status is 200 by default.
type Reply struct {
	Status int
	Header http.Header
	Body   string
}

// OK returns an answer of 200 with body.
func OK(body string) Reply { return Reply{Body: body} }

// Real returns an answer of 200 with a file of the corpus.
func Real(tb testing.TB, name string) Reply {
	tb.Helper()
	return OK(string(testkit.Corpus(tb, name)))
}

// ServeHTTP writes the answer.
func (r Reply) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	maps.Copy(w.Header(), r.Header)
	w.WriteHeader(cmp.Or(r.Status, http.StatusOK))
	_, _ = io.WriteString(w, r.Body)
}

// Site gives its replies in turn, and the last one from then on.
type Site struct {
	// Sent are the requests so far, with their forms parsed.
	Sent []*http.Request
	// Bodies has the body of each, unless it was a form.
	Bodies []string

	mu      sync.Mutex
	replies []Reply
}

// New returns a site that gives replies.
func New(replies ...Reply) *Site { return &Site{replies: replies} }

// RoundTrip implements [http.RoundTripper].
func (s *Site) RoundTrip(r *http.Request) (*http.Response, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	sent := r.Clone(r.Context())
	if err := sent.ParseForm(); err != nil {
		return nil, err
	}
	body, err := io.ReadAll(cmp.Or[io.Reader](sent.Body, http.NoBody))
	if err != nil {
		return nil, err
	}
	s.Sent, s.Bodies = append(s.Sent, sent), append(s.Bodies, string(body))
	sent.Body = io.NopCloser(bytes.NewReader(body))
	return testkit.Transport(s.replies[min(len(s.Sent), len(s.replies))-1]).RoundTrip(r)
}

// Serve returns a context whose every request goes to a new site.
func Serve(tb testing.TB, replies ...Reply) (context.Context, *Site) {
	tb.Helper()
	site := New(replies...)
	return providertest.Bind(tb, site, nil), site
}

// Samples returns a context on the bundled samples, except that an address with
// one of the prefixes in instead, such as "api.deezer.com", gets that reply. The
// longest prefix wins.
func Samples(tb testing.TB, instead map[string]Reply) context.Context {
	tb.Helper()
	return providertest.Bind(tb, testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
		for _, prefix := range slices.Backward(slices.Sorted(maps.Keys(instead))) {
			if strings.HasPrefix(r.URL.Host+r.URL.Path, prefix) {
				return testkit.Transport(instead[prefix]).RoundTrip(r) //nolint:bodyclose // the client closes it
			}
		}
		return samples.Transport{}.RoundTrip(r)
	}), nil)
}

// Down returns a reply of 503.
func Down() Reply { return Reply{Status: http.StatusServiceUnavailable} }

// Conform runs the conformance suite on fn, with the samples for its rows. none
// is the site when it has no rows, or nil, and code is the error that it then gives.
func Conform[Req, Res any](t *testing.T, fn func(context.Context, Req) (*Res, error), req Req, none http.RoundTripper, code bowmark.Code) {
	t.Helper()
	providertest.Run(t, providertest.Site{
		Call: func(ctx context.Context) error {
			_, err := fn(ctx, req)
			return err
		},
		Rows: samples.Transport{}, NoResults: none, NoResultsCode: code,
	})
}

// Fuzz gives fn any bytes for an answer, starting from the named samples. It must
// not panic.
func Fuzz[Req, Res any](f *testing.F, fn func(context.Context, Req) (*Res, error), req Req, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		body, err := os.ReadFile(filepath.Join(testkit.Root(f), "internal", "recording", "samples", "data", seed))
		require.NoError(f, err)
		f.Add(string(body))
	}
	f.Fuzz(func(t *testing.T, body string) {
		ctx, _ := Serve(t, OK(body))
		_, err := fn(ctx, req)
		assert.NotEqual(t, bowmark.CodeInternal, bowmark.CodeOf(err), err)
	})
}

// Wire calls fn with JSON arguments and returns its JSON result.
func Wire(ctx context.Context, tb testing.TB, fn bowmark.Function, args ...string) gjson.Result {
	tb.Helper()
	raw := make([]json.RawMessage, len(args))
	for i, arg := range args {
		raw[i] = json.RawMessage(arg)
	}
	out, err := fn.CallJSON(ctx, raw...)
	require.NoError(tb, err)
	return gjson.ParseBytes(out)
}

// Codes returns each warning as "site code".
func Codes(warnings []bowmark.Warning) []string {
	var codes []string
	for _, w := range warnings {
		codes = append(codes, strings.TrimSpace(w.Site+" "+string(w.Code)))
	}
	return codes
}
