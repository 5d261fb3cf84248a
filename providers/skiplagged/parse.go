package skiplagged

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/kit"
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

func parse(res *reach.Response) (*answer, error) {
	a := new(answer)
	if err := res.JSON(a); err != nil {
		return nil, err
	}
	if a.Success != nil && !*a.Success {
		if m := badField.FindStringSubmatch(a.Message); m != nil {
			return nil, fault.Argument(m[1], "the site says %.100q; give an airport that exists, and a date that is on sale", a.Message)
		}
		return nil, fault.New(fault.Blocked, "the site refused the search (%.200q); try again later", a.Message)
	}
	if a.Itineraries.Outbound == nil && !a.Incomplete {
		return nil, fault.Changed("no list of outbound itineraries")
	}
	return a, nil
}

// ticket is an itinerary with its flights.
type ticket struct {
	itinerary
	leg flight.Leg
}

// tickets returns those of listed that end at one of airports, and the fares of
// those that go on elsewhere.
func (a *answer) tickets(listed []itinerary, airports []string, place string) (list kit.List[ticket], hidden []int64) {
	for _, it := range listed {
		switch leg, ok := a.leg(it.Flight); {
		case ok && hiddenCity(leg, airports, place):
			hidden = append(hidden, it.OneWay)
		case !slices.ContainsFunc(leg.Segments, ground):
			list.Add(ticket{it, leg}, ok)
		}
	}
	return list, hidden
}

// rows returns the answer's outbound flights.
func (a *answer) rows(call *bowmark.Call, q Request) fares.List {
	out, _ := a.tickets(a.Itineraries.Outbound, a.Info.To.Airports, q.To)
	back := a.returns(q)
	if q.Return != "" && len(a.Itineraries.Inbound) == 0 && len(out.Rows) > 0 && (q.Stops != flight.AnyStops || fares.LimitsRows(q)) {
		call.Warn(bowmark.CodeNotApplied, "it does not name the return flight in a price, which may have more stops or break another filter")
	}
	list := fares.List{Unread: out.Unread}
	for _, t := range out.Rows {
		switch {
		case q.Return == "":
			list.Rows = append(list.Rows, row(q, t.OneWay, t))
		case !back.filtered:
			list.Rows = append(list.Rows, row(q, back.price(t.itinerary), t))
		default:
			if i := slices.IndexFunc(back.allowed, t.precedes); i >= 0 {
				list.Rows = append(list.Rows, t.with(q, back.allowed[i]))
			}
		}
	}
	return list
}

// wholeTrips returns outbound with each return that q allows.
func (a *answer) wholeTrips(q Request, outbound flight.Leg) (list fares.List) {
	out, _ := a.tickets(a.Itineraries.Outbound, a.Info.To.Airports, q.To)
	i := slices.IndexFunc(out.Rows, func(t ticket) bool { return fares.SameFlights(t.leg, outbound) })
	if i < 0 {
		return list
	}
	for _, back := range a.returns(q).allowed {
		if out.Rows[i].precedes(back) {
			list.Rows = append(list.Rows, out.Rows[i].with(q, back))
		}
	}
	return list
}

func (t ticket) precedes(back ticket) bool { return t.leg.Arrive < back.leg.Depart }

// with returns the round trip that two one-way tickets make.
func (t ticket) with(q Request, back ticket) flight.Itinerary {
	if t.OneWay <= 0 {
		return row(q, 0, t, back)
	}
	return row(q, t.OneWay+back.OneWay, t, back)
}

// row makes a row of tickets. cents is one adult's price, or 0 if there is none.
func row(q Request, cents int64, tickets ...ticket) flight.Itinerary {
	it := flight.Itinerary{Currency: "USD", URL: pageURL(q)}
	var ids []string
	for _, t := range tickets {
		t.leg.Segments = slices.Clone(t.leg.Segments) // a ticket can be in many rows
		ids, it.Legs, it.SelfTransfer = append(ids, t.Flight), append(it.Legs, t.leg), it.SelfTransfer || t.Separate
	}
	it.ID = strings.Join(ids, "|")
	if cents > 0 {
		it.Price, it.NotPriced = fares.Multiply(q, bowmark.NewAmount(cents, 2))
	}
	return it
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

// inbound is what is known of the one-way fares back.
type inbound struct {
	// allowed are the priced ones that meet the filters, cheapest first, and
	// filtered reports that there were others.
	allowed  []ticket
	filtered bool
	hidden   []int64
}

func (a *answer) returns(q Request) (r inbound) {
	var list kit.List[ticket]
	list, r.hidden = a.tickets(a.Itineraries.Inbound, a.Info.From.Airports, q.From)
	// The way back is judged as a trip of its own, under the return's windows.
	back := q
	back.MaxPrice = bowmark.Amount{}
	back.DepartAfter, back.DepartBefore = q.ReturnDepartAfter, q.ReturnDepartBefore
	back.ArriveAfter, back.ArriveBefore = q.ReturnArriveAfter, q.ReturnArriveBefore
	for _, t := range list.Rows {
		if len(back.Result([]flight.Itinerary{{Legs: []flight.Leg{t.leg}}}).Flights) == 0 {
			r.filtered = true
		} else if t.OneWay > 0 {
			r.allowed = append(r.allowed, t)
		}
	}
	slices.SortStableFunc(r.allowed, func(a, b ticket) int { return cmp.Compare(a.OneWay, b.OneWay) })
	return r
}

// price returns the round trip's price, or 0. The site's lowest is mostly two
// one-way tickets; where the second is a hidden-city fare, an ordinary one takes
// its place.
func (r inbound) price(out itinerary) int64 {
	switch {
	case !slices.Contains(r.hidden, out.RoundTrip-out.OneWay):
		return out.RoundTrip
	case r.allowed == nil:
		return 0
	}
	return out.OneWay + r.allowed[0].OneWay
}
