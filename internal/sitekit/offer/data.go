package offer

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/embedded"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/goods"
)

// data is what the JSON in a page's scripts and attributes says of its product: the state
// of an application, a platform's description, or an event for analytics. It has no
// standard, so an object counts only if it has the product's name or number, and a
// fact only if all such objects agree.
type data struct {
	facts
	availability goods.Availability
	// prices and those of the variants may be in major units or in hundredths.
	prices   []bowmark.Amount
	variants []quote
}

// The keys of such objects, as [nameWords] gives them.
var (
	nameKeys    = phrasesOf(`name, title, product name, productname, product title, item name, display name`)
	skuKeys     = phrasesOf(`sku, product sku, sku code, item sku, reference, article number, item number, product code`)
	idKeys      = phrasesOf(`id, product id, productid, item id, pid, code, sku id, variant id, variation id, entity id`)
	gtinKeys    = phrasesOf(`gtin, ean, upc, barcode, isbn`)
	brandKeys   = phrasesOf(`brand, brand name, product brand, item brand, vendor`)
	priceKeys   = phrasesOf(`price, display price, sale price, selling price, final price, current price, product price, price amount`)
	formerKeys  = phrasesOf(`compare at price, display regular price, regular price, list price, original price, old price`)
	amountKeys  = phrasesOf(`amount, value, current, price`)
	variantKeys = phrasesOf(`variants, variations, skus, product variants`)
	// wrapperKeys stand between a list and its members in answers of GraphQL.
	wrapperKeys = phrasesOf(`edges, node, nodes`)
	hasKeys     = phrasesOf(`available, is available, in stock, instock, is in stock, available for sale, is salable, is saleable,
		has stock, buyable, is buyable, orderable`)
	lacksKeys  = phrasesOf(`sold out, soldout, is sold out, out of stock, is out of stock`)
	statusKeys = phrasesOf(`availability, stock, stock status, stock level status, availability status, inventory status, stock state,
		product availability, inventory`)
	countKeys = phrasesOf(`stock, inventory, stock quantity, stock level, stock count, inventory quantity, available quantity,
		quantity available`)
)

// record is an object whose members are found by any spelling of their keys.
type record struct{ *embedded.Object }

func (r record) get(keys phrases) string {
	for _, f := range r.Fields {
		if len(f.Key) < 30 && keys.are(nameWords(f.Key)) {
			return strings.TrimSpace(f.Value)
		}
	}
	return ""
}

func (r record) inner(keys phrases) (all []record) {
	for _, o := range r.Inner {
		if keys.are(nameWords(o.Key)) {
			all = append(all, record{o})
		}
	}
	return all
}

// deep is get, or else the member of an object under one of the keys, as in {"brand": {"name": "Acme"}}.
func (r record) deep(keys, member phrases) string {
	value := r.get(keys)
	if inner := r.inner(keys); value == "" && len(inner) == 1 {
		return inner[0].get(member)
	}
	return value
}

func (r record) amount(keys phrases) bowmark.Amount {
	if text := r.deep(keys, amountKeys); text != "" {
		return stated(text, "").price
	}
	return bowmark.Amount{}
}

func (r record) availability() goods.Availability {
	for _, in := range append([]record{r}, r.inner(statusKeys)...) {
		// A count of zero says nothing: shops that keep no count have it too.
		count, _ := strconv.ParseFloat(in.get(countKeys), 64)
		has, lacks := in.get(hasKeys), in.get(lacksKeys)
		switch status := availabilityOf(in.get(statusKeys)); {
		case lacks == "true" || lacks == "1" || has == "false" || has == "0":
			return goods.OutOfStock
		case status != "":
			return status
		case has == "true" || has == "1" || lacks == "false" || count > 0:
			return goods.InStock
		}
	}
	return ""
}

// members returns the objects of a list, through any wrappers.
func members(list []record) (all []record) {
	for _, r := range list {
		if wrapped := r.inner(wrapperKeys); len(wrapped) > 0 {
			all = append(all, members(wrapped)...)
		} else {
			all = append(all, r)
		}
	}
	return all
}

func (r record) quote() quote {
	q := quote{
		name: embedded.Line(r.get(nameKeys)), sku: r.get(skuKeys), gtin: gtinOf(r.get(gtinKeys)), id: r.get(idKeys),
		cost: cost{price: r.amount(priceKeys), former: r.amount(formerKeys)}, availability: r.availability(),
	}
	// WooCommerce chooses a variant by its attributes in the query.
	query, values := url.Values{}, []string{}
	for _, in := range r.Inner {
		for _, f := range in.Fields {
			if strings.HasPrefix(f.Key, "attribute_") {
				query.Set(f.Key, f.Value)
				values = append(values, f.Value)
			}
		}
	}
	if len(query) > 0 {
		q.name, q.url = cmp.Or(q.name, strings.Join(values, " / ")), "?"+query.Encode()
	}
	return q
}

