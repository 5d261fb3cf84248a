package bowmark

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// account is a login as one run of a function has it.
type account struct {
	login Login
	guard *custody.Guard
	visit *reach.Visit
	kept  *signin.Session // what visit began with
	// signingIn is set for the sign-in itself, and the functions that it calls.
	signingIn bool
}

// errand is one call, with the sign-in that it may take.
type errand struct {
	b            binding
	path, origin string
	site         *SignIn // or nil
	pace         reach.Pace
	nested       bool
	attempt      func(context.Context, binding) error
}

// loginName returns the login that calls under ctx name, or "".
func (b binding) loginName(ctx context.Context) string {
	if name := callctx.Of(ctx).Login; name != nil {
		return *name
	}
	if b.session != nil {
		return b.session.login
	}
	return ""
}

func (e errand) run(ctx context.Context) error {
	if a := e.b.account; a != nil && a.signingIn {
		return e.attempt(ctx, e.b)
	}
	e.b.account = nil
	login, err := e.choose(ctx)
	if err != nil {
		return err
	}
	if login != nil {
		return e.as(ctx, *login)
	}
	err = e.attempt(ctx, e.b)
	at := e.stoppedBy(ctx, err)
	// A function that declares no site has only now shown where it goes. A bare 403
	// is worth a saved login, though not a person's time.
	if s, ok := errors.AsType[*stop](err); ok && callctx.Of(ctx).Attendant != nil && e.site == nil && !s.seen.Wrote &&
		(at != nil || (s.seen.Forbidden && fault.CodeOf(err) == fault.Blocked)) {
		if login, err := e.b.client.logins.Only(ctx, cmp.Or(at, s).origin()); err != nil {
			return err
		} else if login != nil {
			return e.as(ctx, *login)
		}
	}
	if at == nil {
		return err
	}
	return e.need(err, at, nil)
}

// choose returns the login that the call begins with, or nil.
func (e errand) choose(ctx context.Context) (*Login, error) {
	keeper, name := e.b.client.logins, e.b.loginName(ctx)
	origins := e.origins()
	if name == "" {
		if callctx.Of(ctx).Attendant == nil || len(origins) == 0 {
			return nil, nil
		}
		return keeper.Only(ctx, origins[0])
	}
	login, err := keeper.Login(ctx, name)
	switch {
	case fault.CodeOf(err) == fault.NotFound && e.site != nil:
		return nil, e.need(fault.New(fault.NeedsUser, "no login is saved as %q", name), new(stop), &Login{Name: name})
	case fault.CodeOf(err) == fault.NotFound:
		return nil, fault.Argument("connection", "%s", fault.From(err).Message)
	case err != nil:
		return nil, err
	case e.site == nil || slices.ContainsFunc(origins, func(o string) bool { return slices.Contains(login.Origins, o) }):
		return &login, nil
	case e.nested: // another site of the same fan-out
		return nil, nil
	}
	return nil, fault.Argument("connection", "the login %q is bound to %v, and %s signs in at %v; name a login of that site", name, login.Origins, e.path, origins)
}

// as makes the call with login, and signs in at most once.
func (e errand) as(ctx context.Context, login Login) error {
	keeper, guard := e.b.client.logins, new(custody.Guard)
	ctx = WithLogin(ctx, login.Name)
	kept, err := keeper.Session(ctx, login.Name)
	if err != nil {
		return err
	}
	at := new(stop)
	renewed := e.site != nil && login.Password != "" && kept.Status() != signin.Active && kept.Refused == ""
	if renewed {
		kept, err = keeper.Renew(ctx, login.Name, kept, false, e.signIn(guard, e.site.Page))
	}
	for err == nil {
		err = e.attemptAs(ctx, login, guard, kept)
		if at = e.stoppedBy(ctx, err); at == nil {
			return err
		}
		if at.puzzle || (e.site == nil && !slices.Contains(login.Origins, at.origin())) {
			return e.need(err, at, &login)
		}
		if renewed || at.seen.Wrote {
			return e.walled(ctx, err, at, login, kept)
		}
		renewed = true
		kept, err = keeper.Renew(ctx, login.Name, kept, true, e.signIn(guard, e.page(at)))
	}
	if code := fault.CodeOf(err); code == fault.NeedsUser || code == fault.Blocked {
		return e.need(fault.New(fault.NeedsUser, "%s", fault.From(err).Message), at, &login)
	}
	return err
}

// walled ends a call that may not sign in again.
func (e errand) walled(ctx context.Context, err error, at *stop, login Login, kept *signin.Session) error {
	if err := e.b.client.logins.Walled(ctx, login.Name, kept); err != nil {
		return err
	}
	if !at.seen.Wrote {
		err = fault.New(fault.NeedsUser, "%s, though the login %q has just signed in", fault.From(err).Message, login.Name)
	}
	return e.need(err, at, &login)
}

// keepTime is how long a finished call waits to store what its session became.
const keepTime = 3 * time.Second

