// Package bing searches the web on Bing's own page, or else in its RSS feed.
package bing

import (
	"bytes"
	"cmp"
	"context"
	"net/url"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/hit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	// Request is the query. Bing cannot apply Within without JavaScript.
	Request = hit.Request
	// Result holds one page of about 10 hits.
	Result = hit.Result
)

// Provider is Bing. Use providers.Bing.
type Provider struct{}

// Search returns web pages, without adverts. Bing sometimes answers with results
// for another query; that is a blocked error.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search} }

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.bing.search",
	Summary:  "Search the web on Bing.",
	Keywords: []string{"microsoft"},
	Unit: bowmark.Unit{
		Title:    "Bing",
		Summary:  "Microsoft's web search engine.",
		Evidence: "captures of 2026-04 (page) and of 2024-06 and 2026-11 (feed); none of no results",
		Terms:    "Unofficial. The feed, which is read if the page has changed, allows only personal, non-commercial use.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: time.Second, Burst: 3},
		Hosted:   true,
	},
	Args:    kit.Args("query", "limit"),
	Example: hit.Example,
	Check:   (*Request).Check,
	Run:     run,
})

func run(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	if q.Within != "" {
		call.Warn(bowmark.CodeNotApplied, "within was not applied: results are of any time")
	}
	params := url.Values{"q": {q.Query}, "mkt": {cmp.Or(q.Market, "en-US")}, "adlt": {"moderate"}}
	req := reach.Request{URL: "https://www.bing.com/search?" + params.Encode(), Header: q.Header(), Judge: judge}
	return q.Collect(ctx, call, "bing", func(ctx context.Context) (hit.Page, error) {
		hits, err := fromPage(ctx, call, req)
		if bowmark.CodeOf(err) == bowmark.CodeSiteChanged {
			hits, err = fromFeed(ctx, call, req)
		}
		if err != nil {
			return hit.Page{}, err
		}
		if q.Limit > len(hits) && len(hits) >= hit.DefaultLimit {
			call.Warn(bowmark.CodeNotApplied, "only one page can be read, so there are %d results and not %d", len(hits), q.Limit)
		}
		return hit.Page{Hits: hits}, q.CheckRelated(call, hits)
	})
}

// judge knows the challenge, which has an ordinary title.
func judge(res *reach.Response) error {
	if bytes.Contains(res.Body, []byte(`id="turnstile-widget"`)) && !bytes.Contains(res.Body, []byte(`id="b_results"`)) {
		return &reach.Wall{Vendor: "bespoke", Kind: reach.Puzzle}
	}
	return nil
}

func fromPage(ctx context.Context, call *bowmark.Call, req reach.Request) (hits []hit.Hit, err error) {
	doc, err := kit.GetDOM(ctx, call, req)
	if err != nil {
		return nil, err
	}
	doc.Find("span.algoSlug_icon").Remove()
	for _, row := range doc.Find("#b_results li.b_algo").EachIter() {
		link := row.Find("h2 a") // the row's first link is the site's badge
		hits = append(hits, hit.Hit{
			Title: kit.Text(link), URL: hit.Target(link.AttrOr("href", "")),
			Snippet: kit.Optional(cmp.Or(kit.Text(row.Find("div.b_caption p")), kit.Text(row.Find("p")))),
		})
	}
	if len(hits) == 0 && doc.Find("#b_results .b_no").Length() == 0 {
		return nil, fault.Changed("the page has no results, and does not say that there are none")
	}
	return hits, nil
}

func fromFeed(ctx context.Context, call *bowmark.Call, req reach.Request) ([]hit.Hit, error) {
	req.URL += "&format=rss"
	feed, err := kit.GetFeed(ctx, call, req)
	if err != nil {
		return nil, err
	}
	hits := hit.FromFeed(feed)
	if len(hits) == 0 {
		return nil, fault.Changed("the page has no results and the feed no items, which is also how the site blocks")
	}
	for i := range hits {
		hits[i].Published = nil // it is when the page was crawled
	}
	return hits, nil
}
