package compile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/internal/recording/har"
)

// binding is a possible source of a value: an input, something that the page
// made, or part of an earlier answer.
type binding struct {
	// values is what it gives in each recording, after its filters.
	values  []string
	filters []string

	input  *input
	suffix string // ".name" for the name of a file

	made *recipe.Made

	group *group
	key   offerKey
	picks []offer // the offer that each recording used
	// label is set for an option that an input names.
	label *label
	// signedIn reports that group is of the sign-in part.
	signedIn bool
}

func (b *binding) isChoice() bool { return b.group != nil && b.key.options != "" }

// piece is part of a value: text that never varies, or else what from gives.
type piece struct {
	text string
	from *binding
}

// slot is one value of a request, explained.
type slot struct {
	leaf payload.Leaf
	// values is nil if some recording has nothing at the position.
	values      []string
	pieces      []piece
	unexplained bool
	// dropped marks a value that is not to be sent.
	dropped bool
}

// explain finds the source of each value of g.
func (c *compiler) explain(g *group) {
	g.slots, g.carries, g.depends = nil, len(g.files) > 0, false
	for _, leaf := range g.first().leaves {
		s := &slot{leaf: leaf}
		values, everywhere := g.values(leaf.Path)
		switch _, isFile := g.files[leaf.Path]; {
		case isFile:
		case g.documents[leaf.Node] != nil:
			s.values, s.pieces = values, []piece{{from: g.documents[leaf.Node]}}
		case everywhere && leaf.Computed && same(values) && editFrame.MatchString(leaf.Path):
			s.values, s.pieces = values, []piece{{text: values[0]}}
		case everywhere:
			var ok bool
			s.values = values
			s.pieces, ok = c.piecesOf(g, leaf, values)
			s.unexplained = !ok && !c.borrowHeader(g, s)
			g.carries = g.carries || !ok && c.holdsInput(leaf, values)
		case isHeader(leaf):
			continue
		default:
			s.unexplained = true
		}
		g.slots = append(g.slots, s)
		for _, p := range s.pieces {
			if b := p.from; b != nil {
				g.carries = g.carries || b.input != nil
				g.depends = g.depends || b.group != nil && !b.signedIn && (b.group.depends && !har.IsSecretName(b.key.name) || b.isChoice())
			}
		}
	}
	g.depends = g.depends || g.carries
}

// piecesOf explains one value, by the simplest sources that will do.
func (c *compiler) piecesOf(g *group, leaf payload.Leaf, values []string) ([]piece, bool) {
	if login := c.fromLogin(values); len(login) > 0 {
		if pieces, ok := fit(values, login); ok && hasBinding(pieces) {
			return pieces, true
		}
	}
	typed, carried := c.typedIn(leaf, values), c.carriedOver(g, leaf, values)
	if pieces, ok := fit(values, slices.Concat(typed, carried)); ok && len(carried) > 0 && hasBinding(pieces) {
		return pieces, true
	}
	if pieces, ok := fit(values, typed); ok && hasBinding(pieces) && !same(values) {
		// The rest of a path may be an id that only happened to be the same.
		if leaf.Path == pathLeaf {
			pieces, _ = fit(values, append(typed, c.offered(g, leaf, values)...))
		}
		return pieces, true
	}
	labelled := c.labelled(g, leaf, values)
	if pieces, ok := fit(values, slices.Concat(typed, labelled)); ok && len(labelled) > 0 && leaf.Path != pathLeaf {
		return pieces, true
	}
	if b := c.formDefault(g, leaf, values); b != nil && (len(typed) == 0 || !same(values)) {
		return []piece{{from: b}}, true
	}
	known := slices.Concat(typed, labelled, cookiesIn(g, leaf, values), c.offered(g, leaf, values))
	pieces, ok := fit(values, known)
	if ok && hasBinding(pieces) {
		return pieces, true
	}
	known = slices.Concat(known, c.inText(g, leaf, values), c.madeUp(g, leaf, values))
	pieces, ok = fit(values, known)
	if ok {
		return pieces, hasBinding(pieces) || !c.isSecret(leaf, values[0])
	}
	if nameIn(leaf.Key, "callback jsonp") { // any name will do
		return []piece{{text: "callback"}}, true
	}
	return nil, false
}

// isSecret reports whether a value that never varied must still stay out of a recipe.
func (c *compiler) isSecret(leaf payload.Leaf, value string) bool {
	return c.secrets.Contains(value) || har.HasPlaceholder(value) || value != "" && har.IsPasswordName(leaf.Key) ||
		len(value) >= 8 && har.IsSecretName(leaf.Key) || leaf.Key == "key" && opaque(value)
}

