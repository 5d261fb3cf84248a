package content

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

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

// Choice is a page's main content.
type Choice struct {
	// Roots hold the content, in its order.
	Roots   []*html.Node
	Account Account
	// Doubtful reports that the content lacks the text that the page describes itself by.
	Doubtful bool
}

// page is a tree and what is known of the story in it.
type page struct {
	tree
	letters letters
	genre   Genre
	// head is the headline, and start the block that the page's description is taken from. Each may be 0.
	head, start int
}

// Whole removes what is hidden from body. If ctx ends, it removes nothing.
func Whole(ctx context.Context, body *html.Node) Account {
	t, _ := index(ctx, body)
	t.strikeHidden()
	t[0].chosen = true
	return t.apply()
}

// Main finds the main content of body, and removes what is hidden and what is
// furniture from it. If ctx ends, the Choice is of no use.
func Main(ctx context.Context, body *html.Node, claims Claims) Choice {
	p := page{genre: claims.Genre}
	p.tree, p.letters = index(ctx, body)
	p.strikeHidden()
	if ctx.Err() != nil {
		return Choice{}
	}
	visible := p.tree[0].total.text
	p.head = p.headline(claims.Titles)
	p.start = p.opening(p.echoes(append(slices.Clip(claims.Descriptions), claims.Body)))

	roots := p.choose(ctx, claims)
	if ctx.Err() != nil {
		return Choice{}
	}
	roots = p.reconsider(roots, cmp.Or(claims.Descriptions...))
	var text int32
	for _, root := range roots {
		text += p.tree[root].total.text
	}
	hasStory := p.start > 0 && p.isGiven(p.start) && text >= sentence
	fellBack := isThin(text, visible) && !hasStory
	if fellBack {
		roots = []int{0}
		for i := range p.tree {
			e := &p.tree[i]
			e.chosen = i == 0
			if e.fate == pruned {
				e.fate = kept
			}
		}
	}
	var c Choice
	for _, root := range roots {
		c.Roots = append(c.Roots, p.tree[root].node)
	}
	p.check(&c, roots, claims)
	c.Account = p.apply()
	c.Account.FellBack = fellBack
	return c
}

// isGiven reports whether an element is in the content.
func (t tree) isGiven(i int) bool {
	for ; i >= 0 && t[i].fate == kept; i = t[i].parent {
		if t[i].chosen {
			return true
		}
	}
	return false
}

// isThin reports whether so little was kept of so much that the choice is more
// likely a mistake than a short page.
func isThin(text, visible int32) bool {
	return text < visible && (text == 0 || (text < 200 && visible/10 > text))
}

var asksForScripts = regexp.MustCompile(`(?i)script|\bJS\b|browser`)

// strikeHidden strikes what the page does not show. A hidden element with most
// of the prose is waiting for a script to show it, as a panel is for a click.
func (t tree) strikeHidden() {
	page := t[0].total
	opened := map[string]bool{}
	t.strike(0, hidden, func(i int, e *element) bool {
		if e.tag() == atom.Noscript {
			text, short := dom.ShortText(e.node, 4*paragraph)
			return short && e.total.text < paragraph && e.total.text < page.text && asksForScripts.MatchString(text)
		}
		if e.hints&isOpener != 0 && t.isQuestion(e) {
			for id := range strings.FieldsSeq(dom.Attr(e.node, "aria-controls")) {
				opened[id] = true
			}
		}
		if e.hints&isHidden == 0 || (e.hints|t[e.parent].hints)&isPanel != 0 || opened[dom.Attr(e.node, "id")] || t.isAnswer(i) {
			return false
		}
		return share(e.total.prose, page.prose) <= 0.6 || share(e.total.text, page.text) <= 0.5
	})
}

// apply removes the struck elements from the roots.
func (t tree) apply() (a Account) {
	inRoot := make([]bool, len(t))
	for i := range t {
		e := &t[i]
		inRoot[i] = e.chosen || (i > 0 && inRoot[e.parent])
		if i > 0 && t[e.parent].fate != kept && !e.chosen {
			if e.fate != hidden {
				e.fate = t[e.parent].fate
			}
		} else if e.fate != kept {
			dom.Detach(e.node)
		}
		chars := int(e.chars)
		a.Page += chars
		switch {
		case e.fate == hidden:
			a.Hidden += chars
		case !inRoot[i]:
			a.OutsideRoot += chars
		case e.fate == pruned:
			a.Pruned += chars
		}
	}
	return a
}
