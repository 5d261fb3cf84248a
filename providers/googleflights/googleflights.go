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
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	// Request is the query. A metro code is asked as all of its airports.
	Request = flight.Query
	// Result holds the itineraries that the page first shows or, with a filter, all.
	// Those of a round trip have only the outbound leg, and the price with the cheapest return.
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
	return []bowmark.Function{search, returns, bookingOptions, priceGraph}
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
	Run:     runSearch,

	AfterHosted: fares.AfterHosted,
})

func runSearch(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	page := searchURL(q)
	if q.TripType() == flight.MultiCity {
		return nil, fault.New(fault.Unsupported, "the site's multi-city pages hold no rows that can be read; a person can open %s", page)
	}
	list, err := shop(ctx, call, withAllRows(page, q))
	if err != nil {
		return nil, err
	}
	for i := range list.Rows {
		list.Rows[i].URL = page
	}
	if len(list.Rows) > 0 && !slices.ContainsFunc(list.Rows, priced) {
		call.Warn(bowmark.CodeIncomplete, "it listed flights but had priced none of them; try again")
	}
	if len(list.Rows) > 0 && q.Return != "" && !sendsReturnFilters(q) {
		call.Warn(bowmark.CodeCaveat, "each price is with a return that it does not name, and which may break a filter; ask for a row's returns")
	}
	return fares.Result(call, q, list)
}

// sendsReturnFilters reports whether Google is told all that a return must meet.
// It takes only whole hours, and no excluded airline.
func sendsReturnFilters(q Request) bool {
	wholeHours := func(w flight.Window) bool { return w.From%60 == 0 && (w.To%60 == 0 || w.To%60 == 59) }
	depart, arrive := q.Windows(1)
	return q.ExcludeAirlines.IsZero() && wholeHours(depart) && wholeHours(arrive)
}

func priced(it flight.Itinerary) bool { return it.Price != nil }
