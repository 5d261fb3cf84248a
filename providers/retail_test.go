package providers_test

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
	"github.com/bowmark/bowmark/providers/amazon"
	"github.com/bowmark/bowmark/providers/ebay"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/goods"
	"github.com/bowmark/bowmark/providers/target"
	"github.com/bowmark/bowmark/providers/walmart"
)

var amazonStore = retailertest.Store{Provider: amazon.Provider{}, Query: "portable charger",
	URL: "https://www.amazon.com/Some-Name/dp/B0DR8G428S/ref=sr_1_1?qid=1"}

func FuzzAmazonPages(f *testing.F) { amazonStore.Fuzz(f) }

func TestAmazonConformance(t *testing.T) {
	amazonStore.Conform(t, retailertest.Page(`<html><span>No results for</span> <span>xyzzy.</span></html>`))
}

func TestAmazonRequest(t *testing.T) {
	assert.Equal(t, "https://www.amazon.com/s?k=portable+charger&page=2", amazonStore.SecondPage(t).URL.String())
}

func TestAmazonRealSearch(t *testing.T) {
	res := amazonStore.Search(t, retailertest.Corpus(t, "amazon/search.html.gz"))
	require.Len(t, res.Listings, 22)
	assert.Equal(t, 6, retailertest.Count(res, func(l goods.Listing) bool { return l.Sponsored }))
	first := res.Listings[0]
	assert.Equal(t, "https://www.amazon.com/dp/B0FQVG4RWW", first.URL)
	assert.Equal(t, "25.18 34.99 4.5 381 USD", fmt.Sprint(first.Price, first.WasPrice, *first.Rating, *first.RatingCount, " ", first.Currency))
	assert.Zero(t, retailertest.Count(res, func(l goods.Listing) bool {
		return len(l.Title) < 40 || l.Price == nil
	}), "no badge is taken for a title")
}

func TestAmazonRealProduct(t *testing.T) {
	p := amazonStore.Product(t, retailertest.Corpus(t, "amazon/product.html.gz"))
	assert.Regexp(t, "^charmast 20000mAh Portable Charger with Built-in C", p.Title)
	assert.Equal(t, []string{"B0DR8G428S", "35.99", "charmast"}, []string{*p.SKU, p.Price.String(), strings.ToLower(*p.Brand)})
	assert.Equal(t, goods.InStock, *p.Availability)
	assert.Equal(t, 226, *p.RatingCount)
	assert.NotEmpty(t, p.Specs)
	assert.NotContains(t, fmt.Sprint(p.Specs), "\u200e")
}

func TestAmazonCurrencyIsRead(t *testing.T) {
	for _, c := range []struct{ market, shown, want string }{
		{"com", "EUR 21.70", "21.7 EUR"}, {"ca", "$21.70", "21.7 CAD"}, {"de", "1.021,70 €", "1021.7 EUR"},
	} {
		page := `<html><div data-component-type="s-search-result" data-asin="B1"><div data-cy="title-recipe"><a><h2>Mug</h2></a></div>
			<span class="a-price a-text-price"><span class="a-offscreen">$9,999.00</span></span><span class="a-price">` +
			`<span class="a-offscreen">` + c.shown + `</span></span></div></html>`
		res, err := amazonStore.Provider.Search(providertest.Bind(t, retailertest.Page(page), nil), goods.Query{Query: "mug", Market: c.market})
		require.NoError(t, err)
		l := res.Listings[0]
		assert.Equal(t, c.want, l.Price.String()+" "+l.Currency)
		assert.Nil(t, l.WasPrice, "a price for each piece is not a struck one")
		assert.Equal(t, "https://www.amazon."+c.market+"/dp/B1", l.URL)
		assert.Equal(t, c.market != "com", len(res.Warnings) == 1)
	}
}

func TestAmazonStock(t *testing.T) {
	for line, want := range map[string]goods.Availability{
		"Only 3 left in stock - order soon.":                                               goods.LimitedAvailability,
		"Currently unavailable. We don't know when or if this item will be back in stock.": goods.OutOfStock,
	} {
		p := amazonStore.Product(t,
			retailertest.Page(`<html><p id="productTitle">Mug</p><p id="availability">`+line+`</p><p class="a-offscreen">$5.00</p></html>`))
		assert.Equal(t, want, *p.Availability)
		assert.Nil(t, p.Price, "another product's price is not taken")
	}
}

func TestAmazonWalls(t *testing.T) {
	_, err := amazonStore.TrySearch(t, providertest.Answer(503, "text/html", `<html><title>Sorry! Something went wrong!</title></html>`))
	assert.Contains(t, []bowmark.Code{bowmark.CodeNoBrowser, bowmark.CodeBlocked}, bowmark.CodeOf(err))
	_, err = amazonStore.TrySearch(t,
		retailertest.Page(`<html><form action="/errors/validateCaptcha"><button>Continue shopping</button></form></html>`))
	assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err))
}

