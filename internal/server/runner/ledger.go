package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/reach/fault"
)

// maxSummarized is how many problems a summary spells out.
const maxSummarized = 5

// maxAnswered bounds, in bytes, the results that are kept in case the script runs out of time.
const maxAnswered = 128 << 10

// ledger records the calls of one run.
type ledger struct {
	lib   *bowmark.Library
	began time.Time
	// scripted marks a run whose end cancels the calls that nobody waits for.
	scripted bool

	mu      sync.Mutex
	records []*record // in the order that they began
	// answered has the results of the script's calls, as far as there is room.
	answered               []hosted.Answered
	answeredBytes, leftOut int
}

// record is one call of the script's.
type record struct {
	path   string
	writes bool
	done   bool
	steps  []bowmark.Step // the call's own is the last
	err    *fault.Error
}

func newLedger(lib *bowmark.Library) *ledger { return &ledger{lib: lib, began: time.Now()} }

func (l *ledger) call(ctx context.Context, path string, args []json.RawMessage) (json.RawMessage, error) {
	r := &record{path: fmt.Sprintf("%.200s", path)}
	fn, err := l.lib.Lookup(path)
	if err == nil {
		r.path, r.writes = fn.Info().Path, fn.Info().Writes
	}
	l.mu.Lock()
	l.records = append(l.records, r)
	l.mu.Unlock()

	var result json.RawMessage
	ctx, trace := bowmark.WithTrace(ctx)
	if err == nil {
		result, err = fn.CallJSON(ctx, args...)
	}

	steps := trace.Steps()
	result = withSignInAdvice(result, steps)

	l.mu.Lock()
	defer l.mu.Unlock()
	r.steps, r.err = steps, fault.From(err)
	// What the end of the run cut short says nothing of its result.
	r.done = !l.scripted || !errors.Is(ctx.Err(), context.Canceled) || (r.writes && err == nil)
	if r.err == nil {
		r.err = r.own().Err // some functions return their failures as results
	}
	if l.scripted && r.done && r.err == nil {
		l.keep(hosted.Answered{Path: r.path, Args: args, Result: result})
	}
	return result, err
}

func (l *ledger) keep(call hosted.Answered) {
	size := len(call.Result)
	for _, arg := range call.Args {
		size += len(arg)
	}
	if l.answeredBytes+size > maxAnswered {
		l.leftOut++
		return
	}
	l.answered, l.answeredBytes = append(l.answered, call), l.answeredBytes+size
}

// addAnswered gives a run that ran out of time the results that had come.
func (l *ledger) addAnswered(run *hosted.Run) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.answered)+l.leftOut == 0 {
		return
	}
	in := cmp.Or(run.Incomplete, &hosted.Incomplete{Failures: []hosted.Failure{}, Degraded: []hosted.Degraded{}})
	in.Answered, run.Incomplete = l.answered, in
	in.Summary = strings.TrimSpace(fmt.Sprintf("Time ran out. Of the %d calls that had answered, %d are in incomplete.answered. %s",
		len(l.answered)+l.leftOut, len(l.answered), in.Summary))
}

func (r *record) own() bowmark.Step {
	if len(r.steps) == 0 {
		return bowmark.Step{}
	}
	return r.steps[len(r.steps)-1]
}

// close returns the envelope of a run that ended as out says.
func (l *ledger) close(out hosted.Outcome, logs []string) *hosted.Run {
	l.mu.Lock()
	defer l.mu.Unlock()
	run := &hosted.Run{Outcome: out, RunID: uuid.NewString()}
	run.Logs, run.Ms = append(run.Logs, logs...), float64(time.Since(l.began).Milliseconds())
	in := &hosted.Incomplete{Failures: []hosted.Failure{}, Degraded: []hosted.Degraded{}}
	counted := 0
	for _, r := range l.records {
		for _, s := range r.steps {
			run.Trace = append(run.Trace, traceEntry(s))
			l.addNeed(run, s)
		}
		switch {
		case r.done:
			r.account(run, in, l.warnings(r))
		case r.writes:
			e := fault.New(fault.OutcomeUnknown, "the run ended before this write answered; see whether it took effect before you send it again")
			in.Failures = append(in.Failures, hosted.Failure{Path: r.path, ErrorDetail: *hosted.DetailOf(e)})
		default:
			continue // a read that the script did not wait for
		}
		counted++
	}
	if len(in.Failures)+len(in.Degraded) > 0 {
		in.AllFailed, in.Summary = len(in.Failures) == counted, summary(in, counted)
		run.Incomplete = in
		if run.Status == hosted.OK {
			run.Status = hosted.Partial
		}
	}
	return run
}

