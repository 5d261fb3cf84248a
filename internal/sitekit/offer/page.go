package offer

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
	"golang.org/x/text/currency"
	"golang.org/x/text/language"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/embedded"
	"github.com/bowmark/bowmark/internal/document/price"
	"github.com/bowmark/bowmark/providers/kit"
)

type page struct {
	source []byte
	doc    *dom.Document
	meta   map[string]string
	url    *url.URL
	// places are the page's address and those that it claims.
	places []*url.URL
	// title is the document's, and heading that of the product.
	title, heading string
	// tags are the visible prices, the likeliest to be the product's first.
	tags []tag
	// buttons counts the controls that put something in a cart.
	buttons int
}

func parse(source []byte, at *url.URL) *page {
	doc, err := dom.Parse(source, true)
	if err != nil {
		return nil
	}
	p := &page{source: source, doc: doc, meta: embedded.Meta(source), url: at, places: []*url.URL{at}}
	claimed := []string{p.meta["og:url"]}
	for n := range dom.All(doc.Root) {
		switch {
		case n.DataAtom == atom.Link && dom.Attr(n, "rel") == "canonical":
			claimed = append(claimed, dom.Attr(n, "href"))
		case n.DataAtom == atom.Title && p.title == "":
			p.title = dom.Text(n)
		}
	}
	for _, link := range claimed {
		if u, err := at.Parse(link); err == nil {
			p.places = append(p.places, u)
		}
	}
	p.survey()
	return p
}

// likeness says from 0 to 1 how far name is what the page calls its subject.
func (p *page) likeness(name string) float64 {
	return max(alike(name, p.heading), alike(name, p.meta["og:title"]), alike(name, p.title))
}

// titleFor prefers the heading to a name in markup that adds to it, as with the
// shop's name or words for search engines.
func (p *page) titleFor(name string) string {
	if heading := kit.Words(p.heading); len(heading) > 1 && share(heading, kit.Words(name)) == 1 {
		return p.heading
	}
	return cmp.Or(name, p.heading, p.title)
}

// sells reports that a page with no markup offers one thing: a price stands right
// by its heading, or not far from it where there is a way to buy.
func (p *page) sells() bool {
	t, ok := p.mainPrice("")
	return ok && !p.lists() && ((t.priced && t.distance < 150) || (p.buttons > 0 && t.distance < nearby))
}

// lists reports that the page is a category or a search: it shows many products,
// and nothing can be bought apart from them.
func (p *page) lists() bool {
	listed := 0
	for _, t := range p.tags {
		if t.listed {
			listed++
		}
	}
	t, _ := p.mainPrice("")
	return listed >= 12 && ((p.buttons == 0 && (!t.priced || t.distance > 30)) || slices.Contains(kit.Words(p.heading), "results"))
}

var scriptCurrency = regexp.MustCompile(`(?i)currency(?:_?code)?\\?["']?\s*(?:[:=]|= ?\{"active":)\s*\\?["']([A-Z]{3})\\?["']`)

// localCurrency returns the currency that the page's scripts, its country's
// domain or its language point to, to tell one dollar or crown from another.
func (p *page) localCurrency() string {
	if m := scriptCurrency.FindSubmatch(p.source); m != nil {
		return currencyOf(string(m[1]))
	}
	host := p.url.Hostname()
	regions := []string{host[strings.LastIndexByte(host, '.')+1:]}
	if root := dom.Find(p.doc.Root, atom.Html); root != nil {
		_, region, _ := strings.Cut(dom.Attr(root, "lang"), "-")
		regions = append(regions, region)
	}
	if slices.Contains([]string{"co", "io", "me", "tv", "ai", "cc"}, regions[0]) { // sold the world over
		regions = regions[1:]
	}
	for _, name := range regions {
		if region, err := language.ParseRegion(name); err == nil && len(name) == 2 {
			if unit, ok := currency.FromRegion(region); ok {
				return unit.String()
			}
		}
	}
	return ""
}

// completeCurrency finds the currency of a price that came without one, or with
// only a sign that several share.
func (p *page) completeCurrency(o *Offer) {
	if o.Price == nil || o.Currency != "" {
		return
	}
	local := p.localCurrency()
	for _, t := range p.tags {
		t = t.in(local)
		if t.amount == *o.Price {
			if shown, _ := price.Parse(t.text, price.Hint{}); shown.Guessed {
				o.Notes = append(o.Notes, fmt.Sprintf("the page shows %q, whose sign was taken to mean %s", t.text, t.currency))
			}
			o.Currency = cmp.Or(t.currency, local)
			return
		}
	}
	o.Currency = local
	if local != "" {
		o.Notes = append(o.Notes, "the price names no currency; "+local+" is that of the page")
	}
}
