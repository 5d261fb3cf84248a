package offer

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/currency"
	"golang.org/x/text/language"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/embedded"
	"github.com/bowmark/bowmark/internal/document/price"
	"github.com/bowmark/bowmark/providers/kit"
)

type page struct {
	source string
	doc    *dom.Document
	meta   map[string]string
	lang   string
	// url is where the page came from, and asked the address that led there.
	url, asked *url.URL
	// places are the page's address and those that it claims.
	places []*url.URL
	// title is the document's, and heading that of the product.
	title, heading string
	// around holds the heading and the elements around it: their names speak of
	// the whole product, not of one price.
	around map[*html.Node]bool
	// number is the one that the address gives the product, if any.
	number string
	// titles are the terms of the document's title, of OpenGraph's and of the heading.
	titles [3][]string

	// nodes are those of the JSON-LD, scripts the other texts that may hold objects,
	// and variations WooCommerce's list of variants.
	nodes      []gjson.Result
	scripts    []string
	variations string
	data       data

	// lines are the short visible texts in order, controls the buttons and links, and marks the SKUs in attributes.
	lines, controls, marks []line
	// anchor counts the visible characters up to the heading's end.
	anchor int
	// tags are the visible prices, the likeliest to be the product's first.
	tags     []tag
	nearTags map[string][]tag
	signs    signs
	labels   labels
}

func parse(source string, at, asked *url.URL) *page {
	raw := []byte(source)
	doc, err := dom.Parse(raw, true)
	if err != nil {
		return nil
	}
	p := &page{
		source: source, doc: doc, url: at, asked: asked, places: []*url.URL{at},
		meta: map[string]string{}, nearTags: map[string][]tag{}, around: map[*html.Node]bool{},
	}
	for kind, script := range embedded.Scripts(raw) {
		if strings.Contains(kind, "ld+json") {
			p.nodes = append(p.nodes, embedded.Nodes(script)...)
		} else if !strings.Contains(kind, "template") && !strings.Contains(kind, "html") {
			p.scripts = append(p.scripts, string(script))
		}
	}
	for n := range dom.All(doc.Root) {
		p.gather(n)
	}
	p.claim(p.meta["og:url"])
	p.titles[0], p.titles[1] = terms(p.title), terms(p.meta["og:title"])
	p.survey()
	p.number, p.labels = p.findNumber(), p.findLabels()
	return p
}

// gather keeps what an element says of the whole page, and any JSON in its attributes.
func (p *page) gather(n *html.Node) {
	switch {
	case n.DataAtom == atom.Html:
		p.lang = dom.Attr(n, "lang")
	case n.DataAtom == atom.Link && dom.Attr(n, "rel") == "canonical":
		p.claim(dom.Attr(n, "href"))
	case n.DataAtom == atom.Title && p.title == "":
		p.title = dom.Text(n)
	case n.DataAtom == atom.Meta:
		for _, key := range []string{dom.Attr(n, "property"), dom.Attr(n, "name")} {
			key = strings.ToLower(strings.TrimSpace(key))
			p.meta[key] = cmp.Or(p.meta[key], strings.TrimSpace(dom.Attr(n, "content")))
		}
	}
	for _, a := range n.Attr {
		if a.Key == "data-product_variations" {
			p.variations = cmp.Or(p.variations, a.Val)
		} else if strings.HasPrefix(strings.TrimLeft(a.Val, "[ \n"), "{") {
			p.scripts = append(p.scripts, a.Val)
		}
	}
}

func (p *page) claim(link string) {
	if u, err := p.url.Parse(link); err == nil {
		p.places = append(p.places, u)
	}
}

// isHere reports whether a link leads to this page, whatever its query.
func (p *page) isHere(link string) bool {
	u, err := p.url.Parse(link)
	return link != "" && err == nil && slices.ContainsFunc(p.places, func(here *url.URL) bool { return samePath(u, here) })
}

func samePath(a, b *url.URL) bool {
	return strings.EqualFold(strings.TrimRight(a.Path, "/"), strings.TrimRight(b.Path, "/"))
}

