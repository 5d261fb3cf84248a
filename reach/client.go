// Package reach gets bytes from sites by the cheapest way that each allows.
//
// There are four rungs: plain net/http; a Chrome-like TLS handshake; a browser
// that passes a challenge and lends its cookies; and a browser that renders the
// page. A [Visit] climbs them as a site demands, and the [Client] remembers
// what worked. Pacing, retries, size limits and the address guard apply on
// every rung.
//
// Applications only fill in a [Config]. Providers describe a [Request] or a
// [Page] and parse the [Response].
package reach

import (
	"cmp"
	"net/http"
	"net/url"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"github.com/bowmark/bowmark/internal/base/recent"
	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/fetch/egress"
	"github.com/bowmark/bowmark/internal/fetch/jar"
	"github.com/bowmark/bowmark/internal/fetch/pace"
	"github.com/bowmark/bowmark/reach/fault"
)

// Client reaches sites for one trust domain. It is safe for concurrent use.
type Client struct {
	cfg       Config
	parent    *Client
	closed    atomic.Bool
	userAgent string
	// derived has a weak.Pointer to each client derived from this one, as keys: tenants need not be closed one by one.
	derived *sync.Map

	proxy func(*url.URL) (*url.URL, error) // or nil
	// With a pool or PickProxy, ways has a client for each proxy, and rests when each may be used for a host again.
	ways  recent.Cache[string, *Client]
	rests recent.Cache[rest, time.Time]

	// Shared with derived clients.
	pacer *pace.Pacer
	pool  *browser.Pool

	egress                *egress.Egress
	pooled, fresh, chrome http.RoundTripper
	clearance             *jar.Jar
	rungs                 *rungMemory
	robots                robotsCache
	validators            *validatorCache // nil unless Config.Revalidate
}

// New returns a Client. It starts nothing until it is used.
func New(cfg Config) (*Client, error) {
	b := cfg.Browser
	pool := browser.NewPool(browser.Config{
		Path: b.Path, RemoteURL: b.RemoteURL, RemoteOnly: b.RemoteOnly,
		AllowHeadful: b.AllowHeadful, MaxPages: b.MaxPages, IdleTimeout: b.IdleTimeout,
	})
	return newClient(cfg, newPacer(cfg.PaceStore), pool)
}

// Derive returns a Client for another tenant. It shares c's pacing and browser
// and nothing else, so cfg.Browser cannot choose another browser. Closing c
// closes it too.
func (c *Client) Derive(cfg Config) (*Client, error) {
	d, err := newClient(cfg, c.pacer, c.pool)
	if err != nil {
		return nil, err
	}
	d.parent = c
	key := weak.Make(d)
	c.derived.Store(key, nil)
	runtime.AddCleanup(d, c.derived.Delete, any(key))
	return d, nil
}

func newClient(cfg Config, pacer *pace.Pacer, pool *browser.Pool) (*Client, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	proxy, err := cfg.proxyFunc()
	if err != nil {
		return nil, err
	}
	c := &Client{
		cfg:       cfg,
		userAgent: "bowmark/1 (+" + cmp.Or(cfg.Contact, projectURL) + ")",
		derived:   new(sync.Map),
		proxy:     proxy,
		pacer:     pacer,
		pool:      pool,
		egress:    egress.New(egress.Config{AllowPrivate: cfg.AllowPrivate, Proxy: proxy, MaxHeaderBytes: cfg.MaxHeaderBytes}),
		clearance: jar.New(),
		rungs:     newRungMemory(),
		robots:    newRobotsCache(),
	}
	if c.picksProxy() {
		// An LRU fails only for a size below 1.
		c.ways = recent.New(maxWays, func(_ string, way *Client) { way.egress.CloseIdle() })
		c.rests = recent.New[rest, time.Time](maxRests, nil)
	}
	if cfg.Revalidate {
		c.validators = newValidatorCache()
	}
	if cfg.Transport != nil {
		c.pooled = c.guard(cfg.Transport)
		c.fresh, c.chrome = c.pooled, c.pooled
	} else {
		c.pooled, c.fresh, c.chrome = c.guard(c.egress.Pooled()), c.guard(c.egress.Fresh()), c.guard(c.egress.Chrome())
	}
	return c, nil
}

// guard wraps next as configured and puts the URL check in front of it.
func (c *Client) guard(next http.RoundTripper) http.RoundTripper {
	if c.cfg.WrapTransport != nil {
		next = c.cfg.WrapTransport(next)
	}
	return guarded{c.egress.CheckURL, next}
}

type guarded struct {
	check func(*url.URL) error
	next  http.RoundTripper
}

func (g guarded) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := g.check(r.URL); err != nil {
		if r.Body != nil {
			_ = r.Body.Close()
		}
		return nil, err
	}
	return g.next.RoundTrip(r)
}

// Transport returns rung 1's bare transport: the address guard and the proxy,
// with no pacing, cookies, retries or decompression. A recorder that stands in
// as another client's [Config.Transport] sends through it.
func (c *Client) Transport() http.RoundTripper { return c.pooled }

// Contact returns [Config.Contact], which is "" if the user set none.
func (c *Client) Contact() string { return c.cfg.Contact }

// BrowserAvailable returns nil if rungs 3 and 4 can be used, and otherwise a
// no_browser error that says how to get a browser.
func (c *Client) BrowserAvailable() error {
	if c.cfg.NoBrowser {
		return fault.New(fault.NoBrowser,
			"the browser is switched off: unset NoBrowser (--no-browser), and install Chromium or Chrome if there is none")
	}
	return c.pool.Available()
}

// Close drops idle connections, those of derived clients too, and, unless c was derived, ends the browser.
func (c *Client) Close() error {
	if c.closed.Swap(true) {
		return nil
	}
	c.egress.CloseIdle()
	for key := range c.derived.Range {
		if d := key.(weak.Pointer[Client]).Value(); d != nil {
			_ = d.Close() // only the browser can fail to close
		}
	}
	if c.parent != nil {
		return nil
	}
	return c.pool.Close()
}

func (c *Client) checkOpen() error {
	for ; c != nil; c = c.parent {
		if c.closed.Load() {
			return fault.New(fault.Closed, "the client is closed")
		}
	}
	return nil
}
