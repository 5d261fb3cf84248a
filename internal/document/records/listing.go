package records

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
)

const (
	// minLinkedShare is how much of a page's content must lie in a table, or in cards that each lead somewhere, for them to be its main
	// list. Other cards need minShare.
	minLinkedShare = 0.3
	// maxSeeds bounds the groups of elements that are tried as cards, and maxDesigns those whose fields are worked out.
	maxSeeds, maxDesigns = 80, 4
)

// Listing is the main list or table of a page that is seen by itself, with no second page to tell its frame from its data.
type Listing struct {
	Layout
	// Share is how much of the page's content lies in the rows, from 0 to 1.
	Share float64
	// pattern is zero if the selector alone picks the rows.
	pattern
}

// itemTags has the tag of the rows of each element that can only be a list.
var itemTags = map[string]string{"ul": "li", "ol": "li", "dl": "dt", "tbody": "tr"}

// Main returns the list that a page is about, or the one at selector if that is set. It reports false if there is none.
// It changes attributes of the page, as [Listing.Read] does.
func Main(p Page, selector string) (*Listing, bool) {
	p = prepared(p)
	if selector != "" {
		if lists := query(p.Root, selector); len(lists) > 0 && itemTags[lists[0].Data] != "" && !strings.Contains(selector, ",") {
			selector += " > " + itemTags[lists[0].Data]
		}
		return listingOf(Options{Selector: selector}, p)
	}
	f := &finder{pages: []*reader{newReader(p, nil)}}
	cards, elements := f.bestCards()
	rows := f.bestTableOrRuns(elements)
	// A table, or a run of elements, says more than the cards that are made of the same elements.
	if rows != nil && (cards == nil || rows.Share > 0.7*cards.Share) {
		return rows, true
	}
	return cards, cards != nil
}

// Lone is [Main] for a page that is known to list a single record, which has no second one to be like.
func Lone(p Page) (*Listing, bool) { return listingOf(Options{}, prepared(p)) }

func listingOf(opts Options, p Page) (*Listing, bool) {
	layout, ok := Find(opts, p)
	if !ok {
		return nil, false
	}
	return &Listing{Layout: *layout, Share: 1}, true
}

// Read returns the rows of the page that l was found in, or of a later page of the same list.
func (l *Listing) Read(p Page) List {
	p = prepared(p)
	if l.like == nil {
		return l.Layout.Read(p)
	}
	r := newReader(p, nil)
	builds := builds{}
	list := r.cardsAt(&l.Layout, builds.members(r, l.Selector, l.pattern))
	if len(list.Elements) > 0 {
		list.Skipped = append(list.Skipped, builds.strays(r, list.Elements, l.like)...)
	}
	return list
}

// bestTableOrRuns returns the largest table with a header, or list whose records take several elements each, or nil. Runs within
// one of the cards are only its parts.
func (f *finder) bestTableOrRuns(cards []*html.Node) *Listing {
	var best *candidate
	for _, selector := range f.selectors("") {
		c := f.table(selector)
		if c == nil {
			if c = f.cards(selector, Runs); c == nil || c.count < 3 || c.cards[0][0][0].Parent != c.cards[0][1][0].Parent {
				continue
			}
			if slices.ContainsFunc(slices.Collect(c.first().Ancestors()), func(n *html.Node) bool { return slices.Contains(cards, n) }) {
				continue
			}
			// Headings with paragraphs under them are a text, unless each leads somewhere.
			if tag := c.first().Data; tag != "dt" && tag != "tr" && !f.pages[0].areLinked(c.cards[0]) {
				continue
			}
		}
		if c.share >= minLinkedShare && (best == nil || c.compare(best) > 0) {
			best = c
		}
	}
	if best == nil || !f.design(best, nil) {
		return nil
	}
	return &Listing{Layout: best.Layout, Share: best.share}
}

// group is elements of one build at one depth of the page, which may be its cards.
type group struct {
	candidate
	pattern
	score float64
}

