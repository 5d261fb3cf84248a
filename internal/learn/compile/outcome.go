package compile

import (
	"net/http"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

// outcomeOf picks the request that answers a read: of the last page and what it loaded, the latest that says about as much as any, or
// that is more surely an answer to the inputs.
func (c *compiler) outcomeOf(task []*group) *group {
	for _, mustDepend := range []bool{true, false} {
		var best *group
		var most float64
		for _, g := range task {
			x := g.first()
			if mustDepend && !g.depends || !slices.ContainsFunc(g.xs, func(x *exchange) bool { return x.answer.Status/100 == 2 }) {
				continue
			}
			score, aside := g.novelty(), g.isAside()
			if aside {
				score /= 20
			}
			if x.document && sameSite(x.url, c.site) && g.depends {
				best, most = nil, 0 // a new page, after which the old one's requests count for nothing
			}
			if score > 0 && (best == nil || c.displaces(g, best, score >= most/2)) {
				best, most = g, score
			}
		}
		if best != nil {
			return best
		}
	}
	return nil
}

func (g *group) isAside() bool { return hasAny(g.first().verbs(), asideWords) && !g.first().document }

// displaces reports whether g is more likely the outcome than best, which came before it.
func (c *compiler) displaces(g, best *group, saysAsMuch bool) bool {
	if g.isAside() {
		return saysAsMuch
	}
	own, others := g.reach(), best.reach()
	wider := slices.ContainsFunc(own, func(in *input) bool { return !slices.Contains(others, in) })
	narrower := slices.ContainsFunc(others, func(in *input) bool { return !slices.Contains(own, in) })
	switch {
	case narrower && !wider && !best.isAside():
		return false
	case wider && (saysAsMuch || g.isList()):
		return true
	case c.isDetailPage(best) && !g.first().document && g.first().answer.Kind != recipe.KindFile && !g.isAbout(own):
		return false // g is one of its parts
	}
	builtOn := slices.ContainsFunc(g.bindings(), func(b *binding) bool {
		return b.group == best && !same(b.values) && (b.isChoice() || !best.first().document)
	})
	return saysAsMuch || builtOn || g.isAbout(own) && !best.isAbout(own) && c.resultOf(best, false).Kind == recipe.Rows
}

// reach returns the inputs that the request holds, or that led to a value in it.
func (g *group) reach() (inputs []*input) {
	for _, b := range g.bindings() {
		switch {
		case b.input != nil:
			inputs = append(inputs, b.input)
		case b.label != nil:
			inputs = append(append(inputs, b.label.input), b.group.reach()...)
		case b.group != nil && !b.signedIn && !same(b.values) && !har.IsSecretName(b.key.name):
			inputs = append(inputs, b.group.reach()...)
		}
	}
	return inputs
}

func (g *group) isList() bool {
	return g.first().answer.Kind == recipe.KindHTML || slices.ContainsFunc(listsIn(g.good()), func(l list) bool { return l.List == "" })
}

// isAbout reports whether the answers are lists of records, most of which hold one of the inputs, as those of a search do.
func (g *group) isAbout(inputs []*input) bool {
	good := g.good()
	if len(good) == 0 || good[0].answer.Kind != recipe.KindJSON {
		return false
	}
	result := g.jsonResult(good, false, "")
	return result.IsList() && slices.ContainsFunc(inputs, func(in *input) bool {
		var holding, total int
		for i, x := range g.xs {
			rows, _ := x.answer.Rows(&result)
			for _, row := range rows {
				total++
				if i < len(in.values) && len(response.FieldsHolding(row, in.values[i])) > 0 {
					holding++
				}
			}
		}
		return 2*holding > total && len(result.Fields) > 1 && len(in.values[0]) > 2 && !payload.IsNumber(in.values[0])
	})
}

// minDetail is the least that a page says of its own subject, beyond a title, to be more than a frame.
const minDetail = 5

// isDetailPage reports whether g is a page that tells of one thing.
func (c *compiler) isDetailPage(g *group) bool {
	return g.first().document && g.depends && g.novelty() >= minDetail && c.resultOf(g, false).Kind == recipe.Content
}

// statedOutcome returns the last request that the user's words fit, or nil.
func (c *compiler) statedOutcome() *group {
	method, part, hasMethod := strings.Cut(strings.TrimSpace(c.opts.Outcome), " ")
	if !hasMethod {
		method, part = "", method
	}
	for _, mustDepend := range []bool{true, false} {
		for _, g := range slices.Backward(c.groups) {
			fits := func(x *exchange) bool {
				return strings.Contains(x.url.String(), strings.TrimSpace(part)) && (method == "" || strings.EqualFold(method, x.method))
			}
			if part != "" && (g.depends || !mustDepend) && slices.ContainsFunc(g.xs, fits) {
				return g
			}
		}
	}
	return nil
}

// statedAfter returns the stated outcome, if no write follows it.
func (c *compiler) statedAfter(writes []*group) *group {
	if g := c.statedOutcome(); g != nil && g.index >= writes[len(writes)-1].index {
		return g
	}
	return nil
}

// checkStated refuses an outcome that is not the one that the user named.
func (c *compiler) checkStated(p *plan) error {
	switch stated := c.statedOutcome(); {
	case c.opts.Outcome == "" || stated == p.outcome:
		return nil
	case stated != nil:
		return fault.Argument("outcome", "%s comes before %s, which writes; name a later request, or say that the task is a read", stated,
			p.outcome)
	}
	var names []string
	for _, g := range slices.Backward(c.groups) {
		if !g.first().script && len(names) < 8 && !slices.Contains(names, g.String()) {
			names = append(names, g.String())
		}
	}
	return fault.Argument("outcome", "no request of every recording fits %q; the last are %s", c.opts.Outcome, strings.Join(names, ", "))
}

// noteAside keeps what is no request of the task, and yet bears on its result.
func (t *trace) noteAside(e *har.Entry) {
	switch {
	case e.Response.Status == http.StatusSwitchingProtocols || strings.HasPrefix(e.Request.URL, "ws"):
		t.sockets = append(t.sockets, e)
	case strings.HasPrefix(e.Response.Content.MimeType, "text/css"):
		t.styles = append(t.styles, string(e.Response.Body()))
	}
}

// socket returns the address of a WebSocket that every recording opened, or "".
func (c *compiler) socket() string {
	if !all(c.traces, func(t *trace) bool { return len(t.sockets) > 0 }) {
		return ""
	}
	address, _, _ := strings.Cut(c.traces[0].sockets[0].Request.URL, "?")
	return address
}

// bySocket reports whether the page sent the input over a WebSocket.
func (c *compiler) bySocket(in *input) bool {
	return len(in.values) > 0 && slices.ContainsFunc(c.traces[0].sockets, func(e *har.Entry) bool {
		return slices.ContainsFunc(e.Messages, func(m har.Message) bool { return m.Type == "send" && strings.Contains(m.Data, in.values[0]) })
	})
}

const noSockets = "which a recipe cannot replay; look for a plain page or an export that gives the same"

func (c *compiler) unused(in *input) error {
	advice := "the page may use it without asking the site, on data that the recordings do not hold as rows"
	switch {
	case c.bySocket(in):
		advice = "the page sends it by the WebSocket " + c.socket() + ", " + noSockets
	case same(in.values):
		advice = "give it a different value in each recording, and one that no other input has"
	case c.whereSent(in) != "":
		advice = c.whereSent(in)
	case c.socket() != "":
		advice = "it most likely travels by the WebSocket " + c.socket() + ", " + noSockets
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
	if socket := c.socket(); socket != "" {
		return fault.New(fault.Unsupported, "no answer over HTTP differs between the recordings, so the result most likely comes by the "+
			"WebSocket %s, %s", socket, noSockets)
	}
	return fault.Argument("recordings", "have the same answers apart from echoes of the inputs, so a good answer cannot be told from a "+
		"bad one; record inputs that give different results")
}

// checkRecorded refuses a group whose answers cannot be learned from.
func (g *group) checkRecorded() error {
	for i, x := range g.xs {
		if x.succeeded() && x.answer.IsBrokenJSON() {
			return fault.Argument("recordings", "recording %d has broken JSON as the answer to %s, perhaps cut short; export it again", i+1, g)
		}
		if x.lacksBody && x.answer.Kind != recipe.KindFile {
			return fault.Argument("recordings", "recording %d lacks the answer to %s; export it again with content "+
				`(in a browser, turn on "Preserve log" first)`, i+1, g)
		}
	}
	if !slices.ContainsFunc(g.xs, (*exchange).succeeded) {
		return fault.Argument("recordings", "%s failed in every recording (status %d); record the task when it works", g, g.first().answer.Status)
	}
	return nil
}
