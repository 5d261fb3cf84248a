package compile

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// maxFixed is the most fixed values that a doubt lists.
const maxFixed = 8

// doubts lists what was assumed where the recordings left it open.
func (c *compiler) doubts(p *plan, opts Options) (doubts []string) {
	add := func(format string, args ...any) { doubts = append(doubts, fmt.Sprintf(format, args...)) }
	r, x := c.recipe, p.outcome.first()
	switch {
	case opts.Writes != nil || x.method != http.MethodPost:
	case !r.Writes:
		add("%s is taken for a read though it posts; if it changes something, say that it writes", p.outcome)
	case !hasAny(x.verbs(), writeWords) && (r.Receipt == nil || !r.Receipt.New) && r.ReadBack == nil:
		add("%s is taken for a write, since nothing shows that it only reads; if it does, say so", p.outcome)
	}
	for _, name := range slices.Sorted(slices.Values(c.goneFields)) {
		add("the field %q was renamed or dropped, and the result no longer has it; it may be there by another name", name)
	}
	if c.infersInputs() {
		add("the inputs are inferred from what differs; name them to be sure")
	}
	for _, choice := range r.Choices() {
		if choice.First {
			add("each call takes the first option as %s, as the recordings did", choice.Name)
		} else if choice.Match == "" {
			add("no input says which %s is meant, so a call asks when there are several", choice.Name)
		}
	}
	if r.SignIn == nil && all(c.traces, func(t *trace) bool { return len(t.exchanges[0].cookiesSent()) > 0 }) {
		add("the recordings begin with cookies and hold no sign-in; if the task needs one, record it from signed out")
	}
	for _, g := range c.groups {
		if fixed := g.fixedValues(); p.kept[g] == toWrite && len(fixed) > 0 {
			add("%s always sends what both recordings did: %s", g, strings.Join(fixed, ", "))
		}
	}
	return doubts
}

// fixedValues lists what the body of g holds that is neither an input nor read from the site.
func (g *group) fixedValues() (fixed []string) {
	for _, s := range g.slots {
		isFixed := len(s.pieces) == 1 && s.pieces[0].from == nil && strings.HasPrefix(s.leaf.Path, "body/") && !g.left.leaves[s.leaf.Node]
		if !isFixed || s.leaf.Text == "" || s.leaf.Kind == payload.Literal && s.leaf.Text == "null" || editFrame.MatchString(s.leaf.Path) {
			continue
		}
		if len(fixed) == maxFixed {
			return append(fixed, "and more")
		}
		if text := fmt.Sprintf("%s=%q", s.leaf.Key, response.Clip(s.leaf.Text, 30)); !slices.Contains(fixed, text) {
			fixed = append(fixed, text)
		}
	}
	return fixed
}
