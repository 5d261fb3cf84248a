// Package weburl reads URLs as browsers do (the WHATWG URL Standard), into the form that net/http sends.
package weburl

import (
	"net/url"
	"regexp"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

var (
	// plain matches URLs that both standards read alike, which saves most requests the slower parser.
	plain = regexp.MustCompile(`^https?://(?:[a-z][a-z0-9-]*\.)+[a-z]+(?:/[\w~,;=@+:-][\w~,;=@+:.-]*)*/?(?:\?[\w~,;=@+:./&%*-]*)?$`)

	// unsendable matches what a browser leaves in a URL, and net/url refuses or would encode afresh.
	unsendable = regexp.MustCompile("%[0-9A-Fa-f]{2}|[%|^{}`\\\\]")
)

// Parse reads an absolute URL.
func Parse(raw string) (*url.URL, error) {
	if plain.MatchString(raw) {
		u, err := url.Parse(raw)
		if err == nil && u.Path == "" {
			u.Path = "/"
		}
		return u, err
	}
	return convert(whatwg.Parse(raw))
}

// Resolve reads a reference, such as a Location header, against base.
func Resolve(base *url.URL, ref string) (*url.URL, error) {
	return convert(whatwg.ParseRef(base.String(), ref))
}

func convert(u *whatwg.Url, err error) (*url.URL, error) {
	if err != nil {
		return nil, err
	}
	rest, fragment, _ := strings.Cut(u.Href(false), "#")
	rest, query, hasQuery := strings.Cut(rest, "?")
	href := escape(rest)
	if hasQuery {
		href += "?" + query
	}
	if fragment != "" {
		href += "#" + escape(fragment)
	}
	return url.Parse(href)
}

func escape(part string) string {
	return unsendable.ReplaceAllStringFunc(part, func(match string) string {
		if len(match) > 1 {
			return match
		}
		return url.QueryEscape(match)
	})
}
