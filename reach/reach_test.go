package reach_test

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

func newClient(t *testing.T, cfg reach.Config) *reach.Client {
	t.Helper()
	c, err := reach.New(cfg)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, c.Close()) })
	return c
}

// visit returns a visit whose whole network is site.
func visit(t *testing.T, cfg reach.Config, site http.HandlerFunc) *reach.Visit {
	t.Helper()
	cfg.Transport, cfg.NoBrowser = testkit.Transport(site), true
	return newClient(t, cfg).NewVisit()
}

func serve(t *testing.T, h http.HandlerFunc) string {
	t.Helper()
	s := httptest.NewServer(h)
	t.Cleanup(s.Close)
	return s.URL
}

var home = reach.Request{URL: "https://site.test/"}

func TestDecompressionAndItsLimit(t *testing.T) {
	text := strings.Repeat("tea ", 1000)
	for name, compress := range map[string]func(io.Writer) io.WriteCloser{
		"gzip":        func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"br":          func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) },
		"zstd":        func(w io.Writer) io.WriteCloser { z, _ := zstd.NewWriter(w); return z },
		"deflate":     func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) },
		"deflate raw": func(w io.Writer) io.WriteCloser { z, _ := flate.NewWriter(w, 5); return z },
	} {
		var packed bytes.Buffer
		z := compress(&packed)
		_, _ = io.WriteString(z, text)
		require.NoError(t, z.Close())
		site := func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Encoding", strings.TrimSuffix(name, " raw"))
			if r.URL.Path == "/cut" {
				_, _ = w.Write(packed.Bytes()[:packed.Len()/2])
				return
			}
			_, _ = w.Write(packed.Bytes())
		}

		v := visit(t, reach.Config{NoWait: true}, site)
		res, err := v.Do(t.Context(), home)
		require.NoError(t, err, name)
		assert.Equal(t, text, string(res.Body), name)
		_, err = v.Do(t.Context(), reach.Request{URL: home.URL + "cut"})
		assert.Equal(t, fault.Unreachable, fault.CodeOf(err), name)
		_, err = visit(t, reach.Config{MaxBodyBytes: 3999}, site).Do(t.Context(), home)
		assert.Equal(t, fault.TooLarge, fault.CodeOf(err), name)
	}
}

func TestStatuses(t *testing.T) {
	for status, want := range map[int]struct {
		code  fault.Code
		tries int
	}{
		204: {"", 1}, 400: {fault.SiteChanged, 1}, 403: {fault.Blocked, 1}, 404: {fault.NotFound, 1},
		429: {fault.RateLimited, 3}, 503: {fault.Unreachable, 3},
	} {
		tries := 0
		res, err := visit(t, reach.Config{NoWait: true, Contact: "ops@example.com"}, func(w http.ResponseWriter, r *http.Request) {
			assert.Equal(t, "bowmark/1 (+ops@example.com)", r.UserAgent())
			tries++
			w.WriteHeader(status)
		}).Do(t.Context(), reach.Request{URL: home.URL + "?key=hunter2"})
		assert.Equal(t, want.code, fault.CodeOf(err), status)
		assert.Equal(t, want.tries, tries, status)
		assert.Equal(t, status, res.Status)
		assert.NotContains(t, fmt.Sprint(err), "hunter2")
	}
}

func TestRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		waits := []string{"3", "", "120"}
		v := visit(t, reach.Config{}, func(w http.ResponseWriter, _ *http.Request) {
			wait := waits[0]
			waits = waits[1:]
			if wait != "" {
				w.Header().Set("Retry-After", wait)
				w.WriteHeader(http.StatusTooManyRequests)
			}
		})
		start := time.Now()
		_, err := v.Do(t.Context(), home)
		require.NoError(t, err)
		assert.Equal(t, 3*time.Second, time.Since(start))

		for range 2 { // the second is refused without asking
			_, err = v.Do(t.Context(), home)
			assert.Equal(t, fault.RateLimited, fault.CodeOf(err))
			assert.InDelta(t, 2*time.Minute, fault.From(err).RetryAfter, float64(time.Second))
		}
		assert.Equal(t, 3*time.Second, time.Since(start))
	})
}

