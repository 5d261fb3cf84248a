// Package page reads an HTML page: its content in one of four formats, and
// what it says about itself. It links no PDF code.
package page

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/content"
	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/render"
	"github.com/bowmark/bowmark/reach/fault"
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
	// Size, if set, is that of the document which Body was made from. The limits follow it.
	Size int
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
	// Robots is what the page's <meta> tags tell crawlers, such as "noindex, follow".
	Robots string
	// AsksPassword reports that the page has a password field.
	AsksPassword bool

	// Frames are the addresses of the documents that the content shows in frames, which were not read.
	Frames []string
	// Cut reports that the page was past a limit, so that Content or Links are only its start.
	Cut bool
	// Doubtful reports that Content lacks what the page says that it is about.
	Doubtful bool

	claims content.Claims
}

// Budget is the most output, in bytes, that is made of a document of size bytes.
func Budget(size int) int { return 4<<20 + 4*size }

// MainMarkdown returns the main content of a page as markdown.
func MainMarkdown(src Source) (string, error) {
	p, err := Read(context.Background(), src, Options{})
	if err != nil {
		return "", err
	}
	return p.Content, nil
}

// Read reads src as HTML in UTF-8. A page without words is no error: its
// Content is empty. If Include matches nothing, the Page comes with the error.
func Read(ctx context.Context, src Source, opts Options) (*Page, error) {
	p, err := read(ctx, src, opts)
	if ctx.Err() != nil {
		return nil, ended(ctx.Err())
	}
	return p, err
}

func read(ctx context.Context, src Source, opts Options) (*Page, error) {
	filter, err := compile(opts)
	if err != nil {
		return nil, err
	}
	size := cmp.Or(src.Size, len(src.Body))
	doc, err := dom.ParseStart(ctx, src.Body, dom.MaxNodes(size), filter.active())
	if err != nil {
		return nil, err
	}
	budget := Budget(size)
	p := &Page{Cut: doc.Cut}
	base := p.survey(ctx, doc, src.URL, opts.Images, budget)
	roots, err := p.choose(ctx, doc, filter, opts)
	switch {
	case err != nil || ctx.Err() != nil:
	case opts.Format == HTML && !filter.active():
		p.Content = string(src.Body)
	case opts.Format == HTML:
		p.Content, err = render.HTML(roots)
	default:
		limits := render.Options{Base: base.Limited(budget), HasTeX: doc.HasTeX, MaxBytes: budget, MaxNodes: dom.MaxNodes(size)}
		err = p.write(ctx, opts.Format, limits, roots)
	}
	if len(p.Content) > budget { // the limits of the tree only estimate the output
		p.Content, p.Cut = strings.ToValidUTF8(p.Content[:budget], ""), true
	}
	return p, err
}

// choose returns the nodes that are the content, and accounts for the rest.
func (p *Page) choose(ctx context.Context, doc *dom.Document, filter filter, opts Options) (roots []*html.Node, err error) {
	if filter.include != nil {
		roots, p.Account, err = filter.pick(ctx, doc)
		return roots, err
	}
	excluded := filter.remove(ctx, doc)
	roots = []*html.Node{doc.Body}
	switch {
	case opts.Format == HTML:
		p.Account.Page = textSize(doc.Body)
	case opts.WholePage:
		p.Account = content.Whole(ctx, doc.Body)
	default:
		main := content.Main(ctx, doc.Body, p.claims)
		roots, p.Account, p.Doubtful = main.Roots, main.Account, main.Doubtful && excluded == 0
	}
	p.Account.Page += excluded
	p.Account.Pruned += excluded
	return roots, nil
}

func (p *Page) write(ctx context.Context, format Format, opts render.Options, roots []*html.Node) error {
	tree, err := render.Clean(ctx, opts, roots...)
	if err != nil {
		return err
	}
	p.Cut = p.Cut || tree.Cut
	p.Tables = tablesOf(ctx, tree.Root)
	for _, e := range tree.Embeds {
		if !e.Media {
			p.Frames = append(p.Frames, e.URL)
		}
	}
	switch format {
	case Text:
		p.Content, err = render.Text(ctx, tree.Root)
	case CleanHTML:
		p.Content, err = render.CleanHTML(ctx, tree.Root)
	default:
		p.Content, err = render.Markdown(ctx, tree.Root)
	}
	return err
}

func ended(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.Timeout, "time ran out while the page was being converted (%w); allow more, or ask for the html format", err)
	}
	return fault.From(err)
}
