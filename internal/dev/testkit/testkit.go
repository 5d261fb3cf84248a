// Package testkit holds what the tests of many packages share: the corpus of
// real answers, the check for Chromium and a fake transport.
package testkit

import (
	"bytes"
	"compress/gzip"
	"flag"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Root returns the folder that holds the module's go.mod.
func Root(tb testing.TB) string {
	tb.Helper()
	dir, err := os.Getwd()
	require.NoError(tb, err)
	for {
		if _, err := os.Stat(filepath.Join(dir, "reach", "fault")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		require.NotEqual(tb, dir, parent, "the test runs outside the module")
		dir = parent
	}
}

// Shared returns the path of name in the folder "shared" beside the checkout,
// and skips the test where that is absent.
func Shared(tb testing.TB, name string) string {
	tb.Helper()
	path := filepath.Join(filepath.Dir(Root(tb)), "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("needs ../shared/%s, which is not distributed with the source", name)
	}
	return path
}

// Corpus returns a real answer, such as "kayak/poll_captcha.json", unpacked if
// its name ends in ".gz". It skips the test where the corpus is absent.
func Corpus(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(Shared(tb, "corpus"), filepath.FromSlash(name)))
	require.NoError(tb, err)
	if !strings.HasSuffix(name, ".gz") {
		return data
	}
	r, err := gzip.NewReader(bytes.NewReader(data))
	require.NoError(tb, err)
	data, err = io.ReadAll(r)
	require.NoError(tb, err)
	return data
}

// NeedChromium skips the test unless Chromium or Chrome is on PATH.
func NeedChromium(tb testing.TB) {
	tb.Helper()
	if !hasChromium() {
		tb.Skip("needs Chromium or Chrome on PATH")
	}
}

// SkipWithoutChromium is [NeedChromium] for the examples that match pattern, which cannot skip themselves. Call it in TestMain.
func SkipWithoutChromium(pattern string) {
	if !hasChromium() {
		_ = flag.Set("test.skip", pattern) // package testing has defined it
	}
}

func hasChromium() bool {
	return slices.ContainsFunc([]string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable"}, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
}

// RoundTripFunc is a function as an [http.RoundTripper].
type RoundTripFunc func(*http.Request) (*http.Response, error)

// RoundTrip calls f.
func (f RoundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// Transport answers every request from h, in memory. The handler sees the
// site's real URL, so a ServeMux can route on the host.
func Transport(h http.Handler) http.RoundTripper {
	return RoundTripFunc(func(r *http.Request) (*http.Response, error) {
		served := r.Clone(r.Context())
		served.Host, served.RequestURI = r.URL.Host, r.URL.RequestURI()
		if served.Body == nil {
			served.Body = http.NoBody
		}
		rec := httptest.NewRecorder()
		h.ServeHTTP(rec, served)
		if err := r.Context().Err(); err != nil {
			return nil, err
		}
		res := rec.Result()
		res.Request = r
		return res, nil
	})
}

// On returns a clock that stands at noon UTC on a date such as "2026-09-01".
func On(date string) func() time.Time {
	t, err := time.Parse(time.DateOnly, date)
	if err != nil {
		panic(err)
	}
	return func() time.Time { return t.Add(12 * time.Hour) }
}
