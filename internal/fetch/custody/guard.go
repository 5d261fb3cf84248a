// Package custody protects the secrets of a call that may sign in: a guard keeps each to its
// origins and out of results, and a watch follows the call's requests for login walls.
package custody

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bowmark/bowmark/internal/base/redact"
	"github.com/bowmark/bowmark/reach/fault"
)

// Placeholder stands where a secret was.
const Placeholder = "REDACTED"

// Origin returns u's scheme and host, in lower case and without a default port.
func Origin(u *url.URL) string {
	usual := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), usual)
}

// Guard knows secrets, and where each may go. A nil Guard knows none. It is safe
// for concurrent use.
type Guard struct {
	mu      sync.Mutex
	bound   []bound
	cookies map[string][]string // the origins of a kept cookie, by its name
	values  []string
	hidden  *redact.Set // of values; replaced, never changed
}

type bound struct {
	value   string
	set     *redact.Set
	origins []string
}

// Bind adds secrets that only the given origins may be sent.
func (g *Guard) Bind(origins []string, secrets ...string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, secret := range secrets {
		g.hide(secret)
		known := slices.ContainsFunc(g.bound, func(b bound) bool { return b.value == secret && slices.Equal(b.origins, origins) })
		if secret != "" && !known {
			g.bound = append(g.bound, bound{secret, redact.New(Placeholder, secret), origins})
		}
	}
}

func (g *Guard) hide(secret string) {
	if secret != "" && !slices.Contains(g.values, secret) {
		g.values = append(g.values, secret)
		g.hidden = redact.New(Placeholder, g.values...)
	}
}

var tokenName = regexp.MustCompile(`(?i)token|auth|jwt|sess|secret|sid$`)

// minToken is the length below which a kept value is taken for a setting.
const minToken = 16

// BindSession keeps a session's cookies to the given origins, and hides the values
// that look like credentials. The others, such as a time zone or a cart's id,
// belong in results.
func (g *Guard) BindSession(origins []string, cookies []*http.Cookie, storage map[string]map[string]string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.cookies == nil {
		g.cookies = map[string][]string{}
	}
	for _, c := range cookies {
		for _, origin := range origins {
			if !slices.Contains(g.cookies[c.Name], origin) {
				g.cookies[c.Name] = append(g.cookies[c.Name], origin)
			}
		}
		if len(c.Value) >= minToken && (c.HttpOnly || tokenName.MatchString(c.Name)) {
			g.hide(c.Value)
		}
	}
	for _, items := range storage {
		for name, value := range items {
			if len(value) >= minToken && tokenName.MatchString(name) {
				g.hide(value)
			}
		}
	}
}

// MaySend reports whether the cookie of that name may go to u. Cookies by
// themselves know neither ports nor, mostly, schemes.
func (g *Guard) MaySend(cookie string, u *url.URL) bool {
	if g == nil {
		return true
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	origins, kept := g.cookies[cookie]
	return !kept || slices.Contains(origins, Origin(u))
}

// check refuses a request that would take a secret to another origin, and
// reports whether it carries one.
func (g *Guard) check(u *url.URL, header http.Header, body []byte) (carries bool, err error) {
	if g == nil {
		return false, nil
	}
	g.mu.Lock()
	all := g.bound
	g.mu.Unlock()
	parts := []string{u.RequestURI(), u.User.String(), string(body)}
	for _, values := range header {
		parts = append(parts, values...)
	}
	text, origin := strings.Join(parts, "\n"), Origin(u)
	for _, b := range all {
		if !b.set.Contains(text) {
			continue
		}
		carries = true
		if !slices.ContainsFunc(all, func(o bound) bool { return o.value == b.value && slices.Contains(o.origins, origin) }) {
			return false, fault.New(fault.ForbiddenAddress,
				"a request to %s holds a secret that is bound to %s, and was not sent; add that origin to the login if it may have it",
				origin, strings.Join(b.origins, ", "))
		}
	}
	return carries, nil
}

// Secrets returns the values that [Guard.Redact] hides.
func (g *Guard) Secrets() []string {
	if g == nil {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.values)
}

// Redact returns text without the secrets, however they are encoded.
func (g *Guard) Redact(text string) string {
	if g == nil {
		return text
	}
	g.mu.Lock()
	hidden := g.hidden
	g.mu.Unlock()
	return hidden.Replace(text)
}

// ErrUnreadable is the cause of a failure that concerns one stored record and no other: it is damaged, or has another
// key or a newer format.
var ErrUnreadable = errors.New("the record cannot be read")

// Unreadable returns an error whose cause is [ErrUnreadable].
func Unreadable(code fault.Code, format string, args ...any) error {
	e := fault.New(code, format, args...)
	e.Err = ErrUnreadable
	return e
}
