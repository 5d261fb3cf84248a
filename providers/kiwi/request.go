package kiwi

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
)

const (
	site     = "https://www.kiwi.com"
	endpoint = "https://api.skypicker.com/umbrella/v2/graphql?featureName="
)

// The query names only fields that captures show to be valid: one unknown field
// fails it whole.
const (
	queryText = `query %s($search: %s, $filter: ItinerariesFilterInput, $options: ItinerariesOptionsInput) {
 %s(search: $search, filter: $filter, options: $options) { __typename
  ... on AppError { message }
  ... on Itineraries { itineraries { id duration pnrCount price { amount }
   bookingOptions { edges { node { bookingUrl price { amount } } } } %s } } } }`
	sectorText = `{ sectorSegments { layover { duration } segment { code duration carrier { code name }
 source { station { code } localTime } destination { station { code } localTime } } } }`
)

var cabins = map[flight.Cabin]string{
	flight.Economy: "ECONOMY", flight.Premium: "PREMIUM_ECONOMY", flight.Business: "BUSINESS", flight.First: "FIRST",
}

type object = map[string]any

func request(q Request) reach.Request {
	place := func(code string) object { return object{"ids": []string{"Station:airport:" + code}} }
	day := func(d bowmark.Date) object { return object{"start": d + "T00:00:00", "end": d + "T23:59:59"} }

	itinerary := object{"source": place(q.From), "destination": place(q.To), "outboundDepartureDate": day(q.Depart)}
	operation := "OnewayItineraries"
	query := fmt.Sprintf(queryText, operation, "SearchOnewayInput", "onewayItineraries", "... on ItineraryOneWay { sector "+sectorText+" }")
	if q.Return != "" {
		itinerary["inboundDepartureDate"] = day(q.Return)
		operation = "ReturnItineraries"
		query = fmt.Sprintf(queryText, operation, "SearchReturnInput", "returnItineraries", "... on ItineraryReturn { outbound "+sectorText+" inbound "+sectorText+" }")
	}
	filter := object{"limit": 50, "transportTypes": []string{"FLIGHT"}}
	if most, limited := q.Stops.Max(); limited {
		filter["maxStopsCount"] = most
	}
	body, _ := json.Marshal(object{"query": query, "variables": object{ // plain values cannot fail
		"search": object{
			"itinerary":  itinerary,
			"passengers": object{"adults": q.Passengers, "children": 0, "infants": 0},
			"cabinClass": object{"cabinClass": cabins[q.Cabin], "applyMixedClasses": false},
		},
		"filter":  filter,
		"options": object{"partner": "skypicker", "currency": strings.ToLower(q.Currency), "locale": "en", "sortBy": "PRICE"},
	}})
	return reach.Request{
		URL:  endpoint + operation,
		Body: body,
		Header: http.Header{
			"Accept": {"application/json"}, "Content-Type": {"application/json"}, "Origin": {site}, "Referer": {site + "/"},
		},
	}
}
