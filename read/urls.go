package read

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach/fault"
)

// URLOptions say how far [URLs] looks. The zero URLOptions give the start
// page's links and the sitemaps' pages, on the same site.
type URLOptions struct {
	// Depth is how many links away from the start a URL may be: 0 to 3, and 1
	// by default. With 0, only the sitemaps are read.
	Depth *int `json:"depth,omitempty" doc:"links away from the start, 0 to 3; 1 by default"`
	// MaxURLs bounds the list: 500 by default, and at most 5,000.
	MaxURLs int `json:"maxUrls,omitempty" doc:"500 by default, at most 5000"`
	// MaxPages bounds the pages read for their links: 20 by default, at most 100.
	MaxPages int `json:"maxPages,omitempty" doc:"pages read for links; 20 by default, at most 100"`
	// Sitemaps, true by default, reads the site's sitemaps too.
	Sitemaps *bool `json:"sitemaps,omitempty" doc:"true by default"`
	// SameSite, true by default, keeps to the start's host and its subdomains.
	SameSite *bool `json:"sameSite,omitempty" doc:"true by default"`
	// PathPrefix keeps to the URLs whose path starts with it, such as "/docs/".
	PathPrefix string `json:"pathPrefix,omitempty"`
	// Timeout is the whole budget, 45 s by default. What was found by then is
	// returned, as Truncated.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"45000 by default"`
}

// URLList is a site's pages.
type URLList struct {
	// URL is the start, after redirects.
	URL string `json:"url"`
	Outcome
	// URLs has the linked pages first, nearest first, and then the sitemaps'.
	URLs []FoundURL `json:"urls"`
	// Sitemaps are the ones that were read.
	Sitemaps     []string `json:"sitemaps"`
	PagesCrawled int      `json:"pagesCrawled"`
	// Truncated reports that the site may have more: Depth, another limit or the
	// budget left pages unread.
	Truncated bool              `json:"truncated"`
	Warnings  []bowmark.Warning `json:"warnings"`
}

// FoundURL is one page of a site.
type FoundURL struct {
	URL string `json:"url"`
	// Source is "link", "sitemap" or "both".
	Source string `json:"source" enum:"sitemap,link,both"`
	// Depth is the number of links from the start, or nil if none leads here.
	Depth *int `json:"depth"`
	// LastMod is the time of the last change, as the sitemap writes it.
	LastMod *string `json:"lastmod"`
}

// URLs lists the pages of the site at url, from its links and its sitemaps. It
// neither reads nor lists what the site's robots.txt disallows. A page or a
// sitemap that cannot be read is a warning; it is an error if nothing can be.
// [Crawl] goes further, and keeps what it reads.
func URLs(ctx context.Context, url string, opts *URLOptions) (*URLList, error) {
	return urlsFunc.Call(ctx, urlsRequest{URL: url, URLOptions: orZero(opts)})
}

type urlsRequest struct {
	URL string `json:"url" doc:"the page to start from, or a sitemap"`
	URLOptions
}

var urlsFunc = bowmark.Define(bowmark.Def[urlsRequest, URLList]{
	Path:     "read.urls",
	Summary:  "List a site's pages from its links and sitemaps, obeying robots.txt.",
	Keywords: urlsKeywords,
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "url", Field: "url"}, {Name: "options"}},
	Failure:  (*URLList).Err,
	Example:  func(bowmark.Date) urlsRequest { return urlsRequest{URL: exampleURL} },
	Check: func(req *urlsRequest, _ time.Time) error {
		return cmp.Or(checkURL(req.URL), checkTimeout(req.Timeout), checkRange("depth", orZero(req.Depth), 3),
			checkRange("maxUrls", req.MaxURLs, 5000), checkRange("maxPages", req.MaxPages, 100))
	},
	Run: runURLs,
})

func runURLs(ctx context.Context, call *bowmark.Call, req urlsRequest) (*URLList, error) {
	ctx, cancel := context.WithTimeout(ctx, budget(req.Timeout))
	defer cancel()
	w := &walker{
		run:      func(ctx context.Context, s step) (*CrawledPage, error) { return s(ctx, call) },
		scope:    scope{subdomains: true, anyHost: !*cmp.Or(req.SameSite, new(true)), prefix: req.PathPrefix},
		maxDepth: *cmp.Or(req.Depth, new(1)) - 1, // the furthest are listed and not read
		maxPages: cmp.Or(req.MaxPages, 20), maxURLs: cmp.Or(req.MaxURLs, 500), maxSitemaps: 50, workers: perHost,
	}
	w.read = func(ctx context.Context, c *claim) *CrawledPage {
		return w.visit(ctx, c, Options{Format: FormatText, WholePage: true, MaxChars: Unlimited})
	}
	defer w.open(ctx)()

	list := &URLList{URL: req.URL}
	err := list.gather(ctx, w, strings.TrimSpace(req.URL), *cmp.Or(req.Sitemaps, new(true)))
	list.Sitemaps, list.Truncated, list.Warnings = w.sitemaps, w.cut, w.warnings
	for _, p := range w.places {
		found := FoundURL{URL: p.url, Source: "sitemap", LastMod: orNil(p.lastMod)}
		if p.linked {
			found.Source, found.Depth = "link", new(p.depth)
		}
		if p.linked && p.mapped {
			found.Source = "both"
		}
		list.URLs = append(list.URLs, found)
	}
	return list, list.finish(err)
}

func (l *URLList) gather(ctx context.Context, w *walker, address string, sitemaps bool) error {
	isMap := looksLikeSitemap(address)
	var first *CrawledPage
	if w.maxDepth >= 0 && !isMap {
		first = w.first(ctx, address)
		l.URL = first.URL
	}
	if err := w.enter(ctx, address, first); err != nil {
		return err
	}
	if first != nil {
		l.followLinks(ctx, w, first)
	}
	switch {
	case isMap:
		w.readSitemaps(ctx, address, w.maxURLs, "maxUrls")
	case sitemaps:
		w.readSitemaps(ctx, "", w.maxURLs, "maxUrls")
	}

	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	case l.PagesCrawled+len(w.sitemaps) == 0:
		return cmp.Or[error](w.failure, ctx.Err(),
			fault.New(fault.NotFound, "no sitemap was read and no link followed; use a depth of 1 or more"))
	case ctx.Err() != nil:
		w.truncate("time ran out; raise timeoutMs")
	}
	return nil
}

func (l *URLList) followLinks(ctx context.Context, w *walker, page *CrawledPage) {
	if page.OK {
		w.link(page.URL, 0)
	}
	for ; page != nil; page = w.next(ctx) {
		if page.OK {
			l.PagesCrawled++
		} else {
			w.fail(ctx, page.RequestedURL, page.Err())
		}
		if w.follow(page); w.full {
			return
		}
	}
	tooDeep, tooMany := w.unread()
	if tooMany > 0 && ctx.Err() == nil {
		w.truncate("%d listed pages were not read for their links; raise maxPages", tooMany)
	}
	if tooDeep > 0 {
		w.truncate("%d pages at depth %d were not read for their links, so the site may have more; raise depth, or crawl it",
			tooDeep, w.maxDepth+1)
	}
}
