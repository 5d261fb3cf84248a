package egress

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"

	socks "golang.org/x/net/proxy"

	"github.com/bowmark/bowmark/reach/fault"
)

var defaultPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}

// proxyFor returns the proxy for u, or nil for none.
func (e *Egress) proxyFor(u *url.URL) (*url.URL, error) {
	if e.cfg.Proxy == nil {
		return nil, nil
	}
	proxy, err := e.cfg.Proxy(u)
	if own, ok := errors.AsType[*fault.Error](err); ok {
		return nil, own
	}
	// The cause is left out, because a parser's error quotes the URL, password and all.
	if err != nil || proxy != nil && (defaultPorts[proxy.Scheme] == "" || proxy.Hostname() == "") {
		return nil, fault.Argument("proxy",
			"no usable proxy was given; want a URL such as http://user:password@host:port, with the scheme http, https or socks5")
	}
	return proxy, nil
}

func isSOCKS(proxy *url.URL) bool { return proxy.Scheme == "socks5" || proxy.Scheme == "socks5h" }

func port(u *url.URL) string { return cmp.Or(u.Port(), defaultPorts[u.Scheme]) }

func hostPort(u *url.URL) string { return net.JoinHostPort(u.Hostname(), port(u)) }

// through asks proxy for a connection to addr.
func (e *Egress) through(ctx context.Context, proxy *url.URL, addr string) (net.Conn, error) {
	open := e.openCONNECT
	if isSOCKS(proxy) {
		open = e.openSOCKS
	}
	conn, err := open(ctx, proxy, addr)
	if err != nil {
		return nil, proxyFailed(ctx, proxy, err)
	}
	return conn, nil
}

func (e *Egress) openSOCKS(ctx context.Context, proxy *url.URL, addr string) (net.Conn, error) {
	var auth *socks.Auth
	if proxy.User != nil {
		password, _ := proxy.User.Password()
		auth = &socks.Auth{User: proxy.User.Username(), Password: password}
	}
	dialer, err := socks.SOCKS5("tcp", hostPort(proxy), auth, dialFunc(e.cfg.Dial))
	if err != nil {
		return nil, err
	}
	return dialer.(socks.ContextDialer).DialContext(ctx, "tcp", addr)
}

// dialFunc is a function as the dialer that the SOCKS client wants.
type dialFunc func(ctx context.Context, network, addr string) (net.Conn, error)

func (f dialFunc) Dial(network, addr string) (net.Conn, error) {
	return f(context.Background(), network, addr)
}

func (f dialFunc) DialContext(ctx context.Context, network, addr string) (net.Conn, error) {
	return f(ctx, network, addr)
}

func (e *Egress) openCONNECT(ctx context.Context, proxy *url.URL, addr string) (net.Conn, error) {
	raw, err := e.cfg.Dial(ctx, "tcp", hostPort(proxy))
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { raw.Close() })
	conn := raw
	if proxy.Scheme == "https" {
		conn = tls.Client(raw, &tls.Config{ServerName: proxy.Hostname(), RootCAs: e.cfg.RootCAs})
	}
	conn, err = e.askCONNECT(conn, proxy, addr)
	if !stop() {
		return nil, ctx.Err()
	}
	if err != nil {
		raw.Close()
	}
	return conn, err
}

func (e *Egress) askCONNECT(conn net.Conn, proxy *url.URL, addr string) (net.Conn, error) {
	req := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: addr}, Host: addr, Header: http.Header{}}
	if proxy.User != nil {
		password, _ := proxy.User.Password()
		req.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(proxy.User.Username()+":"+password)))
	}
	if err := req.Write(conn); err != nil {
		return nil, err
	}
	r := bufio.NewReader(io.LimitReader(conn, defaultMaxHeaderBytes))
	res, err := http.ReadResponse(r, req) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return nil, err
	}
	if res.StatusCode/100 != 2 {
		return nil, proxyRefused(proxy, res.StatusCode)
	}
	if n := r.Buffered(); n > 0 {
		return &earlyConn{conn, io.MultiReader(io.LimitReader(r, int64(n)), conn)}, nil
	}
	return conn, nil
}

// earlyConn is a tunnel whose first bytes arrived with the proxy's answer.
type earlyConn struct {
	net.Conn
	r io.Reader
}

func (c *earlyConn) Read(p []byte) (int, error) { return c.r.Read(p) }

// forwarder hands plain http to a proxy as a request, since many proxies allow
// tunnels to port 443 only, and tunnels https.
type forwarder struct {
	proxy            *url.URL
	plain, tunnelled *http.Transport
}

func (e *Egress) newForwarder(proxy *url.URL, tunnelled *http.Transport) *forwarder {
	plain := e.newTransport()
	plain.DisableKeepAlives = tunnelled.DisableKeepAlives
	plain.TLSClientConfig = &tls.Config{RootCAs: e.cfg.RootCAs}
	plain.Proxy = http.ProxyURL(proxy)
	plain.DialContext = func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := e.cfg.Dial(ctx, network, addr)
		if err != nil {
			return nil, proxyFailed(ctx, proxy, err)
		}
		return conn, nil
	}
	return &forwarder{proxy, plain, tunnelled}
}

func (f *forwarder) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme == "https" {
		return f.tunnelled.RoundTrip(req)
	}
	if req.Host != "" && req.Host != req.URL.Host {
		// net/http would send the proxy to Host, and it is the URL that was judged.
		req = req.Clone(req.Context())
		req.Host = ""
	}
	res, err := f.plain.RoundTrip(req)
	if err == nil && res.StatusCode == http.StatusProxyAuthRequired {
		res.Body.Close()
		return nil, proxyRefused(f.proxy, res.StatusCode)
	}
	return res, err
}

func (f *forwarder) CloseIdleConnections() {
	f.plain.CloseIdleConnections()
	f.tunnelled.CloseIdleConnections()
}

func proxyRefused(proxy *url.URL, status int) error {
	advice := "check that it can reach this host and is allowed to"
	if status == http.StatusProxyAuthRequired {
		advice = "check the user name and password in its URL"
	}
	e := fault.New(fault.Unreachable, "the proxy %s answered %d %s; %s", proxy.Host, status, http.StatusText(status), advice)
	e.Retryable = status >= http.StatusInternalServerError
	return e
}

func proxyFailed(ctx context.Context, proxy *url.URL, err error) error {
	if _, ok := errors.AsType[*fault.Error](err); ok {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fault.New(fault.Unreachable, "no connection through the proxy %s (%w); check the proxy setting", proxy.Host, err)
}
