// Package extract turns a document's bytes into text, by what the bytes are
// and not by what the URL suggests: HTML, PDF, an Office file, JSON, a feed or plain text.
//
// Code that reads only HTML should import the page package below this one,
// which links no PDF library.
package extract

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"html"
	"strings"
	"unicode/utf8"

	"github.com/bowmark/bowmark/internal/document/charset"
	"github.com/bowmark/bowmark/internal/document/office"
	"github.com/bowmark/bowmark/internal/document/page"
	"github.com/bowmark/bowmark/reach/fault"
)

// Kind is what a document turned out to be.
type Kind string

// The kinds of document that can be read.
const (
	HTML Kind = "html"
	PDF  Kind = "pdf"
	JSON Kind = "json"
	Feed Kind = "feed"
	Text Kind = "text"

	Word       = Kind(office.Word)
	Excel      = Kind(office.Excel)
	PowerPoint = Kind(office.PowerPoint)
)

// Options say what to take from a document.
type Options struct {
	page.Options
	// PageMarkers starts each page of a PDF with the line "<!-- page N -->".
	PageMarkers bool
}

// Document is what was read. Only HTML fills every field of the Page.
type Document struct {
	page.Page
	Kind Kind
	// JSON is the body, when Kind is JSON.
	JSON json.RawMessage
	// Gaps are sentences about what Content is known to lack.
	Gaps []string
}

// Read reads src. What it cannot read is an error with the code "unsupported".
func Read(ctx context.Context, src page.Source, opts Options) (*Document, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	if isPDF(src.Body, src.ContentType) {
		return readPDF(ctx, src.Body, opts)
	}
	if doc, err := readOffice(ctx, src, opts); !errors.Is(err, office.ErrNotOffice) {
		return doc, err
	}
	if name := binaryType(src.Body, src.ContentType); name != "" {
		return nil, fault.New(fault.Unsupported, "the document is %s, which has no text that can be read; "+
			"HTML, PDF, docx, xlsx, pptx, JSON, feeds and plain text can be", name)
	}
	src.Body = charset.Decode(src.Body, src.ContentType)
	switch kindOf(src.Body, src.ContentType) {
	case JSON:
		return &Document{Kind: JSON, JSON: bytes.Clone(bytes.TrimSpace(src.Body)), Page: plain(string(src.Body), opts)}, nil
	case Feed:
		return readFeed(ctx, src, opts)
	case Text:
		doc := &Document{Kind: Text, Page: plain(string(src.Body), opts)}
		if strings.HasSuffix(mediaType(src.ContentType), "/json") && len(src.Body) > 0 {
			doc.Gaps = []string{"the body is served as JSON but is not valid JSON, so it is given as text; it may have been cut short"}
		}
		return doc, nil
	}
	p, err := page.Read(ctx, src, opts.Options)
	if p == nil {
		return nil, err
	}
	return &Document{Kind: HTML, Page: *p}, err
}

// plain gives text as it is, in every format but cleanHtml, which must be safe
// to use as HTML.
func plain(text string, opts Options) (p page.Page) {
	p.Account.Page = utf8.RuneCountInString(strings.TrimSpace(text))
	p.Content = text
	if opts.Format == page.CleanHTML && p.Account.Page > 0 {
		p.Content = "<pre>" + html.EscapeString(text) + "</pre>"
	}
	return p
}
