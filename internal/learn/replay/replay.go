// Package replay runs learned recipes: over HTTP, or by their actions in a browser.
package replay

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach/fault"
)

// The codes of the errors that only learned functions give.
const (
	Refused    fault.Code = "refused"     // the site said no, and nothing was changed
	PartlyDone fault.Code = "partly_done" // an earlier write of the task took effect, and a later step failed
)

// Request is one call of a recipe.
type Request struct {
	// Values holds the inputs, and any choices, by name.
	Values   map[string]string
	MaxPages int
	// Resume is the token of a run that waits for a choice.
	Resume string
	// Dir holds downloads, and the runs that wait.
	Dir string
	// HTTPOnly keeps a failed read from being tried in a browser.
	HTTPOnly bool
	// Lent holds, by origin, headers that stand in for those that only a sign-in can give.
	Lent map[string]http.Header
	// SessionWorks reports that the session has just been seen to work, so that a failure is no reason to sign in again.
	SessionWorks bool
	// control marks a run that only asks whether the recorded inputs still work.
	control bool
}

// Outcome is what a run gave. It comes with an error too, for what was seen.
type Outcome struct {
	Rows    []response.Row
	Content string
	// Fields holds the labelled values of content.
	Fields response.Row
	// Doubts says why a read is not verified.
	Doubts   []string
	File     *File
	Verified bool
	// ID and URL name what a write made.
	ID, URL  string
	Rendered bool
	// Choice is set if the run waits, and Resume is then its token.
	Choice *Choice
	Resume string
	// Answer is the first answer to the last step, if it was reached.
	Answer *response.Answer
	// Last is the last step that was judged, and LastAnswer its answer.
	Last       *recipe.Step
	LastAnswer *response.Answer
}

// run is the state of one call.
type run struct {
	call   *bowmark.Call
	recipe *recipe.Recipe
	req    Request
	vars   map[string]string
	mask   response.Mask
	// written counts the writes that the site has accepted.
	written int
	// broke reports that the last request was answered with status 500.
	broke bool
	out   Outcome
}

func newRun(call *bowmark.Call, r *recipe.Recipe, req Request) *run {
	n := &run{call: call, recipe: r, req: req, vars: map[string]string{}}
	n.setInputs(req.Values)
	return n
}

func (r *run) setInputs(values map[string]string) {
	var typed []string
	for _, in := range r.recipe.Inputs {
		for _, name := range []string{in.Name, in.Name + ".name", in.Name + ".type"} {
			if value, ok := values[name]; ok {
				r.vars[name] = value
			}
		}
		if in.Type != recipe.File {
			typed = append(typed, values[in.Name])
		}
	}
	r.mask = response.NewMask(typed...)
}

// Run runs a recipe on the call's cookies. The Outcome is never nil.
func Run(ctx context.Context, call *bowmark.Call, rec *recipe.Recipe, req Request) (*Outcome, error) {
	r := newRun(call, rec, req)
	if req.Resume == "" {
		if err := r.checkInputs(); err != nil {
			return &r.out, err
		}
	}
	if rec.Mode == recipe.Observed {
		return &r.out, r.inBrowser(ctx)
	}
	err := r.orMissing(ctx, r.overHTTP(ctx))
	if r.worthRendering(err) {
		again := newRun(call, rec, req)
		if again.inBrowser(ctx) == nil {
			call.Warn(fault.Caveat, "a browser gave this answer, since the requests alone failed (%s); learn the site again to do without it",
				fault.From(err).Message)
			return &again.out, nil
		}
	}
	if code := fault.CodeOf(err); r.written > 0 && err != nil && code != fault.OutcomeUnknown && code != fault.InputRequired {
		err = fault.New(PartlyDone, "%d of the task's writes took effect before it failed (%w); look on the site before you run it again",
			r.written, err)
	}
	return &r.out, r.maybeSignedOut(err)
}

// checkInputs refuses an input that some step cannot take, before any is sent.
func (r *run) checkInputs() error {
	for _, s := range r.recipe.Steps {
		for _, template := range s.Templates() {
			for _, name := range recipe.Variables(template) {
				if _, isInput := r.vars[name]; !isInput {
					continue
				}
				_, err := recipe.Expand(template, func(other string) (string, error) {
					if value, ok := r.vars[other]; ok {
						return value, nil
					}
					return "1", nil
				})
				if e := fault.From(err); e != nil && e.Field == name {
					return e
				}
			}
		}
	}
	return nil
}

func (r *run) worthRendering(err error) bool {
	e := fault.From(err)
	if e == nil || r.req.HTTPOnly || r.req.Resume != "" || r.recipe.Writes || len(r.recipe.Actions) == 0 || len(r.recipe.Choices()) > 0 {
		return false
	}
	return e.Code == fault.Blocked || e.Code == fault.SiteChanged || e.Code == Refused && !e.Fixable || e.Code == fault.NeedsUser &&
		errors.Is(e, errForbidden) && r.recipe.SignIn == nil
}

func (r *run) overHTTP(ctx context.Context) error {
	start := 0
	if r.req.Resume != "" {
		var err error
		if start, err = r.resume(ctx); err != nil {
			return err
		}
	}
	last := len(r.recipe.Steps) - 1
	for i := start; i < last; i++ {
		s := r.recipe.Steps[i]
		a, _, err := r.ask(ctx, s)
		if err == nil {
			err = r.take(s, a)
		}
		if err == nil && s.Choose != nil {
			err = r.choose(ctx, i, a)
		}
		if err != nil {
			return err
		}
	}
	return r.finish(ctx, r.recipe.Steps[last])
}

// ask sends a step, polls it if it must be, and judges its answer. earlier holds
// the answers that were not yet complete.
func (r *run) ask(ctx context.Context, s *recipe.Step) (a *response.Answer, earlier []*response.Answer, err error) {
	once := func(ctx context.Context) (done bool, err error) {
		req, err := r.request(s, nil)
		if err != nil {
			return false, err
		}
		if a, err = r.send(ctx, s, req); err != nil {
			return false, err
		}
		if s.Poll != nil && r.pending(s, a) {
			earlier = append(earlier, a)
			return false, nil
		}
		return true, r.judge(s, a)
	}
	if s.Poll == nil {
		_, err = once(ctx)
	} else {
		err = r.call.Visit().Poll(ctx, time.Duration(s.Poll.EveryMs)*time.Millisecond, s.Poll.Limit, once)
	}
	if s.Write && err == nil {
		r.written++
	} else if !s.Write && r.written == 0 {
		callctx.Of(ctx).Watch.NothingWritten() // though it may have been a POST
	}
	if s.ForCookies && a != nil && fault.CodeOf(err) != fault.NeedsUser {
		err = nil // the steps that matter will say if it did
	}
	return a, earlier, err
}

// take keeps the values that later steps need.
func (r *run) take(s *recipe.Step, a *response.Answer) error {
	taken := map[string]string{}
	for name, source := range s.Take {
		value, ok := a.Value(source)
		if !ok {
			return r.explain(s, a, "it no longer has "+name+" ("+describe(source)+")")
		}
		taken[name] = value
	}
	maps.Copy(r.vars, taken)
	return nil
}

func describe(s recipe.Source) string {
	switch {
	case s.Field != "":
		return "the form field " + s.Field
	case s.Header != "":
		return "the header " + s.Header
	case s.Document:
		return "a JSON document"
	case s.JSON+s.CSS != "":
		return "at " + s.JSON + s.CSS
	}
	return "by the pattern " + s.Pattern
}
