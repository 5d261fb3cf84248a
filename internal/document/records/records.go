// Package records finds the records of a document and reads them as rows with named, typed fields: tables, cards, records of several
// elements, the labelled facts of a page about one thing, lists in JSON, and CSV.
//
// [Find] gives a [Layout] from one or more pages of a kind, and [Layout.Read] applies it to any page of that kind. Reading loses no text:
// what the layout did not foresee becomes a new column or goes to the field [RestField].
package records

import (
	"net/url"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// Row is one record. Its numbers are [encoding/json.Number].
type Row = map[string]any

// The types of fields, as JSON Schema names them.
const (
	String  = "string"
	Number  = "number"
	Boolean = "boolean"
	Object  = "object"
	Array   = "array"
)

// RestField holds the text of a card that belongs to no other field.
const RestField = "text"

// Field is a field of the rows.
type Field struct {
	Name string
	// Type is empty if the samples showed none, or several.
	Type string
	// Format says how the values are printed: [DecimalComma] for a number, or a layout in Go's notation for a date.
	Format   string
	Optional bool
	// At locates the value in a record, and Attr names the attribute that holds it. Neither is set for a field that the document names.
	At, Attr string
	// Fields describes an object, or the objects of an array.
	Fields []Field
}

// Kind is a way in which a document lays out its records.
type Kind string

// The kinds of layout.
const (
	Table   Kind = "table"   // a table whose header names the columns
	Cards   Kind = "cards"   // repeated elements
	Runs    Kind = "runs"    // repeated elements, each with the siblings up to the next
	Objects Kind = "objects" // a JSON list of objects
	Keyed   Kind = "keyed"   // a JSON object whose members are the records
	Tuples  Kind = "tuples"  // a JSON list of lists
	Columns Kind = "columns" // JSON lists of one length, each a column
	CSV     Kind = "csv"
)

// Layout says where the records of an HTML page are.
type Layout struct {
	Kind Kind
	// Selector selects the tables, or the first element of each card.
	Selector string
	// AnyColumns reports that the columns of the table differ from page to page.
	AnyColumns bool
	Fields     []Field
	// Fixed holds texts in and between the records that are no data, such as labels.
	Fixed []string
	// Hidden holds classes that the site's style sheets hide.
	Hidden []string
}

// Page is a parsed page.
type Page struct {
	Root *html.Node
	// Base resolves links. If it is nil, they stay as they are.
	Base *url.URL
	// Weights says, for [Find], how much each node holds of what the page is about. If it is nil, all text outside the navigation counts.
	Weights map[*html.Node]float64
	// Asked, if set, reports whether a text repeats what the page was asked for. Such a text cannot be part of a selector.
	Asked func(text string) bool

	// alone marks a page of a [Listing], whose fields get only names that a person could have chosen.
	alone bool
}

// List is what a page holds.
type List struct {
	Rows []Row
	// Elements holds the elements that the rows came from.
	Elements []*html.Node
	// Present reports that the page has the list itself, so that no rows means an empty list.
	Present bool
	// Message is what an empty list says in place of its rows.
	Message string
	// Skipped holds the texts of elements that stand among the rows and could not be read as rows.
	Skipped []string
}

// Read returns the records of a page.
func (l *Layout) Read(p Page) List {
	r := newReader(p, l.Hidden)
	if l.Kind == Table {
		return r.tables(l)
	}
	return r.cardsAt(l, r.widened(l, stepsOf(l.Fields)))
}

// query returns the elements at a selector, or none if it is not valid.
func query(root *html.Node, selector string) []*html.Node {
	matcher, err := cascadia.Compile(selector)
	if err != nil {
		return nil
	}
	return matcher.MatchAll(root)
}

func (p Page) resolve(link string) string {
	link = strings.TrimSpace(link)
	if link == "" || link[0] == '#' || strings.HasPrefix(link, "javascript:") || strings.HasPrefix(link, "data:") {
		return ""
	}
	if p.Base != nil {
		if u, err := p.Base.Parse(link); err == nil {
			return u.String()
		}
	}
	return link
}

func (p Page) asked(text string) bool { return p.Asked != nil && p.Asked(text) }

func every[T any](items []T, f func(T) bool) bool {
	for _, item := range items {
		if !f(item) {
			return false
		}
	}
	return true
}

func allSame[T comparable](values []T) bool {
	return every(values, func(v T) bool { return v == values[0] })
}

func count[T any](items []T, f func(T) bool) (n int) {
	for _, item := range items {
		if f(item) {
			n++
		}
	}
	return n
}
