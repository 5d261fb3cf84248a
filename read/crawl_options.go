package read

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/fetch/robots"
	"github.com/bowmark/bowmark/reach/fault"
)

// CrawlOptions say what [Crawl] reads. The zero CrawlOptions give up to 10,000 pages of the start's host, as markdown.
type CrawlOptions struct {
	// Include and Exclude are patterns as in robots.txt. Each matches the start of a URL's path and query; "*" stands
	// for any characters and a closing "$" for the end: "/docs/", "*?sort=", "*.pdf$". A URL is read if it matches one
	// of Include, or that is empty, and none of Exclude. The start is read for its links even if it does not.
	Include, Exclude []string
	// Subdomains takes in the hosts below the start's.
	Subdomains bool
	// NoSitemaps follows links only.
	NoSitemaps bool
	// ObeyRobotsTags drops the text of pages marked noindex, and the links of those marked nofollow, as a public search
	// engine does. Without it they are only reported, since wikis and dashboards mark every page so.
	ObeyRobotsTags bool

	// MaxPages bounds the pages, those of Done among them: 10,000 by default, or Unlimited.
	MaxPages int
	// MaxDepth, if set, bounds [CrawledPage.Depth].
	MaxDepth int
	// MaxURLs bounds the URLs that are kept in mind, read or not: 1,000,000 by default.
	MaxURLs int
	// Delay is a wait between pages, which are then read one at a time. By default it is the Crawl-delay of robots.txt,
	// up to a minute. The client's pace applies too.
	Delay time.Duration

	// Page says how each page is read. Its Timeout is for each, its Concurrency is 4 by default, and its MaxChars Unlimited.
	Page Options

	// Previous returns the page that an earlier crawl gave for a URL, or nil. The site is then asked with that page's
	// ETag and LastModified, and if it has not changed, the page is yielded again as Unchanged and its Links are followed.
	// It may lack its Content. Calls come from other goroutines, one at a time.
	Previous func(url string) *CrawledPage
	// Done resumes a crawl: it gives the pages that were yielded before, in that order. They are neither fetched nor
	// yielded again, and their Links are followed. They may lack their Content. Leave out a failed page to try it again.
	Done iter.Seq[*CrawledPage]
}

// CrawledPage is a page of a crawl. It can be kept as JSON, for [CrawlOptions.Previous] and [CrawlOptions.Done].
type CrawledPage struct {
	Result
	// Depth is the number of links from the start. A sitemap counts as one.
	Depth int `json:"depth"`
	// DuplicateOf, if set, is the URL that has this page's text, and Content is empty. The page redirects there, has
	// the very same content, or names it as canonical and has much the same.
	DuplicateOf string `json:"duplicateOf,omitempty"`
	// NoIndex and NoFollow are what the page's robots <meta> tags and X-Robots-Tag headers ask.
	NoIndex  bool `json:"noIndex,omitempty"`
	NoFollow bool `json:"noFollow,omitempty"`
	// Fingerprint lets a later crawl tell whether a page is much like this one.
	Fingerprint []byte `json:"fingerprint,omitempty"`
	// Waiting is about how many more pages are known so far, to show progress.
	Waiting int `json:"-"`

	claim    *claim
	withheld bool // it is unchanged, and came without its text last time
}

// as returns an unchanged page with what old knew of it.
func (p *CrawledPage) as(old *CrawledPage) *CrawledPage {
	same := *old
	same.URL, same.RequestedURL, same.Status, same.Outcome, same.Format = p.URL, p.RequestedURL, p.Status, p.Outcome, p.Format
	same.Unchanged, same.ETag, same.LastModified, same.Headers = true, p.ETag, p.LastModified, p.Headers
	same.Depth, same.DuplicateOf, same.claim = p.Depth, "", p.claim
	same.withheld = old.Chars == 0 && (old.DuplicateOf != "" || old.NoIndex)
	return &same
}

func (o *CrawlOptions) check() error {
	switch {
	case o.MaxPages < Unlimited:
		return fault.Argument("maxPages", "want a number of pages, or -1 for no limit")
	case o.MaxDepth < 0:
		return fault.Argument("maxDepth", "cannot be negative; zero means no limit")
	case o.MaxURLs < 0:
		return fault.Argument("maxUrls", "cannot be negative; zero means 1,000,000")
	case o.Delay < 0:
		return fault.Argument("delay", "cannot be negative; zero means that of robots.txt")
	case o.Page.ETag+o.Page.LastModified != "":
		return fault.Argument("etag", "and lastModified belong to one URL; give them by Previous")
	}
	return cmp.Or(checkPatterns("include", o.Include), checkPatterns("exclude", o.Exclude), o.Page.check())
}

// checkPatterns refuses what would quietly match nothing: a whole URL, a selector, or a regular expression.
func checkPatterns(field string, all []string) error {
	for _, p := range all {
		if !strings.HasPrefix(p, "/") && !strings.HasPrefix(p, "*") || strings.Contains(p, `\`) {
			return fault.Argument(field, `%.80q is not a pattern of a path; begin with "/" or "*", as in "/docs/" or "*.pdf$"`, p)
		}
	}
	return nil
}

func patterns(all []string) (parsed []robots.Pattern) {
	for _, p := range all {
		parsed = append(parsed, robots.NewPattern(p))
	}
	return parsed
}

func (o *CrawlOptions) donePages() iter.Seq[*CrawledPage] {
	if o.Done == nil {
		return slices.Values([]*CrawledPage{})
	}
	return o.Done
}
