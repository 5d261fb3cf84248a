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
	kind, role string
	// aside marks one that does not hold the page's heading.
	aside bool
	props map[string][]string
	inner []*scope
}

func (s *scope) first(name string) string { return cmp.Or(s.props[name]...) }

// term returns a microdata attribute, or else its counterpart in RDFa.
func term(n *html.Node, microdata, rdfa string) string {
	return strings.ToLower(cmp.Or(dom.Attr(n, microdata), strings.TrimPrefix(dom.Attr(n, rdfa), "schema:")))
}

// microdata returns each product scope. Offers and prices that stand in none are
// the page's own.
func (p *page) microdata() (items []item) {
	var walk func(n *html.Node, in *scope)
	var products []*scope
	walk = func(n *html.Node, in *scope) {
		role := term(n, "itemprop", "property")
		if kind := strings.TrimRight(term(n, "itemtype", "typeof"), "/ "); kind != "" || dom.HasAttr(n, "itemscope") {
			s := &scope{kind: kind[strings.LastIndexByte(kind, '/')+1:], role: role, aside: !p.around[n], props: map[string][]string{}}
			related := strings.HasPrefix(role, "is") // isRelatedTo, isSimilarTo, ...
			switch {
			case strings.HasSuffix(s.kind, "page"):
				s = in
			case s.isProduct() && role != "hasvariant":
				if !related {
					products = append(products, s)
				}
			default:
				in.inner = append(in.inner, s)
			}
			in = s
		} else {
			for name := range strings.FieldsSeq(role) {
				if slices.Contains(properties, name) {
					in.props[name] = append(in.props[name], valueOf(n, name))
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
		it := item{source: Microdata, name: s.first("name"), facts: s.facts(), quotes: s.quotes(quote{})}
		if s.aside && it.name != "" { // around the heading, the first link may be a breadcrumb's
			it.url = s.first("url")
		}
		items = append(items, it)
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

var properties = slices.Concat(gtinProperties, []string{
	"name", "url", "sku", "productid", "brand", "image", "price", "lowprice", "pricecurrency", "currency", "pricetype", "unitcode",
	"availability", "ratingvalue", "bestrating", "ratingcount", "reviewcount",
})

// part returns the scope that is the value of a property, or an empty one.
func (s *scope) part(role string) *scope {
	if i := slices.IndexFunc(s.inner, func(in *scope) bool { return in.role == role }); i >= 0 {
		return s.inner[i]
	}
	return &scope{}
}

func (s *scope) gtin() (gtin string) {
	for _, name := range gtinProperties {
		gtin = cmp.Or(gtin, gtinOf(s.props[name]...))
	}
	return gtin
}

func (s *scope) facts() facts {
	r := s.part("aggregaterating")
	return facts{
		sku: withoutLabel(s.first("sku")), number: withoutLabel(s.first("productid")), gtin: s.gtin(),
		brand: cmp.Or(s.first("brand"), s.part("brand").first("name")), image: cmp.Or(s.first("image"), s.part("image").first("url")),
		rating: ratingOf(r.first("ratingvalue"), r.first("bestrating"), cmp.Or(r.first("ratingcount"), r.first("reviewcount"))),
	}
}

// withoutLabel returns the "4711" of an element that reads "SKU: 4711".
func withoutLabel(text string) string {
	_, value := cutLabel(text)
	return cmp.Or(value, text)
}

func (s *scope) isProduct() bool {
	return s.kind == "book" || slices.ContainsFunc(productTypes, func(t string) bool { return strings.EqualFold(t, s.kind) })
}

func valueOf(n *html.Node, property string) string {
	link := cmp.Or(dom.Attr(n, "href"), dom.Attr(n, "data-src"), dom.Attr(n, "src"))
	if property == "name" || property == "brand" || strings.HasPrefix(link, "data:") {
		link = ""
	}
	if v := cmp.Or(dom.Attr(n, "content"), link, dom.Attr(n, "value")); v != "" || property == "image" {
		return strings.TrimSpace(v)
	}
	text, _ := shortText(n, 400)
	return text
}

// quotes returns the scope's own price, and those of the offers in it.
func (s *scope) quotes(outer quote) (quotes []quote) {
	q := quote{url: cmp.Or(s.first("url"), outer.url), name: outer.name, sku: outer.sku, gtin: outer.gtin}
	if s.role != "" { // the product's own are its facts
		q.name, q.sku, q.gtin = cmp.Or(q.name, s.first("name")), cmp.Or(s.first("sku"), q.sku), cmp.Or(s.gtin(), q.gtin)
	}
	q.cost = stated(cmp.Or(s.first("price"), s.first("lowprice")), cmp.Or(s.first("pricecurrency"), s.first("currency"), outer.currency))
	q.availability = cmp.Or(availabilityOf(s.first("availability")), outer.availability)
	for _, in := range s.inner {
		specified := strings.HasSuffix(in.kind, "pricespecification") && !isMeasure(in.part("referencequantity").first("unitcode"))
		switch {
		case specified && isFormerType(in.first("pricetype")):
			q.former = stated(in.first("price"), q.currency).price
		case in.isProduct() || strings.HasSuffix(in.kind, "offer") || in.kind == "" || (specified && q.price.IsZero()):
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
	regular := stated(cmp.Or(get("price:amount"), get("price")), currency)
	q := quote{cost: stated(get("sale_price:amount"), cmp.Or(get("sale_price:currency"), currency))}
	if q.former = regular.price; q.price.IsZero() {
		q.cost = regular
		q.former = stated(cmp.Or(get("original_price:amount"), get("price:standard_amount")), currency).price
	}
	q.availability = availabilityOf(get("availability"))
	it := item{source: OpenGraph, name: p.meta["og:title"], facts: facts{
		number: cmp.Or(get("sku"), get("retailer_item_id"), get("retailer_part_no")), brand: get("brand"),
		gtin: gtinOf(get("ean"), get("upc"), get("gtin"), get("isbn")),
	}}
	switch {
	case !q.price.IsZero() || q.availability != "":
		it.quotes = []quote{q}
	case !strings.HasSuffix(strings.ToLower(p.meta["og:type"]), "product") && p.meta["og:type"] != "product.item":
		return nil
	}
	return []item{it}
}
