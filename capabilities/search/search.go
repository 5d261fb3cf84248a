// Package search searches the web and the news. It asks engines in turn until
// one answers, and does not merge them.
package search

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/bing"
	"github.com/bowmark/bowmark/providers/bingnews"
	"github.com/bowmark/bowmark/providers/brave"
	"github.com/bowmark/bowmark/providers/duckduckgo"
	"github.com/bowmark/bowmark/providers/googlenews"
	"github.com/bowmark/bowmark/providers/hackernews"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/rows/hit"
	"github.com/bowmark/bowmark/providers/searxng"
	"github.com/bowmark/bowmark/providers/wikipedia"
	"github.com/bowmark/bowmark/reach/fault"
)

// The parts that the engines share. Package hit documents their fields.
type (
	// Hit is one page or story: its title, URL, snippet and date.
	Hit = hit.Hit
	// Period limits a search to recent pages.
	Period = hit.Period
	// Source is an engine of your own. Its hits need only a title and a URL.
	Source = bowmark.Source[hit.Request, hit.Result]
)

// The values of [Period].
const (
	Day   = hit.Day
	Week  = hit.Week
	Month = hit.Month
	Year  = hit.Year
)

// Request is a search. Only Query is required.
type Request struct {
	Query string `json:"query"`
	// Limit is the most hits to return: 10 by default, and at most 100.
	Limit int `json:"limit,omitempty" doc:"10 by default, at most 100"`
	// Market is a language and a country: "en-US" by default.
	Market string `json:"market,omitempty" hosted:"no" doc:"language and country, en-US by default"`
	// Within keeps to pages of the last day, week, month or year.
	Within Period `json:"within,omitempty" hosted:"no" enum:"day,week,month,year"`

	// Instance is the address of a SearXNG server, which is then asked first.
	Instance string `json:"instance,omitempty" hosted:"no" doc:"address of a SearXNG server to ask first"`
	// Sites chooses the engines and their order. For the web they are duckduckgo,
	// brave, bing and wikipedia; for news, bing_news, google_news and hackernews;
	// for both, searxng and the names of Sources.
	Sites []string `json:"sites,omitempty" hosted:"no" doc:"the engines, in the order to ask them"`
	// Sources are engines of your own, asked last unless Sites names them.
	Sources []Source `json:"-"`
	// Timeout is each engine's budget: 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"each engine's budget"`
}

// Result is the answer of the first engine that gave one.
type Result struct {
	Query  string `json:"query"`
	Engine string `json:"engine"`
	// Results are in the engine's order. None means that it said it has none.
	Results []Hit `json:"results"`
	// Warnings name each engine that failed first, and what is amiss in the answer.
	Warnings []bowmark.Warning `json:"warnings"`
}

// Web searches the web: on DuckDuckGo, then Brave, then Bing, then Wikipedia. A
// block, or results that have nothing to do with the query, move on to the next.
func Web(ctx context.Context, req Request) (*Result, error) { return web.Call(ctx, req) }

// News searches the news: on Bing News, then Google News, then Hacker News.
func News(ctx context.Context, req Request) (*Result, error) { return news.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{web, news} }

type engine = fanout.Site[hit.Request, hit.Result]

// chain is the engines of one kind of search.
type chain struct {
	news    bool
	engines []engine
}

var (
	webChain = chain{engines: []engine{
		{Name: "duckduckgo", Ask: duckduckgo.Provider{}.Search},
		{Name: "brave", Ask: brave.Provider{}.Search},
		{Name: "bing", Ask: bing.Provider{}.Search},
		{Name: "wikipedia", Ask: wikipedia.Provider{}.Search},
	}}
	newsChain = chain{news: true, engines: []engine{
		{Name: "bing_news", Ask: bingnews.Provider{}.Search},
		{Name: "google_news", Ask: googlenews.Provider{}.Search},
		{Name: "hackernews", Ask: func(ctx context.Context, q hit.Request) (*hit.Result, error) {
			return hackernews.Provider{}.Search(ctx, hackernews.Request{Request: q})
		}},
	}}
)

// caveats say how an engine's answer differs from what its chain usually gives.
var caveats = map[string]string{
	"wikipedia":   "only Wikipedia was searched, not the web",
	"hackernews":  "only Hacker News was searched, which covers technology",
	"google_news": "the links are Google's own; they lead to the publishers in a browser",
}

