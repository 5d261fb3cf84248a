package hit

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// Page is one page of an engine's answer.
type Page struct {
	Hits []Hit
	More bool
}

// Collect gathers the hits that q asks for, calling next for each page, and
// ranks them. Hits without a title or a web address are left out.
func (q Request) Collect(
	ctx context.Context, call *bowmark.Call, engine string, next func(context.Context) (Page, error),
) (*Result, error) {
	limit := kit.Limit(call, q.Limit, DefaultLimit, MaxLimit)
	address := func(h Hit) string { return h.URL }
	hits, err := kit.Collect(ctx, call, limit, address, func(ctx context.Context) ([]Hit, bool, error) {
		page, err := next(ctx)
		usable := slices.DeleteFunc(page.Hits, func(h Hit) bool { return h.Title == "" || h.URL == "" })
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
	return &Result{Results: hits}, nil
}

// Header returns the headers of a browser in q's market, for an engine that serves
// its pages to browsers only.
func (q Request) Header() http.Header {
	language, country := q.Locale()
	return http.Header{
		"User-Agent":      kit.ChromeHeader()["User-Agent"],
		"Accept-Language": {language + "-" + country + "," + language + ";q=0.9"},
	}
}

// FromFeed returns the items of an engine's feed as hits.
func FromFeed(f *kit.Feed) []Hit {
	hits := make([]Hit, len(f.Items))
	for i, it := range f.Items {
		hits[i] = Hit{
			ID: it.ID, Title: it.Title, URL: Target(it.URL), Snippet: kit.Optional(it.Summary), Published: it.Published,
			Publisher: kit.Optional(it.Source), PublisherURL: it.SourceURL, ImageURL: kit.Optional(it.ImageURL),
		}
	}
	return hits
}

// Recent drops the hits from before q.Within, for an engine that lets old ones through.
func (q Request) Recent(hits []Hit, now time.Time) []Hit {
	since := now.AddDate(0, 0, -q.Within.Days())
	return slices.DeleteFunc(hits, func(h Hit) bool { return q.Within != "" && h.Published != nil && h.Published.Before(since) })
}

// Target returns where a result's link leads, without DuckDuckGo's or Bing's
// click tracker. It returns "" for an advert and for what is not a web address.
func Target(href string) string {
	for range 3 { // one engine's tracker may wrap the other's
		href = strings.TrimSpace(href)
		if strings.HasPrefix(href, "//") {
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
