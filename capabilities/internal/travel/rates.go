package travel

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/currency"
)

// rateBudget keeps a stalled source of rates from holding up rows that have arrived.
const rateBudget = 5 * time.Second

// Rates converts the prices of one search, asking for each rate once. A nil
// *Rates converts nothing. It is not safe for concurrent use.
type Rates struct {
	to     string
	rates  map[string]*currency.Result // nil where there is none
	failed []bowmark.Warning
}

// NewRates returns the rates into a currency, or nil unless convert is set.
func NewRates(to string, convert bool) *Rates {
	if !convert {
		return nil
	}
	return &Rates{to: to, rates: map[string]*currency.Result{}}
}

// Convert returns a price in the wanted currency, or nil if it is nil, is in that
// currency already, or has no rate.
func (r *Rates) Convert(ctx context.Context, price *bowmark.Amount, from string) *currency.Converted {
	if r == nil || price == nil || from == "" || from == r.to {
		return nil
	}
	rate, asked := r.rates[from]
	if !asked {
		var err error
		rate, err = currency.GetRate(ctx, currency.Request{From: from, To: r.to, Timeout: rateBudget})
		if err != nil || !(rate.Rate > 0) || math.IsInf(rate.Rate, 0) {
			message := fmt.Sprintf("prices in %s are not converted: there is no rate to %s (%s)", from, r.to, bowmark.CodeOf(err))
			rate, r.failed = nil, append(r.failed, bowmark.Warning{Code: bowmark.CodeNotApplied, Message: message})
		}
		r.rates[from] = rate
	}
	if rate == nil {
		return nil
	}
	return &currency.Converted{Price: price.MulRate(rate.Rate, 2), Currency: r.to, Rate: rate.Rate, Date: rate.Date, Source: rate.Source}
}

// Warnings returns one for each rate that could not be had.
func (r *Rates) Warnings() []bowmark.Warning {
	if r == nil {
		return nil
	}
	return r.failed
}

// Ranked returns the price and the currency that a row is ranked by.
func Ranked(price *bowmark.Amount, code string, converted *currency.Converted) (*bowmark.Amount, string) {
	if converted != nil {
		return &converted.Price, converted.Currency
	}
	return price, code
}

// Replace puts the warnings of now in the place of those of before, which a site
// gave of its rows before they were filtered again or converted. The site need
// not have given them.
func Replace(warnings, before, now []bowmark.Warning) []bowmark.Warning {
	warnings = slices.DeleteFunc(warnings, func(w bowmark.Warning) bool { return slices.Contains(before, w) && !slices.Contains(now, w) })
	for _, w := range now {
		if !slices.Contains(warnings, w) {
			warnings = append(warnings, w)
		}
	}
	return warnings
}
