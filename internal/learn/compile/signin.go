package compile

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/recording/har"
)

// splitSignIn moves the requests that sign in, and all before them, to a compiler of their own.
func (c *compiler) splitSignIn(saved []Login) {
	in := &compiler{site: c.site, recipe: c.recipe, names: c.names, secrets: c.secrets, ofSignIn: true}
	var attempts []*attempt
	for _, t := range c.traces {
		a := t.findSignIn(saved)
		if a == nil {
			continue
		}
		if c.recipe.SignIn == nil {
			c.recipe.SignIn = &recipe.SignIn{Page: t.signInPage(a.start)}
			if a.end < 0 {
				c.recipe.SignIn.Steps = t.probe(a)
			}
		}
		if a.end >= 0 {
			in.traces = append(in.traces, t.split(a.end))
		}
		t.dropSignInNotes(a.values)
		attempts = append(attempts, a)
	}
	if len(attempts) == 0 {
		// Recordings that begin signed in can still be run with a login that is saved.
		c.recipe.SignIn = c.opts.SignIn
		if first := c.traces[0].exchanges[0]; c.recipe.SignIn == nil && len(saved) > 0 && first.document && c.sendsAuthorization() {
			c.recipe.SignIn = &recipe.SignIn{Page: c.traces[0].signInPage(0)}
			c.recipe.SignIn.Unexplained = []string{"a sign-in that the recordings do not hold"}
		}
		return
	}
	of := func(name string) []string { return each(attempts, func(a *attempt) string { return a.values[name] }) }
	// One account has one password, so what varies was computed from it.
	computed := !same(of(recipe.Password)) && same(of(recipe.Username)) && all(of(recipe.Password), opaque)
	for _, a := range attempts {
		if computed {
			a.forgetPassword()
		}
		for _, secret := range slices.Concat(encoded(a.values[recipe.Password]), a.hidden) {
			if a.values[recipe.Password] != "" || slices.Contains(a.hidden, secret) {
				c.secrets.Add(secret, "***")
			}
		}
	}
	for _, name := range []string{recipe.Username, recipe.Password, recipe.Credentials, recipe.Code} {
		if values := of(name); !slices.Contains(values, "") {
			in.inputs = append(in.inputs, credentialInput(name, values))
		}
	}
	if len(attempts) == len(c.traces) {
		c.credentials = in.inputs
	}
	if len(in.traces) != len(attempts) {
		return
	}
	in.align()
	for _, g := range in.groups {
		in.explain(g)
		in.placeCredentials(g)
	}
	c.signIn = in
}

func credentialInput(name string, values []string) *input {
	in := &input{Input: recipe.Input{Name: name, Type: recipe.String}, values: values, variants: variantsOf(values, encodings)}
	for _, b := range in.variants {
		b.input = in
	}
	return in
}

func (c *compiler) sendsAuthorization() bool {
	return all(c.traces, func(t *trace) bool {
		return slices.ContainsFunc(t.exchanges, func(x *exchange) bool { return x.header.Get("Authorization") != "" })
	})
}

