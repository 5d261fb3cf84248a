// Package cars searches hire cars at an airport on Kayak and its sister brands.
// It needs a browser, and is experimental: no real answer has been seen.
package cars

import (
	"cmp"
	"context"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/internal/travel"
	"github.com/bowmark/bowmark/providers/kayak"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/rows/car"
)

// Source is a site of your own. It is given a checked query.
type Source = bowmark.Source[car.Query, car.Result]

// Request is a search. Pickup and the two dates are required.
type Request struct {
	// Pickup is an airport's IATA code.
	Pickup string `json:"pickup" doc:"IATA airport code"`
	// Dropoff is Pickup by default. The built-in sites refuse any other.
	Dropoff     string       `json:"dropoff,omitempty" doc:"the same as pickup by default; the sites refuse another"`
	PickupDate  bowmark.Date `json:"pickupDate"`
	DropoffDate bowmark.Date `json:"dropoffDate"`
	// PickupHour and DropoffHour are 0 to 23, and DriverAge is 18 to 99. The
	// built-in sites cannot be told them, and warn if one is set.
	PickupHour  *int `json:"pickupHour,omitempty" doc:"0 to 23; not applied, with a warning"`
	DropoffHour *int `json:"dropoffHour,omitempty" doc:"0 to 23; not applied, with a warning"`
	DriverAge   int  `json:"driverAge,omitempty" doc:"not applied, with a warning"`

	// Limit is the most rows to return: 50 by default, and at most.
	Limit int `json:"limit,omitempty" doc:"50 by default and at most"`
	// Sites chooses the sites by name: kayak, momondo and cheapflights (all three
	// by default), or one of Sources.
	Sites []string `json:"sites,omitempty" hosted:"no" doc:"by default kayak, momondo, cheapflights"`
	// Sources are sites of your own, asked along with the others.
	Sources []Source `json:"-"`
	// Timeout is each site's budget: 50 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"each site's budget"`
}

// Result is the merged answer.
type Result struct {
	// Cars are cheapest first, with the unpriced last. None means that the sites
	// which answered have none.
	Cars []Car `json:"cars"`
	// Warnings name each site that was dropped and each answer known to be thin.
	Warnings []bowmark.Warning `json:"warnings"`
}

// Search asks the sites at once and returns each car once, at its lowest price
// for the whole hire. A site that fails or is late is left out and named in the
// warnings; only if none answers is that an error, all_failed.
func Search(ctx context.Context, req Request) (*Result, error) { return search.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{search} }

// The brands are all asked, not kept as stand-ins: there is no other site to
// answer when one of them is walled or slow.
var sites = []fanout.Site[car.Query, car.Result]{
	{Name: "kayak", Ask: askBrand(kayak.Provider{})},
	{Name: "momondo", Ask: askBrand(kayak.Momondo())},
	{Name: "cheapflights", Ask: askBrand(kayak.Cheapflights())},
}

func askBrand(p kayak.Provider) func(context.Context, car.Query) (*car.Result, error) {
	return func(ctx context.Context, q car.Query) (*car.Result, error) {
		return p.SearchCars(ctx, kayak.CarRequestFor(q))
	}
}

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "cars.search",
	Summary:  "Search rental cars at an airport on several sites; cheapest whole hire first. Experimental.",
	Keywords: searchKeywords,
	Unit: bowmark.Unit{
		Title: "Cars", Summary: "Prices of hire cars from Kayak and its sister brands.", Sites: fanout.Names(sites), Hosted: true,
		Evidence: "experimental: no capture",
	},
	Args: travel.Args,
	Example: func(today bowmark.Date) Request {
		q := car.Example(today)
		return Request{Pickup: q.Pickup, PickupDate: q.PickupDate, DropoffDate: q.DropoffDate}
	},
	Check: func(r *Request, now time.Time) error {
		q, _, err := r.plan(now)
		r.Pickup, r.PickupDate, r.DropoffDate = q.Pickup, q.PickupDate, q.DropoffDate
		return err
	},
	Run: run,
})

// plan checks r, and returns what to ask and whom.
func (r *Request) plan(now time.Time) (car.Query, []fanout.Site[car.Query, car.Result], error) {
	q := car.Query{
		Pickup: r.Pickup, Dropoff: r.Dropoff, PickupDate: r.PickupDate, DropoffDate: r.DropoffDate,
		PickupHour: r.PickupHour, DropoffHour: r.DropoffHour, DriverAge: r.DriverAge,
	}
	chosen, err := fanout.Choose("search", sites, r.Sites, r.Sources)
	err = cmp.Or(q.Check(now), travel.CheckBounds(r.Limit, r.Timeout), err)
	return q, chosen, err
}

func run(ctx context.Context, call *bowmark.Call, req Request) (*Result, error) {
	q, chosen, err := req.plan(call.Now())
	if err != nil {
		return nil, err
	}
	if err := q.NeedSamePlace(); err != nil && len(req.Sources) == 0 {
		return nil, err
	}
	outcome, err := fanout.All(ctx, chosen, q, cmp.Or(req.Timeout, travel.BrowserBudget))
	if err != nil {
		return nil, err
	}
	rows, warnings := travel.Limit(merge(q, outcome.Answers), req.Limit, outcome.Warnings)
	for _, a := range outcome.Answers {
		warnings = travel.WarnOfCurrency(warnings, a.Site, currency, a.Res.Cars,
			func(o car.Offer) (*bowmark.Amount, string) { return o.Price, o.Currency })
	}
	return &Result{Cars: rows, Warnings: warnings}, nil
}
