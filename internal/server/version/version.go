// Package version tells which version of bowmark a program was built with.
package version

import (
	"runtime/debug"
	"sync"
)

const module = "github.com/bowmark/bowmark"

// String returns the module's version, or "(devel)" if the build has none.
func String() string { return read() }

var read = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
})
