// Package coingecko gives the prices of cryptocurrencies from CoinGecko.
package coingecko

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Request asks what one coin is worth.
type Request struct {
	Coin  string `json:"coin" doc:"a symbol, a name or CoinGecko's id"`
	Quote string `json:"quote" doc:"a currency or a large coin, such as USD or ETH"`
	// Key is a free "demo" key. Without one, only a few calls a minute are answered.
	Key string `json:"-"`
}

var quoteShape = regexp.MustCompile(`^[A-Z]{3,5}$`)

// Check tidies r, and refuses it if it is bad.
func (r *Request) Check(time.Time) error {
	if err := kit.CheckText("coin", &r.Coin, 100, `a symbol or a name, such as "BTC"`); err != nil {
		return err
	} else if r.Quote = strings.ToUpper(strings.TrimSpace(r.Quote)); !quoteShape.MatchString(r.Quote) {
		return fault.Argument("quote", `want the code of a currency or a large coin, such as "USD" or "ETH", got %.40q`, r.Quote)
	}
	return nil
}

// Coin is a cryptocurrency. Only its ID is unique.
type Coin struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Symbol string `json:"symbol"`
}

// Result is a coin's price.
type Result struct {
	Coin  Coin   `json:"coin"`
	Quote string `json:"quote"`
	// Rate is how much of Quote one coin buys.
	Rate         float64           `json:"rate"`
	Change24hPct *float64          `json:"change24hPct"`
	AsOf         *time.Time        `json:"asOf"`
	Warnings     []bowmark.Warning `json:"warnings"`
}

// Provider is CoinGecko. Use providers.CoinGecko.
type Provider struct{}

// GetRate returns a coin's price, or not_found. Of several coins of one name it takes the largest, with a warning.
func (Provider) GetRate(ctx context.Context, req Request) (*Result, error) {
	return getRate.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{getRate} }

var getRate = bowmark.Define(bowmark.Def[Request, Result]{
	Path: "providers.coingecko.getRate", Summary: "Get a cryptocurrency's price on CoinGecko.",
	Unit: bowmark.Unit{
		Title: "CoinGecko", Summary: "Prices of cryptocurrencies.", Evidence: "captures of 2021-05 and 2026-09; none of a limit or of no results",
		Terms: "Needs attribution. Use without a key is not promised, and is about 5 to 15 requests a minute.",
		Rung:  reach.RungHTTP, MaxRung: reach.RungHTTP, Pace: reach.Pace{Every: 4 * time.Second, Burst: 8, Concurrent: 2}, Hosted: true,
	},
	Args: kit.Args("coin", "quote"), Example: func(bowmark.Date) Request { return Request{Coin: "BTC", Quote: "USD"} },
	Check: (*Request).Check, Run: run,
})

type row struct {
	Coin
	Rank    float64  `json:"market_cap_rank"`
	Price   *float64 `json:"current_price"`
	Change  *float64 `json:"price_change_percentage_24h"`
	Updated string   `json:"last_updated"`
}

func run(ctx context.Context, call *bowmark.Call, req Request) (*Result, error) {
	coins, err := find(ctx, call, req)
	if err != nil {
		return nil, err
	}
	id := strings.ReplaceAll(kit.Fold(req.Coin), " ", "-") // a search may not find a coin by its id
	if len(coins) > 0 {
		id = coins[0].ID
	}
	var rows []row
	params := url.Values{"vs_currency": {strings.ToLower(req.Quote)}, "ids": {cmp.Or(id, "-")}} // no ids would mean all coins
	if err := get(ctx, call, req, "coins/markets", params, &rows); err != nil {
		return nil, err
	}
	i := slices.IndexFunc(rows, func(r row) bool { return r.ID == id })
	switch {
	case rows == nil || (i < 0 && len(rows) > 0):
		return nil, fault.Changed("no price of %.60q", id)
	case i < 0:
		return nil, kit.NotFound("coin", "no coin that is traded has the symbol, name or id %.60q; check the spelling", req.Coin)
	case kit.Value(rows[i].Price) <= 0:
		return nil, kit.NotFound("coin", "%s has no price; it may no longer be traded", rows[i].Name)
	}
	r := rows[i]
	r.Symbol = strings.ToUpper(r.Symbol)
	if len(coins) > 1 && !strings.EqualFold(req.Coin, id) {
		call.Warn(bowmark.CodeCaveat, "%d coins are called %.60q, and the largest was taken, %s; give an id for another, such as %q",
			len(coins), req.Coin, r.Name, coins[1].ID)
	}
	res := &Result{Coin: r.Coin, Quote: req.Quote, Rate: *r.Price, Change24hPct: r.Change, AsOf: kit.Time(r.Updated)}
	if res.AsOf != nil && call.Now().Sub(*res.AsOf) > 24*time.Hour {
		call.Warn(bowmark.CodeCaveat, "the price is of %s; the coin may no longer be traded", bowmark.DateOf(*res.AsOf))
	}
	return res, nil
}

// find returns the coins of just that id, symbol or name, largest first, and keeps them for a day.
func find(ctx context.Context, call *bowmark.Call, req Request) (coins []row, err error) {
	key := strings.ToLower(req.Coin)
	if json.Unmarshal([]byte(call.Kept(key)), &coins) == nil {
		return coins, nil
	}
	var a struct{ Coins []row }
	if err := get(ctx, call, req, "search", url.Values{"query": {req.Coin}}, &a); err != nil || a.Coins == nil {
		return nil, cmp.Or[error](err, fault.Changed("no list of coins"))
	}
	coins = slices.DeleteFunc(a.Coins, func(c row) bool {
		return c.ID != key && strings.ToLower(c.Symbol) != key && strings.ToLower(c.Name) != key
	})
	slices.SortStableFunc(coins, func(a, b row) int { return cmp.Compare(cmp.Or(a.Rank, math.Inf(1)), cmp.Or(b.Rank, math.Inf(1))) })
	if kept, err := json.Marshal(coins); err == nil && len(coins) > 0 {
		call.Keep(key, string(kept), 24*time.Hour)
	}
	return coins, nil
}

func get(ctx context.Context, call *bowmark.Call, req Request, path string, params url.Values, v any) error {
	r := reach.Request{URL: "https://api.coingecko.com/api/v3/" + path + "?" + params.Encode(), Header: http.Header{}}
	if req.Key != "" {
		r.Header.Set("X-Cg-Demo-Api-Key", req.Key)
	}
	r.Judge = func(res *reach.Response) error {
		switch {
		case gjson.GetBytes(res.Body, "error").Str == "invalid vs_currency":
			return fault.Argument("quote", "the site has no prices in %s; it has the major currencies and a few coins, such as BTC", req.Quote)
		case res.Status == http.StatusUnauthorized:
			return fault.New(fault.Blocked, "the site wants a valid key (HTTP 401); set Key to a free one of its own")
		case res.Header.Get("Retry-After") != "":
			return nil
		case res.Status == http.StatusTooManyRequests || gjson.GetBytes(res.Body, "status.error_code").Int() == http.StatusTooManyRequests:
			e := fault.New(fault.RateLimited, "the site's limit for this minute is spent; try again in a minute, or set Key to a free one")
			e.RetryAfter = time.Minute
			return e
		}
		return kit.Rejected("error")(res)
	}
	return kit.GetJSON(ctx, call, r, v)
}