// likeness says from 0 to 1 how far name is what the page calls its subject.
func (p *page) likeness(name string) float64 {
	words := terms(name)
	return max(alike(words, p.titles[0]), alike(words, p.titles[1]), alike(words, p.titles[2]))
}

// titleFor prefers the heading to a name in markup that adds to it, as with the
// shop's name or words for search engines.
func (p *page) titleFor(name string) string {
	if heading := kit.Words(p.heading); len(heading) > 1 && share(heading, kit.Words(name)) == 1 {
		return p.heading
	}
	return cmp.Or(name, p.heading, p.title)
}

// sells reports that a page with no markup offers one thing: a price or a notice of stock stands
// right by its heading, or a price farther from it where something else speaks of a product.
func (p *page) sells() bool {
	if p.lists() {
		return false
	}
	for _, n := range []notice{p.signs.lacks, p.signs.has} {
		if n.says != "" && ((n.distance < 150 && p.number != "") || p.labels.single()) {
			return true
		}
	}
	t, ok := p.mainPrice("")
	if ok && p.labels.single() && (t.has(priced) || t.distance < nearby) {
		return true
	}
	inStock := p.signs.has.says != "" && gap(p.signs.has.line, t.line) < 3*adjacent
	return ok && t.distance < nearby && (p.sellsOrSold() || inStock || p.data.has(t.amount) || (t.sure() && t.distance < 150) || p.numbered(t))
}

// numbered reports that the address has a product's number, and that t is not a bound in a category's filter.
func (p *page) numbered(t tag) bool {
	return p.number != "" && t.has(priced) && !t.bare && !t.has(option)
}

// sellsOrSold reports that the page has a way to buy, or says why it has none.
func (p *page) sellsOrSold() bool {
	return p.signs.buy != nil || p.signs.locked || p.signs.lacks.says != ""
}

// lists reports that the page is a category or a search: it shows many products,
// and nothing can be bought apart from them.
func (p *page) lists() bool {
	count := 0
	for _, t := range p.tags {
		if t.has(listed) {
			count++
		}
	}
	t, _ := p.mainPrice("")
	// A button far off may be that of a row which was not taken for one.
	offered := (p.sellsOrSold() && (p.signs.buy == nil || p.signs.buy.distance < 4*nearby)) ||
		(t.has(priced) && t.distance <= 30) || p.numbered(t) || p.labels.single()
	return count >= 12 && (!offered || resultPhrases.in(fold(p.heading)))
}

var scriptCurrency = regexp.MustCompile(`(?i)^(?:_?code)?\\?["']?\s*(?:[:=]|= ?\{"active":)\s*\\?["']([A-Z]{3})\\?["']`)

// localCurrency returns the currency that the page's scripts, its country's
// domain or its language point to, to tell one dollar or crown from another.
func (p *page) localCurrency() string {
	for rest, found := p.source, true; found; { // much quicker than the expression alone
		_, rest, found = strings.Cut(rest, "urrency")
		if m := scriptCurrency.FindStringSubmatch(rest[:min(len(rest), 40)]); m != nil {
			return currencyOf(m[1])
		}
	}
	host := p.url.Hostname()
	_, region, _ := strings.Cut(p.lang, "-")
	regions := []string{host[strings.LastIndexByte(host, '.')+1:], region}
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
// only a sign that several share. It returns a note if that took a guess.
func (p *page) completeCurrency(o *Offer) (notes []string) {
	if o.Price == nil || o.Currency != "" {
		return nil
	}
	local := p.localCurrency()
	for _, t := range p.near(local) {
		if t.amount == *o.Price && !t.bare {
			if shown, _ := price.Parse(t.text, price.Hint{}); shown.Guessed {
				notes = append(notes, fmt.Sprintf("the page shows %q, whose sign was taken to mean %s", t.text, t.currency))
			}
			o.Currency = cmp.Or(t.currency, local)
			return notes
		}
	}
	o.Currency = local
	if local != "" {
		notes = append(notes, "the price names no currency; "+local+" is that of the page")
	}
	return notes
}
