package googleflights

import (
	"encoding/base64"
	"iter"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

const site = "https://www.google.com/travel/flights"

// searchURL returns the page that lists the flights for q. With the outbound
// chosen, it lists the returns.
func searchURL(q Request, chosen ...flight.Leg) string { return pageURL(site, q, tfs(q, chosen)) }

// pageURL always names the currency, which the visitor's address would otherwise choose.
func pageURL(base string, q Request, tfs message) string {
	return base + "?tfs=" + base64.RawURLEncoding.EncodeToString(tfs) + "&hl=en&gl=US&curr=" + q.Currency
}

// The fields of the tfs parameter, and of its directions.
const (
	tfsDirection protowire.Number = 3
	tfsTraveller protowire.Number = 8
	tfsCabin     protowire.Number = 9
	tfsTrip      protowire.Number = 19

	directionDate   protowire.Number = 2
	directionChosen protowire.Number = 4
	directionStops  protowire.Number = 5
	directionFrom   protowire.Number = 13
	directionTo     protowire.Number = 14
)

var (
	cabins = map[flight.Cabin]uint64{flight.Economy: 1, flight.Premium: 2, flight.Business: 3, flight.First: 4}
	trips  = map[flight.TripType]uint64{flight.RoundTrip: 1, flight.OneWay: 2}
)

// tfs encodes q. Fields 1, 2 and 14 are the same in every search.
func tfs(q Request, chosen []flight.Leg) message {
	const adult = 1
	var legs [2]flight.Leg
	copy(legs[:], chosen)
	m := message{}.number(1, 28).number(2, 2).nested(tfsDirection, direction(q.From, q.To, q.Depart, q.Stops, legs[0]))
	if q.Return != "" {
		m = m.nested(tfsDirection, direction(q.To, q.From, q.Return, q.Stops, legs[1]))
	}
	for range q.Passengers {
		m = m.number(tfsTraveller, adult)
	}
	return m.number(tfsCabin, cabins[q.Cabin]).number(14, 1).number(tfsTrip, trips[q.TripType()])
}

func direction(from, to string, date bowmark.Date, stops flight.Stops, chosen flight.Leg) message {
	m := message{}.text(directionDate, string(date))
	for _, s := range chosen.Segments {
		m = m.nested(directionChosen, message{}.text(1, s.From).text(2, string(s.Depart.Date())).text(3, s.To).text(5, s.Carrier).text(6, s.Number))
	}
	if most, limited := stops.Max(); limited { // zero means nonstop, so no limit is no field
		m = m.number(directionStops, uint64(most))
	}
	return m.airports(directionFrom, from).airports(directionTo, to)
}

// message is an encoded protobuf message.
type message []byte

func (m message) number(field protowire.Number, v uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), v)
}

func (m message) nested(field protowire.Number, v message) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), v)
}

func (m message) text(field protowire.Number, v string) message { return m.nested(field, message(v)) }

func (m message) airports(field protowire.Number, place string) message {
	const airport = 1
	for _, code := range flight.Airports(place) {
		m = m.nested(field, message{}.number(1, airport).text(2, code))
	}
	return m
}

// fields yields each field's number and its value, without any length before it.
// It stops at the first that is malformed.
func (m message) fields() iter.Seq2[protowire.Number, message] {
	return func(yield func(protowire.Number, message) bool) {
		for rest := m; len(rest) > 0; {
			field, kind, size := protowire.ConsumeField(rest)
			if size < 0 {
				return
			}
			_, _, tagSize := protowire.ConsumeTag(rest)
			value := rest[tagSize:size]
			if kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			if rest = rest[size:]; !yield(field, value) {
				return
			}
		}
	}
}

// field returns the first value of a field, or nil.
func (m message) field(want protowire.Number) message {
	for field, value := range m.fields() {
		if field == want {
			return value
		}
	}
	return nil
}
