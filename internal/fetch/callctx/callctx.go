// Package callctx holds what a call carries in its context between the
// fan-out, the core and reach: its deadline, and a meter of how it was served.
package callctx

import (
	"context"
	"sync/atomic"
	"time"
)

type budgetKey struct{}

// WithBudget gives one site of a fan-out its time. Where the caller's deadline
// is nearer, the site's time ends shortly before that instead.
func WithBudget(ctx context.Context, budget time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancelEarly := Early(ctx, 100*time.Millisecond)
	whole := Fits(ctx, budget)
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, budgetKey{}, whole), budget)
	return ctx, func() { cancel(); cancelEarly() }
}

// Budget reports whether ctx is a fan-out's, and whether the site got its whole
// budget. Only then is being late the site's doing and not the caller's.
func Budget(ctx context.Context) (inFanOut, whole bool) {
	whole, inFanOut = ctx.Value(budgetKey{}).(bool)
	return inFanOut, whole
}

type deadlineKey struct{}

// WithMovingDeadline gives ctx a deadline that only [Deadline] sees. Work that
// several callers share has one: it moves as they come and go, which a
// context's own deadline may not do. The zero time means none.
func WithMovingDeadline(ctx context.Context, deadline func() time.Time) context.Context {
	return context.WithValue(ctx, deadlineKey{}, deadline)
}

// Deadline returns when nobody will be waiting for ctx's work any more, or the
// zero time if that is not known.
func Deadline(ctx context.Context) time.Time {
	own, _ := ctx.Deadline()
	moving, ok := ctx.Value(deadlineKey{}).(func() time.Time)
	if !ok {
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

// Meter gathers how one call was served. A nil Meter gathers nothing.
type Meter struct {
	rung    atomic.Int32
	queued  atomic.Int64
	waiting atomic.Int32
}

type meterKey struct{}

// WithMeter returns a context whose requests report to m.
func WithMeter(ctx context.Context, m *Meter) context.Context {
	return context.WithValue(ctx, meterKey{}, m)
}

// MeterOf returns the Meter of ctx, or nil.
func MeterOf(ctx context.Context) *Meter {
	m, _ := ctx.Value(meterKey{}).(*Meter)
	return m
}

// Used notes that a request went out on a rung.
func (m *Meter) Used(rung int) {
	for m != nil {
		old := m.rung.Load()
		if int(old) >= rung || m.rung.CompareAndSwap(old, int32(rung)) {
			return
		}
	}
}

// Queue notes the start of a wait in our own queue; call done at its end.
func (m *Meter) Queue() (done func()) {
	if m == nil {
		return func() {}
	}
	start := time.Now()
	m.waiting.Add(1)
	return func() {
		m.queued.Add(int64(time.Since(start)))
		m.waiting.Add(-1)
	}
}

// Rung returns the highest rung used, or 0.
func (m *Meter) Rung() int { return int(m.rung.Load()) }

// HeldUp reports whether our own queues hold the call now, or took a quarter or
// more of the elapsed time.
func (m *Meter) HeldUp(elapsed time.Duration) bool {
	return m.waiting.Load() > 0 || time.Duration(m.queued.Load()) >= elapsed/4
}
