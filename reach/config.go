package reach

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/bowmark/bowmark/reach/fault"
)

// Config says how sites are reached. The zero Config works.
type Config struct {
	// Transport replaces the network for every rung, the browser's too, and
	// sees the site's real URL. Rung 2 is then skipped, WebSockets are refused,
	// Proxy is unused, and only URLs are guarded, not the addresses dialled.
	Transport http.RoundTripper
	// SamplePages says that Transport stands in for the browser, as that of the bundled samples does, however it is
	// wrapped. It is asked for the answer that a page's own request would get by a request with the method PAGE.
	SamplePages bool
	// WrapTransport decorates the transport, for tracing or metrics, and keeps
	// every guarantee. It may be called more than once. A browser's own HTTPS
	// traffic is tunnelled and does not pass through it.
	WrapTransport func(http.RoundTripper) http.RoundTripper

	// AllowPrivate lifts the address guard, which refuses loopback, private and
	// link-local addresses. Leave it off where URLs come from other people.
	AllowPrivate bool
	// Proxy is the URL of an http, https or socks5 proxy, with any credentials.
	// If it is empty, HTTPS_PROXY, HTTP_PROXY and NO_PROXY apply; "direct"
	// ignores them.
	Proxy string
	// ProxyPool, in place of Proxy, spreads visits over several. A visit keeps to one. A proxy that a host blocks or
	// limits is rested for that host, for its Retry-After or five minutes, and a read goes on through another.
	ProxyPool []string
	// PickProxy, in place of Proxy, gives the setting for each request and the redirects that follow it.
	PickProxy func(ctx context.Context, u *url.URL) (string, error)
	// Contact is a URL or an e-mail address for the User-Agent of rung 1, so
	// that a site's operator can reach you. The default is this project's URL.
	Contact string
	// Robots makes every request obey the site's robots.txt.
	Robots bool

	// NoBrowser keeps to rungs 1 and 2.
	NoBrowser bool
	Browser   BrowserConfig

	// Pace, if set, replaces the default pace and each provider's own. The
	// default is 10 requests a second to a host, in bursts of 20 and 8 at once;
	// loopback hosts have no default limit.
	Pace Pace
	// HostPace sets the pace of single hosts, by name, ahead of Pace.
	HostPace map[string]Pace
	// PaceStore, if set, shares each host's pace with other processes. The bound on
	// concurrent requests stays each process's own. A derived client has its parent's.
	PaceStore PaceStore
	// NoWait skips pacing and the waits between polls and retries. It is for
	// replays and fake transports; on a real site it gets you blocked.
	NoWait bool
	// Retries is how often a failed read is tried again: 2 by default, never if
	// negative. A write is never tried again.
	Retries int
	// Revalidate keeps anonymous answers that have an ETag or Last-Modified
	// (32 MiB in all) and asks the site whether they still hold. The core's
	// result cache switches it on.
	Revalidate bool

	// MaxBodyBytes limits a body after decompression: 32 MiB by default.
	MaxBodyBytes int64
	// MaxHeaderBytes limits an answer's headers: 256 KiB by default.
	MaxHeaderBytes int64
	// MaxRedirects limits the redirects of one request: 10 by default.
	MaxRedirects int
}

// BrowserConfig says which browser serves rungs 3 and 4. It starts on first
// need and is never downloaded.
type BrowserConfig struct {
	// Path is the Chromium or Chrome program. By default it is looked for on
	// PATH and in the system's usual places.
	Path string
	// RemoteURL is the DevTools address of a browser that runs elsewhere. It is
	// used when the local one is missing or, with RemoteOnly, instead of it.
	RemoteURL  string
	RemoteOnly bool
	// AllowHeadful lets a challenge that a headless browser fails be tried in a
	// visible window, where there is a display.
	AllowHeadful bool
	// MaxPages bounds the pages open at once: 4 by default.
	MaxPages int
	// IdleTimeout is how long an unused browser is kept.
	IdleTimeout time.Duration
	// ChallengeWait is how long a challenge gets to clear by itself: 15 s by
	// default.
	ChallengeWait time.Duration
}

// Pace limits the requests to one host, over all the calls of a client and of
// those derived from it.
type Pace struct {
	// Every is the steady gap between requests; zero means no gap.
	Every time.Duration
	// Burst is how many requests may go without the gap after a pause.
	Burst int
	// Concurrent bounds the requests in flight; zero means no bound.
	Concurrent int
}

const projectURL = "https://github.com/bowmark/bowmark"

// withDefaults checks c and fills in what it leaves out.
func (c Config) withDefaults() (Config, error) {
	c.Contact = strings.TrimSpace(c.Contact)
	switch {
	case strings.ContainsFunc(c.Contact, unicode.IsControl):
		return c, fault.Argument("Reach.Contact", "want an e-mail address or a URL, on one line")
	case c.MaxBodyBytes < 0 || c.MaxHeaderBytes < 0 || c.MaxRedirects < 0:
		return c, fault.Argument("Reach", "MaxBodyBytes, MaxHeaderBytes and MaxRedirects cannot be negative; zero means the default")
	case c.PickProxy != nil && len(c.ProxyPool) > 0, c.Proxy != "" && (c.PickProxy != nil || len(c.ProxyPool) > 0):
		return c, fault.Argument("Reach", "set only one of Proxy, ProxyPool and PickProxy")
	case c.Browser.RemoteOnly && c.Browser.RemoteURL == "":
		return c, fault.Argument("Reach.Browser.RemoteOnly", "needs RemoteURL")
	}
	c.ProxyPool = slices.Clone(c.ProxyPool)
	c.Retries = cmp.Or(c.Retries, 2)
	c.MaxBodyBytes = cmp.Or(c.MaxBodyBytes, 32<<20)
	c.MaxHeaderBytes = cmp.Or(c.MaxHeaderBytes, 256<<10)
	c.MaxRedirects = cmp.Or(c.MaxRedirects, 10)
	c.Browser.ChallengeWait = cmp.Or(c.Browser.ChallengeWait, 15*time.Second)
	return c, nil
}
