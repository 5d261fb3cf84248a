package compile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/payload"
)

// route is a path in a document. Each step has its form in each recording.
type route [][]*payload.Node

func (r route) item(step []*payload.Node) route { return append(slices.Clone(r), step) }

func (r route) key(name string, recordings int) route {
	return r.item(slices.Repeat([]*payload.Node{{Kind: payload.Text, Text: name}}, recordings))
}

func (r route) endsInItem() bool { return len(r) > 0 && r[len(r)-1][0].Kind == payload.Object }

// isFixed reports whether the path is the same in every recording.
func (r route) isFixed() bool {
	return all(r, func(step []*payload.Node) bool { return same(each(step, (*payload.Node).String)) })
}

// node returns the path as recording i has it.
func (r route) node(i int) *payload.Node {
	return &payload.Node{Kind: payload.Array, Name: "at", Kids: each(r, func(step []*payload.Node) *payload.Node { return step[i].Clone() })}
}

func (r route) String() string {
	return "/" + strings.Join(each(r, func(step []*payload.Node) string { return cmp.Or(step[0].Text, "*") }), "/")
}

// diff finds the changes that turn what each recording read into what it sent. They must be
// the same changes, but for their values.
type diff struct {
	c *compiler
	// stripped holds the keys that the page sends nowhere.
	stripped map[string]bool
	// oneDocument reports that every recording read the same address.
	oneDocument bool
	// patches reports that what the request leaves out stays as it is.
	patches bool
	// changes has each change as each recording made it.
	changes [][]*payload.Node
}

func newDiff(c *compiler, read, sent []*payload.Node) *diff {
	d := &diff{c: c, stripped: map[string]bool{}}
	var mark func(n *payload.Node, stripped bool)
	mark = func(n *payload.Node, stripped bool) {
		d.stripped[n.Name] = stripped
		for _, kid := range n.Kids {
			mark(kid, stripped)
		}
	}
	for i, n := range slices.Concat(read, sent) {
		mark(n, i < len(read))
	}
	return d
}

// withoutBookkeeping returns copies of sent without the members by which a page's framework tracks items:
// those that no answer had, that several items have, and whose names start with a sign.
func withoutBookkeeping(read, sent []*payload.Node) []*payload.Node {
	var visit func(n *payload.Node, f func(*payload.Node))
	visit = func(n *payload.Node, f func(*payload.Node)) {
		f(n)
		for _, kid := range n.Kids {
			visit(kid, f)
		}
	}
	known, own := map[string]bool{}, map[string]bool{}
	for _, n := range read {
		visit(n, func(n *payload.Node) { known[n.Name] = true })
	}
	for _, n := range sent {
		seen := map[string]bool{}
		visit(n, func(n *payload.Node) {
			own[n.Name] = own[n.Name] || seen[n.Name] && !known[n.Name] && strings.IndexAny(n.Name, "$_") == 0
			seen[n.Name] = true
		})
	}
	return each(sent, func(n *payload.Node) *payload.Node {
		n = n.Clone()
		visit(n, func(n *payload.Node) {
			n.Kids = slices.DeleteFunc(n.Kids, func(kid *payload.Node) bool { return own[kid.Name] })
		})
		return n
	})
}

// add notes a change, of which value gives the part called op in recording i.
func (d *diff) add(at route, op string, value func(i int) *payload.Node) {
	change := make([]*payload.Node, len(d.c.traces))
	for i := range change {
		part := value(i).Clone()
		part.Name = op
		change[i] = &payload.Node{Kind: payload.Object, Kids: []*payload.Node{part}}
		if len(at) > 0 {
			change[i].Kids = []*payload.Node{at.node(i), part}
		}
	}
	d.changes = append(d.changes, change)
}

func (d *diff) addKeys(at route, op string, keys []string) {
	if len(keys) > 0 {
		list, _ := payload.ParseJSON(payload.ListText(keys))
		d.add(at, op, func(int) *payload.Node { return list })
	}
}

