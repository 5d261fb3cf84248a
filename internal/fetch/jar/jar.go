// Package jar keeps and sends cookies as browsers do (RFC 6265, section 5). A jar
// can also be listed and loaded, so that its cookies can go to a browser or to
// storage and come back.
package jar

import (
	"cmp"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/bowmark/bowmark/internal/base/recent"
)

// Past these, the site that was used longest ago goes, and a site's oldest cookie.
const (
	maxSites   = 4096
	maxPerSite = 180
)

// Jar is an [http.CookieJar]. It is safe for concurrent use.
type Jar struct {
	mu    sync.Mutex
	sites recent.Cache[string, []entry] // by registrable domain, oldest first; nil until needed
	count int
}

// entry is a cookie in the form that [Jar.All] gives.
type entry struct {
	http.Cookie
	order int
}

// New returns an empty jar, which costs next to nothing until it holds a cookie.
func New() *Jar { return &Jar{} }

// Cookies returns the names and values to send to u, those with longer paths first.
func (j *Jar) Cookies(u *url.URL) []*http.Cookie {
	if u.Scheme != "http" && u.Scheme != "https" {
		return nil
	}
	cookies := j.OfSite(u)
	if len(cookies) == 0 {
		return nil
	}
	host, path := hostOf(u.Hostname()), cmp.Or(u.EscapedPath(), "/")
	cookies = slices.DeleteFunc(cookies, func(c *http.Cookie) bool {
		return !covers(c.Domain, host) || !pathCovers(c.Path, path) || (c.Secure && !trusted(u))
	})
	slices.SortStableFunc(cookies, func(a, b *http.Cookie) int { return len(b.Path) - len(a.Path) })
	for _, c := range cookies {
		*c = http.Cookie{Name: c.Name, Value: c.Value, Quoted: c.Quoted}
	}
	return cookies
}

// SetCookies keeps those cookies of an answer from u that u may set.
func (j *Jar) SetCookies(u *url.URL, cookies []*http.Cookie) {
	if len(cookies) == 0 || (u.Scheme != "http" && u.Scheme != "https") {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, c := range cookies {
		if c != nil && permitted(c, u) {
			j.set(hostOf(u.Hostname()), u.EscapedPath(), *c)
		}
	}
}

// All returns copies of the live cookies, oldest first. A Domain with a leading
// dot covers subdomains, and one without is for that host alone. Expires is zero
// for a session cookie. As everywhere in net/http, a value that came in double
// quotes is given without them and with Quoted set.
func (j *Jar) All() []*http.Cookie {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.sites == nil {
		return nil
	}
	entries := slices.Concat(j.sites.Values()...)
	slices.SortFunc(entries, func(a, b entry) int { return a.order - b.order })
	return live(entries)
}

// OfSite is [Jar.All] for the hosts that share u's registrable domain.
func (j *Jar) OfSite(u *url.URL) []*http.Cookie {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.sites == nil {
		return nil
	}
	entries, _ := j.sites.Get(Site(hostOf(u.Hostname())))
	return live(entries)
}

func live(entries []entry) (cookies []*http.Cookie) {
	now := time.Now()
	for i := range entries {
		if !entries[i].expired(now) {
			cookies = append(cookies, new(entries[i].Cookie))
		}
	}
	return cookies
}

// Load adds cookies in the form that [Jar.All] gives; one that has expired removes
// its namesake. A value may also carry its double quotes itself, as a browser
// reports it. A cookie with no Domain belongs nowhere and is left out.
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
		j.set(hostOf(strings.Trim(host, "[]")), "/", c)
	}
}

// Clear drops every cookie.
func (j *Jar) Clear() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.sites = nil
}

// Same reports whether two cookies, as [Jar.All] gives them, replace each other.
func Same(a, b *http.Cookie) bool {
	return a.Name == b.Name && a.Domain == b.Domain && a.Path == b.Path
}