func TestAWriteIsSentOnce(t *testing.T) {
	var writes atomic.Int32
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/lost":
			writes.Add(1)
			panic(http.ErrAbortHandler)
		case "/gateway":
			writes.Add(1)
			w.WriteHeader(http.StatusGatewayTimeout)
		}
	})
	v := newClient(t, reach.Config{AllowPrivate: true, NoWait: true}).NewVisit()
	for _, req := range []reach.Request{{URL: url + "/lost"}, {URL: url + "/lost", Body: []byte("x")}, {URL: url + "/gateway"}} {
		_, err := v.Do(t.Context(), reach.Request{URL: url}) // leaves a connection that net/http would resend on
		require.NoError(t, err)
		req.Write = true
		_, err = v.Do(t.Context(), req)
		assert.Equal(t, fault.OutcomeUnknown, fault.CodeOf(err))
		assert.False(t, fault.From(err).Retryable)
		assert.EqualValues(t, 1, writes.Swap(0))
	}
}

func TestRedirects(t *testing.T) {
	var last http.Header
	v := visit(t, reach.Config{NoWait: true}, func(w http.ResponseWriter, r *http.Request) {
		last = r.Header
		switch to := r.URL.Query().Get("to"); {
		case r.URL.Path == "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case to != "":
			http.SetCookie(w, &http.Cookie{Name: "hop", Value: "1"})
			http.Redirect(w, r, to, http.StatusTemporaryRedirect)
		}
	})
	do := func(path string, body []byte) error {
		_, err := v.Do(t.Context(), reach.Request{URL: "https://me:pw@site.test" + path, Body: body,
			Header: http.Header{"x-api-key": {"k"}, "Accept": {"text/csv"}}})
		return err
	}
	credentials := func() []string { return []string{last.Get("X-Api-Key"), last.Get("Authorization"), last.Get("Cookie")} }

	require.NoError(t, do("/?to=/next", nil))
	assert.Equal(t, []string{"k", "Basic bWU6cHc=", "hop=1"}, credentials())
	require.NoError(t, do("/?to=https://other.test/", nil))
	assert.Equal(t, []string{"", "", ""}, credentials())
	assert.Equal(t, "text/csv", last.Get("Accept"))

	assert.ErrorContains(t, do("/?to=https://other.test/", []byte("password=pw")), "another origin")
	assert.Equal(t, fault.TooLarge, fault.CodeOf(do("/loop", nil)))
	assert.Equal(t, fault.ForbiddenAddress, fault.CodeOf(do("/?to=http://localhost/", nil)))
	assert.Equal(t, fault.ForbiddenAddress, fault.CodeOf(do("/?to=ftp://other.test/", nil)))
}

func TestGuardHoldsUnderWrapTransport(t *testing.T) {
	var served, wrapped atomic.Int32
	url := serve(t, func(http.ResponseWriter, *http.Request) { served.Add(1) })
	cfg := reach.Config{WrapTransport: func(next http.RoundTripper) http.RoundTripper {
		return testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) { wrapped.Add(1); return next.RoundTrip(r) })
	}}
	_, err := newClient(t, cfg).NewVisit().Do(t.Context(), reach.Request{URL: url})
	assert.Equal(t, fault.ForbiddenAddress, fault.CodeOf(err))
	assert.ErrorContains(t, err, "AllowPrivate")
	assert.Zero(t, served.Load())

	cfg.AllowPrivate = true
	_, err = newClient(t, cfg).NewVisit().Do(t.Context(), reach.Request{URL: url})
	require.NoError(t, err)
	assert.EqualValues(t, 1, wrapped.Load())
}

