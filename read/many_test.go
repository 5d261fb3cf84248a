package read_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"iter"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/read"
)

// slowAndFast has slow.test never answer, and every other host answer at once.
func slowAndFast(t *testing.T) context.Context {
	mux := http.NewServeMux()
	mux.HandleFunc("slow.test/", hang)
	mux.Handle("/", html(article))
	return bind(t, reach.Config{NoBrowser: true, NoWait: true, Transport: testkit.Transport(mux)})
}

func numbered(site string, count int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < count && yield(fmt.Sprintf("%s/%d", site, i)); {
			i++
		}
	}
}

func TestPagesReturnsWhatFinished(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		urls := append(slices.Collect(numbered("https://slow.test", 30)), "https://fast.test/a")
		start := time.Now()
		pages, err := read.Pages(slowAndFast(t), urls, nil)
		require.NoError(t, err)
		assert.Equal(t, 45*time.Second, time.Since(start))
		for i, r := range pages[:30] {
			assert.Equal(t, urls[i], r.RequestedURL)
			assert.Equal(t, bowmark.CodeTimeout, bowmark.CodeOf(r.Err()))
		}
		assert.NoError(t, pages[30].Err())
	})
}

func TestStreamInterleavesHosts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		urls := slices.AppendSeq(slices.Collect(numbered("https://slow.test", 40)), numbered("https://fast.test", 40))
		var codes []bowmark.Code
		start := time.Now()
		for _, err := range read.Stream(slowAndFast(t), slices.Values(urls), &read.Options{Timeout: 5 * time.Second}) {
			codes = append(codes, bowmark.CodeOf(err))
		}
		assert.Equal(t, append(make([]bowmark.Code, 40), slices.Repeat([]bowmark.Code{bowmark.CodeTimeout}, 40)...), codes)
		assert.Equal(t, 50*time.Second, time.Since(start), "ten rounds of four, each with its own budget")
	})
}

func TestStreamStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(slowAndFast(t))
		defer cancel()
		for _, err := range read.Stream(ctx, numbered("https://fast.test", 1e9), nil) {
			require.NoError(t, err)
			break
		}
		var last error
		for _, last = range read.Stream(ctx, numbered("https://fast.test", 1e9), nil) {
			cancel()
		}
		assert.ErrorIs(t, last, context.Canceled)
	})
}

// BenchmarkStreamMemory reports the live heap early and late in a stream of
// 50,000 URLs.
func BenchmarkStreamMemory(b *testing.B) {
	const count = 50_000
	site, ctx := serve(b, routes{"/": html(article)}), noBrowser(b)
	for b.Loop() {
		done := 0
		for _, err := range read.Stream(ctx, numbered(site, count), nil) {
			require.NoError(b, err)
			done++
			if done == 5_000 || done == 25_000 || done == 45_000 {
				var m runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&m)
				b.ReportMetric(float64(m.HeapAlloc)/1e6, fmt.Sprintf("MB@%d", done))
			}
		}
		require.Equal(b, count, done)
	}
}

func mappedSite(t *testing.T) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	fmt.Fprint(w, `<urlset><url><loc>/docs/a</loc><lastmod>2026-01-02</lastmod></url><url><loc> /orphan </loc></url></urlset>`)
	require.NoError(t, w.Close())
	return serve(t, routes{
		"/{$}":        html(`<a href="/docs/a#top">A</a> <a href="b">B</a> <a href="/private/x">X</a> <a href="https://other.test/">O</a>`),
		"/docs/a":     html(`<a href="deep">Deep</a> <a href="/">Home</a>`),
		"/private/":   func(http.ResponseWriter, *http.Request) { t.Error("robots.txt was not obeyed") },
		"/robots.txt": reply(http.StatusOK, "text/plain", "User-agent: *\nDisallow: /private\nSitemap: $SITE/sitemap-index.xml"),
		"/sitemap-index.xml": reply(http.StatusOK, "text/xml",
			`<sitemapindex><sitemap><loc>$SITE/1.xml.gz</loc></sitemap><sitemap><loc>$SITE/sitemap-index.xml</loc></sitemap></sitemapindex>`),
		"/1.xml.gz": reply(http.StatusOK, "application/gzip", packed.String()),
	})
}

func TestURLs(t *testing.T) {
	t.Parallel()
	site, ctx := mappedSite(t), noBrowser(t)
	for name, tt := range map[string]struct {
		path      string
		opts      read.URLOptions
		want      string
		truncated bool
		warnings  int
	}{
		"defaults": {want: "/ link, /docs/a both, /b link, /orphan sitemap", truncated: true, warnings: 1},
		"to its end": {opts: read.URLOptions{Depth: new(3), Sitemaps: new(false)},
			want: "/ link, /docs/a link, /b link, /docs/deep link", warnings: 2},
		"deeper": {opts: read.URLOptions{Depth: new(2), Sitemaps: new(false)},
			want: "/ link, /docs/a link, /b link, /docs/deep link", truncated: true, warnings: 2},
		"no links":  {opts: read.URLOptions{Depth: new(0)}, want: "/docs/a sitemap, /orphan sitemap"},
		"a sitemap": {path: "/sitemap-index.xml", want: "/docs/a sitemap, /orphan sitemap"},
		"prefix": {opts: read.URLOptions{Depth: new(2), PathPrefix: "/docs/"},
			want: "/docs/a both, /docs/deep link", truncated: true, warnings: 1},
		"other site": {opts: read.URLOptions{SameSite: new(false), Sitemaps: new(false)},
			want: "/ link, /docs/a link, /b link, https://other.test/ link", truncated: true, warnings: 1},
		"max urls": {opts: read.URLOptions{MaxURLs: 2, Sitemaps: new(false)}, want: "/ link, /docs/a link", truncated: true, warnings: 1},
		"max pages": {opts: read.URLOptions{Depth: new(3), MaxPages: 1, Sitemaps: new(false)},
			want: "/ link, /docs/a link, /b link", truncated: true, warnings: 1},
	} {
		t.Run(name, func(t *testing.T) {
			list, err := read.URLs(ctx, site+tt.path, &tt.opts)
			require.NoError(t, err)
			var got []string
			for _, u := range list.URLs {
				got = append(got, strings.TrimPrefix(u.URL, site)+" "+u.Source)
			}
			assert.Equal(t, tt.want, strings.Join(got, ", "))
			assert.Equal(t, tt.truncated, list.Truncated)
			assert.Len(t, list.Warnings, tt.warnings)
		})
	}
}
