package signin

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Session returns a login's kept session.
func (k *Keeper) Session(ctx context.Context, name string) (*Session, error) {
	s, _, err := get[Session](ctx, k, sessionPrefix+name)
	return &s, err
}

// amend changes the session seen, unless another has replaced it.
func (k *Keeper) amend(ctx context.Context, name string, seen *Session, change func(*Session)) error {
	if seen.ID == "" {
		return nil
	}
	return k.locked(ctx, name, func() error {
		s, err := k.Session(ctx, name)
		if err != nil || s.ID != seen.ID {
			return err
		}
		change(s)
		return put(ctx, k, sessionPrefix+name, s)
	})
}

// Worked notes that the site let the session seen in, and what that has become.
func (k *Keeper) Worked(ctx context.Context, l reach.Login, seen *Session, state reach.State) error {
	var now Session
	now.setState(l.Origins, state)
	if len(seen.Cookies)+len(seen.Storage) == 0 && seen.Status() != Active {
		return nil // what worked was no session at all
	}
	if !seen.Unproven && seen.Ended == "" && seen.holds(&now) {
		return nil
	}
	return k.amend(ctx, l.Name, seen, func(s *Session) {
		s.Cookies, s.Storage = now.Cookies, now.Storage
		s.worked()
	})
}

// Walled notes that the session seen met a login wall.
func (k *Keeper) Walled(ctx context.Context, name string, seen *Session) error {
	return k.amend(ctx, name, seen, (*Session).walled)
}

// Keep stores the session that a person made. If l is not saved yet, it is;
// otherwise it gains l's origins, unless it has a password to send to them.
func (k *Keeper) Keep(ctx context.Context, l reach.Login, state reach.State) error {
	l, err := Tidy(l)
	if err != nil {
		return err
	}
	return k.locked(ctx, l.Name, func() error {
		saved, found, err := get[record](ctx, k, loginPrefix+l.Name)
		if err != nil {
			return err
		}
		if !found {
			saved = record(l)
		}
		for _, origin := range l.Origins {
			if saved.Password == "" && !slices.Contains(saved.Origins, origin) {
				saved.Origins = append(saved.Origins, origin)
			}
		}
		old, _ := k.Session(ctx, l.Name) // a damaged one is replaced
		s := &Session{ID: rand.Text(), SignedIn: time.Now().UTC(), Refused: old.Refused}
		s.setState(saved.Origins, state)
		if err := put(ctx, k, loginPrefix+l.Name, saved); err != nil {
			return err
		}
		return put(ctx, k, sessionPrefix+l.Name, s)
	})
}

// Logout forgets a login's session, and that its password was refused.
func (k *Keeper) Logout(ctx context.Context, name string) error {
	if _, err := k.one(ctx, name); err != nil {
		return err
	}
	return k.locked(ctx, name, func() error {
		s, _ := k.Session(ctx, name) // a damaged one is replaced
		if err := k.dropSessions(ctx, name); err != nil || s.SignedIn.IsZero() {
			return err
		}
		return put(ctx, k, sessionPrefix+name, Session{ID: rand.Text(), SignedIn: s.SignedIn, Ended: LoggedOut})
	})
}

// signInTime bounds a sign-in, and so the wait for an e-mailed code.
const signInTime = 5 * time.Minute

// SignIn signs in as l. refused reports that the site turned its secrets down.
type SignIn func(ctx context.Context, l reach.Login) (state reach.State, refused bool, err error)

// Renew returns a session to replace seen. Of all the callers, in any process,
// who have seen the same one, one signs in and the others get its outcome.
// walled reports that seen met a login wall.
func (k *Keeper) Renew(ctx context.Context, name string, seen *Session, walled bool, signIn SignIn) (*Session, error) {
	unlock, err := k.lock(ctx, name)
	if err != nil {
		return nil, err
	}
	// Once begun, it goes on without its caller: others wait for it, and the
	// site has counted the attempt.
	detached := callctx.With(context.WithoutCancel(ctx), func(s *callctx.State) { s.MovingDeadline = nil })
	var s *Session
	done := make(chan error, 1)
	go func() {
		var err error
		s, err = k.renew(detached, name, seen, walled, signIn)
		unlock()
		done <- err
	}()
	select {
	case err := <-done:
		return s, err
	case <-ctx.Done():
		return nil, fault.From(ctx.Err())
	}
}

func (k *Keeper) renew(ctx context.Context, name string, seen *Session, walled bool, signIn SignIn) (*Session, error) {
	l, err := k.Login(ctx, name) // it may have changed during the wait
	if err != nil {
		return nil, err
	}
	s, err := k.Session(ctx, name)
	if err != nil {
		return nil, err
	}
	switch same := s.ID == seen.ID; {
	case !same && s.Failure != nil:
		return nil, fault.New(s.Failure.Code, "%s", s.Failure.Message)
	case !same && s.Status() == Active:
		return s, nil
	case same && walled && s.ID != "":
		s.walled()
		if err := put(ctx, k, sessionPrefix+name, s); err != nil {
			return nil, err
		}
	}
	switch {
	case s.Refused != "":
		return nil, refusal(name, s.Refused)
	case s.Failure != nil && time.Now().Before(s.PausedUntil):
		return nil, fault.New(s.Failure.Code, "%s; the login %q is tried again after %s, or once it is changed or logged out",
			s.Failure.Message, name, s.PausedUntil.Local().Format("15:04"))
	case l.Password == "":
		return nil, fault.New(fault.NeedsUser, "the login %q has no session that the site takes, and no password", name)
	}
	return k.attempt(ctx, l, s, signIn)
}

// attempt signs in, and stores the outcome in place of old.
func (k *Keeper) attempt(ctx context.Context, l reach.Login, old *Session, signIn SignIn) (*Session, error) {
	bounded, cancel := context.WithTimeout(ctx, signInTime)
	defer cancel()
	var confirmed bool
	state, refused, err := signIn(context.WithValue(bounded, confirmedKey{}, &confirmed), l)
	s := &Session{ID: rand.Text(), SignedIn: old.SignedIn}
	if !old.SignedIn.IsZero() {
		s.Ended = old.Status()
	}
	switch e := fault.From(err); {
	case e == nil:
		s.SignedIn, s.Ended, s.Unproven = time.Now().UTC(), "", !confirmed
		s.setState(l.Origins, state)
	case refused:
		s.Refused, err = e.Message, refusal(l.Name, e.Message)
	default:
		s.Failure = &failure{e.Code, e.Message}
		if errors.Is(err, ErrInconclusive) {
			s.PausedUntil = time.Now().UTC().Add(pauseTime)
		}
	}
	if err := put(ctx, k, sessionPrefix+l.Name, s); err != nil {
		return nil, err
	}
	return s, err
}

func refusal(name, how string) error {
	return fault.New(fault.NeedsUser, "the login %q was refused (%s), and is not tried again until it is changed or logged out", name, how)
}
