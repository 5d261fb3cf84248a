package shopify_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/internal/sitekit/storefront"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/shop"
	"github.com/bowmark/bowmark/providers/shopify"
	"github.com/bowmark/bowmark/reach/fault"
	"github.com/bowmark/bowmark/reach/fixture"
)

var (
	provider shopify.Provider
	example  = storefront.ShopifyExample()
)

const emptyCart = `{"token":"t","item_count":0,"items":[],"total_price":0,"currency":"USD"}`

func TestConformance(t *testing.T) {
	answer := func(status int, body string) http.RoundTripper {
		return providertest.Answer(status, "text/javascript", body)
	}
	add := func(ctx context.Context) error {
		_, err := provider.AddToCart(ctx, shop.AddRequest{Shop: example.Shop, Items: []shop.Item{{VariantID: example.VariantID, Quantity: 2}}})
		return err
	}
	for name, site := range map[string]providertest.Site{
		"search": {NoResults: answer(200, `{"resources":{"results":{"products":[]}}}`), Call: func(ctx context.Context) error {
			_, err := provider.Search(ctx, shop.SearchRequest{Shop: example.Shop, Query: example.Query})
			return err
		}},
		"getProduct": {NoResults: answer(404, ""), NoResultsCode: bowmark.CodeNotFound, Call: func(ctx context.Context) error {
			_, err := provider.GetProduct(ctx, shop.ProductRequest{Shop: example.Shop, Handle: example.Handle})
			return err
		}},
		"listProducts": {NoResults: answer(200, `{"products":[]}`), Call: func(ctx context.Context) error {
			_, err := provider.ListProducts(ctx, shop.ListRequest{Shop: example.Shop})
			return err
		}},
		"addToCart": {Call: add},
		"getCart": {NoResults: answer(200, emptyCart), Call: func(ctx context.Context) error {
			_ = add(ctx) // so that the samples' cart has a line
			_, err := provider.GetCart(ctx, shop.CartRequest{Shop: example.Shop})
			return err
		}},
	} {
		site.Rows = samples.Transport{}
		t.Run(name, func(t *testing.T) { providertest.Run(t, site) })
	}
}

// serve binds a session to a shop that has a body for each path, and an empty cart.
func serve(t *testing.T, bodies map[string]string) context.Context {
	return bind(t, func(w http.ResponseWriter, r *http.Request) {
		body, ok := bodies[r.URL.Path]
		if !ok && r.URL.Path != "/cart.js" {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, cmp.Or(body, emptyCart))
	})
}

func bind(t *testing.T, site http.HandlerFunc) context.Context {
	c, err := bowmark.ClientFrom(providertest.Bind(t, testkit.Transport(site), nil))
	require.NoError(t, err)
	return c.NewSession().Bind(t.Context())
}

func capture(t *testing.T, name string) string { return string(testkit.Corpus(t, "shopify/"+name)) }

func available(p shop.Product) (n int) {
	for _, v := range p.Variants {
		if v.Available {
			n++
		}
	}
	return n
}

func TestRealSearch(t *testing.T) {
	const handle = "ls07-14-2oz-elastic-washed-vintage-jeans"
	ctx := serve(t, map[string]string{"/search/suggest.json": capture(t, "suggest-jeans.json"),
		"/products/" + handle + ".js": capture(t, "product-js-jeans.json")})
	res, err := provider.Search(ctx, shop.SearchRequest{Shop: "shop.test", Query: "jeans"})
	require.NoError(t, err)
	require.Len(t, res.Products, 2)

	p := res.Products[0]
	assert.Equal(t, []string{"[LS07] 14.2oz Elastic Washed Vintage Jeans", "https://shop.test/products/" + handle, "USD"},
		[]string{p.Title, p.URL, *p.Currency})
	assert.Equal(t, shop.PriceRange{Min: "47.90", Max: "47.90"}, *p.PriceRange)
	assert.Equal(t, []string{"Color", "Size"}, p.OptionNames)
	assert.Equal(t, []int{8, 3}, []int{len(p.Variants), available(p)})
	v := p.Variants[0]
	assert.Equal(t, "47768947818728 47.90 92.90 true Nostalgic Blue",
		fmt.Sprintf("%s %s %s %t %s", v.ID, v.Price, *v.CompareAtPrice, v.Sale.OnSale, v.SelectedOptions["Color"]))
	assert.Regexp(t, "^https://cdn", p.Images[0].URL)

	// The second's own page is missing, which must be said.
	assert.True(t, res.Products[1].VariantsTruncated)
	assert.EqualValues(t, "37.90", res.Products[1].PriceRange.Min)
	require.Len(t, res.Warnings, 1)
	assert.Contains(t, res.Warnings[0].Message, res.Products[1].Handle)
}

