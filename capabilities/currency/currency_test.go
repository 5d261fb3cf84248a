package currency_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/currency"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/reach/fault"
)

func TestFallsBack(t *testing.T) {
	ctx := sitetest.Samples(t, map[string]sitetest.Reply{"api.frankfurter.dev": sitetest.Down()})
	res, err := currency.GetRate(ctx, currency.Request{From: "usd", To: "JPY"})
	require.NoError(t, err)
	assert.Equal(t, "144 2027-02-05 ecb", fmt.Sprintf("%v %s %s", res.Rate, res.Date, res.Source))
	assert.Equal(t, []string{"frankfurter unreachable"}, sitetest.Codes(res.Warnings))

	_, err = currency.GetRate(ctx, currency.Request{From: "USD", To: "VND"})
	assert.Equal(t, bowmark.CodeAllFailed, bowmark.CodeOf(err), "the source that is down may know it")
}

func TestUnknownCurrencyIsFixable(t *testing.T) {
	ctx := sitetest.Samples(t, map[string]sitetest.Reply{"api.frankfurter.dev": {Status: 422, Body: `{"message":"invalid currency"}`}})
	_, err := currency.GetRate(ctx, currency.Request{From: "USD", To: "ZZZ"})
	require.Error(t, err)
	assert.True(t, fault.From(err).Fixable)
}

func TestBadRequests(t *testing.T) {
	for field, req := range map[string]currency.Request{
		"from": {From: "$", To: "EUR"}, "to": {From: "USD"}, "date": {From: "USD", To: "EUR", Date: "2030-01-01"},
	} {
		_, err := currency.GetRate(sitetest.Samples(t, nil), req)
		require.Error(t, err)
		assert.Equal(t, field, fault.From(err).Field)
	}
}

func TestWire(t *testing.T) {
	for to, want := range map[string]string{`"EUR"`: "[0.8,[]]", `"usd"`: "[1,[]]"} {
		out := sitetest.Wire(sitetest.Samples(t, nil), t, currency.Functions()[0], `"USD"`, to, `{"timeoutMs":5000}`)
		assert.Equal(t, want, out.Get("[rate,warnings]").Raw)
	}
}
