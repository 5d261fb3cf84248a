package target_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/retailertest"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/goods"
	"github.com/bowmark/bowmark/providers/target"
)

var store = retailertest.Store{Provider: target.Provider{}, Query: "portable charger", URL: "https://www.target.com/p/-/A-91803751"}

func FuzzPages(f *testing.F) { store.Fuzz(f) }

// site has page for the site's pages and api for the API.
func site(page, api http.RoundTripper) http.RoundTripper {
	return testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
		if r.URL.Host == "redsky.target.com" {
			return api.RoundTrip(r)
		}
		return page.RoundTrip(r)
	})
}

func answering(status int, body string) http.RoundTripper {
	return site(samples.Transport{}, providertest.Answer(status, "application/json", body))
}

func TestConformance(t *testing.T) { store.Conform(t, answering(200, `{"data":{"search":{}}}`)) }

func TestRequest(t *testing.T) {
	r := store.SecondPage(t)
	q := r.URL.Query()
	assert.Equal(t, []string{strings.Repeat("a", 40), "/s/portable charger", "24", "3991"},
		[]string{q.Get("key"), q.Get("page"), q.Get("offset"), q.Get("pricing_store_id")})
	assert.Regexp(t, "^[0-9A-F]{32}$", q.Get("visitor_id"))
	assert.Equal(t, "https://www.target.com", r.Header.Get("Origin"))
	version := regexp.MustCompile(`Chrome/(\d+)`).FindStringSubmatch(r.Header.Get("User-Agent"))[1]
	assert.Contains(t, r.Header.Get("Sec-Ch-Ua"), `"Google Chrome";v="`+version+`"`)
}

func TestRealSearch(t *testing.T) {
	api := testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
		assert.Equal(t, strings.Repeat("0", 39)+"1", r.URL.Query().Get("key"))
		return retailertest.Corpus(t, "target/search.json.gz").RoundTrip(r)
	})
	res := store.Search(t, site(retailertest.Corpus(t, "target/page-with-config.html"), api))
	require.Len(t, res.Listings, 24)
	assert.Equal(t, 329, *res.Total)
	first := res.Listings[0]
	assert.Equal(t, []string{"91803760", "Anker 10000mAh 22.5W Power Bank - Black", "35.99"},
		[]string{first.ID, first.Title, first.Price.String()})
	assert.Nil(t, first.WasPrice)
	assert.Equal(t, "44.99 54.99", fmt.Sprint(res.Listings[7].Price, res.Listings[7].WasPrice))
	assert.Zero(t, retailertest.Count(res, func(l goods.Listing) bool { return strings.Contains(l.Title, "&#") || l.Availability != "" }))
	assert.Greater(t, retailertest.Count(res, func(l goods.Listing) bool { return l.Rating != nil }), 24-13,
		"variants have their parent's rating")
}

func TestRealProduct(t *testing.T) {
	p := store.Product(t, answering(200, string(testkit.Corpus(t, "target/product.json"))))
	assert.Equal(t, []string{"91803751", "109.99", "Anker", "194644098728"}, []string{*p.SKU, p.Price.String(), *p.Brand, p.GTIN})
	assert.Contains(t, p.Title, "USB & USB-C")
	require.Len(t, p.Specs, 13)
	assert.Equal(t, "Model Compatibility", p.Specs[0].Name)
	assert.Nil(t, p.Availability)
}

func TestUnratedIsNotZeroStars(t *testing.T) {
	res := store.Search(t, answering(200, `{"data":{"search":{"products":[{"tcin":"1","price":{"current_retail":5},
		"item":{"product_description":{"title":"Mug"}},"ratings_and_reviews":{"statistics":{"rating":{"average":0,"count":0}}}}]}}}`))
	assert.Nil(t, res.Listings[0].Rating)
}

func TestAPIFailures(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		want   bowmark.Code
	}{
		{200, `{"data":{}}`, bowmark.CodeSiteChanged},
		{200, `{"data":{"search":{"search_response":{"metadata":{"total_results":9}}}}}`, bowmark.CodeSiteChanged},
		{200, `{"data":{"search":{"products":[`, bowmark.CodeSiteChanged},
		{404, `{}`, bowmark.CodeSiteChanged},
		{403, `{}`, bowmark.CodeBlocked},
	} {
		_, err := store.TrySearch(t, answering(c.status, c.body))
		assert.Equal(t, c.want, bowmark.CodeOf(err), c.body)
	}
}
