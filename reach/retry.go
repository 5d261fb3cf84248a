package reach

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"net/netip"
	"net/url"
	"time"

	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/pace"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	firstBackoff = 200 * time.Millisecond
	// longestWait is the longest Retry-After that a call sits out. Beyond it,
	// the caller is better served by an error that says when to come back.
	longestWait = 10 * time.Second
	// longestHold caps how long one answer can shut a host for every call.
	longestHold = 10 * time.Minute
)

// try sends req on one rung, and a read again after a passing failure.
func (v *Visit) try(ctx context.Context, req Request, u *url.URL, at route) (*Response, error) {
	c := v.client
	for attempt := 0; ; attempt++ {
		res, saved, err := v.follow(ctx, req, u, at)
		if err == nil && !saved {
			err = verdict(res, req.Judge)
		}
		err = watched(ctx, req, u, res, err)
		if err == nil {
			return res, nil
		}
		e := fault.From(err)
		if res != nil && e.RetryAfter > 0 && !c.cfg.NoWait {
			c.pacer.HoldAll(ctx, c.holdKey(res.URL), min(e.RetryAfter, longestHold))
		}
		if req.Write {
			return res, writeFailure(res, e)
		}
		backoff := firstBackoff << min(attempt, 5)
		wait := max(e.RetryAfter, backoff/2+rand.N(backoff))
		if !e.Retryable || saved || attempt >= c.cfg.Retries || errors.Is(e, pace.ErrQueued) ||
			wait > longestWait || !callctx.Fits(ctx, wait) || ctx.Err() != nil {
			return res, e
		}
		if err := c.sleep(ctx, wait); err != nil {
			return res, fault.From(err)
		}
	}
}

// writeFailure says that a write which met a server error may have been done:
// a gateway gives up on an application that then finishes its work.
func writeFailure(res *Response, e *fault.Error) error {
	if res != nil && res.Status >= 500 && e.Code == fault.Unreachable {
		return outcomeUnknown(res.URL, e)
	}
	return e
}

func outcomeUnknown(u *url.URL, cause error) error {
	return fault.New(fault.OutcomeUnknown,
		"the write to %s was sent and may have taken effect (%w); check on the site before you send it again", display(u), cause)
}

func (c *Client) sleep(ctx context.Context, d time.Duration) error {
	if c.cfg.NoWait {
		return ctx.Err()
	}
	t := time.NewTimer(d)
	defer t.Stop()
	select {
	case <-t.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// turn waits until a request to u may go.
func (c *Client) turn(ctx context.Context, u *url.URL, own Pace) (release func(), err error) {
	if c.cfg.NoWait {
		return func() {}, nil
	}
	p := cmp.Or(c.cfg.HostPace[u.Hostname()], c.cfg.Pace, own)
	if p == (Pace{}) && !loopback(u.Hostname()) {
		p = Pace{Every: 100 * time.Millisecond, Burst: 20, Concurrent: 8}
	}
	defer callctx.Of(ctx).Meter.Queue()()
	limit := pace.Limit{Every: p.Every, Burst: p.Burst, Concurrent: p.Concurrent}
	return c.pacer.AcquireBehind(ctx, c.holdKey(u), u.Host, limit, callctx.Deadline(ctx))
}

func loopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return host == "localhost" || (err == nil && addr.IsLoopback())
}

// pollMargin is how long before the deadline polling stops, so that what has
// been gathered can still be parsed and returned.
const pollMargin = 500 * time.Millisecond

// Poll calls ask, at most limit times and with a wait of every in between,
// until it reports done or fails. It stops shortly before the deadline. If time
// or tries run out first, the error is a timeout: a provider that holds a
// partial answer then returns that, with a warning.
func (v *Visit) Poll(ctx context.Context, every time.Duration, limit int, ask func(context.Context) (done bool, err error)) error {
	for n := range limit {
		if n > 0 {
			if !v.client.cfg.NoWait && !callctx.Fits(ctx, every+pollMargin) {
				break
			}
			if err := v.client.sleep(ctx, every); err != nil {
				return fault.From(err)
			}
		}
		askCtx, cancel := ctx, func() {}
		if n > 0 { // the first has nothing to hand back, so it gets all the time
			askCtx, cancel = callctx.Early(ctx, pollMargin)
		}
		done, err := ask(askCtx)
		cancel()
		if done || err != nil {
			return err
		}
	}
	return fault.New(fault.Timeout, "the site had not finished its answer; allow more time or try again")
}
