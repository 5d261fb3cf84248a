// Package listing holds the rules that the travel sites' parsers share.
package listing

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/rows/checkout"
	"github.com/bowmark/bowmark/reach/fault"
)

// List is what a parser made of an answer.
type List[Row any] struct {
	Rows []Row
	// Unread counts the rows that lacked what a row must have.
	Unread int
}

// Add keeps row if it is whole, and otherwise counts it.
func (l *List[Row]) Add(row Row, whole bool) {
	if whole {
		l.Rows = append(l.Rows, row)
	} else {
		l.Unread++
	}
}

// Err reports an answer that had rows, none of which could be read.
func (l List[Row]) Err() error {
	if l.Unread > 0 && len(l.Rows) == 0 {
		return fault.Changed("none of %d rows has the fields that a row must have", l.Unread)
	}
	return nil
}

// Warn tells of rows that could not be read, of an answer with no price at all,
// and of prices in another currency than the wanted one.
func (l List[Row]) Warn(call *bowmark.Call, currency string, price func(Row) (*bowmark.Amount, string)) {
	if l.Unread > 0 {
		call.Warn(bowmark.CodeIncomplete, "%d of its rows could not be read and are left out", l.Unread)
	}
	if len(l.Rows) > 0 && !slices.ContainsFunc(l.Rows, func(r Row) bool { p, _ := price(r); return p != nil }) {
		call.Warn(bowmark.CodeIncomplete, "none of its rows has a price; it may have nothing free on those dates, or have ignored them")
	}
	for _, w := range fanout.OtherCurrency("", currency, l.Rows, price) {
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

// Text returns s trimmed, or nil if that is empty.
func Text(s string) *string {
	if s = strings.TrimSpace(s); s == "" {
		return nil
	}
	return &s
}

// Within returns n if it is above zero and at most limit. Sites write zero for
// a rating or a count that they do not have.
func Within[N int | float64](n, limit N) *N {
	if n > 0 && n <= limit {
		return &n
	}
	return nil
}

// Int returns a JSON number, zero included, or nil for anything else.
func Int(v gjson.Result) *int {
	if v.Type != gjson.Number || v.Num < 0 {
		return nil
	}
	return new(int(v.Int()))
}

// Price returns a JSON number above zero, to two places, or else nil.
func Price(v gjson.Result) *bowmark.Amount {
	amount, err := bowmark.ParseAmount(v.String())
	if err != nil || amount.Compare(bowmark.Amount{}) <= 0 {
		return nil
	}
	return new(amount.Div(1, 2))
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

var distance = regexp.MustCompile(`^(.+?) (?:from|to) (.+)$`)

// Distance splits text such as "0.2 miles to Union Square".
func Distance(text string) (length, landmark *string) {
	if m := distance.FindStringSubmatch(text); m != nil {
		return Text(m[1]), Text(m[2])
	}
	return Text(text), nil
}

var threeLetters = regexp.MustCompile(`^[A-Z]{3}$`)

// IsCode reports whether s has the form of an IATA or ISO 4217 code.
func IsCode(s string) bool { return threeLetters.MatchString(s) }

// CheckCode tidies a three-letter code, or says that field wants want.
func CheckCode(code *string, field, want string) error {
	tidy := strings.ToUpper(strings.TrimSpace(*code))
	if !IsCode(tidy) {
		return fault.Argument(field, "want %s; got %.40q", want, *code)
	}
	*code = tidy
	return nil
}
