package records

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// maxTraits bounds what is noted of one element's build.
const maxTraits = 300

// trait is a tag, or a tag with a class, at a depth below an element.
type trait struct {
	depth      int
	tag, class string
}

// build is how an element is made, whatever it says. Unlike a selector, it can use classes that a tool has generated.
type build map[trait]bool

func (b build) shared(o build) (n float64) {
	for t := range b {
		if o[t] {
			n++
		}
	}
	return n
}

// likeness is 1 for the same build, and 0 for two with nothing in common.
func (b build) likeness(o build) float64 { return 2 * b.shared(o) / float64(len(b)+len(o)) }

// admits reports whether o has most of b and not a great deal else, or some of b and all of its own classes.
func (b build) admits(o build) bool {
	classes, missing := 0, 0
	for t := range b {
		if t.depth == 0 && t.class != "" {
			classes++
			if !o[t] {
				missing++
			}
		}
	}
	has := b.shared(o) / float64(len(b))
	return has > 0.5 && b.likeness(o) >= 0.3 || has >= 0.3 && classes > 0 && missing == 0
}

// pattern picks a list's records from the elements at its selector.
type pattern struct {
	like build
	// rest has the builds of the elements of the same tag that follow each record's first, if it takes several.
	rest []build
}

func firstClasses(n *html.Node) []string {
	classes := strings.Fields(dom.Attr(n, "class"))
	return slices.Clip(classes[:min(len(classes), 3)])
}

// builds keeps the builds of one page's elements.
type builds map[*html.Node]build

func (known builds) of(r *reader, n *html.Node) build {
	if known[n] != nil {
		return known[n]
	}
	b := build{}
	var visit func(el *html.Node, depth int)
	visit = func(el *html.Node, depth int) {
		b[trait{depth, el.Data, ""}] = true
		for _, class := range firstClasses(el) {
			b[trait{depth, el.Data, class}] = true
		}
		for _, kid := range r.kids(el) {
			if len(b) < maxTraits && !emphasisTags[kid.Data] && kid.Data != "blockquote" {
				visit(kid, depth+1)
			}
		}
	}
	visit(n, 0)
	known[n] = b
	return b
}

// common returns the traits that most of the nodes have.
func (known builds) common(r *reader, nodes []*html.Node) build {
	counts, common := map[trait]int{}, build{}
	for _, n := range nodes {
		for t := range known.of(r, n) {
			if counts[t]++; 2*counts[t] > len(nodes) {
				common[t] = true
			}
		}
	}
	return common
}

// members returns the elements of the page's content at a selector that start a record.
func (known builds) members(r *reader, selector string, p pattern) []*html.Node {
	return slices.DeleteFunc(query(r.Root, selector), func(n *html.Node) bool {
		if r.Weights[n] == 0 {
			return true
		}
		own := known.of(r, n)
		return !p.like.admits(own) || slices.ContainsFunc(p.rest, func(b build) bool { return b.likeness(own) > p.like.likeness(own) })
	})
}

// patternOf returns what the nodes have in common, or each of their kinds if these take turns.
func (known builds) patternOf(r *reader, nodes []*html.Node) pattern {
	nodes = nodes[:min(len(nodes), maxSamples)]
	likenessAt := func(distance int) (mean float64) {
		for i := distance; i < len(nodes); i++ {
			mean += known.of(r, nodes[i]).likeness(known.of(r, nodes[i-distance])) / float64(len(nodes)-distance)
		}
		return mean
	}
	longest, contrast := 2, 0.6
	if nodes[0].Data == "tr" { // all rows of a table are somewhat alike
		longest, contrast = 4, 0.8
	}
	for period := 2; period <= min(longest, len(nodes)/3) && nodes[0].Parent == nodes[1].Parent; period++ {
		if likenessAt(1) >= contrast*likenessAt(period) {
			continue
		}
		turns, kinds := make([][]*html.Node, period), make([]build, period)
		for i, n := range nodes {
			turns[i%period] = append(turns[i%period], n)
		}
		for i, turn := range turns {
			kinds[i] = known.common(r, turn)
		}
		return pattern{kinds[0], kinds[1:]}
	}
	return pattern{like: known.common(r, nodes)}
}

// strays returns the texts of what is built just like the rows and stands elsewhere in the content.
func (known builds) strays(r *reader, rows []*html.Node, like build) (texts []string) {
	const fewTraits = 6 // so plain a build says nothing of what an element is
	isRow := map[*html.Node]bool{}
	for _, n := range rows {
		isRow[n] = true
	}
	r.shown(r.Root, func(n *html.Node) bool {
		if isRow[n] || r.Weights[n] == 0 || len(like) < fewTraits {
			return false
		}
		isStray := n.Data == rows[0].Data && like.likeness(known.of(r, n)) >= 0.8
		if isStray {
			texts = append(texts, r.text(n, nil))
		}
		return !isStray
	})
	return texts
}