// account adds what a finished call lacked to the envelope.
func (r *record) account(run *hosted.Run, in *hosted.Incomplete, all []hosted.Warning) {
	own := r.own()
	if len(own.Notes) > 0 {
		run.Notes = append(run.Notes, hosted.Notes{Path: r.path, Notes: own.Notes})
	}
	var warnings []string
	for _, w := range all {
		warnings = append(warnings, bowmark.Warning{Site: w.Site, Message: w.Message}.String())
		run.Warnings = append(run.Warnings, w)
	}
	if r.err != nil {
		in.Failures = append(in.Failures, hosted.Failure{Path: r.path, ErrorDetail: *hosted.DetailOf(r.err)})
	} else if warnings != nil {
		in.Degraded = append(in.Degraded, hosted.Degraded{Path: r.path, Warnings: warnings})
	}
}

// warnings returns the call's warnings, and those of the calls nested in it that it did not pass on.
func (l *ledger) warnings(r *record) (all []hosted.Warning) {
	for i, s := range slices.Backward(r.steps) { // a call comes after those that it made
		own := i == len(r.steps)-1
		if !own && (s.Err != nil || r.err != nil || l.judgesItsSites(s.Parent)) {
			continue
		}
		for _, w := range s.Warnings {
			if own || !slices.ContainsFunc(all, func(listed hosted.Warning) bool { return strings.Contains(listed.Message, w.Message) }) {
				all = append(all, hosted.Warning{Path: s.Path, Site: w.Site, Code: w.Code, Message: w.Message})
			}
		}
	}
	return all
}

// judgesItsSites reports whether path is a capability of the service's own. Those pass on the warnings that bear on their
// answers, and drop those of a site that they only tried.
func (l *ledger) judgesItsSites(path string) bool {
	fn, err := l.lib.Lookup(path)
	return err == nil && fn.Info().Unit.Hosted && len(fn.Info().Unit.Sites) > 0
}

// addNeed lists the step's site, once, if it wants a person.
func (l *ledger) addNeed(run *hosted.Run, s bowmark.Step) {
	if s.Err == nil || s.Err.Code != fault.NeedsUser {
		return
	}
	need := hosted.Need{Capability: s.Capability, Provider: cmp.Or(s.Provider, s.Err.Site), Kind: "login", DiscoveredBy: "halt"}
	if fn, err := l.lib.Lookup(s.Path); err == nil && s.Provider != "" {
		need.ProviderTitle = fn.Info().Unit.Title
	}
	if n, ok := errors.AsType[*bowmark.Need](s.Err); ok {
		need.URL, need.Origins, need.Login = n.URL, n.Origins, n.Login
		if need.Provider == "" && len(n.Origins) > 0 {
			need.Provider = signin.NameFor(n.Origins[0])
		}
		if n.Puzzle {
			need.Kind = "puzzle"
		}
	}
	need.ProviderTitle = cmp.Or(need.ProviderTitle, need.Provider)
	if !slices.ContainsFunc(run.Needs, func(n hosted.Need) bool { return n.Provider == need.Provider }) {
		run.Needs = append(run.Needs, need)
	}
}

func traceEntry(s bowmark.Step) hosted.Step {
	entry := hosted.Step{
		Kind: "capability", Capability: s.Capability, Method: s.Path[strings.LastIndex(s.Path, ".")+1:],
		Results: s.Rows, Status: string(s.Status), Ms: float64(s.Duration.Milliseconds()),
		Path: s.Path, Parent: s.Parent, Rung: int(s.Rung), Shared: s.Shared, Error: hosted.DetailOf(s.Err),
	}
	if s.Provider != "" {
		entry.Kind, entry.Provider, entry.Fn, entry.Method = "provider", s.Provider, entry.Method, ""
	}
	return entry
}

// summary says in a few sentences what an agent should tell its user.
func summary(in *hosted.Incomplete, calls int) string {
	var problems []string
	add := func(path, problem string) {
		if line := fmt.Sprintf("%s: %.300s", path, problem); !slices.Contains(problems, line) {
			problems = append(problems, line)
		}
	}
	for _, f := range in.Failures {
		add(f.Path, f.Err().Error())
	}
	for _, d := range in.Degraded {
		for _, w := range d.Warnings {
			add(d.Path, w)
		}
	}
	if more := len(problems) - maxSummarized; more > 0 {
		problems = append(problems[:maxSummarized], fmt.Sprintf("and %d more", more))
	}
	return fmt.Sprintf("Calls: %d, of which %d failed and %d answered with warnings. %s",
		calls, len(in.Failures), len(in.Degraded), strings.Join(problems, " | "))
}