// finder looks through a page's objects for those of its product.
type finder struct {
	names, ids map[string]bool
	// byID and byName are what it found. Products in other colours may share the name.
	byID, byName []record
}

func (f *finder) search(objects []*embedded.Object) {
	for _, o := range objects {
		if variantKeys.are(nameWords(o.Key)) {
			continue
		}
		r := record{o}
		name := r.get(nameKeys)
		switch {
		case len(o.Fields) > 1 && (f.numbers(r) || slices.ContainsFunc(members(r.inner(variantKeys)), f.numbers)):
			f.byID = append(f.byID, r)
		case name != "" && len(name) < 400 && f.names[kit.Fold(embedded.Line(name))]:
			f.byName = append(f.byName, r)
		}
		f.search(o.Inner)
	}
}

func (f *finder) numbers(r record) bool { return f.ids[r.get(skuKeys)] || f.ids[r.get(idKeys)] }

// findData reads the embedded objects that describe the product which the markup or the heading names.
func (p *page) findData(items []item) (d data) {
	f := finder{names: map[string]bool{kit.Fold(p.heading): true}, ids: map[string]bool{p.number: true}}
	for _, it := range items {
		f.names[kit.Fold(it.name)], f.ids[it.sku] = true, len(it.sku) > 3
	}
	delete(f.names, "")
	delete(f.ids, "")
	for _, script := range p.scripts {
		f.search(embedded.Objects(script))
	}

	var quotes []quote
	var brands []string
	lists := [][]record{nil}
	for _, o := range embedded.Objects(p.variations) {
		lists[0] = append(lists[0], record{o})
	}
	for i, r := range slices.Concat(f.byID, f.byName) {
		q, list := r.quote(), members(r.inner(variantKeys))
		if len(list) == 1 {
			only := list[0].quote()
			q.sku, q.gtin, q.availability = cmp.Or(q.sku, only.sku), cmp.Or(q.gtin, only.gtin), cmp.Or(q.availability, only.availability)
		}
		if i == len(f.byID) { // those found by number are surer, so they answer first
			d.agree(quotes, brands)
		}
		quotes, brands, lists = append(quotes, q), append(brands, r.deep(brandKeys, nameKeys)), append(lists, list)
		if !q.price.IsZero() {
			d.prices = append(d.prices, q.price)
		}
	}
	d.agree(quotes, brands)
	for _, list := range lists {
		var variants []quote
		for _, r := range list {
			if q := r.quote(); q.name+q.sku != "" {
				variants = append(variants, q)
			}
		}
		if len(variants) > 1 && (d.variants == nil || (bestOf(d.variants) == "" && bestOf(variants) != "")) {
			d.variants = variants
		}
	}
	d.availability = cmp.Or(d.availability, bestOf(d.variants))
	return d
}

// agree fills in the facts on which the objects agree.
func (d *data) agree(quotes []quote, brands []string) {
	d.sku = cmp.Or(d.sku, agreed(quotes, func(q quote) string { return q.sku }))
	d.gtin = cmp.Or(d.gtin, agreed(quotes, func(q quote) string { return q.gtin }))
	d.brand = cmp.Or(d.brand, agreed(brands, embedded.Line))
	d.availability = cmp.Or(d.availability, agreed(quotes, func(q quote) goods.Availability { return q.availability }))
}

// agreed returns the one value that all have who have any, or else none.
func agreed[T any, V comparable](all []T, valueOf func(T) V) (value V) {
	var none V
	for _, each := range all {
		if v := valueOf(each); value == none {
			value = v
		} else if v != none && v != value {
			return none
		}
	}
	return value
}

// has reports whether the data gives amount as the product's price.
func (d data) has(amount bowmark.Amount) bool {
	return slices.Contains(d.prices, amount) || (len(d.prices) > 0 && slices.Contains(d.prices, amount.Mul(100)))
}

// variantsAt returns the variants with their prices in major units. The unit is told by
// one of them costing the known price; if none does, they have no prices.
func (d data) variantsAt(known bowmark.Amount, currency string) []quote {
	costs := func(a bowmark.Amount) bool {
		return !a.IsZero() && slices.ContainsFunc(d.variants, func(q quote) bool { return q.price == a })
	}
	major, hundredths := costs(known), costs(known.Mul(100))
	variants := slices.Clone(d.variants)
	for i := range variants {
		switch q := &variants[i]; {
		case major == hundredths:
			q.price, q.former = bowmark.Amount{}, bowmark.Amount{}
		case hundredths:
			q.price, q.former = q.price.Div(100, 2), q.former.Div(100, 2)
		}
		variants[i].currency = currency
	}
	return variants
}
