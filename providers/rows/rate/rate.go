// Package rate holds the query and the result that sources of exchange rates share.
package rate

import (
	"cmp"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach/fault"
)

// Query asks what one unit of From is worth in To.
type Query struct {
	// From and To are ISO 4217 codes.
	From string `json:"from" doc:"ISO 4217 code"`
	To   string `json:"to" doc:"ISO 4217 code"`
	// Date asks for a past day's rate and not the latest.
	Date bowmark.Date `json:"date,omitempty" doc:"a past day; by default the latest"`
}

// Example returns a query for dollars in euros.
func Example(bowmark.Date) Query { return Query{From: "USD", To: "EUR"} }

var codeShape = regexp.MustCompile(`^[A-Z]{3}$`)

// Check tidies q, and refuses it if it is bad.
func (q *Query) Check(now time.Time) error {
	code := func(field string, value *string) error {
		*value = strings.ToUpper(strings.TrimSpace(*value))
		if !codeShape.MatchString(*value) {
			return fault.Argument(field, `want a three-letter currency code such as "USD", got %.40q`, *value)
		}
		return nil
	}
	if err := cmp.Or(code("from", &q.From), code("to", &q.To)); err != nil || q.Date == "" {
		return err
	}
	if err := q.Date.Check("date"); err != nil {
		return err
	}
	// Today is latest at UTC+14.
	if q.Date > bowmark.DateOf(now.UTC().Add(14*time.Hour)) {
		return fault.Argument("date", "%s is in the future; leave it out for the latest rate", q.Date)
	}
	return nil
}

// Result is a central bank's daily reference rate, not a live quote.
type Result struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Rate is how much of To one unit of From buys.
	Rate float64 `json:"rate"`
	// Date is the day that the rate is of. Weekends and holidays have none of
	// their own, so it may be before the one asked for.
	Date     bowmark.Date      `json:"date"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Par returns the answer to a query whose currencies are the same, or else nil.
func (q Query) Par(now time.Time) *Result {
	if q.From != q.To {
		return nil
	}
	return &Result{From: q.From, To: q.To, Rate: 1, Date: cmp.Or(q.Date, bowmark.DateOf(now.UTC()))}
}

// Result returns the answer to q that a site's rate makes, with a warning if it
// is of another day than was asked for.
func (q Query) Result(call *bowmark.Call, rate float64, date bowmark.Date) (*Result, error) {
	if math.IsNaN(rate) || rate <= 0 || math.IsInf(rate, 0) || date.Time().IsZero() {
		return nil, fault.Changed("no dated rate from %s to %s", q.From, q.To)
	}
	if q.Date != "" && date != q.Date {
		call.Warn(bowmark.CodeCaveat, "%s has no rate of its own; this is that of %s", q.Date, date)
	}
	return &Result{From: q.From, To: q.To, Rate: rate, Date: date}, nil
}
