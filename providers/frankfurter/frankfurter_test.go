package frankfurter_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/frankfurter"
	"github.com/bowmark/bowmark/providers/rows/rate"
)

var get = providers.Frankfurter.GetRate

func TestConformance(t *testing.T) {
	sitetest.Conform(t, get, rate.Example(""), sitetest.New(sitetest.Reply{Status: 404, Body: `{"message":"not found"}`}),
		bowmark.CodeNotFound)
}

func TestRealVersion2(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "frankfurter/v2-rate.json"))
	res, err := get(ctx, frankfurter.Request{From: "eur", To: "usd", Date: "2026-03-26"})
	require.NoError(t, err)
	assert.Equal(t, "/v2/rate/EUR/USD?date=2026-03-26", site.Sent[0].URL.RequestURI())
	assert.Equal(t, "1.1568 2026-03-25", fmt.Sprintf("%v %s", res.Rate, res.Date))
	assert.Equal(t, []string{"frankfurter caveat"}, sitetest.Codes(res.Warnings))

	_, err = get(ctx, frankfurter.Request{From: "USD", To: "EUR"})
	assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err), "the answer is for another pair")
}

func TestRealVersion1StandsIn(t *testing.T) {
	for to, want := range map[string]float64{"EUR": 0.86371, "JPY": 159.6} {
		ctx, site := sitetest.Serve(t, sitetest.Reply{Status: 404}, sitetest.Real(t, "frankfurter/v1-latest.json"))
		res, err := get(ctx, frankfurter.Request{From: "USD", To: to})
		require.NoError(t, err)
		assert.Equal(t, "/v1/latest?base=USD&symbols="+to, site.Sent[1].URL.RequestURI())
		assert.InDelta(t, want, res.Rate, 1e-9)
		assert.EqualValues(t, "2026-09-02", res.Date)
	}
}

func TestSameCurrencyAsksNothing(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Reply{Status: 422})
	res, err := get(ctx, frankfurter.Request{From: "USD", To: "usd"})
	require.NoError(t, err)
	assert.InDelta(t, 1, res.Rate, 0)
	assert.Empty(t, site.Sent)
}
