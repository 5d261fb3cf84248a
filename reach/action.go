package reach

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	maxActions, maxScrolls = 20, 50
	maxWaitMs              = 30_000
	// targetWait is how long a click or a fill waits for its element.
	targetWait = 15 * time.Second
	// maxHeldBack bounds the requests that a Response names.
	maxHeldBack = 5
)

// Action is one thing to do in a page before it is read. Exactly one of Click, Fill, Scroll, Wait and WaitMs is set. An element is named by
// a CSS selector, or by "text=" and the whole of what it says, as in "text=Show more".
//
// A click may be a write. So from the first click or fill on, the page may send only GET, HEAD and OPTIONS requests, unless that action has
// AllowPost. A form that was held back is an error, and a script's request is named in [Response.HeldBack].
type Action struct {
	// Click names an element to click.
	Click string `json:"click,omitempty" doc:"a CSS selector, or text=WHAT IT SAYS"`
	// Fill names a field whose text becomes Value, or a <select> in which Value is chosen. Enter then presses that key.
	Fill  string `json:"fill,omitempty" doc:"a text field or a select, as for click"`
	Value string `json:"value,omitempty" doc:"for fill"`
	Enter bool   `json:"enter,omitempty" doc:"press Enter after fill"`
	// Scroll is how many times to scroll to the end, at most 50. It stops early once that adds nothing.
	Scroll int `json:"scroll,omitempty" doc:"times to scroll to the end"`
	// Wait names an element to wait for, and WaitMs is a pause of up to 30,000 milliseconds.
	Wait   string `json:"wait,omitempty" doc:"an element to wait for, as for click"`
	WaitMs int    `json:"waitMs,omitempty" doc:"a pause"`

	// AllowPost lets the page send any request until the next click or fill, for a site that searches or pages by POST. A failure after one
	// has left is outcome_unknown, and the page is not loaded again.
	AllowPost bool `json:"allowPost,omitempty" doc:"for a click or fill that only reads, on a site that searches or pages by POST"`
}

// CheckActions returns a bad_argument error unless there are at most 20 actions and each is well formed.
func CheckActions(actions []Action) error {
	if len(actions) > maxActions {
		return fault.Argument("actions", "want at most %d, got %d", maxActions, len(actions))
	}
	for i, a := range actions {
		kinds := []bool{a.Click != "", a.Fill != "", a.Scroll != 0, a.Wait != "", a.WaitMs != 0}
		var problem string
		switch {
		case len(slices.DeleteFunc(kinds, func(set bool) bool { return !set })) != 1:
			problem = "want exactly one of click, fill, scroll, wait and waitMs"
		case a.Fill == "" && (a.Value != "" || a.Enter):
			problem = "value and enter go with fill"
		case a.AllowPost && !a.isInput():
			problem = "allowPost goes with click or fill"
		case a.Scroll < 0 || a.Scroll > maxScrolls:
			problem = fmt.Sprintf("want a scroll of 1 to %d times", maxScrolls)
		case a.WaitMs < 0 || a.WaitMs > maxWaitMs:
			problem = fmt.Sprintf("want a waitMs of 1 to %d", maxWaitMs)
		default:
			continue
		}
		return fault.Argument("actions", "action %d: %s", i+1, problem)
	}
	return nil
}

func (a Action) isInput() bool { return a.Click != "" || a.Fill != "" }

// do carries a out, and lets the page settle.
func (a Action) do(ctx context.Context, tab *browser.Tab) (err error) {
	switch {
	case a.Scroll > 0:
		return scroll(ctx, tab, a.Scroll)
	case a.WaitMs > 0:
		select {
		case <-time.After(time.Duration(a.WaitMs) * time.Millisecond):
		case <-ctx.Done():
		}
		return ctx.Err()
	case a.Wait != "":
		return tab.WaitFor(ctx, a.Wait)
	}
	brief, cancel := context.WithTimeout(ctx, targetWait)
	defer cancel()
	if err = a.input(brief, tab); err == nil {
		return tab.Settle(ctx)
	}
	if e := fault.From(err); e.Code == fault.Timeout && ctx.Err() == nil { // the page had its time, and lacks the element
		return fault.New(fault.SiteChanged, "%s", strings.TrimSuffix(e.Message, " or allow more time"))
	}
	return err
}