func hasBinding(pieces []piece) bool {
	return slices.ContainsFunc(pieces, func(p piece) bool { return p.from != nil })
}

// typedIn returns the forms of inputs that each of values holds.
func (c *compiler) typedIn(leaf payload.Leaf, values []string) []*binding {
	var found []*binding
	for _, in := range c.inputs {
		for _, variant := range in.variants {
			b := placed(variant, leaf)
			if b == nil || !b.within(values) {
				continue
			}
			if in.isBoolean() && leaf.Path != pathLeaf && len(b.filters) > 0 && !slices.Equal(b.values, values) {
				continue
			}
			// An input that never varied can be told from a constant only by more evidence.
			if same(b.values) {
				named := identifier(leaf.Key, "") == identifier(in.Name, "")
				whole := b.values[0] == values[0] || leaf.Path == pathLeaf
				if isHeader(leaf) && !strings.HasPrefix(leaf.Key, "X-") || !named && (len(b.values[0]) < 3 || !whole && len(b.values[0]) < 5) {
					continue
				}
			}
			found = append(found, b)
		}
	}
	// Two checkboxes may have been ticked alike, and then only their names tell them apart.
	if i := slices.IndexFunc(found, func(b *binding) bool { return namesAgree(b.input.Name, leaf.Key) }); i > 0 {
		found = slices.Concat(found[i:], found[:i])
	}
	return found
}

func (c *compiler) holdsInput(leaf payload.Leaf, values []string) bool {
	return slices.ContainsFunc(c.typedIn(leaf, values), func(b *binding) bool { return len(b.values[0]) >= 3 })
}

// placed returns b as it would stand in leaf, or nil if it cannot.
func placed(b *binding, leaf payload.Leaf) *binding {
	if leaf.Path != pathLeaf {
		return b
	}
	filter := "segment"
	if slices.ContainsFunc(b.values, func(v string) bool { return strings.Contains(v, "/") }) {
		filter = "path"
	}
	inPath := *b
	inPath.filters, inPath.values = append(slices.Clone(b.filters), filter), nil
	for _, value := range b.values {
		escaped, err := recipe.Apply(value, filter)
		if err != nil {
			return nil
		}
		inPath.values = append(inPath.values, canonicalPath(escaped))
	}
	return &inPath
}

func (b *binding) within(values []string) bool {
	for i, value := range values {
		if !strings.Contains(value, b.values[i]) {
			return false
		}
	}
	return !same(b.values) || b.values[0] != ""
}

// fit reads all the values at once as one sequence of fixed text and bindings.
// Longer bindings are preferred, and then earlier ones.
func fit(values []string, bindings []*binding) ([]piece, bool) {
	bindings = slices.Clone(bindings)
	slices.SortStableFunc(bindings, func(a, b *binding) int { return len(strings.Join(b.values, "")) - len(strings.Join(a.values, "")) })
	f := &fitter{values: values, bindings: bindings, failed: map[string]bool{}}
	return f.from(make([]int, len(values)))
}

type fitter struct {
	values   []string
	bindings []*binding
	failed   map[string]bool
}

func (f *fitter) from(at []int) ([]piece, bool) {
	key := fmt.Sprint(at)
	if f.failed[key] {
		return nil, false
	}
	f.failed[key] = true
	for start := at[0]; ; {
		fixed := piece{text: f.values[0][start:at[0]]}
		for _, b := range f.bindings {
			if after := f.after(b, at); after != nil {
				if rest, ok := f.from(after); ok {
					return append([]piece{fixed, {from: b}}, rest...), true
				}
			}
		}
		ended := 0
		for i, value := range f.values {
			if at[i] == len(value) {
				ended++
			} else if ended == 0 && value[at[i]] != f.values[0][at[0]] {
				return nil, false
			}
		}
		if ended > 0 {
			return []piece{fixed}, ended == len(f.values)
		}
		for i := range at {
			at[i]++
		}
	}
}

// after returns the positions past b, or nil if b is not next in every value.
func (f *fitter) after(b *binding, at []int) []int {
	for i, value := range f.values {
		if !strings.HasPrefix(value[at[i]:], b.values[i]) {
			return nil
		}
	}
	after := slices.Clone(at)
	for i, value := range f.values {
		after[i] += len(b.values[i])
		if (b.input == nil || same(b.values)) && !response.Bounded(value, at[i], after[i]) {
			return nil
		}
	}
	return after
}
