package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/bowmark/bowmark/internal/document/feed"
	"github.com/bowmark/bowmark/internal/document/office"
	"github.com/bowmark/bowmark/internal/document/page"
	"github.com/bowmark/bowmark/internal/document/pdftext"
	"github.com/bowmark/bowmark/internal/document/xmlwalk"
	"github.com/bowmark/bowmark/reach/fault"
)

// asPage converts the HTML that a document of another kind has become. All of it is content.
func asPage(ctx context.Context, doc *Document, src page.Source, markup []byte, opts Options) (*Document, error) {
	opts.WholePage, opts.Include, opts.Exclude = true, nil, nil
	p, err := page.Read(ctx, page.Source{Body: markup, URL: src.URL, Size: len(src.Body)}, opts.Options)
	if err != nil {
		return nil, err
	}
	doc.Title = cmp.Or(doc.Title, p.Title)
	p.Metadata, p.Cut, p.Refresh = doc.Metadata, p.Cut || doc.Cut, ""
	doc.Page = *p
	return doc, nil
}

func readFeed(ctx context.Context, src page.Source, opts Options) (*Document, error) {
	f, err := feed.Read(ctx, src.Body, src.URL)
	doc := &Document{Kind: Feed}
	switch {
	case ctx.Err() != nil:
		return nil, fault.From(ctx.Err())
	case err == nil:
	case len(f.Items) > 0:
		doc.Gaps = []string{fmt.Sprintf("the feed breaks off after %d items: %.200s", len(f.Items), err.Error())}
	case errors.Is(err, xmlwalk.ErrLimit):
		return nil, fault.New(fault.TooLarge, "the feed cannot be read: %w", err)
	default:
		gap := fmt.Sprintf("the feed is not well formed (%.200s), so it is given as text", err.Error())
		return &Document{Kind: Text, Page: plain(string(src.Body), opts), Gaps: []string{gap}}, nil
	}
	markup, whole := f.HTML(ctx, page.Budget(len(src.Body)))
	doc.Cut = !whole
	doc.Metadata = page.Metadata{Title: f.Title, Description: f.Description, Language: f.Language, Date: f.Date}
	return asPage(ctx, doc, src, markup, opts)
}

func readOffice(ctx context.Context, src page.Source, opts Options) (*Document, error) {
	f, err := office.Read(ctx, src.Body, page.Budget(len(src.Body)))
	if err != nil {
		return nil, err
	}
	doc := &Document{Kind: Kind(f.Kind), Gaps: f.Gaps}
	doc.Cut = f.Cut
	doc.Metadata = page.Metadata{Title: f.Title, Description: f.Description, Author: f.Author, Language: f.Language, Date: f.Date}
	return asPage(ctx, doc, src, f.HTML, opts)
}

func readPDF(ctx context.Context, body []byte, opts Options) (*Document, error) {
	const maxHeading = 200
	file, err := pdftext.Read(ctx, body, page.Budget(len(body)))
	if err != nil {
		return nil, err
	}
	var parts []string
	for i, text := range file.Pages {
		if opts.PageMarkers {
			text = strings.TrimSpace(fmt.Sprintf("<!-- page %d -->\n%s", i+1, text))
		}
		if text != "" {
			parts = append(parts, text)
		}
	}
	doc := &Document{Kind: PDF, Page: plain(strings.Join(parts, "\n\n"), opts), Gaps: file.Gaps}
	doc.Cut = file.Cut
	heading, _, _ := strings.Cut(cmp.Or(file.Pages...), "\n")
	if len(heading) > maxHeading {
		heading = ""
	}
	doc.Metadata = page.Metadata{Title: cmp.Or(file.Title, heading), Author: file.Author, Date: file.Date, Language: file.Language}
	return doc, nil
}
