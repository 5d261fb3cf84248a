// Package kiwi searches flights on Kiwi.com, through its GraphQL API.
package kiwi

import (
	"context"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
)

type (
	// Request is the query. A metro code is asked as all of its airports.
	Request = flight.Query
	// Result holds the 50 cheapest itineraries or, with a filter, those of 200 that meet it.
	Result = flight.Result
)

// Provider is Kiwi.com. Use providers.Kiwi.
type Provider struct{}

// Search returns the cheapest itineraries, self-transfers among them.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function {
	return []bowmark.Function{search, bookingOptions, explore}
}

var unit = bowmark.Unit{
	Title:    "Kiwi.com",
	Summary:  "A flight seller that also combines separate tickets.",
	Evidence: "captures of 2026-08 (one way) and 2026-11 (round trip)",
	Rung:     reach.RungHTTP,
	Hosted:   true,
}

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:    "providers.kiwi.search",
	Summary: "Search flights on Kiwi.com.",
	Unit:    unit,
	Bare:    "flights",
	Example: flight.Example,
	Check:   (*Request).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
		rows, _, err := ask(ctx, call, q)
		if err != nil {
			return nil, err
		}
		res, err := fares.Result(call, q, fares.List{Rows: rows})
		if err == nil && len(rows) >= filteredLimit && len(res.Flights) < fares.FewRows {
			call.Warn(bowmark.CodeIncomplete, "the filters left few of its cheapest %d rows; dearer ones may meet them", len(rows))
		}
		return res, err
	},

	AfterHosted: fares.AfterHosted,
})

// ask returns the rows, and the itineraries that they were made from.
func ask(ctx context.Context, call *bowmark.Call, q Request) ([]flight.Itinerary, []itinerary, error) {
	if err := fares.NeedOneRoute(q); err != nil {
		return nil, nil, err
	}
	res, err := call.Do(ctx, request(q))
	if err != nil {
		return nil, nil, err
	}
	listed, err := parse[itinerary](res, "Itineraries")
	if err != nil {
		return nil, nil, err
	}
	rows := make([]flight.Itinerary, len(listed))
	for i, it := range listed {
		rows[i], err = it.row(q)
		if err != nil {
			return nil, nil, err
		}
	}
	return rows, listed, nil
}
