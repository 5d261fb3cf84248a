package flights

import (
	"slices"
	"strings"

	"github.com/bowmark/bowmark/providers/rows/flight"
)

// appliedToRows are the fields that need only the rows, which hosted Bowmark ignores.
var appliedToRows = []string{
	"airlines", "excludeAirlines", "departAfter", "departBefore", "arriveAfter", "arriveBefore",
	"maxDurationMinutes", "minLayoverMinutes", "maxLayoverMinutes", "maxPrice", "sort",
}

// afterHosted applies the request to the rows of hosted Bowmark. They are priced
// for the adults alone, and describe the first leg without its flights.
func afterHosted(req Request, res *Result) {
	q, all := req.checked, res.Flights
	notPriced := q.BeyondAdults()
	if q.TripType() == MultiCity {
		notPriced = append(notPriced, "legs")
	}
	type pair struct {
		row flight.Itinerary
		Flight
	}
	var kept []pair
	var rows []flight.Itinerary
	for _, f := range all {
		row := flight.Itinerary{
			Price: f.Price, Currency: f.Currency, TripType: f.TripType, Airlines: f.Airlines, Legs: f.Legs, NotPriced: slices.Clone(notPriced),
			Stops: f.Stops, Depart: flight.LocalTime(f.Depart), Arrive: flight.LocalTime(f.Arrive), DurationMinutes: f.DurationMinutes,
		}
		for _, row := range q.Result([]flight.Itinerary{row}).Flights {
			f.NotPriced, f.Unchecked, f.Key = row.NotPriced, row.Unchecked, row.Key()
			kept, rows = append(kept, pair{row, f}), append(rows, row)
		}
	}
	if q.Options != (flight.Options{}) {
		slices.SortStableFunc(kept, func(a, b pair) int { return q.Compare(a.row, b.row) })
	}
	res.Flights = all[:0]
	for _, p := range kept {
		res.Flights = append(res.Flights, p.Flight)
	}

	for i, w := range res.Warnings {
		if field, _, found := strings.Cut(w.Message, " was not applied: hosted"); found && slices.Contains(appliedToRows, field) {
			res.Warnings[i].Message = field + " was applied only to the rows that came back: hosted Bowmark has no such option"
		}
	}
	res.Warnings = slices.Concat(flight.CodeWarnings(req.typed...), res.Warnings, flight.RowWarnings("", rows))
}
