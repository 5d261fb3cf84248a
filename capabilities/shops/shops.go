// Package shops reads any Shopify or WooCommerce shop by its host, and fills its
// cart, without being told which of the two it runs. If you know, its provider
// saves a request.
package shops

import (
	"context"
	"errors"
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/sitekit/storefront"
	"github.com/bowmark/bowmark/providers/rows/shop"
	"github.com/bowmark/bowmark/providers/shopify"
	"github.com/bowmark/bowmark/providers/woocommerce"
	"github.com/bowmark/bowmark/reach/fault"
)

// The requests and rows of both engines. Package shop documents their fields.
type (
	// SearchRequest has a shop's host and a query.
	SearchRequest = shop.SearchRequest
	// SearchResult holds products in the shop's own order.
	SearchResult = shop.SearchResult
	// ProductRequest has a product's URL, or a shop's host and a handle.
	ProductRequest = shop.ProductRequest
	// Product is one product with its variants.
	Product = shop.Product
	// Variant is what can be put in a cart.
	Variant = shop.Variant
	// ListRequest has a shop's host, and the cursor of the page before.
	ListRequest = shop.ListRequest
	// Page is one page of a catalogue.
	Page = shop.Page
	// AddRequest has a shop's host and the items to add.
	AddRequest = shop.AddRequest
	// Item is a variant's id and a quantity.
	Item = shop.Item
	// CartRequest has a shop's host.
	CartRequest = shop.CartRequest
	// Cart is a session's cart at one shop.
	Cart = shop.Cart
)

// Search searches one shop's products.
func Search(ctx context.Context, req SearchRequest) (*SearchResult, error) {
	return search.Call(ctx, req)
}

// GetProduct returns one product with its variants.
func GetProduct(ctx context.Context, req ProductRequest) (*Product, error) {
	return getProduct.Call(ctx, req)
}

// ListProducts returns a page of a shop's catalogue.
func ListProducts(ctx context.Context, req ListRequest) (*Page, error) {
	return listProducts.Call(ctx, req)
}

// AddToCart adds to the cart of the session that is bound to ctx, and returns it.
// An add is sent at most once: after outcome_unknown, look with [GetCart].
func AddToCart(ctx context.Context, req AddRequest) (*Cart, error) { return addToCart.Call(ctx, req) }

// GetCart returns the cart of the session that is bound to ctx.
func GetCart(ctx context.Context, req CartRequest) (*Cart, error) { return getCart.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function {
	return []bowmark.Function{search, getProduct, listProducts, addToCart, getCart}
}

var (
	asShopify shopify.Provider
	asWoo     woocommerce.Provider
	sample    = storefront.ShopifyExample()

	search = define("search", "Search the products of an online shop, by its host.",
		searchKeywords,
		SearchRequest{Shop: sample.Shop, Query: sample.Query}, asShopify.Search, asWoo.Search)
	getProduct = define("getProduct", "Get a product's variants, with their prices and stock, from an online shop.",
		productKeywords,
		ProductRequest{Shop: sample.Shop, Handle: sample.Handle}, asShopify.GetProduct, asWoo.GetProduct)
	listProducts = define("listProducts", "Page through the whole catalogue of an online shop.",
		listProductsKeywords,
		ListRequest{Shop: sample.Shop}, asShopify.ListProducts, asWoo.ListProducts)
	// Each engine reads the cart before it adds, so only the right one writes.
	addToCart = define("addToCart", "Add items to the session's cart at an online shop. Nothing is bought.",
		addToCartKeywords,
		AddRequest{Shop: sample.Shop, Items: []Item{{VariantID: sample.VariantID, Quantity: 2}}}, asShopify.AddToCart, asWoo.AddToCart)
	getCart = define("getCart", "Show the session's cart at an online shop.",
		cartKeywords,
		CartRequest{Shop: sample.Shop}, asShopify.GetCart, asWoo.GetCart)
)

// define makes the function that has the wire form of Shopify's of that name, and
// asks WooCommerce where the shop does not answer as Shopify.
func define[Req, Res any](
	name, summary string, keywords []string, example Req, askShopify, askWoo func(context.Context, Req) (*Res, error),
) *bowmark.Func[Req, Res] {
	all := asShopify.Functions()
	model := all[slices.IndexFunc(all, func(f bowmark.Function) bool { return f.Info().Path == "providers.shopify."+name })].Info()
	return bowmark.Define(bowmark.Def[Req, Res]{
		Path: "shops." + name, Summary: summary, Keywords: keywords,
		Args: model.Args, Required: model.Required, Bare: model.Bare, Writes: model.Writes, Stateful: model.Stateful,
		Unit: bowmark.Unit{
			Title:   "Shops",
			Summary: "Any Shopify or WooCommerce shop, by its host.",
			Sites:   []string{"shopify", "woocommerce"},
			Hosted:  true,
		},
		Example: func(bowmark.Date) Req { return example },
		Run: func(ctx context.Context, _ *bowmark.Call, req Req) (*Res, error) {
			res, err := askShopify(ctx, req)
			if !foreign(err) && bowmark.CodeOf(err) != bowmark.CodeNotFound {
				return res, err
			}
			res, wooErr := askWoo(ctx, req)
			switch {
			case !foreign(wooErr):
				return res, wooErr
			case !foreign(err):
				return nil, err
			}
			neither := fault.New(fault.Unsupported, "the site answers as neither engine (%v | %v)", err, wooErr)
			neither.Err = errors.Join(err, wooErr)
			return nil, neither
		},
	})
}

// foreign reports whether err may only mean that the shop runs something else.
func foreign(err error) bool {
	code := bowmark.CodeOf(err)
	return code == bowmark.CodeUnsupported || code == bowmark.CodeSiteChanged
}
