package read

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Result is what was read from one URL.
type Result struct {
	// URL is where the content came from, after redirects.
	URL          string `json:"url"`
	RequestedURL string `json:"requestedUrl"`
	// Status is the HTTP status, or 0 if no answer came.
	Status int `json:"status"`
	Outcome
	// Title is the page's <title>, or else its first <h1>.
	Title   *string `json:"title"`
	Content string  `json:"content"`
	Format  Format  `json:"format" enum:"markdown,text,cleanHtml,html"`
	// Chars counts the characters in Content, after any cut.
	Chars int `json:"chars"`
	// Truncated reports a cut, by MaxChars or by the limits of conversion.
	Truncated bool `json:"truncated"`
	// Kind is what the document is: "html", "pdf", "json", "feed", "text", "docx", "xlsx" or "pptx".
	Kind string `json:"kind,omitempty" enum:"html,pdf,json,feed,text,docx,xlsx,pptx"`

	// ServedBy is StrategyFetch or StrategyBrowser. Escalated reports that a
	// plain request was not enough, so that a browser was used.
	ServedBy  Strategy `json:"servedBy,omitempty" enum:"fetch,browser"`
	Escalated bool     `json:"escalated"`
	// EscalationReason says why the content may be incomplete: a browser was
	// needed, and was not used or gave no more. Nil means that it is whole.
	EscalationReason *string `json:"escalationReason"`
	// NeedsLogin reports that the site asked for a sign-in instead.
	NeedsLogin bool `json:"needsLogin"`
	// Wall is the bot wall that was met, cleared or not.
	Wall     *reach.Wall       `json:"wall"`
	Warnings []bowmark.Warning `json:"warnings"`

	// These are as the page gives them, and "" where it does not.
	Description  string `json:"description,omitempty"`
	Author       string `json:"author,omitempty"`
	Date         string `json:"date,omitempty" doc:"of publication, as the page writes it"`
	Language     string `json:"language,omitempty"`
	CanonicalURL string `json:"canonicalUrl,omitempty"`

	// ContentHash is the SHA-256 of the content before any cut, in hex.
	ContentHash string `json:"contentHash,omitempty"`
	// ETag and LastModified may be passed back in [Options]. They are "" for a
	// page that a browser rendered, whose content they do not vouch for.
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"lastModified,omitempty"`
	// Unchanged reports that the page is as it was when those were given.
	Unchanged bool `json:"unchanged,omitempty"`

	// Links are the web pages that the whole page links to, each once.
	Links []Link `json:"links,omitempty"`
	// Images, if asked for, are the first 500 of the whole page, each once.
	Images []Image `json:"images,omitempty"`
	// Headers, if asked for, are the answer's, under lower-case names.
	Headers map[string]string `json:"headers,omitempty"`
	// JSON is the body, if that is JSON.
	JSON       json.RawMessage `json:"json,omitempty"`
	Structured *Structured     `json:"structured,omitempty"`
	// Removed is set when a quarter or more of the page's text was left out.
	Removed *Removed `json:"removed,omitempty"`
}

// Outcome says whether a read worked. On the wire, that is how it fails.
type Outcome struct {
	OK bool `json:"ok"`
	// Error and ErrorCode are the message and the code of the failure.
	Error     *string      `json:"error"`
	ErrorCode bowmark.Code `json:"errorCode,omitempty"`

	err *bowmark.Error
}

// Err returns the failure as a [*bowmark.Error], or nil if there was none.
func (o *Outcome) Err() error {
	switch {
	case o.OK:
		return nil
	case o.err != nil:
		return o.err
	}
	return fault.New(cmp.Or(o.ErrorCode, fault.Unknown), "%s", cmp.Or(orZero(o.Error), "the page was not read"))
}

// finish records how the read ended, and returns that as its error.
func (o *Outcome) finish(err error) error {
	o.OK = err == nil
	if !o.OK {
		o.err = fault.From(err)
		o.Error, o.ErrorCode = orNil(o.err.Message), o.err.Code
	}
	return o.Err()
}

// Link is a link to a web page. Its URL is absolute and has no fragment.
type Link struct {
	URL  string `json:"url"`
	Text string `json:"text"`
}

// Image is a picture on the page.
type Image struct {
	URL    string  `json:"url"`
	Alt    *string `json:"alt"`
	Source string  `json:"source" enum:"img,srcset,meta"`
}

// Structured is the page's data in a form for programs. It has a limit of its
// own, 50,000 characters. If MaxChars is Unlimited, only Tables have one: the
// budget of output.
type Structured struct {
	// Entities are the page's JSON-LD objects.
	Entities []Entity `json:"entities"`
	// Tables are the content's tables that have a row of headers.
	Tables []Table `json:"tables,omitempty"`
	// NextData is the data of a Next.js page.
	NextData json.RawMessage `json:"nextData,omitempty"`
	// Omitted names the fields that lost something to the limit.
	Omitted []string `json:"omitted,omitempty"`
}

// Entity is a JSON-LD object, with the first of its types.
type Entity struct {
	Type  string          `json:"type"`
	Value json.RawMessage `json:"value"`
}

// Table is a table whose rows are keyed by its headers.
type Table struct {
	Title   *string             `json:"title"`
	Headers []string            `json:"headers"`
	Rows    []map[string]string `json:"rows"`
}

// Removed says how much of the page's text is not in the content, in
// characters other than white space. WholePage brings back all but Hidden.
type Removed struct {
	// Share is the part of Page that was left out, from 0 to 1.
	Share float64 `json:"share"`
	// Pruned was in furniture, such as share bars, or in what Exclude matched.
	Pruned int `json:"pruned"`
	// OutsideRoot was elsewhere than in the main content.
	OutsideRoot int `json:"outsideRoot"`
	Hidden      int `json:"hidden"`
	Page        int `json:"page"`
}

func newResult(url string, o Options) *Result {
	return &Result{URL: url, RequestedURL: url, Format: cmp.Or(o.Format, FormatMarkdown), Warnings: []bowmark.Warning{}}
}

func warning(code bowmark.Code, format string, args ...any) bowmark.Warning {
	return bowmark.Warning{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (r *Result) warn(code bowmark.Code, format string, args ...any) {
	r.Warnings = append(r.Warnings, warning(code, format, args...))
}
