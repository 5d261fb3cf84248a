package signin

import (
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// The statuses of a kept session.
const (
	None      = "none"
	Active    = "active"
	Expired   = "expired"
	LoggedOut = "logged_out"
)

// Session is what is kept of a login between calls. The zero Session is that of a
// login that never signed in.
type Session struct {
	// ID changes with each sign-in, whether or not it works, and with each logout.
	ID       string    `json:"id"`
	SignedIn time.Time `json:"signedIn,omitzero"`
	// Ended is Expired or LoggedOut once the session is known to be over.
	Ended string `json:"ended,omitempty"`
	// Unproven is set from a sign-in until the site has answered a call with it.
	Unproven bool `json:"unproven,omitempty"`
	// Refused says how the site refused the password, which is then not sent again.
	Refused string `json:"refused,omitempty"`
	// PausedUntil is when the password may be sent again, after a sign-in that was inconclusive.
	PausedUntil time.Time `json:"pausedUntil,omitzero"`
	// Failure is why the last sign-in failed, for those who waited for it.
	Failure *failure `json:"failure,omitempty"`

	Cookies []cookie                     `json:"cookies,omitempty"`
	Storage map[string]map[string]string `json:"storage,omitempty"`
}

type failure struct {
	Code    fault.Code `json:"code"`
	Message string     `json:"message"`
}

type cookie struct {
	Name        string        `json:"name"`
	Value       string        `json:"value"`
	Domain      string        `json:"domain"`
	Path        string        `json:"path"`
	Expires     time.Time     `json:"expires,omitzero"`
	Quoted      bool          `json:"quoted,omitempty"`
	Secure      bool          `json:"secure,omitempty"`
	HTTPOnly    bool          `json:"httpOnly,omitempty"`
	Partitioned bool          `json:"partitioned,omitempty"`
	SameSite    http.SameSite `json:"sameSite,omitempty"`
}

// Status is None, Active, Expired or LoggedOut.
func (s *Session) Status() string {
	alive := func(c cookie) bool { return c.Expires.IsZero() || c.Expires.After(time.Now()) }
	switch {
	case s.Ended != "":
		return s.Ended
	case s.SignedIn.IsZero():
		return None
	case len(s.Cookies) > 0 && len(s.Storage) == 0 && !slices.ContainsFunc(s.Cookies, alive):
		return Expired
	}
	return Active
}

// State returns the session's cookies and storage.
func (s *Session) State() reach.State {
	state := reach.State{Storage: s.Storage}
	for _, c := range s.Cookies {
		state.Cookies = append(state.Cookies, &http.Cookie{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: c.Expires,
			Quoted: c.Quoted, Secure: c.Secure, HttpOnly: c.HTTPOnly, Partitioned: c.Partitioned, SameSite: c.SameSite,
		})
	}
	return state
}

// Within returns the part of state that belongs to the given origins.
func Within(origins []string, state reach.State) reach.State {
	out := reach.State{Storage: maps.Clone(state.Storage)}
	maps.DeleteFunc(out.Storage, func(origin string, _ map[string]string) bool { return !slices.Contains(origins, origin) })
	for _, c := range state.Cookies {
		if slices.ContainsFunc(origins, func(origin string) bool {
			u, err := url.Parse(origin)
			return err == nil && (u.Hostname() == c.Domain || (strings.HasPrefix(c.Domain, ".") && strings.HasSuffix("."+u.Hostname(), c.Domain)))
		}) {
			out.Cookies = append(out.Cookies, c)
		}
	}
	return out
}

func (s *Session) setState(origins []string, state reach.State) {
	state = Within(origins, state)
	s.Cookies, s.Storage = nil, nil
	if len(state.Storage) > 0 {
		s.Storage = state.Storage
	}
	for _, c := range state.Cookies {
		s.Cookies = append(s.Cookies,
			cookie{c.Name, c.Value, c.Domain, c.Path, c.Expires.UTC(), c.Quoted, c.Secure, c.HttpOnly, c.Partitioned, c.SameSite})
	}
}

// holds reports whether s has all that other has. A site that renews a cookie in
// every answer costs a write only once a tenth of its life has passed.
func (s *Session) holds(other *Session) bool {
	return reflect.DeepEqual(s.Storage, other.Storage) && slices.EqualFunc(s.Cookies, other.Cookies, func(a, b cookie) bool {
		near := b.Expires.Sub(a.Expires).Abs() <= max(time.Until(b.Expires), 0)/10
		b.Expires = a.Expires
		return near && a == b
	})
}

// proofTime is how long after a sign-in a wall means that it did not work.
const proofTime = 10 * time.Minute

// walled notes in s that it met a login wall.
func (s *Session) walled() {
	if s.Unproven && time.Since(s.SignedIn) < proofTime {
		s.Refused = "the site still asks for a sign-in after one"
	}
	if s.Status() == Active {
		s.Ended = Expired
	}
}

// worked notes in s that the site let it in. That undoes a refusal only if it was
// inferred from a wall, which may have been one forbidden page's.
func (s *Session) worked() {
	if s.Unproven {
		s.Refused = ""
	}
	if s.Ended == Expired && len(s.Cookies)+len(s.Storage) > 0 {
		s.Ended = ""
	}
	s.Unproven = false
}

func sameCookie(a *http.Cookie) func(*http.Cookie) bool {
	return func(b *http.Cookie) bool { return a.Name == b.Name && a.Domain == b.Domain && a.Path == b.Path }
}

// Split parts a visit's state into what s has become and the rest, such as a
// cart's cookie, which is the caller's and no part of the login.
func (s *Session) Split(state reach.State) (own, rest reach.State) {
	kept := s.State()
	for _, c := range state.Cookies {
		if slices.ContainsFunc(kept.Cookies, sameCookie(c)) {
			own.Cookies = append(own.Cookies, c)
		} else {
			rest.Cookies = append(rest.Cookies, c)
		}
	}
	own.Storage, rest.Storage = map[string]map[string]string{}, map[string]map[string]string{}
	for origin, items := range state.Storage {
		if kept.Storage[origin] != nil {
			own.Storage[origin] = items
		} else {
			rest.Storage[origin] = items
		}
	}
	return own, rest
}

// Changes returns what, restored to a visit in the state before, makes it after.
func Changes(before, after reach.State) reach.State {
	out := reach.State{Storage: after.Storage}
	for _, c := range after.Cookies {
		if i := slices.IndexFunc(before.Cookies, sameCookie(c)); i < 0 || !reflect.DeepEqual(c, before.Cookies[i]) {
			out.Cookies = append(out.Cookies, c)
		}
	}
	for _, c := range before.Cookies {
		if !slices.ContainsFunc(after.Cookies, sameCookie(c)) {
			gone := *c
			gone.MaxAge = -1
			out.Cookies = append(out.Cookies, &gone)
		}
	}
	return out
}
