package browser

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach/fault"
)

var shared = NewPool(Config{})

func TestMain(m *testing.M) {
	code := m.Run()
	_ = shared.Close()
	os.Exit(code)
}

var errGuard = fault.New(fault.ForbiddenAddress, "not this test's server")

// site is a loopback server, and the only place that its options let a tab reach.
type site struct {
	*http.ServeMux
	URL string

	mu        sync.Mutex
	refused   []string
	exchanges []Exchange
}

func newSite(t *testing.T, pages map[string]string) *site {
	t.Helper()
	testkit.NeedChromium(t)
	s := &site{ServeMux: http.NewServeMux()}
	for path, html := range pages {
		s.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body) // answering first would reset a large upload
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			if strings.HasSuffix(path, ".js") {
				w.Header().Set("Content-Type", "text/javascript")
			}
			_, _ = io.WriteString(w, html)
		})
	}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

func (s *site) dial(ctx context.Context, addr string) (net.Conn, error) {
	if "http://"+addr != s.URL {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.refused = append(s.refused, addr)
		return nil, errGuard
	}
	return new(net.Dialer).DialContext(ctx, "tcp", addr)
}

func (s *site) proxied() Options {
	dial := func(ctx context.Context, _, addr string) (net.Conn, error) { return s.dial(ctx, addr) }
	return Options{Forward: &http.Transport{DialContext: dial, DisableKeepAlives: true}, Tunnel: s.dial}
}

func (s *site) intercepted() Options { return Options{Transport: s.proxied().Forward} }

// recording adds to opts what keeps every exchange, with its body.
func (s *site) recording(opts Options) Options {
	opts.WantBody = func(string, string) bool { return true }
	opts.OnExchange = func(x Exchange) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.exchanges = append(s.exchanges, x)
	}
	return opts
}

// exchange waits for the first exchange whose URL ends in suffix.
func (s *site) exchange(t *testing.T, suffix string) (x Exchange) {
	t.Helper()
	eventually(t, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		i := slices.IndexFunc(s.exchanges, func(x Exchange) bool { return strings.HasSuffix(x.URL, suffix) })
		if i >= 0 {
			x = s.exchanges[i]
		}
		return i >= 0
	})
	return x
}

// bothWays runs test through the proxy and through interception.
func bothWays(t *testing.T, test func(t *testing.T, options func(*site) Options)) {
	t.Run("proxied", func(t *testing.T) { test(t, (*site).proxied) })
	t.Run("intercepted", func(t *testing.T) { test(t, (*site).intercepted) })
}

const patience = 90 * time.Second

func eventually(t *testing.T, done func() bool) {
	t.Helper()
	require.Eventually(t, done, patience, 10*time.Millisecond)
}

func deadline(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

// open returns a tab that shows url, unless that is empty.
func open(t *testing.T, pool *Pool, opts Options, url string) *Tab {
	t.Helper()
	tab, err := pool.Open(deadline(t), opts)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, tab.Close()) })
	if url != "" {
		require.NoError(t, tab.Navigate(deadline(t), url))
	}
	return tab
}

func document(t *testing.T, tab *Tab) *Document {
	t.Helper()
	doc, err := tab.Document(deadline(t))
	require.NoError(t, err)
	return doc
}

func receive[T any](t *testing.T, from <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-from:
	case <-time.After(patience):
		require.FailNow(t, "nothing arrived")
	}
	return v
}
