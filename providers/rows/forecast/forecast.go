// Package forecast holds the query and the rows that weather services share.
// Units are degrees Celsius, millimetres and knots, whatever a service sends.
package forecast

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/sitekit/zones"
	"github.com/bowmark/bowmark/reach/fault"
)

// The number of days by default, and at most.
const (
	DefaultDays = 5
	MaxDays     = 16
)

// Query asks for the forecast at a point.
type Query struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
	// Days counts from today: 5 by default, and at most 16.
	Days int `json:"days,omitempty" doc:"5 by default, at most 16"`
	// Timezone is the point's IANA zone, for a service that does not know it.
	Timezone string `json:"timezone,omitempty" doc:"IANA zone of the point, if known"`
	// Hourly asks for Hours too.
	Hourly bool `json:"hourly,omitempty"`
}

// Example returns a query for New York, which every service covers.
func Example(bowmark.Date) Query {
	return Query{Latitude: 40.7143, Longitude: -74.006, Days: 2, Timezone: "America/New_York"}
}

// Check refuses a bad query. It rounds the point to four decimals, which is all
// that some services accept.
func (q *Query) Check(time.Time) error {
	switch {
	case math.IsNaN(q.Latitude) || math.Abs(q.Latitude) > 90:
		return fault.Argument("latitude", "want -90 to 90, got %v", q.Latitude)
	case math.IsNaN(q.Longitude) || math.Abs(q.Longitude) > 180:
		return fault.Argument("longitude", "want -180 to 180, got %v", q.Longitude)
	case q.Days < 0 || q.Days > MaxDays:
		return fault.Argument("days", "want 1 to %d, got %d", MaxDays, q.Days)
	}
	q.Latitude, q.Longitude = math.Round(q.Latitude*1e4)/1e4, math.Round(q.Longitude*1e4)/1e4
	q.Days = cmp.Or(q.Days, DefaultDays)
	return nil
}

// Point returns the coordinates as a URL wants them, without an exponent.
func (q Query) Point() (latitude, longitude string) {
	return strconv.FormatFloat(q.Latitude, 'f', -1, 64), strconv.FormatFloat(q.Longitude, 'f', -1, 64)
}

// Zone returns the point's time zone, for a service that does not know it: Timezone,
// or else that of the nearest large city, with a warning.
func (q Query) Zone(call *bowmark.Call) *time.Location {
	name := q.Timezone
	if name == "" {
		name = zones.Nearest(q.Latitude, q.Longitude)
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		hours := int(math.Round(q.Longitude / 15))
		zone = time.FixedZone(fmt.Sprintf("UTC%+03d:00", hours), hours*3600)
		call.Warn(bowmark.CodeNotApplied, "this system does not know the time zone %.60q, so days are in %s, going by the longitude", name, zone)
	} else if q.Timezone == "" {
		call.Warn(bowmark.CodeCaveat, "the service gives no time zone, so days are in %s, that of the nearest large city", zone)
	}
	return zone
}

// Trim returns the days that were asked for, and warns if there are fewer.
func (q Query) Trim(call *bowmark.Call, days []Day) []Day {
	if len(days) < q.Days {
		call.Warn(bowmark.CodeNotApplied, "the forecast reaches %d days, not %d", len(days), q.Days)
	}
	return days[:min(len(days), q.Days)]
}

// Result is one service's forecast.
type Result struct {
	Days []Day `json:"days"`
	// Current is the weather now, or nil if the service gave none.
	Current *Moment `json:"current"`
	// Hours is filled only if it was asked for. It has all that the service gave.
	Hours []Moment `json:"hours,omitempty"`
	// Timezone is the zone that the dates are in.
	Timezone string `json:"timezone"`
	// Near is the nearest town, if the service names one.
	Near string `json:"near,omitempty"`
	// Attribution is the credit that the service asks for.
	Attribution string            `json:"attribution"`
	Warnings    []bowmark.Warning `json:"warnings"`
}

// Day is one local day. A nil field is one that the service did not give.
type Day struct {
	Date            bowmark.Date `json:"date"`
	TempMaxC        *float64     `json:"tempMaxC"`
	TempMinC        *float64     `json:"tempMinC"`
	PrecipitationMm *float64     `json:"precipitationMm"`
	// PrecipitationChance is a percentage.
	PrecipitationChance *float64 `json:"precipitationChance" doc:"percent"`
	// WeatherCode is the WMO code of the day's most severe weather.
	WeatherCode    *int     `json:"weatherCode" doc:"WMO code"`
	Summary        string   `json:"summary"`
	WindSpeedMaxKt *float64 `json:"windSpeedMaxKt"`
	WindGustsMaxKt *float64 `json:"windGustsMaxKt"`
	// WindDirectionDeg is where the wind comes from.
	WindDirectionDeg *float64 `json:"windDirectionDeg"`
	// Partial marks a day whose figures cover only part of it, such as the rest of today.
	Partial bool `json:"partial"`
}

// Moment is the weather at one time.
type Moment struct {
	// Time has the place's own offset.
	Time  time.Time `json:"time"`
	TempC *float64  `json:"tempC"`
	// PrecipitationMm is for one step of the service's forecast: usually an hour.
	PrecipitationMm *float64 `json:"precipitationMm"`
	WeatherCode     *int     `json:"weatherCode" doc:"WMO code"`
	Summary         string   `json:"summary"`
	WindSpeedKt     *float64 `json:"windSpeedKt"`
}
