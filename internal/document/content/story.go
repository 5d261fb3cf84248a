package content

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// story returns the smallest element around the headline that has a text of its
// own, or 0. However short, the text that the page describes itself by is one.
func (p *page) story() int {
	t := p.tree
	if p.head == 0 {
		return 0
	}
	short := 0
	for i := t[p.head].parent; i > 0; i = t[i].parent {
		prose := t[i].total.prose - t[p.head].total.prose
		if prose >= 2*paragraph || (p.start > 0 && t.holds(i, p.start) && prose >= sentence) {
			return i
		}
		if prose >= sentence {
			short = i
		}
	}
	return short
}

// strikeItems strikes the teasers and comments that no name gives away: runs of
// like elements after the story, each a little text with a link or a picture.
// After a short text with no date, they are taken for what it introduces,
// unless they have a heading of their own.
func (p *page) strikeItems(story int, dated bool) {
	t := p.tree
	short, headed := t[story].total.prose < 2*paragraph, false
	counted := map[int]bool{}
	t.strike(0, pruned, func(i int, e *element) bool {
		headed = headed || (i > max(p.head, p.start) && e.own.headings > 0 && e.total.link == 0)
		if short && !dated && !headed {
			return false
		}
		if t.holds(i, story) || t.holds(i, p.start) || t.holds(i, p.head) || e.total.prose == 0 {
			return false
		}
		isTeaser := t.isTeaser(i)
		if !isTeaser && (short || t.holds(story, i) || !t.isMessage(i)) {
			return false
		}
		many, known := counted[e.parent]
		if !known {
			many = t.countItems(e.parent, i, isTeaser) >= 3
			counted[e.parent] = many
		}
		return many
	})
}

func (t tree) countItems(parent, like int, teasers bool) (items int) {
	for j := parent + 1; j < t[parent].end; j = t[j].end {
		if t[j].tag() == t[like].tag() && (teasers && t.isTeaser(j) || !teasers && t.isMessage(j)) {
			items++
		}
	}
	return items
}

func isItemTag(tag atom.Atom) bool {
	return tag == atom.Div || tag == atom.Li || tag == atom.Article || tag == atom.A || tag == atom.Dl || tag == atom.Section
}

// isTeaser reports whether an element is a few lines that stand for another
// page: under a heading that is a link, or breaking off.
func (t tree) isTeaser(i int) bool {
	e := &t[i]
	if !isItemTag(e.tag()) || e.total.prose > 2*paragraph || e.total.headings > 2 || e.total.exhibits > 0 || e.end-i > 60 {
		return false
	}
	for j := i; j < e.end; j++ {
		if c := &t[j]; c.own.headings > 0 && 2*c.total.link > c.total.text && !c.isSelfLink() {
			return true
		}
		if t[j].own.prose > 0 && (e.total.images > 0 || e.total.link > 0) {
			text, _ := dom.ShortText(t[j].node, 4*paragraph)
			text = strings.TrimRight(text, "]) ")
			if strings.HasSuffix(text, "…") || strings.HasSuffix(text, "...") {
				return true
			}
		}
	}
	return false
}

// isMessage reports whether an element is some text with a name or a time of day before or after it.
func (t tree) isMessage(i int) bool {
	e := &t[i]
	if !isItemTag(e.tag()) || e.total.exhibits > 0 {
		return false
	}
	dated := false
	for j := i + 1; j < min(e.end, i+40); j++ {
		c := &t[j]
		if tag := c.tag(); tag == atom.H2 || tag == atom.H3 {
			return false
		}
		if c.own.text > 0 && c.total.text <= 2*label && !dated {
			text, _ := dom.ShortText(c.node, 8*label)
			dated = c.tag() == atom.Time || hasTimeOfDay(text)
		}
	}
	return dated
}

func hasTimeOfDay(text string) bool {
	i := strings.IndexByte(text, ':')
	return i > 0 && i+2 < len(text) && strings.Trim(text[i-1:i]+text[i+1:i+3], "0123456789") == ""
}

// maxLeadElements is how far after the headline its text is looked for.
const maxLeadElements = 1000

// leads chooses the paragraphs between the headline and root, such as a standfirst.
func (p *page) leads(root int) (found []int) {
	t := p.tree
	if p.head == 0 || p.head >= root {
		return nil
	}
	for i := t[p.head].end; i < min(root, p.head+maxLeadElements); i++ {
		e := &t[i]
		switch {
		case t.holds(i, root):
		case e.fate != kept, e.hints&(isTrim|isCaption) != 0 && e.hints&isLead == 0 && !t.holds(i, p.start), e.tag() == atom.Figure,
			e.isPicture() && !t.holds(i, p.start), e.hints&isReview != 0 && !t.holds(i, p.start) && i > p.head+maxStandfirstDistance,
			p.genre != Article && t.likeSiblings(i) > 2:
			i = e.end - 1
		case e.own.prose >= sentence*3/4, i == p.start, p.genre == Article && e.total.prose >= 2*paragraph && 4*e.total.link < e.total.text:
			if !t.isStruck(i) {
				e.chosen, found = true, append(found, i)
			}
			i = e.end - 1
		}
	}
	return found
}

