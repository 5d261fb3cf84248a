// Package browser drives Chromium: a bounded pool of tabs, each in a context of
// its own whose traffic the caller controls.
//
// It is the only package that imports rod. rod is given the connection to a
// browser that this package starts, so its launcher never runs or downloads.
package browser

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/bowmark/bowmark/reach/fault"
)

// ErrQueued is in the chain of an error from [Pool.Open] when the context ended
// while every slot was taken, so that no site is blamed for it.
var ErrQueued = errors.New("every browser page is in use")

// Config sets up a [Pool]. The zero value works.
type Config struct {
	// Path is the browser's executable. If empty, it is looked for.
	Path string
	// RemoteURL is the DevTools address (ws, wss, http or https) of a browser
	// that is used when the local one is missing or does not start.
	RemoteURL string
	// RemoteOnly leaves the local browser out.
	RemoteOnly bool
	// AllowHeadful lets a tab ask for a visible window.
	AllowHeadful bool
	// MaxPages is how many tabs may be open at once: 4 by default.
	MaxPages int
	// RecycleAfter is how many tabs one browser serves: 300 by default.
	RecycleAfter int
	// IdleTimeout is how long a browser with no tab is kept: a minute by default.
	IdleTimeout time.Duration
	// Logger is told when browsers start and stop. It may be nil.
	Logger *slog.Logger
}

// Pool hands out tabs, and starts and stops browsers for them. It is safe for
// concurrent use.
type Pool struct {
	cfg      Config
	slots    chan struct{}
	starting chan struct{} // held while a browser is chosen or started
	life     context.Context
	end      context.CancelCauseFunc
	running  sync.WaitGroup // one for each browser not yet cleared away

	mu      sync.Mutex
	current map[bool]*instance // by whether it is headful
}

// NewPool returns a pool. It starts nothing until a tab is opened.
func NewPool(cfg Config) *Pool {
	cfg.MaxPages = cmp.Or(max(cfg.MaxPages, 0), 4)
	cfg.RecycleAfter = cmp.Or(max(cfg.RecycleAfter, 0), 300)
	cfg.IdleTimeout = cmp.Or(max(cfg.IdleTimeout, 0), time.Minute)
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	p := &Pool{
		cfg:      cfg,
		slots:    make(chan struct{}, cfg.MaxPages),
		starting: make(chan struct{}, 1),
		current:  map[bool]*instance{},
	}
	p.life, p.end = context.WithCancelCause(context.Background())
	return p
}

// Available returns a [fault.NoBrowser] error unless there is a browser to try.
// It starts and contacts nothing.
func (p *Pool) Available() error {
	switch {
	case p.cfg.RemoteURL != "":
		return nil
	case p.cfg.RemoteOnly:
		return fault.New(fault.NoBrowser, "only a remote browser is allowed, and none is set; give its DevTools URL")
	}
	_, err := find(p.cfg.Path)
	return err
}

// CanHeadful reports whether a visible window is allowed and can be shown.
func (p *Pool) CanHeadful() bool {
	if !p.cfg.AllowHeadful || p.cfg.RemoteOnly || !hasDisplay() {
		return false
	}
	_, err := find(p.cfg.Path)
	return err == nil
}

// Open waits for a slot and returns a blank tab in a fresh context. The tab
// outlives ctx and holds its slot until it is closed.
func (p *Pool) Open(ctx context.Context, opts Options) (*Tab, error) {
	if err := cmp.Or(context.Cause(p.life), asError(ctx.Err()), opts.check(), p.Available()); err != nil {
		return nil, err
	}
	if opts.Headful && !p.CanHeadful() {
		return nil, fault.New(fault.NoBrowser, "a visible browser needs a local Chromium, a display, and headful mode to be allowed")
	}
	select {
	case p.slots <- struct{}{}:
	case <-p.life.Done():
		return nil, context.Cause(p.life)
	case <-ctx.Done():
		e := fault.New(fault.CodeOf(ctx.Err()), "%v (%d of them); allow more time or more pages", ErrQueued, p.cfg.MaxPages)
		e.Err = errors.Join(ErrQueued, ctx.Err())
		return nil, e
	}
	tab, err := p.open(ctx, opts)
	if errors.Is(err, errGone) { // it died while idle, and nobody had noticed yet
		tab, err = p.open(ctx, opts)
	}
	if err != nil {
		<-p.slots
		return nil, err
	}
	return tab, nil
}

