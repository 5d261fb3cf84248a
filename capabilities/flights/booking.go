package flights

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/googleflights"
	"github.com/bowmark/bowmark/providers/kayak"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/kiwi"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach/fault"
)

// BookingRequest asks who sells an itinerary.
type BookingRequest struct {
	// Flight is a whole row of [Search].
	Flight Flight `json:"flight" doc:"a whole row of flights.search"`
	// Timeout is the site's budget: 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"the site's budget"`
}

type (
	// BookingResult lists the ways to buy an itinerary, cheapest first.
	BookingResult = flight.BookingResult
	// BookingOption is one seller's fare: its name, price and link.
	BookingOption = flight.BookingOption
)

// GetBookingOptions returns the sellers, fares and links for a row of [Search],
// from the cheapest of its sites that lists sellers. It buys nothing. A trip
// that is sold out is a not_found error.
func GetBookingOptions(ctx context.Context, req BookingRequest) (*BookingResult, error) {
	return bookingOptions.Call(ctx, req)
}

type askSellers = func(context.Context, flight.Itinerary) (*BookingResult, error)

var sellers = map[string]askSellers{
	"kayak":          brandSellers(kayak.Provider{}),
	"momondo":        brandSellers(kayak.Momondo()),
	"cheapflights":   brandSellers(kayak.Cheapflights()),
	"google_flights": googleflights.Provider{}.GetBookingOptions,
	"kiwi":           kiwi.Provider{}.GetBookingOptions,
}

func brandSellers(p kayak.Provider) askSellers {
	return func(ctx context.Context, row flight.Itinerary) (*BookingResult, error) {
		full, err := p.GetBookingOptions(ctx, row)
		if err != nil {
			return nil, err
		}
		res := new(BookingResult)
		for _, o := range full.Options {
			res.Options = append(res.Options, o.BookingOption)
		}
		return res, nil
	}
}

var bookingOptions = bowmark.Define(bowmark.Def[BookingRequest, BookingResult]{
	Path:     "flights.getBookingOptions",
	Summary:  "List the sellers, fares and booking links for one row of flights.search.",
	Keywords: bookingOptionsKeywords,
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "flight", Field: "flight"}, {Name: "opts", Fields: []string{"timeoutMs"}}},
	Example: func(today bowmark.Date) BookingRequest {
		return BookingRequest{Flight: exampleFlight("kayak", flight.ExampleRow(today))}
	},
	Check: func(r *BookingRequest, _ time.Time) error {
		if r.Flight.Site == "" {
			return fault.Argument("flight", "names no site; pass a whole row of flights.search, not its id")
		}
		return fanout.CheckBudget(r.Timeout)
	},
	Run: runBooking,
})

func runBooking(ctx context.Context, call *bowmark.Call, req BookingRequest) (*BookingResult, error) {
	f := req.Flight
	offers := slices.Concat([]Offer{{Site: f.Site, ID: f.ID, URL: f.URL}}, f.Offers)
	i := slices.IndexFunc(offers, func(o Offer) bool { return sellers[o.Site] != nil })
	if i < 0 {
		return nil, fault.New(fault.Unsupported, "the site %.40q lists no sellers; book at the row's url", f.Site)
	}
	offer := offers[i]
	site := []fanout.Site[flight.Itinerary, BookingResult]{{Name: offer.Site, Ask: sellers[offer.Site]}}
	row := flight.Itinerary{ID: offer.ID, URL: offer.URL, TripType: f.TripType, Legs: f.Legs, Query: f.Query}
	outcome, err := fanout.First(ctx, site, row, req.Timeout)
	if err != nil {
		return nil, err
	}
	if others := slices.DeleteFunc(slices.Clone(f.Sites), func(s string) bool { return s == offer.Site }); len(others) > 0 {
		call.Warn(bowmark.CodeCaveat, "these are the sellers on %s; the row's offers link to those on %s", offer.Site, strings.Join(others, ", "))
	}
	return &BookingResult{Options: outcome.Answers[0].Res.Options, Warnings: outcome.Warnings}, nil
}
