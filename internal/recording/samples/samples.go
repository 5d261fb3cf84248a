// Package samples serves the bundled sample answers: small ones, made up by us
// in each site's real shape, for the example request of every function.
//
// Each site has a folder under data, whose file "routes" has one line a route:
//
//	METHOD HOST/PATH FILE [TEXT...]
//
// A path that ends in "*" is a prefix. Each TEXT must occur in the request's
// body, its URL (escaped or not) or its headers; "+" in it also stands for a
// space. The first route that fits answers, with the content type of the file's
// ending and any "Name: value" lines of FILE.headers. FILE may end in ":STATUS".
// Lines that begin with "#" are comments.
//
// The method PAGE is for a page that only a browser can use: FILE is then what
// the page's own request is answered, so that the samples need no browser.
package samples

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/bowmark/bowmark/reach/fault"
)

// Now returns the time at which the samples stand: 30 days before 2027-03-10.
func Now() time.Time { return time.Date(2027, time.February, 8, 12, 0, 0, 0, time.UTC) }

// Contact stands for the user's address where the samples answer, since some providers send nothing without one.
const Contact = "samples@example.com"

//go:embed data
var data embed.FS

type route struct {
	method, place, file string
	status              int
	texts               []string
}

var routes = sync.OnceValue(func() (all []route) {
	lists, _ := fs.Glob(data, "data/*/routes") // the pattern is well formed
	for _, list := range lists {
		text, _ := data.ReadFile(list) // Glob found it
		for line := range strings.Lines(string(text)) {
			if f := strings.Fields(line); len(f) >= 3 && !strings.HasPrefix(line, "#") {
				file, status, _ := strings.Cut(f[2], ":")
				code, _ := strconv.Atoi(status)
				all = append(all, route{f[0], f[1], path.Join(path.Dir(list), file), cmp.Or(code, http.StatusOK), f[3:]})
			}
		}
	}
	return all
})

func (r route) fits(req *http.Request, text string) bool {
	place := req.URL.Host + cmp.Or(req.URL.Path, "/")
	prefix, open := strings.CutSuffix(r.place, "*")
	return r.method == req.Method && (place == r.place || (open && strings.HasPrefix(place, prefix))) &&
		!slices.ContainsFunc(r.texts, func(want string) bool {
			return !strings.Contains(text, want) && !strings.Contains(text, strings.ReplaceAll(want, "+", " "))
		})
}

var contentTypes = map[string]string{".html": "text/html; charset=utf-8", ".json": "application/json", ".xml": "application/xml"}

func (r route) header() http.Header {
	h := http.Header{"Content-Type": {cmp.Or(contentTypes[path.Ext(r.file)], "text/plain; charset=utf-8")}}
	more, _ := data.ReadFile(r.file + ".headers") // most have none
	for line := range strings.Lines(string(more)) {
		name, value, _ := strings.Cut(line, ":")
		h.Add(name, strings.TrimSpace(value))
	}
	return h
}

// Transport answers from the samples, and fails for a request that has none.
type Transport struct{}

// PageAnswer returns the answer that a page's own request gets, or nil.
func (t Transport) PageAnswer(page *url.URL) []byte {
	res, err := t.RoundTrip(&http.Request{Method: "PAGE", URL: page})
	if err != nil {
		return nil
	}
	defer res.Body.Close()
	body, _ := io.ReadAll(res.Body) // it is in memory
	return body
}

// RoundTrip implements [http.RoundTripper].
func (Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	var sent []byte
	if req.Body != nil {
		defer req.Body.Close()
		var err error
		if sent, err = io.ReadAll(req.Body); err != nil {
			return nil, err
		}
	}
	plain, _ := url.QueryUnescape(req.URL.String()) // the escaped form is searched as well
	text := fmt.Sprintf("%s\n%s\n%s\n%v", req.URL, plain, sent, req.Header)
	for _, r := range routes() {
		if !r.fits(req, text) {
			continue
		}
		body, err := data.ReadFile(r.file)
		if err != nil {
			return nil, err
		}
		return &http.Response{
			StatusCode: r.status, Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Request: req,
			Header: r.header(), ContentLength: int64(len(body)), Body: io.NopCloser(bytes.NewReader(body)),
		}, nil
	}
	return nil, fault.New(fault.Unsupported,
		"no sample answers this %s of %s%s; the samples cover each function's example, such as flights from SFO to JFK on 2027-03-10",
		req.Method, req.URL.Host, req.URL.Path)
}
