// Package duckduckgo searches the web on DuckDuckGo's pages without JavaScript.
package duckduckgo

import (
	"bytes"
	"context"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/PuerkitoBio/goquery"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/hit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	// Request is the query, of under 500 characters.
	Request = hit.Request
	// Result holds the hits.
	Result = hit.Result
)

// Provider is DuckDuckGo. Use providers.DuckDuckGo.
type Provider struct{}

// Search returns web pages, without adverts.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search} }

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.duckduckgo.search",
	Summary:  "Search the web on DuckDuckGo.",
	Keywords: []string{"DDG"},
	Unit: bowmark.Unit{
		Title:    "DuckDuckGo",
		Summary:  "A web search engine, whose results overlap Bing's.",
		Evidence: "captures of 2025-08 and 2026-10; no capture of an advert or of no results",
		Terms:    "Unofficial. No limit is published; an address that asks too often is blocked for about an hour.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: 2 * time.Second, Burst: 3},
		Hosted:   true,
	},
	Args:    kit.Args("query", "limit"),
	Example: hit.Example,
	Check:   (*Request).Check,
	Run:     run,
})

const (
	fullPage = "https://html.duckduckgo.com/html/"
	litePage = "https://lite.duckduckgo.com/lite/"
)

// A word that begins with "!" would redirect to another site.
var bang = regexp.MustCompile(`(^|\s)(!\S+)`)

func run(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	if utf8.RuneCountInString(q.Query) >= 500 {
		return nil, fault.Argument("query", "is too long; DuckDuckGo takes under 500 characters")
	}
	language, country := q.Locale()
	region := strings.ToLower(strings.Replace(country, "GB", "UK", 1)) + "-" + language
	form := url.Values{"q": {bang.ReplaceAllString(q.Query, `$1"$2"`)}, "b": {""}, "kl": {region}}
	if q.Within != "" {
		form.Set("df", string(q.Within[:1]))
	}
	address := fullPage
	return q.Collect(ctx, call, "duckduckgo", func(ctx context.Context) (hit.Page, error) {
		hits, next, err := ask(ctx, call, q, address, form)
		if bowmark.CodeOf(err) == bowmark.CodeSiteChanged && form.Has("b") {
			address = litePage // its markup is another, which may not have changed
			hits, next, err = ask(ctx, call, q, address, form)
		}
		form = next
		// A later page that is asked for without vqd gets the address flagged.
		return hit.Page{Hits: hits, More: next.Get("vqd") != ""}, err
	})
}

func ask(ctx context.Context, call *bowmark.Call, q Request, address string, form url.Values) ([]hit.Hit, url.Values, error) {
	header := q.Header()
	maps.Copy(header, http.Header{
		"Content-Type": {"application/x-www-form-urlencoded"}, "Referer": {address},
		"Sec-Fetch-Mode": {"navigate"}, "Sec-Fetch-Dest": {"document"}, "Sec-Fetch-Site": {"same-origin"}, "Sec-Fetch-User": {"?1"},
	})
	doc, err := kit.GetDOM(ctx, call, reach.Request{URL: address, Header: header, Body: []byte(form.Encode()), Judge: judge})
	if err != nil {
		return nil, nil, err
	}
	hits := parse(doc)
	if len(hits) == 0 && doc.Find(".result--no-result, .no-results").Length() == 0 {
		return nil, nil, fault.Changed("the page has no results, and does not say that there are none")
	}
	return hits, nextForm(doc), q.CheckRelated(call, hits)
}

// judge knows the picture challenge, which comes as 202.
func judge(res *reach.Response) error {
	if res.Status == http.StatusAccepted || bytes.Contains(res.Body, []byte(`class="anomaly-modal__title"`)) {
		return &reach.Wall{Vendor: "bespoke", Kind: reach.Puzzle}
	}
	return nil
}

func parse(doc *goquery.Selection) (hits []hit.Hit) {
	add := func(link, snippet, date *goquery.Selection) {
		hits = append(hits, hit.Hit{
			Title: kit.Text(link), URL: hit.Target(link.AttrOr("href", "")),
			Snippet: kit.Optional(kit.Text(snippet)), Published: kit.Time(kit.Text(date)),
		})
	}
	for _, row := range doc.Find("div.web-result").Not(".result--ad, .result--no-result").EachIter() {
		add(row.Find("a.result__a"), row.Find(".result__snippet"), row.Find("span.timestamp"))
	}
	// On the lite page, a result is the table rows from one link to the next.
	for _, link := range doc.Find("a.result-link").EachIter() {
		rest := link.Closest("tr").NextUntil("tr:has(a.result-link)")
		add(link, rest.Find("td.result-snippet"), rest.Find("span.timestamp"))
	}
	return hits
}

// nextForm returns the fields that ask for the next page, or none.
func nextForm(doc *goquery.Selection) url.Values {
	form := url.Values{}
	// From the second page on, a form for the previous page comes first.
	forms := doc.Find("div.nav-link form, form.next_form").Not(`:has(input[type=submit][value*="Prev"])`)
	for _, input := range forms.Last().Find("input[type=hidden][name]").EachIter() {
		form.Set(input.AttrOr("name", ""), input.AttrOr("value", ""))
	}
	return form
}
