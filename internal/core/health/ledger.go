package health

import (
	"context"
	"time"

	"github.com/bowmark/bowmark/reach/fault"
)

// Call is one call that counts towards a function's health.
type Call struct {
	Path       string
	Start, End time.Time
	Rung       int
	Err        *fault.Error // nil if it worked
}

// Watch has f told of each call that is recorded from now on, or nobody if f is
// nil. f must be quick, and must not use t.
func (t *Tracker) Watch(f func(Call)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.watch = f
}

// Replay adds a call that another process made. The watcher is not told.
func (t *Tracker) Replay(call Call) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.add(call)
}

type trackerKey struct{}

// With returns a context that holds t. A client's Bind uses it, so that a ledger
// can reach the client's tracker with no public API.
func With(ctx context.Context, t *Tracker) context.Context {
	return context.WithValue(ctx, trackerKey{}, t)
}

// From returns the tracker of ctx, or nil.
func From(ctx context.Context) *Tracker {
	t, _ := ctx.Value(trackerKey{}).(*Tracker)
	return t
}
