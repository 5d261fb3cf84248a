// Package rental holds the rules that hotel stays and car hires share.
package rental

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/checkout"
	"github.com/bowmark/bowmark/reach/fault"
)

// WarnOfPrices tells of rows none of which has a price, and of prices in another
// currency than the wanted one.
func WarnOfPrices[Row any](call *bowmark.Call, currency string, rows []Row, price func(Row) (*bowmark.Amount, string)) {
	if len(rows) > 0 && !slices.ContainsFunc(rows, func(r Row) bool { p, _ := price(r); return p != nil }) {
		call.Warn(bowmark.CodeIncomplete, "none of its rows has a price; it may have nothing free on those dates, or have ignored them")
	}
	for _, w := range kit.OtherCurrency("", currency, rows, price) {
		call.Warn(w.Code, "%s", w.Message)
	}
}

// Distinct drops each row whose id, unless empty, an earlier row has.
func Distinct[Row any](rows []Row, id func(Row) string) []Row {
	seen := make(map[string]bool, len(rows))
	return slices.DeleteFunc(rows, func(r Row) bool {
		key := id(r)
		repeated := seen[key]
		seen[key] = key != ""
		return repeated
	})
}

// Checkout returns the link to a page that sells one thing, or nil if page is no
// web page. s needs no Items and no Total.
func Checkout(page, title string, total *bowmark.Amount, s checkout.Summary) *checkout.Link {
	u, err := url.Parse(page)
	if err != nil || u.Host == "" || (u.Scheme != "https" && u.Scheme != "http") {
		return nil
	}
	if total != nil {
		s.Total = new(total.String())
	}
	s.Items = []checkout.Item{{Title: title, Quantity: 1, UnitPrice: s.Total, LineTotal: s.Total}}
	return &checkout.Link{
		Status: "ready_to_checkout", URL: page, URLKind: "product_page", Summary: s,
		Account: checkout.Account{Site: u.Hostname(), Hint: "Check the dates and the price there before paying."},
	}
}

var threeLetters = regexp.MustCompile(`^[A-Z]{3}$`)

// CheckCode tidies a three-letter code, or says that field wants want.
func CheckCode(code *string, field, want string) error {
	tidy := strings.ToUpper(strings.TrimSpace(*code))
	if !threeLetters.MatchString(tidy) {
		return fault.Argument(field, "want %s; got %.40q", want, *code)
	}
	*code = tidy
	return nil
}
