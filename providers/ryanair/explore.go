package ryanair

import (
	"context"
	"math"
	"net/url"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

// Explore returns the cheapest fare to each airport that Ryanair flies to from a place.
func (Provider) Explore(ctx context.Context, req flight.ExploreQuery) (*flight.ExploreResult, error) {
	return explore.Call(ctx, req)
}

var explore = bowmark.Define(bowmark.Def[flight.ExploreQuery, flight.ExploreResult]{
	Path:     "providers.ryanair.explore",
	Summary:  "List Ryanair's cheapest destinations from a place.",
	Keywords: []string{"fly anywhere"},
	Unit:     bowmark.Unit{Title: unit.Title, Summary: unit.Summary, Evidence: "captures of 2026-06", Rung: unit.Rung},
	Bare:     "destinations",
	Example:  flight.ExploreExample,
	Check:    (*flight.ExploreQuery).Check,
	Run:      runExplore,
})

func runExplore(ctx context.Context, call *bowmark.Call, e flight.ExploreQuery) (*flight.ExploreResult, error) {
	q := e.Query()
	ask := func(ctx context.Context, from, _ string) (list kit.List[flight.Destination], err error) {
		listed, err := find(ctx, call, exploreParams(e, from))
		for _, f := range listed {
			list.Add(f.destination(q, e.MaxNights > 0))
		}
		return list, err
	}
	list, err := fares.EachPair(ctx, call, flight.Airports(e.From), []string{"anywhere"}, maxPairs, ask)
	if err != nil {
		return nil, err
	}
	if len(list.Rows) > 0 {
		fares.WarnMultiplied(call, q)
	}
	return fares.Destinations(call, e, list)
}

func exploreParams(e flight.ExploreQuery, from string) url.Values {
	params := url.Values{"departureAirportIataCode": {from}, "currency": {e.Currency}}
	setDays(params, "outbound", e.Depart, e.Until)
	if e.MaxNights > 0 {
		setDays(params, "inbound", e.Depart.AddDays(e.MinNights), e.Until.AddDays(e.MaxNights))
		params.Set("durationFrom", strconv.Itoa(e.MinNights))
		params.Set("durationTo", strconv.Itoa(e.MaxNights))
	}
	if !e.MaxPrice.IsZero() {
		adults, _ := fares.Fares(e.Query())
		params.Set("priceValueTo", strconv.Itoa(int(math.Ceil(e.MaxPrice.Float64()/float64(adults)))))
	}
	return params
}

func (f fare) destination(q Request, roundTrip bool) (d flight.Destination, ok bool) {
	row, ok := f.row(q, roundTrip)
	if !ok || row.Price == nil {
		return d, false
	}
	out, to := row.Legs[0], f.Outbound.ArrivalAirport
	d = flight.Destination{
		From: out.From, To: out.To, City: to.City.Name, Country: to.CountryName, CountryCode: strings.ToUpper(to.City.CountryCode),
		Price: *row.Price, Currency: row.Currency, NotPriced: row.NotPriced, Depart: out.Depart,
	}
	if roundTrip {
		d.Return = row.Legs[1].Depart
		d.Nights = d.Return.Date().DaysSince(d.Depart.Date())
	}
	return d, true
}
