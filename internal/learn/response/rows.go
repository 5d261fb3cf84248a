package response

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/charset"
	"github.com/bowmark/bowmark/internal/document/page"
	"github.com/bowmark/bowmark/internal/document/records"
	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// Row is one row of a result, as encoding/json decodes it with numbers kept exact.
type Row = records.Row

// Rows returns the rows that r describes. listed reports that the answer has
// the list itself, so that no rows is the site's own word.
func (a *Answer) Rows(r *recipe.Result) (rows []Row, listed bool) {
	list := a.List(r)
	return list.Rows, list.Present
}

// List returns the rows that r describes, with what else their list holds.
func (a *Answer) List(r *recipe.Result) records.List {
	if r.JSON != "" {
		return a.jsonList(r)
	}
	if r.HTMLIn != "" {
		inner, ok := a.Inner(r.HTMLIn)
		if ok && strings.TrimSpace(inner.Text) == "" {
			return records.List{Present: true}
		}
		a = inner
	}
	if r.Layout == "" {
		return a.listV1(r)
	}
	return r.Records().Read(a.Page())
}

// Page returns the answer as package records takes it.
func (a *Answer) Page() records.Page {
	return records.Page{Root: a.Doc().Nodes[0], Base: a.Resolve("")}
}

// Markup returns the HTML that r reads: the answer, or the HTML inside it.
func (a *Answer) Markup(r *recipe.Result) *Answer {
	if r.HTMLIn == "" {
		return a
	}
	inner, _ := a.Inner(r.HTMLIn)
	return inner
}

// Readable returns the answer as a page. Of JSON, that is the texts outside its lists, which may be HTML.
func (a *Answer) Readable() *Answer {
	if a.Kind != recipe.KindJSON {
		return a
	}
	var markup strings.Builder
	Walk(a.JSON, func(at Place, v any) {
		if text, ok := v.(string); ok && at.List == "" {
			if !strings.Contains(text, "</") {
				text = html.EscapeString(text)
			}
			markup.WriteString("<div>" + text + "</div>")
		}
	})
	return &Answer{URL: a.URL, Status: a.Status, Header: a.Header, Kind: recipe.KindHTML, Text: markup.String()}
}

func (a *Answer) jsonList(r *recipe.Result) (list records.List) {
	v, found := First(a.JSON, r.JSON)
	switch {
	case r.Single && v == nil:
		return list
	case r.Single:
		v = []any{v}
	case !found:
		list.Present = a.omitsList(r.JSON)
		return list
	}
	var header []string
	if r.Header != "" {
		names, _ := First(a.JSON, r.Header)
		header = records.Header(names)
	}
	list.Rows, list.Present = records.FromJSON(v, r.Layout, header, r.RecordFields())
	return list
}

// omitsList reports whether the answer leaves the list at path out because it is empty, as protocol buffers do: what is there of the
// path is an object that holds nothing but zeros.
func (a *Answer) omitsList(path string) bool {
	for {
		i := strings.LastIndexAny(path, ".[")
		if i < 0 {
			return false
		}
		path = path[:i]
		v, found := First(a.JSON, path)
		if !found {
			continue
		}
		object, isObject := v.(map[string]any)
		for key, member := range object {
			text, scalar := Scalar(member)
			isZero := member == nil || scalar && (text == "" || text == "0" || text == "false")
			if !isZero && (!scalar || !IsAboutAnswer(key)) {
				return false
			}
		}
		return isObject
	}
}

// Digest returns a short hash of rows.
func Digest(rows []Row) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(Encode(rows)))) }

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

// FileText returns the content of a file that came with the answer, in UTF-8.
func (a *Answer) FileText(content []byte) string {
	return string(charset.Decode(content, a.Header.Get("Content-Type")))
}

// Within returns a test of whether a node is in one of the elements.
func Within(elements []*html.Node) func(*html.Node) bool {
	set := make(map[*html.Node]bool, len(elements))
	for _, n := range elements {
		set[n] = true
	}
	return func(n *html.Node) bool {
		for n != nil && !set[n] {
			n = n.Parent
		}
		return n != nil
	}
}

// FieldsHolding returns the fields of a row in which a text occurs, whatever its case and accents.
func FieldsHolding(row Row, text string) (fields []string) {
	text = recipe.Slug(text, " ")
	for name, v := range row {
		holds := false
		Walk(v, func(_ Place, v any) {
			value, _ := Scalar(v)
			holds = holds || strings.Contains(recipe.Slug(value, " "), text)
		})
		if holds {
			fields = append(fields, name)
		}
	}
	return fields
}

// TitleField names the heading among the facts of a page.
const TitleField = "title"

// Facts returns the labelled values in the element at selector, after its heading if that is wanted.
func (a *Answer) Facts(selector string, withTitle bool) []records.Fact {
	scope := a.Doc().Find(selector)
	if scope.Length() == 0 {
		return nil
	}
	facts := records.Facts(scope.Nodes[0])
	title := TextOf(scope.Find("h1, h2"))
	if !withTitle || title == "" || slices.ContainsFunc(facts, func(f records.Fact) bool { return f.Name == TitleField }) {
		return facts
	}
	return slices.Insert(facts, 0, records.Fact{Name: TitleField, Label: "Title", Text: title})
}

// Markdown returns the page's main content.
func (a *Answer) Markdown() (string, error) {
	return page.MainMarkdown(page.Source{Body: []byte(a.Text), ContentType: "text/html; charset=utf-8", URL: a.URL.String()})
}

// IsBrokenJSON reports whether the answer starts as JSON and is none, as when it was cut short.
func (a *Answer) IsBrokenJSON() bool {
	start := strings.TrimSpace(a.Text)
	looksLike := strings.HasPrefix(start, `{"`) || strings.HasPrefix(start, `[{"`)
	labelled := strings.HasSuffix(a.MediaType(), "json") && strings.IndexAny(start, "{[") == 0
	return (a.Kind == recipe.KindText || a.Kind == recipe.KindHTML) && (looksLike || labelled)
}

// Precedes reports whether a starts before b in their document.
func Precedes(a, b *html.Node) bool {
	root := a
	for root.Parent != nil {
		root = root.Parent
	}
	for n := range root.Descendants() {
		if n == a || n == b {
			return n == a
		}
	}
	return true
}

// Readably returns a decoded value as JSON in which no markup is escaped.
func Readably(v any) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(v) // it came from JSON
	return strings.TrimSpace(b.String())
}
