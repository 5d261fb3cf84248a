package flights

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/internal/travel"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	maxSweepDays     = 62
	maxSweepSearches = 250
)

// SweepRequest asks for the cheapest fare on each of a range of days.
type SweepRequest struct {
	// Request is the search for the first day. A return date moves along with
	// the departure, so that the stay keeps its length. Legs and Sort do not apply.
	Request
	// Until is the last day of departure. The range can have 62 days.
	Until bowmark.Date `json:"until" doc:"the last day of departure; at most 62 days in all"`
	// MinNights and MaxNights, in place of a return date, search each day with a
	// stay of each length, up to 250 searches in all. MinNights alone is an exact
	// length, and MaxNights alone counts from 1.
	MinNights int `json:"minNights,omitempty" doc:"in place of return: try each length of stay"`
	MaxNights int `json:"maxNights,omitempty"`
	// Concurrency is how many days are searched at once: 3 by default.
	Concurrency int `json:"concurrency,omitempty"`
}

// SweepResult is the cheapest fare of each day.
type SweepResult struct {
	// Days are in order of date and, with a range of nights, of return.
	Days []Day `json:"days"`
	// Cheapest is the lowest fare of all, the earliest of equals, or nil. Its Query
	// has its dates.
	Cheapest *Flight `json:"cheapest"`
	// Warnings are those of the days' searches, and one for each day that failed.
	Warnings []bowmark.Warning `json:"warnings"`
}

// Day is one search of a sweep.
type Day struct {
	Date   bowmark.Date `json:"date"`
	Return bowmark.Date `json:"return,omitempty"`
	// Cheapest is nil if the sites have no fare that day, or if Failed.
	Cheapest *Flight `json:"cheapest"`
	// Failed reports that no site answered for the day. A warning says why.
	Failed bool `json:"failed"`
}

// Sweep makes one [Search] for each day of a range, and each length of stay. It is an error only if no
// day could be searched.
func Sweep(ctx context.Context, req SweepRequest) (*SweepResult, error) { return sweep.Call(ctx, req) }

var sweep = bowmark.Define(bowmark.Def[SweepRequest, SweepResult]{
	Path:     "flights.sweep",
	Summary:  "Find the cheapest day to fly: the lowest fare on each day from depart to until.",
	Keywords: sweepKeywords,
	// Hosted Bowmark has no sweep, so a hosted client runs it here and sends the searches.
	Unit: localUnit,
	Args: searchArgs,
	Example: func(today bowmark.Date) SweepRequest {
		first := example(today)
		return SweepRequest{Request: first, Until: first.Depart.AddDays(1)}
	},
	Check: (*SweepRequest).check,
	Run:   runSweep,
})

func (r *SweepRequest) check(now time.Time) error {
	if err := flight.CheckNights(&r.MinNights, &r.MaxNights); err != nil {
		return err
	}
	switch {
	case r.MaxNights > 0 && (r.Return != "" || len(r.Legs) > 0):
		return fault.Argument("return", "cannot go with minNights and maxNights; give one or the other")
	case r.MaxNights > 0 && r.Depart.Check("depart") == nil:
		r.Return = r.Depart.AddDays(r.MinNights)
	}
	if err := cmp.Or(r.Request.check(now), r.Until.Check("until")); err != nil {
		return err
	}
	days := r.Until.DaysSince(r.Depart) + 1
	switch searches := days * (r.MaxNights - r.MinNights + 1); {
	case len(r.Legs) > 0:
		return fault.Argument("legs", "cannot be swept; sweep each leg, or search each set of dates")
	case days < 1 || days > maxSweepDays:
		return fault.Argument("until", "want a date from %s to %s; got %s", r.Depart, r.Depart.AddDays(maxSweepDays-1), r.Until)
	case searches > maxSweepSearches:
		return fault.Argument("maxNights", "makes %d searches over those days; want at most %d", searches, maxSweepSearches)
	case r.Concurrency < 0:
		return fault.Argument("concurrency", "cannot be negative; zero means 3")
	}
	return nil
}

func runSweep(ctx context.Context, _ *bowmark.Call, req SweepRequest) (*SweepResult, error) {
	stays := req.MaxNights - req.MinNights + 1
	res := &SweepResult{Days: make([]Day, (req.Until.DaysSince(req.Depart)+1)*stays)}
	warnings, failures := make([][]bowmark.Warning, len(res.Days)), make([]error, len(res.Days))
	var g errgroup.Group
	g.SetLimit(cmp.Or(req.Concurrency, 3))
	for i := range res.Days {
		one := req.Request
		one.Depart, one.Sort, one.typed = one.Depart.AddDays(i/stays), "", []string{} // the sweep tells of the places, once
		if one.Return != "" {
			one.Return = one.Return.AddDays(i/stays + i%stays)
		}
		g.Go(func() error {
			res.Days[i], warnings[i], failures[i] = searchDay(ctx, one, stays > 1)
			return nil
		})
	}
	_ = g.Wait() // each day keeps its own error

	if errors.Is(ctx.Err(), context.Canceled) {
		return nil, ctx.Err()
	}
	if !slices.Contains(failures, nil) {
		return nil, failures[0]
	}
	res.Warnings = append(flight.CodeWarnings(req.typed...), slices.Concat(warnings...)...)
	for _, day := range res.Days {
		f, best := day.Cheapest, res.Cheapest
		if f != nil && (best == nil || flight.Query{Currency: req.checked.Currency}.Compare(f.ranked(), best.ranked()) < 0) {
			res.Cheapest = f
		}
	}
	return res, nil
}

// ranked returns what decides the row's place by price.
func (f *Flight) ranked() flight.Itinerary {
	price, code := travel.Ranked(f.Price, f.Currency, f.Converted)
	return flight.Itinerary{Price: price, Currency: code, NotPriced: f.NotPriced}
}

func searchDay(ctx context.Context, req Request, withReturn bool) (Day, []bowmark.Warning, error) {
	day, name := Day{Date: req.Depart, Return: req.Return}, string(req.Depart)
	if withReturn {
		name += " to " + string(req.Return)
	}
	res, err := Search(ctx, req)
	if e := fault.From(err); e != nil {
		day.Failed = true
		return day, []bowmark.Warning{{Code: e.Code, Message: fmt.Sprintf("%s was not searched: %s", name, e.Message)}}, err
	}
	for i, w := range res.Warnings {
		res.Warnings[i].Message = fmt.Sprintf("for %s, %s", name, w.Message)
	}
	if len(res.Flights) > 0 && res.Flights[0].Price != nil {
		day.Cheapest = new(res.Flights[0])
	}
	return day, res.Warnings, nil
}
