package kiwi

import (
	"context"
	"fmt"
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

// Explore returns the cheapest trip to each of some 100 cities.
func (Provider) Explore(ctx context.Context, req flight.ExploreQuery) (*flight.ExploreResult, error) {
	return explore.Call(ctx, req)
}

var explore = bowmark.Define(bowmark.Def[flight.ExploreQuery, flight.ExploreResult]{
	Path:     "providers.kiwi.explore",
	Summary:  "List Kiwi.com's cheapest destinations from a place.",
	Keywords: []string{"fly anywhere"},
	Unit:     bowmark.Unit{Title: unit.Title, Summary: unit.Summary, Evidence: "captures of 2026-11", Rung: unit.Rung},
	Bare:     "destinations",
	Example:  flight.ExploreExample,
	Check:    (*flight.ExploreQuery).Check,
	Run:      runExplore,
})

const (
	cityText = `... on OnePerCityItineraries { itineraries { ... on %s { price { amount } departureDate %s
 source { station { code } } destination { station { code city { name } country { code name } } } } } }`
	cityLimit = 100
)

type cityItinerary struct {
	Price                     struct{ Amount *bowmark.Amount }
	DepartureDate, ReturnDate string
	NightsCount               int
	Source, Destination       struct {
		Station struct {
			Code          string
			City, Country struct{ Code, Name string }
		}
	}
}

func runExplore(ctx context.Context, call *bowmark.Call, e flight.ExploreQuery) (*flight.ExploreResult, error) {
	q := e.Query()
	itinerary := object{"source": place(e.From), "outboundDepartureDate": days(e.Depart, e.Until)}
	op := operation{"OnewayOnePerCityItineraries", "SearchOnewayInput", fmt.Sprintf(cityText, "OnewayOnePerCityItinerary", "")}
	if e.MaxNights > 0 {
		itinerary["nightsCount"] = span(e.MinNights, e.MaxNights)
		op = operation{"ReturnOnePerCityItineraries", "SearchReturnInput",
			fmt.Sprintf(cityText, "ReturnOnePerCityItinerary", "returnDate nightsCount")}
	}
	res, err := call.Do(ctx, op.request(q, itinerary, filter(q, cityLimit)))
	if err != nil {
		return nil, err
	}
	listed, err := parse[cityItinerary](res, "OnePerCityItineraries")
	if err != nil {
		return nil, err
	}
	var list kit.List[flight.Destination]
	for _, it := range listed {
		to := it.Destination.Station
		d := flight.Destination{
			From: it.Source.Station.Code, To: to.Code, City: to.City.Name, Country: to.Country.Name, CountryCode: to.Country.Code,
			Price: kit.Value(it.Price.Amount), Currency: e.Currency, Nights: it.NightsCount,
		}
		var departs, returns bool
		d.Depart, departs = flight.ParseLocalTime(it.DepartureDate)
		d.Return, returns = flight.ParseLocalTime(it.ReturnDate)
		if returns && d.Nights == 0 {
			d.Nights = d.Return.Date().DaysSince(d.Depart.Date())
		}
		list.Add(d, departs && returns == (e.MaxNights > 0) && !d.Price.IsZero() && !slices.Contains([]string{d.From, d.To}, ""))
	}
	return fares.Destinations(call, e, list)
}