func TestTenantsUseTheirOwnProxy(t *testing.T) {
	site := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "direct") })
	proxy := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header.Get("Proxy-Authorization")) })
	c := newClient(t, reach.Config{AllowPrivate: true, Proxy: "direct"})
	tenant, err := c.Derive(reach.Config{AllowPrivate: true, Proxy: strings.Replace(proxy, "//", "//me:pw@", 1)})
	require.NoError(t, err)
	defer tenant.Close()
	for c, want := range map[*reach.Client]string{c: "direct", tenant: "Basic bWU6cHc="} {
		res, err := c.NewVisit().Do(t.Context(), reach.Request{URL: site})
		require.NoError(t, err)
		assert.Equal(t, want, string(res.Body))
	}

	_, err = reach.New(reach.Config{Proxy: "me:hunter2@proxy"})
	assert.Equal(t, fault.BadArgument, fault.CodeOf(err))
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestHugeHeadersAndDrippingBodies(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/headers" {
			w.Header().Set("X-Padding", strings.Repeat("x", 300<<10))
			return
		}
		fmt.Fprint(w, "<")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	v := newClient(t, reach.Config{AllowPrivate: true}).NewVisit()
	_, err := v.Do(t.Context(), reach.Request{URL: url + "/headers"})
	assert.Equal(t, fault.TooLarge, fault.CodeOf(err))

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err = v.Do(ctx, reach.Request{URL: url})
	assert.Equal(t, fault.Timeout, fault.CodeOf(err))
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestRobots(t *testing.T) {
	var asked []string
	v := visit(t, reach.Config{Robots: true, NoWait: true, Retries: -1}, func(w http.ResponseWriter, r *http.Request) {
		asked = append(asked, r.Host+r.URL.Path)
		switch r.Host + r.URL.Path {
		case "site.test/robots.txt":
			fmt.Fprint(w, "User-agent: bowmark\nDisallow: /private")
		case "open.test/robots.txt":
			w.WriteHeader(http.StatusNotFound)
		case "down.test/robots.txt":
			w.WriteHeader(http.StatusInternalServerError)
		}
	})
	var codes []fault.Code
	for _, place := range []string{"site.test/a", "site.test/private", "open.test/private", "down.test/a"} {
		_, err := v.Do(t.Context(), reach.Request{URL: "https://" + place})
		codes = append(codes, fault.CodeOf(err))
	}
	assert.Equal(t, []fault.Code{"", fault.Blocked, "", fault.Unreachable}, codes)
	assert.Equal(t, []string{"site.test/robots.txt", "site.test/a", "open.test/robots.txt", "open.test/private", "down.test/robots.txt"},
		asked)
}

func TestRevalidation(t *testing.T) {
	var conditions []string
	v := visit(t, reach.Config{Revalidate: true}, func(w http.ResponseWriter, r *http.Request) {
		conditions = append(conditions, r.Header.Get("If-None-Match"))
		w.Header().Set("ETag", `"v1"`)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader("tea"))
	})
	for _, header := range []http.Header{nil, nil, {"Authorization": {"Bearer x"}}} {
		res, err := v.Do(t.Context(), reach.Request{URL: home.URL, Header: header})
		require.NoError(t, err)
		assert.Equal(t, "200 tea", fmt.Sprintf("%d %s", res.Status, res.Body))
		res.Body[0] = 'X'
	}
	assert.Equal(t, []string{"", `"v1"`, ""}, conditions)
}

func TestSaveStreamsFilesButNotPages(t *testing.T) {
	v := visit(t, reach.Config{MaxBodyBytes: 40}, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/csv")
		if r.URL.Path == "/login" {
			fmt.Fprint(w, "<html><form></form></html>")
			return
		}
		fmt.Fprint(w, strings.Repeat("a,b\n", 100))
	})
	var saved int64
	save := func(_ *reach.Response, body io.Reader) (err error) {
		saved, err = io.Copy(io.Discard, body)
		return err
	}
	res, err := v.Do(t.Context(), reach.Request{URL: home.URL + "login", Save: save})
	require.NoError(t, err)
	assert.Contains(t, string(res.Body), "<form>")
	assert.Zero(t, saved)
	_, err = v.Do(t.Context(), reach.Request{URL: home.URL, Save: save})
	require.NoError(t, err)
	assert.EqualValues(t, 400, saved)
}

func TestPollStopsBeforeTheDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := visit(t, reach.Config{}, nil)
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		defer cancel()
		polls := 0
		err := v.Poll(ctx, 2*time.Second, 100, func(context.Context) (bool, error) { polls++; return false, nil })
		assert.Equal(t, fault.Timeout, fault.CodeOf(err))
		assert.Equal(t, 3, polls)
		require.NoError(t, ctx.Err())

		broken := errors.New("broken")
		assert.Equal(t, broken, v.Poll(ctx, 0, 9, func(context.Context) (bool, error) { return false, broken }))
	})
}