// bestCards returns the group that is most like a main list, with its elements, or nil if that is not enough like one.
func (f *finder) bestCards() (*Listing, []*html.Node) {
	r, builds := f.pages[0], builds{}
	var groups []*group
	for _, s := range r.seeds() {
		if g := r.rate(s, builds); g != nil && g.share >= minLinkedShare {
			groups = append(groups, g)
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.score, a.score) })
	groups = slices.CompactFunc(groups, func(a, b *group) bool { return a.Selector == b.Selector && a.count == b.count })
	for _, g := range groups[:min(len(groups), maxDesigns)] {
		// What is left of a page whose content was taken for its frame is no list.
		isScrap := g.share*r.Weights[r.Root] < min(messageWeight/2, minLinkedShare*weigh(r.Root)[r.Root])
		if isScrap || g.share < minShare && !r.areLinked(g.cards[0]) {
			break
		}
		f.design(&g.candidate, nil) // its verdict is for cards whose every page was seen
		// Sections of a page differ in so many ways that they have far more fields than any of them fills.
		if len(g.Fields) > 0 && len(g.Fields) <= maxCardFields+min(2*g.count, maxCardFields) {
			return &Listing{Layout: g.Layout, Share: g.share, pattern: g.pattern}, slices.Concat(g.cards[0]...)
		}
	}
	return nil, nil
}

// seed is the elements that have one path of tags, one class and parents of one class.
type seed struct {
	path   string
	nodes  []*html.Node
	weight float64
}

// seeds returns the seeds of two or more elements, those of the most weight first.
func (r *reader) seeds() (seeds []*seed) {
	type key struct{ path, parent, class string }
	known := map[key]*seed{}
	var visit func(n *html.Node, path string)
	visit = func(n *html.Node, path string) {
		parent := firstClasses(n)
		for _, kid := range elementsIn(n) {
			if r.Weights[kid] == 0 {
				continue
			}
			own := path + " > " + kid.Data
			if !stableName.MatchString(kid.Data) {
				own = path + " > *"
			}
			for _, class := range append(firstClasses(kid), "") {
				k := key{own, strings.Join(parent[:min(len(parent), 1)], ""), class}
				if known[k] == nil {
					known[k] = &seed{path: strings.TrimPrefix(own, " > ")}
					seeds = append(seeds, known[k])
				}
				known[k].nodes, known[k].weight = append(known[k].nodes, kid), known[k].weight+r.Weights[kid]
			}
			visit(kid, own)
		}
	}
	visit(r.Root, "")
	seeds = slices.DeleteFunc(seeds, func(s *seed) bool { return len(s.nodes) < 2 || neverRow[s.nodes[0].Data] })
	slices.SortStableFunc(seeds, func(a, b *seed) int { return cmp.Compare(b.weight, a.weight) })
	seeds = slices.CompactFunc(seeds, func(a, b *seed) bool { return slices.Equal(a.nodes, b.nodes) })
	return seeds[:min(len(seeds), maxSeeds)]
}

// rate returns the group that grows from s, or nil if its elements are no records.
func (r *reader) rate(s *seed, builds builds) *group {
	g := &group{pattern: builds.patternOf(r, s.nodes), candidate: candidate{Layout: Layout{Kind: Cards, Selector: s.path}}}
	if g.rest != nil {
		g.Kind = Runs
	}
	nodes := builds.members(r, s.path, g.pattern)
	if len(nodes) < 2 {
		return nil
	}
	cards := r.cardsOf(nodes, g.Kind)
	weights, texts := make([]float64, len(cards)), make([]float64, len(cards))
	var regularity float64
	for i, c := range cards {
		for _, n := range c {
			weights[i], texts[i] = weights[i]+r.Weights[n], texts[i]+float64(r.countParts(n))
		}
		regularity += g.like.likeness(builds.of(r, c[0])) / float64(len(cards))
	}
	size, parts, linked := median(weights), median(texts), r.areLinked(cards)
	if !linked && r.areProse(nodes, parts, regularity) || regularity < 0.6 || len(nodes) == 2 && regularity < 0.8 || r.areSections(nodes) {
		return nil
	}
	g.cards, g.count = [][]card{cards}, len(cards)
	for _, weight := range weights {
		g.score += min(weight, 5*size) // one large element among small ones is a wrapper
	}
	g.share = g.score / r.Weights[r.Root]
	// More rows are likelier than the lines of their grid, and whole records likelier than their parts.
	count := float64(len(nodes))
	g.score *= regularity * count / (count + 2) * min(parts, 3)
	if !linked {
		g.score *= 0.7
	}
	return g
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[(len(values)-1)/2] }