// split takes the exchanges up to end out of t, and returns them as a trace.
func (t *trace) split(end int) *trace {
	head := &trace{notes: t.notes, parser: t.parser, hasCookies: t.hasCookies, droppedHeaders: t.droppedHeaders}
	for _, x := range t.exchanges[:end+1] {
		// Any page may lead to the form, so the form's own address is the one to keep.
		if landing := x.landing(head); landing != nil && x.method == http.MethodGet && x != t.exchanges[end] {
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
	return head
}

// landing returns the last hop of a redirect as a request of its own, or nil.
func (x *exchange) landing(t *trace) *exchange {
	if len(x.hops) < 2 {
		return nil
	}
	return t.newExchange(x.hops[len(x.hops)-1:])
}

// signInPage returns the page from which the exchange at index was sent, without what belongs to one visit.
func (t *trace) signInPage(index int) string {
	page := url.URL{Scheme: t.exchanges[index].url.Scheme, Host: t.exchanges[index].url.Host, Path: "/"}
	hasForm := false
	for _, x := range t.exchanges[:max(index, 1)] {
		if !x.document || x.method != http.MethodGet || hasForm && !x.answer.HasLoginForm() {
			continue
		}
		// An identity provider's page is good for one visit, and the site's own leads to a new one.
		page, hasForm = *x.answer.URL, x.answer.HasLoginForm()
		if !sameSite(x.url, x.answer.URL) {
			page = *x.url
		}
	}
	query := payload.QueryOf(&page)
	for name, values := range query {
		typed := func(value string) bool { return t.mask.Echoes(value) != strings.ToLower(value) }
		if leadsOn(name) || !opaqueFree(values[0]) || typed(values[0]) {
			query.Del(name)
			page.RawQuery = query.Encode()
		}
	}
	return page.String()
}

// leadsOn reports whether a field says where to go after the sign-in.
func leadsOn(name string) bool { return nameIn(name, "next return redirect continue back goto") }

// probe returns a request by which credentials that travel in a header can be tried.
func (t *trace) probe(a *attempt) []*recipe.Step {
	x := t.exchanges[a.start]
	step := &recipe.Step{
		Method: http.MethodGet, Origin: originOf(x.url), Path: "/", ForCookies: true, Write: true,
		Headers: map[string]string{}, Check: recipe.Check{Status: []int{http.StatusOK}, LoginForm: true, SignInLink: true},
	}
	if !hasAny(x.verbs(), getWrites) {
		step.Path = recipe.Quote(x.leaves[0].Text)
	}
	var known []*binding
	for _, name := range []string{recipe.Credentials, recipe.Password} {
		known = append(known, credentialInput(name, []string{a.values[name]}).variants...)
	}
	for _, leaf := range x.leaves {
		pieces, _ := fit([]string{leaf.Text}, known)
		if !isHeader(leaf) || !hasBinding(pieces) {
			continue
		}
		for _, p := range pieces {
			step.Headers[leaf.Key] += recipe.Quote(p.text)
			if p.from != nil {
				step.Headers[leaf.Key] += recipe.Ref(p.from.input.Name, p.from.filters...)
			}
		}
	}
	return []*recipe.Step{step}
}

// fromLogin returns the forms of the password that a request of the task holds.
func (c *compiler) fromLogin(values []string) (found []*binding) {
	for _, in := range c.credentials {
		for _, b := range in.variants {
			long := len(b.values[0]) >= distinctive || in.Name == recipe.Credentials
			if (in.Name == recipe.Password || in.Name == recipe.Credentials) && long && b.within(values) {
				found = append(found, &binding{made: &recipe.Made{Kept: in.Name}, filters: b.filters, values: b.values})
			}
		}
	}
	return found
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
			at := slices.IndexFunc(in.variants, func(b *binding) bool { return slices.Equal(b.values, s.values) })
			if at >= 0 && (g.first().method != http.MethodGet || g == c.groups[len(c.groups)-1]) {
				s.pieces, s.unexplained = []piece{{from: in.variants[at]}}, false
				if in.Name == recipe.Username && nameIn(s.leaf.Key, userWords) && !har.IsPasswordName(s.leaf.Key) {
					break // the password may be the same text
				}
			}
			if in.Name != recipe.Username && isHeader(s.leaf) && s.unexplained {
				if pieces, ok := fit(s.values, in.variants); ok && hasBinding(pieces) {
					s.pieces, s.unexplained = pieces, false
				}
			}
		}
	}
}

// neutraliseReturn replaces where to go afterwards, which belongs to the task that was recorded, by the site's front.
func (c *compiler) neutraliseReturn(g *group) {
	for _, s := range g.slots {
		fromForm := len(s.pieces) == 1 && s.pieces[0].from != nil && s.pieces[0].from.key.source.Field != ""
		varies := s.values != nil && !same(s.values)
		byName := leadsOn(s.leaf.Key) && (s.unexplained || varies)
		byValue := s.unexplained && varies && !all(s.values, opaque)
		if s.leaf.Path == pathLeaf || fromForm || c.secrets.Contains(s.leaf.Text) || (!byName && !byValue) {
			continue
		}
		s.pieces, s.unexplained = nil, false
		switch to, err := url.Parse(s.leaf.Text); {
		case err == nil && to.Host != "":
			s.pieces = []piece{{text: originOf(to) + "/"}}
		case strings.HasPrefix(s.leaf.Text, "/"):
			s.pieces = []piece{{text: "/"}}
		case leadsOn(s.leaf.Key) && s.values != nil:
			s.pieces = []piece{{text: s.leaf.Text}}
		default:
			s.dropped = true
		}
	}
}

// emitSignIn writes the requests of the sign-in, or else why a browser must do it.
func (c *compiler) emitSignIn() {
	signIn := c.recipe.SignIn
	p, sendsPassword := &plan{kept: map[*group]role{}}, false
	for _, g := range c.groups {
		c.neutraliseReturn(g)
	}
	for _, g := range c.groups {
		secret := slices.ContainsFunc(g.inputs(), func(in *input) bool { return in.Name == recipe.Password || in.Name == recipe.Credentials })
		if secret || len(g.inputs()) > 0 && g.first().method != http.MethodGet && !c.isNoise(g) {
			p.outcome, sendsPassword = g, sendsPassword || secret
			c.keep(p, g, toWrite) // a password is not sent twice: that locks accounts
		}
	}
	if !sendsPassword {
		signIn.Unexplained = append(signIn.Unexplained,
			"the password, which is sent in no form that is known (if it is not saved, save it and learn again)")
		return
	}
	c.keepCookies(p)
	for _, g := range c.groups {
		if why := p.kept[g]; why != 0 {
			s := c.step(g)
			s.Write, s.ForCookies = why == toWrite, why == forCookies
			signIn.Steps = append(signIn.Steps, s)
		}
	}
	// The task itself may still need no browser.
	signIn.Unexplained, c.recipe.Unexplained = c.recipe.Unexplained, nil
}

