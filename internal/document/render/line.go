package render

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// words adds text to the line, with its white space collapsed.
func (b *builder) words(s string) {
	start, opened := 0, false
	put := func(word string) {
		if word == "" {
			return
		}
		if !opened {
			b.open()
			opened, b.image = true, ""
		} else if b.space {
			b.text, b.space = append(b.text, ' '), false
		}
		b.text = append(b.text, word...)
	}
	for i := 0; i < len(s); {
		size, isSpace := blank(s[i:])
		if size == 0 {
			i++
			continue
		}
		put(s[start:i])
		b.space = b.space || isSpace
		i += size
		start = i
	}
	put(s[start:])
}

// blank returns the size of the space or invisible character that s starts
// with, or 0.
func blank(s string) (size int, isSpace bool) {
	switch c := s[0]; {
	case c <= ' ':
		return 1, true
	case c < 0xC2:
		return 0, false
	case strings.HasPrefix(s, "\u00a0"):
		return 2, true
	case strings.HasPrefix(s, "\u00ad"):
		return 2, false
	case strings.HasPrefix(s, "\u200b"), strings.HasPrefix(s, "\ufeff"):
		return 3, false
	}
	return 0, false
}

// open readies the line for more: it writes the break or space that is due,
// and opens the marks that are not open yet.
func (b *builder) open() {
	if b.breaks > 1 && !b.inCell {
		b.endLine()
	}
	switch {
	case b.tip == nil && b.inCell:
		b.tip = b.block
		if b.tip.FirstChild != nil {
			b.tip.AppendChild(b.element(atom.Br))
		}
	case b.tip == nil:
		b.tip = b.element(b.lineTag)
		b.block.AppendChild(b.tip)
	case b.breaks > 0 && b.lineTag == atom.P:
		b.closeMarks(0)
		b.flush()
		b.tip.AppendChild(b.element(atom.Br))
	case b.space || b.breaks > 0:
		b.text = append(b.text, ' ')
	}
	b.space, b.breaks = false, 0
	if b.box != "" {
		b.flush()
		box := b.element(atom.Span, "class", taskClass)
		box.AppendChild(b.textNode(b.box))
		b.tip.AppendChild(box)
		b.text, b.box = append(b.text, ' '), ""
	}
	for ; b.opened < len(b.marks); b.opened++ {
		b.flush()
		m := b.marks[b.opened]
		if last := b.tip.LastChild; last != nil && last.DataAtom == m.tag && len(last.Attr) < 2 && dom.Attr(last, "href") == m.href {
			b.tip = last
			continue
		}
		n := b.element(m.tag)
		if m.tag == atom.A {
			n.Attr = []html.Attribute{{Key: "href", Val: m.href}}
			b.spend(len(m.href))
		}
		b.tip.AppendChild(n)
		b.tip = n
	}
}

// leaf adds an element that holds only text to the line.
func (b *builder) leaf(n *html.Node, text string) {
	b.open()
	b.flush()
	n.AppendChild(b.textNode(text))
	b.tip.AppendChild(n)
	b.image = ""
}

// flush turns the text gathered so far into a node.
func (b *builder) flush() {
	if len(b.text) > 0 {
		b.tip.AppendChild(b.textNode(string(b.text)))
		b.text = b.text[:0]
	}
}

func (b *builder) closeMarks(keep int) {
	for ; b.opened > keep; b.opened-- {
		b.flush()
		b.tip = b.tip.Parent
	}
}

func (b *builder) endLine() {
	b.closeMarks(0)
	b.flush()
	b.tip, b.space, b.breaks = nil, false, 0
}

// joinTexts makes one node of each run of text nodes, which marks that touch
// leave behind. The markdown library would do so in quadratic time.
func joinTexts(root *html.Node) {
	for n := range dom.All(root) {
		if n.Type != html.TextNode || n.NextSibling == nil || n.NextSibling.Type != html.TextNode {
			continue
		}
		text := []byte(n.Data)
		for next := n.NextSibling; next != nil && next.Type == html.TextNode; next = n.NextSibling {
			text = append(text, next.Data...)
			dom.Detach(next)
		}
		n.Data = string(text)
	}
}

func (b *builder) has(tag atom.Atom) bool {
	for _, m := range b.marks {
		if m.tag == tag {
			return true
		}
	}
	return false
}

// marked adds the children of n under m. Markdown has no mark inside code or
// inside its own kind.
func (b *builder) marked(n *html.Node, m mark) {
	if b.has(m.tag) || b.has(atom.Code) {
		b.children(n)
		return
	}
	b.marks = append(b.marks, m)
	b.children(n)
	b.marks = b.marks[:len(b.marks)-1]
	b.closeMarks(len(b.marks))
}
