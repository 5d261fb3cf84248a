package content

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// isQuestion reports whether a control is the heading of the panel that it opens.
func (t tree) isQuestion(e *element) bool {
	if e.total.text == 0 || e.total.text > paragraph {
		return false
	}
	parent := &t[e.parent]
	if tag := parent.tag(); dom.IsHeading(tag) || tag == atom.Dt || tag == atom.Summary || e.total.headings > 0 {
		return true
	}
	return e.hints&isOpener != 0 && (e.total.text > label || (e.hints|parent.hints)&isPanel != 0 && e.total.text > label/2 || asks(e.node))
}

func asks(n *html.Node) bool {
	text, _ := dom.ShortText(n, 2*paragraph)
	return strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？")
}

// isAnswer reports whether a hidden element follows the question that opens it.
func (t tree) isAnswer(i int) bool {
	e, near := &t[i], t.neighbours(i)
	if e.total.text == 0 || e.total.fields > 0 || len(near) == 0 || near[0] > i {
		return false
	}
	before := &t[near[0]]
	opens := before.tag() == atom.Button && before.hints&isPanel != 0 && 2*e.total.link < e.total.text
	return e.tag() == atom.Dd || before.fate == kept && (opens || asks(before.node))
}

// isPartOfText reports whether an element that looks like furniture is a
// callout, a note or a section of the text around it.
func (p *page) isPartOfText(i int) bool {
	e := &p.tree[i]
	if e.total.text == 0 && e.total.exhibits == 0 {
		return false
	}
	switch links := share(e.total.link, e.total.text); {
	case !dom.IsBlock(e.tag()): // what a screen reader is told of an icon that fills a cell
		cell := &p.tree[p.blockOf(i)]
		return cell.tag() == atom.Td && cell.total.text == e.total.text && e.total.link == 0 && e.total.text <= label
	case e.hints&isCallout != 0 && e.hints&namedFurniture == 0:
		return e.tag() != atom.Nav && e.tag() != atom.Dialog && links < 0.9
	case links > 0.5:
		return false
	case e.hints&namedByID != 0 && p.isSection(i):
		return true
	case e.hints&(isComments|isOverlay) == 0 && links < 0.25 && e.total.prose > 0 && e.tag() == atom.Section && p.isSection(i):
		return true
	case e.hints&isComments != 0, e.hints&isOverlay != 0, e.total.fields > 0, e.tag() == atom.Nav:
		return false
	case e.tag() == atom.Aside && dom.Find(e.node, atom.Blockquote) != nil: // it quotes what stands elsewhere
		return false
	case e.tag() == atom.Aside && p.genre != Article:
		return e.total.prose > 0 && share(e.total.link, e.total.text) < 0.2 && p.isAmongParagraphs(i) && !p.isRepeated(e)
	}
	return e.total.link == 0 && (e.total.prose > 0 || e.total.exhibits > 0 && e.total.text > 0) && p.isAmongParagraphs(i) && !p.isRepeated(e)
}

// isSection reports whether an element starts with a heading, and is either
// classed as a section or followed or preceded by another like it. The id of
// such an element is made from its heading, which may say anything.
func (p *page) isSection(i int) bool {
	e := &p.tree[i]
	heading := p.openingHeading(i)
	if heading == 0 || e.total.fields > e.total.exhibits {
		return false
	}
	if class := dom.Attr(e.node, "class"); strings.HasPrefix(class, "sect") || strings.Contains(class, " section") {
		return true
	}
	id := letters(nil).add(cmp.Or(dom.Attr(e.node, "id"), dom.Attr(e.node, "class")))
	if !bytes.Contains(p.textOf(&p.tree[heading]), id) {
		return false
	}
	for _, j := range p.neighbours(i) {
		other := p.openingHeading(j)
		if other > 0 && p.tree[other].tag() == p.tree[heading].tag() &&
			p.tree[j].hints&(isFurniture|isComments) == 0 {
			return true
		}
	}
	return e.hints&isComments == 0 && p.isAmongParagraphs(i)
}

// openingHeading returns the heading that an element's text starts with, or 0.
func (t tree) openingHeading(i int) int {
	for j := i + 1; j < min(i+6, t[i].end) && t[j].from == t[i].from; j++ {
		if t[j].own.headings > 0 {
			return j
		}
	}
	return 0
}

// neighbours returns the siblings just before and after an element.
func (t tree) neighbours(i int) (found []int) {
	before := i - 1
	for before > t[i].parent && t[before].parent != t[i].parent {
		before = t[before].parent
	}
	if before > t[i].parent {
		found = append(found, before)
	}
	if after := t[i].end; after < t[t[i].parent].end {
		found = append(found, after)
	}
	return found
}

// isAmongParagraphs reports whether an element stands in running text, with more of that after it.
func (t tree) isAmongParagraphs(i int) bool {
	near := t.neighbours(i)
	isText := func(j int) bool {
		return t[j].hints&isFurniture == 0 && (t[j].tag() == atom.P && t[j].own.prose > 0 || t[j].tag() == atom.Pre)
	}
	isFlow := func(j int) bool {
		tag := t[j].tag()
		return isText(j) || dom.IsHeading(tag) || tag == atom.Ul || tag == atom.Ol || tag == atom.Table
	}
	return len(near) == 2 && isFlow(near[0]) && isFlow(near[1]) && (isText(near[0]) || isText(near[1]))
}

// isRepeated reports whether an element's text stands nearby too, as that of a pull quote does.
func (p *page) isRepeated(e *element) bool {
	const reach = 8 << 10
	text := p.textOf(e)
	text = text[max(len(text)-probe, 0):]
	return bytes.Contains(p.letters[max(e.from-reach, 0):e.from], text) ||
		bytes.Contains(p.letters[e.to:min(int(e.to)+reach, len(p.letters))], text)
}

// notes chooses the notes that the content points to and lacks, wherever they stand.
func (t tree) notes(root int) (found []int) {
	wanted := map[string]bool{}
	t.visit(root, func(_ int, e *element) {
		if e.tag() == atom.A && t.isNoteMark(e) {
			wanted[dom.Attr(e.node, "href")[1:]] = true
		}
	})
	for i := root; i < len(t) && len(wanted) > 0; i++ {
		if !wanted[dom.Attr(t[i].node, "id")] && (t[i].tag() != atom.A || !wanted[dom.Attr(t[i].node, "name")]) {
			continue
		}
		note := i
		if t[i].total.text <= label/2 {
			note = t.blockOf(i)
		}
		if list := t[note].parent; note > 0 && t[note].tag() == atom.Li {
			note = list
		}
		if e := &t[note]; !t.holds(note, root) && !t.isGiven(note) && e.total.fields == 0 && e.hints&isComments == 0 {
			e.fate, e.chosen = kept, true
			if !t.holds(root, note) || t.isStruck(e.parent) {
				found = append(found, note)
			}
		}
	}
	return slices.Compact(found)
}

// isNoteMark reports whether a link is the number or the sign of a note.
func (t tree) isNoteMark(a *element) bool {
	href := dom.Attr(a.node, "href")
	if a.total.text == 0 || a.total.text > 6 || len(href) < 2 || href[0] != '#' {
		return false
	}
	first := a.node.FirstChild
	return t[a.parent].tag() == atom.Sup || first.DataAtom == atom.Sup || strings.HasPrefix(first.Data, "[") || a.hints&isCallout != 0 ||
		strings.Contains(href, "fn") || strings.Contains(href, "note")
}
