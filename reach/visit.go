package reach

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/jar"
	"github.com/bowmark/bowmark/internal/fetch/wall"
	"github.com/bowmark/bowmark/reach/fault"
)

// Visit is a run of requests that share cookies and browser storage: one call,
// or one session. Of its cookies, only a wall's clearance reaches other visits.
// It is safe for concurrent use and needs no closing.
type Visit struct {
	client    *Client
	clearance *jar.Jar // the client's
	*visitState
}

// visitState is what a visit has whichever proxy it goes through.
type visitState struct {
	jar  *jar.Jar
	held chan struct{} // full while the visit is locked

	mu      sync.Mutex
	storage map[string]map[string]string
	proxy   int // its place in the pool, or 0 before its first request
}

// NewVisit returns a Visit with no cookies.
func (c *Client) NewVisit() *Visit {
	return &Visit{client: c, clearance: c.clearance, visitState: &visitState{jar: jar.New(), held: make(chan struct{}, 1)}}
}

// Lock waits until no other caller holds the visit, for steps that must not
// interleave, such as opening a cart and adding to it. It holds back only other
// calls of Lock, not requests.
func (v *Visit) Lock(ctx context.Context) (unlock func(), err error) {
	defer callctx.Of(ctx).Meter.Queue()()
	select {
	case v.held <- struct{}{}:
		return func() { <-v.held }, nil
	case <-ctx.Done():
		return nil, fault.From(ctx.Err())
	}
}

// Bind returns a context in which recorded browsing, as in package learned,
// uses this visit. The context of a running function is bound already.
func (v *Visit) Bind(ctx context.Context) context.Context {
	return callctx.With(ctx, func(s *callctx.State) { s.OpenTab = v.openRationed })
}

// Jar returns the visit's cookies, to read one or to set one.
func (v *Visit) Jar() http.CookieJar { return v.jar }

// State is all that a visit has gathered. It holds credentials: store it as
// you would a password.
type State struct {
	// Cookies whose Domain begins with a dot apply to subdomains too.
	Cookies []*http.Cookie
	// Storage is the browser's localStorage, by origin.
	Storage map[string]map[string]string
}

// State returns a copy of the visit's cookies and storage.
func (v *Visit) State() State {
	v.mu.Lock()
	defer v.mu.Unlock()
	s := State{Cookies: v.jar.All(), Storage: make(map[string]map[string]string, len(v.storage))}
	for origin, items := range v.storage {
		s.Storage[origin] = maps.Clone(items)
	}
	return s
}

// Restore adds s to the visit, replacing cookies and origins of the same name.
func (v *Visit) Restore(s State) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.jar.Load(s.Cookies)
	if v.storage == nil {
		v.storage = map[string]map[string]string{}
	}
	for origin, items := range s.Storage {
		v.storage[origin] = maps.Clone(items)
	}
}

// cookiesFor returns the visit's own cookies for u, and the client's clearance
// cookies that it lacks.
func (v *Visit) cookiesFor(u *url.URL) []*http.Cookie {
	cookies := v.jar.Cookies(u)
	for _, c := range v.clearance.Cookies(u) {
		if !slices.ContainsFunc(cookies, func(own *http.Cookie) bool { return own.Name == c.Name }) {
			cookies = append(cookies, c)
		}
	}
	return cookies
}

// clearanceAmong returns the cookies that may be shared between visits.
func clearanceAmong(cookies []*http.Cookie) []*http.Cookie {
	return slices.DeleteFunc(slices.Clone(cookies), func(c *http.Cookie) bool { return !wall.ClearanceCookie(c.Name) })
}
