// Package shop holds the requests and rows that the storefront engines, Shopify
// and WooCommerce, share. Each engine runs many shops, so a request names one.
package shop

import (
	"strings"
	"time"

	"github.com/bowmark/bowmark"
)

// Price is a decimal in major units, such as "45.00". It is a string in JSON too.
type Price string

// NewPrice writes a with two decimals, or more if it has them.
func NewPrice(a bowmark.Amount) Price {
	_, fraction, _ := strings.Cut(a.String(), ".")
	return Price(a.Fixed(max(2, len(fraction))))
}

// Amount returns p for arithmetic. It is zero if p is not a decimal.
func (p Price) Amount() bowmark.Amount {
	a, _ := bowmark.ParseAmount(string(p))
	return a
}

// Product is one product with its variants. A nil field is one that the shop
// does not give.
type Product struct {
	// Handle is the product's name in URLs: WooCommerce calls it the slug.
	Handle      string `json:"handle"`
	Title       string `json:"title"`
	ProductType string `json:"productType"`
	Vendor      string `json:"vendor"`
	URL         string `json:"url"`
	// OptionNames, such as Color and Size, are in the order of each variant's
	// Options. A product that comes in one form has none.
	OptionNames []string  `json:"optionNames"`
	Variants    []Variant `json:"variants"`
	// VariantsTruncated reports that the product has variants that are not here.
	VariantsTruncated bool        `json:"variantsTruncated"`
	PriceRange        *PriceRange `json:"priceRange"`
	// Currency is an ISO 4217 code. It is read from the shop, never assumed.
	Currency *string `json:"currency"`
	// InStock reports that some variant can be bought.
	InStock         bool      `json:"inStock"`
	Tags            []string  `json:"tags"`
	DescriptionHTML *string   `json:"descriptionHtml"`
	DescriptionText *string   `json:"descriptionText"`
	Images          []Image   `json:"images"`
	FetchedAt       time.Time `json:"fetchedAt"`
	// Warnings is set only where the product is a call's whole result.
	Warnings []bowmark.Warning `json:"warnings,omitempty"`
}

// PriceRange is the lowest and the highest price of a product's variants.
type PriceRange struct {
	Min Price `json:"min"`
	Max Price `json:"max"`
}

// Variant is what can be put in a cart.
type Variant struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Price Price  `json:"price"`
	// CompareAtPrice is the price before a reduction. It is above Price, or nil.
	CompareAtPrice *Price   `json:"compareAtPrice"`
	SKU            *string  `json:"sku"`
	Available      bool     `json:"available"`
	Options        []string `json:"options"`
	// SelectedOptions has Options by their names.
	SelectedOptions map[string]string `json:"selectedOptions"`
	Image           *Image            `json:"image"`
	Sale            Sale              `json:"sale"`
}

// Sale says whether a variant is reduced, and what shows that.
type Sale struct {
	OnSale        bool    `json:"onSale"`
	CurrentPrice  *Price  `json:"currentPrice"`
	OriginalPrice *Price  `json:"originalPrice"`
	Currency      *string `json:"currency"`
	EvidenceType  string  `json:"evidenceType" enum:"compare_at_price,none"`
}

// Image is a picture of a product.
type Image struct {
	URL     string  `json:"url"`
	AltText *string `json:"altText"`
	// VariantIDs are the variants that it shows, where the shop says so.
	VariantIDs []string `json:"variantIds"`
}

// SearchResult holds products in the shop's own order.
type SearchResult struct {
	Products []Product         `json:"products"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Page is one page of a catalogue.
type Page struct {
	Products []Product `json:"products"`
	// Cursor asks for the next page. It is nil after the last.
	Cursor *string `json:"cursor"`
	Limit  int     `json:"limit"`
	// Total counts the whole catalogue, where the shop does.
	Total    *int              `json:"total,omitempty"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Cart is a session's cart at one shop.
type Cart struct {
	// Token identifies the cart. It is a credential: keep it out of logs.
	Token string `json:"token"`
	Lines []Line `json:"lines"`
	// ItemCount counts units, not lines.
	ItemCount int `json:"itemCount"`
	// Subtotal is the sum of the lines. Total has whatever else the shop has
	// applied so far: discounts, and on WooCommerce shipping and tax.
	Subtotal Price  `json:"subtotal"`
	Total    Price  `json:"total"`
	Currency string `json:"currency"`
	// CartURL and CheckoutURL show this cart only to a browser that has the
	// session's cookies. They are empty for WooCommerce, which gives none.
	CartURL     string            `json:"cartUrl"`
	CheckoutURL string            `json:"checkoutUrl"`
	Warnings    []bowmark.Warning `json:"warnings,omitempty"`
}

// Line is one variant in a cart.
type Line struct {
	LineKey      string  `json:"lineKey"`
	VariantID    string  `json:"variantId"`
	ProductTitle string  `json:"productTitle"`
	VariantTitle *string `json:"variantTitle"`
	Quantity     int     `json:"quantity"`
	// Price is for one unit. LineTotal is for all, after the line's discounts.
	// Both include tax if the shop shows its prices so.
	Price     Price   `json:"price"`
	LineTotal Price   `json:"lineTotal"`
	URL       *string `json:"url"`
}