// strikeTeasers strikes the lines of an article that are only links to others,
// with or without a few words to announce them.
func (t tree) strikeTeasers(root int) {
	if whole := t[root].total; share(whole.link, whole.text) > 0.3 {
		return
	}
	t.strike(root, pruned, func(i int, e *element) bool {
		if tag := e.tag(); !dom.IsBlock(tag) || tag == atom.Li || e.isTablePart() || e.total.titles+e.total.exhibits > 0 || e.isSelfLink() {
			return false
		}
		if e.total.link <= label || t.isIn(i, isCallout) {
			return false
		}
		return share(e.total.link, e.total.text) > 0.75 || (e.total.text-e.total.link <= label && t.announcesLink(i))
	})
}

// announcesLink reports whether an element is words and a colon, and then a link.
func (t tree) announcesLink(i int) bool {
	text, _ := dom.ShortText(t[i].node, 2*paragraph)
	before, _, ok := strings.Cut(text, ":")
	return ok && len(before) <= 3*label/2
}

// strikeLeftovers strikes the headings and labels of an article whose matter has
// been struck, and the fragments after its last sentence.
func (t tree) strikeLeftovers(root int) {
	var lines []int // the blocks with text of their own, struck or not
	for i := root + 1; i < t[root].end; i++ {
		e := &t[i]
		whole := e.fate != kept || e.tag() == atom.P || e.own.headings > 0 || e.tag() == atom.Ul || e.tag() == atom.Ol ||
			e.tag() == atom.Table || e.tag() == atom.Details || e.tag() == atom.Pre || e.tag() == atom.Blockquote || e.tag() == atom.Dl
		if (whole || e.own.text > 0 || e.own.exhibits+e.own.images > 0) && (e.to > e.from || e.total.images+e.total.exhibits > 0) {
			lines = append(lines, i)
			i = e.end - 1
		}
	}
	atEnd, afterStruck := true, false
	room := min(t[root].total.text/8, 3*paragraph) // a poem is all fragments
	for _, i := range slices.Backward(lines) {
		e := &t[i]
		switch {
		case e.fate == pruned:
			afterStruck = afterStruck || e.total.link > 0
		case e.fate == hidden, e.total.text == 0:
		case !dom.IsBlock(e.tag()) && t[t.blockOf(i)].own.prose > 0:
			atEnd, afterStruck = false, false
		case atEnd && e.total.text <= room && !t.isIn(i, isPanel|isCallout) && (e.isFragment() || t.isSignOff(i)):
			e.fate, room = pruned, room-e.total.text
		case afterStruck && e.total.text <= 2*label && e.total.titles == 0 && e.endsInColon():
			e.fate = pruned
		default:
			atEnd, afterStruck = false, false
		}
	}
	t.sum()
}

// isFragment reports whether a line at the end of a text is no sentence of it.
func (e *element) isFragment() bool {
	switch e.tag() {
	case atom.Ul, atom.Ol, atom.Dl, atom.Table, atom.Pre, atom.Blockquote, atom.Details:
		return false
	}
	if e.total.exhibits > 0 || (e.total.text > 3*label && e.total.link < e.total.text) {
		return false
	}
	text, _ := dom.ShortText(e.node, 4*paragraph)
	text = strings.TrimRight(text, `"'”“’»«) `)
	if e.own.headings > 0 || 2*e.total.link > e.total.text {
		return true
	}
	if strings.TrimRight(text, ".!。！") != text || strings.ContainsAny(text, `\$=`) { // a sentence or a formula
		return false
	}
	return e.tag() != atom.P || e.total.link > 0 || strings.ContainsAny(text, "/©|") || namesSource.MatchString(text)
}

var namesSource = regexp.MustCompile(`(?i)^\W*(?:sources?|quellen?|fuente|fonte|bron|źródło|text|auth?or\w*|redaktion) ?:`)

// isSignOff reports whether a last paragraph is the publisher's: in italics, with a link.
func (t tree) isSignOff(i int) bool {
	e := &t[i]
	if e.tag() != atom.P || e.total.link == 0 {
		return false
	}
	italic := e.total.link
	for j := i + 1; j < e.end; j++ {
		if tag := t[j].tag(); tag == atom.Em || tag == atom.I {
			italic, j = italic+t[j].total.text-t[j].total.link, t[j].end-1
		}
	}
	return italic > e.total.link && share(italic, e.total.text) > 0.9
}

func (e *element) endsInColon() bool {
	text, _ := dom.ShortText(e.node, paragraph)
	return strings.HasSuffix(text, ":")
}

// isSelfLink reports whether e is a heading that links to its own section.
func (e *element) isSelfLink() bool {
	if !dom.IsHeading(e.tag()) {
		return false
	}
	a := dom.Find(e.node, atom.A)
	return a != nil && strings.HasPrefix(dom.Attr(a, "href"), "#")
}
