package paging

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/bowmark/bowmark/internal/learn/response"
)

const (
	pagers = "[class*=pagin i], [class*=pager i], [class*=paging i], [class*=pagenav i], [id*=pagin i], [aria-label*=pagin i]"
	// maxFalseLeads bounds the links called "next" that are passed over.
	maxFalseLeads = 5
)

var (
	nextWord = regexp.MustCompile(`(?i)(^|[\s_-])next($|[\s_-])`)
	// position matches what tells one page of a list from another in a path.
	position = regexp.MustCompile(`(?i)([/_-]*(page|seite|pagina|pg|p|index|start|offset)[/_-]?\d+|/\d+|/index)?(\.html?|\.php)?/?$`)
)

// next returns the link to the next page of the list, or nil. guess is the first link that says so, which may be that of a carousel, or
// lead to the next article.
func next(a *response.Answer, guess *url.URL) *url.URL {
	leadsOn := func(u *url.URL) bool { return u != nil && u.Host != "" && withoutFragment(u) != withoutFragment(a.URL) }
	sameList := func(u *url.URL) bool {
		return position.ReplaceAllString(u.Path, "") == position.ReplaceAllString(a.URL.Path, "")
	}
	for _, link := range a.Doc().Find(pagers).Find("a[href]").AddSelection(a.Doc().Find("[rel~=next][href]")).EachIter() {
		said := link.AttrOr("class", "") + " " + link.Parent().AttrOr("class", "") + " " + link.AttrOr("rel", "") + " " + label(link)
		u := a.Resolve(link.AttrOr("href", ""))
		if nextWord.MatchString(said) && leadsOn(u) && (link.Is("link") || isEnabled(link)) &&
			(sameList(u) || !slices.Equal(numbersIn(u), numbersIn(a.URL))) {
			return u
		}
	}
	for range maxFalseLeads {
		if guess == nil || leadsOn(guess) && sameList(guess) {
			return guess
		}
		a.Doc().Find("a[href], link[href]").FilterFunction(func(_ int, link *goquery.Selection) bool {
			u := a.Resolve(link.AttrOr("href", ""))
			return u != nil && *u == *guess
		}).Remove()
		guess = a.More().Next
	}
	return nil
}

func numbersIn(u *url.URL) []string {
	return strings.FieldsFunc(u.RequestURI(), func(c rune) bool { return c < '0' || c > '9' })
}

func withoutFragment(u *url.URL) string {
	address, _, _ := strings.Cut(u.String(), "#")
	return address
}
