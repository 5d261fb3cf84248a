// Package products gives the price and stock of any product by its URL, and
// searches one general store or one of Amazon's markets.
package products

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/internal/shopping"
	"github.com/bowmark/bowmark/providers/amazon"
	"github.com/bowmark/bowmark/providers/rows/goods"
	"github.com/bowmark/bowmark/reach/fault"
)

// Listing is one store's offer. Package goods documents its fields.
type Listing = goods.Listing

// Request is a search. Query is required.
type Request struct {
	Query string `json:"query"`
	// Site keeps to one of target, walmart, ebay and amazon.
	Site string `json:"site,omitempty" doc:"target, walmart, ebay or amazon; by default all"`
	// Market is the ending of a national Amazon site. Any but "com", the default,
	// asks only Amazon, and is experimental.
	Market string `json:"market,omitempty" enum:"com,in,com.br,ca,co.uk,de,fr,com.mx" doc:"for Amazon only"`
	// Limit keeps the first rows. The default is all of them.
	Limit int `json:"limit,omitempty"`
	// Timeout is each store's budget: 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs" hosted:"no" doc:"each store's budget"`
}

// Result is the merged answer.
type Result struct {
	// Results are in the order of retail.Search.
	Results []Listing `json:"results"`
	// Warnings name each store that was dropped and each answer known to be thin.
	Warnings []bowmark.Warning `json:"warnings"`
	Market   string            `json:"market"`
}

// Search is retail.Search with a choice of store and market, and a limit.
func Search(ctx context.Context, req Request) (*Result, error) { return search.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{search, getAvailability} }

var stores = slices.Concat(shopping.Retail(), shopping.Parts())

var unit = bowmark.Unit{
	Title:   "Products",
	Summary: "The price and stock of a product at any shop.",
	Sites:   stores.Names(),
	Hosted:  true,
}

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "products.search",
	Summary:  "Search for products at one general store, or in one of Amazon's national markets, with their ratings.",
	Keywords: searchKeywords,
	Unit:     unit,
	Example:  func(bowmark.Date) Request { return Request{Query: "portable charger", Limit: 5} },
	Check:    (*Request).check,
	Run: func(ctx context.Context, _ *bowmark.Call, r Request) (*Result, error) {
		rows, warnings, err := r.search().Run(ctx)
		if err != nil {
			return nil, err
		}
		return &Result{Results: rows[:min(len(rows), cmp.Or(r.Limit, len(rows)))], Warnings: warnings, Market: r.Market}, nil
	},
})

func (r Request) search() shopping.Search {
	s := shopping.Search{Stores: shopping.Retail(), Query: r.Query, Market: r.Market, Timeout: r.Timeout}
	if r.Market != "com" {
		r.Site = "amazon"
	}
	if r.Site != "" {
		s.Sites = []string{r.Site}
	}
	return s
}

func (r *Request) check(time.Time) error {
	r.Site, r.Market = strings.ToLower(strings.TrimSpace(r.Site)), cmp.Or(strings.ToLower(strings.Trim(r.Market, ". ")), "com")
	switch names := shopping.Retail().Names(); {
	case r.Site != "" && !slices.Contains(names, r.Site):
		return fault.Argument("site", "%.40q is not a store here; choose from %s", r.Site, strings.Join(names, ", "))
	case amazon.Currency(r.Market) == "":
		return fault.Argument("market", "%.20q is not a market; choose from com, in, com.br, ca, co.uk, de, fr, com.mx", r.Market)
	case r.Market != "com" && r.Site != "" && r.Site != "amazon":
		return fault.Argument("market", "only Amazon has markets; leave it out for %s", r.Site)
	case r.Limit < 0:
		return fault.Argument("limit", "cannot be negative; leave it out for all rows")
	}
	return r.search().Check()
}
