package flight

import (
	"cmp"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
)

// Result is one site's answer.
type Result struct {
	// Flights are cheapest first, with the unpriced last.
	Flights  []Itinerary       `json:"flights"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Itinerary is one site's row.
type Itinerary struct {
	// ID is the site's own.
	ID string `json:"id"`
	// Price is for the whole party and the whole trip, or nil if the site gave none.
	Price    *bowmark.Amount `json:"price" doc:"for the whole party and trip"`
	Currency string          `json:"currency"`
	TripType TripType        `json:"tripType" enum:"one way,round trip"`

	// Airlines names those of every leg. Stops, Depart, Arrive and
	// DurationMinutes are the outbound leg's. [Query.Result] fills them in.
	Airlines        []string  `json:"airlines"`
	Stops           int       `json:"stops"`
	Depart          LocalTime `json:"depart"`
	Arrive          LocalTime `json:"arrive"`
	DurationMinutes *int      `json:"durationMinutes"`

	URL string `json:"url,omitempty"`
	// Legs are the outbound and the return. A round trip with one leg is from a
	// site that prices the trip before a return is chosen.
	Legs []Leg `json:"legs"`
	// SelfTransfer marks separate tickets: a missed connection is the
	// traveller's own risk.
	SelfTransfer bool `json:"selfTransfer"`
	// NearbyAirport marks a trip that uses an airport that was not asked for.
	NearbyAirport bool `json:"nearbyAirport"`
	// Query is the search that gave the row. Its booking options are found by it.
	Query Query `json:"query,omitzero"`
}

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
}

// NewLeg returns the leg that segments make. minutes is zero if it is unknown.
func NewLeg(segments []Segment, minutes int) Leg {
	leg := Leg{Segments: segments}
	if minutes > 0 {
		leg.DurationMinutes = &minutes
	}
	if n := len(segments); n > 0 {
		first, last := segments[0], segments[n-1]
		leg.From, leg.Depart, leg.To, leg.Arrive, leg.Stops = first.From, first.Depart, last.To, last.Arrive, n-1
	}
	return leg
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

// Date returns the date of t.
func (t LocalTime) Date() bowmark.Date { return bowmark.Date(t[:min(len(t), len(time.DateOnly))]) }

// Result makes a site's answer to q from its rows, which it takes over. It
// fills in what follows from their legs, leaves out those with more stops than
// q allows, flags nearby airports, and sorts.
func (q Query) Result(rows []Itinerary) *Result {
	most, limited := q.Stops.Max()
	for i := range rows {
		q.complete(&rows[i])
	}
	rows = slices.DeleteFunc(rows, func(it Itinerary) bool {
		return limited && (it.Stops > most || slices.ContainsFunc(it.Legs, func(l Leg) bool { return l.Stops > most }))
	})
	slices.SortStableFunc(rows, func(a, b Itinerary) int {
		return bowmark.ComparePrices(q.Currency, a.Price, a.Currency, b.Price, b.Currency)
	})
	return &Result{Flights: rows}
}

func (q Query) complete(it *Itinerary) {
	it.TripType, it.Query = cmp.Or(it.TripType, q.TripType()), q
	if len(it.Legs) == 0 {
		return
	}
	out := it.Legs[0]
	it.Stops, it.Depart, it.Arrive, it.DurationMinutes = out.Stops, out.Depart, out.Arrive, out.DurationMinutes
	named := len(it.Airlines) > 0
	from, to := q.From, q.To
	for _, leg := range it.Legs {
		it.NearbyAirport = it.NearbyAirport || !serves(leg.From, from) || !serves(leg.To, to)
		from, to = to, from
		for _, s := range leg.Segments {
			if name := cmp.Or(s.CarrierName, s.Carrier); !named && !slices.Contains(it.Airlines, name) {
				it.Airlines = append(it.Airlines, name)
			}
		}
	}
}
