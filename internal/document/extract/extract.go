// Package extract turns a document's bytes into text, by what the bytes are
// and not by what the URL suggests: HTML, PDF, JSON, a feed or plain text.
//
// Code that reads only HTML should import the page package below this one,
// which links no PDF library.
package extract

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"html"
	"strings"
	"unicode/utf8"

	"github.com/bowmark/bowmark/internal/document/charset"
	"github.com/bowmark/bowmark/internal/document/feed"
	"github.com/bowmark/bowmark/internal/document/page"
	"github.com/bowmark/bowmark/internal/document/pdftext"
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
	if isPDF(src.Body) {
		return readPDF(ctx, src.Body, opts)
	}
	if name := binaryType(src.Body, src.ContentType); name != "" {
		return nil, fault.New(fault.Unsupported, "the document is %s, which has no text that can be read; "+
			"HTML, PDF, JSON, feeds and plain text can be", name)
	}
	src.Body = charset.Decode(src.Body, src.ContentType)
	switch kindOf(src.Body, src.ContentType) {
	case JSON:
		return &Document{Kind: JSON, JSON: bytes.Clone(bytes.TrimSpace(src.Body)), Page: plain(string(src.Body), opts)}, nil
	case Feed:
		return readFeed(src, opts)
	case Text:
		doc := &Document{Kind: Text, Page: plain(string(src.Body), opts)}
		if strings.HasSuffix(mediaType(src.ContentType), "/json") && len(src.Body) > 0 {
			doc.Gaps = []string{"the body is served as JSON but is not valid JSON, so it is given as text; it may have been cut short"}
		}
		return doc, nil
	}
	p, err := page.Read(src, opts.Options)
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

func readFeed(src page.Source, opts Options) (*Document, error) {
	f, err := feed.Parse(src.Body)
	if err != nil && len(f.Items) == 0 {
		gap := fmt.Sprintf("the feed is not well formed (%v), so it is given as text", err)
		return &Document{Kind: Text, Page: plain(string(src.Body), opts), Gaps: []string{gap}}, nil
	}
	doc := &Document{Kind: Feed}
	if err != nil {
		doc.Gaps = []string{fmt.Sprintf("the feed breaks off after %d items: %v", len(f.Items), err)}
	}
	opts.WholePage, opts.Include, opts.Exclude = true, nil, nil
	p, err := page.Read(page.Source{Body: f.HTML(), URL: src.URL}, opts.Options)
	if err != nil {
		return nil, err
	}
	doc.Page = *p
	doc.Metadata = page.Metadata{Title: f.Title, Description: f.Description, Language: f.Language, Date: f.Date}
	doc.Refresh = ""
	return doc, nil
}

func readPDF(ctx context.Context, body []byte, opts Options) (*Document, error) {
	file, err := pdftext.Read(ctx, body)
	if err != nil {
		return nil, err
	}
	var parts []string
	var blank []int
	for i, text := range file.Pages {
		if text == "" {
			blank = append(blank, i+1)
		}
		if opts.PageMarkers {
			text = strings.TrimSpace(fmt.Sprintf("<!-- page %d -->\n%s", i+1, text))
		}
		if text != "" {
			parts = append(parts, text)
		}
	}
	if len(blank) == len(file.Pages) {
		return nil, fault.New(fault.Unsupported, "the PDF has no text that can be read; if it is a scan, it needs OCR first")
	}
	doc := &Document{Kind: PDF, Page: plain(strings.Join(parts, "\n\n"), opts)}
	heading, _, _ := strings.Cut(cmp.Or(file.Pages...), "\n")
	if len(heading) > 200 {
		heading = ""
	}
	doc.Metadata = page.Metadata{Title: cmp.Or(file.Title, heading), Author: file.Author, Date: file.Date}
	if len(blank) > 0 {
		doc.Gaps = []string{fmt.Sprintf("no text could be read on %d of the PDF's %d pages, first on page %d; they may be scans",
			len(blank), len(file.Pages), blank[0])}
	}
	if len(file.Damaged) > 0 {
		doc.Gaps = append(doc.Gaps, fmt.Sprintf("%d of the PDF's pages could not be read to their end, first page %d", len(file.Damaged), file.Damaged[0]))
	}
	return doc, nil
}
