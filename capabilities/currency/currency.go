// Package currency gives exchange rates: central banks' daily reference rates,
// not live quotes. On the wire it is currency_exchange.
package currency

import (
	"cmp"
	"context"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/ecb"
	"github.com/bowmark/bowmark/providers/frankfurter"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/rows/rate"
)

// Source is a source of rates of your own. Its result needs a rate and a date.
type Source = bowmark.Source[rate.Query, rate.Result]

// Request asks what one unit of From is worth in To.
type Request struct {
	// From and To are ISO 4217 codes.
	From string `json:"from" doc:"ISO 4217 code"`
	To   string `json:"to" doc:"ISO 4217 code"`
	// Date asks for a past day's rate and not the latest.
	Date bowmark.Date `json:"date,omitempty" hosted:"no" doc:"a past day; by default the latest"`

	// Sites chooses the sources and their order: frankfurter, ecb, or one of Sources.
	Sites []string `json:"sites,omitempty" hosted:"no" doc:"by default frankfurter, then ecb"`
	// Sources are your own, asked last unless Sites names them.
	Sources []Source `json:"-"`
	// Timeout is each source's budget: 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"each source's budget"`
}

// Result is a rate and its day.
type Result struct {
	// Rate is how much of To one unit of From buys.
	Rate float64 `json:"rate"`
	From string  `json:"from"`
	To   string  `json:"to"`
	// Date is the day that the rate is of. Weekends and holidays have none of
	// their own, so it may be before the one asked for.
	Date bowmark.Date `json:"date"`
	// Source is the site that answered. It is empty if From and To are the same.
	Source   string            `json:"source"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// GetRate returns the rate from Frankfurter or, if that fails, from the European
// Central Bank.
func GetRate(ctx context.Context, req Request) (*Result, error) { return getRate.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{getRate} }

var sites = []fanout.Site[rate.Query, rate.Result]{
	{Name: "frankfurter", Ask: frankfurter.Provider{}.GetRate},
	{Name: "ecb", Ask: ecb.Provider{}.GetRate},
}

var getRate = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "currency_exchange.getRate",
	Summary:  "Get the exchange rate between two currencies, the latest or on a past date.",
	Keywords: rateKeywords,
	Unit: bowmark.Unit{
		Title: "Currency exchange", Summary: "Central banks' daily exchange rates.", Sites: fanout.Names(sites), Hosted: true,
	},
	Args:    []bowmark.Arg{{Name: "from", Field: "from"}, {Name: "to", Field: "to"}, {Name: "opts"}},
	Example: func(bowmark.Date) Request { return Request{From: "USD", To: "EUR"} },
	Check: func(r *Request, now time.Time) error {
		q := rate.Query{From: r.From, To: r.To, Date: r.Date}
		badQuery := q.Check(now)
		r.From, r.To, r.Date = q.From, q.To, q.Date
		_, badSites := fanout.Chain("getRate", sites, r.Sites, r.Sources)
		return cmp.Or(badQuery, badSites, fanout.CheckBudget(r.Timeout))
	},
	Run: func(ctx context.Context, call *bowmark.Call, r Request) (*Result, error) {
		q := rate.Query{From: r.From, To: r.To, Date: r.Date}
		if par := q.Par(call.Now()); par != nil {
			return &Result{Rate: par.Rate, From: q.From, To: q.To, Date: par.Date}, nil
		}
		chosen, err := fanout.Chain("getRate", sites, r.Sites, r.Sources)
		if err != nil {
			return nil, err
		}
		out, err := fanout.First(ctx, chosen, q, r.Timeout)
		if err != nil {
			return nil, err
		}
		a := out.Answers[0]
		return &Result{Rate: a.Res.Rate, From: q.From, To: q.To, Date: a.Res.Date, Source: a.Site, Warnings: out.Warnings}, nil
	},
})
