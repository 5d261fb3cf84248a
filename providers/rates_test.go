package providers_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/ecb"
	"github.com/bowmark/bowmark/providers/frankfurter"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/rate"
)

var ecbGet = providers.ECB.GetRate

func TestECBConformance(t *testing.T) { sitetest.Conform(t, ecbGet, rate.Example(""), nil, "") }

func FuzzECBGetRate(f *testing.F) { sitetest.Fuzz(f, ecbGet, rate.Example(""), "ecb/daily.xml") }

func TestECBRealDaily(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "ecb/daily.xml"))
	for pair, want := range map[string]float64{"EURUSD": 1.179, "USDEUR": 1 / 1.179, "USDJPY": 129.62 / 1.179} {
		res, err := ecbGet(ctx, ecb.Request{From: pair[:3], To: pair[3:]})
		require.NoError(t, err)
		assert.InDelta(t, want, res.Rate, 1e-9)
		assert.EqualValues(t, "2018-06-11", res.Date)
	}
	_, err := ecbGet(ctx, ecb.Request{From: "EUR", To: "VND"})
	assert.Equal(t, bowmark.CodeUnsupported, bowmark.CodeOf(err))
	assert.Len(t, site.Sent, 1, "the table is kept")
}

func TestECBRealHistory(t *testing.T) {
	site := sitetest.New(sitetest.Real(t, "ecb/hist-90d.xml"))
	ctx := providertest.Bind(t, site, testkit.On("2018-06-12"))
	res, err := ecbGet(ctx, ecb.Request{From: "EUR", To: "USD", Date: "2018-06-10"})
	require.NoError(t, err)
	assert.EqualValues(t, "2018-06-08", res.Date, "a Sunday has Friday's rate")
	assert.Equal(t, []string{"ecb caveat"}, sitetest.Codes(res.Warnings))
	assert.Contains(t, site.Sent[0].URL.Path, "hist-90d.xml")

	_, err = ecbGet(ctx, ecb.Request{From: "EUR", To: "USD", Date: "1990-01-02"})
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
	assert.Contains(t, site.Sent[1].URL.Path, "hist.xml")
}

var frankfurterGet = providers.Frankfurter.GetRate

func TestFrankfurterConformance(t *testing.T) {
	sitetest.Conform(t, frankfurterGet, rate.Example(""), sitetest.New(sitetest.Reply{Status: 404, Body: `{"message":"not found"}`}),
		bowmark.CodeNotFound)
}

func TestFrankfurterRealVersion2(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "frankfurter/v2-rate.json"))
	res, err := frankfurterGet(ctx, frankfurter.Request{From: "eur", To: "usd", Date: "2026-03-26"})
	require.NoError(t, err)
	assert.Equal(t, "/v2/rate/EUR/USD?date=2026-03-26", site.Sent[0].URL.RequestURI())
	assert.Equal(t, "1.1568 2026-03-25", fmt.Sprintf("%v %s", res.Rate, res.Date))
	assert.Equal(t, []string{"frankfurter caveat"}, sitetest.Codes(res.Warnings))

	_, err = frankfurterGet(ctx, frankfurter.Request{From: "USD", To: "EUR"})
	assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err), "the answer is for another pair")
}

func TestFrankfurterRealVersion1StandsIn(t *testing.T) {
	for to, want := range map[string]float64{"EUR": 0.86371, "JPY": 159.6} {
		ctx, site := sitetest.Serve(t, sitetest.Reply{Status: 404}, sitetest.Real(t, "frankfurter/v1-latest.json"))
		res, err := frankfurterGet(ctx, frankfurter.Request{From: "USD", To: to})
		require.NoError(t, err)
		assert.Equal(t, "/v1/latest?base=USD&symbols="+to, site.Sent[1].URL.RequestURI())
		assert.InDelta(t, want, res.Rate, 1e-9)
		assert.EqualValues(t, "2026-09-02", res.Date)
	}
}

func TestFrankfurterSameCurrencyAsksNothing(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Reply{Status: 422})
	res, err := frankfurterGet(ctx, frankfurter.Request{From: "USD", To: "usd"})
	require.NoError(t, err)
	assert.InDelta(t, 1, res.Rate, 0)
	assert.Empty(t, site.Sent)
}