func (d *diff) addMembers(at route, op string, keys []string, sent []*payload.Node) {
	if len(keys) > 0 {
		d.add(at, op, func(i int) *payload.Node { return &payload.Node{Kind: payload.Object, Kids: each(keys, sent[i].Get)} })
	}
}

// compare notes the changes between objects or between lists, or says why it cannot.
func (d *diff) compare(at route, read, sent []*payload.Node) (why string) {
	if read[0].Kind == payload.Array {
		return d.compareLists(at, read, sent)
	}
	var kept, dropped, empty, defaults, set, nested []string
	for _, key := range namesIn(slices.Concat(sent, read)) {
		old, now := members(read, key), members(sent, key)
		var differing []int
		for i := range old {
			if !equivalent(old[i], now[i], d.stripped) {
				differing = append(differing, i)
			}
		}
		switch {
		case same(append(now, nil)) && all(old, (*payload.Node).IsEmpty) && !d.patches:
			empty = append(empty, key) // the page may well send it when it has a value
			continue
		case same(append(now, nil)):
			dropped = append(dropped, key)
			continue
		case slices.Contains(now, nil) && len(differing) > 0:
			return fmt.Sprintf("only some recordings send %s", at.key(key, 1))
		case slices.Contains(now, nil):
		case slices.Contains(old, nil) && same(each(now, (*payload.Node).String)) && all(differing, func(i int) bool { return old[i] == nil }):
			defaults = append(defaults, key)
		case len(differing) == 0:
		case len(differing) < len(old) && same(each(now, (*payload.Node).String)) && d.oneDocument && at.isFixed():
			// The page tidied the value once, and it is no part of the task.
		case d.editsInside(old, now):
			nested = append(nested, key)
		default:
			set = append(set, key)
		}
		kept = append(kept, key)
	}
	switch {
	case len(dropped)+len(empty) <= len(kept):
		d.addKeys(at, "drop", dropped)
		d.addKeys(at, "dropEmpty", empty)
	case len(at) == 0:
		d.addKeys(at, "only", slices.Concat(kept, empty))
		d.addKeys(at, "dropEmpty", empty)
	default: // deeper down, a page that leaves most of an object out may do so only for these records
	}
	d.addMembers(at, "default", defaults, sent)
	d.addMembers(at, "set", set, sent)
	for _, key := range nested {
		old, now := each(members(read, key), (*payload.Node).Unwrapped), each(members(sent, key), (*payload.Node).Unwrapped)
		why = d.compare(at.key(key, len(read)), old, now)
		if why != "" {
			break
		}
	}
	return why
}

// editsInside reports whether objects or lists were changed, and not replaced.
func (d *diff) editsInside(old, now []*payload.Node) bool {
	both := slices.Concat(old, now)
	if slices.Contains(both, nil) || !same(each(both, kindOf)) || len(old[0].Kids) > 0 && old[0].Kind.IsForm() {
		return false
	}
	if old[0].Kind == payload.JSON {
		return d.editsInside(each(old, (*payload.Node).Unwrapped), each(now, (*payload.Node).Unwrapped))
	}
	if old[0].Kind != payload.Array {
		return old[0].Kind == payload.Object
	}
	replaced, retained := false, false
	for i := range old {
		p := pairItems(old[i], now[i])
		replaced, retained = replaced || len(p.removed) > 0 && len(p.added) > 0, retained || len(p.pairs) > 0
	}
	return retained || !replaced
}

