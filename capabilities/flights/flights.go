// Package flights searches several flight sites at once and merges their fares.
package flights

import (
	"context"
	"errors"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/internal/travel"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

// The parts that the sites share. Package flight documents their fields.
type (
	// Cabin is a class of travel.
	Cabin = flight.Cabin
	// Stops limits the stops in each direction.
	Stops = flight.Stops
	// TripType is the shape of a trip.
	TripType = flight.TripType
	// Leg is the journey in one direction: its airports, local times, duration,
	// stops and segments.
	Leg = flight.Leg
	// Segment is one flight: its carrier, number, airports, local times and
	// true instants.
	Segment = flight.Segment
	// Route is where and when one leg of a multi-city trip goes.
	Route = flight.Route
	// Bags counts the bags that a price covers, for the whole party.
	Bags = flight.Bags
	// Sort is an order of rows.
	Sort = flight.Sort
	// Source is a site of your own. It is given a checked query with its
	// defaults filled in, and its rows need only an ID, a price and legs. The
	// filters are applied to them. If a price leaves out some of the party, the row
	// must say so in NotPriced.
	Source = bowmark.Source[flight.Query, flight.Result]
)

// The values of [Cabin], [Stops], [TripType] and [Sort], and the alliances.
const (
	Economy  = flight.Economy
	Premium  = flight.Premium
	Business = flight.Business
	First    = flight.First

	AnyStops = flight.AnyStops
	Nonstop  = flight.Nonstop
	OneStop  = flight.OneStop // at most one

	OneWay    = flight.OneWay
	RoundTrip = flight.RoundTrip
	MultiCity = flight.MultiCity

	ByPrice     = flight.ByPrice
	ByDuration  = flight.ByDuration // of the first leg
	ByDeparture = flight.ByDeparture

	Oneworld     = flight.Oneworld
	SkyTeam      = flight.SkyTeam
	StarAlliance = flight.StarAlliance
)

// Result is the merged answer.
type Result struct {
	// Flights are in the request's order: by default cheapest first, then those
	// whose price leaves something out, then the unpriced. None means that the sites
	// which answered have none that meets the filters.
	Flights []Flight `json:"flights"`
	// Warnings name each site that was dropped and each answer known to be thin.
	Warnings []bowmark.Warning `json:"warnings"`
	// Pending names the sites that have yet to answer. Only [Stream] sets it.
	Pending []string `json:"-"`
}

// Search asks the sites at once and returns each itinerary once, at its lowest
// price. A site that fails or is late is left out and named in the warnings;
// only if none answers is that an error, all_failed. If ctx has a deadline, the
// rows that have arrived are returned shortly before it.
func Search(ctx context.Context, req Request) (*Result, error) { return search.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function {
	return []bowmark.Function{search, returns, sweep, explore, places, bookingOptions, flightStatus}
}

var unit = bowmark.Unit{
	Title:   "Flights",
	Summary: "Fares from several flight sites at once.",
	Sites:   fanout.Names(sites),
	Hosted:  true,
}

// localUnit is for the functions that hosted Bowmark lacks. A hosted client runs them here.
var localUnit = bowmark.Unit{Title: unit.Title, Summary: unit.Summary, Sites: unit.Sites}

var searchArgs = []bowmark.Arg{{Name: "query"}, {Name: "opts", Fields: []string{"timeoutMs", "currentHost", "sites"}}}

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "flights.search",
	Summary:  "Search flights on several sites, for a family with bags and filters too; one row for each itinerary, cheapest first.",
	Keywords: searchKeywords,
	Unit:     unit,
	Args:     searchArgs,
	Example:  example,
	Check:    (*Request).check,
	Run:      runSearch,

	AfterHosted: afterHosted,
})

func example(today bowmark.Date) Request {
	q := flight.Example(today)
	return Request{From: q.From, To: q.To, Depart: q.Depart}
}

func runSearch(ctx context.Context, _ *bowmark.Call, req Request) (*Result, error) {
	chosen, err := fanout.Choose("search", sites, req.Sites, req.Sources)
	if err != nil {
		return nil, err
	}
	m := merger{req.checked, req.typed, req.CurrentHost, travel.NewRates(req.checked.Currency, req.Convert)}
	var progress func(fanout.Outcome[flight.Result])
	if req.progress != nil {
		progress = func(o fanout.Outcome[flight.Result]) { req.progress(m.merge(ctx, o)) }
	}
	outcome, err := fanout.Watch(ctx, chosen, req.checked, req.Timeout, progress)
	if err != nil {
		return nil, err
	}
	completeReturns(ctx, req, &outcome)
	res := m.merge(ctx, outcome)
	if errors.Is(ctx.Err(), context.Canceled) {
		return nil, ctx.Err()
	}
	return res, nil
}
