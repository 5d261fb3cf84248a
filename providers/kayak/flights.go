package kayak

import (
	"cmp"
	"context"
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
	// From and To are as in [flight.Query].
	From   string       `json:"from" doc:"city, airport or IATA code; several with commas"`
	To     string       `json:"to" doc:"city, airport or IATA code; several with commas"`
	Depart bowmark.Date `json:"depart"`
	// Return makes it a round trip.
	Return bowmark.Date `json:"return,omitempty" doc:"makes it a round trip"`
	// Cabin is economy by default.
	Cabin flight.Cabin `json:"cabin,omitempty" enum:"economy,premium,business,first"`
	// Stops is any number by default.
	Stops flight.Stops `json:"stops,omitempty" enum:"any,nonstop,1"`
	// Passengers is the number of adults, 1 (the default) to 9.
	Passengers int `json:"passengers,omitempty" doc:"adults, 1 to 9; prices are for the whole party"`
	// Currency is the ISO 4217 code to ask for: by default, the market's.
	Currency string `json:"currency,omitempty" doc:"ISO 4217 code, the market's by default"`
	// Market chooses the country's site: [US] by default.
	Market Market `json:"market,omitempty" enum:"com,co.uk,de"`

	flight.Options
}

// Result holds the site's first page of itineraries: the cheapest 15 to 50. Where
// filters leave few, up to three more pages are read.
type Result = flight.Result

// RequestFor returns the request for q in the default market.
func RequestFor(q flight.Query) Request {
	return Request{
		From: q.From, To: q.To, Depart: q.Depart, Return: q.Return,
		Cabin: q.Cabin, Stops: q.Stops, Passengers: q.Passengers, Currency: q.Currency, Options: q.Options,
	}
}

func (r Request) query() flight.Query {
	return flight.Query{
		From: r.From, To: r.To, Depart: r.Depart, Return: r.Return,
		Cabin: r.Cabin, Stops: r.Stops, Passengers: r.Passengers, Currency: r.Currency, Options: r.Options,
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

		AfterHosted: func(req Request, res *Result) { fares.AfterHosted(req.query(), res) },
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
	// poll is the first page's answer, or nil if the rows are from cards.
	poll *flightPoll
	// results are the answers' own rows, one for each of Rows.
	results []flightResult
}

// wantsPage reports whether the site has a page of that number, and q's filters
// have left so few rows that it is worth reading.
func (f found) wantsPage(q flight.Query, page int) bool {
	if !fares.LimitsRows(q) || f.poll == nil || f.poll.PageSize <= 0 || (page-1)*f.poll.PageSize >= f.poll.FilteredCount {
		return false
	}
	tooDear := func(it flight.Itinerary) bool {
		return it.Price != nil && it.Currency == q.Currency && !q.MaxPrice.IsZero() && it.Price.Compare(q.MaxPrice) > 0
	}
	// Pages are in the order of the lowest fares, which a bag or a kind of fare may not have.
	lowestFares := q.Sort != flight.ByDuration && q.CarryOnBags+q.CheckedBags == 0 && !q.ExcludeBasic
	if lowestFares && len(f.Rows) > 0 && tooDear(f.Rows[len(f.Rows)-1]) {
		return false
	}
	return len(q.Result(slices.Clone(f.Rows)).Flights) < fares.FewRows
}

// addPage adds the rows of a further page that are new, and reports whether there were any.
func (f *found) addPage(page found) (grew bool) {
	for i, row := range page.Rows {
		if !slices.ContainsFunc(f.Rows, func(old flight.Itinerary) bool { return old.ID == row.ID }) {
			f.Rows, f.results, grew = append(f.Rows, row), append(f.results, page.results[i]), true
		}
	}
	f.Unread += page.Unread
	return grew
}

func (b brand) flightJob(req Request) job[found] {
	q := req.query()
	j := job[found]{
		page:      b.origin(req.Market) + b.flightsPath + flightsPage(q),
		pollPath:  "/i/api/search/dynamic/flights/poll",
		body:      func(searchID string, page int) any { return pollBody(q, searchID, page) },
		wantsPage: func(f found, page int) bool { return f.wantsPage(q, page) },
		addPage:   (*found).addPage,
		read:      func(res *reach.Response) (snapshot[found], error) { return readFlights(res, q) },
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
