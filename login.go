package bowmark

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Login is one account at one site. Its fields are Name, by which calls know it;
// Origins, the only ones that are sent its secrets; and Username, Password and
// TOTP. However it is printed, only its name shows.
type Login = reach.Login

// SignIn declares how a site is signed in to.
type SignIn struct {
	// Page is the URL at which a person signs in.
	Page string
	// Origins are those, beside the page's, that a login for the site is bound to
	// when a person makes one: its API, its identity provider.
	Origins []string
	// Run signs in with no person, and what it leaves in call's visit is the kept
	// session. If the site turns the login down, it returns a needs_user error,
	// and is not called with that login again. By default, the HTML forms at Page
	// are filled in.
	Run func(ctx context.Context, call *Call, login Login) error `json:"-"`
}

// Need says what a person must do. It is the cause of a needs_user error, where
// [errors.As] finds it.
type Need struct {
	// Puzzle reports a bot wall that needs a person. Otherwise it is a sign-in.
	Puzzle bool
	// URL is where the person begins.
	URL string
	// Origins are those that the site's login should be bound to.
	Origins []string
	// Login is the name of the login that was tried, if one was.
	Login string
}

// Error names the need.
func (n *Need) Error() string {
	if n.Puzzle {
		return "a person must pass a puzzle"
	}
	return "a person must sign in"
}

// LoginStatus is what can be told of a login without its secrets.
type LoginStatus struct {
	Name    string   `json:"name"`
	Origins []string `json:"origins"`
	// Password and TOTP report whether it has them.
	Password bool `json:"password"`
	TOTP     bool `json:"totp"`
	// Refused reports that the site turned it down, so that it is not being tried.
	Refused    bool      `json:"refused"`
	Session    string    `json:"session" enum:"active,expired,logged_out,none"`
	LastSignIn time.Time `json:"lastSignIn,omitzero"`
	// Problem says why the login or its session cannot be read. Such a login may have no Origins; it can be deleted.
	Problem string `json:"problem,omitempty"`
}

// WithLogin returns a context whose calls use the saved login of that name. They
// share no fetch and no cached result. An empty name means none.
func WithLogin(ctx context.Context, name string) context.Context {
	return callctx.With(ctx, func(s *callctx.State) { s.Login = &name })
}

// NewSessionAs is [Client.NewSession] for calls that use the saved login of that
// name, unless they name another.
func (c *Client) NewSessionAs(login string) *Session {
	s := c.NewSession()
	s.login = login
	return s
}

// Secrets returns the client's [Config.Secrets], which may be nil.
func (c *Client) Secrets() reach.SecretStore { return c.cfg.Secrets }

// SaveLogin stores a login in [Config.Secrets], in place of one of its name and
// of that one's session. Saving the same login again changes nothing, so a
// program may do it whenever it starts.
func (c *Client) SaveLogin(ctx context.Context, login Login) error { return c.logins.Save(ctx, login) }

// DeleteLogin removes a login and its session.
func (c *Client) DeleteLogin(ctx context.Context, name string) error {
	return c.logins.Delete(ctx, name)
}

// Logout forgets a login's session, and that its password was refused. The site
// is not told. The login stays, and its next call signs in again.
func (c *Client) Logout(ctx context.Context, name string) error { return c.logins.Logout(ctx, name) }

// Logins lists the saved logins, in the order of their names.
func (c *Client) Logins(ctx context.Context) ([]LoginStatus, error) {
	all, unreadable, err := c.logins.All(ctx)
	if err != nil {
		return nil, err
	}
	list := make([]LoginStatus, 0, len(all)+len(unreadable))
	for _, l := range all {
		s, err := c.logins.Session(ctx, l.Name)
		status := LoginStatus{
			Name: l.Name, Origins: l.Origins, Password: l.Password != "", TOTP: l.TOTP != "",
			Refused: s.Refused != "", Session: s.Status(), LastSignIn: s.SignedIn,
		}
		if errors.Is(err, custody.ErrUnreadable) {
			status.Problem = fault.From(err).Message
		} else if err != nil {
			return nil, err
		}
		list = append(list, status)
	}
	for name, err := range unreadable {
		list = append(list, LoginStatus{Name: name, Origins: []string{}, Session: signin.None, Problem: fault.From(err).Message})
	}
	slices.SortFunc(list, func(a, b LoginStatus) int { return strings.Compare(a.Name, b.Name) })
	return list, nil
}

// Login returns the login that the call uses, as for an API key, or a needs_user
// error if it has none.
func (c *Call) Login() (Login, error) {
	if c.account == nil {
		return Login{}, fault.New(fault.NeedsUser, "the call has no login")
	}
	return c.account.Login, nil
}

// SignInCode returns a one-time code for a sign-in: the login's TOTP code if it has
// that key, and else the one that [Config.SignInCode] gives. Call it after the
// request that makes the site send one.
func (c *Call) SignInCode(ctx context.Context) (code string, err error) {
	if _, err := c.Login(); err != nil {
		return "", err
	}
	return c.account.Code(ctx, c.client.cfg.SignInCode)
}
