package read

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/fetch/robots"
	"github.com/bowmark/bowmark/internal/fetch/weburl"
)

// agent is the name by which sites address us in robots.txt and robots tags.
const agent = "bowmark"

var signOut = regexp.MustCompile(`(?i)[/=?&._](?:log|sign)[_-]?(?:out|off)(?:$|[/=?&.;])`)

// scope says which URLs belong to a walk.
type scope struct {
	site                string // the start's host, without www
	rules               *robots.Rules
	subdomains, anyHost bool
	signedIn            bool // a sign-out link would end the caller's login
	prefix              string
	include, exclude    []robots.Pattern
}

func (s *scope) hasHost(u *url.URL) bool {
	host := bareHost(u.Host)
	return s.anyHost || host == s.site || s.subdomains && strings.HasSuffix(host, "."+s.site)
}

func (s *scope) has(u *url.URL) bool {
	if s.signedIn && signOut.MatchString(u.RequestURI()) {
		return false
	}
	return s.hasHost(u) && s.matches(u) && (bareHost(u.Host) != s.site || s.rules.Allowed(agent, u))
}

// matches applies the caller's prefix and patterns.
func (s *scope) matches(u *url.URL) bool {
	target := robots.Canonical(u.RequestURI())
	matches := func(p robots.Pattern) bool { return p.Matches(target) }
	return strings.HasPrefix(strings.TrimPrefix(u.Path, "/"), strings.TrimPrefix(s.prefix, "/")) &&
		(len(s.include) == 0 || slices.ContainsFunc(s.include, matches)) && !slices.ContainsFunc(s.exclude, matches)
}

// parseLink returns a web address without its fragment and default port, or nil.
func parseLink(address string) *url.URL {
	u, err := url.Parse(address)
	if err == nil && utf8.RuneCountInString(u.Host) < len(u.Host) {
		u, err = weburl.Parse(address)
	}
	if err != nil || u.Host == "" || !dom.IsWeb(u.Scheme+"://") {
		return nil
	}
	port := ":80"
	if u.Scheme == "https" {
		port = ":443"
	}
	u.Host, u.Path, u.Fragment, u.RawFragment = strings.TrimSuffix(strings.ToLower(u.Host), port), cmp.Or(u.Path, "/"), "", ""
	return u
}

// keyOf is the same for the spellings of one page's address: under http or https, with or without www, however it is
// escaped, in any order of parameters, and whatever campaign it names.
func keyOf(address string) string {
	u := parseLink(address)
	if u == nil {
		return address
	}
	key := bareHost(u.Host) + robots.Canonical(u.EscapedPath())
	if u.RawQuery == "" {
		return key
	}
	params := slices.DeleteFunc(strings.Split(robots.Canonical(u.RawQuery), "&"), isNoise)
	if len(params) == 0 {
		return key
	}
	slices.SortStableFunc(params, func(a, b string) int { return strings.Compare(paramName(a), paramName(b)) })
	return key + "?" + strings.Join(params, "&")
}

// likelyKey is what keyOf gives for most addresses, found with no parsing.
func likelyKey(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	return strings.TrimPrefix(rest, "www.")
}

func paramName(param string) string {
	name, _, _ := strings.Cut(param, "=")
	return name
}

func isNoise(param string) bool {
	name := paramName(param)
	return param == "" || strings.HasPrefix(name, "utm_") || name == "gclid" || name == "fbclid" || name == "msclkid"
}

// fileKind is what the name in a URL says of what it holds.
type fileKind int

const (
	webPage  fileKind = iota
	document          // it has text, but no links
	asset             // it has no text
)

func kindOfFile(u *url.URL) fileKind {
	switch strings.ToLower(path.Ext(u.Path)) {
	case ".pdf", ".csv", ".docx", ".xlsx", ".pptx":
		return document
	case ".zip", ".gz", ".tgz", ".tar", ".bz2", ".xz", ".7z", ".rar", ".dmg", ".exe", ".msi", ".deb", ".rpm", ".apk", ".iso", ".jar", ".whl",
		".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif", ".svg", ".ico", ".bmp", ".tif", ".tiff",
		".mp3", ".wav", ".ogg", ".mp4", ".webm", ".mov", ".avi", ".css", ".js", ".woff", ".woff2", ".ttf":
		return asset
	}
	return webPage
}

func looksLikeSitemap(address string) bool {
	name := strings.ToLower(path.Base(address))
	return strings.HasSuffix(name, ".xml.gz") || (strings.Contains(name, "sitemap") && strings.Contains(name, ".xml"))
}
