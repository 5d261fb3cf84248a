package providers_test

import (
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers/coingecko"
	"github.com/bowmark/bowmark/providers/yahoofinance"
	"github.com/bowmark/bowmark/reach"
)

func TestYahooCaptures(t *testing.T) {
	t.Run("chart", func(t *testing.T) {
		ctx, site := sitetest.Serve(t, sitetest.Real(t, "yahoo-finance/chart.json"))
		h, err := yahoofinance.Provider{}.History(ctx, yahoofinance.HistoryRequest{Symbol: "aapl", Range: "6mo"})
		require.NoError(t, err)
		require.Len(t, h.Bars, 127)
		assert.Equal(t, "269 269.7 USD", fmt.Sprint(h.Bars[125].Close, h.Bars[126].Close, " ", *h.Currency))
		require.Len(t, h.Dividends, 2)
		assert.Equal(t, "0.26 0.26", fmt.Sprint(h.Dividends[0].Amount, h.Dividends[1].Amount))
		assert.Empty(t, h.Warnings)
		assert.Equal(t, "/v8/finance/chart/AAPL?events=div%7Csplit&interval=1d&range=6mo", site.Sent[0].URL.RequestURI())

		q, err := yahoofinance.Provider{}.Quote(ctx, yahoofinance.QuoteRequest{Symbol: "AAPL"})
		require.NoError(t, err)
		assert.Equal(t, "269.7 269 0.7 0.26", fmt.Sprint(q.Price, q.PreviousClose, q.Change, *q.ChangePct), "211.21 is six months old")
		assert.Equal(t, "1d", site.Sent[1].Form.Get("range"))
	})
	t.Run("pence", func(t *testing.T) {
		ctx, _ := sitetest.Serve(t, sitetest.Real(t, "yahoo-finance/chart-pence.json"))
		q, err := yahoofinance.Provider{}.Quote(ctx, yahoofinance.QuoteRequest{Symbol: "HSBA.L"})
		require.NoError(t, err)
		assert.Equal(t, "15.452 GBP, 1545.2 GBp, 15.334", fmt.Sprintf("%s %s, %s %s, %s",
			q.Price, *q.Currency, q.QuotedPrice, *q.QuotedCurrency, q.PreviousClose))
		h, err := yahoofinance.Provider{}.History(ctx, yahoofinance.HistoryRequest{Symbol: "HSBA.L", Range: "1d", Interval: "5m"})
		require.NoError(t, err)
		require.Len(t, h.Bars, 3)
		assert.InDelta(t, 15.4, h.Bars[2].Close.Float64(), 0.2)
		assert.Nil(t, h.Bars[2].AdjustedClose)
	})
	t.Run("search", func(t *testing.T) {
		ctx, _ := sitetest.Serve(t, sitetest.Real(t, "yahoo-finance/search.json"))
		res, err := yahoofinance.Provider{}.Search(ctx, yahoofinance.SearchRequest{Query: "apple"})
		require.NoError(t, err)
		require.Len(t, res.Listings, 7)
		l := res.Listings[0]
		assert.Equal(t, []string{"AAPL", "EQUITY", "NASDAQ"}, []string{l.Symbol, *l.Type, *l.Exchange})
	})
}

func TestCoinGeckoCaptures(t *testing.T) {
	bitcoin := sitetest.OK(`{"coins":[{"id":"bitcoin","name":"Bitcoin","symbol":"BTC","market_cap_rank":1}]}`)
	t.Run("markets", func(t *testing.T) {
		ctx, _ := sitetest.Serve(t, bitcoin, sitetest.Real(t, "coingecko/markets-2026.json"))
		res, err := coingecko.Provider{}.GetRate(ctx, coingecko.Request{Coin: "btc", Quote: "usd"})
		require.NoError(t, err)
		assert.Equal(t, coingecko.Coin{ID: "bitcoin", Name: "Bitcoin", Symbol: "BTC"}, res.Coin)
		assert.Equal(t, []any{"USD", 77356.0, 0.02132}, []any{res.Quote, res.Rate, *res.Change24hPct})
	})
	t.Run("in ether", func(t *testing.T) {
		ctx, site := sitetest.Serve(t, bitcoin, sitetest.Real(t, "coingecko/markets-eth.json"))
		res, err := coingecko.Provider{}.GetRate(ctx, coingecko.Request{Coin: "Bitcoin", Quote: "ETH"})
		require.NoError(t, err)
		assert.Equal(t, []any{12.666344, 2.43876, 2021}, []any{res.Rate, *res.Change24hPct, res.AsOf.Year()})
		assert.Equal(t, "ids=bitcoin&vs_currency=eth", site.Sent[1].URL.RawQuery)
	})
	t.Run("search", func(t *testing.T) {
		for coin, id := range map[string]string{"sol": "solana", "Solar": "swipe"} {
			ctx, _ := sitetest.Serve(t, sitetest.Real(t, "coingecko/search.json"), sitetest.OK(`[{"id":"`+id+`","current_price":2}]`))
			res, err := coingecko.Provider{}.GetRate(ctx, coingecko.Request{Coin: coin, Quote: "USD"})
			require.NoError(t, err)
			assert.Equal(t, id, res.Coin.ID)
		}
	})
}

