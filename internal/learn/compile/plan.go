package compile

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// plan says which groups make up the task.
type plan struct {
	outcome *group
	// kept holds the outcome and all that it needs; the value says why.
	kept   map[*group]role
	writes bool
}

type role int

const (
	forCookies role = iota + 1
	toRead
	toWrite
)

// isNoise reports whether g is analytics, or a heartbeat.
func (c *compiler) isNoise(g *group) bool {
	x := g.first()
	thirdParty := !sameSite(x.url, c.site) && !x.document && x.saysLittle() && x.answer.Kind != recipe.KindJSON
	return x.isBeacon() || thirdParty && (x.method == http.MethodPost || x.method == http.MethodGet)
}

func (c *compiler) plan(stated *bool) (*plan, error) {
	start := slices.IndexFunc(c.groups, func(g *group) bool { return g.depends && !c.isNoise(g) && !g.first().script })
	if start < 0 {
		return c.planFilter(stated, c.noInputs())
	}
	task := slices.DeleteFunc(slices.Clone(c.groups[start:]), func(g *group) bool { return c.isNoise(g) || g.first().script })
	p := &plan{kept: map[*group]role{}}
	writes := c.writesIn(task)
	if stated != nil && !*stated || len(writes) == 0 {
		p.outcome = cmp.Or(c.statedOutcome(), c.outcomeOf(task))
		if p.outcome == nil {
			return c.planFilter(stated, c.noOutcome(task))
		}
		byGet := p.outcome.first().method == http.MethodGet && hasAny(p.outcome.first().verbs(), getWrites)
		writes = nil
		if stated == nil && byGet || stated != nil && *stated {
			writes = []*group{p.outcome}
		}
	}
	p.writes = len(writes) > 0
	if p.writes {
		p.outcome = cmp.Or(c.statedAfter(writes), c.resultAfter(writes, task), writes[len(writes)-1])
	}
	c.keep(p, p.outcome, toRead)
	for _, g := range writes {
		c.keep(p, g, toWrite)
	}
	for _, g := range task {
		if g.index < p.outcome.index && c.leavesState(g, p) {
			c.keep(p, g, toRead)
		}
	}
	for g, why := range p.kept {
		// What a write needs may be a write too, such as making the draft that it fills.
		if p.writes && why == toRead && g.first().mayWrite() && g.first().succeeded() && !hasAny(g.first().verbs(), "token csrf session auth") {
			p.kept[g] = toWrite
		}
	}
	for _, g := range c.groups {
		if p.kept[g] == toWrite {
			c.leaveUntouched(p, g)
		}
	}
	c.keepCookies(p)
	return p, c.checkUnmatched(p)
}

// resultAfter returns the read after the writes that the task is for, or nil if
// it is for the writes: as when they start a job, or only set a search up.
func (c *compiler) resultAfter(writes, task []*group) *group {
	last := writes[len(writes)-1]
	after := task[slices.Index(task, last)+1:]
	follows := map[*group]bool{last: true}
	var awaited *group
	for _, g := range after {
		follows[g] = slices.ContainsFunc(g.bindings(), func(b *binding) bool { return follows[b.group] })
		if follows[g] && pollOf(g) != nil {
			awaited = g
		}
	}
	read := c.outcomeOf(after)
	if read == nil || !read.depends || awaited != nil && read.index < awaited.index {
		return awaited
	}
	ownInput := slices.ContainsFunc(read.inputs(), func(in *input) bool {
		return !slices.ContainsFunc(task, func(g *group) bool { return g.index <= last.index && slices.Contains(g.inputs(), in) })
	})
	kind := c.resultOf(read, false)
	listing := follows[read] && (kind.Kind == recipe.Saved || kind.Kind == recipe.Rows && !kind.Single) &&
		!slices.ContainsFunc(last.inputs(), func(in *input) bool {
			return len(in.values) > 0 && read.shows(in.values) && !read.isSearchFor(last)
		})
	if ownInput || listing || awaited != nil && follows[read] {
		return read
	}
	return awaited
}

// isSearchFor reports whether the answer to write was only a handle to the rows of g.
func (g *group) isSearchFor(write *group) bool {
	return hasAny(slices.Concat(g.first().verbs(), write.first().verbs()), "results result job jobs searches queries")
}

