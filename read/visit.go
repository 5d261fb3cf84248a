package read

import (
	"context"
	"errors"
	"net/url"
	"sync"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/robots"
	"github.com/bowmark/bowmark/reach/fault"
)

// claim is the right to fetch one URL, and those that it redirects to.
type claim struct {
	url       string
	yieldedTo *claim // the claim that had the URL which this one redirects to
}

// claims sees to it that each URL is fetched once. The zero claims work, and are safe for concurrent use.
type claims struct {
	mu    sync.Mutex
	byKey map[string]*claim
}

// begin returns a new claim, or nil if the URL has one.
func (s *claims) begin(key, address string) *claim {
	if c := (&claim{url: address}); s.extend(c, key) {
		return c
	}
	return nil
}

// extend gives c the URL of a key, and reports whether c may fetch it.
func (s *claims) extend(c *claim, key string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byKey == nil {
		s.byKey = map[string]*claim{}
	}
	holder := s.byKey[key]
	if holder == nil {
		s.byKey[key] = c
		return true
	}
	for h := holder; h != nil; h = h.yieldedTo {
		if h == c { // its own, or a loop, which must end as an error and not as pages that stand for each other
			return true
		}
	}
	c.yieldedTo = holder
	return false
}

func (s *claims) has(key string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byKey[key] != nil
}

// redirectError stops a read at a redirect that the walk does not follow.
type redirectError struct {
	to      string
	status  int
	outside bool
}

func (e *redirectError) Error() string { return "the page redirects to " + e.to }

// mayRedirect lets a read go on to a URL of the walk that no other read has.
func (w *walker) mayRedirect(c *claim, to *url.URL, status int) error {
	u := parseLink(to.String())
	if u == nil {
		return nil // reach refuses it
	}
	outside := w.start != nil && !w.scope.has(u)
	// Pages that all lead to the sign-in form have failed, and are no duplicates of it.
	toSignIn := signIn.MatchString(u.Path) && !signIn.MatchString(c.url)
	switch {
	case toSignIn && outside && !w.scope.hasHost(u):
		return fault.New(fault.NeedsUser, "the page redirects to a sign-in at %s", u.Host)
	case toSignIn && outside, !outside && w.claims.extend(c, keyOf(u.String())), toSignIn:
		return nil
	}
	return fault.New(fault.Unsupported, "%w", &redirectError{u.Redacted(), status, outside})
}

// visit reads the page of a claim. The page carries any error.
func (w *walker) visit(ctx context.Context, c *claim, opts Options) *CrawledPage {
	page, err := w.run(ctx, func(ctx context.Context, call *bowmark.Call) (*CrawledPage, error) {
		return loadCrawled(callctx.With(ctx, func(s *callctx.State) {
			s.Redirecting = func(to *url.URL, status int) error { return w.mayRedirect(c, to, status) }
		}), loader{call: call, opts: opts, robots: true, home: w.home}, c.url)
	})
	if page == nil {
		page = &CrawledPage{Result: *newResult(c.url, opts)}
	}
	_ = page.finish(err)                             // the page carries it
	if page.OK && page.ServedBy == StrategyBrowser { // a browser follows redirects without asking
		if final, err := url.Parse(page.URL); err == nil {
			_ = page.stopAt(w.mayRedirect(c, final, page.Status)) // any other error is for a sign-in, which was judged
		}
	}
	page.claim = c
	return page
}

func loadCrawled(ctx context.Context, l loader, address string) (*CrawledPage, error) {
	r, err := l.read(ctx, address)
	page := &CrawledPage{Result: *r}
	if a := l.last; a.doc != nil {
		tags := robots.ParseTags(agent, append([]string{a.doc.Robots}, a.res.Header.Values("X-Robots-Tag")...)...)
		page.NoIndex, page.NoFollow = tags.NoIndex, tags.NoFollow
	}
	return page, page.stopAt(err)
}

// stopAt makes the page stand for another if err is a redirect that was not followed. It returns any other error.
func (p *CrawledPage) stopAt(err error) error {
	redirect, ok := errors.AsType[*redirectError](err)
	if !ok {
		return err
	}
	*p = CrawledPage{Result: *newResult(p.RequestedURL, Options{Format: p.Format}), DuplicateOf: redirect.to}
	p.OK, p.Status = true, redirect.status
	if redirect.outside {
		p.warn(fault.Caveat, "%v, which is not part of the crawl", redirect)
	}
	return nil
}
