package googleflights

import (
	"encoding/base64"
	"iter"
	"math"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/bowmark/bowmark/providers/internal/fares"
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

// bookingURL returns the page that lists the sellers of a whole trip.
func bookingURL(q Request, legs ...flight.Leg) string {
	return pageURL(site+"/booking", q, tfs(q, legs).nested(16, message{}.number(1, math.MaxUint64)))
}

// withAllRows asks a page for all its rows, and not some 30, where a filter or an
// order needs them. That doubles its size.
func withAllRows(page string, q Request) string {
	if fares.LimitsRows(q) {
		return page + "&tfu=EgQIABABIgA"
	}
	return page
}

// The fields of the tfs parameter, and of its directions.
const (
	tfsDirection protowire.Number = 3
	tfsTraveller protowire.Number = 8
	tfsCabin     protowire.Number = 9
	tfsMaxPrice  protowire.Number = 12
	tfsBags      protowire.Number = 13
	tfsTrip      protowire.Number = 19
	tfsNoBasic   protowire.Number = 25

	directionDate       protowire.Number = 2
	directionChosen     protowire.Number = 4
	directionStops      protowire.Number = 5
	directionAirline    protowire.Number = 6
	directionDepart     protowire.Number = 8 // the first hour; the last is the next field
	directionArrive     protowire.Number = 10
	directionDuration   protowire.Number = 12
	directionFrom       protowire.Number = 13
	directionTo         protowire.Number = 14
	directionMinLayover protowire.Number = 17
	directionMaxLayover protowire.Number = 18
)

var (
	cabins = map[flight.Cabin]uint64{flight.Economy: 1, flight.Premium: 2, flight.Business: 3, flight.First: 4}
	trips  = map[flight.TripType]uint64{flight.RoundTrip: 1, flight.OneWay: 2, flight.MultiCity: 3}
)

// tfs encodes q. Fields 1, 2 and 14 are the same in every search. Google has a
// field for excluded airlines, but ignores it.
func tfs(q Request, chosen []flight.Leg) message {
	m := message{}.number(1, 28).number(2, 2)
	for i, route := range q.Routes() {
		var segments []flight.Segment
		if i < len(chosen) {
			segments = chosen[i].Segments
		}
		m = m.nested(tfsDirection, direction(q, i, route, segments))
	}
	adults, children := fares.Fares(q)
	for i, count := range []int{adults, children, q.LapInfants, q.SeatInfants} {
		for range count {
			m = m.number(tfsTraveller, uint64(i+1))
		}
	}
	m = m.number(tfsCabin, cabins[q.Cabin])
	if q.Currency == "USD" { // in another, the site loses rows that are under the limit
		m = m.positive(tfsMaxPrice, int(math.Ceil(q.MaxPrice.Float64())))
	}
	if bags := (message{}).positive(2, min(q.CarryOnBags, 1)).positive(3, q.CheckedBags); len(bags) > 0 {
		m = m.nested(tfsBags, bags)
	}
	m = m.number(14, 1).number(tfsTrip, trips[q.TripType()])
	if q.ExcludeBasic && q.Cabin == flight.Economy {
		m = m.number(tfsNoBasic, 1)
	}
	return m
}

func direction(q Request, index int, route flight.Route, chosen []flight.Segment) message {
	m := message{}.text(directionDate, string(route.Date))
	for _, s := range chosen {
		flown := message{}.text(1, s.From).text(2, string(s.Depart.Date())).text(3, s.To).text(5, s.Carrier).text(6, s.Number)
		m = m.nested(directionChosen, flown)
	}
	if most, limited := q.Stops.Max(); limited { // zero means nonstop, so no limit is no field
		m = m.number(directionStops, uint64(most))
	}
	for _, airline := range q.Airlines.Items() {
		m = m.text(directionAirline, airline)
	}
	if depart, arrive := q.Windows(index); !depart.AllDay() || !arrive.AllDay() {
		m = m.hours(directionDepart, depart).hours(directionArrive, arrive)
	}
	m = m.positive(directionDuration, q.MaxDurationMinutes).airports(directionFrom, route.From).airports(directionTo, route.To)
	return m.positive(directionMinLayover, q.MinLayoverMinutes).positive(directionMaxLayover, q.MaxLayoverMinutes)
}

// message is an encoded protobuf message.
type message []byte

func (m message) number(field protowire.Number, v uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), v)
}

// positive adds a number, unless it is zero.
func (m message) positive(field protowire.Number, v int) message {
	if v <= 0 {
		return m
	}
	return m.number(field, uint64(min(v, math.MaxInt32)))
}

// hours adds a window's first and last hour. As the site's own control has it,
// the last hour of a window that ends at 21:00 is 20.
func (m message) hours(field protowire.Number, w flight.Window) message {
	return m.number(field, uint64(w.From/60)).number(field+1, uint64(max(w.To-1, w.From)/60))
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
			rest = rest[size:]
			if !yield(field, value) {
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
