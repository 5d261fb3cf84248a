// Package websearch holds what search engines' providers share: their examples,
// paging, feeds, click trackers and the check for unrelated results.
package websearch

import (
	"bytes"
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/egress"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/hit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// WebExample is the example of every web search.
func WebExample(bowmark.Date) hit.Request { return hit.Request{Query: "golang context"} }

// NewsExample is the example of every news search.
func NewsExample(bowmark.Date) hit.Request { return hit.Request{Query: "solar power"} }

// Page is one page of an engine's answer.
type Page struct {
	Hits []hit.Hit
	More bool
}

// Collect gathers the hits that q asks for, calling next for each page, and
// ranks them. Hits without a title or a web address are left out.
func Collect(ctx context.Context, call *bowmark.Call, engine string, q hit.Request, next func(context.Context) (Page, error)) (*hit.Result, error) {
	limit := kit.Limit(call, q.Limit, hit.DefaultLimit, hit.MaxLimit)
	hits, err := kit.Collect(ctx, call, limit, func(h hit.Hit) string { return h.URL }, func(ctx context.Context) ([]hit.Hit, bool, error) {
		page, err := next(ctx)
		usable := slices.DeleteFunc(page.Hits, func(h hit.Hit) bool { return h.Title == "" || h.URL == "" })
		if err == nil && len(usable) == 0 && len(page.Hits) > 0 {
			err = fault.Changed("no result has a title and a link")
		}
		return usable, page.More, err
	})
	if err != nil {
		return nil, err
	}
	for i := range hits {
		hits[i].Source, hits[i].Rank = engine, i+1
	}
	return &hit.Result{Results: hits}, nil
}

// Header returns the headers of a browser in q's market. The engines' pages
// are served to browsers only.
func Header(q hit.Request) http.Header {
	language, country := q.Locale()
	return http.Header{
		"User-Agent":      {egress.ChromeUserAgent},
		"Accept-Language": {language + "-" + country + "," + language + ";q=0.9"},
	}
}

// Document parses a page of results.
func Document(res *reach.Response) (*goquery.Document, error) {
	doc, err := goquery.NewDocumentFromReader(bytes.NewReader(res.Body))
	if err != nil {
		return nil, fault.Changed("the page cannot be parsed: %w", err)
	}
	return doc, nil
}

// Vet judges hits that were read from an engine's own page: it warns if the page
// is cut off, and applies [Related].
func Vet(call *bowmark.Call, q hit.Request, res *reach.Response, hits []hit.Hit) error {
	if !bytes.Contains(res.Body, []byte("</html>")) && !bytes.Contains(res.Body, []byte("</rss>")) {
		call.Warn(bowmark.CodeIncomplete, "the page was cut off, so results may be missing")
	}
	return Related(call, q.Query, hits)
}

// Text returns the words of the first element of s, on one line.
func Text(s *goquery.Selection) string { return strings.Join(strings.Fields(s.First().Text()), " ") }

// Target returns where a result's link leads, without DuckDuckGo's or Bing's
// click tracker. It returns "" for an advert and for what is not a web address.
func Target(href string) string {
	for range 3 { // one engine's tracker may wrap the other's
		if href = strings.TrimSpace(href); strings.HasPrefix(href, "//") {
			href = "https:" + href
		}
		u, err := url.Parse(href)
		if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
			return ""
		}
		duck, microsoft := kit.OnHost(u, "duckduckgo.com"), kit.OnHost(u, "bing.com")
		switch {
		case duck && u.Path == "/y.js", microsoft && (u.Path == "/aclick" || u.Path == "/aclk"):
			return ""
		case duck && u.Path == "/l/":
			href = u.Query().Get("uddg")
		case microsoft && u.Path == "/news/apiclick.aspx":
			href = u.Query().Get("url")
		case microsoft && u.Path == "/ck/a":
			plain, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(strings.TrimPrefix(u.Query().Get("u"), "a1"), "="))
			if err != nil {
				return ""
			}
			href = string(plain)
		default:
			return href
		}
	}
	return ""
}
