package yahoofinance

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// History returns a symbol's past prices, dividends and splits, oldest first. No prices come with a warning.
func (Provider) History(ctx context.Context, req HistoryRequest) (*History, error) {
	return history.Call(ctx, req)
}

// HistoryRequest names a listing, and either a Range up to now or the days From and To.
type HistoryRequest struct {
	Symbol string `json:"symbol" doc:"as Yahoo writes it: AAPL, BRK-B, HSBA.L, ^GSPC"`
	Range  string `json:"range,omitempty" enum:"1d,5d,1mo,3mo,6mo,ytd,1y,2y,5y,10y,max" doc:"1mo by default"`
	// From and To are the exchange's own days, and both are included. To is today by default.
	From     bowmark.Date `json:"from,omitempty" doc:"in place of range"`
	To       bowmark.Date `json:"to,omitempty"`
	Interval string       `json:"interval,omitempty" enum:"1m,5m,15m,30m,1h,1d,1wk,1mo" doc:"1d by default"`
}

// Check tidies r, and refuses it if it is bad.
func (r *HistoryRequest) Check(now time.Time) error {
	oneOf := func(field string, value *string, usual, all string) error {
		if *value = cmp.Or(strings.ToLower(strings.TrimSpace(*value)), usual); !slices.Contains(strings.Split(all, ", "), *value) {
			return fault.Argument(field, "want one of %s, got %.40q", all, *value)
		}
		return nil
	}
	if err := cmp.Or(checkSymbol(&r.Symbol), oneOf("interval", &r.Interval, "1d", "1m, 5m, 15m, 30m, 1h, 1d, 1wk, 1mo")); err != nil {
		return err
	} else if r.From == "" && r.To == "" {
		return oneOf("range", &r.Range, "1mo", "1d, 5d, 1mo, 3mo, 6mo, ytd, 1y, 2y, 5y, 10y, max")
	}
	r.To = cmp.Or(r.To, bowmark.DateOf(now.UTC().Add(14*time.Hour))) // today is latest at UTC+14
	switch err := cmp.Or(r.From.Check("from"), r.To.Check("to")); {
	case err != nil:
		return err
	case r.Range != "":
		return fault.Argument("range", "give it or from and to, not both")
	case r.From > r.To || r.From.Time().Sub(now) > 14*time.Hour:
		return fault.Argument("from", "%s is in the future, or after to", r.From)
	}
	return nil
}

// History holds past prices. They are adjusted for splits, and in whole units of Currency, never pence or cents.
type History struct {
	Listing
	Currency  *string           `json:"currency"`
	Bars      []Bar             `json:"bars"`
	Dividends []Dividend        `json:"dividends"`
	Splits    []Split           `json:"splits"`
	Warnings  []bowmark.Warning `json:"warnings"`
}

// Bar is the trading of one interval. The last may not be over.
type Bar struct {
	// Date and Time are its start, in the exchange's zone.
	Date  bowmark.Date   `json:"date"`
	Time  time.Time      `json:"time"`
	Open  bowmark.Amount `json:"open"`
	High  bowmark.Amount `json:"high"`
	Low   bowmark.Amount `json:"low"`
	Close bowmark.Amount `json:"close"`
	// AdjustedClose allows for dividends too. Bars shorter than a day have none.
	AdjustedClose *bowmark.Amount `json:"adjustedClose"`
	Volume        float64         `json:"volume"`
}

// Dividend is a payment for each share, dated by its ex-dividend day.
type Dividend struct {
	Date   bowmark.Date   `json:"date"`
	Amount bowmark.Amount `json:"amount"`
}

// Split is a division of shares.
type Split struct {
	Date  bowmark.Date `json:"date"`
	Ratio float64      `json:"ratio" doc:"new shares for each old one"`
}

