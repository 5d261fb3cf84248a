package records

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// compare orders candidates from the worst to the best.
func (c *candidate) compare(o *candidate) int {
	prefer := func(first bool) int { return map[bool]int{true: 1, false: -1}[first] }
	near := min(c.share, o.share) > 0.7*max(c.share, o.share)
	switch {
	case (c.Kind == Table) != (o.Kind == Table) && (near || c.holds(o) || o.holds(c)):
		return prefer(c.Kind == Table)
	case c.groups(o) || o.groups(c):
		return prefer(o.groups(c))
	case c.multi != o.multi && near:
		return prefer(c.multi)
	case c.share-o.share > 0.02 || o.share-c.share > 0.02:
		return cmp.Compare(c.share, o.share)
	case c.Kind != o.Kind:
		return prefer((c.Kind == Runs) == (c.depth() == o.depth())) // inside an element that holds the record, no run is needed
	case c.count > o.count:
		return prefer(c.isRicher(o))
	case c.count < o.count:
		return prefer(!o.isRicher(c))
	case !c.multi: // a lone row's wrappers look like rows too
		return cmp.Or(c.depth()-o.depth(), c.fitness()-o.fitness())
	}
	return cmp.Or(o.depth()-c.depth(), c.fitness()-o.fitness())
}

func (c *candidate) first() *html.Node { return slices.Concat(c.cards...)[0][0] }

func (c *candidate) depth() int { return len(slices.Collect(c.first().Ancestors())) }

// holds reports whether c is a few wrappers, one of which is around the table o.
func (c *candidate) holds(o *candidate) bool {
	around := slices.Collect(o.first().Ancestors())
	return o.Kind == Table && slices.ContainsFunc(slices.Concat(slices.Concat(c.cards...)...), func(n *html.Node) bool {
		return slices.Contains(around, n)
	}) && c.count <= 3*len(c.cards)
}

// groups reports whether the cards of c are only headings over lists, whose items o has.
func (c *candidate) groups(o *candidate) bool {
	item := o.first()
	if item.Data != "li" || o.count <= c.count || o.share < 0.7*c.share || len(query(item, "a[href]")) == 0 {
		return false
	}
	around := slices.Collect(item.Ancestors())
	return slices.ContainsFunc(slices.Concat(c.cards...)[0], func(n *html.Node) bool { return slices.Contains(around, n) })
}

// isRicher reports whether c, which has more rows than o for the same weight, has the records: the siblings that o leaves out, or the
// cards in the lines of a grid. Otherwise it has the parts of o's records.
func (c *candidate) isRicher(o *candidate) bool {
	_, _, class := cutSelector(c.Selector)
	return c.depth() == o.depth() || class != "" && len(query(c.first(), "*")) > 2
}

// fitness prefers, of selectors that take the same elements, one with a class that says what they are.
func (c *candidate) fitness() int {
	mark := c.Selector[strings.LastIndex(c.Selector, " ")+1:]
	i := strings.IndexAny(mark, ".#")
	switch {
	case i < 0:
		return 0
	case lookClass.MatchString(mark[i+1:]) || mark[i+1:] == "table":
		return 1
	case rowClass.MatchString(mark):
		return 3
	}
	return 2
}
