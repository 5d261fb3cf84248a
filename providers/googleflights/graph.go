package googleflights

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach/fault"
)

// PriceGraph is the lowest fare of each day, from about a week before the
// departure to seven weeks after it.
type PriceGraph struct {
	From     string          `json:"from"`
	To       string          `json:"to"`
	TripType flight.TripType `json:"tripType" enum:"one way,round trip"`
	// StayNights is the length of every round trip in the graph.
	StayNights *int         `json:"stayNights"`
	RangeStart bowmark.Date `json:"rangeStart"`
	RangeEnd   bowmark.Date `json:"rangeEnd"`
	// Points are in order of date.
	Points []Point `json:"points"`
	// Cheapest is the earliest of the lowest fares, or nil if no day has one.
	Cheapest  *Point            `json:"cheapest"`
	URL       string            `json:"url"`
	CheckedAt time.Time         `json:"checkedAt"`
	Warnings  []bowmark.Warning `json:"warnings"`
}

// Point is one day of a [PriceGraph].
type Point struct {
	Date       bowmark.Date    `json:"date"`
	ReturnDate *bowmark.Date   `json:"returnDate"`
	Price      *bowmark.Amount `json:"price" doc:"for the whole party and trip"`
	Currency   string          `json:"currency"`
}

// GetPriceGraph returns the fares of the days around req's. It needs a browser.
func (Provider) GetPriceGraph(ctx context.Context, req Request) (*PriceGraph, error) {
	return priceGraph.Call(ctx, req)
}

// graphButton is the search page's "Price graph" control.
const graphButton = `button[jsname="MinD4b"], button[aria-label="Price graph"]`

var priceGraph = bowmark.Define(bowmark.Def[Request, PriceGraph]{
	Path:     "providers.google_flights.getPriceGraph",
	Summary:  "Get Google Flights' price graph: the lowest fare on each of some 60 days around a departure.",
	Keywords: []string{"fare calendar", "flexible dates"},
	Unit:     inBrowser("experimental: the answers were captured in 2023-07 and 2024-01, but not the click that asks for them"),
	Example:  flight.Example,
	Check:    (*Request).Check,
	Run:      runGraph,
})

func runGraph(ctx context.Context, call *bowmark.Call, q Request) (*PriceGraph, error) {
	if err := fares.NeedOneRoute(q); err != nil {
		return nil, err
	}
	if !q.ExcludeAirlines.IsZero() {
		call.Warn(bowmark.CodeNotApplied, "excludeAirlines was not applied: the site ignores it, and the graph names no airlines")
	}
	g := &PriceGraph{From: q.From, To: q.To, TripType: q.TripType(), URL: searchURL(q), CheckedAt: call.Now().UTC().Truncate(time.Second)}
	all, err := listen(ctx, call, g.URL, graphButton, "GetCalendarGraph")
	if err != nil {
		return nil, err
	}
	g.Points, err = parseGraph(all)
	if err != nil {
		return nil, err
	}
	g.RangeStart, g.RangeEnd = g.Points[0].Date, g.Points[len(g.Points)-1].Date
	if q.Return != "" {
		g.StayNights = new(q.Return.DaysSince(q.Depart))
	}
	lowest := slices.MinFunc(g.Points, func(a, b Point) int {
		return bowmark.ComparePrices(q.Currency, a.Price, a.Currency, b.Price, b.Currency)
	})
	if lowest.Price != nil {
		g.Cheapest = &lowest
	}
	for i, p := range g.Points {
		if p.Price == nil {
			g.Points[i].Currency = q.Currency
		}
	}
	fares.WarnCurrency(call, q, g.Points, func(p Point) (*bowmark.Amount, string) { return p.Price, p.Currency })
	return g, nil
}

// parseGraph merges the frames: the first has most days, and the others come one
// by one, out of order.
func parseGraph(frames []string) ([]Point, error) {
	days := map[bowmark.Date]Point{}
	for _, frame := range frames {
		each(gjson.Get(frame, "1"), func(element gjson.Result) {
			var e [3]gjson.Result
			spread(element, e[:])
			p := Point{Date: bowmark.Date(text(e[0]))}
			if back := bowmark.Date(text(e[1])); back != "" {
				p.ReturnDate = &back
			}
			p.Price, p.Currency = readPrice(e[2])
			if !p.Date.Time().IsZero() && (p.Price != nil || days[p.Date].Price == nil) {
				days[p.Date] = p
			}
		})
	}
	if len(days) == 0 {
		return nil, fault.Changed("the price graph has no days")
	}
	return slices.SortedFunc(maps.Values(days), func(a, b Point) int { return a.Date.DaysSince(b.Date) }), nil
}
