// Package jar is a cookie jar that can also be listed and loaded, so that its
// cookies can go to a browser or to storage and come back.
package jar

import (
	"cmp"
	"maps"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// Jar is an [http.CookieJar]. It is safe for concurrent use.
type Jar struct {
	mu sync.RWMutex
	// inner decides what is sent. It cannot be listed, so kept mirrors it.
	inner *cookiejar.Jar
	kept  map[key]entry
	count int
}

type key struct{ domain, path, name string }

type entry struct {
	cookie http.Cookie
	order  int
}

// New returns an empty jar, which costs next to nothing until it holds a cookie.
func New() *Jar { return &Jar{} }

// Cookies returns the cookies to send to u.
func (j *Jar) Cookies(u *url.URL) []*http.Cookie {
	j.mu.RLock()
	defer j.mu.RUnlock()
	if j.inner == nil {
		return nil
	}
	return j.inner.Cookies(u)
}

// SetCookies keeps those cookies of an answer from u that u may set.
func (j *Jar) SetCookies(u *url.URL, cookies []*http.Cookie) {
	if len(cookies) == 0 || (u.Scheme != "http" && u.Scheme != "https") {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, c := range cookies {
		if c != nil {
			j.set(u, *c)
		}
	}
}

// All returns copies of the live cookies, oldest first. A Domain with a leading
// dot covers subdomains, and one without is for that host alone. Expires is zero
// for a session cookie. As everywhere in net/http, a value that came in double
// quotes is given without them and with Quoted set.
func (j *Jar) All() []*http.Cookie {
	j.mu.RLock()
	entries := slices.Collect(maps.Values(j.kept))
	j.mu.RUnlock()
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.order, b.order) })
	var all []*http.Cookie
	now := time.Now()
	for i := range entries {
		if c := &entries[i].cookie; !expired(c, now) {
			all = append(all, c)
		}
	}
	return all
}

// Load adds cookies in the form that [Jar.All] gives. A value may also carry its
// double quotes itself, as a browser reports it. A cookie with no Domain belongs
// nowhere and is left out.
func (j *Jar) Load(cookies []*http.Cookie) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, given := range cookies {
		if given == nil {
			continue
		}
		c := *given
		host, wide := strings.CutPrefix(c.Domain, ".")
		if !wide {
			c.Domain = ""
		}
		j.set(&url.URL{Scheme: "https", Host: net.JoinHostPort(strings.Trim(host, "[]"), "443"), Path: "/"}, c)
	}
}

// Clear drops every cookie.
func (j *Jar) Clear() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.inner, j.kept = nil, nil
}

func (j *Jar) set(u *url.URL, c http.Cookie) {
	domain, ok := scope(u.Hostname(), c.Domain)
	if !ok {
		return
	}
	if j.inner == nil {
		j.inner, _ = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it has no failure
		j.kept = map[key]entry{}
	}
	now := time.Now()
	c = settled(c, u, now)
	if c.Domain = ""; domain[0] == '.' {
		c.Domain = domain
	}
	j.inner.SetCookies(u, []*http.Cookie{&c})

	c.Domain = domain
	k := key{strings.TrimPrefix(domain, "."), c.Path, c.Name}
	if expired(&c, now) {
		delete(j.kept, k)
		return
	}
	e, known := j.kept[k]
	if !known {
		j.count++
		e.order = j.count
	}
	e.cookie = c
	j.kept[k] = e
}

// settled returns c with nothing left that depends on where or when it was set.
func settled(c http.Cookie, u *url.URL, now time.Time) http.Cookie {
	const maxAge = 400 * 24 * 60 * 60 // what browsers allow
	if n := len(c.Value); n >= 2 && c.Value[0] == '"' && c.Value[n-1] == '"' {
		c.Value, c.Quoted = c.Value[1:n-1], true
	}
	if !strings.HasPrefix(c.Path, "/") {
		c.Path = "/"
		if i := strings.LastIndexByte(u.Path, '/'); i > 0 && u.Path[0] == '/' {
			c.Path = u.Path[:i]
		}
	}
	switch {
	case c.MaxAge < 0:
		c.Expires = time.Unix(0, 0)
	case c.MaxAge > 0:
		c.Expires = now.Add(time.Duration(min(c.MaxAge, maxAge)) * time.Second)
	}
	c.MaxAge, c.Raw, c.RawExpires, c.Unparsed = 0, "", "", nil
	return c
}

// scope returns the Domain, as All gives it, of a cookie that host sets with
// the given Domain attribute, and whether host may set it (RFC 6265, 5.3).
func scope(host, attribute string) (domain string, ok bool) {
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	if ascii, err := idna.ToASCII(host); err == nil {
		host = ascii
	}
	if host == "" || attribute == "" {
		return host, host != ""
	}
	domain = strings.ToLower(strings.TrimPrefix(attribute, "."))
	suffix, _ := publicsuffix.PublicSuffix(domain)
	if _, err := netip.ParseAddr(host); err == nil || suffix == domain {
		return host, host == domain
	}
	return "." + domain, host == domain || strings.HasSuffix(host, "."+domain)
}

func expired(c *http.Cookie, now time.Time) bool {
	return !c.Expires.IsZero() && !c.Expires.After(now)
}
