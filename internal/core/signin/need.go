package signin

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Need says what a person must do. It has the fields of bowmark.Need.
type Need struct {
	Puzzle  bool
	URL     string
	Origins []string
	Login   string
}

// stop is the cause of a watched run's error: what its watch had seen.
type stop struct {
	seen   custody.Seen
	puzzle bool
	cause  error
}

func (s *stop) Error() string { return cmp.Or(s.cause, errStopped).Error() }
func (s *stop) Unwrap() error { return s.cause }

var errStopped = errors.New("the call stopped")

func (s *stop) origin() string {
	origin, _ := ParseOrigin(s.seen.Page) // it is empty if nothing was asked for
	return origin
}

// stoppedBy returns where err met a wall that a login or a person could pass, or nil.
func (c Call) stoppedBy(ctx context.Context, err error) *stop {
	found, watched := errors.AsType[*stop](err)
	if !watched || c.Function.HasNeed(err) {
		return nil
	}
	s, attendant := *found, callctx.Of(ctx).Attendant
	if s.seen.Page == "" && c.Origin != "" { // it went by a browser of its own
		s.seen.Page = c.Origin + "/"
	}
	wall, isBot := errors.AsType[*reach.Wall](err)
	code, kind := fault.CodeOf(err), "login"
	isBot = isBot && (code == fault.Blocked || code == fault.NoBrowser)
	if isBot {
		kind = wall.Vendor + " " + string(wall.Kind)
	} else if code != fault.NeedsUser {
		return nil
	}
	if attendant != nil && attendant.Met != nil && s.origin() != "" {
		attendant.Met(s.origin(), kind)
	}
	// One site's puzzle does not hold up a fan-out.
	s.puzzle = isBot && wall.Kind == reach.Puzzle && attendant != nil && !c.Nested && c.Keeper.Ready() == nil &&
		c.Reach.BrowserAvailable() == nil
	if isBot && !s.puzzle {
		return nil
	}
	return &s
}

// page returns where a sign-in begins, or a puzzle is.
func (c Call) page(at *stop) string {
	if c.Site != nil && !at.puzzle {
		return cmp.Or(c.Site.Page, at.seen.Page)
	}
	return at.seen.Page
}

// need returns err as the error that asks for a person.
func (c Call) need(ctx context.Context, err error, at *stop, tried *reach.Login) error {
	out := fault.From(err)
	if at.seen.Wrote && !at.puzzle {
		return fault.New(fault.OutcomeUnknown,
			"the site asked for a sign-in after a write had been sent (%s); check on the site before you send it again", out.Message)
	}
	n := Need{Puzzle: at.puzzle, URL: c.page(at), Origins: c.origins()}
	if n.URL == "" || at.seen.Wrote {
		return out
	}
	if origin, err := ParseOrigin(n.URL); err == nil && !slices.Contains(n.Origins, origin) {
		n.Origins = append(n.Origins, origin)
	}
	if len(n.Origins) == 0 {
		return out
	}
	command := "bowmark login " + n.Origins[0]
	if tried != nil && (tried.Origins == nil || slices.Contains(tried.Origins, n.Origins[0])) {
		n.Login = tried.Name
		if n.Login != NameFor(n.Origins[0]) {
			command += " --login " + n.Login
		}
	}
	cause, advice := c.Function.NeedError(n), "run `"+command+"`"
	if at.puzzle {
		out.Message = NameFor(n.Origins[0]) + " shows a puzzle that only a person can pass"
	} else {
		advice += ", or in Go save a login (Client.SaveLogin) and name it (bowmark.WithLogin)"
	}
	if attendant := callctx.Of(ctx).Attendant; attendant != nil && attendant.Link != nil {
		if link := attendant.Link(cause); link != "" {
			advice = "have the user open " + link + " and sign in there, then send the same call again"
		}
	}
	out.Message += "; " + advice
	out.Code, out.Retryable, out.Err = fault.NeedsUser, false, errors.Join(cause, out.Err)
	return out
}
