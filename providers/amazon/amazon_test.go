package amazon_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/retailertest"
	"github.com/bowmark/bowmark/providers/amazon"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/goods"
)

var store = retailertest.Store{Provider: amazon.Provider{}, Query: "portable charger",
	URL: "https://www.amazon.com/Some-Name/dp/B0DR8G428S/ref=sr_1_1?qid=1"}

func FuzzPages(f *testing.F) { store.Fuzz(f) }

func TestConformance(t *testing.T) {
	store.Conform(t, retailertest.Page(`<html><span>No results for</span> <span>xyzzy.</span></html>`))
}

func TestRequest(t *testing.T) {
	assert.Equal(t, "https://www.amazon.com/s?k=portable+charger&page=2", store.SecondPage(t).URL.String())
}

func TestRealSearch(t *testing.T) {
	res := store.Search(t, retailertest.Corpus(t, "amazon/search.html.gz"))
	require.Len(t, res.Listings, 22)
	assert.Equal(t, 6, retailertest.Count(res, func(l goods.Listing) bool { return l.Sponsored }))
	first := res.Listings[0]
	assert.Equal(t, "https://www.amazon.com/dp/B0FQVG4RWW", first.URL)
	assert.Equal(t, "25.18 34.99 4.5 381 USD", fmt.Sprint(first.Price, first.WasPrice, *first.Rating, *first.RatingCount, " ", first.Currency))
	assert.Zero(t, retailertest.Count(res, func(l goods.Listing) bool {
		return len(l.Title) < 40 || l.Price == nil
	}), "no badge is taken for a title")
}

func TestRealProduct(t *testing.T) {
	p := store.Product(t, retailertest.Corpus(t, "amazon/product.html.gz"))
	assert.Regexp(t, "^charmast 20000mAh Portable Charger with Built-in C", p.Title)
	assert.Equal(t, []string{"B0DR8G428S", "35.99", "charmast"}, []string{*p.SKU, p.Price.String(), strings.ToLower(*p.Brand)})
	assert.Equal(t, goods.InStock, *p.Availability)
	assert.Equal(t, 226, *p.RatingCount)
	assert.NotEmpty(t, p.Specs)
	assert.NotContains(t, fmt.Sprint(p.Specs), "\u200e")
}

func TestCurrencyIsRead(t *testing.T) {
	for _, c := range []struct{ market, shown, want string }{
		{"com", "EUR 21.70", "21.7 EUR"}, {"ca", "$21.70", "21.7 CAD"}, {"de", "1.021,70 €", "1021.7 EUR"},
	} {
		page := `<html><div data-component-type="s-search-result" data-asin="B1"><div data-cy="title-recipe"><a><h2>Mug</h2></a></div>
			<span class="a-price a-text-price"><span class="a-offscreen">$9,999.00</span></span><span class="a-price">` +
			`<span class="a-offscreen">` + c.shown + `</span></span></div></html>`
		res, err := store.Provider.Search(providertest.Bind(t, retailertest.Page(page), nil), goods.Query{Query: "mug", Market: c.market})
		require.NoError(t, err)
		l := res.Listings[0]
		assert.Equal(t, c.want, l.Price.String()+" "+l.Currency)
		assert.Nil(t, l.WasPrice, "a price for each piece is not a struck one")
		assert.Equal(t, "https://www.amazon."+c.market+"/dp/B1", l.URL)
		assert.Equal(t, c.market != "com", len(res.Warnings) == 1)
	}
}

func TestStock(t *testing.T) {
	for line, want := range map[string]goods.Availability{
		"Only 3 left in stock - order soon.":                                               goods.LimitedAvailability,
		"Currently unavailable. We don't know when or if this item will be back in stock.": goods.OutOfStock,
	} {
		p := store.Product(t,
			retailertest.Page(`<html><p id="productTitle">Mug</p><p id="availability">`+line+`</p><p class="a-offscreen">$5.00</p></html>`))
		assert.Equal(t, want, *p.Availability)
		assert.Nil(t, p.Price, "another product's price is not taken")
	}
}

func TestWalls(t *testing.T) {
	_, err := store.TrySearch(t, providertest.Answer(503, "text/html", `<html><title>Sorry! Something went wrong!</title></html>`))
	assert.Contains(t, []bowmark.Code{bowmark.CodeNoBrowser, bowmark.CodeBlocked}, bowmark.CodeOf(err))
	_, err = store.TrySearch(t,
		retailertest.Page(`<html><form action="/errors/validateCaptcha"><button>Continue shopping</button></form></html>`))
	assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err))
}
