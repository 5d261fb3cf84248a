package scout

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	// maxIdle is how many words a box gets that does nothing with them.
	maxIdle = 3
	// debounce is how long a box may wait before it asks the site.
	debounce = 1200 * time.Millisecond
)

// errNeedless is the error of a way that another makes pointless.
var errNeedless = errors.New("it is needless")

// typing is a box that a script listens to.
type typing struct {
	page *url.URL
	// opener, if it is set, is clicked to show the box.
	opener, box string
	// send is what is done after typing, if anything is.
	send      recipe.Action
	hasButton bool
	tries     int
	// near holds the texts that are nearest to the box, of those that were fetched or are in tables.
	near map[*text]bool
	// seen is shared by the ways of one box.
	seen *reaction
	// tab is the page that is open, if one is, and path where it had the box.
	tab  *tab
	path string
}

// reaction is what a box has been seen to do.
type reaction struct {
	// reacted reports that typing set something off, and left that a word led to another page than nonsense did.
	reacted, left bool
	blankPath     string
}

// waysOf returns the ways to use a box: with Enter, by its button if Enter does nothing, and by typing alone if Enter opens a result.
func (t *tab) waysOf(ctx context.Context, b *box, base typing) (ways []way) {
	base.box, base.seen = t.selectorOf(ctx, b.field), new(reaction)
	if base.box == "" {
		return nil
	}
	sends := []recipe.Action{{Do: "press", Value: "Enter"}}
	if button := b.neighbour(); saysSearch.MatchString(labelOf(button)+button.AttrOr("class", "")) && !isOther(labelOf(button)) {
		if target := t.selectorOf(ctx, button); target != "" {
			sends, base.hasButton = append(sends, recipe.Action{Do: "click", Target: target}), true
		}
	}
	for _, send := range append(sends, recipe.Action{}) {
		w := base
		w.send = send
		ways = append(ways, &w)
	}
	return ways
}

func (w *typing) String() string { return "the box " + w.box }

func (w *typing) suits(t *text) bool { return w.near[t] }

// try keeps its page for the next word, so its probes have no recordings.
func (w *typing) try(ctx context.Context, call *bowmark.Call, word string) (*probe, error) {
	if w.tries == 0 && (w.send.Do == "click" && w.seen.reacted || w.send.Do == "" && !w.seen.left) {
		return nil, errNeedless
	}
	p, reacted, err := w.search(ctx, call, word)
	if err != nil {
		return nil, err
	}
	return p, w.observe(p, reacted)
}

// record searches on a page of its own.
func (w *typing) record(ctx context.Context, call *bowmark.Call, word string) (*probe, error) {
	w.close()
	defer w.close()
	p, _, err := w.search(ctx, call, word)
	if err != nil {
		return nil, err
	}
	return w.tab.finish(p), nil
}

func (w *typing) close() {
	if w.tab != nil {
		_ = w.tab.Close()
		w.tab = nil
	}
}

// ready has a page show the box, and returns its lines.
func (w *typing) ready(ctx context.Context, word string) (lines []string, err error) {
	if w.tab != nil {
		// Another page may have another search in a box of the same name.
		if page, lines, err := w.tab.look(ctx); err == nil && page.URL.Path == w.path && w.tab.shows(ctx, w.box) {
			return lines, nil
		}
		w.close()
	}
	if w.tab, err = openTab(ctx, w.page, word); err != nil {
		return nil, err
	}
	steps := []recipe.Action{{Do: "wait", Target: w.box}}
	if w.opener != "" {
		steps = slices.Insert(steps, 0, recipe.Action{Do: "click", Target: w.opener})
	}
	for _, a := range steps {
		if err := w.tab.Do(ctx, a, nil); err != nil {
			return nil, err
		}
	}
	page, lines, err := w.tab.look(ctx)
	if err == nil {
		w.path = page.URL.Path
	}
	return lines, err
}

// search also reports whether the word set anything off.
func (w *typing) search(ctx context.Context, call *bowmark.Call, word string) (p *probe, reacted bool, err error) {
	before, err := w.ready(ctx, word)
	if err != nil {
		return nil, false, err
	}
	t := w.tab
	t.gate.expect(word, true)
	for _, a := range []recipe.Action{{Do: "fill", Target: w.box, Value: word, Name: Input}, w.send} {
		if a.Do == "" {
			continue
		}
		if err := t.Do(ctx, a, nil); err != nil {
			return nil, false, err
		}
	}
	asked := t.Await(ctx, debounce, func([]*har.Entry) bool { return t.gate.hasSearched() })
	if p, err = t.probe(ctx, call, word); err != nil {
		return nil, false, err
	}
	return p, asked || !slices.Equal(before, p.lines), nil
}

// observe notes what the box did, and fails if it is of no use in this way.
func (w *typing) observe(p *probe, reacted bool) error {
	if p.word == blankWord {
		w.seen.blankPath = p.path
	}
	w.seen.reacted = w.seen.reacted || reacted
	w.seen.left = w.seen.left || p.path != w.seen.blankPath && !holds(w.seen.blankPath, blankWord)
	w.tries++
	switch {
	case w.seen.reacted:
	case w.hasButton && w.send.Do == "press":
		return errNeedless
	case p.withheld != "":
		return fault.New(NoSearch, "it sends %s, which is not plainly a search and was not let through", p.withheld)
	case w.tries == maxIdle:
		return fault.New(NoSearch, "typing in it sends nothing and changes nothing")
	}
	return nil
}
