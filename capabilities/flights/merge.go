package flights

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/currency"
	"github.com/bowmark/bowmark/capabilities/internal/travel"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

// listing is an itinerary as one site has it. The Itinerary has the price that
// it is ranked by, which is converted if the quote says so.
type listing struct {
	*flight.Itinerary
	quote
	site, identity string
}

// quote is a site's own price.
type quote struct {
	price     *bowmark.Amount
	currency  string
	converted *currency.Converted
}

// merger makes one result of the answers to a query.
type merger struct {
	query flight.Query
	// typed are the places as the caller gave them.
	typed       []string
	currentHost string
	rates       *travel.Rates
}

// merge makes one row of each itinerary. The result does not depend on the
// order of the answers.
func (m merger) merge(ctx context.Context, o fanout.Outcome[flight.Result]) *Result {
	res := &Result{Warnings: withCodeWarnings(o.Warnings, m.query.Places(), m.typed), Pending: o.Pending}
	var listings []listing
	for _, a := range o.Answers {
		rows, quotes := m.convert(ctx, a.Res.Flights)
		rows = m.query.Result(rows).Flights // a source of the caller's own may not have applied the query
		for i := range rows {
			own, ok := quotes[rows[i].Price]
			if !ok {
				own = quote{price: rows[i].Price, currency: rows[i].Currency}
			}
			listings = append(listings, listing{&rows[i], own, a.Site, identity(a.Site, i, &rows[i])})
		}
		res.Warnings = travel.Replace(res.Warnings, m.warningsOf(a.Site, a.Res.Flights), m.warningsOf(a.Site, rows))
	}
	res.Warnings = append(res.Warnings, m.rates.Warnings()...)
	slices.SortStableFunc(listings, func(a, b listing) int {
		if c := m.byPrice(a, b); c != 0 {
			return c
		}
		return cmp.Or(cmp.Compare(a.Stops, b.Stops), cmp.Compare(a.Depart, b.Depart), cmp.Compare(a.identity, b.identity),
			cmp.Compare(a.site, b.site))
	})

	// Sorted, an itinerary's first listing is its best, and gives its place.
	var groups [][]listing
	place := make(map[string]int, len(listings))
	for _, l := range listings {
		i, seen := place[l.identity]
		if !seen {
			i, place[l.identity], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], l)
	}
	if m.query.Sort != "" {
		slices.SortStableFunc(groups, func(a, b []listing) int { return m.query.Compare(*a[0].Itinerary, *b[0].Itinerary) })
	}
	res.Flights = make([]Flight, len(groups))
	for i, g := range groups {
		res.Flights[i] = newFlight(m.query, m.currentHost, g)
	}
	return res
}

func (m merger) byPrice(a, b listing) int {
	return flight.Query{Currency: m.query.Currency}.Compare(*a.Itinerary, *b.Itinerary)
}

// convert returns a copy of rows with their prices converted, and for each such
// price the site's own.
func (m merger) convert(ctx context.Context, rows []flight.Itinerary) ([]flight.Itinerary, map[*bowmark.Amount]quote) {
	rows, quotes := slices.Clone(rows), map[*bowmark.Amount]quote{}
	for i := range rows {
		it := &rows[i]
		if c := m.rates.Convert(ctx, it.Price, it.Currency); c != nil {
			quotes[&c.Price] = quote{it.Price, it.Currency, c}
			it.Price, it.Currency = &c.Price, c.Currency
		}
	}
	return rows, quotes
}

func (m merger) warningsOf(site string, rows []flight.Itinerary) []bowmark.Warning {
	price := func(it flight.Itinerary) (*bowmark.Amount, string) { return it.Price, it.Currency }
	return append(kit.OtherCurrency(site, m.query.Currency, rows, price), flight.RowWarnings(site, rows)...)
}

// withCodeWarnings returns a copy of warnings that tells once of each code that
// may have been meant as a name. Each site has told of those that it was asked,
// some of which the caller typed as names.
func withCodeWarnings(warnings []bowmark.Warning, asked, typed []string) []bowmark.Warning {
	told := flight.CodeWarnings(asked...)
	return append(flight.CodeWarnings(typed...), slices.DeleteFunc(slices.Clone(warnings), func(w bowmark.Warning) bool {
		w.Site = ""
		return slices.Contains(told, w)
	})...)
}

// identity returns what is equal for the listings that make one row. A listing
// that does not give its flights' numbers, or its return, joins no other site's.
func identity(site string, index int, it *flight.Itinerary) string {
	switch {
	case len(it.Legs) == 0 || slices.ContainsFunc(it.Legs, func(l Leg) bool { return !l.Numbered() }):
		return fmt.Sprintf("%s #%06d", site, index)
	case lacksReturn(it):
		return site + " outbound " + it.Key()
	}
	return it.Key()
}

func lacksReturn(it *flight.Itinerary) bool { return it.TripType == RoundTrip && len(it.Legs) == 1 }
