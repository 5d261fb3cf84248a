package browseragent

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/internal/learn/recorder"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach/fault"
)

// The kinds of step.
const (
	thinking = "thinking"
	action   = "action"
	message  = "message"
)

// task is what callers, the watch page and the worker share.
type task struct {
	id      string
	req     StartRequest
	created time.Time
	agent   *agent
	client  *bowmark.Client
	list    *taskList
	folder  learned.Folder // or ""
	gate    *gate
	guard   *custody.Guard
	life    context.Context
	end     context.CancelFunc
	working sync.WaitGroup // the worker
	closing sync.Once

	mu sync.Mutex
	// These two are dropped when the task is closed and its worker has returned.
	session *recorder.Session
	worker  *worker

	state           State
	changed         chan struct{} // closed, and replaced, when the state changes
	question        *Question
	answer          chan string // of the question
	result, failure *string
	steps           []Step
	inbox           []string // messages that the model has yet to read
	interrupt       func()   // ends the latest request to the model, or nil
	typed           []string // the secrets that a person typed
	idle            *time.Timer
	forget          func() // takes the task off its client's closers
	closedAt        *time.Time
}

// setState is called with the lock held.
func (t *task) setState(state State) {
	t.state, t.question = state, nil
	close(t.changed)
	t.changed = make(chan struct{})
	t.idle.Reset(t.agent.MaxIdle)
}

// addStep is called with the lock held.
func (t *task) addStep(kind, text string) {
	t.steps = append(t.steps, Step{At: time.Now().UTC(), Kind: kind, Text: t.guard.Redact(text)})
}

func (t *task) note(kind, text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.addStep(kind, text)
}

func (t *task) touch() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.state.open() {
		t.idle.Reset(t.agent.MaxIdle)
	}
}

func (t *task) expire() {
	if t.summary().Status != Running {
		t.closeUnasked()
	}
}

func (t *task) errEnded() error {
	return fault.New(fault.Closed, "the task %s has ended; start another", t.id)
}

// send takes a message. Only one that comes while a question stands answers it.
func (t *task) send(text string, interrupt bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch t.state {
	case Stopped, Closed:
		return t.errEnded()
	case NeedsInput:
		t.reply(text)
		return nil
	case Running:
		if interrupt && t.interrupt != nil {
			t.interrupt()
		}
	default:
		t.result, t.failure = nil, nil
		t.setState(Running)
		t.gate.set(hold)
		t.working.Go(t.worker.run)
	}
	t.inbox = append(t.inbox, text)
	return nil
}

// reply answers the question. It is called with the lock held.
func (t *task) reply(text string) {
	t.gate.set(hold) // a person who was driving is no longer
	t.answer <- text
	t.setState(Running)
}

// ask waits for the answer to q.
func (t *task) ask(ctx context.Context, q Question) (string, error) {
	answer := make(chan string, 1)
	q.Question = t.guard.Redact(q.Question)
	t.mu.Lock()
	if t.state.open() {
		t.setState(NeedsInput)
		t.question, t.answer = &q, answer
		t.addStep(message, q.Question)
	}
	t.mu.Unlock()
	select {
	case text := <-answer:
		return text, nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// readInbox returns the unread messages, and has the next interruption call interrupt.
func (t *task) readInbox(interrupt func()) (unread []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	unread, t.inbox, t.interrupt = t.inbox, nil, interrupt
	return unread
}

// conclude ends the model's work, unless it finished with a message unread.
func (t *task) conclude(result string, err error) (concluded bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case !t.state.open():
	case err != nil:
		e := fault.From(err)
		t.failure = new(t.guard.Redact(string(e.Code) + ": " + e.Message))
		t.setState(Failed)
	case len(t.inbox) > 0:
		t.addStep(message, result)
		return false
	default:
		t.addStep(message, result)
		t.result = new(t.guard.Redact(result))
		t.setState(Idle)
	}
	t.gate.set(refuse)
	return true
}

// wait returns when the task is not running, or after limit.
func (t *task) wait(ctx context.Context, limit time.Duration) error {
	t.mu.Lock()
	state, changed := t.state, t.changed
	t.mu.Unlock()
	if state != Running {
		return nil
	}
	select {
	case <-changed:
	case <-time.After(limit):
	case <-ctx.Done():
		return fault.From(ctx.Err())
	}
	return nil
}

func (t *task) report(from int) (*StatusResult, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if from > len(t.steps) {
		return nil, errCursor()
	}
	return &StatusResult{
		ID: t.id, Status: t.state, Question: clone(t.question), Result: clone(t.result), Error: clone(t.failure),
		Steps: slices.Clone(t.steps[from:]), Cursor: strconv.Itoa(len(t.steps)),
		Task: t.req.Task, Backend: backend, Model: t.agent.Model.Name(), Closed: !t.state.open(),
	}, nil
}

func (t *task) summary() Session {
	t.mu.Lock()
	defer t.mu.Unlock()
	return Session{
		ID: t.id, Status: t.state, Task: t.req.Task, Backend: backend, Model: t.agent.Model.Name(),
		Question: clone(t.question), CreatedAt: t.created, ClosedAt: clone(t.closedAt), HoldsSlot: t.state.open(),
	}
}

func clone[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

func (t *task) closeUnasked() { t.close(t.client.Bind(context.Background()), Closed) }

// close ends the task, and keeps its recording if it had finished.
func (t *task) close(ctx context.Context, as State) *StopResult {
	res := &StopResult{ID: t.id}
	t.closing.Do(func() {
		t.mu.Lock()
		finished, session, forget := t.result != nil, t.session, t.forget
		t.setState(as)
		t.idle.Stop()
		t.closedAt = new(time.Now().UTC())
		t.mu.Unlock()
		defer forget()

		t.gate.set(refuse)
		t.end()
		t.working.Wait()
		t.agent.links.revoke(t)
		_ = session.Close() // a browser that is gone has closed it too
		t.list.release()

		t.mu.Lock()
		typed := t.typed
		t.session, t.worker, t.typed = nil, nil, nil
		t.mu.Unlock()
		if finished {
			log := session.Log(t.req.Inputs)
			if len(typed) > 0 {
				log.ScrubPasswords(typed...)
			}
			t.keep(ctx, log, as == Stopped, res)
		}
	})
	res.Status = t.summary().Status
	return res
}
