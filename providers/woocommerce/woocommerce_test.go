package woocommerce_test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/shop"
	"github.com/bowmark/bowmark/providers/woocommerce"
	"github.com/bowmark/bowmark/reach/fixture"
)

var provider woocommerce.Provider

const (
	sampleShop = "www.forestwholefoods.co.uk"
	api        = "/wp-json/wc/store/v1"
	emptyCart  = `{"items":[],"totals":{"total_price":"0","currency_code":"USD","currency_minor_unit":2}}`
)

func TestConformance(t *testing.T) {
	none := providertest.Answer(200, "application/json", `[]`)
	add := func(ctx context.Context) error {
		_, err := provider.AddToCart(ctx, shop.AddRequest{Shop: sampleShop, Items: []shop.Item{{VariantID: "502", Quantity: 2}}})
		return err
	}
	for name, site := range map[string]providertest.Site{
		"search": {NoResults: none, Call: func(ctx context.Context) error {
			_, err := provider.Search(ctx, shop.SearchRequest{Shop: sampleShop, Query: "seeds"})
			return err
		}},
		"getProduct": {NoResults: none, NoResultsCode: bowmark.CodeNotFound, Call: func(ctx context.Context) error {
			_, err := provider.GetProduct(ctx, shop.ProductRequest{Shop: sampleShop, Handle: "organic-sunflower-seeds"})
			return err
		}},
		"listProducts": {NoResults: none, Call: func(ctx context.Context) error {
			_, err := provider.ListProducts(ctx, shop.ListRequest{Shop: sampleShop})
			return err
		}},
		"addToCart": {Call: add},
		"getCart": {Call: func(ctx context.Context) error {
			_ = add(ctx) // so that the samples' cart has a line
			_, err := provider.GetCart(ctx, shop.CartRequest{Shop: sampleShop})
			return err
		}},
	} {
		site.Rows = samples.Transport{}
		t.Run(name, func(t *testing.T) { providertest.Run(t, site) })
	}
}

func bind(t *testing.T, site http.HandlerFunc) context.Context {
	c, err := bowmark.ClientFrom(providertest.Bind(t, testkit.Transport(site), nil))
	require.NoError(t, err)
	return c.NewSession().Bind(t.Context())
}

// serve binds a session to a shop that has a capture for each route.
func serve(t *testing.T, files map[string]string) context.Context {
	bodies := map[string][]byte{}
	for route, file := range files {
		bodies[api+route] = testkit.Corpus(t, "woocommerce/"+file)
	}
	return bind(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cart-Token", "t")
		body, ok := bodies[r.URL.Path]
		if !ok {
			http.NotFound(w, r)
			return
		}
		w.WriteHeader(int(cmp.Or(gjson.GetBytes(body, "data.status").Int(), http.StatusOK)))
		_, _ = w.Write(body)
	})
}

func TestRealCatalogue(t *testing.T) {
	page, err := provider.ListProducts(serve(t, map[string]string{"/products": "products.json.gz"}), shop.ListRequest{Shop: "shop.test"})
	require.NoError(t, err)
	require.Len(t, page.Products, 18)
	assert.Nil(t, page.Cursor)
	first := page.Products[0]
	assert.Equal(t, "2776.66 EGP true", fmt.Sprintf("%s %s %t", first.PriceRange.Min, *first.Currency, first.VariantsTruncated))
	var soldOut, ranged int
	for _, p := range page.Products {
		if !p.InStock {
			soldOut++
		}
		if p.PriceRange.Min != p.PriceRange.Max {
			ranged++
		}
	}
	assert.Equal(t, []int{1, 1}, []int{soldOut, ranged})
}

func TestRealVariation(t *testing.T) {
	ctx := serve(t, map[string]string{"/products": "products.json.gz", "/products/10491": "variation.json"})
	permalink := gjson.GetBytes(testkit.Corpus(t, "woocommerce/products.json.gz"), "0.permalink").Str
	p, err := provider.GetProduct(ctx, shop.ProductRequest{Handle: permalink})
	require.NoError(t, err)
	require.Len(t, p.Variants, 1)
	v := p.Variants[0]
	assert.Equal(t, "10491 2776.66 2985.66 true", fmt.Sprintf("%s %s %s %t", v.ID, v.Price, *v.CompareAtPrice, v.Available))
	assert.Regexp(t, `^\p{Arabic}`, v.SelectedOptions["Color"], "the label, not the slug")
	assert.True(t, p.VariantsTruncated)
	assert.Contains(t, fmt.Sprint(p.Warnings), "only 1 of 6 variants")
}

