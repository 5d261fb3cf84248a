package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/document/records"
)

// Check says what a good answer looks like. In its texts, "#" is any number and
// "*" any input.
type Check struct {
	Status []int  `yaml:"status,flow"`
	Kind   string `yaml:"kind,omitempty"`
	// Redirects, for a write, is whether a good answer comes after a redirect.
	Redirects bool `yaml:"redirects,omitempty"`
	// LoginForm reports that a good page has a password field too.
	LoginForm bool `yaml:"loginForm,omitempty"`
	// SignInLink reports that a good page has a link to sign in too.
	SignInLink bool `yaml:"signInLink,omitempty"`
	// Equals holds the JSON of values by path, and Has paths that must exist.
	Equals map[string]string `yaml:"equals,omitempty"`
	Has    []string          `yaml:"has,omitempty,flow"`
	// Landmarks are CSS selectors, most of which must match.
	Landmarks []string `yaml:"landmarks,omitempty,flow"`
	// Says holds texts most of which must be on the page.
	Says []string `yaml:"says,omitempty"`
	// Usual holds alarming texts that good pages have too.
	Usual []string `yaml:"usual,omitempty"`
	// Nothing describes the answer when there is nothing to find.
	Nothing *Nothing `yaml:"nothing,omitempty"`
}

// Nothing describes a site's own way of saying that it found nothing.
type Nothing struct {
	Status int `yaml:"status"`
	// Says holds texts that are all on the page, and Lacks texts that are not.
	Says   []string          `yaml:"says,omitempty"`
	Lacks  []string          `yaml:"lacks,omitempty"`
	Equals map[string]string `yaml:"equals,omitempty"`
	// Empty selects an element that is there with nothing in it.
	Empty string `yaml:"empty,omitempty"`
	// WithRows reports that the answer has rows all the same: suggestions, or the message as a row.
	WithRows bool `yaml:"withRows,omitempty"`
	// Missing reports that the answer is an error, for a thing that does not exist, and no empty list.
	Missing bool `yaml:"missing,omitempty"`
}

// The kinds of result.
const (
	Rows    = "rows"
	Content = "content"
	Saved   = "file"
	None    = "none"
)

// Result says how to read the outcome.
type Result struct {
	Kind string `yaml:"kind"`
	// Layout is one of the kinds of package records. A recipe of version 1 has none.
	Layout records.Kind `yaml:"layout,omitempty"`
	// HTMLIn is the path of the HTML, where that comes inside JSON.
	HTMLIn string `yaml:"htmlIn,omitempty"`
	// JSON is the path of the list of rows or, with Single, of the only row.
	JSON   string `yaml:"json,omitempty"`
	Single bool   `yaml:"single,omitempty"`
	// Header is the path of the list that names the values of each row.
	Header string `yaml:"header,omitempty"`
	// CSS selects the rows, or their table. With no Layout, Heading is the text of the table's first row.
	CSS     string `yaml:"css,omitempty"`
	Heading string `yaml:"heading,omitempty"`
	// AnyColumns, Fixed and Hidden are those of a [records.Layout].
	AnyColumns bool     `yaml:"anyColumns,omitempty"`
	Fixed      []string `yaml:"fixed,omitempty,flow"`
	Hidden     []string `yaml:"hidden,omitempty,flow"`
	// Separator parts the values of CSV.
	Separator string `yaml:"separator,omitempty"`
	// Fields describes the rows, or the labelled facts of content, which are in the element that Facts selects.
	Fields []*Field `yaml:"fields,omitempty"`
	Facts  string   `yaml:"facts,omitempty"`
	// Rename holds new names of fields by their old ones, and Drop the fields that are left out.
	Rename map[string]string `yaml:"rename,omitempty"`
	Drop   []string          `yaml:"drop,omitempty,flow"`
	// Filters keep the rows that hold an input, as the page did by itself.
	Filters []Filter `yaml:"filters,omitempty"`
	// Parts are what a page about one thing loads by further requests. Lacks names those that cannot be replayed.
	Parts []Part   `yaml:"parts,omitempty"`
	Lacks []string `yaml:"lacks,omitempty"`
	// Counts says where the answer counts its rows: JSON paths, or texts with [CountMark] for the number.
	Counts []string `yaml:"counts,omitempty"`
	// Longest is the most rows that a recorded answer had. Cut reports that every one had as many.
	Longest int  `yaml:"longest,omitempty"`
	Cut     bool `yaml:"cut,omitempty"`
	// Fallback is the digest of the rows that the site gives for an input that it does not know.
	Fallback string `yaml:"fallback,omitempty"`
	// Search names the only input, if it holds the words of a search. A page that shows results outside its rows is then in doubt.
	Search string `yaml:"search,omitempty"`
	// Rendered reports that the result is read from the page as its scripts leave it, and not from the answer. It needs mode observed.
	Rendered bool `yaml:"rendered,omitempty"`
	// Within selects the content, for pages whose main content is not what varies.
	Within string `yaml:"within,omitempty"`
	// MediaType is that of a file, and Magic how its content starts.
	MediaType string `yaml:"mediaType,omitempty"`
	Magic     string `yaml:"magic,omitempty"`
}

