// Package wikipedia searches Wikipedia's articles, through its API.
//
// Wikimedia counts requests by the contact in the User-Agent, and wants it to be
// the operator's: set Contact in the client's reach.Config.
package wikipedia

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/hit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	// Request is the query. Its market's language chooses the Wikipedia.
	Request = hit.Request
	// Result holds the hits. Their Published is the last edit.
	Result = hit.Result
)

// Provider is Wikipedia. Use providers.Wikipedia.
type Provider struct{}

// Search returns articles, the most relevant first.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search} }

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.wikipedia.search",
	Summary:  "Search Wikipedia's articles.",
	Keywords: []string{"encyclopedia", "wiki"},
	Unit: bowmark.Unit{
		Title:    "Wikipedia",
		Summary:  "The free encyclopedia.",
		Evidence: "captures of 2026-03; none of no results",
		Terms:    "Text is CC BY-SA. 200 requests a minute for each contact in the User-Agent: set your own.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: time.Minute / 190, Burst: 10},
		Hosted:   true,
	},
	Args:    kit.Args("query", "limit"),
	Example: hit.Example,
	Check:   (*Request).Check,
	Run:     run,
})

type answer struct {
	Continue map[string]json.RawMessage
	Query    struct {
		SearchInfo struct {
			TotalHits  *int
			Suggestion string
		}
		Search []struct {
			Title, Snippet, Timestamp string
			PageID                    json.Number
		}
	}
}

func run(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	if q.Within != "" {
		call.Warn(bowmark.CodeNotApplied, "within was not applied: articles are of any time")
	}
	language, _ := q.Locale()
	host := language + ".wikipedia.org"
	params := url.Values{
		"action": {"query"}, "list": {"search"}, "format": {"json"}, "srnamespace": {"0"},
		"srsearch": {q.Query}, "srlimit": {strconv.Itoa(min(cmp.Or(q.Limit, hit.DefaultLimit), hit.MaxLimit))},
	}
	var a answer
	res, err := q.Collect(ctx, call, "wikipedia", func(ctx context.Context) (hit.Page, error) {
		var page answer
		req := reach.Request{URL: "https://" + host + "/w/api.php?" + params.Encode(), Judge: judge}
		if err := kit.GetJSON(ctx, call, req, &page); err != nil {
			return hit.Page{}, err
		}
		if page.Query.Search == nil {
			return hit.Page{}, fault.Changed("no list of articles")
		}
		a = page
		for key, value := range a.Continue {
			params.Set(key, gjson.ParseBytes(value).String())
		}
		return hit.Page{Hits: a.hits(host), More: len(a.Continue) > 0}, nil
	})
	if err != nil {
		return nil, err
	}
	res.Total, res.Suggestion = a.Query.SearchInfo.TotalHits, a.Query.SearchInfo.Suggestion
	return res, nil
}

// judge reads the errors, which come as 200.
func judge(res *reach.Response) error {
	failure := gjson.GetBytes(res.Body, "error")
	if !failure.IsObject() {
		return nil
	}
	switch code, info := failure.Get("code").Str, failure.Get("info").Str; {
	case code == "ratelimited", code == "maxlag":
		return fault.New(fault.RateLimited, "the site says to slow down: %.200s", info)
	case strings.Contains(code, "too-busy"), code == "cirrussearch-backend-error", strings.HasPrefix(code, "internal_api_error"):
		return fault.New(fault.Unreachable, "the site's search is busy or down (%.60s); try again shortly", code)
	case strings.Contains(code, "too-long"), code == "request_too_long", code == "cirrussearch-regex-syntax-error":
		return fault.Argument("query", "the site refused it: %.200s", info)
	default:
		return fault.Changed("the search was refused (%.60s): %.200s", code, info)
	}
}

func (a answer) hits(host string) (hits []hit.Hit) {
	for _, row := range a.Query.Search {
		article := url.URL{Scheme: "https", Host: host, Path: "/wiki/" + strings.ReplaceAll(row.Title, " ", "_")}
		article.RawPath = article.Path // brackets then stay, as Wikipedia writes them
		hits = append(hits, hit.Hit{
			ID: row.PageID.String(), Title: row.Title, URL: article.String(),
			Snippet: kit.Optional(kit.Line(row.Snippet)), Published: kit.Time(row.Timestamp),
		})
	}
	return hits
}
