package compile

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark/internal/document/records"
	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// label says that an input names the option which each recording picked.
type label struct {
	input  *input
	source recipe.Source
	many   bool
}

// labelled returns the values of the options, in earlier answers, whose labels were typed.
// They are believed however short they are.
func (c *compiler) labelled(g *group, leaf payload.Leaf, values []string) []*binding {
	if same(values) || isHeader(leaf) {
		return nil
	}
	var found []*binding
	for _, o := range c.before(g) {
		for _, b := range c.labelledIn(o) {
			b = placed(b, leaf)
			if b == nil || !b.within(values) {
				continue
			}
			whole := slices.Equal(b.values, values) || leaf.Path == pathLeaf && strings.Contains(values[0]+"/", "/"+b.values[0]+"/")
			if whole || !b.key.escaped && nameIn(b.key.name, idWords+" value") {
				found = append(found, b)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *binding) int { return rank(b, leaf) - rank(a, leaf) })
	return found
}

// labelledIn lists the values of the options of g that an input names.
func (c *compiler) labelledIn(g *group) []*binding {
	if g.labelled != nil || c.infersInputs() {
		return g.labelled
	}
	g.labelled = []*binding{}
	for _, in := range c.inputs {
		if in.Type == recipe.File || same(in.values) {
			continue
		}
		for _, keys := range g.lists() {
			if l, picked := g.labelOf(in, keys); l != nil {
				g.labelled = append(g.labelled, g.valuesOf(l, picked, keys)...)
			}
		}
	}
	return g.labelled
}

// lists returns the places of g's answer that are in lists, by list.
func (g *group) lists() (lists [][]offerKey) {
	at := map[offerKey]int{}
	for _, key := range sortedKeys(g.first().offersOf(), func(key offerKey) bool { return key.options != "" }) {
		list := offerKey{options: key.options, source: recipe.Source{In: key.source.In}}
		if _, known := at[list]; !known {
			at[list], lists = len(lists), append(lists, nil)
		}
		lists[at[list]] = append(lists[at[list]], key)
	}
	return lists
}

func (x *exchange) optionsAt(key offerKey) []response.Option {
	return x.answer.In(key.source.In).Options(key.options)
}

// within returns the source of key from its option.
func (key offerKey) within() recipe.Source {
	key.source.In = recipe.Embedded{}
	return key.source
}

// labelOf returns where the options of a list have in as their label, and those options in each recording.
func (g *group) labelOf(in *input, keys []offerKey) (*label, [][]response.Option) {
	wanted := in.items
	if wanted == nil {
		wanted = each(in.values, func(v string) []string { return []string{v} })
	}
	var sources []recipe.Source
	if !strings.HasPrefix(keys[0].options, "$") {
		sources = append(sources, recipe.Source{})
	}
	typed := slices.Concat(wanted[0], []string{""})[0]
	for _, key := range keys {
		if !key.escaped && slices.ContainsFunc(g.first().offersOf()[key], func(o offer) bool { return typed == "" || isLabel(o.value, typed) }) {
			sources = append(sources, key.within())
		}
	}
next:
	for _, source := range sources {
		picked := make([][]response.Option, len(g.xs))
		for i, x := range g.xs {
			options := x.optionsAt(keys[0])
			for _, text := range wanted[i] {
				at := slices.IndexFunc(options, func(o response.Option) bool { return isLabel(o.Label(source), text) })
				if at < 0 {
					continue next
				}
				picked[i] = append(picked[i], options[at])
			}
		}
		return &label{in, source, in.items != nil}, picked
	}
	return nil, nil
}

func isLabel(label, typed string) bool {
	return label != "" && strings.EqualFold(strings.TrimSpace(label), strings.TrimSpace(typed))
}

// valuesOf returns a binding for each place that all the picked options have a value at.
func (g *group) valuesOf(l *label, picked [][]response.Option, keys []offerKey) (found []*binding) {
	for _, key := range keys {
		complete := key.within() != l.source
		values := each(picked, func(options []response.Option) string {
			items := each(options, func(o response.Option) string {
				value, _ := o.Value(key.within())
				complete = complete && value != ""
				return value
			})
			if l.many {
				return payload.ListText(items)
			}
			return items[0]
		})
		ways := [][]string{nil}
		if key.escaped {
			ways = [][]string{{"unescape"}}
		} else if l.many {
			ways = listChanges
		}
		for _, b := range variantsOf(values, ways) {
			b.group, b.key, b.label = g, key, l
			if complete && !same(values) {
				found = append(found, b)
			}
		}
	}
	return found
}

// choose has the step that offers b pick an option, and take b from it as name.
func (c *compiler) choose(b *binding, name string) {
	g := b.group
	picked := g.picked(b)
	for choice, other := range g.chosen {
		sameList := choice.Options == b.key.options && choice.In == b.key.source.In
		if sameList && (b.label != nil && other.label != nil && b.label.input == other.label.input || slices.Equal(picked, g.picked(other))) {
			choice.Take[name] = b.key.within()
			return
		}
	}
	choice := &recipe.Choice{Name: name, In: b.key.source.In, Options: b.key.options, Take: map[string]recipe.Source{name: b.key.within()}}
	g.step.Choose, g.chosen[choice] = append(g.step.Choose, choice), b
	if b.label == nil {
		several := slices.ContainsFunc(g.xs, func(x *exchange) bool { return len(x.optionsAt(b.key)) > 1 })
		choice.First = several && !c.recipe.Writes && same(append(picked, 0))
		return
	}
	in := b.label.input
	choice.Label, choice.Match, choice.Many, in.used = b.label.source, recipe.Ref(in.Name), b.label.many, true
	if choice.Many {
		in.Type = recipe.Array
	}
	if b.key.isMenu(g.first()) && !g.depends {
		in.Options = g.menu(b.key, func(o response.Option) string { return strings.TrimSpace(o.Label(b.label.source)) })
	}
}

// picked returns the position of the option that gave b in each recording.
func (g *group) picked(b *binding) []int {
	at := make([]int, len(g.xs))
	for i, x := range g.xs {
		at[i] = slices.IndexFunc(x.optionsAt(b.key), func(o response.Option) bool {
			value, _ := o.Value(b.key.within())
			value, _ = recipe.Apply(value, b.filters...)
			return value == b.values[i] || canonicalPath(value) == b.values[i]
		})
	}
	return at
}

// labelFor returns the label of a choice that was found by its value, if an input is that.
func (c *compiler) labelFor(b *binding) *label {
	for _, keys := range b.group.lists() {
		for _, in := range c.inputs {
			if !slices.Contains(keys, b.key) || in.Type == recipe.File || in.items != nil || len(b.picks) == 0 {
				continue
			}
			l, picked := b.group.labelOf(in, keys)
			if l != nil && slices.EqualFunc(picked, b.picks, func(options []response.Option, pick offer) bool {
				value, _ := options[0].Value(b.key.within())
				plain, _ := recipe.Apply(value, "unescape")
				return value == pick.value || plain == pick.value
			}) {
				return l
			}
		}
	}
	return nil
}

// Limits of a list whose labels are kept in the recipe.
const (
	maxMenu       = 200
	maxMenuFields = 4
)

// isMenu reports whether the list is one to choose from, and not the user's own records.
func (key offerKey) isMenu(x *exchange) bool {
	if !strings.HasPrefix(key.options, "$") {
		return strings.HasPrefix(key.options, "select") || strings.HasPrefix(key.options, "input")
	}
	fields := slices.DeleteFunc(slices.Collect(maps.Keys(x.offersOf())), func(o offerKey) bool {
		return o.options != key.options || o.source.In != key.source.In || o.escaped
	})
	return len(fields) <= maxMenuFields
}

// menu returns the texts of the options that every recording was offered, unless they are too many.
func (g *group) menu(key offerKey, text func(response.Option) string) []string {
	if len(g.first().optionsAt(key)) > maxMenu {
		return nil
	}
	texts := common(each(g.xs, func(x *exchange) []string { return each(x.optionsAt(key), text) }))
	return slices.DeleteFunc(texts, func(s string) bool { return s == "" || strings.Contains(s, "@") || !opaqueFree(s) })
}

// noteMenu lists the values of the select from which an input is sent as it stands.
func (c *compiler) noteMenu(g *group, s *slot, in *input) {
	key := offerKey{source: recipe.Source{Attr: "value"}, options: "select[name=" + cssString(s.leaf.Key) + "] option", name: s.leaf.Key}
	for _, o := range c.before(g) {
		if in.Options != nil || o.depends || o.first().offersOf()[key] == nil {
			continue
		}
		menu := o.menu(key, func(option response.Option) string {
			value, _ := option.Value(key.source)
			return value
		})
		if all(slices.Concat(in.items...), func(v string) bool {
			return slices.Contains(menu, v)
		}) && (in.items != nil || slices.Contains(menu, in.values[0])) {
			in.Options = menu
		}
	}
}

// offerOptions offers the lists of a document that only a label can make believable: lists of
// pairs, objects that map ids to labels, and any list that is in a page.
func (x *exchange) offerOptions(doc any, in recipe.Embedded) {
	response.Walk(doc, func(at response.Place, v any) {
		list := anyIndex.ReplaceAllString(at.Path, "[*]")
		offer := func(options, path string, v any) {
			if value, ok := response.Scalar(v); ok {
				name := strings.Trim(path[strings.LastIndexAny(path, "$.[")+1:], `"]`)
				x.offer(offerKey{source: recipe.Source{JSON: path, In: in}, options: options, name: name, needsLabel: true}, value, 0)
			}
		}
		switch v := v.(type) {
		case []any:
			for i, item := range v {
				if strings.HasSuffix(list, "[*]") && len(v) <= maxMenuFields {
					offer(list, "$["+strconv.Itoa(i)+"]", item)
				}
			}
		case map[string]any:
			if at.List != "" || len(v) < 2 || !same(each(slices.Collect(maps.Values(v)), records.TypeOf)) {
				break
			}
			for key, member := range v {
				x.offer(offerKey{source: recipe.Source{Key: true, In: in}, options: list + ".*", name: "id", needsLabel: true}, key, 0)
				response.Walk(member, func(inner response.Place, v any) {
					if inner.Depth <= 1 && inner.List == "" {
						offer(list+".*", inner.Path, v)
					}
				})
			}
		default:
			if at.List != "" && in != (recipe.Embedded{}) {
				offer(anyIndex.ReplaceAllString(at.List, "[*]")+"[*]", at.Within, v)
			}
		}
	})
}
