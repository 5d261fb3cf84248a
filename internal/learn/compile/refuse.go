package compile

import (
	"fmt"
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
	// An input that only says which item to change is lost with the change.
	if at := slices.IndexFunc(c.groups, func(g *group) bool { return g.stale != "" }); at >= 0 {
		return staleError(c.groups[at], c.groups[at].stale)
	}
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

// whereSent says why an input that some request held is not part of the task, or returns "".
func (c *compiler) whereSent(in *input) string {
	holds := func(i int) func(*exchange) bool {
		return func(x *exchange) bool {
			return slices.ContainsFunc(in.variants, func(b *binding) bool { return len(b.values[i]) > 2 && x.sent(b.values[i]) })
		}
	}
	for _, g := range slices.Backward(c.groups) {
		if slices.Contains(g.inputs(), in) {
			return fmt.Sprintf("it is sent in %s, on which the result was not seen to depend; if that is the result, name it as the outcome", g)
		}
	}
	for i, t := range c.traces {
		at := slices.IndexFunc(t.exchanges, holds(i))
		if at < 0 {
			continue
		}
		x := t.exchanges[at]
		for j, other := range c.traces {
			if !slices.ContainsFunc(other.exchanges, holds(j)) {
				return fmt.Sprintf("recording %d sends it in %s %s, but recording %d never sends %q; give the values as they were typed, "+
					"in the order of the recordings", i+1, x.method, x.url.Path, j+1, in.values[j])
			}
		}
		return fmt.Sprintf("recording %d sends it in %s %s, and the others in another way; do the same steps each time", i+1, x.method,
			x.url.Path)
	}
	if c.traces[0].showsAnywhere(in.values[0]) && slices.ContainsFunc(c.groups, (*group).isUnexplained) {
		return "a page shows it, so a request may stand for it by an id, but no list was found that has the two side by side"
	}
	return ""
}

func (t *trace) showsAnywhere(value string) bool {
	return slices.ContainsFunc(t.exchanges, func(x *exchange) bool { return !x.script && holdsWord(x.answer.Text, value) })
}
