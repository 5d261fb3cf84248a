package scout

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// form is a search form that needs no script. Each try loads its page anew, for its tokens and cookies.
type form struct {
	page *url.URL
	// name tells it from the page's other forms.
	name string
	// label is that of its field, if it has several and none is marked as the search's.
	label string
	// legacy reports that a browser would not send it in UTF-8, as a recipe does.
	legacy bool
}

var legacyCharset = regexp.MustCompile(`(?i)charset=["']?(iso|windows|shift|euc|gb|big5|koi|latin)`)

// doubts lists what a caller must know of the input.
func (f *form) doubts() (doubts []string) {
	if f.label != "" {
		doubts = append(doubts,
			fmt.Sprintf("%s goes into the field %q of a form that has several, and is not sought in the others.", Input, f.label))
	}
	if f.legacy {
		doubts = append(doubts, Input+" is sent in UTF-8, which the site does not use, so a word with letters outside ASCII may find nothing.")
	}
	return doubts
}

func (f *form) String() string { return f.name }

// suits picks the texts of the column that the field is named after.
func (f *form) suits(t *text) bool {
	return f.label != "" && t.column != "" && strings.HasPrefix(t.column+" ", plainWords(f.label)+" ")
}

func formName(b *box) string {
	return "the form " + b.method + " " + b.action.Path + " (" + b.field.AttrOr("name", "") + ")"
}

func (f *form) try(ctx context.Context, call *bowmark.Call, word string) (*probe, error) {
	pages := &loader{call: call}
	page, err := pages.get(ctx, f.page)
	if err != nil {
		return nil, err
	}
	for _, b := range boxesOf(page, "*") {
		if b.action != nil && sameSite(b.action, f.page) && formName(b) == f.name {
			f.legacy = legacyCharset.MatchString(page.Header.Get("Content-Type")+page.Text[:min(len(page.Text), 1024)]) &&
				!strings.Contains(strings.ToLower(b.form.AttrOr("accept-charset", "")), "utf")
			results, err := pages.send(ctx, submission(page, b, word))
			return pages.probe(word, results, err)
		}
	}
	return nil, fault.New(NoSearch, "the page no longer has it")
}

// submission is what a browser sends when Enter is pressed in a box.
func submission(page *response.Answer, b *box, word string) reach.Request {
	fields := page.FieldsOf(b.form)
	fields.Set(b.field.AttrOr("name", ""), word)
	if name := b.button.AttrOr("name", ""); name != "" && !b.button.Is("[type=image i]") {
		fields.Add(name, b.button.AttrOr("value", ""))
	}
	to := *b.action
	to.Fragment = ""
	req := reach.Request{Method: b.method, Header: http.Header{"Referer": {page.URL.String()}}}
	switch {
	case b.method == http.MethodGet:
		to.RawQuery = fields.Encode()
	case strings.EqualFold(b.form.AttrOr("enctype", ""), "multipart/form-data"):
		var body bytes.Buffer
		w := multipart.NewWriter(&body)
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			for _, value := range fields[name] {
				_ = w.WriteField(name, value) // a buffer takes all
			}
		}
		_ = w.Close()
		req.Body = body.Bytes()
		req.Header.Set("Content-Type", w.FormDataContentType())
	default:
		req.Body = []byte(fields.Encode())
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	if req.Body != nil {
		req.Header.Set("Origin", custody.Origin(page.URL))
	}
	req.URL = to.String()
	return req
}
