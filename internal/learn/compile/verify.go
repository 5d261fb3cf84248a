package compile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/replay"
	"github.com/bowmark/bowmark/reach/fault"
)

// emitResult says how to read and to check the outcome.
func (c *compiler) emitResult(p *plan, endsInWrite bool) error {
	if err := c.checkStated(p); err != nil {
		return err
	}
	g, result := p.outcome, &c.recipe.Result
	g.isOutcome = true
	*result = c.resultOf(g, endsInWrite)
	if c.opts.Rows != "" && !slices.ContainsFunc(g.xs, func(x *exchange) bool {
		rows, _ := x.answer.Rows(result)
		return len(rows) > 0 && strings.HasPrefix(c.opts.Rows, "$") == (result.JSON != "")
	}) {
		return fault.Argument("rows", "%q selects no rows in the answer to %s, which is %s; want a CSS selector for HTML, or a path "+
			"that starts with $ for JSON", c.opts.Rows, g, g.first().answer.Kind)
	}
	c.checkOutcome(g, endsInWrite)
	switch {
	case endsInWrite:
	case result.IsList():
		c.recipe.Paging = c.pagingOf(g)
		g.addCounts(result)
		c.addFilters(g, result)
	case result.Kind == recipe.Content || result.Single:
		c.addParts(p, result)
	}
	return c.editFields(result)
}

// editFields applies the user's changes to the fields.
func (c *compiler) editFields(result *recipe.Result) error {
	names := each(result.Shown(), func(f *recipe.Field) string { return f.Name })
	has := cmp.Or(strings.Join(names, ", "), "none")
	for option, edited := range map[string][]string{"rename": slices.Sorted(maps.Keys(c.opts.Rename)), "drop": c.opts.Drop} {
		for _, name := range edited {
			switch {
			case slices.Contains(names, name) || result.AnyColumns:
			case c.opts.Again:
				c.goneFields = append(c.goneFields, name)
			default:
				return fault.Argument(option, "the result has no field %q; it has %s", name, has)
			}
		}
	}
	result.Rename, result.Drop = c.opts.Rename, c.opts.Drop
	seen := map[string]bool{}
	for _, f := range result.Shown() {
		if seen[f.Name] {
			return fault.Argument("rename", "two fields would be called %q", f.Name)
		}
		seen[f.Name] = true
	}
	if slices.Contains(slices.Collect(maps.Values(result.Rename)), "") {
		return fault.Argument("rename", "a new name is empty; drop the field instead")
	}
	return nil
}

// verify has a read's recipe judge and read its own recordings, as it will the answers of the site.
func (c *compiler) verify(out *Compiled, p *plan) error {
	r := out.Recipe
	if r.Outcome().Write || r.Result.Kind == recipe.Saved || r.Result.Kind == recipe.None {
		return nil
	}
	var results []string
	for i, x := range p.outcome.xs {
		if !x.succeeded() || x.answer.Status/100 == 3 {
			continue
		}
		values := map[string]string{}
		for _, in := range c.inputs {
			if i < len(in.values) {
				values[in.Name] = in.values[i]
			}
		}
		got, err := replay.Rehearse(r, values, x.answer)
		if err != nil && fault.CodeOf(err) != fault.NotFound {
			return fault.Argument("recordings", "no recipe was found that reads them all: what the others suggest fails on recording "+
				"%d (%s); name the outcome request or the rows", i+1, strings.TrimSuffix(fault.From(err).Message, "; learn the site again"))
		}
		if out.Sample == nil && (len(got.Rows) > 0 || got.Content != "") {
			out.Sample = got
		}
		results = append(results, got.Gist())
		for _, doubt := range got.Doubts {
			out.Doubts = append(out.Doubts, fmt.Sprintf("in recording %d, %s", i+1, doubt))
		}
	}
	if len(results) > 1 && same(results) && len(r.Inputs) > 0 {
		if socket := c.socket(); socket != "" {
			return c.noOutcome(nil)
		}
		return fault.Argument("recordings", "give the same result from %s, whatever the inputs; record inputs that give different "+
			"results, or name the outcome request or the rows", p.outcome)
	}
	if r.Result.Cut && r.Paging == nil && len(r.Result.Counts) == 0 {
		out.Doubts = append(out.Doubts, fmt.Sprintf("every recording has %d rows, so the site may cut the list there; if it is always "+
			"that long, remove `cut` from the recipe", r.Result.Longest))
	}
	for _, f := range r.Result.Filters {
		out.Doubts = append(out.Doubts, fmt.Sprintf("the page applies %s by itself, so it is taken to keep the rows that hold it in %s",
			f.Input, strings.Join(f.In, " or ")))
	}
	return nil
}