func (p *Pool) open(ctx context.Context, opts Options) (*Tab, error) {
	b, err := p.acquire(ctx, opts.Headful)
	if err != nil {
		return nil, err
	}
	tab := newTab(b, opts, p.cfg.Logger)
	if err := tab.start(ctx); err != nil {
		go func() { // the caller's deadline may have passed, so it must not wait for this
			p.release(b, tab.dispose())
		}()
		return nil, err
	}
	tab.close = sync.OnceFunc(func() {
		p.release(b, tab.dispose())
		<-p.slots
	})
	return tab, nil
}

// acquire counts one more tab on a running browser, starting one if need be.
func (p *Pool) acquire(ctx context.Context, headful bool) (*instance, error) {
	select {
	case p.starting <- struct{}{}:
		defer func() { <-p.starting }()
	case <-ctx.Done():
		return nil, fault.From(ctx.Err())
	}
	if err := context.Cause(p.life); err != nil {
		return nil, err
	}
	if b := p.claim(headful, nil); b != nil {
		return b, nil
	}
	b, err := p.start(ctx, headful)
	if err != nil {
		return nil, err
	}
	p.cfg.Logger.Debug("browser started", "remote", b.remote, "headful", headful)
	p.running.Go(func() {
		<-b.conn.life.Done()
		b.conn.loops.Wait()
		p.cfg.Logger.Debug("browser stopped", "reason", context.Cause(b.conn.life))
	})
	return p.claim(headful, b), nil
}

// claim counts a tab on fresh or, if that is nil, on the current browser. It
// returns nil if there is none that can take one.
func (p *Pool) claim(headful bool, fresh *instance) *instance {
	p.mu.Lock()
	defer p.mu.Unlock()
	b := cmp.Or(fresh, p.current[headful])
	if b == nil || (b != fresh && (b.retired || b.conn.life.Err() != nil)) {
		return nil
	}
	if b.idle != nil {
		b.idle.Stop()
	}
	p.current[headful] = b
	b.open++
	b.served++
	b.retired = b.served >= p.cfg.RecycleAfter
	return b
}

// release takes a tab off the count. A browser that could not dispose of the
// tab is not trusted with another.
func (p *Pool) release(b *instance, disposal error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	b.open--
	b.retired = b.retired || disposal != nil
	switch {
	case b.open > 0:
	case b.retired:
		b.conn.end(errors.New("recycled"))
	default:
		served := b.served
		b.idle = time.AfterFunc(p.cfg.IdleTimeout, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			if b.served == served {
				b.conn.end(errors.New("idle"))
			}
		})
	}
}

func (p *Pool) start(ctx context.Context, headful bool) (*instance, error) {
	if !p.cfg.RemoteOnly {
		b, err := startLocal(ctx, p.life, p.cfg.Path, headful)
		if err == nil || headful || p.cfg.RemoteURL == "" || ctx.Err() != nil {
			return b, err
		}
		p.cfg.Logger.Debug("using the remote browser", "local", err)
	}
	return startRemote(ctx, p.life, p.cfg.RemoteURL)
}

// Close stops every browser and waits until its files are removed. Calls on
// tabs that are still open fail with [fault.Closed].
func (p *Pool) Close() error {
	p.end(fault.New(fault.Closed, "the browser is closed"))
	p.starting <- struct{}{}
	defer func() { <-p.starting }()
	p.running.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, b := range p.current {
		if b.idle != nil {
			b.idle.Stop()
		}
	}
	return nil
}

// asError is [fault.From] for where a nil must stay a nil interface.
func asError(err error) error {
	if err == nil {
		return nil
	}
	return fault.From(err)
}
