package cars

import (
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/rows/car"
)

// currency is that of the sites' default market.
const currency = "USD"

// Car is one car from one agency, as the site with the lowest price has it.
type Car struct {
	// Source is the site with the lowest price.
	Source string `json:"source"`
	car.Offer
	// Sites are all that have the car, cheapest first.
	Sites []string `json:"sites"`
}

// merge keeps each car once, at its lowest price. Ties go to the earlier site.
func merge(q car.Query, answers []fanout.Answer[car.Result]) []Car {
	var all []Car
	for _, a := range answers {
		for _, o := range q.Result(slices.Clone(a.Res.Cars), currency).Cars {
			all = append(all, Car{Source: a.Site, Offer: o, Sites: []string{a.Site}})
		}
	}
	slices.SortStableFunc(all, func(a, b Car) int {
		return bowmark.ComparePrices(currency, a.Price, a.Currency, b.Price, b.Currency)
	})
	var rows []Car
	for _, c := range all {
		// Two rows of one site differ in something, if only in their terms.
		i := slices.IndexFunc(rows, func(row Car) bool { return !slices.Contains(row.Sites, c.Source) && same(row.Offer, c.Offer) })
		if i < 0 {
			rows = append(rows, c)
		} else {
			rows[i].Sites = append(rows[i].Sites, c.Source)
		}
	}
	return rows
}

// same reports whether two sites offer one agency's same car at the same place.
func same(a, b car.Offer) bool {
	return a.Agency != "" && a.CarName+a.CarClass != "" &&
		strings.EqualFold(a.Agency, b.Agency) && strings.EqualFold(a.CarName, b.CarName) && strings.EqualFold(a.CarClass, b.CarClass) &&
		agree(a.Transmission, b.Transmission) && agree(a.AtAirport, b.AtAirport) && agree(a.PickupAddress, b.PickupAddress)
}

func agree[T comparable](a, b *T) bool { return a == nil || b == nil || *a == *b }
