package learning

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/recipedir"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	// maxSessions leaves one of the browser's four pages for calls.
	maxSessions = 3
	sessionIdle = 10 * time.Minute
)

// browsing holds the recorded sessions that agents have open.
type browsing struct {
	client  *bowmark.Client
	recipes *recipedir.Dir
	// attend lets a call take a site's only login.
	attend func(context.Context) context.Context

	mu   sync.Mutex
	open map[string]*session
}

// session is one of them. Its fields are for whoever has taken it.
type session struct {
	id, host, name string
	browser        *learned.Browser
	inputs         []string

	// These belong to browsing.mu.
	taken bool
	used  time.Time
}

// task returns the name that was given or else, so that two sessions of one
// task get the same, that of the host and the inputs.
func (s *session) task() string {
	if s.name != "" {
		return s.name
	}
	name := recipe.Slug(s.host+" "+strings.Join(slices.Compact(slices.Sorted(slices.Values(s.inputs))), " "), "_")
	name = notInToolName.ReplaceAllString(name, "_")
	return strings.TrimLeft(name[max(0, len(name)-48):], "_-")
}

// reserve returns a new session, taken.
func (b *browsing) reserve() (*session, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.open) >= maxSessions {
		return nil, fault.New(fault.RateLimited, "%d sessions are open (%s); end one with browse_finish", len(b.open),
			strings.Join(slices.Sorted(maps.Keys(b.open)), ", "))
	}
	s := &session{id: "br_" + strings.ToLower(rand.Text()[:12]), taken: true}
	b.open[s.id] = s
	return s, nil
}

// take returns a session for one tool call, which must then release or end it.
func (b *browsing) take(id string) (*session, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.open[id]
	switch {
	case s == nil:
		return nil, fault.Argument("session", "%.40q is not open: it was finished, or unused for %s; begin again with browse_open", id,
			sessionIdle)
	case s.taken:
		return nil, fault.New(fault.RateLimited,
			"the session is busy, and nothing was done; wait for its answer, and put steps that belong together in one list of actions")
	}
	s.taken = true
	return s, nil
}

func (b *browsing) release(s *session) {
	b.mu.Lock()
	defer b.mu.Unlock()
	s.taken, s.used = false, time.Now()
}

func (b *browsing) end(s *session) {
	b.mu.Lock()
	delete(b.open, s.id)
	b.mu.Unlock()
	if s.browser != nil {
		_ = s.browser.Close() // a browser that is gone has closed it too
	}
}

// closeUnused ends the sessions that were last used before a time.
func (b *browsing) closeUnused(before time.Time) {
	var unused []*session
	b.mu.Lock()
	for _, s := range b.open {
		if !s.taken && s.used.Before(before) {
			s.taken, unused = true, append(unused, s)
		}
	}
	b.mu.Unlock()
	for _, s := range unused {
		b.end(s)
	}
}

// closeAll leaves any session that is in use to the closing of the client.
func (b *browsing) closeAll() { b.closeUnused(time.Now().Add(time.Hour)) }
