package compile

import (
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/reach/fault"
)

// outcomeOf picks the request that answers a read: of the last page and what it
// loaded, the latest that says about as much as any.
func (c *compiler) outcomeOf(task []*group) *group {
	for _, mustDepend := range []bool{true, false} {
		var best *group
		var most float64
		for _, g := range task {
			x := g.first()
			if mustDepend && !g.depends || !slices.ContainsFunc(g.xs, func(x *exchange) bool { return x.answer.Status/100 == 2 }) {
				continue
			}
			score := g.novelty()
			if hasAny(x.verbs(), asideWords) && !x.document {
				score /= 20
			}
			if x.document && sameSite(x.url, c.site) && g.depends {
				best, most = nil, 0 // a new page, after which the old one's requests count for nothing
			}
			builtOn := best != nil && !hasAny(x.verbs(), asideWords) && slices.ContainsFunc(g.bindings(), func(b *binding) bool {
				return b.group == best && !same(b.values) && (b.isChoice() || !best.first().document)
			})
			if score > 0 && (score >= most/2 || builtOn) {
				best, most = g, score
			}
		}
		if best != nil {
			return best
		}
	}
	return nil
}

func (c *compiler) noOutcome(task []*group) error {
	for _, g := range slices.Backward(task) {
		if err := g.checkRecorded(); err != nil && g.depends {
			return err
		}
	}
	return fault.Argument("recordings", "have the same answers apart from echoes of the inputs, so a good answer cannot be told from a bad one; record inputs that give different results")
}

// checkRecorded refuses a group whose answers cannot be learned from.
func (g *group) checkRecorded() error {
	givesJSON := slices.ContainsFunc(g.good(), func(x *exchange) bool { return x.answer.Kind == recipe.KindJSON })
	for i, x := range g.xs {
		if givesJSON && x.succeeded() && x.answer.Kind == recipe.KindText && strings.HasSuffix(x.answer.MediaType(), "json") {
			return fault.Argument("recordings", "recording %d has broken JSON as the answer to %s, perhaps cut short; export it again", i+1, g)
		}
		if x.lacksBody && x.answer.Kind != recipe.KindFile {
			return fault.Argument("recordings", `recording %d lacks the answer to %s; export it again with content (in a browser, turn on "Preserve log" first)`, i+1, g)
		}
	}
	if !slices.ContainsFunc(g.xs, (*exchange).succeeded) {
		return fault.Argument("recordings", "%s failed in every recording (status %d); record the task when it works", g, g.first().answer.Status)
	}
	return nil
}
