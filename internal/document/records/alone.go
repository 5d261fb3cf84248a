package records

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// What the designer does differently for the cards of a page that is seen alone, which are often a large shop's and deeply built.

// rareShare is how many of the cards must have a part for it to be a field, where there are too many parts.
const rareShare = 0.25

// filled returns the share of the samples that have p.
func (p *part) filled() float64 { return float64(count(p.values, hasWords)) / float64(len(p.values)) }

// thinOut makes one part of those that are the same element at different paths, as where some cards have one more wrapper. If there are
// still too many, it drops the rare ones, whose texts then go to [RestField].
func (d *designer) thinOut() {
	type kind struct{ tag, class, parent, attr, shape string }
	known := map[kind][]*part{}
	d.parts = slices.DeleteFunc(d.parts, func(p *part) bool {
		n := p.nodes[0]
		k := kind{n.Data, dom.Attr(n, "class"), n.Parent.Data, p.Attr, p.Type}
		for _, first := range known[k] {
			if (k.class != "" || isHeading(n) || isHeading(n.Parent)) && first.absorb(p) {
				return true
			}
		}
		known[k] = append(known[k], p)
		return false
	})
	if len(d.parts) > maxCardFields {
		d.parts = slices.DeleteFunc(d.parts, func(p *part) bool { return p.filled() < rareShare })
	}
}

// absorb takes in o's values, and reports true, unless some card has both.
func (p *part) absorb(o *part) bool {
	for i, v := range o.values {
		if v != "" && p.values[i] != "" {
			return false
		}
	}
	for i, v := range o.values {
		p.values[i] += v
	}
	p.alsoAt, p.Optional = append(p.alsoAt, o.At), slices.Contains(p.values, "")
	return true
}

// areTexts reports whether the children are those of written texts, such as posts: plain paragraphs whose number varies.
func areTexts(kids [][]*html.Node) bool {
	var paragraphs []int
	for _, own := range kids {
		paragraphs = append(paragraphs, count(own, func(n *html.Node) bool { return n.Data == "p" && len(classesOf(n)) == 0 }))
	}
	headed := count(kids, func(own []*html.Node) bool {
		return slices.ContainsFunc(own, func(n *html.Node) bool { return len(query(n, "h1, h2, h3, h4, h5, h6")) > 0 })
	})
	return slices.Max(paragraphs) > 1 && !allSame(paragraphs) && 2*headed < len(kids)
}

var fraction = regexp.MustCompile(`^[.,]\d\d$`)

// areInPieces reports whether most of the nodes are one value that is spread over several elements: a price, or a word by its letters.
func (d *designer) areInPieces(nodes []*html.Node) bool {
	return 2*count(nodes, func(n *html.Node) bool {
		pieces := len(elementsIn(n))
		if _, short := dom.ShortText(n, 400); pieces < 2 || !short {
			return false
		}
		text := d.text(n, nil)
		hasFraction := slices.ContainsFunc(elementsIn(n), func(kid *html.Node) bool { return fraction.MatchString(dom.Text(kid)) })
		return (hasFraction || IsPrice(strings.Trim(text, " -–"))) && n.Data != "a" && len(query(n, "a, img")) == 0 ||
			pieces > 5 && utf8.RuneCountInString(text) <= 3*pieces && hasLetters(text)
	}) > len(nodes)
}

// headline returns the longest part in the cards' highest headings, or else in a link that is called a title, or nil.
func (d *designer) headline() (best *part) {
	const noHeading = "h7"
	highest, longest := noHeading, 0
	for _, p := range d.parts {
		if !d.alone || p.Attr != "" || p.Type == Array || p.filled() < 0.7 || allSame(p.values) || arePrices(p.values) {
			continue
		}
		around := slices.AppendSeq([]*html.Node{p.nodes[0]}, p.nodes[0].Ancestors())
		around = around[:min(len(around), strings.Count(p.At, " > ")+2)]
		level := noHeading
		if i := slices.IndexFunc(around, isHeading); i >= 0 {
			level = around[i].Data
		} else if slices.ContainsFunc(around, func(n *html.Node) bool { return dom.Attr(n, "role") == "heading" }) {
			level = "h3"
		}
		titled := slices.ContainsFunc(around, func(n *html.Node) bool { return n.Data == "a" }) &&
			slices.ContainsFunc(around, func(n *html.Node) bool { return slices.Contains(nameWords(n), "title") })
		size := len(strings.Join(p.values, ""))
		if level < highest || level == highest && (level != noHeading || titled) && size > longest {
			best, highest, longest = p, level, size
		}
	}
	return best
}
