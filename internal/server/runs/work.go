package runs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/server/runner"
	"github.com/bowmark/bowmark/internal/server/store"
	"github.com/bowmark/bowmark/reach/fault"
)

// attempt is one server's try at a run.
type attempt struct {
	service *Service
	id      string
	number  int // set under mu, before anything but the background tasks can see it
	cancel  context.CancelFunc

	mu            sync.Mutex
	pendingWrites int // writes that await their answer
	wrote, halted bool
}

// outcome is how an attempt ended.
type outcome struct {
	envelope *hosted.Run // or nil, if the function was not called
	err      *fault.Error
	question *Question
	// continuation, if set, lets the function go on without starting again.
	continuation Fields
}

// errNotOurs undoes a change to a run that somebody else has moved on.
var errNotOurs error = fault.New(hosted.Conflict, "the run has moved on")

// work is a job. Its error has River deliver the job again.
func (s *Service) work(ctx context.Context, id string) error {
	ctx, cancel := context.WithTimeout(ctx, s.cfg.Timeout)
	defer cancel()
	a := &attempt{service: s, id: id, cancel: cancel}
	defer s.register(a)()

	began := time.Now()
	st, err := s.claim(ctx, a)
	if errors.Is(err, errNotOurs) || fault.CodeOf(err) == fault.NotFound {
		return nil
	} else if err != nil {
		return err
	}
	out := a.perform(ctx, st)
	st, err = a.record(ctx, out)
	if errors.Is(err, errNotOurs) {
		return nil
	} else if err != nil {
		s.logFailure("a run's outcome was not stored", err) // rescue will find the run
		return nil
	}
	s.forgetPaused(ctx, st)
	s.cfg.Logger.Info("bowmark durable run",
		"id", id, "function", st.Function, "status", st.Status, "code", st.Code, "ms", time.Since(began).Milliseconds())
	return nil
}

func (s *Service) register(a *attempt) (leave func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.active[a] = true
	if s.closing {
		a.halt(false)
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.active, a)
	}
}

// claim makes a waiting run this attempt's.
func (s *Service) claim(ctx context.Context, a *attempt) (*state, error) {
	st, err := s.change(ctx, a.id, func(_ store.Tx, st *state) error {
		if st.Status != Accepted {
			return errNotOurs
		}
		st.Status, st.owner = Working, s.presence.ID
		st.Attempts++
		return nil
	})
	if err == nil {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.number = st.Attempts
	}
	return st, err
}

// perform routes a task that has no function yet, and makes the call.
func (a *attempt) perform(ctx context.Context, st *state) outcome {
	s := a.service
	client, err := s.clientOf(ctx, st.tenant)
	if err != nil {
		return outcome{err: fault.From(err)}
	}
	ctx = client.Bind(ctx)
	s.syncRecipesFor(ctx, st.Function)
	if st.Function == "" {
		var stop *outcome
		st, stop = a.route(ctx, st)
		if stop != nil {
			return *stop
		}
	}
	lib := s.cfg.Library()
	fn, err := lib.Lookup(st.Function)
	if err != nil {
		return outcome{err: fault.From(err)}
	}
	if s.cfg.OwnWrites && fn.Info().Writes {
		if _, err := a.announce(byFunction, ""); err != nil {
			return outcome{err: fault.From(err)}
		}
	}
	ctx, done := a.callContext(ctx, client, fn.Info())
	defer done()
	ctx, trace := bowmark.WithTrace(ctx)
	out := outcome{envelope: runner.Call(ctx, lib, st.Function, st.Args...)}
	// Only the trace has the error's cause, and a failure that came as a result.
	if steps := trace.Steps(); len(steps) > 0 {
		out.err = steps[len(steps)-1].Err
	}
	out.err = cmp.Or(out.err, out.envelope.Outcome.Err())
	if out.err != nil {
		out.ask(fn.Info(), st)
	}
	if s.cfg.HandOver != nil {
		s.cfg.HandOver(ctx, out.envelope)
	}
	return out
}

