package offer

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/goods"
)

// Variant is one of a product's sizes, colours or the like. Empty fields are unstated.
type Variant struct {
	Name, SKU, GTIN, URL string
	Price                *bowmark.Amount
	Currency             string
	Availability         goods.Availability
}

// choice is the quote that is answered with. Where several share its price, it has what they agree on.
type choice struct {
	quote
	// named reports that the address chose it.
	named bool
	notes []string
}

// choose picks one of several priced quotes: that of the variant in the address, or
// the one that the page shows, or else the lowest that can be bought.
func (p *page) choose(priced []quote) choice {
	all, named := p.named(priced)
	currency := p.shownCurrency(all)
	all = narrow(all, func(q quote) bool { return q.currency == currency })
	slices.SortStableFunc(all, func(a, b quote) int { return a.price.Compare(b.price) })
	low, high := all[0], all[len(all)-1]

	quotes := all
	sellers := severalSellers(all)
	if !sellers {
		prices := map[bowmark.Amount]bool{}
		for _, q := range all {
			prices[q.price] = true
		}
		shown := p.shownAmounts(currency)
		if i := slices.IndexFunc(shown, func(a bowmark.Amount) bool { return prices[a] }); i >= 0 {
			quotes = narrow(all, func(q quote) bool { return q.price == shown[i] })
		}
	}
	c := choice{quote: narrow(quotes, func(q quote) bool { return q.availability != goods.OutOfStock })[0], named: named}
	same := narrow(all, func(q quote) bool { return q.price == c.price })
	c.availability = bestOf(same)
	c.sku, c.gtin = agreed(same, func(q quote) string { return q.sku }), agreed(same, func(q quote) string { return q.gtin })
	switch {
	case sellers:
		c.notes = []string{fmt.Sprintf("several sellers offer it, from %s to %s; this is the lowest price in stock", low.price, high.price)}
	case low.price != high.price:
		c.notes = []string{fmt.Sprintf("its variants cost from %s to %s", low.price, high.price)}
	case c.from:
		c.notes = []string{"this is the lowest of a range of prices"}
	}
	return c
}

func severalSellers(quotes []quote) bool {
	return slices.ContainsFunc(quotes, func(q quote) bool { return q.seller != quotes[0].seller && q.seller != "" })
}

// named returns the quotes that the address fits best, and whether it singles out a variant.
func (p *page) named(quotes []quote) ([]quote, bool) {
	query := p.asked.Query()
	values := strings.FieldsFunc(p.asked.Fragment, func(r rune) bool { return strings.ContainsRune("/=&:!?", r) })
	for _, each := range query {
		values = append(values, each...)
	}
	var best []quote
	bestFit := -1
	for _, q := range quotes {
		fit := p.fit(q.url, query)
		if (len(q.sku) > 3 && slices.Contains(values, q.sku)) || (q.id != "" && slices.Contains(query["variant"], q.id)) ||
			(len(q.id) > 3 && slices.Contains(values, q.id)) {
			fit = 100
		}
		if fit > bestFit {
			best, bestFit = nil, fit
		}
		if fit == bestFit {
			best = append(best, q)
		}
	}
	return best, bestFit > 1 && len(best) < len(quotes)
}

// fit counts the parts of a variant's link that the address has: its path, each parameter and
// its fragment. It is zero if the address lacks one.
func (p *page) fit(link string, query url.Values) int {
	u, err := p.url.Parse(link)
	if err != nil || !p.isHere(link) {
		return 0
	}
	fit := 1
	for key, values := range u.Query() {
		switch {
		case slices.Equal(query[key], values):
			fit++
		case !strings.HasPrefix(key, "utm_"):
			return 0
		}
	}
	switch {
	case u.Fragment == "" || !strings.Contains(link, "#"):
	case u.Fragment == p.asked.Fragment:
		fit++
	default:
		return 0
	}
	return fit
}

// vary lists the variants, from the markup or else from the page's data, and returns the
// choice that holds now: the address may name a variant that only the data describes.
func (p *page) vary(o *Offer, items []item, c choice) choice {
	var quotes []quote
	for _, it := range items {
		if found := distinct(it.quotes); len(found) > max(1, len(quotes)) && !severalSellers(found) {
			quotes = found
		}
	}
	if o.Source == Visible { // the markup's prices were overruled
		for i := range quotes {
			quotes[i].cost = cost{}
		}
	}
	inData := p.data.variantsAt(*cmp.Or(o.Price, new(bowmark.Amount)), o.Currency)
	if chosen, named := p.named(inData); named && len(chosen) == 1 {
		switch q := chosen[0]; {
		case !c.named && !q.price.IsZero():
			// A shop that heeds the address has described this variant in its markup.
			stock, source := o.Availability, o.StockSource
			heeded := q.price == *o.Price && q.sku != "" && slices.ContainsFunc(items, func(it item) bool { return it.sku == q.sku })
			c = choice{quote: q, named: true}
			if o.take(c, Embedded); heeded && q.availability == "" {
				o.Availability, o.StockSource = stock, source
			}
		case c.named && o.Availability == "":
			o.Availability, o.StockSource = q.availability, Embedded
		}
	}
	described := slices.ContainsFunc(quotes, func(q quote) bool { return q.name != quotes[0].name })
	if len(inData) > len(quotes) || (len(inData) == len(quotes) && !described && len(item{quotes: inData}.priced()) > 0) {
		quotes = inData
	}
	for _, q := range quotes {
		v := Variant{Name: q.name, SKU: codeOf(q.sku), GTIN: q.gtin, URL: p.link(q.url), Availability: q.availability}
		if !q.price.IsZero() {
			v.Price, v.Currency = &q.price, cmp.Or(q.currency, o.Currency)
		}
		o.Variants = append(o.Variants, v)
	}
	if asked := p.asked.Query().Get("variant"); asked != "" && !c.named && len(quotes) > 0 {
		o.Notes = append(o.Notes, fmt.Sprintf("the page does not describe the variant %.40q, so this may be another's price and stock", asked))
	}
	return c
}

// distinct returns the first quote of each variant that can be told from the others.
func distinct(quotes []quote) []quote {
	seen := map[[3]string]bool{{}: true}
	return slices.DeleteFunc(slices.Clone(quotes), func(q quote) bool {
		key := [3]string{q.name, q.sku, q.url}
		was := seen[key]
		seen[key] = true
		return was
	})
}
