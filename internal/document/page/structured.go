package page

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/render"
)

// Entity is one JSON-LD object, with the first of its types.
type Entity struct {
	Type  string
	Value json.RawMessage
}

// Table is a table of values. Title is the heading just above it.
type Table struct {
	Title   string
	Headers []string
	Rows    [][]string
}

// validJSON returns a copy of a script's text if it is JSON, and else nil.
func validJSON(text []byte) json.RawMessage {
	text = bytes.TrimSpace(text)
	if len(text) == 0 {
		return nil
	}
	if json.Valid(text) {
		return bytes.Clone(text)
	}
	// Sites wrap the value in comment marks, and leave line breaks in strings.
	start, end := bytes.IndexByte(text, '{'), bytes.LastIndexByte(text, '}')
	if text[0] != '[' && start >= 0 && start < end {
		text = text[start : end+1]
	}
	text = bytes.Map(func(r rune) rune { return max(r, ' ') }, text)
	if json.Valid(text) {
		return text
	}
	return nil
}

// maxEntities is far more than any page has that is not made to exhaust its reader.
const maxEntities = 20_000

func entitiesOf(scripts [][]byte) (entities []Entity) {
	for _, script := range scripts {
		each(gjson.ParseBytes(validJSON(script)), func(value gjson.Result) {
			if graph := value.Get(`\@graph`); graph.Exists() {
				value = graph
			}
			each(value, func(m gjson.Result) {
				if m.IsObject() && len(entities) < maxEntities {
					entities = append(entities, Entity{Type: firstOf(m.Get(`\@type`)).String(), Value: json.RawMessage(m.Raw)})
				}
			})
		})
	}
	return entities
}

// each calls f on the members of an array, or on any other value itself.
func each(value gjson.Result, f func(gjson.Result)) {
	if !value.IsArray() {
		f(value)
		return
	}
	value.ForEach(func(_, member gjson.Result) bool {
		f(member)
		return true
	})
}

func firstOf(value gjson.Result) gjson.Result {
	if value.IsArray() {
		return value.Get("0")
	}
	return value
}

// credit returns the first authors and date of publication that entities give.
func credit(entities []Entity) (author, date string) {
	for _, e := range entities {
		if e.Type == "Review" || e.Type == "Comment" {
			continue
		}
		date = cmp.Or(date, gjson.GetBytes(e.Value, "datePublished").Str)
		if author != "" {
			continue
		}
		var names []string
		each(gjson.GetBytes(e.Value, "author"), func(person gjson.Result) {
			if name := cmp.Or(person.Str, person.Get("name").Str); name != "" && !dom.IsWeb(name) {
				names = append(names, dom.OneLine(html.UnescapeString(name)))
			}
		})
		author = strings.Join(names, ", ")
	}
	return author, date
}

func tablesOf(ctx context.Context, clean *html.Node) (tables []Table) {
	for n := range clean.ChildNodes() {
		if n.DataAtom != atom.Table {
			continue
		}
		var t Table
		for row := range render.Rows(n) {
			if ctx.Err() != nil || (t.Headers == nil && row[len(row)-1].DataAtom != atom.Th) {
				break
			}
			cells := make([]string, len(row))
			for i, cell := range row {
				cells[i] = render.CellText(cell)
			}
			if t.Headers == nil {
				t.Headers = cells
			} else {
				t.Rows = append(t.Rows, cells)
			}
		}
		if above := n.PrevSibling; above != nil && dom.IsHeading(above.DataAtom) {
			t.Title = dom.Text(above)
		}
		if t.Rows != nil {
			tables = append(tables, t)
		}
	}
	return tables
}
