// Package hotel holds what the hotel sites and the hotels capability share: the
// query, and a site's row.
package hotel

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/rental"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/checkout"
	"github.com/bowmark/bowmark/providers/rows/values"
	"github.com/bowmark/bowmark/reach/fault"
)

// Query is what a site is asked. Location, CheckIn and CheckOut are required.
type Query struct {
	// Location is a city, as "Lisbon" or "Portland, Maine", or an IATA code.
	Location string       `json:"location" doc:"city or IATA airport code"`
	CheckIn  bowmark.Date `json:"checkIn"`
	CheckOut bowmark.Date `json:"checkOut"`
	// Adults is the number in all rooms together, 2 by default.
	Adults int `json:"adults,omitempty" doc:"in all rooms together, 2 by default"`
	// Rooms is 1 by default.
	Rooms int `json:"rooms,omitempty" doc:"1 by default"`
	// Currency is the ISO 4217 code to ask for, USD by default.
	Currency string `json:"currency,omitempty" doc:"ISO 4217 code, USD by default"`
	// ChildAges has an age, 0 to 17, for each child.
	ChildAges values.List[int] `json:"childAges,omitzero" hosted:"no" doc:"0 to 17, one for each child"`
}

// Example returns the query that the library shows and the samples answer.
func Example(today bowmark.Date) Query {
	return Query{Location: "Lisbon", CheckIn: today.AddDays(30), CheckOut: today.AddDays(34)}
}

// Check refuses a bad query, and otherwise tidies it and fills in the defaults.
func (q *Query) Check(now time.Time) error {
	q.Location = strings.Join(strings.Fields(q.Location), " ")
	q.Adults, q.Rooms = cmp.Or(q.Adults, 2), cmp.Or(q.Rooms, 1)
	q.Currency = cmp.Or(strings.TrimSpace(q.Currency), "USD")
	if !strings.ContainsFunc(q.Location, unicode.IsLetter) || utf8.RuneCountInString(q.Location) > 100 {
		return fault.Argument("location", `want a city such as "Lisbon" or an IATA code such as "LIS"; got %.40q`, q.Location)
	}
	err := cmp.Or(
		q.CheckIn.CheckUpcoming("checkIn", now),
		q.CheckOut.Check("checkOut"),
		rental.CheckCode(&q.Currency, "currency", `a three-letter ISO 4217 code, such as "USD"`),
	)
	ages := q.ChildAges.Items()
	switch {
	case err != nil:
		return err
	case q.CheckOut <= q.CheckIn:
		return fault.Argument("checkOut", "%s is not after the check-in; give %s or later", q.CheckOut, q.CheckIn.AddDays(1))
	case q.Adults < 1 || q.Adults > 30:
		return fault.Argument("adults", "is %d; want 1 to 30", q.Adults)
	case q.Rooms < 1 || q.Rooms > q.Adults:
		return fault.Argument("rooms", "is %d; want 1 to %d, since each room needs an adult", q.Rooms, q.Adults)
	case len(ages) > 10:
		return fault.Argument("childAges", "has %d children; want at most 10", len(ages))
	case slices.ContainsFunc(ages, func(age int) bool { return age < 0 || age > 17 }):
		return fault.Argument("childAges", "is %s; want ages from 0 to 17, and count older guests in adults", q.ChildAges)
	}
	return nil
}

// Guests returns the number of adults and children.
func (q Query) Guests() int { return q.Adults + len(q.ChildAges.Items()) }

// Nights returns the length of the stay.
func (q Query) Nights() int { return q.CheckOut.DaysSince(q.CheckIn) }

// PerNight returns the share of a stay's price that falls on one room for one
// night, or nil for nil.
func (q Query) PerNight(stay *bowmark.Amount) *bowmark.Amount {
	if stay == nil {
		return nil
	}
	return new(stay.Div(max(q.Nights()*q.Rooms, 1), 2))
}

