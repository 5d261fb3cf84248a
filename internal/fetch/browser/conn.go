package browser

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
	"github.com/go-rod/rod/lib/utils"

	"github.com/bowmark/bowmark/reach/fault"
)

// errGone is in the chain of every error that a lost browser causes.
var errGone = errors.New("the browser crashed or was disconnected")

// wire carries whole DevTools messages.
type wire interface {
	cdp.WebSocketable
	// close gives the browser up to patience to end by itself.
	close(patience time.Duration)
}

// conn is rod's DevTools client on a wire.
type conn struct {
	wire     wire
	client   *cdp.Client
	life     context.Context
	end      context.CancelCauseFunc
	out      chan []byte
	idle     chan struct{} // received from whenever no event is being handled
	answered atomic.Bool
	loops    sync.WaitGroup
}

func newConn(parent context.Context, w wire) *conn {
	c := &conn{wire: w, client: cdp.New().Logger(utils.LoggerQuiet), out: make(chan []byte, 4096), idle: make(chan struct{})}
	c.life, c.end = context.WithCancelCause(parent)
	return c
}

// run serves the wire until the connection ends. onEvent is called in the order
// of arrival, and must not wait for the browser.
func (c *conn) run(onEvent func(*cdp.Event)) {
	events := c.client.Start(c).Event()
	c.loops.Go(func() {
		for {
			select {
			case e, ok := <-events:
				if !ok {
					return
				}
				onEvent(e)
			case <-c.idle:
			}
		}
	})
	c.loops.Go(func() {
		for c.life.Err() == nil {
			select {
			case data := <-c.out:
				c.endOn(c.wire.Send(data))
			case <-c.life.Done():
			}
		}
	})
	c.loops.Go(func() {
		<-c.life.Done()
		if c.answered.Load() {
			c.wire.close(3 * time.Second)
		} else {
			c.wire.close(100 * time.Millisecond)
		}
	})
}

func (c *conn) endOn(err error) {
	if err != nil {
		c.end(fault.New(fault.Unreachable, "%w; try again, which starts a new one", errGone))
	}
}

// Send queues a message, so that a browser that has stopped reading keeps no caller past its deadline.
func (c *conn) Send(data []byte) error {
	select {
	case c.out <- data:
		return nil
	case <-c.life.Done():
		return errGone
	}
}

// Read ends the connection at a malformed message, on which rod would panic.
func (c *conn) Read() ([]byte, error) {
	data, err := c.wire.Read()
	if err == nil {
		err = json.Unmarshal(data, new(struct {
			ID                int
			SessionID, Method string
			Error             *cdp.Error
		}))
		c.answered.Store(err == nil)
	}
	c.endOn(err)
	return data, err
}

// on calls handle if m is an event of type E. Unlike rod's Message.Load, it does
// not panic on a field whose type a newer browser changed, but skips the field.
func on[E proto.Event](m *cdp.Event, handle func(*E)) {
	var event E
	if m.Method == event.ProtoEvent() {
		_ = json.Unmarshal(m.Params, &event)
		handle(&event)
	}
}
