// Package offer reads the price and stock of the main product on any page: from
// JSON-LD, microdata or OpenGraph, checked against what the page shows, or else
// from the visible page alone.
package offer

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/goods"
	"github.com/bowmark/bowmark/reach"
)

// The sources, in the order in which they are tried.
const (
	JSONLD    = "ld+json"
	Microdata = "microdata"
	OpenGraph = "opengraph"
	Visible   = "page"
)

// Offer is what a page says of its main product. Empty fields are unstated.
type Offer struct {
	Title        string
	Price        *bowmark.Amount
	Currency     string
	Availability goods.Availability
	// Source is where the price came from, or without one the product. It is empty
	// if the page is not one product's.
	Source string
	// Notes tell how the price might mislead.
	Notes []string
}

// item is a product as one source describes it.
type item struct {
	source, name string
	urls         []string
	quotes       []quote
}

// quote is one offer of an item. Its price is zero if it has none.
type quote struct {
	price            bowmark.Amount
	currency, seller string
	availability     goods.Availability
	// ids are its URL, its SKU and the like, by which an address may choose it.
	ids []string
	// from marks the low end of a range.
	from bool
}

func (it item) priced() []quote {
	return slices.DeleteFunc(slices.Clone(it.quotes), func(q quote) bool { return q.price.IsZero() })
}

// Read returns the offer on a page.
func Read(res *reach.Response) Offer {
	p := parse([]byte(res.Text()), res.URL)
	if p == nil {
		return Offer{}
	}
	var items []item
	listing := false
	for _, found := range [][]item{p.jsonLD(), p.microdata(), p.openGraph()} {
		if it, ok := p.main(found); ok {
			items = append(items, it)
		} else if len(found) > 1 {
			listing = true
		}
	}

	var o Offer
	for _, it := range items {
		if o.Price == nil && len(it.priced()) > 0 {
			o = p.choose(it)
		}
	}
	for _, it := range items {
		o.complete(it)
	}
	if len(items) > 0 || (!listing && p.sells()) {
		p.check(&o, items)
	}
	if o.Availability == goods.Discontinued && o.Price != nil && !p.shows(*o.Price, o.Currency, false) {
		o.Price = nil // the last that it had
	}
	if o.Source != "" {
		o.Title = p.titleFor(o.Title)
		p.completeCurrency(&o)
	}
	return o
}

// complete fills in what the source of the price left out.
func (o *Offer) complete(it item) {
	o.Title, o.Source = cmp.Or(o.Title, it.name), cmp.Or(o.Source, it.source)
	o.Availability = cmp.Or(o.Availability, bestOf(it.quotes))
	for _, q := range it.quotes {
		o.Currency = cmp.Or(o.Currency, q.currency)
	}
}

// main picks the item that the page is about, where others are related to it or
// the page is a list of them. Items of that name are its variants.
func (p *page) main(items []item) (item, bool) {
	var best item
	bestScore, names := -1.0, map[string]bool{}
	for _, it := range items {
		names[it.name] = true
		score := p.likeness(it.name)
		if slices.ContainsFunc(it.urls, p.isHere) {
			score += 0.5
		} else if len(it.urls) > 0 && score < 0.5 {
			score = 0
		}
		if score >= 0.5 && len(it.priced()) > 0 {
			score += 0.1
		}
		if score > bestScore {
			best, bestScore = it, score
		} else if score == bestScore && it.name == best.name {
			best.quotes = slices.Concat(best.quotes, it.quotes)
		}
	}
	// One item alone needs no proof, unless it says that it is another page's.
	return best, bestScore >= 0.5 || (len(names) == 1 && (bestScore > 0 || len(best.urls) == 0))
}

