// Package googleflights searches Google Flights, from the data that its pages
// embed or, in a browser, fetch.
package googleflights

import (
	"context"
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
)

type (
	// Request is the query. A metro code is asked as all of its airports.
	Request = flight.Query
	// Result holds the itineraries that the page first shows. Those of a round
	// trip have only the outbound leg, and the price with the cheapest return.
	Result = flight.Result
)

// Provider is Google Flights. Use providers.GoogleFlights.
type Provider struct{}

// Search returns Google's top and other flights, cheapest first.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function {
	return []bowmark.Function{search, bookingOptions, priceGraph}
}

var unit = bowmark.Unit{
	Title:    "Google Flights",
	Summary:  "Google's flight search.",
	Evidence: "captures of 2026-04 and 2026-05",
	Rung:     reach.RungHTTP,
	Hosted:   true,
}

// inBrowser describes the site for a function that only a page's script can ask.
func inBrowser(evidence string) bowmark.Unit {
	u := unit
	u.Rung, u.Evidence = reach.RungBrowser, evidence
	return u
}

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:    "providers.google_flights.search",
	Summary: "Search flights on Google Flights.",
	Unit:    unit,
	Bare:    "flights",
	Example: flight.Example,
	Check:   (*Request).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
		page := searchURL(q)
		list, err := shop(ctx, call, page)
		if err != nil {
			return nil, err
		}
		for i := range list.Rows {
			list.Rows[i].URL = page
		}
		if len(list.Rows) > 0 && !slices.ContainsFunc(list.Rows, priced) {
			call.Warn(bowmark.CodeIncomplete, "it listed flights but had priced none of them; try again")
		}
		return fares.Result(call, q, list)
	},
})

func priced(it flight.Itinerary) bool { return it.Price != nil }
