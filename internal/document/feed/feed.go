// Package feed reads RSS and Atom, with the extensions that podcasts and video sites use. It is the project's one feed parser.
package feed

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/bowmark/bowmark/internal/document/xmlwalk"
)

// ErrNotFeed is the error for a document of another kind.
var ErrNotFeed = errors.New("it is not an RSS or Atom feed")

var errTooLarge = fmt.Errorf("%w: its items take too much memory for a feed of its size", xmlwalk.ErrLimit)

// Feed is a feed's own description and its items.
type Feed struct {
	// Format is "rss", "atom" or "rdf".
	Format                                   string
	Title, Link, Description, Language, Date string
	Items                                    []Item
}

// Item is one entry. Dates are as the feed writes them.
type Item struct {
	ID, Title, Author, Date string
	// Link is the item's page, and Enclosure its file, such as an episode.
	Link, Enclosure, Image string
	// Summary and Body are HTML. Body is the fullest text that the item has, which may be its Summary.
	Summary, Body string
	// Source and SourceURL name the publisher, in a feed that gathers several.
	Source, SourceURL string

	base *url.URL // of the links in Body, where xml:base sets one
}

// Read reads a feed in UTF-8, and joins its links to xml:base and to its address. With an error, it returns what came before it.
func Read(ctx context.Context, source []byte, address string) (Feed, error) {
	document := xmlwalk.New(ctx, bytes.NewReader(source))
	root, ok := document.Root()
	p := parser{source: source, document: document, left: 4<<20 + 8*len(source)}
	p.feed.Format = map[string]string{"rss": "rss", "feed": "atom", "rdf": "rdf"}[strings.ToLower(root.Name)]
	if !ok || p.feed.Format == "" {
		return Feed{}, cmp.Or(ctx.Err(), ErrNotFeed)
	}
	p.address, _ = url.Parse(address) // links stay as they are without one
	head := fields{}
	p.readChannel(root, p.baseOf(root, nil), head)

	f := p.feed
	f.Title, f.Link = head.plain("title"), p.link(head, "alternate")
	f.Description = head.plain("description", "subtitle", "tagline", "itunes:summary")
	f.Language = cmp.Or(head.plain("language", "dc:language"), root.Attr("lang"))
	f.Date = head.plain("lastbuilddate", "updated", "pubdate", "dc:date", "modified")
	switch {
	case p.left < 0:
		return f, errTooLarge
	case document.Err() == nil && !p.hasChannel && f.Format != "atom":
		return Feed{}, ErrNotFeed
	}
	return f, document.Err()
}

type parser struct {
	source     []byte
	document   *xmlwalk.Document
	address    *url.URL
	feed       Feed
	hasChannel bool
	left       int // bytes for items and for joined links, which can be far larger than their source
}

func (p *parser) readChannel(channel xmlwalk.Element, base *url.URL, head fields) {
	const itemSize = 256
	for e := range channel.Children() {
		switch name := nameOf(e, channel); {
		case p.left < 0:
			return
		case e.Name == "channel":
			p.hasChannel = true
			p.readChannel(e, p.baseOf(e, base), head)
		case e.Name == "item", e.Name == "entry":
			item := p.readItem(e, p.baseOf(e, base))
			if p.document.Err() == nil && item != (Item{base: item.base}) {
				p.feed.Items = append(p.feed.Items, item)
				p.left -= itemSize
			}
		case e.Name == "items": // RSS 1.0 lists its items there by reference, and some feeds put them there
			p.readChannel(e, base, fields{})
		default:
			p.readField(head, name, e, base)
		}
	}
}

func (p *parser) readItem(item xmlwalk.Element, base *url.URL) Item {
	f := fields{}
	for e := range item.Children() {
		p.readField(f, nameOf(e, item), e, base)
	}
	out := Item{
		ID:        f.plain("guid", "id"),
		Title:     f.plain("title", "dc:title", "media:title", "itunes:title"),
		Author:    f.plain("dc:creator", "author/name", "author", "itunes:author"),
		Date:      f.plain("pubdate", "published", "updated", "dc:date", "issued", "modified"),
		Source:    f.plain("source/title", "source", "other:source"),
		SourceURL: p.attribute(f, "url", "source"),
		Image:     cmp.Or(p.attribute(f, "url", "media:thumbnail"), p.attribute(f, "href", "itunes:image"), f.plain("other:image")),
		Link:      cmp.Or(p.link(f, "alternate"), p.permalink(f), p.attribute(f, "url", "media:player"), p.attribute(f, "src", "content")),
		Enclosure: cmp.Or(p.attribute(f, "url", "enclosure"), p.link(f, "enclosure"), p.attribute(f, "url", "media:content")),
	}
	if out.Link == "" {
		out.Link = cmp.Or(p.resolve(base, item.Attr("about")), p.link(f, "related"))
	}
	var bodyBase *url.URL
	out.Summary, out.base = f.markup(p.feed.Format,
		"description", "summary", "media:description", "itunes:summary", "dc:description", "itunes:subtitle")
	out.Body, bodyBase = f.markup(p.feed.Format, "content:encoded", "content", "other:body")
	if out.Body == "" {
		out.Body = out.Summary
	} else {
		out.base = bodyBase
	}
	return out
}

// link returns the first link with a relation. RSS has the address as text, and Atom in an attribute.
func (p *parser) link(f fields, relation string) (address string) {
	for _, l := range f["link"] {
		if cmp.Or(l.Attr("rel"), "alternate") != relation {
			continue
		}
		found := p.resolve(l.base, cmp.Or(l.Attr("href"), l.text))
		if found != "" && strings.Contains(cmp.Or(l.Attr("type"), "html"), "html") {
			return found
		}
		address = cmp.Or(address, found)
	}
	return address
}

// permalink returns the item's id, if that is the address of its page.
func (p *parser) permalink(f fields) string {
	for _, id := range append(f["guid"], f["id"]...) {
		isWeb := strings.HasPrefix(id.text, "http://") || strings.HasPrefix(id.text, "https://")
		if says := id.Attr("isPermaLink"); isWeb && says != "false" || says == "true" && strings.Contains(id.text, "/") {
			return p.resolve(id.base, id.text)
		}
	}
	return ""
}

// attribute returns an address from an attribute of the first element that has it.
func (p *parser) attribute(f fields, attribute, name string) string {
	for _, e := range f[name] {
		if address := p.resolve(e.base, e.Attr(attribute)); address != "" {
			return address
		}
	}
	return ""
}

// baseOf returns what xml:base makes of the outer base, which is nil until some element sets one.
func (p *parser) baseOf(e xmlwalk.Element, outer *url.URL) *url.URL {
	if e.Attr("base") == "" {
		return outer
	}
	base, err := url.Parse(p.resolve(outer, e.Attr("base")))
	if err != nil {
		return outer
	}
	return base
}

func (p *parser) resolve(base *url.URL, reference string) string {
	if p.left < 0 {
		return ""
	}
	address := join(cmp.Or(base, p.address), reference)
	p.left -= len(address)
	return address
}

// join returns a reference as it is, unless it is relative and there is a base.
func join(base *url.URL, reference string) string {
	reference = strings.TrimSpace(reference)
	if base == nil || *base == (url.URL{}) || reference == "" {
		return reference
	}
	u, err := url.Parse(reference)
	if err != nil || u.IsAbs() {
		return reference
	}
	return base.ResolveReference(u).String()
}
