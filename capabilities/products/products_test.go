package products_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/products"
	"github.com/bowmark/bowmark/internal/dev/retailertest"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleGetAvailability() {
	client, err := bowmark.New(fixture.SampleConfig()) // made-up answers; Config{} is the real web
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	res, err := products.GetAvailability(client.Bind(context.Background()), products.AvailabilityRequest{
		URL: "https://www.ifixit.com/products/pro-tech-toolkit",
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(*res.Title, res.Price, *res.Availability, res.Source)
	fmt.Println(*res.Brand, *res.SKU, *res.GTIN, "was", res.WasPrice, "rated", *res.Rating)
	for _, v := range res.Variants {
		fmt.Println(*v.Name, v.Price, *v.Availability)
	}
	// Output:
	// Repair Toolkit 69.95 USD InStock ld+json
	// Acme RT-64 2000000000015 was 79.95 USD rated 4.8
	// 64 bits 69.95 USD InStock
	// 112 bits 99.95 USD OutOfStock
}

func TestSearch(t *testing.T) {
	res, err := products.Search(fixture.Samples(t), products.Request{Query: "portable charger", Site: "Amazon", Limit: 1})
	require.NoError(t, err)
	require.Len(t, res.Results, 1)
	assert.Equal(t, "amazon 4.5 1204 com",
		fmt.Sprint(res.Results[0].Store, " ", *res.Results[0].Rating, *res.Results[0].RatingCount, " ", res.Market))

	res, err = products.Search(fixture.Samples(t, fixture.Block("walmart")), products.Request{Query: "portable charger"})
	require.NoError(t, err)
	assert.Len(t, res.Results, 6)
	assert.Equal(t, "walmart", res.Warnings[0].Site)

	for field, req := range map[string]products.Request{
		"site": {Site: "bestbuy"}, "market": {Site: "target", Market: "de"}, "limit": {Limit: -1}, "query": {},
	} {
		_, err := products.Search(fixture.Samples(t), req)
		require.Error(t, err)
		assert.Equal(t, field, fault.From(err).Field)
	}
}

func TestMarketAsksOnlyAmazon(t *testing.T) {
	ctx := providertest.Bind(t, testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
		assert.Equal(t, "www.amazon.co.uk", r.URL.Host)
		return retailertest.Page(`<html>No results for kettle</html>`).RoundTrip(r)
	}), nil)
	res, err := products.Search(ctx, products.Request{Query: "kettle", Market: "co.uk"})
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(res.Warnings), "experimental")
}

func product(offer string) string {
	return `<html><script type="application/ld+json">{"@type":"Product","name":"Mug","offers":{` + offer + `}}</script><h1>Mug</h1></html>`
}

func get(t *testing.T, site http.RoundTripper, url string) (*products.AvailabilityResult, error) {
	return products.GetAvailability(providertest.Bind(t, site, nil), products.AvailabilityRequest{URL: url})
}

func TestMinorUnits(t *testing.T) {
	for offer, want := range map[string]products.Money{
		`"price":19.9,"priceCurrency":"USD"`:     {Minor: 1990, Currency: "USD"},
		`"price":"1999","priceCurrency":"JPY"`:   {Minor: 1999, Currency: "JPY"},
		`"price":"16.900","priceCurrency":"KWD"`: {Minor: 16900, Currency: "KWD"},
	} {
		res, err := get(t, retailertest.Page(product(offer)), "shop.test/mug")
		require.NoError(t, err)
		assert.Equal(t, want, *res.Price)
		assert.Nil(t, res.Availability)
	}
}

