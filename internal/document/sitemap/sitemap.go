// Package sitemap reads sitemaps and their indexes: XML, plain lists or feeds, gzipped or not.
package sitemap

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/mail"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/document/charset"
	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/feed"
	"github.com/bowmark/bowmark/internal/document/xmlwalk"
	"github.com/bowmark/bowmark/reach/fault"
)

// maxListed bounds the memory of a file's entries. It is twice what the protocol's 50,000 addresses usually take.
const maxListed = 16 << 20

// ErrNotSitemap is the cause of the error for a document of another kind.
var ErrNotSitemap = errors.New("it is not a sitemap")

// Entry is a page or, in an index, another sitemap.
type Entry struct{ Loc, LastMod string }

// Map is what one file lists.
type Map struct {
	Pages, Sitemaps []Entry
}

// Parse reads the file at an address. With an error, it returns what came before it.
func Parse(ctx context.Context, body []byte, address string) (Map, error) {
	p := parser{ctx: ctx, address: address, left: maxListed + 4*len(body)}
	file := unpack(ctx, body)
	err := p.read(file, 4<<20+4*len(body))
	switch {
	case ctx.Err() != nil:
		return p.Map, fault.From(ctx.Err())
	case file.err != nil:
		return p.Map, file.err
	case p.left < 0:
		return p.Map, fault.New(fault.TooLarge, "it lists far more than the 50,000 addresses that a sitemap may have")
	case errors.Is(err, xmlwalk.ErrLimit):
		return p.Map, fault.New(fault.TooLarge, "%w", err)
	case err != nil:
		return p.Map, fault.New(fault.SiteChanged, "%w", err)
	}
	return p.Map, nil
}

type parser struct {
	Map
	ctx     context.Context
	address string
	left    int
}

// add lists an entry, and reports whether there is room for more.
func (p *parser) add(list *[]Entry, loc, lastMod string) bool {
	const entrySize = 64
	loc = strings.TrimSpace(loc)
	if loc != "" {
		*list = append(*list, Entry{loc, strings.TrimSpace(lastMod)})
		p.left -= entrySize + len(loc) + len(lastMod)
	}
	return p.left >= 0
}

// read holds up to most bytes of the file. A longer one is read as a stream, in the UTF-8 that the protocol asks for.
func (p *parser) read(file io.Reader, most int) error {
	start, _ := io.ReadAll(io.LimitReader(file, int64(most))) // the file keeps its error, and gives it again
	whole := len(start) < most
	if whole {
		start = charset.Decode(start, "text/xml")
	}
	start = bytes.TrimLeft(start, "\ufeff \t\r\n")
	text := io.MultiReader(bytes.NewReader(start), file)
	if !bytes.HasPrefix(start, []byte("<")) {
		return p.readList(text)
	}
	document := xmlwalk.New(p.ctx, text)
	root, _ := document.Root()
	list := map[string]*[]Entry{"urlset": &p.Pages, "sitemapindex": &p.Sitemaps}[root.Name]
	if list == nil {
		return p.readFeed(start, whole)
	}
	for entry := range root.Children() {
		var loc, lastMod string
		for e := range entry.Children() {
			switch {
			case e.Name == "loc" && loc == "":
				loc = e.Text()
			case e.Name == "lastmod":
				lastMod = e.Text()
			}
		}
		if document.Err() != nil || !p.add(list, loc, lastMod) {
			break
		}
	}
	return document.Err()
}

func (p *parser) readList(text io.Reader) error {
	const maxAddress = 8 << 10
	lines := bufio.NewReaderSize(text, maxAddress)
	for room := true; room && p.ctx.Err() == nil; {
		line, err := lines.ReadSlice('\n')
		// A line that is too long or cut short could pass for an address.
		if address := string(bytes.TrimSpace(line)); (err == nil || errors.Is(err, io.EOF)) && dom.IsWeb(address) {
			room = p.add(&p.Pages, address, "")
		}
		room = room && (err == nil || errors.Is(err, bufio.ErrBufferFull))
	}
	if p.Pages == nil {
		return ErrNotSitemap
	}
	return nil
}

// readFeed lists the pages of a feed, which the protocol accepts as a sitemap.
func (p *parser) readFeed(body []byte, whole bool) error {
	f, err := feed.Read(p.ctx, body, p.address)
	for _, item := range f.Items {
		if date, err := mail.ParseDate(item.Date); err == nil {
			item.Date = date.Format(time.RFC3339)
		}
		p.add(&p.Pages, item.Link, item.Date)
	}
	switch {
	case errors.Is(err, feed.ErrNotFeed):
		return ErrNotSitemap
	case !whole:
		return fmt.Errorf("%w: it is a feed that unpacks to more than %d MB", xmlwalk.ErrLimit, len(body)>>20)
	}
	return err
}
