package flights

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

// listing is an itinerary as one site has it.
type listing struct {
	*flight.Itinerary
	site, key string
}

// merge makes one row of each itinerary. The result does not depend on the
// order of the answers.
func merge(q flight.Query, currentHost string, o fanout.Outcome[flight.Result]) *Result {
	var listings []listing
	for _, a := range o.Answers {
		// A source of the caller's own may not have applied the query.
		rows := q.Result(slices.Clone(a.Res.Flights)).Flights
		for i := range rows {
			listings = append(listings, listing{&rows[i], a.Site, identity(a.Site, i, &rows[i])})
		}
	}
	slices.SortStableFunc(listings, func(a, b listing) int {
		if c := bowmark.ComparePrices(q.Currency, a.Price, a.Currency, b.Price, b.Currency); c != 0 {
			return c
		}
		return cmp.Or(cmp.Compare(a.Stops, b.Stops), cmp.Compare(a.Depart, b.Depart), cmp.Compare(a.key, b.key), cmp.Compare(a.site, b.site))
	})

	// Sorted, an itinerary's first listing is its best, and gives its place.
	var groups [][]listing
	place := make(map[string]int, len(listings))
	for _, l := range listings {
		i, seen := place[l.key]
		if !seen {
			i, place[l.key], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], l)
	}

	res := &Result{Flights: make([]Flight, len(groups)), Warnings: slices.Clone(o.Warnings), Pending: o.Pending}
	for i, g := range groups {
		res.Flights[i] = newFlight(q, currentHost, g)
	}
	for _, a := range o.Answers {
		for _, w := range kit.OtherCurrency(a.Site, q.Currency, a.Res.Flights,
			func(it flight.Itinerary) (*bowmark.Amount, string) { return it.Price, it.Currency }) {
			if !slices.Contains(res.Warnings, w) { // a provider may have said so itself
				res.Warnings = append(res.Warnings, w)
			}
		}
	}
	return res
}

// identity returns what is equal for the same itinerary on any site: each
// flight's carrier code, number and date. Names differ from site to site.
// A row that does not give all of that is the same as no other site's.
func identity(site string, index int, it *flight.Itinerary) string {
	var key strings.Builder
	if it.TripType == RoundTrip && len(it.Legs) < 2 {
		key.WriteString(site + " outbound ")
	}
	known := len(it.Legs) > 0
	for _, leg := range it.Legs {
		known = known && len(leg.Segments) > 0
		for _, s := range leg.Segments {
			number := strings.TrimLeft(s.Number, "0 ")
			known = known && s.Carrier != "" && strings.Trim(number, "-") != "" && s.Depart != ""
			key.WriteString(strings.ToUpper(s.Carrier) + " " + number + " " + string(s.Depart.Date()) + ",")
		}
		key.WriteByte('/')
	}
	if !known {
		return fmt.Sprintf("%s #%06d", site, index)
	}
	return key.String()
}