var history = bowmark.Define(bowmark.Def[HistoryRequest, History]{
	Path: "providers.yahoo_finance.history", Summary: "Get a share's past prices on Yahoo Finance.", Unit: unit, Args: kit.Args("symbol"),
	Example: func(bowmark.Date) HistoryRequest { return HistoryRequest{Symbol: "AAPL", Range: "5d"} },
	Check:   (*HistoryRequest).Check, Run: readHistory,
})

func (r HistoryRequest) params(now time.Time) url.Values {
	params := url.Values{"interval": {r.Interval}, "events": {"div|split"}}
	// The exchange's zone is not known yet, so the days are taken wide enough for any.
	start, end := r.From.Time().Add(-14*time.Hour), r.To.Time().Add(36*time.Hour)
	if r.Range == "max" { // asked for by that name, it comes in months or quarters whatever the interval
		start, end = bowmark.Date("1927-01-01").Time(), bowmark.DateOf(now.UTC()).AddDays(2).Time()
	} else if r.Range != "" {
		params.Set("range", r.Range)
		return params
	}
	params.Set("period1", strconv.FormatInt(start.Unix(), 10))
	params.Set("period2", strconv.FormatInt(end.Unix(), 10))
	return params
}

func readHistory(ctx context.Context, call *bowmark.Call, req HistoryRequest) (*History, error) {
	c, err := getChart(ctx, call, req.Symbol, req.params(call.Now()))
	if errors.Is(err, errNoTrading) {
		call.Warn(bowmark.CodeCaveat, "%s", errNoTrading)
		return &History{Listing: listing(req.Symbol, "", "", "")}, nil
	} else if err != nil {
		return nil, err
	}
	q := c.Indicators.Quote[0]
	lengths := []int{len(c.Timestamp), len(q.Open), len(q.High), len(q.Low), len(q.Close), len(q.Volume)}
	if slices.Min(lengths) != slices.Max(lengths) {
		return nil, fault.Changed("no columns of prices of one length")
	}
	dayOf := func(seconds int64) (day bowmark.Date, wanted bool) {
		day = bowmark.DateOf(c.time(seconds))
		return day, req.From == "" || (day >= req.From && day <= req.To)
	}
	h, blank := &History{Listing: c.listing(), Currency: c.currency()}, 0
	for i, seconds := range c.Timestamp {
		prices := []*bowmark.Amount{c.at(q.Open, i), c.at(q.High, i), c.at(q.Low, i), c.at(q.Close, i)}
		if day, wanted := dayOf(seconds); wanted && (slices.Contains(prices, nil) || q.Volume[i] == nil) {
			blank++
		} else if wanted {
			adjusted := c.at(c.Indicators.AdjClose[0].AdjClose, i)
			h.Bars = append(h.Bars, Bar{day, c.time(seconds), *prices[0], *prices[1], *prices[2], *prices[3], adjusted, *q.Volume[i]})
		}
	}
	byDate := func(a, b event) int { return cmp.Compare(a.Date, b.Date) }
	for _, e := range slices.SortedFunc(maps.Values(c.Events.Dividends), byDate) {
		if day, wanted := dayOf(e.Date); wanted {
			h.Dividends = append(h.Dividends, Dividend{day, kit.Value(c.at([]*float64{&e.Amount}, 0))})
		}
	}
	for _, e := range slices.SortedFunc(maps.Values(c.Events.Splits), byDate) {
		if day, wanted := dayOf(e.Date); wanted && e.Denominator > 0 {
			h.Splits = append(h.Splits, Split{day, e.Numerator / e.Denominator})
		}
	}
	if blank > 0 {
		call.Warn(bowmark.CodeIncomplete, "%d bars lack a price or a volume, and are left out", blank)
	} else if len(h.Bars) == 0 {
		call.Warn(bowmark.CodeCaveat, "%s", errNoTrading)
	}
	if given := strings.Replace(c.Meta.DataGranularity, "60m", "1h", 1); given != "" && given != req.Interval {
		call.Warn(bowmark.CodeNotApplied, "interval was not applied: the site gave bars of %.10s", given)
	}
	return h, nil
}
