// Package shopping is what the pcparts, retail and products capabilities have in
// common: the lists of stores, and the merging and ranking of their rows.
package shopping

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/sitekit/titlematch"
	"github.com/bowmark/bowmark/providers/amazon"
	"github.com/bowmark/bowmark/providers/bhphoto"
	"github.com/bowmark/bowmark/providers/ebay"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/microcenter"
	"github.com/bowmark/bowmark/providers/newegg"
	"github.com/bowmark/bowmark/providers/rows/goods"
	"github.com/bowmark/bowmark/providers/target"
	"github.com/bowmark/bowmark/providers/walmart"
)

// Store is a store's provider.
type Store struct {
	Name string
	provider
}

type provider interface {
	Search(context.Context, goods.Query) (*goods.Result, error)
	GetProduct(context.Context, goods.ProductRequest) (*goods.ProductResult, error)
	Serves(address string) bool
}

// Stores are those of one capability.
type Stores []Store

// Parts returns the stores for computer parts.
func Parts() Stores {
	return Stores{{"newegg", newegg.Provider{}}, {"microcenter", microcenter.Provider{}}, {"bhphoto", bhphoto.Provider{}}}
}

// Retail returns the general stores.
func Retail() Stores {
	return Stores{{"target", target.Provider{}}, {"walmart", walmart.Provider{}}, {"ebay", ebay.Provider{}}, {"amazon", amazon.Provider{}}}
}

// Source is a store of the caller's own.
type Source = bowmark.Source[goods.Query, goods.Result]

func (all Stores) sites() (sites []fanout.Site[goods.Query, goods.Result]) {
	for _, s := range all {
		sites = append(sites, fanout.Site[goods.Query, goods.Result]{Name: s.Name, Ask: s.Search})
	}
	return sites
}

// Names returns the stores' names.
func (all Stores) Names() []string { return fanout.Names(all.sites()) }

// Serving returns the store that has a product page at address.
func (all Stores) Serving(address string) (Store, bool) {
	i := slices.IndexFunc(all, func(s Store) bool { return s.Serves(address) })
	if i < 0 {
		return Store{}, false
	}
	return all[i], true
}

// Read returns a product of the store, within budget.
func (s Store) Read(ctx context.Context, address string, budget time.Duration) (*goods.ProductResult, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(budget, fanout.DefaultBudget))
	defer cancel()
	return s.GetProduct(ctx, goods.ProductRequest{URL: address})
}

// Search is one search of several stores.
type Search struct {
	Stores Stores
	// Market is Amazon's, or empty.
	Query, Market string
	Sites         []string
	Sources       []Source
	Timeout       time.Duration
}

// Check refuses a bad search.
func (s Search) Check() error {
	_, err := fanout.Choose("search", s.Stores.sites(), s.Sites, s.Sources)
	return cmp.Or(new(goods.Query{Query: s.Query}).Check(time.Time{}), err, fanout.CheckBudget(s.Timeout))
}

// Run asks the stores at once, and returns their offers with the best fit first.
func (s Search) Run(ctx context.Context) ([]goods.Listing, []bowmark.Warning, error) {
	chosen, err := fanout.Choose("search", s.Stores.sites(), s.Sites, s.Sources)
	if err != nil {
		return nil, nil, err
	}
	outcome, err := fanout.All(ctx, chosen, goods.Query{Query: s.Query, Page: 1, Market: s.Market}, s.Timeout)
	if err != nil {
		return nil, nil, err
	}
	currency := cmp.Or(amazon.Currency(s.Market), "USD")
	var rows []goods.Listing
	warnings := outcome.Warnings
	for _, a := range outcome.Answers {
		offers := offersIn(a.Site, a.Res.Listings)
		if len(offers) == 0 && len(a.Res.Listings) > 0 {
			warnings = append(warnings,
				bowmark.Warning{Site: a.Site, Code: bowmark.CodeIncomplete, Message: "had only adverts and ended listings, which were left out"})
		}
		rows = append(rows, offers...)
		warnings = append(warnings, kit.OtherCurrency(a.Site, currency, offers, func(l goods.Listing) (*bowmark.Amount, string) {
			return l.Price, l.Currency
		})...)
	}
	rows = rank(s.Query, currency, rows)
	if len(rows) > 0 && rows[0].Match != goods.Exact {
		warnings = append(warnings, bowmark.Warning{Code: bowmark.CodeCaveat,
			Message: fmt.Sprintf("no title is an exact match for %q; each row's match says how it differs", s.Query)})
	}
	return rows, warnings, nil
}

// offersIn returns a store's listings that can be bought from, each once.
func offersIn(store string, listings []goods.Listing) (offers []goods.Listing) {
	for _, l := range listings {
		l.Store, l.Currency, l.Condition = store, cmp.Or(l.Currency, "USD"), cmp.Or(l.Condition, goods.Unknown)
		repeat := slices.ContainsFunc(offers, func(seen goods.Listing) bool {
			return l.URL != "" && seen.URL == l.URL && seen.Seller == l.Seller && seen.Condition == l.Condition
		})
		if !l.Sponsored && !l.Sold && !repeat {
			offers = append(offers, l)
		}
	}
	return offers
}

var matches = []goods.Match{goods.Exact, goods.Partial, goods.Variant, goods.System, goods.Accessory, goods.Other}

// rank orders rows by their match, then by the words that they lack, then puts
// those in stock first, and the cheapest first among equals.
func rank(query, currency string, rows []goods.Listing) []goods.Listing {
	type ranked struct {
		goods.Listing
		keys [3]int
	}
	q := titlematch.New(query)
	all := make([]ranked, len(rows))
	for i, l := range rows {
		var missing, unavailable int
		l.Match, missing = q.Judge(l)
		if !l.InStock {
			unavailable = 1
		}
		all[i] = ranked{l, [3]int{slices.Index(matches, l.Match), missing, unavailable}}
	}
	slices.SortStableFunc(all, func(a, b ranked) int {
		return cmp.Or(slices.Compare(a.keys[:], b.keys[:]), bowmark.ComparePrices(currency, a.Price, a.Currency, b.Price, b.Currency))
	})
	for i, r := range all {
		rows[i] = r.Listing
	}
	return rows
}
