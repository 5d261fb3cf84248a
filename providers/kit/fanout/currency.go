package fanout

import (
	"fmt"

	"github.com/bowmark/bowmark"
)

// OtherCurrency returns a warning if a site priced any of its rows in another
// currency than the wanted one.
func OtherCurrency[Row any](site, wanted string, rows []Row, price func(Row) (*bowmark.Amount, string)) []bowmark.Warning {
	for _, row := range rows {
		if amount, currency := price(row); amount != nil && currency != wanted {
			return []bowmark.Warning{{Site: site, Code: bowmark.CodeNotApplied, Message: fmt.Sprintf(
				"priced in currency %q, not %s; those prices are not converted, and rank after the ones in %[2]s", currency, wanted)}}
		}
	}
	return nil
}
