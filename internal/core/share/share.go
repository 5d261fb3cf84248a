// Package share lets identical reads in flight share one run, and optionally
// keeps their results for a while.
//
// It differs from singleflight in how a run ends: no caller owns it. Each
// waiter leaves at its own deadline, and the last to leave cancels the run.
package share

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/bowmark/bowmark/internal/base/recent"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/pace"
	"github.com/bowmark/bowmark/reach/fault"
)

const cacheEntries = 1024

// defaultWait bounds a caller without a deadline who joins a run that has relied on one, and so set no limit of its own.
const defaultWait = time.Minute

// Group is the reads of one tenant.
type Group struct {
	mu       sync.Mutex
	runs     map[string]*run
	lifetime time.Duration
	cache    recent.Cache[string, cached] // nil if lifetime is zero
}

type cached struct {
	run     *run
	expires time.Time
}

type run struct {
	meter   callctx.Meter
	cancel  context.CancelFunc
	done    chan struct{}
	waiters []*time.Time // their deadlines; under Group.mu
	// nearest is the nearest deadline that the work has been told of, or zero; under Group.mu.
	nearest time.Time
	started time.Time

	// Set before done is closed.
	value  any
	err    error
	whole  bool
	shared bool // more than one caller may see value
}

// NewGroup returns a Group that keeps results for lifetime, if that is not zero.
func NewGroup(lifetime time.Duration) *Group {
	g := &Group{runs: map[string]*run{}, lifetime: lifetime}
	if lifetime > 0 {
		g.cache = recent.New[string, cached](cacheEntries, nil)
	}
	return g
}

// Outcome is what a caller gets from [Do].
type Outcome[T any] struct {
	Value T
	Err   error
	// Meter tells how the run was served, also when the caller left early.
	Meter *callctx.Meter
	// Joined reports that another caller began the run; Cached, that it was over.
	Joined, Cached bool
	// Shared reports that others may hold Value too.
	Shared bool
}

// Do returns the outcome of the run under key, starting it with work unless it
// is in flight or cached. An empty key is never shared. Do returns when ctx
// ends, even if work takes no notice. work says whether its value is whole, and
// so may be cached, and must not panic.
//
// A caller who joined a run that was hurried by another's deadline, and fell short, runs it again.
func Do[T any](ctx context.Context, g *Group, key string, work func(context.Context) (value T, whole bool, err error)) Outcome[T] {
	out, hurried := do(ctx, g, key, work)
	if hurried {
		out, hurried = do(ctx, g, key, work)
	}
	if hurried {
		out, _ = do(ctx, g, "", work)
	}
	return out
}

func do[T any](ctx context.Context, g *Group, key string, work func(context.Context) (T, bool, error)) (_ Outcome[T], hurried bool) {
	deadline := callctx.Deadline(ctx)
	g.mu.Lock()
	if g.cache != nil {
		if c, ok := g.cache.Get(key); ok && time.Now().Before(c.expires) {
			g.mu.Unlock()
			return Outcome[T]{Value: c.run.value.(T), Meter: &c.run.meter, Joined: true, Cached: true, Shared: true}, false
		}
	}
	r, joined := g.runs[key]
	if !joined {
		r = g.start(ctx, key, func(ctx context.Context) (any, bool, error) { return work(ctx) })
	}
	if deadline.IsZero() && !r.nearest.IsZero() {
		var cancel context.CancelFunc
		deadline = time.Now().Add(defaultWait)
		ctx, cancel = context.WithDeadline(ctx, deadline)
		defer cancel()
	}
	r.waiters = append(r.waiters, &deadline)
	g.mu.Unlock()

	out := Outcome[T]{Meter: &r.meter, Joined: joined}
	select {
	case <-r.done:
		out.Value, out.Err, out.Shared = r.value.(T), r.err, r.shared
		hurried = joined && g.hurried(r, deadline)
	case <-ctx.Done():
		g.leave(key, r, &deadline)
		out.Err = ctx.Err()
	}
	return out, hurried
}

// hurried reports whether a run that is over may have fallen short for want of time that a waiter with this deadline has.
func (g *Group) hurried(r *run, deadline time.Time) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	short := fault.CodeOf(r.err) == fault.Timeout || errors.Is(r.err, pace.ErrQueued) || (r.err == nil && !r.whole)
	return short && !r.nearest.IsZero() && (deadline.IsZero() || time.Until(deadline) > r.nearest.Sub(r.started))
}

// start is called with g.mu held.
func (g *Group) start(ctx context.Context, key string, work func(context.Context) (any, bool, error)) *run {
	r := &run{done: make(chan struct{}), started: time.Now()}
	ctx, r.cancel = context.WithCancel(context.WithoutCancel(ctx))
	ctx = callctx.With(ctx, func(s *callctx.State) {
		s.Meter, s.MovingDeadline = &r.meter, func() time.Time { return g.lastDeadline(r) }
	})
	if key != "" {
		g.runs[key] = r
	}
	go func() {
		defer r.cancel()
		value, whole, err := work(ctx)
		keep := whole && err == nil && key != "" && g.cache != nil && ctx.Err() == nil
		g.mu.Lock()
		defer g.mu.Unlock()
		r.value, r.err, r.whole, r.shared = value, err, whole, keep || len(r.waiters) > 1
		g.forget(key, r)
		if keep {
			g.cache.Add(key, cached{r, time.Now().Add(g.lifetime)})
		}
		close(r.done)
	}()
	return r
}

func (g *Group) leave(key string, r *run, deadline *time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	r.waiters = slices.DeleteFunc(r.waiters, func(d *time.Time) bool { return d == deadline })
	if len(r.waiters) == 0 {
		g.forget(key, r)
		r.cancel()
	}
}

func (g *Group) forget(key string, r *run) {
	if g.runs[key] == r {
		delete(g.runs, key)
	}
}

// lastDeadline returns when the most patient waiter leaves, or zero for never.
func (g *Group) lastDeadline(r *run) (last time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, d := range r.waiters {
		if d.IsZero() {
			return time.Time{}
		}
		if d.After(last) {
			last = *d
		}
	}
	if !last.IsZero() && (r.nearest.IsZero() || last.Before(r.nearest)) {
		r.nearest = last
	}
	return last
}
