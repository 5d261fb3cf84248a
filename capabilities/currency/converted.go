package currency

import "github.com/bowmark/bowmark"

// Converted is a site's price in another currency, at a day's reference rate.
// A card's own rate will differ.
type Converted struct {
	// Price is rounded to two decimals.
	Price    bowmark.Amount `json:"price"`
	Currency string         `json:"currency"`
	// Rate is how much of Currency one unit of the site's currency buys, on Date,
	// according to Source.
	Rate   float64      `json:"rate"`
	Date   bowmark.Date `json:"date"`
	Source string       `json:"source"`
}
