// Package stocks gives the prices of shares, funds and indices, from Yahoo Finance. They may be delayed, and its terms
// allow only personal use.
package stocks

import (
	"context"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/yahoofinance"
)

type (
	// QuoteRequest names a listing.
	QuoteRequest = yahoofinance.QuoteRequest
	// QuoteResult is a last price, in whole units of its currency.
	QuoteResult = yahoofinance.Quote
	// HistoryRequest names a listing, and either a range up to now or two days.
	HistoryRequest = yahoofinance.HistoryRequest
	// HistoryResult holds past prices, dividends and splits, oldest first.
	HistoryResult = yahoofinance.History
	// Bar is the trading of one interval.
	Bar = yahoofinance.Bar
	// SearchRequest names a company, a fund or an index.
	SearchRequest = yahoofinance.SearchRequest
	// SearchResult holds the listings, best first.
	SearchResult = yahoofinance.SearchResult
	// Listing is something that is traded.
	Listing = yahoofinance.Listing
)

// Quote returns a symbol's last price in regular hours, or not_found.
func Quote(ctx context.Context, req QuoteRequest) (*QuoteResult, error) { return quote.Call(ctx, req) }

// History returns a symbol's past prices. None comes with a warning.
func History(ctx context.Context, req HistoryRequest) (*HistoryResult, error) {
	return history.Call(ctx, req)
}

// Search returns the listings that match a name or a symbol.
func Search(ctx context.Context, req SearchRequest) (*SearchResult, error) {
	return search.Call(ctx, req)
}

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{quote, history, search} }

var (
	site yahoofinance.Provider
	unit = bowmark.Unit{Title: "Stock market", Summary: "Shares, funds and indices.", Sites: []string{"yahoo_finance"}, Hosted: true}
)

var quote = bowmark.Define(bowmark.Def[QuoteRequest, QuoteResult]{
	Path:     "stocks.quote",
	Summary:  "Get the last price of a share, a fund or an index by its ticker symbol, with the day's change. It may be delayed.",
	Keywords: quoteKeywords,
	Unit:     unit,
	Args:     kit.Args("symbol"),
	Example:  func(bowmark.Date) QuoteRequest { return QuoteRequest{Symbol: "AAPL"} },
	Check:    (*QuoteRequest).Check,
	Run: func(ctx context.Context, _ *bowmark.Call, req QuoteRequest) (*QuoteResult, error) {
		return site.Quote(ctx, req)
	},
})

var history = bowmark.Define(bowmark.Def[HistoryRequest, HistoryResult]{
	Path:     "stocks.history",
	Summary:  "Get past stock prices by ticker symbol: the share price history of a company, a fund or an index, with dividends and splits.",
	Keywords: historyKeywords,
	Unit:     unit,
	Args:     kit.Args("symbol"),
	Example:  func(bowmark.Date) HistoryRequest { return HistoryRequest{Symbol: "AAPL", Range: "5d"} },
	Check:    (*HistoryRequest).Check,
	Run: func(ctx context.Context, _ *bowmark.Call, req HistoryRequest) (*HistoryResult, error) {
		return site.History(ctx, req)
	},
})

var search = bowmark.Define(bowmark.Def[SearchRequest, SearchResult]{
	Path:     "stocks.search",
	Summary:  "Find the ticker symbol of a company, a fund or an index by name.",
	Keywords: searchKeywords,
	Unit:     unit,
	Args:     kit.Args("query"),
	Example:  func(bowmark.Date) SearchRequest { return SearchRequest{Query: "Apple"} },
	Check:    (*SearchRequest).Check,
	Run: func(ctx context.Context, _ *bowmark.Call, req SearchRequest) (*SearchResult, error) {
		return site.Search(ctx, req)
	},
})
