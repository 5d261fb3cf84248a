package response

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// Document is JSON in an answer: all of it, or a part of a page.
type Document struct {
	// In is zero for the whole answer.
	In   recipe.Embedded
	Text string
}

var (
	assignment = regexp.MustCompile(`([A-Za-z_$][\w$]*\s*[=:(])\s*[{\[]`)
	plainName  = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)
)

// Documents lists the JSON that the answer is, or that its scripts and attributes hold.
func (a *Answer) Documents() []Document {
	if a.Kind == recipe.KindJSON && json.Valid([]byte(a.Text)) {
		return []Document{{Text: a.Text}}
	} else if a.Kind == recipe.KindJSON {
		return []Document{{Text: Encode(a.JSON)}}
	}
	var found []Document
	seen := map[recipe.Embedded]bool{}
	add := func(in recipe.Embedded, text string) bool {
		text = strings.TrimSpace(text)
		isJSON := strings.IndexAny(text, "{[") == 0 && json.Valid([]byte(text))
		if isJSON && !seen[in] {
			seen[in], found = true, append(found, Document{in, text})
		}
		return isJSON
	}
	for n := range a.Doc().Nodes[0].Descendants() {
		for _, attr := range n.Attr {
			if strings.HasPrefix(attr.Key, "data-") {
				add(recipe.Embedded{Attr: attr.Key}, attr.Val)
			}
		}
		if n.Type != html.ElementNode || n.Data != "script" || n.FirstChild == nil {
			continue
		}
		if id := Attr(n, "id"); !plainName.MatchString(id) || !add(recipe.Embedded{Script: id}, n.FirstChild.Data) {
			assigned(n.FirstChild.Data, add)
		}
	}
	return found
}

// assigned calls add for each JSON value that a script assigns or passes.
func assigned(script string, add func(recipe.Embedded, string) bool) {
	for {
		m := assignment.FindStringSubmatchIndex(script)
		if m == nil {
			return
		}
		lead, rest := strings.Join(strings.Fields(script[m[2]:m[3]]), ""), script[m[1]-1:]
		var value json.RawMessage
		if json.NewDecoder(strings.NewReader(rest)).Decode(&value) == nil {
			add(recipe.Embedded{After: lead}, string(value))
		}
		script = rest[max(len(value), 1):]
	}
}

// In returns a document inside the answer as an answer of its own, which is empty if there is none.
// For the zero Embedded it returns a.
func (a *Answer) In(in recipe.Embedded) *Answer {
	if in == (recipe.Embedded{}) {
		return a
	}
	if in.Markup != "" {
		inner, _ := a.Inner(in.Markup)
		return inner
	}
	for _, d := range a.Documents() {
		if d.In == in {
			return a.Of(d)
		}
	}
	return a.Of(Document{})
}

// Page is HTML in an answer: all of it, or a string of its JSON.
type Page struct {
	// In is zero for the whole answer.
	In recipe.Embedded
	*Answer
}

// Pages lists the HTML that the answer is or, if it is JSON, that its strings with the given text in them hold.
func (a *Answer) Pages(with string) []Page {
	if a.Kind != recipe.KindJSON {
		return []Page{{Answer: a}}
	}
	var pages []Page
	Walk(a.JSON, func(at Place, v any) {
		if text, ok := v.(string); ok && at.List == "" && strings.Contains(text, with) && strings.Contains(text, "</") {
			in := recipe.Embedded{Markup: at.Path}
			pages = append(pages, Page{in, a.In(in)})
		}
	})
	return pages
}

// Of returns one of a's documents as an answer of its own.
func (a *Answer) Of(d Document) *Answer {
	return New(a.URL, a.Status, http.Header{"Content-Type": {"application/json"}}, []byte(d.Text))
}