// CountMark stands for the number of rows in a text of Result.Counts.
const CountMark = "{n}"

// Filter keeps the rows in which one of some fields holds an input.
type Filter struct {
	Input string `yaml:"input"`
	// In names the fields.
	In []string `yaml:"in,flow"`
}

// Part is a further request for the result.
type Part struct {
	// Name is the field that holds it, if its answer is JSON.
	Name   string `yaml:"name"`
	Step   *Step  `yaml:"step"`
	Result Result `yaml:"result"`
}

// IsList reports whether the result is any number of rows.
func (r *Result) IsList() bool { return r.Kind == Rows && !r.Single }

// Records returns the layout of rows in HTML.
func (r *Result) Records() *records.Layout {
	return &records.Layout{
		Kind: r.Layout, Selector: r.CSS, AnyColumns: r.AnyColumns, Fields: r.RecordFields(), Fixed: r.Fixed, Hidden: r.Hidden,
	}
}

// RecordFields returns the fields as package records takes them.
func (r *Result) RecordFields() []records.Field {
	fields := make([]records.Field, len(r.Fields))
	for i, f := range r.Fields {
		fields[i] = f.record()
	}
	return fields
}

func (f *Field) record() records.Field {
	return records.Field{Name: f.Name, Type: f.Type, Format: f.Format, Optional: f.Optional, At: f.At, Attr: f.Attr}
}

// FieldsFrom returns fields of package records as a recipe holds them.
func FieldsFrom(fields []records.Field) (out []*Field) {
	for _, f := range fields {
		out = append(out, &Field{
			Name: f.Name, Type: f.Type, Format: f.Format, Optional: f.Optional, At: f.At, Attr: f.Attr, Fields: FieldsFrom(f.Fields),
		})
	}
	return out
}

// Shown returns the fields as a caller gets them: renamed, less those that are dropped, and with the ISO form of dates.
func (r *Result) Shown() (shown []*Field) {
	add := func(f Field) {
		if !slices.Contains(r.Drop, f.Name) {
			f.Name = cmp.Or(r.Rename[f.Name], f.Name)
			shown = append(shown, &f)
		}
	}
	for _, f := range r.Fields {
		add(*f)
		if record := f.record(); record.HasISO() {
			add(Field{Name: f.Name + records.ISOSuffix, Type: String, Optional: true})
		}
	}
	return shown
}

// Checks says in words what each answer to a read is held to.
func (r *Result) Checks() []string {
	checks := []string{"the status and the shape of the recorded answers"}
	if len(r.Counts) > 0 {
		checks = append(checks, "the site's own count of the rows ("+strings.Join(r.Counts, ", ")+")")
	}
	switch {
	case r.IsList() && r.CSS != "":
		return append(checks, "no further page, no full page, and no row left beside those that were read")
	case r.IsList():
		return append(checks, "no further page, and no page that is exactly full")
	case r.Kind == Content:
		return append(checks, "no placeholder for content that is still to load")
	}
	return checks
}

var layouts = []records.Kind{
	"", records.Table, records.Cards, records.Runs, records.Objects, records.Keyed, records.Tuples, records.Columns, records.CSV,
}

// result checks what a recipe says of its result, once the variables of its steps are known.
func (v *validator) result(r *Result) {
	if !slices.Contains(layouts, r.Layout) {
		v.add(fmt.Errorf("result.layout: want one of %v", layouts[1:]))
	}
	if hasNilField(r.Fields) || r.Layout == records.CSV && len(r.Separator) != 1 {
		v.add(errors.New("result: a field is empty, or CSV has no separator of one character"))
	}
	v.locators(r.JSON, r.HTMLIn, r.CSS, r.Within, r.Header, r.Facts)
	for _, f := range r.Filters {
		v.templates("result.filters", Ref(f.Input))
	}
	if r.Search != "" {
		v.templates("result.search", Ref(r.Search))
	}
	for _, p := range r.Parts {
		v.steps("part", p.Step)
		if p.Step != nil && p.Step.Write || len(p.Result.Parts) > 0 {
			v.add(errors.New("a part cannot write, nor have parts"))
		}
		v.result(&p.Result)
	}
}

// Field is a field of the rows.
type Field struct {
	Name string `yaml:"name"`
	// Type is empty if the recordings showed none, or several.
	Type string `yaml:"type,omitempty"`
	// Format is that of a [records.Field].
	Format   string `yaml:"format,omitempty"`
	Optional bool   `yaml:"optional,omitempty"`
	// At leads from an HTML row to the field: children, parted by " > ".
	At   string `yaml:"at,omitempty"`
	Attr string `yaml:"attr,omitempty"`
	// Fields describes an object, or the objects of an array.
	Fields []*Field `yaml:"fields,omitempty"`
}

// Paging says how the last step asks for more rows. Links to a next page are
// followed without it.
type Paging struct {
	// Param is the position of the value that changes, such as "query/page".
	Param string `yaml:"param"`
	// Cursor locates the next value. Without it, the value is Start for the
	// first page and grows by one, or with ByRows by the number of rows.
	Cursor *Source `yaml:"cursor,omitempty"`
	Start  int     `yaml:"start,omitempty"`
	ByRows bool    `yaml:"byRows,omitempty"`
}
