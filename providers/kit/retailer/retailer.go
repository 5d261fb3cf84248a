// Package retailer defines the provider of a store that has a search and product
// pages. You give [Define] the two parsers; it checks the requests, and fills in what
// follows from the rows. The result is a source for the pcparts and retail capabilities.
package retailer

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/goods"
	"github.com/bowmark/bowmark/reach/fault"
)

// Store describes one store.
type Store struct {
	// Name is the provider's, as in providers.NAME.search.
	Name string
	// Host is that of its pages, such as "www.example.com".
	Host string
	// Markets are the endings of its other national sites, such as "co.uk". Each
	// stands in place of the "com" of Host.
	Markets []string
	// Currency is that of the rows which name none: USD by default.
	Currency string
	Unit     bowmark.Unit
	Keywords []string
	// ProductPath matches the path of a product's page. Its first group is the id.
	ProductPath *regexp.Regexp
	// ExampleQuery and ExampleURL are what the functions' examples ask for.
	ExampleQuery, ExampleURL string

	// Search is given a checked query with its defaults filled in. Each row needs an ID
	// and a Title. Store and InStock are set afterwards, and Condition is new by default.
	Search func(context.Context, *bowmark.Call, goods.Query) (*goods.Result, error)
	// Product reads a product's page. The product needs a Title, but no Store or URL.
	Product func(context.Context, *bowmark.Call, Ref) (goods.Product, error)
}

// Ref is the checked address of a product's page.
type Ref struct {
	URL *url.URL
	// ID is what ProductPath found. Market is "com", or one of the store's Markets.
	ID, Market string
}

// Provider is a store's defined functions.
type Provider struct {
	store   Store
	search  *bowmark.Func[goods.Query, goods.Result]
	product *bowmark.Func[goods.ProductRequest, goods.ProductResult]
}

// Define defines the store's functions, search and getProduct. Like bowmark.Define, it
// panics if the description is incomplete.
func Define(s Store) *Provider {
	if s.Host == "" || s.Search == nil || s.Product == nil || s.ProductPath == nil || s.ProductPath.NumSubexp() == 0 {
		panic("retailer: " + s.Name + " needs a Host, Search, Product, and a ProductPath with a group for the id")
	}
	s.Markets, s.Currency = slices.Concat([]string{"com"}, s.Markets), cmp.Or(s.Currency, "USD")
	return &Provider{store: s, search: s.defineSearch(), product: s.defineProduct()}
}

// Search returns one page of the store's results, in its own order.
func (p *Provider) Search(ctx context.Context, q goods.Query) (*goods.Result, error) {
	return p.search.Call(ctx, q)
}

// GetProduct reads one of the store's product pages.
func (p *Provider) GetProduct(ctx context.Context, req goods.ProductRequest) (*goods.ProductResult, error) {
	return p.product.Call(ctx, req)
}

// Serves reports whether address is that of a page that GetProduct reads.
func (p *Provider) Serves(address string) bool {
	_, err := p.store.ref(address)
	return err == nil
}

// Functions returns the provider's functions, for a library.
func (p *Provider) Functions() []bowmark.Function { return []bowmark.Function{p.search, p.product} }

func (s Store) defineSearch() *bowmark.Func[goods.Query, goods.Result] {
	return bowmark.Define(bowmark.Def[goods.Query, goods.Result]{
		Path:     "providers." + s.Name + ".search",
		Summary:  "Search " + s.Unit.Title + "; one page of its results, in its own order.",
		Keywords: s.Keywords,
		Unit:     s.Unit,
		Args:     []bowmark.Arg{{Name: "query", Field: "query"}, {Name: "options"}},
		Example:  func(bowmark.Date) goods.Query { return goods.Query{Query: s.ExampleQuery} },
		Check:    s.checkQuery,
		Run: func(ctx context.Context, call *bowmark.Call, q goods.Query) (*goods.Result, error) {
			res, err := s.Search(ctx, call, q)
			if err != nil {
				return nil, err
			}
			return res, s.finish(call, res)
		},
	})
}