func TestRealThreeDecimals(t *testing.T) {
	ctx := serve(t, map[string]string{"/en-kw/search/suggest.json": capture(t, "suggest-kwd.json"),
		"/en-kw/cart.js": strings.Replace(emptyCart, "USD", "KWD", 1)})
	res, err := provider.Search(ctx, shop.SearchRequest{Shop: "https://shop.test/en-kw/", Query: "dress"})
	require.NoError(t, err)
	require.Len(t, res.Products, 5)
	first, last := res.Products[0], res.Products[4]
	assert.Equal(t, "sh13240108539 16.9 49 KWD",
		fmt.Sprintf("%s %s %s %s", first.Handle, first.PriceRange.Min.Amount(), last.PriceRange.Min.Amount(), *first.Currency))
	assert.Contains(t, fmt.Sprint(res.Warnings), "unverified for KWD")
}

func TestRealEmbeddedShape(t *testing.T) {
	ctx := serve(t, map[string]string{"/products/classic-core-sheet-set.js": capture(t, "product-embedded-sheets.json.gz")})
	p, err := provider.GetProduct(ctx,
		shop.ProductRequest{Handle: "https://shop.test/collections/sheets/products/classic-core-sheet-set?variant=1"})
	require.NoError(t, err)
	assert.Equal(t, []int{144, 124}, []int{len(p.Variants), available(*p)})
	assert.Equal(t, []string{"Color", "Size"}, p.OptionNames)
	assert.Equal(t, shop.PriceRange{Min: "159.00", Max: "249.00"}, *p.PriceRange)
	assert.Equal(t, "41405018112090", p.Variants[0].ID)
	assert.Nil(t, p.Variants[0].CompareAtPrice)
}

func TestRealCatalogue(t *testing.T) {
	page, err := provider.ListProducts(serve(t, map[string]string{"/products.json": capture(t, "products-json.json")}),
		shop.ListRequest{Shop: "shop.test"})
	require.NoError(t, err)
	assert.Nil(t, page.Cursor)
	var got []string
	for _, p := range page.Products {
		got = append(got, fmt.Sprint(len(p.Variants), available(p), p.InStock, p.Variants[0].CompareAtPrice != nil))
	}
	assert.Equal(t, []string{"1 1 true false", "6 6 true true", "1 1 true false", "1 0 false false"}, got)
	p := page.Products[0]
	assert.Equal(t, []string{"luma-floodlight-400w-ip65-6500k", "Floodlight", "52388706844972", "7136.40"},
		[]string{p.Handle, p.ProductType, p.Variants[0].ID, string(p.Variants[0].Price)})
	assert.Empty(t, p.OptionNames, `"Title" is no option`)
}

func TestRealCarts(t *testing.T) {
	for file, want := range map[string]string{
		"cart-empty.json":       "0 0.00 USD",
		"cart-one-line.json":    "1 949.95 USD; 44936127742191 The Inventory Not Tracked Snowboard () 949.95",
		"cart-older-shape.json": "1 580.00 CAD; 38558517710 Ratio Eight (Nickel / 110 Volts) 580.00",
	} {
		c, err := provider.GetCart(serve(t, map[string]string{"/cart.js": capture(t, file)}), shop.CartRequest{Shop: "shop.test"})
		require.NoError(t, err)
		got := fmt.Sprintf("%d %s %s", c.ItemCount, c.Subtotal, c.Currency)
		for _, l := range c.Lines {
			got += fmt.Sprintf("; %s %s (%s) %s", l.VariantID, l.ProductTitle, *cmp.Or(l.VariantTitle, new("")), l.LineTotal)
		}
		assert.Equal(t, want, got)
	}
}

func TestPriceUnits(t *testing.T) {
	for _, none := range []string{`null`, `"0.00"`, `0`, `""`, `890000`} {
		ctx := serve(t, map[string]string{
			"/cart.js":         strings.Replace(emptyCart, "USD", "KRW", 1),
			"/products/tea.js": `{"handle":"tea","variants":[{"id":9007199254740993,"price":890000,"compare_at_price":` + none + `}]}`,
		})
		p, err := provider.GetProduct(ctx, shop.ProductRequest{Shop: "shop.test", Handle: "tea"})
		require.NoError(t, err)
		assert.Equal(t, "9007199254740993 8900.00", p.Variants[0].ID+" "+string(p.Variants[0].Price))
		assert.Nil(t, p.Variants[0].CompareAtPrice, none)
	}
}

