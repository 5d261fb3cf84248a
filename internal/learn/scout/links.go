package scout

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/records"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
)

const (
	// maxPages is how many further pages are read for words, and pagesAtOnce how many of them at a time.
	maxPages, pagesAtOnce = 20, 4
	// maxAnchors is how many of a page's links are looked at.
	maxAnchors = 500
)

var (
	// acts matches the words of a link that may do something, beside those of isOther.
	acts = regexp.MustCompile(`\b(drop|empty|truncate|purge|clear|reset|trash|destroy|mark|toggle|enable|disable|approve|accept|` +
		`follow|like|run|restart|stop|kill|move|copy|edit|change|import|install|setup|operations?|` +
		`export|download|snapshot|tarball|\w*token|\w*nonce|csrf|sesskey|signature)\b`)
	// lists matches the words of a link to a list of what a site has.
	lists   = regexp.MustCompile(`\b(sitemap|index|contents|all|archives?|browse|list|catalog(ue)?|recent|latest|random)\b`)
	notPage = regexp.MustCompile(`(?i)\.(atom|rss|xml|json|csv|pdf|zip|gz|png|jpe?g|gif|svg|mp[34])$`)
	shows   = regexp.MustCompile(`\b(view|show|display|search)\b`)
)

// mayFollow reports whether a link leads to a page of the site, and does no more. In doubt, it does more.
func (s *scout) mayFollow(u *url.URL) bool {
	if !sameSite(u, s.site) || namesOther(u) {
		return false
	}
	for name, values := range queryOf(u) {
		value := plainWords(strings.Join(values, " "))
		if words := plainWords(name) + " " + value; isOther(words) || acts.MatchString(words) ||
			isAny(strings.ToLower(name), verbNames) && !lists.MatchString(value) && !shows.MatchString(value) {
			return false
		}
	}
	// Only a short part of a path is a verb, since an article's may hold any word.
	return !slices.ContainsFunc(strings.Split(u.Path, "/"), func(part string) bool {
		words := plainWords(part)
		return strings.Count(words, " ") < 2 && (acts.MatchString(words) || isOther(words))
	})
}

// queryOf returns the values of a query, which older sites part by semicolons.
func queryOf(u *url.URL) url.Values {
	values, _ := url.ParseQuery(strings.ReplaceAll(u.RawQuery, ";", "&")) // it has those that can be read
	return values
}

// link leads to a page that may have words for a trial. Its promise is how likely that is.
type link struct {
	to      *url.URL
	promise int
}

// read takes a page's words, and its links to more.
func (s *scout) read(page *response.Answer) {
	inList := mainList(page)
	s.words.addPage(page, inList, records.IsHidden)
	s.known[page.URL.RequestURI()] = true
	s.kinds = append(s.kinds, kindOf(page.URL))
	anchors := page.Doc().Find("a[href]").Not("[data-method], [data-turbo-method], [data-post], [data-confirm], [onclick], [download]")
	for _, a := range anchors.Slice(0, min(anchors.Length(), maxAnchors)).EachIter() {
		u, label := page.Resolve(a.AttrOr("href", "")), plainWords(labelOf(a))
		marks := label + " " + plainWords(a.AttrOr("class", ""))
		if u == nil || s.known[u.RequestURI()] || !s.mayFollow(u) || isOther(marks) || acts.MatchString(marks) ||
			saysSearch.MatchString(label+" "+u.RequestURI()) || notPage.MatchString(u.Path) {
			continue
		}
		s.known[u.RequestURI()] = true
		// Lists are near a site's top, and a page that shares the first one's query has its subject.
		l := link{to: u, promise: -strings.Count(strings.Trim(u.Path, "/"), "/")}
		for name, values := range queryOf(s.site) {
			if queryOf(u).Get(name) == values[0] && !isAny(strings.ToLower(name), routeNames) {
				l.promise += 2
			}
		}
		if lists.MatchString(label) {
			l.promise += 2
		}
		if inList(a.Nodes[0]) {
			l.promise += 2
		}
		if !slices.ContainsFunc(a.Parents().Nodes, isFrame) {
			l.promise++
		}
		s.links = append(s.links, l)
	}
}

// kindOf returns what tells the kind of a page, also on a site that has one script for all of them.
func kindOf(u *url.URL) string { return u.Path + " " + verbsOf(u) }

// mainList returns a test of whether a node is in the rows that a page is about.
func mainList(page *response.Answer) func(*html.Node) bool {
	layout, ok := records.Find(records.Options{}, page.Page())
	if !ok {
		return response.Within(nil)
	}
	return response.Within(layout.Read(page.Page()).Elements)
}

// readOn reads a few more pages. A kind that has been read is likely to show the same again.
func (s *scout) readOn(ctx context.Context) {
	worth := func(l link) int {
		return l.promise - 3*min(count(s.kinds, func(kind string) bool { return kind == kindOf(l.to) }), 2)
	}
	for n := 0; n < pagesAtOnce && s.pages < maxPages && len(s.links) > 0; n++ {
		next := slices.MaxFunc(s.links, func(a, b link) int { return worth(a) - worth(b) })
		s.links, s.pages = slices.DeleteFunc(s.links, func(l link) bool { return l == next }), s.pages+1
		if page := s.fetch(ctx, next.to); page != nil {
			s.read(page)
		}
	}
}

// fetch returns a page that the run can do without, or nil.
func (s *scout) fetch(ctx context.Context, u *url.URL) (page *response.Answer) {
	// An error that left the visit would be taken for the end of the session.
	_ = s.learner.Visit(ctx, func(ctx context.Context, call *bowmark.Call) error {
		if got, err := (&loader{call: call}).get(ctx, u); err == nil && got.Kind == recipe.KindHTML {
			page = got
		}
		return nil
	})
	return page
}
