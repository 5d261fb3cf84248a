package read

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/pace"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	// longestDelay caps a site's Crawl-delay, and longestRest its Retry-After.
	longestDelay = time.Minute
	longestRest  = 10 * time.Minute
	// firstRest is the wait after a rate limit that names none.
	firstRest = 5 * time.Second
	// maxOutage is how many pages in a row may find the site down or refusing before a crawl gives up.
	maxOutage = 50
)

// Crawl reads the site at url, which may be a sitemap's, and yields each page with its error, nearest first. It follows
// links and sitemaps, obeys robots.txt, and fetches no URL twice. Its memory grows only with the number of URLs.
//
// A page that fails does not end the crawl. If the crawl did not cover the site, one last page follows that has no URL.
// Its error is [bowmark.CodeIncomplete] where a limit or the like left pages out, with a warning for each cause, or else
// what stopped the crawl, such as wrong options or the end of ctx.
//
// A crawl always runs in this process. Its pages share cookies.
func Crawl(ctx context.Context, url string, opts *CrawlOptions) iter.Seq2[*CrawledPage, error] {
	o := orZero(opts)
	o.Page.MaxChars = cmp.Or(o.Page.MaxChars, Unlimited)
	return func(yield func(*CrawledPage, error) bool) {
		c := newCrawler(o, yield)
		err := cmp.Or(checkURL(url), o.check())
		if err == nil {
			err = c.crawl(ctx, strings.TrimSpace(url))
		}
		if err != nil && !errors.Is(err, errStopped) {
			last := &CrawledPage{Result: *failed("", o.Page, err)}
			last.Warnings = append(last.Warnings, c.warnings...)
			yield(last, last.Err())
		}
	}
}

var errStopped = errors.New("the caller wants no more pages")

// crawler is one run of [Crawl].
type crawler struct {
	walker
	opts      CrawlOptions
	yield     func(*CrawledPage, error) bool
	originals originals

	anonymous atomic.Pointer[bowmark.Call] // whose cookies the steps without a login share
	asking    sync.Mutex                   // held around opts.Previous

	// These count pages: all, those with a text of their own, those unchanged whose links are unknown, and the failures in a row.
	seen, indexed, linkless, outage int
}

func newCrawler(o CrawlOptions, yield func(*CrawledPage, error) bool) *crawler {
	c := &crawler{opts: o, yield: yield, walker: walker{
		scope:    scope{subdomains: o.Subdomains, include: patterns(o.Include), exclude: patterns(o.Exclude)},
		maxDepth: cmp.Or(o.MaxDepth, math.MaxInt), maxKind: document, maxPages: cmp.Or(o.MaxPages, 10_000),
		maxURLs: cmp.Or(o.MaxURLs, 1_000_000), maxSitemaps: 1000, workers: cmp.Or(o.Page.Concurrency, perHost),
	}}
	if o.MaxPages == Unlimited {
		c.maxPages = math.MaxInt
	}
	c.run, c.read = c.call, c.readPage
	return c
}

func (c *crawler) crawl(ctx context.Context, address string) error {
	c.home, c.headers = address, c.opts.Page.RequestHeaders
	c.scope.signedIn = callctx.Of(ctx).Login != nil || c.opts.Page.Connection != "" || len(c.headers) > 0
	defer c.open(ctx)()
	done, stop := iter.Pull(c.opts.donePages())
	defer stop()

	old, _ := done()
	isMap, resumed := looksLikeSitemap(address), old != nil && old.OK && keyOf(old.RequestedURL) == keyOf(address)
	var first *CrawledPage
	switch {
	case resumed:
		first = old
	case !isMap:
		first = c.first(ctx, address)
	}
	if err := c.enter(ctx, address, first); err != nil {
		return err
	}
	c.delay = cmp.Or(c.opts.Delay, min(c.scope.rules.Delay(agent), longestDelay))
	if old != nil && !resumed {
		if u := parseLink(old.RequestedURL); u == nil || !c.scope.hasHost(u) {
			return fault.Argument("done", "the crawl to resume is of another site: it has %.80q", old.RequestedURL)
		}
	}
	if first != nil {
		c.follow(first)
	}
	switch {
	case isMap:
		c.readSitemaps(ctx, address, c.maxPages, "maxPages")
	case !c.opts.NoSitemaps:
		c.readSitemaps(ctx, "", c.maxPages, "maxPages")
	}
	for ; old != nil && ctx.Err() == nil; old, _ = done() {
		resumed = resumed || first != nil && first.OK && old.OK && keyOf(old.URL) == keyOf(first.URL)
		c.resume(old)
	}

	if first != nil && !resumed {
		if err := c.giveStart(ctx, first); err != nil {
			return err
		}
	}
	for page := c.next(ctx); page != nil; page = c.next(ctx) {
		if err := c.give(ctx, page); err != nil {
			return err
		}
	}
	return cmp.Or(ctx.Err(), c.shortfall(first))
}

