package catalog

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/reach"
)

// Entry is what the library says of one function.
type Entry struct {
	Path      string `json:"path"`
	Summary   string `json:"summary"`
	Signature string `json:"signature" doc:"TypeScript, with the types that no earlier entry has declared"`
	Writes    bool   `json:"writes"`
	Stateful  bool   `json:"stateful"`

	State       State    `json:"state" enum:"warm,rendered,cold"`
	Health      Health   `json:"health" enum:"healthy,degraded,failing,cooling_down,excluded,needs_sign_in,untested"`
	Calls       int      `json:"calls" doc:"how many recent calls the figures rest on"`
	SuccessRate *float64 `json:"successRate"`
	P50Ms       *int64   `json:"p50Ms"`
	P95Ms       *int64   `json:"p95Ms"`
	Evidence    string   `json:"evidence"`

	Next string `json:"next" doc:"a script that makes the call"`
}

// State says what a call will cost.
type State string

// The states.
const (
	Warm     State = "warm"     // its last success needed no page rendered
	Rendered State = "rendered" // it needs a browser to render the page
	Cold     State = "cold"     // it has not succeeded yet
)

// Health says whether a call is likely to work.
type Health string

// The healths.
const (
	Healthy     Health = "healthy"
	Degraded    Health = "degraded"      // its last call failed, or more than one in five
	Failing     Health = "failing"       // its last three calls failed, or all of them
	CoolingDown Health = "cooling_down"  // capabilities leave it out for now
	Excluded    Health = "excluded"      // it needs a browser, and the client has none
	NeedsSignIn Health = "needs_sign_in" // its last call wanted a person
	Untested    Health = "untested"
)

func (c *Catalog) entry(d *document, client *bowmark.Client, types *schema.TypeScript) Entry {
	h := client.Health(d.info.Path)
	e := Entry{
		Path: d.info.Path, Summary: d.info.Summary, Signature: types.Signature(d.info),
		Writes: d.info.Writes, Stateful: d.info.Stateful,
		State: stateOf(h, d.info.Unit.Rung), Health: HealthOf(client, d.info), Calls: h.Calls,
		Evidence: c.evidence(d), Next: next(d, bowmark.DateOf(client.Now())),
	}
	if h.Calls > 0 {
		e.SuccessRate = new(float64(h.Calls-h.Failures) / float64(h.Calls))
	}
	if h.Calls > h.Failures {
		e.P50Ms, e.P95Ms = new(h.P50.Milliseconds()), new(h.P95.Milliseconds())
	}
	return e
}

func stateOf(h bowmark.Health, expected reach.Rung) State {
	succeeded := h.Calls > h.Failures
	switch {
	case h.Rung == reach.RungBrowser, !succeeded && expected == reach.RungBrowser:
		return Rendered
	case succeeded:
		return Warm
	}
	return Cold
}

// HealthOf says whether client's next call of a function is likely to work.
func HealthOf(client *bowmark.Client, info bowmark.Info) Health {
	h := client.Health(info.Path)
	if h.Calls == 0 && stateOf(h, info.Unit.Rung) == Rendered && client.Reach().BrowserAvailable() != nil {
		return Excluded
	}
	return healthOf(h)
}

func healthOf(h bowmark.Health) Health {
	var last bowmark.Code
	if h.Streak > 0 && h.LastError != nil {
		last = h.LastError.Code
	}
	switch {
	case h.Calls == 0:
		return Untested
	case last == bowmark.CodeNeedsUser:
		return NeedsSignIn
	case last == bowmark.CodeNoBrowser:
		return Excluded
	case time.Now().Before(h.RestingUntil):
		return CoolingDown
	case h.Streak >= 3 || h.Failures == h.Calls:
		return Failing
	case h.Streak > 0 || h.Failures*5 > h.Calls:
		return Degraded
	}
	return Healthy
}

// evidence returns the unit's own, or for a capability that of its sites.
func (c *Catalog) evidence(d *document) string {
	if d.info.Unit.Evidence != "" {
		return d.info.Unit.Evidence
	}
	var parts []string
	for _, site := range d.info.Unit.Sites {
		if evidence := c.siteEvidence[site]; evidence != "" {
			parts = append(parts, site+": "+evidence)
		}
	}
	return strings.Join(parts, "; ")
}

// next returns a script that calls the function with its example. Without one,
// the names of the required arguments stand in.
func next(d *document, today bowmark.Date) string {
	var args []string
	example := d.fn.ExampleArgs(today)
	for _, arg := range example {
		args = append(args, unescapeHTML(arg))
	}
	if example == nil {
		for _, p := range schema.Params(d.info) {
			if !p.Optional {
				args = append(args, p.Name)
			}
		}
	}
	return fmt.Sprintf("return await %s(%s)", schema.Callee(d.info.Path), strings.Join(args, ", "))
}

// unescapeHTML undoes encoding/json's escapes, which make URLs hard to read.
func unescapeHTML(raw json.RawMessage) string {
	return strings.NewReplacer(`\\`, `\\`, `\u0026`, "&", `\u003c`, "<", `\u003e`, ">").Replace(string(raw))
}
