package compile

import (
	"net/http"
	"path"
	"slices"

	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// maxParts bounds the further requests for one result.
const maxParts = 4

// addParts adds what the page of the outcome, which tells of one thing, loaded about that thing by other requests.
func (c *compiler) addParts(p *plan, result *recipe.Result) {
	page := p.outcome
	for _, g := range slices.Backward(c.groups[:p.outcome.index+1]) {
		page = g
		if g.first().document {
			break
		}
	}
	for _, g := range c.groups[page.index:] {
		x := g.first()
		if x.document && g != page {
			break
		}
		if g == p.outcome || !c.isPart(g, p) {
			continue
		}
		replayable := !g.isUnexplained() && len(result.Parts) < maxParts && all(g.bindings(), func(b *binding) bool {
			return b.group == nil || b.signedIn || p.kept[b.group] != 0
		})
		if !replayable {
			if result.Kind == recipe.Content {
				result.Lacks = append(result.Lacks, x.method+" "+x.trace.mask.Shape(x.url.Path))
			}
			continue
		}
		own := g.step // a step of the recipe keeps what it takes
		part := recipe.Part{Name: partName(g, result), Step: c.step(g), Result: c.resultOf(g, false)}
		if own != nil {
			g.step = own
		}
		if x.answer.Kind == recipe.KindHTML {
			part.Result = recipe.Result{Kind: recipe.Content, Within: "body"}
			if x.document {
				part.Result = g.detail(g.good())
			}
		}
		result.Parts = append(result.Parts, part)
	}
}

// isPart reports whether g reads more about the subject of the outcome.
func (c *compiler) isPart(g *group, p *plan) bool {
	x, outcome := g.first(), p.outcome.first()
	if !g.depends || x.script || g.isAside() || c.isNoise(g) || x.method != http.MethodGet && x.mayWrite() || !sameSite(x.url, outcome.url) ||
		x.answer.Kind == recipe.KindFile || len(g.good()) < len(g.xs) || g.String() == p.outcome.String() && x.repeats(outcome) {
		return false
	}
	// A list from which the subject was chosen tells of other things too.
	chosenFrom := slices.ContainsFunc(p.outcome.bindings(), func(b *binding) bool { return b.group == g && b.isChoice() })
	if chosenFrom || g.index < p.outcome.index && (g.isAbout(g.reach()) || x.document && c.resultOf(g, false).Kind == recipe.Rows) {
		return false
	}
	if outcome.answer.Kind == recipe.KindJSON && !x.document && !c.underSame(g, p.outcome) {
		return false
	}
	return g.novelty() >= 2
}

// underSame reports whether g asks about the same thing as other: its path holds a value that varies, and that other's has too.
func (c *compiler) underSame(g, other *group) bool {
	inPath := func(g *group) (values []string) {
		for _, p := range g.slots[0].pieces {
			if p.from != nil && !same(p.from.values) {
				values = append(values, p.from.values[0])
			}
		}
		return values
	}
	return len(common([][]string{inPath(g), inPath(other)})) > 0
}

// partName returns the last fixed word of the path of g that no field has.
func partName(g *group, result *recipe.Result) string {
	name := "more"
	for at := g.first().url.Path; len(at) > 1; at = path.Dir(at) {
		if word := path.Base(at); all(g.xs, func(x *exchange) bool { return holdsWord(x.url.Path, word) }) {
			name = identifier(word, name)
			break
		}
	}
	for slices.ContainsFunc(result.Fields, func(f *recipe.Field) bool { return f.Name == name }) ||
		slices.ContainsFunc(result.Parts, func(p recipe.Part) bool { return p.Name == name }) {
		name = "more_" + name
	}
	return name
}
