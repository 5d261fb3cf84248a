package compile

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// readBack is a read that shows the effect of the writes.
type readBack struct {
	group *group
	// shown must be in its answer, and gone must not.
	shown, gone []*binding
	guessed     bool
	// document is set if the read is to have the values that an edit of it sets.
	document *binding
}

// written returns the inputs that the writes hold. content holds those that are what was
// written, and do not just say where.
func (c *compiler) written(p *plan) (inputs, content []*binding) {
	for _, in := range c.inputs {
		inWrite, inBody, inRead := in.Type == recipe.File, in.Type == recipe.File, false
		for g, why := range p.kept {
			for _, s := range g.slots {
				holds := slices.ContainsFunc(s.pieces, func(p piece) bool { return p.from != nil && p.from.input == in })
				names := slices.ContainsFunc(s.pieces, func(p piece) bool { return p.from != nil && p.from.label != nil && p.from.label.input == in })
				isBody := strings.HasPrefix(s.leaf.Path, "body") && !nameIn(s.leaf.Key, "id uuid") && !editFrame.MatchString(s.leaf.Path)
				inWrite = inWrite || why == toWrite && (holds || names)
				inBody = inBody || why == toWrite && holds && isBody
				inRead = inRead || why != toWrite && holds
			}
		}
		if !inWrite || len(in.variants) == 0 || in.items != nil || in.isBoolean() {
			continue
		}
		inputs = append(inputs, in.variants[0])
		if inBody && !inRead {
			content = append(content, in.variants[0])
		}
	}
	return inputs, content
}

// canRepeat reports whether g can be sent once the plan has been run.
func (p *plan) canRepeat(g *group) bool {
	x := g.first()
	return !x.mayWrite() && !x.script && x.succeeded() && !hasAny(x.verbs(), getWrites+" logout signout") && !g.isUnexplained() &&
		all(g.bindings(), func(b *binding) bool {
			return b.group == nil || b.signedIn || p.kept[b.group] != 0 && (!b.isChoice() || b.label != nil && p.uses(b.label.input))
		})
}

// findReadBack looks for a read that shows what was written: after the last write, or else before it.
func (c *compiler) findReadBack(p *plan) *readBack {
	inputs, content := c.written(p)
	earlier := c.groups[:p.outcome.index]
	var best *readBack
	for _, g := range c.groups[p.outcome.index:] {
		if g == p.outcome && !g.first().answer.Redirected || g != p.outcome && !p.canRepeat(g) {
			continue
		}
		back, changed := &readBack{group: g}, false
		for _, b := range inputs {
			shownBy := func(o *group) bool { return o.shows(b.values) }
			switch {
			case shownBy(g):
				back.shown = append(back.shown, b)
				changed = changed || slices.Contains(content, b) || !slices.ContainsFunc(earlier, shownBy)
			case g.lacks(b.values) && slices.ContainsFunc(earlier, func(o *group) bool { return o.sameAddress(g) && shownBy(o) }):
				back.gone, changed = append(back.gone, b), true
			}
		}
		if changed && (best == nil || len(back.shown) > len(best.shown)) {
			best = back
		}
	}
	if best != nil {
		return best
	}
	return c.earlierRead(p, inputs, content)
}

// earlierRead returns a read from before the write that should show content if it is sent again.
func (c *compiler) earlierRead(p *plan, inputs, content []*binding) *readBack {
	removes := slices.ContainsFunc(p.outcome.slots, func(s *slot) bool { return s.leaf.Computed && s.leaf.Key == "remove" })
	for _, b := range slices.Collect(maps.Values(p.outcome.documents)) {
		switch {
		case !p.canRepeat(b.group):
		case len(content) > 0:
			return &readBack{group: b.group, shown: content}
		case removes && len(inputs) == 1:
			return &readBack{group: b.group, gone: inputs}
		case slices.ContainsFunc(p.outcome.slots, func(s *slot) bool { return s.leaf.Computed && strings.Contains(s.leaf.Path, "/set/") }):
			return &readBack{group: b.group, document: b}
		}
	}
	var best *readBack
	for _, g := range slices.Backward(c.groups[:p.outcome.index]) {
		if !p.canRepeat(g) {
			continue
		}
		// A later recording may show what an earlier one wrote.
		shown := slices.DeleteFunc(slices.Clone(content), func(b *binding) bool { return !g.showsAnother(b.values) })
		ofRecord := g.depends && (g.sameAddress(p.outcome) || p.outcome.form != nil && p.outcome.form.page == g)
		if len(shown) == 0 && ofRecord {
			shown = content
		}
		if len(shown) > 0 && (best == nil || len(shown) > len(best.shown)) {
			best = &readBack{group: g, shown: shown, guessed: true}
		}
	}
	return best
}

func (g *group) sameAddress(o *group) bool {
	a, b := g.first().answer.URL, o.first().answer.URL
	return a.Host == b.Host && a.Path == b.Path
}

// shows reports whether each answer holds its value without having been asked for it.
func (g *group) shows(values []string) bool {
	for i, x := range g.xs {
		query, _ := url.QueryUnescape(x.answer.URL.RawQuery)
		address := x.answer.URL.Path + " " + query
		asked := holdsWord(recipe.Slug(address, " "), recipe.Slug(values[i], " ")) || !x.answer.Redirected && x.sent(values[i])
		if len(values[i]) < 3 || asked || !x.answer.Shows(values[i]) {
			return false
		}
	}
	return true
}

func (g *group) lacks(values []string) bool {
	for i, x := range g.xs {
		if x.lacksBody || x.answer.Shows(values[i]) {
			return false
		}
	}
	return true
}

// showsAnother reports whether one recording's answer holds a value that another's did not, before that one wrote it.
func (g *group) showsAnother(values []string) bool {
	for i, value := range values {
		if len(value) >= 3 && !g.xs[i].answer.Shows(value) && slices.ContainsFunc(g.xs, func(x *exchange) bool { return x.answer.Shows(value) }) {
			return true
		}
	}
	return false
}

// emitVerification writes how the task's writes are confirmed.
func (c *compiler) emitVerification(p *plan) {
	r := c.recipe
	r.Receipt = c.receiptOf(p)
	back := c.findReadBack(p)
	if back == nil || back.guessed && r.Receipt != nil && r.Receipt.New {
		return
	}
	ref := func(b *binding) string { return recipe.Ref(b.input.Name + b.suffix) }
	r.ReadBack = &recipe.ReadBack{Shows: each(back.shown, ref), Lacks: each(back.gone, ref), Guessed: back.guessed}
	if back.document != nil {
		r.ReadBack.Document = c.variable(back.document, payload.Leaf{})
	}
	switch g := back.group; {
	case g == p.outcome:
	case g.step != nil:
		again := *g.step
		again.Take, again.Choose, again.ForCookies = nil, nil, false
		r.ReadBack.Step = &again
	default:
		r.ReadBack.Step = c.step(g)
	}
}
