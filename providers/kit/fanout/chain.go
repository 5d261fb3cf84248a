package fanout

import (
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
)

// Chain is [Choose] for [First]: the sites that the caller named come in the
// caller's order, and sources that were not named come last.
func Chain[Req, Res any](fn string, builtin []Site[Req, Res], names []string, own []bowmark.Source[Req, Res]) ([]Site[Req, Res], error) {
	sites, err := Choose(fn, builtin, names, own)
	place := func(s Site[Req, Res]) int {
		if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(s.Name, strings.TrimSpace(name)) }); i >= 0 {
			return i
		}
		return len(names)
	}
	slices.SortStableFunc(sites, func(a, b Site[Req, Res]) int { return place(a) - place(b) })
	return sites, err
}
