// Package render writes a page's nodes as markdown, plain text or clean HTML.
//
// All three start from the tree that [Clean] builds, which has only
// paragraphs, headings, lists, quotes, code, rectangular tables and inline
// marks, with white space collapsed, URLs absolute and nothing empty.
package render

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// maxNesting caps lists and quotes inside one another. Each level indents
// every line below it, so without a cap output could dwarf input.
const maxNesting = 24

// Clean returns a new tree with the readable content of roots.
func Clean(base dom.Base, roots ...*html.Node) *html.Node {
	out := dom.Element(atom.Div)
	b := builder{base: base, block: out, lineTag: atom.P}
	for _, root := range roots {
		b.node(root)
		b.endLine()
	}
	joinTexts(out)
	return out
}

// builder opens a line and its marks only when there is text to put in them.
// That is how a link around a whole card becomes a link in each of its lines.
type builder struct {
	base    dom.Base
	block   *html.Node // where lines go
	lineTag atom.Atom  // what the next line is: a paragraph or a heading
	inCell  bool       // block is a table cell, whose lines are parted by <br>
	nesting int

	tip    *html.Node // the open line, or the innermost open mark in it
	marks  []mark
	opened int // how many of marks are open
	text   []byte
	space  bool   // a space is due before the next word
	breaks int    // so many <br> are due
	image  string // the last picture, if no text has come since
}

type mark struct {
	tag  atom.Atom
	href string
}

func (b *builder) children(n *html.Node) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		b.node(c)
	}
}

func (b *builder) node(n *html.Node) {
	switch {
	case n.Type == html.TextNode:
		b.words(n.Data)
	case n.Type == html.CommentNode, dom.IsMute(n.DataAtom):
	case dom.IsBlock(n.DataAtom):
		b.endLine()
		b.blockElement(n)
		b.endLine()
	default:
		b.inlineElement(n)
	}
}

func (b *builder) blockElement(n *html.Node) {
	switch tag := n.DataAtom; {
	case b.inCell:
		b.children(n)
	case dom.IsHeading(tag):
		outer := b.lineTag
		b.lineTag = tag
		b.children(n)
		b.endLine()
		b.lineTag = outer
	case tag == atom.Pre:
		b.codeBlock(n)
	case tag == atom.Table && isDataTable(n):
		b.table(n)
	case tag == atom.Hr && b.block.LastChild != nil && b.block.LastChild.DataAtom != atom.Hr:
		b.block.AppendChild(dom.Element(atom.Hr))
	case (tag == atom.Ul || tag == atom.Ol || tag == atom.Menu) && b.nesting < maxNesting:
		b.list(n)
	case tag == atom.Blockquote && b.nesting < maxNesting:
		quote := dom.Element(atom.Blockquote)
		b.within(quote, func() { b.children(n) })
		adopt(b.block, quote)
	default:
		b.children(n)
	}
}

func (b *builder) inlineElement(n *html.Node) {
	switch n.DataAtom {
	case atom.Br:
		b.breaks++
	case atom.Img:
		b.picture(n)
	case atom.A:
		b.link(n)
	case atom.B, atom.Strong:
		b.marked(n, mark{tag: atom.Strong})
	case atom.I, atom.Em:
		b.marked(n, mark{tag: atom.Em})
	case atom.S, atom.Del, atom.Strike:
		b.marked(n, mark{tag: atom.Del})
	case atom.Code, atom.Kbd, atom.Samp, atom.Tt:
		b.marked(n, mark{tag: atom.Code})
	case atom.Sup:
		// Ten to the sixth must not become 106.
		if last := len(b.text) - 1; last >= 0 && !b.space && '0' <= b.text[last] && b.text[last] <= '9' && isExponent(n) {
			b.words("^")
		}
		b.children(n)
	case atom.Button, atom.Label:
		b.space = true
		b.children(n)
		b.space = true
	default:
		b.partSiblings(n)
		b.children(n)
	}
}

func isExponent(sup *html.Node) bool {
	text := sup.FirstChild
	return text != nil && text.Type == html.TextNode && strings.Trim(text.Data, "-−+0123456789") == ""
}

// partSiblings puts a space between two elements that touch, where a style
// sheet is all that keeps "Price" and "Sold out" from being one word.
func (b *builder) partSiblings(n *html.Node) {
	prev := n.PrevSibling
	if prev == nil || prev.Type != html.ElementNode || len(b.text) == 0 || b.has(atom.Code) {
		return
	}
	first := n.FirstChild
	for first != nil && first.Type != html.TextNode {
		first = first.FirstChild
	}
	if first == nil || first.Data == "" || n.DataAtom == atom.Sub {
		return
	}
	last, next := b.text[len(b.text)-1], first.Data[0]
	if 'a' <= last && last <= 'z' && ('A' <= next && next <= 'Z' || '0' <= next && next <= '9' || next == '$') {
		b.space = true
	}
}

// within sends the lines that fill makes to block.
func (b *builder) within(block *html.Node, fill func()) {
	outer := b.block
	b.block = block
	b.nesting++
	fill()
	b.endLine()
	b.nesting--
	b.block = outer
}

func adopt(parent, child *html.Node) {
	if child.FirstChild != nil {
		parent.AppendChild(child)
	}
}

func (b *builder) list(n *html.Node) {
	list := dom.Element(atom.Ul)
	if n.DataAtom == atom.Ol {
		list = dom.Element(atom.Ol)
		if start, err := strconv.ParseUint(dom.Attr(n, "start"), 10, 24); err == nil {
			list = dom.Element(atom.Ol, "start", strconv.FormatUint(start, 10))
		}
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.TextNode && strings.TrimSpace(c.Data) == "" {
			continue
		}
		// A list straight inside a list belongs to the item before it.
		if (c.DataAtom == atom.Ul || c.DataAtom == atom.Ol) && list.LastChild != nil {
			b.within(list.LastChild, func() { b.node(c) })
			continue
		}
		item := dom.Element(atom.Li)
		b.within(item, func() { b.node(c) })
		adopt(list, item)
	}
	for item := range list.ChildNodes() {
		tighten(item)
	}
	adopt(b.block, list)
}

// tighten unwraps an item's paragraph if it is the only one.
func tighten(item *html.Node) {
	p := item.FirstChild
	if next := p.NextSibling; p.DataAtom != atom.P || (next != nil && next.DataAtom != atom.Ul && next.DataAtom != atom.Ol) {
		return
	}
	for c := p.FirstChild; c != nil; c = p.FirstChild {
		p.RemoveChild(c)
		item.InsertBefore(c, p)
	}
	item.RemoveChild(p)
}

func (b *builder) link(n *html.Node) {
	ref := dom.Attr(n, "href")
	if strings.HasPrefix(ref, "#") && isPermalink(n) {
		return
	}
	b.partSiblings(n)
	if href := b.base.Resolve(ref); href != "" && ref != "#" {
		b.marked(n, mark{tag: atom.A, href: href})
		return
	}
	b.children(n)
}

// isPermalink reports whether a link is only the sign beside a heading.
func isPermalink(a *html.Node) bool {
	switch dom.Text(a) {
	case "#", "¶", "§", "🔗", "\u200b":
		return true
	}
	return false
}

func (b *builder) picture(img *html.Node) {
	src, _ := b.base.Image(img)
	// A lazy image is often followed by itself in <noscript>.
	if src == "" || src == b.image {
		return
	}
	b.open()
	b.flush()
	b.tip.AppendChild(dom.Element(atom.Img, "src", src, "alt", dom.OneLine(dom.Attr(img, "alt"))))
	b.image = src
}