var ebayStore = retailertest.Store{Provider: ebay.Provider{}, Query: "portable charger", URL: "https://www.ebay.com/itm/335251351456"}

func FuzzEBayPages(f *testing.F) { ebayStore.Fuzz(f) }

func TestEBayConformance(t *testing.T) {
	ebayStore.Conform(t,
		retailertest.Page(`<html><h1 class="srp-controls__count-heading">0 results for x</h1><ul class="srp-results">`+
			`<li class="s-card"></li></ul></html>`))
}

func TestEBayRequest(t *testing.T) {
	assert.Equal(t, "https://www.ebay.com/sch/i.html?LH_BIN=1&_nkw=portable+charger&_pgn=2", ebayStore.SecondPage(t).URL.String())
}

func TestEBayRealSearch(t *testing.T) {
	res := ebayStore.Search(t, retailertest.Corpus(t, "ebay/search-earbuds.html.gz"))
	require.Len(t, res.Listings, 60, "without the two dummies")
	assert.Equal(t, 95000, *res.Total)
	first := res.Listings[0]
	assert.Equal(t, "https://www.ebay.com/itm/335251351456", first.URL)
	assert.Equal(t, "JLab Go POP+ True Wireless Bluetooth Earbuds, In-Ear Headphones, Refurbished", first.Title)
	assert.Equal(t, "19.94 49.99 16.18 used", fmt.Sprint(first.Price, first.WasPrice, first.Shipping, " ", first.Condition))
	assert.Equal(t, 6, retailertest.Count(res, func(l goods.Listing) bool { return l.MaxPrice != nil }))
	assert.Zero(t, retailertest.Count(res, func(l goods.Listing) bool { return l.Sponsored || l.Sold || l.Price == nil }))
	assert.Positive(t, retailertest.Count(res, func(l goods.Listing) bool { return l.Condition == goods.New }))
}

func TestEBayRealSoldAndLookAlikes(t *testing.T) {
	res := ebayStore.Search(t, retailertest.Corpus(t, "ebay/search-sold-fewer-words.html.gz"))
	require.Len(t, res.Listings, 1)
	l := res.Listings[0]
	assert.Equal(t, []any{"135533719878", "280.95", true, false}, []any{l.ID, l.Price.String(), l.Sold, l.InStock})
}

func TestEBayCondition(t *testing.T) {
	for subtitle, want := range map[string]goods.Condition{
		"Brand New": goods.New, "Pre-Owned": goods.Used, "Open box": goods.Used, "Parts Only": goods.Used, "New deals every day!": goods.Unknown,
	} {
		res := ebayStore.Search(t, retailertest.Page(`<html><ul class="srp-results"><li class="s-card" data-listingid="1">`+
			`<div class="s-card__title"><span class="primary">Mug</span></div>
			<div class="s-card__subtitle">`+subtitle+`</div><span class="s-card__price">$4.00</span></li></ul></html>`))
		assert.Equal(t, want, res.Listings[0].Condition, subtitle)
	}
}

func TestEBayChallenge(t *testing.T) {
	_, err := ebayStore.TrySearch(t, retailertest.Redirect("/splashui/challenge"))
	assert.Equal(t, bowmark.CodeNoBrowser, bowmark.CodeOf(err))
}

var targetStore = retailertest.Store{Provider: target.Provider{}, Query: "portable charger", URL: "https://www.target.com/p/-/A-91803751"}

func FuzzTargetPages(f *testing.F) { targetStore.Fuzz(f) }

// targetSite has page for the site's pages and api for the API.
func targetSite(page, api http.RoundTripper) http.RoundTripper {
	return testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
		if r.URL.Host == "redsky.target.com" {
			return api.RoundTrip(r)
		}
		return page.RoundTrip(r)
	})
}

func targetAnswering(status int, body string) http.RoundTripper {
	return targetSite(samples.Transport{}, providertest.Answer(status, "application/json", body))
}

func TestTargetConformance(t *testing.T) {
	targetStore.Conform(t, targetAnswering(200, `{"data":{"search":{}}}`))
}

func TestTargetRequest(t *testing.T) {
	r := targetStore.SecondPage(t)
	q := r.URL.Query()
	assert.Equal(t, []string{strings.Repeat("a", 40), "/s/portable charger", "24", "3991"},
		[]string{q.Get("key"), q.Get("page"), q.Get("offset"), q.Get("pricing_store_id")})
	assert.Regexp(t, "^[0-9A-F]{32}$", q.Get("visitor_id"))
	assert.Equal(t, "https://www.target.com", r.Header.Get("Origin"))
	version := regexp.MustCompile(`Chrome/(\d+)`).FindStringSubmatch(r.Header.Get("User-Agent"))[1]
	assert.Contains(t, r.Header.Get("Sec-Ch-Ua"), `"Google Chrome";v="`+version+`"`)
}

