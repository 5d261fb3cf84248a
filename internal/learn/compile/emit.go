package compile

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

// emit writes the plan into the recipe.
func (c *compiler) emit(p *plan) error {
	r := c.recipe
	endsInWrite := p.kept[p.outcome] == toWrite
	if err := p.outcome.checkRecorded(); err != nil && (!endsInWrite || !p.outcome.first().succeeded()) {
		return err
	}
	if c.signIn != nil {
		c.signIn.emitSignIn()
		// The two parts share only what is made, so the task's variables can have the plain names.
		maps.DeleteFunc(c.names, func(_, name string) bool { return r.Made[name] == nil })
	}
	r.Writes = p.writes
	r.Steps = c.steps(p)
	if err := c.emitResult(p, endsInWrite); err != nil {
		return err
	}
	if endsInWrite {
		c.emitVerification(p)
	}
	if err := c.refuseStale(p); err != nil {
		return err
	}
	c.finishSignIn()
	if len(r.Unexplained) > 0 {
		r.Mode = recipe.Observed
		// A token cannot be traced to an answer that the export left out.
		for _, g := range c.groups[:p.outcome.index] {
			if err := g.checkRecorded(); err != nil && g.first().succeeded() && len(c.traces[0].notes.Actions) == 0 && !g.first().script {
				return fault.Argument("recordings", "do not explain the %s; that may be because %s", r.Unexplained[0], fault.From(err).Message)
			}
		}
	}
	for _, in := range c.inputs {
		if !in.used && in.named {
			return c.unused(in)
		}
		if in.Type != recipe.File && !har.IsSecretName(in.Name) && !slices.ContainsFunc(in.values, c.secrets.Contains) {
			in.Examples = in.values
		}
		if in.used {
			r.Inputs = append(r.Inputs, &in.Input)
		}
	}
	r.Actions = c.actions(p)
	return nil
}

func (c *compiler) steps(p *plan) []*recipe.Step {
	var steps []*recipe.Step
	for _, g := range c.groups {
		if why := p.kept[g]; why != 0 {
			s := c.step(g)
			s.Write, s.ForCookies = why == toWrite, why == forCookies
			if s.Write && g != p.outcome {
				c.checkWrite(g)
			}
			steps = append(steps, s)
		}
	}
	return steps
}

// step returns the request of g as a template, without the fields that are left.
func (c *compiler) step(g *group) *recipe.Step {
	x, left := g.first(), g.left
	s := &recipe.Step{
		Method: x.method, Origin: originOf(x.url), Query: x.query.Clone(), Body: x.body.Clone(),
		Headers: map[string]string{}, Take: map[string]recipe.Source{}, Poll: pollOf(g), Check: c.checkOf(g),
	}
	g.step = s
	nodes := map[string]*payload.Node{}
	for _, leaf := range append(s.Query.Leaves("query"), s.Body.Leaves("body")...) {
		nodes[leaf.Path] = leaf.Node
	}
	s.Untouched = c.untouchedOf(g)
	if s.Untouched != nil {
		s.Body.Kids = slices.DeleteFunc(s.Body.Kids, func(n *payload.Node) bool { return left.names[n.Name] })
	}
	for _, slot := range g.slots {
		if left.leaves[slot.leaf.Node] {
			continue
		}
		template, isFile := g.files[slot.leaf.Path]
		if !isFile {
			template = c.template(g, slot)
		}
		switch {
		case slot.dropped:
			for _, root := range []*payload.Node{s.Query, s.Body} {
				if root != nil {
					root.Kids = slices.DeleteFunc(root.Kids, func(n *payload.Node) bool { return n == nodes[slot.leaf.Path] })
				}
			}
			if n := nodes[slot.leaf.Path]; n != nil {
				n.Kind, n.Text = payload.Text, ""
			}
		case slot.leaf.Path == pathLeaf:
			s.Path = template
		case isHeader(slot.leaf):
			s.Headers[slot.leaf.Key] = template
		default:
			nodes[slot.leaf.Path].Text = template
			if slot.leaf.Kind == payload.Literal && template != slot.leaf.Text || slot.unexplained {
				nodes[slot.leaf.Path].Kind = payload.Text
			}
			if slot.leaf.Kind == payload.Literal && all(slot.values, isBoolean) && !same(slot.values) && !slot.unexplained {
				nodes[slot.leaf.Path].Kind = payload.Boolean
			}
		}
	}
	for _, other := range g.xs[1:] {
		for _, leaf := range other.leaves {
			if _, ok := x.leaf(leaf.Path); !ok && !isHeader(leaf) && !left.leaves[leaf.Node] {
				c.unexplained(g, leaf, "is sent in only some recordings")
			}
		}
	}
	if x.document { // reach sends what a browser does
		delete(s.Headers, "Accept")
	}
	c.setReferer(g)
	return s
}

// setReferer keeps the page that sent the request if it is fixed, and else its origin.
func (c *compiler) setReferer(g *group) {
	referers := each(g.xs, func(x *exchange) string { return x.header.Get("Referer") })
	from, err := g.first().url.Parse(referers[0])
	switch {
	case referers[0] == "" || err != nil:
	case same(referers) && opaqueFree(from.RawQuery) && !slices.ContainsFunc(strings.Split(from.Path, "/"), opaque) &&
		!c.secrets.Contains(referers[0]):
		g.step.Headers["Referer"] = recipe.Quote(referers[0])
	default:
		g.step.Headers["Referer"] = originOf(from) + "/"
	}
}

