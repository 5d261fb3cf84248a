// Package scout learns a site's search from its address alone. It finds the ways
// to search that a page offers, tries each with words from the site's own text,
// and accepts a recipe only if words that it was not made from bear it out.
package scout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/replay"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

// Input is the name of a search's only input.
const Input = "q"

// NoSearch is the code of a failure that is not that of a request.
const NoSearch fault.Code = "no_search"

// The bounds of one run.
const (
	maxRequests = 300  // for pages and data
	maxAssets   = 3000 // a browser's scripts and styles
	maxTime     = 5 * time.Minute
	maxWays     = 3  // over HTTP, and again in a browser
	maxWords    = 12 // for each way
	// minHits words must find something: two to record, and one to check. With wantHits, two check.
	minHits, wantHits = 3, 4
)

// Two words for which no site has anything. The learner tries a third, so a recipe is checked with one that it has not met.
const (
	blankWord = "vqxzjkwp"
	checkWord = "jwkqzvxb"
)

// Learner is the learner's side of a run.
type Learner interface {
	// Visit runs f as a call: with the session of the site's login if it has one, and else with no cookies.
	Visit(ctx context.Context, f func(context.Context, *bowmark.Call) error) error
	// Learn compiles the recordings of a read.
	Learn(ctx context.Context, logs []*har.Log) (*recipe.Recipe, error)
	// Call runs a recipe for its first page. The Outcome is never nil.
	Call(ctx context.Context, r *recipe.Recipe, word string) (*replay.Outcome, error)
}

// step is a part of a run. They come in this order.
type step int

const (
	stepOpen step = iota
	stepFind
	stepRecord
	stepWords
	stepCompile
	stepCheck
	stepNonsense
)

func (s step) String() string {
	return [...]string{"open", "find", "record", "words", "compile", "check", "nonsense"}[s]
}

// failure is why a step failed.
type failure struct {
	step step
	way  string
	err  error
}

func (s step) fails(format string, args ...any) *failure {
	return &failure{step: s, err: fault.New(NoSearch, format, args...)}
}

func (f *failure) fault() error {
	e, with := fault.From(f.err), ""
	if f.way != "" {
		with = " with " + f.way
	}
	if !f.ends() && f.step > stepFind && e.Code != fault.NoBrowser && !e.Retryable {
		e.Code, e.Field, e.Fixable = NoSearch, "", false
	}
	e.Message = fmt.Sprintf("the step %q failed%s: %s", f.step, with, e.Message)
	return e
}

// ends reports whether no other way should be tried.
func (f *failure) ends() bool {
	return f.step == stepOpen || errors.Is(f.err, errSpent) ||
		slices.Contains([]fault.Code{fault.NeedsUser, fault.RateLimited, fault.Canceled, fault.Closed}, fault.CodeOf(f.err))
}

// way is one way to search.
type way interface {
	fmt.Stringer
	// try searches for a word, from the start.
	try(ctx context.Context, call *bowmark.Call, word string) (*probe, error)
}

type scout struct {
	learner Learner
	start   *url.URL
	// site is where start led.
	site  *url.URL
	words *pool
	// links lead to more of the site's text.
	links []*url.URL
	// requests and assets count what has been asked for.
	requests, assets atomic.Int32
	// worst is the failure that got the furthest.
	worst *failure
}

// Run learns the search of the page at start. The recipe that it accepts is the last that the learner made, and
// evidence says why. The given words are tried before the site's own.
func Run(ctx context.Context, learner Learner, start *url.URL, words []string) (evidence string, err error) {
	ctx, cancel := context.WithTimeout(ctx, maxTime)
	defer cancel()
	s := &scout{learner: learner, start: start, words: &pool{given: slices.Clone(words)}}
	ctx = callctx.With(ctx, func(state *callctx.State) { state.Ration = s.ration })

	var found survey
	if err := learner.Visit(ctx, func(ctx context.Context, call *bowmark.Call) (err error) {
		found, err = s.survey(ctx, call)
		return err
	}); err != nil {
		return "", (&failure{step: stepOpen, err: err}).fault()
	}
	if evidence, done := s.tryEach(ctx, found.ways); done {
		return evidence, s.err(evidence)
	}
	// A search that answered over HTTP would answer no better in a browser.
	if found.scripted && (s.worst == nil || s.worst.step <= stepWords || found.looseBox) {
		var ways []way
		if err := learner.Visit(ctx, func(ctx context.Context, call *bowmark.Call) (err error) {
			ways, err = s.surveyRendered(ctx, call, found)
			return err
		}); err != nil {
			s.note(ctx, &failure{step: stepFind, err: err})
		}
		evidence, _ = s.tryEach(ctx, ways)
	}
	return evidence, s.err(evidence)
}

func (s *scout) err(evidence string) error {
	if evidence != "" {
		return nil
	}
	return cmp.Or(s.worst, stepFind.fails("%s has no OpenSearch description, SearchAction, search form or search box for its own site; "+
		"give the address of a page that has one, or record the search", s.start.Host)).fault()
}

var errSpent = errors.New("the bound was reached")