// callContext returns the context in which the attempt calls a function.
func (a *attempt) callContext(ctx context.Context, client *bowmark.Client, info bowmark.Info) (_ context.Context, done func()) {
	cfg := a.service.cfg
	done = func() {}
	if info.Stateful {
		session := client.NewSession()
		ctx, done = session.Bind(ctx), func() { _ = session.Close() } // a hosted one ends by itself too
	}
	if info.Writes {
		ctx = callctx.WithJournal(ctx, a.announce)
	}
	if secrets := client.Secrets(); secrets != nil {
		ctx = callctx.With(ctx, func(s *callctx.State) { s.Paused = pauseStore{secrets, a.id} })
	}
	if cfg.Attend != nil {
		ctx = cfg.Attend(ctx)
	}
	return ctx, done
}

// record stores an outcome. It holds out through a short loss of the store,
// since a write's result cannot be had again.
func (a *attempt) record(ctx context.Context, out outcome) (st *state, err error) {
	s := a.service
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
	defer cancel()
	s.logFailure("the ledger was not brought up to date", s.ledger.flush(ctx))
	for {
		st, err = s.change(ctx, a.id, func(tx store.Tx, st *state) error {
			switch {
			case !st.heldBy(a):
				return errNotOurs
			case out.err != nil && a.wasHalted():
				return s.requeueOrEnd(ctx, tx, st)
			}
			st.conclude(out)
			if st.Verified != nil && *st.Verified {
				return tx.CountSuccess(ctx, st.tenant, st.Function, now())
			}
			return nil
		})
		if fault.CodeOf(err) != hosted.NoStore {
			return st, err
		}
		select {
		case <-time.After(500 * time.Millisecond):
		case <-ctx.Done():
			return nil, err
		}
	}
}

// conclude gives the run the status that its outcome and its writes amount to.
func (st *state) conclude(out outcome) {
	e := out.err
	if e != nil && slices.Contains([]fault.Code{fault.BadArgument, fault.InputRequired, fault.NeedsUser}, e.Code) {
		st.trustRefusal()
	}
	wrote := slices.ContainsFunc(st.recent(), entry.mayHaveTaken)
	switch {
	case e == nil:
		st.succeed(out.envelope.Result)
	case out.question != nil && (!wrote || out.continuation != nil):
		st.set(InputRequired, e)
		st.Question, st.Asked, st.Continuation = out.question, out.question, out.continuation
	case e.Code == fault.OutcomeUnknown:
		st.set(OutcomeUnknown, e)
	case wrote && (e.Retryable || slices.Contains([]fault.Code{fault.InputRequired, fault.NeedsUser, fault.Canceled, fault.Internal}, e.Code)):
		// Such an error would invite the caller to try again.
		st.set(OutcomeUnknown, fault.New(fault.OutcomeUnknown, "a write was sent, and the run then stopped (%v); %s", e, checkFirst))
	default:
		st.set(Failed, e)
	}
	if env := out.envelope; env != nil {
		st.Warnings, st.Needs, st.Meta = append(st.Warnings, env.Warnings...), env.Needs, env.Meta
	}
}

const checkFirst = "nothing is sent again: see the receipt, and check on the site before you start another run"

func (st *state) succeed(result json.RawMessage) {
	st.set(Succeeded, nil)
	var said struct{ Verified *bool }
	unverified := len(st.Planned) > 0 && json.Unmarshal(result, &said) == nil && said.Verified != nil && !*said.Verified
	st.Result, st.Verified = result, new(!unverified)
	for i, e := range st.Entries {
		if e.URL == "" && e.Delivery == uncertain {
			st.Entries[i].Delivery = dispatched
		}
	}
}

// planned returns the writes that a function is known to make: at least one, if it writes.
func (s *Service) planned(fn bowmark.Function) (writes []Effect) {
	info := fn.Info()
	if !info.Writes {
		return nil
	}
	if s.cfg.Writes != nil {
		writes = s.cfg.Writes(info.Path)
	}
	if len(writes) == 0 {
		return []Effect{{Function: info.Path}}
	}
	return writes
}
