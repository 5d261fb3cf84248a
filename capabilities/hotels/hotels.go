// Package hotels searches several hotel sites at once and merges their prices.
package hotels

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/internal/travel"
	"github.com/bowmark/bowmark/providers/booking"
	"github.com/bowmark/bowmark/providers/googlehotels"
	"github.com/bowmark/bowmark/providers/kayak"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/rows/hotel"
	"github.com/bowmark/bowmark/providers/rows/values"
	"github.com/bowmark/bowmark/providers/trivago"
)

// Source is a site of your own. It is given a checked query with its defaults
// filled in, and its rows need only a name, a price and a currency.
type Source = bowmark.Source[hotel.Query, hotel.Result]

// Request is a search. Location, CheckIn and CheckOut are required.
type Request struct {
	// Location is a city, as "Lisbon" or "Portland, Maine", or an IATA code.
	Location string       `json:"location" doc:"city or IATA airport code"`
	CheckIn  bowmark.Date `json:"checkIn"`
	CheckOut bowmark.Date `json:"checkOut"`
	// Adults is the number in all rooms together, 2 by default.
	Adults int `json:"adults,omitempty" doc:"in all rooms together, 2 by default"`
	// ChildAges has an age, 0 to 17, for each child. Kayak's brands cannot be asked
	// for children, and are then left out with a warning.
	ChildAges []int `json:"childAges,omitempty" hosted:"no" doc:"0 to 17, one for each child"`
	// Rooms is 1 by default.
	Rooms int `json:"rooms,omitempty" doc:"1 by default"`
	// Currency is the ISO 4217 code to ask for, USD by default. Rows in other
	// currencies come after the others, with a warning, unless Convert is set.
	Currency string `json:"currency,omitempty" hosted:"no" doc:"ISO 4217 code, USD by default"`
	// Convert ranks rows in other currencies with the rest, at the day's rate. They
	// keep the site's own price, and gain [Hotel.Converted].
	Convert bool `json:"convert,omitempty" hosted:"no" doc:"rank other currencies at the day's rate"`

	// Limit is the most rows to return: 50 by default, and at most.
	Limit int `json:"limit,omitempty" doc:"50 by default and at most"`
	// Sites chooses the sites by name: trivago, booking, google_hotels and kayak
	// (the default four), momondo, cheapflights, or one of Sources.
	Sites []string `json:"sites,omitempty" hosted:"no" doc:"by default trivago, booking, google_hotels, kayak"`
	// Sources are sites of your own, asked along with the others.
	Sources []Source `json:"-"`
	// Timeout is each site's budget: 50 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"each site's budget"`
}

// Result is the merged answer.
type Result struct {
	// Hotels are cheapest first, with the unpriced last. None means that the
	// sites which answered have none.
	Hotels []Hotel `json:"hotels"`
	// Warnings name each site that was dropped and each answer known to be thin.
	Warnings []bowmark.Warning `json:"warnings"`
}

// Search asks the sites at once and returns each property once, at its lowest
// price for the whole stay. A site that fails or is late is left out and named
// in the warnings; only if none answers is that an error, all_failed.
func Search(ctx context.Context, req Request) (*Result, error) { return search.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{search} }

type site = fanout.Site[hotel.Query, hotel.Result]

var (
	momondo      = site{Name: "momondo", Ask: askBrand(kayak.Momondo()), OptIn: true}
	cheapflights = site{Name: "cheapflights", Ask: askBrand(kayak.Cheapflights()), OptIn: true}
)

var sites = []site{
	{Name: "trivago", Ask: trivago.Provider{}.Search},
	{Name: "booking", Ask: booking.Provider{}.Search},
	{Name: "google_hotels", Ask: googlehotels.Provider{}.Search},
	{Name: "kayak", Ask: askBrand(kayak.Provider{}), Backups: []site{cheapflights, momondo}, BackUpIf: travel.OwnFault},
	momondo,
	cheapflights,
}

func askBrand(p kayak.Provider) func(context.Context, hotel.Query) (*hotel.Result, error) {
	return func(ctx context.Context, q hotel.Query) (*hotel.Result, error) {
		res, err := p.SearchHotels(ctx, kayak.HotelRequestFor(q))
		if err != nil {
			return nil, err
		}
		rows := make([]hotel.Listing, len(res.Hotels))
		for i, h := range res.Hotels { // whose Price is a night's
			rows[i] = hotel.Listing{Details: h.Details, Price: h.TotalPrice, Currency: h.Currency}
		}
		return &hotel.Result{Hotels: rows}, nil
	}
}

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "hotels.search",
	Summary:  "Search hotels in a city on several sites; one row for each property, cheapest whole stay first.",
	Keywords: searchKeywords,
	Unit: bowmark.Unit{
		Title: "Hotels", Summary: "Prices of a stay from several hotel sites at once.", Sites: fanout.Names(sites), Hosted: true,
		Evidence: "trivago: a capture of about 2026-08; booking: captures of 2025-04 and 2026-03; " +
			"google_hotels: a capture of 2026-01; Kayak's brands are experimental: no capture",
	},
	Args: travel.Args,
	Example: func(today bowmark.Date) Request {
		q := hotel.Example(today)
		return Request{Location: q.Location, CheckIn: q.CheckIn, CheckOut: q.CheckOut}
	},
	Check: func(r *Request, now time.Time) error {
		q, _, err := r.plan(now)
		r.Location, r.CheckIn, r.CheckOut = q.Location, q.CheckIn, q.CheckOut
		return err
	},
	Run: run,
})

// plan checks r, and returns what to ask and whom.
func (r *Request) plan(now time.Time) (hotel.Query, []site, error) {
	q := hotel.Query{
		Location: r.Location, CheckIn: r.CheckIn, CheckOut: r.CheckOut,
		Adults: r.Adults, ChildAges: values.Of(r.ChildAges...), Rooms: r.Rooms, Currency: r.Currency,
	}
	chosen, err := fanout.Choose("search", sites, r.Sites, r.Sources)
	err = cmp.Or(q.Check(now), travel.CheckBounds(r.Limit, r.Timeout), err)
	return q, chosen, err
}

func run(ctx context.Context, call *bowmark.Call, req Request) (*Result, error) {
	q, chosen, err := req.plan(call.Now())
	if err != nil {
		return nil, err
	}
	outcome, err := fanout.All(ctx, chosen, q, cmp.Or(req.Timeout, travel.BrowserBudget))
	if err != nil {
		return nil, err
	}
	rates, warnings := travel.NewRates(q.Currency, req.Convert), outcome.Warnings
	var listings []listing
	for _, a := range outcome.Answers {
		var own []listing
		for _, l := range q.Result(slices.Clone(a.Res.Hotels)).Hotels {
			own = append(own, listing{l, identify(l.Details, q.Location), a.Site, rates.Convert(ctx, l.Total(), l.Currency)})
		}
		before := kit.OtherCurrency(a.Site, q.Currency, a.Res.Hotels, func(l hotel.Listing) (*bowmark.Amount, string) {
			return l.Price, l.Currency
		})
		warnings = travel.Replace(warnings, before, kit.OtherCurrency(a.Site, q.Currency, own, listing.ranked))
		listings = append(listings, own...)
	}
	rows, warnings := travel.Limit(merge(q, listings), req.Limit, append(warnings, rates.Warnings()...))
	return &Result{Hotels: rows, Warnings: warnings}, nil
}
