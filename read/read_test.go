package read_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/read"
)

const (
	sentence = "The tide tables for the northern harbour were revised after the long winter survey. "
	shell    = `<!doctype html><title>App</title><div id="root"></div><script src="/app.js"></script>`
)

var article = `<!doctype html><html lang="en"><title>Tides</title><meta name="author" content="Harbour Office">
<link rel="canonical" href="/tides"><script type="application/ld+json">{"@type":"Article","datePublished":"2026-03-01"}</script>
<nav><a href="/">Home</a> ` + strings.Repeat("<a href=/more>Another section</a> ", 30) + `</nav>
<article><p>` + strings.Repeat(sentence, 8) + `<a href="next">Next</a></p><img src="/chart.png" alt="Chart">
<table><tr><th>Day<th>High<tr><td>Monday<td>4.2</table></article>`

func bind(tb testing.TB, cfg reach.Config) context.Context {
	tb.Helper()
	cfg.AllowPrivate, cfg.Retries, cfg.Proxy = true, -1, "direct"
	c, err := bowmark.New(bowmark.Config{Reach: cfg})
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = c.Close() })
	return c.Bind(tb.Context())
}

func noBrowser(tb testing.TB) context.Context { return bind(tb, reach.Config{NoBrowser: true}) }

type routes map[string]http.HandlerFunc

func serve(tb testing.TB, all routes) string {
	tb.Helper()
	mux := http.NewServeMux()
	for pattern, h := range all {
		mux.Handle(pattern, h)
	}
	s := httptest.NewServer(mux)
	tb.Cleanup(s.Close)
	return s.URL
}

func reply(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		fmt.Fprint(w, strings.ReplaceAll(body, "$SITE", "http://"+r.Host))
	}
}

func html(body string) http.HandlerFunc { return reply(http.StatusOK, "text/html", body) }

