// Package response reads a site's answers for learned recipes. The compiler and
// the replay share it, so that what is learned is what is later applied.
package response

import (
	"encoding/json"
	"html"
	"io"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/bowmark/bowmark/internal/document/charset"
	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// Answer is the end of one request, after its redirects. It parses its body on
// first need, and is not safe for concurrent use.
type Answer struct {
	URL        *url.URL
	Status     int
	Header     http.Header
	Redirected bool
	// Kind is one of recipe's kinds of answer, judged by the content.
	Kind string
	// Text is the body, in UTF-8 unless it is a file.
	Text string
	// JSON is the decoded body, with numbers as json.Number.
	JSON any

	doc   *goquery.Document
	lines []Line
	base  *url.URL // of its links
	inner map[string]*Answer
}

// New reads an answer.
func New(u *url.URL, status int, header http.Header, body []byte) *Answer {
	a := &Answer{URL: u, Status: status, Header: header}
	if a.isFile(body) {
		a.Kind, a.Text = recipe.KindFile, string(body)
		return a
	}
	a.Text = string(charset.Decode(body, header.Get("Content-Type")))
	trimmed := strings.TrimSpace(a.Text)
	var isJSON bool
	a.JSON, isJSON = decodeJSON(trimmed, a.MediaType())
	switch {
	case isJSON:
		a.Kind = recipe.KindJSON
	case trimmed == "":
		a.Kind = recipe.KindNone
	case strings.Contains(a.MediaType(), "html") || trimmed[0] == '<':
		a.Kind = recipe.KindHTML
	default:
		a.Kind = recipe.KindText
	}
	return a
}

// MediaType returns the answer's content type without its parameters.
func (a *Answer) MediaType() string {
	media, _, _ := strings.Cut(a.Header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(media))
}

var fileType = regexp.MustCompile(`^(image|audio|video)/|pdf|zip|csv|tab-separated|calendar|vcard|msword|ms-excel|officedocument|` +
	`opendocument|download`)

func (a *Answer) isFile(body []byte) bool {
	if a.Status/100 != 2 {
		return false
	}
	disposition, _, _ := mime.ParseMediaType(a.Header.Get("Content-Disposition"))
	media, sniffed := a.MediaType(), http.DetectContentType(body)
	if strings.HasPrefix(sniffed, "text/html") {
		return false // a login page is no file, whatever it is labelled
	}
	// APIs mark JSON as an attachment only to keep browsers from showing it.
	return disposition == "attachment" && !strings.Contains(media, "javascript") && (!strings.Contains(media, "json") ||
		strings.Contains(a.Header.Get("Content-Disposition"), ".json")) ||
		fileType.MatchString(media) || media == "application/octet-stream" && !json.Valid(body)
}

var (
	guardPrefix = regexp.MustCompile(`^(\)\]\}',?|while ?\(1\);|for ?\(;;\);|\{\}&&)\s*`)
	jsonpCall   = regexp.MustCompile(`^(?:/\*\*/\s*)?(?:typeof [\w$.]+ === '\w+' && )?[\w$.]+\(`)
)

// decodeJSON reads JSON, also behind a guard, in a callback, one value to a
// line or as an event stream. The last two become a list.
func decodeJSON(text, media string) (any, bool) {
	stream := strings.Contains(media, "ndjson") || strings.Contains(media, "jsonl") || media == "text/event-stream"
	if text == "" && !stream || strings.HasPrefix(text, "<") {
		return nil, false
	}
	text = text[len(guardPrefix.FindString(text)):]
	if call := jsonpCall.FindString(text); call != "" {
		text = strings.TrimSuffix(strings.TrimRight(text[len(call):], "; \n"), ")")
	}
	if media == "text/event-stream" {
		var data []string
		for line := range strings.Lines(text) {
			if rest, ok := strings.CutPrefix(line, "data:"); ok && json.Valid([]byte(rest)) {
				data = append(data, rest)
			}
		}
		text = strings.Join(data, "\n")
	}
	if strings.IndexAny(strings.TrimSpace(text), "{[") != 0 && !strings.Contains(media, "json") && !stream {
		return nil, false
	}
	dec := json.NewDecoder(strings.NewReader(text))
	dec.UseNumber()
	values := []any{}
	for {
		var v any
		if err := dec.Decode(&v); err == io.EOF {
			break
		} else if err != nil {
			return nil, false
		}
		values = append(values, v)
	}
	if len(values) == 1 && !stream {
		return values[0], true
	}
	return values, true
}

// Doc returns the body as HTML. What is not HTML gives an empty document.
func (a *Answer) Doc() *goquery.Document {
	if a.doc != nil {
		return a.doc
	}
	var markup string
	switch start := strings.TrimSpace(a.Text); {
	case a.Kind == recipe.KindText:
		markup = "<pre>" + html.EscapeString(a.Text)
	case a.Kind == recipe.KindHTML && strings.HasPrefix(start, "<tr"):
		markup = "<table>" + a.Text // a parser drops rows that have no table
	case a.Kind == recipe.KindHTML:
		markup = a.Text
	}
	var err error
	a.doc, err = goquery.NewDocumentFromReader(strings.NewReader(markup))
	if err != nil {
		a.doc, _ = goquery.NewDocumentFromReader(strings.NewReader("")) // too deeply nested: no check will pass
	}
	return a.doc
}

// Inner returns the HTML at a path of a JSON answer, as an answer of its own.
func (a *Answer) Inner(path string) (*Answer, bool) {
	v, _ := First(a.JSON, path)
	markup, ok := v.(string)
	if a.inner[path] == nil {
		if a.inner == nil {
			a.inner = map[string]*Answer{}
		}
		a.inner[path] = &Answer{URL: a.URL, Status: a.Status, Header: a.Header, Kind: recipe.KindHTML, Text: markup}
	}
	return a.inner[path], ok
}
