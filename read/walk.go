package read

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/sitemap"
	"github.com/bowmark/bowmark/internal/fetch/robots"
	"github.com/bowmark/bowmark/internal/fetch/weburl"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// readAhead is how many pages each worker may have read before the first of them is taken.
const readAhead = 8

// step is a part of a walk that needs the network.
type step func(context.Context, *bowmark.Call) (*CrawledPage, error)

// walker reads a site breadth first, for [URLs] and [Crawl]. Pages are read a few at once, and handed over in the order
// in which they were found. Only which of two URLs gets a page that one redirects to can depend on timing. Its workers share only
// scope and claims.
type walker struct {
	// run gives a step its call, and read reads a page by way of walker.visit.
	run  func(context.Context, step) (*CrawledPage, error)
	read func(context.Context, *claim) *CrawledPage

	scope scope
	// home is the URL that the caller gave, whose origin alone gets the headers.
	home    string
	headers map[string]string
	// No page is read that is further than maxDepth from the start, or of a kind after maxKind.
	maxDepth                                int
	maxKind                                 fileKind
	maxPages, maxURLs, maxSitemaps, workers int
	delay                                   time.Duration // between pages, which then go one at a time

	start  *url.URL // after redirects
	found  map[string]*place
	places []*place // in the order found
	turn   int      // the first of places that has not had its turn
	full   bool     // a URL was left out for maxURLs

	claims  claims
	begun   int // pages, against maxPages
	jobs    chan reading
	pending []reading

	sitemaps []string
	warnings []bowmark.Warning
	cut      bool  // a limit left something out
	failure  error // the first
}

// place is a URL in the walk's scope.
type place struct {
	url, key, lastMod string
	depth             int
	kind              fileKind
	linked, mapped    bool // a page links to it; a sitemap lists it
}

// reading is a page that has been given to the workers.
type reading struct {
	*place
	claim *claim
	done  chan *CrawledPage
}

// open starts the workers. They have ended when stop returns.
func (w *walker) open(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	w.found, w.jobs = map[string]*place{}, make(chan reading, w.workers*readAhead)
	var workers sync.WaitGroup
	for range w.workers {
		workers.Go(func() {
			for job := range w.jobs {
				job.done <- w.read(ctx, job.claim)
			}
		})
	}
	return func() {
		cancel()
		close(w.jobs)
		workers.Wait()
	}
}

// first reads the start, which may lead to any site.
func (w *walker) first(ctx context.Context, address string) *CrawledPage {
	w.begun++
	return w.read(ctx, w.claims.begin(keyOf(address), address))
}

// enter makes the site that of the start, which is nil if it was not read, and reads its robots.txt.
func (w *walker) enter(ctx context.Context, address string, first *CrawledPage) error {
	if first != nil {
		address = first.URL
	}
	u, err := weburl.Parse(address)
	if err == nil {
		w.start = parseLink(u.String())
	}
	if first != nil && !first.OK && (w.start == nil || first.ErrorCode == fault.ForbiddenAddress) {
		return first.Err()
	}
	if w.start == nil {
		return fault.Argument("url", "%.80q is not an absolute URL, such as %q", address, exampleURL)
	}
	w.scope.site = bareHost(w.start.Host)
	if res, err := w.get(ctx, reach.Request{URL: w.root() + "/robots.txt", MaxRung: reach.RungTLS}); err == nil {
		w.scope.rules = robots.Parse(res.Body)
	}
	return nil
}

func (w *walker) root() string { return w.start.Scheme + "://" + w.start.Host }

func (w *walker) get(ctx context.Context, req reach.Request) (res *reach.Response, err error) {
	l := loader{opts: Options{RequestHeaders: w.headers}, home: w.home}
	req.Header = l.header(req.URL)
	_, err = w.run(ctx, func(ctx context.Context, call *bowmark.Call) (_ *CrawledPage, err error) {
		res, err = call.Do(ctx, req)
		return new(CrawledPage), err
	})
	return res, err
}

// next returns the next page, or nil when none is left that may be read.
func (w *walker) next(ctx context.Context) *CrawledPage {
	window := cap(w.jobs)
	if w.delay > 0 {
		window = 1
	}
	sent := len(w.pending)
	for ; len(w.pending) < window && w.turn < len(w.places) && w.begun < w.maxPages && ctx.Err() == nil; w.turn++ {
		w.begin(ctx, w.places[w.turn])
	}
	w.send(sent) // only now, or a quick redirect could claim a URL whose turn has come
	if len(w.pending) == 0 {
		return nil
	}
	return w.await(0)
}

// hurry returns the page at address out of turn. It is nil if that has been handed over, or may not be read.
func (w *walker) hurry(ctx context.Context, address string, depth int) *CrawledPage {
	p := w.link(address, depth)
	if p != nil && w.begun < w.maxPages {
		sent := len(w.pending)
		w.begin(ctx, p)
		w.send(sent)
	}
	if i := slices.IndexFunc(w.pending, func(r reading) bool { return r.place == p }); i >= 0 {
		return w.await(i)
	}
	return nil
}

// begin claims a place and makes it pending, if it may be read.
func (w *walker) begin(ctx context.Context, p *place) {
	if p.depth > w.maxDepth || p.kind > w.maxKind {
		return
	}
	if c := w.claims.begin(p.key, p.url); c != nil {
		pause(ctx, w.delay)
		w.begun++
		w.pending = append(w.pending, reading{p, c, make(chan *CrawledPage, 1)})
	}
}

