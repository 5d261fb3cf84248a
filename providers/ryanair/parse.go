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
	DepartureAirport, ArrivalAirport                    struct {
		IATACode, CountryName string
		City                  struct{ Name, CountryCode string }
	}
}

func parse(res *reach.Response) (a answer, err error) {
	if err := res.JSON(&a); err != nil {
		return answer{}, err
	}
	if a.Fares == nil {
		return answer{}, fault.Changed("no list of fares")
	}
	return a, nil
}

func (f fare) row(q Request, roundTrip bool) (row flight.Itinerary, ok bool) {
	trips := []*trip{f.Outbound}
	if roundTrip {
		trips = append(trips, f.Inbound)
	}
	var keys []string
	for _, t := range trips {
		s, ok := t.segment()
		if !ok {
			return row, false
		}
		row.Legs, keys = append(row.Legs, flight.NewLeg([]flight.Segment{s}, 0)), append(keys, t.FlightKey)
	}
	adults, _ := fares.Fares(q)
	row.Bags = &flight.Bags{CarryOn: new(0), Checked: new(0)}
	row.ID, row.URL, row.Currency = strings.Join(keys, "|"), pageURL(row.Legs, adults), f.Summary.Price.CurrencyCode
	if each := f.Summary.Price.Value; each != nil {
		row.Price, row.NotPriced = fares.Multiply(q, *each)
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
