package pace

import (
	"context"
	"time"
)

// Peers keeps each host's pace for several processes. If it cannot be reached it
// lets everything pass, and each process still keeps to the pace by itself.
type Peers interface {
	// Change replaces host's account, by the peers' common clock and atomically.
	Change(ctx context.Context, host string, change func(a Account, now time.Time) Account)
}

// Account is what the peers keep of one host.
type Account struct {
	// Paid is when the turns taken so far will have been paid for.
	Paid time.Time
	// Held is the time before which nothing starts.
	Held time.Time
}

type peersKey struct{}

// WithPeers returns a context whose turns and holds are shared with p. The
// bound on concurrent requests stays each process's own.
func WithPeers(ctx context.Context, p Peers) context.Context {
	return context.WithValue(ctx, peersKey{}, p)
}

// HoldAll is [Pacer.Hold], for the peers of ctx too.
func (p *Pacer) HoldAll(ctx context.Context, host string, d time.Duration) {
	p.Hold(host, d)
	if peers, ok := ctx.Value(peersKey{}).(Peers); ok {
		peers.Change(ctx, host, func(a Account, now time.Time) Account {
			return Account{a.Paid, later(a.Held, now.Add(d))}
		})
	}
}

// awaitPeers books the next turn that the peers of ctx have free, and waits for it.
func awaitPeers(ctx context.Context, host string, l Limit, deadline time.Time) error {
	peers, ok := ctx.Value(peersKey{}).(Peers)
	if !ok {
		return nil
	}
	var (
		wait time.Duration
		late bool
	)
	peers.Change(ctx, host, func(a Account, now time.Time) Account {
		turn := (&line{paid: a.Paid, held: a.Held}).turn(l, now, 0)
		wait = turn.Sub(now)
		if late = wait > 0 && !deadline.IsZero() && wait >= time.Until(deadline); !late && l.Every > 0 {
			a.Paid = later(a.Paid, turn).Add(l.Every)
		}
		return a
	})
	if late {
		return tooLate(host, wait)
	}
	if wait > 0 {
		new(waiter).sleep(ctx, time.Now().Add(wait))
	}
	if err := ctx.Err(); err != nil {
		return gaveUp(host, err)
	}
	return nil
}