// send gives the workers the pending pages from an index on.
func (w *walker) send(from int) {
	for _, job := range w.pending[from:] {
		w.jobs <- job
	}
}

func (w *walker) await(i int) *CrawledPage {
	job := w.pending[i]
	w.pending = slices.Delete(w.pending, i, i+1)
	page := <-job.done
	page.Depth = job.depth
	return page
}

// waiting is about how many pages are known and still to be handed over.
func (w *walker) waiting() int {
	return len(w.pending) + max(0, min(len(w.places)-w.turn, w.maxPages-w.begun))
}

// follow adds what a page links to. A page that has no text, such as a frameset, may still have links.
func (w *walker) follow(page *CrawledPage) {
	if page.OK || page.Status == http.StatusOK && !page.NeedsLogin && (page.Wall == nil || page.Wall.Cleared) {
		for _, link := range page.Links {
			w.link(link.URL, page.Depth+1)
		}
	}
}

func (w *walker) link(address string, depth int) *place {
	p := w.add(address, depth)
	if p != nil {
		p.linked, p.depth = true, min(p.depth, depth)
	}
	return p
}

// add returns the place of a URL, which it makes if need be. It is nil for one that is out of scope or past maxURLs.
func (w *walker) add(address string, depth int) *place {
	if p := w.found[likelyKey(address)]; p != nil {
		return p
	}
	u := parseLink(address)
	if u == nil || !w.scope.has(u) {
		return nil
	}
	key := keyOf(address)
	if p := w.found[key]; p != nil {
		return p
	}
	if len(w.places) >= w.maxURLs {
		if !w.full {
			w.full = true
			w.truncate("the site has more than %d URLs; raise maxUrls", w.maxURLs)
		}
		return nil
	}
	p := &place{url: u.String(), key: key, depth: depth, kind: kindOfFile(u)}
	w.found[key], w.places = p, append(w.places, p)
	return p
}

// unread counts the pages that maxDepth, and else maxPages, kept from being read.
func (w *walker) unread() (tooDeep, tooMany int) {
	for _, p := range w.places {
		switch {
		case p.kind > w.maxKind || w.claims.has(p.key):
		case p.depth > w.maxDepth:
			tooDeep++
		default:
			tooMany++
		}
	}
	return tooDeep, tooMany
}

// readSitemaps adds the pages of the sitemap at address, or for "" those of the site's own, as one link from the start.
// It follows indexes, and opens no further file once the walk knows of enough URLs.
func (w *walker) readSitemaps(ctx context.Context, address string, enough int, limit string) {
	queue, guessed := []string{address}, false
	if address == "" {
		queue = w.scope.rules.Sitemaps()
	}
	if len(queue) == 0 {
		queue, guessed = []string{w.root() + "/sitemap.xml"}, true
	}
	base, seen := dom.NewBase(w.start.String()), map[string]bool{}
	for ; len(queue) > 0 && ctx.Err() == nil; queue, guessed = queue[1:], false {
		address := base.Resolve(queue[0])
		switch {
		case seen[address]:
			continue
		case len(seen) == w.maxSitemaps:
			w.truncate("only the first %d sitemaps were read; start from one of the others", w.maxSitemaps)
			return
		case len(seen) > 0 && len(w.places) >= enough:
			w.truncate("some sitemaps were not read; raise %s, or start from one of them", limit)
			return
		}
		seen[address] = true
		m := w.readSitemap(ctx, address, guessed)
		for _, e := range m.Pages {
			if p := w.add(base.Resolve(e.Loc), 1); p != nil && !p.mapped {
				p.mapped, p.lastMod = true, e.LastMod
			}
		}
		for _, e := range m.Sitemaps {
			queue = append(queue, e.Loc)
		}
	}
}

// readSitemap reads one file. One that is only guessed at may be absent.
func (w *walker) readSitemap(ctx context.Context, address string, guessed bool) (m sitemap.Map) {
	res, err := w.get(ctx, reach.Request{URL: address, Robots: true, MaxRung: reach.RungCookies})
	if err == nil {
		m, err = sitemap.Parse(ctx, res.Body, res.URL.String())
	}
	if err == nil || len(m.Pages) > 0 {
		w.sitemaps = append(w.sitemaps, address)
	}
	// Some hosts answer 403 for any file that they lack.
	code := fault.CodeOf(err)
	absent := errors.Is(err, sitemap.ErrNotSitemap) || code == fault.NotFound || code == fault.Blocked || code == fault.NeedsUser
	if err != nil && (!guessed || !absent) {
		w.fail(ctx, address, err)
	}
	return m
}

func (w *walker) fail(ctx context.Context, address string, err error) {
	w.failure = cmp.Or(w.failure, err)
	if e := fault.From(err); ctx.Err() == nil {
		w.warnings = append(w.warnings, warning(e.Code, "%s was not read: %s", address, e.Message))
	}
}

func (w *walker) truncate(format string, args ...any) {
	w.cut, w.warnings = true, append(w.warnings, warning(fault.Incomplete, format, args...))
}

// pause waits for d, or until ctx ends.
func pause(ctx context.Context, d time.Duration) {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
}