func (a Action) input(ctx context.Context, tab *browser.Tab) error {
	if a.Click != "" {
		return tab.Click(ctx, a.Click)
	}
	field, err := tab.Describe(ctx, a.Fill)
	if err != nil {
		return err
	}
	if field.Tag == "select" {
		err = tab.Select(ctx, a.Fill, a.Value)
	} else {
		err = tab.Fill(ctx, a.Fill, a.Value)
	}
	if err != nil || !a.Enter {
		return err
	}
	return tab.Press(ctx, "Enter")
}

func scroll(ctx context.Context, tab *browser.Tab, times int) error {
	for last := -1; times > 0; times-- {
		size, err := tab.Size(ctx)
		if err != nil || size == last {
			return err
		}
		if err := cmp.Or(tab.ScrollToEnd(ctx), tab.Settle(ctx)); err != nil {
			return err
		}
		last = size
	}
	return nil
}

// actor does a page's actions, and holds back the writes that they cause.
type actor struct {
	actions []Action
	page    *url.URL

	mu       sync.Mutex
	input    *Action  // the latest click or fill
	posted   *url.URL // where the first request that AllowPost let through went
	heldForm string
	heldBack []string
}

func (a *actor) admit(_ context.Context, x browser.Exchange) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.input == nil || x.Method == http.MethodGet || x.Method == http.MethodHead || x.Method == http.MethodOptions {
		return true
	}
	to, _ := url.Parse(x.URL) // nil if it is no URL
	to = cmp.Or(to, a.page)
	switch name := x.Method + " " + display(to); {
	case a.input.AllowPost:
		a.posted = cmp.Or(a.posted, to)
	case x.Type == "document":
		a.heldForm = name
	case x.Type != "ping" && len(a.heldBack) < maxHeldBack && !slices.Contains(a.heldBack, name): // a beacon has no answer to miss
		a.heldBack = append(a.heldBack, name)
	}
	return a.input.AllowPost
}

// watch is w's watch, after the actions.
func (a *actor) watch(ctx context.Context, w *watcher) (*Response, error) {
	if len(a.actions) == 0 {
		return w.watch(ctx)
	}
	arrival := &watcher{page: Page{Judge: w.page.Judge}, tab: w.tab, challengeWait: w.challengeWait}
	first, err := arrival.watch(ctx)
	if err != nil {
		return first, err
	}
	var res *Response
	if err = a.act(ctx, w.tab); err == nil {
		res, err = w.watch(ctx)
	}

	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case a.heldForm != "":
		res, err = nil, fault.Argument("actions",
			"they submit a form (%s), which may change something, so it was not sent; if it only reads, set allowPost", a.heldForm)
	case res != nil:
		res.Wall, res.HeldBack = cmp.Or(res.Wall, first.Wall), slices.Clone(a.heldBack)
	case len(a.heldBack) > 0:
		e := fault.From(err)
		e.Message += fmt.Sprintf(" (%s was held back as a possible write; if it only reads, set allowPost)", a.heldBack[0])
		err = e
	}
	if err != nil && a.posted != nil {
		err = outcomeUnknown(a.posted, err)
	}
	return res, err
}

func (a *actor) act(ctx context.Context, tab *browser.Tab) error {
	for i, action := range a.actions {
		if action.AllowPost {
			if _, err := callctx.Announce(ctx, callctx.ByBrowser, ""); err != nil {
				return err
			}
			callctx.Of(ctx).Watch.Unseen(true)
		}
		a.mu.Lock()
		if action.isInput() {
			a.input = &action
		}
		stopped := a.heldForm != ""
		a.mu.Unlock()
		if stopped {
			break
		}
		if err := action.do(ctx, tab); err != nil {
			e := fault.From(err)
			e.Message = fmt.Sprintf("action %d: %s", i+1, e.Message)
			return e
		}
	}
	return nil
}