// writesIn returns the groups of the task that may change something.
func (c *compiler) writesIn(task []*group) []*group {
	var writes []*group
	for _, g := range task {
		x := g.first()
		logs := !x.document && x.saysLittle() && x.method == http.MethodPost && (hasAny(x.verbs(), maybeBeacons) || !sameSite(x.url, c.site))
		retried := !x.succeeded() && slices.ContainsFunc(task, func(o *group) bool { return o.index > g.index && o.String() == g.String() })
		if !slices.ContainsFunc(g.xs, (*exchange).mayWrite) || retried || logs && (!g.carries || c.carriedElsewhere(g, task)) {
			continue
		}
		// A request that holds nothing of the task's is part of it only as a form, or after a write.
		background := slices.ContainsFunc(c.groups[:task[0].index], func(o *group) bool {
			return o.String() == g.String() && x.repeats(o.first())
		})
		if g.depends || x.document || !background && (len(writes) > 0 || hasAny(x.verbs(), writeWords) || x.method != http.MethodPost) {
			writes = append(writes, g)
		}
	}
	return writes
}

// carriedElsewhere reports whether each input in g also reaches a request that says more.
func (c *compiler) carriedElsewhere(g *group, task []*group) bool {
	return all(g.inputs(), func(in *input) bool {
		return slices.ContainsFunc(task, func(o *group) bool { return !o.first().saysLittle() && slices.Contains(o.inputs(), in) })
	})
}

func (g *group) bindings() []*binding {
	var found []*binding
	for _, s := range g.slots {
		for _, p := range s.pieces {
			if p.from != nil {
				found = append(found, p.from)
			}
		}
	}
	return found
}

func (g *group) inputs() []*input {
	var found []*input
	for _, b := range g.bindings() {
		if b.input != nil {
			found = append(found, b.input)
		}
	}
	return found
}

// leavesState reports whether the outcome may rest on g having been sent, as
// when a form stores a search in the session and a later page shows it.
func (c *compiler) leavesState(g *group, p *plan) bool {
	x := g.first()
	if !g.depends {
		return false
	}
	if len(g.files) > 0 || x.method != http.MethodGet && x.mayWrite() && !x.saysLittle() {
		return true
	}
	return !hasAny(x.verbs(), asideWords) && slices.ContainsFunc(g.inputs(), func(in *input) bool {
		later := slices.ContainsFunc(c.groups[g.index+1:], func(o *group) bool { return p.kept[o] != 0 && slices.Contains(o.inputs(), in) })
		return !later && !p.uses(in) && (x.method != http.MethodGet || len(x.cookiesSet()) > 0 || !p.outcome.depends)
	})
}

func (p *plan) uses(in *input) bool {
	for g := range p.kept {
		if slices.ContainsFunc(g.bindings(), func(b *binding) bool { return b.input == in || b.label != nil && b.label.input == in }) {
			return true
		}
	}
	return false
}

// keep adds g to the plan, with the groups that it takes values from.
func (c *compiler) keep(p *plan, g *group, why role) {
	if p.kept[g] >= why {
		return
	}
	p.kept[g] = why
	for _, b := range g.bindings() {
		if b.group == nil || b.signedIn {
			continue
		}
		c.keep(p, b.group, toRead)
		// Between starting a job and fetching its result, the page waited for it.
		for _, o := range c.groups[b.group.index+1 : g.index] {
			if pollOf(o) != nil && slices.ContainsFunc(o.bindings(), func(ob *binding) bool { return ob.group == b.group }) {
				c.keep(p, o, toRead)
			}
		}
	}
}

// keepCookies adds the requests that got the cookies which the plan sends.
func (c *compiler) keepCookies(p *plan) {
	if first := c.groups[0]; !c.traces[0].hasCookies && first.first().document && !first.first().mayWrite() && first.index < p.outcome.index {
		c.keep(p, first, forCookies)
	}
	for _, g := range slices.Backward(c.groups[:p.outcome.index+1]) {
		if p.kept[g] == 0 {
			continue
		}
		for _, cookie := range g.first().cookiesSent() {
			setters := slices.DeleteFunc(slices.Clone(c.groups[:g.index]), func(o *group) bool {
				return !slices.Contains(o.first().cookiesSet(), cookie.Name) || p.kept[o] == 0 &&
					(o.isUnexplained() || o.depends && o.first().mayWrite())
			})
			if len(setters) > 0 && !slices.ContainsFunc(setters, func(o *group) bool { return p.kept[o] != 0 }) {
				c.keep(p, setters[0], forCookies)
			}
		}
	}
}

func (g *group) isUnexplained() bool {
	return slices.ContainsFunc(g.slots, func(s *slot) bool { return s.unexplained })
}
