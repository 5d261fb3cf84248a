package flight

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
)

// Result is one site's answer.
type Result struct {
	// Flights are in the order of [Query.Compare]: by default, cheapest first.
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
	TripType TripType        `json:"tripType" enum:"one way,round trip,multi-city"`
	// Bags are those that Price covers, or nil if the site did not say.
	Bags *Bags `json:"bags,omitempty" doc:"what the price covers, for the whole party"`
	// NotPriced has the wire names of what was asked for and the site could not
	// price, such as "childAges". Price may leave those out. [Query.Result] adds
	// the bags that Bags does not show.
	NotPriced []string `json:"notPriced,omitempty" doc:"request fields that the price may leave out"`
	// Unchecked has the wire names of the filters that the site says too little to
	// check the row against. [Query.Result] fills it in.
	Unchecked []string `json:"unchecked,omitempty" doc:"filters that the row could not be checked against"`

	// Airlines names those of every leg. Stops, Depart, Arrive and
	// DurationMinutes are the outbound leg's. [Query.Result] fills them in.
	Airlines        []string  `json:"airlines"`
	Stops           int       `json:"stops"`
	Depart          LocalTime `json:"depart"`
	Arrive          LocalTime `json:"arrive"`
	DurationMinutes *int      `json:"durationMinutes"`

	URL string `json:"url,omitempty"`
	// Legs are in the order of travel. A round trip with one leg is from a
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

// Bags counts the bags that a price covers, for the whole party. A count is nil
// if the site did not say.
type Bags struct {
	CarryOn *int `json:"carryOn"`
	Checked *int `json:"checked"`
}

// Key returns what is equal for the same flights on any site, at any price and
// on any day of asking, such as "B6416:SFO:2027-03-10": each flight's number,
// airport and date. It outlasts a change of the timetable. A leg whose flights
// the site did not list goes by its airports, times and stops instead, and a return
// that is not chosen yet by "?" and its date.
func (it Itinerary) Key() string {
	var legs []string
	for _, leg := range it.legs() {
		legs = append(legs, leg.key())
	}
	if len(it.Legs) == 0 { // its times may be only a clock's
		legs[0] = strings.Join([]string{it.Query.From, it.Query.To, string(it.Query.Depart)}, ":") + legs[0]
	}
	if it.TripType == RoundTrip && len(legs) == 1 {
		legs = append(legs, "?"+string(it.Query.Return))
	}
	return strings.Join(legs, "/")
}

// Numbered reports whether the leg lists its flights, each with a carrier, a
// number and a date.
func (l Leg) Numbered() bool {
	return len(l.Segments) > 0 && !slices.ContainsFunc(l.Segments, func(s Segment) bool {
		return s.Carrier == "" || strings.Trim(s.Number, "-0 ") == "" || s.Depart == ""
	})
}

func (l Leg) key() string {
	if !l.Numbered() {
		return fmt.Sprintf("%s:%s-%s:%s:%d", l.From, l.Depart, l.To, l.Arrive, l.Stops)
	}
	flights := make([]string, len(l.Segments))
	for i, s := range l.Segments {
		flights[i] = strings.ToUpper(s.Carrier) + strings.TrimLeft(s.Number, "0 ") + ":" + s.From + ":" + string(s.Depart.Date())
	}
	return strings.Join(flights, "+")
}
