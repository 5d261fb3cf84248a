package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	// callGrace is how long a finished run waits for its cancelled calls to
	// return, so that the host can account for them.
	callGrace = 500 * time.Millisecond
	// maxThrown is well above what prelude.js keeps of an error.
	maxThrown = 256 << 10
	maxNotes  = 10

	timeAdvice = "make calls in parallel with Promise.all, or split the work into several runs"
)

// run is the parent's side of one script.
type run struct {
	child  *child
	limits Limits
	host   Host
	closed context.Context
	lines  int // in the script

	logs, notes               []string
	logBytes, argBytes, calls int
	pending                   sync.WaitGroup

	mu     sync.Mutex // guards failed and writes to the child
	failed map[int]*fault.Error
}

// watch serves the child until the script ends or breaks a limit.
func (r *run) watch(caller context.Context) Outcome {
	ctx, cancel := context.WithCancel(caller)
	defer cancel()
	// Calls are cancelled rather than given the deadline: one that timed out
	// just before the kill would let the script go on as if a site had failed.
	timer := time.AfterFunc(r.limits.Time, cancel)
	stop := context.AfterFunc(ctx, r.child.kill)

	out, err := r.serve(ctx)
	stop()
	late := !timer.Stop()
	cancel()
	if err != nil {
		out = r.interrupted(caller, late)
	}
	if r.calls > 0 {
		r.child.kill() // frees a call that is blocked writing its answer
		r.awaitCalls()
	}
	out.Logs, out.Notes = r.logs, r.notes
	return out
}

// interrupted explains a child that ended without a last word.
func (r *run) interrupted(caller context.Context, late bool) Outcome {
	switch {
	case errors.Is(caller.Err(), context.DeadlineExceeded):
		return Outcome{Limit: LimitTime,
			Err: fault.New(fault.Timeout, "the script ran out of its caller's time (%w); %s", caller.Err(), timeAdvice)}
	case caller.Err() != nil:
		return Outcome{Err: fault.From(caller.Err())}
	case r.closed.Err() != nil:
		return Outcome{Err: errClosed()}
	case late:
		return r.over(LimitTime)
	}
	return Outcome{Err: fault.New(fault.Internal,
		"the script engine stopped unexpectedly; the machine may be out of memory, so try holding less data")}
}

func (r *run) awaitCalls() {
	done := make(chan struct{})
	go func() {
		r.pending.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(callGrace):
	}
}

// serve reads frames until the last. An error means that the pipe broke.
func (r *run) serve(ctx context.Context) (Outcome, error) {
	for {
		h, err := readHeader(r.child.out)
		if err != nil {
			return Outcome{}, err
		}
		if limit := r.charge(h); limit != "" {
			return r.over(limit), nil
		}
		payload, err := h.payload(r.child.out)
		if err != nil {
			return Outcome{}, err
		}
		switch h.kind {
		case kindLog:
			r.logs = append(r.logs, string(payload))
		case kindNote:
			if len(r.notes) < maxNotes {
				r.notes = append(r.notes, string(payload))
			}
		case kindCall:
			r.pending.Go(func() { r.answer(ctx, h.id, payload) })
		case kindReturn:
			if !json.Valid(payload) {
				return Outcome{Err: fault.New(hosted.ScriptError, "the result is nested too deeply; return something flatter")}, nil
			}
			return Outcome{Value: payload}, nil
		case kindThrow:
			return r.threw(h.id, payload)
		case kindMemory:
			return r.over(LimitMemory), nil
		case kindStuck:
			return Outcome{Err: fault.New(hosted.ScriptError,
				"the script awaits a promise that nothing can settle; there are no timers, so await only bowmark calls")}, nil
		default:
			return Outcome{}, fmt.Errorf("unknown frame %q", h.kind)
		}
	}
}

// charge counts a frame against the limits and returns the one that it breaks.
func (r *run) charge(h header) Limit {
	switch h.kind {
	case kindLog:
		if h.size >= r.limits.Logs-r.logBytes {
			return LimitLogs
		}
		r.logBytes += h.size + 1 // empty lines count too
	case kindCall:
		if r.calls == r.limits.Calls || h.size > r.limits.Result-r.argBytes {
			return LimitCalls
		}
		r.calls++
		r.argBytes += h.size
	case kindReturn:
		if h.size > r.limits.Result {
			return LimitResult
		}
	default:
		if h.size > maxThrown {
			return LimitResult
		}
	}
	return ""
}

func (r *run) over(limit Limit) Outcome {
	l := r.limits
	var err *fault.Error
	switch limit {
	case LimitTime:
		err = fault.New(fault.Timeout, "the script passed its time limit of %s; %s", l.Time, timeAdvice)
	case LimitMemory:
		err = fault.New(fault.TooLarge, "the script passed its memory limit of %s; hold less data at once", size(l.Memory))
	case LimitCalls:
		err = fault.New(fault.TooLarge,
			"the script passed its limit of %d calls, with %s of arguments in all; split the work into several runs", l.Calls, size(l.Result))
	case LimitLogs:
		err = fault.New(fault.TooLarge, "the script passed its log limit of %s; log less, and return the data", size(l.Logs))
	case LimitResult:
		err = fault.New(fault.TooLarge, "the script passed its result limit of %s; return only the rows and fields that are needed",
			size(l.Result))
	}
	return Outcome{Err: err, Limit: limit}
}

// answer makes one call and sends the child its result.
func (r *run) answer(ctx context.Context, id int, payload []byte) {
	value, err := r.invoke(ctx, payload)
	if ctx.Err() != nil {
		return // the run is over; the script must not see its cancellation as a site's failure
	}
	k, e := kindResolve, fault.From(err)
	if e != nil {
		detail := hosted.DetailOf(e)
		detail.Message = e.Error()
		k, value = kindReject, mustJSON(detail)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if e != nil {
		r.failed[id] = e
	}
	_ = writeFrame(r.child.in, k, id, value) // serve notices a dead child
}

func (r *run) invoke(ctx context.Context, payload []byte) (value json.RawMessage, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fault.New(fault.Internal, "the call panicked: %v", p)
		}
	}()
	var c call
	if err := json.Unmarshal(payload, &c); err != nil {
		return nil, fault.New(fault.BadArgument, "the arguments cannot be read as JSON: %w", err)
	}
	return r.host(ctx, c.Path, c.Args)
}

// threw describes an error that the script did not catch.
func (r *run) threw(id int, payload []byte) (Outcome, error) {
	var t thrown
	if err := json.Unmarshal(payload, &t); err != nil {
		return Outcome{}, err
	}
	e := &fault.Error{Code: hosted.ScriptError}
	r.mu.Lock()
	if cause := r.failed[id]; cause != nil {
		*e = *cause
		e.Err = cause
	}
	r.mu.Unlock()
	line := min(scriptLine(t.Stack), r.lines)
	e.Message = t.Text
	if line > 0 {
		e.Message += fmt.Sprintf(" (line %d)", line)
	}
	e.Message += hint(t.Text)
	return Outcome{Err: e, Line: line}, nil
}

func size(bytes int) string {
	switch {
	case bytes%(1<<20) == 0:
		return fmt.Sprintf("%d MB", bytes>>20)
	case bytes%(1<<10) == 0:
		return fmt.Sprintf("%d KB", bytes>>10)
	}
	return fmt.Sprintf("%d bytes", bytes)
}

// mustJSON encodes the structs of this package, which cannot fail.
func mustJSON(v any) []byte {
	b, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return b
}
