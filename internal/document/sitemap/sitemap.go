// Package sitemap reads sitemaps and their indexes: XML, plain lists or feeds, gzipped or not.
package sitemap

import (
	"bytes"
	"compress/gzip"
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

const (
	// maxSize is the protocol's limit on a file once it is unpacked.
	maxSize = 50 << 20
	// maxListed bounds the memory of a file's entries. It is twice what the protocol's 50,000 addresses usually take.
	maxListed = 16 << 20
	// maxWrappings allows for a server that compresses a compressed file.
	maxWrappings = 2
)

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
	var unpacking error
	p := parser{ctx: ctx, address: address, left: maxListed + 4*len(body), packedSize: len(body)}
	for range maxWrappings {
		if packed := bytes.TrimLeft(body[:min(len(body), 16)], "\ufeff \r\n"); bytes.HasPrefix(packed, []byte("\x1f\x8b")) {
			body, unpacking = gunzip(ctx, body[min(len(body), 16)-len(packed):])
		}
	}
	err := p.read(body)
	switch {
	case ctx.Err() != nil:
		return p.Map, fault.From(ctx.Err())
	case unpacking != nil:
		return p.Map, unpacking
	case p.left < 0:
		return p.Map, fault.New(fault.TooLarge, "it lists far more than the 50,000 addresses that a sitemap may have")
	case errors.Is(err, xmlwalk.ErrLimit):
		return p.Map, fault.New(fault.TooLarge, "%w", err)
	case err != nil:
		return p.Map, fault.New(fault.SiteChanged, "%w", err)
	}
	return p.Map, nil
}

// gunzip returns what can be unpacked. It measures that first, so that a large file is allocated once and a bomb never.
func gunzip(ctx context.Context, packed []byte) ([]byte, error) {
	size, err := unpack(ctx, io.Discard, packed)
	if size > maxSize {
		return nil, fault.New(fault.TooLarge, "it unpacks to more than the %d MB that a sitemap may have", maxSize>>20)
	}
	body := bytes.NewBuffer(make([]byte, 0, size))
	_, _ = unpack(ctx, struct{ io.Writer }{body}, packed) // it ends as it did before
	if err != nil {
		// A last line that is cut short could pass for an address.
		whole := bytes.LastIndexAny(body.Bytes(), ">\n") + 1
		return body.Bytes()[:whole], fault.New(fault.SiteChanged, "it cannot be unpacked to its end: %w", err)
	}
	return body.Bytes(), nil
}

// unpack copies each member of a gzip file, and ignores what follows the last, such as a cache's comment.
func unpack(ctx context.Context, out io.Writer, packed []byte) (size int64, err error) {
	const chunk = 1 << 20
	rest, buffer := bytes.NewReader(packed), make([]byte, 32<<10)
	var member gzip.Reader
	for bytes.HasPrefix(packed[len(packed)-rest.Len():], []byte("\x1f\x8b")) && size <= maxSize {
		if err := errors.Join(member.Reset(rest), ctx.Err()); err != nil {
			return size, err
		}
		member.Multistream(false)
		for n := int64(chunk); n == chunk && size <= maxSize; {
			n, err = io.CopyBuffer(out, io.LimitReader(&member, chunk), buffer)
			size += n
			if err = errors.Join(err, ctx.Err()); err != nil {
				return size, err
			}
		}
	}
	return size, nil
}

type parser struct {
	Map
	ctx        context.Context
	address    string
	packedSize int
	left       int
}

// add lists an entry, and reports whether there is room for more.
func (p *parser) add(list *[]Entry, loc, lastMod string) bool {
	const entrySize = 64
	if loc = strings.TrimSpace(loc); loc != "" {
		*list = append(*list, Entry{loc, strings.TrimSpace(lastMod)})
		p.left -= entrySize + len(loc) + len(lastMod)
	}
	return p.left >= 0
}

func (p *parser) read(body []byte) error {
	body = bytes.TrimSpace(charset.Decode(body, "text/xml"))
	if !bytes.HasPrefix(body, []byte("<")) {
		return p.readList(body)
	}
	document := xmlwalk.New(p.ctx, bytes.NewReader(body))
	root, ok := document.Root()
	list := map[string]*[]Entry{"urlset": &p.Pages, "sitemapindex": &p.Sitemaps}[root.Name]
	if !ok || list == nil {
		return p.readFeed(body)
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

func (p *parser) readList(body []byte) error {
	const maxAddress = 8 << 10
	for line := range bytes.FieldsFuncSeq(body, func(r rune) bool { return r == '\n' || r == '\r' }) {
		address := string(bytes.TrimSpace(line[:min(len(line), maxAddress)]))
		if p.ctx.Err() != nil || len(line) < maxAddress && dom.IsWeb(address) && !p.add(&p.Pages, address, "") {
			break
		}
	}
	if p.Pages == nil {
		return ErrNotSitemap
	}
	return nil
}

// readFeed lists the pages of a feed, which the protocol accepts as a sitemap.
func (p *parser) readFeed(body []byte) error {
	// A feed is held whole, with the text of its items.
	most := 4<<20 + 4*p.packedSize
	f, err := feed.Read(p.ctx, body[:min(len(body), most)], p.address)
	for _, item := range f.Items {
		if date, err := mail.ParseDate(item.Date); err == nil {
			item.Date = date.Format(time.RFC3339)
		}
		p.add(&p.Pages, item.Link, item.Date)
	}
	switch {
	case errors.Is(err, feed.ErrNotFeed):
		return ErrNotSitemap
	case len(body) > most:
		return fmt.Errorf("%w: it is a feed that unpacks to more than %d MB", xmlwalk.ErrLimit, most>>20)
	}
	return err
}
