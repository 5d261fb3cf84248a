package fanout

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/base/deep"
	"github.com/bowmark/bowmark/reach/fault"
)

// Site is one place to ask.
type Site[Req, Res any] struct {
	Name string
	// Ask must be the call of a defined provider function: that is what returns
	// on time, survives a panic, and keeps the trace and the site's health.
	Ask func(context.Context, Req) (*Res, error)
	// OptIn keeps the site out unless the caller names it.
	OptIn bool
	// Backups name other sites that are asked in turn, within this one's budget,
	// if it fails with an error that StandIn accepts.
	Backups []string
	StandIn func(error) bool

	backups []Site[Req, Res]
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

// Choose returns the sites to ask: those of builtin that the caller named, or
// else the default ones with their backups, and then the caller's own sources,
// each made into a provider function called fn.
func Choose[Req, Res any](fn string, builtin []Site[Req, Res], names []string, own []bowmark.Source[Req, Res]) ([]Site[Req, Res], error) {
	known := Names(builtin)
	var sources []Site[Req, Res]
	for _, s := range own {
		if !nameShape.MatchString(s.Name) || s.Ask == nil || slices.Contains(known, s.Name) {
			return nil, fault.Argument("sources", `%q needs an Ask function and a name of letters, digits, "_" and "-" that is none of %s`, s.Name, strings.Join(known, ", "))
		}
		known = append(known, s.Name)
		f := bowmark.Define(bowmark.Def[Req, Res]{
			Path:    "providers." + s.Name + "." + fn,
			NoShare: true,
			Run: func(ctx context.Context, _ *bowmark.Call, req Req) (*Res, error) {
				res, err := s.Ask(ctx, req)
				return deep.Copy(res), err // the source may keep its rows, and ours are changed in place
			},
		})
		sources = append(sources, Site[Req, Res]{Name: s.Name, Ask: f.Call})
	}

	named := map[string]bool{}
	for _, name := range names {
		i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, strings.TrimSpace(name)) })
		if i < 0 {
			return nil, fault.Argument("sites", "%.40q is not a site; choose from %s", name, strings.Join(known, ", "))
		}
		named[known[i]] = true
	}

	var sites []Site[Req, Res]
	for _, s := range builtin {
		switch {
		case named[s.Name]:
			sites = append(sites, s)
		case len(names) == 0 && !s.OptIn:
			for _, backup := range s.Backups {
				s.backups = append(s.backups, builtin[slices.Index(known, backup)])
			}
			sites = append(sites, s)
		}
	}
	return append(sites, sources...), nil
}
