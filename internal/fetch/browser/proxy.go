package browser

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"

	"github.com/bowmark/bowmark/internal/fetch/decompress"
	"github.com/bowmark/bowmark/reach/fault"
)

const proxyUser = "tab"

// proxy is the way out for one browser context. Any local user can connect to its
// port, so it serves only those who have its password.
type proxy struct {
	url      string
	password string
	server   *http.Server
	forward  *httputil.ReverseProxy
	tunnel   func(context.Context, string) (net.Conn, error)
	allows   func(addr string) bool // or nil

	mu       sync.Mutex
	failures map[string]failure   // the latest, by host and port
	cuts     map[string]time.Time // when an answer last ended early, by URL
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
	p := &proxy{
		url: "http://" + listener.Addr().String(), password: rand.Text(), tunnel: opts.Tunnel, allows: opts.MayReach,
		failures: map[string]failure{}, cuts: map[string]time.Time{},
	}
	p.forward = &httputil.ReverseProxy{
		Transport: opts.Forward, FlushInterval: -1, ErrorLog: quiet, ModifyResponse: p.inspect,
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
	want := "Basic " + base64.StdEncoding.EncodeToString([]byte(proxyUser+":"+p.password))
	switch addr := address(r.URL); {
	case subtle.ConstantTimeCompare([]byte(r.Header.Get("Proxy-Authorization")), []byte(want)) != 1:
		w.Header().Set("Proxy-Authenticate", `Basic realm="bowmark"`)
		w.WriteHeader(http.StatusProxyAuthRequired)
	case p.allows != nil && !p.allows(addr):
		p.refuse(w, r, addr, fault.New(fault.ForbiddenAddress, "%s is not an allowed host", addr))
	case r.Method == http.MethodConnect:
		p.connect(w, r)
	case r.URL.Scheme == "http":
		w.Header()["Content-Type"] = nil // the browser must sniff, not net/http
		if r.ContentLength > 0 {
			// The server closes a request's body when the answer begins. The transport may look for the body's end
			// only after that, and would take the error for a broken connection and cut the answer off.
			r = r.WithContext(r.Context())
			r.Body = io.NopCloser(io.LimitReader(r.Body, r.ContentLength))
		}
		p.forward.ServeHTTP(w, r)
	default:
		http.Error(w, "this is a proxy", http.StatusBadRequest)
	}
}

// inspect watches an answer for an early end. It decompresses a document, since the
// browser takes a compressed stream that stops short for whole.
func (p *proxy) inspect(res *http.Response) (err error) {
	switch res.StatusCode {
	case http.StatusSwitchingProtocols:
		return nil
	case http.StatusProxyAuthRequired: // the browser would drop our password and send the request again
		return fault.New(fault.Unreachable, "%s or a proxy before it asks for a proxy's password; check Proxy", res.Request.URL.Host)
	}
	body := &watchedBody{Reader: res.Body, raw: res.Body, closeDecoders: func() {}, cut: func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.cuts[res.Request.URL.String()] = time.Now()
	}}
	if res.Request.Header.Get("Upgrade-Insecure-Requests") != "" { // only navigations have it
		body.Reader, body.closeDecoders, err = decompress.Decode(res.Body, res.Header)
	}
	res.Body = body
	if err != nil {
		return cutOff(res.Request.URL.String(), err)
	}
	return nil
}

// watchedBody calls cut if it cannot be read to its end.
type watchedBody struct {
	io.Reader
	raw                io.Closer
	closeDecoders, cut func()
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, context.Canceled) {
		b.cut()
	}
	return n, err
}

func (b *watchedBody) Close() error {
	b.closeDecoders()
	return b.raw.Close()
}

// wasCutOff reports whether a plain HTTP answer for url has ended early since the given time.
func (p *proxy) wasCutOff(url string, since time.Time) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.cuts[url].After(since)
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
