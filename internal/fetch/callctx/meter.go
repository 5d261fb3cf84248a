package callctx

import (
	"context"
	"sync/atomic"
	"time"
)

// Meter gathers how one call was served. A nil Meter gathers nothing.
type Meter struct {
	rung    atomic.Int32
	queued  atomic.Int64
	waiting atomic.Int32
}

// WithMeter returns a context whose requests report to m.
func WithMeter(ctx context.Context, m *Meter) context.Context {
	return With(ctx, func(s *State) { s.Meter = m })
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
