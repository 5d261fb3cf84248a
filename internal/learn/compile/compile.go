// Package compile turns two or more recordings of one task into a recipe.
//
// It works by difference: what varies between recordings is an input, comes
// from an earlier answer, or was made up by the page, and what it cannot
// explain in one of those ways it says. It knows nothing of any application.
package compile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/base/redact"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/replay"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

// TypedInputUnused is the code of the error for an input that reached no request.
const TypedInputUnused fault.Code = "typed_input_unused"

// Recording is one performance of the task.
type Recording struct {
	Log *har.Log
	// Inputs holds what was typed, by name. If no recording has any, here or in
	// its notes, the inputs are inferred.
	Inputs map[string]string
}

// Options say what the recordings cannot.
type Options struct {
	Name, Summary string
	// Writes, if set, says whether the task changes something.
	Writes *bool
	// Logins are the saved ones of the site.
	Logins []Login
	// SignIn, if set, is how the session began in which the recordings were made. One that they hold goes before it.
	SignIn *recipe.SignIn
	// DropHeaders names headers that are not to be sent.
	DropHeaders []string
	// Outcome names the request whose answer is the result: part of its URL, perhaps after its method.
	Outcome string
	// Rows is the CSS selector or the JSON path of the rows.
	Rows string
	// Rename holds new names of fields by their old ones, and Drop the fields to leave out.
	Rename map[string]string
	Drop   []string
	// Again reports that the options are those of an earlier recipe. A header or a field that the site no longer has is then no error.
	Again bool
}

// compiler holds one part of a task, the sign-in or the rest, in each recording.
type compiler struct {
	opts   Options
	traces []*trace
	groups []*group
	inputs []*input
	site   *url.URL
	// signIn is the compiler of the sign-in part, if this one is of the rest.
	signIn *compiler
	// ofSignIn reports that this one is of the sign-in.
	ofSignIn bool
	// credentials are those with which every recording signed in.
	credentials []*input
	secrets     *redact.Set

	recipe *recipe.Recipe
	// names holds the variable of each value that has one, by where it comes from.
	names map[string]string
	// goneFields are the fields that an earlier recipe renamed or dropped, and that the result no longer has.
	goneFields []string
}

// Compiled is a recipe, with what a person needs to judge it.
type Compiled struct {
	Recipe *recipe.Recipe
	// Sample is the result of a read for the first recording that has one, or nil.
	Sample *replay.Outcome
	// Doubts lists what was assumed where the recordings left it open.
	Doubts []string
}

// Compile learns a recipe. It sends nothing.
func Compile(recordings []Recording, opts Options) (*Compiled, error) {
	if err := recipe.CheckName(opts.Name); err != nil {
		return nil, err
	}
	c, err := newCompiler(recordings, opts)
	if err != nil {
		return nil, err
	}
	if err := c.prepare(opts); err != nil {
		return nil, err
	}
	p, err := c.plan(opts.Writes)
	if err != nil {
		return nil, err
	}
	if err := c.emit(p); err != nil {
		return nil, err
	}
	r := c.recipe
	r.Summary = cmp.Or(opts.Summary, summary(r))
	if r, err = c.finish(); err != nil {
		return nil, err
	}
	out := &Compiled{Recipe: r, Doubts: c.doubts(p, opts)}
	if err := c.verify(out, p); err != nil {
		return nil, err
	}
	return out, nil
}

