package content

import (
	"bytes"
	"context"
	"regexp"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// Genre is what a page declares itself to be.
type Genre uint8

// The genres that are read differently.
const (
	Unknown Genre = iota
	Article       // one text, which its captions, teasers and comments are no part of
	Thread        // messages, which all count, though they are named as comments
	Product       // a title, a price and a description, which lie apart
)

// About how much text these have. A page with less prose than a paragraph is not narrowed down.
const (
	label     = 20 // a button or a menu entry, at most
	sentence  = 80
	paragraph = 300
)

// choose strikes the furniture and returns the roots of the main content.
func (p *page) choose(ctx context.Context, claims Claims) []int {
	t := p.tree
	main := t.landmark()
	t.strike(0, pruned, func(i int, _ *element) bool { return p.isFurniture(i, main) })
	if ctx.Err() != nil {
		return nil
	}
	if p.genre == Thread || p.isMostlyComments() {
		p.genre = Thread
	} else {
		t.strike(0, pruned, func(i int, e *element) bool { return e.isComments() && !p.holdsStory(i) && !p.isPartOfText(i) })
	}
	if ctx.Err() != nil {
		return nil
	}
	story := p.story()
	if p.genre == Unknown && story > 0 && p.readsAsArticle(story, claims) {
		p.genre = Article
	}
	if p.genre == Article && story > 0 && !claims.Front && !t.isListing(story) {
		p.strikeItems(story, claims.Dated)
	}
	root := t.narrow(main, p.genre)
	if story > 0 && t[root].end <= p.head { // a ticker or a notice has outweighed the story
		root = t.narrow(story, p.genre)
	}
	if ctx.Err() != nil {
		return nil
	}
	if p.genre == Unknown && p.readsAsArticle(root, claims) {
		p.genre = Article
	}
	t[root].chosen = true
	leads := p.leads(root)
	t.strikeControls(root)
	if p.genre != Article && ctx.Err() == nil {
		p.strikeActions(root)
	}
	switch {
	case ctx.Err() != nil:
		return nil
	case p.genre == Thread:
		p.strikeMinor(root, isProfile)
	case p.genre == Product:
		p.strikeMinor(root, isReview)
	case p.genre == Article && t[root].total.prose > paragraph && !t.isListing(root):
		p.strikeMinor(root, isTrim|isCaption)
		t.strikeTeasers(root)
		p.strikeCues(root)
		p.strikeColophon(root)
		t.strikeLeftovers(root)
	case p.genre == Article && !t.isListing(root):
		p.strikeCues(root)
	}
	return slices.Concat(leads, []int{root}, t.notes(root))
}

// readsAsArticle reports whether a page that declares nothing is one text under its headline.
func (p *page) readsAsArticle(story int, claims Claims) bool {
	s := p.tree[story].total
	if claims.Front || s.prose < paragraph || share(s.prose, s.text) < 0.6 || dom.Find(p.tree[story].node, atom.Pre) != nil {
		return false
	}
	end := p.tree[story].end
	return claims.Dated || p.isIn(story, isBody) ||
		p.showsDate(p.head-15, p.head+40) || p.showsDate(story-15, story+25) || p.showsDate(end-25, end+15)
}

var date = regexp.MustCompile(`\b(?:\d\d?[./] ?\d\d?[./] ?|\d\d?\.? \pL{3,10}\.? |\pL{3,10}\.? \d\d?, )20\d\d\b|\b20\d\d[-年]\d\d?[-月]\d`)

// showsDate reports whether a date stands by itself in one of a range of elements.
func (p *page) showsDate(from, to int) bool {
	for i := max(from, 1); i < min(to, len(p.tree)); i++ {
		e := &p.tree[i]
		if e.own.text >= 8 && e.total.text <= sentence && !e.isTablePart() && bytes.Contains(p.textOf(e), []byte("20")) {
			if text, _ := dom.ShortText(e.node, paragraph); date.MatchString(text) {
				return true
			}
		}
	}
	return false
}

// landmark returns the element that the page marks as its main one, if that
// has a fair part of the text, and otherwise the body.
func (t tree) landmark() (main int) {
	t.visit(0, func(i int, e *element) {
		if e.hints&isMain != 0 && (main == 0 || e.total.text > t[main].total.text) {
			main = i
		}
	})
	if page, in := t[0].total, t[main].total; share(in.text-in.link, page.text-page.link) < 0.2 {
		return 0
	}
	return main
}

// isMostlyComments tells a thread from a text with comments under it.
func (p *page) isMostlyComments() bool {
	t, comments, after := p.tree, int32(0), 0
	t.visit(0, func(i int, e *element) {
		if i >= after && e.isComments() {
			comments, after = comments+e.total.prose, e.end
		}
	})
	rest := t[0].total.prose - comments
	if p.genre == Article && p.start > 0 && !t.isIn(p.start, isComments) {
		return false
	}
	if rest < 500 {
		return comments > 2*rest
	}
	return p.genre == Unknown && comments > 8*rest
}

// narrow returns the innermost element that has nearly all of the prose. A page
// that is no article must keep most of its other text too: in a grid or on a
// product page, that is the content.
func (t tree) narrow(root int, genre Genre) int {
	scope := t[root].total
	if scope.prose < paragraph {
		return root
	}
	enough := func(e *element) bool {
		prose, text := share(e.total.prose, scope.prose), share(e.total.text, scope.text)
		switch {
		case genre == Article:
			return text > 0.1 && (prose > 0.75 || (prose > 0.5 && e.hints&isBody != 0))
		case genre == Product && scope.titles > 0 && e.total.titles == 0:
			return false
		}
		return text > 0.6 && prose > 0.8
	}
	t.visit(root, func(i int, e *element) {
		if t.holds(root, i) && isContainer(e) && enough(e) && !t.isOneOfMany(i, genre) {
			root = i
		}
	})
	return root
}

func isContainer(e *element) bool {
	switch e.node.DataAtom {
	case atom.P, atom.Pre, atom.Code, atom.Ul, atom.Ol, atom.Li, atom.Dl, atom.Dd, atom.Blockquote,
		atom.Table, atom.Tbody, atom.Tr, atom.A, atom.B, atom.Strong, atom.I, atom.Em:
		return false
	}
	return true
}

// isOneOfMany reports whether an element is, or is in, a part that makes no
// sense alone: the longest post of a thread, one section of a text, or a piece
// of a paragraph, a list or a code block.
func (t tree) isOneOfMany(i int, genre Genre) bool {
	many := 2
	if genre == Thread {
		many = 1
	}
	for ; i > 0; i = t[i].parent {
		e := &t[i]
		if tag := e.node.DataAtom; tag == atom.P || tag == atom.Pre || tag == atom.Blockquote {
			return true
		}
		if t.likeSiblings(i) >= many {
			return true
		}
	}
	return false
}

// likeSiblings counts the siblings with prose that have an element's tag and class.
func (t tree) likeSiblings(i int) (count int) {
	e := &t[i]
	if e.alike > 0 {
		return int(e.alike) - 1
	}
	tag, class := e.node.DataAtom, dom.Attr(e.node, "class")
	if class != "" || tag == atom.Section || tag == atom.Article || tag == atom.Li {
		for j := e.parent + 1; j < t[e.parent].end; j = t[j].end {
			if s := &t[j]; j != i && s.fate == kept && s.total.prose > 0 && s.node.DataAtom == tag && dom.Attr(s.node, "class") == class {
				count++
			}
		}
	}
	e.alike = int32(count) + 1
	return count
}

// isListing reports whether root is a run of linked headlines, as on the many
// front pages that declare themselves articles.
func (t tree) isListing(root int) bool {
	var headlines int32
	t.visit(root, func(_ int, e *element) {
		if dom.IsHeading(e.node.DataAtom) && 2*e.total.link > e.total.text {
			headlines++
		}
	})
	return headlines >= 6 && t[root].total.prose < 2*paragraph*headlines
}

// isIn reports whether an element or one around it has one of the hints.
func (t tree) isIn(i int, hints hint) bool {
	for ; i > 0; i = t[i].parent {
		if t[i].hints&hints != 0 {
			return true
		}
	}
	return false
}
