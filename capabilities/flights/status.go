package flights

import (
	"cmp"
	"context"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/flightstats"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

// StatusRequest asks for a flight by its number, or for a route's nonstop
// flights by both airports.
type StatusRequest struct {
	// Airline is a code such as "AA", or a large airline's name. It can be left
	// out if FlightNumber begins with the code, and narrows a route's flights.
	Airline string `json:"airline,omitempty" doc:"code or name"`
	// Date is the day of departure at the origin, within three days of today.
	Date         bowmark.Date `json:"date" doc:"of departure; within three days of today"`
	FlightNumber string       `json:"flightNumber,omitempty" doc:"as \"AA100\" or \"100\""`
	Origin       string       `json:"origin,omitempty" doc:"IATA airport code"`
	Destination  string       `json:"destination,omitempty" doc:"IATA airport code"`
	// Timeout is the site's budget: 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"the site's budget"`
}

type (
	// StatusResult lists the flights that fit a [StatusRequest].
	StatusResult = flight.StatusResult
	// Status is the state of one flight: its gates, times, delay and aircraft.
	Status = flight.Status
)

// GetFlightStatus returns the state of a flight, or of a route's flights. No
// flights means that there is no such flight; a date that the site does not
// cover is an error.
func GetFlightStatus(ctx context.Context, req StatusRequest) (*StatusResult, error) {
	return flightStatus.Call(ctx, req)
}

var trackers = []fanout.Site[flight.StatusQuery, StatusResult]{
	{Name: "flightstats", Ask: flightstats.Provider{}.GetFlightStatus},
}

func (r *StatusRequest) query() flight.StatusQuery {
	return flight.StatusQuery{Airline: r.Airline, Date: r.Date, FlightNumber: r.FlightNumber, Origin: r.Origin, Destination: r.Destination}
}

var flightStatus = bowmark.Define(bowmark.Def[StatusRequest, StatusResult]{
	Path:     "flights.getFlightStatus",
	Summary:  "Get a flight's status, gates and times, by flight number or by route.",
	Keywords: flightStatusKeywords,
	Unit:     bowmark.Unit{Title: unit.Title, Summary: unit.Summary, Sites: fanout.Names(trackers), Hosted: true},
	Args:     []bowmark.Arg{{Name: "query"}, {Name: "opts", Fields: []string{"timeoutMs"}}},
	Example:  func(today bowmark.Date) StatusRequest { return StatusRequest{FlightNumber: "AA100", Date: today} },
	Check: func(r *StatusRequest, now time.Time) error {
		q := r.query()
		return cmp.Or(q.Check(now), fanout.CheckBudget(r.Timeout))
	},
	Run: func(ctx context.Context, _ *bowmark.Call, req StatusRequest) (*StatusResult, error) {
		outcome, err := fanout.First(ctx, trackers, req.query(), req.Timeout)
		if err != nil {
			return nil, err
		}
		res := outcome.Answers[0].Res
		res.Warnings = outcome.Warnings
		return res, nil
	},
})
