package providers_test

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
	"github.com/bowmark/bowmark/providers/microcenter"
	"github.com/bowmark/bowmark/providers/newegg"
	"github.com/bowmark/bowmark/providers/rows/goods"
)

var bhphotoStore = retailertest.Store{Provider: bhphoto.Provider{}, Query: "RTX 4070",
	URL: "https://www.bhphotovideo.com/c/product/1769090-REG/camera.html"}

func FuzzBHPhotoPages(f *testing.F) { bhphotoStore.Fuzz(f) }

func bhphotoState(json string) http.RoundTripper {
	return retailertest.Page(`<html><div class="bh-preloaded-data" data-data='{"IconStore":{}}'></div>` +
		`<div class="bh-preloaded-data" data-data='` + json + `'></div></html>`)
}

func bhphotoListing(data string) http.RoundTripper {
	return bhphotoState(`{"ListingStore":{"state":{"response":{"data":` + data + `}}}}`)
}

func TestBHPhotoConformance(t *testing.T) {
	bhphotoStore.Conform(t, bhphotoListing(`{"responseInfo":{"type":"NO_RESULTS_SEARCH"}}`))
}

func TestBHPhotoRequest(t *testing.T) {
	assert.Equal(t, "https://www.bhphotovideo.com/c/search?pn=2&q=RTX+4070", bhphotoStore.SecondPage(t).URL.String())
}

