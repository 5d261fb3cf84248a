package content

import (
	"context"
	"regexp"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// Account says where a page's text went, in characters other than white space.
type Account struct {
	Page        int // all of the page's text
	Hidden      int // in elements that the page hides
	Pruned      int // in furniture
	OutsideRoot int // elsewhere than in the main content
	// FellBack reports that the main content was too thin to trust, so that
	// the whole page was kept.
	FellBack bool
}

// Kept is the amount of text that is left.
func (a Account) Kept() int { return a.Page - a.Hidden - a.Pruned - a.OutsideRoot }

// Whole removes what is hidden from body.
func Whole(_ context.Context, body *html.Node) Account {
	t := index(body)
	t.strikeHidden()
	return t.apply(0)
}

// Main returns the element of body that holds its main content, with what is
// hidden and what is furniture removed from it.
func Main(_ context.Context, body *html.Node, claims Claims) Choice {
	genre := claims.Genre
	t := index(body)
	t.strikeHidden()
	visible := t[0].total.text
	root := t.choose(genre)
	fellBack := isThin(t[root].total.text, visible)
	if fellBack {
		root = 0
		for i := range t {
			if t[i].fate == pruned {
				t[i].fate = kept
			}
		}
	}
	account := t.apply(root)
	account.FellBack = fellBack
	return Choice{Roots: []*html.Node{t[root].node}, Account: account}
}

// isThin reports whether so little was kept of so much that the choice is more
// likely a mistake than a short page.
func isThin(text, visible int) bool {
	return text < visible && (text == 0 || (text < 200 && visible > 10*text))
}

var asksForScripts = regexp.MustCompile(`(?i)script|\bJS\b|browser`)

// strikeHidden strikes what the page does not show. A hidden element with most
// of the prose is waiting for a script to show it, as a panel is for a click.
func (t tree) strikeHidden() {
	page := t[0].total
	t.strike(0, hidden, func(_ int, e *element) bool {
		if e.node.DataAtom == atom.Noscript {
			return e.total.text < paragraph && e.total.text < page.text && asksForScripts.MatchString(dom.Text(e.node))
		}
		waiting := share(e.total.prose, page.prose) > 0.6 && share(e.total.text, page.text) > 0.5
		return e.hints&isHidden != 0 && (e.hints|t[e.parent].hints)&isPanel == 0 && !waiting
	})
}

// apply removes the struck elements below root from the page.
func (t tree) apply(root int) (a Account) {
	for i := range t {
		e := &t[i]
		if i > 0 && t[e.parent].fate != kept {
			if e.fate != hidden {
				e.fate = t[e.parent].fate
			}
		} else if e.fate != kept {
			dom.Detach(e.node)
		}
		a.Page += e.chars
		switch {
		case e.fate == hidden:
			a.Hidden += e.chars
		case !t.holds(root, i):
			a.OutsideRoot += e.chars
		case e.fate == pruned:
			a.Pruned += e.chars
		}
	}
	return a
}

// Claims are what a page says of itself.
type Claims struct{ Genre Genre }

// Choice is a page's main content.
type Choice struct {
	Roots    []*html.Node
	Account  Account
	Doubtful bool
}
