// Package amazon searches Amazon and reads its product pages.
package amazon

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/PuerkitoBio/goquery"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/sitekit/offer"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/retailer"
	"github.com/bowmark/bowmark/providers/rows/goods"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Provider is Amazon. Use providers.Amazon.
type Provider struct{}

type (
	// Request is a search.
	Request = goods.Query
	// Result is the store's listings.
	Result = goods.Result
	// ProductRequest names a product's page.
	ProductRequest = goods.ProductRequest
	// ProductResult is that product.
	ProductResult = goods.ProductResult
)

// Search returns a page of listings, with the adverts marked. Amazon does not say
// whether they are in stock, and may price them in the visitor's own currency.
func (Provider) Search(ctx context.Context, q Request) (*Result, error) { return store.Search(ctx, q) }

// GetProduct returns a product with its stock and specifications.
func (Provider) GetProduct(ctx context.Context, req ProductRequest) (*ProductResult, error) {
	return store.GetProduct(ctx, req)
}

// Serves reports whether address is that of a page that GetProduct reads.
func (Provider) Serves(address string) bool { return store.Serves(address) }

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return store.Functions() }

// currencies has what "$" or a bare number means in each market.
var currencies = map[string]string{
	"com": "USD", "in": "INR", "com.br": "BRL", "ca": "CAD", "co.uk": "GBP", "de": "EUR", "fr": "EUR", "com.mx": "MXN",
}

// Currency returns the currency of a market such as "co.uk", or "" for one that
// the provider does not know.
func Currency(market string) string { return currencies[market] }

var store = retailer.Define(retailer.Store{
	Name: "amazon", Host: "www.amazon.com",
	Markets: []string{"in", "com.br", "ca", "co.uk", "de", "fr", "com.mx"},
	Unit: bowmark.Unit{
		Title:    "Amazon",
		Summary:  "A general store and marketplace.",
		Evidence: "captures of 2026-08 from amazon.com, taken through a browser; other markets and no results are experimental: no capture",
		Terms:    "Its own API needs a key; these pages have no stated rate limit. Read the site's terms before you automate it.",
		Rung:     reach.RungBrowser,
		Pace:     reach.Pace{Every: 3 * time.Second, Burst: 3, Concurrent: 1},
		Hosted:   true,
	},
	Keywords:     []string{"asin", "marketplace"},
	ProductPath:  regexp.MustCompile(`/(?:dp|gp/product|gp/aw/d)/([0-9A-Z]{10})\b`),
	ExampleQuery: "portable charger",
	ExampleURL:   "https://www.amazon.com/dp/B0DR8G428S",
	Search:       runSearch,
	Product:      runProduct,
})

func origin(market string) string { return "https://www.amazon." + market }

func get(ctx context.Context, call *bowmark.Call, market, path string) (*goquery.Selection, error) {
	if market != "com" {
		call.Warn(bowmark.CodeCaveat,
			"amazon.%s is read as amazon.com is, which is experimental; condition is understood only in English", market)
	}
	return kit.GetDOM(ctx, call, reach.Request{URL: origin(market) + path, Judge: func(res *reach.Response) error {
		// This is its refusal, not an outage: to ask again the same way is useless.
		if res.Status == http.StatusServiceUnavailable && kit.Page(res.Body).Has("Sorry! Something went wrong") {
			return &reach.Wall{Vendor: "amazon", Kind: reach.Challenge}
		}
		return nil
	}})
}

func runSearch(ctx context.Context, call *bowmark.Call, q goods.Query) (*goods.Result, error) {
	doc, err := get(ctx, call, q.Market, "/s?"+retailer.Params("k", q.Query, "page", q.Page))
	if err != nil {
		return nil, err
	}
	res := &goods.Result{}
	// Tiles beside this text would be suggestions.
	if strings.Contains(kit.Text(doc), "No results for") {
		return res, nil
	}
	for _, tile := range doc.Find(`div[data-component-type="s-search-result"]`).EachIter() {
		asin := tile.AttrOr("data-asin", "")
		l := goods.Listing{
			ID: asin, SKU: asin, URL: origin(q.Market) + "/dp/" + asin, Title: kit.Text(tile.Find(`[data-cy="title-recipe"] a h2`)),
			Sponsored: tile.HasClass("AdHolder"), Image: tile.Find("img.s-image").AttrOr("src", ""),
			Rating:      kit.Rating(kit.Text(tile.Find(".a-icon-alt")), 5),
			RatingCount: kit.Count(tile.Find(`a[aria-label$="ratings"], a[aria-label$="rating"]`).AttrOr("aria-label", "")),
		}
		l.Price, l.Currency = money(tile.Find(".a-price:not(.a-text-price) .a-offscreen"), q.Market)
		// A price for each ounce or piece has the same class, but is not struck.
		l.WasPrice, _ = money(tile.Find(".a-text-price[data-a-strike] .a-offscreen"), q.Market)
		res.Listings = append(res.Listings, l)
	}
	if len(res.Listings) == 0 {
		return nil, fault.Changed("neither results nor word that there are none")
	}
	return res, nil
}

func money(s *goquery.Selection, market string) (*bowmark.Amount, string) {
	amount, currency := kit.Price(kit.Text(s), Currency(market))
	return amount, cmp.Or(currency, Currency(market))
}

var byline = regexp.MustCompile(`^(?:Visit the (.+) Store|Brand: (.+))$`)

func runProduct(ctx context.Context, call *bowmark.Call, ref retailer.Ref) (goods.Product, error) {
	doc, err := get(ctx, call, ref.Market, "/dp/"+ref.ID)
	if err != nil {
		return goods.Product{}, err
	}
	asin := doc.Find("input#ASIN").AttrOr("value", ref.ID)
	if asin != ref.ID {
		call.Warn(bowmark.CodeCaveat, "the page for %s shows %s, which may be another size or colour", ref.ID, asin)
	}
	stock := kit.Text(doc.Find("#availability"))
	sentence, _, _ := strings.Cut(stock, ". ")
	p := goods.Product{
		Title: kit.Text(doc.Find("#productTitle")), SKU: &asin, URL: origin(ref.Market) + "/dp/" + asin,
		Availability: kit.Optional(cmp.Or(retailer.Stock(stock), offer.Notice(sentence))),
		Rating:       kit.Rating(kit.Text(doc.Find("#averageCustomerReviews .a-icon-alt")), 5),
		RatingCount:  kit.Count(kit.Text(doc.Find("#acrCustomerReviewText"))),
		Description:  kit.Optional(kit.Text(doc.Find("#feature-bullets ul, #productDescription"))),
	}
	// The page has scores of other prices.
	p.Price, p.Currency = money(doc.Find("#corePrice_feature_div .a-offscreen, #priceblock_ourprice"), ref.Market)
	if m := byline.FindStringSubmatch(kit.Text(doc.Find("#bylineInfo"))); m != nil {
		p.Brand = new(m[1] + m[2])
	}
	if image, ok := doc.Find("#landingImage").Attr("src"); ok {
		p.Images = []string{image}
	}
	for _, row := range doc.Find("#productOverview_feature_div tr, table.a-keyvalue tr").EachIter() {
		cells := row.Children()
		name := kit.Text(cells)
		if cells.Length() == 2 && !slices.ContainsFunc(p.Specs, func(s goods.Spec) bool { return s.Name == name }) {
			p.Specs = retailer.AddSpec(p.Specs, "", name, kit.Text(cells.Eq(1)))
		}
	}
	return p, nil
}
