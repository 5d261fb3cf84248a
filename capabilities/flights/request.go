package flights

import (
	"cmp"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/providers/rows/values"
	"github.com/bowmark/bowmark/reach/fault"
)

// Request is a search. From, To and Depart are required, unless Legs is given.
// Every limit is inclusive, and zero means none.
type Request struct {
	// From and To are each a city ("São Paulo", "Portland, Maine"), an airport
	// ("Heathrow"), an IATA code ("SFO", "NYC"), or several of those with commas
	// between. Three letters are always a code. [Places] has the same names.
	From   string       `json:"from" doc:"city, airport or IATA code; several with commas"`
	To     string       `json:"to" doc:"city, airport or IATA code; several with commas"`
	Depart bowmark.Date `json:"depart"`
	// Return makes it a round trip.
	Return bowmark.Date `json:"return,omitempty" doc:"makes it a round trip"`
	// Legs makes it a multi-city trip, of at most six, which only Kayak's brands
	// answer. From, To and Depart are then the first leg's, and may be left out.
	Legs []Route `json:"legs,omitempty" doc:"a multi-city trip; from, to and depart are the first leg's"`
	// Cabin is Economy by default.
	Cabin Cabin `json:"cabin,omitempty" enum:"economy,premium,business,first"`
	// Stops is AnyStops by default.
	Stops Stops `json:"stops,omitempty" enum:"any,nonstop,1"`
	// Passengers is the number of adults, 1 (the default) to 9.
	Passengers int `json:"passengers,omitempty" doc:"adults, 1 to 9; prices are for the whole party"`
	// Currency is the ISO 4217 code to ask for, USD by default. Rows in other
	// currencies come after the others, with a warning, unless Convert is set.
	Currency string `json:"currency,omitempty" doc:"ISO 4217 code, USD by default"`
	// TripType is optional. If it is given, it must agree with Return and Legs.
	TripType TripType `json:"tripType,omitempty" enum:"one way,round trip,multi-city"`

	// ChildAges has an age, 2 to 17, for each child. Children under 2 are
	// LapInfants, at most one to an adult, or SeatInfants. A row whose site could
	// not price them, a bag or ExcludeBasic says so in [Flight.NotPriced].
	ChildAges   []int `json:"childAges,omitempty" hosted:"no" doc:"2 to 17, one for each child"`
	LapInfants  int   `json:"lapInfants,omitempty" hosted:"no"`
	SeatInfants int   `json:"seatInfants,omitempty" hosted:"no"`
	// CarryOnBags and CheckedBags are for the whole party: at most one and two for
	// each seat.
	CarryOnBags int `json:"carryOnBags,omitempty" hosted:"no" doc:"for the whole party"`
	CheckedBags int `json:"checkedBags,omitempty" hosted:"no" doc:"for the whole party"`
	// ExcludeBasic asks for prices without basic economy fares.
	ExcludeBasic bool `json:"excludeBasic,omitempty" hosted:"no"`

	// Airlines are the only ones that may sell a flight of the trip, and
	// ExcludeAirlines may sell none. Each is an IATA code such as "UA", or
	// [Oneworld], [SkyTeam] or [StarAlliance].
	Airlines        []string `json:"airlines,omitempty" hosted:"no" doc:"IATA codes, ONEWORLD, SKYTEAM or STAR_ALLIANCE"`
	ExcludeAirlines []string `json:"excludeAirlines,omitempty" hosted:"no"`

	// The windows of the first leg and of the return are times on the airport's
	// clock, such as "06:00". An arrival is judged by the clock, whatever its day.
	DepartAfter        string `json:"departAfter,omitempty" hosted:"no" doc:"local, as \"06:00\""`
	DepartBefore       string `json:"departBefore,omitempty" hosted:"no"`
	ArriveAfter        string `json:"arriveAfter,omitempty" hosted:"no"`
	ArriveBefore       string `json:"arriveBefore,omitempty" hosted:"no"`
	ReturnDepartAfter  string `json:"returnDepartAfter,omitempty" hosted:"no"`
	ReturnDepartBefore string `json:"returnDepartBefore,omitempty" hosted:"no"`
	ReturnArriveAfter  string `json:"returnArriveAfter,omitempty" hosted:"no"`
	ReturnArriveBefore string `json:"returnArriveBefore,omitempty" hosted:"no"`

	// MaxDurationMinutes limits each leg, and the other two each layover.
	MaxDurationMinutes int `json:"maxDurationMinutes,omitempty" hosted:"no" doc:"of each leg"`
	MinLayoverMinutes  int `json:"minLayoverMinutes,omitempty" hosted:"no"`
	MaxLayoverMinutes  int `json:"maxLayoverMinutes,omitempty" hosted:"no"`
	// MaxPrice is for the whole party and trip, in Currency. Rows without a price
	// do not meet it.
	MaxPrice bowmark.Amount `json:"maxPrice,omitzero" hosted:"no" doc:"for the whole party and trip"`

	// Sort is ByPrice by default.
	Sort Sort `json:"sort,omitempty" hosted:"no" enum:"price,duration,departure"`
	// CompleteReturns replaces that many of Google's cheapest round-trip rows, at
	// most 10, with their [Returns], which then merge with other sites' rows. Each
	// costs one more page, after the search and with a budget of its own.
	CompleteReturns int `json:"completeReturns,omitempty" hosted:"no" doc:"how many of Google's cheapest outbounds get their returns"`
	// Convert ranks rows in other currencies with the rest, at the day's rate. They
	// keep the site's own price, and gain [Flight.Converted].
	Convert bool `json:"convert,omitempty" hosted:"no" doc:"rank other currencies at the day's rate"`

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
	// checked is what the sites are asked, and typed the places as they were first
	// given. check sets both.
	checked flight.Query
	typed   []string
}

