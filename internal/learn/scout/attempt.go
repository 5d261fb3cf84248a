package scout

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/learn/compile"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	// maxWords is how many words one way gets, and maxMisses how many of them in a row may find nothing new.
	maxWords, maxMisses = 30, 12
	// minHits words must each find something of their own: two to record, and one to check. With wantHits, two check.
	minHits, wantHits = 3, 4
	// maxPairs is how many pairs of hits are compiled, and maxChecks how many others check each.
	maxPairs, maxChecks = 6, 6
)

// attempt is the learning of a search in one way.
type attempt struct {
	*scout
	way way
	// blank is the search for nonsense, and hits those of the tried words that found something.
	blank *probe
	tried []string
	hits  []*probe
	// primed reports that the primers have been searched for.
	primed bool
	// pairs holds the hits that have been compiled together, and worst the failure of these that got the furthest.
	pairs map[[2]*probe]bool
	worst *failure
}

func (a *attempt) run(ctx context.Context) (evidence string, f *failure) {
	if box, ok := a.way.(*typing); ok {
		defer box.close()
	}
	var err error
	if a.blank, err = a.visit(ctx, a.way.try, blankWord); err != nil {
		return "", &failure{step: stepRecord, err: err}
	}
	for want := wantHits; ; want += minHits {
		had := len(a.tried)
		if err := a.gather(ctx, want); err != nil {
			return "", &failure{step: stepRecord, err: err}
		}
		if len(a.hits) < minHits {
			return "", cmp.Or(a.worst, a.tooFew())
		}
		if evidence, done := a.learnFromHits(ctx); evidence != "" {
			return "it searches by " + a.way.String() + "; " + evidence, nil
		} else if done || len(a.tried) == had {
			return "", a.worst
		}
	}
}

type searcher func(ctx context.Context, call *bowmark.Call, word string) (*probe, error)

func (a *attempt) visit(ctx context.Context, search searcher, word string) (p *probe, err error) {
	err = a.learner.Visit(ctx, func(ctx context.Context, call *bowmark.Call) (err error) {
		p, err = search(ctx, call, word)
		return cmp.Or(a.spent(), err)
	})
	return p, err
}

// gather searches for words until there are as many hits as it wants, or no more words to try.
func (a *attempt) gather(ctx context.Context, want int) error {
	for misses := 0; len(a.hits) < want && len(a.tried) < maxWords && misses < maxMisses; {
		if len(a.pairs) == 0 && len(a.hits) >= minHits && misses >= minHits {
			break // these may do
		}
		if a.words.next(a.tried, a.way.suits) == "" || misses%2 == 0 && misses > 0 {
			a.readOn(ctx)
		}
		if !a.primed && (misses >= minHits || len(a.pairs) > 0 || a.words.next(a.tried, a.way.suits) == "") {
			if err := a.prime(ctx); err != nil {
				return err
			}
		}
		word := a.words.next(a.tried, a.way.suits)
		if word == "" {
			break
		}
		a.tried = append(a.tried, word)
		p, err := a.visit(ctx, a.way.try, word)
		if err != nil {
			return err
		}
		p.compare(a.blank)
		if misses++; len(p.holding()) > 0 && !slices.ContainsFunc(a.hits, p.repeats) {
			a.hits, a.answered, misses = append(a.hits, p), true, 0
			a.words.addFound(p)
		} else if len(p.holding()) == 0 && len(p.novel) <= maxNoise {
			a.discount(p.novel)
		}
	}
	return nil
}

// primers are so common that most sites have something for one of them, as a word or as part of one.
var primers = []string{"the", "and", "de", "in", "e"}

// prime takes words from the results for a primer, where the site's pages do not show what it searches. A primer is too
// common to learn from or to check with. A box gets none, since each word takes it seconds.
func (a *attempt) prime(ctx context.Context) error {
	a.primed = true
	if _, isBox := a.way.(*typing); isBox {
		return nil
	}
	for _, word := range primers {
		p, err := a.visit(ctx, a.way.try, word)
		if err != nil && (&failure{step: stepRecord, err: err}).ends() {
			return err
		} else if err != nil {
			continue // a site may refuse so short a word
		}
		if p.compare(a.blank); len(p.novel) > maxNoise && len(p.holding()) > 1 {
			a.words.addFound(p)
			break
		}
	}
	return nil
}

// maxNoise is the most lines that are taken to have changed by themselves, as a tip of the day does.
const maxNoise = 2

// discount takes lines for part of the page's frame, and drops the hits that had nothing else.
func (a *attempt) discount(lines []string) {
	a.blank.lines = append(a.blank.lines, lines...)
	a.hits = slices.DeleteFunc(a.hits, func(p *probe) bool {
		p.compare(a.blank)
		return len(p.holding()) == 0
	})
}

