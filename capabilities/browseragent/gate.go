package browseragent

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/learn/compile"
)

// policy is what becomes of a write.
type policy int

const (
	refuse   policy = iota // no model is at work
	hold                   // until the user has answered
	passOnce               // the user has approved the click that is being made
	pass                   // a person is driving
)

// maxListed bounds each list that a page can add to.
const maxListed = 16

// gate stands between a task's browser and the network.
type gate struct {
	hosts   hostList
	ceiling hostList      // the client's, or nil
	waiting chan struct{} // signals that a write is held

	mu      sync.Mutex
	policy  policy
	held    []*write
	wrote   bool
	refused []string // hosts
	notes   []string // for the model
}

// write is a request that waits for the user.
type write struct {
	browser.Exchange
	verdict chan bool
}

func (g *gate) allows(u *url.URL) bool {
	return g.hosts.allows(u) && (g.ceiling == nil || g.ceiling.allows(u))
}

func (g *gate) mayReach(addr string) bool { return g.allows(&url.URL{Host: addr}) }

// admit decides on one request, and waits for the user if it must.
func (g *gate) admit(ctx context.Context, x browser.Exchange) bool {
	u, err := url.Parse(x.URL)
	if err != nil {
		return false
	}
	if !g.allows(u) {
		g.refuseHost(u.Host, x.Type == "document")
		return false
	}
	asset := x.Method == http.MethodGet && slices.Contains([]string{"script", "stylesheet", "image", "font", "media"}, x.Type)
	intent := compile.IntentOf(x.Method, u, x.RequestHeader.Get("Content-Type"), x.RequestBody)
	if asset || intent == compile.Reads {
		return true
	}
	w := &write{Exchange: x, verdict: make(chan bool, 1)}
	g.decideOrHold(w, intent == compile.Reports && x.Type != "document")
	select {
	case ok := <-w.verdict:
		return ok
	case <-ctx.Done():
		return false
	}
}

// decideOrHold gives a write its verdict, or holds it. Analytics are dropped unasked.
func (g *gate) decideOrHold(w *write, analytics bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case g.policy == pass:
		w.verdict <- true
		g.wrote = true
	case g.policy == refuse || analytics || len(g.held) >= maxListed:
		w.verdict <- false
	case g.policy == passOnce:
		w.verdict <- true
		g.policy, g.wrote = hold, true
	default:
		g.held = append(g.held, w)
		select {
		case g.waiting <- struct{}{}:
		default:
		}
	}
}

func (g *gate) refuseHost(host string, page bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.refused) < maxListed && !slices.Contains(g.refused, host) {
		g.refused = append(g.refused, host)
	}
	if page && len(g.notes) < maxListed {
		g.notes = append(g.notes, fmt.Sprintf("%s is not an allowed host, and was not opened.", host))
	}
}

func (g *gate) set(p policy) {
	g.mu.Lock()
	g.policy = p
	g.mu.Unlock()
	if p == refuse {
		g.decide(g.takeHeld(), false)
	}
}

func (g *gate) takeHeld() (held []*write) {
	g.mu.Lock()
	defer g.mu.Unlock()
	held, g.held = g.held, nil
	return held
}

func (g *gate) decide(writes []*write, approved bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, w := range writes {
		w.verdict <- approved
		g.wrote = g.wrote || approved
	}
}

func (g *gate) takeNotes() (notes []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	notes, g.notes = g.notes, nil
	return notes
}

func (g *gate) refusedHosts() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.refused)
}

func (g *gate) hasWritten() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.wrote
}
