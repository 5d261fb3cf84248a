// Package goods holds the requests and rows that the stores share: Newegg, Micro
// Center, B&H, Target, Walmart, eBay and Amazon.
package goods

import (
	"cmp"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach/fault"
)

// Query is a search of one store.
type Query struct {
	Query string `json:"query"`
	// Page counts from 1, the default.
	Page int `json:"page,omitempty" doc:"from 1"`
	// Market is the ending of a national Amazon site, such as "co.uk". The default
	// is "com", which is all that the other stores have.
	Market string `json:"market,omitempty" doc:"com by default; Amazon also has in, com.br, ca, co.uk, de, fr, com.mx"`
}

// Check refuses a bad query, and otherwise tidies it and fills in its defaults.
func (q *Query) Check(time.Time) error {
	q.Query, q.Page = strings.Join(strings.Fields(q.Query), " "), cmp.Or(q.Page, 1)
	q.Market = cmp.Or(strings.ToLower(strings.Trim(q.Market, ". ")), "com")
	switch {
	case q.Page < 0:
		return fault.Argument("page", "counts from 1")
	case q.Query == "":
		return fault.Argument("query", `want the words to search for, such as "RTX 4070"`)
	}
	return nil
}

// Result is one page of a store's results, in its own order.
type Result struct {
	Listings []Listing `json:"listings"`
	// Total counts the matches on all pages, where the store does.
	Total    *int              `json:"total"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Listing is one row of a search. A nil field is one that the store did not give.
type Listing struct {
	// Store is the provider's name, and ID the product's number there.
	Store string `json:"store"`
	ID    string `json:"id"`
	Title string `json:"title"`
	// Price is for one unit, without shipping or tax. Where the options of a listing
	// differ it is the lowest, and MaxPrice is the highest.
	Price    *bowmark.Amount `json:"price"`
	MaxPrice *bowmark.Amount `json:"maxPrice,omitempty"`
	// WasPrice is the struck price. It is above Price, or nil.
	WasPrice *bowmark.Amount `json:"wasPrice"`
	Shipping *bowmark.Amount `json:"shipping,omitempty"`
	Currency string          `json:"currency"`
	URL      string          `json:"url"`
	// InStock reports that the row has a price and that the store does not say it
	// is unavailable. Availability is what it does say: Target and Amazon, nothing.
	InStock      bool         `json:"inStock"`
	Availability Availability `json:"availability,omitempty"`
	Condition    Condition    `json:"condition" enum:"new,used,unknown"`
	// Marketplace reports that the seller is not the store itself.
	Marketplace bool   `json:"marketplace,omitempty"`
	Seller      string `json:"seller,omitempty"`
	// Rating is out of 5.
	Rating      *float64 `json:"rating"`
	RatingCount *int     `json:"ratingCount"`
	Brand       string   `json:"brand,omitempty"`
	SKU         string   `json:"sku,omitempty"`
	MPN         string   `json:"mpn,omitempty"`
	Image       string   `json:"image,omitempty"`
	// Sponsored marks an advert, and Sold a listing that has ended, whose price is
	// not an offer. Capabilities leave both out.
	Sponsored bool `json:"sponsored,omitempty"`
	Sold      bool `json:"sold,omitempty"`
	// Match is set by capabilities, which rank by it.
	Match Match `json:"match,omitempty" enum:"exact,partial,variant,system,accessory,other"`
}

// Condition tells new goods from used ones.
type Condition string

// The conditions. Used includes refurbished and open-box goods.
const (
	New     Condition = "new"
	Used    Condition = "used"
	Unknown Condition = "unknown"
)

// Match is how a listing's title fits a query. It is judged from English words.
type Match string

// The matches, best first, with examples for the query "RTX 4070".
const (
	Exact     Match = "exact"     // every word, and the thing itself
	Partial   Match = "partial"   // every number, and at least half of the words
	Variant   Match = "variant"   // a sister model: an RTX 4070 Ti
	System    Match = "system"    // a whole computer that has the part
	Accessory Match = "accessory" // something for it: a cable, a bracket
	Other     Match = "other"     // an RTX 4060
)

// Availability is one of schema.org's words. Empty means that none was stated.
type Availability string

// The availabilities.
const (
	InStock             Availability = "InStock"
	LimitedAvailability Availability = "LimitedAvailability"
	InStoreOnly         Availability = "InStoreOnly"
	PreOrder            Availability = "PreOrder"
	BackOrder           Availability = "BackOrder"
	OutOfStock          Availability = "OutOfStock"
	Discontinued        Availability = "Discontinued"
)

// Stocked reports whether a says that the goods are there now.
func (a Availability) Stocked() bool {
	return a == InStock || a == LimitedAvailability || a == InStoreOnly
}

// ProductRequest names a product's page at a store.
type ProductRequest struct {
	URL string `json:"url"`
}

// ProductResult is one product.
type ProductResult struct {
	Product  Product           `json:"product"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Product is what a store's product page says. A nil field is one that it does not.
type Product struct {
	Store string  `json:"store"`
	URL   string  `json:"url"`
	Title string  `json:"title"`
	Brand *string `json:"brand"`
	// SKU is the store's number and MPN the maker's, which Micro Center cuts at 15
	// characters. GTIN is the barcode.
	SKU  *string `json:"sku"`
	MPN  *string `json:"mpn"`
	GTIN string  `json:"gtin,omitempty"`
	// Price is without shipping or tax.
	Price        *bowmark.Amount `json:"price"`
	Currency     string          `json:"currency"`
	Availability *Availability   `json:"availability"`
	// Seller is named where it is not the store itself.
	Seller string `json:"seller,omitempty"`
	// Location is the branch that the price and the stock are for, if they are one's.
	Location string `json:"location,omitempty"`
	// Branches has the stock at each of the store's branches, where it tells.
	Branches []Branch `json:"branches,omitempty"`
	// Rating is out of 5.
	Rating      *float64 `json:"rating"`
	RatingCount *int     `json:"ratingCount,omitempty"`
	Description *string  `json:"description"`
	Images      []string `json:"images"`
	Specs       []Spec   `json:"specs"`
}

// Spec is one line of a product's specifications.
type Spec struct {
	Group string `json:"group"`
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Branch is one of a store's shops.
type Branch struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	InStock bool   `json:"inStock"`
}
