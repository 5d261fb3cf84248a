package response

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/bowmark/bowmark/internal/document/records"
	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// listV1 reads the rows of HTML as recipes of version 1 describe them.
func (a *Answer) listV1(r *recipe.Result) (list records.List) {
	elements, listed := a.rowElements(r)
	for _, el := range elements {
		row := Row{}
		for _, f := range r.Fields {
			if value, ok := a.fieldOf(el, f); ok && f.Type == recipe.Number && payload.IsNumber(value) {
				row[f.Name] = json.Number(value)
			} else if ok && (value != "" || f.Type != recipe.Number) {
				row[f.Name] = value
			}
		}
		list.Rows, list.Elements = append(list.Rows, row), append(list.Elements, el.Nodes[0])
	}
	list.Present = listed
	return list
}

// rowElements returns the elements that are rows. listed reports that their
// table is there with its heading and nothing else.
func (a *Answer) rowElements(r *recipe.Result) (rows []*goquery.Selection, listed bool) {
	for _, el := range a.Doc().Find(r.CSS).EachIter() {
		if el.Is("tr") {
			// One cell across a table is a message or a subtitle.
			cells := el.ChildrenFiltered("td")
			if cells.Length() == 0 || el.Children().Length() == 1 && cells.Is("[colspan]") {
				continue
			}
			if head := headRow(el); r.Heading != "" && (head.IsSelection(el) || headingOf(head) != r.Heading) {
				continue
			}
		}
		rows = append(rows, el)
	}
	if len(rows) > 0 || r.Heading == "" {
		return rows, len(rows) > 0
	}
	for _, table := range a.Doc().Find("table").EachIter() {
		if all := table.Find("tr"); all.Length() == 1 && headingOf(all) == r.Heading {
			return nil, true
		}
	}
	return nil, false
}

// headRow returns the first row of the table that el is in.
func headRow(el *goquery.Selection) *goquery.Selection {
	return el.Closest("table").Children().ChildrenFiltered("tr").First()
}

// headingOf returns the words of a table's first row, without the arrows of sorting.
func headingOf(head *goquery.Selection) string { return recipe.Slug(TextOf(head), " ") }

var childStep = regexp.MustCompile(`^(\+?)([\w:-]+)(?:\.([^#\s]+))?(?:#(\d+))?$`)

// fieldOf returns the value of a field in a row. Each step of the field's path
// is a child's tag, its first class if it has one, and "#N" for the Nth such.
// A step that starts with "+" is among the siblings that follow the row.
func (a *Answer) fieldOf(row *goquery.Selection, f *recipe.Field) (string, bool) {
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
