// Package egress makes every connection that leaves the process, through the
// configured proxy and past the address guard.
//
// Unless AllowPrivate is set, a direct connection goes only to a public
// address. A name is resolved once and the address that was judged is the one
// that is dialled, so a name that changes its answer gains nothing.
//
// Behind a proxy less can be promised, because the proxy resolves the name.
// Other schemes, private addresses in any spelling and localhost names are still
// refused, and so is a name that resolves here to a private address. A name that
// does not resolve here, or that resolves differently for the proxy, goes
// through: the proxy must guard its own network. The proxy itself may be on a
// private address, which does not open that address to requests.
package egress

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/base/recent"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	defaultMaxHeaderBytes = 256 << 10
	connectTimeout        = 30 * time.Second
	idleTimeout           = 30 * time.Second
	maxRoutes             = 64   // proxies whose connections are kept
	maxHosts              = 1024 // hosts about which something is remembered

	// headerSlack is how far past the limit net/http may read. Its HTTP/2 client
	// drops the connection without saying why when its own limit is passed by
	// much, so the stated limit is judged here and net/http's only bounds memory.
	headerSlack = 16
)

// Config sets up an [Egress]. The zero Config connects directly, with the guard on.
type Config struct {
	// AllowPrivate turns the address guard off.
	AllowPrivate bool
	// Proxy returns the http, https or socks5 proxy for a URL, or nil for none.
	Proxy func(*url.URL) (*url.URL, error)
	// MaxHeaderBytes bounds the headers of an answer. Zero means 256 KiB.
	MaxHeaderBytes int64

	// Resolve, Dial and RootCAs replace the system's, for tests.
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, network, addr string) (net.Conn, error)
	RootCAs *x509.CertPool
}

// Egress holds the connection pools. It is safe for concurrent use.
type Egress struct {
	cfg     Config
	direct  *route
	proxied recent.Cache[string, *route]    // by the proxy's URL
	vetted  recent.Cache[string, time.Time] // when a name was last let through to a proxy
}

// route is one way out: direct, or through one proxy. Routes share no connection.
type route struct {
	proxy                 *url.URL
	pooled, fresh, chrome pool
}

type pool interface {
	http.RoundTripper
	CloseIdleConnections()
}

// New returns an Egress. It opens nothing until it is used.
func New(cfg Config) *Egress {
	if cfg.MaxHeaderBytes <= 0 {
		cfg.MaxHeaderBytes = defaultMaxHeaderBytes
	}
	if cfg.Resolve == nil {
		cfg.Resolve = func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		}
	}
	if cfg.Dial == nil {
		cfg.Dial = (&net.Dialer{Timeout: connectTimeout}).DialContext
	}
	e := &Egress{cfg: cfg}
	e.direct = e.newRoute(nil)
	// An LRU fails only for a size below one.
	e.proxied = recent.New(maxRoutes, func(_ string, r *route) { r.closeIdle() })
	e.vetted = recent.New[string, time.Time](maxHosts, nil)
	return e
}

// Pooled returns the ordinary transport: HTTP/2 where it is offered, with
// connections kept for 30 s. Like the others, it leaves compression to the caller.
func (e *Egress) Pooled() http.RoundTripper {
	return &transport{e, func(r *route, _ *url.URL) pool { return r.pooled }}
}

// Fresh returns a transport that sends each request on a new HTTP/1.1
// connection, the one case in which net/http never sends a request twice.
func (e *Egress) Fresh() http.RoundTripper {
	return &transport{e, func(r *route, _ *url.URL) pool { return r.fresh }}
}

// Chrome returns a transport with the TLS handshake of the browser that
// [ChromeUserAgent] names. Plain http goes as it does with [Egress.Pooled].
func (e *Egress) Chrome() http.RoundTripper {
	return &transport{e, func(r *route, u *url.URL) pool {
		if u.Scheme == "http" {
			return r.pooled
		}
		return r.chrome
	}}
}

