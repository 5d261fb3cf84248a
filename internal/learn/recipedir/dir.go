// Package recipedir holds the learned sites of the command and the server, and keeps
// their library up to date while recipes are added, edited and removed.
package recipedir

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach/fault"
)

// Dir is a folder of learned sites beside the built-in functions. It is safe
// for concurrent use.
type Dir struct {
	folder  learned.Folder
	builtin []bowmark.Function

	mu      sync.Mutex
	own     map[string]entry
	shared  map[string]entry // those of registries
	library *bowmark.Library // nil when it must be made anew
	sites   []*learned.Site
}

// entry is one recipe as it was last read.
type entry struct {
	file fs.FileInfo
	site *learned.Site // nil if the recipe is damaged
	fn   bowmark.Function
}

// New returns the sites of a folder, which need not exist. With an empty
// folder's name there are no recipes, and none can be kept.
func New(folder learned.Folder, builtin ...[]bowmark.Function) (*Dir, error) {
	lib, err := bowmark.NewLibrary(builtin...)
	if err != nil {
		return nil, err
	}
	return &Dir{folder: folder, builtin: lib.Functions()}, nil
}

// Folder returns the folder of the user's own sites.
func (s *Dir) Folder() (learned.Folder, error) {
	if s.folder == "" {
		return "", fault.New(fault.Unsupported, "there is no folder to keep learned sites in; set BOWMARK_HOME")
	}
	return s.folder, nil
}

// Library returns the built-in functions and the learned ones as they are on
// disk now. It is the same Library for as long as nothing changes.
func (s *Dir) Library() *bowmark.Library {
	lib, _ := s.current()
	return lib
}

// Sites returns the sites of [Dir.Library], in the order of their names. The
// caller must not change the list.
func (s *Dir) Sites() []*learned.Site {
	_, sites := s.current()
	return sites
}

func (s *Dir) current() (*bowmark.Library, []*learned.Site) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scan()
	if s.library != nil {
		return s.library, s.sites
	}
	all := map[string]entry{}
	maps.Copy(all, s.shared)
	maps.Copy(all, s.own)
	var functions []bowmark.Function
	s.sites = nil
	for _, name := range slices.Sorted(maps.Keys(all)) {
		e := all[name]
		functions = append(functions, e.fn)
		if e.site != nil {
			s.sites = append(s.sites, e.site)
		}
	}
	s.library, _ = bowmark.NewLibrary(s.builtin, functions) // only these are under "learned.", once each
	return s.library, s.sites
}

// scan reads the recipes whose files have changed.
func (s *Dir) scan() {
	folders, _ := os.ReadDir(string(s.folder)) // with no folder, there are none
	own := map[string]entry{}
	for _, folder := range folders {
		name := folder.Name()
		file, err := os.Stat(s.folder.Path(name))
		if err != nil || recipe.CheckName(name) != nil {
			continue
		}
		e, known := s.own[name]
		if !known || !os.SameFile(e.file, file) || !e.file.ModTime().Equal(file.ModTime()) || e.file.Size() != file.Size() {
			e, s.library = s.load(name, file), nil
		}
		own[name] = e
	}
	if len(own) != len(s.own) {
		s.library = nil
	}
	s.own = own
}

// load gives a damaged recipe a function that says what is wrong, so that it
// neither vanishes nor takes the others with it.
func (s *Dir) load(name string, file fs.FileInfo) entry {
	site, err := s.folder.Load(name)
	if err == nil {
		return entry{file, site, site.Function()}
	}
	cause := fault.From(err)
	code := cause.Code
	if code == fault.BadArgument { // no argument of the call would mend it
		code = fault.Unsupported
	}
	return entry{file: file, fn: bowmark.Define(bowmark.Def[learned.Request, learned.Result]{
		Path: "learned." + name, Summary: "Cannot be called: " + cause.Message, NoShare: true,
		Run: func(context.Context, *bowmark.Call, learned.Request) (*learned.Result, error) {
			return nil, fault.New(code, "%s", cause.Message)
		},
	})}
}