func TestDocumentedCart(t *testing.T) {
	ctx := serve(t, map[string]string{"/cart": "cart.json", "/products/10491": "variation.json", "/cart/add-item": "cart-error.json"})
	c, err := provider.GetCart(ctx, shop.CartRequest{Shop: "shop.test"})
	require.NoError(t, err)
	l := c.Lines[0]
	assert.Equal(t, "38 Beanie with Logo 18.00 15.30", fmt.Sprintf("%s %s %s %s", l.VariantID, l.ProductTitle, l.Price, l.LineTotal))
	assert.Equal(t, "2 62.05 82.56 USD", fmt.Sprintf("%d %s %s %s", c.ItemCount, c.Subtotal, c.Total, c.Currency),
		"73.00 less a coupon of 10.95")

	_, err = provider.AddToCart(ctx, shop.AddRequest{Shop: "shop.test", Items: []shop.Item{{VariantID: "10491"}}})
	assert.ErrorContains(t, err, "This product cannot be added to the cart.")
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
}

func product(id int, more string) string {
	return fmt.Sprintf(`{"id":%d,"is_in_stock":true,"prices":{"price":"1500","regular_price":"1500","currency_code":"USD",`+
		`"currency_minor_unit":0}%s}`, id, more)
}

func TestUnitsEntitiesAndSlug(t *testing.T) {
	ctx := bind(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "чай", r.FormValue("slug"), "encoded once")
		fmt.Fprintf(w, "[%s]", product(1, `,"name":"Tea &#038; cup","slug":"%d1%87%d0%b0%d0%b9"`))
	})
	p, err := provider.GetProduct(ctx, shop.ProductRequest{Shop: "shop.test", Handle: "%d1%87%d0%b0%d0%b9"})
	require.NoError(t, err)
	assert.Equal(t, "Tea & cup", p.Title)
	assert.EqualValues(t, "1500.00", p.Variants[0].Price, "the shop's exponent counts, not the currency's")
	assert.Nil(t, p.Variants[0].CompareAtPrice)
}

func TestVariationsHaveTheirOwnPrices(t *testing.T) {
	p, err := provider.GetProduct(fixture.Samples(t), shop.ProductRequest{Shop: sampleShop, Handle: "organic-sunflower-seeds"})
	require.NoError(t, err)
	require.Len(t, p.Variants, 2)
	assert.Equal(t, "1 kg 5.40", p.Variants[1].Title+" "+string(p.Variants[1].Price))
	assert.False(t, p.VariantsTruncated)
}

func TestSearchFilters(t *testing.T) {
	for _, req := range []shop.SearchRequest{{InStockOnly: true}, {ProductType: "seeds"}, {Limit: 1}} {
		req.Shop, req.Query = sampleShop, "seeds"
		res, err := provider.Search(fixture.Samples(t), req)
		require.NoError(t, err)
		assert.Len(t, res.Products, 1)
	}
}

func TestPagingPastAFirewall(t *testing.T) {
	ctx := bind(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("per_page") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		page, _ := strconv.Atoi(r.FormValue("page"))
		var rows []string
		for id := (page-1)*10 + 1; id <= min(page*10, 20); id++ {
			rows = append(rows, product(id, ""))
		}
		w.Header().Set("X-WP-Total", "20")
		fmt.Fprintf(w, "[%s]", strings.Join(rows, ","))
	})
	page, err := provider.ListProducts(ctx, shop.ListRequest{Shop: "shop.test"})
	require.NoError(t, err)
	assert.Equal(t, []int{10, 20}, []int{page.Limit, *page.Total})
	assert.Len(t, page.Warnings, 1)
	page, err = provider.ListProducts(ctx, shop.ListRequest{Shop: "shop.test", Cursor: *page.Cursor})
	require.NoError(t, err)
	assert.Equal(t, "11", page.Products[0].Variants[0].ID)
	assert.Nil(t, page.Cursor)
}

