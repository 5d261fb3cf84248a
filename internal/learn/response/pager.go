package response

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/payload"
)

var (
	pageParam = regexp.MustCompile(`(?i)^(p|pg|paged?|page_?(no|num|number|index)|start|offset|from|skip|first|pos|seite|pagina)$`)
	pagePath  = regexp.MustCompile(`/page/(\d+)/?$`)
)

// nextNumbered finds the next page by its address, whatever its link says: the
// nearest that lies further on in the same listing.
func (a *Answer) nextNumbered() (next *url.URL) {
	here, asked := position(a.URL)
	nearest := 0
	for _, link := range a.Doc().Find("a[href]").EachIter() {
		href := link.AttrOr("href", "")
		if !strings.ContainsAny(href, "123456789") || !strings.Contains(href, "=") && !strings.Contains(href, "page") {
			continue
		}
		u := a.Resolve(href)
		if u == nil || u.Host != a.URL.Host || !samePlace(u, a.URL) {
			continue
		}
		at, asks := position(u)
		number, _ := strconv.Atoi(strings.TrimSpace(link.Text()))
		// A link that is no number must differ in nothing else, and a bare "p" or "from" may be the id of a row.
		isPager := number > 1 || len(asked) > 0 && len(asks) == len(asked)
		further := isPager && at > max(here, 1) && (next == nil || at < nearest)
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
