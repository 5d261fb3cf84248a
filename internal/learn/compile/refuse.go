package compile

import (
	"slices"

	"github.com/bowmark/bowmark/reach/fault"
)

// checkUnmatched refuses recordings in which one wrote an input where the others did not.
func (c *compiler) checkUnmatched(p *plan) error {
	for i, t := range c.traces {
		for _, x := range t.exchanges {
			matched := slices.ContainsFunc(c.groups, func(g *group) bool { return g.xs[i] == x })
			typed := slices.ContainsFunc(c.inputs, func(in *input) bool {
				return len(in.values) > 0 && len(in.values[i]) > 2 && x.sent(in.values[i])
			})
			if !matched && typed && x.mayWrite() && !x.isBeacon() && sameSite(x.url, c.site) && (x.document || !p.writes && !x.saysLittle()) {
				return fault.Argument("recordings", "only recording %d sends %s %s, which may change something; do the same steps each time", i+1,
					x.method, x.url.Path)
			}
		}
	}
	return nil
}

func (c *compiler) noInputs() error {
	if len(c.inputs) > 0 && c.inputs[0].named {
		return c.unused(c.inputs[0])
	}
	return fault.Argument("recordings", "do not differ in any request; record the task with different inputs")
}

func (x *exchange) succeeded() bool { return x.answer.Status >= 200 && x.answer.Status < 400 }

// checkTaskRemains refuses a recording that is all sign-in.
func (c *compiler) checkTaskRemains() error {
	for i, t := range c.traces {
		if len(t.exchanges) == 0 {
			return fault.Argument("recordings", "recording %d ends with its sign-in; record the task after that too", i+1)
		}
	}
	return nil
}
