package learned

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/base/atomicfile"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/reach/fault"
)

// Folder is the path of a folder of learned sites. Each has a folder of its
// name there, with recipe.yaml and SKILL.md, which are safe to share, and with
// recordings, runs and downloads, which are not.
type Folder string

const recipeFile = "recipe.yaml"

// Path returns the path of a site's recipe.
func (f Folder) Path(name string) string { return filepath.Join(string(f), name, recipeFile) }

func (f Folder) dir(name string) (string, error) {
	return filepath.Join(string(f), name), recipe.CheckName(name)
}

// Save stores a site, replacing any of its name, and returns it as [Folder.Load] would.
func (f Folder) Save(s *Site) (*Site, error) {
	dir := filepath.Join(string(f), s.Name())
	err := atomicfile.Write(filepath.Join(dir, "SKILL.md"), []byte(s.Skill()), 0o644)
	if err == nil {
		err = atomicfile.Write(f.Path(s.Name()), s.yaml, 0o644)
	}
	if err != nil {
		return nil, fault.New(fault.BadArgument, "cannot save %s: %w", s.Name(), err)
	}
	return s.In(dir), nil
}

// Load returns the site of that name, or a not_found error.
func (f Folder) Load(name string) (*Site, error) {
	dir, err := f.dir(name)
	if err != nil {
		return nil, err
	}
	yaml, err := os.ReadFile(f.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.NotFound, "no site %q has been learned in %s", name, f)
	} else if err != nil {
		return nil, fault.New(fault.BadArgument, "cannot read the recipe: %w", err)
	}
	r, err := recipe.Parse(yaml)
	if err == nil && r.Name != name {
		err = fault.New(fault.BadArgument, "the recipe is named %q, and its folder %q; make them the same", r.Name, name)
	}
	if e := fault.From(err); e != nil {
		e.Message = f.Path(name) + ": " + e.Message
		return nil, e
	}
	return newSite(r, yaml, dir), nil
}

// List returns the sites in the order of their names. A folder that does not
// exist has none. If some cannot be loaded, the others come with the error.
func (f Folder) List() ([]*Site, error) {
	entries, err := os.ReadDir(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.BadArgument, "cannot list the learned sites: %w", err)
	}
	var sites []*Site
	var errs []error
	for _, e := range entries {
		if _, err := os.Stat(f.Path(e.Name())); err != nil {
			continue
		}
		if s, err := f.Load(e.Name()); err != nil {
			errs = append(errs, err)
		} else {
			sites = append(sites, s)
		}
	}
	return sites, errors.Join(errs...)
}

// Functions is [Folder.List] for [bowmark.NewLibrary].
func (f Folder) Functions() ([]bowmark.Function, error) {
	sites, err := f.List()
	functions := make([]bowmark.Function, len(sites))
	for i, s := range sites {
		functions[i] = s.Function()
	}
	return functions, err
}

// Remove deletes a site, with its recordings and its downloads.
func (f Folder) Remove(name string) error {
	dir, err := f.dir(name)
	if err != nil {
		return err
	}
	if _, err := os.Stat(dir); err != nil {
		return fault.New(fault.NotFound, "no site %q has been learned in %s", name, f)
	}
	if err := os.RemoveAll(dir); err != nil {
		return fault.New(fault.BadArgument, "cannot remove %s: %w", name, err)
	}
	return nil
}

// AddRecording keeps a recording of the task name, and returns the path of its HAR.
func (f Folder) AddRecording(name string, r *Recording) (string, error) {
	dir, err := f.dir(name)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "recordings", time.Now().UTC().Format("20060102-150405.000000000")+".har")
	return path, r.WriteFile(path)
}

// Recordings returns the recordings kept for the task name, the oldest first.
func (f Folder) Recordings(name string) ([]*Recording, error) {
	dir, err := f.dir(name)
	if err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(filepath.Join(dir, "recordings")) // with no folder, there are none
	var all []*Recording
	for _, e := range entries {
		if filepath.Ext(e.Name()) != ".har" {
			continue
		}
		r, err := ReadRecording(filepath.Join(dir, "recordings", e.Name()))
		if err != nil {
			return nil, err
		}
		all = append(all, r)
	}
	return all, nil
}
