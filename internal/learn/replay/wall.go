package replay

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach/fault"
)

func (r *run) needsUser(a *response.Answer) error {
	where := r.recipe.Site
	if r.recipe.SignIn != nil {
		where = r.recipe.SignIn.Page
	}
	e := fault.New(fault.NeedsUser, "the site wants a sign-in; sign in at %s and call again", where)
	if a != nil && a.Status == http.StatusForbidden {
		e.Err, e.Message = errForbidden, fmt.Sprintf("the site forbids the request (%s); sign in at %s, as someone who may do this",
			cmp.Or(a.Message(), "HTTP 403"), where)
	}
	return e
}

// isLoginWall reports whether the site asks for a sign-in in place of answering.
func (r *run) isLoginWall(s *recipe.Step, a *response.Answer) bool {
	signingIn := r.recipe.SignIn != nil && slices.Contains(r.recipe.SignIn.Steps, s)
	switch {
	case a.Status == http.StatusUnauthorized || a.Status == http.StatusForbidden:
		return !slices.Contains(s.Check.Status, a.Status)
	case !s.Check.LoginForm && (a.HasLoginForm() || !signingIn && a.AtSignIn() && a.URL.Path != s.Path):
		return true
	}
	// A page may show a stranger less, and no wall.
	return r.recipe.SignIn != nil && !signingIn && s.Check.Kind == recipe.KindHTML && !s.Check.SignInLink && a.HasSignInLink()
}
