// Package trivago searches hotels through the MCP server that trivago publishes
// for programs.
package trivago

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/hotel"
	"github.com/bowmark/bowmark/reach"
)

type (
	// Request is the query.
	Request = hotel.Query
	// Result holds the 25 or so properties that the site picks.
	Result = hotel.Result
)

// Provider is trivago. Use providers.Trivago.
type Provider struct{}

// Search returns trivago's pick of properties, each with its best seller,
// cheapest first. The site does not say whether its prices include taxes.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search} }

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.trivago.search",
	Summary:  "Search hotels on trivago, with the best seller's price for the whole stay.",
	Keywords: []string{"accommodation", "compare hotel prices"},
	Unit: bowmark.Unit{
		Title:    "trivago",
		Summary:  "A hotel search site that compares many sellers.",
		Evidence: "a capture of about 2026-08",
		Terms:    "It publishes this endpoint for programs; no restriction on it is known.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: 300 * time.Millisecond, Burst: 6, Concurrent: 4}, // a search is three requests
		Hosted:   true,
	},
	Bare:    "hotels",
	Example: hotel.Example,
	Check:   (*Request).Check,
	Run:     run,
})

var airportCode = regexp.MustCompile(`^[A-Z]{3}$`)

func run(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	args := object{
		"query": q.Location, "arrival": q.CheckIn, "departure": q.CheckOut,
		"adults": q.Adults, "rooms": q.Rooms, "currency": q.Currency, "country": "US",
	}
	var ages []string
	for _, age := range q.ChildAges.Items() {
		ages = append(ages, strconv.Itoa(age))
	}
	if ages != nil {
		args["children"], args["children_ages"] = len(ages), strings.Join(ages, "-")
	}
	result, err := callTool(ctx, call, "trivago-accommodation-search", args)
	if err != nil {
		return nil, err
	}
	list, otherDates, err := parse(result, q)
	if err != nil {
		return nil, err
	}
	if otherDates != "" {
		call.Warn(bowmark.CodeNotApplied, "it priced the stay %s, not the one asked for", otherDates)
	}
	if airportCode.MatchString(q.Location) {
		call.Warn(bowmark.CodeCaveat, "it takes place names, and may not know %s as an airport; check each row's city", q.Location)
	}
	return q.Finish(call, list)
}
