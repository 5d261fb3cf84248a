// Package frankfurter gets central banks' exchange rates from Frankfurter.
package frankfurter

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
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

// Provider is Frankfurter. Use providers.Frankfurter.
type Provider struct{}

// GetRate returns the rate between two of about 200 currencies. If version 2 of
// the API fails, version 1 is asked, which has the ECB's 30.
func (Provider) GetRate(ctx context.Context, req Request) (*Result, error) {
	return getRate.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{getRate} }

var getRate = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.frankfurter.getRate",
	Summary:  "Get a daily exchange rate from Frankfurter.",
	Keywords: []string{"central banks"},
	Unit: bowmark.Unit{
		Title:    "Frankfurter",
		Summary:  "Daily rates, blended from many central banks.",
		Evidence: "a capture of 2026-09 (v1); v2 rests on the server's OpenAPI file",
		Terms:    "Free, with no published limit.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: 200 * time.Millisecond, Burst: 10},
		Hosted:   true,
	},
	Example: rate.Example,
	Check:   (*Request).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
		if res := q.Par(call.Now()); res != nil { // the site refuses it
			return res, nil
		}
		address := "v2/rate/" + q.From + "/" + q.To
		if q.Date != "" {
			address += "?date=" + string(q.Date)
		}
		res, err := ask(ctx, call, q, address)
		if code := bowmark.CodeOf(err); code == bowmark.CodeSiteChanged || code == bowmark.CodeNotFound || code == bowmark.CodeUnreachable {
			// Its lack of a currency says nothing of version 2, so only an answer counts.
			if old, oldErr := ask(ctx, call, q, "v1/"+cmp.Or(string(q.Date), "latest")+"?base="+q.From+"&symbols="+q.To); oldErr == nil {
				return old, nil
			}
		}
		return res, err
	},
})

func ask(ctx context.Context, call *bowmark.Call, q Request, address string) (*Result, error) {
	judge := func(res *reach.Response) error {
		message := gjson.GetBytes(res.Body, "message")
		if !message.Exists() || (res.Status != http.StatusNotFound && res.Status != http.StatusUnprocessableEntity) {
			return nil
		}
		e := fault.New(fault.NotFound, "there is no rate from %s to %s (%.100s); check the codes and the date", q.From, q.To, message.String())
		e.Fixable = true
		return e
	}
	var a struct {
		Base, Quote string
		Date        bowmark.Date
		Rate        float64            // version 2
		Rates       map[string]float64 // version 1
	}
	if err := kit.GetJSON(ctx, call, reach.Request{URL: "https://api.frankfurter.dev/" + address, Judge: judge}, &a); err != nil {
		return nil, err
	}
	if a.Quote != q.To {
		a.Rate = a.Rates[q.To]
	}
	if a.Base != q.From {
		return nil, fault.Changed("the answer is not a rate from %s", q.From)
	}
	return q.Result(call, a.Rate, a.Date)
}
