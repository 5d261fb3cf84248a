// Package ryanair asks Ryanair's fare finder, which gives the cheapest fare of
// a route and day, not the timetable.
package ryanair

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
)

type (
	// Request is the query. Ryanair has only economy, and prices only adults. It is
	// asked for each pair of airports.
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
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search, explore} }

const (
	site     = "https://www.ryanair.com"
	endpoint = "https://services-api.ryanair.com/farfnd/v4/"
)

var unit = bowmark.Unit{
	Title:    "Ryanair",
	Summary:  "A low-cost airline in Europe and North Africa.",
	Evidence: "captures of 2026-06 and 2026-09",
	Rung:     reach.RungHTTP,
	Hosted:   true,
}

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:    "providers.ryanair.search",
	Summary: "Find Ryanair's cheapest fare for a route and day.",
	Unit:    unit,
	Bare:    "flights",
	Example: func(today bowmark.Date) Request {
		return Request{From: "DUB", To: "STN", Depart: today.AddDays(30), Currency: "EUR"}
	},
	Check: (*Request).Check,
	Run:   run,

	AfterHosted: fares.AfterHosted,
})

// maxPairs is enough for London to Paris.
const maxPairs = 24

func run(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	if err := cmp.Or(fares.NeedEconomy(q), fares.NeedOneRoute(q)); err != nil {
		return nil, err
	}
	ask := func(ctx context.Context, from, to string) (list fares.List, err error) {
		found, err := find(ctx, call, searchParams(q, from, to))
		for _, f := range found {
			list.Add(f.row(q, q.Return != ""))
		}
		return list, err
	}
	list, err := fares.EachPair(ctx, call, flight.Airports(q.From), flight.Airports(q.To), maxPairs, ask)
	if err != nil {
		return nil, err
	}
	listed := len(list.Rows) > 0
	if listed {
		fares.WarnMultiplied(call, q)
	}
	res, err := fares.Result(call, q, list)
	if err == nil && listed && len(res.Flights) == 0 && (q.ArriveAfter+q.ArriveBefore+q.ReturnArriveAfter+q.ReturnArriveBefore) != "" {
		call.Warn(bowmark.CodeIncomplete, "it gives only the day's cheapest fare, which the filters left out; a dearer flight may meet them")
	}
	return res, err
}

func searchParams(q Request, from, to string) url.Values {
	params := url.Values{"departureAirportIataCode": {from}, "arrivalAirportIataCode": {to}, "currency": {q.Currency}}
	for i, route := range q.Routes() {
		leg := []string{"outbound", "inbound"}[i]
		setDays(params, leg, route.Date, route.Date)
		if w, _ := q.Windows(i); !w.AllDay() {
			params.Set(leg+"DepartureTimeFrom", fmt.Sprintf("%02d:%02d", w.From/60, w.From%60))
			params.Set(leg+"DepartureTimeTo", fmt.Sprintf("%02d:%02d", w.To/60, w.To%60))
		}
	}
	return params
}

func setDays(params url.Values, leg string, first, last bowmark.Date) {
	params.Set(leg+"DepartureDateFrom", string(first))
	params.Set(leg+"DepartureDateTo", string(last))
}

// find asks the fare finder, for round trips if params has a return's dates.
func find(ctx context.Context, call *bowmark.Call, params url.Values) ([]fare, error) {
	path := "oneWayFares"
	if params.Has("inboundDepartureDateFrom") {
		path = "roundTripFares"
	}
	req := reach.Request{URL: endpoint + path + "?" + params.Encode(), Header: http.Header{"Accept": {"application/json"}}}
	res, err := call.Do(ctx, req)
	if err != nil && res != nil && res.Status == http.StatusForbidden && res.Wall == nil {
		// A first call is sometimes refused for want of the front page's cookies.
		if _, failed := call.Do(ctx, reach.Request{URL: site + "/"}); failed == nil {
			res, err = call.Do(ctx, req)
		}
	}
	if err != nil {
		return nil, err
	}
	a, err := parse(res)
	if a.NextPage != nil {
		call.Warn(bowmark.CodeIncomplete, "it has more fares than it listed")
	}
	return a.Fares, err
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
