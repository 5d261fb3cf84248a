// Package content finds what a page is there to say, and takes away the rest.
//
// It measures the text below every element once, strikes out what is hidden or
// is named as furniture, and then looks for the part of the page where the
// remaining prose is gathered. No rule knows any particular site.
package content

import (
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
	text  int // all of it
	link  int // the part inside links
	prose int // the part that is in sentences

	images, titles int // how many <img> and <h1> come with it
}

func (s *size) add(o size) {
	s.text += o.text
	s.link += o.link
	s.prose += o.prose
	s.images += o.images
	s.titles += o.titles
}

type element struct {
	node   *html.Node
	parent int
	end    int // the index after its last descendant
	chars  int // characters in its own text nodes, for the account of what was removed
	own    size
	total  size // own, and that of the descendants that are kept
	alike  int  // one more than likeSiblings, once that is known
	hints  hint
	fate   fate
}

// tree is a page's elements in document order, so that an element's
// descendants are the ones from it up to its end.
type tree []element

func index(body *html.Node) tree {
	count := 1
	for n := range dom.All(body) {
		if n.Type == html.ElementNode {
			count++
		}
	}
	t := make(tree, 0, count)
	var outside size
	t.add(body, -1, &outside, false, false)
	t[0].hints = 0
	t.sum()
	return t
}

// add appends n and its descendants. line gathers the text of the nearest
// block, by whose length all of that text is judged to be prose or not.
func (t *tree) add(n *html.Node, parent int, line *size, inLink, inCode bool) {
	i := len(*t)
	*t = append(*t, element{node: n, parent: parent, hints: hintsOf(n, inCode)})
	block := dom.IsBlock(n.DataAtom)
	var ownLine, own size
	if block {
		line = &ownLine
	}
	inLink = inLink || (n.DataAtom == atom.A && dom.HasAttr(n, "href"))
	inCode = inCode || n.DataAtom == atom.Pre || n.DataAtom == atom.Code
	chars := 0
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.TextNode {
			bytes, runes := count(c.Data)
			own.text, chars = own.text+bytes, chars+runes
		} else if c.Type == html.ElementNode && !dom.IsMute(c.DataAtom) {
			t.add(c, i, line, inLink, inCode)
		} else if dom.IsEmbed(c) { // it may be struck, though it has no text
			*t = append(*t, element{node: c, parent: i, end: len(*t) + 1, hints: hintsOf(c, inCode)})
		}
	}
	if inLink && !inCode {
		own.link = own.text
	}
	switch n.DataAtom {
	case atom.Img:
		own.images = 1
	case atom.H1:
		own.titles = 1
	}
	line.add(own)
	if block {
		own.prose = proseIn(ownLine)
	}
	e := &(*t)[i]
	e.own, e.chars, e.end = own, chars, len(*t)
}

// proseIn is how much of a block's line counts as prose: nothing of a label or
// a row of links, and more the more it is like a sentence.
func proseIn(line size) int {
	const sentence = 80
	plain := line.text - line.link
	if plain <= label || line.link > 2*plain {
		return 0
	}
	return plain * (min(plain, sentence) - label) / (sentence - label)
}

func count(s string) (bytes, runes int) {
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
		if i++; e.fate != kept {
			i = e.end
		}
	}
}

// strike gives fate f to each element below root that doomed picks.
func (t tree) strike(root int, f fate, doomed func(i int, e *element) bool) {
	t.visit(root, func(i int, e *element) {
		if doomed(i, e) {
			e.fate = f
		}
	})
	t.sum()
}

func (t tree) holds(outer, inner int) bool { return outer <= inner && inner < t[outer].end }

// share is part over whole, and 0 for an empty whole.
func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
