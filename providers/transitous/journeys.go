package transitous

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// Journeys returns ways from one point to another, in order of departure. None comes with a warning, since the region
// may have no timetable.
func (Provider) Journeys(ctx context.Context, req JourneysRequest) (*JourneysResult, error) {
	return journeys.Call(ctx, req)
}

// JourneysRequest asks for journeys. Ends that are given as coordinates are named START and END in the answer.
type JourneysRequest struct {
	From string `json:"from" doc:"latitude,longitude or a stop's id"`
	To   string `json:"to" doc:"latitude,longitude or a stop's id"`
	// Time is the earliest departure or, with ArriveBy, the latest arrival. The default is now.
	Time         time.Time `json:"time,omitzero"`
	ArriveBy     bool      `json:"arriveBy,omitempty"`
	MaxTransfers *int      `json:"maxTransfers,omitempty"`
	Modes        []string  `json:"modes,omitempty" enum:"train,subway,tram,bus,ferry"`
	// Count is how many journeys to look for. The site may give more.
	Count    int    `json:"count,omitempty" doc:"5 by default, at most 20; more may come"`
	Cursor   string `json:"cursor,omitempty" doc:"nextCursor of the same request, for later ones"`
	Instance string `json:"instance,omitempty" doc:"address of a MOTIS server of your own"`
}

var modes = map[string]string{
	"train":  "HIGHSPEED_RAIL,LONG_DISTANCE,NIGHT_RAIL,REGIONAL_FAST_RAIL,REGIONAL_RAIL,SUBURBAN",
	"subway": "SUBWAY", "tram": "TRAM", "bus": "BUS,COACH", "ferry": "FERRY",
}

// Check tidies r, and refuses it if it is bad.
func (r *JourneysRequest) Check(time.Time) error {
	if kit.Value(r.MaxTransfers) < 0 {
		return fault.Argument("maxTransfers", "cannot be negative; leave it out for any number")
	}
	for _, mode := range r.Modes {
		if modes[strings.ToLower(mode)] == "" {
			return fault.Argument("modes", "want train, subway, tram, bus or ferry, got %.40q", mode)
		}
	}
	const want = `a place, such as "48.8446,2.3751"`
	return cmp.Or(kit.CheckText("from", &r.From, 200, want), kit.CheckText("to", &r.To, 200, want), kit.CheckLimit(r.Count),
		kit.CheckInstance(&r.Instance))
}

// Journey is one way to go. There are no fares.
type Journey struct {
	Depart          time.Time `json:"depart"`
	Arrive          time.Time `json:"arrive"`
	DurationMinutes int       `json:"durationMinutes"`
	Transfers       int       `json:"transfers"`
	// Canceled reports that one of its legs is.
	Canceled bool  `json:"canceled"`
	Legs     []Leg `json:"legs"`
}

// Leg is one ride or one walk.
type Leg struct {
	Service
	From Event `json:"from"`
	To   Event `json:"to"`
	// DistanceMeters is given for walks.
	DistanceMeters *float64 `json:"distanceMeters"`
}

// JourneysResult holds the journeys.
type JourneysResult struct {
	Journeys    []Journey         `json:"journeys"`
	NextCursor  *string           `json:"nextCursor"`
	Attribution string            `json:"attribution"`
	Warnings    []bowmark.Warning `json:"warnings"`
}

var journeys = bowmark.Define(bowmark.Def[JourneysRequest, JourneysResult]{
	Path: "providers.transitous.journeys", Summary: "Plan a journey between two coordinates on Transitous.", Unit: unit,
	Example: func(bowmark.Date) JourneysRequest {
		return JourneysRequest{From: "48.8446,2.3751", To: "45.7603,4.8598"}
	},
	Check: (*JourneysRequest).Check, Run: plan,
})

type itinerary struct {
	Transfers float64 // whole numbers may be written as 2E0
	Legs      []struct {
		trip
		From, To                                                 halt
		StartTime, EndTime, ScheduledStartTime, ScheduledEndTime time.Time
		Distance                                                 *float64
	}
}

func plan(ctx context.Context, call *bowmark.Call, req JourneysRequest) (*JourneysResult, error) {
	params := paging(req.Time, req.Cursor)
	params.Set("fromPlace", req.From)
	params.Set("toPlace", req.To)
	params.Set("arriveBy", strconv.FormatBool(req.ArriveBy))
	params.Set("numItineraries", strconv.Itoa(kit.Limit(call, req.Count, 5, 20)))
	params.Set("detailedLegs", "false")
	params.Set("detailedTransfers", "false")
	if req.MaxTransfers != nil {
		params.Set("maxTransfers", strconv.Itoa(*req.MaxTransfers))
	}
	for _, mode := range req.Modes {
		params.Set("transitModes", strings.TrimPrefix(params.Get("transitModes")+","+modes[strings.ToLower(mode)], ","))
	}
	var a struct {
		Itineraries, Direct []itinerary // Direct has those that are only a walk
		NextPageCursor      string
	}
	if err := get(ctx, call, req.Instance, "v6/plan", params, &a); err != nil {
		return nil, err
	} else if a.Itineraries == nil {
		return nil, fault.Changed("no list of itineraries")
	}
	var found kit.List[Journey]
	known := zones{}
	for _, it := range slices.Concat(a.Itineraries, a.Direct) {
		found.Add(it.journey(call, known))
	}
	if err := found.Finish(call); err != nil {
		return nil, err
	} else if len(found.Rows) == 0 {
		call.Warn(bowmark.CodeCaveat, "no journey was found, but there may be one: the timetables do not cover every region and date")
	}
	slices.SortStableFunc(found.Rows, func(a, b Journey) int { return a.Depart.Compare(b.Depart) })
	return &JourneysResult{Journeys: found.Rows, NextCursor: kit.Optional(a.NextPageCursor), Attribution: attribution}, nil
}

// paging leaves now to the site, so that a recorded request can be replayed.
func paging(at time.Time, cursor string) url.Values {
	params := url.Values{}
	if !at.IsZero() {
		params.Set("time", at.UTC().Format(time.RFC3339))
	}
	if cursor != "" {
		params.Set("pageCursor", cursor)
	}
	return params
}

func (it itinerary) journey(call *bowmark.Call, known zones) (j Journey, whole bool) {
	var zone string // a place that is no stop may have none, and takes that of the stop before it, or else after it
	for _, l := range it.Legs {
		zone = cmp.Or(zone, l.From.TZ, l.To.TZ)
	}
	for _, l := range it.Legs {
		if l.Mode == "" || l.StartTime.IsZero() || l.EndTime.IsZero() {
			return j, false
		}
		leg := Leg{Service: l.service(l.From, l.To), DistanceMeters: l.Distance}
		zone = cmp.Or(l.From.TZ, zone)
		leg.From = l.From.event(l.StartTime, l.ScheduledStartTime, l.RealTime, known.named(call, zone))
		zone = cmp.Or(l.To.TZ, zone)
		leg.To = l.To.event(l.EndTime, l.ScheduledEndTime, l.RealTime, known.named(call, zone))
		j.Legs, j.Depart, j.Arrive, j.Canceled = append(j.Legs, leg), cmp.Or(j.Depart, leg.From.Time), leg.To.Time, j.Canceled || leg.Canceled
	}
	j.Transfers, j.DurationMinutes = int(it.Transfers), int(j.Arrive.Sub(j.Depart).Round(time.Minute).Minutes())
	return j, len(j.Legs) > 0
}
