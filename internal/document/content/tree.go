// Package content finds what a page is there to say, and takes away the rest.
//
// It measures the text below every element once, strikes out what is hidden or
// is named as furniture, and then looks for the part of the page where the
// remaining prose is gathered. The choice is checked against what the page says
// of itself. No rule knows any particular site.
package content

import (
	"context"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// fate is what becomes of an element.
type fate uint8

const (
	kept fate = iota
	hidden
	pruned
)

// size is an amount of text. It is counted in bytes other than white space,
// which weighs a CJK character as the word that it nearly is.
type size struct {
	text  int32 // all of it
	link  int32 // the part inside links
	prose int32 // the part that is in sentences

	images, titles int32 // how many <img> and <h1> come with it
	headings       int32 // how many headings of any level
	fields         int32 // how many buttons and inputs
	exhibits       int32 // how many code blocks, header cells, formulas and embedded documents
}

func (s *size) add(o size) {
	s.text += o.text
	s.link += o.link
	s.prose += o.prose
	s.images += o.images
	s.titles += o.titles
	s.headings += o.headings
	s.fields += o.fields
	s.exhibits += o.exhibits
}

type element struct {
	node     *html.Node
	parent   int
	end      int   // the index after its last descendant
	chars    int32 // characters in its own text nodes, for the account of what was removed
	from, to int32 // where its text is in the page's letters
	alike    int32 // one more than likeSiblings, once that is known
	own      size
	total    size // own, and that of the descendants that are kept
	hints    hint
	fate     fate
	chosen   bool // it is one of the roots of the content
}

func (e *element) tag() atom.Atom { return e.node.DataAtom }

// tree is a page's elements in document order, so that an element's
// descendants are the ones from it up to its end.
type tree []element

// indexer builds a tree.
type indexer struct {
	ctx     context.Context
	tree    tree
	letters letters
	ended   bool
}

// index returns the tree of body, and the letters of its text. If ctx ends, they are only the start.
func index(ctx context.Context, body *html.Node) (tree, letters) {
	count, text := 1, 0
	for n := range dom.All(body) {
		if n.Type == html.ElementNode {
			count++
		} else {
			text += len(n.Data)
		}
	}
	x := indexer{ctx: ctx, tree: make(tree, 0, count), letters: make(letters, 0, text)}
	x.add(body, -1, new(size), false, false)
	if x.ended {
		return tree{{node: body, parent: -1, end: 1}}, nil
	}
	x.tree[0].hints = 0
	x.tree.sum()
	return x.tree, x.letters
}

// add appends n and its descendants. line gathers the text of the nearest
// block, by whose length all of that text is judged to be prose or not.
func (x *indexer) add(n *html.Node, parent int, line *size, inLink, inCode bool) {
	i := len(x.tree)
	x.ended = x.ended || (i%1024 == 1023 && x.ctx.Err() != nil)
	x.tree = append(x.tree, element{node: n, parent: parent, hints: hintsOf(n, inCode), from: int32(len(x.letters))})
	block := dom.IsBlock(n.DataAtom)
	own := marksOf(n)
	var ownLine size
	if block {
		line = &ownLine
	}
	inLink = inLink || x.tree[i].isLink()
	inCode = inCode || n.DataAtom == atom.Pre || n.DataAtom == atom.Code
	var chars int32
	for c := n.FirstChild; c != nil && !x.ended && !dom.IsMute(n.DataAtom); c = c.NextSibling {
		if c.Type == html.TextNode {
			bytes, runes := count(c.Data)
			own.text, chars = own.text+bytes, chars+runes
			if bytes > 0 {
				x.letters = x.letters.add(c.Data)
			}
		} else if c.Type == html.ElementNode && (!dom.IsMute(c.DataAtom) || dom.IsEmbed(c)) {
			x.add(c, i, line, inLink, inCode)
		}
	}
	if inLink && !inCode {
		own.link = own.text
	}
	line.add(own)
	if block {
		own.prose = proseIn(ownLine)
	}
	e := &x.tree[i]
	e.own, e.chars, e.end, e.to = own, chars, len(x.tree), int32(len(x.letters))
}

// isLink reports whether e leads somewhere, and does not only open a panel.
func (e *element) isLink() bool {
	return e.tag() == atom.A && dom.HasAttr(e.node, "href") && (e.hints&isOpener == 0 || !strings.HasPrefix(dom.Attr(e.node, "href"), "#"))
}

// marksOf counts n itself among the kinds of element that a size counts.
func marksOf(n *html.Node) (s size) {
	switch n.DataAtom {
	case atom.Img:
		s.images = 1
	case atom.H1:
		s.titles, s.headings = 1, 1
	case atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		s.headings = 1
	case atom.Button, atom.Input, atom.Form:
		s.fields = 1
	case atom.Pre, atom.Th, atom.Math, atom.Iframe, atom.Video, atom.Audio, atom.Embed, atom.Object:
		s.exhibits = 1
	}
	return s
}

// proseIn is how much of a block's line counts as prose: nothing of a label or
// a row of links, and more the more it is like a sentence.
func proseIn(line size) int32 {
	plain := line.text - line.link
	if plain <= label || line.link > 2*plain {
		return 0
	}
	if plain >= sentence {
		return plain
	}
	return plain * (plain - label) / (sentence - label)
}

func count(s string) (bytes, runes int32) {
	for i := range len(s) {
		if c := s[i]; c > ' ' {
			bytes++
			if c&0xC0 != 0x80 {
				runes++
			}
		}
	}
	return bytes, runes
}

// sum works out every total from the elements that are still kept.
func (t tree) sum() {
	for i := range t {
		t[i].total = t[i].own
	}
	for i := len(t) - 1; i > 0; i-- {
		if t[i].fate == kept {
			t[t[i].parent].total.add(t[i].total)
		}
	}
}

// visit calls f on the kept elements below root, and goes inside those that
// f leaves kept.
func (t tree) visit(root int, f func(i int, e *element)) {
	for i := root + 1; i < t[root].end; {
		e := &t[i]
		if e.fate == kept {
			f(i, e)
		}
		i++
		if e.fate != kept {
			i = e.end
		}
	}
}

// strike gives fate f to each element below root that doomed picks.
func (t tree) strike(root int, f fate, doomed func(i int, e *element) bool) {
	changed := false
	t.visit(root, func(i int, e *element) {
		if doomed(i, e) {
			e.fate, changed = f, true
		}
	})
	if changed {
		t.sum()
	}
}

func (t tree) holds(outer, inner int) bool { return outer <= inner && inner < t[outer].end }

// isStruck reports whether an element or one around it has been struck.
func (t tree) isStruck(i int) bool {
	for ; i > 0; i = t[i].parent {
		if t[i].fate != kept {
			return true
		}
	}
	return false
}

// blockOf returns the nearest block that is or holds an element.
func (t tree) blockOf(i int) int {
	for i > 0 && !dom.IsBlock(t[i].tag()) {
		i = t[i].parent
	}
	return i
}

// share is part over whole, and 0 for an empty whole.
func share(part, whole int32) float64 { return float64(part) / float64(max(whole, 1)) }
