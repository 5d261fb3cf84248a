// Package flight holds what the flight sites and the flights capability share:
// the query, and the parts of an itinerary.
package flight

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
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

// TripType tells a one-way trip from a round trip.
type TripType string

// The types of trip.
const (
	OneWay    TripType = "one way"
	RoundTrip TripType = "round trip"
)

// Query is what a site is asked.
type Query struct {
	// From and To are IATA codes of airports, or of cities such as NYC.
	From   string       `json:"from" doc:"IATA airport or metro code"`
	To     string       `json:"to" doc:"IATA airport or metro code"`
	Depart bowmark.Date `json:"depart"`
	// Return makes it a round trip.
	Return bowmark.Date `json:"return,omitempty" doc:"makes it a round trip"`
	// Cabin is Economy by default.
	Cabin Cabin `json:"cabin,omitempty" enum:"economy,premium,business,first"`
	// Stops is AnyStops by default.
	Stops Stops `json:"stops,omitempty" enum:"any,nonstop,1"`
	// Passengers is the number of adults, 1 (the default) to 9.
	Passengers int `json:"passengers,omitempty" doc:"adults, 1 to 9; prices are for them all"`
	// Currency is the ISO 4217 code to ask for, USD by default.
	Currency string `json:"currency,omitempty" doc:"ISO 4217 code, USD by default"`
}

// Example returns the query that the library shows and the samples answer.
func Example(today bowmark.Date) Query {
	return Query{From: "SFO", To: "JFK", Depart: today.AddDays(30)}
}

var threeLetters = regexp.MustCompile(`^[A-Z]{3}$`)

// Check refuses a bad query, and otherwise tidies it and fills in the defaults.
func (q *Query) Check(now time.Time) error {
	q.Cabin = cmp.Or(Cabin(lower(string(q.Cabin))), Economy)
	q.Stops = cmp.Or(Stops(lower(string(q.Stops))), AnyStops)
	q.Return = bowmark.Date(strings.TrimSpace(string(q.Return)))
	q.Passengers = cmp.Or(q.Passengers, 1)
	q.Currency = cmp.Or(strings.TrimSpace(q.Currency), "USD")

	const airport = `a three-letter IATA airport or metro code, such as "SFO" or "NYC"`
	err := cmp.Or(
		checkCode(&q.From, "from", airport),
		checkCode(&q.To, "to", airport),
		q.Depart.CheckUpcoming("depart", now),
		checkCode(&q.Currency, "currency", `a three-letter ISO 4217 code, such as "USD"`),
	)
	if err == nil && q.Return != "" {
		err = q.Return.Check("return")
	}
	switch {
	case err != nil:
		return err
	case q.From == q.To:
		return fault.Argument("to", "is %s, the same as from; give two different airports", q.To)
	case q.Return != "" && q.Return < q.Depart:
		return fault.Argument("return", "%s is before the departure; give %s or later, as YYYY-MM-DD", q.Return, q.Depart)
	case !slices.Contains([]Cabin{Economy, Premium, Business, First}, q.Cabin):
		return fault.Argument("cabin", "%.40q is not a cabin; want economy, premium, business or first", q.Cabin)
	case !slices.Contains([]Stops{AnyStops, Nonstop, OneStop}, q.Stops):
		return fault.Argument("stops", `%.40q is not a limit; want "any", "nonstop" or "1"`, q.Stops)
	case q.Passengers < 1 || q.Passengers > 9:
		return fault.Argument("passengers", "is %d; want 1 to 9", q.Passengers)
	}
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

// TripType returns RoundTrip if q has a return date.
func (q Query) TripType() TripType {
	if q.Return != "" {
		return RoundTrip
	}
	return OneWay
}

// NeedAirports returns an unsupported error if q has a metro code. It is for
// sites that would answer one with an empty list.
func (q Query) NeedAirports() error {
	for _, code := range []string{q.From, q.To} {
		if airports, ok := metros[code]; ok {
			return fault.New(fault.Unsupported, "the site takes no metro code such as %s; ask for one of %s", code, strings.Join(strings.Fields(airports), ", "))
		}
	}
	return nil
}
