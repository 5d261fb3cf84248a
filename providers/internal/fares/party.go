package fares

import (
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

// YouthAge is the age from which airlines charge an adult's fare.
const YouthAge = 12

// Fares returns how many of q's party pay an adult's fare, and how many a child's.
// Infants are neither.
func Fares(q flight.Query) (adults, children int) {
	adults = q.Passengers
	for _, age := range q.ChildAges.Items() {
		if age >= YouthAge {
			adults++
		} else {
			children++
		}
	}
	return adults, children
}

// Multiply returns the party's price from one adult's fare, for a site that is
// asked for no more, and what that leaves out.
func Multiply(q flight.Query, fare bowmark.Amount) (price *bowmark.Amount, notPriced []string) {
	adults, children := Fares(q)
	notPriced = slices.DeleteFunc(q.BeyondAdults(), func(field string) bool { return field == "childAges" && children == 0 })
	return new(fare.Mul(adults)), notPriced
}

// WarnMultiplied says that a party's prices were worked out from one adult's.
func WarnMultiplied(call *bowmark.Call, q flight.Query) {
	if adults, _ := Fares(q); adults > 1 {
		call.Warn(bowmark.CodeCaveat, "each price is one adult's fare times %d; that fare may not have %[1]d seats left", adults)
	}
}

// Share returns the bags of each of n travellers, spread evenly.
func Share(bags, n int) []int {
	each := make([]int, n)
	for i := range bags {
		each[i%n]++
	}
	return each
}
