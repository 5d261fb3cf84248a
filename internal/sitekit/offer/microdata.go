package offer

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// scope is an element with itemscope, and the properties that are its own.
type scope struct {
	kind  string
	props map[string][]string
	inner []*scope
}

func (s *scope) first(name string) string { return cmp.Or(s.props[name]...) }

// microdata returns each product scope. Offers and prices that stand in none are
// the page's own.
func (p *page) microdata() (items []item) {
	var walk func(n *html.Node, in *scope)
	var products []*scope
	walk = func(n *html.Node, in *scope) {
		if kind := strings.ToLower(strings.TrimRight(dom.Attr(n, "itemtype"), "/ ")); kind != "" || dom.HasAttr(n, "itemscope") {
			s := &scope{kind: kind[strings.LastIndexByte(kind, '/')+1:], props: map[string][]string{}}
			related := strings.HasPrefix(dom.Attr(n, "itemprop"), "is") // isRelatedTo, isSimilarTo, ...
			switch {
			case strings.HasSuffix(s.kind, "page"):
				s = in
			case s.isProduct() && dom.Attr(n, "itemprop") != "hasVariant":
				if !related {
					products = append(products, s)
				}
			default:
				in.inner = append(in.inner, s)
			}
			in = s
		} else {
			for name := range strings.FieldsSeq(strings.ToLower(dom.Attr(n, "itemprop"))) {
				if slices.Contains(properties, name) {
					in.props[name] = append(in.props[name], valueOf(n))
				}
			}
		}
		for c := range n.ChildNodes() {
			walk(c, in)
		}
	}
	loose := &scope{props: map[string][]string{}}
	walk(p.doc.Root, loose)

	for _, s := range products {
		items = append(items, item{source: Microdata, name: s.first("name"), quotes: s.quotes(quote{})})
	}
	if quotes := loose.quotes(quote{}); len(quotes) > 0 && len(products) <= 1 && !p.lists() {
		if len(items) == 0 {
			return []item{{source: Microdata, quotes: quotes[:1]}}
		}
		if len(items[0].priced()) == 0 {
			items[0].quotes = quotes[:1]
		}
	}
	return items
}

var properties = []string{"name", "url", "sku", "price", "lowprice", "pricecurrency", "currency", "availability"}

func (s *scope) isProduct() bool {
	return s.kind == "book" || slices.ContainsFunc(productTypes, func(t string) bool { return strings.EqualFold(t, s.kind) })
}

func valueOf(n *html.Node) string {
	if v := cmp.Or(dom.Attr(n, "content"), dom.Attr(n, "href"), dom.Attr(n, "value")); v != "" {
		return strings.TrimSpace(v)
	}
	text, _ := shortText(n, 400)
	return text
}

// quotes returns the scope's own price, and those of the offers in it.
func (s *scope) quotes(outer quote) (quotes []quote) {
	q := stated(cmp.Or(s.first("price"), s.first("lowprice")), cmp.Or(s.first("pricecurrency"), s.first("currency"), outer.currency))
	q.availability = cmp.Or(Availability(s.first("availability")), outer.availability)
	q.ids = slices.Concat(s.props["url"], s.props["sku"])
	for _, in := range s.inner {
		if in.isProduct() || strings.HasSuffix(in.kind, "offer") || in.kind == "" ||
			(q.price.IsZero() && strings.HasSuffix(in.kind, "pricespecification")) {
			quotes = append(quotes, in.quotes(q)...)
		}
	}
	if !q.price.IsZero() || (len(quotes) == 0 && q.availability != "") {
		quotes = append(quotes, q)
	}
	return quotes
}

// openGraph returns the product that the meta tags describe, if they do.
func (p *page) openGraph() []item {
	get := func(name string) string {
		return cmp.Or(p.meta["product:"+name], p.meta["og:"+name], p.meta["og:product:"+name])
	}
	currency := get("price:currency")
	q := stated(get("sale_price:amount"), cmp.Or(get("sale_price:currency"), currency))
	if q.price.IsZero() {
		q = stated(cmp.Or(get("price:amount"), get("price")), currency)
	}
	q.availability = Availability(get("availability"))
	it := item{source: OpenGraph, name: p.meta["og:title"]}
	switch {
	case !q.price.IsZero() || q.availability != "":
		it.quotes = []quote{q}
	case !strings.HasSuffix(strings.ToLower(p.meta["og:type"]), "product") && p.meta["og:type"] != "product.item":
		return nil
	}
	return []item{it}
}
