package recipedir

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/bowmark/bowmark/internal/base/atomicfile"
	"github.com/bowmark/bowmark/internal/base/filelock"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach/fault"
)

// Kept tells of a site that has just been stored.
type Kept struct {
	Function string `json:"function"`
	Site     string `json:"site"`
	Writes   bool   `json:"writes"`
	// Observed reports that each call needs a browser. Notes say why.
	Observed bool   `json:"observed"`
	Recipe   string `json:"recipe"`
	// Example is a request, unless an input is a file or a secret.
	Example json.RawMessage `json:"example,omitempty"`
	// Previous is where the recipe that it replaced is now.
	Previous string   `json:"previous,omitempty"`
	Notes    []string `json:"notes"`
	// Understood is for the user to check.
	Understood learned.Overview `json:"understood"`
}

// Keep stores a site. Another recipe of its name is set aside, never dropped.
func (s *Dir) Keep(ctx context.Context, site *learned.Site) (*Kept, error) {
	folder, err := s.Folder()
	if err != nil {
		return nil, err
	}
	kept := &Kept{
		Function: site.Function().Info().Path, Site: site.Host(), Writes: site.Writes(), Observed: len(site.Unexplained()) > 0,
		Recipe: folder.Path(site.Name()), Notes: append([]string{}, site.Notes()...), Understood: site.Overview(),
	}
	if args := site.Function().ExampleArgs(""); len(args) > 0 {
		kept.Example = args[0]
	}
	unlock, err := filelock.Lock(ctx, filepath.Join(string(folder), ".lock"))
	if err == nil {
		defer unlock()
		kept.Previous, err = setAside(kept.Recipe, site.YAML())
	}
	if err != nil {
		return nil, fault.New(fault.Unsupported, "cannot store %s: %w", kept.Function, err)
	}
	if _, err := folder.Save(site); err != nil {
		return nil, err
	}
	return kept, nil
}

// setAside copies the recipe at path unless it equals next, and returns where to.
func setAside(path string, next []byte) (string, error) {
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || bytes.Equal(old, next) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	aside := filepath.Join(filepath.Dir(path), "previous", time.Now().UTC().Format("20060102-150405.000000")+".yaml")
	return aside, atomicfile.Write(aside, old, 0o644)
}
