package response

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/payload"
)

var (
	pageParam = regexp.MustCompile(`(?i)^(p|pg|paged?|page_?(no|num|number)|start|offset|from|skip|first)$`)
	pagePath  = regexp.MustCompile(`/page/(\d+)/?$`)
)

// nextNumbered finds the next page among links that are only numbers: the
// nearest that lies further on in the same listing.
func (a *Answer) nextNumbered() (next *url.URL) {
	here, asked := position(a.URL)
	nearest := 0
	for _, link := range a.Doc().Find("a[href]").EachIter() {
		if number, _ := strconv.Atoi(strings.TrimSpace(link.Text())); number < 2 {
			continue
		}
		u := a.Resolve(link.AttrOr("href", ""))
		if u == nil || u.Host != a.URL.Host || !samePlace(u, a.URL) {
			continue
		}
		at, asks := position(u)
		further := at > here && (next == nil || at < nearest)
		for name := range asked {
			further = further && asks.Get(name) == asked.Get(name)
		}
		if further {
			next, nearest = u, at
		}
	}
	return next
}

// position returns the page number or offset in u, or 0, and the rest of its query.
func position(u *url.URL) (at int, rest url.Values) {
	if m := pagePath.FindStringSubmatch(u.Path); m != nil {
		at, _ = strconv.Atoi(m[1])
	}
	rest = payload.QueryOf(u)
	for name := range rest {
		if n, err := strconv.Atoi(rest.Get(name)); err == nil && pageParam.MatchString(name) {
			at = max(at, n)
			rest.Del(name)
		}
	}
	return at, rest
}