// countParts counts the pictures in n, and its texts that are not words in a sentence.
func (r *reader) countParts(n *html.Node) (parts int) {
	for kid := range n.ChildNodes() {
		if kid.Type == html.TextNode && len(strings.TrimSpace(kid.Data)) > maxLabel {
			return 1
		}
	}
	for kid := range n.ChildNodes() {
		if kid.Data == "img" || kid.Type == html.TextNode && hasWords(kid.Data) {
			parts++
		} else if kid.Type == html.ElementNode && !r.omits(kid) {
			parts += r.countParts(kid)
		}
	}
	return parts
}

// areProse reports whether elements that lead nowhere are the paragraphs, sections or code of a text.
func (r *reader) areProse(nodes []*html.Node, parts, regularity float64) bool {
	tag := nodes[0].Data
	if tag == "tr" || tag == "article" {
		return false
	}
	sections := count(nodes, func(n *html.Node) bool {
		before := n.PrevSibling
		for before != nil && before.Type != html.ElementNode {
			before = before.PrevSibling
		}
		return before != nil && isHeading(before) || len(query(n, "h1, h2, h3")) > 0 && len(query(n, "p, li")) > 1 ||
			len(query(n, "pre, input, select")) > 0
	})
	return tag == "p" || inlineTags[tag] || len(nodes) < 3 || regularity < 0.7 || parts < 2 && tag != "li" || 2*sections >= len(nodes)
}

// areSections reports whether most of the nodes start with a heading that leads nowhere, over a long text or only a list of links. The
// items of such a list are the records.
func (r *reader) areSections(nodes []*html.Node) bool {
	return 2*count(nodes, func(n *html.Node) bool {
		kids := slices.DeleteFunc(r.kids(n), func(kid *html.Node) bool { return r.Weights[kid] == 0 })
		if len(kids) < 2 || !isHeading(kids[0]) || len(r.leadingLinks(kids[0])) > 0 {
			return false
		}
		isMenu := len(kids) == 2 && (kids[1].Data == "ul" || kids[1].Data == "ol") && len(r.leadingLinks(kids[1])) > 0
		return isMenu || r.Weights[n] > messageWeight && count(kids, func(kid *html.Node) bool { return kid.Data == "p" }) > 1
	}) > len(nodes)
}

// areLinked reports whether most of the cards start with a link, and these lead to different pages.
func (r *reader) areLinked(cards []card) bool {
	linked, targets := 0, map[string]bool{}
	for _, c := range cards {
		links := r.leadingLinks(c[0])
		linked += min(len(links), 1)
		targets[strings.Join(links, " ")] = true
	}
	return 4*linked >= 3*len(cards) && 2*len(targets) > len(cards)
}

// leadingLinks returns where the links lead that come before the fourth text of n, and before any sentence.
func (r *reader) leadingLinks(n *html.Node) (links []string) {
	texts := 0
	visit := func(el *html.Node) bool {
		if texts < 4 && el.Type == html.TextNode && hasWords(el.Data) {
			texts += 1 + 3*min(len(strings.TrimSpace(el.Data))/(3*maxLabel), 1)
		} else if link := r.resolve(dom.Attr(el, "href")); texts < 4 && el.Data == "a" && link != "" {
			links = append(links, link)
		}
		return texts < 4
	}
	visit(n)
	r.shown(n, visit)
	return links
}
