package egress

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"

	utls "github.com/refraction-networking/utls"

	"github.com/bowmark/bowmark/internal/base/recent"
)

// ChromeUserAgent is the User-Agent of the browser whose handshake [Egress.Chrome] makes.
const ChromeUserAgent = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/133.0.0.0 Safari/537.36"

// ChromeBrands is the Sec-CH-UA header that goes with [ChromeUserAgent].
const ChromeBrands = `"Not(A:Brand";v="99", "Google Chrome";v="133", "Chromium";v="133"`

var errProtocolChanged = errors.New("the server changed its HTTP version between connections")

// chrome speaks HTTP over utls. net/http reads the outcome of ALPN from
// crypto/tls alone, so there is a transport for each protocol, and the first
// handshake with a host tells which of them is its own.
type chrome struct {
	egress   *Egress
	proxy    *url.URL
	h1, h2   *http.Transport
	speaksH2 recent.Cache[string, bool]
}

// spareKey is the context key of an *atomic.Pointer[utls.UConn]: the connection
// of that first handshake, until a transport takes it.
type spareKey struct{}

func (e *Egress) newChrome(proxy *url.URL) *chrome {
	c := &chrome{egress: e, proxy: proxy, h1: e.newTransport(), h2: e.newTransport()}
	c.speaksH2 = recent.New[string, bool](maxHosts, nil)
	c.h1.DialTLSContext, c.h2.DialTLSContext = c.dialer(false), c.dialer(true)
	// "Unencrypted" only tells net/http to speak HTTP/2 on the connection as it is given.
	c.h2.Protocols = new(http.Protocols)
	c.h2.Protocols.SetUnencryptedHTTP2(true)
	// Chrome's own settings.
	c.h2.HTTP2.MaxDecoderHeaderTableSize = 64 << 10
	c.h2.HTTP2.MaxReceiveBufferPerStream = 6 << 20
	c.h2.HTTP2.MaxReceiveBufferPerConnection = 15<<20 - 65535
	return c
}

func (c *chrome) RoundTrip(req *http.Request) (*http.Response, error) {
	res, err := c.send(req)
	if errors.Is(err, errProtocolChanged) && (req.Body == nil || req.Body == http.NoBody) {
		return c.send(req)
	}
	return res, err
}

func (c *chrome) send(req *http.Request) (*http.Response, error) {
	addr := net.JoinHostPort(hostName(req.URL.Hostname()), port(req.URL))
	h2, known := c.speaksH2.Get(addr)
	if !known {
		conn, err := c.handshake(req.Context(), addr)
		if err != nil {
			closeBody(req)
			return nil, err
		}
		h2 = isH2(conn)
		c.speaksH2.Add(addr, h2)
		spare := new(atomic.Pointer[utls.UConn])
		spare.Store(conn)
		defer func() {
			if unused := spare.Swap(nil); unused != nil {
				unused.Close()
			}
		}()
		req = req.WithContext(context.WithValue(req.Context(), spareKey{}, spare))
	}
	t := c.h1
	if h2 {
		t = c.h2
	}
	res, err := t.RoundTrip(req)
	if errors.Is(err, errProtocolChanged) {
		c.speaksH2.Remove(addr)
	}
	return res, err
}

func (c *chrome) dialer(h2 bool) dialFunc {
	return func(ctx context.Context, _, addr string) (net.Conn, error) {
		if spare, ok := ctx.Value(spareKey{}).(*atomic.Pointer[utls.UConn]); ok {
			if conn := spare.Swap(nil); conn != nil {
				return conn, nil
			}
		}
		conn, err := c.handshake(ctx, addr)
		if err != nil {
			return nil, err
		}
		if isH2(conn) != h2 {
			conn.Close()
			return nil, errProtocolChanged
		}
		return conn, nil
	}
}

func (c *chrome) handshake(ctx context.Context, addr string) (*utls.UConn, error) {
	host, _, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, err
	}
	raw, err := c.egress.connect(ctx, c.proxy, addr)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	conn := utls.UClient(raw, &utls.Config{ServerName: host, RootCAs: c.egress.cfg.RootCAs}, utls.HelloChrome_133)
	if err := conn.HandshakeContext(ctx); err != nil {
		raw.Close()
		return nil, err
	}
	return conn, nil
}

func isH2(conn *utls.UConn) bool { return conn.ConnectionState().NegotiatedProtocol == "h2" }

func (c *chrome) CloseIdleConnections() {
	c.h1.CloseIdleConnections()
	c.h2.CloseIdleConnections()
}
