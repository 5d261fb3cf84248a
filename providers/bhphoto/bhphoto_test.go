package bhphoto_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/retailertest"
	"github.com/bowmark/bowmark/providers/bhphoto"
	"github.com/bowmark/bowmark/providers/rows/goods"
)

var store = retailertest.Store{Provider: bhphoto.Provider{}, Query: "RTX 4070",
	URL: "https://www.bhphotovideo.com/c/product/1769090-REG/camera.html"}

func FuzzPages(f *testing.F) { store.Fuzz(f) }

func state(json string) http.RoundTripper {
	return retailertest.Page(`<html><div class="bh-preloaded-data" data-data='{"IconStore":{}}'></div>` +
		`<div class="bh-preloaded-data" data-data='` + json + `'></div></html>`)
}

func listing(data string) http.RoundTripper {
	return state(`{"ListingStore":{"state":{"response":{"data":` + data + `}}}}`)
}

func TestConformance(t *testing.T) {
	store.Conform(t, listing(`{"responseInfo":{"type":"NO_RESULTS_SEARCH"}}`))
}

func TestRequest(t *testing.T) {
	assert.Equal(t, "https://www.bhphotovideo.com/c/search?pn=2&q=RTX+4070", store.SecondPage(t).URL.String())
}

func TestRealSearch(t *testing.T) {
	res := store.Search(t, retailertest.Corpus(t, "bhphoto/search-mirrorless.html.gz"))
	require.Len(t, res.Listings, 28)
	assert.Equal(t, 4079, *res.Total)
	first := res.Listings[0]
	assert.Equal(t, []string{"1769090", "Canon EOS R100 Mirrorless Camera with 18-45mm Lens", "549 679", "6052C012"},
		[]string{first.ID, first.Title, fmt.Sprint(first.Price, first.WasPrice), first.MPN})
	assert.Equal(t, 22, retailertest.Count(res, func(l goods.Listing) bool {
		return l.Availability == goods.InStock
	}), "whatever their message says")
	assert.Positive(t, retailertest.Count(res, func(l goods.Listing) bool { return l.Availability == goods.BackOrder && !l.InStock }))
}

func TestRealSearchAtItsNewerPath(t *testing.T) {
	res := store.Search(t, retailertest.Corpus(t, "bhphoto/search-ipad-newer-state.html"))
	require.Len(t, res.Listings, 4)
	first := res.Listings[0]
	assert.Equal(t, []string{"1956579", "849", "MH354LL/A"}, []string{first.ID, first.Price.String(), first.MPN})
	assert.Equal(t, 1, retailertest.Count(res, func(l goods.Listing) bool { return l.Condition == goods.Used }))
	assert.Equal(t, 1, retailertest.Count(res, func(l goods.Listing) bool { return l.Price == nil }))
}

func TestRealProducts(t *testing.T) {
	p := store.Product(t, retailertest.Corpus(t, "bhphoto/product-discontinued.html.gz"))
	assert.Equal(t, []string{"Nikon D750 DSLR Camera with 24-120mm Lens", "NID75024120", "1549", "Nikon"},
		[]string{p.Title, *p.SKU, *p.MPN, *p.Brand})
	assert.Equal(t, goods.Discontinued, *p.Availability)
	assert.Nil(t, p.Price, "its last price is no offer")
	groups := slices.CompactFunc(p.Specs, func(a, b goods.Spec) bool { return a.Group == b.Group })
	assert.Len(t, slices.DeleteFunc(groups, func(s goods.Spec) bool { return !strings.Contains(s.Group, "(Body Only): ") }), 12)

	p = store.Product(t, retailertest.Corpus(t, "bhphoto/product-2020-jsonld.html"))
	assert.Equal(t, []string{"MSI GeForce GTX 1650 D6 VENTUS XS OCV1 Graphics Card", "155.99", "USD", "G165D6VXSC1"},
		[]string{p.Title, p.Price.String(), p.Currency, *p.MPN})
	assert.Nil(t, p.Availability)
}

func item(title, price string) string {
	return `{"itemKey":{"skuNo":1},"core":{"shortDescription":"` + title + `"},"priceInfo":{"price":500,` + price + `}}`
}

func TestHiddenPrices(t *testing.T) {
	res := store.Search(t, listing(`{"items":[`+item("A", `"showPrice":true`)+","+item("B", `"showPrice":false`)+","+
		item("C", `"isMapItem":true`)+","+item("D", `"hidePriceAndCartSection":true`)+`]}`))
	assert.Equal(t, 3, retailertest.Count(res, func(l goods.Listing) bool { return l.Price == nil && !l.InStock }))
}

func TestLookAlikesAreDropped(t *testing.T) {
	res := store.Search(t, listing(`{"responseInfo":{"type":"PARTIAL_SEARCH"},"items":[`+item("RTX 4060",
		`"showPrice":true`)+","+item("RTX4070 OC", `"showPrice":true`)+`]}`))
	require.Len(t, res.Listings, 1)
	assert.Equal(t, "RTX4070 OC", res.Listings[0].Title)
}

func TestReplacementIsNotTheProduct(t *testing.T) {
	_, err := store.TryProduct(t,
		state(`{"ServerStateStore":{"state":{"entries":{"x":{"query":{"itemKeys":[{}]},"data":[{"replacementInfo":{}}]}}}}}`))
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
}
