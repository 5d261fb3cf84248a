package replay

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach/fault"
)

// Nonsense is a word for which no site has anything.
const Nonsense = "qzxvkjwq"

// checkUnread doubts the answer of a search whose page shows results outside the list that was read, as in a second list. What the
// page for nonsense shows too is its frame. That page is asked for only if there are no rows, or a link beside them holds the word.
func (r *run) checkUnread(ctx context.Context, a *response.Answer) {
	result := &r.recipe.Result
	if result.Search == "" || result.CSS == "" || r.req.control || a == nil {
		return
	}
	word, empty := recipe.Slug(r.vars[result.Search], " "), len(r.out.Rows) == 0
	holdsWord := func(l besideLine) bool {
		return (l.isLink || empty) && word != "" && strings.Contains(recipe.Slug(l.text, " "), word)
	}
	own := r.besideRows(a)
	if !empty && !slices.ContainsFunc(own, holdsWord) {
		return
	}
	control := newRun(r.call, r.recipe, Request{Values: map[string]string{result.Search: Nonsense}, Lent: r.req.Lent, control: true})
	if err := control.overHTTP(ctx); err != nil {
		r.doubt("the page could not be compared with one that has no results: %s", fault.From(err).Message)
		return
	}
	frame, usual := control.besideRows(control.out.Answer), map[string]int{}
	for _, l := range frame {
		// The word may be one of the frame's own, in a line that also repeats the input.
		usual[r.mask.Shape(strings.ReplaceAll(strings.ToLower(l.text), Nonsense, "*"))]++
	}
	// Links that change by themselves, such as a tip of the day, stay as many.
	moreLinks := empty && countLinks(own) > countLinks(frame)
	for _, l := range own {
		shape := r.mask.Shape(l.text)
		if usual[shape]--; usual[shape] < 0 && (holdsWord(l) || moreLinks && l.isLink) {
			r.doubt("the page also shows %q, outside the list that is read; it may have a second list of results", response.Clip(l.text, 120))
			return
		}
	}
}

func countLinks(lines []besideLine) (n int) {
	for _, l := range lines {
		if l.isLink {
			n++
		}
	}
	return n
}

// besideLine is a line of a page of results that is in no row.
type besideLine struct {
	text string
	// isLink reports that most of it is a link, as a result's title is.
	isLink bool
}

// besideRows leaves out the page's navigation, and links to what a row has or to another search.
func (r *run) besideRows(a *response.Answer) (lines []besideLine) {
	page, list := a.Markup(&r.recipe.Result), a.List(&r.recipe.Result)
	inRows, read := response.Within(list.Elements), map[string]bool{}
	for _, row := range list.Elements {
		for _, link := range linksIn(row) {
			href := dom.Attr(link, "href")
			read[href], read[dom.OneLine(dom.Text(link))] = true, true
			// A row's link may end in what is to be highlighted.
			if end := strings.LastIndexAny(href, "?&#"); end > 0 {
				read[href[:end]] = true
			}
		}
	}
	links := map[*html.Node][]*html.Node{}
	for _, l := range page.Lines() {
		if l.Chrome || l.Control || l.Node.Data == "title" || inRows(l.Node) {
			continue
		}
		if _, known := links[l.Node]; !known {
			links[l.Node] = linksAt(l.Node)
		}
		linked, harmless := 0, false
		for _, link := range links[l.Node] {
			if text := dom.OneLine(dom.Text(link)); text != "" && (strings.Contains(l.Text, text) || strings.Contains(text, l.Text)) {
				href := dom.Attr(link, "href")
				linked += len(text)
				harmless = harmless || read[href] || read[text] || inRows(link) || isSearchLike(a.URL, a.Resolve(href))
			}
		}
		if !harmless {
			lines = append(lines, besideLine{l.Text, 2*linked >= len(l.Text)})
		}
	}
	return lines
}

func isLink(n *html.Node) bool { return n.Data == "a" && dom.Attr(n, "href") != "" }

func linksIn(n *html.Node) []*html.Node {
	return slices.DeleteFunc(slices.Collect(dom.All(n)), func(n *html.Node) bool { return !isLink(n) })
}

// maxLinksAt bounds the links of one block that its lines are compared with.
const maxLinksAt = 200

// linksAt returns the link around a block, or else those in it.
func linksAt(block *html.Node) []*html.Node {
	for n := range block.Ancestors() {
		if isLink(n) {
			return []*html.Node{n}
		}
	}
	links := linksIn(block)
	return links[:min(len(links), maxLinksAt)]
}

// isSearchLike reports whether a link leads to the same search with other values, as a correction of the spelling does.
func isSearchLike(search, link *url.URL) bool {
	if search == nil || link == nil || link.Path != search.Path || search.RawQuery == "" {
		return false
	}
	query := link.Query()
	for name := range search.Query() {
		if !query.Has(name) {
			return false
		}
	}
	return true
}
