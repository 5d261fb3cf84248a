package reach

import (
	"time"

	"github.com/bowmark/bowmark/internal/base/recent"
)

// Rung is a way to reach a site. Higher rungs cost more.
type Rung int

// The rungs, cheapest first.
const (
	RungHTTP    Rung = iota + 1 // net/http, with an honest User-Agent
	RungTLS                     // a Chrome-like TLS handshake
	RungCookies                 // HTTP, with cookies lent by a browser
	RungBrowser                 // a browser renders the page
)

// String returns "http", "tls", "cookies" or "browser", or "" for no rung.
func (r Rung) String() string {
	if r < RungHTTP || r > RungBrowser {
		return ""
	}
	return [...]string{"http", "tls", "cookies", "browser"}[r-1]
}

// rungLifetime is how long a host's rung is remembered. Use does not extend
// it, so that a host which has dropped its wall gets cheap again.
const rungLifetime = 30 * time.Minute

// route is a way that worked for a host.
type route struct {
	rung Rung
	// userAgent is the browser's, on rungs 3 and 4: clearance is tied to it.
	userAgent string
	expires   time.Time
}

type rungMemory struct{ hosts recent.Cache[string, route] }

func newRungMemory() *rungMemory {
	return &rungMemory{recent.New[string, route](4096, nil)}
}

func (m *rungMemory) recall(host string) route {
	if f, ok := m.hosts.Get(host); ok && time.Now().Before(f.expires) {
		return f
	}
	return route{rung: RungHTTP}
}

func (m *rungMemory) remember(host string, f route) {
	f.expires = time.Now().Add(rungLifetime)
	m.hosts.Add(host, f)
}
