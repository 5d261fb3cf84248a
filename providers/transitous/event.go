package transitous

import (
	"cmp"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/place"
)

// Event is a departure or an arrival. Its times are in the place's own zone.
type Event struct {
	Name string `json:"name"`
	place.Point
	Platform *string `json:"platform"`
	// Time is the expected time where there is live data, and otherwise the scheduled one.
	Time          time.Time `json:"time"`
	ScheduledTime time.Time `json:"scheduledTime"`
	// DelayMinutes is nil where there is no live data, which does not mean on time.
	DelayMinutes *int `json:"delayMinutes" doc:"null without live data"`
}

// Service is a train, a bus or the like. A walk has only a mode.
type Service struct {
	Mode     string  `json:"mode" doc:"such as WALK, BUS, TRAM, SUBWAY, REGIONAL_RAIL or HIGHSPEED_RAIL"`
	Line     *string `json:"line"`
	Headsign *string `json:"headsign" doc:"where it is bound"`
	Operator *string `json:"operator"`
	Canceled bool    `json:"canceled"`
}

// halt is a place in an answer.
type halt struct {
	Name, TZ, Track, ScheduledTrack string
	Lat, Lon                        float64
	Departure, ScheduledDeparture   time.Time
	Canceled                        bool `json:"cancelled"`
}

// trip is what a leg and a departure both say of their vehicle.
type trip struct {
	Mode, DisplayName, RouteShortName, Headsign, AgencyName string
	RealTime                                                bool
	Canceled                                                bool `json:"cancelled"`
}

func (t trip) service(halts ...halt) Service {
	s := Service{
		Mode: t.Mode, Line: kit.Optional(cmp.Or(t.DisplayName, t.RouteShortName)), Headsign: kit.Optional(t.Headsign),
		Operator: kit.Optional(t.AgencyName), Canceled: t.Canceled,
	}
	for _, h := range halts {
		s.Canceled = s.Canceled || h.Canceled
	}
	return s
}

func (h halt) event(at, scheduled time.Time, live bool, zone *time.Location) Event {
	scheduled = cmp.Or(scheduled, at)
	e := Event{
		Name: h.Name, Point: place.Point{Latitude: h.Lat, Longitude: h.Lon}, Platform: kit.Optional(cmp.Or(h.Track, h.ScheduledTrack)),
		Time: at.In(zone), ScheduledTime: scheduled.In(zone),
	}
	if live {
		e.DelayMinutes = new(int(at.Sub(scheduled).Round(time.Minute).Minutes()))
	}
	return e
}

// zones loads each time zone of an answer once.
type zones map[string]*time.Location

// named returns a zone, or UTC with a warning.
func (z zones) named(call *bowmark.Call, name string) *time.Location {
	if z[name] == nil {
		zone, err := time.LoadLocation(name)
		if err != nil || name == "" {
			zone = time.UTC
			call.Warn(bowmark.CodeCaveat, "times are in UTC where the local time zone (%.40s) is not known", cmp.Or(name, "none is given"))
		}
		z[name] = zone
	}
	return z[name]
}
