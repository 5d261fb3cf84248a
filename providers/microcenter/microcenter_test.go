package microcenter_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/retailertest"
	"github.com/bowmark/bowmark/providers/microcenter"
	"github.com/bowmark/bowmark/providers/rows/goods"
)

var store = retailertest.Store{Provider: microcenter.Provider{}, Query: "RTX 4070",
	URL: "https://www.microcenter.com/product/698072/keyboard"}

func FuzzPages(f *testing.F) { store.Fuzz(f) }

func TestConformance(t *testing.T) {
	store.Conform(t, retailertest.Page(`<html><p>Your search did not match any products.</p></html>`))
}

func TestRequest(t *testing.T) {
	assert.Equal(t, "https://www.microcenter.com/search/search_results.aspx?Ntt=RTX+4070&page=2", store.SecondPage(t).URL.String())
}

func TestRealSearch(t *testing.T) {
	res := store.Search(t, retailertest.Corpus(t, "microcenter/search-keyboard.html.gz"))
	require.Len(t, res.Listings, 24)
	assert.Equal(t, 105, *res.Total)
	first := res.Listings[0]
	assert.Equal(t, []string{"698072", "895227", "Womier S-K80 75% Mechanical Keyboard - Black Kanagawa", "59.99"},
		[]string{first.ID, first.SKU, first.Title, first.Price.String()})
	assert.Equal(t, "https://www.microcenter.com/product/698072/womier-s-k80-75-mechanical-keyboard-black-kanagawa", first.URL)
	assert.Equal(t, "5 3 InStock", fmt.Sprint(*first.Rating, *first.RatingCount, " ", first.Availability))
	assert.Regexp(t, "^Corsair Galleon 100 SD", res.Listings[1].Title)
	assert.Equal(t, "29.99", slices.MinFunc(res.Listings, func(a, b goods.Listing) int { return a.Price.Compare(*b.Price) }).Price.String())
}

func TestRealProduct(t *testing.T) {
	p := store.Product(t, retailertest.Corpus(t, "microcenter/product-keyboard.html.gz"))
	assert.Equal(t, []string{"Womier S-K80 75% Mechanical Keyboard - Black Kanagawa", "895227", "WOMIER SK80 BLA", "59.99"},
		[]string{p.Title, *p.SKU, *p.MPN, p.Price.String()})
	assert.Nil(t, p.Brand)
	assert.Equal(t, goods.InStock, *p.Availability)
	assert.Len(t, p.Specs, 23)
	assert.Len(t, slices.CompactFunc(p.Specs, func(a, b goods.Spec) bool { return a.Group == b.Group }), 7)
	assert.Len(t, p.Branches, 32)
	stocked := slices.DeleteFunc(p.Branches, func(b goods.Branch) bool { return !b.InStock })
	assert.Len(t, stocked, 27)
	assert.Contains(t, stocked, goods.Branch{ID: "029", Name: "Shippable Items", InStock: true})
}

func TestRealSoldOutAgainstItsMarkup(t *testing.T) {
	p := store.Product(t, retailertest.Corpus(t, "microcenter/product-2020-sold-out.html.gz"))
	assert.Equal(t, []string{"195081", "100-100000063WO", "449.99", "Chicago"}, []string{*p.SKU, *p.MPN, p.Price.String(), p.Location})
	assert.Equal(t, goods.OutOfStock, *p.Availability)
	assert.Len(t, p.Specs, 26)
	assert.Contains(t, p.Specs,
		goods.Spec{Group: "Technology", Name: "Advanced Technologies", Value: "AMD Ryzen Master Utility\nAMD StoreMI Technology"})
}
