// Package handoff hands a sign-in or a puzzle over to a person, by a link that
// works once and expires.
package handoff

import (
	"cmp"
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"reflect"
	"sync"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/reach/fault"
)

// Path is where a [Desk] must be mounted. A link's secret follows it.
const Path = "/sign-in/"

const (
	defaultLifetime = 15 * time.Minute
	maxTickets      = 1024
)

// State says how a handoff stands.
type State string

// The states, as hosted Bowmark has them.
const (
	Pending   State = "pending"
	Done      State = "done"
	Cancelled State = "cancelled"
	Expired   State = "expired"
	Unknown   State = "unknown"
)

// Request is what a person is asked for. With no URL, it is only to save a login.
type Request struct {
	bowmark.Need
	// Value, if set, says what the one value is that is wanted in place of a whole
	// login, such as "API key".
	Value string
}

// For returns the request that meets an envelope's need.
func For(n hosted.Need) Request {
	return Request{Need: bowmark.Need{Puzzle: n.Kind == "puzzle", URL: n.URL, Origins: n.Origins, Login: n.Login}}
}

// Desk gives out links, and serves their pages. It is safe for concurrent use.
type Desk struct {
	client   *bowmark.Client
	keeper   *signin.Keeper
	lifetime time.Duration

	mu      sync.Mutex
	tickets map[string]*ticket // by ref
	own     *http.Server       // for links with no base, or nil
	ownBase string
}

// New returns a desk whose links last for lifetime, or else 15 minutes. What
// people save goes to client's secrets. It must be closed.
func New(client *bowmark.Client, lifetime time.Duration) *Desk {
	return &Desk{client: client, keeper: signin.New(client.Secrets()), lifetime: cmp.Or(lifetime, defaultLifetime), tickets: map[string]*ticket{}}
}

// Open returns a link at which a person meets req. base is the URL under which the
// desk is mounted; if it is empty, the desk listens on loopback by itself. A link
// for the same request that nobody has opened yet is given out again.
func (d *Desk) Open(req Request, base string) (*hosted.Handoff, error) {
	if err := d.keeper.Ready(); err != nil {
		return nil, err
	}
	if req.Login == "" && len(req.Origins) > 0 {
		req.Login = signin.NameFor(req.Origins[0])
	}
	login, err := signin.Tidy(bowmark.Login{Name: req.Login, Origins: req.Origins})
	if err != nil {
		return nil, err
	}
	req.Origins = login.Origins

	d.mu.Lock()
	defer d.mu.Unlock()
	if base == "" {
		if base, err = d.listen(); err != nil {
			return nil, err
		}
	}
	t, err := d.ticketFor(req)
	if err != nil {
		return nil, err
	}
	return &hosted.Handoff{Ref: t.ref, URL: base + Path + t.ref + "." + t.secret, ExpiresAt: t.expires.UTC().Format(time.RFC3339)}, nil
}

func (d *Desk) ticketFor(req Request) (*ticket, error) {
	for ref, t := range d.tickets {
		switch left := time.Until(t.expires); {
		case left < -d.lifetime || (len(d.tickets) >= maxTickets && t.state() != Pending):
			delete(d.tickets, ref)
		case left > d.lifetime/2 && t.unopened() && reflect.DeepEqual(t.Request, req):
			return t, nil
		}
	}
	if len(d.tickets) >= maxTickets {
		return nil, fault.New(fault.RateLimited, "too many sign-in links are waiting (%d); try again when some have expired", maxTickets)
	}
	t := &ticket{Request: req, desk: d, ref: rand.Text(), secret: rand.Text(), expires: time.Now().Add(d.lifetime)}
	t.life, t.end = context.WithCancelCause(context.Background())
	expiry := time.AfterFunc(d.lifetime, func() { t.end(ending(Expired)) })
	context.AfterFunc(t.life, func() { expiry.Stop(); t.closeTab() })
	d.tickets[t.ref] = t
	return t, nil
}

func (d *Desk) listen() (base string, err error) {
	if d.own == nil {
		l, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
		if err != nil {
			return "", fault.New(fault.Unsupported, "the sign-in page cannot be served: %w", err)
		}
		own := &http.Server{Handler: d, ReadHeaderTimeout: 10 * time.Second}
		d.own, d.ownBase = own, "http://"+l.Addr().String()
		go func() { _ = own.Serve(l) }() // until Close
	}
	return d.ownBase, nil
}

func (d *Desk) ticket(ref string) *ticket {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.tickets[ref]
}

// Wait returns a handoff's state once it is no longer pending, or ctx ends.
func (d *Desk) Wait(ctx context.Context, ref string) State {
	t := d.ticket(ref)
	if t == nil {
		return Unknown
	}
	select {
	case <-t.life.Done():
	case <-ctx.Done():
	}
	return t.state()
}

// Close cancels the links that are pending.
func (d *Desk) Close() {
	d.mu.Lock()
	for _, t := range d.tickets {
		t.end(ending(Cancelled))
	}
	own := d.own
	d.own = nil
	d.mu.Unlock()
	if own != nil {
		// The page that finished a handoff is still owed its answer.
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = own.Shutdown(ctx)
		_ = own.Close()
	}
}
