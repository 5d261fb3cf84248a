package replay

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/base/redact"
	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/internal/document/loginform"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// keptPrefix marks the tokens of a sign-in in a visit's storage, where they
// are kept and restored along with its cookies.
const keptPrefix = "bowmark:"

// SignIn signs in on the call's cookies: by the recipe's requests or, where there are none or they
// fail without the site blaming the credentials, in a browser. No error repeats a credential.
func SignIn(ctx context.Context, call *bowmark.Call, rec *recipe.Recipe, login bowmark.Login) error {
	r := &run{call: call, recipe: rec, mask: response.NewMask(login.Username), vars: map[string]string{
		recipe.Username: login.Username, recipe.Password: login.Password, recipe.Credentials: login.Username + ":" + login.Password,
	}}
	e := fault.From(r.signIn(ctx))
	if e == nil {
		r.keep()
		return nil
	}
	e.Message = redact.New("***", login.Password, r.vars[recipe.Code]).Replace(e.Message)
	return e
}

func (r *run) signIn(ctx context.Context) error {
	part := r.recipe.SignIn
	why := "because of " + strings.Join(part.Unexplained, "; ")
	var sent *response.Answer
	if len(part.Steps) == 0 && !part.NeedsBrowser() {
		if tried, err := r.signInPlainly(ctx); tried {
			return err
		}
		why = "since it leads to no plain form"
	}
	if len(part.Steps) > 0 {
		var err error
		sent, err = r.signInOverHTTP(ctx)
		e := fault.From(err)
		switch {
		case e == nil ||
			!slices.Contains([]fault.Code{fault.NeedsUser, Refused, fault.OutcomeUnknown, fault.SiteChanged, fault.NotFound}, e.Code):
			return err
		case errors.Is(err, signin.ErrUnjudged) || sent == nil && e.Code == fault.OutcomeUnknown:
			return err
		case sent != nil && blamesCredentials(sent):
			return fault.New(fault.NeedsUser, "the site did not accept the sign-in (%s); check the credentials, or sign in at %s",
				cmp.Or(sent.Message(), "it asked again"), part.Page)
		case sent != nil:
			why = "since the site did not accept the recorded requests (" + cmp.Or(sent.Message(), "it gave no reason") + ")"
		default:
			why = "since " + e.Message
		}
	}
	err := r.signInByBrowser(ctx)
	if fault.CodeOf(err) != fault.NoBrowser {
		return err
	}
	e := fault.New(fault.NeedsUser, "a browser or a person must sign in at %s, %s; %s", part.Page, why, fault.From(err).Message)
	e.Err = signin.ErrUnjudged
	if sent != nil {
		e.Err = signin.ErrInconclusive
	}
	return e
}

// signInPlainly answers what needs no script, at the sign-in's page or behind its link: a form, or Basic authentication.
func (r *run) signInPlainly(ctx context.Context) (tried bool, err error) {
	login, err := r.call.Login()
	if err != nil {
		return true, err
	}
	req := reach.Request{URL: r.recipe.SignIn.Page}
	for range 2 {
		res, err := r.call.Do(ctx, req)
		if res == nil {
			return true, err
		}
		if header := BasicFor(res, login); header != "" {
			if res, err = r.call.Do(ctx, reach.Request{URL: res.URL.String(), Header: http.Header{"Authorization": {header}}}); res != nil &&
				res.Status == http.StatusUnauthorized {
				err = fault.New(fault.NeedsUser, "the site did not accept the sign-in (HTTP 401); check the credentials")
			}
			return true, err
		}
		if form := loginform.Find(res.Body, res.URL); form != nil && form.Action != nil {
			return true, signin.FillForms(ctx, r.call, login, req.URL)
		}
		a := response.New(res.URL, res.Status, res.Header, res.Body)
		href, found := a.SignInLink()
		if !found || a.Resolve(href) == nil {
			break
		}
		req.URL = a.Resolve(href).String()
	}
	return false, nil
}

