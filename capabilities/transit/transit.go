// Package transit gives the stops, journeys and departures of trains, buses and other public transport, from the open
// timetables on Transitous. It has no fares and sells no tickets.
package transit

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/place"
	"github.com/bowmark/bowmark/providers/transitous"
)

type (
	// StopsRequest names a station or a stop.
	StopsRequest = transitous.StopsRequest
	// StopsResult holds the stops, best first.
	StopsResult = transitous.StopsResult
	// Stop is a station or a stop.
	Stop = transitous.Stop
	// Journey is one way to go.
	Journey = transitous.Journey
	// Leg is one ride or one walk.
	Leg = transitous.Leg
	// Departure is a service that leaves a stop.
	Departure = transitous.Departure
)

// JourneysRequest asks for ways from one place to another.
type JourneysRequest struct {
	From string `json:"from" doc:"a station, a town, an address or latitude,longitude"`
	To   string `json:"to" doc:"a station, a town, an address or latitude,longitude"`
	// Time is the earliest departure or, with ArriveBy, the latest arrival: "2027-03-10T09:00", a date, or "09:00" for
	// the next such time. Unless it has an offset, it is local to that end of the journey. The default is now.
	Time         string   `json:"time,omitempty" doc:"local, such as 2027-03-10T09:00 or 09:00; now by default"`
	ArriveBy     bool     `json:"arriveBy,omitempty" doc:"time is the latest arrival"`
	MaxTransfers *int     `json:"maxTransfers,omitempty"`
	Modes        []string `json:"modes,omitempty" enum:"train,subway,tram,bus,ferry"`
	Limit        int      `json:"limit,omitempty" doc:"5 by default, at most 20"`
	Instance     string   `json:"instance,omitempty" doc:"address of a MOTIS server of your own"`
}

// JourneysResult holds the journeys, in order of departure.
type JourneysResult struct {
	// From and To are what the request's names were taken to be.
	From     Stop      `json:"from"`
	To       Stop      `json:"to"`
	Journeys []Journey `json:"journeys"`
	// Attribution must be shown wherever the journeys are.
	Attribution string            `json:"attribution"`
	Warnings    []bowmark.Warning `json:"warnings"`
}

// DeparturesRequest asks what leaves a stop.
type DeparturesRequest struct {
	Stop string `json:"stop" doc:"a stop's name, best with its town"`
	// Time is as in [JourneysRequest].
	Time     string `json:"time,omitempty" doc:"local, such as 2027-03-10T09:00 or 09:00; now by default"`
	Limit    int    `json:"limit,omitempty" doc:"10 by default, at most 100"`
	Instance string `json:"instance,omitempty" doc:"address of a MOTIS server of your own"`
}

// DeparturesResult holds the departures, soonest first.
type DeparturesResult struct {
	// Stop is what the request's name was taken to be.
	Stop       Stop        `json:"stop"`
	Departures []Departure `json:"departures"`
	// Attribution must be shown wherever the departures are.
	Attribution string            `json:"attribution"`
	Warnings    []bowmark.Warning `json:"warnings"`
}

// Stops returns the stops whose names are most like the query.
func Stops(ctx context.Context, req StopsRequest) (*StopsResult, error) { return stops.Call(ctx, req) }

// Journeys plans a journey. None comes with a warning, since the region may have no timetable.
func Journeys(ctx context.Context, req JourneysRequest) (*JourneysResult, error) {
	return journeys.Call(ctx, req)
}

// Departures returns what leaves a stop, and those within 200 m of it.
func Departures(ctx context.Context, req DeparturesRequest) (*DeparturesResult, error) {
	return departures.Call(ctx, req)
}

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{journeys, departures, stops} }

var (
	site transitous.Provider
	unit = bowmark.Unit{Title: "Public transport", Summary: "Timetables of trains and buses.", Sites: []string{"transitous"}, Hosted: true}
)

var stops = bowmark.Define(bowmark.Def[StopsRequest, StopsResult]{
	Path:     "transit.stops",
	Summary:  "Find by name a train station or a bus stop.",
	Keywords: stopsKeywords,
	Unit:     unit,
	Args:     kit.Args("query"),
	Example:  func(bowmark.Date) StopsRequest { return StopsRequest{Query: "Paris Gare de Lyon"} },
	Check:    (*StopsRequest).Check,
	Run: func(ctx context.Context, call *bowmark.Call, req StopsRequest) (*StopsResult, error) {
		res, err := site.Stops(ctx, req)
		if err == nil && len(res.Stops) > 0 && !slices.ContainsFunc(res.Stops, func(s Stop) bool { return fits(s, req.Query) }) {
			call.Warn(bowmark.CodeCaveat, "no stop has all the words of %.60q; these are the most like it", req.Query)
		}
		return res, err
	},
})