func TestNoStoreAPI(t *testing.T) {
	ctx := bind(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/shop/tea" {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w,
			`<script type="application/ld+json">{"@type":"Product","name":"Tea","offers":{"price":4.5,"priceCurrency":"EUR",`+
				`"availability":"InStock"}}</script>`)
	})
	_, err := provider.Search(ctx, shop.SearchRequest{Shop: "shop.test", Query: "tea"})
	assert.Equal(t, bowmark.CodeUnsupported, bowmark.CodeOf(err))
	p, err := provider.GetProduct(ctx, shop.ProductRequest{Handle: "shop.test/shop/tea/"})
	require.NoError(t, err)
	assert.Equal(t, "Tea 4.50 EUR true", fmt.Sprintf("%s %s %s %t", p.Title, p.PriceRange.Min, *p.Currency, p.InStock))
	assert.Len(t, p.Warnings, 1)
}

// till is a shop at www.shop.test with one cart. Variant 2 is refused, 3 breaks
// the server, and 4 is a parent.
type till struct {
	units int
	posts []string
}

func (s *till) serve(w http.ResponseWriter, r *http.Request) {
	if r.Host != "www.shop.test" {
		http.Redirect(w, r, "https://www.shop.test"+r.URL.Path, http.StatusMovedPermanently)
		return
	}
	if id, err := strconv.Atoi(path.Base(r.URL.Path)); err == nil {
		_, _ = io.WriteString(w,
			product(id, map[int]string{1: `,"permalink":"https://www.shop.test/p/?attribute_pa_color=blue"`, 4: `,"type":"variable"`}[id]))
		return
	}
	w.Header().Set("Cart-Token", "secret")
	if r.Header.Get("Cart-Token") != "secret" || r.Header.Get("Cookie") != "" {
		_, _ = io.WriteString(w, emptyCart)
		return
	}
	if body, _ := io.ReadAll(r.Body); r.Method == http.MethodPost {
		s.posts = append(s.posts, string(body))
		switch gjson.GetBytes(body, "id").Int() {
		case 2:
			http.Error(w, `{"message":"Out of stock &amp; gone."}`, http.StatusConflict)
			return
		case 3:
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		s.units += int(gjson.GetBytes(body, "quantity").Int())
		w.WriteHeader(http.StatusCreated)
	}
	fmt.Fprintf(w, `{"items_count":%d,"items":[{"id":1,"quantity":%[1]d}],"totals":{"total_price":"0","currency_minor_unit":2}}`, s.units)
}

func add(ctx context.Context, ids ...string) (*shop.Cart, error) {
	req := shop.AddRequest{Shop: "shop.test"}
	for _, id := range ids {
		req.Items = append(req.Items, shop.Item{VariantID: id})
	}
	return provider.AddToCart(ctx, req)
}

func TestCartKeepsItsTokenAcrossARedirect(t *testing.T) {
	site := new(till)
	ctx := bind(t, site.serve)
	c, err := add(ctx, "1", "2", "1")
	require.NoError(t, err)
	assert.JSONEq(t, `{"id":1,"quantity":2,"variation":[{"attribute":"pa_color","value":"blue"}]}`, site.posts[0])
	assert.Contains(t, fmt.Sprint(c.Warnings), "refused variant 2: Out of stock & gone.")

	c, err = provider.GetCart(ctx, shop.CartRequest{Shop: "shop.test"})
	require.NoError(t, err)
	assert.Equal(t, 2, c.ItemCount)
}

func TestAddIsNeverRetried(t *testing.T) {
	site := new(till)
	ctx := bind(t, site.serve)
	_, err := add(ctx, "1", "4")
	assert.ErrorContains(t, err, "a product with variants")
	assert.Empty(t, site.posts, "nothing is sent until every item is known")

	_, err = add(ctx, "1", "3", "5")
	assert.Equal(t, bowmark.CodeOutcomeUnknown, bowmark.CodeOf(err))
	assert.Len(t, site.posts, 2)
}