// BasicFor returns the Authorization header that an answer asks of a login of its origin, or "".
func BasicFor(res *reach.Response, login bowmark.Login) string {
	if res.Status != http.StatusUnauthorized || !strings.HasPrefix(strings.ToLower(res.Header.Get("WWW-Authenticate")), "basic") ||
		login.Password == "" || !slices.Contains(login.Origins, custody.Origin(res.URL)) {
		return ""
	}
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(login.Username+":"+login.Password))
}

var aboutCredentials = regexp.MustCompile(
	`(?i)pass(word|wort|phrase)|mot de passe|contraseña|senha|wachtwoord|пароль|密码|パスワード|credential|invalid.(grant|login|user)`)

// blamesCredentials reports whether the site said that the name or the password is wrong, and not just no.
func blamesCredentials(a *response.Answer) bool {
	return a.Status == http.StatusUnauthorized || aboutCredentials.MatchString(a.Message()) &&
		(a.Kind == recipe.KindJSON || len(a.Alarms(response.Mask{})) > 0)
}

// signInOverHTTP sends each step once. If one with a credential fails, it returns its answer.
func (r *run) signInOverHTTP(ctx context.Context) (failed *response.Answer, err error) {
	confirmed := false
	for _, s := range r.recipe.SignIn.Steps {
		if slices.Contains(recipe.Variables(s.Templates()...), recipe.Code) {
			r.vars[recipe.Code], err = r.call.SignInCode(ctx)
			if err != nil {
				return nil, err
			}
		}
		a, _, err := r.ask(ctx, s)
		if err == nil {
			err = r.take(s, a)
		}
		if err != nil && s.Write {
			return a, err
		} else if err != nil {
			return nil, err
		}
		leftForm := a.Redirected && !a.AtSignIn() && !a.HasLoginForm() && !a.HasSignInLink() && len(a.Lines()) > 0
		confirmed = s.Write && (len(s.Take) > 0 || len(s.Check.Equals) > 0 || leftForm || s.ForCookies && a.Status == http.StatusOK)
	}
	if confirmed {
		signin.Confirm(ctx)
	}
	return nil, nil
}

// keep stores the values of the sign-in that the task needs.
func (r *run) keep() {
	state := r.call.Visit().State()
	items := state.Storage[r.recipe.Site]
	if items == nil {
		items = map[string]string{}
	}
	for _, made := range r.recipe.Made {
		if value, ok := r.vars[made.Kept]; ok {
			items[keptPrefix+made.Kept] = value
			state.Storage[r.recipe.Site] = items
		}
	}
	state.Cookies = nil
	r.call.Visit().Restore(state)
}

// maybeSignedOut marks the failure of a read for which a session that has ended would account,
// since some sites show a stranger no wall but break.
func (r *run) maybeSignedOut(err error) error {
	e, part := fault.From(err), r.recipe.SignIn
	if e == nil || part == nil || r.recipe.Writes || r.recipe.Version == 1 || r.req.Resume != "" || r.req.SessionWorks ||
		!r.broke && e.Code != fault.SiteChanged {
		return err
	}
	for _, s := range part.Steps {
		if slices.Contains(recipe.Variables(s.Templates()...), recipe.Code) {
			return err // it is not worth asking for a code
		}
	}
	if _, none := r.call.Login(); none != nil {
		return fault.New(fault.NeedsUser, "the task was recorded signed in, and with no login it failed (%s)", e.Message)
	}
	e.Err = errors.Join(e.Err, signin.ErrMaybeSignedOut)
	return e
}

// sessionLacks is the error for a value that the session has not, as when another recipe signed in.
// The site has not been asked, so it says nothing of the password.
func (r *run) sessionLacks() error {
	e := fault.From(r.needsUser(nil))
	e.Err = signin.ErrMaybeSignedOut
	return e
}
