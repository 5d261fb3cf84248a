package health

import (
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