func yahooError(status int, description string) sitetest.Reply {
	return sitetest.Reply{Status: status, Body: `{"chart":{"result":null,"error":{"code":"","description":"` + description + `"}}}`}
}

func TestMarketSitesConform(t *testing.T) {
	yahoo := yahoofinance.Provider{}
	t.Run("quote", func(t *testing.T) {
		unknown := sitetest.New(yahooError(404, "No data found, symbol may be delisted"))
		sitetest.Conform(t, yahoo.Quote, yahoofinance.QuoteRequest{Symbol: "AAPL"}, unknown, bowmark.CodeNotFound)
	})
	t.Run("history", func(t *testing.T) {
		idle := sitetest.New(yahooError(400, "Data doesn't exist for startDate = 1, endDate = 2"))
		sitetest.Conform(t, yahoo.History, yahoofinance.HistoryRequest{Symbol: "AAPL", Range: "5d"}, idle, "")
	})
	t.Run("search", func(t *testing.T) {
		private := sitetest.New(sitetest.OK(`{"quotes":[{"name":"Apple Farm","isYahooFinance":false}]}`))
		sitetest.Conform(t, yahoo.Search, yahoofinance.SearchRequest{Query: "Apple"}, private, "")
	})
	t.Run("coingecko", func(t *testing.T) {
		none := sitetest.New(sitetest.OK(`{"coins":[]}`), sitetest.OK(`[]`))
		sitetest.Conform(t, coingecko.Provider{}.GetRate, coingecko.Request{Coin: "BTC", Quote: "USD"}, none, bowmark.CodeNotFound)
	})
}

func TestYahooIsAskedAsABrowserAfterABare429(t *testing.T) {
	for name, tt := range map[string]struct {
		refusals, requests int
		retryAfter         string
		want               bowmark.Code
	}{
		"the handshake was at fault": {1, 2, "", ""},
		"it was not":                 {9, 4, "", bowmark.CodeRateLimited}, // with the two retries that any read has
		"the site names a wait":      {9, 1, "600", bowmark.CodeRateLimited},
	} {
		synctest.Test(t, func(t *testing.T) {
			requests := 0
			site := testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				if requests++; requests <= tt.refusals {
					w.Header().Set("Retry-After", tt.retryAfter)
					http.Error(w, "Too Many Requests", http.StatusTooManyRequests)
				} else {
					fmt.Fprint(w, `{"quotes":[]}`)
				}
			}))
			// A Transport would skip the rung that has a browser's handshake.
			client, err := bowmark.New(bowmark.Config{Reach: reach.Config{WrapTransport: func(http.RoundTripper) http.RoundTripper { return site }}})
			require.NoError(t, err)
			defer client.Close()
			_, err = yahoofinance.Provider{}.Search(client.Bind(t.Context()), yahoofinance.SearchRequest{Query: "apple"})
			assert.Equal(t, tt.want, bowmark.CodeOf(err), name)
			assert.Equal(t, tt.requests, requests, name)
		})
	}
}

