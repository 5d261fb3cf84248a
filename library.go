package bowmark

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/reach/fault"
)

// Library calls functions by their wire paths. It never changes once made, and
// is safe for concurrent use.
type Library struct {
	byPath map[string]Function
	paths  []string // sorted
	byTool map[string]Function
}

// NewLibrary returns a library of the functions in groups, such as
// capabilities.All(), providers.All() and a list of your own. Two functions
// with one path are an error.
func NewLibrary(groups ...[]Function) (*Library, error) {
	l := &Library{byPath: map[string]Function{}}
	for _, f := range slices.Concat(groups...) {
		if f == nil {
			return nil, fault.New(fault.BadArgument, "a library cannot hold a nil function")
		}
		path := f.path()
		if other, ok := l.byPath[path]; ok && other != f {
			return nil, fault.New(fault.BadArgument, "two functions have the path %q; give one another", path)
		}
		l.byPath[path] = f
	}
	l.paths = slices.Sorted(maps.Keys(l.byPath))
	l.byTool = nameTools(l.byPath)
	return l, nil
}

// Functions returns the library's functions in the order of their paths.
func (l *Library) Functions() []Function {
	all := make([]Function, len(l.paths))
	for i, path := range l.paths {
		all[i] = l.byPath[path]
	}
	return all
}

// Lookup returns the function at a path such as "providers.kayak.search", or an
// unknown_function error that lists the nearest paths.
func (l *Library) Lookup(path string) (Function, error) {
	path = strings.TrimPrefix(path, "bowmark.")
	if f, ok := l.byPath[path]; ok {
		return f, nil
	}
	return nil, fault.New(fault.UnknownFunction, "there is no function %.80q; the library has %s", path, l.near(path))
}

// near lists the names beside path, at the deepest level that exists.
func (l *Library) near(path string) string {
	for prefix := path + "."; ; prefix = prefix[:strings.LastIndex(prefix[:len(prefix)-1], ".")+1] {
		var names []string
		for _, p := range l.paths {
			if rest, ok := strings.CutPrefix(p, prefix); ok {
				next, _, _ := strings.Cut(rest, ".")
				names = append(names, prefix+next)
			}
		}
		if len(names) > 0 {
			return strings.Join(slices.Compact(names), ", ")
		}
		if prefix == "" {
			return "no functions"
		}
	}
}

// Call calls the function at path with one JSON value for each position, and
// returns its result as JSON.
func (l *Library) Call(ctx context.Context, path string, args ...json.RawMessage) (json.RawMessage, error) {
	f, err := l.Lookup(path)
	if err != nil {
		return nil, err
	}
	return f.CallJSON(ctx, args...)
}
