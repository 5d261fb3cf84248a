package kayak

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
)

// Request is a flight search. From, To and Depart are required.
type Request struct {
	// From and To are IATA codes of airports, or of cities such as NYC.
	From   string       `json:"from" doc:"IATA airport or metro code"`
	To     string       `json:"to" doc:"IATA airport or metro code"`
	Depart bowmark.Date `json:"depart"`
	// Return makes it a round trip.
	Return bowmark.Date `json:"return,omitempty" doc:"makes it a round trip"`
	// Cabin is economy by default.
	Cabin flight.Cabin `json:"cabin,omitempty" enum:"economy,premium,business,first"`
	// Stops is any number by default.
	Stops flight.Stops `json:"stops,omitempty" enum:"any,nonstop,1"`
	// Passengers is the number of adults, 1 (the default) to 9.
	Passengers int `json:"passengers,omitempty" doc:"adults, 1 to 9; prices are for them all"`
	// Currency is the ISO 4217 code to ask for: by default, the market's.
	Currency string `json:"currency,omitempty" doc:"ISO 4217 code, the market's by default"`
	// Market chooses the country's site: [US] by default.
	Market Market `json:"market,omitempty" enum:"com,co.uk,de"`
}

// Result holds the site's first page of itineraries: the cheapest 15 to 50.
type Result = flight.Result

// RequestFor returns the request for q in the default market.
func RequestFor(q flight.Query) Request {
	return Request{
		From: q.From, To: q.To, Depart: q.Depart, Return: q.Return,
		Cabin: q.Cabin, Stops: q.Stops, Passengers: q.Passengers, Currency: q.Currency,
	}
}

func (r Request) query() flight.Query {
	return flight.Query{
		From: r.From, To: r.To, Depart: r.Depart, Return: r.Return,
		Cabin: r.Cabin, Stops: r.Stops, Passengers: r.Passengers, Currency: r.Currency,
	}
}

// Search returns the cheapest itineraries, without adverts, buses and trains.
// It tries plain HTTP, and a browser if that is challenged.
func (p Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return searches[p.brand].Call(ctx, req)
}

var searches = forBrands(func(b brand) bowmark.Def[Request, Result] {
	return bowmark.Def[Request, Result]{
		Path:    "providers." + b.name + ".search",
		Summary: "Search flights on " + b.title + ".",
		Unit:    b.unit(),
		Bare:    "flights",
		Example: func(today bowmark.Date) Request { return RequestFor(flight.Example(today)) },
		Check:   b.checkFlights,
		Run: func(ctx context.Context, call *bowmark.Call, req Request) (*Result, error) {
			found, err := b.flightJob(req).run(ctx, call)
			if err != nil {
				return nil, err
			}
			return fares.Result(call, req.query(), found.List)
		},
	}
})

func (b brand) checkFlights(r *Request, now time.Time) error {
	if err := b.checkMarket(&r.Market); err != nil {
		return err
	}
	q, market := r.query(), r.Market
	q.Currency = cmp.Or(strings.TrimSpace(q.Currency), currencies[market])
	err := q.Check(now)
	*r = RequestFor(q)
	r.Market = market
	return err
}

// found is what a search gave.
type found struct {
	fares.List
	// poll is the answer that the rows are from, or nil if they are from cards.
	poll *flightPoll
	// results are the answer's own rows, one for each of Rows.
	results []flightResult
}

func (b brand) flightJob(req Request) job[found] {
	q := req.query()
	j := job[found]{
		page:     b.origin(req.Market) + b.flightsPath + flightsPage(q),
		pollPath: "/i/api/search/dynamic/flights/poll",
		body:     func(searchID string) any { return pollBody(q, searchID) },
		read:     func(res *reach.Response) (snapshot[found], error) { return readFlights(res, q) },
		cards: func(dom *reach.Response) (found, bool) {
			list, ok := readCards(dom, q, currencies[req.Market])
			return found{List: list}, ok
		},
	}
	if q.Currency != currencies[req.Market] {
		j.currency = q.Currency
	}
	return j
}

var (
	stopFilters  = map[flight.Stops]string{flight.Nonstop: "stops=0", flight.OneStop: "stops=0,1"}
	cabinClasses = map[flight.Cabin]string{flight.Premium: "premium-economy", flight.Business: "business", flight.First: "first"}
)

func flightsPage(q flight.Query) string {
	page := q.From + "-" + q.To + "/" + string(q.Depart)
	if q.Return != "" {
		page += "/" + string(q.Return)
	}
	if q.Cabin != flight.Economy {
		page += "/" + string(q.Cabin)
	}
	if q.Passengers > 1 {
		page += fmt.Sprintf("/%dadults", q.Passengers)
	}
	page += "?sort=price_a"
	if filter, ok := stopFilters[q.Stops]; ok {
		page += "&fs=" + filter
	}
	return page
}

type object = map[string]any

func pollBody(q flight.Query, searchID string) object {
	place := func(code string) object { return object{"airports": []string{code}, "locationType": "airports"} }
	leg := func(from, to string, date bowmark.Date) object {
		leg := object{"origin": place(from), "destination": place(to), "date": date, "flex": "exact"}
		if class, ok := cabinClasses[q.Cabin]; ok { // naming economy is refused
			leg["cabinClass"] = class
		}
		return leg
	}
	legs := []object{leg(q.From, q.To, q.Depart)}
	if q.Return != "" {
		legs = append(legs, leg(q.To, q.From, q.Return))
	}
	search := object{
		"legs": legs, "sortMode": "price_a",
		"passengers":       slices.Repeat([]string{"ADT"}, q.Passengers),
		"passengerDetails": slices.Repeat([]object{{"ptc": "ADT"}}, q.Passengers),
	}
	if searchID != "" {
		search["searchId"] = searchID
	}
	filters := object{}
	if filter, ok := stopFilters[q.Stops]; ok {
		filters["fs"] = filter
	}
	return object{"filterParams": filters, "userSearchParams": search, "searchMetaData": object{"pageNumber": 1, "searchTypes": []string{}}}
}
