// Package brave searches the web on Brave Search's own page.
package brave

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/PuerkitoBio/goquery"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/hit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	// Request is the query.
	Request = hit.Request
	// Result holds the hits.
	Result = hit.Result
)

// Provider is Brave Search. Use providers.Brave.
type Provider struct{}

// Search returns web pages. How Brave says that it has none is not known, so a
// page without results is an error.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search} }

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.brave.search",
	Summary:  "Search the web on Brave Search.",
	Keywords: []string{"independent index"},
	Unit: bowmark.Unit{
		Title:    "Brave Search",
		Summary:  "A web search engine with an index of its own.",
		Evidence: "a capture of 2026-04; none of a block or of no results",
		Terms:    "Unofficial. No limit is published; it answers 429 after few requests.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: 3 * time.Second, Burst: 2},
		Hosted:   true,
	},
	Args:    kit.Args("query", "limit"),
	Example: hit.Example,
	Check:   (*Request).Check,
	Run:     run,
})

const (
	lastPage = 8  // asking for more risks being flagged
	fullPage = 10 // a page with fewer rows is taken for the last
)

func run(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	params := url.Values{"q": {q.Query}, "source": {"web"}}
	if q.Within != "" {
		params.Set("tf", "p"+string(q.Within[:1]))
	}
	language, country := q.Locale()
	header := q.Header()
	header.Set("Cookie",
		fmt.Sprintf("safesearch=moderate; useLocation=0; summarizer=0; country=%s; ui_lang=%s-%[1]s", strings.ToLower(country), language))
	page := 0
	return q.Collect(ctx, call, "brave", func(ctx context.Context) (hit.Page, error) {
		doc, err := kit.GetDOM(ctx, call, reach.Request{URL: "https://search.brave.com/search?" + params.Encode(), Header: header})
		if err != nil {
			return hit.Page{}, err
		}
		hits, err := parse(doc)
		if err != nil {
			return hit.Page{}, err
		}
		page++
		params.Set("offset", strconv.Itoa(page)) // it counts pages, not rows
		return hit.Page{Hits: hits, More: page <= lastPage && len(hits) >= fullPage}, q.CheckRelated(call, hits)
	})
}

func parse(doc *goquery.Selection) (hits []hit.Hit, err error) {
	for _, row := range doc.Find(`div.snippet[data-type="web"]`).EachIter() {
		h := hit.Hit{Title: kit.Text(row.Find("div.title")), URL: hit.Target(row.Find("a").AttrOr("href", ""))}
		content := row.Find("div.content").First()
		snippet := kit.Text(content)
		if date := kit.Text(content.Find("span.t-secondary")); strings.HasSuffix(date, "-") {
			snippet, h.Published = strings.TrimPrefix(snippet, date), kit.Time(strings.TrimSuffix(date, "-"))
		}
		h.Snippet = kit.Optional(snippet)
		hits = append(hits, h)
	}
	if len(hits) == 0 {
		return nil, fault.Changed("the page has no results, which may also be a block or a query without matches")
	}
	return hits, nil
}
