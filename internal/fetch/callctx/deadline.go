package callctx

import (
	"context"
	"time"
)

// WithBudget gives one site of a fan-out its time. Where the caller's deadline
// is nearer, the site's time ends shortly before that instead.
func WithBudget(ctx context.Context, budget time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancelEarly := Early(ctx, 100*time.Millisecond)
	whole := Fits(ctx, budget)
	ctx, cancel := context.WithTimeout(With(ctx, func(s *State) { s.InFanOut, s.WholeBudget = true, whole }), budget)
	return ctx, func() { cancel(); cancelEarly() }
}

// Deadline returns when nobody will be waiting for ctx's work any more, or the
// zero time if that is not known.
func Deadline(ctx context.Context) time.Time {
	own, _ := ctx.Deadline()
	moving := Of(ctx).MovingDeadline
	if moving == nil {
		return own
	}
	if at := moving(); own.IsZero() || (!at.IsZero() && at.Before(own)) {
		return at
	}
	return own
}

// Fits reports whether waiting for d would end before the deadline.
func Fits(ctx context.Context, d time.Duration) bool {
	at := Deadline(ctx)
	return at.IsZero() || time.Until(at) > d
}

// Early returns a context that ends shortly before the deadline: a tenth of
// the time left, and at most margin. Work under it can stop and still hand
// back what it has.
func Early(ctx context.Context, margin time.Duration) (context.Context, context.CancelFunc) {
	at := Deadline(ctx)
	if at.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, at.Add(-min(margin, time.Until(at)/10)))
}