// finishSignIn leaves the sign-in to a browser if anything that it needs or gives is unexplained.
func (c *compiler) finishSignIn() {
	signIn := c.recipe.SignIn
	if signIn == nil {
		return
	}
	if name := c.cookieByScript(); name != "" {
		signIn.Unexplained = append(signIn.Unexplained, "the cookie "+name+", which a script sets")
	}
	if len(signIn.Unexplained) == 0 {
		return
	}
	for _, s := range signIn.Steps {
		for name, source := range s.Take {
			if made := c.recipe.Made[name]; made != nil && made.Kept != "" {
				made.Answer = &source
			}
		}
	}
	signIn.Steps = nil
}

// cookieByScript names a cookie that the page made of the sign-in's answer, if nothing else authorises the task.
func (c *compiler) cookieByScript() string {
	for _, made := range c.recipe.Made {
		if made.Kept != "" {
			return ""
		}
	}
	if c.signIn == nil {
		return ""
	}
	head, rest := c.signIn.traces[0].exchanges, c.traces[0].exchanges
	for _, cookie := range rest[len(rest)-1].cookiesSent() {
		set := slices.ContainsFunc(slices.Concat(head, rest), func(x *exchange) bool { return slices.Contains(x.cookiesSet(), cookie.Name) })
		last := head[len(head)-1]
		if !set && opaque(cookie.Value) && !last.sent(cookie.Value) && last.answer.Kind == recipe.KindJSON &&
			strings.Contains(last.answer.Text, cookie.Value) {
			return cookie.Name
		}
	}
	return ""
}

// borrowHeader explains an authorising header that has no source, by what a browser sends once it has signed in.
func (c *compiler) borrowHeader(g *group, s *slot) bool {
	name := s.leaf.Key
	if c.recipe.SignIn == nil || c.ofSignIn || !isHeader(s.leaf) || s.values == nil || nameIn(name, "signature sig nonce") ||
		!har.IsSecretName(name) && !all(s.values, opaque) {
		return false
	}
	uses := 0
	for i, x := range g.xs {
		for _, o := range x.trace.exchanges {
			if value := o.header.Get(name); value != "" && value != s.values[i] && o.started.After(x.started) {
				return false // it is made for each request
			} else if value == s.values[i] {
				uses++
			}
		}
	}
	if uses <= len(g.xs) && !har.IsSecretName(name) {
		return false
	}
	s.pieces = []piece{{from: &binding{made: &recipe.Made{Kept: identifier(name, "header")}, values: s.values}}}
	return true
}

// noteBorrowed records that a kept value comes from no request that can be replayed.
func (c *compiler) noteBorrowed(leaf payload.Leaf) {
	note := fmt.Sprintf("%s, which the page makes after signing in", strings.Replace(leaf.Path, "/", " ", 1))
	if signIn := c.recipe.SignIn; !slices.Contains(signIn.Unexplained, note) {
		signIn.Unexplained = append(signIn.Unexplained, note)
	}
}

// pinned returns a token that is one item of a list as a value at a fixed place, or else b. The
// item is told by a member that says what it is for, or else by its position.
func pinned(b *binding) *binding {
	if !strings.HasPrefix(b.key.options, "$") || b.key.escaped || !all(b.values, opaque) {
		return b
	}
	list := strings.ReplaceAll(strings.TrimSuffix(b.key.options, "[*]"), "[*]", "[0]")
	var selectors []string
	for _, key := range sortedKeys(b.group.first().offersOf(), func(key offerKey) bool {
		return key.options == b.key.options && !key.escaped
	}) {
		for _, o := range b.group.first().offersOf()[key] {
			if o.item == b.picks[0].item && plainWord.MatchString(o.value) && !payload.IsNumber(o.value) && opaqueFree(o.value) &&
				key.source.JSON != "" {
				selectors = append(selectors, fmt.Sprintf("[?@%s==%q]", key.source.JSON[1:], o.value))
			}
		}
	}
	for _, selector := range append(selectors, fmt.Sprintf("[%d]", b.picks[0].item)) {
		fixed := *b
		fixed.key.options, fixed.key.source.JSON = "", list+selector+b.key.source.JSON[1:]
		if slices.Equal(b.group.valuesBy(fixed.key.source), b.values) {
			return &fixed
		}
	}
	return b
}
