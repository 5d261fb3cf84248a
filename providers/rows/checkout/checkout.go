// Package checkout describes a link on which a person can finish a purchase.
// Making one buys nothing.
package checkout

import "github.com/bowmark/bowmark"

// Link is where to send the person, and what they should find there.
type Link struct {
	// Status is "ready_to_checkout", "needs_login" or "unavailable".
	Status string `json:"status"`
	URL    string `json:"url"`
	// URLKind is "carries_items", "signed_in_cart" or "product_page".
	URLKind  string            `json:"urlKind"`
	Account  Account           `json:"account"`
	Summary  Summary           `json:"summary"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Account says where the person may have to sign in.
type Account struct {
	Site string `json:"site"`
	Hint string `json:"hint"`
}

// Summary is what is to be bought. Its sums are decimals, such as "188.5".
type Summary struct {
	Items    []Item  `json:"items"`
	Total    *string `json:"total"`
	Currency string  `json:"currency"`
	Dates    *Dates  `json:"dates,omitempty"`
	Guests   int     `json:"guests,omitempty"`
}

// Item is one line of a [Summary].
type Item struct {
	Title     string  `json:"title"`
	Variant   *string `json:"variant"`
	Quantity  int     `json:"quantity"`
	UnitPrice *string `json:"unitPrice"`
	LineTotal *string `json:"lineTotal"`
}

// Dates are those of a trip or a stay.
type Dates struct {
	Start bowmark.Date `json:"start"`
	End   bowmark.Date `json:"end,omitempty"`
}
