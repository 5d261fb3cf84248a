package scout

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/loginform"
	"github.com/bowmark/bowmark/internal/fetch/jar"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach/fault"
)

// signInLines is the most lines of a page that is there only to sign in.
const signInLines = 30

// survey is what a page offers before its scripts have run.
type survey struct {
	// ways need no browser.
	ways      []way
	templates []*template
	// page is where a box would be: the first page, or the search page that it links to.
	page *url.URL
	// scripted reports that the page has scripts, and looseBox that it has a box which only they can send.
	scripted, looseBox bool
}

func (s *scout) survey(ctx context.Context, call *bowmark.Call) (survey, error) {
	found, pages := survey{page: s.start}, &loader{call: call}
	page, err := pages.get(ctx, s.start)
	if err != nil {
		return found, err
	}
	if page.Kind != recipe.KindHTML {
		return found, fault.Argument("url", "want the address of a page with a search, and this one gives %s", page.Kind)
	}
	boxes := boxesOf(page, "*")
	if err := wall(call, page, len(boxes) == 0 && len(page.Lines()) <= signInLines); err != nil {
		return found, err
	}
	s.site = page.URL
	s.read(page)

	found.templates = searchActions(page)
	for _, link := range page.Doc().Find("link[rel~=search i][type*=opensearch i][href]").EachIter() {
		if u := page.Resolve(link.AttrOr("href", "")); u != nil && sameSite(u, s.site) {
			if description, err := pages.get(ctx, u); err == nil { // the other ways may do without it
				found.templates = slices.Insert(found.templates, 0, openSearch(ctx, description))
			}
			break
		}
	}
	seen := map[string]bool{}
	found.templates = slices.DeleteFunc(found.templates, func(t *template) bool {
		if t == nil || !sameSite(t.address, s.site) || namesOther(t.address) || seen[t.address.String()] {
			return true
		}
		seen[t.address.String()] = true
		return false
	})
	if len(boxes) == 0 {
		if linked, u := s.linkedSearch(ctx, pages, page); linked != nil {
			page, found.page, boxes = linked, u, boxesOf(linked, "*")
		}
	}
	found.scripted = page.Doc().Find("script:not([type*=json]), [onclick], [oninput], [onkeyup], [onsubmit]").Length() > 0
	var forms []way
	for _, b := range boxes {
		found.looseBox = found.looseBox || b.action == nil && b.score >= marked
		if b.action == nil || !sameSite(b.action, s.site) || seen[formName(b)] {
			continue
		}
		seen[formName(b)] = true
		f := &form{page: found.page, name: formName(b), label: b.oneOf}
		// What people use is kept up better than what is declared, which also tends to jump to a page of the word's name.
		if found.ways == nil && b.score >= marked && b.method == http.MethodGet {
			found.ways = []way{f}
		} else {
			forms = append(forms, f)
		}
	}
	for _, t := range found.templates {
		if !strings.Contains(t.address.Fragment, slot) {
			found.ways = append(found.ways, t)
		}
	}
	found.ways = append(found.ways, forms...)
	found.ways = found.ways[:min(len(found.ways), maxWays)]
	return found, nil
}

// wall returns needs_user for a page that asks who the visitor is. bare reports that it has nothing else to offer.
func wall(call *bowmark.Call, page *response.Answer, bare bool) error {
	form := loginform.Find([]byte(page.Text), page.URL)
	asks := form != nil && form.Password != "" || bare && page.HasLoginForm()
	_, anonymous := call.Login()
	if !page.AtSignIn() && (!asks || !bare) && (anonymous != nil || !asks && !page.HasSignInLink()) {
		return nil
	}
	e := fault.New(fault.NeedsUser, "%s asks for a sign-in", page.URL.Host)
	if anonymous == nil {
		e.Err = signin.ErrMaybeSignedOut
	}
	return e
}

func sameSite(a, b *url.URL) bool {
	return dom.IsWeb(a.String()) && strings.EqualFold(jar.Site(a.Hostname()), jar.Site(b.Hostname()))
}

var searchLink = regexp.MustCompile(`(?i)(^|[/=])(search|find|suche|recherche|buscar)(\.\w+|/)?$`)

// linkedSearch returns the page that a link called "Search" leads to, and its address, or nil. With no such link, it tries
// the address "search" beside the page, and takes that only if it has a search form.
func (s *scout) linkedSearch(ctx context.Context, pages *loader, page *response.Answer) (*response.Answer, *url.URL) {
	named := s.searchPage(page)
	u := cmp.Or(named, page.URL.ResolveReference(&url.URL{Path: "search"}))
	if named == nil && u.Path == page.URL.Path {
		return nil, nil
	}
	linked, err := pages.get(ctx, u)
	if err != nil || named == nil && !slices.ContainsFunc(boxesOf(linked, "*"), func(b *box) bool { return b.action != nil }) {
		return nil, nil
	}
	return linked, u
}

// searchPage returns where a link that is called "Search" leads, or nil.
func (s *scout) searchPage(page *response.Answer) *url.URL {
	for _, link := range page.Doc().Find("a[href], link[rel~=search i][href]:not([type*=xml])").EachIter() {
		u, label := page.Resolve(link.AttrOr("href", "")), labelOf(link)
		if u == nil || u.RequestURI() == page.URL.RequestURI() || !s.mayFollow(u) || isOther(label) {
			continue
		}
		if searchLink.MatchString(u.RequestURI()) || saysSearch.MatchString(label) && strings.Count(label, " ") < 2 {
			return u
		}
	}
	return nil
}
