package flights

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/currency"
	"github.com/bowmark/bowmark/capabilities/internal/travel"
	"github.com/bowmark/bowmark/internal/sitekit/airports"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/kiwi"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/providers/rows/values"
	"github.com/bowmark/bowmark/providers/ryanair"
)

// ExploreRequest asks where one can fly cheaply. From and Depart are required.
// The fields that [Request] has too mean the same.
type ExploreRequest struct {
	From string `json:"from" doc:"city, airport or IATA code; several with commas"`
	// Depart is the first day of departure, and Until the last: by default the same.
	Depart bowmark.Date `json:"depart"`
	Until  bowmark.Date `json:"until,omitempty" doc:"the last day of departure"`
	// MinNights and MaxNights make it a round trip, with a stay of that length.
	// MinNights alone is an exact length, and MaxNights alone counts from 1.
	MinNights int `json:"minNights,omitempty" doc:"makes it a round trip"`
	MaxNights int `json:"maxNights,omitempty"`

	Passengers int            `json:"passengers,omitempty" doc:"adults, 1 to 9; prices are for the whole party"`
	ChildAges  []int          `json:"childAges,omitempty" doc:"2 to 17, one for each child"`
	LapInfants int            `json:"lapInfants,omitempty"`
	Stops      Stops          `json:"stops,omitempty" enum:"any,nonstop,1"`
	MaxPrice   bowmark.Amount `json:"maxPrice,omitzero"`
	Currency   string         `json:"currency,omitempty" doc:"ISO 4217 code, USD by default"`
	Convert    bool           `json:"convert,omitempty" doc:"rank other currencies at the day's rate"`

	// Sites chooses between kiwi and ryanair. Both are asked by default.
	Sites   []string      `json:"sites,omitempty" doc:"by default kiwi, ryanair"`
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"each site's budget"`
}

// ExploreResult has one row for each city, cheapest first.
type ExploreResult struct {
	Destinations []Destination     `json:"destinations"`
	Warnings     []bowmark.Warning `json:"warnings"`
}

// Destination is the cheapest trip to one city. It names no flights: give its
// airports and dates to [Search] for those.
type Destination struct {
	flight.Destination
	// Site has the lowest price, of Sites that fly there.
	Site  string   `json:"site"`
	Sites []string `json:"sites"`
	// Converted is as in [Flight].
	Converted *currency.Converted `json:"converted,omitempty"`
}

// Explore returns the cheapest destinations from a place. Sites fail as they do
// in [Search].
func Explore(ctx context.Context, req ExploreRequest) (*ExploreResult, error) {
	return explore.Call(ctx, req)
}

type exploreSite = fanout.Site[flight.ExploreQuery, flight.ExploreResult]

var exploreSites = []exploreSite{{Name: "kiwi", Ask: kiwi.Provider{}.Explore}, {Name: "ryanair", Ask: ryanair.Provider{}.Explore}}

var explore = bowmark.Define(bowmark.Def[ExploreRequest, ExploreResult]{
	Path:     "flights.explore",
	Summary:  "List the cheapest destinations to fly to from a place, over a range of days; one row for each city.",
	Keywords: exploreKeywords,
	Unit:     bowmark.Unit{Title: unit.Title, Summary: unit.Summary, Sites: fanout.Names(exploreSites)},
	Args:     []bowmark.Arg{{Name: "query"}, {Name: "opts", Fields: []string{"timeoutMs", "sites"}}},
	Example: func(today bowmark.Date) ExploreRequest {
		e := flight.ExploreExample(today)
		return ExploreRequest{From: e.From, Depart: e.Depart, Until: e.Until, Currency: e.Currency}
	},
	Check: func(r *ExploreRequest, now time.Time) error {
		_, _, err := r.plan(now)
		return err
	},
	Run: runExplore,
})

// plan checks r, and returns what to ask and whom.
func (r *ExploreRequest) plan(now time.Time) (flight.ExploreQuery, []exploreSite, error) {
	e := flight.ExploreQuery{
		From: r.From, Depart: r.Depart, Until: r.Until, MinNights: r.MinNights, MaxNights: r.MaxNights,
		Passengers: r.Passengers, ChildAges: values.Of(r.ChildAges...), LapInfants: r.LapInfants,
		Stops: r.Stops, MaxPrice: r.MaxPrice, Currency: r.Currency,
	}
	chosen, err := fanout.Choose("explore", exploreSites, r.Sites, nil)
	err = cmp.Or(e.Check(now), fanout.CheckBudget(r.Timeout), err)
	return e, chosen, err
}

// ranked returns the row with the price that it is ranked by.
func (d Destination) ranked() flight.Destination {
	if d.Converted != nil {
		d.Price, d.Currency = d.Converted.Price, d.Converted.Currency
	}
	return d.Destination
}

func runExplore(ctx context.Context, call *bowmark.Call, req ExploreRequest) (*ExploreResult, error) {
	e, chosen, err := req.plan(call.Now())
	if err != nil {
		return nil, err
	}
	outcome, err := fanout.All(ctx, chosen, e, req.Timeout)
	if err != nil {
		return nil, err
	}
	res := &ExploreResult{Warnings: withCodeWarnings(outcome.Warnings, []string{e.From}, []string{req.From})}
	rates := travel.NewRates(e.Currency, req.Convert)
	price := func(d flight.Destination) (*bowmark.Amount, string) { return &d.Price, d.Currency }
	var all []Destination
	for _, a := range outcome.Answers {
		var kept []flight.Destination
		for _, row := range a.Res.Destinations {
			d := Destination{Destination: row, Site: a.Site, Converted: rates.Convert(ctx, &row.Price, row.Currency)}
			if d.Converted == nil || e.MaxPrice.IsZero() || d.Converted.Price.Compare(e.MaxPrice) <= 0 {
				all, kept = append(all, d), append(kept, d.ranked())
			}
		}
		before := kit.OtherCurrency(a.Site, e.Currency, a.Res.Destinations, price)
		res.Warnings = travel.Replace(res.Warnings, before, kit.OtherCurrency(a.Site, e.Currency, kept, price))
	}
	res.Warnings = append(res.Warnings, rates.Warnings()...)

	slices.SortStableFunc(all, func(a, b Destination) int { return e.Compare(a.ranked(), b.ranked()) })
	place := map[string]int{}
	for _, d := range all {
		city := airports.CityKey(d.To)
		i, seen := place[city]
		if !seen {
			i, place[city], res.Destinations = len(res.Destinations), len(res.Destinations), append(res.Destinations, d)
		}
		if best := &res.Destinations[i]; !slices.Contains(best.Sites, d.Site) {
			best.Sites = append(best.Sites, d.Site)
		}
	}
	return res, nil
}
