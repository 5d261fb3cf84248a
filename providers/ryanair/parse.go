package ryanair

import (
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type answer struct {
	Fares    []fare
	NextPage *int
}

type fare struct {
	Outbound, Inbound *trip
	Summary           struct {
		Price struct {
			Value        *bowmark.Amount // one adult's, for both ways
			CurrencyCode string
		}
	}
}

type trip struct {
	FlightKey, FlightNumber, DepartureDate, ArrivalDate string
	DepartureAirport, ArrivalAirport                    struct{ IATACode string }
}

// parse also reports whether the list was cut.
func parse(res *reach.Response, q Request) (list fares.List, cut bool, err error) {
	var a answer
	if err := res.JSON(&a); err != nil {
		return list, false, err
	}
	if a.Fares == nil {
		return list, false, fault.Changed("no list of fares")
	}
	for _, f := range a.Fares {
		if row, ok := f.row(q); ok {
			list.Rows = append(list.Rows, row)
		} else {
			list.Unread++
		}
	}
	return list, a.NextPage != nil, nil
}

func (f fare) row(q Request) (row flight.Itinerary, ok bool) {
	trips := []*trip{f.Outbound}
	if q.Return != "" {
		trips = append(trips, f.Inbound)
	}
	var keys []string
	for _, t := range trips {
		s, ok := t.segment()
		if !ok {
			return row, false
		}
		// Local times in two zones give no duration.
		row.Legs, keys = append(row.Legs, flight.NewLeg([]flight.Segment{s}, 0)), append(keys, t.FlightKey)
	}
	row.ID, row.URL, row.Currency = strings.Join(keys, "|"), pageURL(row.Legs, q.Passengers), f.Summary.Price.CurrencyCode
	if each := f.Summary.Price.Value; each != nil {
		row.Price = new(each.Mul(q.Passengers))
	}
	return row, true
}

func (t *trip) segment() (flight.Segment, bool) {
	const codeLength = len("FR")
	if t == nil || len(t.FlightNumber) <= codeLength {
		return flight.Segment{}, false
	}
	depart, okDepart := flight.ParseLocalTime(t.DepartureDate)
	arrive, okArrive := flight.ParseLocalTime(t.ArrivalDate)
	return flight.Segment{
		Carrier: t.FlightNumber[:codeLength], Number: strings.TrimSpace(t.FlightNumber[codeLength:]), CarrierName: "Ryanair",
		From: t.DepartureAirport.IATACode, To: t.ArrivalAirport.IATACode, Depart: depart, Arrive: arrive,
	}, okDepart && okArrive
}
