package learned

import (
	"context"
	"net/url"
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/internal/learn/compile"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/replay"
)

// SignInPage returns where a person signs in, or "" if the recordings had no sign-in.
func (s *Site) SignInPage() string {
	if s.recipe.SignIn == nil {
		return ""
	}
	return s.recipe.SignIn.Page
}

// unitOf is the unit of a call that signs in as r does.
func unitOf(r *recipe.Recipe) bowmark.Unit {
	return bowmark.Unit{Origin: r.Site, SignIn: (&Site{recipe: r}).signIn()}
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
	declared.Run = func(ctx context.Context, call *bowmark.Call, login bowmark.Login) error {
		return replay.SignIn(ctx, call, s.recipe, login)
	}
	return declared
}

// savedLogins returns those of the client's logins that are bound to an origin of the recordings.
func savedLogins(ctx context.Context, recordings []compile.Recording) ([]compile.Login, error) {
	client, err := bowmark.ClientFrom(ctx)
	if err != nil || client.Secrets() == nil {
		return nil, err
	}
	origins := map[string]bool{}
	for _, r := range recordings {
		for _, e := range r.Log.Entries {
			if u, err := url.Parse(e.Request.URL); err == nil {
				origins[custody.Origin(u)] = true
			}
		}
	}
	all, _, err := signin.New(client.Secrets()).All(ctx)
	var logins []compile.Login
	for _, l := range all {
		if l.Password != "" && slices.ContainsFunc(l.Origins, func(origin string) bool { return origins[origin] }) {
			logins = append(logins, compile.Login{Username: l.Username, Password: l.Password})
		}
	}
	return logins, err
}
