// Package learned turns recordings of a site into a function that calls it
// with no browser.
//
// Do a task twice, with different inputs, in a [Browser] or in any program
// that exports HAR files. [Learn] compiles the recordings into a [Site], whose
// recipe is YAML that holds no code and no secret:
//
//	site, err := learned.Learn(ctx, learned.Options{Name: "wiki_search"}, first, second)
//	res, err := site.Call(ctx, learned.Request{"q": "river"})
//
// A site's search needs no recording: [LearnSearch] takes only an address.
//
// A call succeeds only if the answer passes the check that was learned with it.
// A [Folder] keeps sites, and gives them to a library as learned.NAME.
package learned

import (
	"context"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/learn/compile"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/replay"
	"github.com/bowmark/bowmark/internal/learn/scout"
	"github.com/bowmark/bowmark/reach"
)

// The codes of errors that only this package gives.
const (
	// CodeTypedInputUnused ("typed_input_unused") is from [Learn]: an input reached no request.
	CodeTypedInputUnused = compile.TypedInputUnused
	// CodeStaleWrite ("stale_write") is from [Learn]: a write would send recorded data back to the site.
	CodeStaleWrite = compile.StaleWrite
	// CodeNoSearch ("no_search") is from [LearnSearch]: no search was found, or none passed its checks.
	CodeNoSearch = scout.NoSearch
	// CodeRefused ("refused") means that the site said no, and nothing was changed.
	CodeRefused = replay.Refused
	// CodePartlyDone ("partly_done") means that a write took effect and a later step failed.
	CodePartlyDone = replay.PartlyDone
)

// Site is one learned task on one site. It never changes, and is safe for concurrent use.
type Site struct {
	recipe *recipe.Recipe
	yaml   []byte
	dir    string
	// notes, doubts and firstRows are what Learn had to say.
	notes, doubts []string
	firstRows     []Row
	// evidence is why LearnSearch accepted the recipe.
	evidence string
	// registry is set for a site that someone else wrote, which runs confined.
	registry string
	fn       *bowmark.Func[Request, Result]
}

// Parse returns the site that a recipe describes.
func Parse(yaml []byte) (*Site, error) {
	r, err := recipe.Parse(yaml)
	if err != nil {
		return nil, err
	}
	return newSite(r, slices.Clone(yaml), ""), nil
}

// MustParse is [Parse] for an embedded recipe. It panics on one that is not valid.
func MustParse(yaml []byte) *Site {
	s, err := Parse(yaml)
	if err != nil {
		panic("learned.MustParse: " + err.Error())
	}
	return s
}

func newSite(r *recipe.Recipe, yaml []byte, dir string) *Site { return siteFrom("", r, yaml, dir) }

func siteFrom(registry string, r *recipe.Recipe, yaml []byte, dir string) *Site {
	s := &Site{recipe: r, yaml: yaml, dir: dir, registry: registry}
	def := bowmark.Def[Request, Result]{
		Path: "learned." + r.Name, Summary: r.Summary, Keywords: []string{s.Host()},
		Unit:   bowmark.Unit{Title: s.Host(), Summary: "Learned from recordings.", Evidence: "recordings of " + r.Learned, Rung: reach.RungHTTP},
		Writes: r.Writes, NoShare: true,
		RequestSchema: r.RequestSchema(), ResultSchema: r.ResultSchema(),
		Check:   func(req *Request, _ time.Time) error { _, err := s.decode(*req); return err },
		Run:     s.run,
		Failure: (*Result).failure,
	}
	def.Unit.Origin, def.Unit.SignIn = r.Site, s.signIn()
	if r.Mode == recipe.Observed {
		def.Unit.Rung = reach.RungBrowser
	}
	if r.Example(0) != nil {
		def.Example = func(bowmark.Date) Request { return r.Example(0) }
	}
	if registry != "" {
		def.Run, def.Unit.Registry = s.runConfined, registry
		def.Unit.Evidence += ", by someone else, from the registry " + registry
	}
	s.fn = bowmark.Define(def)
	return s
}

// In returns the site with dir as the place for its downloads and for the runs
// that wait for a choice. A site of a [Folder] has its own folder for that, and
// any other the user's cache folder.
func (s *Site) In(dir string) *Site {
	moved := siteFrom(s.registry, s.recipe, s.yaml, dir)
	moved.notes, moved.doubts, moved.firstRows, moved.evidence = s.notes, s.doubts, s.firstRows, s.evidence
	return moved
}

func (s *Site) workDir() string {
	if s.dir != "" {
		return s.dir
	}
	return filepath.Join(cacheDir(), "learned", s.Name())
}

func cacheDir() string {
	base, err := os.UserCacheDir()
	if err != nil {
		base = os.TempDir()
	}
	return filepath.Join(base, "bowmark")
}

// Name returns the NAME of learned.NAME.
func (s *Site) Name() string { return s.recipe.Name }

// Host returns the host of the site, with its port if it has one.
func (s *Site) Host() string {
	u, _ := url.Parse(s.recipe.Site) // a recipe's site is a valid origin
	return u.Host
}

// Writes reports whether the task changes something.
func (s *Site) Writes() bool { return s.recipe.Writes }

// Unexplained names the values that could not be traced. If there are any, the
// recipe is "observed": each call does the recorded steps in a browser.
func (s *Site) Unexplained() []string { return slices.Clone(s.recipe.Unexplained) }

// Notes returns what [Learn] had to say, such as that its trial run failed.
func (s *Site) Notes() []string { return slices.Clone(s.notes) }

// YAML returns the recipe.
func (s *Site) YAML() []byte { return slices.Clone(s.yaml) }

// Skill returns a SKILL.md, which tells an agent when and how to call the site.
func (s *Site) Skill() string { return s.recipe.Skill() }

// RequestSchema returns the JSON Schema of a [Request].
func (s *Site) RequestSchema() json.RawMessage { return s.recipe.RequestSchema() }

// ResultSchema returns the JSON Schema of a [Result], with the fields of its rows.
func (s *Site) ResultSchema() json.RawMessage { return s.recipe.ResultSchema() }

// Function returns the site as learned.NAME, for a [bowmark.Library].
func (s *Site) Function() bowmark.Function { return s.fn }

// Call runs the task through the client bound to ctx.
//
// If the run needs a choice, the error is input_required and comes with a
// Result that holds the options: call again with [Result.Choose]. On the wire,
// that is a result and no error.
func (s *Site) Call(ctx context.Context, req Request) (*Result, error) { return s.fn.Call(ctx, req) }

func (s *Site) run(ctx context.Context, call *bowmark.Call, req Request) (*Result, error) {
	decoded, err := s.decode(req)
	if err != nil {
		return nil, err
	}
	decoded.Dir = s.workDirOf(bowmark.Bound(ctx))
	out, err := replay.Run(ctx, call, s.recipe, decoded)
	if err != nil && out.Choice == nil {
		return nil, err
	}
	return newResult(out), err
}
