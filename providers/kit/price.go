package kit

import (
	"fmt"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/price"
)

// Price reads the first price in text as a shopper sees it, in any common locale:
// "$1,299.00", "1.299,00 €", "Rs. 1,29,900". The amount is nil unless it is above
// zero, which is how sites write "no price".
//
// The currency is an ISO 4217 code, or "" if it cannot be told. usual is the site's
// own, or "". It applies where text names no currency, or has a sign that usual
// shares with others, such as "$"; without it such a sign has its commonest meaning.
func Price(text, usual string) (amount *bowmark.Amount, currency string) {
	p, _ := price.Parse(text, price.Hint{Currency: usual})
	a, err := bowmark.ParseAmount(p.Amount)
	if err != nil || a.Compare(bowmark.Amount{}) <= 0 {
		return nil, ""
	}
	return &a, p.Currency
}

// Amount reads a price as JSON has it, such as "19.99" or "19.990000001", and rounds
// it to two decimals, or to three for a currency that has them. currency may be "".
// It is nil unless the price is above zero.
func Amount(number, currency string) *bowmark.Amount {
	a, err := bowmark.ParseAmount(number)
	a = a.Div(1, max(2, price.Decimals(currency)))
	if err != nil || a.Compare(bowmark.Amount{}) <= 0 {
		return nil
	}
	return &a
}

// OtherCurrency returns one warning if a site priced any of its rows in another
// currency than the wanted one, and otherwise none.
func OtherCurrency[Row any](site, wanted string, rows []Row, price func(Row) (*bowmark.Amount, string)) []bowmark.Warning {
	for _, row := range rows {
		if amount, currency := price(row); amount != nil && currency != wanted {
			return []bowmark.Warning{{Site: site, Code: bowmark.CodeNotApplied, Message: fmt.Sprintf(
				"priced in currency %q, not %s; those prices are not converted, and rank after the ones in %[2]s", currency, wanted)}}
		}
	}
	return nil
}
