// Package car holds what the car hire sites and the cars capability share: the
// query, and a site's row.
package car

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/rental"
	"github.com/bowmark/bowmark/providers/rows/checkout"
	"github.com/bowmark/bowmark/reach/fault"
)

// Query is what a site is asked. Pickup and the two dates are required.
type Query struct {
	// Pickup is an airport's IATA code.
	Pickup string `json:"pickup" doc:"IATA airport code"`
	// Dropoff is Pickup by default. The built-in sites refuse any other.
	Dropoff     string       `json:"dropoff,omitempty" doc:"the same as pickup by default; the sites refuse another"`
	PickupDate  bowmark.Date `json:"pickupDate"`
	DropoffDate bowmark.Date `json:"dropoffDate"`
	// PickupHour and DropoffHour are 0 to 23, and DriverAge is 18 to 99. The
	// built-in sites cannot be told them, and warn if one is set.
	PickupHour  *int `json:"pickupHour,omitempty" doc:"0 to 23; not applied, with a warning"`
	DropoffHour *int `json:"dropoffHour,omitempty" doc:"0 to 23; not applied, with a warning"`
	DriverAge   int  `json:"driverAge,omitempty" doc:"not applied, with a warning"`
}

// Example returns the query that the library shows and the samples answer.
func Example(today bowmark.Date) Query {
	return Query{Pickup: "SFO", PickupDate: today.AddDays(30), DropoffDate: today.AddDays(34)}
}

// Check refuses a bad query, and otherwise tidies it and fills in Dropoff.
func (q *Query) Check(now time.Time) error {
	const airport = `a three-letter IATA airport code, such as "SFO"`
	q.Dropoff = cmp.Or(strings.TrimSpace(q.Dropoff), q.Pickup)
	err := cmp.Or(
		rental.CheckCode(&q.Pickup, "pickup", airport),
		rental.CheckCode(&q.Dropoff, "dropoff", airport),
		q.PickupDate.CheckUpcoming("pickupDate", now),
		q.DropoffDate.Check("dropoffDate"),
		checkHour(q.PickupHour, "pickupHour"),
		checkHour(q.DropoffHour, "dropoffHour"),
	)
	switch {
	case err != nil:
		return err
	case q.DropoffDate < q.PickupDate:
		return fault.Argument("dropoffDate", "%s is before the pick-up; give %s or later", q.DropoffDate, q.PickupDate)
	case q.DropoffDate == q.PickupDate && q.PickupHour != nil && q.DropoffHour != nil && *q.DropoffHour <= *q.PickupHour:
		return fault.Argument("dropoffHour", "%d is not after the pick-up at %d on the same day", *q.DropoffHour, *q.PickupHour)
	case q.DriverAge != 0 && (q.DriverAge < 18 || q.DriverAge > 99):
		return fault.Argument("driverAge", "is %d; want 18 to 99", q.DriverAge)
	}
	return nil
}

func checkHour(hour *int, field string) error {
	if hour != nil && (*hour < 0 || *hour > 23) {
		return fault.Argument(field, "is %d; want 0 to 23", *hour)
	}
	return nil
}

// NeedSamePlace returns an unsupported error for a one-way hire. It is for sites
// that would price a return to the pick-up instead.
func (q Query) NeedSamePlace() error {
	if q.Dropoff == q.Pickup {
		return nil
	}
	e := fault.New(fault.Unsupported,
		"how to ask the site for a one-way hire is not known; leave out dropoff, or search %s to %s on the site itself", q.Pickup, q.Dropoff)
	e.Field = "dropoff"
	return e
}

// Offer is one car from one agency, at its lowest price on a site. A nil field
// is one that the site did not state.
type Offer struct {
	// ID is the site's own.
	ID string `json:"id"`
	// Price is for the whole hire, and DayPrice for one day of it.
	Price    *bowmark.Amount `json:"price" doc:"for the whole hire"`
	DayPrice *bowmark.Amount `json:"dayPrice"`
	Currency string          `json:"currency"`
	// Agency hands over the car, and Seller takes the booking.
	Agency   string `json:"agency"`
	Seller   string `json:"seller"`
	CarName  string `json:"carName"`
	CarClass string `json:"carClass"`

	Passengers       *int    `json:"passengers"`
	Bags             *int    `json:"bags"`
	Doors            *int    `json:"doors"`
	Transmission     *string `json:"transmission" doc:"automatic or manual"`
	AirConditioning  *bool   `json:"airConditioning"`
	UnlimitedMileage *bool   `json:"unlimitedMileage"`
	FreeCancellation *bool   `json:"freeCancellation"`

	// AtAirport reports that the site counts the counter as the airport's, which
	// may still mean a shuttle.
	AtAirport     *bool          `json:"atAirport"`
	PickupType    *string        `json:"pickupType"`
	PickupAddress *string        `json:"pickupAddress"`
	URL           string         `json:"url"`
	Checkout      *checkout.Link `json:"checkout"`
}

// Result is one site's answer.
type Result struct {
	// Cars are cheapest first, with the unpriced last.
	Cars []Offer `json:"cars"`
}

// Result sorts rows with those in currency first, keeps each once, and gives
// each its Checkout.
func (q Query) Result(rows []Offer, currency string) *Result {
	slices.SortStableFunc(rows, func(a, b Offer) int {
		return bowmark.ComparePrices(currency, a.Price, a.Currency, b.Price, b.Currency)
	})
	rows = rental.Distinct(rows, func(o Offer) string { return o.ID })
	for i, o := range rows {
		rows[i].Checkout = cmp.Or(o.Checkout, rental.Checkout(o.URL, cmp.Or(o.CarName, o.CarClass), o.Price, checkout.Summary{
			Currency: o.Currency, Dates: &checkout.Dates{Start: q.PickupDate, End: q.DropoffDate},
		}))
	}
	return &Result{Cars: rows}
}
