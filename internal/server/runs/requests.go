package runs

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"regexp"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/internal/server/store"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	maxTask = 4000
	maxList = 1000
)

var (
	idShape  = regexp.MustCompile(`^run_[a-z2-7]+$`)
	keyShape = regexp.MustCompile(`^[ -~]{0,255}$`)
)

// Submit stores a run. Once it has returned, the run is not lost.
func (s *Service) Submit(ctx context.Context, req Request) (*Run, error) {
	s.syncRecipesFor(ctx, req.Function)
	st, err := s.newState(ctx, req)
	if err != nil {
		return nil, err
	}
	row, err := st.row()
	if err != nil {
		return nil, err
	}
	row.Key = req.Key
	var earlier *store.Run
	err = s.cfg.DB.Transact(ctx, func(tx store.Tx) (err error) {
		earlier, err = tx.Insert(ctx, row)
		if earlier != nil || err != nil || st.Status != Accepted {
			return err
		}
		return s.enqueue(ctx, tx, st)
	})
	if err != nil {
		return nil, err
	}
	if earlier == nil {
		return st.view(), nil
	}
	first, err := load(earlier)
	if err != nil {
		return nil, err
	}
	if first.Digest != st.Digest {
		return nil, fault.New(hosted.Conflict,
			"that idempotency key belongs to run %s, which was asked to do something else; give each request its own", first.ID)
	}
	return first.view(), nil
}

func (s *Service) newState(ctx context.Context, req Request) (*state, error) {
	tenant, err := s.tenant(ctx)
	if err != nil {
		return nil, err
	}
	req.Task = strings.TrimSpace(req.Task)
	if err := req.check(); err != nil {
		return nil, err
	}
	at := now()
	st := &state{
		Run:    Run{ID: "run_" + strings.ToLower(rand.Text()), Status: Accepted, Task: req.Task, Args: req.Args, CreatedAt: at, UpdatedAt: at},
		Digest: req.digest(), Queue: s.cfg.Queue, Input: req.Input, tenant: tenant,
	}
	if req.Task != "" {
		if _, err := s.candidates(ctx, req.Task); err != nil {
			st.set(Failed, fault.From(err))
		}
		return st, nil
	}
	fn, err := s.cfg.Library().Lookup(req.Function)
	if err != nil {
		return nil, err
	}
	st.Function, st.Planned = fn.Info().Path, s.planned(fn)
	return st, nil
}

func (r Request) check() error {
	switch {
	case (r.Function == "") == (r.Task == ""):
		return fault.Argument("function", `give either {"function": PATH, "args": [...]} or {"task": "what to do"}`)
	case r.Task != "" && len(r.Args) > 0:
		return fault.Argument("args", "go with a function; with a task, give the request's fields in input")
	case r.Function != "" && len(r.Input) > 0:
		return fault.Argument("input", "goes with a task; give a function's arguments in args")
	case len(r.Task) > maxTask:
		return fault.Argument("task", "is over %d bytes; put long values in input", maxTask)
	case !keyShape.MatchString(r.Key):
		return fault.Argument("idempotencyKey", "want at most 255 printable ASCII characters, such as a UUID")
	}
	return nil
}

// digest is the same for requests that differ only in spacing and key order.
func (r Request) digest() string {
	raw, _ := json.Marshal(r) // if it fails, so does storing the run
	var value any
	dec := json.NewDecoder(bytes.NewReader(raw))
	dec.UseNumber()
	if dec.Decode(&value) == nil {
		raw, _ = json.Marshal(value)
	}
	sum := sha256.Sum256(raw)
	return hex.EncodeToString(sum[:])
}

// Get returns a run. While it is busy, Get waits for up to wait.
func (s *Service) Get(ctx context.Context, id string, wait time.Duration) (*Run, error) {
	for until := time.Now().Add(wait); ; {
		s.mu.Lock()
		changed, closing := s.changed, s.closing
		s.mu.Unlock()
		st, err := s.find(ctx, id)
		if err != nil {
			return nil, err
		}
		if !st.Status.Busy() || closing || time.Until(until) <= 0 {
			return st.view(), nil
		}
		select {
		case <-changed:
		case <-time.After(min(time.Until(until), 100*time.Millisecond)): // another server may change it
		case <-ctx.Done():
			return nil, fault.From(ctx.Err())
		}
	}
}

func (s *Service) read(ctx context.Context, id string) (*state, error) {
	row, err := s.cfg.DB.Run(ctx, id)
	if err != nil {
		return nil, err
	}
	return load(row)
}

// List returns the caller's newest runs, without results: all, or those of a status.
func (s *Service) List(ctx context.Context, status Status, limit int) ([]*Run, error) {
	if err := checkStatus(status); err != nil {
		return nil, err
	}
	if limit < 0 || limit > maxList {
		return nil, fault.Argument("limit", "want a number from 1 to %d", maxList)
	}
	tenant, err := s.tenant(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := s.cfg.DB.Runs(ctx, tenant, string(status), cmp.Or(limit, 50))
	if err != nil {
		return nil, err
	}
	all := make([]*Run, len(rows))
	for i := range rows {
		st, err := load(&rows[i])
		if err != nil {
			return nil, err
		}
		all[i] = st.view()
	}
	return all, nil
}

// Resume gives a run that asked for input those fields, and queues it again.
func (s *Service) Resume(ctx context.Context, id string, input Fields) (*Run, error) {
	if _, err := s.find(ctx, id); err != nil {
		return nil, err
	}
	lib := s.cfg.Library()
	st, err := s.change(ctx, id, func(tx store.Tx, st *state) error {
		if st.Status != InputRequired {
			return fault.New(hosted.Conflict,
				"the run's status is %s, and only a run that asks for input can be resumed; nothing was sent again", st.Status)
		}
		fn, err := lib.Lookup(st.Function)
		if err != nil {
			return err
		}
		info := fn.Info()
		if err := checkAnswer(info, st.Question, input); err != nil {
			return err
		}
		request := named(info, st.Args)
		maps.Copy(request, input)
		maps.Copy(request, st.Continuation)
		login := st.Args[min(len(st.Args), len(info.Args)):] // an extra argument may name one
		st.Args = append(schema.Positional(info, request.object()), login...)
		st.Accounted, st.Continuation = len(st.Entries), nil
		return s.enqueue(ctx, tx, st)
	})
	if err != nil {
		return nil, err
	}
	return st.view(), nil
}

// Cancel stops a run, and returns it with its receipt. No write starts after it
// has returned. A run that has ended is returned as it is.
func (s *Service) Cancel(ctx context.Context, id string) (*Run, error) {
	if _, err := s.find(ctx, id); err != nil {
		return nil, err
	}
	st, err := s.change(ctx, id, func(_ store.Tx, st *state) error {
		if !st.Status.final() {
			st.set(Cancelled, fault.New(fault.Canceled, "the run was cancelled; its receipt lists what had been sent"))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, a := range s.attempts() {
		if a.id == id {
			a.halt(false)
		}
	}
	s.forgetPaused(ctx, st)
	run := st.view()
	run.Receipt = st.receipt()
	return run, nil
}
