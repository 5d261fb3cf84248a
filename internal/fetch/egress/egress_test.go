package egress

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/reach/fault"
)

// site is a loopback server that answers with the protocol. Its certificate is for example.com.
type site struct {
	*httptest.Server
	conns   atomic.Int32
	greased atomic.Bool // a handshake began with a GREASE cipher, as Chrome's does
}

func newSite(t *testing.T, h2 bool) *site {
	s := &site{Server: httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.URL.RawQuery)
		w.Header().Set("Pad", strings.Repeat("x", n))
		fmt.Fprint(w, r.Proto, r.Header.Get("Accept-Encoding"), r.Header.Get("Proxy-Authorization"))
	}))}
	s.EnableHTTP2 = h2
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.TLS = &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		s.conns.Add(1)
		s.greased.Store(hello.CipherSuites[0]&0x0f0f == 0x0a0a)
		return nil, nil
	}}
	s.StartTLS()
	t.Cleanup(s.Close)
	return s
}

// egress returns an Egress whose every dial ends at the listener to.
func (s *site) egress(t *testing.T, to net.Listener, cfg Config) *Egress {
	cfg.RootCAs = x509.NewCertPool()
	cfg.RootCAs.AddCert(s.Certificate())
	cfg.Resolve = resolveTo("8.8.8.8")
	cfg.Dial = func(context.Context, string, string) (net.Conn, error) { return net.Dial("tcp", to.Addr().String()) }
	e := New(cfg)
	t.Cleanup(e.CloseIdle)
	return e
}

func transports(e *Egress) map[string]http.RoundTripper {
	return map[string]http.RoundTripper{"pooled": e.Pooled(), "fresh": e.Fresh(), "chrome": e.Chrome()}
}

func get(t *testing.T, rt http.RoundTripper, address string) (string, error) {
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	require.NoError(t, err)
	res, err := rt.RoundTrip(req)
	if err != nil {
		return "", err
	}
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	return string(body), err
}

func TestTransports(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		name  string
		h2    bool
		proto string
		conns int32
	}{
		{"pooled", true, "HTTP/2.0", 1}, {"pooled", false, "HTTP/1.1", 1},
		{"chrome", true, "HTTP/2.0", 1}, {"chrome", false, "HTTP/1.1", 1},
		{"fresh", true, "HTTP/1.1", 3},
	} {
		t.Run(tt.name+" "+tt.proto, func(t *testing.T) {
			s := newSite(t, tt.h2)
			e := s.egress(t, s.Listener, Config{MaxHeaderBytes: 4096})
			rt := transports(e)[tt.name]
			for range 3 {
				got, err := get(t, rt, "https://example.com/?3000")
				require.NoError(t, err)
				assert.Equal(t, tt.proto, got)
			}
			assert.Equal(t, tt.conns, s.conns.Load())
			assert.Equal(t, tt.name == "chrome", s.greased.Load())

			for _, size := range []string{"5000", "70000", "1000000"} {
				_, err := get(t, rt, "https://example.com/?"+size)
				assert.Equal(t, fault.TooLarge, fault.CodeOf(err), "%s: %v", size, err)
			}
			_, err := get(t, rt, "https://other.test/")
			assert.ErrorContains(t, err, "certificate")
		})
	}
}

func TestChromeFollowsAChangeOfProtocol(t *testing.T) {
	t.Parallel()
	s := newSite(t, false)
	e := s.egress(t, s.Listener, Config{})
	e.direct.chrome.(*chrome).speaksH2.Add("example.com:443", true)
	got, err := get(t, e.Chrome(), "https://example.com/")
	require.NoError(t, err)
	assert.Equal(t, "HTTP/1.1", got)
}

func (s *site) splice(conn net.Conn) {
	defer conn.Close()
	far, err := net.Dial("tcp", s.Listener.Addr().String())
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(far, conn)
		far.Close()
	}()
	_, _ = io.Copy(conn, far)
}

// proxy starts a proxy to s that wants the user "me" with the password "secret".
func (s *site) proxy(t *testing.T, scheme string) net.Listener {
	srv := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Proxy-Authorization") != "Basic bWU6c2VjcmV0":
			w.WriteHeader(http.StatusProxyAuthRequired)
		case r.Method != http.MethodConnect:
			fmt.Fprint(w, r.Proto)
		default:
			conn, _, _ := http.NewResponseController(w).Hijack()
			fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n\r\n")
			s.splice(conn)
		}
	}))
	t.Cleanup(srv.Close)
	switch scheme {
	case "http":
		srv.Start()
	case "https":
		srv.StartTLS()
	default:
		go func() {
			for conn, err := srv.Listener.Accept(); err == nil; conn, err = srv.Listener.Accept() {
				go s.socks(conn)
			}
		}()
	}
	return srv.Listener
}

func (s *site) socks(conn net.Conn) {
	defer conn.Close()
	exchange := func(want, reply string) bool {
		got := make([]byte, len(want))
		if _, err := io.ReadFull(conn, got); err != nil || string(got) != want {
			return false
		}
		_, err := io.WriteString(conn, reply)
		return err == nil
	}
	if exchange("\x05\x02\x00\x02", "\x05\x02") && exchange("\x01\x02me\x06secret", "\x01\x00") &&
		exchange("\x05\x01\x00\x03\x0bexample.com\x01\xbb", "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00") {
		s.splice(conn)
	}
}

func TestProxies(t *testing.T) {
	t.Parallel()
	for scheme, addresses := range map[string]string{
		"http":   "https://example.com http://example.com",
		"https":  "https://example.com http://example.com",
		"socks5": "https://example.com",
	} {
		t.Run(scheme, func(t *testing.T) {
			s := newSite(t, false)
			ln := s.proxy(t, scheme)
			with := func(password string) *Egress {
				return s.egress(t, ln, Config{Proxy: func(*url.URL) (*url.URL, error) {
					return url.Parse(fmt.Sprintf("%s://me:%s@%s", scheme, password, ln.Addr()))
				}})
			}
			good := with("secret")
			for address := range strings.FieldsSeq(addresses) {
				for name, rt := range transports(good) {
					got, err := get(t, rt, address)
					require.NoError(t, err, name)
					assert.Equal(t, "HTTP/1.1", got)
					for password, code := range map[string]fault.Code{"hunter2": fault.Unreachable, "hunter2%": fault.BadArgument} {
						_, err = get(t, transports(with(password))[name], address)
						require.Equal(t, code, fault.CodeOf(err), name)
						assert.NotContains(t, err.Error(), "hunter2")
					}
				}
			}
			conn, err := good.Tunnel(t.Context(), "example.com:443")
			require.NoError(t, err)
			conn.Close()
			_, err = get(t, good.Pooled(), "http://"+ln.Addr().String())
			assert.Equal(t, fault.ForbiddenAddress, fault.CodeOf(err), "the proxy's own address stays closed")
		})
	}
}
