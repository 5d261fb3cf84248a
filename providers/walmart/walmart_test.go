package walmart_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/retailertest"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/goods"
	"github.com/bowmark/bowmark/providers/walmart"
)

var store = retailertest.Store{Provider: walmart.Provider{}, Query: "portable charger", URL: "https://www.walmart.com/ip/562225800"}

func FuzzPages(f *testing.F) { store.Fuzz(f) }

// results wraps a stack in a page. No capture has the page around the rows, so
// this one is built from the path that other clients read.
func results(stack string) http.RoundTripper {
	return retailertest.Page(`<html><script id="__NEXT_DATA__" ` +
		`type="application/json">{"props":{"pageProps":{"initialData":{"searchResult":{"itemStacks":[` + stack + `]}}}}}</script></html>`)
}

func TestConformance(t *testing.T) { store.Conform(t, results(`{"count":0,"items":[]}`)) }

func TestRequest(t *testing.T) {
	assert.Equal(t, "https://www.walmart.com/search?page=2&q=portable+charger", store.SecondPage(t).URL.String())
	_, err := store.Provider.Search(providertest.Bind(t, results(""), nil), goods.Query{Query: "mug", Page: 26})
	assert.ErrorContains(t, err, "only 25 pages")
}

func TestRealSearch(t *testing.T) {
	res := store.Search(t, results(`{"items":`+string(testkit.Corpus(t, "walmart/search-items.json.gz"))+`}`))
	require.Len(t, res.Listings, 43, "placeholders and repeats are gone")
	first := res.Listings[0]
	assert.Equal(t, "13737005799 159 219.99", fmt.Sprint(first.ID, " ", first.Price, first.WasPrice))
	assert.False(t, first.Marketplace)
	assert.NotContains(t, first.URL, "?")
	assert.Equal(t, 1, retailertest.Count(res, func(l goods.Listing) bool { return l.Price == nil }))
	assert.Equal(t, 3, retailertest.Count(res, func(l goods.Listing) bool { return l.Sponsored }), "of 11 adverts, the rest repeat other rows")
	assert.Positive(t, retailertest.Count(res, func(l goods.Listing) bool { return l.Condition == goods.Used && l.Marketplace }))
}

func TestRealProduct(t *testing.T) {
	p := store.Product(t, retailertest.Corpus(t, "walmart/product-blender.html.gz"))
	assert.Equal(t, []string{"562225800", "Ninja", "BN800", "179", "Sacramento"},
		[]string{*p.SKU, *p.Brand, *p.MPN, p.Price.String(), p.Location})
	assert.Equal(t, "4.4 1926 InStock", fmt.Sprint(*p.Rating, *p.RatingCount, " ", *p.Availability))
	assert.Len(t, p.Specs, 10)
}

func TestRealBlockIsNotRetried(t *testing.T) {
	blocked, asked := retailertest.Corpus(t, "walmart/blocked.html"), 0
	_, err := store.TrySearch(t, testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
		asked++
		return blocked.RoundTrip(r)
	}))
	assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err))
	assert.Equal(t, 1, asked)
}
