package response

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/recipe"
)

var (
	nextHeader = regexp.MustCompile(`<([^>]+)>[^,<]*rel="?next\b`)
	nextText   = regexp.MustCompile(`^((next|older|more|load more|show more|weiter|suivant|siguiente)( (page|results|posts|entries|` +
		`\d+))?)?\s*[›»→>]?$`)
	nextKey = regexp.MustCompile(`(?i)^(@odata\.)?next_?(page)?_?(url|link|href|cursor|token|offset)?$|^(continuation_?token|` +
		`next_?marker)$`)
	moreKey   = regexp.MustCompile(`(?i)^(has_?(more|next)(_?(page|results|items))?|more|(is_?)?truncated|incomplete_?results)$`)
	totalKey  = regexp.MustCompile(`(?i)^(total(_?(count|results|items|hits|elements|records))?|count|num_?found|nb_?hits)$`)
	pagesKey  = regexp.MustCompile(`(?i)^((total|nb|num)_?pages|pages|page_?count|last_?page)$`)
	totalText = regexp.MustCompile(`(?i)\b\d+ ?(?:-|–|to) ?(\d+),? (?:of|total:?) (?:about )?(\d[\d,]*)\b`)
)

// More is what an answer says of the rows beyond its own.
type More struct {
	// Next is the link to the next page, or nil.
	Next *url.URL
	// Yes and No report that the answer says that there is more, or no more.
	Yes, No bool
	// Total and Pages count all the rows and all the pages, or are 0.
	Total, Pages int
	// Cursor is the place of a value that stands for the next page, if it has a Path.
	Cursor Place
}

// More reads the signs of paging.
func (a *Answer) More() More {
	var m More
	if link := nextHeader.FindStringSubmatch(strings.Join(a.Header.Values("Link"), ",")); link != nil {
		m.Next = a.Resolve(link[1])
	}
	m.Total = a.headerTotal()
	if a.Kind == recipe.KindJSON {
		Walk(a.JSON, func(at Place, v any) { a.readMore(&m, at, v) })
		return m
	}
	for _, link := range a.Doc().Find("a[href], link[href]").EachIter() {
		href := link.AttrOr("href", "")
		text := strings.ToLower(strings.TrimSpace(link.AttrOr("aria-label", link.Text())))
		labelled := link.Is("[rel~=next], .next, .next > *")
		if m.Next != nil || !labelled && (text == "" || !nextText.MatchString(text)) || link.Is(".disabled, .disabled > *") {
			continue
		}
		// A row's own "more" leads elsewhere; a next page stays at its address.
		if u := a.Resolve(href); u != nil && href != "" && href[0] != '#' && u.Host != "" && (labelled || samePlace(u, a.URL)) {
			m.Next = u
		}
	}
	if m.Next == nil {
		m.Next = a.nextNumbered()
	}
	for _, l := range a.Lines() {
		if !strings.ContainsAny(l.Text, "0123456789") {
			continue
		}
		if total := totalText.FindStringSubmatch(l.Text); total != nil && m.Total == 0 {
			m.Total, _ = strconv.Atoi(strings.ReplaceAll(total[2], ",", ""))
			last, _ := strconv.Atoi(total[1])
			m.Yes = last+1 < m.Total // some count from 0
		}
	}
	return m
}

var pageSuffix = regexp.MustCompile(`(/page)?(/\d+)?/?$`)

func samePlace(a, b *url.URL) bool {
	return pageSuffix.ReplaceAllString(a.Path, "") == pageSuffix.ReplaceAllString(b.Path, "")
}

func (a *Answer) readMore(m *More, at Place, v any) {
	if at.List != "" {
		return
	}
	text, scalar := Scalar(v)
	n, _ := strconv.Atoi(text)
	switch {
	case moreKey.MatchString(at.Key) && scalar:
		m.Yes, m.No = m.Yes || text == "true", m.No || text == "false"
	case totalKey.MatchString(at.Key) && !strings.Contains(at.Path, "facet"):
		m.Total = max(m.Total, n)
	case pagesKey.MatchString(at.Key):
		m.Pages = n
	case !nextKey.MatchString(at.Key) && !strings.HasSuffix(at.Path, ".next.href"):
	case v == nil || scalar && (text == "" || text == "false"):
		m.No = true
	case strings.HasPrefix(text, "http") || strings.HasPrefix(text, "/") || strings.HasPrefix(text, "?"):
		m.Next = a.Resolve(text)
	case scalar:
		m.Yes, m.Cursor = true, at
	}
}
