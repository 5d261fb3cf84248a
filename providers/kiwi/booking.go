package kiwi

import (
	"context"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

// GetBookingOptions searches again for a row of [Provider.Search], and returns
// its fares. A row that is no longer offered is a not_found error.
func (Provider) GetBookingOptions(ctx context.Context, row flight.Itinerary) (*flight.BookingResult, error) {
	return bookingOptions.Call(ctx, row)
}

var bookingOptions = bowmark.Define(bowmark.Def[flight.Itinerary, flight.BookingResult]{
	Path:    "providers.kiwi.getBookingOptions",
	Summary: "List the fares and booking links for a row of Kiwi.com's flight search.",
	Unit:    unit,
	Args:    []bowmark.Arg{{Name: "flight"}},
	Bare:    "options",
	Example: flight.ExampleRow,
	Run: func(ctx context.Context, call *bowmark.Call, row flight.Itinerary) (*flight.BookingResult, error) {
		q, err := fares.QueryOf(row, call.Now())
		if err != nil {
			return nil, err
		}
		rows, listed, err := ask(ctx, call, q)
		if err != nil {
			return nil, err
		}
		i, err := fares.Find(rows, row)
		if err != nil {
			return nil, err
		}
		var options []flight.BookingOption
		for _, edge := range listed[i].BookingOptions.Edges {
			o := flight.BookingOption{Provider: unit.Title, Price: edge.Node.Price.Amount, Currency: q.Currency}
			fares.Link(&o, edge.Node.link(), q)
			options = append(options, o)
		}
		return fares.Options(call, q, options)
	},
})
