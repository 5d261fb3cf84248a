package providers_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/reach/fault"
)

// call calls a function on a site that gives replies in turn.
func call(t *testing.T, path, args string, replies ...sitetest.Reply) (gjson.Result, *sitetest.Site, error) {
	lib, err := bowmark.NewLibrary(providers.All())
	require.NoError(t, err)
	var raw []json.RawMessage
	require.NoError(t, json.Unmarshal([]byte("["+args+"]"), &raw))
	ctx, site := sitetest.Serve(t, replies...)
	client, err := bowmark.ClientFrom(ctx)
	require.NoError(t, err)
	out, err := lib.Call(client.NewSession().Bind(ctx), "providers."+path, raw...)
	return gjson.ParseBytes(out), site, err
}

func status(code int, body string) sitetest.Reply { return sitetest.Reply{Status: code, Body: body} }

const point = `{"latitude": 40.7, "longitude": -74, "days": 2}`

func TestLimitsThatAreNotAskedAgain(t *testing.T) {
	const secondary = `{"message": "You have exceeded a secondary rate limit."}`
	for _, c := range []struct {
		path, args string
		reply      sitetest.Reply
		wait       time.Duration
	}{
		{"github.releases", `"a/b"`, status(403, secondary), time.Minute},
		{"github.releases", `"a/b"`, status(429, `{}`), time.Minute},
		{"open_meteo.forecast", point, status(429, `{"reason": "Daily API request limit exceeded."}`), 12 * time.Hour},
		{"open_meteo.forecast", point, status(429, `{"reason": "Hourly API request limit exceeded."}`), time.Hour},
		{"open_meteo.geocode", `"Oslo"`, status(429, `{"reason": "Minutely API request limit exceeded."}`), time.Minute},
		{"woocommerce.search", `"tea", {"shop": "shop.test"}`, sitetest.Reply{
			Status: 400, Header: http.Header{"Ratelimit-Retry-After": {"45"}}, Body: `{"code": "rate_limit_exceeded"}`,
		}, 45 * time.Second},
	} {
		_, site, err := call(t, c.path, c.args, c.reply)
		require.Equal(t, bowmark.CodeRateLimited, bowmark.CodeOf(err), c.path, err)
		assert.Equal(t, c.wait, fault.From(err).RetryAfter, c.path)
		assert.Len(t, site.Sent, 1, c.path)
	}
}

var gridPoint = sitetest.OK(`{"properties": {"forecast": "https://api.weather.gov/gridpoints/OKX/1,1/forecast"}}`)

func TestRefusalsHaveTheirOwnCodes(t *testing.T) {
	type replies = []sitetest.Reply
	wiki := func(code string) replies { return replies{sitetest.OK(`{"error": {"code": "` + code + `"}}`)} }
	for _, c := range []struct {
		path, args string
		replies    replies
		want       bowmark.Code
	}{
		{"github.releases", `"a/b"`, replies{status(403, `{"message": "Repository access blocked"}`)}, bowmark.CodeBlocked},
		{"deezer.search", `"piano"`, replies{sitetest.OK(`{"error": {"code": 700}}`)}, bowmark.CodeUnreachable},
		{"wikipedia.search", `"otter"`, wiki("cirrussearch-too-busy-error"), bowmark.CodeUnreachable},
		{"wikipedia.search", `"otter"`, wiki("cirrussearch-query-too-long"), bowmark.CodeBadArgument},
		{"weather_gov.forecast", point, replies{gridPoint, status(404, `{"title": "Marine Forecast Not Supported"}`)}, bowmark.CodeUnsupported},
		{"weather_gov.forecast", point, replies{sitetest.OK(`{"properties": {"timeZone": "America/New_York"}}`)}, bowmark.CodeUnsupported},
	} {
		_, _, err := call(t, c.path, c.args, c.replies...)
		assert.Equal(t, c.want, bowmark.CodeOf(err), "%s: %v", c.path, err)
	}
}

func TestStaleForecast(t *testing.T) {
	for _, c := range []struct {
		days    []int
		first   string
		warning string
	}{
		{[]int{8, 9}, "2027-02-08", ""},
		{[]int{5, 6, 7, 8, 9}, "2027-02-08", "is over is left out"},
		{[]int{1, 2}, "2027-02-01", "all of it is in the past"},
	} {
		var periods []string
		for _, day := range c.days {
			periods = append(periods, fmt.Sprintf(`{"startTime": "2027-02-%02dT06:00:00-05:00", "endTime": "2027-02-%02[1]dT18:00:00-05:00"}`, day))
		}
		res, _, err := call(t, "weather_gov.forecast", point, gridPoint,
			sitetest.OK(`{"properties": {"periods": [`+strings.Join(periods, ",")+`]}}`))
		require.NoError(t, err)
		assert.Equal(t, c.first, res.Get("days.0.date").Str)
		assert.Contains(t, res.Get("warnings.0").Str, c.warning)
		assert.Equal(t, c.warning != "", res.Get("warnings.0").Exists())
	}
}

