package browser

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/bowmark/bowmark/reach/fault"
)

// errGone is in the chain of every error that a lost browser causes.
var errGone = errors.New("the browser crashed or was disconnected")

// wire carries whole DevTools messages.
type wire interface {
	send([]byte) error
	receive() ([]byte, error)
	// close gives the browser up to patience to end by itself.
	close(patience time.Duration)
}

// message is a reply, if it has an ID, or an event.
type message struct {
	ID        int64
	SessionID proto.TargetSessionID
	Method    string
	Params    json.RawMessage
	Result    json.RawMessage
	Error     *refusal
}

// refusal is the browser's answer to a command that it could not carry out,
// mostly because the page changed meanwhile.
type refusal struct{ Message string }

func (r *refusal) Error() string { return r.Message }

func refused(err error) bool {
	_, ok := errors.AsType[*refusal](err)
	return ok
}

// conn matches commands with their replies, and passes events on.
type conn struct {
	life    context.Context
	end     context.CancelCauseFunc
	out     chan []byte
	lastID  atomic.Int64
	pending sync.Map // command ID to chan *message
	loops   sync.WaitGroup
}

func newConn(parent context.Context) *conn {
	c := &conn{out: make(chan []byte)}
	c.life, c.end = context.WithCancelCause(parent)
	return c
}

// run serves w until the connection ends. onEvent is called in the order of
// arrival, and must not wait for the browser.
func (c *conn) run(w wire, onEvent func(*message)) {
	var answered atomic.Bool
	lost := func() { c.end(fault.New(fault.Unreachable, "%w; try again, which starts a new one", errGone)) }
	c.loops.Go(func() {
		defer lost()
		for {
			data, err := w.receive()
			var m message
			if err != nil || json.Unmarshal(data, &m) != nil {
				return
			}
			answered.Store(true)
			if m.ID == 0 {
				onEvent(&m)
			} else if reply, ok := c.pending.LoadAndDelete(m.ID); ok {
				reply.(chan *message) <- &m
			}
		}
	})
	c.loops.Go(func() {
		defer lost()
		for {
			select {
			case data := <-c.out:
				if w.send(data) != nil {
					return
				}
			case <-c.life.Done():
				return
			}
		}
	})
	c.loops.Go(func() {
		<-c.life.Done()
		if answered.Load() {
			w.close(3 * time.Second)
		} else {
			w.close(100 * time.Millisecond)
		}
	})
}

// wait returns once an ended connection's browser is cleared away.
func (c *conn) wait() { c.loops.Wait() }

// session sends commands to the browser or to one target. It is what rod's
// generated commands are called on.
type session struct {
	conn *conn
	id   proto.TargetSessionID
	life context.Context // ends, with a cause, when no reply can come any more
	ctx  context.Context
}

// with returns a copy whose calls also end with ctx.
func (s session) with(ctx context.Context) session {
	s.ctx = ctx
	return s
}

// Call implements [proto.Client].
func (s session) Call(_ context.Context, _, method string, params any) ([]byte, error) {
	return s.send(method, params)()
}

// send puts a command on the wire, and returns the function that waits for its reply.
func (s session) send(method string, params any) func() ([]byte, error) {
	id, reply := s.conn.lastID.Add(1), make(chan *message, 1)
	data, err := json.Marshal(struct {
		ID        int64                 `json:"id"`
		SessionID proto.TargetSessionID `json:"sessionId,omitempty"`
		Method    string                `json:"method"`
		Params    any                   `json:"params"`
	}{id, s.id, method, params})
	if err == nil && s.err() == nil {
		s.conn.pending.Store(id, reply)
		select {
		case s.conn.out <- data:
		case <-s.life.Done():
		case <-s.ctx.Done():
		}
	}
	return func() ([]byte, error) {
		if err != nil {
			return nil, fault.New(fault.Internal, "encoding %s: %w", method, err)
		}
		defer s.conn.pending.Delete(id)
		select {
		case m := <-reply:
			if m.Error != nil {
				return nil, fault.New(fault.Unreachable, "the browser refused %s (%w); try again", method, m.Error)
			}
			return m.Result, nil
		case <-s.life.Done():
		case <-s.ctx.Done():
		}
		return nil, s.err()
	}
}

// sendAll sends the commands in order, and returns the function that waits for
// their replies and gives each one's error.
func (s session) sendAll(commands ...proto.Request) func() []error {
	replies := make([]func() ([]byte, error), len(commands))
	for i, command := range commands {
		replies[i] = s.send(command.ProtoReq(), command)
	}
	return func() []error {
		errs := make([]error, len(commands))
		for i, reply := range replies {
			_, errs[i] = reply()
		}
		return errs
	}
}

// err says why calls can no longer be made, if they cannot.
func (s session) err() error {
	if err := context.Cause(s.life); err != nil {
		return fault.From(err)
	}
	return asError(s.ctx.Err())
}

// poll calls check until it reports true or fails, or the session ends.
func (s session) poll(check func() (bool, error)) error {
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		if done, err := check(); done || err != nil {
			return err
		}
		select {
		case <-time.After(pause):
		case <-s.life.Done():
			return s.err()
		case <-s.ctx.Done():
			return s.err()
		}
	}
}

// on calls handle if m is an event of type E.
func on[E proto.Event](m *message, handle func(*E)) {
	var event E
	if m.Method != event.ProtoEvent() {
		return
	}
	// A field whose type a newer browser changed is skipped; the rest is decoded.
	_ = json.Unmarshal(m.Params, &event)
	handle(&event)
}
