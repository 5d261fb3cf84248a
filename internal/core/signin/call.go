package signin

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Account is a login as one run of a function has it.
type Account struct {
	Login reach.Login
	Visit *reach.Visit

	guard *custody.Guard
	kept  *Session // what Visit began with
	// signingIn is set for the sign-in itself, and the functions that it calls.
	signingIn bool
}

// Site is where a function's site is signed in to.
type Site struct {
	Page    string
	Origins []string
}

// Function is what the root package does for a [Call].
type Function interface {
	// Attempt runs the function once, with an account or with nil.
	Attempt(ctx context.Context, a *Account) error
	// SignIn signs a in: by the site's own sign-in if it has one, and else through the forms at page.
	SignIn(ctx context.Context, a *Account, page string) error
	// NeedError returns n as the public error type, and HasNeed reports whether err has one of that type.
	NeedError(n Need) error
	HasNeed(err error) bool
}

// Call is one call of a function, with the sign-in that it may take.
type Call struct {
	Function     Function
	Path, Origin string
	Site         *Site // nil if the function declares none
	// Nested reports that another function made the call, and Outer is that one's account, or nil.
	Nested bool
	Outer  *Account

	Keeper *Keeper
	Reach  *reach.Client
	// Session is the visit of the caller's session, or nil.
	Session *reach.Visit
	// LoginName is the login that the caller named, or "".
	LoginName string
}

// Run makes the call: with the login that it names or that the site turns out to need, and signing in at most once.
func (c Call) Run(ctx context.Context) error {
	if c.Outer != nil && c.Outer.signingIn {
		return c.Function.Attempt(ctx, c.Outer)
	}
	login, err := c.choose(ctx)
	if err != nil {
		return err
	}
	if login != nil {
		return c.as(ctx, *login)
	}
	err = c.Function.Attempt(ctx, nil)
	at := c.stoppedBy(ctx, err)
	// A function that declares no site has only now shown where it goes. A bare 403
	// is worth a saved login, though not a person's time.
	if s, ok := errors.AsType[*stop](err); ok && callctx.Of(ctx).Attendant != nil && c.Site == nil && !s.seen.Wrote &&
		(at != nil || (s.seen.Forbidden && fault.CodeOf(err) == fault.Blocked)) {
		if login, err := c.Keeper.Only(ctx, cmp.Or(at, s).origin()); err != nil {
			return err
		} else if login != nil {
			return c.as(ctx, *login)
		}
	}
	if at == nil {
		return err
	}
	return c.need(ctx, err, at, nil)
}

// choose returns the login that the call begins with, or nil.
func (c Call) choose(ctx context.Context) (*reach.Login, error) {
	keeper, name := c.Keeper, c.LoginName
	origins := c.origins()
	if name == "" {
		if callctx.Of(ctx).Attendant == nil || len(origins) == 0 {
			return nil, nil
		}
		return keeper.Only(ctx, origins[0])
	}
	login, err := keeper.Login(ctx, name)
	switch {
	case fault.CodeOf(err) == fault.NotFound && c.Site != nil:
		return nil, c.need(ctx, fault.New(fault.NeedsUser, "no login is saved as %q", name), new(stop), &reach.Login{Name: name})
	case fault.CodeOf(err) == fault.NotFound:
		return nil, fault.Argument("connection", "%s", fault.From(err).Message)
	case err != nil:
		return nil, err
	case c.Site == nil || slices.ContainsFunc(origins, func(o string) bool { return slices.Contains(login.Origins, o) }):
		return &login, nil
	case c.Nested: // another site of the same fan-out
		return nil, nil
	}
	return nil, fault.Argument("connection", "the login %q is bound to %v, and %s signs in at %v; name a login of that site",
		name, login.Origins, c.Path, origins)
}

// as makes the call with login, and signs in at most once.
func (c Call) as(ctx context.Context, login reach.Login) error {
	keeper, guard := c.Keeper, new(custody.Guard)
	ctx = callctx.With(ctx, func(s *callctx.State) { s.Login = &login.Name })
	kept, err := keeper.Session(ctx, login.Name)
	if err != nil {
		return err
	}
	at := new(stop)
	renewed := c.Site != nil && login.Password != "" && kept.Status() != Active && kept.Refused == ""
	if renewed {
		kept, err = keeper.Renew(ctx, login.Name, kept, false, c.signIn(guard, c.Site.Page))
	}
	for err == nil {
		err = c.attemptAs(ctx, login, guard, kept)
		at = c.stoppedBy(ctx, err)
		suspected := errors.Is(err, ErrMaybeSignedOut) && (at == nil || !at.seen.Wrote)
		if suspected && !renewed && login.Password != "" && kept.Refused == "" {
			at, renewed = new(stop), true
			kept, err = keeper.Renew(ctx, login.Name, kept, false, c.signIn(guard, c.page(at)))
			continue
		}
		if at == nil {
			return err
		}
		if suspected || at.puzzle || (c.Site == nil && !slices.Contains(login.Origins, at.origin())) {
			return c.need(ctx, err, at, &login)
		}
		if renewed || at.seen.Wrote {
			return c.walled(ctx, err, at, login, kept)
		}
		renewed = true
		kept, err = keeper.Renew(ctx, login.Name, kept, true, c.signIn(guard, c.page(at)))
	}
	if code := fault.CodeOf(err); code == fault.NeedsUser || code == fault.Blocked {
		return c.need(ctx, fault.New(fault.NeedsUser, "%s", fault.From(err).Message), at, &login)
	}
	return err
}

// walled ends a call that may not sign in again.
func (c Call) walled(ctx context.Context, err error, at *stop, login reach.Login, kept *Session) error {
	if err := c.Keeper.Walled(ctx, login.Name, kept); err != nil {
		return err
	}
	if !at.seen.Wrote {
		err = fault.New(fault.NeedsUser, "%s, though the login %q has just signed in", fault.From(err).Message, login.Name)
	}
	return c.need(ctx, err, at, &login)
}

// keepTime is how long a finished call waits to store what its session became.
const keepTime = 3 * time.Second

// attemptAs runs the function once, on a visit of its own, so that the login's
// cookies reach no call of the session that does not name it.
func (c Call) attemptAs(ctx context.Context, login reach.Login, guard *custody.Guard, kept *Session) error {
	a := &Account{Login: login, Visit: c.Reach.NewVisit(), guard: guard, kept: kept}
	var before reach.State
	if c.Session != nil {
		before = c.Session.State()
	}
	a.Visit.Restore(before)
	a.Visit.Restore(kept.State())
	Guard(guard, login, kept.State())

	err := c.Function.Attempt(ctx, a)
	if fault.CodeOf(err) == fault.NeedsUser {
		return err
	}
	own, rest := kept.Split(a.Visit.State())
	if c.Session != nil {
		c.Session.Restore(Changes(before, rest))
	}
	if s, ok := errors.AsType[*stop](err); err == nil || (ok && s.seen.Answered) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), keepTime)
		defer cancel()
		_ = c.Keeper.Worked(ctx, login, kept, own) // the answer stands, and at worst a later call signs in
	}
	return err
}

// origins lists those of a site that has accounts, its own first.
func (c Call) origins() (origins []string) {
	if c.Site == nil {
		return nil
	}
	for _, site := range append([]string{c.Origin, c.Site.Page}, c.Site.Origins...) {
		if origin, err := ParseOrigin(site); err == nil && !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	return origins
}
