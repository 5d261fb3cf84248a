// Package shopify reads any Shopify shop by its host, and fills its cart,
// through the JSON paths that every standard storefront serves.
package shopify

import (
	"context"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/sitekit/storefront"
	"github.com/bowmark/bowmark/providers/rows/shop"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Provider is every Shopify shop. Use providers.Shopify.
type Provider struct{}

// Search returns at most 10 products with their variants, which takes a request
// for each. Shopify matches loosely.
func (Provider) Search(ctx context.Context, req shop.SearchRequest) (*shop.SearchResult, error) {
	return funcs.Search.Call(ctx, req)
}

// GetProduct returns one product with its variants, of which Shopify gives at most 250.
func (Provider) GetProduct(ctx context.Context, req shop.ProductRequest) (*shop.Product, error) {
	return funcs.Product.Call(ctx, req)
}

// ListProducts returns a page of the catalogue, which Shopify ends at 25,000 rows.
func (Provider) ListProducts(ctx context.Context, req shop.ListRequest) (*shop.Page, error) {
	return funcs.List.Call(ctx, req)
}

// AddToCart adds to the session's cart and returns it, with a warning if only
// some of the units went in. The add is sent at most once.
func (Provider) AddToCart(ctx context.Context, req shop.AddRequest) (*shop.Cart, error) {
	return funcs.Add.Call(ctx, req)
}

// GetCart returns the session's cart.
func (Provider) GetCart(ctx context.Context, req shop.CartRequest) (*shop.Cart, error) {
	return funcs.Cart.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return funcs.All() }

var nameShape = regexp.MustCompile(`^[\w-]+$`)

// Store returns the functions of one shop under a name of its own, such as
// providers.gymshark.search, which is how hosted Bowmark's scripts call them.
func Store(name, host string) ([]bowmark.Function, error) {
	if !nameShape.MatchString(name) {
		return nil, fault.Argument("name", `%.40q must be made of letters, digits, "_" and "-"`, name)
	}
	base, err := storefront.Base(host)
	if err != nil {
		return nil, err
	}
	e := engine
	e.Name, e.Shop, e.Unit.Title, e.Unit.Summary, e.Unit.Hosted = name, base, name, "The Shopify shop at "+base+".", false
	return e.Define().All(), nil
}

var funcs = engine.Define()

var engine = storefront.Engine{
	Name: "shopify",
	Unit: bowmark.Unit{
		Title:    "Shopify",
		Summary:  "Any shop that runs on Shopify's standard storefront.",
		Evidence: "captures of 2026 (search, product, catalogue, cart); adding to the cart rests on Shopify's reference",
		Terms:    "Each shop has its own. Shopify states no rate limit, but refuses bursts for minutes.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: 500 * time.Millisecond, Burst: 12, Concurrent: 4},
		Hosted:   true,
	},
	ProductPath: "/products/",
	MaxSearch:   10,
	MaxPage:     maxPage,
	Example:     storefront.ShopifyExample(),
	Search:      search,
	Product:     getProduct,
	List:        list,
	Add:         add,
	Cart:        getCart,
}

// get decodes the JSON at url into v. The .js paths label it as JavaScript.
func get(ctx context.Context, call *bowmark.Call, url string, v any) (*reach.Response, error) {
	res, err := call.Do(ctx, reach.Request{URL: url, Header: http.Header{"Accept": {"application/json"}}, Judge: locked})
	if err != nil {
		return res, err
	}
	return res, storefront.Decode(res, "Shopify", v)
}

func locked(res *reach.Response) error {
	if strings.HasSuffix(res.URL.Path, "/password") {
		return fault.New(fault.Blocked, "%s is locked with a password; it is not open to visitors", res.URL.Host)
	}
	return nil
}

// standard explains a 404 on a path that every standard storefront has.
func standard(err error) error {
	if fault.CodeOf(err) == fault.NotFound {
		return fault.New(fault.Unsupported, "this is not a standard Shopify storefront, or it has turned the path off (%s)",
			fault.From(err).Message)
	}
	return err
}
