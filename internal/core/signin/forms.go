package signin

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/bowmark/bowmark/internal/document/loginform"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Requester is the part of a bowmark.Call that a sign-in uses.
type Requester interface {
	Do(ctx context.Context, req reach.Request) (*reach.Response, error)
	SignInCode(ctx context.Context) (string, error)
}

// FillForms signs in through plain HTML forms: one, or one each for the user's
// name, the password and a code.
func FillForms(ctx context.Context, call Requester, login reach.Login, page string) error {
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
			return fault.New(fault.NeedsUser, "%s has no plain sign-in form, so %w", res.URL.Host, ErrUnjudged)
		case form == nil || form.Action == nil:
			return err
		case slices.Contains(sent, asked(form)):
			return fault.New(fault.NeedsUser, "the site asked for the %s again", asked(form))
		case !slices.Contains(login.Origins, custody.Origin(form.Action)):
			return fault.New(fault.NeedsUser, "the sign-in form goes to %s, which the login is not bound to, so %w",
				custody.Origin(form.Action), ErrUnjudged)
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

func submit(ctx context.Context, call Requester, login reach.Login, form *loginform.Form, page *url.URL) (*reach.Response, error) {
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
		Header: http.Header{
			"Content-Type": {"application/x-www-form-urlencoded"}, "Origin": {custody.Origin(page)}, "Referer": {page.String()},
		},
	})
}
