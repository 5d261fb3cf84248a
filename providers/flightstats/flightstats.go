// Package flightstats gives the status of any airline's flights, from three
// days ago to three days ahead.
package flightstats

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	// Request names a flight or a route.
	Request = flight.StatusQuery
	// Result holds the flights. The site tells nothing of boarding, wifi or power.
	Result = flight.StatusResult
)

// Provider is FlightStats. Use providers.FlightStats.
type Provider struct{}

// GetFlightStatus returns the flights that fit req. If the site has none for a
// date that it does not cover, that is an error.
func (Provider) GetFlightStatus(ctx context.Context, req Request) (*Result, error) {
	return status.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{status} }

const (
	site = "https://www.flightstats.com/v2"
	// windowDays is how far from today the site has flights.
	windowDays = 3
)

var status = bowmark.Define(bowmark.Def[Request, Result]{
	Path:    "providers.flightstats.getFlightStatus",
	Summary: "Get the status of a flight, or of a route's flights, from FlightStats.",
	Unit: bowmark.Unit{
		Title:    "FlightStats",
		Summary:  "A flight tracker for every airline.",
		Evidence: "captures of 2022-08 and 2025-06 (scheduled and landed flights); routes are experimental: no capture",
		Rung:     reach.RungHTTP,
		Hosted:   true,
	},
	Example: func(today bowmark.Date) Request { return Request{FlightNumber: "AA100", Date: today} },
	Check:   (*Request).Check,
	Run:     run,
})

func run(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	carrier, err := carrierOf(q)
	if err != nil {
		return nil, err
	}
	var found []flight.Status
	if _, number := q.Flight(); number != "" {
		found, err = lookUp(ctx, call, flightID{carrier, number}, q.Date)
	} else {
		found, err = route(ctx, call, q, carrier)
	}
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		if err := checkWindow(call, q.Date); err != nil {
			return nil, err
		}
	}

	res := &Result{Date: q.Date, FlightNumber: kit.Optional(q.FlightNumber), Origin: kit.Optional(q.Origin),
		Destination: kit.Optional(q.Destination)}
	for _, f := range found {
		from, to := f.Departure.AirportCode, f.Arrival.AirportCode
		if serves(q.Origin, from) && serves(q.Destination, to) {
			res.Flights = append(res.Flights, f)
		} else {
			call.Warn(bowmark.CodeCaveat, "%s%s is left out: the one leg that the site shows for it is %s to %s", f.AirlineCode, f.FlightNumber,
				from, to)
		}
	}
	slices.SortStableFunc(res.Flights, func(a, b flight.Status) int { return a.Departure.ScheduledTime.Compare(*b.Departure.ScheduledTime) })
	return res, nil
}

func serves(asked, airport string) bool {
	return asked == "" || slices.Contains(flight.Airports(asked), airport)
}

// checkWindow judges an empty answer, which the site also gives for a date that
// it does not cover.
func checkWindow(call *bowmark.Call, date bowmark.Date) error {
	today := bowmark.DateOf(call.Now().In(time.UTC))
	covered := fmt.Sprintf("FlightStats covers only %d days either side of today", windowDays)
	switch days := max(date.DaysSince(today), today.DaysSince(date)); {
	case days > windowDays:
		return fault.Argument("date", "%s, so it cannot tell whether there is such a flight on %s; give %s to %s", covered, date,
			today.AddDays(-windowDays), today.AddDays(windowDays))
	case days == windowDays:
		call.Warn(bowmark.CodeCaveat, "%s, and by its own clock %s may be outside that", covered, date)
	}
	return nil
}
