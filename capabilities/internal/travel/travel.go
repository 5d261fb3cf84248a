// Package travel holds the rules that the travel capabilities share.
package travel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// OwnFault reports whether one of Kayak's brands failed in a way that the
// others would not. They run one engine behind one bot defence, so a wall, a
// rate limit or a changed answer would only come again; an outage may not.
func OwnFault(err error) bool {
	code := bowmark.CodeOf(err)
	if code == bowmark.CodeCoolingDown {
		// A brand that is resting after timeouts has left its budget unspent.
		last := errors.Unwrap(err)
		return bowmark.CodeOf(last) == bowmark.CodeTimeout || OwnFault(last)
	}
	return code == bowmark.CodeUnreachable || code == bowmark.CodeNotFound
}

// BrowserBudget is the default time for a site that is asked in a browser.
const BrowserBudget = 50 * time.Second

// MaxRows is the default limit on rows, and the highest.
const MaxRows = 50

// Args is the wire layout of a search that has a limit.
var Args = []bowmark.Arg{{Name: "query"}, {Name: "limit", Field: "limit"}, {Name: "opts", Fields: []string{"timeoutMs", "sites"}}}

// CheckBounds refuses a negative limit or budget.
func CheckBounds(limit int, budget time.Duration) error {
	switch {
	case limit < 0:
		return fault.Argument("limit", "is %d; want 1 to %d", limit, MaxRows)
	case budget < 0:
		return fault.Argument("timeoutMs", "cannot be negative; zero means %s for each site", BrowserBudget)
	}
	return nil
}

// Limit returns the first limit rows. If limit is too high, it adds a warning.
func Limit[Row any](rows []Row, limit int, warnings []bowmark.Warning) ([]Row, []bowmark.Warning) {
	if limit > MaxRows {
		warnings = append(warnings,
			bowmark.Warning{Code: bowmark.CodeNotApplied, Message: fmt.Sprintf("limit %d is lowered to %d", limit, MaxRows)})
	}
	return rows[:min(len(rows), cmp.Or(limit, MaxRows), MaxRows)], warnings
}

// WarnOfCurrency adds the warning that a site's rows are not in the wanted
// currency, unless the site has given it itself.
func WarnOfCurrency[Row any](warnings []bowmark.Warning, site, wanted string, rows []Row,
	price func(Row) (*bowmark.Amount, string)) []bowmark.Warning {
	for _, w := range kit.OtherCurrency(site, wanted, rows, price) {
		if !slices.Contains(warnings, w) {
			warnings = append(warnings, w)
		}
	}
	return warnings
}
