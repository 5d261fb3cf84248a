package googleflights

import (
	"context"
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach/fault"
)

// Returns lists the whole trips that begin with the outbound of a round trip's
// row, each at the price of both legs. It loads one page.
func (Provider) Returns(ctx context.Context, row flight.Itinerary) (*Result, error) {
	return returns.Call(ctx, row)
}

var returns = bowmark.Define(bowmark.Def[flight.Itinerary, Result]{
	Path:    "providers.google_flights.returns",
	Summary: "List the returns for a round-trip row of Google Flights' search, priced as whole trips.",
	Unit:    bowmark.Unit{Title: unit.Title, Summary: unit.Summary, Evidence: "a capture of 2026-09", Rung: unit.Rung},
	Args:    []bowmark.Arg{{Name: "flight"}},
	Bare:    "flights",
	Example: flight.ExampleOutbound,
	Run: func(ctx context.Context, call *bowmark.Call, row flight.Itinerary) (*Result, error) {
		q, err := fares.QueryOf(row, call.Now())
		if err != nil {
			return nil, err
		}
		list, err := wholeTrips(ctx, call, q, row)
		if err != nil {
			return nil, err
		}
		return fares.Result(call, q, list)
	},
})

// wholeTrips puts the row's outbound before each return that Google has for it.
func wholeTrips(ctx context.Context, call *bowmark.Call, q Request, row flight.Itinerary) (fares.List, error) {
	outbound, err := fares.Outbound(row, q)
	if err != nil {
		return fares.List{}, err
	}
	page := searchURL(q, outbound)
	list, err := shop(ctx, call, withAllRows(page, q))
	for i := range list.Rows {
		trip := &list.Rows[i]
		back := trip.Legs[0]
		if back.From == outbound.From && back.Depart.Date() == outbound.Depart.Date() {
			return fares.List{}, fault.New(fault.NotFound, "the site listed outbound flights again, so it no longer offers this one; search again")
		}
		own := outbound
		own.Segments = slices.Clone(own.Segments)
		trip.Legs, trip.Airlines, trip.URL = []flight.Leg{own, back}, nil, bookingURL(q, outbound, back)
		trip.SelfTransfer = trip.SelfTransfer || row.SelfTransfer
	}
	return list, err
}
