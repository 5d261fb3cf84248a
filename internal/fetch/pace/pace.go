// Package pace spaces out requests to each host and bounds how many run at once.
//
// Callers of one host are served in the order of their arrival. The package
// starts no goroutine, and forgets a host once it has nothing to enforce.
package pace

import (
	"container/list"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/bowmark/bowmark/reach/fault"
)

// ErrQueued is in the chain of every error of [Pacer.Acquire]. It means that
// nothing was sent, so the failure says nothing about the site's health.
var ErrQueued = errors.New("the request was not sent")

const (
	minSweep = 1 << 10 // hosts known before the first sweep
	maxIdle  = 1 << 15 // unused hosts that outlast a sweep
)

// Limit is how hard one host may be used.
type Limit struct {
	// Every is the mean time between starts. Zero is unbounded.
	Every time.Duration
	// Burst is how many may start together after a rest; at least one.
	Burst int
	// Concurrent is how many may run at once. Zero is unbounded.
	Concurrent int
}

// Pacer gives out turns. It is safe for concurrent use.
type Pacer struct {
	peers Peers // or nil

	mu      sync.Mutex
	hosts   map[string]*line
	sweepAt int
}

// line is the state of one host.
type line struct {
	paid    time.Time // when the turns taken so far will have been paid for
	held    time.Time // nothing starts before this
	active  int
	waiting list.List     // of *waiter
	owed    time.Duration // the sum of Every over waiting
}

type waiter struct {
	wake chan struct{}
}

// New returns a Pacer that knows no host. Unless peers is nil, turns and holds are shared with them. The bound on
// concurrent requests stays each process's own.
func New(peers Peers) *Pacer {
	return &Pacer{peers: peers, hosts: map[string]*line{}, sweepAt: minSweep}
}

