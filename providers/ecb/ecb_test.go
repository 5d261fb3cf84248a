package ecb_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/ecb"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/rate"
)

var get = providers.ECB.GetRate

func TestConformance(t *testing.T) { sitetest.Conform(t, get, rate.Example(""), nil, "") }

func FuzzGetRate(f *testing.F) { sitetest.Fuzz(f, get, rate.Example(""), "ecb/daily.xml") }

func TestRealDaily(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "ecb/daily.xml"))
	for pair, want := range map[string]float64{"EURUSD": 1.179, "USDEUR": 1 / 1.179, "USDJPY": 129.62 / 1.179} {
		res, err := get(ctx, ecb.Request{From: pair[:3], To: pair[3:]})
		require.NoError(t, err)
		assert.InDelta(t, want, res.Rate, 1e-9)
		assert.EqualValues(t, "2018-06-11", res.Date)
	}
	_, err := get(ctx, ecb.Request{From: "EUR", To: "VND"})
	assert.Equal(t, bowmark.CodeUnsupported, bowmark.CodeOf(err))
	assert.Len(t, site.Sent, 1, "the table is kept")
}

func TestRealHistory(t *testing.T) {
	site := sitetest.New(sitetest.Real(t, "ecb/hist-90d.xml"))
	ctx := providertest.Bind(t, site, testkit.On("2018-06-12"))
	res, err := get(ctx, ecb.Request{From: "EUR", To: "USD", Date: "2018-06-10"})
	require.NoError(t, err)
	assert.EqualValues(t, "2018-06-08", res.Date, "a Sunday has Friday's rate")
	assert.Equal(t, []string{"ecb caveat"}, sitetest.Codes(res.Warnings))
	assert.Contains(t, site.Sent[0].URL.Path, "hist-90d.xml")

	_, err = get(ctx, ecb.Request{From: "EUR", To: "USD", Date: "1990-01-02"})
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
	assert.Contains(t, site.Sent[1].URL.Path, "hist.xml")
}
