// Package coins gives the prices of cryptocurrencies, from CoinGecko. On the wire it is crypto_exchange.
package coins

import (
	"cmp"
	"context"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/coingecko"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/fanout"
)

// Request asks what one coin is worth.
type Request struct {
	Coin  string `json:"coin" doc:"a symbol, a name or CoinGecko's id"`
	Quote string `json:"quote" doc:"a currency or a large coin, such as USD or ETH"`
	// Key is a free "demo" key of CoinGecko's. Without one, only a few calls a minute are answered.
	Key string `json:"-"`
	// Timeout is 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs"`
}

// Result is a coin's price.
type Result = coingecko.Result

// GetRate returns a coin's price, or not_found. Of several coins of one name it takes the largest, with a warning.
func GetRate(ctx context.Context, req Request) (*Result, error) { return getRate.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{getRate} }

func (r Request) query() coingecko.Request {
	return coingecko.Request{Coin: r.Coin, Quote: r.Quote, Key: r.Key}
}

var getRate = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "crypto_exchange.getRate",
	Summary:  "Get the price of bitcoin or another cryptocurrency in a currency or another coin, with its change over 24 hours.",
	Keywords: keywords,
	Unit:     bowmark.Unit{Title: "Crypto prices", Summary: "What cryptocurrencies are worth.", Sites: []string{"coingecko"}, Hosted: true},
	Args:     kit.Args("coin", "quote"),
	Example:  func(bowmark.Date) Request { return Request{Coin: "BTC", Quote: "USD"} },
	Check: func(r *Request, now time.Time) error {
		return cmp.Or(new(r.query()).Check(now), fanout.CheckBudget(r.Timeout))
	},
	Run: func(ctx context.Context, _ *bowmark.Call, req Request) (*Result, error) {
		return fanout.Only(ctx, coingecko.Provider{}.GetRate, req.query(), req.Timeout)
	},
})
