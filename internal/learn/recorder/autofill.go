package recorder

import (
	"context"
	_ "embed"
	"encoding/json"
	"regexp"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/reach/fault"
)

//go:embed fields.js
var findFields string

// fields holds the targets of a sign-in form. Any may be empty.
type fields struct{ Username, Password, Code string }

// autofill fills the page's sign-in form, or only target, from the saved login of
// that name, or else the site's only one. Each field is recorded as a fill.
func (s *Session) autofill(ctx context.Context, name, target string) error {
	name, err := s.chooseLogin(ctx, signin.New(s.client.Secrets()), name)
	if err != nil {
		return err
	}
	found, err := s.fields(ctx, target)
	if err != nil {
		return err
	}
	_, err = bowmark.Define(bowmark.Def[struct{}, struct{}]{
		Path: "browsing.autofill",
		Run: func(ctx context.Context, call *bowmark.Call, _ struct{}) (*struct{}, error) {
			return &struct{}{}, s.fillLogin(ctx, call, found)
		},
	}).Call(bowmark.WithLogin(s.client.Bind(ctx), name), struct{}{})
	return err
}

func (s *Session) chooseLogin(ctx context.Context, keeper *signin.Keeper, name string) (string, error) {
	if name == "" {
		shown, err := s.Shown(ctx)
		if err != nil {
			return "", err
		}
		origin := custody.Origin(shown.URL)
		login, err := keeper.Only(ctx, origin)
		if err != nil {
			return "", err
		} else if login == nil {
			e := fault.New(fault.NeedsUser, "no login is saved for %s; have the user save one, with request_secret or `bowmark login %[1]s`", origin)
			e.Err = &bowmark.Need{URL: shown.URL.String(), Origins: []string{origin}}
			return "", e
		}
		name = login.Name
	}
	kept, err := keeper.Session(ctx, name)
	if err == nil && kept.Refused != "" {
		err = fault.New(fault.NeedsUser, "the site has refused the login %q, so it is not tried again; have the user save it anew", name)
	}
	return name, err
}

func (s *Session) fields(ctx context.Context, target string) (found fields, err error) {
	if target == "" {
		raw, err := s.Eval(ctx, findFields)
		if err == nil && (json.Unmarshal(raw, &found) != nil || found == fields{}) {
			err = fault.New(fault.NotFound, "the page shows no sign-in field; open its form first, or give each field as the target")
		}
		return found, err
	}
	switch el, err := s.Describe(ctx, target); {
	case err != nil:
		return found, err
	case el.Autocomplete == "one-time-code":
		found.Code = target
	case el.Type == "password":
		found.Password = target
	default:
		found.Username = target
	}
	return found, nil
}

func (s *Session) fillLogin(ctx context.Context, call *bowmark.Call, found fields) error {
	login, err := call.Login()
	if err != nil {
		return err
	}
	if login.Password == "" {
		return fault.New(fault.NeedsUser, "the login %q has a session and no password; have the user save one", login.Name)
	}
	s.guard.Bind(login.Origins, login.Password)
	fill := func(target, value string) error {
		if target == "" || value == "" {
			return nil
		}
		el, err := s.Describe(ctx, target)
		if err == nil && value == login.Password && el.Type != "password" {
			err = fault.Argument("target", "a password goes only into a password field")
		}
		if err != nil {
			return err
		}
		if err := s.FillSecret(ctx, target, value, login.Origins); err != nil {
			return err
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.notes.Actions = append(s.notes.Actions, recipe.Action{Do: "fill", Target: el.Selector, Value: value, Secret: value == login.Password})
		return nil
	}
	if err = fill(found.Username, login.Username); err == nil {
		err = fill(found.Password, login.Password)
	}
	if err != nil || found.Code == "" || (found.Password != "" && login.TOTP == "") {
		return err
	}
	code, err := call.SignInCode(ctx)
	if err != nil {
		return err
	}
	return fill(found.Code, code)
}

var copyChord = regexp.MustCompile(`(?i)\+(c|x|insert|delete)$`)

// refuseCopy keeps a password that a page lets one reveal from being moved to a
// field that snapshots show, where a part of it would not be recognised.
func (s *Session) refuseCopy(a recipe.Action) error {
	if a.Do == "press" && copyChord.MatchString(a.Value) && len(s.guard.Secrets()) > 0 {
		return fault.New(fault.Unsupported, "nothing can be copied or cut in a session that holds a login")
	}
	return nil
}

// Snapshot is the tab's, without the secrets of logins.
func (s *Session) Snapshot(ctx context.Context) (string, error) {
	text, err := s.Tab.Snapshot(ctx)
	return s.guard.Redact(text), s.hide(err)
}

// hide returns err without the secrets of logins, as in a URL that a form made.
func (s *Session) hide(err error) error {
	if err != nil && s.guard.Redact(err.Error()) != err.Error() {
		return fault.New(fault.CodeOf(err), "%s", s.guard.Redact(fault.From(err).Message))
	}
	return err
}
