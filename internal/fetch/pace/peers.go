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

// HoldAll is [Pacer.Hold], for the peers too.
func (p *Pacer) HoldAll(ctx context.Context, host string, d time.Duration) {
	p.Hold(host, d)
	if p.peers != nil {
		p.peers.Change(ctx, host, func(a Account, now time.Time) Account {
			return Account{a.Paid, later(a.Held, now.Add(d))}
		})
	}
}

// awaitPeers books the next turn that the peers have free, and waits for it.
func (p *Pacer) awaitPeers(ctx context.Context, host string, l Limit, deadline time.Time) error {
	if p.peers == nil {
		return nil
	}
	var (
		wait time.Duration
		late bool
	)
	p.peers.Change(ctx, host, func(a Account, now time.Time) Account {
		turn := (&line{paid: a.Paid, held: a.Held}).turn(l, now, 0)
		wait = turn.Sub(now)
		late = wait > 0 && !deadline.IsZero() && wait >= time.Until(deadline)
		if !late && l.Every > 0 {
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
