package har

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bowmark/bowmark/reach/fault"
)

// NewEntry records one exchange. It reads neither body from req or res, and
// resBody must be decompressed. A nil res records a request that failed.
func NewEntry(req *http.Request, reqBody []byte, res *http.Response, resBody []byte, started time.Time, took time.Duration) *Entry {
	ms := float64(took.Microseconds()) / 1000
	e := &Entry{
		Started: Time{started},
		Time:    ms,
		Timings: Timings{Wait: ms},
		Request: Request{
			Method:      cmp.Or(req.Method, http.MethodGet),
			URL:         req.URL.String(),
			HTTPVersion: cmp.Or(req.Proto, "HTTP/1.1"),
			Headers:     pairsOf(req.Header),
			QueryString: pairsOf(req.URL.Query()),
			HeadersSize: -1,
		},
		Response: Response{HeadersSize: -1, BodySize: -1},
	}
	e.Request.SetBody(req.Header.Get("Content-Type"), reqBody)
	if res != nil {
		r := &e.Response
		r.Status, r.StatusText, r.HTTPVersion = res.StatusCode, http.StatusText(res.StatusCode), cmp.Or(res.Proto, "HTTP/1.1")
		r.Headers, r.RedirectURL = pairsOf(res.Header), res.Header.Get("Location")
		r.Content.MimeType = res.Header.Get("Content-Type")
		r.SetBody(resBody)
	}
	return e
}

func pairsOf(values map[string][]string) Pairs {
	var pairs Pairs
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, value := range values[name] {
			pairs = append(pairs, Pair{name, value})
		}
	}
	return pairs
}

// HTTPRequest returns the request, without the headers that a transport sets.
func (e *Entry) HTTPRequest(ctx context.Context) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, e.Request.Method, e.Request.URL, bytes.NewReader(e.Request.Body()))
	if err != nil {
		return nil, fault.New(fault.BadArgument, "the HAR holds a request that cannot be sent: %w", err)
	}
	req.Header = e.Request.Headers.Header()
	for _, name := range []string{"Host", "Content-Length", "Connection", "Accept-Encoding", "Transfer-Encoding"} {
		req.Header.Del(name)
	}
	if post := e.Request.PostData; post != nil && post.MimeType != "" && req.Header.Get("Content-Type") == "" {
		req.Header.Set("Content-Type", post.MimeType)
	}
	return req, nil
}

// HTTPResponse returns the answer as a reply to req, with headers that fit the
// stored body. An entry that got no answer gives an unreachable error.
func (e *Entry) HTTPResponse(req *http.Request) (*http.Response, error) {
	r := &e.Response
	if r.Status == 0 {
		return nil, fault.New(fault.Unreachable, "the recorded request got no answer: %s", cmp.Or(r.Error, "no reason was kept"))
	}
	body := r.Body()
	return &http.Response{
		Status:     fmt.Sprintf("%d %s", r.Status, http.StatusText(r.Status)),
		StatusCode: r.Status,
		Proto:      "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header:        r.Header(),
		Body:          io.NopCloser(bytes.NewReader(body)),
		ContentLength: int64(len(body)),
		Request:       req,
	}, nil
}

// Header returns the headers of the answer, mended to fit the stored body,
// which is decompressed and, if kept as text, in UTF-8.
func (r *Response) Header() http.Header {
	h := r.Headers.Header()
	for _, name := range []string{"Content-Encoding", "Content-Length", "Transfer-Encoding"} {
		h.Del(name)
	}
	if h.Get("Location") == "" && r.RedirectURL != "" {
		h.Set("Location", r.RedirectURL)
	}
	if h.Get("Content-Type") == "" && r.Content.MimeType != "" {
		h.Set("Content-Type", r.Content.MimeType)
	}
	media, attrs, _ := mime.ParseMediaType(h.Get("Content-Type"))
	// Markup may name the charset that it was served in, which the stored text no longer has.
	declares := attrs["charset"] != "" || strings.HasSuffix(media, "html") || strings.HasSuffix(media, "xml")
	if declares && !strings.EqualFold(attrs["charset"], "utf-8") && r.Content.Encoding == "" &&
		utf8.RuneCountInString(r.Content.Text) != len(r.Content.Text) {
		h.Set("Content-Type", media+"; charset=utf-8")
	}
	return h
}
