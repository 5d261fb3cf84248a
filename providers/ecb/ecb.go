// Package ecb reads the European Central Bank's euro reference rates.
package ecb

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/rate"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	// Request is two currencies, and perhaps a day.
	Request = rate.Query
	// Result is the rate and its day.
	Result = rate.Result
)

// Provider is the European Central Bank. Use providers.ECB.
type Provider struct{}

// GetRate returns the rate between two of about 30 currencies, by way of the
// euro. A currency that the bank does not list is an unsupported error.
func (Provider) GetRate(ctx context.Context, req Request) (*Result, error) {
	return getRate.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{getRate} }

var getRate = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.ecb.getRate",
	Summary:  "Get a reference exchange rate from the European Central Bank.",
	Keywords: []string{"eurofxref"},
	Unit: bowmark.Unit{
		Title:    "European Central Bank",
		Summary:  "Euro reference rates, published each working day.",
		Evidence: "captures of 2018-06",
		Terms:    "For information, not for transactions. No limit is published.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: time.Second, Burst: 5},
		Hosted:   true,
	},
	Example: rate.Example,
	Check:   (*Request).Check,
	Run:     run,
})

// day is the units of each currency for one euro.
type day struct {
	Time  bowmark.Date `xml:"time,attr"`
	Rates []struct {
		Currency string  `xml:"currency,attr"`
		Rate     float64 `xml:"rate,attr"`
	} `xml:"Cube"`
}

func run(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	if res := q.Par(call.Now()); res != nil {
		return res, nil
	}
	file := "daily"
	if q.Date != "" {
		file = "hist-90d"
		// The margin is for holidays at the start of the 90 days.
		if bowmark.DateOf(call.Now()).DaysSince(q.Date) > 80 {
			file = "hist"
		}
	}
	table := call.Kept(file)
	fetched := table == ""
	if fetched {
		res, err := call.Do(ctx, reach.Request{URL: "https://www.ecb.europa.eu/stats/eurofxref/eurofxref-" + file + ".xml"})
		if err != nil {
			return nil, err
		}
		table = string(res.Body)
	}
	d, err := findDay(table, q.Date)
	if err != nil {
		return nil, err
	}
	if fetched {
		call.Keep(file, table, 15*time.Minute)
	}
	from, errFrom := d.perEuro("from", q.From)
	to, errTo := d.perEuro("to", q.To)
	if err := cmp.Or(errFrom, errTo); err != nil {
		return nil, err
	}
	return q.Result(call, to/from, d.Time)
}

// findDay returns the newest day of the table that is not after date.
func findDay(table string, date bowmark.Date) (day, error) {
	var oldest bowmark.Date
	decoder := xml.NewDecoder(strings.NewReader(table))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && oldest != "" {
			return day{}, fault.New(fault.NotFound, "the rates begin on %s; ask for a later date", oldest)
		} else if err != nil {
			return day{}, fault.Changed("no whole table of dated rates")
		}
		start, ok := token.(xml.StartElement)
		if !ok || start.Name.Local != "Cube" || !slices.ContainsFunc(start.Attr, func(a xml.Attr) bool { return a.Name.Local == "time" }) {
			continue
		}
		var d day
		if err := decoder.DecodeElement(&d, &start); err != nil || len(d.Rates) == 0 {
			return day{}, fault.Changed("a day's rates cannot be read")
		}
		oldest = d.Time
		if date == "" || d.Time <= date {
			return d, nil
		}
	}
}

func (d day) perEuro(field, currency string) (float64, error) {
	if currency == "EUR" {
		return 1, nil
	}
	for _, r := range d.Rates {
		if r.Currency == currency {
			return r.Rate, nil
		}
	}
	e := fault.New(fault.Unsupported, "the bank has no rate for %s on %s; check the code", currency, d.Time)
	e.Field, e.Fixable = field, true
	return 0, e
}
