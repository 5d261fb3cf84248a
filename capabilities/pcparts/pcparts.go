// Package pcparts prices computer parts at Newegg, Micro Center and B&H at once.
package pcparts

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/internal/shopping"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/rows/goods"
	"github.com/bowmark/bowmark/reach/fault"
)

// The parts that the stores share. Package goods documents their fields.
type (
	// Offer is one store's listing: its title, price, URL, stock and condition, and
	// how it matches the query.
	Offer = goods.Listing
	// Product is what a store's page says of a part, with its specifications.
	Product = goods.Product
	// ProductResult is a product, with a warning that names what its page left out.
	ProductResult = goods.ProductResult
	// Source is a store of your own. Its rows need a title, a price and InStock.
	Source = bowmark.Source[goods.Query, goods.Result]
)

// Exact is the Match of an offer that is the very part that was asked for.
const Exact = goods.Exact

// Request is a search. Query is required.
type Request struct {
	Query string `json:"query" doc:"a part, such as RTX 4070"`
	// Sites chooses among newegg, microcenter and bhphoto. The default is all.
	Sites []string `json:"sites,omitempty" hosted:"no" doc:"by default newegg, microcenter, bhphoto"`
	// Sources are stores of your own, asked along with the others.
	Sources []Source `json:"-"`
	// Timeout is each store's budget: 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"each store's budget"`
}

// Result is the merged answer.
type Result struct {
	// Offers has the part itself first, then its sister models, whole computers and
	// accessories. Within each, those in stock come first, cheapest first.
	Offers []Offer `json:"offers"`
	// Warnings name each store that was dropped and each answer known to be thin.
	Warnings []bowmark.Warning `json:"warnings"`
}

// ProductRequest names a product page at one of the three stores.
type ProductRequest struct {
	// URL is the page's, as an [Offer] has it.
	URL string `json:"url" doc:"a product page, or an offer from search"`
	// Timeout is 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs"`
}

// Search returns the first page of each store's results, ranked together. Prices
// are in US dollars, without shipping. A store that fails or is late is left out
// and named in the warnings; only if none answers is that an error, all_failed.
func Search(ctx context.Context, req Request) (*Result, error) { return search.Call(ctx, req) }

// GetProduct reads a product page of any of the three stores.
func GetProduct(ctx context.Context, req ProductRequest) (*ProductResult, error) {
	return getProduct.Call(ctx, req)
}

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{search, getProduct} }

var stores = shopping.Parts()

var unit = bowmark.Unit{
	Title:   "PC parts",
	Summary: "Prices of computer parts from several US stores at once.",
	Sites:   stores.Names(),
	Hosted:  true,
}

func (r Request) search() shopping.Search {
	return shopping.Search{Stores: stores, Query: r.Query, Sites: r.Sites, Sources: r.Sources, Timeout: r.Timeout}
}

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "pcparts.search",
	Summary:  "Price a computer part at several stores; the part itself first, cheapest first.",
	Keywords: searchKeywords,
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "query", Field: "query"}, {Name: "opts"}},
	Example:  func(bowmark.Date) Request { return Request{Query: "RTX 4070"} },
	Check:    func(r *Request, _ time.Time) error { return r.search().Check() },
	Run: func(ctx context.Context, _ *bowmark.Call, r Request) (*Result, error) {
		offers, warnings, err := r.search().Run(ctx)
		if err != nil {
			return nil, err
		}
		return &Result{Offers: offers, Warnings: warnings}, nil
	},
})

var getProduct = bowmark.Define(bowmark.Def[ProductRequest, ProductResult]{
	Path:     "pcparts.getProduct",
	Summary:  "Read a computer part's specifications, price and stock from its page at Newegg, Micro Center or B&H.",
	Keywords: productKeywords,
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "url", Field: "url"}, {Name: "opts"}},
	Example: func(bowmark.Date) ProductRequest {
		return ProductRequest{URL: "https://www.newegg.com/p/N82E16814932611"}
	},
	Check: func(r *ProductRequest, _ time.Time) error {
		if _, ok := stores.Serving(r.URL); !ok {
			return fault.Argument("url",
				"want a product page of newegg.com, microcenter.com or bhphotovideo.com; products.getAvailability reads any other")
		}
		return fanout.CheckBudget(r.Timeout)
	},
	Run: func(ctx context.Context, _ *bowmark.Call, r ProductRequest) (*ProductResult, error) {
		store, _ := stores.Serving(r.URL) // Check passed it
		res, err := store.Read(ctx, r.URL, r.Timeout)
		if err != nil {
			return nil, err
		}
		if missing := unstated(res.Product); missing != nil {
			res.Warnings = append(res.Warnings,
				bowmark.Warning{Site: store.Name, Code: bowmark.CodeIncomplete, Message: "the page gives no " + strings.Join(missing, ", ")})
		}
		return res, nil
	},
})

// unstated returns the wire names of the fields that are null.
func unstated(p Product) (names []string) {
	for name, null := range map[string]bool{
		"brand": p.Brand == nil, "sku": p.SKU == nil, "mpn": p.MPN == nil, "price": p.Price == nil,
		"availability": p.Availability == nil, "rating": p.Rating == nil, "description": p.Description == nil,
	} {
		if null {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
