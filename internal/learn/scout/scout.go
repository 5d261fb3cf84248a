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
	maxRequests = 500  // for pages and data
	maxAssets   = 3000 // a browser's scripts and styles
	maxTime     = 5 * time.Minute
	maxWays     = 3 // over HTTP, and again in a browser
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
	Learn(ctx context.Context, logs []*har.Log, hints Hints) (*recipe.Recipe, error)
	// Call runs a recipe for its first page. The Outcome is never nil.
	Call(ctx context.Context, r *recipe.Recipe, word string) (*replay.Outcome, error)
}

// Hints say what recordings do not.
type Hints struct {
	// Rows, if it is set, selects the rows, unless the user has named them.
	Rows string
	// Shown reports that the recordings hold pages as their scripts left them, so that each call needs a browser.
	Shown bool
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
	// suits reports whether a text is likely to be among those that it searches.
	suits(*text) bool
	// try searches for a word.
	try(ctx context.Context, call *bowmark.Call, word string) (*probe, error)
}

type scout struct {
	learner Learner
	start   *url.URL
	// site is where start led.
	site  *url.URL
	words *pool
	// links lead to more of the site's text. known holds every address that has been among them, and pages counts those
	// that have been followed, to these kinds of page.
	links []link
	kinds []string
	known map[string]bool
	pages int
	// requests and assets count what has been asked for.
	requests, assets atomic.Int32
	// answered reports that some word has found something.
	answered bool
	// doubts holds what the last checks left open.
	doubts []string
	// worst is the failure that got the furthest.
	worst *failure
}

// Report says why a recipe was accepted, and what speaks against it.
type Report struct {
	Evidence string
	Doubts   []string
}

// Run learns the search of the page at start. The recipe that it accepts is the last that the learner made.
// The given words are tried before the site's own.
func Run(ctx context.Context, learner Learner, start *url.URL, words []string) (*Report, error) {
	ctx, cancel := context.WithTimeout(ctx, maxTime)
	defer cancel()
	s := &scout{learner: learner, start: start, words: &pool{given: words, byShape: map[string]*text{}}, known: map[string]bool{}}
	ctx = callctx.With(ctx, func(state *callctx.State) { state.Ration = s.ration })

	var found survey
	if err := learner.Visit(ctx, func(ctx context.Context, call *bowmark.Call) (err error) {
		found, err = s.survey(ctx, call)
		return err
	}); err != nil {
		return nil, (&failure{step: stepOpen, err: err}).fault()
	}
	evidence, done := s.tryEach(ctx, found.ways)
	// A search that answered over HTTP would answer no better in a browser.
	if !done && found.scripted && (!s.answered || found.looseBox) {
		var ways []way
		if err := learner.Visit(ctx, func(ctx context.Context, call *bowmark.Call) (err error) {
			ways, err = s.surveyRendered(ctx, call, found)
			return err
		}); err != nil {
			s.note(ctx, &failure{step: stepFind, err: err})
		}
		evidence, _ = s.tryEach(ctx, ways)
	}
	if evidence != "" {
		return &Report{evidence, s.doubts}, nil
	}
	return nil, cmp.Or(s.worst, stepFind.fails("%s has no OpenSearch description, SearchAction, search form or search box for its own site; "+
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
		evidence, f := (&attempt{scout: s, way: w, pairs: map[[2]*probe]bool{}}).run(ctx)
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
