package bowmark

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/internal/core/totp"
	"github.com/bowmark/bowmark/internal/document/loginform"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// errUnjudged is in the chain of a sign-in that stopped through no fault of the password.
var errUnjudged = errors.New("only a person can go on")

// signIn returns the sign-in of the errand's site, or else that of the form at page.
func (e errand) signIn(guard *custody.Guard, page string) signin.SignIn {
	run := func(ctx context.Context, call *Call, login Login) error { return fillForms(ctx, call, login, page) }
	if e.site != nil && e.site.Run != nil {
		run = e.site.Run
	}
	return func(ctx context.Context, login Login) (state reach.State, refused bool, err error) {
		c := e.b.client
		a := &account{login: login, guard: guard, visit: c.reach.NewVisit(), signingIn: true}
		signin.Guard(guard, login, reach.State{})
		w := &custody.Watch{Guard: guard}
		ctx = binding{client: c, account: a}.bind(callctx.WithWatch(a.visit.Bind(ctx), w))
		defer func() {
			if p := recover(); p != nil {
				err = fault.New(fault.Internal, "the sign-in of %s panicked: %v; this is a bug in it", e.path, p)
			}
			refused, err = judgeSignIn(withoutSecrets(guard, err), w.Seen().SentSecret, errors.Is(err, errUnjudged))
		}()
		// As a write, a password is sent at most once.
		// But a sign-in is not among a durable run's effects: it is safe to do again.
		err = run(callctx.WithJournal(ctx, nil), &Call{client: c, visit: a.visit, account: a, writes: true, pace: e.pace}, login)
		return a.visit.State(), false, err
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

// SignInCode returns a one-time code for a sign-in: the login's TOTP code if it has
// that key, and else the one that [Config.SignInCode] gives. Call it after the
// request that makes the site send one.
func (c *Call) SignInCode(ctx context.Context) (code string, err error) {
	login, err := c.Login()
	if err != nil {
		return "", err
	}
	key, noKey := totp.Parse(login.TOTP)
	switch ask := c.client.cfg.SignInCode; {
	case noKey == nil:
		code = key.Code(time.Now())
	case ask == nil:
		return "", fault.New(fault.NeedsUser, "the site asks for a code, and with no TOTP key in the login and no Config.SignInCode, %w", errUnjudged)
	default:
		if code, err = ask(ctx, login.Name); err != nil {
			return "", fault.New(fault.NeedsUser, "no code came (%w), so %w", err, errUnjudged)
		}
	}
	code = strings.TrimSpace(code)
	c.account.guard.Bind(login.Origins, code)
	return code, nil
}

// fillForms signs in through plain HTML forms: one, or one each for the user's
// name, the password and a code.
func fillForms(ctx context.Context, call *Call, login Login, page string) error {
	var sent []string
	res, err := call.Do(ctx, reach.Request{URL: page})
	if res != nil && res.Wall == nil && loginform.Find(res.Body, res.URL) == nil { // an API's refusal has no form, and the site's front may
		res, err = call.Do(ctx, reach.Request{URL: custody.Origin(res.URL) + "/"})
	}
	for res != nil && (res.Wall == nil || res.Wall.Cleared) {
		form := loginform.Find(res.Body, res.URL)
		switch {
		case form == nil && sent != nil && !slices.Equal(sent, []string{"name"}):
			return err
		case (form == nil || form.Action == nil) && (err == nil || fault.CodeOf(err) == fault.Blocked):
			return fault.New(fault.NeedsUser, "%s has no plain sign-in form, so %w", res.URL.Host, errUnjudged)
		case form == nil || form.Action == nil:
			return err
		case slices.Contains(sent, asked(form)):
			return fault.New(fault.NeedsUser, "the site asked for the %s again", asked(form))
		case !slices.Contains(login.Origins, custody.Origin(form.Action)):
			return fault.New(fault.NeedsUser, "the sign-in form goes to %s, which the login is not bound to, so %w", custody.Origin(form.Action), errUnjudged)
		}
		sent = append(sent, asked(form))
		res, err = submit(ctx, call, login, form, res.URL)
	}
	return err
}

// asked names what a form is for.
func asked(form *loginform.Form) string {
	switch {
	case form.Password != "":
		return "password"
	case form.Code != "":
		return "code"
	}
	return "name"
}

func submit(ctx context.Context, call *Call, login Login, form *loginform.Form, page *url.URL) (*reach.Response, error) {
	values := map[string]string{form.Username: login.Username, form.Password: login.Password}
	// Beside a password, a code's field is for those accounts that have a key.
	if form.Code != "" && (form.Password == "" || login.TOTP != "") {
		code, err := call.SignInCode(ctx)
		if err != nil {
			return nil, err
		}
		values[form.Code] = code
	}
	for name, value := range values {
		if name != "" {
			form.Values.Set(name, value)
		}
	}
	return call.Do(ctx, reach.Request{
		URL: form.Action.String(), Body: []byte(form.Values.Encode()),
		Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Origin": {custody.Origin(page)}, "Referer": {page.String()}},
	})
}
