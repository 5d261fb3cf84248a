// Package searxng searches through a SearXNG instance that the caller names.
// There is no default one: public instances seldom allow JSON.
package searxng

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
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

// Request is the query and where to send it.
type Request struct {
	hit.Request
	// Instance is the server's address. It must list json in search.formats. One
	// on a private network needs AllowPrivate in the client's reach.Config.
	Instance string `json:"instance" doc:"address of a SearXNG server that allows JSON"`
	// News searches the category "news" and not "general".
	News bool `json:"news,omitempty"`
}

// Result holds the hits. Its warnings name the upstream engines that failed.
type Result = hit.Result

// Provider is a SearXNG server. Use providers.SearXNG.
type Provider struct{}

// Search returns the instance's merged results.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search} }

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.searxng.search",
	Summary:  "Search through a SearXNG instance that you name.",
	Keywords: []string{"searx", "metasearch", "self-hosted"},
	Unit: bowmark.Unit{
		Title:    "SearXNG",
		Summary:  "A metasearch server that you run yourself.",
		Evidence: "a capture of 2024, and the server's source of 2026-08",
		Terms:    "Those of the instance. With its limiter on, an address gets 4 JSON requests an hour.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: 500 * time.Millisecond, Burst: 10},
		Hosted:   true,
	},
	Args: kit.Args("query", "limit"),
	Example: func(today bowmark.Date) Request {
		return Request{Request: hit.Example(today), Instance: "https://searx.example.org"}
	},
	Check: func(r *Request, now time.Time) error {
		if kit.WebURL(r.Instance) == nil {
			return fault.Argument("instance", `want the address of a SearXNG server, such as "https://searx.example.org"`)
		}
		return r.Check(now)
	},
	Run: run,
})

type answer struct {
	Results []struct{ URL, Title, Content, PublishedDate string }
	Total   float64           `json:"number_of_results"`
	Failed  []json.RawMessage `json:"unresponsive_engines"`
}

func run(ctx context.Context, call *bowmark.Call, r Request) (*Result, error) {
	address := kit.WebURL(r.Instance)
	address.Path, address.RawPath = strings.TrimSuffix(strings.TrimSuffix(address.Path, "/"), "/search")+"/search", ""
	params := url.Values{"q": {r.Query}, "format": {"json"}, "categories": {"general"}, "language": {cmp.Or(r.Market, "en-US")}}
	if r.News {
		params.Set("categories", "news")
	}
	if r.Within != "" {
		params.Set("time_range", string(r.Within))
	}
	var number, total int
	var failed []string
	res, err := r.Collect(ctx, call, "searxng", func(ctx context.Context) (page hit.Page, err error) {
		number++
		params.Set("pageno", strconv.Itoa(number))
		address.RawQuery = params.Encode()
		a, err := ask(ctx, call, address.String())
		if err != nil {
			return page, err
		}
		if len(a.Results) == 0 && len(a.Failed) > 0 {
			return page, fault.New(fault.Unreachable, "there are no results because the instance's engines failed: %.300s",
				strings.Join(a.failures(), ", "))
		}
		failed, total = append(failed, a.failures()...), max(total, int(a.Total))
		for _, row := range a.Results {
			page.Hits = append(page.Hits, hit.Hit{
				Title: strings.TrimSpace(row.Title), URL: hit.Target(row.URL), Snippet: kit.Optional(row.Content),
				Published: kit.Time(row.PublishedDate),
			})
		}
		page.More = true // until one is empty
		return page, nil
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(failed)
	for _, engine := range slices.Compact(failed) {
		call.Warn(bowmark.CodeIncomplete, "an engine of the instance failed: %.200s", engine)
	}
	if total > 0 { // zero means that no engine gave a count
		res.Total = &total
	}
	return res, nil
}

func ask(ctx context.Context, call *bowmark.Call, address string) (a answer, err error) {
	err = kit.GetJSON(ctx, call, reach.Request{URL: address, MaxRung: reach.RungCookies, Judge: func(res *reach.Response) error {
		if res.Status == http.StatusForbidden {
			return fault.New(fault.Blocked, "the instance refuses JSON (HTTP 403); add json to search.formats in its settings.yml")
		}
		return nil
	}}, &a)
	if err == nil && a.Results == nil {
		err = fault.Changed("no list of results; check that the instance is a SearXNG server")
	}
	return a, err
}

// failures names each engine that failed, with its reason.
func (a answer) failures() (names []string) {
	for _, raw := range a.Failed {
		var parts []string
		for _, part := range gjson.ParseBytes(raw).Array() {
			parts = append(parts, part.String())
		}
		names = append(names, strings.Join(parts, ": "))
	}
	return names
}