// resume takes in a page of the crawl that this one continues.
func (c *crawler) resume(old *CrawledPage) {
	if c.claims.begin(keyOf(old.RequestedURL), old.RequestedURL) != nil {
		c.begun++
	}
	c.claims.begin(keyOf(old.URL), old.URL)
	if old.DuplicateOf != "" { // a redirect may have been written before its target
		c.link(old.DuplicateOf, old.Depth)
	}
	c.note(old)
}

// giveStart is give for the first page. One that the patterns leave out was read only for its links.
func (c *crawler) giveStart(ctx context.Context, first *CrawledPage) error {
	switch {
	case !first.OK && len(c.places) == 0:
		return first.Err()
	case first.OK && !c.scope.matches(c.start):
		c.begun--
		return nil
	}
	return c.give(ctx, first)
}

// give yields a page. The page that it names as canonical goes first, since only that can show it to be a duplicate.
func (c *crawler) give(ctx context.Context, page *CrawledPage) error {
	if page.OK && page.CanonicalURL != "" && page.CanonicalURL != page.URL {
		if canonical := c.hurry(ctx, page.CanonicalURL, page.Depth); canonical != nil {
			if err := c.settle(ctx, canonical); err != nil {
				return err
			}
		}
	}
	return c.settle(ctx, page)
}

// settle decides whether a page is a duplicate, and yields it.
func (c *crawler) settle(ctx context.Context, page *CrawledPage) error {
	page.DuplicateOf = cmp.Or(page.DuplicateOf, c.originals.of(page))
	if page.withheld && c.isIndexed(page) { // its text has not changed, but the caller never had it
		again := c.load(ctx, page.claim, nil)
		again.Depth = page.Depth
		return c.settle(ctx, again)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case page.ErrorCode == fault.Closed:
		return page.Err()
	case page.OK && !c.isIndexed(page):
		page.Content, page.Chars, page.JSON, page.Structured = "", 0, nil, nil
	}
	c.note(page)
	page.Waiting, page.claim = c.waiting(), nil

	err := page.Err()
	c.outage++
	if err == nil || !fault.From(err).Retryable || page.Status == http.StatusInternalServerError { // that is one page's trouble
		c.outage = 0
	}
	if !c.yield(page, err) {
		return errStopped
	}
	if c.outage == maxOutage {
		return fault.New(fault.CodeOf(err), "the crawl stopped after %d pages in a row had failed; resume it later (%w)", maxOutage, err)
	}
	return nil
}

// note keeps what the rest of the crawl needs of a page.
func (c *crawler) note(page *CrawledPage) {
	c.seen++
	if c.isIndexed(page) {
		c.indexed++
		c.originals.add(page)
	}
	if page.Unchanged && page.Kind == "" && len(page.Links) == 0 {
		c.linkless++
	}
	c.follow(page)
}

func (c *crawler) isIndexed(page *CrawledPage) bool {
	return page.OK && page.DuplicateOf == "" && (!page.NoIndex || !c.opts.ObeyRobotsTags)
}

func (c *crawler) follow(page *CrawledPage) {
	if !page.NoFollow || !c.opts.ObeyRobotsTags {
		c.walker.follow(page)
	}
}