// Acquire waits for a turn at host. The caller calls release when its request
// has ended; further calls of it do nothing.
//
// When the turn cannot come before deadline (zero for none), Acquire fails at
// once with [fault.RateLimited] and a RetryAfter. How long running requests
// will take cannot be foreseen, so waiting for one of them past the deadline
// gives [fault.Timeout].
func (p *Pacer) Acquire(ctx context.Context, host string, l Limit, deadline time.Time) (release func(), err error) {
	if release, err = p.acquire(ctx, host, l, deadline); err != nil {
		return nil, err
	}
	if err := p.awaitPeers(ctx, host, l, deadline); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// AcquireBehind is [Pacer.Acquire] for a caller who must also sit out what is held under the key hold. All callers share
// the host's pace, but a hold concerns only those who go out the same way, and they take no place in its line meanwhile.
func (p *Pacer) AcquireBehind(ctx context.Context, hold, host string, l Limit, deadline time.Time) (release func(), err error) {
	for {
		passed, err := p.Acquire(ctx, hold, Limit{}, deadline)
		if err != nil {
			e := fault.From(err)
			e.Site = host
			return nil, e
		}
		passed()
		release, err = p.Acquire(ctx, host, l, deadline)
		if err != nil || !p.isHeld(hold) {
			return release, err
		}
		release()
	}
}

func (p *Pacer) isHeld(key string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	h := p.hosts[key]
	return h != nil && h.held.After(time.Now())
}

// acquire waits for a turn among this process's callers.
func (p *Pacer) acquire(ctx context.Context, host string, l Limit, deadline time.Time) (release func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, gaveUp(host, err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	h := p.line(host, now)
	turn := h.turn(l, now, h.owed)
	if h.waiting.Len() > 0 || turn.After(now) || h.full(l) {
		if misses(turn, now, deadline) {
			return nil, tooLate(host, turn.Sub(now))
		}
		if err := p.wait(ctx, host, h, l, deadline); err != nil {
			return nil, err
		}
		now = time.Now()
	}
	h.active++
	h.paid = later(h.paid, now).Add(l.Every)
	return sync.OnceFunc(func() { p.release(host, h) }), nil
}

// wait queues until the turn has come. It is entered and left with p.mu held.
func (p *Pacer) wait(ctx context.Context, host string, h *line, l Limit, deadline time.Time) error {
	w := &waiter{wake: make(chan struct{}, 1)}
	place := h.waiting.PushBack(w)
	h.owed += l.Every
	defer func() {
		h.waiting.Remove(place)
		h.owed -= l.Every
		h.wakeFirst()
	}()
	for {
		now := time.Now()
		turn, alarm := h.turn(l, now, 0), deadline
		next := h.waiting.Front() == place && !h.full(l)
		switch {
		case ctx.Err() != nil:
			return gaveUp(host, ctx.Err())
		case next && !turn.After(now):
			return nil
		case misses(turn, now, deadline):
			return tooLate(host, turn.Sub(now))
		case !deadline.IsZero() && !now.Before(deadline):
			return gaveUp(host, context.DeadlineExceeded)
		case next:
			alarm = turn
		}
		p.mu.Unlock()
		w.sleep(ctx, alarm)
		p.mu.Lock()
	}
}

func (w *waiter) sleep(ctx context.Context, until time.Time) {
	var alarm <-chan time.Time
	if !until.IsZero() {
		timer := time.NewTimer(time.Until(until))
		defer timer.Stop()
		alarm = timer.C
	}
	select {
	case <-w.wake:
	case <-alarm:
	case <-ctx.Done():
	}
}

func (w *waiter) nudge() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// Hold lets nothing start at host for d. It never shortens an earlier hold.
// Waiters whose deadline it passes fail at once.
func (p *Pacer) Hold(host string, d time.Duration) {
	if d <= 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	h := p.line(host, now)
	h.held = later(h.held, now.Add(d))
	for e := h.waiting.Front(); e != nil; e = e.Next() {
		e.Value.(*waiter).nudge()
	}
}

func (p *Pacer) release(host string, h *line) {
	p.mu.Lock()
	defer p.mu.Unlock()
	h.active--
	h.wakeFirst()
	if h.unused() && h.rested(time.Now()) {
		delete(p.hosts, host)
	}
}

func (p *Pacer) line(host string, now time.Time) *line {
	h := p.hosts[host]
	if h == nil {
		if len(p.hosts) >= p.sweepAt {
			p.sweep(now)
		}
		h = &line{}
		p.hosts[host] = h
	}
	return h
}

// sweep forgets the hosts that have rested. So that memory has a bound, it also
// forgets unused ones past maxIdle, which may then get one turn early. Holds
// are counted apart, so that a flood of other hosts does not lift one.
func (p *Pacer) sweep(now time.Time) {
	var held, paying int
	for host, h := range p.hosts {
		if !h.unused() {
			continue
		}
		kept := &paying
		if h.held.After(now) {
			kept = &held
		}
		if h.rested(now) || *kept == maxIdle {
			delete(p.hosts, host)
		} else {
			*kept++
		}
	}
	p.sweepAt = max(minSweep, 2*len(p.hosts))
}

// turn returns the earliest start for a caller behind turns that cost ahead.
func (h *line) turn(l Limit, now time.Time, ahead time.Duration) time.Time {
	open := later(h.held, now)
	if l.Every <= 0 {
		return open
	}
	credit := time.Duration(max(l.Burst, 1)-1) * l.Every
	return later(open, later(h.paid, open).Add(ahead-credit))
}

func (h *line) full(l Limit) bool { return l.Concurrent > 0 && h.active >= l.Concurrent }

func (h *line) unused() bool { return h.active == 0 && h.waiting.Len() == 0 }

func (h *line) rested(now time.Time) bool { return !h.paid.After(now) && !h.held.After(now) }

func (h *line) wakeFirst() {
	if first := h.waiting.Front(); first != nil {
		first.Value.(*waiter).nudge()
	}
}

func misses(turn, now, deadline time.Time) bool {
	return !deadline.IsZero() && turn.After(now) && !turn.Before(deadline)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func tooLate(host string, wait time.Duration) error {
	e := fault.New(fault.RateLimited, "%w: the next turn at this host is in %s, after the deadline; retry then, or allow more time",
		ErrQueued, wait.Round(time.Millisecond))
	e.Site, e.RetryAfter = host, wait
	return e
}

func gaveUp(host string, cause error) error {
	e := fault.New(fault.Canceled, "%v: the caller gave up before its turn at this host", ErrQueued)
	if errors.Is(cause, context.DeadlineExceeded) {
		e = fault.New(fault.Timeout, "%v: the deadline came before its turn at this host; allow more time, or send fewer at once", ErrQueued)
	}
	e.Site, e.Err = host, errors.Join(ErrQueued, cause)
	return e
}
