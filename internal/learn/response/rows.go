package response

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// Row is one row of a result, as encoding/json decodes it with numbers kept exact.
type Row = map[string]any

// Rows returns the rows that r describes. listed reports that the answer has
// the list itself, so that no rows is the site's own word.
func (a *Answer) Rows(r *recipe.Result) (rows []Row, listed bool) {
	if r.JSON != "" {
		return a.jsonRows(r)
	}
	if r.HTMLIn != "" {
		inner, ok := a.Inner(r.HTMLIn)
		if ok && strings.TrimSpace(inner.Text) == "" {
			return nil, true
		}
		a = inner
	}
	elements, listed := a.RowElements(r)
	for _, el := range elements {
		row := Row{}
		for _, f := range r.Fields {
			if value, ok := a.FieldOf(el, f); ok && f.Type == recipe.Number && payload.IsNumber(value) {
				row[f.Name] = json.Number(value)
			} else if ok && (value != "" || f.Type != recipe.Number) {
				row[f.Name] = value
			}
		}
		rows = append(rows, row)
	}
	return rows, listed
}

func (a *Answer) jsonRows(r *recipe.Result) (rows []Row, listed bool) {
	v, _ := First(a.JSON, r.JSON)
	items, listed := v.([]any)
	if r.Single {
		items, listed = []any{v}, v != nil
	}
	if !listed {
		return nil, false
	}
	for _, item := range items {
		row, ok := item.(Row)
		if !ok {
			row = Row{"value": item}
		}
		rows = append(rows, row)
	}
	return rows, true
}

// RowElements returns the elements that are rows. listed reports that their
// table is there with its heading and nothing else.
func (a *Answer) RowElements(r *recipe.Result) (rows []*goquery.Selection, listed bool) {
	for _, el := range a.Doc().Find(r.CSS).EachIter() {
		if el.Is("tr") {
			// One cell across a table is a message or a subtitle.
			cells := el.ChildrenFiltered("td")
			if cells.Length() == 0 || el.Children().Length() == 1 && cells.Is("[colspan]") {
				continue
			}
			if head := HeadRow(el); r.Heading != "" && (head.IsSelection(el) || HeadingOf(head) != r.Heading) {
				continue
			}
		}
		rows = append(rows, el)
	}
	if len(rows) > 0 || r.Heading == "" {
		return rows, len(rows) > 0
	}
	for _, table := range a.Doc().Find("table").EachIter() {
		if all := table.Find("tr"); all.Length() == 1 && HeadingOf(all) == r.Heading {
			return nil, true
		}
	}
	return nil, false
}

// HeadRow returns the first row of the table that el is in.
func HeadRow(el *goquery.Selection) *goquery.Selection {
	return el.Closest("table").Children().ChildrenFiltered("tr").First()
}

// HeadingOf returns the words of a table's first row, without the arrows of sorting.
func HeadingOf(head *goquery.Selection) string { return recipe.Slug(TextOf(head), " ") }

var childStep = regexp.MustCompile(`^(\+?)([\w:-]+)(?:\.([^#\s]+))?(?:#(\d+))?$`)

// FieldOf returns the value of a field in a row. Each step of the field's path
// is a child's tag, its first class if it has one, and "#N" for the Nth such.
// A step that starts with "+" is among the siblings that follow the row.
func (a *Answer) FieldOf(row *goquery.Selection, f *recipe.Field) (string, bool) {
	el := row
	for step := range strings.SplitSeq(f.At, " > ") {
		m := childStep.FindStringSubmatch(step)
		if m == nil {
			continue
		}
		kids := el.Children()
		if m[1] != "" {
			kids = el.NextUntil(goquery.NodeName(el))
		}
		n, _ := strconv.Atoi(m[4])
		el = kids.FilterFunction(func(_ int, kid *goquery.Selection) bool {
			return goquery.NodeName(kid) == m[2] && (m[3] == "" || kid.HasClass(m[3]))
		}).Eq(max(n-1, 0))
	}
	if f.Attr == "" {
		return TextOf(el), el.Length() > 0
	}
	value, ok := el.Attr(f.Attr)
	if f.Attr == "href" || f.Attr == "src" {
		if u := a.Resolve(value); u != nil {
			value = u.String()
		}
	}
	return value, ok
}

// Resolve returns a link of the answer as an absolute URL, or nil.
func (a *Answer) Resolve(link string) *url.URL {
	if a.base == nil {
		a.base = a.URL
		if strings.Contains(a.Text, "<base ") {
			if u, err := a.URL.Parse(a.Doc().Find("base[href]").AttrOr("href", "")); err == nil {
				a.base = u
			}
		}
	}
	u, _ := a.base.Parse(strings.TrimSpace(link)) // nil if it is no URL
	return u
}

// TypeOf returns the type of a decoded JSON value, or "" for null.
func TypeOf(v any) string {
	switch v.(type) {
	case string:
		return recipe.String
	case json.Number:
		return recipe.Number
	case bool:
		return recipe.Boolean
	case map[string]any:
		return recipe.Object
	case []any:
		return recipe.Array
	}
	return ""
}
