package forms

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// label returns what a person reads as the name of a control: what the markup ties to it, or else what stands beside it.
func (s *scanner) label(n *html.Node, kind string) string {
	if name := s.named(n); name != "" {
		return name
	}
	var tied []string
	if id := dom.Attr(n, "id"); s.byID[id] == n {
		for _, label := range s.labels[id] {
			tied = append(tied, s.text(label))
		}
	}
	if name := cmp.Or(dom.OneLine(strings.Join(tied, " ")), s.text(closest(n, "label"))); name != "" {
		return name
	}
	if kind == "radio" || kind == "checkbox" || kind == "switch" {
		return cmp.Or(s.text(n), s.beside(n, following), dom.Attr(n, "title"))
	}
	return cmp.Or(s.text(s.looseLabel(n)), dom.OneLine(cmp.Or(dom.Attr(n, "placeholder"), dom.Attr(n, "title"))), s.beside(n, previous))
}

// named returns the name that ARIA gives n.
func (s *scanner) named(n *html.Node) string {
	var parts []string
	for id := range strings.FieldsSeq(dom.Attr(n, "aria-labelledby")) {
		if parts = append(parts, s.text(s.byID[id])); len(parts) == 4 {
			break
		}
	}
	return cmp.Or(dom.OneLine(strings.Join(parts, " ")), dom.OneLine(dom.Attr(n, "aria-label")))
}

// box returns the outermost element, a few levels up at most, that holds no other field than those in n.
func (s *scanner) box(n *html.Node) *html.Node {
	for range 3 {
		if n.Parent == nil || s.fieldsIn[n.Parent] > s.fieldsIn[n] || n.Parent.Data == "form" || n.Parent.Data == "body" {
			break
		}
		n = n.Parent
	}
	return n
}

// looseLabel returns a label element that is by n and is tied to no other field, or nil.
func (s *scanner) looseLabel(n *html.Node) *html.Node {
	isLoose := func(el *html.Node) bool {
		if el == nil || el.Data != "label" || s.fieldsIn[el] > 0 {
			return false
		}
		id := dom.Attr(el, "for")
		return s.byID[id] == nil || id == dom.Attr(n, "id") // pages repeat their ids
	}
	box := s.box(n)
	for el := range dom.All(box) {
		if isLoose(el) {
			return el
		}
	}
	if before := previous(box); isLoose(before) {
		return before
	}
	return nil
}

// beside returns the short text that is next to n, or to an element around it that holds no other field.
func (s *scanner) beside(n *html.Node, step func(*html.Node) *html.Node) string {
	for box := s.box(n); ; n = n.Parent {
		if near := step(n); near != nil {
			text := s.text(near)
			isControl := s.fieldsIn[near] > 0 || near.Data == "a" || kindOf(near) == "button"
			if !isControl && len(text) <= maxLabel && strings.ContainsFunc(text, unicode.IsLetter) {
				return text
			}
			return ""
		}
		if n == box {
			return ""
		}
	}
}

func previous(n *html.Node) *html.Node {
	for n = n.PrevSibling; n != nil && isBlank(n); {
		n = n.PrevSibling
	}
	return n
}

func following(n *html.Node) *html.Node {
	for n = n.NextSibling; n != nil && isBlank(n); {
		n = n.NextSibling
	}
	return n
}

// isBlank reports whether n is white space, a break or a decoration.
func isBlank(n *html.Node) bool {
	if n.Type != html.ElementNode {
		return n.Type != html.TextNode || strings.Trim(dom.OneLine(n.Data), " :") == ""
	}
	return n.FirstChild == nil && (kindOf(n) == "" || kindOf(n) == "hidden")
}

// groupOf returns the element that groups n with other choices, or nil.
func groupOf(n *html.Node) *html.Node {
	for above := range n.Ancestors() {
		if role := dom.Attr(above, "role"); above.Data == "fieldset" || role == "radiogroup" || role == "group" {
			return above
		}
	}
	return nil
}

// question returns the label of the choices that n is the second of.
func (s *scanner) question(n *html.Node) string {
	list := n
	for list.Parent != nil && s.fieldsIn[list] < 2 {
		list = list.Parent
	}
	// A fieldset that has other fields too names all of them.
	if group := groupOf(n); group != nil && s.fieldsIn[group] <= s.fieldsIn[list] {
		if name := s.named(group); name != "" {
			return name
		}
		if legend := dom.Find(group, atom.Legend); legend != nil {
			return s.text(legend)
		}
	}
	for kid := range list.ChildNodes() {
		if s.fieldsIn[kid] > 0 {
			break
		}
		if text := s.text(kid); text != "" && len(text) <= maxLabel && s.byID[dom.Attr(kid, "for")] == nil {
			return text
		}
	}
	return s.beside(list, previous)
}

// text returns the words in n without those of the controls in it, or "" for nil.
func (s *scanner) text(n *html.Node) string {
	text, known := s.texts[n]
	if known || n == nil {
		return text
	}
	var b strings.Builder
	var write func(el *html.Node)
	write = func(el *html.Node) {
		switch {
		case b.Len() > 4*maxText:
		case el.Type == html.TextNode:
			b.WriteString(whiteSpace.ReplaceAllString(el.Data, " "))
		case el.Data == "img":
			b.WriteString(" " + dom.Attr(el, "alt") + " ")
		case el == n || el.Data != "select" && el.Data != "textarea" && el.Data != "noscript" && !dom.HasAttr(el, "hidden"):
			if dom.IsBlock(el.DataAtom) || el.Data == "br" {
				defer b.WriteByte(' ')
				b.WriteByte(' ')
			}
			for kid := range el.ChildNodes() {
				write(kid)
			}
		}
	}
	write(n)
	s.texts[n] = fmt.Sprintf("%.*s", maxText, dom.OneLine(b.String()))
	return s.texts[n]
}

var whiteSpace = regexp.MustCompile(`\s+`)