func TestTargetRealSearch(t *testing.T) {
	api := testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
		assert.Equal(t, strings.Repeat("0", 39)+"1", r.URL.Query().Get("key"))
		return retailertest.Corpus(t, "target/search.json.gz").RoundTrip(r)
	})
	res := targetStore.Search(t, targetSite(retailertest.Corpus(t, "target/page-with-config.html"), api))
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

func TestTargetRealProduct(t *testing.T) {
	p := targetStore.Product(t, targetAnswering(200, string(testkit.Corpus(t, "target/product.json"))))
	assert.Equal(t, []string{"91803751", "109.99", "Anker", "194644098728"}, []string{*p.SKU, p.Price.String(), *p.Brand, p.GTIN})
	assert.Contains(t, p.Title, "USB & USB-C")
	require.Len(t, p.Specs, 13)
	assert.Equal(t, "Model Compatibility", p.Specs[0].Name)
	assert.Nil(t, p.Availability)
}

func TestTargetUnratedIsNotZeroStars(t *testing.T) {
	res := targetStore.Search(t, targetAnswering(200, `{"data":{"search":{"products":[{"tcin":"1","price":{"current_retail":5},
		"item":{"product_description":{"title":"Mug"}},"ratings_and_reviews":{"statistics":{"rating":{"average":0,"count":0}}}}]}}}`))
	assert.Nil(t, res.Listings[0].Rating)
}

func TestTargetAPIFailures(t *testing.T) {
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
		_, err := targetStore.TrySearch(t, targetAnswering(c.status, c.body))
		assert.Equal(t, c.want, bowmark.CodeOf(err), c.body)
	}
}

var walmartStore = retailertest.Store{Provider: walmart.Provider{}, Query: "portable charger", URL: "https://www.walmart.com/ip/562225800"}

func FuzzWalmartPages(f *testing.F) { walmartStore.Fuzz(f) }

// walmartResults wraps a stack in a page. No capture has the page around the rows, so
// this one is built from the path that other clients read.
func walmartResults(stack string) http.RoundTripper {
	return retailertest.Page(`<html><script id="__NEXT_DATA__" ` +
		`type="application/json">{"props":{"pageProps":{"initialData":{"searchResult":{"itemStacks":[` + stack + `]}}}}}</script></html>`)
}

func TestWalmartConformance(t *testing.T) {
	walmartStore.Conform(t, walmartResults(`{"count":0,"items":[]}`))
}

func TestWalmartRequest(t *testing.T) {
	assert.Equal(t, "https://www.walmart.com/search?page=2&q=portable+charger", walmartStore.SecondPage(t).URL.String())
	_, err := walmartStore.Provider.Search(providertest.Bind(t, walmartResults(""), nil), goods.Query{Query: "mug", Page: 26})
	assert.ErrorContains(t, err, "only 25 pages")
}

func TestWalmartRealSearch(t *testing.T) {
	res := walmartStore.Search(t, walmartResults(`{"items":`+string(testkit.Corpus(t, "walmart/search-items.json.gz"))+`}`))
	require.Len(t, res.Listings, 43, "placeholders and repeats are gone")
	first := res.Listings[0]
	assert.Equal(t, "13737005799 159 219.99", fmt.Sprint(first.ID, " ", first.Price, first.WasPrice))
	assert.False(t, first.Marketplace)
	assert.NotContains(t, first.URL, "?")
	assert.Equal(t, 1, retailertest.Count(res, func(l goods.Listing) bool { return l.Price == nil }))
	assert.Equal(t, 3, retailertest.Count(res, func(l goods.Listing) bool { return l.Sponsored }), "of 11 adverts, the rest repeat other rows")
	assert.Positive(t, retailertest.Count(res, func(l goods.Listing) bool { return l.Condition == goods.Used && l.Marketplace }))
}

func TestWalmartRealProduct(t *testing.T) {
	p := walmartStore.Product(t, retailertest.Corpus(t, "walmart/product-blender.html.gz"))
	assert.Equal(t, []string{"562225800", "Ninja", "BN800", "179", "Sacramento"},
		[]string{*p.SKU, *p.Brand, *p.MPN, p.Price.String(), p.Location})
	assert.Equal(t, "4.4 1926 InStock", fmt.Sprint(*p.Rating, *p.RatingCount, " ", *p.Availability))
	assert.Len(t, p.Specs, 10)
}

func TestWalmartRealBlockIsNotRetried(t *testing.T) {
	blocked, asked := retailertest.Corpus(t, "walmart/blocked.html"), 0
	_, err := walmartStore.TrySearch(t, testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
		asked++
		return blocked.RoundTrip(r)
	}))
	assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err))
	assert.Equal(t, 1, asked)
}
