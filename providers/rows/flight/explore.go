package flight

import (
	"cmp"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/sitekit/airports"
	"github.com/bowmark/bowmark/providers/rows/values"
	"github.com/bowmark/bowmark/reach/fault"
)

// ExploreQuery asks where one can fly cheaply. From and Depart are required.
type ExploreQuery struct {
	// From is as in [Query].
	From string `json:"from" doc:"city, airport or IATA code"`
	// Depart is the first day of departure, and Until the last: by default the same.
	Depart bowmark.Date `json:"depart"`
	Until  bowmark.Date `json:"until,omitempty" doc:"the last day of departure"`
	// MinNights and MaxNights make it a round trip, with a stay of that length.
	// MinNights alone is an exact length, and MaxNights alone counts from 1.
	MinNights int `json:"minNights,omitempty" doc:"makes it a round trip"`
	MaxNights int `json:"maxNights,omitempty"`

	// The rest is as in [Query].
	Passengers int              `json:"passengers,omitempty" doc:"adults, 1 to 9; prices are for the whole party"`
	ChildAges  values.List[int] `json:"childAges,omitzero" doc:"2 to 17, one for each child"`
	LapInfants int              `json:"lapInfants,omitempty"`
	Stops      Stops            `json:"stops,omitempty" enum:"any,nonstop,1"`
	MaxPrice   bowmark.Amount   `json:"maxPrice,omitzero"`
	Currency   string           `json:"currency,omitempty" doc:"ISO 4217 code, USD by default"`
}

// ExploreResult is one site's answer.
type ExploreResult struct {
	// Destinations are cheapest first.
	Destinations []Destination     `json:"destinations"`
	Warnings     []bowmark.Warning `json:"warnings"`
}

// Destination is the cheapest trip that a site has to one city. Sites keep such
// prices for some hours, so search the route for the flights and today's price.
type Destination struct {
	// From and To are airports' IATA codes.
	From        string `json:"from"`
	To          string `json:"to"`
	City        string `json:"city"`
	Country     string `json:"country"`
	CountryCode string `json:"countryCode"`
	// Price is for the whole party and the whole trip, but for what NotPriced
	// names, as in [Itinerary].
	Price     bowmark.Amount `json:"price" doc:"for the whole party and trip"`
	Currency  string         `json:"currency"`
	NotPriced []string       `json:"notPriced,omitempty" doc:"request fields that the price leaves out"`
	// Depart is when the flight leaves, and Return when the one back does.
	Depart LocalTime `json:"depart"`
	Return LocalTime `json:"return,omitempty"`
	// Nights is the length of a round trip's stay, as the site counts it.
	Nights int `json:"nights,omitempty"`
}

// ExploreExample returns the query that the library shows and the samples answer.
func ExploreExample(today bowmark.Date) ExploreQuery {
	return ExploreQuery{From: "DUB", Depart: today.AddDays(30), Until: today.AddDays(36), Currency: "EUR"}
}

// Query returns the party, the limits and the currency as a search without a destination.
func (e ExploreQuery) Query() Query {
	return Query{
		From: e.From, Depart: e.Depart, Passengers: e.Passengers, Stops: e.Stops, Currency: e.Currency, Cabin: Economy,
		Options: Options{ChildAges: e.ChildAges, LapInfants: e.LapInfants, MaxPrice: e.MaxPrice},
	}
}

// Check refuses a bad query, and otherwise tidies it and fills in the defaults.
func (e *ExploreQuery) Check(now time.Time) error {
	q := e.Query()
	err := cmp.Or(checkPlace(&e.From, "from"), e.Depart.CheckUpcoming("depart", now), q.checkTerms(), CheckNights(&e.MinNights, &e.MaxNights))
	e.Passengers, e.Stops, e.Currency, e.Until = q.Passengers, q.Stops, q.Currency, cmp.Or(e.Until, e.Depart)
	if err = cmp.Or(err, e.Until.Check("until")); err != nil {
		return err
	}
	if days := e.Until.DaysSince(e.Depart); days < 0 || days > maxDays {
		return fault.Argument("until", "want a date from %s to %s; got %s", e.Depart, e.Depart.AddDays(maxDays), e.Until)
	}
	return nil
}

const maxDays = 365

// CheckNights refuses a bad range in the fields minNights and maxNights, and
// otherwise fills in the end that was left out, if the other was not.
func CheckNights(least, most *int) error {
	switch {
	case *least < 0 || *least > maxDays:
		return fault.Argument("minNights", "is %d; want 1 to %d", *least, maxDays)
	case *most != 0 && (*most < *least || *most > maxDays):
		return fault.Argument("maxNights", "is %d; want %d to %d", *most, max(*least, 1), maxDays)
	}
	*most = cmp.Or(*most, *least)
	*least = cmp.Or(*least, min(*most, 1))
	return nil
}

// Result makes a site's answer to e from its rows, which it takes over. It names
// the cities that the site did not, leaves out the rows that break one of e's
// limits, and sorts.
func (e ExploreQuery) Result(rows []Destination) *ExploreResult {
	rows = slices.DeleteFunc(rows, func(d Destination) bool {
		day := d.Depart.Date()
		return day < e.Depart || day > e.Until || d.Nights < e.MinNights || d.Nights > e.MaxNights ||
			(!e.MaxPrice.IsZero() && d.Currency == e.Currency && d.Price.Compare(e.MaxPrice) > 0)
	})
	for i := range rows {
		if d := &rows[i]; d.City == "" || d.Country == "" || d.CountryCode == "" {
			a, _ := airports.ByCode(d.To)
			d.City, d.CountryCode = cmp.Or(d.City, a.City), cmp.Or(d.CountryCode, a.Country)
			d.Country = cmp.Or(d.Country, airports.RegionName(d.CountryCode))
		}
	}
	slices.SortStableFunc(rows, e.Compare)
	return &ExploreResult{Destinations: rows}
}

// Compare orders two rows by price, as [Query.Compare] does.
func (e ExploreQuery) Compare(a, b Destination) int {
	return cmp.Or(cmp.Compare(len(a.NotPriced), len(b.NotPriced)),
		bowmark.ComparePrices(e.Currency, &a.Price, a.Currency, &b.Price, b.Currency))
}
