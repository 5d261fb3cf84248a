// Package flights searches several flight sites at once and merges their fares.
package flights

import (
	"cmp"
	"context"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach/fault"
)

// The parts that the sites share. Package flight documents their fields.
type (
	// Cabin is a class of travel.
	Cabin = flight.Cabin
	// Stops limits the stops in each direction.
	Stops = flight.Stops
	// TripType tells a one-way trip from a round trip.
	TripType = flight.TripType
	// Leg is the journey in one direction: its airports, local times, duration,
	// stops and segments.
	Leg = flight.Leg
	// Segment is one flight: its carrier, number, airports and local times.
	Segment = flight.Segment
	// Source is a site of your own. It is given a checked query with its
	// defaults filled in, and its rows need only an ID, a price and legs.
	Source = bowmark.Source[flight.Query, flight.Result]
)

// The values of [Cabin], [Stops] and [TripType].
const (
	Economy  = flight.Economy
	Premium  = flight.Premium
	Business = flight.Business
	First    = flight.First

	AnyStops = flight.AnyStops
	Nonstop  = flight.Nonstop
	OneStop  = flight.OneStop // at most one

	OneWay    = flight.OneWay
	RoundTrip = flight.RoundTrip
)

// Request is a search. From, To and Depart are required.
type Request struct {
	// From and To are IATA codes of airports, or of cities such as NYC. Sites
	// that take no city code are then left out, with a warning.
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
	// Currency is the ISO 4217 code to ask for, USD by default. Nothing is
	// converted: rows in other currencies come after the others, with a warning.
	Currency string `json:"currency,omitempty" doc:"ISO 4217 code, USD by default"`
	// TripType is optional. If it is given, it must agree with Return.
	TripType TripType `json:"tripType,omitempty" enum:"one way,round trip"`

	// Sites chooses the sites by name: kayak, google_flights, kiwi and skiplagged
	// (the default four), momondo, cheapflights, ryanair, or one of Sources.
	Sites []string `json:"sites,omitempty" hosted:"no" doc:"by default kayak, google_flights, kiwi, skiplagged"`
	// Sources are sites of your own, asked along with the others.
	Sources []Source `json:"-"`
	// Timeout is each site's budget: 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"each site's budget"`
	// CurrentHost is the site that the user is looking at, if any. It sets each
	// row's OnThisSite and OtherSiteNames.
	CurrentHost string `json:"currentHost,omitempty"`

	progress func(*Result) // Stream's
}

// Result is the merged answer.
type Result struct {
	// Flights are cheapest first, with the unpriced last. None means that the
	// sites which answered have none.
	Flights []Flight `json:"flights"`
	// Warnings name each site that was dropped and each answer known to be thin.
	Warnings []bowmark.Warning `json:"warnings"`
	// Pending names the sites that have yet to answer. Only [Stream] sets it.
	Pending []string `json:"-"`
}

// Search asks the sites at once and returns each itinerary once, at its lowest
// price. A site that fails or is late is left out and named in the warnings;
// only if none answers is that an error, all_failed. If ctx has a deadline, the
// rows that have arrived are returned shortly before it.
func Search(ctx context.Context, req Request) (*Result, error) { return search.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function {
	return []bowmark.Function{search, sweep, bookingOptions, flightStatus}
}

var unit = bowmark.Unit{
	Title:   "Flights",
	Summary: "Fares from several flight sites at once.",
	Sites:   fanout.Names(sites),
	Hosted:  true,
}

var searchArgs = []bowmark.Arg{{Name: "query"}, {Name: "opts", Fields: []string{"timeoutMs", "currentHost", "sites"}}}

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "flights.search",
	Summary:  "Search flights between two airports on several sites; one row for each itinerary, cheapest first.",
	Keywords: []string{"airfare", "fare", "plane ticket", "airline", "fly", "travel", "trip"},
	Unit:     unit,
	Args:     searchArgs,
	Example:  example,
	Check:    (*Request).check,
	Run:      runSearch,
})

func example(today bowmark.Date) Request {
	q := flight.Example(today)
	return Request{From: q.From, To: q.To, Depart: q.Depart}
}

// query returns what the sites are asked.
func (r *Request) query(now time.Time) (flight.Query, error) {
	q := flight.Query{
		From: r.From, To: r.To, Depart: r.Depart, Return: r.Return,
		Cabin: r.Cabin, Stops: r.Stops, Passengers: r.Passengers, Currency: r.Currency,
	}
	err := q.Check(now)
	return q, err
}

func (r *Request) check(now time.Time) error {
	q, err := r.query(now)
	if err != nil {
		return err
	}
	r.From, r.To, r.Depart, r.Return = q.From, q.To, q.Depart, q.Return
	if r.TripType != "" && r.TripType != q.TripType() {
		return fault.Argument("tripType", `%.40q does not fit; want "round trip" with a return date or "one way" without, and search a multi-city trip leg by leg`, r.TripType)
	}
	_, err = fanout.Choose("search", sites, r.Sites, r.Sources)
	return cmp.Or(err, fanout.CheckBudget(r.Timeout))
}

func runSearch(ctx context.Context, call *bowmark.Call, req Request) (*Result, error) {
	q, err := req.query(call.Now())
	if err != nil {
		return nil, err
	}
	chosen, err := fanout.Choose("search", sites, req.Sites, req.Sources)
	if err != nil {
		return nil, err
	}
	var progress func(fanout.Outcome[flight.Result])
	if req.progress != nil {
		progress = func(o fanout.Outcome[flight.Result]) { req.progress(merge(q, req.CurrentHost, o)) }
	}
	outcome, err := fanout.Watch(ctx, chosen, q, req.Timeout, progress)
	if err != nil {
		return nil, err
	}
	return merge(q, req.CurrentHost, outcome), nil
}
