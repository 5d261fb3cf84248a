// Package fares holds the rules that the flight sites' parsers share.
package fares

import (
	"strings"
	"unicode"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach/fault"
)

// List is what a parser made of an answer.
type List = kit.List[flight.Itinerary]

// Result returns the site's answer to q. It warns of rows that could not be read,
// of prices in another currency or for less than was asked, and of codes that
// may have been meant as names.
func Result(call *bowmark.Call, q flight.Query, l List) (*flight.Result, error) {
	if err := l.Finish(call); err != nil {
		return nil, err
	}
	res := q.Result(l.Rows)
	WarnCurrency(call, q, res.Flights, func(it flight.Itinerary) (*bowmark.Amount, string) { return it.Price, it.Currency })
	warn(call, flight.RowWarnings("", res.Flights))
	warn(call, flight.CodeWarnings(q.Places()...))
	return res, nil
}

// Destinations is [Result] for a search without a destination.
func Destinations(call *bowmark.Call, e flight.ExploreQuery, l kit.List[flight.Destination]) (*flight.ExploreResult, error) {
	if err := l.Finish(call); err != nil {
		return nil, err
	}
	res := e.Result(l.Rows)
	WarnCurrency(call, e.Query(), res.Destinations, func(d flight.Destination) (*bowmark.Amount, string) { return &d.Price, d.Currency })
	if n := len(res.Destinations); n > 0 && len(res.Destinations[n-1].NotPriced) > 0 {
		call.Warn(bowmark.CodeNotApplied, "%s could not be priced; its prices leave that out, and rank after the ones that cover it",
			strings.Join(res.Destinations[n-1].NotPriced, ", "))
	}
	warn(call, flight.CodeWarnings(e.From))
	return res, nil
}

// AfterHosted applies q to the rows of hosted Bowmark, which prices only adults.
func AfterHosted(q flight.Query, res *flight.Result) {
	for i := range res.Flights {
		res.Flights[i].NotPriced = q.BeyondAdults()
		if q.TripType() == flight.MultiCity { // it searches only the first leg
			res.Flights[i].NotPriced = append(res.Flights[i].NotPriced, "legs")
		}
	}
	res.Flights = q.Result(res.Flights).Flights
	res.Warnings = append(res.Warnings, flight.RowWarnings("", res.Flights)...)
}

func warn(call *bowmark.Call, warnings []bowmark.Warning) {
	for _, w := range warnings {
		call.Warn(w.Code, "%s", w.Message)
	}
}

// WarnCurrency warns if a row is priced in another currency than q's.
func WarnCurrency[Row any](call *bowmark.Call, q flight.Query, rows []Row, price func(Row) (*bowmark.Amount, string)) {
	warn(call, kit.OtherCurrency("", q.Currency, rows, price))
}

// NeedEconomy returns an unsupported error for any other cabin.
func NeedEconomy(q flight.Query) error {
	if q.Cabin != flight.Economy {
		return fault.New(fault.Unsupported, "the site has only economy fares; ask another site for %s", q.Cabin)
	}
	return nil
}

// Ground reports whether a segment is by bus or train. No airline's code is all
// digits.
func Ground(s flight.Segment, vehicle string) bool {
	return (s.Carrier != "" && strings.Trim(s.Carrier, "0123456789") == "") || strings.HasPrefix(s.Number, "-") || NamesGround(vehicle)
}

// NamesGround reports whether text has the word "bus" or "train".
func NamesGround(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if strings.EqualFold(word, "bus") || strings.EqualFold(word, "train") {
			return true
		}
	}
	return false
}