func redirect(to string) http.HandlerFunc {
	return http.RedirectHandler(to, http.StatusFound).ServeHTTP
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func TestPage(t *testing.T) {
	t.Parallel()
	site := serve(t, routes{"/a/post": html(article)})
	r, err := read.Page(noBrowser(t), site+"/a/post", &read.Options{Images: true, Headers: true})
	require.NoError(t, err)
	assert.True(t, r.OK)
	assert.Contains(t, r.Content, "[Next]("+site+"/a/next)")
	assert.NotContains(t, r.Content, "Another section")
	assert.Equal(t, []string{"Tides", "Harbour Office", "2026-03-01", "en", site + "/tides", "html", "text/html"},
		[]string{*r.Title, r.Author, r.Date, r.Language, r.CanonicalURL, r.Kind, r.Headers["content-type"]})
	assert.Equal(t, read.StrategyFetch, r.ServedBy)
	assert.Equal(t, []read.Image{{URL: site + "/chart.png", Alt: new("Chart"), Source: "img"}}, r.Images)
	assert.Len(t, r.Links, 3)
	assert.Len(t, r.ContentHash, 64)
	assert.Equal(t, "Article", r.Structured.Entities[0].Type)
	assert.Equal(t, []map[string]string{{"Day": "Monday", "High": "4.2"}}, r.Structured.Tables[0].Rows)
	assert.Greater(t, r.Removed.Share, 0.25)
	assert.Empty(t, r.Warnings)
	assert.Nil(t, r.EscalationReason)
}

func TestNotRead(t *testing.T) {
	t.Parallel()
	site := serve(t, routes{
		"/gone":    reply(http.StatusNotFound, "text/html", "<h1>No such page</h1>"),
		"/shell":   html(shell),
		"/blank":   html(""),
		"/image":   reply(http.StatusOK, "text/html", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"),
		"/account": redirect("/login"),
		"/login":   html(`<title>Welcome</title><form>Name <input name=u> Password <input type=password></form>`),
		"/ping":    html(`<meta http-equiv=refresh content="0;url=/pong">Moving`),
		"/pong":    html(`<meta http-equiv=refresh content="0;url=/ping">Moving`),
		"/slow":    hang,
	})
	ctx := noBrowser(t)
	for _, tt := range []struct {
		path    string
		opts    read.Options
		code    bowmark.Code
		message string
	}{
		{"/gone", read.Options{}, bowmark.CodeNotFound, "404"},
		{"/shell", read.Options{}, bowmark.CodeNoBrowser, "empty shell"},
		{"/shell", read.Options{Strategy: read.StrategyFetch, Format: read.FormatHTML}, bowmark.CodeNoBrowser, "fetch strategy"},
		{"/blank", read.Options{}, bowmark.CodeSiteChanged, "no text"},
		{"/image", read.Options{}, bowmark.CodeUnsupported, "image/png"},
		{"/account", read.Options{}, bowmark.CodeNeedsUser, "sign-in"},
		{"/login", read.Options{Include: []string{"table"}}, bowmark.CodeBadArgument, "nothing on the page matches"},
		{"/login", read.Options{Exclude: []string{"form"}}, bowmark.CodeBadArgument, "leaves nothing"},
		{"/ping", read.Options{}, bowmark.CodeTooLarge, "loop"},
		{"/slow", read.Options{Timeout: 50 * time.Millisecond}, bowmark.CodeTimeout, ""},
	} {
		t.Run(tt.path, func(t *testing.T) {
			r, err := read.Page(ctx, site+tt.path, &tt.opts)
			require.ErrorContains(t, err, tt.message)
			assert.Equal(t, tt.code, bowmark.CodeOf(err))
			assert.False(t, r.OK)
			assert.Equal(t, tt.code, bowmark.CodeOf(r.Err()))
			assert.Equal(t, tt.path == "/shell", r.EscalationReason != nil)
			assert.Equal(t, tt.path == "/account", r.NeedsLogin)
		})
	}
	r, _ := read.Page(ctx, site+"/gone", nil)
	assert.Equal(t, "# No such page", r.Content)
}

func TestWrongOptions(t *testing.T) {
	t.Parallel()
	for field, opts := range map[string]read.Options{
		"format": {Format: "pdf"}, "strategy": {Strategy: "fast"}, "maxChars": {MaxChars: -2}, "timeoutMs": {Timeout: -1},
		"include": {Include: []string{"a["}}, "egress": {Egress: "moon"}, "concurrency": {Concurrency: -1},
	} {
		_, err := read.HTML([]byte(article), "", &opts)
		var e *bowmark.Error
		require.ErrorAs(t, err, &e)
		assert.Equal(t, field, e.Field)
	}
}

func TestMetaRefreshAndSoldOut(t *testing.T) {
	t.Parallel()
	site := serve(t, routes{
		"/old": html(`<meta http-equiv="Refresh" content="0; URL='/new'">`),
		"/new": html(article),
		"/item": reply(http.StatusGone, "text/html", `<h1>Kettle</h1><script type="application/ld+json">
			{"@type":"Product","offers":{"availability":"https://schema.org/OutOfStock"}}</script>`),
	})
	for path, warning := range map[string]string{"/old": "different page, " + site + "/new", "/item": "sold out"} {
		r, err := read.Page(noBrowser(t), site+path, nil)
		require.NoError(t, err)
		require.Len(t, r.Warnings, 1)
		assert.Contains(t, r.Warnings[0].Message, warning)
	}
}

func TestMaxChars(t *testing.T) {
	t.Parallel()
	page := []byte("<p>" + strings.Repeat("語", 200_001))
	for limit, want := range map[int]int{0: 200_000, 7: 7, read.Unlimited: 200_001} {
		r, err := read.HTML(page, "", &read.Options{MaxChars: limit, Format: read.FormatText})
		require.NoError(t, err)
		assert.Len(t, r.Content, 3*want)
		assert.Equal(t, want, r.Chars)
		assert.Equal(t, limit != read.Unlimited, r.Truncated)
		assert.Equal(t, r.Truncated, len(r.Warnings) == 1)
	}
}

func TestUnchanged(t *testing.T) {
	t.Parallel()
	site := serve(t, routes{"/": func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"v2"`)
		http.ServeContent(w, r, "a.html", time.Unix(1e9, 0), strings.NewReader(article))
	}})
	for _, revalidate := range []bool{false, true} {
		ctx := bind(t, reach.Config{NoBrowser: true, Revalidate: revalidate})
		first, err := read.Page(ctx, site, nil)
		require.NoError(t, err)
		for _, opts := range []read.Options{{ETag: first.ETag}, {LastModified: first.LastModified}, {ETag: `"v1"`}} {
			r, err := read.Page(ctx, site, &opts)
			require.NoError(t, err)
			assert.Equal(t, opts.ETag != `"v1"`, r.Unchanged)
			assert.Equal(t, r.Unchanged, r.Content == "")
			assert.Equal(t, `"v2"`, r.ETag)
		}
	}
}

func TestFailuresAreRowsOnTheWire(t *testing.T) {
	t.Parallel()
	site := serve(t, routes{"/data": reply(http.StatusOK, "text/plain", `{"a":[1]}`)})
	ctx := noBrowser(t)
	lib, err := bowmark.NewLibrary(read.Functions())
	require.NoError(t, err)

	raw, err := lib.Call(ctx, "read.page", fmt.Appendf(nil, "%q", site+"/gone"), json.RawMessage(`{"timeoutMs":30000}`))
	require.NoError(t, err)
	var row map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(raw, &row))
	for key, want := range map[string]string{
		"ok": "false", "status": "404", "title": "null", "wall": "null", "warnings": "[]", "errorCode": `"not_found"`,
	} {
		assert.JSONEq(t, want, string(row[key]), key)
	}

	raw, err = lib.Call(ctx, "read.pages", fmt.Appendf(nil, `[%q, "", "ftp://x"]`, site+"/data"))
	require.NoError(t, err)
	var rows []read.Result
	require.NoError(t, json.Unmarshal(raw, &rows))
	require.Len(t, rows, 3)
	assert.JSONEq(t, `{"a":[1]}`, string(rows[0].JSON))
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(rows[1].Err()))
	assert.Error(t, rows[2].Err())

	raw, err = lib.Call(ctx, "read.urls", fmt.Appendf(nil, "%q", site+"/gone"))
	require.NoError(t, err)
	assert.Contains(t, string(raw), `"ok":false`)
	assert.Contains(t, string(raw), `"urls":[]`)
}

func TestCallerNamesTheCharset(t *testing.T) {
	t.Parallel()
	const body = "<p>\xd6\xc5\xcd\xc0</p>"
	site := serve(t, routes{"/": reply(http.StatusOK, "text/html; charset=utf-8", body)})
	opts := &read.Options{Charset: "windows-1251"}
	r, err := read.Page(noBrowser(t), site, opts)
	require.NoError(t, err)
	assert.Equal(t, "ЦЕНА", r.Content)
	r, err = read.Bytes(t.Context(), []byte(body), "", "", opts)
	require.NoError(t, err)
	assert.Equal(t, "ЦЕНА", r.Content)
	_, err = read.HTML([]byte(body), "", &read.Options{Charset: "klingon"})
	require.ErrorContains(t, err, "is not a charset")
}

func TestWarningsOfWhatAPageLacks(t *testing.T) {
	t.Parallel()
	for want, body := range map[string]string{
		"read https://site.test/prices.pdf": `<h1>Prices</h1><iframe src="/prices.pdf"></iframe>`,
		"may be the wrong part": `<meta property="og:type" content="article"><title>Orchard pruning guide</title>` +
			`<meta name="description" content="Choosing branches, sharpening shears, sealing wounds properly"><p>` + strings.Repeat(sentence, 8),
	} {
		r, err := read.HTML([]byte(body), "https://site.test/a", nil)
		require.NoError(t, err)
		require.Len(t, r.Warnings, 1)
		assert.Contains(t, r.Warnings[0].Message, want)
	}
}
