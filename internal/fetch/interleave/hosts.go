package interleave

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/pace"
	"github.com/bowmark/bowmark/reach/fault"
)

// The usual [Limits] of a series of URLs.
const (
	Workers = 16
	PerHost = 4
	Ahead   = 4096
)

// Host is the key of a job that fetches address, which may lack its scheme.
func Host(address string) string {
	if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.ToLower(u.Host), "www.")
}

// InTurn makes a call again for as long as it fails only because its turn at a host
// did not come within its own budget. It gives up if the turn is after ctx's deadline.
func InTurn[Out any](ctx context.Context, call func() (Out, error)) (Out, error) {
	for {
		out, err := call()
		if !errors.Is(err, pace.ErrQueued) || ctx.Err() != nil {
			return out, err
		}
		wait := max(fault.From(err).RetryAfter, time.Second)
		if !callctx.Fits(ctx, wait) {
			return out, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return out, err
		}
	}
}