func TestCurrencyIsNeverAssumed(t *testing.T) {
	ctx := serve(t, map[string]string{"/cart.js": "<html>", "/products/tea.js": `{"handle":"tea","variants":[{"id":1,"price":100}]}`})
	p, err := provider.GetProduct(ctx, shop.ProductRequest{Shop: "shop.test", Handle: "tea"})
	require.NoError(t, err)
	assert.Nil(t, p.Currency)
	assert.Contains(t, fmt.Sprint(p.Warnings), "currency is unknown")
}

func TestPaging(t *testing.T) {
	const total = 25010
	ctx := bind(t, func(w http.ResponseWriter, r *http.Request) {
		limit, _ := strconv.Atoi(r.FormValue("limit"))
		page, _ := strconv.Atoi(r.FormValue("page"))
		var rows []string
		for i := (page - 1) * limit; i < min(page*limit, total); i++ {
			rows = append(rows, fmt.Sprintf(`{"handle":"p%d"}`, i))
		}
		switch {
		case r.URL.Path == "/cart.js":
			_, _ = io.WriteString(w, emptyCart)
		case r.URL.Path != "/collections/tea/products.json" || page*limit > 25000:
			http.Error(w, `{"errors":"no"}`, http.StatusBadRequest)
		default:
			fmt.Fprintf(w, `{"products":[%s]}`, strings.Join(rows, ","))
		}
	})
	list := func(limit int, cursor string) (*shop.Page, error) {
		return provider.ListProducts(ctx, shop.ListRequest{Shop: "shop.test", Collection: "tea", Limit: limit, Cursor: cursor})
	}
	page, err := list(3, "")
	require.NoError(t, err)
	page, err = list(5, *page.Cursor)
	require.NoError(t, err)
	assert.Equal(t, "p3", page.Products[0].Handle, "a new limit neither repeats nor skips")

	page, err = list(1000, "24750")
	require.NoError(t, err)
	assert.Len(t, page.Products, 250)
	assert.Nil(t, page.Cursor)
	assert.Regexp(t, "lowered.*no further than 25000", fmt.Sprint(page.Warnings))
	_, err = list(250, "25000")
	assert.Equal(t, bowmark.CodeTooLarge, bowmark.CodeOf(err))
}

func TestNotAnOpenShop(t *testing.T) {
	req := shop.SearchRequest{Shop: "shop.test", Query: "tea"}
	_, err := provider.Search(bind(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/password" {
			http.Redirect(w, r, "/password", http.StatusFound)
		}
	}), req)
	assert.ErrorContains(t, err, "locked with a password")
	_, err = provider.Search(serve(t, nil), req)
	assert.Equal(t, bowmark.CodeUnsupported, bowmark.CodeOf(err))
}

func TestBadRequests(t *testing.T) {
	lib, err := bowmark.NewLibrary(provider.Functions())
	require.NoError(t, err)
	for _, c := range []struct{ fn, first, options, field string }{
		{"search", `"tea"`, `{}`, "shop"},
		{"search", `"tea"`, `{"shop":"ftp://shop.test"}`, "shop"},
		{"search", `" "`, `{"shop":"shop.test"}`, "query"},
		{"getProduct", `".."`, `{"shop":"shop.test"}`, "handle"},
		{"getProduct", `"https://other.test/products/tea"`, `{"shop":"shop.test"}`, "handle"},
		{"listProducts", `{"shop":"shop.test","cursor":"next"}`, `null`, "cursor"},
		{"addToCart", `[]`, `{"shop":"shop.test"}`, "items"},
		{"addToCart", `[{"variantId":"tea"}]`, `{"shop":"shop.test"}`, "items"},
		{"addToCart", `[{"variantId":"1","quantity":-1}]`, `{"shop":"shop.test"}`, "items"},
	} {
		_, err := lib.Call(serve(t, nil), "providers.shopify."+c.fn, json.RawMessage(c.first), json.RawMessage(c.options))
		require.Error(t, err, c)
		assert.Equal(t, c.field, fault.From(err).Field, c)
	}
}

func TestStoreHasHostedPaths(t *testing.T) {
	funcs, err := shopify.Store("roasters", example.Shop)
	require.NoError(t, err)
	lib, err := bowmark.NewLibrary(funcs)
	require.NoError(t, err)
	raw, err := lib.Call(fixture.Samples(t), "providers.roasters.search", json.RawMessage(`"coffee"`))
	require.NoError(t, err)
	assert.JSONEq(t, `["41000000000001","18.99","21.99",null]`, gjson.GetBytes(raw, "0.variants.0.[id,price,compareAtPrice,sku]").Raw)

	_, err = lib.Call(fixture.Samples(t), "providers.roasters.getProduct", json.RawMessage(`"https://other.test/products/tea"`))
	assert.ErrorContains(t, err, "serve only")
	_, err = shopify.Store("no.dots", example.Shop)
	assert.Error(t, err)
}
