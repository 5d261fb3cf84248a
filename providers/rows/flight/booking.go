package flight

import (
	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/checkout"
	"github.com/bowmark/bowmark/providers/rows/values"
)

// BookingResult lists the ways to buy one itinerary.
type BookingResult struct {
	// Options are cheapest first, with the unpriced last. There is at least one:
	// a trip that is sold out is a not_found error.
	Options  []BookingOption   `json:"options"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// BookingOption is one seller's fare.
type BookingOption struct {
	// Provider is the seller's name and FareType the fare's, such as "Basic
	// Economy". Each is empty if the site did not say.
	Provider string `json:"provider"`
	FareType string `json:"fareType"`
	// Price is for the whole party and the whole trip.
	Price    *bowmark.Amount `json:"price" doc:"for the whole party and trip"`
	Currency string          `json:"currency"`
	// DeepLink leads to the seller, for a short while. Checkout is nil when it is.
	DeepLink *string        `json:"deepLink"`
	Checkout *checkout.Link `json:"checkout"`
}

// ExampleRow returns a row of the search that [Example] returns.
func ExampleRow(today bowmark.Date) Itinerary { return exampleRow(Example(today)) }

// ExampleOutbound returns a row, without its return, of a round trip that the
// samples answer: two adults and a child, for a week.
func ExampleOutbound(today bowmark.Date) Itinerary {
	q := Example(today)
	q.Return, q.Passengers, q.ChildAges = q.Depart.AddDays(7), 2, values.Of(8)
	return exampleRow(q)
}

func exampleRow(q Query) Itinerary {
	leg := NewLeg([]Segment{{
		Carrier: "B6", Number: "416", CarrierName: "JetBlue", From: q.From, To: q.To,
		Depart: LocalTime(q.Depart + "T07:00:00"), Arrive: LocalTime(q.Depart + "T15:35:00"),
	}}, 335)
	return q.Result([]Itinerary{{ID: "example", Currency: "USD", Legs: []Leg{leg}}}).Flights[0]
}
