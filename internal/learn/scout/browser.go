package scout

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/PuerkitoBio/goquery"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/recorder"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

//go:embed page.js
var pageScript string

const (
	// shownControl selects what pageScript found in view.
	shownControl = "[data-scout]"
	// maxLooks is how often a page that has settled is looked at for a box.
	maxLooks = 4
	// maxIdle is how many words a box gets that does nothing with them.
	maxIdle = 3
	// describeWait bounds the wait for a control that the page has replaced since it was seen.
	describeWait = 10 * time.Second
	// debounce is how long a box may wait before it asks the site.
	debounce = 1200 * time.Millisecond
)

// errNeedless is the error of a way that another makes pointless.
var errNeedless = errors.New("it is needless")

// tab is a recorded page that is let send nothing but a search.
type tab struct {
	*recorder.Session
	gate *gate
}

func openTab(ctx context.Context, u *url.URL, word string) (*tab, error) {
	g := &gate{word: word}
	session, err := recorder.StartWith(ctx, browser.Options{Admit: g.admit})
	if err != nil {
		return nil, err
	}
	if err := session.Do(ctx, recipe.Action{Do: "open", Value: u.String()}, nil); err != nil {
		_ = session.Close()
		return nil, err
	}
	return &tab{session, g}, nil
}

// look returns the page and the lines that it shows.
func (t *tab) look(ctx context.Context) (page *response.Answer, lines []string, err error) {
	raw, err := t.Eval(ctx, pageScript)
	if err == nil {
		err = json.Unmarshal(raw, &lines)
	}
	if err != nil {
		return nil, nil, fault.New(NoSearch, "the page cannot be read: %w", err)
	}
	page, err = t.Shown(ctx)
	return page, lines, err
}

// selectorOf returns a selector that finds a control in view on another visit, or "".
func (t *tab) selectorOf(ctx context.Context, control *goquery.Selection) string {
	if !control.Is(shownControl) {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, describeWait)
	defer cancel()
	el, err := t.Describe(ctx, fmt.Sprintf("[data-scout=%q]", control.AttrOr("data-scout", "")))
	if err != nil {
		return ""
	}
	return el.Selector
}

// surveyRendered returns the ways to search that need a browser.
func (s *scout) surveyRendered(ctx context.Context, call *bowmark.Call, found survey) (ways []way, err error) {
	t, err := openTab(ctx, found.page, blankWord)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	var boxes []*box
	var opener string
	for look := 1; ; look++ {
		page, lines, err := t.look(ctx)
		if err != nil {
			return nil, err
		}
		boxes = slices.DeleteFunc(boxesOf(page, shownControl), func(b *box) bool { return b.action != nil && !sameSite(b.action, s.site) })
		if len(boxes) == 0 && page.Doc().Find("input[type=password i]"+shownControl).Length() > 0 {
			return nil, wall(call, page, true)
		}
		if len(boxes) > 0 || look == maxLooks {
			shown := strings.Join(lines, "\n")
			s.words.addPage(page, func(text string) bool { return strings.Contains(shown, text) })
			break
		}
		if opener == "" {
			if opener = t.selectorOf(ctx, s.openerOf(page)); opener != "" {
				err = t.Do(ctx, recipe.Action{Do: "click", Target: opener}, nil)
			}
		}
		if err := cmp.Or(err, t.Settle(ctx)); err != nil {
			return nil, err
		}
	}
	for _, b := range boxes[:min(len(boxes), maxWays)] {
		ways = append(ways, t.waysOf(ctx, b, typing{page: found.page, opener: opener})...)
	}
	if len(ways) == 0 && len(found.templates) > 0 {
		ways = append(ways, rendered{found.templates[0]})
	}
	return ways, nil
}

// openerOf returns a control that may bring a box into view, such as a magnifier. It may be empty.
func (s *scout) openerOf(page *response.Answer) *goquery.Selection {
	return page.Doc().Find(shownControl).Not("input").FilterFunction(func(_ int, control *goquery.Selection) bool {
		label, to := labelOf(control), page.Resolve(control.AttrOr("href", ""))
		submits := control.Is(submitter) && control.Closest("form").Length() > 0
		leaves := to == nil || to.Scheme != "javascript" && !s.mayFollow(to)
		return saysSearch.MatchString(cmp.Or(label, attrs(control.Nodes[0], "id class"))) && strings.Count(label, " ") < 6 &&
			!isOther(label) && !submits && !leaves
	}).First()
}

// typing is a box that a script listens to.
type typing struct {
	page *url.URL
	// opener, if it is set, is clicked to show the box.
	opener, box string
	// send is what is done after typing, if anything is.
	send      recipe.Action
	hasButton bool
	tries     int
	// seen is shared by the ways of one box.
	seen *reaction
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

func (w *typing) try(ctx context.Context, call *bowmark.Call, word string) (*probe, error) {
	if w.send.Do == "click" && w.seen.reacted && w.tries == 0 || w.send.Do == "" && !w.seen.left {
		return nil, errNeedless
	}
	t, err := openTab(ctx, w.page, word)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	if w.opener != "" {
		err = t.Do(ctx, recipe.Action{Do: "click", Target: w.opener}, nil)
	}
	var before []string
	if err == nil {
		_, before, err = t.look(ctx)
	}
	for _, a := range []recipe.Action{{Do: "fill", Target: w.box, Value: word, Name: Input}, w.send} {
		if err == nil && a.Do != "" {
			t.gate.typed.Store(true)
			err = t.Do(ctx, a, nil)
		}
	}
	if err != nil {
		return nil, err
	}
	asked := t.Await(ctx, debounce, func([]*har.Entry) bool { return t.gate.searched.Load() })
	p, err := t.probe(ctx, call, word)
	if err != nil {
		return nil, err
	}
	return p, w.observe(p, asked || !slices.Equal(before, p.lines))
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

// probe ends the recording of a search.
func (t *tab) probe(ctx context.Context, call *bowmark.Call, word string) (*probe, error) {
	if err := t.Settle(ctx); err != nil {
		return nil, fault.From(err)
	}
	page, lines, err := t.look(ctx)
	if err != nil {
		return nil, err
	}
	if _, anonymous := call.Login(); anonymous == nil {
		_ = t.Lend(ctx) // a page may renew the session's tokens; if they are lost, the next visit signs in
	}
	_ = t.Close()
	return &probe{word: word, log: t.Log(map[string]string{Input: word}), lines: lines, path: page.URL.Path, withheld: t.gate.withheld()}, nil
}

// rendered is a declared address whose results a script fills in.
type rendered struct{ *template }

func (r rendered) try(ctx context.Context, call *bowmark.Call, word string) (*probe, error) {
	t, err := openTab(ctx, r.with(word), word)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	return t.probe(ctx, call, word)
}
