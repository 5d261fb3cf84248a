package bowmark

import (
	"context"
	"errors"

	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
)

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

// runWithLogin has req answered in this process, with the sign-in that it may take.
func (f *Func[Req, Res]) runWithLogin(ctx context.Context, b binding, req Req, step *Step) (res *Res, err error) {
	unit := &f.def.Unit
	attempt := func(ctx context.Context, b binding) (err error) {
		res, err = f.runLocal(ctx, b, req, step)
		return err
	}
	call := signin.Call{
		Function: loginFunction{b, unit, attempt}, Path: f.def.Path, Origin: unit.Origin, Site: unit.SignIn.site(),
		Nested: step.Parent != "", Outer: b.account,
		Keeper: b.client.logins, Reach: b.client.reach, LoginName: b.loginName(ctx),
	}
	if b.session != nil {
		call.Session = b.session.visit
	}
	err = call.Run(ctx)
	return res, err
}

func (s *SignIn) site() *signin.Site {
	if s == nil {
		return nil
	}
	return &signin.Site{Page: s.Page, Origins: s.Origins}
}

// loginFunction is a function as package signin runs it.
type loginFunction struct {
	binding binding
	unit    *Unit
	attempt func(context.Context, binding) error
}

func (f loginFunction) Attempt(ctx context.Context, a *signin.Account) error {
	f.binding.account = a
	return f.attempt(ctx, f.binding)
}

func (f loginFunction) SignIn(ctx context.Context, a *signin.Account, page string) error {
	client := f.binding.client
	ctx = binding{client: client, account: a}.bind(ctx)
	// As a write, a password is sent at most once.
	call := &Call{client: client, visit: a.Visit, account: a, writes: true, pace: f.unit.Pace}
	if site := f.unit.SignIn; site != nil && site.Run != nil {
		return site.Run(ctx, call, a.Login)
	}
	return signin.FillForms(ctx, call, a.Login, page)
}

func (loginFunction) NeedError(n signin.Need) error { return (*Need)(&n) }

func (loginFunction) HasNeed(err error) bool {
	_, ok := errors.AsType[*Need](err)
	return ok
}
