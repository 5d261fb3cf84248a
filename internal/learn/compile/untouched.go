package compile

import (
	"maps"
	"net/url"
	"slices"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// untouched is the part of a submitted form that no recording changed. It must
// be sent as the page has it on the day, or else editing one field of a record
// would give it the recordings' checkboxes too.
type untouched struct {
	recipe.Untouched
	// names are the fields that the step need not name, and leaves their values in every recording.
	names  map[string]bool
	leaves map[*payload.Node]bool
}

// untouchedOf returns the zero value unless g submits a form of an earlier step.
func (c *compiler) untouchedOf(g *group) (u untouched) {
	bindings := g.bindings()
	i := slices.IndexFunc(bindings, func(b *binding) bool {
		return b.key.source.Field != "" && b.key.source.CSS != "" && !b.signedIn && b.group.step != nil
	})
	isForm := func(x *exchange) bool {
		return x.document && x.body != nil && (x.body.Kind == payload.Form || x.body.Kind == payload.Multipart)
	}
	if i < 0 || !all(g.xs, isForm) {
		return u
	}
	page, selector := bindings[i].group, bindings[i].key.source.CSS
	sent, changed := map[string]bool{}, map[string]bool{}
	for i, x := range g.xs {
		shown, _ := page.xs[i].answer.Form(selector)
		posted := url.Values{}
		for _, field := range x.body.Kids {
			posted.Add(field.Name, field.String())
			sent[field.Name] = true
		}
		for _, name := range slices.Concat(slices.Collect(maps.Keys(shown)), slices.Collect(maps.Keys(posted))) {
			changed[name] = changed[name] || !slices.Equal(shown[name], posted[name])
		}
	}

	u.names, u.leaves = map[string]bool{}, map[*payload.Node]bool{}
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		switch {
		case !sent[name]:
			u.Except = append(u.Except, name)
		case !changed[name] && !c.needsNaming(g, page, name):
			u.names[name] = true
		}
	}
	for _, x := range g.xs {
		for _, field := range x.body.Kids {
			for _, leaf := range field.Leaves("") {
				u.leaves[leaf.Node] = u.names[field.Name]
			}
		}
	}
	form := &binding{group: page, key: offerKey{source: recipe.Source{CSS: selector, Form: true}, name: "form"}}
	u.Form = recipe.Ref(c.variable(form, payload.Leaf{}))
	return u
}

// needsNaming reports whether a field that was sent as it was shown still has a
// source of its own: a value that is traced, or an input that its page was not given.
func (c *compiler) needsNaming(g, page *group, name string) bool {
	given := func(in *input) bool {
		return slices.ContainsFunc(c.groups[:page.index+1], func(o *group) bool { return o.step != nil && slices.Contains(o.inputs(), in) })
	}
	if slices.ContainsFunc(g.xs, func(x *exchange) bool {
		_, repeats := x.leaf("body/" + name + "#1")
		return repeats
	}) {
		return false
	}
	return slices.ContainsFunc(g.slots, func(s *slot) bool {
		return s.leaf.Path == "body/"+name && slices.ContainsFunc(s.pieces, func(p piece) bool {
			return p.from != nil && (p.from.input == nil || !given(p.from.input)) && !isList(page, p.from)
		})
	})
}

// isList reports whether b is a control of page that may hold no value, or several.
func isList(page *group, b *binding) bool {
	control := "[name=" + cssString(b.key.source.Field) + "]"
	return b.group == page && len(page.first().answer.Options("select[multiple]"+control+", [type=checkbox]"+control+", [type=radio]"+control)) > 0
}