// Tunnel opens a TCP connection to addr, a host and a port. The proxy is the
// one for an https URL of that address.
func (e *Egress) Tunnel(ctx context.Context, addr string) (net.Conn, error) {
	if _, _, err := net.SplitHostPort(addr); err != nil {
		return nil, fault.Argument("addr", "want a host and a port, as in example.com:443: %w", err)
	}
	r, err := e.routeFor(ctx, &url.URL{Scheme: "https", Host: addr})
	if err != nil {
		return nil, err
	}
	return e.connect(ctx, r.proxy, addr)
}

// CloseIdle closes the connections that no request is using.
func (e *Egress) CloseIdle() {
	e.direct.closeIdle()
	for _, r := range e.proxied.Values() {
		r.closeIdle()
	}
}

func (r *route) closeIdle() {
	r.pooled.CloseIdleConnections()
	r.chrome.CloseIdleConnections()
}

// routeFor judges u and returns its way out.
func (e *Egress) routeFor(ctx context.Context, u *url.URL) (*route, error) {
	if err := e.CheckURL(u); err != nil {
		return nil, err
	}
	proxy, err := e.proxyFor(u)
	if proxy == nil {
		return e.direct, err
	}
	if err := e.vet(ctx, u.Hostname()); err != nil {
		return nil, err
	}
	key := proxy.String()
	if r, ok := e.proxied.Get(key); ok {
		return r, nil
	}
	r := e.newRoute(proxy)
	earlier, _, _ := e.proxied.PeekOrAdd(key, r)
	return cmp.Or(earlier, r), nil
}

func (e *Egress) newRoute(proxy *url.URL) *route {
	plain := func() *http.Transport {
		t := e.newTransport()
		t.TLSClientConfig = &tls.Config{RootCAs: e.cfg.RootCAs}
		t.DialContext = func(ctx context.Context, _, addr string) (net.Conn, error) {
			return e.connect(ctx, proxy, addr)
		}
		return t
	}
	pooled, fresh := plain(), plain()
	pooled.ForceAttemptHTTP2 = true
	fresh.DisableKeepAlives = true
	if proxy == nil || isSOCKS(proxy) {
		return &route{proxy, pooled, fresh, e.newChrome(proxy)}
	}
	return &route{proxy, e.newForwarder(proxy, pooled), e.newForwarder(proxy, fresh), e.newChrome(proxy)}
}

func (e *Egress) newTransport() *http.Transport {
	return &http.Transport{
		DisableCompression:     true,
		MaxIdleConns:           256,
		MaxIdleConnsPerHost:    64,
		IdleConnTimeout:        idleTimeout,
		TLSHandshakeTimeout:    connectTimeout,
		MaxResponseHeaderBytes: min(e.cfg.MaxHeaderBytes, 1<<26) * headerSlack,
		// Without pings, a dead HTTP/2 connection would take every later request with it.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 15 * time.Second},
	}
}

// transport sends each request through one pool of its route.
type transport struct {
	egress *Egress
	pick   func(*route, *url.URL) pool
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	r, err := t.egress.routeFor(req.Context(), req.URL)
	if err != nil {
		closeBody(req)
		return nil, err
	}
	res, err := t.pick(r, req.URL).RoundTrip(req)
	limit := t.egress.cfg.MaxHeaderBytes
	switch {
	case err == nil && headerSize(res.Header) <= limit:
		return res, nil
	case err == nil:
		res.Body.Close()
	case !headerOverflow(err):
		return nil, err
	}
	e := fault.New(fault.TooLarge, "the answer's headers are over the limit of %d bytes; raise MaxHeaderBytes to accept them", limit)
	e.Site, e.Err = req.URL.Hostname(), err
	return nil, e
}

func headerSize(h http.Header) (size int64) {
	for name, values := range h {
		for _, v := range values {
			size += int64(len(name) + len(v) + len(": \r\n"))
		}
	}
	return size
}

// headerOverflow goes by the text, since net/http exports none of these errors.
// The last is how HTTP/2 reports one field that is longer than the whole limit.
func headerOverflow(err error) bool {
	text := err.Error()
	return strings.Contains(text, "response headers exceeded") ||
		strings.Contains(text, "header list larger than") ||
		strings.Contains(text, "connection error: COMPRESSION_ERROR")
}

func closeBody(req *http.Request) {
	if req.Body != nil {
		req.Body.Close()
	}
}
