// Package storefront is what the Shopify and WooCommerce providers have in
// common: their five definitions, the checks, and the finishing of rows.
package storefront

import (
	"cmp"
	"context"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/shop"
)

// Engine is one kind of storefront. Its functions are given checked requests,
// whose Shop is a URL with no slash at its end.
type Engine struct {
	// Name is the provider's name on the wire.
	Name string
	Unit bowmark.Unit
	// Shop, if set, is the only shop that the functions serve.
	Shop string
	// ProductPath is what stands before the handle in a product's URL.
	ProductPath string
	// MaxSearch and MaxPage are the most rows that one request gives.
	MaxSearch, MaxPage int
	Example            Example

	Search  func(context.Context, *bowmark.Call, shop.SearchRequest) ([]shop.Product, error)
	Product func(context.Context, *bowmark.Call, Ref) (*shop.Product, error)
	List    func(context.Context, *bowmark.Call, shop.ListRequest) (*shop.Page, error)
	Add     func(context.Context, *bowmark.Call, shop.AddRequest) (*shop.Cart, error)
	Cart    func(ctx context.Context, call *bowmark.Call, base string) (*shop.Cart, error)
}

// Example is what the functions' examples ask for.
type Example struct{ Shop, Query, Handle, VariantID string }

// ShopifyExample is that of the Shopify provider and of the shops capability.
func ShopifyExample() Example {
	return Example{Shop: "www.deathwishcoffee.com", Query: "coffee", Handle: "death-wish-coffee", VariantID: "41000000000001"}
}

// Funcs are an engine's defined functions.
type Funcs struct {
	Search  *bowmark.Func[shop.SearchRequest, shop.SearchResult]
	Product *bowmark.Func[shop.ProductRequest, shop.Product]
	List    *bowmark.Func[shop.ListRequest, shop.Page]
	Add     *bowmark.Func[shop.AddRequest, shop.Cart]
	Cart    *bowmark.Func[shop.CartRequest, shop.Cart]
}

// All returns the functions, for a library.
func (f Funcs) All() []bowmark.Function {
	return []bowmark.Function{f.Search, f.Product, f.List, f.Add, f.Cart}
}

// Define defines the engine's functions.
func (e Engine) Define() Funcs {
	return Funcs{e.defineSearch(), e.defineProduct(), e.defineList(), e.defineAdd(), e.defineCart()}
}

// where ends a summary.
func (e Engine) where() string {
	if e.Shop != "" {
		return e.Unit.Title
	}
	return "any " + e.Unit.Title + " shop, by its host"
}

// example returns no example for an engine that is tied to a shop, whose
// products we do not know.
func example[Req any](e Engine, req Req) func(bowmark.Date) Req {
	if e.Shop != "" {
		return nil
	}
	return func(bowmark.Date) Req { return req }
}

// required names the shop as a field to give, unless the functions are those of one shop.
func (e Engine) required() []string {
	if e.Shop != "" {
		return nil
	}
	return []string{"shop"}
}

func (e Engine) defineSearch() *bowmark.Func[shop.SearchRequest, shop.SearchResult] {
	return bowmark.Define(bowmark.Def[shop.SearchRequest, shop.SearchResult]{
		Path:     "providers." + e.Name + ".search",
		Summary:  "Search the products of " + e.where() + ".",
		Keywords: []string{"online store", "storefront", "brand's own shop", "find in a shop"},
		Unit:     e.Unit,
		Required: e.required(),
		Args:     []bowmark.Arg{{Name: "query", Field: "query"}, {Name: "options"}},
		Bare:     "products",
		Example:  example(e, shop.SearchRequest{Shop: e.Example.Shop, Query: e.Example.Query}),
		Check: func(r *shop.SearchRequest, _ time.Time) error {
			return cmp.Or(e.checkShop(&r.Shop), checkQuery(&r.Query), kit.CheckLimit(r.Limit))
		},
		Run: func(ctx context.Context, call *bowmark.Call, r shop.SearchRequest) (*shop.SearchResult, error) {
			r.Limit = kit.Limit(call, r.Limit, 10, e.MaxSearch)
			products, err := e.Search(ctx, call, r)
			if err != nil {
				return nil, err
			}
			return &shop.SearchResult{Products: finishAll(call, products[:min(len(products), r.Limit)])}, nil
		},
	})
}

