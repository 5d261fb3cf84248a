// Package retailer is what the stores' providers have in common: their two
// definitions, the reading of a page, and the finishing of rows.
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
	"github.com/bowmark/bowmark/providers/rows/goods"
	"github.com/bowmark/bowmark/reach/fault"
)

// Store describes one store.
type Store struct {
	// Name is the provider's, and the store's domain is Brand.MARKET.
	Name, Brand string
	// Markets are the endings that its sites have besides "com".
	Markets  []string
	Unit     bowmark.Unit
	Keywords []string
	// ProductPath matches the path of a product's page. Its first group is the id.
	ProductPath *regexp.Regexp
	// ExampleQuery and ExampleURL are what the examples ask for.
	ExampleQuery, ExampleURL string
}

type (
	// Search is a store's defined search.
	Search = bowmark.Func[goods.Query, goods.Result]
	// GetProduct is a store's defined reading of a product page.
	GetProduct = bowmark.Func[goods.ProductRequest, goods.ProductResult]
)

// DefineSearch defines the store's search. run is given a query with its defaults
// filled in, and its rows need no store, condition, stock flag or dollar currency.
func (s Store) DefineSearch(run func(context.Context, *bowmark.Call, goods.Query) (*goods.Result, error)) *Search {
	return bowmark.Define(bowmark.Def[goods.Query, goods.Result]{
		Path:     "providers." + s.Name + ".search",
		Summary:  "Search " + s.Unit.Title + "; one page of its results, in its own order.",
		Keywords: s.Keywords,
		Unit:     s.Unit,
		Args:     []bowmark.Arg{{Name: "query", Field: "query"}, {Name: "options"}},
		Example:  func(bowmark.Date) goods.Query { return goods.Query{Query: s.ExampleQuery} },
		Check:    s.checkQuery,
		Run: func(ctx context.Context, call *bowmark.Call, q goods.Query) (*goods.Result, error) {
			res, err := run(ctx, call, q)
			if err != nil {
				return nil, err
			}
			return res, s.finish(call, res)
		},
	})
}

// CheckWords trims a query, and refuses an empty one.
func CheckWords(query *string) error {
	if *query = strings.Join(strings.Fields(*query), " "); *query == "" {
		return fault.Argument("query", `want the words to search for, such as "RTX 4070"`)
	}
	return nil
}

// CheckMarket fills in the default market, and refuses one that the store lacks.
func (s Store) CheckMarket(market *string) error {
	*market = cmp.Or(strings.ToLower(strings.Trim(*market, ". ")), "com")
	if markets := s.markets(); !slices.Contains(markets, *market) {
		return fault.Argument("market", "%.20q is not a market of %s; choose from %s", *market, s.Unit.Title, strings.Join(markets, ", "))
	}
	return nil
}

func (s Store) markets() []string { return slices.Concat([]string{"com"}, s.Markets) }

func (s Store) checkQuery(q *goods.Query, _ time.Time) error {
	if q.Page = cmp.Or(q.Page, 1); q.Page < 0 {
		return fault.Argument("page", "counts from 1")
	}
	return cmp.Or(CheckWords(&q.Query), s.CheckMarket(&q.Market))
}

var usedWords = regexp.MustCompile(`(?i)\b(?:restored|refurbished|refurb|renewed|reconditioned|open[ -]box|pre-?owned|for parts)\b|(?:^|[^\w ] ?)used\b|\bused\W*$`)

// SaysUsed reports whether a title or a label calls its goods used. "Can be used
// for" does not.
func SaysUsed(text string) bool { return usedWords.MatchString(text) }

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
		l.Store, l.Currency = s.Name, cmp.Or(l.Currency, "USD")
		l.InStock = l.Price != nil && (l.Availability == "" || l.Availability.Stocked())
		if l.Condition = cmp.Or(l.Condition, goods.New); SaysUsed(l.Title) {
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

// Ref is a checked address of a product's page.
type Ref struct {
	URL        *url.URL
	ID, Market string
}

// Ref reads the address of one of the store's product pages.
func (s Store) Ref(address string) (Ref, error) {
	if u, err := ParseURL(address); err == nil {
		for _, market := range s.markets() {
			m := s.ProductPath.FindStringSubmatch(u.Path)
			if domain := s.Brand + "." + market; m != nil && (u.Host == domain || u.Host == "www."+domain) {
				u.Scheme, u.Host, u.Fragment = "https", "www."+domain, ""
				return Ref{URL: u, ID: m[1], Market: market}, nil
			}
		}
	}
	return Ref{}, fault.Argument("url", "want a product page of %s, such as %s", s.Unit.Title, s.ExampleURL)
}

// ParseURL reads a web address, whose scheme may be left out.
func ParseURL(address string) (*url.URL, error) {
	if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return nil, fault.Argument("url", `want a product's address, such as "https://shop.example.com/products/blue-mug"`)
	}
	u.Host = strings.ToLower(u.Host)
	return u, nil
}

// DefineProduct defines the store's getProduct. The product that run returns
// needs no store, URL or dollar currency.
func (s Store) DefineProduct(run func(context.Context, *bowmark.Call, Ref) (goods.Product, error)) *GetProduct {
	return bowmark.Define(bowmark.Def[goods.ProductRequest, goods.ProductResult]{
		Path:     "providers." + s.Name + ".getProduct",
		Summary:  "Read a product page of " + s.Unit.Title + ".",
		Keywords: []string{"item details", "listing", "specs"},
		Unit:     s.Unit,
		Args:     []bowmark.Arg{{Name: "url", Field: "url"}},
		Example:  func(bowmark.Date) goods.ProductRequest { return goods.ProductRequest{URL: s.ExampleURL} },
		Check: func(r *goods.ProductRequest, _ time.Time) error {
			_, err := s.Ref(r.URL)
			return err
		},
		Run: func(ctx context.Context, call *bowmark.Call, r goods.ProductRequest) (*goods.ProductResult, error) {
			ref, _ := s.Ref(r.URL) // Check passed it
			p, err := run(ctx, call, ref)
			if err != nil {
				return nil, err
			}
			if p.Title == "" {
				return nil, fault.Changed("no product on the page")
			}
			p.Store, p.URL, p.Currency = s.Name, cmp.Or(p.URL, ref.URL.String()), cmp.Or(p.Currency, "USD")
			p.Rating, p.RatingCount = rated(p.Rating, p.RatingCount)
			return &goods.ProductResult{Product: p}, nil
		},
	})
}
