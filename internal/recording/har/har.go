// Package har reads, writes and scrubs HTTP archives (HAR 1.2).
//
// Reading evens out the dialects of browsers and proxies: entries come in time
// order, and a body is got the same way wherever the file kept it.
package har

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"
)

// Log is an archive: the "log" object of a HAR file.
type Log struct {
	Version string   `json:"version"`
	Creator Creator  `json:"creator"`
	Entries []*Entry `json:"entries"`
	Comment string   `json:"comment,omitempty"`
	// Bowmark is what our own recorder knows beyond the traffic.
	Bowmark json.RawMessage `json:"_bowmark,omitempty"`
}

// New returns an archive of ours that holds entries. Its creator's version rises when providers come to send requests
// that older fixtures lack.
func New(entries ...*Entry) *Log {
	return &Log{Version: "1.2", Creator: Creator{Name: "bowmark", Version: "2"}, Entries: append([]*Entry{}, entries...)}
}

// Creator names the program that made an archive.
type Creator struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// Entry is one request and its answer. Each hop of a redirect is an entry.
type Entry struct {
	Started Time `json:"startedDateTime"`
	// Time is how long the exchange took, in milliseconds.
	Time     float64  `json:"time"`
	Request  Request  `json:"request"`
	Response Response `json:"response"`
	Cache    struct{} `json:"cache"`
	Timings  Timings  `json:"timings"`
	Comment  string   `json:"comment,omitempty"`
	// ResourceType is "document", "xhr", "image" and so on, where a browser said.
	ResourceType string `json:"_resourceType,omitempty"`
	// Messages holds what went over a WebSocket, where the browser exported that. It is read, and never written.
	Messages Messages `json:"_webSocketMessages,omitzero"`
	// Test names the test that recorded the entry, in a fixture.
	Test string `json:"_test,omitempty"`
}

// Messages is the traffic of a WebSocket.
type Messages []Message

// IsZero keeps messages out of written archives, since nothing removes secrets from them.
func (Messages) IsZero() bool { return true }

// Message is one message of a WebSocket.
type Message struct {
	// Type is "send" or "receive".
	Type string `json:"type"`
	Data string `json:"data"`
}

// Time is a moment in any of the ISO 8601 forms that archives use.
type Time struct{ time.Time }

// UnmarshalJSON reads a time whose zone may lack its colon, or be absent.
func (t *Time) UnmarshalJSON(data []byte) (err error) {
	text := strings.Trim(string(data), `"`)
	if text == "" || text == "null" {
		return nil
	}
	for _, layout := range []string{"2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", time.RFC3339} {
		t.Time, err = time.Parse(layout, text)
		if err == nil {
			break
		}
	}
	return err
}

// Timings splits an entry's time, in milliseconds.
type Timings struct {
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
	Receive float64 `json:"receive"`
}

// Request is what was sent. URL and Headers are to be trusted over QueryString
// and Cookies, which some programs leave empty.
type Request struct {
	Method      string    `json:"method"`
	URL         string    `json:"url"`
	HTTPVersion string    `json:"httpVersion"`
	Cookies     Pairs     `json:"cookies"`
	Headers     Pairs     `json:"headers"`
	QueryString Pairs     `json:"queryString"`
	PostData    *PostData `json:"postData,omitempty"`
	HeadersSize int64     `json:"headersSize"`
	BodySize    int64     `json:"bodySize"`
}

// Body returns the body that was sent, or nil.
func (r *Request) Body() []byte {
	if r.PostData == nil {
		return nil
	}
	return decodeText(r.PostData.Text, r.PostData.Encoding)
}

// SetBody stores body, as base64 unless it is text.
func (r *Request) SetBody(mimeType string, body []byte) {
	r.PostData, r.BodySize = nil, int64(len(body))
	if len(body) > 0 {
		r.PostData = &PostData{MimeType: mimeType}
		r.PostData.Text, r.PostData.Encoding = encodeText(body)
	}
}

// PostData is the body of a request. After reading, Text is always filled.
type PostData struct {
	MimeType string  `json:"mimeType"`
	Text     string  `json:"text"`
	Params   []Param `json:"params,omitempty"`
	// Encoding is "base64" for a binary body, which HAR 1.2 has no place for.
	Encoding string `json:"_encoding,omitempty"`
	sideFile
}

// sideFile names a body that a Playwright archive keeps in a file of its own.
type sideFile struct {
	File string `json:"_file,omitempty"`
	SHA1 string `json:"_sha1,omitempty"`
}

// Param is a field of a form.
type Param struct {
	Name        string `json:"name"`
	Value       string `json:"value"`
	FileName    string `json:"fileName,omitempty"`
	ContentType string `json:"contentType,omitempty"`
}

// Response is what came back. Status is 0 if nothing did.
type Response struct {
	Status      int     `json:"status"`
	StatusText  string  `json:"statusText"`
	HTTPVersion string  `json:"httpVersion"`
	Cookies     Pairs   `json:"cookies"`
	Headers     Pairs   `json:"headers"`
	Content     Content `json:"content"`
	RedirectURL string  `json:"redirectURL"`
	HeadersSize int64   `json:"headersSize"`
	BodySize    int64   `json:"bodySize"`
	// Error says why a request failed, where that is known.
	Error string `json:"_error,omitempty"`
}

// Body returns the body, already decompressed, or nil if the archive has none.
func (r *Response) Body() []byte { return decodeText(r.Content.Text, r.Content.Encoding) }

// SetBody stores a decompressed body, as base64 unless it is text.
func (r *Response) SetBody(body []byte) {
	r.Content.Size = int64(len(body))
	r.Content.Text, r.Content.Encoding = encodeText(body)
}

// Content is the body of an answer.
type Content struct {
	Size     int64  `json:"size"`
	MimeType string `json:"mimeType"`
	Text     string `json:"text,omitempty"`
	Encoding string `json:"encoding,omitempty"`
	sideFile
}

// Pair is a header, a cookie or a query value.
type Pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Pairs is a list of pairs in which names may repeat.
type Pairs []Pair

// MarshalJSON writes no pairs as an empty list, which viewers insist on.
func (p Pairs) MarshalJSON() ([]byte, error) { return marshal(append([]Pair{}, p...), "") }

// Get returns the first value of name, in whatever case, or "".
func (p Pairs) Get(name string) string {
	for _, pair := range p {
		if strings.EqualFold(pair.Name, name) {
			return pair.Value
		}
	}
	return ""
}

// Header returns the pairs as headers, without HTTP/2's pseudo-headers.
func (p Pairs) Header() http.Header {
	h := make(http.Header, len(p))
	for _, pair := range p {
		if strings.HasPrefix(pair.Name, ":") {
			continue
		}
		// Browsers join repeated headers, Set-Cookie above all, with line breaks.
		for value := range strings.SplitSeq(pair.Value, "\n") {
			h.Add(pair.Name, value)
		}
	}
	return h
}

func encodeText(body []byte) (text, encoding string) {
	if utf8.Valid(body) {
		return string(body), ""
	}
	return base64.StdEncoding.EncodeToString(body), "base64"
}

func decodeText(text, encoding string) []byte {
	if text == "" {
		return nil
	}
	if encoding == "base64" {
		// Firefox has labelled plain text as base64.
		if body, err := base64.StdEncoding.DecodeString(text); err == nil {
			return body
		}
	}
	return []byte(text)
}