// set stores a cookie that came from the given host and path (RFC 6265, 5.3).
func (j *Jar) set(host, path string, c http.Cookie) {
	domain, ok := scope(host, c.Domain)
	if !ok || !sendable(&c) {
		return
	}
	unquote(&c)
	if !strings.HasPrefix(c.Path, "/") {
		c.Path = cmp.Or(path[:max(strings.LastIndexByte(path, '/'), 0)], "/")
	}
	now := time.Now()
	if c.MaxAge != 0 {
		c.Expires = now.Add(time.Duration(max(min(c.MaxAge, maxLifetime), -1)) * time.Second)
	}
	c.Domain, c.MaxAge, c.Raw, c.RawExpires, c.Unparsed = domain, 0, "", "", nil

	if j.sites == nil {
		j.sites = recent.New[string, []entry](maxSites, nil)
	}
	site := Site(host)
	entries, _ := j.sites.Get(site)
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e.expired(now) })
	if i := slices.IndexFunc(entries, func(e entry) bool { return Same(&e.Cookie, &c) }); i >= 0 {
		entries[i].Cookie = c
	} else {
		j.count++
		entries = append(entries, entry{c, j.count})
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e.expired(now) })
	if len(entries) == 0 {
		j.sites.Remove(site)
	} else {
		j.sites.Add(site, entries[max(0, len(entries)-maxPerSite):])
	}
}

func (e *entry) expired(now time.Time) bool { return !e.Expires.IsZero() && !e.Expires.After(now) }

// sendable reports that c would stay one cookie in a header.
func sendable(c *http.Cookie) bool {
	breaks := func(r rune) bool { return r == ';' || r == 0x7f || (r < ' ' && r != '\t') }
	return !strings.ContainsFunc(c.Name, breaks) && !strings.Contains(c.Name, "=") && !strings.ContainsFunc(c.Value, breaks)
}

// permitted applies what browsers ask of Secure cookies and of the two name prefixes.
func permitted(c *http.Cookie, from *url.URL) bool {
	name := strings.ToLower(cmp.Or(c.Name, c.Value))
	switch {
	case c.Secure && !trusted(from):
		return false
	case strings.HasPrefix(name, "__host-"):
		return c.Secure && c.Domain == "" && c.Path == "/"
	}
	return c.Secure || !strings.HasPrefix(name, "__secure-")
}

// trusted reports whether Secure cookies apply to u.
func trusted(u *url.URL) bool {
	if u.Scheme == "https" {
		return true
	}
	host := hostOf(u.Hostname())
	addr, err := netip.ParseAddr(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || (err == nil && addr.IsLoopback())
}

func hostOf(name string) string {
	host := strings.ToLower(strings.TrimSuffix(name, "."))
	if ascii, err := idna.ToASCII(host); err == nil {
		return ascii
	}
	return host
}

// Site returns the registrable domain of a host, or the host if it has none.
func Site(host string) string {
	site, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil {
		return host
	}
	return site
}

// scope returns the Domain, as All gives it, of a cookie that host sets with
// the given Domain attribute, and whether host may set it.
func scope(host, attribute string) (domain string, ok bool) {
	domain = strings.ToLower(strings.TrimPrefix(attribute, "."))
	if host == "" || domain == "" {
		return host, host != ""
	}
	if suffix, _ := publicsuffix.PublicSuffix(domain); suffix == domain { // true of an IP address too
		return host, host == domain
	}
	return "." + domain, covers("."+domain, host) && Site(domain) == Site(host)
}

func covers(domain, host string) bool {
	return domain == host || (domain[0] == '.' && (domain[1:] == host || strings.HasSuffix(host, domain)))
}

func pathCovers(scope, path string) bool {
	rest, ok := strings.CutPrefix(path, scope)
	return ok && (rest == "" || rest[0] == '/' || strings.HasSuffix(scope, "/"))
}
