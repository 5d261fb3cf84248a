package yahoofinance

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

var symbolShape = regexp.MustCompile(`^\^?[A-Z0-9][A-Z0-9.=&_-]{0,40}$`)

func checkSymbol(symbol *string) error {
	tidy := strings.ToUpper(strings.TrimPrefix(strings.TrimSpace(*symbol), "$"))
	if !symbolShape.MatchString(tidy) {
		return fault.Argument("symbol", `want one such as "AAPL", "BRK-B", "HSBA.L" or "^GSPC", got %.40q; search finds one by name`, *symbol)
	}
	*symbol = tidy
	return nil
}

// chart is the answer behind both a quote and a history.
type chart struct {
	Meta struct {
		Symbol, Currency, LongName, ShortName, InstrumentType, FullExchangeName, ExchangeTimezoneName, Range, DataGranularity string

		RegularMarketPrice, RegularMarketDayHigh, RegularMarketDayLow, FiftyTwoWeekHigh, FiftyTwoWeekLow *bowmark.Amount
		PreviousClose, ChartPreviousClose                                                                *bowmark.Amount
		RegularMarketVolume                                                                              *float64
		RegularMarketTime                                                                                int64
		GMTOffset                                                                                        int
	}
	Timestamp  []int64
	Indicators struct {
		Quote    [1]struct{ Open, High, Low, Close, Volume []*float64 }
		AdjClose [1]struct{ AdjClose []*float64 }
	}
	Events struct{ Dividends, Splits map[string]event }

	zone *time.Location
}

type event struct {
	Date                           int64
	Amount, Numerator, Denominator float64
}

// errNoTrading is the site's answer for a known symbol on days when it was not traded.
var errNoTrading = errors.New("the site has no prices for those days")

func getChart(ctx context.Context, call *bowmark.Call, symbol string, params url.Values) (*chart, error) {
	res, err := get(ctx, call, "https://query1.finance.yahoo.com/v8/finance/chart/"+url.PathEscape(symbol)+"?"+params.Encode())
	if res == nil {
		return nil, err
	}
	switch said := gjson.GetBytes(res.Body, "chart.error.description").Str; {
	case strings.HasPrefix(said, "Data doesn't exist"):
		return nil, fault.New(fault.NotFound, "%w", errNoTrading)
	case strings.Contains(said, "delisted"):
		return nil, kit.NotFound("symbol", "%s is no symbol, or is delisted; search finds one by name, and a class of share takes a dash", symbol)
	case said != "" && fault.CodeOf(err) == fault.SiteChanged:
		return nil, fault.New(fault.BadArgument, "the site refused the request: %.300s", said)
	case err != nil:
		return nil, err
	}
	var a struct{ Chart struct{ Result [1]chart } }
	c := &a.Chart.Result[0]
	if err := res.JSON(&a); err != nil || c.Meta.Symbol == "" {
		return nil, cmp.Or[error](err, fault.Changed("no chart"))
	}
	if c.zone, err = time.LoadLocation(c.Meta.ExchangeTimezoneName); err != nil {
		c.zone = time.FixedZone("", c.Meta.GMTOffset)
		call.Warn(bowmark.CodeCaveat, "this system does not know the zone %.40q, so all times have today's offset", c.Meta.ExchangeTimezoneName)
	}
	return c, nil
}

func (c *chart) listing() Listing {
	return listing(c.Meta.Symbol, cmp.Or(c.Meta.LongName, c.Meta.ShortName), c.Meta.InstrumentType, c.Meta.FullExchangeName)
}

func (c *chart) time(seconds int64) time.Time { return time.Unix(seconds, 0).In(c.zone) }

// hundredths has the currency of each of the site's codes for pence and cents. GBp is not GBP.
var hundredths = map[string]string{"GBp": "GBP", "GBX": "GBP", "ZAc": "ZAR", "ILA": "ILS", "USX": "USD"}

func (c *chart) currency() *string {
	return kit.Optional(cmp.Or(hundredths[c.Meta.Currency], c.Meta.Currency))
}

// money returns a price in whole units of the currency.
func (c *chart) money(price *bowmark.Amount) *bowmark.Amount {
	if price == nil || hundredths[c.Meta.Currency] == "" {
		return price
	}
	return new(price.Div(100, 20))
}

// at returns a column's i-th price, or nil. The site keeps these in 32 bits, and writes 269.7 as 269.70001220703125.
// Its priceHint would round away the digits of an old price that splits have made small.
func (c *chart) at(column []*float64, i int) *bowmark.Amount {
	if i >= len(column) || column[i] == nil {
		return nil
	}
	price, err := bowmark.ParseAmount(strconv.FormatFloat(*column[i], 'f', -1, 32))
	if err != nil {
		return nil
	}
	return c.money(&price)
}
