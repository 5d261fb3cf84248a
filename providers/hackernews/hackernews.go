// Package hackernews searches Hacker News's stories, through Algolia's API.
package hackernews

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/hit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Request is the query.
type Request struct {
	hit.Request
	// Newest sorts by date and not by relevance.
	Newest bool `json:"newest,omitempty" doc:"sort by date and not by relevance"`
	// MinPoints leaves out stories with fewer points.
	MinPoints int `json:"minPoints,omitempty"`
}

// Result holds stories. One that links nowhere has its discussion for a URL.
type Result = hit.Result

// Provider is Hacker News. Use providers.HackerNews.
type Provider struct{}

// Search returns stories with their points and counts of comments.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search} }

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.hackernews.search",
	Summary:  "Search stories on Hacker News.",
	Keywords: []string{"HN", "Y Combinator", "tech discussion"},
	Unit: bowmark.Unit{
		Title:    "Hacker News",
		Summary:  "Technology stories and their discussions.",
		Evidence: "a capture of 2026-09, without its paging keys",
		Terms:    "10,000 requests an hour for each address.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: 400 * time.Millisecond, Burst: 20},
		Hosted:   true,
	},
	Args:    kit.Args("query", "limit"),
	Example: func(today bowmark.Date) Request { return Request{Request: hit.NewsExample(today)} },
	Check:   (*Request).Check,
	Run:     run,
})

type answer struct {
	NbHits  *int
	NbPages int
	Hits    []struct {
		ObjectID, Title, URL string
		Points               *int
		Comments             *int   `json:"num_comments"`
		CreatedAt            string `json:"created_at"`
		StoryText            string `json:"story_text"`
	}
}

func run(ctx context.Context, call *bowmark.Call, r Request) (*Result, error) {
	address, size := "https://hn.algolia.com/api/v1/search", min(cmp.Or(r.Limit, hit.DefaultLimit), hit.MaxLimit)
	if r.Newest {
		address += "_by_date"
	}
	if r.MinPoints > 0 {
		size = hit.MaxLimit // the site refuses to filter on points
	}
	params := url.Values{"query": {r.Query}, "tags": {"story"}, "hitsPerPage": {strconv.Itoa(size)}}
	if r.Within != "" {
		params.Set("numericFilters", fmt.Sprintf("created_at_i>%d", call.Now().AddDate(0, 0, -r.Within.Days()).Unix()))
	}
	var number int
	var total *int
	res, err := r.Collect(ctx, call, "hackernews", func(ctx context.Context) (page hit.Page, err error) {
		// The filter may leave nothing of a page that others follow.
		for page.More = true; page.More && len(page.Hits) == 0; {
			params.Set("page", strconv.Itoa(number))
			var a answer
			if err := kit.GetJSON(ctx, call, reach.Request{URL: address + "?" + params.Encode()}, &a); err != nil {
				return page, err
			}
			if a.Hits == nil {
				return page, fault.Changed("no list of stories")
			}
			number, total = number+1, a.NbHits
			page = hit.Page{Hits: a.hits(r.MinPoints), More: number < a.NbPages && number*size < reachable && len(a.Hits) > 0}
		}
		return page, nil
	})
	if err != nil {
		return nil, err
	}
	res.Total = total
	return res, nil
}

// reachable is how many of a search's hits the site gives.
const reachable = 1000

func (a answer) hits(minPoints int) (hits []hit.Hit) {
	for _, row := range a.Hits {
		if kit.Value(row.Points) < minPoints {
			continue
		}
		discussion := "https://news.ycombinator.com/item?id=" + url.QueryEscape(row.ObjectID)
		h := hit.Hit{
			ID: row.ObjectID, Title: strings.TrimSpace(row.Title), URL: cmp.Or(hit.Target(row.URL), discussion), DiscussionURL: discussion,
			Snippet: kit.Optional(kit.Line(row.StoryText)), Published: kit.Time(row.CreatedAt), Points: row.Points, Comments: row.Comments,
		}
		if u := kit.WebURL(h.URL); u != nil {
			h.Publisher = new(strings.TrimPrefix(u.Hostname(), "www."))
		}
		hits = append(hits, h)
	}
	return hits
}