func (s *scout) ration(asset bool) error {
	if asset {
		s.assets.Add(1)
	} else {
		s.requests.Add(1)
	}
	return s.spent()
}

func (s *scout) spent() error {
	if s.requests.Load() <= maxRequests && s.assets.Load() <= maxAssets {
		return nil
	}
	return fault.New(fault.TooLarge, "%w, of %d requests for pages and data and %d for scripts and styles; record the search instead",
		errSpent, maxRequests, maxAssets)
}

// note keeps a failure if it says more than those before it, and reports whether the run is over.
func (s *scout) note(ctx context.Context, f *failure) (over bool) {
	// A page whose requests were refused fails in some other way.
	if err := cmp.Or(ctx.Err(), s.spent()); err != nil {
		f.err = err
	}
	over = f.ends() || ctx.Err() != nil
	if s.worst == nil || f.step > s.worst.step || over {
		s.worst = f
	}
	return over
}

func (s *scout) tryEach(ctx context.Context, ways []way) (evidence string, done bool) {
	for _, w := range ways {
		evidence, f := s.attempt(ctx, w)
		if f == nil {
			return evidence, true
		}
		f.way = w.String()
		if !errors.Is(f.err, errNeedless) && s.note(ctx, f) {
			return "", true
		}
	}
	return "", false
}

// attempt learns the search in one way.
func (s *scout) attempt(ctx context.Context, w way) (evidence string, f *failure) {
	hits, f := s.gather(ctx, w)
	if f != nil {
		return "", f
	}
	// The longest lists show best what a row is. If they mislead, the others may not.
	slices.SortStableFunc(hits, func(a, b *probe) int { return len(b.holding()) - len(a.holding()) })
	for _, split := range [][2][]*probe{{hits[:2], hits[2:]}, {hits[1:], hits[:1]}} {
		evidence, next := s.learn(ctx, split[0], split[1])
		if next == nil {
			return "it searches by " + w.String() + "; " + evidence, nil
		}
		if f == nil || next.step > f.step || next.ends() {
			f = next
		}
		if f.ends() || f.step == stepNonsense {
			break
		}
	}
	return "", f
}

// gather searches for nonsense, and then for words until enough of them have each found something else.
func (s *scout) gather(ctx context.Context, w way) (hits []*probe, f *failure) {
	try := func(word string) (p *probe, err error) {
		err = s.learner.Visit(ctx, func(ctx context.Context, call *bowmark.Call) (err error) {
			p, err = w.try(ctx, call, word)
			return cmp.Or(s.spent(), err)
		})
		return p, err
	}
	blank, err := try(blankWord)
	if err != nil {
		return nil, &failure{step: stepRecord, err: err}
	}
	var tried []string
	for len(tried) < maxWords && len(hits) < wantHits {
		word := s.words.next(tried)
		if word == "" || len(tried) == maxWords/3 && len(hits) == 0 {
			s.readOn(ctx)
			word = s.words.next(tried)
		}
		if word == "" {
			break
		}
		tried = append(tried, word)
		p, err := try(word)
		if err != nil {
			return nil, &failure{step: stepRecord, err: err}
		}
		p.compare(blank)
		if len(p.holding()) > 0 && !slices.ContainsFunc(hits, p.repeats) {
			hits = append(hits, p)
			s.words.addFound(p.novel)
		}
	}
	const advice = "give three words that the site has"
	switch {
	case len(hits) >= minHits:
		return hits, nil
	case len(tried) == 0:
		return nil, stepWords.fails("the site shows no text to take words from; %s", advice)
	case len(hits) == 0:
		return nil, stepWords.fails("the site shows no more for %q than for nonsense, so it ignores the word or has none of these; %s",
			tried, advice)
	}
	return nil, stepWords.fails("of %q, only %d found something of their own; %s", tried, len(hits), advice)
}

// learn compiles some probes, and checks the recipe against others.
func (s *scout) learn(ctx context.Context, recorded, others []*probe) (evidence string, f *failure) {
	var logs []*har.Log
	for _, p := range recorded {
		logs = append(logs, p.log)
	}
	r, err := s.learner.Learn(ctx, logs)
	switch {
	case err != nil:
		return "", &failure{step: stepCompile, err: err}
	case !r.Result.IsList():
		return "", stepCompile.fails("no list of rows was found in the answer to %s; name the rows", r.Outcome())
	}
	// Nothing screens what a page sends when a call falls back on a browser.
	if at := slices.IndexFunc(recorded, func(p *probe) bool { return p.withheld != "" }); at >= 0 {
		if r.Mode == recipe.Observed {
			return "", stepCompile.fails("each call would need a browser, in which the page also sends %s", recorded[at].withheld)
		}
		r.Actions = nil
	}
	for _, p := range others {
		rows, f := s.check(ctx, r, p, recorded)
		if f != nil {
			return "", f
		}
		evidence += fmt.Sprintf("%q gave %d, ", p.word, rows)
	}
	return "of words that it was not learned from, " + evidence + "and nonsense gave no rows", s.checkNonsense(ctx, r)
}
