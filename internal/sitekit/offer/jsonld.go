package offer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/internal/document/embedded"
)

var productTypes = []string{"Product", "ProductGroup", "ProductModel", "IndividualProduct", "SomeProducts", "Vehicle", "Car"}

// otherGoods are products where they have an offer.
var otherGoods = []string{"Book", "Audiobook", "VideoGame", "Game", "SoftwareApplication", "MusicAlbum", "Movie", "Course", "CreativeWork"}

func (p *page) jsonLD() (items []item) {
	nodes := p.nodes
	ld := graph{}
	for _, n := range nodes {
		if id := n.Get(`\@id`).Str; id != "" && !embedded.IsType(n, productTypes...) {
			ld[id] = n
		}
	}
	for _, n := range nodes {
		switch {
		case embedded.IsType(n, productTypes...), embedded.IsType(n, otherGoods...) && field(n, "offers").Exists():
			items = append(items, ld.item(n))
		case embedded.IsType(n, "BuyAction") && n.Get("object").IsObject():
			items = append(items, ld.item(n.Get("object")))
		case embedded.IsType(n, "Offer") && n.Get("itemOffered.name").Exists():
			it := ld.item(n.Get("itemOffered"))
			it.quotes = append(it.quotes, ld.quotes(n, quote{}, 0)...)
			items = append(items, it)
		}
	}
	return items
}

// graph has a page's nodes by id, for offers that are given by reference.
type graph map[string]gjson.Result

// field returns an object's member, whose name shops write in any case.
func field(node gjson.Result, name string) (value gjson.Result) {
	node.ForEach(func(key, v gjson.Result) bool {
		if strings.EqualFold(key.Str, name) {
			value = v
		}
		return !value.Exists()
	})
	return value
}

// text returns the first of a node's members that is a text or a number.
func text(node gjson.Result, names ...string) string {
	for _, name := range names {
		v := field(node, name)
		if v.IsArray() {
			v = v.Get("0")
		}
		if s := strings.TrimSpace(v.Str); s != "" || v.Type == gjson.Number {
			return cmp.Or(s, v.Raw)
		}
	}
	return ""
}

// node returns a member that is an object, the first of a list, or the node that it refers to.
func (g graph) node(of gjson.Result, name string) gjson.Result {
	v := field(of, name)
	if v.IsArray() {
		v = v.Get("0")
	}
	return g.resolve(v)
}

func (g graph) resolve(n gjson.Result) gjson.Result {
	if named, ok := g[n.Get(`\@id`).Str]; ok && len(n.Map()) <= 2 {
		return named
	}
	return n
}

var gtinProperties = []string{"gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn"}

// identity returns what tells a variant or an offer from the others, and otherwise outer's.
func identity(n gjson.Result, outer quote) quote {
	q := quote{
		name: cmp.Or(outer.name, embedded.Line(text(n, "name"))), url: cmp.Or(text(n, "url"), outer.url),
		sku: cmp.Or(text(n, "sku"), outer.sku), gtin: outer.gtin, image: outer.image,
	}
	for _, name := range gtinProperties {
		q.gtin = cmp.Or(q.gtin, gtinOf(text(n, name)))
	}
	return q
}

func (g graph) image(n gjson.Result) string {
	return cmp.Or(text(n, "image"), text(g.node(n, "image"), "contentUrl", "url"))
}

func (g graph) item(n gjson.Result) item {
	own, rating := identity(n, quote{}), g.node(n, "aggregateRating")
	it := item{source: JSONLD, name: own.name, facts: facts{
		sku: own.sku, gtin: own.gtin, number: text(n, "productID", "productGroupID"), image: g.image(n),
		brand:  embedded.Line(cmp.Or(text(n, "brand"), text(g.node(n, "brand"), "name"))),
		rating: ratingOf(text(rating, "ratingValue"), text(rating, "bestRating"), text(rating, "ratingCount", "reviewCount")),
	}}
	if !strings.HasPrefix(own.url, "#") {
		it.url = own.url
	}
	for _, o := range field(n, "offers").Array() {
		it.quotes = append(it.quotes, g.quotes(o, quote{}, 0)...)
	}
	for _, part := range slices.Concat(field(n, "hasVariant").Array(), field(n, "model").Array()) {
		variant := identity(part, quote{image: g.image(part)})
		for _, o := range field(part, "offers").Array() {
			it.quotes = append(it.quotes, g.quotes(o, variant, 0)...)
		}
	}
	return it
}

// quotes reads an offer, or each of those that it gathers.
func (g graph) quotes(o gjson.Result, outer quote, depth int) (quotes []quote) {
	o = g.resolve(o)
	inner := field(o, "offers").Array()
	if o.IsArray() {
		inner = o.Array()
	} else if !o.IsObject() {
		return nil
	}
	q := identity(o, identity(field(o, "itemOffered"), outer))
	q.cost = priceIn(o, outer.currency)
	q.availability = cmp.Or(availabilityOf(field(o, "availability").String()), outer.availability)
	q.seller = o.Get("seller.name").Str
	if depth < 2 {
		outer.currency, outer.availability = q.currency, q.availability
		for _, each := range inner {
			quotes = append(quotes, g.quotes(each, outer, depth+1)...)
		}
	}
	if len(item{quotes: quotes}.priced()) == 0 {
		quotes = append(quotes, q)
	}
	return quotes
}

// priceIn reads the selling price of an offer, wherever it stands.
func priceIn(o gjson.Result, currency string) cost {
	currency = cmp.Or(field(o, "priceCurrency").Str, currency)
	q := stated(field(o, "price").String(), currency)
	for _, spec := range field(o, "priceSpecification").Array() {
		kind := field(spec, "priceType").Str
		// With a valueReference, the quantity is the pack's own.
		per := spec.Get("referenceQuantity")
		whole := (!isMeasure(text(per, "unitCode", "unitText")) || per.Get("valueReference").Exists()) &&
			!spec.Get("validForMemberTier").Exists() && !spec.Get("billingDuration").Exists() &&
			!embedded.IsType(spec, "DeliveryChargeSpecification")
		s := stated(field(spec, "price").String(), cmp.Or(field(spec, "priceCurrency").Str, currency))
		q.currency = cmp.Or(q.currency, s.currency)
		switch {
		case !whole:
		case isFormerType(kind):
			q.former = s.price
		case strings.HasSuffix(kind, "SalePrice") && !spec.Get("validFrom").Exists() && s.price.Compare(q.price) < 0 && !s.price.IsZero():
			q.price, q.former = s.price, q.price
		case q.price.IsZero() && (kind == "" || strings.HasSuffix(kind, "SalePrice")):
			q.price = s.price
		}
	}
	if q.price.IsZero() {
		q = stated(field(o, "lowPrice").String(), q.currency)
		q.from = stated(field(o, "highPrice").String(), q.currency).price.Compare(q.price) > 0
	}
	return q
}