// Details is what a site says of a property, apart from its prices.
type Details struct {
	// ID is the site's own.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Seller has the lowest price, of SellerCount that the site compared.
	Seller      string `json:"seller"`
	SellerCount *int   `json:"sellerCount"`
	// Stars is the class, 1 to 5, and Score the guests' rating out of 10.
	Stars       *float64 `json:"stars" doc:"1 to 5"`
	Score       *float64 `json:"score" doc:"guests' rating, out of 10"`
	ReviewCount *int     `json:"reviewCount"`
	// PropertyType is a word such as "hotel" or "apartment", or empty.
	PropertyType string  `json:"propertyType"`
	Neighborhood *string `json:"neighborhood"`
	City         *string `json:"city"`
	// Distance is text such as "0.2 miles", and DistanceFrom the landmark.
	Distance     *string `json:"distance"`
	DistanceFrom *string `json:"distanceFrom"`
	URL          string  `json:"url"`
}

// Listing is a property as one site has it.
type Listing struct {
	Details
	// Price is for all nights and all rooms, as the site shows it.
	Price *bowmark.Amount `json:"price" doc:"all nights and rooms, without taxesOnTop"`
	// NightPrice is the part of Price for one room and one night.
	NightPrice *bowmark.Amount `json:"nightPrice" doc:"one room, one night"`
	// TaxesOnTop are the taxes and charges for the stay that Price leaves out.
	// Nil means that the site did not say whether there are any.
	TaxesOnTop *bowmark.Amount `json:"taxesOnTop" doc:"to pay besides price; null if the site does not say"`
	Currency   string          `json:"currency"`
}

// Total returns Price with TaxesOnTop, or nil if there is no price.
func (l Listing) Total() *bowmark.Amount {
	if l.Price == nil || l.TaxesOnTop == nil {
		return l.Price
	}
	return new(l.Price.Add(*l.TaxesOnTop))
}

// Result is one site's answer.
type Result struct {
	// Hotels are in the order of their totals, with the unpriced last.
	Hotels []Listing `json:"hotels"`
}

// Result sorts rows, and keeps each property once, at its lowest total.
func (q Query) Result(rows []Listing) *Result {
	slices.SortStableFunc(rows, func(a, b Listing) int {
		return bowmark.ComparePrices(q.Currency, a.Total(), a.Currency, b.Total(), b.Currency)
	})
	return &Result{Hotels: rental.Distinct(rows, func(l Listing) string { return l.ID })}
}

// Finish is [Query.Result] for a provider. It fails if no row could be read, and warns
// of rows that could not, of an answer without prices, and of prices in another currency.
func (q Query) Finish(call *bowmark.Call, list kit.List[Listing]) (*Result, error) {
	if err := list.Finish(call); err != nil {
		return nil, err
	}
	rental.WarnOfPrices(call, q.Currency, list.Rows, func(l Listing) (*bowmark.Amount, string) { return l.Price, l.Currency })
	return q.Result(list.Rows), nil
}

var distanceShape = regexp.MustCompile(`^(.+?) (?:from|to) (.+)$`)

// SetDistance sets Distance and DistanceFrom from text such as "0.2 miles to Union Square".
func (d *Details) SetDistance(text string) {
	d.Distance, d.DistanceFrom = kit.Optional(text), nil
	if m := distanceShape.FindStringSubmatch(text); m != nil {
		d.Distance, d.DistanceFrom = kit.Optional(m[1]), kit.Optional(m[2])
	}
}

// Checkout returns the link to book l for this stay, or nil if l has no URL.
func (q Query) Checkout(l Listing) *checkout.Link {
	return rental.Checkout(l.URL, l.Name, l.Total(), checkout.Summary{
		Currency: l.Currency, Dates: &checkout.Dates{Start: q.CheckIn, End: q.CheckOut}, Guests: q.Guests(),
	})
}
