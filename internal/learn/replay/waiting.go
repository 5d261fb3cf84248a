package replay

import (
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
	// Later holds the step's other choices that are still open.
	Later []*Choice `json:",omitempty"`
	State reach.State
}

func (r *run) digest() string {
	data, _ := r.recipe.Marshal() // it was read from YAML
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

func (r *run) runFile(token string) string { return filepath.Join(r.req.Dir, "runs", token+".json") }

func (r *run) wait(ctx context.Context, step int, open []*Choice) error {
	choice := open[0]
	w := waiting{waitingVersion, r.digest(), step, r.written, map[string][]byte{}, choice, open[1:], r.call.Visit().State()}
	if r.recipe.SignIn != nil {
		w.State.Storage = nil // it may hold the password, and the login's session gives it again
	}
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
	e := fault.New(fault.InputRequired, "the site offers %d options; call again with %s and with %s set to one", options,
		recipe.ResumeField, name)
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
	picked := w.Choice.fitting(r.req.Values[w.Choice.Name], false)
	if len(picked) != 1 {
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
	maps.Copy(r.vars, picked[0].Takes)
	r.setInputs(r.vars)
	r.call.Visit().Restore(w.State)
	r.written = w.Written
	var open []*Choice
	for _, choice := range w.Later {
		if picked := choice.fitting(r.req.Values[choice.Name], false); len(picked) == 1 {
			maps.Copy(r.vars, picked[0].Takes)
		} else {
			open = append(open, choice)
		}
	}
	if len(open) > 0 {
		return 0, r.wait(ctx, w.Step, open)
	}
	return w.Step + 1, r.refresh(ctx, w.Step)
}

// refresh reads again, up to step last, the forms and documents that a write sends back, since
// they may have changed while the run waited.
func (r *run) refresh(ctx context.Context, last int) error {
	for _, s := range r.recipe.Steps[:last+1] {
		whole := slices.ContainsFunc(slices.Collect(maps.Values(s.Take)), func(s recipe.Source) bool { return s.Form || s.Document })
		if !whole || s.Write || r.recipe.Version == 1 {
			continue
		}
		a, _, err := r.ask(ctx, s)
		if err == nil {
			err = r.take(s, a)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
