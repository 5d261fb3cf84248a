package learned

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// maxRecipeBytes bounds a recipe that someone else wrote.
const maxRecipeBytes = 1 << 20

// Registry is a place where people share recipes.
type Registry struct {
	// Location is a folder, such as a git checkout, or the HTTPS URL of one.
	Location string
	// Cache is the folder for copies of a remote registry, and for the downloads
	// of its sites. The default is in the user's cache folder.
	Cache string
}

// Remote reports whether the registry is at a URL.
func (g Registry) Remote() bool { return strings.Contains(g.Location, "://") }

// List returns the registry's sites in the order of their names. If some cannot
// be had, the others come with the error. A remote registry is asked through the
// client bound to ctx, at most once in five minutes, and while it cannot be
// reached its last copy serves.
//
// These sites are not trusted. Whatever the client allows, a call of one reaches
// only public addresses, and has no login and none of a session's cookies.
func (g Registry) List(ctx context.Context) ([]*Site, error) {
	list := g.listFolder
	if g.Remote() {
		list = g.listRemote
	}
	sites, err := list(ctx)
	if err != nil {
		return sites, fault.New(fault.CodeOf(err), "the registry %s: %w", g.label(), err)
	}
	return sites, nil
}

func (g Registry) listFolder(context.Context) ([]*Site, error) {
	entries, err := os.ReadDir(g.Location)
	if err != nil {
		return nil, fault.New(fault.NotFound, "%w", err)
	}
	var sites []*Site
	var errs []error
	for _, e := range entries {
		if !e.IsDir() {
			continue
		}
		yaml, err := readShared(Folder(g.Location).Path(e.Name()))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if s, err := g.admit(e.Name(), yaml, err); err != nil {
			errs = append(errs, err)
		} else {
			sites = append(sites, s)
		}
	}
	return sites, errors.Join(errs...)
}

// readShared follows no link, by which a checkout could point at any of the user's files.
func readShared(path string) ([]byte, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxRecipeBytes {
		return nil, errors.New("it is not a plain file of up to 1 MB")
	}
	return os.ReadFile(path)
}

// admit returns the confined site of a recipe that was read, with err, under name.
func (g Registry) admit(name string, yaml []byte, err error) (*Site, error) {
	var r *recipe.Recipe
	if err == nil {
		r, err = recipe.Parse(yaml)
	}
	if err == nil && r.Name != name {
		err = fault.New(fault.BadArgument, "its recipe is named %q", r.Name)
	}
	if err == nil {
		err = checkHarmless(r)
	}
	if err != nil {
		return nil, fault.New(fault.Unsupported, "%.70q is left out: %s", name, fault.From(err).Message)
	}
	r.Actions = nil // a stranger does not get to drive a browser
	return siteFrom(g.label(), r, yaml, filepath.Join(g.cache(), "sites", name)), nil
}

// checkHarmless refuses the kinds of recipe that are neither shared nor taken from others.
func checkHarmless(r *recipe.Recipe) error {
	var why string
	switch {
	case r.Writes:
		why = "it changes something on its site"
	case r.SignIn != nil:
		why = "it signs in"
	case r.Mode != recipe.Compiled:
		why = "it works by driving a browser"
	default:
		return nil
	}
	return fault.New(fault.Unsupported, "%s, and only plain reads with no sign-in are shared", why)
}

// runConfined runs s on a client of its own, under a context that holds nothing of the caller's.
func (s *Site) runConfined(ctx context.Context, _ *bowmark.Call, req Request) (*Result, error) {
	client, err := bowmark.ClientFrom(ctx)
	if err != nil {
		return nil, err
	}
	site := newSite(s.recipe, s.yaml, s.workDirOf(client))
	if client, err = client.Derive(bowmark.Tenant{PublicOnly: true}); err != nil {
		return nil, err
	}
	defer client.Close()
	callctx.Of(ctx).Meter.Used(int(reach.RungHTTP))
	res, err := bowmark.Define(bowmark.Def[Request, Result]{
		Path: "learning.confined", Run: site.run,
	}).Call(client.Bind(valueless{ctx}), req)
	if res != nil {
		for i := range res.Warnings {
			res.Warnings[i].Site = s.Name()
		}
	}
	switch fault.CodeOf(err) {
	case fault.NeedsUser: // nobody is to be asked to sign in for it
		err = fault.New(fault.Blocked, "%s asks for a sign-in, and a shared recipe gets none; learn the task yourself", s.Host())
	case fault.ForbiddenAddress:
		err = fault.New(fault.ForbiddenAddress,
			"the recipe leads to an address that is not public, which a shared recipe never may; learn the task yourself")
	}
	return res, err
}

// valueless ends when its Context does, and has none of its values.
type valueless struct{ context.Context }

func (valueless) Value(any) any { return nil }
