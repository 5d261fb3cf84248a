// Package yahoofinance reads quotes, past prices and symbols from Yahoo Finance's own, unofficial, endpoints.
package yahoofinance

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Provider is Yahoo Finance. Use providers.YahooFinance.
type Provider struct{}

// Search returns the listings that match a name or a symbol, best first.
func (Provider) Search(ctx context.Context, req SearchRequest) (*SearchResult, error) {
	return search.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{quote, history, search} }

var unit = bowmark.Unit{
	Title: "Yahoo Finance", Summary: "Prices of shares, funds and indices.", Evidence: "captures of 2025-10 and 2026-09; none of an error",
	Terms: "Unofficial, and for personal use only. Prices may be delayed. No limit is published.",
	Rung:  reach.RungHTTP, MaxRung: reach.RungTLS, Pace: reach.Pace{Every: 500 * time.Millisecond, Burst: 10, Concurrent: 4}, Hosted: true,
}

// get takes a bare 429 for a refusal of the client's handshake, as it often is, until a browser's has been tried.
func get(ctx context.Context, call *bowmark.Call, address string) (*reach.Response, error) {
	res, err := call.Do(ctx, reach.Request{URL: address, Header: kit.ChromeHeader(), Judge: func(res *reach.Response) error {
		if res.Status == http.StatusTooManyRequests && res.Rung == reach.RungHTTP && res.Header.Get("Retry-After") == "" {
			return &reach.Wall{Vendor: "bespoke", Kind: reach.Challenge}
		}
		return nil
	}})
	if fault.CodeOf(err) == fault.Blocked && res != nil && res.Status == http.StatusTooManyRequests {
		return nil, fault.New(fault.RateLimited, "the site limits or refuses this client (HTTP 429); try again later, or from another address")
	}
	return res, err
}

// SearchRequest names a company, a fund or an index.
type SearchRequest struct {
	Query string `json:"query" doc:"a name or a symbol"`
	Limit int    `json:"limit,omitempty" doc:"10 by default, at most 20; the site may give fewer"`
}

// Check tidies r, and refuses it if it is bad.
func (r *SearchRequest) Check(time.Time) error {
	return cmp.Or(kit.CheckText("query", &r.Query, 200, `a name or a symbol, such as "Apple"`), kit.CheckLimit(r.Limit))
}

// Listing is something that is traded.
type Listing struct {
	Symbol   string  `json:"symbol"`
	Name     *string `json:"name"`
	Type     *string `json:"type" doc:"such as EQUITY, ETF, INDEX or FUTURE"`
	Exchange *string `json:"exchange"`
	URL      string  `json:"url"`
}

func listing(symbol, name, kind, exchange string) Listing {
	address := "https://finance.yahoo.com/quote/" + url.PathEscape(symbol)
	return Listing{symbol, kit.Optional(name), kit.Optional(kind), kit.Optional(exchange), address}
}

// SearchResult holds the listings.
type SearchResult struct {
	Listings []Listing         `json:"listings"`
	Warnings []bowmark.Warning `json:"warnings"`
}

var search = bowmark.Define(bowmark.Def[SearchRequest, SearchResult]{
	Path: "providers.yahoo_finance.search", Summary: "Find a ticker symbol on Yahoo Finance.", Unit: unit, Args: kit.Args("query"),
	Example: func(bowmark.Date) SearchRequest { return SearchRequest{Query: "Apple"} }, Check: (*SearchRequest).Check,
	Run: func(ctx context.Context, call *bowmark.Call, req SearchRequest) (*SearchResult, error) {
		limit := kit.Limit(call, req.Limit, 10, 20)
		params := url.Values{"q": {req.Query}, "quotesCount": {strconv.Itoa(limit)}, "newsCount": {"0"}}
		answer, err := get(ctx, call, "https://query2.finance.yahoo.com/v1/finance/search?"+params.Encode())
		if err != nil {
			return nil, err
		}
		var a struct {
			Quotes []struct {
				Symbol, ShortName, LongName, QuoteType, ExchDisp string
				IsYahooFinance                                   *bool
			}
		}
		if err := answer.JSON(&a); err != nil || a.Quotes == nil {
			return nil, cmp.Or[error](err, fault.Changed("no list of quotes"))
		}
		var found kit.List[Listing]
		for _, q := range a.Quotes {
			if q.Symbol != "" || kit.Value(q.IsYahooFinance) { // a private company has no symbol
				found.Add(listing(q.Symbol, cmp.Or(q.LongName, q.ShortName), q.QuoteType, q.ExchDisp), q.Symbol != "")
			}
		}
		if err := found.Finish(call); err != nil {
			return nil, err
		}
		return &SearchResult{Listings: found.Rows[:min(limit, len(found.Rows))]}, nil
	},
})
