package compile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach/fault"
)

// StaleWrite is the code of the error for a write that could only be sent with recorded data in it.
const StaleWrite fault.Code = "stale_write"

// minCopiedText is the length from which a fixed text that an answer also holds is taken for a copy.
const minCopiedText = 40

// carriedOver returns the values of earlier answers that a write holds under their own names,
// even if they never varied: a revision, or the text to which an input is added.
func (c *compiler) carriedOver(g *group, leaf payload.Leaf, values []string) []*binding {
	if leaf.Path == pathLeaf || isHeader(leaf) || leaf.Key == "" || !g.first().mayWrite() {
		return nil
	}
	isRevision := nameIn(leaf.Key, "rev revision version etag updated modified changed lock")
	var found []*binding
	for _, o := range c.before(g) {
		long := func(key offerKey) bool {
			return len(values[0]) >= minCopiedText && o.first().offersOf()[key][0].value == values[0]
		}
		named := func(key offerKey) bool {
			return key.options == "" && !key.escaped && (key.name == leaf.Key || long(key))
		}
		for _, key := range sortedKeys(o.first().offersOf(), named) {
			b := &binding{group: o, key: key, values: o.valuesAt(key)}
			if len(b.values) == 0 || !b.within(values) || o.first().sent(b.values[0]) || o.isOneOfMany(key) {
				continue
			}
			whole := slices.Equal(b.values, values)
			ofRecord := o.depends || o.first().url.Path == g.first().url.Path
			extended := !whole && slices.ContainsFunc(b.values, func(v string) bool { return len(v) >= 8 }) && (ofRecord || key.source.Field != "")
			if extended || whole && long(key) || whole && ofRecord && (isRevision || key.source.JSON != "" && o.first().method != g.first().method) {
				found = append(found, b)
			}
		}
	}
	return found
}

// staleIn says what a write would send as the recordings had it, though the site gave it, or returns "".
func (c *compiler) staleIn(g *group) string {
	if g.stale != "" {
		return g.stale
	}
	ids := map[string][]string{}
	for _, s := range g.slots {
		if !strings.HasPrefix(s.leaf.Path, "body") || s.leaf.Computed && editFrame.MatchString(s.leaf.Path) || g.left.leaves[s.leaf.Node] {
			continue
		}
		for _, p := range s.pieces {
			if from := c.giverOf(g, p.text); from != nil {
				return fmt.Sprintf("its %s holds text that %s gave, changed in a way that is not understood", s.leaf.Path, from)
			}
		}
		if list, _, inList := strings.Cut(s.leaf.Path, "#"); inList && len(s.pieces) == 1 && s.pieces[0].from == nil {
			ids[list] = append(ids[list], s.leaf.Text)
			if from := c.listerOf(g, ids[list]); from != nil {
				return fmt.Sprintf("its %s lists items that %s gave, in a form that is not understood", strings.TrimSuffix(list, "/"), from)
			}
		}
	}
	return ""
}

// giverOf returns the earlier group whose answers hold a long text as data, or nil.
func (c *compiler) giverOf(g *group, text string) *group {
	text = recipe.Slug(text, " ")
	if len(text) < minCopiedText {
		return nil
	}
	for _, o := range c.before(g) {
		if all(o.xs, func(x *exchange) bool { return !x.script && strings.Contains(recipe.Slug(x.data(), " "), text) }) {
			return o
		}
	}
	return nil
}

// data returns the texts of an answer that a page would edit.
func (x *exchange) data() string {
	a := x.answer
	if a.Kind == recipe.KindHTML && !a.IsXML() {
		return a.Doc().Find("textarea").Text()
	} else if a.Kind != recipe.KindJSON {
		return a.Text
	}
	var texts []string
	response.Walk(a.JSON, func(_ response.Place, v any) {
		if text, ok := v.(string); ok && !x.sent(text) {
			texts = append(texts, text)
		}
	})
	return strings.Join(texts, "\n")
}

// listerOf returns the earlier group of which a whole list of ids is among values, or nil.
func (c *compiler) listerOf(g *group, values []string) *group {
	if len(values) < 2 || g.first().body.Kind.IsForm() {
		return nil
	}
	for _, o := range c.before(g) {
		for key, offers := range o.first().offersOf() {
			if len(offers) > 1 && offers[0].value != offers[1].value && key.source.JSON != "" && nameIn(key.name, "id uuid guid") &&
				all(offers, func(o offer) bool { return slices.Contains(values, o.value) }) {
				return o
			}
		}
	}
	return nil
}

// refuseStale keeps a write that holds recorded data from being sent over HTTP. The recorded
// steps, if there are any, can still be done in a browser, whose page reads the data anew.
func (c *compiler) refuseStale(p *plan) error {
	for _, g := range c.groups {
		why := ""
		if p.kept[g] == toWrite {
			why = c.staleIn(g)
		}
		if why == "" {
			continue
		}
		if len(c.traces[0].notes.Actions) == 0 {
			return staleError(g, why)
		}
		g.step.Body, g.step.Untouched = nil, nil
		c.recipe.Unexplained = append(c.recipe.Unexplained, fmt.Sprintf("the body of %s, since %s", g, why))
	}
	return nil
}

func staleError(g *group, why string) error {
	return fault.New(StaleWrite, "%s would undo later changes on the site: %s; make the same one change in each "+
		"recording, or record it in a browsing session, whose steps can be done again", g, why)
}
