// Package read turns any URL into markdown, text or HTML.
//
//	page, err := read.Page(ctx, "https://example.com/post", nil)
//
// It asks over plain HTTP, and uses a browser only for a challenge or a page
// that is empty without its scripts. It reads HTML, PDF, Office files, JSON,
// feeds and plain text, by what the bytes are.
//
// A page that was not read, such as a bot wall, a 404 or an empty shell, is an
// error and never an empty result.
//
// [Page] reads one URL, [Pages] a list and [Stream] a series of any length.
// [URLs] lists a site's pages, and [Crawl] reads them all.
// [HTML] and [Bytes] read what you already hold.
// [Rows] reads a page's main list or table, and [Into] fills a struct.
package read

import (
	"context"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/extract"
	"github.com/bowmark/bowmark/internal/document/page"
	"github.com/bowmark/bowmark/reach/fault"
)

// Page reads one URL. Nil options mean the defaults.
//
// If the page was not read, the error says why, and the Result is still there
// to inspect. The Result is nil only if the read never began, as with wrong
// options or a closed client.
func Page(ctx context.Context, url string, opts *Options) (*Result, error) {
	return pageFunc.Call(ctx, pageRequest{URL: url, Options: orZero(opts)})
}

// HTML reads a page that you already hold, with no client and no network. url,
// which may be "", is what its links are relative to. Set [Options.Charset] for
// markup that does not declare the charset that it is in.
func HTML(html []byte, url string, opts *Options) (*Result, error) {
	return Bytes(context.Background(), html, "text/html", url, opts)
}

// Bytes is [HTML] for a document of any kind that [Page] reads. contentType is
// the Content-Type header that it came with, or "".
func Bytes(ctx context.Context, body []byte, contentType, url string, opts *Options) (*Result, error) {
	o := orZero(opts)
	if err := o.check(); err != nil {
		return nil, err
	}
	if len(o.Actions) > 0 {
		return nil, fault.Argument("actions", "need a page in a browser; read it by its URL")
	}
	ctx, cancel := context.WithTimeout(ctx, budget(o.Timeout))
	defer cancel()
	r := newResult(url, o)
	doc, err := extract.Read(ctx, page.Source{Body: body, ContentType: o.contentType(contentType), URL: url}, o.extraction())
	if doc != nil {
		r.fill(doc, o)
	}
	if err == nil {
		err = r.judgeHeld(body)
	}
	return r, r.finish(err)
}

// Functions returns read.page, read.pages, read.urls, read.rows and read.into, for a library.
func Functions() []bowmark.Function {
	return []bowmark.Function{pageFunc, pagesFunc, urlsFunc, rowsFunc, intoFunc}
}

var unit = bowmark.Unit{
	Title:   "Read",
	Summary: "Any web page, PDF or feed as markdown, text or HTML, and the list of a site's pages.",
	Hosted:  true,
}

const exampleURL = "https://example.com/"

type pageRequest struct {
	URL string `json:"url" doc:"an http or https URL"`
	Options
}

var pageFunc = bowmark.Define(bowmark.Def[pageRequest, Result]{
	Path:     "read.page",
	Summary:  "Read one URL as markdown, text or HTML. A failure is a result with ok false and an error.",
	Keywords: pageKeywords,
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "url", Field: "url"}, {Name: "options"}},
	Failure:  (*Result).Err,
	Example:  func(bowmark.Date) pageRequest { return pageRequest{URL: exampleURL} },
	Check: func(req *pageRequest, _ time.Time) error {
		if err := checkURL(req.URL); err != nil {
			return err
		}
		return req.check()
	},
	Run: runPage,
})

func checkURL(url string) error {
	if strings.TrimSpace(url) == "" {
		return fault.Argument("url", "is required, such as %q", exampleURL)
	}
	return nil
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

func orNil(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