func TestGreenhousePayAndOffices(t *testing.T) {
	for location, want := range map[string]string{"Hybrid": "Hybrid; Lisbon", "": "Lisbon", "Leeds": "Leeds", "Remote": "Remote"} {
		res, site, err := call(t, "greenhouse.listJobs", `"acme"`, sitetest.OK(`{"jobs": [{"id": 1, "title": "Cook", "absolute_url": "u",
			"location": {"name": "`+location+`"}, "offices": [{"name": "Lisbon", "location": null}],
			"pay_input_ranges": [{"min_cents": 3000000, "max_cents": 4000000, "currency_type": "GBP"}]}]}`))
		require.NoError(t, err)
		assert.Equal(t, "true", site.Sent[0].FormValue("pay_transparency"))
		assert.Equal(t, want, res.Get("jobs.0.location").Str)
		assert.Equal(t, "30000 - 40000 GBP", res.Get("jobs.0.salary").Str)
	}
}

var shopifyCart = sitetest.OK(`{"currency": "JPY", "total_price": 0, "items": []}`)

func TestShopifySearchInAnUnsupportedLanguage(t *testing.T) {
	product := func(title string, available bool) string {
		return fmt.Sprintf(`{"handle": "h", "title": %q, "variants": [{"id": 1, "price": "1200", "available": %t}]}`, title, available)
	}
	catalogue := `{"products": [` + product("青いマグカップ", true) + "," + product("赤いマグカップ", false) + "," + product("皿", true) + `]}`
	res, _, err := call(t, "shopify.search", `"マグ", {"shop": "shop.test", "inStockOnly": true}`,
		status(417, `{"description": "Unsupported buyer locale"}`), sitetest.OK(catalogue), shopifyCart)
	require.NoError(t, err)
	assert.JSONEq(t, `[["青いマグカップ", "1200.00", "JPY"]]`, res.Get("#.[title,priceRange.min,currency]").Raw)
}

func TestShopifyVariantCap(t *testing.T) {
	variants := strings.Repeat(`,{"id": 1, "price": 1000}`, 250)[1:]
	for sizes, highest := range map[int]string{250: "10.00", 300: "30.00"} {
		product := `{"handle": "tee", "price_min": 1000, "price_max": 3000, "variants": [` + variants + `],
			"options": [{"name": "Size", "values": [` + strings.Repeat(`,"s"`, sizes)[1:] + `]}]}`
		res, _, err := call(t, "shopify.getProduct", `"shop.test/products/tee"`, sitetest.OK(product), shopifyCart)
		require.NoError(t, err)
		assert.Equal(t, sizes > 250, res.Get("variantsTruncated").Bool())
		assert.Equal(t, sizes > 250, res.Get("warnings.0").Exists())
		assert.Equal(t, highest, res.Get("priceRange.max").Str)
	}
}

// wooCart has two units at price, which are 20.00 and 4.00 of tax before a coupon of a tenth.
func wooCart(price string) sitetest.Reply {
	return sitetest.Reply{Header: http.Header{"Cart-Token": {"t"}}, Body: `{"totals": {"total_price": "2160", "currency_minor_unit": 2},
		"items": [{"id": 1, "quantity": 2, "prices": {"price": "` + price + `", "currency_minor_unit": 2}, "totals": {"currency_minor_unit": 2,
		"line_subtotal": "2000", "line_subtotal_tax": "400", "line_total": "1800", "line_total_tax": "360"}}]}`}
}

func TestWooCommerceLineHasTaxIfItsPriceDoes(t *testing.T) {
	for price, want := range map[string]string{"1000": "18.00", "1200": "21.60", "1199": "21.60"} {
		res, _, err := call(t, "woocommerce.getCart", `{"shop": "shop.test"}`, wooCart(price))
		require.NoError(t, err)
		assert.Equal(t, []string{want, want}, []string{res.Get("lines.0.lineTotal").Str, res.Get("subtotal").Str}, price)
	}
}

func TestWooCommerceLimitDuringAnAdd(t *testing.T) {
	const args = `[{"variantId": "1"}, {"variantId": "2"}], {"shop": "shop.test"}`
	cart, product, limit := wooCart("1000"), sitetest.OK(`{"id": 1}`), status(400, `{"code": "rate_limit_exceeded", "message": "Wait."}`)
	_, site, err := call(t, "woocommerce.addToCart", args, cart, product, product, limit)
	assert.Equal(t, bowmark.CodeRateLimited, bowmark.CodeOf(err))
	assert.Len(t, site.Sent, 4)

	res, _, err := call(t, "woocommerce.addToCart", args, cart, product, product, cart, limit)
	require.NoError(t, err)
	assert.Contains(t, res.Get("warnings").Raw, "variant 2 and those after it were not added")
}
