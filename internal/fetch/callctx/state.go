// Package callctx holds the state that a call carries in its context between the fan-out, the core and reach. Beside
// the client, it is all that a context carries for a call.
package callctx

import (
	"context"
	"net/url"
	"time"

	"github.com/bowmark/bowmark/internal/fetch/custody"
)

// State is the state of one call. A nested call starts with a copy of its caller's. The zero State is that of a call
// made directly by a program.
type State struct {
	// Caller is the function that is running, and so the parent of any call made under the context.
	Caller Caller
	// InSource reports that Caller only wraps a source, which may be a provider of the same path.
	InSource bool
	// Login is the name given to bowmark.WithLogin, or nil if none was.
	Login *string

	// InFanOut reports that a capability is asking a site. WholeBudget reports that the site got all of its time, so
	// that being late is its own doing and not the caller's.
	InFanOut, WholeBudget bool
	// MovingDeadline, if set, returns a deadline that only [Deadline] sees, or the zero time. Work that several callers
	// share has one: it moves as they come and go, which a context's own deadline may not do.
	MovingDeadline func() time.Time
	// Meter gathers how the call is served. It may be nil.
	Meter *Meter
	// Ended, if set, is told of each call that ends, nested ones too. It must not block.
	Ended func(path string, rows int, err error)

	// Watch follows the call's requests for secrets and login walls. It may be nil.
	Watch *custody.Watch
	// Attendant is set for calls that are made for a person.
	Attendant *custody.Attendant
	// Journal, if set, is told of each write before it leaves.
	Journal Journal
	// Paused, if set, keeps a call that waits for input, in place of the function's own files.
	Paused PauseStore

	// OpenTab opens a page for the call's visit.
	OpenTab TabOpener
	// HTTPOnly keeps requests to the rungs that need no browser.
	HTTPOnly bool
	// Ration, if set, is asked before each request, and may refuse it. That includes the requests of a page from OpenTab,
	// which then keep to the pace and to robots.txt unless they are for assets, such as scripts and styles.
	Ration func(asset bool) error
	// SkipRobots is set while robots.txt itself is fetched.
	SkipRobots bool
	// Redirecting, if set, is asked before a redirect is followed. Its error ends the request.
	Redirecting func(to *url.URL, status int) error
	// Optional marks a request that the call can do without, so that a recording need not have it.
	Optional bool
}

// Caller names a running function, and the capability that it is or that asked it.
type Caller struct{ Path, Capability string }

// PauseStore keeps what a call that waits for input needs in order to go on. Its owner ensures that the call goes on
// only once, and deletes what it kept.
type PauseStore interface {
	Put(ctx context.Context, token string, data []byte) error
	// Get returns nil if there is nothing under token.
	Get(ctx context.Context, token string) ([]byte, error)
}

type stateKey struct{}

// Of returns the state of ctx.
func Of(ctx context.Context) State {
	if s, ok := ctx.Value(stateKey{}).(*State); ok {
		return *s
	}
	return State{}
}

// With returns a context whose state is that of ctx after change.
func With(ctx context.Context, change func(*State)) context.Context {
	s := Of(ctx)
	change(&s)
	return context.WithValue(ctx, stateKey{}, &s)
}

// WithWatch returns a context whose requests w follows.
func WithWatch(ctx context.Context, w *custody.Watch) context.Context {
	return With(ctx, func(s *State) { s.Watch = w })
}

// Guard returns the guard of the call's watch, or nil.
func (s State) Guard() *custody.Guard {
	if s.Watch == nil {
		return nil
	}
	return s.Watch.Guard
}

// MayRedirect returns why the call must not follow a redirect, or nil.
func (s State) MayRedirect(to *url.URL, status int) error {
	if s.Redirecting == nil {
		return nil
	}
	return s.Redirecting(to, status)
}

// Attend marks calls as made for a person: they take a site's only login without naming it, and a puzzle is needs_user.
func Attend(ctx context.Context, a *custody.Attendant) context.Context {
	return With(ctx, func(s *State) { s.Attendant = a })
}
