// Package transitous plans journeys by public transport on Transitous, a volunteers' service over open timetables, or
// on your own MOTIS server.
//
// The service is for open-source, non-profit use, and wants your contact in the User-Agent: set Contact in the client's
// reach.Config.
package transitous

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/place"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Provider is Transitous. Use providers.Transitous.
type Provider struct{}

// Stops returns the stops whose names are most like the query, best first. Some may not be like it at all.
func (Provider) Stops(ctx context.Context, req StopsRequest) (*StopsResult, error) {
	return stops.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function {
	return []bowmark.Function{stops, journeys, departures}
}

const attribution = "Transitous and its sources: https://transitous.org/sources/"

var unit = bowmark.Unit{
	Title: "Transitous", Summary: "Open timetables of public transport.",
	Evidence: "captures of about 2026-11; departures from one of 2024-10 and the API's schema; none of no route",
	Terms: "For open-source, non-profit use; others must ask, as must heavy users. The User-Agent must give your contact. " +
		"Link to transitous.org/sources.",
	Rung: reach.RungHTTP, MaxRung: reach.RungHTTP, Pace: reach.Pace{Every: time.Second, Burst: 6, Concurrent: 2}, Hosted: true,
}

func get(ctx context.Context, call *bowmark.Call, instance, path string, params url.Values, v any) error {
	address := cmp.Or(instance, "https://api.transitous.org") + "/api/" + path + "?" + params.Encode()
	return kit.GetJSON(ctx, call, reach.Request{URL: address, Judge: kit.Rejected("error")}, v)
}

// StopsRequest names a station or a stop.
type StopsRequest struct {
	Query string `json:"query" doc:"a stop's name, best with its town"`
	// Anywhere finds towns, addresses and other places too.
	Anywhere bool   `json:"anywhere,omitempty" doc:"find towns and addresses too"`
	Instance string `json:"instance,omitempty" doc:"address of a MOTIS server of your own"`
}

// Check tidies r, and refuses it if it is bad.
func (r *StopsRequest) Check(time.Time) error {
	return cmp.Or(kit.CheckText("query", &r.Query, 200, `a stop such as "Paris Gare de Lyon"`), kit.CheckInstance(&r.Instance))
}

// Stop is a station or a stop, once for all the timetables that have it.
type Stop struct {
	// ID changes with the timetables, so do not store it. OtherIDs are those of other timetables.
	ID       string   `json:"id"`
	OtherIDs []string `json:"otherIds"`
	Name     string   `json:"name"`
	Kind     string   `json:"kind" doc:"STOP, PLACE or ADDRESS"`
	place.Point
	Town        *string  `json:"town"`
	CountryCode *string  `json:"countryCode"`
	Timezone    *string  `json:"timezone"`
	Modes       []string `json:"modes"`
}

// StopsResult holds the stops.
type StopsResult struct {
	Stops       []Stop            `json:"stops"`
	Attribution string            `json:"attribution"`
	Warnings    []bowmark.Warning `json:"warnings"`
}

var stops = bowmark.Define(bowmark.Def[StopsRequest, StopsResult]{
	Path: "providers.transitous.stops", Summary: "Find a station or a stop by name on Transitous.", Keywords: []string{"MOTIS"}, Unit: unit,
	Args: kit.Args("query"), Example: func(bowmark.Date) StopsRequest { return StopsRequest{Query: "Paris Gare de Lyon"} },
	Check: (*StopsRequest).Check, Run: findStops,
})

func findStops(ctx context.Context, call *bowmark.Call, req StopsRequest) (*StopsResult, error) {
	params := url.Values{"text": {req.Query}}
	if !req.Anywhere {
		params.Set("type", "STOP")
	}
	var matches []struct {
		Type, Name, ID, Country, TZ string
		Lat, Lon                    *float64
		Modes                       []string
		Areas                       []struct {
			Name    string
			Default bool
		}
	}
	if err := get(ctx, call, req.Instance, "v1/geocode", params, &matches); err != nil {
		return nil, err
	} else if matches == nil {
		return nil, fault.Changed("no list of stops")
	}
	var found kit.List[Stop]
	for _, m := range matches {
		point, ok := place.PointOf(m.Lat, m.Lon)
		s := Stop{ID: m.ID, Name: m.Name, Kind: m.Type, Point: point, CountryCode: kit.Optional(m.Country), Timezone: kit.Optional(m.TZ)}
		for _, area := range m.Areas {
			if area.Default {
				s.Town = kit.Optional(area.Name)
			}
		}
		if i := slices.IndexFunc(found.Rows, s.same); i >= 0 {
			twin := &found.Rows[i]
			twin.OtherIDs, twin.Modes = append(twin.OtherIDs, s.ID), union(twin.Modes, m.Modes)
		} else if whole := ok && s.Name != "" && s.Kind != ""; !whole || req.Anywhere || s.Kind == "STOP" {
			s.Modes = m.Modes
			found.Add(s, whole)
		}
	}
	if err := found.Finish(call); err != nil {
		return nil, err
	}
	return &StopsResult{Stops: found.Rows, Attribution: attribution}, nil
}

// same reports whether two timetables mean one station: they are close, and one's name has all the words of the other's.
func (s Stop) same(t Stop) bool {
	a, b := union(nil, kit.Words(s.Name)), union(nil, kit.Words(t.Name))
	return s.Kind == "STOP" && t.Kind == "STOP" && s.MetersTo(t.Point) <= 300 && len(union(a, b)) == max(len(a), len(b))
}

func union(a, b []string) []string {
	for _, s := range b {
		if !slices.Contains(a, s) {
			a = append(slices.Clip(a), s)
		}
	}
	return a
}
