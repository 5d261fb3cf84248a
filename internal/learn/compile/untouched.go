package compile

import (
	"maps"
	"net/url"
	"slices"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/recording/har"
)

// postedForm is the form of an earlier page that a request submits.
type postedForm struct {
	page     *group
	in       recipe.Embedded
	selector string
	// sent holds the fields that some recording sent, and changed those that some recording
	// did not send as the page had them.
	sent, changed map[string]bool
}

// formOf returns the form that g submits, whether the browser or a script sends it, or nil.
func (c *compiler) formOf(g *group) *postedForm {
	if g.formSought {
		return g.form
	}
	g.formSought = true
	if !all(g.xs, func(x *exchange) bool { return x.body != nil && x.body.Kind.IsForm() }) {
		return nil
	}
	names, most := namesIn([]*payload.Node{g.first().body}), 0
	for _, o := range c.before(g) {
		for _, page := range o.first().answer.Pages("<form") {
			for _, el := range page.Doc().Find("form").EachIter() {
				form := &postedForm{page: o, in: page.In, selector: formSelector(el)}
				shown, _ := page.Form(form.selector)
				shared := len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !shown.Has(name) }))
				// A script may send only a part of a form, which must not then be filled up.
				fits := 2*shared >= len(names)-1 && (g.first().document || shared > 1 && 2*shared > len(shown))
				if shared > most && fits && form.compareWith(g) {
					g.form, most = form, shared
				}
			}
		}
	}
	return g.form
}

// compareWith notes what g sent of the form. It reports whether every recording's page had that.
func (f *postedForm) compareWith(g *group) bool {
	f.sent, f.changed = map[string]bool{}, map[string]bool{}
	for i, x := range g.xs {
		shown, found := f.page.xs[i].answer.In(f.in).Form(f.selector)
		if !found {
			return false
		}
		posted := url.Values{}
		for _, field := range x.body.Kids {
			posted.Add(field.Name, field.String())
			f.sent[field.Name] = true
		}
		for _, name := range slices.Concat(slices.Collect(maps.Keys(shown)), slices.Collect(maps.Keys(posted))) {
			f.changed[name] = f.changed[name] || !slices.Equal(shown[name], posted[name])
		}
	}
	return true
}

// untouched is the part of a submitted form that no recording changed. It must
// be sent as the page has it on the day, or else editing one field of a record
// would give it the recordings' checkboxes too.
type untouched struct {
	// except are the form's fields that no recording sent.
	except []string
	// names are the fields that the step need not name, and leaves their values in every recording.
	names  map[string]bool
	leaves map[*payload.Node]bool
}

// leaveUntouched finds the fields of g that are to be taken from its form, and keeps the form's page.
func (c *compiler) leaveUntouched(p *plan, g *group) {
	form := c.formOf(g)
	if form == nil || g.left.names != nil || form.page.isUnexplained() {
		return
	}
	u := untouched{names: map[string]bool{}, leaves: map[*payload.Node]bool{}}
	for _, name := range slices.Sorted(maps.Keys(form.changed)) {
		switch {
		case !form.sent[name]:
			u.except = append(u.except, name)
		case !form.changed[name] && !c.needsNaming(g, form.page, name):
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
	g.left = u
	c.keep(p, form.page, toRead)
}

// untouchedOf returns how the step of g takes the fields that it leaves, or nil.
func (c *compiler) untouchedOf(g *group) *recipe.Untouched {
	if g.left.names == nil {
		return nil
	}
	source := recipe.Source{In: g.form.in, CSS: g.form.selector, Form: true}
	form := &binding{group: g.form.page, key: offerKey{source: source, name: "form"}}
	return &recipe.Untouched{Form: recipe.Ref(c.variable(form, payload.Leaf{})), Except: g.left.except}
}

// needsNaming reports whether a field that was sent as it was shown still has a source of its own:
// a token, without which no write should be sent, or an input that its page was not given.
// Any other field may be missing from the form of another record.
func (c *compiler) needsNaming(g, page *group, name string) bool {
	given := func(in *input) bool {
		return slices.ContainsFunc(c.groups[:page.index+1], func(o *group) bool { return slices.Contains(o.inputs(), in) })
	}
	return slices.ContainsFunc(g.slots, func(s *slot) bool {
		return s.leaf.Path == "body/"+name && slices.ContainsFunc(s.pieces, func(p piece) bool {
			if p.from == nil || p.from.input != nil {
				return p.from != nil && !given(p.from.input)
			}
			return p.from.label != nil && !given(p.from.label.input) || har.IsSecretName(name) || all(s.values, opaque) && !same(s.values)
		})
	})
}
