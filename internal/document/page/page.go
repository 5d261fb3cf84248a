// Package page reads an HTML page: its content in one of four formats, and
// what it says about itself. It links no PDF code.
package page

import (
	"encoding/json"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/content"
	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/render"
)

// Format is the form that content takes.
type Format string

// The formats. The zero Format is Markdown.
const (
	Markdown  Format = "markdown"
	Text      Format = "text"
	CleanHTML Format = "cleanHtml"
	HTML      Format = "html"
)

// Source is a document as it was served. Only Body is required.
type Source struct {
	Body        []byte
	ContentType string
	URL         string
}

// Options say what to take from a page. The zero Options give its main content
// as markdown.
type Options struct {
	Format    Format
	WholePage bool
	// Include and Exclude are CSS selectors. What Include matches is the
	// content, in place of the main content; what Exclude matches never is.
	Include, Exclude []string
	// Images asks for Page.Images.
	Images bool
}

// Page is what was read.
type Page struct {
	Content string
	Metadata
	Links  []Link
	Images []Image
	// Entities are the page's JSON-LD objects.
	Entities []Entity
	// NextData is the data of a Next.js page.
	NextData json.RawMessage
	// Tables are the content's tables that have a row of headers.
	Tables []Table
	// Account says how much of the page's text is not in Content.
	Account content.Account
	// Refresh is where the page sends its reader at once, if it does.
	Refresh string
	// AsksPassword reports that the page has a password field.
	AsksPassword bool

	genre content.Genre
}

// MainMarkdown returns the main content of a page as markdown.
func MainMarkdown(src Source) (string, error) {
	p, err := Read(src, Options{})
	if err != nil {
		return "", err
	}
	return p.Content, nil
}

// Read reads src as HTML in UTF-8. A page without words is no error: its
// Content is empty. If Include matches nothing, the Page comes with the error.
func Read(src Source, opts Options) (*Page, error) {
	filter, err := compile(opts)
	if err != nil {
		return nil, err
	}
	doc, err := dom.Parse(src.Body, filter.active())
	if err != nil {
		return nil, err
	}
	p := &Page{}
	base := p.survey(doc, src.URL, opts.Images)

	roots := []*html.Node{doc.Body}
	switch {
	case filter.include != nil:
		roots, p.Account, err = filter.pick(doc)
	case opts.WholePage || opts.Format == HTML:
		excluded := filter.remove(doc)
		if opts.Format == HTML {
			p.Account.Page = textSize(doc.Body)
		} else {
			p.Account = content.Whole(doc.Body)
		}
		p.countPruned(excluded)
	default:
		excluded := filter.remove(doc)
		roots[0], p.Account = content.Main(doc.Body, p.genre)
		p.countPruned(excluded)
	}
	if err != nil {
		return p, err
	}
	if opts.Format == HTML && !filter.active() {
		p.Content = string(src.Body)
		return p, nil
	}
	return p, p.write(opts.Format, base, roots)
}

func (p *Page) countPruned(chars int) {
	p.Account.Page += chars
	p.Account.Pruned += chars
}

func (p *Page) write(format Format, base dom.Base, roots []*html.Node) (err error) {
	if format == HTML {
		p.Content, err = render.HTML(gather(roots))
		return err
	}
	clean := render.Clean(base, roots...)
	p.Tables = tablesOf(clean)
	switch format {
	case Text:
		p.Content = render.Text(clean)
	case CleanHTML:
		p.Content, err = render.HTML(clean)
	default:
		p.Content, err = render.Markdown(clean)
	}
	return err
}

// gather moves nodes under a new parent.
func gather(nodes []*html.Node) *html.Node {
	parent := &html.Node{Type: html.DocumentNode}
	for _, n := range nodes {
		dom.Detach(n)
		parent.AppendChild(n)
	}
	return parent
}
