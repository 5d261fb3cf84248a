package kiwi

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
)

const (
	site     = "https://www.kiwi.com"
	endpoint = "https://api.skypicker.com/umbrella/v2/graphql?featureName="
)

// A query names only fields that captures show to be valid: one unknown field
// fails it whole.
const (
	queryText = `query %s($search: %s, $filter: ItinerariesFilterInput, $options: ItinerariesOptionsInput) {
 %s(search: $search, filter: $filter, options: $options) { __typename
  ... on AppError { message }
  %s } }`
	itinerariesText = `... on Itineraries { itineraries { id duration pnrCount price { amount }
   bookingOptions { edges { node { bookingUrl price { amount } } } } %s } }`
	bagsText   = `bagsInfo { includedHandBags includedCheckedBags } `
	sectorText = `{ sectorSegments { layover { duration } segment { code duration carrier { code name }
 source { station { code } localTime } destination { station { code } localTime } } } }`
)

var cabins = map[flight.Cabin]string{
	flight.Economy: "ECONOMY", flight.Premium: "PREMIUM_ECONOMY", flight.Business: "BUSINESS", flight.First: "FIRST_CLASS",
}

// filteredLimit is how many rows are asked for when filters may leave few.
const filteredLimit = 200

type object = map[string]any

func place(place string) object {
	var ids []string
	for _, code := range flight.Airports(place) {
		ids = append(ids, "Station:airport:"+code)
	}
	return object{"ids": ids}
}

func days(first, last bowmark.Date) object { return span(first+"T00:00:00", last+"T23:59:59") }

func span[T any](start, end T) object { return object{"start": start, "end": end} }

// request makes the search for q. One without options is kept to the fewest
// fields, which is also what fixtures recorded by earlier releases expect.
func request(q Request) reach.Request {
	itinerary := object{"source": place(q.From), "destination": place(q.To), "outboundDepartureDate": days(q.Depart, q.Depart)}
	op := operation{"OnewayItineraries", "SearchOnewayInput", "... on ItineraryOneWay { sector " + sectorText + " }"}
	if q.Return != "" {
		itinerary["inboundDepartureDate"] = days(q.Return, q.Return)
		op = operation{"ReturnItineraries", "SearchReturnInput",
			"... on ItineraryReturn { outbound " + sectorText + " inbound " + sectorText + " }"}
	}
	if q.Options != (flight.Options{}) {
		op.selection = bagsText + op.selection
	}
	op.selection = fmt.Sprintf(itinerariesText, op.selection)
	limit := 50
	if fares.LimitsRows(q) { // some filters are ours alone
		limit = filteredLimit
	}
	return op.request(q, itinerary, filter(q, limit))
}

// operation is one of the API's searches.
type operation struct{ name, input, selection string }

func (op operation) request(q Request, itinerary, filter object) reach.Request {
	root := strings.ToLower(op.name[:1]) + op.name[1:]
	body, _ := json.Marshal(object{ // plain values cannot fail
		"query": fmt.Sprintf(queryText, op.name, op.input, root, op.selection),
		"variables": object{
			"search": object{
				"itinerary":  itinerary,
				"passengers": passengers(q),
				"cabinClass": object{"cabinClass": cabins[q.Cabin], "applyMixedClasses": false},
			},
			"filter":  filter,
			"options": object{"partner": "skypicker", "currency": strings.ToLower(q.Currency), "locale": "en", "sortBy": "PRICE"},
		},
	})
	return reach.Request{
		URL:  endpoint + op.name,
		Body: body,
		Header: http.Header{
			"Accept": {"application/json"}, "Content-Type": {"application/json"}, "Origin": {site}, "Referer": {site + "/"},
		},
	}
}

// passengers leaves out infants in seats, which the site does not sell.
func passengers(q Request) object {
	adults, children := fares.Fares(q)
	party := object{"adults": adults, "children": children, "infants": q.LapInfants}
	if n := adults + children; q.CarryOnBags+q.CheckedBags > 0 {
		hand, hold := fares.Share(min(q.CarryOnBags, n), n), fares.Share(min(q.CheckedBags, 2*n), n)
		party["adultsHandBags"], party["childrenHandBags"] = hand[:adults], hand[adults:]
		party["adultsHoldBags"], party["childrenHoldBags"] = hold[:adults], hold[adults:]
	}
	return party
}

// filter holds what the site can apply. It takes whole hours, so each limit is
// widened to them. Its list of wanted airlines matches nothing, and is not sent.
func filter(q Request, limit int) object {
	hoursUp := func(minutes int) int { return (min(minutes, 1e6) + 59) / 60 }
	f := object{"limit": limit, "transportTypes": []string{"FLIGHT"}}
	if most, limited := q.Stops.Max(); limited {
		f["maxStopsCount"] = most
	}
	if excluded := flight.Carriers(q.ExcludeAirlines); excluded != nil {
		f["excludeCarriers"] = excluded
	}
	outbound := object{}
	depart, arrive := q.Windows(0)
	for key, w := range map[string]flight.Window{"departureHours": depart, "arrivalHours": arrive} {
		if !w.AllDay() {
			outbound[key], f["outbound"] = span(w.From/60, w.To/60+1), outbound
		}
	}
	if q.MaxDurationMinutes > 0 {
		f["maxDuration"] = hoursUp(q.MaxDurationMinutes)
	}
	if q.MaxLayoverMinutes > 0 {
		f["stopoverTime"] = span(q.MinLayoverMinutes/60, hoursUp(q.MaxLayoverMinutes))
	}
	if !q.MaxPrice.IsZero() {
		f["price"] = span(0, int(math.Ceil(q.MaxPrice.Float64())))
	}
	return f
}
