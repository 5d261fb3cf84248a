package duckduckgo_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/duckduckgo"
	"github.com/bowmark/bowmark/providers/rows/hit"
)

var (
	find    = providers.DuckDuckGo.Search
	example = duckduckgo.Request{Query: "golang context"}
)

func TestConformance(t *testing.T) {
	sitetest.Conform(t, find, example, sitetest.New(sitetest.OK(
		`<html><div id="links"><div class="result web-result result--no-result"><span class="no-results">No results.</span></div>`+
			`</div></html>`)), "")
}

func FuzzSearch(f *testing.F) { sitetest.Fuzz(f, find, example, "duckduckgo/results.html") }

func TestRealPageAndPaging(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "duckduckgo/html-results.html"), sitetest.Reply{Status: 202})
	res, err := find(ctx, duckduckgo.Request{Query: "golang programming language", Limit: 20})
	require.NoError(t, err)
	require.Len(t, res.Results, 10)
	assert.Equal(t, "The Go Programming Language", res.Results[0].Title)
	assert.Equal(t, "https://go.dev/", res.Results[0].URL)
	assert.Contains(t, *res.Results[0].Snippet, "open source programming language")
	assert.Equal(t, "https://www.codecademy.com/resources/blog/what-is-go", res.Results[9].URL)
	assert.Equal(t, []string{"duckduckgo incomplete"}, sitetest.Codes(res.Warnings))

	next := site.Sent[1].PostForm
	assert.Equal(t, []string{"10", "11", "4-REDACTED"}, []string{next.Get("s"), next.Get("dc"), next.Get("vqd")})
	assert.False(t, next.Has("b"))
	assert.Equal(t, site.Sent[0].UserAgent(), site.Sent[1].UserAgent())
}

func TestRealLitePageStandsIn(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.OK("<html>A new look</html>"), sitetest.Real(t, "duckduckgo/lite-results.html"))
	res, err := find(ctx, duckduckgo.Request{Query: "godot 4.5 release date", Limit: 3})
	require.NoError(t, err)
	assert.Equal(t, "lite.duckduckgo.com", site.Sent[1].URL.Host)
	require.Len(t, res.Results, 3)
	assert.Equal(t, "https://godotengine.org/releases/4.5/", res.Results[0].URL)
	assert.Nil(t, res.Results[0].Published)
	assert.NotNil(t, res.Results[1].Published)
	assert.NotNil(t, res.Results[2].Published)
	assert.Equal(t, "https://www.linuxcompatible.org/story/released-9a/", res.Results[2].URL)
}

func TestRealChallenge(t *testing.T) {
	for _, status := range []int{200, 202, 403} {
		ctx, site := sitetest.Serve(t, sitetest.Reply{Status: status, Body: sitetest.Real(t, "duckduckgo/html-anomaly.html").Body})
		_, err := find(ctx, example)
		assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err), status)
		assert.Len(t, site.Sent, 1)
	}
}

func TestRequest(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Reply{Status: 202})
	_, err := find(ctx, duckduckgo.Request{Query: "!important css", Market: "en-gb", Within: hit.Week})
	assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err))
	assert.Equal(t, url.Values{"q": {`"!important" css`}, "b": {""}, "kl": {"uk-en"}, "df": {"w"}}, site.Sent[0].PostForm)

	_, err = find(ctx, duckduckgo.Request{Query: strings.Repeat("é", 500)})
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
}

func TestNoLaterPageWithoutVQD(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.OK(`<html><div class="web-result"><a class="result__a" href="https://go.dev/">Golang</a></div>
		<div class="nav-link"><form><input type="hidden" name="s" value="10"></form></div></html>`))
	_, err := find(ctx, example)
	require.NoError(t, err)
	assert.Len(t, site.Sent, 1)
}