var web = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "search.web",
	Summary:  "Search the web; each result has a title, a link and a snippet. Engines are tried in turn.",
	Keywords: webKeywords,
	Unit:     webChain.unit(),
	Args:     kit.Args("query", "limit"),
	Example:  func(today bowmark.Date) Request { return Request{Query: hit.Example(today).Query} },
	Check:    webChain.check,
	Run:      webChain.run,
})

var news = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "search.news",
	Summary:  "Search recent news; each story has a headline, a link, its publisher and its date.",
	Keywords: newsKeywords,
	Unit:     newsChain.unit(),
	Args:     kit.Args("query", "limit"),
	Example:  func(today bowmark.Date) Request { return Request{Query: hit.NewsExample(today).Query} },
	Check:    newsChain.check,
	Run:      newsChain.run,
})

func (c chain) unit() bowmark.Unit {
	return bowmark.Unit{
		Title: "Search", Summary: "Web and news search, from the first engine that answers.",
		Sites: append(fanout.Names(c.engines), "searxng"), Hosted: true,
	}
}

func (r *Request) query(now time.Time) (hit.Request, error) {
	q := hit.Request{Query: r.Query, Limit: r.Limit, Market: r.Market, Within: r.Within}
	err := q.Check(now)
	return q, err
}

func (c chain) check(r *Request, now time.Time) error {
	_, badQuery := r.query(now)
	_, badSites := c.choose(r)
	return cmp.Or(badQuery, badSites, fanout.CheckBudget(r.Timeout))
}

func (c chain) choose(r *Request) ([]engine, error) {
	own := engine{Name: "searxng", OptIn: r.Instance == "", Ask: func(ctx context.Context, q hit.Request) (*hit.Result, error) {
		return searxng.Provider{}.Search(ctx, searxng.Request{Request: q, Instance: r.Instance, News: c.news})
	}}
	engines, err := fanout.Chain("search", append([]engine{own}, c.engines...), r.Sites, r.Sources)
	if slices.Contains(fanout.Names(engines), own.Name) && kit.WebURL(r.Instance) == nil {
		return nil, fault.Argument("instance", `want the address of a SearXNG server, such as "https://searx.example.org"`)
	}
	return engines, err
}

func (c chain) run(ctx context.Context, call *bowmark.Call, req Request) (*Result, error) {
	q, badQuery := req.query(call.Now())
	engines, badSites := c.choose(&req)
	if err := cmp.Or(badQuery, badSites); err != nil {
		return nil, err
	}
	limit := kit.Limit(call, q.Limit, hit.DefaultLimit, hit.MaxLimit)
	q.Limit = min(q.Limit, limit)
	out, err := first(ctx, engines, q, req.Timeout)
	if err != nil {
		return nil, err
	}

	answer := out.Answers[0]
	hits := slices.Clone(answer.Res.Results[:min(len(answer.Res.Results), limit)])
	for i := range hits {
		hits[i].Source, hits[i].Rank = answer.Site, i+1
	}
	res := &Result{Query: q.Query, Engine: answer.Site, Results: hits, Warnings: out.Warnings}
	if caveat := caveats[answer.Site]; caveat != "" && answer.Site != engines[0].Name {
		res.Warnings = append(res.Warnings, bowmark.Warning{Site: answer.Site, Code: bowmark.CodeCaveat, Message: caveat})
	}
	if c.news && len(hits) == 0 {
		call.Warn(bowmark.CodeCaveat, "no stories were found; news engines also say so of a long query, so try two or three words")
	}
	return res, nil
}

// first asks the engines in turn. It goes on past an empty feed from Bing News,
// which is how that answers any query of more than a few words.
func first(ctx context.Context, engines []engine, q hit.Request, budget time.Duration) (fanout.Outcome[hit.Result], error) {
	out, err := fanout.First(ctx, engines, q, budget)
	if err != nil || out.Answers[0].Site != "bing_news" || len(out.Answers[0].Res.Results) > 0 {
		return out, err
	}
	next, err := fanout.First(ctx, engines[slices.Index(fanout.Names(engines), "bing_news")+1:], q, budget)
	out.Warnings = append(out.Warnings, next.Warnings...)
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return out, err
	case err == nil && len(next.Answers[0].Res.Results) > 0:
		out.Answers = next.Answers
	}
	return out, nil
}
