// Package sitemap reads sitemaps and their indexes: XML or plain lists,
// gzipped or not.
package sitemap

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/bowmark/bowmark/internal/document/charset"
	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/feed"
	"github.com/bowmark/bowmark/reach/fault"
)

// maxSize is the protocol's limit on a file once it is unpacked.
const maxSize = 50 << 20

// ErrNotSitemap is the cause of the error for a document of another kind.
var ErrNotSitemap = errors.New("it is not a sitemap")

// Entry is a page or, in an index, another sitemap.
type Entry struct {
	Loc     string `xml:"loc"`
	LastMod string `xml:"lastmod"`
}

// Map is what one file lists.
type Map struct {
	Pages, Sitemaps []Entry
}

// Parse reads a file. With an error, it returns what came before it.
func Parse(body []byte) (m Map, err error) {
	if bytes.HasPrefix(body, []byte("\x1f\x8b")) {
		if body, err = gunzip(body); err != nil {
			return m, err
		}
	}
	body = bytes.TrimSpace(charset.Decode(body, ""))
	if bytes.HasPrefix(body, []byte("<")) {
		if err = m.readXML(body); err != nil {
			return m, fault.New(fault.SiteChanged, "%w", err)
		}
		return m, nil
	}
	for line := range strings.Lines(string(body)) {
		if line = strings.TrimSpace(line); dom.IsWeb(line) {
			m.Pages = append(m.Pages, Entry{Loc: line})
		}
	}
	if m.Pages == nil {
		return m, fault.New(fault.SiteChanged, "%w", ErrNotSitemap)
	}
	return m, nil
}

func gunzip(packed []byte) (body []byte, err error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		body, err = io.ReadAll(io.LimitReader(r, maxSize+1))
	}
	switch {
	case err != nil:
		return nil, fault.New(fault.SiteChanged, "it cannot be unpacked: %w", err)
	case len(body) > maxSize:
		return nil, fault.New(fault.TooLarge, "it unpacks to more than the %d MB that a sitemap may have", maxSize>>20)
	}
	return body, nil
}

func (m *Map) readXML(body []byte) error {
	d := feed.NewDecoder(body)
	var list *[]Entry
	for {
		token, err := d.Token()
		start, isStart := token.(xml.StartElement)
		switch {
		case list != nil && errors.Is(err, io.EOF):
			return nil
		case list != nil && err != nil:
			return err
		case err == nil && !isStart:
		case list != nil:
			var e Entry
			if err := d.DecodeElement(&e, &start); err != nil {
				return err
			}
			if e.Loc = strings.TrimSpace(e.Loc); e.Loc != "" {
				*list = append(*list, Entry{e.Loc, strings.TrimSpace(e.LastMod)})
			}
		case start.Name.Local == "urlset":
			list = &m.Pages
		case start.Name.Local == "sitemapindex":
			list = &m.Sitemaps
		default:
			return ErrNotSitemap
		}
	}
}
