package page

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

const (
	maxImages   = 500
	maxLinkText = 8 << 10
	// maxRefreshDelay, in seconds, parts a redirect from a page that is meant
	// to be read before it moves on.
	maxRefreshDelay = 10
)

// Metadata is what a document says about itself. What it does not say is "".
type Metadata struct {
	Title, Description, Author, Date, Language, Canonical string
}

// Link is a link to a web page.
type Link struct {
	URL, Text string
}

// Image is a picture on the page. Source is "img", "srcset" or "meta".
type Image struct {
	URL, Alt, Source string
}

// surveyor gathers in one walk what is wanted from the whole page.
type surveyor struct {
	meta            map[string]string // the first value of each name
	base            string
	title, h1       *html.Node
	anchors, images []*html.Node
	robots          []string
	password        bool
}

// survey fills in all but the content, and returns the page's base URL.
func (p *Page) survey(ctx context.Context, doc *dom.Document, address string, images bool, budget int) dom.Base {
	s := surveyor{meta: map[string]string{}}
	for n := range dom.All(doc.Root) {
		if ctx.Err() != nil {
			break
		}
		if n.Type == html.ElementNode && n.Namespace == "" {
			s.note(n)
		}
	}
	base := dom.NewBase(address)
	if href := base.Resolve(s.base); dom.IsWeb(href) {
		base = dom.NewBase(href)
	}
	p.Entities = entitiesOf(doc.JSONLD)
	p.NextData = validJSON(doc.NextData)
	p.Metadata = s.metadata(base, p.Entities)
	limited := base.Limited(budget)
	p.Links = s.links(ctx, limited)
	p.Refresh = base.Resolve(refreshTarget(s.meta["refresh"]))
	p.claims = s.claims(p.Metadata, p.Entities, address)
	p.AsksPassword, p.Robots = s.password, strings.Join(s.robots, ", ")
	if images {
		p.Images = s.pictures(limited)
	}
	p.Cut = p.Cut || limited.Spent()
	return base
}

func (s *surveyor) note(n *html.Node) {
	switch n.DataAtom {
	case atom.Html:
		s.set("lang", cmp.Or(dom.Attr(n, "lang"), dom.Attr(n, "xml:lang")))
	case atom.Base:
		s.base = cmp.Or(s.base, dom.Attr(n, "href"))
	case atom.Title:
		s.title = cmp.Or(s.title, n)
	case atom.H1:
		s.h1 = cmp.Or(s.h1, n)
	case atom.Meta:
		s.noteMeta(n)
	case atom.Link:
		if strings.EqualFold(dom.Attr(n, "rel"), "canonical") {
			s.set("canonical", dom.Attr(n, "href"))
		}
	case atom.Time:
		s.set("<time>", dom.Attr(n, "datetime"))
	case atom.A, atom.Area:
		s.anchors = append(s.anchors, n)
		if dom.Attr(n, "rel") == "author" {
			s.set("<a author>", linkText(n))
		}
	case atom.Img:
		s.images = append(s.images, n)
	case atom.Input:
		s.password = s.password || strings.EqualFold(dom.Attr(n, "type"), "password")
	default:
		if dom.IsEmbed(n) && n.Parent.DataAtom != atom.Noscript {
			s.anchors = append(s.anchors, n)
		}
	}
}

func (s *surveyor) noteMeta(n *html.Node) {
	name := strings.ToLower(cmp.Or(dom.Attr(n, "property"), dom.Attr(n, "name"), dom.Attr(n, "itemprop"), dom.Attr(n, "http-equiv")))
	switch name {
	case "refresh":
		// One inside <noscript> leads to a page that asks for JavaScript.
		if n.Parent.DataAtom == atom.Noscript {
			return
		}
	case "robots", "bowmark":
		if n.Parent.DataAtom != atom.Noscript {
			s.robots = append(s.robots, dom.Attr(n, "content"))
		}
	case "og:image", "twitter:image":
		s.images = append(s.images, n)
	}
	s.set(name, dom.Attr(n, "content"))
}

func (s *surveyor) set(name, value string) {
	if s.meta[name] == "" {
		s.meta[name] = dom.OneLine(value)
	}
}

func (s *surveyor) first(names ...string) string {
	for _, name := range names {
		if value := s.meta[name]; value != "" {
			return value
		}
	}
	return ""
}

func (s *surveyor) metadata(base dom.Base, entities []Entity) Metadata {
	text := func(n *html.Node) string {
		if n == nil {
			return ""
		}
		return dom.Text(n)
	}
	author, date := credit(entities)
	named := s.first("author", "article:author", "dc.creator", "citation_author")
	if dom.IsWeb(named) {
		named = ""
	}
	return Metadata{
		Title:       cmp.Or(text(s.title), text(s.h1), s.meta["og:title"]),
		Description: s.first("description", "og:description"),
		Author:      cmp.Or(author, named, s.meta["<a author>"]),
		Date:        cmp.Or(date, s.first("article:published_time", "datepublished", "date", "dc.date", "pubdate", "<time>")),
		Language:    strings.ReplaceAll(s.first("lang", "content-language", "og:locale"), "_", "-"),
		Canonical:   base.Resolve(s.meta["canonical"]),
	}
}

// links returns each web page that is linked to once, without its fragment.
func (s *surveyor) links(ctx context.Context, base dom.Base) []Link {
	links := make([]Link, 0, len(s.anchors))
	at := make(map[string]int, len(s.anchors))
	for _, a := range s.anchors {
		if ctx.Err() != nil {
			break
		}
		ref, _, _ := strings.Cut(dom.Attr(a, "href"), "#")
		link := Link{URL: base.Resolve(ref)}
		if dom.IsEmbed(a) {
			e, _ := base.Embed(a)
			link.URL, _, _ = strings.Cut(e.URL, "#")
			link.Text = e.Title
		}
		if !dom.IsWeb(link.URL) {
			continue
		}
		i, ok := at[link.URL]
		if !ok {
			i, at[link.URL] = len(links), len(links)
			links = append(links, link)
		}
		if links[i].Text == "" {
			links[i].Text = linkText(a)
		}
	}
	return links
}

// linkText is "" for a link that was left open around a large part of the page.
func linkText(a *html.Node) string {
	text, _ := dom.ShortText(a, maxLinkText)
	return text
}

func (s *surveyor) pictures(base dom.Base) (images []Image) {
	seen := map[string]bool{}
	for _, n := range s.images {
		if len(images) == maxImages {
			break
		}
		image := Image{URL: base.Resolve(dom.Attr(n, "content")), Source: "meta"}
		if n.DataAtom == atom.Img {
			address, fromSet := base.Image(n)
			image = Image{address, dom.OneLine(dom.Attr(n, "alt")), "img"}
			if fromSet {
				image.Source = "srcset"
			}
		}
		if image.URL != "" && !seen[image.URL] {
			seen[image.URL] = true
			images = append(images, image)
		}
	}
	return images
}

// refreshTarget returns the reference in a value such as "0; url='/next'".
func refreshTarget(value string) string {
	i := strings.IndexAny(value, ";, ")
	if i < 0 {
		return ""
	}
	if delay, err := strconv.ParseFloat(value[:i], 64); err != nil || delay > maxRefreshDelay {
		return ""
	}
	ref := strings.TrimLeft(value[i:], ";, ")
	if key, rest, ok := strings.Cut(ref, "="); ok && strings.EqualFold(strings.TrimSpace(key), "url") {
		ref = rest
	}
	return strings.Trim(ref, `'" `)
}