func (c *compiler) unexplained(g *group, leaf payload.Leaf, why string) {
	note := fmt.Sprintf("%s of %s %s, which %s", strings.Replace(leaf.Path, "/", " ", 1), g.first().method,
		cmp.Or(g.step.Path, "a request"), why)
	if !slices.Contains(c.recipe.Unexplained, note) {
		c.recipe.Unexplained = append(c.recipe.Unexplained, note)
	}
}

func (c *compiler) template(g *group, s *slot) string {
	if s.unexplained {
		return c.blank(g, s)
	}
	var out, fixed strings.Builder
	for i, p := range s.pieces {
		if p.from == nil {
			out.WriteString(recipe.Quote(p.text))
			fixed.WriteString(p.text)
			continue
		}
		filters := p.from.filters
		if in := p.from.input; in != nil {
			var after strings.Builder
			for _, rest := range s.pieces[i+1:] {
				after.WriteString(rest.text)
			}
			filters = append(slices.Clone(filters), guards(g, s.leaf, p.from, fixed.String(), after.String())...)
			in.noteType(s.leaf, p.from.filters)
			if slices.Equal(p.from.values, s.values) && (len(p.from.filters) == 0 || in.items != nil) {
				c.noteMenu(g, s, in)
			}
		}
		out.WriteString(recipe.Ref(c.variable(p.from, s.leaf), filters...))
	}
	return out.String()
}

// blank stands in for a value that cannot be made, and notes why.
func (c *compiler) blank(g *group, s *slot) string {
	switch {
	case s.values == nil:
		c.unexplained(g, s.leaf, "is sent in only some recordings")
		return ""
	case same(s.values):
		c.unexplained(g, s.leaf, "is a secret that no recorded answer gave")
	default:
		c.unexplained(g, s.leaf, "varies, and is neither an input nor in an earlier answer")
	}
	for _, b := range c.typedIn(s.leaf, s.values) {
		b.input.used = true
	}
	if s.leaf.Path != pathLeaf {
		return ""
	}
	segments := strings.Split(s.values[0], "/")
	for i, segment := range segments {
		if c.secrets.Contains(segment) || !all(s.values, func(v string) bool { return slices.Contains(strings.Split(v, "/"), segment) }) {
			segments[i] = "*"
		}
	}
	return recipe.Quote(strings.Join(segments, "/"))
}

var inLink = regexp.MustCompile(`[?&][\w.-]+=$`)

// guards returns the filters that keep an input in its place, between fixed texts.
func guards(g *group, leaf payload.Leaf, b *binding, before, after string) []string {
	has := func(filter string) bool { return slices.Contains(b.filters, filter) }
	switch {
	case leaf.Kind == payload.Number:
		return []string{"number"}
	case leaf.Path == pathLeaf || before+after == "" || has("escape") || has("xml"):
		return nil
	case leaf.Path == "body" && strings.Contains(g.first().header.Get("Content-Type"), "xml"):
		return []string{"xml"}
	case inLink.MatchString(before):
		return []string{"escape"}
	}
	holds := func(chars string) bool {
		return slices.ContainsFunc(b.values, func(v string) bool { return strings.ContainsAny(v, chars) })
	}
	for _, quote := range []string{`"`, `'`} {
		if strings.Count(before, quote)%2 == 1 && strings.Contains(after, quote) && !holds(quote+`\`) {
			return []string{"inside:" + quote}
		}
	}
	switch {
	case strings.HasSuffix(before, "/") && !holds(`/\`):
		return []string{"name"}
	case operator.MatchString(before) && all(b.values, plainWord.MatchString):
		return []string{"word"}
	}
	return nil
}

var plainWord = regexp.MustCompile(`^[\pL\pN_.-]+$`)

// variable returns the name of what b gives, and has the recipe produce it.
func (c *compiler) variable(b *binding, leaf payload.Leaf) string {
	if b.input != nil {
		b.input.used = true
		return b.input.Name + b.suffix
	}
	if b.isChoice() && b.label == nil {
		b.label = c.labelFor(b)
	}
	id, hint := fmt.Sprintf("%p %v", b.group, b.key), cmp.Or(b.key.name, leaf.Key)
	if b.isChoice() { // one list may be chosen from twice
		id += fmt.Sprint(b.group.picked(b))
	}
	if b.label != nil {
		id, hint = fmt.Sprintf("%p %v %s", b.group, b.key, b.label.input.Name), b.label.input.Name+" id"
		if nameIn(b.key.name, idWords) {
			hint = b.key.name
		}
	}
	if m := b.made; m != nil {
		id, hint = fmt.Sprint(*m), cmp.Or(m.Cookie, "now")
		if m.Kept != "" {
			hint = "kept " + m.Kept
		}
		if m.Random != "" {
			id, hint = fmt.Sprint(b.values), cmp.Or(leaf.Key, "random")
		}
	}
	if b.signedIn {
		id, hint = "kept "+id, "kept "+hint
	}
	name, known := c.names[id]
	if known {
		return name
	}
	name = c.freeName(hint, "value")
	c.names[id] = name
	switch {
	case b.made != nil:
		c.recipe.Made[name] = b.made
		if kept := b.made.Kept; kept != "" && kept != recipe.Password && kept != recipe.Credentials {
			c.noteBorrowed(leaf)
		}
	case b.isChoice():
		c.choose(b, name)
	case b.signedIn && b.group.step == nil:
		c.recipe.Made[name] = &recipe.Made{Kept: name, Answer: &b.key.source}
		c.noteBorrowed(leaf)
	case b.signedIn:
		c.recipe.Made[name] = &recipe.Made{Kept: name}
		fallthrough
	default:
		b.group.step.Take[name] = b.key.source
	}
	return name
}
