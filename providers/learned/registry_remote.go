package learned

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/base/atomicfile"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	indexFile    = "index.json"
	indexVersion = 1
	// indexFresh is how long a copy of an index serves before the registry is asked again.
	indexFresh = 5 * time.Minute
)

// index lists a registry's recipes, each of which is at NAME/recipe.yaml beside it.
type index struct {
	Version int          `json:"version"`
	Recipes []indexEntry `json:"recipes"`
}

type indexEntry struct {
	Name    string `json:"name"`
	Site    string `json:"site"`
	Summary string `json:"summary"`
	SHA256  string `json:"sha256"`
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

var digestShape = regexp.MustCompile(`^[0-9a-f]{64}$`)

func parseIndex(data []byte) (*index, error) {
	in := new(index)
	switch err := json.Unmarshal(data, in); {
	case in.Version > indexVersion:
		return nil, fault.New(fault.Unsupported, "its index has format version %d, and this bowmark reads up to %d; upgrade it", in.Version,
			indexVersion)
	case err != nil || in.Version < 1:
		return nil, fault.New(fault.Unsupported, "its %s is not the index of a registry", indexFile)
	}
	return in, nil
}

// label is the location without what a URL may hold of a password or a token.
func (g Registry) label() string {
	if !g.Remote() {
		return g.Location
	}
	u, err := url.Parse(g.Location)
	if err != nil {
		return "at a URL that is not valid"
	}
	return u.Scheme + "://" + u.Host + u.EscapedPath()
}

// cache returns the folder of this registry's own.
func (g Registry) cache() string {
	dir := g.Cache
	if dir == "" {
		dir = filepath.Join(cacheDir(), "registries")
	}
	return filepath.Join(dir, digest([]byte(g.Location))[:16])
}

func (g Registry) listRemote(ctx context.Context) ([]*Site, error) {
	base, err := url.Parse(g.Location)
	if err != nil || base.Scheme != "https" || base.Host == "" {
		return nil, fault.New(fault.BadArgument, "want a folder or an https URL")
	}
	base.Path, base.RawPath = strings.TrimSuffix(base.Path, indexFile), ""
	in, stale := g.index(ctx, base)
	if in == nil {
		return nil, stale
	}
	slices.SortStableFunc(in.Recipes, func(a, b indexEntry) int { return strings.Compare(a.Name, b.Name) })
	in.Recipes = slices.CompactFunc(in.Recipes, func(a, b indexEntry) bool { return a.Name == b.Name })
	sites, errs := make([]*Site, len(in.Recipes)), make([]error, len(in.Recipes))
	var group errgroup.Group
	group.SetLimit(8)
	for i, e := range in.Recipes {
		group.Go(func() error {
			yaml, err := g.recipe(ctx, base, e)
			sites[i], errs[i] = g.admit(e.Name, yaml, err)
			return nil
		})
	}
	_ = group.Wait() // each has its own error
	return slices.DeleteFunc(sites, func(s *Site) bool { return s == nil }), errors.Join(append(errs, stale)...)
}

// index returns the registry's index or, with the error, the last copy of it.
func (g Registry) index(ctx context.Context, base *url.URL) (*index, error) {
	path := filepath.Join(g.cache(), indexFile)
	data, _ := os.ReadFile(path) // there may be no copy yet
	last, _ := parseIndex(data)
	if info, err := os.Stat(path); err == nil && last != nil && time.Since(info.ModTime()).Abs() < indexFresh {
		return last, nil
	}
	var in *index
	data, err := fetch(ctx, base.JoinPath(indexFile))
	if err == nil {
		in, err = parseIndex(data)
	}
	if err != nil && last != nil {
		return last, fault.New(fault.CodeOf(err), "its last copy serves, since %s", fault.From(err).Message)
	} else if err == nil {
		_ = atomicfile.Write(path, data, 0o600) // without a copy, it is asked again
	}
	return in, err
}

func (g Registry) recipe(ctx context.Context, base *url.URL, e indexEntry) ([]byte, error) {
	if recipe.CheckName(e.Name) != nil || !digestShape.MatchString(e.SHA256) {
		return nil, errors.New("its entry in the index needs a valid name and sha256")
	}
	path := filepath.Join(g.cache(), e.SHA256+".yaml")
	if yaml, err := os.ReadFile(path); err == nil && digest(yaml) == e.SHA256 {
		return yaml, nil
	}
	yaml, err := fetch(ctx, base.JoinPath(e.Name, recipeFile))
	if err != nil {
		return nil, err
	}
	if len(yaml) > maxRecipeBytes || digest(yaml) != e.SHA256 {
		return nil, errors.New("it is over 1 MB, or is not the file that the index lists")
	}
	_ = atomicfile.Write(path, yaml, 0o600) // without a copy, it is fetched again
	return yaml, nil
}

// fetch follows no redirect, which could lead off HTTPS or to a host that the user did not name.
func fetch(ctx context.Context, u *url.URL) ([]byte, error) {
	client, err := bowmark.ClientFrom(ctx)
	if err != nil {
		return nil, err
	}
	res, err := client.Reach().NewVisit().Do(ctx, reach.Request{URL: u.String(), NoRedirect: true, NoCookies: true, MaxRung: reach.RungHTTP})
	if err != nil {
		return nil, err
	}
	if res.Status != http.StatusOK {
		return nil, fault.New(fault.Unreachable, "%s answers HTTP %d; name the URL that serves it directly", u.Path, res.Status)
	}
	return res.Body, nil
}
