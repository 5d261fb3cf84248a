package flights

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/internal/travel"
	"github.com/bowmark/bowmark/providers/googleflights"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/providers/skiplagged"
	"github.com/bowmark/bowmark/reach/fault"
)

// ReturnsRequest asks for the ways back that go with a row's outbound.
type ReturnsRequest struct {
	// Flight is a whole round-trip row of [Search].
	Flight Flight `json:"flight" doc:"a whole round-trip row of flights.search"`
	// Convert is as in [Request].
	Convert bool `json:"convert,omitempty" doc:"rank other currencies at the day's rate"`
	// Timeout is each site's budget: 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"each site's budget"`
}

// Returns asks a row's sites for the round trips that begin with its outbound.
// Each has both legs and the price of both, and meets the filters of the search
// that gave the row.
func Returns(ctx context.Context, req ReturnsRequest) (*Result, error) { return returns.Call(ctx, req) }

var returns = bowmark.Define(bowmark.Def[ReturnsRequest, Result]{
	Path:     "flights.returns",
	Summary:  "List the return flights for one round-trip row of flights.search, each priced as the whole trip.",
	Keywords: returnsKeywords,
	Unit:     localUnit,
	Args:     []bowmark.Arg{{Name: "flight", Field: "flight"}, {Name: "opts", Fields: []string{"timeoutMs", "convert"}}},
	Example: func(today bowmark.Date) ReturnsRequest {
		return ReturnsRequest{Flight: exampleFlight(googleReturns.Name, flight.ExampleOutbound(today))}
	},
	Check: func(r *ReturnsRequest, now time.Time) error {
		switch f := &r.Flight; {
		case f.Site == "" || f.Query == (flight.Query{}) || len(f.Legs) == 0 || !f.Legs[0].Numbered():
			return fault.Argument("flight", "lacks its site, its query or its flights' numbers; pass a whole row of flights.search that has them")
		case f.Query.Return == "":
			return fault.Argument("flight", "is not of a round trip; search with a return date")
		}
		if err := r.Flight.Query.Check(now); err != nil {
			return err
		}
		return fanout.CheckBudget(r.Timeout)
	},
	Run: runReturns,
})

type returnsSite = fanout.Site[flight.Itinerary, flight.Result]

var googleReturns = returnsSite{Name: "google_flights", Ask: googleflights.Provider{}.Returns}

// returnsOn returns the way to ask a site for a row's returns. One whose rows are
// whole trips is searched again.
func returnsOn(s site) returnsSite {
	switch s.Name {
	case googleReturns.Name:
		return googleReturns
	case "skiplagged":
		return returnsSite{Name: s.Name, Ask: skiplagged.Provider{}.Returns}
	}
	outboundOf := func(it flight.Itinerary) string { return flight.Itinerary{Legs: it.Legs[:1]}.Key() }
	return returnsSite{Name: s.Name, Ask: func(ctx context.Context, row flight.Itinerary) (*flight.Result, error) {
		res, err := s.Ask(ctx, row.Query)
		if err == nil {
			res.Flights = slices.DeleteFunc(res.Flights, func(it flight.Itinerary) bool {
				return len(it.Legs) < 2 || outboundOf(it) != outboundOf(row)
			})
		}
		return res, err
	}}
}

func runReturns(ctx context.Context, _ *bowmark.Call, req ReturnsRequest) (*Result, error) {
	f := req.Flight
	var asked []returnsSite
	for _, s := range sites {
		if s.Name == f.Site || slices.Contains(f.Sites, s.Name) {
			asked = append(asked, returnsOn(s))
		}
	}
	if asked == nil {
		return nil, fault.New(fault.Unsupported, "the site %.40q lists no returns; book at the row's url", f.Site)
	}
	row := flight.Itinerary{TripType: RoundTrip, Legs: f.Legs[:1], Query: f.Query, SelfTransfer: f.SelfTransfer && len(f.Legs) == 1}
	outcome, err := fanout.All(ctx, asked, row, req.Timeout)
	if err != nil {
		return nil, err
	}
	return merger{query: f.Query, rates: travel.NewRates(f.Query.Currency, req.Convert)}.merge(ctx, outcome), nil
}

// completeReturns replaces Google's cheapest rows in o with their whole trips. A
// row whose returns cannot be had stays, with a warning.
func completeReturns(ctx context.Context, req Request, o *fanout.Outcome[flight.Result]) {
	at := slices.IndexFunc(o.Answers, func(a fanout.Answer[flight.Result]) bool { return a.Site == googleReturns.Name })
	if at < 0 || req.CompleteReturns == 0 || req.Return == "" {
		return
	}
	listed := o.Answers[at].Res.Flights
	rows := slices.SortedStableFunc(slices.Values(listed), flight.Query{Currency: req.checked.Currency}.Compare)
	n := min(req.CompleteReturns, len(rows))
	trips, failures := make([][]flight.Itinerary, n), make([]error, n)
	var group sync.WaitGroup
	for i, row := range rows[:n] {
		group.Go(func() {
			one, err := fanout.All(ctx, []returnsSite{googleReturns}, row, req.Timeout)
			if err != nil {
				trips[i], failures[i] = []flight.Itinerary{row}, err
				return
			}
			trips[i] = one.Answers[0].Res.Flights
		})
	}
	group.Wait()

	whole := append(slices.Concat(trips...), rows[n:]...)
	o.Answers[at].Res = &flight.Result{Flights: whole}
	o.Warnings = travel.Replace(o.Warnings, flight.RowWarnings(googleReturns.Name, listed), flight.RowWarnings(googleReturns.Name, whole))
	for i, err := range failures {
		if e := fault.From(err); e != nil {
			o.Warnings = append(o.Warnings, bowmark.Warning{
				Site: googleReturns.Name, Code: bowmark.CodeIncomplete, Message: "the row " + rows[i].Key() + " has no return: " + e.Message,
			})
		}
	}
}
