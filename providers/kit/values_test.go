package kit_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/hit"
	"github.com/bowmark/bowmark/reach"
)

func TestCount(t *testing.T) {
	for text, want := range map[string]int{
		"0": 0, "1926": 1926, "(1,926 ratings)": 1926, "1.926": 1926, "1\u202f926 avis": 1926, "1’926": 1926, "1,29,900": 129900,
		"1,234,567": 1234567, "1.9K": 1900, "2M+": 2000000, "12 km": 12, "5Mbit": 5, "3 2024 models": 3, "12.0": 12,
	} {
		assert.Equal(t, &want, kit.Count(text), text)
	}
	for _, text := range []string{"", "null", "-1", strings.Repeat("9", 30)} {
		assert.Nil(t, kit.Count(text), text)
	}
}

func TestRating(t *testing.T) {
	assert.Equal(t, new(4.5), kit.Rating("4.5 out of 5 stars", 5))
	assert.Equal(t, new(8.6), kit.Rating("8,6", 10))
	for _, text := range []string{"", "0", "-1", "8.6", "unrated"} {
		assert.Nil(t, kit.Rating(text, 5), text)
	}
}

func TestAmount(t *testing.T) {
	assert.Equal(t, "19.99", kit.Amount("19.990000001", "").String())
	assert.Equal(t, "1.235", kit.Amount("1.235", "KWD").String())
	for _, text := range []string{"", "0", "0.001", "-5", "$5"} {
		assert.Nil(t, kit.Amount(text, "USD"), text)
	}
}

func TestTime(t *testing.T) {
	want := time.Date(2026, time.November, 2, 18, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"2026-11-02T18:00:00.000Z", "2026-11-02T19:00:00+0100", "2026-11-02T19:00+01:00", " 2026-11-02 18:00:00 ", "2026-11-02 18:00:00 UTC",
		"Mon, 02 Nov 2026 18:00:00 GMT", "Mon, 2 Nov 2026 13:00 EST", "2 Nov 26 19:00:00 CET", "Mon,  2 Nov 2026 10:00:00 -0800",
	} {
		assert.Equal(t, &want, kit.Time(text), text)
	}
	for _, text := range []string{"", "yesterday", "03/10/2027", "2026-02-30", "Mon, 2 Nov 2026 10:00:00 IST"} {
		assert.Nil(t, kit.Time(text), text)
	}
}

func TestGetPageWarnsOfACut(t *testing.T) {
	for page, warnings := range map[string]int{"<html><p>Half": 1, "<HTML><p>Whole</HTML>": 0, "<p>A fragment</p>": 0} {
		f := bowmark.Define(bowmark.Def[struct{}, hit.Result]{
			Path: "providers.books.search",
			Run: func(ctx context.Context, call *bowmark.Call, _ struct{}) (*hit.Result, error) {
				_, err := kit.GetPage(ctx, call, reach.Request{URL: "https://books.example/"})
				return &hit.Result{}, err
			},
		})
		res, err := f.Call(providertest.Bind(t, site{"/": page}, nil), struct{}{})
		require.NoError(t, err)
		assert.Len(t, res.Warnings, warnings, page)
	}
}
