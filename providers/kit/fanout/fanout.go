// Package fanout asks several sites for one capability: [All] at once, to merge
// their rows, or [First] in turn, as a chain of fallbacks.
//
// A site that fails or is late is left out and named in a warning. Only if none
// answers is that an error: all_failed, or the first site's own if every site says
// that the request is at fault or that the thing does not exist.
package fanout

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/reach/fault"
)

// DefaultBudget is each site's time when the caller sets none.
const DefaultBudget = 30 * time.Second

// CheckBudget refuses a negative value of a request's field "timeoutMs".
func CheckBudget(budget time.Duration) error {
	if budget < 0 {
		return fault.Argument("timeoutMs", "cannot be negative; zero means %s for each site", DefaultBudget)
	}
	return nil
}

// Answer is what one site said.
type Answer[Res any] struct {
	Site string
	Res  *Res
}

// Outcome is what the sites gave.
type Outcome[Res any] struct {
	// Answers are in the order of the sites, whichever answered first. Unless there
	// is an error, there is at least one.
	Answers []Answer[Res]
	// Warnings are the sites' own, and one for each site dropped.
	Warnings []bowmark.Warning
	// Pending names the sites that are still being asked. Only [Watch] sets it.
	Pending []string

	failures []*fault.Error
}

func (o *Outcome[Res]) add(other Outcome[Res]) {
	o.Answers = append(o.Answers, other.Answers...)
	o.Warnings = append(o.Warnings, other.Warnings...)
	o.Pending = append(o.Pending, other.Pending...)
	o.failures = append(o.failures, other.failures...)
}

// All asks every site at once, each within budget (zero for the default), and
// returns shortly before the caller's deadline at the latest.
func All[Req, Res any](ctx context.Context, sites []Site[Req, Res], req Req, budget time.Duration) (Outcome[Res], error) {
	return Watch(ctx, sites, req, budget, nil)
}

// Watch is [All] with reports of progress. Once a site has answered, and while others
// are pending, progress is given the outcome so far each time a site ends. It runs on
// the caller's goroutine, and may be nil.
func Watch[Req, Res any](
	ctx context.Context, sites []Site[Req, Res], req Req, budget time.Duration, progress func(Outcome[Res]),
) (Outcome[Res], error) {
	type ended struct {
		slot    int
		outcome Outcome[Res]
	}
	slots := make([]Outcome[Res], len(sites))
	ends := make(chan ended, len(sites))
	for i, site := range sites {
		slots[i].Pending = []string{site.Name}
		go func() { ends <- ended{i, ask(ctx, site, req, budget)} }()
	}

	var out Outcome[Res]
	for range sites {
		e := <-ends
		slots[e.slot], out = e.outcome, Outcome[Res]{}
		for _, slot := range slots {
			out.add(slot)
		}
		if progress != nil && len(out.Answers) > 0 && len(out.Pending) > 0 {
			progress(out)
		}
	}
	return out, out.err(ctx)
}

// First asks the sites in turn until one answers. Where the caller's deadline
// is near, each gets half of the time left, so that the next still has some.
func First[Req, Res any](ctx context.Context, sites []Site[Req, Res], req Req, budget time.Duration) (Outcome[Res], error) {
	var out Outcome[Res]
	for i, site := range sites {
		siteCtx, cancel := ctx, func() {}
		if at := callctx.Deadline(ctx); !at.IsZero() && i < len(sites)-1 {
			siteCtx, cancel = context.WithTimeout(ctx, time.Until(at)/2)
		}
		out.add(ask(siteCtx, site, req, budget))
		cancel()
		if len(out.Answers) > 0 || ctx.Err() != nil {
			break
		}
	}
	return out, out.err(ctx)
}

// ask asks one site and, if need be, its backups.
func ask[Req, Res any](ctx context.Context, site Site[Req, Res], req Req, budget time.Duration) (out Outcome[Res]) {
	ctx, cancel := callctx.WithBudget(ctx, cmp.Or(budget, DefaultBudget))
	defer cancel()
	for _, s := range slices.Concat([]Site[Req, Res]{site}, site.Backups) {
		traced, trace := bowmark.WithTrace(ctx)
		res, err := s.call(traced, req)
		if err == nil {
			if steps := trace.Steps(); len(steps) > 0 {
				for _, w := range steps[len(steps)-1].Warnings {
					w.Site = cmp.Or(w.Site, s.Name)
					out.Warnings = append(out.Warnings, w)
				}
			}
			out.Answers = []Answer[Res]{{s.Name, res}}
			break
		}
		e := fault.From(err)
		e.Site = s.Name
		out.failures = append(out.failures, e)
		message := "dropped (" + string(e.Code) + "): " + e.Message
		out.Warnings = append(out.Warnings, bowmark.Warning{Site: s.Name, Code: e.Code, Message: message})
		if (site.BackUpIf != nil && !site.BackUpIf(e)) || ctx.Err() != nil {
			break
		}
	}
	return out
}

// call makes an error of a panic and of a missing result, so that an Ask which is
// no defined function cannot bring down the others.
func (s Site[Req, Res]) call(ctx context.Context, req Req) (res *Res, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fault.New(fault.Internal, "Ask panicked: %v", cause)
		} else if res == nil && err == nil {
			err = fault.New(fault.Internal, "Ask returned neither a result nor an error")
		}
	}()
	return s.Ask(ctx, req)
}

// err returns the error that o amounts to, or nil if a site answered.
func (o *Outcome[Res]) err(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return fault.From(ctx.Err())
	}
	if len(o.Answers) > 0 {
		return nil
	}
	if len(o.failures) == 0 {
		return fault.Argument("sites", "no site is chosen; name at least one")
	}
	// If the sites agree that the request or the thing asked for is at fault,
	// that is their answer.
	if !slices.ContainsFunc(o.failures, func(e *fault.Error) bool { return !e.Fixable && e.Code != fault.NotFound }) {
		return o.failures[0]
	}
	all := fault.New(fault.AllFailed, "no site answered")
	var causes []error
	var lines []string
	for _, e := range o.failures {
		causes, lines = append(causes, e), append(lines, e.Error())
		if e.Retryable && (!all.Retryable || e.RetryAfter < all.RetryAfter) {
			all.Retryable, all.RetryAfter = true, e.RetryAfter
		}
	}
	all.Message += ": " + strings.Join(lines, " | ")
	all.Err = errors.Join(causes...)
	return all
}
