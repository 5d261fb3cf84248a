package hotels

import (
	"cmp"
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/currency"
	"github.com/bowmark/bowmark/capabilities/internal/travel"
	"github.com/bowmark/bowmark/providers/rows/checkout"
	"github.com/bowmark/bowmark/providers/rows/hotel"
)

// Hotel is one property, as the site with the lowest price has it. Details that
// this site lacks come from the others.
type Hotel struct {
	// Source is the site with the lowest price.
	Source string `json:"source"`
	hotel.Details
	// Price is for all nights and all rooms, with any taxes that the site says
	// come on top. It is nil if no site gave one.
	Price *bowmark.Amount `json:"price" doc:"all nights and rooms, with the taxes that the site states"`
	// NightPrice is the part of Price for one room and one night.
	NightPrice *bowmark.Amount `json:"nightPrice" doc:"one room, one night"`
	// Taxes is the part of Price that the site shows apart from its own figure.
	// Nil means that the site did not say whether any are left to pay.
	Taxes    *bowmark.Amount `json:"taxes" doc:"the part of price that the site lists on top; null if it does not say"`
	Currency string          `json:"currency"`
	// Converted is Price in the request's currency, if Convert was set and the site
	// answered in another.
	Converted *currency.Converted `json:"converted,omitempty"`
	Checkout  *checkout.Link      `json:"checkout"`
	// Sites are all that have the property, cheapest first, and Offers has the
	// price and the link of each.
	Sites  []string `json:"sites"`
	Offers []Offer  `json:"offers"`
}

// Offer is one site's lowest price for a property. Price and Taxes are as in
// [Hotel].
type Offer struct {
	Site     string          `json:"site"`
	ID       string          `json:"id"`
	Seller   string          `json:"seller"`
	Price    *bowmark.Amount `json:"price"`
	Taxes    *bowmark.Amount `json:"taxes"`
	Currency string          `json:"currency"`
	URL      string          `json:"url"`
}

// listing is a property as one site has it.
type listing struct {
	hotel.Listing
	identity
	site      string
	converted *currency.Converted
}

func (l listing) ranked() (*bowmark.Amount, string) {
	return travel.Ranked(l.Total(), l.Currency, l.converted)
}

// merge makes one row of each property, whatever the order of the listings.
func merge(q hotel.Query, listings []listing) []Hotel {
	slices.SortStableFunc(listings, func(a, b listing) int {
		aPrice, aCurrency := a.ranked()
		bPrice, bCurrency := b.ranked()
		return cmp.Or(bowmark.ComparePrices(q.Currency, aPrice, aCurrency, bPrice, bCurrency), cmp.Compare(a.key, b.key),
			cmp.Compare(a.site, b.site))
	})

	// A site that has two properties of one name leaves open which is meant.
	namesakes := map[[2]string]int{}
	for _, l := range listings {
		namesakes[[2]string{l.site, l.key}]++
	}
	unclear := func(l listing) bool { return l.key == "" || namesakes[[2]string{l.site, l.key}] > 1 }

	// Sorted, a property's first listing is its best, and gives its place.
	var groups [][]listing
	for _, l := range listings {
		i := slices.IndexFunc(groups, func(g []listing) bool {
			return !slices.ContainsFunc(g, func(other listing) bool { return !l.same(other.identity) || unclear(l) || unclear(other) })
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], l)
	}
	rows := make([]Hotel, len(groups))
	for i, g := range groups {
		rows[i] = newHotel(q, g)
	}
	return rows
}

// newHotel makes the row for the listings of one property, best first.
func newHotel(q hotel.Query, listings []listing) Hotel {
	best := listings[0]
	h := Hotel{
		Source: best.site, Details: best.Details, Price: best.Total(), NightPrice: q.PerNight(best.Total()),
		Taxes: best.TaxesOnTop, Currency: best.Currency, Converted: best.converted, Checkout: q.Checkout(best.Listing),
	}
	for _, l := range listings {
		h.Sites = append(h.Sites, l.site)
		h.Offers = append(h.Offers, Offer{l.site, l.ID, l.Seller, l.Total(), l.TaxesOnTop, l.Currency, l.URL})
		h.Stars, h.PropertyType = cmp.Or(h.Stars, l.Stars), cmp.Or(h.PropertyType, l.PropertyType)
		h.City, h.Neighborhood = cmp.Or(h.City, l.City), cmp.Or(h.Neighborhood, l.Neighborhood)
		if h.Score == nil && l.Score != nil {
			h.Score, h.ReviewCount = l.Score, l.ReviewCount
		}
		if h.Distance == nil {
			h.Distance, h.DistanceFrom = l.Distance, l.DistanceFrom
		}
	}
	return h
}