func (e Engine) defineProduct() *bowmark.Func[shop.ProductRequest, shop.Product] {
	return bowmark.Define(bowmark.Def[shop.ProductRequest, shop.Product]{
		Path:     "providers." + e.Name + ".getProduct",
		Summary:  "Get a product's variants, prices and stock from " + e.where() + ".",
		Keywords: []string{"variant", "size", "colour", "color", "handle", "sku"},
		Unit:     e.Unit,
		Args:     []bowmark.Arg{{Name: "handle", Field: "handle"}, {Name: "options"}},
		Example:  example(e, shop.ProductRequest{Shop: e.Example.Shop, Handle: e.Example.Handle}),
		Check: func(r *shop.ProductRequest, _ time.Time) error {
			_, err := e.ref(*r)
			return err
		},
		Run: func(ctx context.Context, call *bowmark.Call, r shop.ProductRequest) (*shop.Product, error) {
			ref, _ := e.ref(r) // Check passed it
			p, err := e.Product(ctx, call, ref)
			if err != nil {
				return nil, err
			}
			finish(call, p)
			return p, nil
		},
	})
}

func (e Engine) defineList() *bowmark.Func[shop.ListRequest, shop.Page] {
	return bowmark.Define(bowmark.Def[shop.ListRequest, shop.Page]{
		Path:     "providers." + e.Name + ".listProducts",
		Summary:  "Page through the catalogue of " + e.where() + ".",
		Keywords: []string{"catalog", "all products", "collection", "inventory", "export"},
		Unit:     e.Unit,
		Required: e.required(),
		Args:     []bowmark.Arg{{Name: "options"}},
		Example:  example(e, shop.ListRequest{Shop: e.Example.Shop}),
		Check: func(r *shop.ListRequest, _ time.Time) error {
			return cmp.Or(e.checkShop(&r.Shop), kit.CheckLimit(r.Limit), checkCursor(r.Cursor))
		},
		Run: func(ctx context.Context, call *bowmark.Call, r shop.ListRequest) (*shop.Page, error) {
			r.Limit = kit.Limit(call, r.Limit, 50, e.MaxPage)
			page, err := e.List(ctx, call, r)
			if err != nil {
				return nil, err
			}
			finishAll(call, page.Products)
			return page, nil
		},
	})
}

func (e Engine) defineAdd() *bowmark.Func[shop.AddRequest, shop.Cart] {
	return bowmark.Define(bowmark.Def[shop.AddRequest, shop.Cart]{
		Path:     "providers." + e.Name + ".addToCart",
		Summary:  "Add variants to the session's cart at " + e.where() + ". Nothing is bought.",
		Keywords: []string{"add to basket", "put in the bag", "shopping cart"},
		Unit:     e.Unit,
		Required: e.required(),
		Writes:   true,
		Stateful: true,
		Args:     []bowmark.Arg{{Name: "items", Field: "items"}, {Name: "options"}},
		Example:  example(e, shop.AddRequest{Shop: e.Example.Shop, Items: []shop.Item{{VariantID: e.Example.VariantID, Quantity: 2}}}),
		Check: func(r *shop.AddRequest, _ time.Time) error {
			return cmp.Or(e.checkShop(&r.Shop), checkItems(&r.Items))
		},
		Run: func(ctx context.Context, call *bowmark.Call, r shop.AddRequest) (*shop.Cart, error) {
			return oneAtATime(ctx, call, func() (*shop.Cart, error) { return e.Add(ctx, call, r) })
		},
	})
}

func (e Engine) defineCart() *bowmark.Func[shop.CartRequest, shop.Cart] {
	return bowmark.Define(bowmark.Def[shop.CartRequest, shop.Cart]{
		Path:     "providers." + e.Name + ".getCart",
		Summary:  "Show the session's cart at " + e.where() + ".",
		Keywords: []string{"what is in my basket", "view the bag", "subtotal"},
		Unit:     e.Unit,
		Required: e.required(),
		Stateful: true,
		Args:     []bowmark.Arg{{Name: "options"}},
		Example:  example(e, shop.CartRequest{Shop: e.Example.Shop}),
		Check:    func(r *shop.CartRequest, _ time.Time) error { return e.checkShop(&r.Shop) },
		Run: func(ctx context.Context, call *bowmark.Call, r shop.CartRequest) (*shop.Cart, error) {
			return oneAtATime(ctx, call, func() (*shop.Cart, error) { return e.Cart(ctx, call, r.Shop) })
		},
	})
}

// oneAtATime runs a session's cart calls one at a time. Two that began together
// would each be given a new cart, and one of those would be lost.
func oneAtATime(ctx context.Context, call *bowmark.Call, do func() (*shop.Cart, error)) (*shop.Cart, error) {
	unlock, err := call.Visit().Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	return do()
}
