package compile

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// original is the part of an earlier answer that a write sends back.
type original struct {
	group *group
	in    recipe.Embedded
	// at leads to it, and nodes is what is there, in each recording.
	at    route
	nodes []*payload.Node
	// kept counts the values that are sent back as they were read.
	kept int
}

// maxOriginalDepth is how deep in an answer a document is looked for.
const maxOriginalDepth = 4

// findDocuments replaces each part of a write that was copied from an earlier answer by the
// changes that were made to it, so that the recipe holds none of the copy.
func (c *compiler) findDocuments() {
	for _, g := range c.groups {
		if g.first().body != nil && g.first().mayWrite() && !c.isNoise(g) {
			c.replaceCopies(g, each(g.xs, func(x *exchange) *payload.Node { return x.body }), false)
			for _, x := range g.xs {
				x.index()
			}
		}
	}
}

func (c *compiler) replaceCopies(g *group, sent []*payload.Node, inJSON bool) {
	if slices.Contains(sent, nil) || !same(each(sent, kindOf)) {
		return
	}
	if kind := sent[0].Kind; inJSON && (kind == payload.Object || kind == payload.Array) {
		if o := c.originalOf(g, sent); o != nil {
			c.replaceByEdit(g, o, sent)
			return
		}
	}
	for i, kid := range sent[0].Kids {
		kids := each(sent, func(n *payload.Node) *payload.Node {
			if kid.Name == "" && i < len(n.Kids) {
				return n.Kids[i]
			}
			return n.Get(kid.Name)
		})
		c.replaceCopies(g, kids, inJSON || sent[0].Kind == payload.JSON)
	}
}

func kindOf(n *payload.Node) payload.Kind { return n.Kind }

func members(nodes []*payload.Node, key string) []*payload.Node {
	return each(nodes, func(n *payload.Node) *payload.Node { return n.Get(key) })
}

func (c *compiler) replaceByEdit(g *group, o *original, sent []*payload.Node) {
	bare := withoutBookkeeping(o.nodes, sent)
	d := newDiff(c, o.nodes, bare)
	d.patches = g.first().method == http.MethodPatch
	d.oneDocument = same(each(o.group.xs, func(x *exchange) string { return x.url.Path })) && o.at.isFixed() &&
		all(o.group.xs[1:], func(x *exchange) bool { return len(x.differences(o.group.first())) == 0 })
	if why := d.compare(nil, o.nodes, bare); why != "" {
		g.stale = "it sends back what " + o.group.String() + " gave, and " + why
		return
	}
	for i, n := range sent {
		from := &payload.Node{Kind: payload.Text, Name: "from"}
		edit := payload.Node{Kind: payload.Edit, Name: n.Name, Kids: []*payload.Node{from}}
		if len(o.at) > 0 {
			edit.Kids = append(edit.Kids, o.at.node(i))
		}
		changes := &payload.Node{Kind: payload.Array, Name: "changes"}
		for _, change := range d.changes {
			changes.Kids = append(changes.Kids, change[i])
		}
		edit.Kids = append(edit.Kids, changes)
		*n = edit
		key := offerKey{source: recipe.Source{Document: true, In: o.in}, name: "document"}
		g.documents[from] = &binding{group: o.group, key: key, values: make([]string, len(sent))}
	}
}

// editFrame matches the positions of an edit that say where a change is.
var editFrame = regexp.MustCompile(`/(at|only|drop|dropEmpty)/#\d+|/remove$`)

// trees returns the JSON of the answer, by where it is.
func (x *exchange) trees() map[recipe.Embedded]*payload.Node {
	if x.documents == nil {
		x.documents = map[recipe.Embedded]*payload.Node{}
		for _, d := range x.answer.Documents() {
			x.documents[d.In], _ = x.trace.parser.Document(d.Text)
		}
	}
	return x.documents
}

