package page

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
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
	if text = bytes.Map(func(r rune) rune { return max(r, ' ') }, text); json.Valid(text) {
		return text
	}
	return nil
}

func entitiesOf(scripts [][]byte) (entities []Entity) {
	for _, script := range scripts {
		for _, value := range gjson.ParseBytes(validJSON(script)).Array() {
			members := []gjson.Result{value}
			if graph := value.Get(`\@graph`); graph.Exists() {
				members = graph.Array()
			}
			for _, m := range members {
				if m.IsObject() {
					entities = append(entities, Entity{Type: firstOf(m.Get(`\@type`)).String(), Value: json.RawMessage(m.Raw)})
				}
			}
		}
	}
	return entities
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
		for _, person := range gjson.GetBytes(e.Value, "author").Array() {
			if name := cmp.Or(person.Str, person.Get("name").Str); name != "" && !dom.IsWeb(name) {
				names = append(names, dom.OneLine(html.UnescapeString(name)))
			}
		}
		author = strings.Join(names, ", ")
	}
	return author, date
}

func tablesOf(clean *html.Node) (tables []Table) {
	for n := range clean.ChildNodes() {
		if n.DataAtom != atom.Table {
			continue
		}
		head := n.FirstChild.FirstChild
		if head.LastChild.DataAtom != atom.Th || head.NextSibling == nil {
			continue
		}
		t := Table{Headers: cellsOf(head)}
		if above := n.PrevSibling; above != nil && dom.IsHeading(above.DataAtom) {
			t.Title = dom.Text(above)
		}
		for row := head.NextSibling; row != nil; row = row.NextSibling {
			t.Rows = append(t.Rows, cellsOf(row))
		}
		tables = append(tables, t)
	}
	return tables
}

func cellsOf(row *html.Node) (cells []string) {
	for cell := range row.ChildNodes() {
		cells = append(cells, dom.Text(cell))
	}
	return cells
}