const maxCompletions = 10

// check also writes the places as codes, which is how a hosted service takes them.
func (r *Request) check(now time.Time) error {
	q := flight.Query{
		From: r.From, To: r.To, Depart: r.Depart, Return: r.Return,
		Cabin: r.Cabin, Stops: r.Stops, Passengers: r.Passengers, Currency: r.Currency,
		Options: flight.Options{
			Legs: values.Of(r.Legs...), ChildAges: values.Of(r.ChildAges...), LapInfants: r.LapInfants, SeatInfants: r.SeatInfants,
			CarryOnBags: r.CarryOnBags, CheckedBags: r.CheckedBags, ExcludeBasic: r.ExcludeBasic,
			Airlines: values.Of(r.Airlines...), ExcludeAirlines: values.Of(r.ExcludeAirlines...),
			DepartAfter: r.DepartAfter, DepartBefore: r.DepartBefore, ArriveAfter: r.ArriveAfter, ArriveBefore: r.ArriveBefore,
			ReturnDepartAfter: r.ReturnDepartAfter, ReturnDepartBefore: r.ReturnDepartBefore,
			ReturnArriveAfter: r.ReturnArriveAfter, ReturnArriveBefore: r.ReturnArriveBefore,
			MaxDurationMinutes: r.MaxDurationMinutes, MinLayoverMinutes: r.MinLayoverMinutes, MaxLayoverMinutes: r.MaxLayoverMinutes,
			MaxPrice: r.MaxPrice, Sort: r.Sort,
		},
	}
	if r.typed == nil {
		r.typed = q.Places()
	}
	if err := q.Check(now); err != nil {
		return err
	}
	r.checked, r.From, r.To, r.Depart, r.Return, r.Legs = q, q.From, q.To, q.Depart, q.Return, q.Legs.Items()
	switch {
	case r.TripType != "" && r.TripType != q.TripType():
		return fault.Argument("tripType",
			`%.40q does not fit; want "round trip" with a return date, "multi-city" with legs, or else "one way"`, r.TripType)
	case r.CompleteReturns < 0 || r.CompleteReturns > maxCompletions:
		return fault.Argument("completeReturns", "is %d; want 0 to %d", r.CompleteReturns, maxCompletions)
	}
	_, err := fanout.Choose("search", sites, r.Sites, r.Sources)
	return cmp.Or(err, fanout.CheckBudget(r.Timeout))
}
