package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"github.com/bowmark/bowmark/reach/fault"
)

// session is the connection as one tab or target uses it: calls end when that
// does, and fail with our errors. It is the client under each [rod.Browser].
type session struct {
	conn *conn
	id   proto.TargetSessionID
	life context.Context // ends, with a cause, when no reply can come any more
}

// newDriver returns a rod.Browser on the session. Each tab and target has its own,
// because rod keeps the last parameters of every method for as long as it lives.
func (s session) newDriver() *rod.Browser {
	// The last four undo whatever a -rod flag has set.
	b := rod.New().Client(s).NoDefaultDevice().ControlURL("").Monitor("").Trace(false).SlowMotion(0)
	_ = b.Connect() // its one call is answered by the session
	return b
}

// GetSessionID implements [proto.Sessionable].
func (s session) GetSessionID() proto.TargetSessionID { return s.id }

// Event implements [rod.CDPClient]. Events go to [instance.route] alone: rod
// would copy each to every page, out of step with the replies.
func (s session) Event() <-chan *cdp.Event {
	none := make(chan *cdp.Event)
	close(none)
	return none
}

// Call implements [rod.CDPClient]. When it returns, the events that came before
// the reply have been handled.
func (s session) Call(ctx context.Context, id, method string, params any) ([]byte, error) {
	switch method {
	case "Target.setDiscoverTargets", "Target.attachToTarget", "Page.enable":
		// With these rod takes over a page, which auto-attach and setUp have done already.
		return json.Marshal(proto.TargetAttachToTargetResult{SessionID: s.id})
	}
	if err := s.err(ctx); err != nil {
		return nil, err
	}
	calling, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	reply, err := s.conn.client.Call(calling, id, method, params)
	select {
	case s.conn.idle <- struct{}{}:
	case <-calling.Done():
	}
	if refusal, ok := errors.AsType[*cdp.Error](err); ok {
		return nil, tryAgain("the browser refused "+method+" ("+refusal.Message+")", refusal)
	} else if err != nil {
		return nil, cmp.Or(s.err(ctx), asError(context.Cause(s.conn.life)), asError(err))
	}
	return reply, nil
}

// post sends commands in order, and does not wait for their replies.
func (s session) post(commands ...proto.Request) {
	sent, cancel := context.WithCancel(s.life)
	cancel() // rod sends before it looks at the context
	for _, command := range commands {
		_, _ = s.conn.client.Call(sent, string(s.id), command.ProtoReq(), command)
	}
}

// err says why calls under ctx can no longer be made, if they cannot.
func (s session) err(ctx context.Context) error {
	return asError(cmp.Or(context.Cause(s.life), ctx.Err()))
}

// poll calls check until it reports true or fails, or ctx or the session ends.
func (s session) poll(ctx context.Context, check func() (bool, error)) error {
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		if done, err := check(); done || err != nil {
			return err
		}
		select {
		case <-time.After(pause):
		case <-s.life.Done():
			return s.err(ctx)
		case <-ctx.Done():
			return s.err(ctx)
		}
	}
}

// retry calls do until the browser does not refuse it.
func (s session) retry(ctx context.Context, do func() error) error {
	return s.poll(ctx, func() (bool, error) {
		err := do()
		return err == nil, lasting(err)
	})
}

// tryAgain returns an error that [refused] reports.
func tryAgain(what string, cause *cdp.Error) error {
	e := fault.New(fault.Unreachable, "%s; try again", what)
	e.Err = cause
	return e
}

// refused reports that the browser could not carry a command out, mostly because the page changed meanwhile.
func refused(err error) bool {
	_, ok := errors.AsType[*cdp.Error](err)
	return ok || errors.Is(err, &rod.ObjectNotFoundError{})
}

// lasting returns err unless another try may mend it.
func lasting(err error) error {
	if refused(err) {
		return nil
	}
	return err
}
