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

// Path is where a [Server] must be mounted. A link's secret follows it.
const Path = "/sign-in/"

const (
	defaultLifetime = 15 * time.Minute
	maxLinks        = 1024 // for each tenant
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

// Server gives out links, and serves their pages. It is safe for concurrent use.
type Server struct {
	lifetime time.Duration

	mu      sync.Mutex
	links   map[string]*link // by ref
	own     *http.Server     // for links with no base, or nil
	ownBase string
}

// New returns a server whose links last for lifetime, or else 15 minutes. It must be closed.
func New(lifetime time.Duration) *Server {
	return &Server{lifetime: cmp.Or(lifetime, defaultLifetime), links: map[string]*link{}}
}

// Open returns a link at which a person meets req. base is the URL under which the
// server is mounted; if it is empty, the server listens on loopback by itself. A link
// for the same request that nobody has opened yet is given out again. What the person
// saves goes to client's secrets.
func (s *Server) Open(client *bowmark.Client, req Request, base string) (*hosted.Handoff, error) {
	if err := signin.New(client.Secrets()).Ready(); err != nil {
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

	s.mu.Lock()
	defer s.mu.Unlock()
	if base == "" {
		if base, err = s.listen(); err != nil {
			return nil, err
		}
	}
	l, err := s.linkFor(client, req)
	if err != nil {
		return nil, err
	}
	return &hosted.Handoff{Ref: l.ref, URL: base + Path + l.ref + "." + l.secret, ExpiresAt: l.expires.UTC().Format(time.RFC3339)}, nil
}

func (s *Server) linkFor(client *bowmark.Client, req Request) (*link, error) {
	waiting := 0
	for ref, l := range s.links {
		switch left := time.Until(l.expires); {
		case left < -s.lifetime || (len(s.links) >= maxLinks && l.state() != Pending):
			delete(s.links, ref)
		case !l.belongsTo(client):
		case left > s.lifetime/2 && l.client == client && l.unopened() && reflect.DeepEqual(l.Request, req):
			return l, nil
		default:
			waiting++
		}
	}
	if waiting >= maxLinks {
		return nil, fault.New(fault.RateLimited, "too many sign-in links are waiting (%d); try again when some have expired", maxLinks)
	}
	l := &link{
		Request: req, client: client, keeper: signin.New(client.Secrets()),
		ref: rand.Text(), secret: rand.Text(), expires: time.Now().Add(s.lifetime),
	}
	l.life, l.end = context.WithCancelCause(context.Background())
	expiry := time.AfterFunc(s.lifetime, func() { l.end(endCause(Expired)) })
	context.AfterFunc(l.life, func() { expiry.Stop(); l.closeTab() })
	s.links[l.ref] = l
	return l, nil
}

func (s *Server) listen() (base string, err error) {
	if s.own == nil {
		listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
		if err != nil {
			return "", fault.New(fault.Unsupported, "the sign-in page cannot be served: %w", err)
		}
		own := &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second}
		s.own, s.ownBase = own, "http://"+listener.Addr().String()
		go func() { _ = own.Serve(listener) }() // until Close
	}
	return s.ownBase, nil
}

func (s *Server) link(ref string) *link {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.links[ref]
}

// Wait returns a handoff's state once it is no longer pending, or ctx ends. Another tenant's is unknown.
func (s *Server) Wait(ctx context.Context, client *bowmark.Client, ref string) State {
	l := s.link(ref)
	if l == nil || !l.belongsTo(client) {
		return Unknown
	}
	select {
	case <-l.life.Done():
	case <-ctx.Done():
	}
	return l.state()
}

// Close cancels the links that are pending.
func (s *Server) Close() {
	s.mu.Lock()
	for _, l := range s.links {
		l.end(endCause(Cancelled))
	}
	own := s.own
	s.own = nil
	s.mu.Unlock()
	if own != nil {
		// The request that finished a handoff may not have been answered yet.
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = own.Shutdown(ctx)
		_ = own.Close()
	}
}
