// Package retail searches Target, Walmart, eBay and Amazon at once.
package retail

import (
	"context"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/internal/shopping"
	"github.com/bowmark/bowmark/providers/rows/goods"
)

// The parts that the stores share. Package goods documents their fields.
type (
	// Listing is one store's offer: its title, price, URL, stock, condition and
	// rating, and how it matches the query.
	Listing = goods.Listing
	// Source is a store of your own. Its rows need a title, a price and InStock.
	Source = bowmark.Source[goods.Query, goods.Result]
)

// The conditions of a [Listing], and the Match of one that is just what was asked for.
const (
	New     = goods.New
	Used    = goods.Used
	Unknown = goods.Unknown

	Exact = goods.Exact
)

// Request is a search. Query is required.
type Request struct {
	Query string `json:"query"`
	// Sites chooses among target, walmart, ebay and amazon. The default is all.
	Sites []string `json:"sites,omitempty" hosted:"no" doc:"by default target, walmart, ebay, amazon"`
	// Sources are stores of your own, asked along with the others.
	Sources []Source `json:"-"`
	// Timeout is each store's budget: 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs" hosted:"no" doc:"each store's budget"`
}

// Result is the merged answer.
type Result struct {
	// Results has the best matches first. Within each match, those in stock come
	// first, cheapest first, whatever their condition.
	Results []Listing `json:"results"`
	// Warnings name each store that was dropped and each answer known to be thin.
	Warnings []bowmark.Warning `json:"warnings"`
}

// Search returns the first page of each store's results, ranked together, without
// adverts. A store that fails or is late is left out and named in the warnings;
// only if none answers is that an error, all_failed.
func Search(ctx context.Context, req Request) (*Result, error) { return search.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{search} }

var stores = shopping.Retail()

func (r Request) search() shopping.Search {
	return shopping.Search{Stores: stores, Query: r.Query, Sites: r.Sites, Sources: r.Sources, Timeout: r.Timeout}
}

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "retail.search",
	Summary:  "Compare prices for anything at the big US stores; best match first, then cheapest.",
	Keywords: searchKeywords,
	Unit: bowmark.Unit{
		Title:   "Retail",
		Summary: "Prices from several general US stores at once.",
		Sites:   stores.Names(),
		Hosted:  true,
	},
	Example: func(bowmark.Date) Request { return Request{Query: "portable charger"} },
	Check:   func(r *Request, _ time.Time) error { return r.search().Check() },
	Run: func(ctx context.Context, _ *bowmark.Call, r Request) (*Result, error) {
		rows, warnings, err := r.search().Run(ctx)
		if err != nil {
			return nil, err
		}
		return &Result{Results: rows, Warnings: warnings}, nil
	},
})
