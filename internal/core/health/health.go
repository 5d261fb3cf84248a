// Package health keeps the recent record of each function, and decides when a
// failing site is rested.
package health

import (
	"slices"
	"sync"
	"time"

	"github.com/bowmark/bowmark/reach/fault"
)

const (
	window = 100 // the calls that the figures cover
	// restAfter failures in a row rest a site for firstRest. Each further one
	// doubles that, up to longestRest.
	restAfter   = 5
	firstRest   = 30 * time.Second
	longestRest = 8 * time.Minute
)

// Tracker holds the records. The zero value is ready to use.
type Tracker struct {
	mu      sync.Mutex
	records map[string]*record
	watch   func(Call) // or nil
}

type sample struct {
	took time.Duration
	ok   bool
}

type record struct {
	samples      []sample
	streak       int
	lastFailure  time.Time
	restingUntil time.Time
	lastError    *fault.Error
	rung         int
}

// Record notes a call that began at start and ends now; err is nil if it worked.
func (t *Tracker) Record(path string, start time.Time, rung int, err *fault.Error) {
	call := Call{Path: path, Start: start, End: time.Now(), Rung: rung, Err: err}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.add(call)
	if t.watch != nil {
		t.watch(call)
	}
}

// add is called with t.mu held.
func (t *Tracker) add(call Call) {
	path, start, now, rung, err := call.Path, call.Start, call.End, call.Rung, call.Err
	r := t.records[path]
	if r == nil {
		if t.records == nil {
			t.records = map[string]*record{}
		}
		r = new(record)
		t.records[path] = r
	}
	r.samples = append(r.samples[max(0, len(r.samples)-window+1):], sample{now.Sub(start), err == nil})
	if err == nil {
		r.streak, r.restingUntil, r.rung = 0, time.Time{}, rung
		return
	}
	r.lastError = fault.From(err)
	// Calls that were under way together met one fault, not several.
	if start.Before(r.lastFailure) {
		return
	}
	r.lastFailure = now
	r.streak++
	if r.streak >= restAfter {
		r.restingUntil = now.Add(min(firstRest<<min(r.streak-restAfter, 8), longestRest))
	}
}

// Admit returns a cooling_down error, caused by the last failure, while path
// is being rested, and otherwise nil.
func (t *Tracker) Admit(path string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	r := t.records[path]
	if r == nil || !time.Now().Before(r.restingUntil) {
		return nil
	}
	left := time.Until(r.restingUntil)
	e := fault.New(fault.CoolingDown, "not asked for another %s, after %d failures in a row; the last was %s: %s",
		left.Round(time.Second), r.streak, r.lastError.Code, r.lastError.Message)
	e.RetryAfter, e.Err = left, fault.From(r.lastError)
	return e
}

// Stats are the figures of one function.
type Stats struct {
	Calls, Failures, Streak, Rung int
	P50, P95                      time.Duration
	RestingUntil, LastFailure     time.Time
	LastError                     *fault.Error
}

// Stats returns the figures of path, which are zero if it was never called.
func (t *Tracker) Stats(path string) Stats {
	t.mu.Lock()
	defer t.mu.Unlock()
	r := t.records[path]
	if r == nil {
		return Stats{}
	}
	s := Stats{Calls: len(r.samples), Streak: r.streak, Rung: r.rung, LastFailure: r.lastFailure}
	if r.lastError != nil {
		s.LastError = fault.From(r.lastError)
	}
	if time.Now().Before(r.restingUntil) {
		s.RestingUntil = r.restingUntil
	}
	var times []time.Duration
	for _, x := range r.samples {
		if x.ok {
			times = append(times, x.took)
		}
	}
	s.Failures = s.Calls - len(times)
	slices.Sort(times)
	if len(times) > 0 {
		s.P50, s.P95 = times[(len(times)-1)/2], times[len(times)*95/100]
	}
	return s
}
