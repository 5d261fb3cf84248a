package ebay_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/retailertest"
	"github.com/bowmark/bowmark/providers/ebay"
	"github.com/bowmark/bowmark/providers/rows/goods"
)

var store = retailertest.Store{Provider: ebay.Provider{}, Query: "portable charger", URL: "https://www.ebay.com/itm/335251351456"}

func FuzzPages(f *testing.F) { store.Fuzz(f) }

func TestConformance(t *testing.T) {
	store.Conform(t,
		retailertest.Page(`<html><h1 class="srp-controls__count-heading">0 results for x</h1><ul class="srp-results">`+
			`<li class="s-card"></li></ul></html>`))
}

func TestRequest(t *testing.T) {
	assert.Equal(t, "https://www.ebay.com/sch/i.html?LH_BIN=1&_nkw=portable+charger&_pgn=2", store.SecondPage(t).URL.String())
}

func TestRealSearch(t *testing.T) {
	res := store.Search(t, retailertest.Corpus(t, "ebay/search-earbuds.html.gz"))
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

func TestRealSoldAndLookAlikes(t *testing.T) {
	res := store.Search(t, retailertest.Corpus(t, "ebay/search-sold-fewer-words.html.gz"))
	require.Len(t, res.Listings, 1)
	l := res.Listings[0]
	assert.Equal(t, []any{"135533719878", "280.95", true, false}, []any{l.ID, l.Price.String(), l.Sold, l.InStock})
}

func TestCondition(t *testing.T) {
	for subtitle, want := range map[string]goods.Condition{
		"Brand New": goods.New, "Pre-Owned": goods.Used, "Open box": goods.Used, "Parts Only": goods.Used, "New deals every day!": goods.Unknown,
	} {
		res := store.Search(t, retailertest.Page(`<html><ul class="srp-results"><li class="s-card" data-listingid="1">`+
			`<div class="s-card__title"><span class="primary">Mug</span></div>
			<div class="s-card__subtitle">`+subtitle+`</div><span class="s-card__price">$4.00</span></li></ul></html>`))
		assert.Equal(t, want, res.Listings[0].Condition, subtitle)
	}
}

func TestChallenge(t *testing.T) {
	_, err := store.TrySearch(t, retailertest.Redirect("/splashui/challenge"))
	assert.Equal(t, bowmark.CodeNoBrowser, bowmark.CodeOf(err))
}
