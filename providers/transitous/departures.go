package transitous

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// Departures returns what leaves a stop, and those within 200 m of it, soonest first.
func (Provider) Departures(ctx context.Context, req DeparturesRequest) (*DeparturesResult, error) {
	return departures.Call(ctx, req)
}

// DeparturesRequest asks for a stop's departures.
type DeparturesRequest struct {
	StopID string `json:"stopId" doc:"an id that stops has just given"`
	// Time is now by default.
	Time time.Time `json:"time,omitzero"`
	// Timezone is the stop's, for an answer that gives none.
	Timezone string `json:"timezone,omitempty" doc:"the stop's, such as Europe/Paris"`
	// Count is how many departures to look for. The site may give more.
	Count    int    `json:"count,omitempty" doc:"10 by default, at most 200; more may come"`
	Cursor   string `json:"cursor,omitempty" doc:"nextCursor of the same request, for later ones"`
	Instance string `json:"instance,omitempty" doc:"address of a MOTIS server of your own"`
}

// Departure is a service that leaves a stop.
type Departure struct {
	Service
	Event
}

// DeparturesResult holds the departures.
type DeparturesResult struct {
	Departures  []Departure       `json:"departures"`
	NextCursor  *string           `json:"nextCursor"`
	Attribution string            `json:"attribution"`
	Warnings    []bowmark.Warning `json:"warnings"`
}

var departures = bowmark.Define(bowmark.Def[DeparturesRequest, DeparturesResult]{
	Path: "providers.transitous.departures", Summary: "List the departures from a stop, by its id on Transitous.", Unit: unit,
	Args:    kit.Args("stopId"),
	Example: func(bowmark.Date) DeparturesRequest { return DeparturesRequest{StopID: "de-DELFI_de:11000:900003201"} },
	Check: func(r *DeparturesRequest, _ time.Time) error {
		return cmp.Or(kit.CheckText("stopId", &r.StopID, 300, "the id of a stop"), kit.CheckLimit(r.Count), kit.CheckInstance(&r.Instance))
	},
	Run: listDepartures,
})

func listDepartures(ctx context.Context, call *bowmark.Call, req DeparturesRequest) (*DeparturesResult, error) {
	params := paging(req.Time, req.Cursor)
	params.Set("stopId", req.StopID)
	params.Set("n", strconv.Itoa(kit.Limit(call, req.Count, 10, 200)))
	params.Set("radius", "200") // it joins the timetables that have one station under several ids
	var a struct {
		StopTimes []struct {
			trip
			Place             halt
			PickupDropoffType string
		}
		NextPageCursor string
	}
	if err := get(ctx, call, req.Instance, "v6/stoptimes", params, &a); err != nil {
		return nil, err
	} else if a.StopTimes == nil {
		return nil, fault.Changed("no list of stop times")
	}
	var found kit.List[Departure]
	known := zones{}
	for _, s := range a.StopTimes {
		h := s.Place
		d := Departure{s.service(h), h.event(h.Departure, h.ScheduledDeparture, s.RealTime, known.named(call, cmp.Or(h.TZ, req.Timezone)))}
		switch i := slices.IndexFunc(found.Rows, d.same); {
		case s.PickupDropoffType == "NOT_ALLOWED" && !d.Canceled: // it only sets down
		case i < 0:
			found.Add(d, s.Mode != "" && !h.Departure.IsZero())
		case d.Canceled || (s.RealTime && !found.Rows[i].Canceled):
			found.Rows[i] = d
		}
	}
	if err := found.Finish(call); err != nil {
		return nil, err
	} else if len(found.Rows) == 0 {
		call.Warn(bowmark.CodeCaveat, "no departure was found, but there may be some: the timetables do not cover every operator and date")
	}
	slices.SortStableFunc(found.Rows, func(a, b Departure) int { return a.Time.Compare(b.Time) })
	return &DeparturesResult{Departures: found.Rows, NextCursor: kit.Optional(a.NextPageCursor), Attribution: attribution}, nil
}

// same reports whether two timetables mean one departure.
func (d Departure) same(e Departure) bool {
	alike := func(a, b *string) bool { return a != nil && b != nil && kit.Fold(*a) == kit.Fold(*b) }
	return d.ScheduledTime.Equal(e.ScheduledTime) && alike(d.Line, e.Line) && alike(d.Headsign, e.Headsign)
}
