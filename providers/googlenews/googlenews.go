// Package googlenews searches news in Google News's RSS feed.
package googlenews

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/hit"
	"github.com/bowmark/bowmark/reach"
)

type (
	// Request is the query. It may use site:, after:, before:, quotes, OR and -word.
	Request = hit.Request
	// Result holds stories, without snippets.
	Result = hit.Result
)

// Provider is Google News. Use providers.GoogleNews.
type Provider struct{}

// Search returns stories in Google's order, which is not by date. Their URLs are
// Google's own, which lead to the publisher in a browser and cannot be decoded.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search} }

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.google_news.search",
	Summary:  "Search news on Google News.",
	Keywords: []string{"headlines", "rss"},
	Unit: bowmark.Unit{
		Title:    "Google News",
		Summary:  "Google's news search.",
		Evidence: "a capture of 2026-07; none of no results",
		Terms:    "The feed allows only personal, non-commercial use in a feed reader, and forbids any other.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: time.Second, Burst: 3},
		Hosted:   true,
	},
	Args:    kit.Args("query", "limit"),
	Example: hit.NewsExample,
	Check:   (*Request).Check,
	Run:     run,
})

func run(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	language, country := q.Locale()
	params := url.Values{"q": {q.Query}, "hl": {language + "-" + country}, "gl": {country}, "ceid": {country + ":" + language}}
	if q.Within != "" {
		params.Set("q", fmt.Sprintf("%s when:%dd", q.Query, q.Within.Days()))
	}
	return q.Collect(ctx, call, "google_news", func(ctx context.Context) (hit.Page, error) {
		feed, err := kit.GetFeed(ctx, call, reach.Request{URL: "https://news.google.com/rss/search?" + params.Encode()})
		if err != nil {
			return hit.Page{}, err
		}
		hits := hit.FromFeed(feed)
		for i := range hits {
			h := &hits[i]
			h.Title = strings.TrimSuffix(h.Title, " - "+kit.Value(h.Publisher))
			h.Snippet = nil // it only repeats the headline
		}
		return hit.Page{Hits: q.Recent(hits, call.Now())}, nil
	})
}