func (d *diff) compareLists(at route, read, sent []*payload.Node) (why string) {
	pairings := make([]pairing, len(read))
	for i := range read {
		pairings[i] = pairItems(read[i], sent[i])
		pairings[i].pairs = slices.DeleteFunc(pairings[i].pairs, func(p [2]*payload.Node) bool { return equivalent(p[0], p[1], d.stripped) })
	}
	if !same(each(pairings, pairing.String)) {
		for i := range pairings {
			pairings[i].pairs = slices.DeleteFunc(pairings[i].pairs, func(p [2]*payload.Node) bool { return d.isTidying(i, p, sent) })
		}
	}
	if counts := each(pairings, pairing.String); !same(counts) {
		return fmt.Sprintf("the recordings treat the items of %s differently (%s)", at, strings.Join(counts, "; "))
	}
	var items []*payload.Node
	for _, list := range read {
		items = append(items, list.Kids...)
	}
	if all(items, func(n *payload.Node) bool { return n.Kind == payload.Object }) {
		everyItem := at.item(slices.Repeat([]*payload.Node{{Kind: payload.Object}}, len(read)))
		d.addKeys(everyItem, "drop", slices.DeleteFunc(namesIn(items), func(key string) bool { return !d.stripped[key] }))
	}
	key := pairings[0].key
	for j := range pairings[0].pairs {
		old := each(pairings, func(p pairing) *payload.Node { return p.pairs[j][0] })
		now := each(pairings, func(p pairing) *payload.Node { return p.pairs[j][1] })
		if !d.editsInside(old, now) {
			return fmt.Sprintf("an item of %s is replaced by its position", at)
		}
		step := d.c.selectors(read, old, key)
		if step[0].Kind == payload.Number && !same(each(step, (*payload.Node).String)) {
			return fmt.Sprintf("nothing tells which item of %s is meant", at)
		}
		why = d.compare(at.item(step), each(old, (*payload.Node).Unwrapped), each(now, (*payload.Node).Unwrapped))
		if why != "" {
			return why
		}
	}
	for j := range pairings[0].removed {
		step := d.c.selectors(read, each(pairings, func(p pairing) *payload.Node { return p.removed[j] }), key)
		if step[0].Kind == payload.Number {
			return fmt.Sprintf("nothing tells which item of %s is removed", at)
		}
		d.add(at.item(step), "remove", func(int) *payload.Node { return &payload.Node{Kind: payload.Literal, Text: "true"} })
	}
	for j := range pairings[0].added {
		d.add(at, "add", func(i int) *payload.Node { return pairings[i].added[j] })
	}
	return ""
}

// isTidying reports whether the change of an item in recording i holds no input, and leaves it as every recording sent it.
func (d *diff) isTidying(i int, pair [2]*payload.Node, sent []*payload.Node) bool {
	for _, in := range d.c.inputs {
		holds := func(n *payload.Node) bool {
			return slices.ContainsFunc(n.Leaves(""), func(leaf payload.Leaf) bool { return holdsWord(leaf.Text, in.values[i]) })
		}
		if holds(pair[1]) {
			return false
		}
	}
	return d.oneDocument && !d.c.infersInputs() && all(sent, func(list *payload.Node) bool {
		return slices.ContainsFunc(list.Kids, func(item *payload.Node) bool { return equivalent(pair[1], item, d.stripped) })
	})
}

// selectors says which item of each list is meant: by a value that was typed, else by key, else by position.
func (c *compiler) selectors(lists, items []*payload.Node, key string) []*payload.Node {
	valuesAt := func(key string) []string {
		return each(items, func(n *payload.Node) string { return identity(n, key) })
	}
	for _, other := range namesIn(items) {
		values := valuesAt(other)
		if !same(values) && slices.ContainsFunc(c.inputs, func(in *input) bool { return slices.Equal(in.values, values) }) {
			key = other
		}
	}
	steps := make([]*payload.Node, len(items))
	for i, value := range valuesAt(key) {
		steps[i] = &payload.Node{Kind: payload.Object, Kids: []*payload.Node{{Kind: payload.Text, Name: key, Text: value}}}
		if key == "" {
			steps[i] = &payload.Node{Kind: payload.Number, Text: strconv.Itoa(slices.Index(lists[i].Kids, items[i]))}
		}
	}
	return steps
}

// namesIn lists the names of the nodes' kids, once each.
func namesIn(nodes []*payload.Node) (names []string) {
	seen := map[string]bool{}
	for _, n := range nodes {
		for _, kid := range n.Kids {
			if !seen[kid.Name] {
				seen[kid.Name], names = true, append(names, kid.Name)
			}
		}
	}
	return names
}

