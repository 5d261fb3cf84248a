package learned

import (
	"context"
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/replay"
)

// Credentials are what a site's sign-in needs.
type Credentials struct {
	Username, Password string
	// Code, if set, is asked for a one-time code when the site wants one.
	Code func(context.Context) (string, error)
}

// String keeps the password out of logs.
func (c Credentials) String() string { return c.Username + ":***" }

type credentialsKey struct{ host string }

// SignInPage returns where a person signs in, or "" if the recordings had no sign-in.
func (s *Site) SignInPage() string {
	if s.recipe.SignIn == nil {
		return ""
	}
	return s.recipe.SignIn.Page
}

// WithCredentials returns a context in which a call to this site's host that
// meets the login wall signs in once, and starts again.
func (s *Site) WithCredentials(ctx context.Context, c Credentials) context.Context {
	return context.WithValue(ctx, credentialsKey{s.Host()}, c)
}

// SignIn runs the sign-in part of the recipe in the [bowmark.Session] bound to
// ctx, whose later calls are then signed in. If the site refuses, the error is needs_user.
func (s *Site) SignIn(ctx context.Context, c Credentials) error {
	_, err := bowmark.Define(bowmark.Def[struct{}, struct{}]{
		Path: "learned." + s.Name() + ".signIn", Writes: true, Stateful: true,
		Run: func(ctx context.Context, call *bowmark.Call, _ struct{}) (*struct{}, error) {
			if err := replay.SignIn(ctx, call, s.recipe, replay.Credentials(c)); err != nil {
				return nil, err
			}
			return &struct{}{}, nil
		},
	}).Call(ctx, struct{}{})
	return err
}

// signIn declares the recipe's sign-in part, for calls that name a saved login.
func (s *Site) signIn() *bowmark.SignIn {
	part := s.recipe.SignIn
	if part == nil {
		return nil
	}
	declared := &bowmark.SignIn{Page: part.Page}
	for _, step := range slices.Concat(part.Steps, s.recipe.Steps) {
		declared.Origins = append(declared.Origins, step.Origin)
	}
	if len(part.Steps) > 0 {
		declared.Run = func(ctx context.Context, call *bowmark.Call, login bowmark.Login) error {
			return replay.SignIn(ctx, call, s.recipe, replay.Credentials{Username: login.Username, Password: login.Password, Code: call.Code})
		}
	}
	return declared
}
