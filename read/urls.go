package read

import (
	"cmp"
	"context"
	"time"

	"github.com/bowmark/bowmark"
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
	// Truncated reports that a limit or the budget ended the search.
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
