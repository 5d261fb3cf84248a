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
	"github.com/bowmark/bowmark/reach/fault"
)

const maxSweepDays = 62

// SweepRequest asks for the cheapest fare on each of a range of days.
type SweepRequest struct {
	// Request is the search for the first day. A return date moves along with
	// the departure, so that the stay keeps its length.
	Request
	// Until is the last day of departure. The range can have 62 days.
	Until bowmark.Date `json:"until" doc:"the last day of departure; at most 62 days in all"`
	// Concurrency is how many days are searched at once: 3 by default.
	Concurrency int `json:"concurrency,omitempty"`
}

// SweepResult is the cheapest fare of each day.
type SweepResult struct {
	// Days are in order of date.
	Days []Day `json:"days"`
	// Cheapest is the lowest fare of all, the earliest of equals, or nil.
	Cheapest *Flight `json:"cheapest"`
	// Warnings are those of the days' searches, and one for each day that failed.
	Warnings []bowmark.Warning `json:"warnings"`
}

// Day is one day of a sweep.
type Day struct {
	Date   bowmark.Date `json:"date"`
	Return bowmark.Date `json:"return,omitempty"`
	// Cheapest is nil if the sites have no fare that day, or if Failed.
	Cheapest *Flight `json:"cheapest"`
	// Failed reports that no site answered for the day. A warning says why.
	Failed bool `json:"failed"`
}

// Sweep makes one [Search] for each day of a range. It is an error only if no
// day could be searched.
func Sweep(ctx context.Context, req SweepRequest) (*SweepResult, error) { return sweep.Call(ctx, req) }

var sweep = bowmark.Define(bowmark.Def[SweepRequest, SweepResult]{
	Path:     "flights.sweep",
	Summary:  "Find the cheapest day to fly: the lowest fare on each day from depart to until.",
	Keywords: []string{"flexible dates", "date range", "fare calendar"},
	// Hosted Bowmark has no sweep, so a hosted client runs it here and sends the searches.
	Unit: bowmark.Unit{Title: unit.Title, Summary: unit.Summary, Sites: unit.Sites},
	Args: searchArgs,
	Example: func(today bowmark.Date) SweepRequest {
		first := example(today)
		return SweepRequest{Request: first, Until: first.Depart.AddDays(1)}
	},
	Check: (*SweepRequest).check,
	Run:   runSweep,
})

func (r *SweepRequest) check(now time.Time) error {
	if err := cmp.Or(r.Request.check(now), r.Until.Check("until")); err != nil {
		return err
	}
	if days := r.Until.DaysSince(r.Depart); days < 0 || days >= maxSweepDays {
		return fault.Argument("until", "want a date from %s to %s; got %s", r.Depart, r.Depart.AddDays(maxSweepDays-1), r.Until)
	}
	if r.Concurrency < 0 {
		return fault.Argument("concurrency", "cannot be negative; zero means 3")
	}
	return nil
}

func runSweep(ctx context.Context, call *bowmark.Call, req SweepRequest) (*SweepResult, error) {
	q, err := req.query(call.Now())
	if err != nil {
		return nil, err
	}
	res := &SweepResult{Days: make([]Day, req.Until.DaysSince(req.Depart)+1)}
	warnings, failures := make([][]bowmark.Warning, len(res.Days)), make([]error, len(res.Days))
	var g errgroup.Group
	g.SetLimit(cmp.Or(req.Concurrency, 3))
	for i := range res.Days {
		one := req.Request
		if one.Depart = one.Depart.AddDays(i); one.Return != "" {
			one.Return = one.Return.AddDays(i)
		}
		g.Go(func() error {
			res.Days[i], warnings[i], failures[i] = searchDay(ctx, one)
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
	res.Warnings = slices.Concat(warnings...)
	for _, day := range res.Days {
		f, best := day.Cheapest, res.Cheapest
		if f != nil && (best == nil || bowmark.ComparePrices(q.Currency, f.Price, f.Currency, best.Price, best.Currency) < 0) {
			res.Cheapest = f
		}
	}
	return res, nil
}

func searchDay(ctx context.Context, req Request) (Day, []bowmark.Warning, error) {
	day := Day{Date: req.Depart, Return: req.Return}
	res, err := Search(ctx, req)
	if e := fault.From(err); e != nil {
		day.Failed = true
		return day, []bowmark.Warning{{Code: e.Code, Message: fmt.Sprintf("%s was not searched: %s", day.Date, e.Message)}}, err
	}
	for i, w := range res.Warnings {
		res.Warnings[i].Message = fmt.Sprintf("for %s, %s", day.Date, w.Message)
	}
	if len(res.Flights) > 0 && res.Flights[0].Price != nil {
		day.Cheapest = new(res.Flights[0])
	}
	return day, res.Warnings, nil
}
