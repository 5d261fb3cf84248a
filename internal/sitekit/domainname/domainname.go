// Package domainname finds the registrable domain in what a person wrote.
package domainname

import (
	"slices"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/bowmark/bowmark/internal/sitekit/listing"
	"github.com/bowmark/bowmark/reach/fault"
)

// Parse returns the host of a domain or URL, in lower-case ASCII and without
// "www.", and the part of it that is registered with a registry.
func Parse(text string) (host, registrable string, err error) {
	bad := fault.Argument("name", `want a domain such as "example.com", got %.80q`, text)
	u := listing.WebURL(text)
	if u == nil {
		return "", "", bad
	}
	host, err = idna.Lookup.ToASCII(strings.TrimSuffix(u.Hostname(), "."))
	labels := strings.Split(host, ".")
	if err != nil || len(host) > 253 || strings.Trim(labels[len(labels)-1], "0123456789") == "" ||
		slices.ContainsFunc(labels, func(label string) bool { return label == "" || len(label) > 63 }) {
		return "", "", bad
	}
	// An ending such as github.io is a company's own, and no registry's.
	ending, public := publicsuffix.PublicSuffix(host)
	for !public && strings.Contains(ending, ".") {
		_, parent, _ := strings.Cut(ending, ".")
		ending, public = publicsuffix.PublicSuffix(parent)
	}
	keep := strings.Count(ending, ".") + 2
	if len(labels) < keep {
		return "", "", bad
	}
	if len(labels) > keep {
		host = strings.TrimPrefix(host, "www.")
	}
	return host, strings.Join(labels[len(labels)-keep:], "."), nil
}
