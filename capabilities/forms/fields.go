package forms

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/records"
	"github.com/bowmark/bowmark/providers/kit"
)

const (
	// maxLabel is the longest text near a field that is taken for its label, and maxText the longest label that is given whole.
	maxLabel, maxText = 120, 500
	// maxSuggestions bounds the options that a page's fields take from other elements, which any number of them may share.
	maxSuggestions = 200_000
)

// fields describes the controls of one form.
func (s *scanner) fields(controls []*html.Node) (fields []Field) {
	type key struct {
		kind, name string
		group      *html.Node
	}
	places := map[key]int{}
	for _, n := range controls {
		kind, name := kindOf(n), dom.Attr(n, "name")
		if kind == "hidden" || isTrap(n, kind) || s.isPartOfAnother(n) {
			continue
		}
		label := s.label(n, kind)
		f := Field{Name: kit.Optional(name), Label: labelOf(label), Type: kind, Required: isRequired(n, label)}
		if kind != "radio" && kind != "checkbox" {
			f.Value, f.Options = s.contents(n, kind)
			fields = append(fields, f)
			continue
		}
		k := key{kind: kind, name: name}
		if name == "" && kind == "radio" {
			k.group = cmp.Or(groupOf(n), n)
		} else if name == "" {
			k.group = n
		}
		at, known := places[k]
		if !known {
			at, places[k], fields = len(fields), len(fields), append(fields, f)
		}
		s.addChoice(&fields[at], n, label)
	}
	return fields
}

// addChoice adds a radio button or a checkbox to the field of its name.
func (s *scanner) addChoice(f *Field, n *html.Node, label string) {
	option := Option{Value: cmp.Or(dom.Attr(n, "value"), "on"), Label: kit.Value(labelOf(label))}
	if f.Options = append(f.Options, option); len(f.Options) == 2 { // the first one's label is not the group's
		question := s.question(n)
		f.Label, f.Required = labelOf(question), f.Required || isRequired(cmp.Or(groupOf(n), n), question)
	}
	f.Required = f.Required || dom.HasAttr(n, "required")
	if dom.HasAttr(n, "checked") || dom.Attr(n, "aria-checked") == "true" {
		f.Value = cmp.Or(f.Value, option.Value)
	}
}

func labelOf(text string) *string { return kit.Optional(strings.Trim(text, " *:")) }

func isRequired(n *html.Node, label string) bool {
	return dom.HasAttr(n, "required") || dom.Attr(n, "aria-required") == "true" || strings.HasSuffix(strings.TrimRight(label, " :"), "*")
}

// isTrap reports whether a text field is kept from people, as one that catches robots is. Other controls are often hidden behind a styled
// stand-in, and a whole form behind a button.
func isTrap(n *html.Node, kind string) bool {
	if !slices.Contains([]string{"text", "textarea", "email", "url"}, kind) {
		return false
	}
	style := strings.ReplaceAll(dom.Attr(n, "style"), " ", "")
	if dom.HasAttr(n, "hidden") || strings.Contains(style, "display:none") || strings.Contains(style, "visibility:hidden") {
		// An editor hides the textarea that it fills.
		return kind != "textarea" || dom.Attr(n, "tabindex") == "-1" || strings.Contains(dom.Attr(n, "name"), "captcha")
	}
	unseen := func(el *html.Node) bool {
		return dom.Attr(el, "aria-hidden") == "true" || el != n && records.IsHidden(el)
	}
	return dom.Attr(n, "tabindex") == "-1" && (unseen(n) || unseen(n.Parent) || n.Parent.Parent != nil && unseen(n.Parent.Parent))
}

// isPartOfAnother reports whether n has only a role, and wraps a real control or is the list of a combobox.
func (s *scanner) isPartOfAnother(n *html.Node) bool {
	if n.Data == "input" || n.Data == "select" || n.Data == "textarea" {
		return false
	}
	if dom.Attr(n, "role") == "listbox" && (s.popups[dom.Attr(n, "id")] || len(s.options(n)) == 0) {
		return true
	}
	return s.fieldsIn[n] > 1 && slices.ContainsFunc(slices.Collect(dom.All(n)), func(el *html.Node) bool { return el.Data == "input" })
}

// contents returns what a control holds, and what it offers.
func (s *scanner) contents(n *html.Node, kind string) (value string, options []Option) {
	switch {
	case kind == "password" || strings.EqualFold(dom.Attr(n, "type"), "password"):
		return "", nil
	case kind == "textarea":
		if n.FirstChild != nil {
			value = strings.TrimSpace(n.FirstChild.Data)
		}
		return value, nil
	case kind == "choice" || kind == "listbox":
		options = s.options(n)
		for el := range dom.All(n) {
			if dom.HasAttr(el, "selected") || dom.Attr(el, "aria-selected") == "true" {
				return s.option(el).Value, options
			}
		}
		if kind == "choice" && len(options) > 0 && !dom.HasAttr(n, "multiple") {
			value = options[0].Value
		}
		return value, options
	}
	if list := s.byID[cmp.Or(dom.Attr(n, "list"), popupOf(n))]; list != nil {
		options = s.options(list)
	}
	if s.suggested += len(options); s.suggested > maxSuggestions {
		options = nil // the scan fails
	}
	return dom.Attr(n, "value"), slices.Clone(options)
}

func popupOf(n *html.Node) string {
	return cmp.Or(dom.Attr(n, "aria-controls"), dom.Attr(n, "aria-owns"))
}

func (s *scanner) options(list *html.Node) []Option {
	options, known := s.offers[list]
	if known {
		return options
	}
	for el := range dom.All(list) {
		if (el.Data == "option" && el.Type == html.ElementNode || dom.Attr(el, "role") == "option") && !dom.HasAttr(el, "disabled") {
			options = append(options, s.option(el))
		}
	}
	s.offers[list] = options
	return options
}

func (s *scanner) option(n *html.Node) Option {
	text := s.text(n)
	if !dom.HasAttr(n, "value") {
		return Option{Value: cmp.Or(dom.Attr(n, "data-value"), text), Label: cmp.Or(dom.Attr(n, "label"), text)}
	}
	return Option{Value: dom.Attr(n, "value"), Label: cmp.Or(dom.Attr(n, "label"), text, dom.Attr(n, "value"))}
}
