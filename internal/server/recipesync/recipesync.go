// Package recipesync keeps a folder of learned sites the same as the recipes in
// a shared store. The folder stays what everything else reads and edits.
package recipesync

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/bowmark/bowmark/internal/base/atomicfile"
	"github.com/bowmark/bowmark/internal/base/filelock"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/server/store"
	"github.com/bowmark/bowmark/providers/learned"
)

// agreedFile notes the digests on which the folder and the store last agreed,
// which tells a change here from a change there. It is inside the folder, so a
// folder that is wiped fills again and removes nothing.
const agreedFile = ".shared.json"

// Sync carries additions, edits and removals both ways. Where both sides changed
// a recipe the store's stands, and ours is kept beside it as recipe.yaml.mine.
// A recipe that fails does not hold up the others.
func Sync(ctx context.Context, db *store.DB, folder learned.Folder) error {
	note := filepath.Join(string(folder), agreedFile)
	unlock, err := filelock.Lock(ctx, note+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	s := syncer{db: db, folder: folder, agreed: map[string]string{}}
	s.theirs, err = db.Recipes(ctx)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(string(folder))
	if err != nil {
		return err
	}
	if data, err := os.ReadFile(note); err == nil {
		var noted map[string]string
		_ = json.Unmarshal(data, &noted) // with no note, every difference is a conflict, which loses nothing
		maps.Copy(s.agreed, noted)
	}
	before, names := maps.Clone(s.agreed), maps.Clone(s.theirs)
	for _, e := range entries {
		if !e.Type().IsRegular() {
			names[e.Name()] = ""
		}
	}
	var errs []error
	for name := range names {
		if recipe.CheckName(name) != nil {
			continue
		}
		if err := s.reconcile(ctx, name); err != nil {
			errs = append(errs, fmt.Errorf("learned.%s: %w", name, err))
		}
	}
	if !maps.Equal(before, s.agreed) {
		data, _ := json.Marshal(s.agreed) // a map of strings always encodes
		errs = append(errs, atomicfile.Write(note, data, 0o600))
	}
	return errors.Join(errs...)
}

type syncer struct {
	db     *store.DB
	folder learned.Folder
	// These hold digests by name. An empty one means no recipe.
	theirs, agreed map[string]string
}

func (s syncer) reconcile(ctx context.Context, name string) error {
	var ours string
	body, err := os.ReadFile(s.folder.Path(name))
	if err == nil {
		sum := sha256.Sum256(body)
		ours = hex.EncodeToString(sum[:])
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	theirs, known := s.theirs[name]
	switch agreed := s.agreed[name]; {
	case ours == theirs:
		s.agreed[name] = ours
		return nil
	case !known, theirs == agreed, theirs == "" && ours != agreed:
		return s.push(ctx, name, ours, body)
	case ours != agreed && ours != "":
		if err := atomicfile.Write(s.folder.Path(name)+".mine", body, 0o644); err != nil {
			return err
		}
	}
	return s.pull(ctx, name)
}

func (s syncer) push(ctx context.Context, name, digest string, body []byte) error {
	if digest != "" {
		if _, err := s.folder.Load(name); err != nil { // a slip in an editor stays on its machine
			return err
		}
	}
	swapped, err := s.db.SwapRecipe(ctx, name, s.theirs[name], digest, body)
	if swapped {
		s.agreed[name] = digest
	}
	return err
}

func (s syncer) pull(ctx context.Context, name string) error {
	digest := s.theirs[name]
	if digest == "" { // its recordings and downloads are this machine's, and stay
		_ = os.Remove(filepath.Join(filepath.Dir(s.folder.Path(name)), "SKILL.md")) // there may be none
		if err := os.Remove(s.folder.Path(name)); err != nil {
			return err
		}
		s.agreed[name] = ""
		return nil
	}
	body, err := s.db.Recipe(ctx, name, digest)
	if body == nil {
		return err
	}
	site, err := learned.Parse(body)
	if err != nil {
		return err
	}
	if site.Name() != name {
		return fmt.Errorf("the store's recipe is named %q", site.Name())
	}
	if _, err = s.folder.Save(site); err == nil {
		s.agreed[name] = digest
	}
	return err
}
