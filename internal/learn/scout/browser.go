package scout

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/recorder"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach/fault"
)

//go:embed page.js
var pageScript string

const (
	// shownControl selects what pageScript found in view.
	shownControl = "[data-scout]"
	// maxLooks is how often a page that has settled is looked at for a box.
	maxLooks = 4
	// describeWait bounds the wait for a control that the page has replaced since it was seen.
	describeWait = 10 * time.Second
)

// tab is a recorded page that is let send nothing but a search.
type tab struct {
	*recorder.Session
	gate *gate
}

func openTab(ctx context.Context, u *url.URL, word string) (*tab, error) {
	g := new(gate)
	g.expect(word, false)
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

// shows reports whether a control was in view at the last look.
func (t *tab) shows(ctx context.Context, selector string) bool {
	text, _ := json.Marshal(selector + shownControl) // it is a string
	found, err := t.Eval(ctx, "!!document.querySelector("+string(text)+")")
	return err == nil && string(found) == "true"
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
			s.words.addPage(page, mainList(page), func(n *html.Node) bool {
				return n.Type == html.TextNode && !strings.Contains(shown, dom.OneLine(n.Data))
			})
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
	data := map[*text]bool{}
	for _, text := range s.words.texts {
		data[text] = text.column != ""
	}
	for _, value := range t.data() {
		if text := s.words.textOf(value); text != nil {
			text.weight, data[text] = inList, true
		}
	}
	for _, b := range boxes[:min(len(boxes), maxWays)] {
		ways = append(ways, t.waysOf(ctx, b, typing{page: found.page, opener: opener, near: s.nearest(b, data)})...)
	}
	if len(ways) == 0 && len(found.templates) > 0 {
		ways = append(ways, rendered{found.templates[0]})
	}
	return ways, nil
}

// nearest returns those of some texts that are in the smallest element around a box that has a few of them.
func (s *scout) nearest(b *box, among map[*text]bool) map[*text]bool {
	near := map[*text]bool{}
	for inner := b.field.Nodes[0]; inner.Parent != nil && len(near) < minHits; inner = inner.Parent {
		for sibling := range inner.Parent.ChildNodes() {
			if sibling == inner {
				continue
			}
			for n := range dom.All(sibling) {
				if n.Type == html.TextNode && among[s.words.textOf(n.Data)] {
					near[s.words.textOf(n.Data)] = true
				}
			}
		}
	}
	return near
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

// probe returns what the page shows for a word, once it has settled.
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
	return &probe{word: word, page: page, lines: lines, path: page.URL.Path, withheld: t.gate.withheld()}, nil
}

// finish closes the page, and gives a probe its recording.
func (t *tab) finish(p *probe) *probe {
	_ = t.Close()
	p.log = t.Log(map[string]string{Input: p.word})
	return p
}

// data returns the texts in the lists of records that the page has fetched.
func (t *tab) data() (texts []string) {
	for _, e := range t.Entries() {
		if e.ResourceType != "xhr" && e.ResourceType != "fetch" {
			continue
		}
		response.Walk(response.New(nil, e.Response.Status, e.Response.Header(), e.Response.Body()).JSON, func(at response.Place, v any) {
			if text, ok := v.(string); ok && at.List != "" && at.Within != "$" && len(texts) < maxTexts {
				texts = append(texts, text)
			}
		})
	}
	return texts
}

// rendered is a declared address whose results a script fills in.
type rendered struct{ *template }

func (r rendered) try(ctx context.Context, call *bowmark.Call, word string) (*probe, error) {
	t, err := openTab(ctx, r.with(word), word)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	p, err := t.probe(ctx, call, word)
	if err != nil {
		return nil, err
	}
	return t.finish(p), nil
}
