package signin

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/core/totp"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// signIn returns the sign-in of the call's site, or else that of the form at page.
func (c Call) signIn(guard *custody.Guard, page string) SignIn {
	return func(ctx context.Context, login reach.Login) (state reach.State, refused bool, err error) {
		a := &Account{Login: login, Visit: c.Reach.NewVisit(), guard: guard, signingIn: true}
		Guard(guard, login, reach.State{})
		w := &custody.Watch{Guard: guard}
		defer func() {
			if p := recover(); p != nil {
				err = fault.New(fault.Internal, "the sign-in of %s panicked: %v; this is a bug in it", c.Path, p)
			}
			unjudged := errors.Is(err, ErrUnjudged) || errors.Is(err, ErrInconclusive)
			refused, err = judgeSignIn(withoutSecrets(guard, err), w.Seen().SentSecret, unjudged)
		}()
		// A sign-in is safe to do again, so it is not among a durable run's effects.
		ctx = callctx.With(a.Visit.Bind(ctx), func(s *callctx.State) { s.Watch, s.Journal = w, nil })
		err = c.Function.SignIn(ctx, a, page)
		return a.Visit.State(), false, err
	}
}

// judgeSignIn reports whether err counts as a wrong password. Any lasting failure
// after the password was sent does: a second guess could lock the account.
func judgeSignIn(err error, sent, unjudged bool) (refused bool, _ error) {
	if err == nil {
		return false, nil
	}
	e := fault.From(err)
	if e.Code == fault.OutcomeUnknown { // the caller's own request was not sent
		return false, fault.New(fault.Unreachable, "the sign-in got no answer; try again")
	}
	_, botWall := errors.AsType[*reach.Wall](err)
	passing := e.Retryable || botWall || unjudged || e.Code == fault.Closed || e.Code == fault.Canceled || e.Code == fault.ForbiddenAddress
	return !passing && (sent || e.Code == fault.NeedsUser), e
}

// Code returns a one-time code: the login's TOTP code if it has that key, and else the one that ask gives. ask may be nil.
func (a *Account) Code(ctx context.Context, ask func(ctx context.Context, login string) (string, error)) (code string, err error) {
	switch key, noKey := totp.Parse(a.Login.TOTP); {
	case noKey == nil:
		code = key.Code(time.Now())
	case ask == nil:
		return "", fault.New(fault.NeedsUser,
			"the site asks for a code, and with no TOTP key in the login and no Config.SignInCode, %w", ErrUnjudged)
	default:
		if code, err = ask(ctx, a.Login.Name); err != nil {
			return "", fault.New(fault.NeedsUser, "no code came (%w), so %w", err, ErrUnjudged)
		}
	}
	code = strings.TrimSpace(code)
	a.guard.Bind(a.Login.Origins, code)
	return code, nil
}
