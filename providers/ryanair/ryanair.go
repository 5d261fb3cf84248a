// Package ryanair asks Ryanair's fare finder, which gives the cheapest fare of
// a route and day, not the timetable.
package ryanair

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
)

type (
	// Request is the query. Ryanair takes airports, not metro codes, and has only economy.
	Request = flight.Query
	// Result usually holds one itinerary, or none for a route that Ryanair does
	// not fly. The site gives no durations.
	Result = flight.Result
)

// Provider is Ryanair. Use providers.Ryanair.
type Provider struct{}

// Search returns the day's cheapest fare, which includes no bag.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search} }

const (
	site     = "https://www.ryanair.com"
	endpoint = "https://services-api.ryanair.com/farfnd/v4/"
)

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:    "providers.ryanair.search",
	Summary: "Find Ryanair's cheapest fare for a route and day.",
	Unit: bowmark.Unit{
		Title:    "Ryanair",
		Summary:  "A low-cost airline in Europe and North Africa.",
		Evidence: "captures of 2026-06 and 2026-09",
		Rung:     reach.RungHTTP,
		Hosted:   true,
	},
	Bare: "flights",
	Example: func(today bowmark.Date) Request {
		return Request{From: "DUB", To: "STN", Depart: today.AddDays(30), Currency: "EUR"}
	},
	Check: (*Request).Check,
	Run:   run,
})

func run(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	if err := fares.NeedEconomy(q); err != nil {
		return nil, err
	}
	if err := q.NeedAirports(); err != nil {
		return nil, err
	}
	res, err := call.Do(ctx, request(q))
	if err != nil && res != nil && res.Status == http.StatusForbidden && res.Wall == nil {
		// A first call is sometimes refused for want of the front page's cookies.
		if _, failed := call.Do(ctx, reach.Request{URL: site + "/"}); failed == nil {
			res, err = call.Do(ctx, request(q))
		}
	}
	if err != nil {
		return nil, err
	}
	list, cut, err := parse(res, q)
	if err != nil {
		return nil, err
	}
	if cut {
		call.Warn(bowmark.CodeIncomplete, "it has more fares than it listed")
	}
	if len(list.Rows) > 0 {
		fares.WarnMultiplied(call, q)
	}
	return fares.Result(call, q, list)
}

func request(q Request) reach.Request {
	path, query := "oneWayFares", url.Values{
		"departureAirportIataCode": {q.From}, "arrivalAirportIataCode": {q.To}, "currency": {q.Currency},
		"outboundDepartureDateFrom": {string(q.Depart)}, "outboundDepartureDateTo": {string(q.Depart)},
	}
	if q.Return != "" {
		path = "roundTripFares"
		query.Set("inboundDepartureDateFrom", string(q.Return))
		query.Set("inboundDepartureDateTo", string(q.Return))
	}
	return reach.Request{URL: endpoint + path + "?" + query.Encode(), Header: http.Header{"Accept": {"application/json"}}}
}

// pageURL returns the page on which legs are chosen. The answer has no link.
func pageURL(legs []flight.Leg, adults int) string {
	query := url.Values{
		"adults": {strconv.Itoa(adults)}, "originIata": {legs[0].From}, "destinationIata": {legs[0].To},
		"dateOut": {string(legs[0].Depart.Date())}, "isReturn": {strconv.FormatBool(len(legs) > 1)},
	}
	if len(legs) > 1 {
		query.Set("dateIn", string(legs[1].Depart.Date()))
	}
	return site + "/gb/en/trip/flights/select?" + query.Encode()
}
