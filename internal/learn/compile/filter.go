package compile

import (
	"net/http"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// planFilter plans a read in which the page fetches one document and filters it by itself. If no document bears that out, it returns
// otherwise.
func (c *compiler) planFilter(writes *bool, otherwise error) (*plan, error) {
	if writes != nil && *writes || len(c.inputs) == 0 || slices.ContainsFunc(c.inputs, c.bySocket) {
		return nil, otherwise
	}
	candidates := c.groups
	if g := c.statedOutcome(); g != nil {
		candidates = []*group{g}
	}
	for _, g := range slices.Backward(candidates) {
		x := g.first()
		if x.script || x.method != http.MethodGet && x.mayWrite() || len(g.good()) < len(g.xs) || !g.holdsAll(c.inputs) {
			continue
		}
		g.filtered, g.isOutcome = true, true
		result := c.resultOf(g, false)
		if all(c.inputs, func(in *input) bool { return g.filterFor(in, &result) != nil }) {
			p := &plan{outcome: g, kept: map[*group]role{}}
			c.keep(p, g, toRead)
			c.keepCookies(p)
			return p, c.checkUnmatched(p)
		}
		g.filtered, g.isOutcome = false, false
	}
	return nil, otherwise
}

// holdsAll rules out most answers cheaply.
func (g *group) holdsAll(inputs []*input) bool {
	text := g.first().answer.Text
	if g.first().answer.Kind == recipe.KindJSON {
		text = response.Encode(g.first().answer.JSON)
	}
	text = recipe.Slug(text, " ")
	return all(inputs, func(in *input) bool {
		return len(in.values) > 0 && slices.ContainsFunc(strings.Fields(recipe.Slug(in.values[0], " ")), func(word string) bool {
			return strings.Contains(text, word)
		})
	})
}

// filterFor returns the filter by which in picks some of the rows, and not all, in every recording. It returns nil if it does not.
func (g *group) filterFor(in *input, result *recipe.Result) *recipe.Filter {
	if !result.IsList() || len(in.values) == 0 || same(in.values) {
		return nil
	}
	f := &recipe.Filter{Input: in.Name}
	for i, x := range g.xs {
		rows, _ := x.answer.Rows(result)
		matching := 0
		for _, row := range rows {
			fields := response.FieldsHolding(row, in.values[i])
			f.In, matching = append(f.In, fields...), matching+min(len(fields), 1)
		}
		if matching == 0 || matching == len(rows) {
			return nil
		}
	}
	slices.Sort(f.In)
	f.In = slices.Compact(f.In)
	return f
}

// addFilters has each input that reached no request filter the rows, where the recordings bear that out.
func (c *compiler) addFilters(g *group, result *recipe.Result) {
	for _, in := range c.inputs {
		if in.used && !g.filtered || !in.named && !g.filtered || c.bySocket(in) {
			continue
		}
		if f := g.filterFor(in, result); f != nil {
			result.Filters, in.used = append(result.Filters, *f), true
		}
	}
}
