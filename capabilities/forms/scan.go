package forms

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/records"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// found is what one document has.
type found struct {
	forms []Form
	// frames are the addresses of the frames that may hold forms, up to one more than are read.
	frames    []string
	multiStep bool
	step      string
}

// scanner reads the forms of one document.
type scanner struct {
	found
	url  string
	base dom.Base
	// byID has the first element of each id, labels the label elements by the id that they are for, and fieldsIn how many controls
	// each element holds.
	byID     map[string]*html.Node
	labels   map[string][]*html.Node
	fieldsIn map[*html.Node]int
	// emptied has, by table, a form that stood between its rows: the parser leaves that empty.
	emptied map[*html.Node]*html.Node
	// popups has the ids of the lists that belong to a combobox.
	popups map[string]bool
	// texts and offers have the text and the options of each element that has been asked for them.
	texts  map[*html.Node]string
	offers map[*html.Node][]Option

	controls, buttons []*html.Node
	suggested         int
}

func scan(ctx context.Context, markup, url string) (found, error) {
	doc, err := dom.ParseStart(ctx, []byte(markup), dom.MaxNodes(len(markup)), true)
	if err != nil {
		return found{}, err
	}
	if doc.Cut {
		return found{}, fault.New(fault.TooLarge, "the page has more than %d elements and texts", dom.MaxNodes(len(markup)))
	}
	s := &scanner{
		url: url, base: dom.NewBase(url), byID: map[string]*html.Node{}, labels: map[string][]*html.Node{},
		fieldsIn: map[*html.Node]int{}, emptied: map[*html.Node]*html.Node{}, popups: map[string]bool{},
		texts: map[*html.Node]string{}, offers: map[*html.Node][]Option{},
	}
	if base := dom.Find(doc.Root, atom.Base); base != nil {
		s.base = dom.NewBase(cmp.Or(s.base.Resolve(dom.Attr(base, "href")), url))
	}
	s.index(doc.Root)
	if s.gather(); s.suggested > maxSuggestions {
		return found{}, fault.New(fault.TooLarge, "the page's fields suggest more than %d options", maxSuggestions)
	}
	return s.found, nil
}

// index notes the elements below n that matter.
func (s *scanner) index(n *html.Node) {
	for el := range n.ChildNodes() {
		if el.Type != html.ElementNode || el.Data == "template" || el.Data == "noscript" {
			continue
		}
		if id := dom.Attr(el, "id"); id != "" && s.byID[id] == nil {
			s.byID[id] = el
		}
		switch kind := kindOf(el); {
		case kind == "button":
			s.buttons = append(s.buttons, el)
		case kind != "":
			s.controls = append(s.controls, el)
			if id := popupOf(el); id != "" {
				s.popups[id] = true
			}
			if kind != "hidden" {
				s.fieldsIn[el]++
			}
		case el.Data == "label" && dom.Attr(el, "for") != "":
			s.labels[dom.Attr(el, "for")] = append(s.labels[dom.Attr(el, "for")], el)
		case el.Data == "form" && el.FirstChild == nil && slices.Contains([]string{"table", "tbody", "tr"}, n.Data):
			s.emptied[closest(el, "table")] = el
		case el.Data == "iframe" || el.Data == "frame":
			s.noteFrame(el)
		}
		s.index(el)
		s.fieldsIn[n] += s.fieldsIn[el]
	}
}

// inputTypes are those that HTML has. Any other is read as text.
var inputTypes = strings.Fields("text search tel url email password date month week time datetime-local number range color checkbox " +
	"radio file hidden")

var fieldRoles = strings.Fields("combobox listbox textbox searchbox checkbox switch radio slider spinbutton")

// kindOf returns the type of a field, "hidden", "button", or "" for any other element.
func kindOf(n *html.Node) string {
	role, kind := dom.Attr(n, "role"), strings.ToLower(dom.Attr(n, "type"))
	switch {
	case n.Data == "select":
		return "choice"
	case n.Data == "textarea":
		return "textarea"
	case n.Data == "input" && slices.Contains([]string{"submit", "button", "reset", "image"}, kind):
		return "button"
	case n.Data == "input" && (role != "combobox" || kind == "hidden"):
		if slices.Contains(inputTypes, kind) {
			return kind
		}
		return "text"
	case slices.Contains(fieldRoles, role):
		return role
	case n.Data == "button":
		return "button"
	case dom.HasAttr(n, "contenteditable") && dom.Attr(n, "contenteditable") != "false":
		return "textbox"
	}
	return ""
}