func newCompiler(recordings []Recording, opts Options) (*compiler, error) {
	if len(recordings) < 2 {
		return nil, fault.Argument("recordings", "want two or more, made with different inputs, and got %d", len(recordings))
	}
	c := &compiler{opts: opts, names: map[string]string{}, secrets: &redact.Set{}}
	var newest time.Time
	for i, rec := range recordings {
		var notes recipe.Notes
		if len(rec.Log.Bowmark) > 0 {
			if err := json.Unmarshal(rec.Log.Bowmark, &notes); err != nil {
				return nil, fault.Argument("recordings", "the recorded steps of recording %d are damaged (%w); record it again", i+1, err)
			}
		}
		if len(rec.Inputs) > 0 {
			notes.Inputs = rec.Inputs
		}
		t := newTrace(rec.Log, notes)
		if len(t.exchanges) == 0 {
			return nil, fault.Argument("recordings",
				"recording %d holds no page and no data request; start recording before the first page loads", i+1)
		}
		if started := t.exchanges[0].started; started.After(newest) {
			newest = started
		}
		c.traces = append(c.traces, t)
	}
	c.site = c.traces[0].site()
	c.recipe = &recipe.Recipe{
		Version: recipe.Version, Name: opts.Name, Site: originOf(c.site), Mode: recipe.Compiled,
		Learned: newest.UTC().Format(time.DateOnly), Made: map[string]*recipe.Made{},
		Stated: recipe.Stated{Outcome: opts.Outcome, Rows: opts.Rows, DropHeaders: opts.DropHeaders},
	}
	return c, nil
}

// prepare finds the sign-in, the inputs, and where each value comes from.
func (c *compiler) prepare(opts Options) error {
	if err := c.dropHeaders(opts.DropHeaders); err != nil {
		return err
	}
	for _, t := range c.traces {
		t.mask = response.NewMask(slices.Collect(maps.Values(t.notes.Inputs))...)
	}
	c.splitSignIn(opts.Logins)
	if err := c.checkTaskRemains(); err != nil {
		return err
	}
	for _, t := range c.traces {
		t.fold()
	}
	if err := c.nameInputs(); err != nil {
		return err
	}
	c.align()
	if len(c.groups) == 0 {
		return fault.Argument("recordings", "have no request in common; record the same task, on the same site, each time")
	}
	c.findDocuments()
	c.findLists()
	c.findFiles()
	if c.infersInputs() {
		c.inferInputs()
	}
	c.setMasks()
	for _, g := range c.groups {
		c.explain(g)
	}
	return nil
}

// finish passes the recipe through its stored form, which checks it.
func (c *compiler) finish() (*recipe.Recipe, error) {
	data, err := c.recipe.Marshal()
	if err != nil {
		return nil, err
	}
	r, err := recipe.Parse(data)
	if err != nil {
		return nil, fault.New(fault.Internal, "the recordings gave a recipe that cannot work: %w", err)
	}
	return r, nil
}

func summary(r *recipe.Recipe) string {
	verb := map[string]string{recipe.Rows: "Gets rows from", recipe.Content: "Reads a page of",
		recipe.Saved: "Downloads a file from"}[r.Result.Kind]
	if r.Writes || verb == "" {
		verb = "Makes a change on"
	}
	_, host, _ := strings.Cut(r.Site, "://")
	text := fmt.Sprintf("%s %s (%s)", verb, host, strings.ReplaceAll(r.Name, "_", " "))
	for i, in := range r.Inputs {
		if i == 0 {
			text += ", given"
		} else {
			text += " and"
		}
		text += " " + in.Name
	}
	return text + "."
}

func (c *compiler) setMasks() {
	for i, t := range c.traces {
		var values []string
		for _, in := range c.inputs {
			for _, v := range in.variants {
				values = append(values, v.values[i])
			}
		}
		t.mask = response.NewMask(values...)
	}
}

// all reports whether f holds for every item.
func all[T any](items []T, f func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !f(item) })
}

// same reports whether the values are all equal.
func same[T comparable](values []T) bool {
	return all(values, func(v T) bool { return v == values[0] })
}

// each returns f of every item.
func each[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

// common returns the items of the first list that every list has, once each.
func common[T comparable](lists [][]T) []T {
	var out []T
	for _, item := range lists[0] {
		if !slices.Contains(out, item) && all(lists, func(list []T) bool { return slices.Contains(list, item) }) {
			out = append(out, item)
		}
	}
	return out
}
