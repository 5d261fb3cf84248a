package flight

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/sitekit/airports"
)

// Leg is the journey in one direction.
type Leg struct {
	From            string    `json:"from"`
	To              string    `json:"to"`
	Depart          LocalTime `json:"depart"`
	Arrive          LocalTime `json:"arrive"`
	DurationMinutes *int      `json:"durationMinutes"`
	Stops           int       `json:"stops"`
	// Segments is empty if the site did not list the flights.
	Segments []Segment `json:"segments"`
}

// Segment is one flight.
type Segment struct {
	// Carrier is the IATA code of the airline, and Number the digits after it.
	Carrier     string    `json:"carrier"`
	Number      string    `json:"number"`
	CarrierName string    `json:"carrierName"`
	From        string    `json:"from"`
	To          string    `json:"to"`
	Depart      LocalTime `json:"depart"`
	Arrive      LocalTime `json:"arrive"`
	// DepartAt and ArriveAt are the true instants, each in its airport's time
	// zone, or zero if that is not known. [NewLeg] fills them in.
	DepartAt time.Time `json:"departAt,omitzero"`
	ArriveAt time.Time `json:"arriveAt,omitzero"`
}

// UnmarshalJSON puts the instants back in their airports' zones, of which JSON
// keeps only the offset, so that a stored segment is == to the original.
func (s *Segment) UnmarshalJSON(data []byte) error {
	type fields Segment
	err := json.Unmarshal(data, (*fields)(s))
	inZone := func(t time.Time, airport string) time.Time {
		if loc := airports.Location(airport); loc != nil && !t.IsZero() {
			return t.In(loc)
		}
		return t
	}
	s.DepartAt, s.ArriveAt = inZone(s.DepartAt, s.From), inZone(s.ArriveAt, s.To)
	return err
}

// NewLeg returns the leg that segments make, and fills in their instants.
// minutes is zero if it is unknown.
func NewLeg(segments []Segment, minutes int) Leg {
	leg := Leg{Segments: segments}
	if minutes > 0 {
		leg.DurationMinutes = &minutes
	}
	if len(segments) == 0 {
		return leg
	}
	for i := range segments {
		s := &segments[i]
		s.DepartAt, s.ArriveAt = s.Depart.At(s.From), s.Arrive.At(s.To)
	}
	first, last := &segments[0], &segments[len(segments)-1]
	leg.From, leg.Depart, leg.To, leg.Arrive, leg.Stops = first.From, first.Depart, last.To, last.Arrive, len(segments)-1
	if minutes <= 0 || first.DepartAt.IsZero() || last.ArriveAt.IsZero() {
		return leg
	}
	// When clocks go back they show an hour twice, and only the duration tells which.
	duration := time.Duration(minutes) * time.Minute
	landed, left := first.DepartAt.Add(duration).In(last.ArriveAt.Location()), last.ArriveAt.Add(-duration).In(first.DepartAt.Location())
	switch {
	case landed.Equal(last.ArriveAt):
	case landed.Format(localLayout) == string(last.Arrive):
		last.ArriveAt = landed
	case left.Format(localLayout) == string(first.Depart):
		first.DepartAt = left
	}
	return leg
}

// Duration returns the site's figure for the leg or, where it gave none, the time
// between the departure and the arrival in their zones.
func (l Leg) Duration() (d time.Duration, known bool) {
	if l.DurationMinutes != nil {
		return time.Duration(*l.DurationMinutes) * time.Minute, true
	}
	left, landed := l.Depart.At(l.From), l.Arrive.At(l.To)
	if left.IsZero() || !landed.After(left) {
		return 0, false
	}
	return landed.Sub(left), true
}

// LocalTime is the time on an airport's clock, with no offset, written
// "2027-03-10T08:30:00".
type LocalTime string

const localLayout = "2006-01-02T15:04:05"

// ParseLocalTime reads an ISO 8601 date and time, dropping any offset.
func ParseLocalTime(s string) (LocalTime, bool) {
	const toMinutes = len("2006-01-02T15:04")
	if len(s) < toMinutes {
		return "", false
	}
	t := LocalTime(s[:toMinutes] + ":00")
	return t, !t.Time().IsZero()
}

// Time returns t's clock reading as if it were in UTC, or the zero time if t is
// not valid. Differences between two airports are therefore not durations.
func (t LocalTime) Time() time.Time {
	parsed, _ := time.Parse(localLayout, string(t))
	return parsed
}

// At returns the instant at which an airport's clock shows t, in that airport's
// zone, or the zero time if t is not valid or the zone is not known.
func (t LocalTime) At(airport string) time.Time {
	loc := airports.Location(airport)
	if loc == nil {
		return time.Time{}
	}
	parsed, _ := time.ParseInLocation(localLayout, string(t), loc)
	return parsed
}

// Date returns the date of t.
func (t LocalTime) Date() bowmark.Date { return bowmark.Date(t[:min(len(t), len(time.DateOnly))]) }

// minute returns the minutes after midnight. It also reads the "7:00 AM+1" that
// hosted Bowmark has in place of a LocalTime.
func (t LocalTime) minute() (int, bool) {
	parsed, err := time.Parse(localLayout, string(t))
	if err != nil {
		clock, _, _ := strings.Cut(strings.ToUpper(strings.Join(strings.Fields(string(t)), "")), "M")
		parsed, err = time.Parse("3:04PM", clock+"M")
	}
	return 60*parsed.Hour() + parsed.Minute(), err == nil
}
