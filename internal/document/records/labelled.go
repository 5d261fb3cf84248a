package records

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
)

const (
	maxLabel = 48
	// maxFact is the longest value of a labelled fact. What is longer is the page's text.
	maxFact = 500
)

var labelClass = regexp.MustCompile(`(?i)(^|[\s_-])(label|key|term|caption)($|\s)`)

func isLabel(n *html.Node) bool {
	return n.Data == "dt" || n.Data == "th" || n.Data == "label" || labelClass.MatchString(dom.Attr(n, "class"))
}

// Fact is a value with the label that a page gives it.
type Fact struct{ Name, Label, Text string }

// Facts returns the labelled values below root, each name once: the terms of definition lists, tables of two columns, and labels that
// are marked as such or end in a colon.
func Facts(root *html.Node) (facts []Fact) {
	r := newReader(Page{}, nil)
	r.shown(root, func(n *html.Node) bool {
		if n.Type != html.ElementNode || n.Data == "nav" || n.Data == "footer" || n.Data == "aside" {
			return false
		}
		label, text, ok := r.fact(n)
		name := Name(label)
		if ok && hasLetters(name) && len(text) <= maxFact && !slices.ContainsFunc(facts, func(f Fact) bool { return f.Name == name }) {
			facts = append(facts, Fact{name, strings.TrimRight(label, ": "), text})
		}
		return !ok
	})
	return facts
}

// fact reads n as a label, with the value that follows it.
func (r *reader) fact(n *html.Node) (label, text string, ok bool) {
	if kids := elementsIn(n); len(kids) > 2 || n.FirstChild == nil || len(kids) > 0 && !inlineTags[kids[0].Data] || isHeading(n) {
		return "", "", false
	}
	label = r.text(n, nil)
	if name, value, cut := strings.Cut(label, ": "); cut && n.Data == "li" && len(name) <= maxLabel/2 {
		return name, value, true
	}
	pair := n.Data == "td" && len(cellsOf(n.Parent)) == 2 && cellsOf(n.Parent)[0] == n
	if label == "" || len(label) > maxLabel || !isLabel(n) && !pair && !strings.HasSuffix(label, ":") {
		return "", "", false
	}
	var texts []string
	for next := n.NextSibling; next != nil; next = next.NextSibling {
		if next.Type == html.ElementNode {
			if next.Data == "br" || isLabel(next) && next.Data != "td" || strings.HasSuffix(r.text(next, nil), ":") {
				break
			}
			if isControl(next) {
				return "", "", false
			}
		}
		if value := r.text(next, nil); value != "" && !r.omits(next) {
			texts = append(texts, value)
		}
		isBlock := next.Type == html.ElementNode && !inlineTags[next.Data]
		ok = ok || isBlock
		if isBlock && next.Data != "dd" {
			break
		}
	}
	return label, strings.TrimLeft(strings.Join(texts, " "), ": "), ok || len(texts) > 0
}

func isControl(n *html.Node) bool {
	return n.Data == "input" || n.Data == "select" || n.Data == "textarea" || dom.Attr(n, "role") == "textbox"
}

// FactFields returns the fields of the facts that every page has.
func FactFields(pages ...[]Fact) (fields []Field) {
	for _, fact := range pages[0] {
		var values []string
		for _, facts := range pages {
			if i := slices.IndexFunc(facts, func(f Fact) bool { return f.Name == fact.Name }); i >= 0 {
				values = append(values, facts[i].Text)
			}
		}
		if len(values) == len(pages) {
			f := Field{Name: fact.Name, Optional: slices.Contains(values, "")}
			f.infer(values)
			fields = append(fields, f)
		}
	}
	return fields
}

// FactRow returns facts as a row, with the types of the fields that are known.
func FactRow(facts []Fact, known []Field) Row {
	row := Row{}
	for _, fact := range facts {
		column{Field: Field{Name: fact.Name}, texts: []string{fact.Text}}.put([]Row{row}, known)
	}
	return row
}
