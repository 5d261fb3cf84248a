// Package render writes a page's nodes as markdown, plain text or clean HTML.
//
// All three start from the tree that [Clean] builds, which has only
// paragraphs, headings, lists, quotes, code, rectangular tables and inline
// marks, with white space collapsed, URLs absolute and nothing empty.
package render

import (
	"context"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// maxNesting caps lists and quotes inside one another. Each level indents
// every line below it, so without a cap output could dwarf input.
const maxNesting = 16

// Options say how to read a page's nodes, and how much may be made of them.
type Options struct {
	Base dom.Base
	// HasTeX says that TeX in the page's text is typeset when a browser shows it.
	HasTeX bool
	// MaxBytes is about the most output, and MaxNodes the most nodes of the tree.
	MaxBytes, MaxNodes int
}

// Tree is the readable content of a page.
type Tree struct {
	Root *html.Node
	// Embeds are the other documents that the content shows, which stand in it as links.
	Embeds []dom.Embed
	// Cut reports that a limit was reached, so that the tree is only the content's start.
	Cut bool
}

// Clean returns a new tree with the readable content of roots. It stops when ctx ends.
func Clean(ctx context.Context, opts Options, roots ...*html.Node) (*Tree, error) {
	out := &Tree{Root: dom.Element(atom.Div)}
	b := builder{ctx: ctx, out: out, base: opts.Base, hasTeX: opts.HasTeX, block: out.Root, lineTag: atom.P}
	b.bytes, b.nodes = opts.MaxBytes, opts.MaxNodes
	for _, root := range roots {
		b.node(root)
		b.endLine()
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	joinTexts(out.Root)
	return out, nil
}

// builder opens a line and its marks only when there is text to put in them.
// That is how a link around a whole card becomes a link in each of its lines.
type builder struct {
	ctx    context.Context
	out    *Tree
	hasTeX bool
	// bytes and nodes are what is left of the limits.
	bytes, nodes int
	steps        int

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
	box    string // a task's box, which is due before the next word
	inItem bool   // block is, or is in, a list item
}

type mark struct {
	tag  atom.Atom
	href string
}

// stopped reports whether to go no further, because a limit is reached or the context has ended.
func (b *builder) stopped() bool {
	b.steps++
	if b.bytes < 0 || b.nodes < 0 || b.base.Spent() || (b.steps%256 == 0 && b.ctx.Err() != nil) {
		b.out.Cut = true
	}
	return b.out.Cut
}

// element returns a new element, and counts it with the indentation of a line.
func (b *builder) element(tag atom.Atom, attrs ...string) *html.Node {
	b.nodes -= 1 + len(attrs)/4
	b.bytes -= 4 + 4*b.nesting
	for _, attr := range attrs {
		b.spend(len(attr))
	}
	return dom.Element(tag, attrs...)
}

// textNode returns a new text node, and counts it.
func (b *builder) textNode(text string) *html.Node {
	b.nodes--
	b.spend(len(text))
	return dom.TextNode(text)
}

// spend counts bytes of output. Those deep in lists and quotes count for more,
// because each level copies them.
func (b *builder) spend(bytes int) { b.bytes -= bytes * (1 + b.nesting/4) }

func (b *builder) children(n *html.Node) {
	for c := n.FirstChild; c != nil && !b.out.Cut; c = c.NextSibling {
		b.node(c)
	}
}

func (b *builder) node(n *html.Node) {
	switch {
	case b.stopped():
	case n.Type == html.TextNode:
		b.prose(n)
	case dom.IsEmbed(n):
		b.embed(n)
	case n.Type == html.CommentNode, dom.IsMute(n.DataAtom), isGutter(n):
	case len(n.Attr) > 0 && b.attributeFormula(n):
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
		b.blockInCell(n)
	case dom.IsHeading(tag):
		outer := b.lineTag
		b.lineTag = tag
		b.children(n)
		b.endLine()
		b.lineTag = outer
	case tag == atom.Pre:
		b.codeBlock(n)
	case tag == atom.Table && isCodeTable(n):
		b.codeTable(n)
	case tag == atom.Table && isDataTable(n):
		b.table(n)
	case tag == atom.Hr && b.block.LastChild != nil && b.block.LastChild.DataAtom != atom.Hr:
		b.block.AppendChild(b.element(atom.Hr))
	case (tag == atom.Ul || tag == atom.Ol || tag == atom.Menu) && b.nesting < maxNesting:
		b.list(n)
	case tag == atom.Blockquote && b.nesting < maxNesting:
		quote := b.element(atom.Blockquote)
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
	case atom.Sup, atom.Sub:
		b.script(n)
	case atom.Rt:
		b.reading(n)
	case atom.Q:
		b.words("“")
		b.children(n)
		b.words("”")
	case atom.Math:
		b.formula(dom.Text(n), dom.Attr(n, "display") == "block")
	case atom.Input:
		b.checkbox(n)
	case atom.Button, atom.Label:
		b.space = true
		b.children(n)
		b.space = true
	default:
		if isRaised(n) {
			n.DataAtom = atom.Sup
			b.script(n)
			return
		}
		b.partSiblings(n)
		b.checkbox(n)
		b.children(n)
	}
}

// partSiblings puts a space between two elements that touch, where a style
// sheet is all that keeps "Price" and "Sold out" from being one word.
func (b *builder) partSiblings(n *html.Node) {
	prev := n.PrevSibling
	if prev == nil || prev.Type != html.ElementNode || len(b.text) == 0 || b.has(atom.Code) {
		return
	}
	first := n.FirstChild
	for depth := 0; depth < 16 && first != nil && first.Type != html.TextNode; depth++ {
		first = first.FirstChild
	}
	if first == nil || first.Type != html.TextNode || first.Data == "" {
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
	b.block, b.box = outer, ""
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
	defer func(outer bool) { b.inItem = outer }(b.inItem)
	b.inItem = true
	for c := n.FirstChild; c != nil && !b.stopped(); c = c.NextSibling {
		if c.Type == html.TextNode && strings.TrimSpace(c.Data) == "" {
			continue
		}
		// A list straight inside a list belongs to the item before it.
		if (c.DataAtom == atom.Ul || c.DataAtom == atom.Ol) && list.LastChild != nil {
			b.within(list.LastChild, func() { b.node(c) })
			continue
		}
		item := b.element(atom.Li)
		b.within(item, func() {
			b.checkbox(c)
			b.node(c)
		})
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
	switch text, _ := dom.ShortText(a, 200); text {
	case "#", "¶", "§", "🔗", "\u200b":
		return true
	}
	return false
}

func (b *builder) picture(img *html.Node) {
	if source := pictureFormula(img); source != "" {
		b.formula(source, false)
		return
	}
	src, _ := b.base.Image(img)
	// A lazy image is often followed by itself in <noscript>.
	if src == "" || src == b.image {
		return
	}
	b.open()
	b.flush()
	b.tip.AppendChild(b.element(atom.Img, "src", src, "alt", dom.OneLine(dom.Attr(img, "alt"))))
	b.image = src
}

// embed names another document by its address.
func (b *builder) embed(n *html.Node) {
	e, ok := b.base.Embed(n)
	if last := len(b.out.Embeds) - 1; ok && (last < 0 || b.out.Embeds[last].URL != e.URL) { // a lazy one is followed by itself
		b.out.Embeds = append(b.out.Embeds, e)
		b.space = true
		b.leaf(b.element(atom.A, "href", e.URL, "class", embedClass), e.Title)
		b.space = true
	}
	if n.DataAtom == atom.Object && !ok {
		b.children(n)
	}
}