func TestFailureIsAnErrorInGoAndAResultOnTheWire(t *testing.T) {
	const html = "text/html"
	lib, err := bowmark.NewLibrary(products.Functions())
	require.NoError(t, err)
	for want, site := range map[bowmark.Code]http.RoundTripper{
		bowmark.CodeUnsupported: retailertest.Page(`<html><h1>About us</h1><p>We began in 1990 with $500.</p></html>`),
		bowmark.CodeNotFound:    providertest.Answer(404, html, product(`"price":5,"availability":"InStock"`)),
		bowmark.CodeBlocked:     providertest.Answer(403, html, "Forbidden"),
		bowmark.CodeNoBrowser:   retailertest.Page(`<html><body><div id="root"></div><script src="/app.js"></script></body></html>`),
	} {
		_, err := get(t, site, "https://shop.test/mug")
		assert.Equal(t, want, bowmark.CodeOf(err))

		raw, err := lib.Call(providertest.Bind(t, site, nil), "products.getAvailability", json.RawMessage(`"https://shop.test/mug"`))
		require.NoError(t, err)
		assert.JSONEq(t, `[false,null,"none"]`, gjson.GetBytes(raw, "[ok,price,source]").Raw)
		assert.NotEmpty(t, gjson.GetBytes(raw, "error").Str)
	}
	_, err = get(t, samples.Transport{}, "file:///etc/hosts")
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
}

func TestSoldOutPageSentAs404(t *testing.T) {
	res, err := get(t, providertest.Answer(404, "text/html", product(`"availability":"SoldOut"`)), "https://shop.test/mug")
	require.NoError(t, err)
	assert.Equal(t, []any{404, products.OutOfStock}, []any{res.Status, *res.Availability})
}

func TestRedirectToAnotherProductIsWarnedOf(t *testing.T) {
	site := http.NewServeMux()
	site.Handle("/old-mug", http.RedirectHandler("/mug", http.StatusFound))
	site.HandleFunc("/mug", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, product(`"price":5,"priceCurrency":"EUR"`))
	})
	res, err := get(t, testkit.Transport(site), "https://shop.test/old-mug")
	require.NoError(t, err)
	assert.Equal(t, "https://shop.test/mug", res.URL)
	assert.Contains(t, fmt.Sprint(res.Warnings), "may be another product")
}

func TestVariantInTheFragmentOutlivesARedirect(t *testing.T) {
	site := http.NewServeMux()
	site.Handle("/mug/", http.RedirectHandler("/mug", http.StatusFound))
	site.HandleFunc("/mug", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, product(`"priceCurrency":"EUR","offers":[{"url":"#s","price":5},{"url":"#l","price":7}]`))
	})
	res, err := get(t, testkit.Transport(site), "https://shop.test/mug/#l")
	require.NoError(t, err)
	assert.Equal(t, "7.00 EUR", res.Price.String())
}

func TestKnownStoresUseTheirProviders(t *testing.T) {
	res, err := get(t, samples.Transport{}, "https://www.amazon.com/dp/B0DR8G428S?tag=x")
	require.NoError(t, err)
	assert.Equal(t, "32.99 USD provider", fmt.Sprint(res.Price, " ", res.Source))
	assert.Equal(t, []any{"B0DR8G428S", products.FromProvider}, []any{*res.SKU, res.AvailabilitySource})

	// With its provider failing, the page still answers.
	for _, url := range []string{"https://www.walmart.com/ip/1", "https://www.target.com/p/-/A-1"} {
		res, err = get(t, retailertest.Page(product(`"price":5,"priceCurrency":"USD"`)), url)
		require.NoError(t, err)
		assert.Equal(t, products.FromJSONLD, res.Source)
		assert.Contains(t, fmt.Sprint(res.Warnings), "dropped (site_changed)")
	}
}

func TestPriceThatOnlyAScriptShows(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	client, err := bowmark.New(bowmark.Config{Reach: reach.Config{Transport: retailertest.Page(`<html><title>Mug</title><body>` +
		`<div id="root"></div>
		<script>root.innerHTML = '<h1>Mug</h1><p class="price">12,50 \u20ac</p>'</script></body></html>`)}})
	require.NoError(t, err)
	defer client.Close()
	res, err := products.GetAvailability(client.Bind(t.Context()), products.AvailabilityRequest{URL: "https://shop.test/mug"})
	require.NoError(t, err)
	assert.Equal(t, "12.50 EUR page", fmt.Sprint(res.Price, " ", res.Source))
}
