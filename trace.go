package bowmark

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Status says how a call ended.
type Status string

// The statuses of a [Step].
const (
	StatusOK      Status = "ok"
	StatusPartial Status = "partial" // it answered, with warnings
	StatusError   Status = "error"
)

// Step is the record of one call.
type Step struct {
	// Path is the function's, and Parent that of the function that called it.
	Path, Parent string
	// Capability is the capability that ran, or that asked Provider. It is empty
	// for a provider called directly; Provider is empty for a capability.
	Capability, Provider string

	// The rest is set when the call is over.

	Status   Status
	Duration time.Duration
	// Rung is the highest that the function's own requests used, or zero.
	Rung reach.Rung
	Rows int
	// Shared reports that the answer came from another caller's fetch or the cache.
	Shared bool
	// Hosted reports that the call was sent to the hosted service.
	Hosted   bool
	Warnings []Warning
	// Notes are remarks that do not make an answer partial.
	Notes []string
	Err   *Error
}

// Interceptor wraps a call, as for a span or a metric. It must call next once,
// with ctx or a context derived from it, or refuse the call with an error.
// step names the function, and has the outcome once next has returned. The
// providers that a capability asks are wrapped too, inside it and concurrently.
type Interceptor func(ctx context.Context, step *Step, next func(context.Context) error) error

// Trace gathers the steps of the calls under a context.
type Trace struct {
	outer *Trace
	mu    sync.Mutex
	steps []Step
}

// WithTrace returns a context whose calls are recorded in a new Trace, as well
// as in any that ctx has already.
func WithTrace(ctx context.Context) (context.Context, *Trace) {
	c := carriedBy(ctx)
	c.trace = &Trace{outer: c.trace}
	return context.WithValue(ctx, clientKey{}, c), c.trace
}

// Steps returns the calls that have ended, in that order: a capability comes
// after its providers.
func (t *Trace) Steps() []Step {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.steps)
}

// record adds step to the traces of ctx.
func record(ctx context.Context, step Step) {
	for t := carriedBy(ctx).trace; t != nil; t = t.outer {
		t.mu.Lock()
		t.steps = append(t.steps, step)
		t.mu.Unlock()
	}
}

// observe does work inside the interceptor, then traces and logs step.
func (c *Client) observe(ctx context.Context, step *Step, work func(context.Context) error) error {
	caller := callctx.Of(ctx).Caller
	step.Parent, step.Capability = caller.Path, cmp.Or(step.Capability, caller.Capability)
	start := time.Now()
	finish := func(err error) error {
		step.Duration, step.Status, step.Err = time.Since(start), StatusOK, fault.From(err)
		if err != nil {
			step.Status, step.Err.Site = StatusError, cmp.Or(step.Err.Site, step.Provider)
			return fault.From(step.Err)
		}
		if len(step.Warnings) > 0 {
			step.Status = StatusPartial
		}
		return nil
	}
	next := func(ctx context.Context) error {
		self := callctx.Caller{Path: step.Path, Capability: step.Capability}
		return finish(work(callctx.With(ctx, func(s *callctx.State) { s.Caller, s.InSource = self, false })))
	}

	var err error
	if c.cfg.Interceptor != nil {
		err = finish(c.cfg.Interceptor(ctx, step, next))
	} else {
		err = next(ctx)
	}
	record(ctx, *step)
	if ended := callctx.Of(ctx).Ended; ended != nil {
		ended(step.Path, step.Rows, err)
	}
	c.log(ctx, step)
	return err
}

func (c *Client) log(ctx context.Context, s *Step) {
	if c.cfg.Logger == nil {
		return
	}
	level := slog.LevelDebug
	attrs := []slog.Attr{
		slog.String("path", s.Path), slog.String("status", string(s.Status)), slog.String("rung", s.Rung.String()),
		slog.Int("rows", s.Rows), slog.Int("warnings", len(s.Warnings)), slog.Int64("ms", s.Duration.Milliseconds()),
	}
	if s.Err != nil {
		level = slog.LevelWarn
		attrs = append(attrs, slog.String("code", string(s.Err.Code)), slog.String("error", s.Err.Message))
	}
	c.cfg.Logger.LogAttrs(ctx, level, "bowmark call", attrs...)
}