const giveWords = "give three words that the site has"

func (a *attempt) tooFew() *failure {
	switch {
	case len(a.tried) == 0:
		return stepWords.fails("the site shows no text to take words from; %s", giveWords)
	case len(a.hits) == 0:
		return stepWords.fails("the site shows no more for %q than for nonsense, so it ignores the word or has none of these; %s",
			a.tried, giveWords)
	}
	return stepWords.fails("of %q, only %d found something of their own; %s", a.tried, len(a.hits), giveWords)
}

// learnFromHits compiles two new pairs of hits, and checks each with the others. The longest list shows best what a row
// is, and the next checks that best. done reports that more hits would not help.
func (a *attempt) learnFromHits(ctx context.Context) (evidence string, done bool) {
	size := map[*probe]int{}
	for _, p := range a.hits {
		size[p] = p.repeatsOfLabel(a.hits)
	}
	hits := slices.SortedStableFunc(slices.Values(a.hits), func(p, o *probe) int { return cmp.Or(size[o]-size[p], len(o.novel)-len(p.novel)) })
	made := len(a.pairs)
	for _, pair := range [][2]*probe{{hits[0], hits[2]}, {hits[0], hits[1]}, {hits[1], hits[2]}} {
		if a.pairs[pair] || len(a.pairs) == made+2 {
			continue
		}
		a.pairs[pair] = true
		others := slices.DeleteFunc(slices.Clone(hits), func(p *probe) bool { return slices.Contains(pair[:], p) })
		evidence, f := a.learn(ctx, pair[:], others[:min(len(others), maxChecks)])
		if f == nil {
			return evidence, true
		}
		// A page that twice did without the word searches data that is not to be had as rows.
		hopeless := fault.CodeOf(f.err) == compile.TypedInputUnused && a.worst != nil && fault.CodeOf(a.worst.err) == compile.TypedInputUnused
		if a.worst == nil || f.step >= a.worst.step || f.ends() {
			a.worst = f
		}
		if f.ends() || hopeless || f.step == stepNonsense || len(a.pairs) == maxPairs {
			return "", true
		}
	}
	return "", false
}

// learn compiles some probes, and checks the recipe against others.
func (a *attempt) learn(ctx context.Context, recorded, others []*probe) (evidence string, f *failure) {
	var logs []*har.Log
	for _, p := range recorded {
		if box, ok := a.way.(*typing); ok && p.log == nil {
			anew, err := a.visit(ctx, box.record, p.word)
			if err != nil {
				return "", &failure{step: stepRecord, err: err}
			}
			p.log, p.withheld = anew.log, anew.withheld
		}
		logs = append(logs, p.log)
	}
	r, err := a.compile(ctx, recorded, logs)
	switch {
	case err != nil:
		return "", &failure{step: stepCompile, err: err}
	case !r.Result.IsList():
		return "", stepCompile.fails("no list of rows was found in the answer to %s; name the rows", r.Outcome())
	case r.Result.Longest < 2 && !rowsAreEvident(r):
		return "", stepCompile.fails("no word found more than one result, so a row cannot be told from the list; give one that finds several")
	}
	// Nothing screens what a page sends when a call falls back on a browser.
	if at := slices.IndexFunc(recorded, func(p *probe) bool { return p.withheld != "" }); at >= 0 {
		if r.Mode == recipe.Observed {
			return "", stepCompile.fails("each call would need a browser, in which the page also sends %s", recorded[at].withheld)
		}
		r.Actions = nil
	}
	r.Result.Search = Input
	if evidence, f = a.checkAll(ctx, r, others, recorded); f != nil {
		return "", f
	}
	if f := a.checkNonsense(ctx, r); f != nil {
		return "", f
	}
	if form, ok := a.way.(*form); ok {
		r.Inputs[0].Doc, a.doubts = strings.Join(form.doubts(), " "), append(a.doubts, form.doubts()...)
	}
	return evidence, nil
}

// compile makes a recipe of the recordings, and says where the rows are if they alone do not show that.
func (a *attempt) compile(ctx context.Context, recorded []*probe, logs []*har.Log) (*recipe.Recipe, error) {
	if r, err := a.learnShown(ctx, recorded); r != nil || err != nil {
		return r, err
	}
	r, err := a.learner.Learn(ctx, logs, Hints{})
	if err != nil || r.Result.IsList() && (r.Result.Longest > 1 || rowsAreEvident(r)) {
		return r, err
	}
	if rows := recorded[0].rowSelector(); rows != "" {
		// The first recipe is refused in its own words, since the user did not give this selector.
		if named, err := a.learner.Learn(ctx, logs, Hints{Rows: rows}); err == nil {
			return named, nil
		}
	}
	return r, nil
}