func TestBHPhotoRealSearch(t *testing.T) {
	res := bhphotoStore.Search(t, retailertest.Corpus(t, "bhphoto/search-mirrorless.html.gz"))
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

func TestBHPhotoRealSearchAtItsNewerPath(t *testing.T) {
	res := bhphotoStore.Search(t, retailertest.Corpus(t, "bhphoto/search-ipad-newer-state.html"))
	require.Len(t, res.Listings, 4)
	first := res.Listings[0]
	assert.Equal(t, []string{"1956579", "849", "MH354LL/A"}, []string{first.ID, first.Price.String(), first.MPN})
	assert.Equal(t, 1, retailertest.Count(res, func(l goods.Listing) bool { return l.Condition == goods.Used }))
	assert.Equal(t, 1, retailertest.Count(res, func(l goods.Listing) bool { return l.Price == nil }))
}

func TestBHPhotoRealProducts(t *testing.T) {
	p := bhphotoStore.Product(t, retailertest.Corpus(t, "bhphoto/product-discontinued.html.gz"))
	assert.Equal(t, []string{"Nikon D750 DSLR Camera with 24-120mm Lens", "NID75024120", "1549", "Nikon"},
		[]string{p.Title, *p.SKU, *p.MPN, *p.Brand})
	assert.Equal(t, goods.Discontinued, *p.Availability)
	assert.Nil(t, p.Price, "its last price is no offer")
	groups := slices.CompactFunc(p.Specs, func(a, b goods.Spec) bool { return a.Group == b.Group })
	assert.Len(t, slices.DeleteFunc(groups, func(s goods.Spec) bool { return !strings.Contains(s.Group, "(Body Only): ") }), 12)

	p = bhphotoStore.Product(t, retailertest.Corpus(t, "bhphoto/product-2020-jsonld.html"))
	assert.Equal(t, []string{"MSI GeForce GTX 1650 D6 VENTUS XS OCV1 Graphics Card", "155.99", "USD", "G165D6VXSC1"},
		[]string{p.Title, p.Price.String(), p.Currency, *p.MPN})
	assert.Nil(t, p.Availability)
}

func bhphotoItem(title, price string) string {
	return `{"itemKey":{"skuNo":1},"core":{"shortDescription":"` + title + `"},"priceInfo":{"price":500,` + price + `}}`
}

func TestBHPhotoHiddenPrices(t *testing.T) {
	res := bhphotoStore.Search(t,
		bhphotoListing(`{"items":[`+bhphotoItem("A", `"showPrice":true`)+","+bhphotoItem("B", `"showPrice":false`)+","+
			bhphotoItem("C", `"isMapItem":true`)+","+bhphotoItem("D", `"hidePriceAndCartSection":true`)+`]}`))
	assert.Equal(t, 3, retailertest.Count(res, func(l goods.Listing) bool { return l.Price == nil && !l.InStock }))
}

func TestBHPhotoLookAlikesAreDropped(t *testing.T) {
	res := bhphotoStore.Search(t, bhphotoListing(`{"responseInfo":{"type":"PARTIAL_SEARCH"},"items":[`+bhphotoItem("RTX 4060",
		`"showPrice":true`)+","+bhphotoItem("RTX4070 OC", `"showPrice":true`)+`]}`))
	require.Len(t, res.Listings, 1)
	assert.Equal(t, "RTX4070 OC", res.Listings[0].Title)
}

func TestBHPhotoReplacementIsNotTheProduct(t *testing.T) {
	_, err := bhphotoStore.TryProduct(t,
		bhphotoState(`{"ServerStateStore":{"state":{"entries":{"x":{"query":{"itemKeys":[{}]},"data":[{"replacementInfo":{}}]}}}}}`))
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
}

var microcenterStore = retailertest.Store{Provider: microcenter.Provider{}, Query: "RTX 4070",
	URL: "https://www.microcenter.com/product/698072/keyboard"}

func FuzzMicroCenterPages(f *testing.F) { microcenterStore.Fuzz(f) }

func TestMicroCenterConformance(t *testing.T) {
	microcenterStore.Conform(t, retailertest.Page(`<html><p>Your search did not match any products.</p></html>`))
}

func TestMicroCenterRequest(t *testing.T) {
	assert.Equal(t, "https://www.microcenter.com/search/search_results.aspx?Ntt=RTX+4070&page=2", microcenterStore.SecondPage(t).URL.String())
}

func TestMicroCenterRealSearch(t *testing.T) {
	res := microcenterStore.Search(t, retailertest.Corpus(t, "microcenter/search-keyboard.html.gz"))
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

func TestMicroCenterRealProduct(t *testing.T) {
	p := microcenterStore.Product(t, retailertest.Corpus(t, "microcenter/product-keyboard.html.gz"))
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

func TestMicroCenterRealSoldOutAgainstItsMarkup(t *testing.T) {
	p := microcenterStore.Product(t, retailertest.Corpus(t, "microcenter/product-2020-sold-out.html.gz"))
	assert.Equal(t, []string{"195081", "100-100000063WO", "449.99", "Chicago"}, []string{*p.SKU, *p.MPN, p.Price.String(), p.Location})
	assert.Equal(t, goods.OutOfStock, *p.Availability)
	assert.Len(t, p.Specs, 26)
	assert.Contains(t, p.Specs,
		goods.Spec{Group: "Technology", Name: "Advanced Technologies", Value: "AMD Ryzen Master Utility\nAMD StoreMI Technology"})
}

var neweggStore = retailertest.Store{Provider: newegg.Provider{}, Query: "RTX 4070", URL: "https://www.newegg.com/p/N82E16814932611"}

func FuzzNeweggPages(f *testing.F) { neweggStore.Fuzz(f) }

func neweggState(json string) http.RoundTripper {
	return retailertest.Page(`<html><script>window.__initialState__ = ` + json + `</script></html>`)
}

func TestNeweggConformance(t *testing.T) { neweggStore.Conform(t, neweggState(`{"TotalItemCount":0}`)) }

func TestNeweggRequest(t *testing.T) {
	assert.Equal(t, "https://www.newegg.com/p/pl?d=RTX+4070&page=2", neweggStore.SecondPage(t).URL.String())
}

func TestNeweggRealListing(t *testing.T) {
	res := neweggStore.Search(t, retailertest.Corpus(t, "newegg/listing-gpus.html.gz"))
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

func TestNeweggRealListingOutOfStock(t *testing.T) {
	res := neweggStore.Search(t, retailertest.Corpus(t, "newegg/listing-2020-all-out-of-stock.html.gz"))
	assert.Equal(t, 36, retailertest.Count(res, func(l goods.Listing) bool { return !l.InStock && l.Availability == goods.OutOfStock }))
	assert.Equal(t, "N82E16814487526 1819.99 58", fmt.Sprint(res.Listings[0].ID, " ", res.Listings[0].Price, *res.Total))
}

func TestNeweggRealHubIsNoResultList(t *testing.T) {
	_, err := neweggStore.TrySearch(t, retailertest.Corpus(t, "newegg/category-hub-no-products.html.gz"))
	assert.ErrorContains(t, err, "only promotions")
}

func TestNeweggRealProducts(t *testing.T) {
	p := neweggStore.Product(t, retailertest.Corpus(t, "newegg/product-marketplace.html"))
	assert.Equal(t, []string{"N82E16814126712", "ROG-STRIX-RTX4080S-16G-WHITE", "1646", "TECH EDGE", "197105451193"},
		[]string{*p.SKU, *p.MPN, p.Price.String(), p.Seller, p.GTIN})
	assert.Equal(t, goods.InStock, *p.Availability)
	require.Len(t, p.Specs, 27)
	assert.Equal(t, goods.Spec{Group: "Model", Name: "Brand", Value: "ASUS"}, p.Specs[0])

	p = neweggStore.Product(t, retailertest.Corpus(t, "newegg/product-out-of-stock.html"))
	assert.Equal(t, []string{"N82E16820236956", "CMH64GX5M4B6400C32", "3980", ""}, []string{*p.SKU, *p.MPN, p.Price.String(), p.Seller})
	assert.Equal(t, goods.OutOfStock, *p.Availability)
	assert.Len(t, p.Specs, 17)
}

func TestNeweggRows(t *testing.T) {
	cell := func(more string) string {
		return `"ItemCell":{"UnitCost":10.1,"Description":{"Title":"Fan"},` + more + `}`
	}
	res := neweggStore.Search(t, neweggState(`{"Products":[{"IsCombo":true,`+cell(`"Item":"1"`)+`},{"ItemCell":null},
		{"SponsoredMsg":{"a":1},`+cell(`"Item":"9SIA1","InstantRebateAmount":0.30000001,"Feature":{"IsOpenBoxed":true}`)+`},
		{`+cell(`"Item":"11-222-333","Seller":{"SellerName":"Acme"}`)+`}]}`))
	require.Len(t, res.Listings, 2)
	advert, third := res.Listings[0], res.Listings[1]
	assert.Equal(t, []any{"9SIA1", "9.8", true, goods.Used, false},
		[]any{advert.ID, advert.Price.String(), advert.Sponsored, advert.Condition, advert.Marketplace})
	assert.Equal(t, []any{"https://www.newegg.com/p/N82E16811222333", true}, []any{third.URL, third.Marketplace})
}

func TestNeweggFailures(t *testing.T) {
	_, err := neweggStore.TrySearch(t, retailertest.Redirect("/areyouahuman3"))
	assert.Equal(t, bowmark.CodeNoBrowser, bowmark.CodeOf(err))
	_, err = neweggStore.TrySearch(t, neweggState(`{"TotalItemCount":12,"Items":[]}`))
	assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err))
	_, err = neweggStore.TrySearch(t, neweggState(`{"Products":[{"ItemCell":{"Name":"Fan"}}]}`))
	assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err))
	_, err = retailertest.Store{Provider: neweggStore.Provider, Query: "197105451193"}.TrySearch(t, neweggState(`{}`))
	assert.ErrorContains(t, err, "barcode")
	_, err = retailertest.Store{Provider: neweggStore.Provider, URL: "https://newegg.com.example.com/p/N82E16814932611"}.TryProduct(t,
		neweggState(`{}`))
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
}
