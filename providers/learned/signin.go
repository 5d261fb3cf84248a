package learned

import (
	"context"
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/learn/replay"
)

// SignInPage returns where a person signs in, or "" if the recordings had no sign-in.
func (s *Site) SignInPage() string {
	if s.recipe.SignIn == nil {
		return ""
	}
	return s.recipe.SignIn.Page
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
			return replay.SignIn(ctx, call, s.recipe, replay.Credentials{Username: login.Username, Password: login.Password, Code: call.SignInCode})
		}
	}
	return declared
}
