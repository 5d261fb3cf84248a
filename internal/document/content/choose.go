package content

import (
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

// paragraph is about the prose of one. A page with less is not narrowed down.
const paragraph = 300

// choose strikes the furniture and returns the root of the main content.
func (t tree) choose(genre Genre) int {
	main := t.landmark()
	t.strike(0, pruned, func(i int, _ *element) bool { return t.isFurniture(i, main) })
	if genre == Thread || t.isMostlyComments(genre) {
		genre = Thread
	} else {
		t.strike(0, pruned, func(_ int, e *element) bool { return e.isComments() })
	}
	root := t.narrow(main, genre)
	t.strikeControls(root)
	switch {
	case genre == Thread:
		t.strikeMinor(root, isProfile)
	case genre == Product:
		t.strikeMinor(root, isReview)
	case genre == Article && t[root].total.prose > paragraph && !t.isListing(root):
		t.strikeMinor(root, isTrim|isCaption)
		t.strikeTeasers(root)
	}
	return root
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
func (t tree) isMostlyComments(genre Genre) bool {
	comments, after := 0, 0
	t.visit(0, func(i int, e *element) {
		if i >= after && e.isComments() {
			comments, after = comments+e.total.prose, e.end
		}
	})
	rest := t[0].total.prose - comments
	if rest < 500 {
		return comments > 2*rest
	}
	return genre == Unknown && comments > 8*rest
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
		return e.alike - 1
	}
	tag, class := e.node.DataAtom, dom.Attr(e.node, "class")
	if class != "" || tag == atom.Section || tag == atom.Article || tag == atom.Li {
		for j := e.parent + 1; j < t[e.parent].end; j = t[j].end {
			if s := &t[j]; j != i && s.fate == kept && s.total.prose > 0 && s.node.DataAtom == tag && dom.Attr(s.node, "class") == class {
				count++
			}
		}
	}
	e.alike = count + 1
	return count
}

// isListing reports whether root is a run of linked headlines, as on the many
// front pages that declare themselves articles.
func (t tree) isListing(root int) bool {
	headlines := 0
	t.visit(root, func(_ int, e *element) {
		if dom.IsHeading(e.node.DataAtom) && 2*e.total.link > e.total.text {
			headlines++
		}
	})
	return headlines >= 6 && t[root].total.prose < 2*paragraph*headlines
}
