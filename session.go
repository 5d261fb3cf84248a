package bowmark

import (
	"context"
	"sync/atomic"

	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/reach"
)

// Session is a run of calls that share cookies, such as a cart or a login. Its
// calls share no fetch and no cached result. It is safe for concurrent use.
type Session struct {
	client *Client
	visit  *reach.Visit
	remote *hosted.Session // a hosted client's, or nil
	login  string
	closed atomic.Bool
}

// NewSession returns a Session. Nothing is opened until its first call.
func (c *Client) NewSession() *Session {
	s := &Session{client: c, visit: c.reach.NewVisit()}
	if c.service != nil {
		s.remote = c.service.NewSession()
	}
	return s
}

// Bind returns a context whose calls go through s and its client.
func (s *Session) Bind(ctx context.Context) context.Context {
	return binding{client: s.client, session: s}.bind(ctx)
}

// Close ends the session. Later calls fail as closed. Closing twice is harmless.
func (s *Session) Close() error {
	s.closed.Store(true)
	if s.remote != nil {
		return s.remote.Close()
	}
	return nil
}
