// Package feed reads RSS and Atom.
package feed

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"strings"
)

// Feed is a feed's own description and its items.
type Feed struct {
	Title, Description, Language, Date string
	Items                              []Item
}

// Item is one entry. Body is HTML.
type Item struct {
	Title, Link, Author, Date, Body string
}

// text is an element that holds text, escaped HTML or inline XHTML.
type text struct {
	Type  string `xml:"type,attr"`
	Href  string `xml:"href,attr"`
	Rel   string `xml:"rel,attr"`
	Name  string `xml:"name"`
	Chars string `xml:",chardata"`
	Inner string `xml:",innerxml"`
}

// texts are the elements of one name. Extensions reuse names, such as
// media:content, so the first may be empty.
type texts []text

func (ts texts) plain() string {
	for _, t := range ts {
		if s := strings.TrimSpace(cmp.Or(t.Name, t.Chars)); s != "" {
			return html.UnescapeString(s)
		}
	}
	return ""
}

func (ts texts) markup() string {
	for _, t := range ts {
		switch {
		case t.Type == "xhtml":
			return t.Inner
		case strings.TrimSpace(t.Chars) == "":
		case t.Type == "text":
			return html.EscapeString(t.Chars)
		default:
			return t.Chars
		}
	}
	return ""
}

type entry struct {
	Title       texts `xml:"title"`
	Links       texts `xml:"link"`
	Author      texts `xml:"author"`
	Creator     texts `xml:"creator"`
	PubDate     texts `xml:"pubDate"`
	Published   texts `xml:"published"`
	Updated     texts `xml:"updated"`
	Date        texts `xml:"date"`
	Encoded     texts `xml:"encoded"`
	Content     texts `xml:"content"`
	Description texts `xml:"description"`
	Summary     texts `xml:"summary"`
}

func (e entry) item() Item {
	link := e.Links.plain()
	for _, l := range e.Links {
		if l.Rel == "" || l.Rel == "alternate" {
			link = cmp.Or(link, l.Href)
		}
	}
	return Item{
		Title:  e.Title.plain(),
		Link:   link,
		Author: cmp.Or(e.Creator.plain(), e.Author.plain()),
		Date:   cmp.Or(e.PubDate.plain(), e.Published.plain(), e.Updated.plain(), e.Date.plain()),
		Body:   cmp.Or(e.Encoded.markup(), e.Content.markup(), e.Description.markup(), e.Summary.markup()),
	}
}

// NewDecoder returns a forgiving decoder of XML that is already UTF-8,
// whatever its declaration says.
func NewDecoder(source []byte) *xml.Decoder {
	d := xml.NewDecoder(bytes.NewReader(source))
	d.Strict, d.Entity = false, xml.HTMLEntity
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return d
}

// Parse reads a feed in UTF-8. With an error, it returns what came before it.
func Parse(source []byte) (f Feed, err error) {
	d := NewDecoder(source)
	for {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return f, nil
		}
		if start, ok := token.(xml.StartElement); ok {
			err = f.read(d, start)
		}
		if err != nil {
			return f, err
		}
	}
}

func (f *Feed) read(d *xml.Decoder, start xml.StartElement) error {
	var field *string
	switch start.Name.Local {
	case "item", "entry":
		var e entry
		if err := d.DecodeElement(&e, &start); err != nil {
			return err
		}
		f.Items = append(f.Items, e.item())
		return nil
	case "image":
		return d.Skip()
	case "title":
		field = &f.Title
	case "description", "subtitle":
		field = &f.Description
	case "language":
		field = &f.Language
	case "lastBuildDate", "pubDate", "updated":
		field = &f.Date
	default:
		return nil
	}
	var t text
	err := d.DecodeElement(&t, &start)
	*field = cmp.Or(*field, texts{t}.plain())
	return err
}

// HTML returns the feed as a page, with a section for each item.
func (f Feed) HTML() []byte {
	esc := html.EscapeString
	out := fmt.Appendf(nil, "<h1>%s</h1><p>%s</p>\n", esc(f.Title), esc(f.Description))
	for _, item := range f.Items {
		credit := strings.Trim(item.Author+", "+item.Date, ", ")
		out = fmt.Appendf(out, "<article><h2><a href=\"%s\">%s</a></h2><p>%s</p><div>%s</div></article>\n",
			esc(item.Link), esc(cmp.Or(item.Title, item.Link)), esc(credit), item.Body)
	}
	return out
}
