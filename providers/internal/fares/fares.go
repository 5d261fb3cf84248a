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

// Result returns the site's answer to q, and warns of rows that could not be
// read and of prices in another currency.
func Result(call *bowmark.Call, q flight.Query, l List) (*flight.Result, error) {
	if err := l.Finish(call); err != nil {
		return nil, err
	}
	res := q.Result(l.Rows)
	WarnCurrency(call, q, res.Flights, func(it flight.Itinerary) (*bowmark.Amount, string) { return it.Price, it.Currency })
	return res, nil
}

// WarnCurrency warns if a row is priced in another currency than q's.
func WarnCurrency[Row any](call *bowmark.Call, q flight.Query, rows []Row, price func(Row) (*bowmark.Amount, string)) {
	for _, w := range kit.OtherCurrency("", q.Currency, rows, price) {
		call.Warn(w.Code, "%s", w.Message)
	}
}

// NeedEconomy returns an unsupported error for any other cabin.
func NeedEconomy(q flight.Query) error {
	if q.Cabin != flight.Economy {
		return fault.New(fault.Unsupported, "the site has only economy fares; ask another site for %s", q.Cabin)
	}
	return nil
}

// WarnMultiplied says that a party's prices were worked out from one adult's.
func WarnMultiplied(call *bowmark.Call, q flight.Query) {
	if q.Passengers > 1 {
		call.Warn(bowmark.CodeCaveat, "each price is one adult's fare times %d; that fare may not have %[1]d seats left", q.Passengers)
	}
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
