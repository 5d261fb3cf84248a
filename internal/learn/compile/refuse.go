package compile

import (
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/reach/fault"
)

// checkUnmatched refuses recordings in which one wrote an input where the others did not.
func (c *compiler) checkUnmatched(p *plan) error {
	for i, t := range c.traces {
		for _, x := range t.exchanges {
			matched := slices.ContainsFunc(c.groups, func(g *group) bool { return g.xs[i] == x })
			typed := slices.ContainsFunc(c.inputs, func(in *input) bool { return len(in.values) > 0 && len(in.values[i]) > 2 && x.sent(in.values[i]) })
			if !matched && typed && x.mayWrite() && !x.isBeacon() && sameSite(x.url, c.site) && (x.document || !p.writes && !x.saysLittle()) {
				return fault.Argument("recordings", "only recording %d sends %s %s, which may change something; do the same steps each time", i+1, x.method, x.url.Path)
			}
		}
	}
	return nil
}

func (c *compiler) noInputs() error {
	if len(c.inputs) > 0 && c.inputs[0].named {
		return unused(c.inputs[0])
	}
	return fault.Argument("recordings", "do not differ in any request; record the task with different inputs")
}

func unused(in *input) error {
	advice := "the page may use it without asking the site, or send it by WebSocket"
	if same(in.values) {
		advice = "give it a different value in each recording, and one that no other input has"
	}
	e := fault.New(TypedInputUnused, "the input %q reached no request that the task needs; %s", in.Name, advice)
	e.Field = in.Name
	return e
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

func (x *exchange) succeeded() bool { return x.answer.Status >= 200 && x.answer.Status < 400 }