// identity returns the value of an object at key, or that of a leaf.
func identity(item *payload.Node, key string) string {
	if item.Kind == payload.Object {
		item = item.Get(key)
	}
	if item == nil || len(item.Kids) > 0 || item.Kind == payload.Literal {
		return ""
	}
	return item.Text
}

// uniqueKeys lists the keys that tell apart the items of each list, those named like an id first.
func uniqueKeys(lists []*payload.Node) []string {
	var keys []string
	for _, list := range lists {
		if len(list.Kids) > 0 && list.Kids[0].Kind == payload.Object {
			keys = namesIn(list.Kids[:1])
		} else if len(list.Kids) > 0 {
			keys = []string{"value"}
		}
	}
	keys = slices.DeleteFunc(keys, func(key string) bool {
		return !all(lists, func(list *payload.Node) bool {
			seen := map[string]bool{"": true}
			for _, item := range list.Kids {
				seen[identity(item, key)] = true
			}
			return len(seen) > len(list.Kids)
		})
	})
	rank := func(key string) int {
		return slices.Index([]bool{nameIn(key, "id uuid guid"), nameIn(key, idWords), nameIn(key, "name"), true}, true)
	}
	slices.SortStableFunc(keys, func(a, b string) int { return rank(a) - rank(b) })
	return keys
}

// pairing matches the items that were read to those that were sent.
type pairing struct {
	// key identifies an item. If it is empty, only its position does.
	key            string
	pairs          [][2]*payload.Node
	added, removed []*payload.Node
}

func (p pairing) String() string {
	return fmt.Sprintf("%d changed, %d added and %d removed", len(p.pairs), len(p.added), len(p.removed))
}

func pairItems(read, sent *payload.Node) pairing {
	by := func(key string, id func(*payload.Node) string) pairing {
		p, left := pairing{key: key}, map[string][]*payload.Node{}
		for _, item := range read.Kids {
			left[id(item)] = append(left[id(item)], item)
		}
		paired := map[*payload.Node]bool{}
		for _, item := range sent.Kids {
			if old := left[id(item)]; len(old) > 0 {
				p.pairs, left[id(item)], paired[old[0]] = append(p.pairs, [2]*payload.Node{old[0], item}), old[1:], true
			} else {
				p.added = append(p.added, item)
			}
		}
		p.removed = slices.DeleteFunc(slices.Clone(read.Kids), func(item *payload.Node) bool { return paired[item] })
		return p
	}
	var best pairing
	for i, key := range uniqueKeys([]*payload.Node{read}) {
		p := by(key, func(n *payload.Node) string { return identity(n, key) })
		if i == 0 || len(p.pairs) > len(best.pairs) && !nameIn(best.key, "id uuid guid") {
			best = p
		}
	}
	if best.key != "" {
		return best
	}
	if len(read.Kids) != len(sent.Kids) {
		return by("", (*payload.Node).String)
	}
	for i, item := range read.Kids {
		best.pairs = append(best.pairs, [2]*payload.Node{item, sent.Kids[i]})
	}
	return best
}

// equivalent reports whether sent is read but for what pages do in passing: changing the order,
// filling in or leaving out empty values, and leaving out the stripped keys.
func equivalent(read, sent *payload.Node, stripped map[string]bool) bool {
	read, sent = read.Unwrapped(), sent.Unwrapped()
	switch {
	case read.IsEmpty() || sent.IsEmpty():
		return read.IsEmpty() && sent.IsEmpty()
	case len(read.Kids) == 0 || len(sent.Kids) == 0:
		return read.Text == sent.Text
	case read.Kind != sent.Kind:
		return false
	case read.Kind == payload.Array:
		p := pairItems(read, sent)
		return len(p.added)+len(p.removed) == 0 && all(p.pairs, func(pair [2]*payload.Node) bool {
			return equivalent(pair[0], pair[1], stripped)
		})
	}
	return all(namesIn([]*payload.Node{read, sent}), func(key string) bool {
		return stripped[key] || equivalent(read.Get(key), sent.Get(key), stripped)
	})
}
