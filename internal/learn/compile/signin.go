package compile

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/recording/har"
)

// splitSignIn moves the requests that sign in, and all before them, to a compiler of their own.
func (c *compiler) splitSignIn() {
	in := &compiler{site: c.site, recipe: c.recipe, names: c.names, secrets: c.secrets}
	var given []map[string]string
	for _, t := range c.traces {
		credentials, end := t.findSignIn()
		if credentials == nil {
			continue
		}
		c.secrets.Add(credentials[recipe.Password], "***")
		head := &trace{notes: t.notes, parser: t.parser, hasCookies: t.hasCookies}
		for _, x := range t.exchanges[:end+1] {
			// Any page may lead to the form, so the form's own address is the one to keep.
			if landing := x.landing(head); landing != nil && x.method == http.MethodGet {
				x = landing
			}
			x.trace = head
			head.exchanges = append(head.exchanges, x)
		}
		rest := t.exchanges[end+1:]
		if landing := t.exchanges[end].landing(t); landing != nil {
			rest = append([]*exchange{landing}, rest...)
		}
		t.exchanges = rest
		t.dropSignInNotes(credentials)
		in.traces, given = append(in.traces, head), append(given, credentials)
	}
	if len(given) == 0 {
		return
	}
	for _, name := range []string{recipe.Username, recipe.Password, recipe.Code} {
		if values := each(given, func(m map[string]string) string { return m[name] }); !slices.Contains(values, "") {
			in.inputs = append(in.inputs, newInput(name, values))
		}
	}
	in.align()
	for _, g := range in.groups {
		in.explain(g)
		in.placeCredentials(g)
	}
	if slices.ContainsFunc(in.groups, func(g *group) bool { return len(g.inputs()) > 0 }) {
		c.signIn = in
	}
}

// landing returns the last hop of a redirect as a request of its own, or nil.
func (x *exchange) landing(t *trace) *exchange {
	if len(x.hops) < 2 {
		return nil
	}
	return t.newExchange(x.hops[len(x.hops)-1:])
}

var oneTimeCode = regexp.MustCompile(`^\d{4,8}$`)

// findSignIn returns the credentials that the trace sent, and the index of the
// last request that sent one. A password with nothing after it is the task itself.
func (t *trace) findSignIn() (credentials map[string]string, end int) {
	for i, x := range t.exchanges {
		at := slices.IndexFunc(x.leaves, func(leaf payload.Leaf) bool { return t.isPassword(leaf, i) })
		if x.method == http.MethodGet || at < 0 || !x.succeeded() || x.answer.HasLoginForm() && t.triesAgain(i) {
			continue
		}
		credentials, end = map[string]string{recipe.Password: x.leaves[at].Text}, i
		credentials[recipe.Username] = t.username(i, at)
		for j := i + 1; j < len(t.exchanges); j++ {
			next := t.exchanges[j]
			if next.method == http.MethodGet || next.isBeacon() {
				continue
			}
			for _, leaf := range next.leaves {
				secondFactor := nameIn(leaf.Key, "otp totp mfa 2fa") || hasAny(next.verbs(), "otp totp mfa 2fa factor verify login signin auth session challenge")
				if secondFactor && nameIn(leaf.Key, codeWords) && oneTimeCode.MatchString(leaf.Text) {
					credentials[recipe.Code], end = leaf.Text, j
				}
			}
			break
		}
		if end == len(t.exchanges)-1 && len(t.exchanges[end].hops) == 1 {
			break
		}
		return credentials, end
	}
	return nil, 0
}

func (t *trace) triesAgain(after int) bool {
	failed := t.exchanges[after]
	return slices.ContainsFunc(t.exchanges[after+1:], func(x *exchange) bool { return x.method == failed.method && x.url.Path == failed.url.Path })
}

// isPassword reports whether a value of the exchange at index is a password.
func (t *trace) isPassword(leaf payload.Leaf, index int) bool {
	if leaf.Text == "" || leaf.Kind == payload.Literal || isHeader(leaf) || leaf.Path == pathLeaf {
		return false
	}
	return har.IsPasswordName(leaf.Key) && !nameIn(leaf.Key, "new confirm otp totp") || slices.ContainsFunc(t.exchanges[:index], func(x *exchange) bool {
		return x.answer.IsPasswordField(leaf.Key)
	})
}

// username returns the name that went with a password, in its request or the one before.
func (t *trace) username(index, password int) string {
	x := t.exchanges[index]
	for _, from := range slices.Backward(t.exchanges[:index+1]) {
		for _, leaf := range from.leaves {
			if from.method != http.MethodGet && strings.HasPrefix(leaf.Path, "body/") && leaf.Kind == payload.Text && leaf.Text != "" &&
				leaf.Node != x.leaves[password].Node && nameIn(leaf.Key, userWords) && t.isTyped(leaf.Key, index, true) {
				return leaf.Text
			}
		}
	}
	if before := x.leaves[password-1]; t.isTyped(before.Key, index, false) {
		return before.Text
	}
	return ""
}

