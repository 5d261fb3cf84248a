package search_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/search"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers/rows/hit"
	"github.com/bowmark/bowmark/reach/fault"
)

type replies = map[string]sitetest.Reply

func TestWebFallsBack(t *testing.T) {
	unrelated := sitetest.OK(`<html><ol id="b_results"><li class="b_algo"><h2><a href="https://shop.example/">Deals</a></h2></li></ol></html>`)
	failing := replies{}
	for _, c := range []struct {
		engine, host string
		reply        sitetest.Reply
		warnings     int
	}{
		{"duckduckgo", "html.duckduckgo.com", sitetest.Reply{Status: 202}, 0},
		{"brave", "search.brave.com", sitetest.Reply{Status: 429}, 1},
		{"bing", "www.bing.com", unrelated, 2},
		{"wikipedia", "en.wikipedia.org", sitetest.Down(), 4},
	} {
		res, err := search.Web(sitetest.Samples(t, failing), search.Request{Query: "golang context"})
		require.NoError(t, err)
		assert.Equal(t, c.engine, res.Engine)
		assert.Equal(t, c.engine, res.Results[0].Source)
		assert.Len(t, res.Warnings, c.warnings)
		failing[c.host] = c.reply
	}
	_, err := search.Web(sitetest.Samples(t, failing), search.Request{Query: "golang context"})
	assert.Equal(t, bowmark.CodeAllFailed, bowmark.CodeOf(err))
}

func TestNewsFallsBack(t *testing.T) {
	empty, down := sitetest.OK(`<rss><channel/></rss>`), sitetest.Down()
	for _, c := range []struct {
		instead  replies
		engine   string
		warnings []string
	}{
		{nil, "bing_news", nil},
		{replies{"www.bing.com": down}, "google_news", []string{"bing_news unreachable", "google_news caveat"}},
		{replies{"www.bing.com": empty}, "google_news", []string{"google_news caveat"}},
		{replies{"www.bing.com": down, "news.google.com": down}, "hackernews",
			[]string{"bing_news unreachable", "google_news unreachable", "hackernews caveat"}},
		{replies{"www.bing.com": empty, "news.google.com": empty}, "bing_news", []string{"caveat"}},
	} {
		res, err := search.News(sitetest.Samples(t, c.instead), search.Request{Query: "solar power"})
		require.NoError(t, err)
		assert.Equal(t, c.engine, res.Engine)
		assert.Equal(t, c.warnings, sitetest.Codes(res.Warnings))
	}
}

func TestChoosingEngines(t *testing.T) {
	own := search.Source{Name: "intranet", Ask: func(context.Context, hit.Request) (*hit.Result, error) {
		return &hit.Result{Results: []search.Hit{{Title: "Ours", URL: "https://wiki.example/"}}}, nil
	}}
	for want, req := range map[string]search.Request{
		"searxng":  {Instance: "searx.example.org"},
		"bing":     {Sites: []string{"bing", "duckduckgo"}},
		"intranet": {Sites: []string{"intranet", "brave"}, Sources: []search.Source{own}},
	} {
		req.Query = "golang context"
		res, err := search.Web(sitetest.Samples(t, nil), req)
		require.NoError(t, err)
		assert.Equal(t, want, res.Engine)
		assert.Equal(t, 1, res.Results[0].Rank)
	}
}

func TestBadRequests(t *testing.T) {
	for field, req := range map[string]search.Request{
		"query":    {Query: " "},
		"limit":    {Query: "go", Limit: -1},
		"market":   {Query: "go", Market: "english"},
		"within":   {Query: "go", Within: "hour"},
		"sites":    {Query: "go", Sites: []string{"bing_news"}},
		"instance": {Query: "go", Sites: []string{"searxng"}},
	} {
		_, err := search.Web(sitetest.Samples(t, nil), req)
		require.Error(t, err, field)
		assert.Equal(t, field, fault.From(err).Field)
	}
}

func TestWire(t *testing.T) {
	ctx, web := sitetest.Samples(t, nil), search.Functions()[0]
	for _, args := range [][]string{{`"golang context"`, `1`, `{"timeoutMs":5000}`}, {`{"query":"golang context","limit":1}`}} {
		out := sitetest.Wire(ctx, t, web, args...)
		assert.Equal(t, `["golang context","duckduckgo",1,"https://pkg.go.dev/context",null,[]]`,
			out.Get("[query,engine,results.#,results.0.url,results.0.published,warnings]").Raw)
	}
	assert.Contains(t, sitetest.Wire(ctx, t, web, `"golang context"`, `500`).Get("warnings").Raw, "lowered")
}
