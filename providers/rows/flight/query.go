// Package flight holds what the flight sites and the flights capability share:
// the query, and the parts of an itinerary.
package flight

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/values"
	"github.com/bowmark/bowmark/reach/fault"
)

// Cabin is a class of travel.
type Cabin string

// The cabins.
const (
	Economy  Cabin = "economy"
	Premium  Cabin = "premium" // premium economy
	Business Cabin = "business"
	First    Cabin = "first"
)

// Stops limits the stops in each direction.
type Stops string

// The limits on stops.
const (
	AnyStops Stops = "any"
	Nonstop  Stops = "nonstop"
	OneStop  Stops = "1" // at most one
)

// Max returns the most stops that s allows, and false if there is no limit.
func (s Stops) Max() (stops int, limited bool) {
	switch s {
	case Nonstop:
		return 0, true
	case OneStop:
		return 1, true
	}
	return 0, false
}

// TripType is the shape of a trip.
type TripType string

// The types of trip.
const (
	OneWay    TripType = "one way"
	RoundTrip TripType = "round trip"
	MultiCity TripType = "multi-city"
)

// Query is what a site is asked.
type Query struct {
	// From and To are each a city, an airport or an IATA code, or several with
	// commas between. [Query.Check] turns them into codes: "LON", "JFK,EWR".
	From   string       `json:"from" doc:"city, airport or IATA code; several with commas"`
	To     string       `json:"to" doc:"city, airport or IATA code; several with commas"`
	Depart bowmark.Date `json:"depart"`
	// Return makes it a round trip.
	Return bowmark.Date `json:"return,omitempty" doc:"makes it a round trip"`
	// Cabin is Economy by default.
	Cabin Cabin `json:"cabin,omitempty" enum:"economy,premium,business,first"`
	// Stops is AnyStops by default.
	Stops Stops `json:"stops,omitempty" enum:"any,nonstop,1"`
	// Passengers is the number of adults, 1 (the default) to 9.
	Passengers int `json:"passengers,omitempty" doc:"adults, 1 to 9; prices are for the whole party"`
	// Currency is the ISO 4217 code to ask for, USD by default.
	Currency string `json:"currency,omitempty" doc:"ISO 4217 code, USD by default"`

	Options
}

// Example returns the query that the library shows and the samples answer.
func Example(today bowmark.Date) Query {
	return Query{From: "SFO", To: "JFK", Depart: today.AddDays(30)}
}

var threeLetters = regexp.MustCompile(`^[A-Z]{3}$`)

// Check refuses a bad query, and otherwise tidies it and fills in the defaults.
func (q *Query) Check(now time.Time) error {
	q.Return = bowmark.Date(strings.TrimSpace(string(q.Return)))
	if err := q.checkLegs(now); err != nil {
		return err
	}
	first := Route{q.From, q.To, q.Depart}
	err := first.check("from", "to", "depart", now)
	q.From, q.To, q.Depart = first.From, first.To, first.Date
	if err == nil && q.Return != "" {
		err = q.Return.Check("return")
	}
	if err == nil && q.Return != "" && q.Return < q.Depart {
		err = fault.Argument("return", "%s is before the departure; give %s or later, as YYYY-MM-DD", q.Return, q.Depart)
	}
	return cmp.Or(err, q.checkTerms())
}

// checkTerms checks all but the places and the dates.
func (q *Query) checkTerms() error {
	q.Cabin = cmp.Or(Cabin(lower(string(q.Cabin))), Economy)
	q.Stops = cmp.Or(Stops(lower(string(q.Stops))), AnyStops)
	q.Passengers = cmp.Or(q.Passengers, 1)
	currency := asCode(cmp.Or(strings.TrimSpace(q.Currency), "USD"))
	switch {
	case currency == "":
		return fault.Argument("currency", `want a three-letter ISO 4217 code, such as "USD"; got %.40q`, q.Currency)
	case !slices.Contains([]Cabin{Economy, Premium, Business, First}, q.Cabin):
		return fault.Argument("cabin", "%.40q is not a cabin; want economy, premium, business or first", q.Cabin)
	case !slices.Contains([]Stops{AnyStops, Nonstop, OneStop}, q.Stops):
		return fault.Argument("stops", `%.40q is not a limit; want "any", "nonstop" or "1"`, q.Stops)
	}
	q.Currency = currency
	return cmp.Or(q.checkParty(), q.checkFilters())
}

// check tidies r, whose fields have the given names on the wire.
func (r *Route) check(from, to, date string, now time.Time) error {
	if err := cmp.Or(checkPlace(&r.From, from), checkPlace(&r.To, to), r.Date.CheckUpcoming(date, now)); err != nil {
		return err
	}
	if slices.Equal(Airports(r.From), Airports(r.To)) {
		return fault.Argument(to, "is %s, the same as from; give two different airports", r.To)
	}
	return nil
}

const maxLegs = 6

// checkLegs tidies Legs and fills in the fields that follow from them. Legs that
// are a one-way or a round trip become that.
func (q *Query) checkLegs(now time.Time) error {
	legs := q.Legs.Items()
	if len(legs) == 0 {
		return nil
	}
	if len(legs) > maxLegs {
		return fault.Argument("legs", "has %d legs; want at most %d", len(legs), maxLegs)
	}
	for i := range legs {
		field := fmt.Sprintf("legs[%d].", i)
		if err := legs[i].check(field+"from", field+"to", field+"date", now); err != nil {
			return err
		}
		if i > 0 && legs[i].Date < legs[i-1].Date {
			return fault.Argument(field+"date", "%s is before the leg before it; give %s or later", legs[i].Date, legs[i-1].Date)
		}
	}
	first := legs[0]
	given := Route{cmp.Or(q.From, first.From), cmp.Or(q.To, first.To), cmp.Or(q.Depart, first.Date)}
	if err := given.check("from", "to", "depart", now); err != nil || given != first {
		return cmp.Or[error](err, fault.Argument("legs", "does not begin with from, to and depart; give them the first leg's values"))
	}
	var back bowmark.Date
	if len(legs) == 2 && legs[1].From == first.To && legs[1].To == first.From {
		back = legs[1].Date
	}
	if q.Return != "" && q.Return != back {
		return fault.Argument("return", "does not fit legs; leave it out, and give the way home as the last leg")
	}
	if len(legs) == 1 || back != "" {
		legs = nil
	}
	q.From, q.To, q.Depart, q.Return, q.Legs = first.From, first.To, first.Date, back, values.Of(legs...)
	return nil
}

func lower(s string) string { return strings.ToLower(strings.TrimSpace(s)) }

func checkCode(code *string, field, want string) error {
	tidy := strings.ToUpper(strings.TrimSpace(*code))
	if !threeLetters.MatchString(tidy) {
		return fault.Argument(field, "want %s; got %.40q", want, *code)
	}
	*code = tidy
	return nil
}

// TripType returns the shape of a checked query's trip.
func (q Query) TripType() TripType {
	switch {
	case !q.Legs.IsZero():
		return MultiCity
	case q.Return != "":
		return RoundTrip
	}
	return OneWay
}

// Routes returns the legs of a checked query's trip, of any shape.
func (q Query) Routes() []Route {
	switch q.TripType() {
	case MultiCity:
		return q.Legs.Items()
	case RoundTrip:
		return []Route{{q.From, q.To, q.Depart}, {q.To, q.From, q.Return}}
	}
	return []Route{{q.From, q.To, q.Depart}}
}