// originalOf returns the place in an earlier answer of which sent is a copy, or nil.
func (c *compiler) originalOf(g *group, sent []*payload.Node) (best *original) {
	var visit func(o original)
	visit = func(o original) {
		o.nodes = each(o.nodes, (*payload.Node).Unwrapped)
		if slices.Contains(o.nodes, nil) || !same(each(o.nodes, kindOf)) {
			return
		}
		o.kept = g.copied(&o, sent)
		if o.kept > 0 && (best == nil || o.kept > best.kept) {
			best = &o
		}
		next := o
		switch {
		case len(o.at) == maxOriginalDepth:
		case o.nodes[0].Kind == payload.Object:
			for _, kid := range o.nodes[0].Kids {
				if len(kid.Kids) > 0 {
					next.at, next.nodes = o.at.key(kid.Name, len(sent)), members(o.nodes, kid.Name)
					visit(next)
				}
			}
		case o.nodes[0].Kind == payload.Array && sent[0].Kind == payload.Object:
			if key, items := g.itemsAddressed(o.nodes, sent); items != nil {
				next.at, next.nodes = o.at.item(c.selectors(o.nodes, items, key)), items
				visit(next)
			}
		}
	}
	for _, from := range c.before(g) {
		for _, d := range from.first().answer.Documents() {
			if from.first().succeeded() &&
				(from.first().url.Path != g.first().url.Path || !from.first().mayWrite() || from.first().method != g.first().method) {
				visit(original{group: from, in: d.In, nodes: each(from.xs, func(x *exchange) *payload.Node { return x.trees()[d.In] })})
			}
		}
	}
	return best
}

// itemsAddressed returns the item of each list that g is about: the one whose id is in what
// was sent, or ends the path.
func (g *group) itemsAddressed(lists, sent []*payload.Node) (key string, items []*payload.Node) {
	for _, key := range uniqueKeys(lists) {
		if !nameIn(key, idWords+" name") {
			continue
		}
		items = nil
		for i, list := range lists {
			want, _ := url.PathUnescape(path.Base(g.xs[i].url.EscapedPath()))
			if own := sent[i].Get(key); own != nil {
				want = own.Text
			}
			if at := slices.IndexFunc(list.Kids, func(n *payload.Node) bool { return identity(n, key) == want }); at >= 0 {
				items = append(items, list.Kids[at])
			}
		}
		if len(items) == len(lists) {
			return key, items
		}
	}
	return "", nil
}

// copied returns how many values of o the recordings send back, or 0 if that could be chance.
func (g *group) copied(o *original, sent []*payload.Node) (sum int) {
	if o.nodes[0].Kind != sent[0].Kind {
		return 0
	}
	var largest tally
	for i, x := range g.xs {
		read := o.group.xs[i]
		var t tally
		t.count(o.nodes[i], sent[i], read)
		// The record that the write addresses needs less evidence than any other part of an answer.
		addressed := read.url.Host == x.url.Host && read.url.Path == x.url.Path && !read.mayWrite() || o.at.endsInItem()
		if addressed && t.kept > t.ids && sent[0].Kind == payload.Object || t.telling >= 2 && 2*t.kept >= len(sent[i].Leaves("")) {
			largest = t
		} else if t.kept == 0 && len(o.nodes[i].Leaves("")) > 2 {
			return 0
		}
		sum += t.kept
	}
	if largest.kept == 0 {
		return 0
	}
	return sum
}

// tally counts the values that are sent as they were read: all, those that are unlikely to be
// chance, and those that only say which record is meant.
type tally struct{ kept, telling, ids int }

func (t *tally) count(read, sent *payload.Node, from *exchange) {
	read, sent = read.Unwrapped(), sent.Unwrapped()
	switch {
	case read == nil || sent == nil:
	case sent.Kind == payload.Array && read.Kind == payload.Array && len(sent.Kids) > 0:
		for _, pair := range pairItems(read, sent).pairs {
			t.count(pair[0], pair[1], from)
		}
	case len(sent.Kids) > 0:
		for _, kid := range sent.Kids {
			t.count(read.Get(kid.Name), kid, from)
		}
	case equivalent(read, sent, nil):
		t.kept++
		if !sent.IsEmpty() && sent.Kind != payload.Literal && (!from.mayWrite() || !from.sent(sent.Text)) {
			t.telling++
		}
		if nameIn(sent.Name, idWords) {
			t.ids++
		}
	}
}
