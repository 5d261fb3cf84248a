package reach

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/jar"
)

// openTab opens a page on the client's network, with the visit's state.
func (v *Visit) openTab(ctx context.Context, opts browser.Options) (*callctx.Tab, error) {
	c := v.client
	if err := cmp.Or(c.checkOpen(), c.BrowserAvailable()); err != nil {
		return nil, err
	}
	if c.cfg.Transport != nil {
		opts.Transport = c.pooled
	} else {
		opts.Forward, opts.Tunnel = c.pooled, c.egress.Tunnel
	}
	callctx.Of(ctx).Watch.Unseen(false)
	state := v.State()
	s := &tabState{visit: v, storage: state.Storage, sites: map[string]bool{}}
	opts.Cookies, opts.Storage = slices.Concat(state.Cookies, opts.Cookies), state.Storage
	opts.CookiesFor, opts.MaxBody = s.clearanceFor, c.cfg.MaxBodyBytes

	done := callctx.Of(ctx).Meter.Queue()
	tab, err := c.pool.Open(ctx, opts)
	done()
	if err != nil {
		return nil, err
	}
	if len(opts.Cookies) > 0 { // one that the browser refused must not look as if the page deleted it
		s.cookies, err = tab.Cookies(ctx)
		if err != nil {
			_ = tab.Close()
			return nil, err
		}
	}
	return &callctx.Tab{Tab: tab, Lend: func(ctx context.Context) error { return s.copyBack(ctx, tab) }}, nil
}

// openRationed is openTab for a page whose requests are held to the call's ration, if it has one.
func (v *Visit) openRationed(ctx context.Context, opts browser.Options) (*callctx.Tab, error) {
	ration, admit := callctx.Of(ctx).Ration, opts.Admit
	if ration == nil {
		return v.openTab(ctx, opts)
	}
	opts.Admit = func(ctx context.Context, x browser.Exchange) bool {
		asset := !slices.Contains([]string{"document", "xhr", "fetch"}, x.Type)
		u, err := url.Parse(x.URL)
		if err != nil || admit != nil && !admit(ctx, x) || ration(asset) != nil {
			return false
		}
		if asset {
			return true
		}
		if v.client.obeyRobots(ctx, u, false) != nil {
			return false
		}
		release, err := v.client.turn(ctx, u, Pace{})
		if err == nil {
			release()
		}
		return err == nil
	}
	return v.openTab(ctx, opts)
}

// tabState is what a tab was given, so that only what its pages change goes back to the visit.
type tabState struct {
	visit *Visit

	mu        sync.Mutex
	cookies   []*http.Cookie
	clearance []*http.Cookie
	storage   map[string]map[string]string
	sites     map[string]bool // whose clearance it has
}

// clearanceFor returns, once for each site, the clearance cookies that the tab lacks.
func (s *tabState) clearanceFor(u *url.URL) []*http.Cookie {
	s.mu.Lock()
	defer s.mu.Unlock()
	site := jar.Site(u.Hostname())
	if s.sites[site] {
		return nil
	}
	s.sites[site] = true
	cookies := without(s.visit.clearance.OfSite(u), s.cookies, jar.Same)
	s.clearance = append(s.clearance, cookies...)
	return cookies
}

// copyBack gives the visit what the tab's pages have set, changed and deleted.
func (s *tabState) copyBack(ctx context.Context, tab *browser.Tab) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	cookies, err := tab.Cookies(ctx)
	if err != nil {
		return err
	}
	changes := without(cookies, s.cookies, func(a, b *http.Cookie) bool {
		return jar.Same(a, b) && a.Value == b.Value && a.Expires.Equal(b.Expires)
	})
	for _, gone := range without(slices.Concat(s.cookies, s.clearance), cookies, jar.Same) {
		changes = append(changes, &http.Cookie{Name: gone.Name, Domain: gone.Domain, Path: gone.Path, MaxAge: -1})
	}
	s.cookies, s.clearance = cookies, nil
	s.visit.clearance.Load(clearanceAmong(changes))
	s.visit.jar.Load(changes)

	storage, err := tab.Storage(ctx)
	if err != nil {
		return err
	}
	s.visit.Restore(State{Storage: storage})
	s.visit.mu.Lock()
	defer s.visit.mu.Unlock()
	maps.DeleteFunc(s.visit.storage, func(origin string, _ map[string]string) bool {
		return s.storage[origin] != nil && storage[origin] == nil
	})
	s.storage = storage
	return nil
}

// without returns the cookies that equal none of the others.
func without(cookies, others []*http.Cookie, equal func(a, b *http.Cookie) bool) []*http.Cookie {
	return slices.DeleteFunc(slices.Clone(cookies), func(c *http.Cookie) bool {
		return slices.ContainsFunc(others, func(other *http.Cookie) bool { return equal(c, other) })
	})
}
