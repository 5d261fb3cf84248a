package fanout

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/base/deep"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/reach/fault"
)

// Site is one place to ask.
type Site[Req, Res any] struct {
	// Name is what callers choose the site by, and what its warnings carry.
	Name string
	// Ask is usually the Call of a defined provider function, whose warnings are then
	// passed on, and which rests a site that keeps failing. Any other function must
	// return when its context ends, and must not change the request's slices or maps.
	Ask func(context.Context, Req) (*Res, error)
	// OptIn makes [Choose] and [Chain] leave the site out unless the caller names it.
	OptIn bool
	// Backups are asked in turn, within this site's budget, if it fails.
	Backups []Site[Req, Res]
	// BackUpIf, if set, limits the backups to the errors that it accepts.
	BackUpIf func(error) bool
}

// Names returns the names of sites.
func Names[Req, Res any](sites []Site[Req, Res]) []string {
	names := make([]string, len(sites))
	for i, s := range sites {
		names[i] = s.Name
	}
	return names
}

var nameShape = regexp.MustCompile(`^[\w-]+$`)

// Choose applies a request's fields "sites" (names) and "sources" (own) to a
// capability's sites. It returns those that were named, without their backups, or
// else all that are not OptIn. The caller's own sources follow, each traced as
// providers.NAME.fn. An unknown name is a bad_argument error that lists the known ones.
func Choose[Req, Res any](fn string, sites []Site[Req, Res], names []string, own []bowmark.Source[Req, Res]) ([]Site[Req, Res], error) {
	known := Names(sites)
	var sources []Site[Req, Res]
	for _, s := range own {
		if !nameShape.MatchString(s.Name) || s.Ask == nil || position(known, s.Name) >= 0 {
			return nil, fault.Argument("sources", `%q needs an Ask function and a name of letters, digits, "_" and "-" that is none of %s`,
				s.Name, strings.Join(known, ", "))
		}
		known, sources = append(known, s.Name), append(sources, siteOf(s, fn))
	}
	for _, name := range names {
		if position(known, name) < 0 {
			return nil, fault.Argument("sites", "%.40q is not a site; choose from %s", name, strings.Join(known, ", "))
		}
	}
	var chosen []Site[Req, Res]
	for _, s := range sites {
		switch {
		case position(names, s.Name) >= 0:
			s.Backups = nil
			chosen = append(chosen, s)
		case len(names) == 0 && !s.OptIn:
			chosen = append(chosen, s)
		}
	}
	return append(chosen, sources...), nil
}

// Chain is [Choose] for [First]: the sites that the caller named come in the
// caller's order, and sources that were not named come last.
func Chain[Req, Res any](fn string, sites []Site[Req, Res], names []string, own []bowmark.Source[Req, Res]) ([]Site[Req, Res], error) {
	chosen, err := Choose(fn, sites, names, own)
	order := slices.Concat(names, Names(chosen))
	slices.SortStableFunc(chosen, func(a, b Site[Req, Res]) int { return position(order, a.Name) - position(order, b.Name) })
	return chosen, err
}

// position returns the index of name, whatever its case and the space around it, or -1.
func position(names []string, name string) int {
	return slices.IndexFunc(names, func(s string) bool { return strings.EqualFold(strings.TrimSpace(s), strings.TrimSpace(name)) })
}

// siteOf defines a source as a provider function, so that it is treated like one.
func siteOf[Req, Res any](s bowmark.Source[Req, Res], fn string) Site[Req, Res] {
	f := bowmark.Define(bowmark.Def[Req, Res]{
		Path:    "providers." + s.Name + "." + fn,
		NoShare: true,
		Run: func(ctx context.Context, _ *bowmark.Call, req Req) (*Res, error) {
			res, err := s.Ask(callctx.With(ctx, func(s *callctx.State) { s.InSource = true }), req)
			return deep.Copy(res), err // the source may keep its rows, and ours are changed in place
		},
	})
	return Site[Req, Res]{Name: s.Name, Ask: f.Call}
}
