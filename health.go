package bowmark

import (
	"context"
	"errors"
	"time"

	"github.com/bowmark/bowmark/internal/core/access"
	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/pace"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Health is how a function has fared in one client, over its last 100 calls.
// Bad arguments, cancelled calls and waits in our own queues are not counted.
type Health struct {
	Calls, Failures int
	// Streak counts the failures since the last success.
	Streak int
	// P50 and P95 are the times of the calls that succeeded.
	P50, P95 time.Duration
	// Rung is the one that the last success used.
	Rung reach.Rung
	// RestingUntil, unless zero, is when capabilities will ask the site again.
	// Five failures in a row rest it for 30 s, and each further one doubles
	// that, up to 8 minutes. A direct call to the provider is always made.
	RestingUntil time.Time
	LastError    *Error
}

// Health returns the record of the function at path.
func (c *Client) Health(path string) Health {
	s := access.Of(c).Health.Stats(path)
	return Health{
		Calls: s.Calls, Failures: s.Failures, Streak: s.Streak, P50: s.P50, P95: s.P95,
		Rung: reach.Rung(s.Rung), RestingUntil: s.RestingUntil, LastError: s.LastError,
	}
}

func (c *Client) recordHealth(ctx context.Context, path string, start time.Time, m *callctx.Meter, err error) {
	if callctx.Of(ctx).InSource { // the source's own call is counted
		return
	}
	if e := fault.From(err); e == nil || sitesFault(ctx, e, m.HeldUp(time.Since(start))) {
		access.Of(c).Health.Record(path, start, m.Rung(), e)
	}
}

// sitesFault reports whether a failure says something about the site.
func sitesFault(ctx context.Context, e *Error, heldUp bool) bool {
	if errors.Is(e, pace.ErrQueued) || errors.Is(e, browser.ErrQueued) || errors.Is(ctx.Err(), context.Canceled) {
		return false
	}
	switch e.Code {
	case CodeTimeout:
		return !heldUp && (callctx.Of(ctx).WholeBudget || callctx.Deadline(ctx).IsZero())
	case CodeBadArgument, CodeNotFound, CodeCanceled, CodeUnsupported, CodeClosed, CodeForbiddenAddress, CodeInputRequired,
		CodeNoAPIKey, CodeBadKey, CodePaymentRequired:
		return false
	}
	return true
}