func TestYahooBars(t *testing.T) {
	// The bars are at London's midnight on 1 to 4 July 2026, which is the day before in UTC.
	ctx, site := sitetest.Serve(t, sitetest.OK(`{"chart":{"result":[{
		"meta":{"symbol":"^X","currency":"GBp","exchangeTimezoneName":"Europe/London","dataGranularity":"1d","priceHint":2},
		"timestamp":[1782860400,1782946800,1783033200,1783119600],
		"events":{"dividends":{"1":{"date":1782946800,"amount":7.5}},"splits":{"1":{"date":1782946800,"numerator":1,"denominator":4}}},
		"indicators":{"quote":[{"open":[1,1,1,1],"high":[1,1,1,1],"low":[1,1,1,1],
			"close":[1,0.12834799289703369,null,1],"volume":[1,1,1,1]}]}}]}}`))
	res := sitetest.Wire(ctx, t, yahoofinance.Provider{}.Functions()[1], `"^x"`, `{"from":"2026-07-02","to":"2026-07-03"}`)
	assert.JSONEq(t, `[[["2026-07-02",0.00128348]],[{"date":"2026-07-02","amount":0.075}],[{"date":"2026-07-02","ratio":0.25}],"GBP"]`,
		res.Get("[bars.#.[date,close],dividends,splits,currency]").Raw)
	assert.Contains(t, res.Get("warnings").Raw, "1 bars lack a price")
	assert.Equal(t, "/v8/finance/chart/%5EX", site.Sent[0].URL.EscapedPath())

	for _, bad := range []yahoofinance.HistoryRequest{
		{Symbol: "../x"}, {Symbol: "Apple Inc"}, {Symbol: "X", Range: "2w"}, {Symbol: "X", Range: "1y", From: "2026-01-01"},
		{Symbol: "X", To: "2026-01-01"}, {Symbol: "X", From: "2026-02-01", To: "2026-01-01"}, {Symbol: "X", From: "2030-01-01"},
	} {
		_, err := yahoofinance.Provider{}.History(ctx, bad)
		assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err), bad)
	}
	assert.Len(t, site.Sent, 1)
}

func TestYahooWithoutBars(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.OK(`{"chart":{"result":[{"meta":{"symbol":"X"},"indicators":{"quote":[{}]}}]}}`))
	res, err := yahoofinance.Provider{}.History(ctx, yahoofinance.HistoryRequest{Symbol: "X"})
	require.NoError(t, err)
	assert.Equal(t, []string{"yahoo_finance caveat"}, sitetest.Codes(res.Warnings))
	_, err = yahoofinance.Provider{}.Quote(ctx, yahoofinance.QuoteRequest{Symbol: "X"})
	assert.ErrorContains(t, err, "no dated price")
}

func TestCoinGeckoChoosesAmongNamesakes(t *testing.T) {
	price := sitetest.OK(`[{"id":"uniswap","name":"Uniswap","current_price":7,"price_change_percentage_24h":null}]`)
	ctx, site := sitetest.Serve(t, sitetest.OK(`{"coins":[{"id":"unicorn","symbol":"UNI","market_cap_rank":null},
		{"id":"unit","symbol":"UNIT","market_cap_rank":1},{"id":"uniswap","symbol":"UNI","market_cap_rank":30}]}`), price)
	for range 2 {
		res, err := coingecko.Provider{}.GetRate(ctx, coingecko.Request{Coin: "uni", Quote: "EUR", Key: "demo"})
		require.NoError(t, err)
		assert.Equal(t, "uniswap", res.Coin.ID)
		assert.Nil(t, res.Change24hPct)
		require.Len(t, res.Warnings, 1)
		assert.Contains(t, res.Warnings[0].Message, `"unicorn"`)
	}
	assert.Len(t, site.Sent, 3, "the choice is kept")
	assert.Equal(t, "demo", site.Sent[0].Header.Get("X-Cg-Demo-Api-Key"))
}

func TestCoinGeckoRefusals(t *testing.T) {
	for body, code := range map[string]bowmark.Code{
		`{"error":"invalid vs_currency"}`:          bowmark.CodeBadArgument,
		`{"status":{"error_code":429}}`:            bowmark.CodeRateLimited,
		`[{"id":"bitcoin","current_price":null}]`:  bowmark.CodeNotFound,
		`[{"id":"ethereum","current_price":2000}]`: bowmark.CodeSiteChanged,
	} {
		ctx, _ := sitetest.Serve(t, sitetest.OK(`{"coins":[]}`), sitetest.OK(body))
		_, err := coingecko.Provider{}.GetRate(ctx, coingecko.Request{Coin: "bitcoin", Quote: "XYZ"})
		assert.Equal(t, code, bowmark.CodeOf(err), body)
	}
}
