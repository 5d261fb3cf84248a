// Package siteinfo gathers what is known of each site: its logins, its learned
// functions and the walls that it has shown.
package siteinfo

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/reach/fault"
)

// Site is what is known of one origin.
type Site struct {
	Origin string `json:"origin"`
	Access string `json:"access" enum:"public,sign_in,unknown"`
	// SignInPage is where a person signs in, if a function says.
	SignInPage string    `json:"signInPage,omitempty"`
	Session    string    `json:"session" enum:"active,expired,logged_out,none" doc:"the best of its logins' kept sessions"`
	LastSignIn time.Time `json:"lastSignIn,omitzero"`
	SavedLogin bool      `json:"savedLogin" doc:"a password is saved, so that it signs in with no person"`

	Logins    []bowmark.LoginStatus `json:"logins"`
	Functions []string              `json:"functions" doc:"those that were learned from it, or that sign in to it"`
	Walls     []Wall                `json:"walls"`

	// Origins are those that a new login for it should be bound to.
	Origins []string `json:"-"`
}

// Index answers questions about the sites of one client and library.
type Index struct {
	Client  *bowmark.Client
	Library *bowmark.Library
	Book    *Book
}

type known map[string]*Site

func (k known) at(origin string) *Site {
	if k[origin] == nil {
		k[origin] = &Site{
			Origin: origin, Access: "unknown", Session: signin.None, Origins: []string{origin},
			Logins: []bowmark.LoginStatus{}, Functions: []string{}, Walls: []Wall{},
		}
	}
	return k[origin]
}

// All returns every site of which anything is known, in the order of their origins.
func (x Index) All(ctx context.Context) ([]*Site, error) {
	saved, err := x.Client.Logins(ctx)
	if err != nil {
		return nil, err
	}
	k := known{}
	for _, fn := range x.Library.Functions() {
		k.addFunction(fn.Info())
	}
	for _, e := range x.Book.all() {
		s := k.at(e.Origin)
		s.Walls = append(s.Walls, e.Wall)
		if e.Wall.Wall == "login" {
			s.Access = "sign_in"
		}
	}
	for _, l := range saved {
		for _, origin := range l.Origins {
			k.at(origin).addLogin(l)
		}
		if len(l.Origins) == 0 { // it cannot be read, and a login's name is usually its site's host
			origin, _ := signin.ParseOrigin(l.Name)
			k.at(cmp.Or(origin, l.Name)).addLogin(l)
		}
	}
	return slices.SortedFunc(maps.Values(k), func(a, b *Site) int { return cmp.Compare(a.Origin, b.Origin) }), nil
}

func (k known) addFunction(info bowmark.Info) {
	signIn := info.Unit.SignIn
	site := info.Unit.Origin
	if signIn != nil {
		site = cmp.Or(site, signIn.Page)
	}
	origin, err := signin.ParseOrigin(site)
	if err != nil {
		return
	}
	s := k.at(origin)
	s.Functions = append(s.Functions, info.Path)
	if signIn != nil {
		s.Access, s.SignInPage = "sign_in", signIn.Page
		s.Origins = slices.Concat(s.Origins, []string{signIn.Page}, signIn.Origins)
	} else if s.Access == "unknown" {
		s.Access = "public"
	}
}

func (s *Site) addLogin(l bowmark.LoginStatus) {
	s.Logins, s.SavedLogin = append(s.Logins, l), s.SavedLogin || l.Password
	if l.Password {
		s.Access = "sign_in"
	}
	if l.LastSignIn.After(s.LastSignIn) {
		s.LastSignIn = l.LastSignIn
	}
	best := []string{signin.Active, signin.Expired, signin.LoggedOut, signin.None}
	if slices.Index(best, l.Session) < slices.Index(best, s.Session) {
		s.Session = l.Session
	}
}

// Find returns the site that word means: a URL, a host, a login's name, a
// function's path or a provider's name. A site that is not known is an answer too.
func (x Index) Find(ctx context.Context, word string) (*Site, error) {
	all, err := x.All(ctx)
	if err != nil {
		return nil, err
	}
	origin, notSite := signin.ParseOrigin(word)
	for _, matches := range []func(*Site) bool{
		func(s *Site) bool { return s.Origin == origin },
		func(s *Site) bool { return strings.EqualFold(s.Origin, "http://"+word) },
		func(s *Site) bool {
			return slices.ContainsFunc(s.Logins, func(l bowmark.LoginStatus) bool {
				return l.Name == word && (len(l.Origins) == 0 || l.Origins[0] == s.Origin)
			})
		},
		func(s *Site) bool {
			return slices.ContainsFunc(s.Functions, func(path string) bool { return path == word || strings.Split(path, ".")[1] == word })
		},
	} {
		if i := slices.IndexFunc(all, matches); i >= 0 {
			return all[i], nil
		}
	}
	if notSite != nil || !strings.ContainsAny(word, ".:") {
		return nil, fault.Argument("site", `no site is known by that name; give its address, such as "https://wiki.example.com"`)
	}
	return known{}.at(origin), nil
}

// Logout ends the kept sessions of a site, or only that of the login named, and
// returns the site as it then is.
func (x Index) Logout(ctx context.Context, word, login string) (*Site, error) {
	return x.change(ctx, word, login, x.Client.Logout)
}

// Forget is [Index.Logout] that deletes the logins too.
func (x Index) Forget(ctx context.Context, word, login string) (*Site, error) {
	return x.change(ctx, word, login, x.Client.DeleteLogin)
}

func (x Index) change(ctx context.Context, word, login string, do func(context.Context, string) error) (*Site, error) {
	site, err := x.Find(ctx, word)
	if err != nil {
		return nil, err
	}
	chosen := slices.DeleteFunc(site.Logins, func(l bowmark.LoginStatus) bool { return login != "" && l.Name != login })
	if i := slices.IndexFunc(chosen, func(l bowmark.LoginStatus) bool { return l.Name == word }); i >= 0 {
		chosen = chosen[i : i+1]
	}
	if len(chosen) == 0 {
		return nil, fault.New(fault.NotFound, "%s has no such login or session; `bowmark sites` lists those that there are", site.Origin)
	}
	for _, l := range chosen {
		if err := do(ctx, l.Name); err != nil {
			return nil, err
		}
	}
	return x.Find(ctx, site.Origin)
}