func (s Store) checkQuery(q *goods.Query, now time.Time) error {
	if err := q.Check(now); err != nil {
		return err
	}
	if !slices.Contains(s.Markets, q.Market) {
		return fault.Argument("market", "%.20q is not a market of %s; choose from %s", q.Market, s.Unit.Title, strings.Join(s.Markets, ", "))
	}
	return nil
}

// finish fills in what follows from the rest. Rows that cannot be read must not
// pass for no rows.
func (s Store) finish(call *bowmark.Call, res *goods.Result) error {
	found := len(res.Listings)
	res.Listings = slices.DeleteFunc(res.Listings, func(l goods.Listing) bool { return l.ID == "" || l.Title == "" })
	switch lost := found - len(res.Listings); {
	case lost > 0 && lost == found:
		return fault.Changed("none of %d rows has an id and a title", found)
	case lost > 0:
		call.Warn(bowmark.CodeIncomplete, "%d of %d rows could not be read", lost, found)
	}
	if found > 0 && !slices.ContainsFunc(res.Listings, func(l goods.Listing) bool { return l.Price != nil }) {
		call.Warn(bowmark.CodeIncomplete, "no row has a price")
	}
	for i := range res.Listings {
		l := &res.Listings[i]
		l.Store, l.Currency = s.Name, cmp.Or(l.Currency, s.Currency)
		l.InStock = l.Price != nil && (l.Availability == "" || l.Availability.Stocked())
		l.Condition = cmp.Or(l.Condition, goods.New)
		if SaysUsed(l.Title) {
			l.Condition = goods.Used
		}
		if l.Price == nil || (l.WasPrice != nil && l.WasPrice.Compare(*l.Price) <= 0) {
			l.WasPrice = nil
		}
		l.Rating, l.RatingCount = rated(l.Rating, l.RatingCount)
	}
	return nil
}

// rated removes the rating that stores give to what nobody has rated.
func rated(rating *float64, count *int) (*float64, *int) {
	if rating == nil || *rating <= 0 || *rating > 5 || (count != nil && *count == 0) {
		return nil, count
	}
	return rating, count
}

// ref reads the address of one of the store's product pages.
func (s Store) ref(address string) (Ref, error) {
	if u := kit.WebURL(address); u != nil {
		m := s.ProductPath.FindStringSubmatch(u.Path)
		for _, market := range s.Markets {
			host := s.Host
			if market != "com" {
				host = strings.TrimSuffix(host, "com") + market
			}
			if m != nil && strings.TrimPrefix(u.Host, "www.") == strings.TrimPrefix(host, "www.") {
				u.Scheme, u.Host, u.Fragment = "https", host, ""
				return Ref{URL: u, ID: m[1], Market: market}, nil
			}
		}
	}
	return Ref{}, fault.Argument("url", "want a product page of %s, such as %s", s.Unit.Title, s.ExampleURL)
}

func (s Store) defineProduct() *bowmark.Func[goods.ProductRequest, goods.ProductResult] {
	return bowmark.Define(bowmark.Def[goods.ProductRequest, goods.ProductResult]{
		Path:     "providers." + s.Name + ".getProduct",
		Summary:  "Read a product page of " + s.Unit.Title + ".",
		Keywords: []string{"item details", "listing", "specs"},
		Unit:     s.Unit,
		Args:     []bowmark.Arg{{Name: "url", Field: "url"}},
		Example:  func(bowmark.Date) goods.ProductRequest { return goods.ProductRequest{URL: s.ExampleURL} },
		Check: func(r *goods.ProductRequest, _ time.Time) error {
			_, err := s.ref(r.URL)
			return err
		},
		Run: func(ctx context.Context, call *bowmark.Call, r goods.ProductRequest) (*goods.ProductResult, error) {
			ref, _ := s.ref(r.URL) // Check passed it
			p, err := s.Product(ctx, call, ref)
			if err != nil {
				return nil, err
			}
			if p.Title == "" {
				return nil, fault.Changed("no product on the page")
			}
			p.Store, p.URL, p.Currency = s.Name, cmp.Or(p.URL, ref.URL.String()), cmp.Or(p.Currency, s.Currency)
			p.Rating, p.RatingCount = rated(p.Rating, p.RatingCount)
			return &goods.ProductResult{Product: p}, nil
		},
	})
}
