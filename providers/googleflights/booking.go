package googleflights

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach/fault"
)

// GetBookingOptions returns the sellers of a row of [Provider.Search]. For a
// round trip it chooses the cheapest return, and names it in a warning. It needs
// a browser. A row that is no longer offered is a not_found error.
func (Provider) GetBookingOptions(ctx context.Context, row flight.Itinerary) (*flight.BookingResult, error) {
	return bookingOptions.Call(ctx, row)
}

var bookingOptions = bowmark.Define(bowmark.Def[flight.Itinerary, flight.BookingResult]{
	Path:    "providers.google_flights.getBookingOptions",
	Summary: "List the sellers, fares and booking links for a row of Google Flights' search.",
	Unit:    inBrowser("experimental: the answer was captured in 2026-05, but not the page that asks for it"),
	Args:    []bowmark.Arg{{Name: "flight"}},
	Bare:    "options",
	Example: flight.ExampleRow,
	Run:     runBooking,
})

func runBooking(ctx context.Context, call *bowmark.Call, row flight.Itinerary) (*flight.BookingResult, error) {
	q, err := fares.QueryOf(row, call.Now())
	if err != nil {
		return nil, err
	}
	legs := row.Legs
	if len(legs) == 0 || len(legs[0].Segments) == 0 {
		return nil, fault.Argument("flight", "lacks its legs; pass the whole row, as the search returned it")
	}
	if q.Return != "" && len(legs) == 1 {
		if legs, err = cheapestTrip(ctx, call, q, row); err != nil {
			return nil, err
		}
	}
	all, err := listen(ctx, call, bookingURL(q, legs...), "", "GetBookingResults")
	if err != nil {
		return nil, err
	}
	options, err := parseBooking(all, q)
	if err != nil {
		return nil, err
	}
	return fares.Options(call, q, options)
}

// cheapestTrip returns the row's outbound with its cheapest return.
func cheapestTrip(ctx context.Context, call *bowmark.Call, q Request, row flight.Itinerary) ([]flight.Leg, error) {
	list, err := wholeTrips(ctx, call, q, row)
	if err != nil {
		return nil, err
	}
	q.Sort = flight.ByPrice
	rows := q.Result(list.Rows).Flights
	if len(rows) == 0 {
		return nil, fares.SoldOut()
	}
	back := rows[0].Legs[1]
	var numbers []string
	for _, s := range back.Segments {
		numbers = append(numbers, s.Carrier+s.Number)
	}
	call.Warn(bowmark.CodeCaveat, "the row names no return, so these fares are with the cheapest: %s, leaving %s at %s",
		strings.Join(numbers, " and "), back.From, back.Depart)
	return rows[0].Legs, nil
}

// parseBooking reads the last frame that has options. Earlier ones only repeat
// the itinerary.
func parseBooking(frames []string, q Request) (options []flight.BookingOption, err error) {
	answered := false
	for _, frame := range slices.Backward(frames) {
		body := gjson.Get(frame, "1")
		listed := body.Get("0")
		answered = answered || (body.IsArray() && (listed.IsArray() || listed.Type == gjson.Null))
		each(listed, func(o gjson.Result) { options = append(options, readOption(o, q)) })
		if len(options) == 0 {
			continue
		}
		if !slices.ContainsFunc(options, func(o flight.BookingOption) bool { return o.Provider != "" }) {
			return nil, fault.Changed("no booking option names its seller")
		}
		return options, nil
	}
	if !answered {
		return nil, fault.Changed("no list of booking options")
	}
	return nil, nil
}

func readOption(element gjson.Result, q Request) flight.BookingOption {
	var o [22]gjson.Result
	spread(element, o[:])
	var sellers []string
	each(o[1], func(seller gjson.Result) { sellers = append(sellers, text(seller.Get("1"))) })
	option := flight.BookingOption{Provider: strings.Join(sellers, " + "), FareType: text(o[21].Get("3"))}
	option.Price, option.Currency = readPrice(o[7])

	// The link is a form. What stands before it is only text to show.
	link, fields := text(o[5].Get("2.0")), url.Values{}
	each(o[5].Get("2.1"), func(f gjson.Result) { fields.Add(f.Get("0").Str, f.Get("1").Str) })
	if len(fields) > 0 {
		link += "?" + fields.Encode()
	}
	fares.Link(&option, link, q)
	return option
}
