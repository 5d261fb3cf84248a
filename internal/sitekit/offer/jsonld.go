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
	nodes := embedded.JSONLD(p.source)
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

func filled(node gjson.Result, names ...string) (values []string) {
	for _, name := range names {
		if v := field(node, name).String(); v != "" && v[0] != '#' {
			values = append(values, v)
		}
	}
	return values
}

func (g graph) item(n gjson.Result) item {
	it := item{source: JSONLD, name: embedded.Line(field(n, "name").String()), urls: filled(n, "url")}
	for _, part := range slices.Concat([]gjson.Result{n}, field(n, "hasVariant").Array(), field(n, "model").Array()) {
		var inherited quote
		if part.Raw != n.Raw {
			inherited.ids = filled(part, "url", "sku")
		}
		for _, o := range field(part, "offers").Array() {
			it.quotes = append(it.quotes, g.quotes(o, inherited, 0)...)
		}
	}
	return it
}

// quotes reads an offer, or each of those that it gathers.
func (g graph) quotes(o gjson.Result, outer quote, depth int) (quotes []quote) {
	if named, ok := g[o.Get(`\@id`).Str]; ok && len(o.Map()) <= 2 {
		o = named
	}
	inner := field(o, "offers").Array()
	if o.IsArray() {
		inner = o.Array()
	} else if !o.IsObject() {
		return nil
	}
	q := priceIn(o, outer.currency)
	q.availability = cmp.Or(Availability(field(o, "availability").String()), outer.availability)
	q.seller = o.Get("seller.name").Str
	q.ids = slices.Concat(outer.ids, filled(o, "url", "sku"))
	if depth < 2 {
		for _, each := range inner {
			quotes = append(quotes, g.quotes(each, quote{currency: q.currency, availability: q.availability, ids: outer.ids}, depth+1)...)
		}
	}
	if len(item{quotes: quotes}.priced()) == 0 {
		quotes = append(quotes, q)
	}
	return quotes
}

// priceIn reads the selling price of an offer, wherever it stands.
func priceIn(o gjson.Result, currency string) quote {
	currency = cmp.Or(field(o, "priceCurrency").Str, currency)
	q := stated(field(o, "price").String(), currency)
	for _, spec := range field(o, "priceSpecification").Array() {
		kind := field(spec, "priceType").Str
		selling := (kind == "" || strings.HasSuffix(kind, "SalePrice")) && !spec.Get("validForMemberTier").Exists() &&
			!embedded.IsType(spec, "DeliveryChargeSpecification")
		s := stated(field(spec, "price").String(), cmp.Or(field(spec, "priceCurrency").Str, currency))
		q.currency = cmp.Or(q.currency, s.currency)
		if q.price.IsZero() && selling {
			q.price = s.price
		}
	}
	if q.price.IsZero() {
		q = stated(field(o, "lowPrice").String(), q.currency)
		q.from = stated(field(o, "highPrice").String(), q.currency).price.Compare(q.price) > 0
	}
	return q
}