// shortfall returns why a crawl that ran to its end may lack pages, or nil. first is nil if it began with a sitemap.
func (c *crawler) shortfall(first *CrawledPage) error {
	if c.seen == 0 && first == nil && c.failure != nil {
		return c.failure
	}
	tooDeep, tooMany := c.unread()
	if tooMany > 0 {
		c.truncate("the limit of %d pages left %d known ones unread; raise maxPages", c.maxPages, tooMany)
	}
	if tooDeep > 0 {
		c.truncate("the limit of depth %d left %d known pages unread; raise maxDepth", c.maxDepth, tooDeep)
	}
	if c.linkless > 0 {
		c.truncate("%d unchanged pages came from Previous without their Links, so what only they link to was not found", c.linkless)
	}
	switch {
	case first != nil && first.NoFollow && c.opts.ObeyRobotsTags:
		c.truncate("the start is marked nofollow, so its links were not followed")
	case c.seen == 0:
		c.truncate("neither the start nor a sitemap leads to a page on %s that the patterns and robots.txt allow", c.scope.site)
	case c.indexed == 0:
		c.truncate("no page gave any text: each failed, redirects elsewhere or is marked noindex")
	}
	if len(c.warnings) == 0 {
		return nil
	}
	more := ""
	if len(c.warnings) > 1 {
		more = " (and see the warnings)"
	}
	return fault.New(fault.Incomplete, "the crawl may lack pages: %s%s", c.warnings[0].Message, more)
}

// readPage reads a page on the condition that it has changed since last time.
func (c *crawler) readPage(ctx context.Context, cl *claim) *CrawledPage {
	var old *CrawledPage
	if c.opts.Previous != nil && ctx.Err() == nil {
		c.asking.Lock()
		old = c.opts.Previous(cl.url)
		c.asking.Unlock()
	}
	if old != nil && old.Format != "" && old.Format != cmp.Or(c.opts.Page.Format, FormatMarkdown) {
		old = nil
	}
	return c.load(ctx, cl, old)
}

// load reads a page with the validators of old, which may be nil.
func (c *crawler) load(ctx context.Context, cl *claim, old *CrawledPage) *CrawledPage {
	opts := c.opts.Page
	if old != nil {
		opts.ETag, opts.LastModified = old.ETag, old.LastModified
	}
	page := c.visit(ctx, cl, opts)
	switch {
	case page.Unchanged && old.URL != "" && keyOf(old.URL) != keyOf(page.URL): // the validators were another page's
		return c.load(ctx, cl, nil)
	case page.Unchanged:
		return page.as(old)
	case page.OK && page.Content != "":
		page.Fingerprint = fingerprint(&page.Result)
	}
	return page
}

// crawlStep is a step as the request of a function, which gives it a trace, a login and the client's other services.
type crawlStep struct {
	Connection string `json:"connection,omitempty"`
	run        step
}

var crawlFunc = bowmark.Define(bowmark.Def[crawlStep, CrawledPage]{
	Path: "read.crawl",
	Run: func(ctx context.Context, call *bowmark.Call, s crawlStep) (*CrawledPage, error) {
		return s.run(ctx, call)
	},
})

// call runs a step within a page's budget. A crawl has no deadline of its own, so it sits out a rate limit.
func (c *crawler) call(ctx context.Context, s step) (*CrawledPage, error) {
	req := crawlStep{Connection: c.opts.Page.Connection, run: func(ctx context.Context, call *bowmark.Call) (*CrawledPage, error) {
		ctx, cancel := context.WithTimeout(ctx, budget(c.opts.Page.Timeout))
		defer cancel()
		if callctx.Of(ctx).Login == nil {
			c.anonymous.CompareAndSwap(nil, call)
			call = c.anonymous.Load()
		}
		return s(ctx, call)
	}}
	for refusals := 0; ; {
		page, err := crawlFunc.Call(ctx, req)
		e := fault.From(err)
		if e == nil || e.Code != fault.RateLimited && e.RetryAfter == 0 || refusals == 2 {
			return page, err
		}
		pause(ctx, min(cmp.Or(e.RetryAfter, firstRest<<refusals), longestRest))
		if !errors.Is(err, pace.ErrQueued) {
			refusals++
		}
	}
}
