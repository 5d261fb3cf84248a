package replay

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/base/atomicfile"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Choice is what a run waits for.
type Choice struct {
	Name    string
	Options []Option
}

// Option is one thing that can be chosen.
type Option struct {
	Value, Label string
	// Takes holds the variables that choosing it sets.
	Takes map[string]string
}

// choose picks among the options in the answer to step i, or makes the run wait.
func (r *run) choose(ctx context.Context, i int, a *response.Answer) error {
	s := r.recipe.Steps[i]
	spec := s.Choose
	choice := &Choice{Name: spec.Name, Options: optionsIn(a, spec)}
	if len(choice.Options) == 0 {
		return r.noOptions(s, a)
	}
	wanted, err := recipe.Expand(spec.Match, r.lookup(s, time.Now()))
	if err != nil {
		return err
	}
	given := r.req.Values[spec.Name]
	picked := choice.find(cmp.Or(given, wanted))
	switch n := len(choice.Options); {
	case picked != nil || given != "" || spec.Match != "":
	case n == 1:
		picked = &choice.Options[0]
	case spec.First:
		picked = &choice.Options[0]
		r.call.Warn(fault.Caveat, "took the first of %d options, %q, as the recordings did; set %s to take another", n, picked.Label, spec.Name)
	}
	if picked == nil {
		return r.wait(ctx, i, choice)
	}
	maps.Copy(r.vars, picked.Takes)
	return nil
}

func (r *run) noOptions(s *recipe.Step, a *response.Answer) error {
	list, _ := response.First(a.JSON, strings.TrimSuffix(s.Choose.Options, "[*]"))
	if response.Encode(list) == "[]" || slices.ContainsFunc(a.Lines(), func(l response.Line) bool { return response.MeansNothing(l.Text) }) {
		return fault.New(fault.NotFound, "the site offers no %s for this request; check the inputs", s.Choose.Name)
	}
	return r.explain(s, a, "it has no options at "+s.Choose.Options)
}

func optionsIn(a *response.Answer, spec *recipe.Choice) []Option {
	var options []Option
	for _, item := range a.Options(spec.Options) {
		o := Option{Label: item.Label(spec.Label), Takes: map[string]string{}}
		for name, source := range spec.Take {
			if value, ok := item.Value(source); ok && value != "" {
				o.Takes[name] = value
			}
		}
		o.Value = o.Takes[spec.Name]
		if len(o.Takes) == len(spec.Take) && !slices.ContainsFunc(options, func(p Option) bool { return maps.Equal(p.Takes, o.Takes) }) {
			options = append(options, o)
		}
	}
	return options
}

// find returns the one option that has the value or the label, or nil.
func (c *Choice) find(wanted string) *Option {
	for _, fits := range []func(Option) bool{
		func(o Option) bool { return o.Value == wanted },
		func(o Option) bool { return strings.EqualFold(o.Label, strings.TrimSpace(wanted)) },
	} {
		if i := slices.IndexFunc(c.Options, fits); wanted != "" && i >= 0 && !slices.ContainsFunc(c.Options[i+1:], fits) {
			return &c.Options[i]
		}
	}
	return nil
}

// waitFor is how long a run can be resumed.
const waitFor = 24 * time.Hour

// waitingVersion is the format of a waiting run.
const waitingVersion = 1

// waiting is a run on disk. It holds the run's cookies, so only its owner may read it.
type waiting struct {
	Version int
	Recipe  string // a digest, since another recipe cannot go on with the run
	Step    int
	Written int
	Vars    map[string][]byte
	Choice  *Choice
	State   reach.State
}

func (r *run) digest() string {
	data, _ := r.recipe.Marshal() // it was read from YAML
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

func (r *run) runFile(token string) string { return filepath.Join(r.req.Dir, "runs", token+".json") }

func (r *run) wait(ctx context.Context, step int, choice *Choice) error {
	w := waiting{waitingVersion, r.digest(), step, r.written, map[string][]byte{}, choice, r.call.Visit().State()}
	for name, value := range r.vars {
		w.Vars[name] = []byte(value)
	}
	token := rand.Text()
	r.sweep()
	data, err := json.Marshal(w)
	if paused := callctx.Of(ctx).Paused; err == nil && paused != nil {
		err = paused.Put(ctx, token, data)
	} else if err == nil {
		err = atomicfile.Write(r.runFile(token), data, 0o600)
	}
	if err != nil {
		return fault.New(fault.Internal, "cannot keep the run while it waits for %s: %w", choice.Name, err)
	}
	r.out.Choice, r.out.Resume = choice, token
	return ChoiceError(choice.Name, len(choice.Options))
}

// ChoiceError returns the error of a run that waits.
func ChoiceError(name string, options int) error {
	e := fault.New(fault.InputRequired, "the site offers %d options; call again with %s and with %s set to one", options, recipe.ResumeField, name)
	e.Field = name
	return e
}

// sweep removes the runs that nobody came back for.
func (r *run) sweep() {
	dir := filepath.Dir(r.runFile(""))
	entries, _ := os.ReadDir(dir) // there may be none yet
	for _, e := range entries {
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > waitFor {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}

var tokenShape = regexp.MustCompile(`^[A-Z2-7]{26}$`)

// resume takes up a run that waits, and returns the step to go on with.
func (r *run) resume(ctx context.Context) (int, error) {
	gone := fault.Argument(recipe.ResumeField, "no run waits under this token: it was resumed already, or is over a day old; start again")
	if !tokenShape.MatchString(r.req.Resume) {
		return 0, gone
	}
	r.sweep()
	path := r.runFile(r.req.Resume)
	data, err := os.ReadFile(path)
	onDisk := err == nil
	if paused := callctx.Of(ctx).Paused; !onDisk && paused != nil {
		if data, err = paused.Get(ctx, r.req.Resume); err != nil {
			return 0, err
		}
	}
	var w waiting
	if err != nil || json.Unmarshal(data, &w) != nil || w.Choice == nil {
		return 0, gone
	}
	if w.Version != waitingVersion || w.Recipe != r.digest() {
		return 0, fault.Argument(recipe.ResumeField, "the run was begun with another recipe; start again")
	}
	picked := w.Choice.find(r.req.Values[w.Choice.Name])
	if picked == nil {
		var values []string
		for _, o := range w.Choice.Options {
			values = append(values, o.Value)
		}
		return 0, fault.Argument(w.Choice.Name, "want one of %s", response.Clip(strings.Join(values, ", "), 400))
	}
	// Only one caller can remove the file, so what follows is sent once.
	if onDisk && os.Remove(path) != nil {
		return 0, gone
	}
	for name, value := range w.Vars {
		r.vars[name] = string(value)
	}
	maps.Copy(r.vars, picked.Takes)
	r.setInputs(r.vars)
	r.call.Visit().Restore(w.State)
	r.written = w.Written
	return w.Step + 1, nil
}
