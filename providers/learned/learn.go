package learned

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/learn/compile"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/recorder"
	"github.com/bowmark/bowmark/internal/learn/replay"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

// Recording is one performance of a task. It holds the session's cookies: keep
// it as you would a password.
type Recording struct {
	// Inputs holds what was typed, by name. If it is empty, the names given in a
	// [Browser] apply; with none of those either, inputs are inferred from what differs.
	// A list is written as JSON, such as ["a","b"], and a checkbox as true or false.
	Inputs map[string]string

	log *har.Log
}

// ReadRecording reads a HAR file from any browser or proxy: plain, gzipped, or a Playwright zip.
func ReadRecording(path string) (*Recording, error) { return recordingOf(har.ReadFile(path)) }

// ParseRecording is [ReadRecording] for a file in memory.
func ParseRecording(data []byte) (*Recording, error) { return recordingOf(har.Parse(data)) }

func recordingOf(log *har.Log, err error) (*Recording, error) {
	if err != nil {
		return nil, err
	}
	return &Recording{log: log}, nil
}

// HAR returns the recording as a HAR file.
func (r *Recording) HAR() ([]byte, error) { return r.log.Marshal() }

// Host returns the host, with any port, of the recording's first request.
func (r *Recording) Host() string {
	if len(r.log.Entries) > 0 {
		if u, err := url.Parse(r.log.Entries[0].Request.URL); err == nil {
			return u.Host
		}
	}
	return ""
}

// WriteFile writes the recording as a HAR file that only its owner can read.
func (r *Recording) WriteFile(path string) error { return r.log.WriteFile(path) }

// Options say what [Learn] cannot tell from recordings.
type Options struct {
	// Name is the NAME of learned.NAME: letters, digits, "_" and "-".
	Name string
	// Summary says what the task does. The default is made from the recipe.
	Summary string
	// Writes, if set, says whether the task changes something. Otherwise it is
	// taken to, unless it is plainly a read.
	Writes *bool
	// Offline sends nothing to the site. Otherwise a read is tried there, with
	// the recorded inputs and with nonsense, to learn how it says "nothing found".
	// A write is never tried.
	Offline bool
	// Outcome names the request whose answer is the result, by part of its URL and perhaps its method: "POST /api/search".
	Outcome string
	// Rows says where the rows are in that answer: a CSS selector, or a JSON path such as "$.data.items".
	Rows string
	// Edits may be nil.
	Edits *Edits
}

// Edits overrule what [Learn] would make of the recordings. [Site.Overview] shows what that is.
type Edits struct {
	// Rename holds new names of the result's fields by the learned ones, and Drop the fields to leave out.
	Rename map[string]string
	Drop   []string
	// DropHeaders names recorded headers that are not to be sent.
	DropHeaders []string
}

// shownRows is how many rows an [Overview] has.
const shownRows = 3

// Learn compiles two or more recordings of one task, made with different inputs. A sign-in
// in them is found by the values of the logins that the client bound to ctx has for the site.
func Learn(ctx context.Context, opts Options, recordings ...*Recording) (*Site, error) {
	return learn(ctx, opts, background{}, recordings)
}

// background is what this package knows of recordings that it made itself.
type background struct {
	// signIn, if it is not nil, is how the session began that they were made in.
	signIn *recipe.SignIn
	// again reports that they repeat the steps of an earlier recipe.
	again bool
}

func learn(ctx context.Context, opts Options, known background, recordings []*Recording) (*Site, error) {
	var all []compile.Recording
	for _, r := range recordings {
		if r == nil || r.log == nil {
			return nil, fault.Argument("recordings", "one is empty; get them from ReadRecording or from a Browser")
		}
		all = append(all, compile.Recording{Log: r.log, Inputs: r.Inputs})
	}
	var notes []string
	logins, err := savedLogins(ctx, all)
	if err != nil {
		notes = append(notes, "the saved logins could not be read, so a sign-in is found by its names alone: "+fault.From(err).Message)
	}
	fix := cmp.Or(opts.Edits, &Edits{})
	compiled, err := compile.Compile(all, compile.Options{
		Name: opts.Name, Summary: opts.Summary, Writes: opts.Writes, Logins: logins, DropHeaders: fix.DropHeaders,
		Outcome: opts.Outcome, Rows: opts.Rows, Rename: fix.Rename, Drop: fix.Drop, SignIn: known.signIn, Again: known.again,
	})
	if err != nil {
		return nil, err
	}
	r := compiled.Recipe
	if r.SignIn != nil && r.SignIn.NeedsBrowser() {
		notes = append(notes, "signing in needs a browser, because of "+strings.Join(r.SignIn.Unexplained, "; "))
	}
	if r.Mode == recipe.Observed {
		notes = append(notes, "each call needs a browser, because of "+strings.Join(r.Unexplained, "; "))
	}
	if !opts.Offline && !r.Writes && r.Mode == recipe.Compiled && r.Example(0) != nil {
		notes = append(notes, (&trial{recipe: r, log: all[len(all)-1].Log}).run(ctx)...)
	}
	if err := ctx.Err(); err != nil {
		return nil, fault.From(err)
	}
	yaml, err := r.Marshal()
	if err != nil {
		return nil, err
	}
	s := newSite(r, yaml, "")
	s.notes, s.doubts = notes, compiled.Doubts
	if sample := compiled.Sample; sample != nil {
		s.firstRows = sample.Rows[:min(len(sample.Rows), shownRows)]
		if sample.Fields != nil {
			s.firstRows = []Row{sample.Fields}
		}
	}
	return s, nil
}

