package compile

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// actions returns what to do in a browser, as templates, or nil if that is not known.
func (c *compiler) actions(p *plan) []recipe.Action {
	lists := each(c.traces, func(t *trace) []recipe.Action { return t.notes.Actions })
	if len(lists[0]) == 0 && !p.writes {
		lists = c.pageOnly(p)
	}
	if len(lists) == 0 || !same(each(lists, func(l []recipe.Action) int { return len(l) })) {
		return nil
	}
	var actions []recipe.Action
	for i, first := range lists[0] {
		at := each(lists, func(l []recipe.Action) recipe.Action { return l[i] })
		value, valueOK := c.actionText(first.Do, each(at, func(a recipe.Action) string { return a.Value }))
		target, targetOK := c.actionText("target", each(at, func(a recipe.Action) string { return a.Target }))
		if first.Name != "" && slices.ContainsFunc(c.recipe.Inputs, func(in *recipe.Input) bool {
			return in.Name == first.Name
		}) && (first.Secret || first.Do == "upload") {
			value, valueOK = recipe.Ref(first.Name), true
		} else if first.Secret || first.Do == "upload" {
			return nil
		}
		if !valueOK || !targetOK || !same(each(at, func(a recipe.Action) string { return a.Do })) {
			return nil
		}
		actions = append(actions, recipe.Action{Do: first.Do, Target: target, Value: value})
	}
	// Actions that leave an input out would answer for the recorded one.
	used := recipe.Variables(append(each(actions, func(a recipe.Action) string { return a.Value }),
		each(actions, func(a recipe.Action) string { return a.Target })...)...)
	if !all(c.recipe.Inputs, func(in *recipe.Input) bool { return slices.Contains(used, in.Name) }) {
		return nil
	}
	return actions
}

// pageOnly returns the one action of opening the last page before the outcome,
// which is all that a recording without steps shows.
func (c *compiler) pageOnly(p *plan) [][]recipe.Action {
	for _, g := range slices.Backward(c.groups[:p.outcome.index+1]) {
		if x := g.first(); x.document && x.method == http.MethodGet {
			return each(g.xs, func(x *exchange) []recipe.Action { return []recipe.Action{{Do: "open", Value: x.url.String()}} })
		}
	}
	return nil
}

// actionText returns the template of a text that was typed, opened or clicked.
func (c *compiler) actionText(do string, texts []string) (string, bool) {
	if slices.ContainsFunc(texts, c.secrets.Contains) {
		return "", false
	}
	if do == "open" {
		return c.address(texts)
	}
	var bindings []*binding
	for _, in := range c.inputs {
		for _, b := range in.variants {
			if in.used && b.within(texts) && (!same(b.values) || b.values[0] == texts[0]) {
				bindings = append(bindings, b)
			}
		}
	}
	pieces, ok := fit(texts, bindings)
	var out strings.Builder
	for _, p := range pieces {
		switch {
		case p.from == nil:
			out.WriteString(recipe.Quote(p.text))
		case do == "target":
			out.WriteString(recipe.Ref(p.from.input.Name, append(slices.Clone(p.from.filters), `inside:"'`)...))
		default:
			out.WriteString(recipe.Ref(p.from.input.Name, p.from.filters...))
		}
	}
	return out.String(), ok
}

// address returns the template of a URL, whose origin never varies.
func (c *compiler) address(texts []string) (string, bool) {
	var origins, paths, queries []string
	for _, text := range texts {
		u, err := url.Parse(text)
		if err != nil {
			return "", false
		}
		query := u.RawQuery
		if u.Fragment != "" {
			query += "#" + u.EscapedFragment()
		}
		origins, paths, queries = append(origins, originOf(u)), append(paths, canonicalPath(u.EscapedPath())), append(queries, query)
	}
	var inPath, inQuery []*binding
	for _, in := range c.inputs {
		for _, b := range in.variants {
			if !in.used || same(b.values) {
				continue
			}
			if b := placed(b, c.groups[0].first().leaves[0]); b != nil {
				inPath = append(inPath, b)
			}
			for _, escape := range []func(string) string{url.QueryEscape, url.PathEscape, strings.Clone} {
				if !slices.Contains(b.filters, "escape") {
					inQuery = append(inQuery, &binding{input: in, filters: append(slices.Clone(b.filters), "escape"), values: each(b.values, escape)})
				}
			}
		}
	}
	path, pathOK := fit(paths, inPath)
	query, queryOK := fit(queries, inQuery)
	if queries[0] != "" && queries[0][0] != '#' {
		path = append(path, piece{text: "?"})
	}
	out := origins[0]
	for _, p := range append(path, query...) {
		if p.from != nil {
			out += recipe.Ref(p.from.input.Name, p.from.filters...)
		} else {
			out += recipe.Quote(p.text)
			queryOK = queryOK && !secretField.MatchString(p.text)
		}
	}
	return out, pathOK && queryOK && same(origins)
}

var secretField = regexp.MustCompile(`(?i)(token|nonce|csrf|key|secret|password|auth|sig|signature)=[^&]{8}`)
