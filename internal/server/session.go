package server

import (
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/access"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/reach/fault"
)

// sessions holds the open sessions. One ends when it has been idle for a while.
type sessions struct {
	limit int // for each tenant
	idle  time.Duration

	mu   sync.Mutex
	open map[owned]*session
	each map[access.Tenant]int
}

type session struct {
	*bowmark.Session
	began, used time.Time
	expiry      *time.Timer
	calls, busy int
}

func newSessions(limit int, idle time.Duration) *sessions {
	return &sessions{limit: limit, idle: idle, open: map[owned]*session{}, each: map[access.Tenant]int{}}
}

func (ss *sessions) add(client *bowmark.Client) (hosted.Opened, error) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	key, now := owned{access.Of(client).Tenant, rand.Text()}, time.Now()
	if ss.each[key.tenant] >= ss.limit {
		return hosted.Opened{}, fault.New(fault.RateLimited, "too many sessions are open (%d); close those that are done with", ss.limit)
	}
	ss.each[key.tenant]++
	ss.open[key] = &session{Session: client.NewSession(), began: now, used: now, expiry: time.AfterFunc(ss.idle, func() { ss.expire(key) })}
	return hosted.Opened{SessionID: key.id, ExpiresAt: now.Add(ss.idle).UTC().Format(time.RFC3339)}, nil
}

// use returns a session for one call. It cannot expire until done is called.
func (ss *sessions) use(key owned) (_ *bowmark.Session, done func(), _ error) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	s := ss.open[key]
	if s == nil {
		return nil, nil, fault.New(fault.Closed, "the session has expired or was closed; open another with POST /v1/session")
	}
	s.calls, s.busy = s.calls+1, s.busy+1
	return s.Session, func() {
		ss.mu.Lock()
		defer ss.mu.Unlock()
		s.busy, s.used = s.busy-1, time.Now()
		if ss.open[key] != nil {
			s.expiry.Reset(ss.idle)
		}
	}, nil
}

// expire ends a session that is idle. Its timer may have fired just as a call took it.
func (ss *sessions) expire(key owned) {
	ss.closeIf(key, func(s *session) bool { return s.busy == 0 && time.Since(s.used) >= ss.idle })
}

// close ends a session, if it is still open.
func (ss *sessions) close(key owned) hosted.Closed {
	return ss.closeIf(key, func(*session) bool { return true })
}

func (ss *sessions) closeIf(key owned, due func(*session) bool) hosted.Closed {
	ss.mu.Lock()
	s := ss.open[key]
	if s == nil || !due(s) {
		ss.mu.Unlock()
		return hosted.Closed{OK: true}
	}
	delete(ss.open, key)
	if ss.each[key.tenant]--; ss.each[key.tenant] == 0 {
		delete(ss.each, key.tenant)
	}
	s.expiry.Stop()
	closed := hosted.Closed{OK: true, Calls: s.calls, Ms: float64(time.Since(s.began).Milliseconds())}
	ss.mu.Unlock()
	_ = s.Close() // only a hosted client's can fail, and that one expires by itself
	return closed
}

func (ss *sessions) count() int {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	return len(ss.open)
}

func (ss *sessions) closeAll() {
	ss.mu.Lock()
	keys := slices.Collect(maps.Keys(ss.open))
	ss.mu.Unlock()
	for _, key := range keys {
		ss.close(key)
	}
}

func (s *Server) openSessionRoute() Route {
	return Route{
		Pattern: "POST /v1/session", Name: "openSession", Summary: "Open a session: calls that share cookies.",
		Reply: schema.For[hosted.Opened](),
		Handler: func(w http.ResponseWriter, r *http.Request) error {
			opened, err := s.sessions.add(s.caller(r.Context()))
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
	session, done, err := s.sessions.use(s.own(r.Context(), r.PathValue("id")))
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
			return WriteJSON(w, http.StatusOK, s.sessions.close(s.own(r.Context(), r.PathValue("id"))))
		},
	}
}
