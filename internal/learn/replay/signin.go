package replay

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/base/redact"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach/fault"
)

// keptPrefix marks the tokens of a sign-in in a visit's storage, where they
// are kept and restored along with its cookies.
const keptPrefix = "bowmark:"

// Credentials are what a sign-in needs.
type Credentials struct {
	Username, Password string
	// Code is asked for a one-time code when the site wants one.
	Code func(context.Context) (string, error)
}

// SignIn runs the sign-in part of a recipe on the call's cookies. No request
// with a credential is sent twice, and no error repeats one.
func SignIn(ctx context.Context, call *bowmark.Call, rec *recipe.Recipe, c Credentials) error {
	switch {
	case rec.SignIn == nil:
		return fault.New(fault.NeedsUser, "no sign-in was recorded for %s; record the task again, from signed out", rec.Name)
	case len(rec.SignIn.Steps) == 0:
		return fault.New(fault.NeedsUser, "a person must sign in at %s, because of %s", rec.SignIn.Page, strings.Join(rec.SignIn.Unexplained, "; "))
	}
	r := &run{call: call, recipe: rec, mask: response.NewMask(c.Username), vars: map[string]string{recipe.Username: c.Username, recipe.Password: c.Password}}
	err := r.signIn(ctx, c)
	if err == nil {
		r.keep()
		return nil
	}
	e := fault.From(err)
	if sent := r.out.Answer; sent != nil && slices.Contains([]fault.Code{fault.NeedsUser, Refused, fault.OutcomeUnknown}, e.Code) {
		e = fault.New(fault.NeedsUser, "the site did not accept the sign-in (%s); check the credentials, or sign in at %s", cmp.Or(sent.Message(), "it asked again"), rec.SignIn.Page)
	}
	e.Message = redact.New("***", c.Password, r.vars[recipe.Code]).Replace(e.Message)
	return e
}

func (r *run) signIn(ctx context.Context, c Credentials) error {
	for _, s := range r.recipe.SignIn.Steps {
		if slices.Contains(recipe.Variables(s.Templates()...), recipe.Code) {
			if c.Code == nil {
				return fault.New(fault.NeedsUser, "the site wants a one-time code; give one with the credentials")
			}
			code, err := c.Code(ctx)
			if err != nil {
				return err
			}
			r.vars[recipe.Code] = code
		}
		a, _, err := r.ask(ctx, s)
		if err != nil && s.Write {
			r.out.Answer = a
		}
		if err == nil {
			err = r.take(s, a)
		}
		if err != nil {
			return err
		}
	}
	return nil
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
