package content

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// maxStandfirstDistance is how many elements after its headline an article's summary stands, at most.
const maxStandfirstDistance = 100

// isFurniture believes an element's name, unless it holds the title or the bulk
// of the page: wrappers are often named after the sidebar they make room for.
func (p *page) isFurniture(i, main int) bool {
	t := p.tree
	e, inMain := &t[i], t.holds(main, i)
	own, scope := e.total, t[main].total
	siteHeader := e.hints&(isHeader|isPanel) == isHeader && own.titles == 0 && (!inMain || 2*own.link > own.text) &&
		!dom.IsHeading(e.tag()) && e.tag() != atom.A
	text := share(own.text, scope.text)
	switch {
	case e.hints&isFurniture == 0 && !siteHeader, t.holds(i, main), t.isEmbed(i), p.holdsStory(i):
		return false
	case !inMain:
		return true
	case p.isPartOfText(i):
		return false
	case own.titles > 0 && (text > 0.6 || (own.titles == scope.titles && own.prose > paragraph)):
		return false
	case e.hints&isEdge != 0:
		return text < 0.85 || own.prose == 0
	}
	return text < 0.2 || share(own.prose, scope.prose) < 0.5
}

// holdsStory reports whether an element has the headline and some text, or the
// text under the headline that the page describes itself by.
func (p *page) holdsStory(i int) bool {
	e := &p.tree[i]
	if p.head == 0 || e.hints&isOverlay != 0 && e.total.prose < paragraph {
		return false
	}
	if p.holds(i, p.head) {
		return p.holds(i, p.start) || e.total.prose-p.tree[p.head].total.prose >= paragraph && 2*e.total.link < e.total.text
	}
	return p.holds(i, p.start) && p.start < p.head+maxStandfirstDistance && 2*e.total.link < e.total.text && e.total.fields == 0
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
		case tag == atom.Form && own.titles == 0 && share(own.text, whole.text) < 0.3 && dom.Find(e.node, atom.Textarea) != nil:
			return true
		case e.hints&isControl == 0, own.titles > 0, own.images > 0, own.prose >= paragraph/3, share(own.text, whole.text) > 0.3:
			return false
		case tag != atom.Form && t.isQuestion(e), isTask(e):
			return false
		case tag == atom.Form:
			return own.text < paragraph
		case tag == atom.A, dom.HasAttr(e.node, "aria-expanded"):
			return own.text <= label
		}
		return e.hints&isPanel == 0 && !dom.IsHeading(e.node.Parent.DataAtom) && !e.isTablePart()
	})
}

// strikeActions strikes the links, such as "Details" and "Compare", that stand by
// themselves in every card or message and lead nowhere that another link does not.
func (p *page) strikeActions(root int) {
	const often = 4
	t := p.tree
	var links []int
	texts, targets := map[string]int{}, map[string]int{}
	t.visit(root, func(i int, e *element) {
		if e.tag() != atom.A {
			return
		}
		line := &t[t.blockOf(i)]
		if e.total.text > 3 && e.total.text <= 3*label/2 && line.own.prose == 0 && line.own.headings == 0 && !line.isTablePart() {
			links = append(links, i)
			texts[string(p.textOf(e))]++
		}
	})
	if len(links) < often {
		return
	}
	isAction := func(e *element) bool { return texts[string(p.textOf(e))] >= often }
	t.visit(root, func(_ int, e *element) {
		if e.tag() == atom.A && e.total.text > 0 && !isAction(e) {
			targets[dom.Attr(e.node, "href")]++
		}
	})
	for _, i := range links {
		href := dom.Attr(t[i].node, "href")
		if isAction(&t[i]) && (targets[href] > 0 || href == "" || href == "#" || strings.HasPrefix(href, "javascript:")) {
			t[i].fate = pruned
		}
	}
	t.sum()
}

// isTask reports whether a label is that of a box in a list of tasks.
func isTask(e *element) bool {
	if e.tag() != atom.Label || e.total.fields != 1 {
		return false
	}
	box := dom.Find(e.node, atom.Input)
	class := dom.Attr(e.node, "class") + dom.Attr(e.node.Parent, "class")
	return box != nil && (dom.HasAttr(box, "disabled") || strings.Contains(class, "task") || strings.Contains(class, "todo"))
}

// strikeMinor strikes what has one of the hints and is not the bulk of root.
// A picture outlives the caption that its wrapper is named after.
func (p *page) strikeMinor(root int, hints hint) {
	whole := p.tree[root].total
	p.strike(root, pruned, func(i int, e *element) bool {
		found := e.hints & hints
		if found == 0 && hints&isCaption != 0 && e.total.images == 0 && dom.IsBlock(e.tag()) && p.tree[e.parent].isPicture() {
			found = isCaption
		}
		if found == 0 || (found == isCaption && e.total.images > 0) || e.total.titles > 0 || e.isTablePart() || p.isInSentence(i) {
			return false
		}
		if e.hints&namedByID != 0 && p.isSection(i) || p.holds(i, p.start) && found != isCaption ||
			e.isStandfirst() && p.head > 0 && i < p.head+maxStandfirstDistance {
			return false
		}
		return share(e.total.prose, whole.prose) < 0.5
	})
}

// isPicture reports whether e is named as a picture, and has no more text than a caption.
func (e *element) isPicture() bool {
	return e.hints&(isImage|isCaption) != 0 && e.total.images > 0 && e.total.text < paragraph && e.total.headings+e.total.exhibits == 0
}

// isStandfirst tells an article's own teaser from those of others, which are links.
func (e *element) isStandfirst() bool {
	return e.hints&isLead != 0 && e.total.link == 0 && e.total.prose > 0 && e.total.images == 0
}

// isInSentence reports whether an element is, or starts with, a few words of a
// paragraph, such as a name or a date, without which that would not read.
func (t tree) isInSentence(i int) bool {
	e, block := &t[i], &t[t.blockOf(i)]
	if block.tag() != atom.P || e.from == block.from || e.to == block.to {
		return false
	}
	first := &t[min(i+1, e.end-1)]
	return e.total.text <= 2*label || (first.tag() == atom.A && first.from == e.from && first.total.text <= 2*label)
}
