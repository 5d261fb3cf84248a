package content

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// label is about the most text that a button or a menu entry has.
const label = 20

// isFurniture believes an element's name, unless it holds the title or the bulk
// of the page: wrappers are often named after the sidebar they make room for.
func (t tree) isFurniture(i, main int) bool {
	e, inMain := &t[i], t.holds(main, i)
	own, scope := e.total, t[main].total
	siteHeader := e.hints&isHeader != 0 && own.titles == 0 && (!inMain || 2*own.link > own.text) && !dom.IsHeading(e.node.DataAtom) && e.node.DataAtom != atom.A
	text := share(own.text, scope.text)
	switch {
	case e.hints&isFurniture == 0 && !siteHeader, t.holds(i, main), t.isEmbed(i):
		return false
	case !inMain:
		return true
	case own.titles > 0 && (text > 0.6 || (own.titles == scope.titles && own.prose > paragraph)):
		return false
	case e.hints&isEdge != 0:
		return text < 0.85 || own.prose == 0
	}
	return text < 0.2 || share(own.prose, scope.prose) < 0.5
}

// isEmbed reports whether an element only wraps a quotation, such as a post
// from a social network, whatever that has made its name.
func (t tree) isEmbed(i int) bool {
	for j := i; j < min(i+4, t[i].end); j++ {
		if t[j].node.DataAtom == atom.Blockquote {
			return share(t[j].total.text, t[i].total.text) > 0.9
		}
	}
	return false
}

func (e *element) isComments() bool { return e.hints&isComments != 0 && e.total.titles == 0 }

// isTablePart reports whether taking e away would shift or drop a table's data.
func (e *element) isTablePart() bool {
	tag := e.node.DataAtom
	return tag == atom.Td || tag == atom.Th || tag == atom.Tr
}

// strikeControls strikes buttons and forms. A button that opens a panel is that
// panel's heading, and a form with much text or a title is only a wrapper.
func (t tree) strikeControls(root int) {
	whole := t[root].total
	t.strike(root, pruned, func(_ int, e *element) bool {
		own, tag := e.total, e.node.DataAtom
		switch {
		case e.hints&isControl == 0, own.titles > 0, own.images > 0, own.prose >= paragraph/3, share(own.text, whole.text) > 0.3:
			return false
		case tag == atom.Form:
			return own.text < paragraph
		case tag == atom.A, dom.HasAttr(e.node, "aria-expanded"):
			return own.text <= label
		}
		return e.hints&isPanel == 0 && !dom.IsHeading(e.node.Parent.DataAtom) && !e.isTablePart()
	})
}

// strikeMinor strikes what has one of the hints and is not the bulk of root.
// A picture outlives the caption that its wrapper is named after.
func (t tree) strikeMinor(root int, hints hint) {
	whole := t[root].total
	t.strike(root, pruned, func(_ int, e *element) bool {
		found := e.hints & hints
		if found == 0 || (found == isCaption && e.total.images > 0) || e.total.titles > 0 || e.isTablePart() || e.isInSentence() {
			return false
		}
		return share(e.total.prose, whole.prose) < 0.5
	})
}

// isInSentence reports whether e is a few words of a paragraph, such as a name
// or a date, without which that would not read.
func (e *element) isInSentence() bool {
	return e.node.Parent.DataAtom == atom.P && e.node.PrevSibling != nil && e.node.NextSibling != nil && e.total.text <= 2*label
}

// strikeTeasers strikes the lines of an article that are only links to others.
func (t tree) strikeTeasers(root int) {
	if whole := t[root].total; share(whole.link, whole.text) > 0.3 {
		return
	}
	t.strike(root, pruned, func(_ int, e *element) bool {
		if tag := e.node.DataAtom; !dom.IsBlock(tag) || tag == atom.Li || e.isTablePart() || e.total.titles > 0 || e.isSelfLink() {
			return false
		}
		return e.total.link > label && share(e.total.link, e.total.text) > 0.75
	})
}

// isSelfLink reports whether e is a heading that links to its own section.
func (e *element) isSelfLink() bool {
	if !dom.IsHeading(e.node.DataAtom) {
		return false
	}
	a := dom.Find(e.node, atom.A)
	return a != nil && strings.HasPrefix(dom.Attr(a, "href"), "#")
}
