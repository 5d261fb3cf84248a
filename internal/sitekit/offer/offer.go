// Package offer reads the price, the stock and the facts of the main product on any
// page: from JSON-LD, microdata or OpenGraph, checked against what the page shows, or
// else from the visible page and the JSON that it embeds.
package offer

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/goods"
	"github.com/bowmark/bowmark/reach"
)

// The sources, in the order in which they are tried.
const (
	JSONLD    = "ld+json"
	Microdata = "microdata"
	OpenGraph = "opengraph"
	Embedded  = "embedded"
	Visible   = "page"
)

// Offer is what a page says of its main product. Empty fields are unstated.
type Offer struct {
	Title string
	// Former is above Price, and in its currency.
	Price, Former *bowmark.Amount
	Currency      string
	Availability  goods.Availability
	// Source is where the price came from, or without one the availability or the product. It is
	// empty if the page is not one product's. StockSource is where the availability came from.
	Source, StockSource string

	SKU, GTIN, Brand, Image string
	Rating                  Rating
	// Variants is empty unless there are several.
	Variants []Variant
	// Notes tell how the answer might mislead.
	Notes []string
}

// item is a product as one source describes it.
type item struct {
	source, name, url string
	facts
	quotes []quote
}

// quote is one offer of an item.
type quote struct {
	cost
	seller       string
	availability goods.Availability
	// These tell a variant from the others. id is the shop's own, and not a SKU.
	name, url, sku, id, gtin, image string
}

// cost is the price of a quote, which is zero if it has none.
type cost struct {
	price, former bowmark.Amount
	currency      string
	// grouped is the other reading of a price such as "2.449".
	grouped bowmark.Amount
	// from marks the low end of a range.
	from bool
}

func (it item) priced() []quote {
	return slices.DeleteFunc(slices.Clone(it.quotes), func(q quote) bool { return q.price.IsZero() })
}

// Read returns the offer on a page. asked is the address that led to it, which may choose a variant.
func Read(res *reach.Response, asked *url.URL) Offer {
	p := parse(res.Text(), res.URL, asked)
	if p == nil {
		return Offer{}
	}
	return p.offer(p.jsonLD(), p.microdata(), p.openGraph())
}

// offer weighs the products that each kind of markup describes against the rest of the page.
func (p *page) offer(markups ...[]item) (o Offer) {
	var items []item
	listing := false
	for _, found := range markups {
		if it, ok := p.main(found); ok {
			items = append(items, it)
		} else if len(found) > 1 {
			listing = true
		}
	}
	p.data = p.findData(items)
	switch {
	case len(items) == 0 && (!p.sells() || (listing && p.signs.buy == nil)):
		return o
	case len(items) == 1 && items[0].source == OpenGraph && items[0].quotes == nil && p.lists():
		return o // some shops give every page the type "product"
	}

	var c choice
	if i := slices.IndexFunc(items, func(it item) bool { return len(it.priced()) > 0 }); i >= 0 {
		c = p.choose(items[i].priced())
		o.Title = items[i].name
		o.take(c, items[i].source)
	}
	for _, it := range items {
		o.complete(it, c.named)
	}
	if !c.named {
		p.check(&o, items)
	}
	if o.Availability == goods.Discontinued && o.Price != nil && !p.shows(*o.Price, o.Currency, 0) {
		o.Price = nil // the last that it had
	}
	if o.Price != nil && *o.Price != c.price {
		c = choice{} // the markup's was overruled
	}
	guesses := p.completeCurrency(&o)
	c = p.vary(&o, items, c)
	o.Notes = append(o.Notes, guesses...)
	p.stock(&o, c.named)
	p.describe(&o, items, c.quote, c.named)
	if o.Price == nil {
		o.Source = cmp.Or(o.StockSource, o.Source)
	} else if former := cmp.Or(p.shownFormer(*o.Price, o.Currency), c.former); former.Compare(*o.Price) > 0 {
		o.Former = &former
	}
	o.Title = p.titleFor(o.Title)
	return o
}

// take makes a choice the offer's price and stock.
func (o *Offer) take(c choice, source string) {
	o.Price, o.Currency, o.Source, o.Notes = &c.price, c.currency, source, c.notes
	o.Availability, o.StockSource = c.availability, source
}

