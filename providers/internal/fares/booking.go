package fares

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/checkout"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach/fault"
)

// QueryOf returns the search that gave row, which a site needs in order to find
// the row again.
func QueryOf(row flight.Itinerary, now time.Time) (flight.Query, error) {
	q := row.Query
	if q == (flight.Query{}) {
		return q, fault.Argument("flight", `lacks its "query"; pass the whole row, as the search returned it`)
	}
	err := q.Check(now)
	return q, err
}

// Find returns the index of the row that has want's ID, or else its flights. It
// is a not_found error if there is none.
func Find(rows []flight.Itinerary, want flight.Itinerary) (int, error) {
	i := slices.IndexFunc(rows, func(row flight.Itinerary) bool { return row.ID != "" && row.ID == want.ID })
	if i < 0 {
		i = slices.IndexFunc(rows, func(row flight.Itinerary) bool { return slices.EqualFunc(row.Legs, want.Legs, SameFlights) })
	}
	if i < 0 {
		return 0, SoldOut()
	}
	return i, nil
}

// SameFlights reports whether two legs have the same flights on the same days.
func SameFlights(a, b flight.Leg) bool {
	return slices.EqualFunc(a.Segments, b.Segments, func(a, b flight.Segment) bool {
		return a.Carrier == b.Carrier && strings.TrimLeft(a.Number, "0") == strings.TrimLeft(b.Number, "0") && a.Depart.Date() == b.Depart.Date()
	})
}

// SoldOut is the error for an itinerary that a site has no fare for.
func SoldOut() error {
	return fault.New(fault.NotFound,
		"the itinerary is no longer offered: it is sold out, or its price has risen out of the results; search again")
}

// Link gives o its deep link, and the checkout that goes with it. A link that is
// not to a web page gives neither.
func Link(o *flight.BookingOption, link string, q flight.Query) {
	u, err := url.Parse(link)
	if err != nil || u.Host == "" || (u.Scheme != "https" && u.Scheme != "http") {
		return
	}
	item := checkout.Item{Title: q.From + " to " + q.To + ", " + string(q.TripType()), Quantity: 1}
	if o.FareType != "" {
		item.Variant = new(o.FareType)
	}
	if o.Price != nil {
		item.UnitPrice, item.LineTotal = new(o.Price.String()), new(o.Price.String())
	}
	o.DeepLink, o.Checkout = &link, &checkout.Link{
		Status: "ready_to_checkout", URL: link, URLKind: "carries_items",
		Account: checkout.Account{Site: cmp.Or(o.Provider, u.Host), Hint: "The seller asks for the travellers and the payment."},
		Summary: checkout.Summary{
			Items: []checkout.Item{item}, Total: item.LineTotal, Currency: o.Currency,
			Dates: &checkout.Dates{Start: q.Depart, End: q.Return}, Guests: q.Seats() + q.LapInfants,
		},
	}
}

// Rank sorts a site's options, and warns of what they do not say. No options
// are an error. plain returns the part of an option that all sites have.
func Rank[O any](call *bowmark.Call, q flight.Query, options []O, plain func(O) flight.BookingOption) error {
	if len(options) == 0 {
		return SoldOut()
	}
	slices.SortStableFunc(options, func(x, y O) int {
		a, b := plain(x), plain(y)
		return bowmark.ComparePrices(q.Currency, a.Price, a.Currency, b.Price, b.Currency)
	})
	missing := map[string]bool{}
	for _, option := range options {
		o := plain(option)
		for field, lacks := range map[string]bool{"provider": o.Provider == "", "fareType": o.FareType == "", "price": o.Price == nil,
			"deepLink": o.DeepLink == nil} {
			if lacks {
				missing[field] = true
			}
		}
	}
	if len(missing) > 0 {
		call.Warn(bowmark.CodeCaveat, "not reported for every option: %s", strings.Join(slices.Sorted(maps.Keys(missing)), ", "))
	}
	WarnCurrency(call, q, options, func(o O) (*bowmark.Amount, string) { return plain(o).Price, plain(o).Currency })
	return nil
}

// Options is [Rank] for a site whose options have nothing of their own.
func Options(call *bowmark.Call, q flight.Query, options []flight.BookingOption) (*flight.BookingResult, error) {
	if err := Rank(call, q, options, func(o flight.BookingOption) flight.BookingOption { return o }); err != nil {
		return nil, err
	}
	return &flight.BookingResult{Options: options}, nil
}
