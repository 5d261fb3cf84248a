package learned

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/base/atomicfile"
	"github.com/bowmark/bowmark/internal/base/filelock"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/reach/fault"
)

// CodeNotShareable ("not_shareable") is from [Registry.Publish]: the site fails one of its conditions.
const CodeNotShareable fault.Code = "not_shareable"

// PublishOptions say how a site is tried before it is published.
type PublishOptions struct {
	// Fresh holds one or more sets of inputs that were not recorded, and for which
	// the site has an answer. They replace the recorded ones as the examples.
	Fresh []map[string]string
	// NotSecret names the headers and fields, or "path", whose fixed values look
	// like secrets and are the same for every visitor.
	NotSecret []string
	// Replace allows another recipe of the same name to be replaced.
	Replace bool
}

// Publish writes a scrubbed copy of s into a registry that is a folder, and
// returns the path of its recipe.
//
// The site must be a read with no sign-in and no secret, on a public host. The
// copy, which lacks the recorded inputs and steps, is run as a stranger would run
// it: it must answer the fresh inputs, and find nothing for nonsense.
func (g Registry) Publish(ctx context.Context, s *Site, opts PublishOptions) (string, error) {
	if g.Remote() || g.Location == "" {
		return "", fault.Argument("registry", "want a folder: publish into a checkout of the registry, and push that")
	}
	shared, err := s.scrubbed(opts)
	if err == nil {
		err = shared.tryAsStranger(ctx, opts.Fresh)
	}
	if e := fault.From(err); e != nil {
		if ctx.Err() != nil || e.Code == fault.BadArgument {
			return "", err
		}
		return "", fault.New(CodeNotShareable, "%s was not shared: %s", s.Name(), e.Message)
	}
	unlock, err := filelock.Lock(ctx, filepath.Join(g.Location, ".lock"))
	if err != nil {
		return "", fault.Argument("registry", "cannot write to it: %w", err)
	}
	defer unlock()
	return Folder(g.Location).Path(s.Name()), g.store(ctx, shared, opts.Replace)
}

func (g Registry) store(ctx context.Context, s *Site, replace bool) error {
	folder, indexPath := Folder(g.Location), filepath.Join(g.Location, indexFile)
	if old, err := os.ReadFile(indexPath); err == nil {
		if _, err := parseIndex(old); err != nil {
			return err
		}
	}
	if old, err := os.ReadFile(folder.Path(s.Name())); !replace && !errors.Is(err, fs.ErrNotExist) && !bytes.Equal(old, s.yaml) {
		return fault.Argument("name", "the registry has another recipe named %s; set Replace (--replace), or learn yours under another name",
			s.Name())
	}
	if _, err := folder.Save(s); err != nil {
		return err
	}
	sites, _ := g.listFolder(ctx) // what no reader would accept stays out of the index
	in := index{Version: indexVersion}
	for _, site := range sites {
		in.Recipes = append(in.Recipes, indexEntry{site.Name(), site.recipe.Site, site.recipe.Summary, digest(site.yaml)})
	}
	data, _ := json.MarshalIndent(in, "", "  ") // it holds only strings
	if err := atomicfile.Write(indexPath, append(data, '\n'), 0o644); err != nil {
		return fault.Argument("registry", "cannot write its index: %w", err)
	}
	return nil
}

// scrubbed returns a confined copy of s with nothing of the person who recorded it.
func (s *Site) scrubbed(opts PublishOptions) (*Site, error) {
	r, err := recipe.Parse(s.yaml)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(checkHarmless(r), r.CheckSecretless(opts.NotSecret)); err != nil {
		return nil, err
	}
	if len(r.Inputs) == 0 {
		return nil, errors.New("it has no input to try")
	}
	if err := checkFresh(r, opts.Fresh); err != nil {
		return nil, err
	}
	r.Actions = nil
	for _, in := range r.Inputs {
		in.Examples = nil
		for _, values := range opts.Fresh {
			in.Examples = append(in.Examples, values[in.Name])
		}
	}
	yaml, err := r.Marshal() // and so without the user's comments
	if err != nil {
		return nil, err
	}
	return siteFrom("a trial", r, yaml, ""), nil
}

func checkFresh(r *recipe.Recipe, fresh []map[string]string) error {
	if len(fresh) == 0 {
		return fault.Argument("inputs", "give inputs that were not recorded, to try it with, such as %s=VALUE", r.Inputs[0].Name)
	}
	for _, values := range fresh {
		for i := range r.Inputs[0].Examples {
			differs := func(in *recipe.Input) bool {
				return i >= len(in.Examples) || !strings.EqualFold(in.Examples[i], strings.TrimSpace(values[in.Name]))
			}
			if !slices.ContainsFunc(r.Inputs, differs) {
				return fault.Argument("inputs", "%s=%s was recorded, so it proves nothing; give a fresh value", r.Inputs[0].Name,
					r.Inputs[0].Examples[i])
			}
		}
	}
	return nil
}

func (s *Site) tryAsStranger(ctx context.Context, fresh []map[string]string) error {
	dir, err := os.MkdirTemp("", "bowmark-trial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s = s.In(dir)
	for _, values := range fresh {
		found, err := s.finds(ctx, values, true)
		switch code := fault.CodeOf(err); {
		case code == fault.BadArgument:
			return err
		case code == fault.ForbiddenAddress:
			return errors.New("it reaches a host that is not public")
		case err != nil:
			return errors.New("with no cookies, a fresh input failed: " + fault.From(err).Message)
		case !found:
			return errors.New("with no cookies, it finds nothing for a fresh input; give one that has an answer")
		}
	}
	why := "it has an answer even for nonsense, so its answers prove nothing"
	for _, in := range s.recipe.Inputs {
		values := maps.Clone(fresh[0])
		if in.Type == recipe.Boolean {
			continue
		}
		values[in.Name] = nonsense
		if in.Type == recipe.Array {
			values[in.Name] = `["` + nonsense + `"]`
		} else if !strings.ContainsFunc(in.Examples[0], func(c rune) bool { return c > '9' }) {
			values[in.Name] = "918273645"
		}
		if found, err := s.finds(ctx, values, false); err != nil {
			why = "nonsense did not give a clear \"nothing found\": " + fault.From(err).Message
		} else if !found {
			return nil
		}
	}
	return errors.New(why)
}

// finds reports whether a call has an answer. It takes the first option of each choice. With verified,
// only an answer that is verified counts.
func (s *Site) finds(ctx context.Context, values map[string]string, verified bool) (bool, error) {
	req := Request{recipe.MaxPagesField: 1}
	for _, in := range s.recipe.Inputs {
		if value, ok := values[in.Name]; ok {
			req[in.Name] = in.Typed(value)
		}
	}
	for name, value := range values {
		if req[name] == nil {
			req[name] = value // it is refused by name
		}
	}
	res, err := s.Call(ctx, req)
	for res != nil && res.Choice != nil {
		res, err = s.Call(ctx, res.Choose(res.Choice.Options[0].Value))
	}
	if fault.CodeOf(err) == fault.NotFound {
		return false, nil
	}
	return err == nil && (res.Verified || !verified) && (len(res.Rows) > 0 || res.Content != "" || res.File != nil), err
}