// choose picks one of an item's prices: that of the variant in the address, or
// the one that the page shows, or else the lowest that can be bought.
func (p *page) choose(it item) Offer {
	all := narrow(it.priced(), func(q quote) bool { return slices.ContainsFunc(q.ids, p.names) })
	currency := p.shownCurrency(all)
	all = narrow(all, func(q quote) bool { return q.currency == currency })
	slices.SortStableFunc(all, func(a, b quote) int { return a.price.Compare(b.price) })
	low, high := all[0], all[len(all)-1]

	quotes := all
	sellers := slices.ContainsFunc(all, func(q quote) bool { return q.seller != low.seller && q.seller != "" })
	if !sellers {
		for _, shown := range p.shownAmounts(low.currency) {
			if at := narrow(all, func(q quote) bool { return q.price == shown }); at[0].price == shown {
				quotes = at
				break
			}
		}
	}
	q := narrow(quotes, func(q quote) bool { return q.availability != goods.OutOfStock })[0]
	o := Offer{
		Title: it.name, Price: &q.price, Currency: q.currency, Source: it.source,
		Availability: bestOf(narrow(all, func(other quote) bool { return other.price == q.price })),
	}
	switch {
	case sellers:
		o.Notes = []string{fmt.Sprintf("several sellers offer it, from %s to %s; this is the lowest price in stock", low.price, high.price)}
	case low.price != high.price:
		o.Notes = []string{fmt.Sprintf("its variants cost from %s to %s", low.price, high.price)}
	case q.from:
		o.Notes = []string{"this is the lowest of a range of prices"}
	}
	return o
}

// narrow returns the quotes that fit, or all of them if none does.
func narrow(quotes []quote, fits func(quote) bool) []quote {
	if kept := slices.DeleteFunc(slices.Clone(quotes), func(q quote) bool { return !fits(q) }); len(kept) > 0 {
		return kept
	}
	return quotes
}

// check holds the markup's price against the visible page, which stands in for
// markup that has none.
func (p *page) check(o *Offer, items []item) {
	shown, ok := p.mainPrice(o.Currency)
	switch {
	case !ok:
	case o.Price == nil:
		// Markup that describes an offer and leaves out its price means just that.
		if shown.sure || !slices.ContainsFunc(items, func(it item) bool { return len(it.quotes) > 0 }) {
			o.Price, o.Currency, o.Source = &shown.amount, shown.currency, Visible
			o.Notes = append(o.Notes, "the page's markup has no price, so this is the one shown nearest to its heading")
		}
	case !shown.sure || shown.amount == *o.Price || p.shows(*o.Price, o.Currency, false):
	default:
		p.dispute(o, items, shown)
	}
}

// dispute settles a price that the page does not show, where it shows another.
func (p *page) dispute(o *Offer, items []item, shown tag) {
	for _, it := range items {
		if slices.ContainsFunc(it.quotes, func(q quote) bool { return q.price == shown.amount }) {
			o.Price, o.Currency, o.Source = &shown.amount, shown.currency, it.source
			return
		}
	}
	if shown.currency == o.Currency && shown.amount.Compare(*o.Price) < 0 && p.shows(*o.Price, o.Currency, true) {
		o.Notes = []string{fmt.Sprintf("the page's markup says %s, which the page shows struck out", o.Price)}
		o.Price, o.Source = &shown.amount, Visible
		return
	}
	// A currency switcher changes the markup's code, and leaves its amount.
	if shown.currency == o.Currency && p.shows(*o.Price, "", false) {
		o.Notes = []string{fmt.Sprintf("the page's markup says %s %s, which the page shows in another currency", o.Price, o.Currency)}
		o.Price, o.Source = &shown.amount, Visible
		return
	}
	o.Notes = append(o.Notes, fmt.Sprintf("the page itself seems to show %s %s, which differs from its markup", shown.amount, shown.currency))
}

// isHere reports whether a link leads to this page, whatever its query.
func (p *page) isHere(link string) bool {
	u, err := p.url.Parse(link)
	return err == nil && slices.ContainsFunc(p.places, func(here *url.URL) bool {
		return strings.EqualFold(strings.TrimRight(u.Path, "/"), strings.TrimRight(here.Path, "/"))
	})
}

// names reports whether the page's address singles out a variant by id, which
// is its SKU or its URL.
func (p *page) names(id string) bool {
	asked := p.url.Query()
	if !strings.ContainsAny(id, "/?") {
		for _, values := range asked {
			if len(id) > 3 && slices.Contains(values, id) {
				return true
			}
		}
		return false
	}
	u, err := p.url.Parse(id)
	if err != nil || !p.isHere(id) {
		return false
	}
	for key, values := range u.Query() {
		if !slices.Equal(asked[key], values) {
			return false
		}
	}
	return true
}
