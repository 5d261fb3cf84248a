package compile

import (
	"slices"
	"strconv"

	"github.com/bowmark/bowmark/internal/learn/payload"
)

// findLists gives one position to each list and each checkbox that the recordings set, whose
// values would otherwise stand at positions that only some recordings have.
func (c *compiler) findLists() {
	for _, g := range c.groups {
		for _, x := range g.xs {
			if x.query == nil && slices.ContainsFunc(g.xs, func(o *exchange) bool { return o.query != nil }) {
				x.query = &payload.Node{Kind: payload.Form}
			}
		}
		c.gather(g, each(g.xs, func(x *exchange) *payload.Node { return x.query }))
		c.gather(g, each(g.xs, func(x *exchange) *payload.Node { return x.body }))
		for _, x := range g.xs {
			x.index()
		}
	}
}

func (c *compiler) gather(g *group, nodes []*payload.Node) {
	if slices.Contains(nodes, nil) || !same(each(nodes, kindOf)) {
		return
	}
	kind := nodes[0].Kind
	if kind == payload.Array && c.gatherArray(nodes) {
		return
	}
	if kind != payload.Object && !kind.IsForm() {
		for i := 0; i < len(nodes[0].Kids) && all(nodes, func(n *payload.Node) bool { return i < len(n.Kids) }); i++ {
			c.gather(g, each(nodes, func(n *payload.Node) *payload.Node { return n.Kids[i] }))
		}
		return
	}
	for _, name := range namesIn(nodes) {
		fields := each(nodes, func(n *payload.Node) []*payload.Node {
			return slices.DeleteFunc(slices.Clone(n.Kids), func(kid *payload.Node) bool { return kid.Name != name })
		})
		values, plain := plainValues(fields)
		switch {
		case plain && kind.IsForm() && c.isTypedList(values):
			replaceFields(nodes, name, asLists(values, payload.List))
		case plain && c.gatherCheckbox(g, nodes, name, fields):
		case plain && kind.IsForm() && (c.mayBeIDs(values) || c.infersInputs() && isRagged(values)) && !c.isAsShown(g, name):
			replaceFields(nodes, name, asLists(values, payload.List))
		default:
			c.gather(g, members(nodes, name))
		}
	}
}

func (c *compiler) infersInputs() bool {
	return !slices.ContainsFunc(c.inputs, func(in *input) bool { return in.named })
}

// plainValues returns the texts of nodes, if they are all leaves.
func plainValues(lists [][]*payload.Node) ([][]string, bool) {
	plain := all(lists, func(nodes []*payload.Node) bool {
		return all(nodes, func(n *payload.Node) bool {
			return n.Kind == payload.Text || n.Kind == payload.Number || n.Kind == payload.Literal
		})
	})
	return each(lists, func(nodes []*payload.Node) []string { return each(nodes, (*payload.Node).String) }), plain
}

func lengths(lists [][]string) []int { return each(lists, func(l []string) int { return len(l) }) }

func isRagged(lists [][]string) bool { return !same(lengths(lists)) && slices.Max(lengths(lists)) > 1 }

func (c *compiler) isTypedList(values [][]string) bool {
	return slices.ContainsFunc(c.inputs, func(in *input) bool { return slices.EqualFunc(in.items, values, slices.Equal) })
}

// mayBeIDs reports whether values could be the ids of a list of labels that was typed.
func (c *compiler) mayBeIDs(values [][]string) bool {
	return slices.Max(lengths(values)) > 1 && !same(each(values, payload.ListText)) &&
		slices.ContainsFunc(c.inputs, func(in *input) bool { return slices.Equal(lengths(in.items), lengths(values)) })
}

func (c *compiler) gatherArray(nodes []*payload.Node) bool {
	items := each(nodes, func(n *payload.Node) []*payload.Node { return n.Kids })
	values, plain := plainValues(items)
	kinds := each(slices.Concat(items...), kindOf)
	if !plain || len(kinds) == 0 || !same(kinds) || kinds[0] == payload.Literal ||
		!c.isTypedList(values) && !c.mayBeIDs(values) && (!c.infersInputs() || same(lengths(values))) {
		return false
	}
	kind := payload.List
	if kinds[0] == payload.Number {
		kind = payload.Numbers
	}
	for i, list := range asLists(values, kind) {
		nodes[i].Kind, nodes[i].Text, nodes[i].Kids = kind, list[0].Text, nil
	}
	return true
}

func asLists(values [][]string, kind payload.Kind) [][]*payload.Node {
	return each(values, func(items []string) []*payload.Node {
		return []*payload.Node{{Kind: kind, Text: payload.ListText(items)}}
	})
}

// gatherCheckbox makes a condition of a value that only some recordings send, if a checkbox is behind it.
func (c *compiler) gatherCheckbox(g *group, nodes []*payload.Node, name string, fields [][]*payload.Node) bool {
	counts := each(fields, func(f []*payload.Node) int { return len(f) })
	least := slices.Min(counts)
	// A form may send a hidden field of the same name first, for when the box is not ticked.
	if slices.Max(counts) != least+1 || least > 1 {
		return false
	}
	ticked := fields[slices.Index(counts, least+1)]
	if !all(fields, func(f []*payload.Node) bool {
		return slices.EqualFunc(f, ticked[:len(f)], func(a, b *payload.Node) bool { return a.Text == b.Text })
	}) {
		return false
	}
	states := each(counts, func(n int) string { return strconv.FormatBool(n > least) })
	named := slices.ContainsFunc(c.inputs, func(in *input) bool { return slices.Equal(in.values, states) })
	if !named && (!c.infersInputs() || c.isAsShown(g, name) || !c.hasLoneCheckbox(g, name)) {
		return false
	}
	replaceFields(nodes, name, each(states, func(state string) []*payload.Node {
		then := ticked[least].Clone()
		then.Name = "then"
		condition := &payload.Node{Kind: payload.If, Kids: []*payload.Node{{Kind: payload.Text, Name: "when", Text: state}, then}}
		return append(each(ticked[:least], (*payload.Node).Clone), condition)
	}))
	return true
}

func (c *compiler) hasLoneCheckbox(g *group, name string) bool {
	return slices.ContainsFunc(c.before(g), func(o *group) bool {
		return len(o.first().answer.Options("input[type=checkbox][name="+cssString(name)+"]")) == 1
	})
}

// isAsShown reports whether each recording posted a field as its form showed it.
func (c *compiler) isAsShown(g *group, name string) bool {
	form := c.formOf(g)
	return form != nil && !form.changed[name]
}

// replaceFields puts fields in the place of those of each node that have the name.
func replaceFields(nodes []*payload.Node, name string, fields [][]*payload.Node) {
	for i, n := range nodes {
		named := func(kid *payload.Node) bool { return kid.Name == name }
		at := slices.IndexFunc(n.Kids, named)
		if at < 0 {
			at = len(n.Kids)
		}
		for _, field := range fields[i] {
			field.Name = name
		}
		n.Kids = slices.Insert(slices.DeleteFunc(n.Kids, named), at, fields[i]...)
	}
}
