package yahoofinance

import (
	"context"
	"math"
	"net/url"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// Quote returns a symbol's last price in regular hours, which may be delayed.
func (Provider) Quote(ctx context.Context, req QuoteRequest) (*Quote, error) {
	return quote.Call(ctx, req)
}

// QuoteRequest names a listing.
type QuoteRequest struct {
	Symbol string `json:"symbol" doc:"as Yahoo writes it: AAPL, BRK-B, HSBA.L, ^GSPC"`
}

// Check tidies r, and refuses it if it is bad.
func (r *QuoteRequest) Check(time.Time) error { return checkSymbol(&r.Symbol) }

// Quote is a last price. All its prices are in whole units of Currency, even where the exchange quotes pence or cents.
type Quote struct {
	Listing
	Price    bowmark.Amount `json:"price"`
	Currency *string        `json:"currency"`
	// QuotedPrice and QuotedCurrency are as the exchange has them, such as 1545.2 GBp for a Price of 15.452 GBP.
	QuotedPrice    bowmark.Amount `json:"quotedPrice" doc:"in the exchange's own unit, which may be pence or cents"`
	QuotedCurrency *string        `json:"quotedCurrency"`
	// AsOf is the time of the price, in the exchange's zone.
	AsOf          time.Time         `json:"asOf"`
	PreviousClose *bowmark.Amount   `json:"previousClose"`
	Change        *bowmark.Amount   `json:"change"`
	ChangePct     *float64          `json:"changePct"`
	DayHigh       *bowmark.Amount   `json:"dayHigh"`
	DayLow        *bowmark.Amount   `json:"dayLow"`
	YearHigh      *bowmark.Amount   `json:"yearHigh"`
	YearLow       *bowmark.Amount   `json:"yearLow"`
	Volume        *float64          `json:"volume"`
	Warnings      []bowmark.Warning `json:"warnings"`
}

var quote = bowmark.Define(bowmark.Def[QuoteRequest, Quote]{
	Path: "providers.yahoo_finance.quote", Summary: "Get a share's last price on Yahoo Finance.", Keywords: []string{"yfinance"}, Unit: unit,
	Args: kit.Args("symbol"), Example: func(bowmark.Date) QuoteRequest { return QuoteRequest{Symbol: "AAPL"} }, Check: (*QuoteRequest).Check,
	Run: func(ctx context.Context, call *bowmark.Call, req QuoteRequest) (*Quote, error) {
		c, err := getChart(ctx, call, req.Symbol, url.Values{"range": {"1d"}, "interval": {"1d"}})
		if err != nil {
			return nil, err
		}
		m := c.Meta
		if kit.Value(m.RegularMarketPrice).IsZero() || m.RegularMarketTime <= 0 {
			return nil, fault.Changed("no dated price for %s, which may no longer be traded", req.Symbol)
		}
		q := &Quote{
			Listing: c.listing(), Price: *c.money(m.RegularMarketPrice), Currency: c.currency(), AsOf: c.time(m.RegularMarketTime),
			QuotedPrice: *m.RegularMarketPrice, QuotedCurrency: kit.Optional(m.Currency), PreviousClose: c.previousClose(),
			DayHigh: c.money(m.RegularMarketDayHigh), DayLow: c.money(m.RegularMarketDayLow),
			YearHigh: c.money(m.FiftyTwoWeekHigh), YearLow: c.money(m.FiftyTwoWeekLow), Volume: m.RegularMarketVolume,
		}
		if before := kit.Value(q.PreviousClose); !before.IsZero() {
			q.Change = new(q.Price.Sub(before))
			q.ChangePct = new(math.Round(q.Change.Float64()/math.Abs(before.Float64())*1e4) / 100)
		}
		if call.Now().Sub(q.AsOf) > 7*24*time.Hour {
			call.Warn(bowmark.CodeCaveat, "the last price is of %s; trading may be halted or ended", bowmark.DateOf(q.AsOf))
		}
		return q, nil
	},
})

// previousClose returns the close of the day before the last price's. chartPreviousClose is that before the whole range.
func (c *chart) previousClose() (price *bowmark.Amount) {
	if c.Meta.PreviousClose != nil {
		return c.money(c.Meta.PreviousClose)
	} else if c.Meta.Range == "1d" {
		return c.money(c.Meta.ChartPreviousClose)
	}
	for i, seconds := range c.Timestamp {
		if bowmark.DateOf(c.time(seconds)) < bowmark.DateOf(c.time(c.Meta.RegularMarketTime)) {
			price = c.at(c.Indicators.Quote[0].Close, i)
		}
	}
	return price
}