// isTyped reports whether the pages before index have name as a text field. If
// none has it at all, the answer is unseen.
func (t *trace) isTyped(name string, index int, unseen bool) bool {
	for _, x := range t.exchanges[:index] {
		if control := x.answer.Doc().Find("[name=" + cssString(name) + "]"); control.Length() > 0 {
			return control.Is("input:not([type]), [type=text], [type=email], [type=tel]")
		}
	}
	return unseen
}

// dropSignInNotes takes the credentials, and the actions that gave them, out of the task.
func (t *trace) dropSignInNotes(credentials map[string]string) {
	actions := t.notes.Actions
	last := -1
	for i, a := range actions {
		if a.Do == "fill" && (a.Secret && last < 0 || a.Value != "" && a.Value == credentials[recipe.Code]) {
			last = i
		}
	}
	if last >= 0 {
		for last < len(actions) && actions[last].Do != "click" && actions[last].Do != "press" {
			last++
		}
		t.notes.Actions = actions[min(last+1, len(actions)):]
		if len(t.exchanges) > 0 && (len(t.notes.Actions) == 0 || t.notes.Actions[0].Do != "open") {
			t.notes.Actions = append([]recipe.Action{{Do: "open", Value: t.exchanges[0].url.String()}}, t.notes.Actions...)
		}
	}
	t.notes.Inputs = maps.Clone(t.notes.Inputs)
	maps.DeleteFunc(t.notes.Inputs, func(name, value string) bool {
		later := slices.ContainsFunc(t.exchanges, func(x *exchange) bool { return x.sent(value) })
		return value == credentials[recipe.Password] || !later && (value == credentials[recipe.Username] || value == credentials[recipe.Code] || har.IsPasswordName(name))
	})
}

// placeCredentials puts each credential wherever it was a whole value, however
// short, and nowhere else: a user "admin" is not the /admin of a path.
func (c *compiler) placeCredentials(g *group) {
	for _, s := range g.slots {
		if s.values == nil {
			continue
		}
		if s.leaf.Path == pathLeaf && same(s.values) {
			s.pieces = []piece{{text: s.values[0]}}
		}
		for _, in := range c.inputs {
			if slices.Equal(in.values, s.values) && g.first().method != http.MethodGet {
				s.pieces, s.unexplained = []piece{{from: in.variants[0]}}, false
				if in.Name == recipe.Username && nameIn(s.leaf.Key, userWords) && !har.IsPasswordName(s.leaf.Key) {
					break // the password may be the same text
				}
			}
		}
	}
}

// emitSignIn writes the sign-in part of the recipe.
func (c *compiler) emitSignIn() {
	p := &plan{kept: map[*group]role{}}
	for _, g := range c.groups {
		for _, s := range g.slots {
			// Where to go afterwards belongs to the task that was recorded.
			leadsOn := s.values != nil && !same(s.values) && !all(s.values, opaque) || nameIn(s.leaf.Key, "next return redirect continue")
			if s.unexplained && leadsOn && s.leaf.Path != pathLeaf || nameIn(s.leaf.Key, "next") && !same(s.values) {
				s.pieces, s.unexplained, s.dropped = nil, false, true
			}
		}
	}
	for _, g := range c.groups {
		if len(g.inputs()) > 0 && g.first().method != http.MethodGet && !c.isNoise(g) {
			p.outcome = g
			c.keep(p, g, toWrite) // a password is not sent twice: that locks accounts
		}
	}
	if p.outcome == nil {
		return
	}
	c.keepCookies(p)
	page := c.groups[0].first().url
	for _, g := range c.groups[:p.outcome.index] {
		if g.first().answer.HasLoginForm() {
			page = g.first().url
			if !same(each(g.xs, func(x *exchange) string { return x.url.RawQuery })) || !opaqueFree(page.RawQuery) {
				page = page.JoinPath()
				page.RawQuery = ""
			}
		}
	}
	signIn := &recipe.SignIn{Page: page.String()}
	for _, g := range c.groups {
		if why := p.kept[g]; why != 0 {
			s := c.step(g, untouched{})
			s.Write, s.ForCookies = why == toWrite, why == forCookies
			signIn.Steps = append(signIn.Steps, s)
		}
	}
	if len(c.recipe.Unexplained) > 0 { // the task itself may still need no browser
		signIn.Steps, signIn.Unexplained, c.recipe.Unexplained = nil, c.recipe.Unexplained, nil
		for _, g := range c.groups {
			g.step = nil
		}
	}
	c.recipe.SignIn = signIn
}
