package recorder

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

//go:embed signin.js
var signInScript string

// The waits of a sign-in: for its form to appear, for the page to move on from it, and between looks.
const (
	formWait   = 15 * time.Second
	answerWait = 8 * time.Second
	lookEvery  = 150 * time.Millisecond
)

// SignIn fills in and submits the forms at page with the call's login: one, or one each for the name,
// the password and a code. The password is submitted once. It returns nil when no form is left.
func (s *Session) SignIn(ctx context.Context, call *bowmark.Call, page string) error {
	if err := s.Do(ctx, recipe.Action{Do: "open", Value: page}, nil); err != nil {
		return err
	}
	form := s.awaitFields(ctx, fields{}, answerWait/4)
	if form == (fields{}) {
		s.script(ctx, "openForm")
		form = s.awaitFields(ctx, fields{}, formWait)
	}
	sentPassword := false
	for range 3 {
		if form == (fields{}) || form.Password != "" && sentPassword {
			break
		}
		if err := s.fillLogin(ctx, call, form); err != nil {
			return err
		}
		before := len(s.Entries())
		next, err := s.submit(ctx, form)
		if err != nil {
			return err
		}
		sentPassword = sentPassword || form.Password != ""
		if next == form || next.Password != "" && sentPassword {
			return s.stillAsked(ctx, s.Entries()[before:])
		}
		if next == (fields{}) && !sentPassword {
			next = s.awaitFields(ctx, fields{}, answerWait)
		}
		form = next
	}
	if !sentPassword || form != (fields{}) {
		return fault.New(fault.NeedsUser, "%s shows no sign-in form that can be filled in, so %w", page, signin.ErrUnjudged)
	}
	return nil
}

// submit sends a form, and returns the fields that the page shows then.
func (s *Session) submit(ctx context.Context, form fields) (fields, error) {
	last := slices.DeleteFunc([]string{form.Code, form.Password, form.Username}, func(target string) bool { return target == "" })[0]
	before := len(s.Entries())
	if err := s.Do(ctx, recipe.Action{Do: "press", Target: last, Value: "Enter"}, nil); err != nil {
		return form, err
	}
	if len(s.Entries()) == before && s.awaitFields(ctx, form, time.Second) == form && len(s.Entries()) == before {
		s.script(ctx, "pressButton")
	}
	s.awaitFields(ctx, form, answerWait)
	// Between two pages there are no fields either.
	if err := s.Settle(ctx); err != nil {
		return form, fault.From(err)
	}
	return s.awaitFields(ctx, form, 0), nil
}

// awaitFields returns the page's sign-in fields once they are other than old, or after limit.
func (s *Session) awaitFields(ctx context.Context, old fields, limit time.Duration) fields {
	for end := time.Now().Add(limit); ; {
		var found fields
		raw, err := s.Eval(ctx, findFields)
		if err != nil || json.Unmarshal(raw, &found) != nil {
			found = old // the page is being replaced
		}
		if found != old || time.Now().After(end) {
			return found
		}
		select {
		case <-time.After(lookEvery):
		case <-ctx.Done():
			return old
		}
	}
}

func (s *Session) script(ctx context.Context, name string) bool {
	raw, err := s.Eval(ctx, "("+signInScript+")."+name+"()")
	return err == nil && string(raw) == "true"
}

// stillAsked explains a form that is still there after it was submitted, and the requests since.
func (s *Session) stillAsked(ctx context.Context, since []*har.Entry) error {
	failed := slices.ContainsFunc(since, func(e *har.Entry) bool {
		return e.Response.Status >= http.StatusInternalServerError || e.Response.Status == http.StatusTooManyRequests
	})
	switch {
	case ctx.Err() != nil:
		return fault.From(ctx.Err())
	case len(since) == 0:
		return fault.New(fault.NeedsUser, "the sign-in form sent nothing, so %w", signin.ErrUnjudged)
	case failed || s.script(ctx, "hasPuzzle"):
		e := fault.New(fault.NeedsUser, "the site failed, or showed a puzzle, when the sign-in form was sent")
		e.Err = errors.Join(e.Err, signin.ErrInconclusive)
		return e
	}
	said := "it asked again"
	if shown, err := s.Shown(ctx); err == nil && shown.Message() != "" {
		said = shown.Message()
	}
	return fault.New(fault.NeedsUser, "the site did not accept the sign-in in a browser (%s); check the credentials", said)
}