func (r JourneysRequest) query() transitous.JourneysRequest {
	return transitous.JourneysRequest{
		From: r.From, To: r.To, ArriveBy: r.ArriveBy, MaxTransfers: r.MaxTransfers, Modes: r.Modes, Count: r.Limit, Instance: r.Instance,
	}
}

var journeys = bowmark.Define(bowmark.Def[JourneysRequest, JourneysResult]{
	Path:     "transit.journeys",
	Summary:  "Plan a journey by train, bus, tram, metro or ferry, with its times, changes and platforms. There are no fares or tickets.",
	Keywords: journeysKeywords,
	Unit:     unit,
	Example: func(bowmark.Date) JourneysRequest {
		return JourneysRequest{From: "Paris Gare de Lyon", To: "Lyon Part-Dieu"}
	},
	Check: func(r *JourneysRequest, now time.Time) error {
		_, badFrom := place.ParsePoint("from", r.From)
		_, badTo := place.ParsePoint("to", r.To)
		return cmp.Or(new(r.query()).Check(now), badFrom, badTo, checkTime(r.Time, now))
	},
	Run: plan,
})

func plan(ctx context.Context, call *bowmark.Call, r JourneysRequest) (res *JourneysResult, err error) {
	res = new(JourneysResult)
	if res.From, err = locate(ctx, call, "from", r.From, r.Instance); err != nil {
		return nil, err
	}
	if res.To, err = locate(ctx, call, "to", r.To, r.Instance); err != nil {
		return nil, err
	}
	q, timed := r.query(), res.From
	if r.ArriveBy {
		timed = res.To
	}
	// A stop's id is of one timetable only, and its coordinates are of all.
	q.From, q.To, q.Count = res.From.Pair(), res.To.Pair(), kit.Limit(call, r.Limit, 5, 20)
	if q.Time, err = localTime(call, r.Time, timed, r.ArriveBy); err != nil {
		return nil, err
	}
	found, err := site.Journeys(ctx, q)
	if err != nil {
		return nil, err
	}
	n := min(q.Count, len(found.Journeys))
	res.Journeys, res.Attribution, res.Warnings = found.Journeys[:n], found.Attribution, found.Warnings
	if r.ArriveBy {
		res.Journeys = found.Journeys[len(found.Journeys)-n:]
	}
	for _, j := range res.Journeys {
		if first := &j.Legs[0].From; first.Name == "START" {
			first.Name = res.From.Name
		}
		if last := &j.Legs[len(j.Legs)-1].To; last.Name == "END" {
			last.Name = res.To.Name
		}
	}
	return res, nil
}

var departures = bowmark.Define(bowmark.Def[DeparturesRequest, DeparturesResult]{
	Path:     "transit.departures",
	Summary:  "List the next departures from a train station or a bus stop, with platforms and, where there is live data, delays.",
	Keywords: departuresKeywords,
	Unit:     unit,
	Args:     kit.Args("stop"),
	Example:  func(bowmark.Date) DeparturesRequest { return DeparturesRequest{Stop: "Paris Gare de Lyon"} },
	Check: func(r *DeparturesRequest, now time.Time) error {
		return cmp.Or(kit.CheckText("stop", &r.Stop, 200, `a stop such as "Paris Gare de Lyon"`), checkTime(r.Time, now),
			kit.CheckLimit(r.Limit), kit.CheckInstance(&r.Instance))
	},
	Run: func(ctx context.Context, call *bowmark.Call, r DeparturesRequest) (*DeparturesResult, error) {
		stop, err := find(ctx, call, "stop", StopsRequest{Query: r.Stop, Instance: r.Instance})
		if err != nil {
			return nil, err
		}
		limit := kit.Limit(call, r.Limit, 10, 100)
		// Twice as many are asked for, since two timetables may have each.
		q := transitous.DeparturesRequest{StopID: stop.ID, Timezone: kit.Value(stop.Timezone), Count: 2 * limit, Instance: r.Instance}
		if q.Time, err = localTime(call, r.Time, stop, false); err != nil {
			return nil, err
		}
		found, err := site.Departures(ctx, q)
		if err != nil {
			return nil, err
		}
		rows := found.Departures[:min(limit, len(found.Departures))]
		return &DeparturesResult{Stop: stop, Departures: rows, Attribution: found.Attribution, Warnings: found.Warnings}, nil
	},
})
