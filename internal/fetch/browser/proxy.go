package browser

import (
	"cmp"
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"

	"github.com/bowmark/bowmark/reach/fault"
)

// proxy is the way out for one browser context.
type proxy struct {
	url     string
	server  *http.Server
	forward *httputil.ReverseProxy
	tunnel  func(context.Context, string) (net.Conn, error)
	allows  func(addr string) bool // or nil

	mu       sync.Mutex
	failures map[string]failure // the latest, by host and port
}

type failure struct {
	err error
	at  time.Time
}

func startProxy(life context.Context, opts Options) (*proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	quiet := log.New(io.Discard, "", 0)
	p := &proxy{url: "http://" + listener.Addr().String(), tunnel: opts.Tunnel, allows: opts.MayReach, failures: map[string]failure{}}
	p.forward = &httputil.ReverseProxy{
		Transport: opts.Forward, FlushInterval: -1, ErrorLog: quiet,
		// ReverseProxy drops the parts of a query that it cannot parse.
		Rewrite:      func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery, r.Out.RequestURI = r.In.URL.RawQuery, "" },
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) { p.refuse(w, r, address(r.URL), err) },
	}
	p.server = &http.Server{
		Handler: p, ErrorLog: quiet, ReadHeaderTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return life },
	}
	go func() { _ = p.server.Serve(listener) }() // it returns when closed
	return p, nil
}

func (p *proxy) close() { _ = p.server.Close() }

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch addr := address(r.URL); {
	case p.allows != nil && !p.allows(addr):
		p.refuse(w, r, addr, fault.New(fault.ForbiddenAddress, "%s is not an allowed host", addr))
	case r.Method == http.MethodConnect:
		p.connect(w, r)
	case r.URL.Scheme == "http":
		w.Header()["Content-Type"] = nil // the browser must sniff, not net/http
		p.forward.ServeHTTP(w, r)
	default:
		http.Error(w, "this is a proxy", http.StatusBadRequest)
	}
}

func (p *proxy) connect(w http.ResponseWriter, r *http.Request) {
	site, err := p.tunnel(r.Context(), r.Host)
	if err != nil {
		p.refuse(w, r, r.Host, err)
		return
	}
	defer site.Close()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	hangUp := func() { _, _ = site.Close(), client.Close() }
	defer context.AfterFunc(r.Context(), hangUp)()
	if _, err := io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	go func() {
		defer hangUp()
		_, _ = io.Copy(site, buffered) // either side's end, clean or not, ends the tunnel
	}()
	_, _ = io.Copy(client, site)
}

// refuse makes the request fail as a network error. A well-formed answer would
// pass for the site's own, and after a bare hang-up Chromium sends the request
// again, even a write. Two different lengths are an error that it does not retry.
func (p *proxy) refuse(w http.ResponseWriter, r *http.Request, addr string, err error) {
	if r.Context().Err() == nil {
		p.mu.Lock()
		p.failures[addr] = failure{err, time.Now()}
		p.mu.Unlock()
	}
	if client, _, err := http.NewResponseController(w).Hijack(); err == nil {
		defer client.Close()
		_, _ = io.WriteString(client, "HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\nContent-Length: 1\r\n\r\n")
	}
}

// failure returns why the host of rawURL could not be reached, if that has
// happened since the given time.
func (p *proxy) failure(rawURL string, since time.Time) error {
	u, err := url.Parse(rawURL)
	if err != nil || p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	// A request may wait on a connection that was begun, and refused, just before it.
	if f := p.failures[address(u)]; f.at.After(since.Add(-time.Second)) {
		return f.err
	}
	return nil
}

func address(u *url.URL) string {
	port := "80"
	if u.Scheme == "https" {
		port = "443"
	}
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port))
}
