package skiplagged

import (
	"encoding/json"
	"regexp"
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type answer struct {
	Success    *bool
	Message    string
	Incomplete bool
	Airlines   table[struct{ Name string }]
	Flights    table[struct {
		Duration int // seconds
		Segments []struct {
			Airline            string
			Number             json.Number `json:"flight_number"`
			Departure, Arrival struct{ Time, Airport string }
		}
	}]
	Itineraries struct{ Outbound, Inbound []itinerary }
	Info        struct{ From, To struct{ Airports []string } }
}

// table is a JSON object which, as from any PHP site, may be [] when empty.
type table[T any] map[string]T

func (t *table[T]) UnmarshalJSON(data []byte) error {
	if string(data) == "[]" {
		return nil
	}
	return json.Unmarshal(data, (*map[string]T)(t))
}

// itinerary has its prices in US cents.
type itinerary struct {
	Flight    string
	OneWay    int64 `json:"one_way_price"`
	RoundTrip int64 `json:"min_round_trip_price"`
	Separate  bool  `json:"vi"`
}

var badField = regexp.MustCompile(`^Invalid .* for (from|to|depart|return)$`)

func parse(res *reach.Response, q Request) (list fares.List, complete bool, err error) {
	var a answer
	if err := res.JSON(&a); err != nil {
		return list, false, err
	}
	if a.Success != nil && !*a.Success {
		if m := badField.FindStringSubmatch(a.Message); m != nil {
			return list, false, fault.Argument(m[1], "the site says %.100q; give an airport that exists, and a date that is on sale", a.Message)
		}
		return list, false, fault.New(fault.Blocked, "the site refused the search (%.200q); try again later", a.Message)
	}
	if a.Itineraries.Outbound == nil && !a.Incomplete {
		return list, false, fault.Changed("no list of outbound itineraries")
	}

	returns, page := a.returns(q), pageURL(q)
	for _, it := range a.Itineraries.Outbound {
		leg, ok := a.leg(it.Flight)
		if !ok {
			list.Unread++
			continue
		}
		if hiddenCity(leg, a.Info.To.Airports, q.To) || slices.ContainsFunc(leg.Segments, ground) {
			continue
		}
		row := flight.Itinerary{ID: it.Flight, Currency: "USD", URL: page, Legs: []flight.Leg{leg}, SelfTransfer: it.Separate}
		cents := it.OneWay
		if q.Return != "" {
			cents = returns.price(it)
		}
		if cents > 0 {
			row.Price = new(bowmark.NewAmount(cents, 2).Mul(q.Passengers))
		}
		list.Rows = append(list.Rows, row)
	}
	return list, !a.Incomplete, list.Err()
}

func ground(s flight.Segment) bool { return fares.Ground(s, "") }

func (a *answer) leg(id string) (flight.Leg, bool) {
	f := a.Flights[id]
	segments := make([]flight.Segment, len(f.Segments))
	for i, s := range f.Segments {
		depart, okDepart := flight.ParseLocalTime(s.Departure.Time)
		arrive, okArrive := flight.ParseLocalTime(s.Arrival.Time)
		if !okDepart || !okArrive {
			return flight.Leg{}, false
		}
		segments[i] = flight.Segment{
			Carrier: s.Airline, Number: s.Number.String(), CarrierName: a.Airlines[s.Airline].Name,
			From: s.Departure.Airport, To: s.Arrival.Airport, Depart: depart, Arrive: arrive,
		}
	}
	return flight.NewLeg(segments, f.Duration/60), len(segments) > 0
}

// hiddenCity reports a ticket to somewhere else, which the traveller is meant to
// leave at a stop. airports are those that the site took the place to mean.
func hiddenCity(leg flight.Leg, airports []string, place string) bool {
	if len(airports) == 0 {
		airports = flight.Airports(place)
	}
	return !slices.Contains(airports, leg.To)
}

// returns is what is known of the one-way fares back.
type returns struct {
	hidden   []int64
	cheapest int64 // of the others, or 0
}

func (a *answer) returns(q Request) (r returns) {
	for _, it := range a.Itineraries.Inbound {
		switch leg, ok := a.leg(it.Flight); {
		case !ok || it.OneWay <= 0:
		case hiddenCity(leg, a.Info.From.Airports, q.From):
			r.hidden = append(r.hidden, it.OneWay)
		case r.cheapest == 0 || it.OneWay < r.cheapest:
			r.cheapest = it.OneWay
		}
	}
	return r
}

// price returns the round trip's price, or 0. The site's lowest is mostly two
// one-way tickets; where the second is a hidden-city fare, an ordinary one takes
// its place.
func (r returns) price(out itinerary) int64 {
	switch {
	case !slices.Contains(r.hidden, out.RoundTrip-out.OneWay):
		return out.RoundTrip
	case r.cheapest == 0:
		return 0
	}
	return out.OneWay + r.cheapest
}