// Relearn does the recorded steps of a read again in a browser, with the
// recorded inputs, and learns from that. It is for a site whose requests or
// answers have changed while its pages still work the same way. In a
// [bowmark.Session], the browser has that session's sign-in.
//
// The corrections that the site was learned with hold. If its Outcome or Rows no longer fit, the error is site_changed.
func (s *Site) Relearn(ctx context.Context) (*Site, error) {
	old := s.recipe
	switch {
	case old.Writes:
		return nil, fault.New(fault.Unsupported, "%s changes something on the site, so it is not done again unasked; record it again", old.Name)
	case old.Result.Rendered:
		return nil, fault.New(fault.Unsupported, "%s reads a page that a script fills in; learn its search from its address again", old.Name)
	case len(old.Actions) == 0 || old.Example(1) == nil || len(old.Inputs) == 0:
		return nil, fault.New(fault.Unsupported, "the recordings of %s held no steps to do again; record it again", old.Name)
	}
	var recordings []*Recording
	for i := 0; old.Example(i) != nil; i++ {
		rec, err := s.record(ctx, exampleOf(old, i))
		if err != nil {
			return nil, err
		}
		recordings = append(recordings, rec)
	}
	fresh, err := learn(ctx, Options{
		Name: old.Name, Summary: old.Summary, Writes: new(false), Outcome: old.Stated.Outcome, Rows: old.Stated.Rows,
		Edits: &Edits{Rename: old.Result.Rename, Drop: old.Result.Drop, DropHeaders: old.Stated.DropHeaders},
	}, background{again: true}, recordings)
	if e := fault.From(err); e != nil && slices.Contains([]string{"outcome", "rows", "rename"}, e.Field) {
		return nil, fault.New(fault.SiteChanged, "a correction that %s was learned with no longer fits (%s); record the task again",
			old.Name, e.Message)
	}
	if err != nil {
		return nil, err
	}
	r := fresh.recipe
	r.Result.Search = old.Result.Search
	// The sign-in was not done again, so it is carried over unless the task rests on its values.
	if r.SignIn == nil && old.SignIn != nil && !slices.ContainsFunc(old.SignIn.Steps, func(step *recipe.Step) bool {
		return slices.ContainsFunc(recipe.Variables(step.Templates()...), func(name string) bool { return old.Made[name] != nil })
	}) {
		r.SignIn = old.SignIn
	}
	fresh.yaml, err = r.Marshal()
	if err != nil {
		return nil, err
	}
	return fresh.In(s.dir), nil
}

func exampleOf(r *recipe.Recipe, i int) map[string]string {
	values := map[string]string{}
	for _, in := range r.Inputs {
		values[in.Name] = in.Examples[i]
	}
	return values
}

func (s *Site) record(ctx context.Context, values map[string]string) (rec *Recording, err error) {
	err = inCall(ctx, func(ctx context.Context, _ *bowmark.Call) error {
		session, err := recorder.Start(ctx, false)
		if err != nil {
			return err
		}
		defer session.Close()
		if err := replay.Perform(ctx, session, s.recipe, values); err != nil {
			return fault.New(fault.SiteChanged, "the recorded steps no longer work (%w); record the task again", err)
		}
		_ = session.Close()
		rec = &Recording{log: session.Log(values)}
		return nil
	})
	return rec, err
}

// inCall runs f as a function of the client bound to ctx, with its session's cookies or else new ones.
func inCall(ctx context.Context, f func(context.Context, *bowmark.Call) error) error {
	return inCallOf(ctx, bowmark.Unit{}, f)
}

// inCallOf is inCall for a function of unit, which says how a saved login signs in.
func inCallOf(ctx context.Context, unit bowmark.Unit, f func(context.Context, *bowmark.Call) error) error {
	_, err := bowmark.Define(bowmark.Def[struct{}, struct{}]{
		Path: "learning.visit", Unit: unit,
		Run: func(ctx context.Context, call *bowmark.Call, _ struct{}) (*struct{}, error) {
			return &struct{}{}, f(ctx, call)
		},
	}).Call(ctx, struct{}{})
	return err
}
