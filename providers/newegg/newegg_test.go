package newegg_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/retailertest"
	"github.com/bowmark/bowmark/providers/newegg"
	"github.com/bowmark/bowmark/providers/rows/goods"
)

var store = retailertest.Store{Provider: newegg.Provider{}, Query: "RTX 4070", URL: "https://www.newegg.com/p/N82E16814932611"}

func FuzzPages(f *testing.F) { store.Fuzz(f) }

func state(json string) http.RoundTripper {
	return retailertest.Page(`<html><script>window.__initialState__ = ` + json + `</script></html>`)
}

func TestConformance(t *testing.T) { store.Conform(t, state(`{"TotalItemCount":0}`)) }

func TestRequest(t *testing.T) {
	assert.Equal(t, "https://www.newegg.com/p/pl?d=RTX+4070&page=2", store.SecondPage(t).URL.String())
}

func TestRealListing(t *testing.T) {
	res := store.Search(t, retailertest.Corpus(t, "newegg/listing-gpus.html.gz"))
	require.Len(t, res.Listings, 36)
	assert.Equal(t, 5750, *res.Total)
	assert.Equal(t, 34, retailertest.Count(res, func(l goods.Listing) bool { return l.InStock }))
	first := res.Listings[0]
	assert.Contains(t, first.Title, "GIGABYTE Gaming Radeon RX 9060 XT")
	assert.Equal(t, "459.99 487.99 0", fmt.Sprint(first.Price, first.WasPrice, first.Shipping))
	assert.Regexp(t, `^https://www.newegg.com/gigabyte-[\w-]+/p/N82E16814932806$`, first.URL)
	assert.Regexp(t, `^https://[^{}]+/14-932-806-03.jpg$`, first.Image)
	assert.Equal(t, "4.8 132", fmt.Sprint(*first.Rating, *first.RatingCount))

	shipped := res.Listings[slices.IndexFunc(res.Listings, func(l goods.Listing) bool { return l.ID == "N82E16814131869" })]
	assert.Equal(t, "849.99 6.99", fmt.Sprint(shipped.Price, shipped.Shipping), "the price is without shipping")
}

func TestRealListingOutOfStock(t *testing.T) {
	res := store.Search(t, retailertest.Corpus(t, "newegg/listing-2020-all-out-of-stock.html.gz"))
	assert.Equal(t, 36, retailertest.Count(res, func(l goods.Listing) bool { return !l.InStock && l.Availability == goods.OutOfStock }))
	assert.Equal(t, "N82E16814487526 1819.99 58", fmt.Sprint(res.Listings[0].ID, " ", res.Listings[0].Price, *res.Total))
}

func TestRealHubIsNoResultList(t *testing.T) {
	_, err := store.TrySearch(t, retailertest.Corpus(t, "newegg/category-hub-no-products.html.gz"))
	assert.ErrorContains(t, err, "only promotions")
}

func TestRealProducts(t *testing.T) {
	p := store.Product(t, retailertest.Corpus(t, "newegg/product-marketplace.html"))
	assert.Equal(t, []string{"N82E16814126712", "ROG-STRIX-RTX4080S-16G-WHITE", "1646", "TECH EDGE", "197105451193"},
		[]string{*p.SKU, *p.MPN, p.Price.String(), p.Seller, p.GTIN})
	assert.Equal(t, goods.InStock, *p.Availability)
	require.Len(t, p.Specs, 27)
	assert.Equal(t, goods.Spec{Group: "Model", Name: "Brand", Value: "ASUS"}, p.Specs[0])

	p = store.Product(t, retailertest.Corpus(t, "newegg/product-out-of-stock.html"))
	assert.Equal(t, []string{"N82E16820236956", "CMH64GX5M4B6400C32", "3980", ""}, []string{*p.SKU, *p.MPN, p.Price.String(), p.Seller})
	assert.Equal(t, goods.OutOfStock, *p.Availability)
	assert.Len(t, p.Specs, 17)
}

func TestRows(t *testing.T) {
	cell := func(more string) string {
		return `"ItemCell":{"UnitCost":10.1,"Description":{"Title":"Fan"},` + more + `}`
	}
	res := store.Search(t, state(`{"Products":[{"IsCombo":true,`+cell(`"Item":"1"`)+`},{"ItemCell":null},
		{"SponsoredMsg":{"a":1},`+cell(`"Item":"9SIA1","InstantRebateAmount":0.30000001,"Feature":{"IsOpenBoxed":true}`)+`},
		{`+cell(`"Item":"11-222-333","Seller":{"SellerName":"Acme"}`)+`}]}`))
	require.Len(t, res.Listings, 2)
	advert, third := res.Listings[0], res.Listings[1]
	assert.Equal(t, []any{"9SIA1", "9.8", true, goods.Used, false},
		[]any{advert.ID, advert.Price.String(), advert.Sponsored, advert.Condition, advert.Marketplace})
	assert.Equal(t, []any{"https://www.newegg.com/p/N82E16811222333", true}, []any{third.URL, third.Marketplace})
}

func TestFailures(t *testing.T) {
	_, err := store.TrySearch(t, retailertest.Redirect("/areyouahuman3"))
	assert.Equal(t, bowmark.CodeNoBrowser, bowmark.CodeOf(err))
	_, err = store.TrySearch(t, state(`{"TotalItemCount":12,"Items":[]}`))
	assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err))
	_, err = store.TrySearch(t, state(`{"Products":[{"ItemCell":{"Name":"Fan"}}]}`))
	assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err))
	_, err = retailertest.Store{Provider: store.Provider, Query: "197105451193"}.TrySearch(t, state(`{}`))
	assert.ErrorContains(t, err, "barcode")
	_, err = retailertest.Store{Provider: store.Provider, URL: "https://newegg.com.example.com/p/N82E16814932611"}.TryProduct(t, state(`{}`))
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
}