func closest(n *html.Node, tag string) *html.Node {
	for above := range n.Ancestors() {
		if above.Data == tag {
			return above
		}
	}
	return nil
}

// noteFrame keeps a frame's address, unless it is out of sight or plays media.
func (s *scanner) noteFrame(n *html.Node) {
	url := s.base.Resolve(cmp.Or(dom.Attr(n, "data-src"), dom.Attr(n, "src")))
	box := &html.Node{Type: html.ElementNode, Data: "div", Attr: n.Attr}
	unseen := records.IsHidden(box) || slices.Contains([]string{"0", "1"}, dom.Attr(n, "height"))
	if len(s.frames) <= maxFrames && dom.IsWeb(url) && !unseen && !notForm.MatchString(url) && !slices.Contains(s.frames, url) {
		s.frames = append(s.frames, url)
	}
}

// notForm matches the addresses of players, maps, advertisements and puzzles.
var notForm = regexp.MustCompile(`(?i)player|video|youtube|/maps?[/?]|captcha|turnstile|[/.]ads?[/.]|doubleclick|syndication`)

// owner returns the form that a control belongs to, or nil.
func (s *scanner) owner(n *html.Node) *html.Node {
	if id := dom.Attr(n, "form"); id != "" {
		if form := s.byID[id]; form != nil && form.Data == "form" {
			return form
		}
		return nil
	}
	for above := range n.Ancestors() {
		if above.Data == "form" {
			return above
		} else if form := s.emptied[above]; form != nil {
			return form
		}
	}
	return nil
}

// gather makes the forms, in the order of their first controls.
func (s *scanner) gather() {
	var owners []*html.Node
	controls := map[*html.Node][]*html.Node{}
	for _, n := range s.controls {
		owner := s.owner(n)
		if controls[owner] == nil {
			owners = append(owners, owner)
		}
		controls[owner] = append(controls[owner], n)
	}
	for _, owner := range owners {
		if form := s.form(owner, controls[owner]); len(form.Fields) > 0 {
			s.forms = append(s.forms, form)
			s.noteStep(owner)
		}
	}
	s.multiStep = s.step != "" || slices.ContainsFunc(s.buttons, func(n *html.Node) bool {
		owner := s.owner(n)
		return owner != nil && s.fieldsIn[owner] > 0 && goesOn.MatchString(cmp.Or(s.text(n), dom.Attr(n, "value")))
	})
}

func (s *scanner) form(n *html.Node, controls []*html.Node) Form {
	form := Form{Method: "GET", Fields: s.fields(controls)}
	if n == nil {
		return form
	}
	form.Action = &s.url
	if action := strings.TrimSpace(dom.Attr(n, "action")); action != "" {
		form.Action = kit.Optional(s.base.Resolve(action))
	}
	if strings.EqualFold(dom.Attr(n, "method"), "post") {
		form.Method = "POST"
		return form
	}
	form.HiddenValues = map[string]string{}
	for _, control := range controls {
		if name := dom.Attr(control, "name"); kindOf(control) == "hidden" && name != "" && !dom.HasAttr(control, "disabled") {
			form.HiddenValues[name] = dom.Attr(control, "value")
		}
	}
	return form
}

var (
	stepText = regexp.MustCompile(`(?i)^(step|schritt|étape|paso) \d+ ?(of|von|sur|de|/) ?\d+\b`)
	goesOn   = regexp.MustCompile(`(?i)^(next( step)?|continue|weiter|suivant|siguiente)\W*$`)
)

// noteStep looks for a text such as "Step 1 of 3" in a form and just before it.
func (s *scanner) noteStep(form *html.Node) {
	if form == nil || s.step != "" {
		return
	}
	for _, part := range []*html.Node{previous(form), form} {
		if part == nil {
			continue
		}
		for _, n := range slices.AppendSeq([]*html.Node{part}, dom.All(part)) {
			text, short := dom.ShortText(n, maxLabel)
			if short && n.Type == html.ElementNode && stepText.MatchString(text) {
				s.step = text
				return
			}
		}
	}
}
