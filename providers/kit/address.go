package kit

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

var schemeShape = regexp.MustCompile(`^(?i)[a-z][a-z0-9+.-]*://|^(?i:mailto|javascript|tel):`)

// WebURL parses an http or https address, which may lack its scheme. It returns
// nil for anything else.
func WebURL(s string) *url.URL {
	s = strings.TrimSpace(s)
	if !schemeShape.MatchString(s) {
		s = "https://" + strings.TrimPrefix(s, "//")
	}
	u, err := url.Parse(s)
	if err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return nil
	}
	u.Host = strings.ToLower(u.Host)
	return u
}

// OnHost reports whether u is on domain or one of its subdomains. u may be nil.
func OnHost(u *url.URL, domain string) bool {
	return u != nil && strings.HasSuffix("."+strings.ToLower(u.Hostname()), "."+domain)
}

// Domain returns the host of a domain name or URL, in lower-case ASCII and without
// "www.", and the part of it that is registered with a registry, such as
// "example.co.uk". Both are empty for anything else, such as an IP address.
func Domain(text string) (host, registrable string) {
	u := WebURL(text)
	if u == nil {
		return "", ""
	}
	host, err := idna.Lookup.ToASCII(strings.TrimSuffix(u.Hostname(), "."))
	labels := strings.Split(host, ".")
	if err != nil || len(host) > 253 || strings.Trim(labels[len(labels)-1], "0123456789") == "" ||
		slices.ContainsFunc(labels, func(label string) bool { return label == "" || len(label) > 63 }) {
		return "", ""
	}
	// An ending such as github.io is a company's own, and no registry's.
	ending, public := publicsuffix.PublicSuffix(host)
	for !public && strings.Contains(ending, ".") {
		_, parent, _ := strings.Cut(ending, ".")
		ending, public = publicsuffix.PublicSuffix(parent)
	}
	keep := strings.Count(ending, ".") + 2
	if len(labels) < keep {
		return "", ""
	}
	if len(labels) > keep {
		host = strings.TrimPrefix(host, "www.")
	}
	return host, strings.Join(labels[len(labels)-keep:], ".")
}