// attemptAs runs the function once, on a visit of its own, so that the login's
// cookies reach no call of the session that does not name it.
func (e errand) attemptAs(ctx context.Context, login Login, guard *custody.Guard, kept *signin.Session) error {
	b := e.b
	b.account = &account{login: login, guard: guard, kept: kept, visit: b.client.reach.NewVisit()}
	var before reach.State
	if b.session != nil {
		before = b.session.visit.State()
	}
	b.account.visit.Restore(before)
	b.account.visit.Restore(kept.State())
	signin.Guard(guard, login, kept.State())

	err := e.attempt(ctx, b)
	if fault.CodeOf(err) == fault.NeedsUser {
		return err
	}
	own, rest := kept.Split(b.account.visit.State())
	if b.session != nil {
		b.session.visit.Restore(signin.Changes(before, rest))
	}
	if s, ok := errors.AsType[*stop](err); err == nil || (ok && s.seen.Answered) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), keepTime)
		defer cancel()
		_ = b.client.logins.Worked(ctx, login, kept, own) // the answer stands, and at worst a later call signs in
	}
	return err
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
	origin, _ := signin.ParseOrigin(s.seen.Page) // it is empty if nothing was asked for
	return origin
}

// stoppedBy returns where err met a wall that a login or a person could pass, or nil.
func (e errand) stoppedBy(ctx context.Context, err error) *stop {
	found, watched := errors.AsType[*stop](err)
	if _, told := errors.AsType[*Need](err); !watched || told {
		return nil
	}
	s, attendant := *found, callctx.Of(ctx).Attendant
	if s.seen.Page == "" && e.origin != "" { // it went by a browser of its own
		s.seen.Page = e.origin + "/"
	}
	wall, isBot := errors.AsType[*reach.Wall](err)
	code, kind := fault.CodeOf(err), "login"
	if isBot = isBot && (code == fault.Blocked || code == fault.NoBrowser); isBot {
		kind = wall.Vendor + " " + string(wall.Kind)
	} else if code != fault.NeedsUser {
		return nil
	}
	if attendant != nil && attendant.Met != nil && s.origin() != "" {
		attendant.Met(s.origin(), kind)
	}
	// One site's puzzle does not hold up a fan-out.
	c := e.b.client
	s.puzzle = isBot && wall.Kind == reach.Puzzle && attendant != nil && !e.nested && c.cfg.Secrets != nil && c.reach.BrowserAvailable() == nil
	if isBot && !s.puzzle {
		return nil
	}
	return &s
}

// page returns where a sign-in begins, or a puzzle is.
func (e errand) page(at *stop) string {
	if e.site != nil && !at.puzzle {
		return cmp.Or(e.site.Page, at.seen.Page)
	}
	return at.seen.Page
}

// need returns err as the error that asks for a person.
func (e errand) need(err error, at *stop, tried *Login) error {
	out := fault.From(err)
	if at.seen.Wrote && !at.puzzle {
		return fault.New(fault.OutcomeUnknown, "the site asked for a sign-in after a write had been sent (%s); check on the site before you send it again", out.Message)
	}
	n := &Need{Puzzle: at.puzzle, URL: e.page(at), Origins: e.origins()}
	if n.URL == "" || at.seen.Wrote {
		return out
	}
	if origin, err := signin.ParseOrigin(n.URL); err == nil && !slices.Contains(n.Origins, origin) {
		n.Origins = append(n.Origins, origin)
	}
	if len(n.Origins) == 0 {
		return out
	}
	command := "bowmark login " + n.Origins[0]
	if tried != nil && (tried.Origins == nil || slices.Contains(tried.Origins, n.Origins[0])) {
		if n.Login = tried.Name; n.Login != signin.NameFor(n.Origins[0]) {
			command += " --login " + n.Login
		}
	}
	if at.puzzle {
		out.Message = signin.NameFor(n.Origins[0]) + " shows a puzzle that only a person can pass; run `" + command + "`"
	} else {
		out.Message += "; run `" + command + "`, or in Go save a login (Client.SaveLogin) and name it (bowmark.WithLogin)"
	}
	out.Code, out.Retryable, out.Err = fault.NeedsUser, false, errors.Join(n, out.Err)
	return out
}

// origins lists those of a site that has accounts, its own first.
func (e errand) origins() (origins []string) {
	if e.site == nil {
		return nil
	}
	for _, site := range append([]string{e.origin, e.site.Page}, e.site.Origins...) {
		if origin, err := signin.ParseOrigin(site); err == nil && !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	return origins
}

// watch returns a context that follows one run of a function, if anything could
// come of that, and otherwise ctx and nil.
func (b binding) watch(ctx context.Context, site *SignIn, writes bool) (context.Context, *custody.Watch) {
	outer := callctx.Of(ctx).Watch
	if b.account != nil && b.account.signingIn {
		return ctx, nil // the sign-in's own watch goes on
	}
	if b.account == nil && site == nil && outer == nil && callctx.Of(ctx).Attendant == nil {
		return ctx, nil
	}
	w := &custody.Watch{Guard: callctx.Of(ctx).Guard(), Detect: b.account != nil || site != nil, Writes: writes}
	if b.account != nil {
		w.Guard = b.account.guard
	}
	if site != nil {
		w.SignInPage, _ = url.Parse(site.Page) // without it, other signs tell a wall
	}
	return callctx.WithWatch(ctx, w), w
}
