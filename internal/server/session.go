package server

import (
	"crypto/rand"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/reach/fault"
)

// sessions holds the open sessions. One ends when it has been idle for a while.
type sessions struct {
	limit int
	idle  time.Duration

	mu   sync.Mutex
	open map[string]*session
}

type session struct {
	*bowmark.Session
	began       time.Time
	expiry      *time.Timer
	calls, busy int
}

func newSessions(limit int, idle time.Duration) *sessions {
	return &sessions{limit: limit, idle: idle, open: map[string]*session{}}
}

func (ss *sessions) add(client *bowmark.Client) (hosted.Opened, error) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if len(ss.open) >= ss.limit {
		return hosted.Opened{}, fault.New(fault.RateLimited, "too many sessions are open (%d); close those that are done with", ss.limit)
	}
	id, now := rand.Text(), time.Now()
	ss.open[id] = &session{Session: client.NewSession(), began: now, expiry: time.AfterFunc(ss.idle, func() { ss.close(id) })}
	return hosted.Opened{SessionID: id, ExpiresAt: now.Add(ss.idle).UTC().Format(time.RFC3339)}, nil
}

// use returns a session for one call. It cannot expire until done is called.
func (ss *sessions) use(id string) (_ *bowmark.Session, done func(), _ error) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	s := ss.open[id]
	if s == nil {
		return nil, nil, fault.New(fault.Closed, "the session has expired or was closed; open another with POST /v1/session")
	}
	s.expiry.Stop()
	s.calls, s.busy = s.calls+1, s.busy+1
	return s.Session, func() {
		ss.mu.Lock()
		defer ss.mu.Unlock()
		s.busy--
		if s.busy == 0 && ss.open[id] != nil {
			s.expiry.Reset(ss.idle)
		}
	}, nil
}

// close ends a session, if it is still open.
func (ss *sessions) close(id string) hosted.Closed {
	ss.mu.Lock()
	s, closed := ss.open[id], hosted.Closed{OK: true}
	if s != nil {
		delete(ss.open, id)
		s.expiry.Stop()
		closed.Calls, closed.Ms = s.calls, float64(time.Since(s.began).Milliseconds())
	}
	ss.mu.Unlock()
	if s != nil {
		_ = s.Close() // only a hosted client's can fail, and that one expires by itself
	}
	return closed
}

func (ss *sessions) ids() (ids []string) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	for id := range ss.open {
		ids = append(ids, id)
	}
	return ids
}

func (ss *sessions) closeAll() {
	for _, id := range ss.ids() {
		ss.close(id)
	}
}

func (s *Server) openSessionRoute() Route {
	return Route{
		Pattern: "POST /v1/session", Name: "openSession", Summary: "Open a session: calls that share cookies.",
		Reply: schema.For[hosted.Opened](),
		Handler: func(w http.ResponseWriter, _ *http.Request) error {
			opened, err := s.sessions.add(s.cfg.Client)
			if err != nil {
				return err
			}
			return WriteJSON(w, http.StatusOK, opened)
		},
	}
}

func (s *Server) sessionCallRoute() Route {
	return Route{
		Pattern: "POST /v1/session/{id}/call", Name: "callInSession", Summary: "Call one function in a session.",
		Body: schema.For[hosted.CallRequest](), Reply: schema.For[hosted.Call](), Handler: s.callInSession,
	}
}

func (s *Server) callInSession(w http.ResponseWriter, r *http.Request) error {
	var body hosted.CallRequest
	if err := ReadJSON(r, &body); err != nil {
		return err
	}
	if len(body.Path) < 2 {
		return fault.Argument("path", `want a unit and a function, such as ["flights", "search"] or ["providers", "kayak", "search"]`)
	}
	session, done, err := s.sessions.use(r.PathValue("id"))
	if err != nil {
		return err
	}
	defer done()
	run, err := s.call(session.Bind(r.Context()), s.cfg.Library(), strings.Join(body.Path, "."), body.Args)
	if err != nil {
		return err
	}
	call := hosted.Call{Outcome: run.Outcome}
	if call.Status == hosted.Partial {
		call.Status = hosted.OK // the official clients know no partial call
	}
	for _, n := range run.Notes {
		call.Notes = append(call.Notes, n.Notes...)
	}
	// A result that is a bare list has no place for these, and the official clients read no other field.
	for _, warning := range run.Warnings {
		if warning.Code == fault.NotApplied && !gjson.GetBytes(run.Result, "warnings").Exists() {
			call.Notes = append(call.Notes, warning.Message)
		}
	}
	return WriteJSON(w, http.StatusOK, call)
}

func (s *Server) closeSessionRoute() Route {
	return Route{
		Pattern: "POST /v1/session/{id}/close", Name: "closeSession", Summary: "Close a session. Closing twice is harmless.",
		Reply: schema.For[hosted.Closed](),
		Handler: func(w http.ResponseWriter, r *http.Request) error {
			return WriteJSON(w, http.StatusOK, s.sessions.close(r.PathValue("id")))
		},
	}
}