// complete fills in what the source of the price left out. It cannot speak for the stock of one variant.
func (o *Offer) complete(it item, ofVariant bool) {
	o.Title, o.Source = cmp.Or(o.Title, it.name), cmp.Or(o.Source, it.source)
	if o.Availability == "" && !ofVariant {
		o.Availability, o.StockSource = bestOf(it.quotes), it.source
	}
	for _, q := range it.quotes {
		o.Currency = cmp.Or(o.Currency, q.currency)
	}
}

// main picks the item that the page is about, where others are related to it or
// the page is a list of them. Items of that name are its variants.
func (p *page) main(items []item) (item, bool) {
	var best item
	var alikes []item
	bestScore, names := -1.0, map[string]bool{}
	for _, it := range items {
		names[it.name] = true
		score := p.likeness(it.name)
		if p.isHere(it.url) {
			score += 0.5
		} else if it.url != "" && score < 0.5 {
			score = 0
		}
		if score >= 0.5 && len(it.priced()) > 0 {
			score += 0.1
		}
		if score > bestScore {
			best, bestScore, alikes = it, score, []item{it}
		} else if score == bestScore && it.name == best.name {
			alikes = append(alikes, it)
		}
	}
	if len(alikes) > 1 {
		best.quotes = nil
		for _, it := range alikes {
			for _, q := range it.quotes {
				q.sku, q.gtin, q.url = cmp.Or(q.sku, it.sku), cmp.Or(q.gtin, it.gtin), cmp.Or(q.url, it.url)
				best.quotes = append(best.quotes, q)
			}
		}
	}
	// Apps for reviews describe the product a second time, with no offer.
	for _, it := range items {
		if it.name == best.name {
			best.fill(it.facts)
		}
	}
	// One item alone needs no proof, unless it says that it is another page's.
	return best, bestScore >= 0.5 || (len(names) == 1 && (bestScore > 0 || best.url == ""))
}

// check holds the markup's price against the visible page, which stands in for
// markup that has none.
func (p *page) check(o *Offer, items []item) {
	shown, ok := p.mainPrice(o.Currency)
	switch {
	case !ok:
	case o.Price == nil:
		// Markup that describes an offer and leaves out its price means just that.
		if shown.sure() || p.data.has(shown.amount) || !slices.ContainsFunc(items, func(it item) bool { return len(it.quotes) > 0 }) {
			o.Price, o.Currency, o.Source = &shown.amount, shown.currency, Visible
			o.Notes = append(o.Notes, "the page's markup has no price, so this is the one shown nearest to its heading")
			if shown.has(perMeasure) {
				o.Notes = append(o.Notes, fmt.Sprintf("the price seems to be that of a weight or a measure: %q", shown.text))
			}
		}
	case shown.bare || shown.has(perMeasure|net) || shown.amount == *o.Price || p.shows(*o.Price, o.Currency, 0):
	default:
		p.dispute(o, items, shown)
	}
}

// dispute settles a price that the page does not show, where it shows another.
func (p *page) dispute(o *Offer, items []item, shown tag) {
	for _, it := range items {
		if slices.ContainsFunc(it.quotes, func(q quote) bool { return q.price == shown.amount || q.grouped == shown.amount }) {
			o.Price, o.Currency, o.Source = &shown.amount, cmp.Or(shown.currency, o.Currency), it.source
			return
		}
	}
	same, reason := shown.currency == o.Currency, ""
	switch {
	case same && shown.amount.Compare(*o.Price) < 0 && shown.distance < nearby && p.shows(*o.Price, o.Currency, struck):
		reason = "which the page shows struck out"
	case !shown.sure():
		return
	case same && p.shows(*o.Price, o.Currency, perMeasure):
		reason = "which the page shows as the price of a weight or a measure"
	case same && p.shows(*o.Price, "", 0): // a currency switcher changes the markup's code, and leaves its amount
		reason = "which the page shows in another currency"
	case same && isTaxed(shown.amount, *o.Price) && o.Price.Div(1, 0) != *o.Price: // round amounts fit a rate by chance
		reason = "which seems to be without tax"
	case same && (shown.amount.Mul(100) == *o.Price || p.data.has(shown.amount)):
		reason = "which the page does not show"
	default:
		o.Notes = append(o.Notes, fmt.Sprintf("the page itself seems to show %s %s, which differs from its markup", shown.amount, shown.currency))
		return
	}
	o.Notes = []string{fmt.Sprintf("the page's markup says %s %s, %s", o.Price, o.Currency, reason)}
	o.Price, o.Source = &shown.amount, Visible
}
