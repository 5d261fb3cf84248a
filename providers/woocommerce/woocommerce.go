// Package woocommerce reads any WooCommerce shop by its host, and fills its
// cart, through the Store API, which needs no key.
package woocommerce

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/sitekit/storefront"
	"github.com/bowmark/bowmark/providers/rows/shop"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Provider is every WooCommerce shop. Use providers.WooCommerce.
type Provider struct{}

// Search returns matching products. One that has variants comes without them,
// marked VariantsTruncated; GetProduct has them.
func (Provider) Search(ctx context.Context, req shop.SearchRequest) (*shop.SearchResult, error) {
	return funcs.Search.Call(ctx, req)
}

// GetProduct returns one product with its variants. Where the shop has no Store
// API, it reads the product's page, and warns of that.
func (Provider) GetProduct(ctx context.Context, req shop.ProductRequest) (*shop.Product, error) {
	return funcs.Product.Call(ctx, req)
}

// ListProducts returns a page of the catalogue, with rows as Search has them.
func (Provider) ListProducts(ctx context.Context, req shop.ListRequest) (*shop.Page, error) {
	return funcs.List.Call(ctx, req)
}

// AddToCart adds to the session's cart and returns it, with a warning if only
// some of the items went in. Each item is sent at most once.
func (Provider) AddToCart(ctx context.Context, req shop.AddRequest) (*shop.Cart, error) {
	return funcs.Add.Call(ctx, req)
}

// GetCart returns the session's cart.
func (Provider) GetCart(ctx context.Context, req shop.CartRequest) (*shop.Cart, error) {
	return funcs.Cart.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return funcs.All() }

var funcs = storefront.Engine{
	Name: "woocommerce",
	Unit: bowmark.Unit{
		Title:    "WooCommerce",
		Summary:  "Any WordPress shop that serves WooCommerce's Store API.",
		Evidence: "a capture of 2026-07 (catalogue, product); search and cart rest on WooCommerce's documentation",
		Terms:    "Each shop has its own, and its own firewall. Many run on small servers.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: 400 * time.Millisecond, Burst: 8, Concurrent: 2},
		Hosted:   true,
	},
	ProductPath: "/product/",
	MaxSearch:   maxPerPage,
	MaxPage:     maxPerPage,
	Example:     storefront.Example{Shop: "www.forestwholefoods.co.uk", Query: "seeds", Handle: "organic-sunflower-seeds", VariantID: "502"},
	Search:      search,
	Product:     getProduct,
	List:        list,
	Add:         add,
	Cart:        getCart,
}.Define()

const (
	api            = "/wp-json/wc/store/v1"
	defaultPerPage = 10
	maxPerPage     = 100
)

// ask decodes the answer to req into v.
func ask(ctx context.Context, call *bowmark.Call, req reach.Request, v any) (*reach.Response, error) {
	if req.Header == nil {
		req.Header = http.Header{}
	}
	req.Header.Set("Accept", "application/json")
	req.Judge = rateLimit
	res, err := call.Do(ctx, req)
	if err != nil {
		return res, err
	}
	return res, storefront.Decode(res, "WooCommerce", v)
}

// rateLimit knows the Store API's own limit, which comes as 400 and with a header of
// its own. Its window is ten seconds unless the shop has changed that.
func rateLimit(res *reach.Response) error {
	if res.Status < http.StatusBadRequest || gjson.GetBytes(res.Body, "code").Str != "rate_limit_exceeded" {
		return nil
	}
	seconds, err := strconv.ParseUint(cmp.Or(res.Header.Get("RateLimit-Retry-After"), res.Header.Get("Retry-After")), 10, 20)
	if err != nil {
		seconds = 10
	}
	e := fault.New(fault.RateLimited, "the shop's limit on requests is spent; try again in %d s", seconds)
	e.RetryAfter = time.Duration(seconds) * time.Second
	return e
}

// standard explains a 404 on a path that every Store API has.
func standard(err error) error {
	if fault.CodeOf(err) == fault.NotFound {
		return fault.New(fault.Unsupported,
			"this site serves no WooCommerce Store API (%s); products.getAvailability can still read a product's page", fault.From(err).Message)
	}
	return err
}

// units is the part of each group of prices that says how to read them.
type units struct {
	Currency string `json:"currency_code"`
	// Places is the shop's own setting: it does not follow from the currency.
	Places *int `json:"currency_minor_unit"`
}

// price reads a string of minor units. It is empty if there is none.
func (u units) price(minor string) shop.Price {
	n, err := strconv.ParseInt(minor, 10, 64)
	if err != nil || u.Places == nil {
		return ""
	}
	return shop.NewPrice(bowmark.NewAmount(n, *u.Places))
}
