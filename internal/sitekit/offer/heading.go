package offer

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// findHeading takes for the product's heading the one most like the page's title or address.
// An element that is only named as a title must be very like it, as must any text on a page with neither.
func (p *page) findHeading() (heading *html.Node) {
	best, slug := 0.39, terms(p.url.Path)
	try := func(n *html.Node, bonus float64) {
		text, _ := shortText(n, 400)
		words := terms(text)
		fit := max(alike(words, p.titles[0]), alike(words, p.titles[1]), 0.8*alike(words, slug)) + bonus
		if text != "" && fit > best && !p.isLogo(n, text) {
			heading, p.heading, best = n, text, fit
		}
	}
	const doubt = -0.45
	for n := range dom.All(p.doc.Body) {
		switch {
		case n.DataAtom == atom.H1:
			try(n, 0.4)
		case n.DataAtom == atom.H2:
			try(n, 0)
		case best < 1+doubt && (dom.IsHeading(n.DataAtom) || (namedAsTitle(n) && !inTrail(n))):
			try(n, doubt)
		}
	}
	if heading == nil {
		for n := range dom.All(p.doc.Body) {
			if n.Type == html.TextNode && !hidden(n.Parent) && !inTrail(n.Parent) {
				try(n, doubt)
			}
		}
	}
	p.titles[2] = terms(p.heading)
	return heading
}

// isLogo reports whether a heading is the shop's name.
func (p *page) isLogo(n *html.Node, text string) bool {
	name := strings.ReplaceAll(fold(text), " ", "")
	host := strings.TrimPrefix(p.url.Hostname(), "www.")
	site, _, _ := strings.Cut(host, ".")
	return strings.Contains(strings.ToLower(dom.Attr(n, "class")+dom.Attr(n, "id")), "logo") || text == p.meta["og:site_name"] ||
		name == strings.ReplaceAll(fold(site), " ", "") || name == strings.ReplaceAll(fold(host), " ", "")
}

func namedAsTitle(n *html.Node) bool {
	class := strings.ToLower(dom.Attr(n, "class"))
	return strings.Contains(class, "title") || strings.Contains(class, "name") || dom.Attr(n, "itemprop") == "name"
}

// inTrail reports whether n may be part of a menu or of breadcrumbs, which repeat the product's name.
func inTrail(n *html.Node) bool {
	for _, e := range []*html.Node{n, n.Parent} {
		if e.DataAtom == atom.A || e.DataAtom == atom.Li || strings.Contains(strings.ToLower(dom.Attr(e, "class")), "crumb") {
			return true
		}
	}
	return false
}
