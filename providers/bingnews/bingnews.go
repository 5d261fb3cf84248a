// Package bingnews searches news in Bing's RSS feed.
package bingnews

import (
	"cmp"
	"context"
	"net/url"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/hit"
	"github.com/bowmark/bowmark/reach"
)

type (
	// Request is the query. Bing has no stories for one of more than about three
	// words, or with OR.
	Request = hit.Request
	// Result holds at most about 14 stories.
	Result = hit.Result
)

// Provider is Bing News. Use providers.BingNews.
type Provider struct{}

// Search returns stories with their publishers' own addresses.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search} }

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.bing_news.search",
	Summary:  "Search news on Bing News.",
	Keywords: []string{"headlines", "rss"},
	Unit: bowmark.Unit{
		Title:    "Bing News",
		Summary:  "Microsoft's news search.",
		Evidence: "captures of 2024-06 and 2026-10; none of no results",
		Terms:    "The feed allows only personal, non-commercial use in a feed reader.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: time.Second, Burst: 3},
		Hosted:   true,
	},
	Args:    kit.Args("query", "limit"),
	Example: hit.NewsExample,
	Check:   (*Request).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
		// Without mkt, the market would follow the caller's address.
		params := url.Values{"q": {q.Query}, "format": {"rss"}, "mkt": {cmp.Or(q.Market, "en-US")}}
		return q.Collect(ctx, call, "bing_news", func(ctx context.Context) (hit.Page, error) {
			feed, err := kit.GetFeed(ctx, call, reach.Request{URL: "https://www.bing.com/news/search?" + params.Encode()})
			if err != nil {
				return hit.Page{}, err
			}
			hits := hit.FromFeed(feed)
			if q.Limit > len(hits) && len(hits) >= hit.DefaultLimit {
				call.Warn(bowmark.CodeNotApplied, "the feed has one page, of %d stories and not %d", len(hits), q.Limit)
			}
			return hit.Page{Hits: q.Recent(hits, call.Now())}, nil
		})
	},
})
