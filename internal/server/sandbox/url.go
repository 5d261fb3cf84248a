package sandbox

import (
	"strconv"
	"strings"

	"github.com/nlnwa/whatwg-url/url"
)

// parseURL returns the parts of a URL as JSON for url.js, or "null" if it is
// not one. An empty base is none.
func parseURL(ref, base string) string {
	u, err := url.ParseRef(base, ref)
	if err != nil {
		return "null"
	}
	return urlParts(u)
}

// setURL is parseURL after setting one part. As in a browser, a value that
// does not fit is ignored.
func setURL(href, part, value string) string {
	u, err := url.Parse(href)
	if err != nil {
		return "null"
	}
	set := map[string]func(string){
		"protocol": u.SetProtocol, "username": u.SetUsername, "password": u.SetPassword,
		"host": u.SetHost, "hostname": u.SetHostname, "port": u.SetPort,
		"pathname": u.SetPathname, "search": u.SetSearch, "hash": u.SetHash,
	}[part]
	if set != nil {
		set(value)
	}
	return urlParts(u)
}

func urlParts(u *url.Url) string {
	origin := "null"
	if u.IsSpecialScheme() && u.Scheme() != "file" {
		origin = u.Protocol() + "//" + u.Host()
	}
	return string(mustJSON(map[string]string{
		"href": u.Href(false), "origin": origin,
		"protocol": u.Protocol(), "username": u.Username(), "password": u.Password(),
		"host": u.Host(), "hostname": u.Hostname(), "port": u.Port(),
		"pathname": u.Pathname(), "search": u.Search(), "hash": u.Hash(),
	}))
}

// formDecode undoes form encoding. Unlike net/url, it keeps a stray "%".
func formDecode(s string) string {
	s = strings.ReplaceAll(s, "+", " ")
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '%' && i+2 < len(s) {
			if b, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c = byte(b)
				i += 2
			}
		}
		out = append(out, c)
	}
	return strings.ToValidUTF8(string(out), "\uFFFD")
}
