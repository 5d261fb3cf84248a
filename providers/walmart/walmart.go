// Package walmart searches Walmart and reads its product pages, from the data that
// each page embeds.
package walmart

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/retailer"
	"github.com/bowmark/bowmark/providers/rows/goods"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Provider is Walmart. Use providers.Walmart.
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

// Search returns a page of listings, each once, with the adverts marked.
func (Provider) Search(ctx context.Context, q Request) (*Result, error) { return store.Search(ctx, q) }

// GetProduct returns a product, priced for the branch that Walmart picks.
func (Provider) GetProduct(ctx context.Context, req ProductRequest) (*ProductResult, error) {
	return store.GetProduct(ctx, req)
}

// Serves reports whether address is that of a page that GetProduct reads.
func (Provider) Serves(address string) bool { return store.Serves(address) }

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return store.Functions() }

const (
	site     = "https://www.walmart.com"
	lastPage = 25
)

var store = retailer.Define(retailer.Store{
	Name: "walmart", Host: "www.walmart.com",
	Unit: bowmark.Unit{
		Title:    "Walmart",
		Summary:  "A US superstore and marketplace. Its bot wall often refuses even a browser.",
		Evidence: "captures of 2026-03 (product) and 2025-08 (search rows, without their page); no results is experimental: no capture",
		Terms:    "No public API and no stated rate limit. Read the site's terms before you automate it.",
		Rung:     reach.RungBrowser,
		Pace:     reach.Pace{Every: 3 * time.Second, Burst: 3, Concurrent: 1},
		Hosted:   true,
	},
	Keywords:     []string{"superstore", "groceries", "household"},
	ProductPath:  regexp.MustCompile(`^/ip/(?:[^/]+/)?(\d+)/?$`),
	ExampleQuery: "portable charger",
	ExampleURL:   site + "/ip/562225800",
	Search:       runSearch,
	Product:      runProduct,
})

func data(ctx context.Context, call *bowmark.Call, address string) (gjson.Result, error) {
	page, err := kit.GetPage(ctx, call, reach.Request{URL: address})
	if err != nil {
		return gjson.Result{}, err
	}
	raw := page.ScriptJSON("id", "__NEXT_DATA__")
	if raw == nil {
		return gjson.Result{}, fault.Changed("no embedded data")
	}
	return gjson.GetBytes(raw, "props.pageProps.initialData"), nil
}

func runSearch(ctx context.Context, call *bowmark.Call, q goods.Query) (*goods.Result, error) {
	if q.Page > lastPage {
		return nil, fault.Argument("page", "Walmart serves only %d pages; narrow the query", lastPage)
	}
	d, err := data(ctx, call, site+"/search?"+retailer.Params("q", q.Query, "page", q.Page))
	if err != nil {
		return nil, err
	}
	stacks := d.Get("searchResult.itemStacks")
	if !stacks.IsArray() {
		return nil, fault.Changed("no search results")
	}
	res := &goods.Result{Total: kit.Count(stacks.Get("0.count").Raw)}
	for _, item := range stacks.Get("0.items").Array() {
		if item.Get("__typename").Str != "Product" {
			continue
		}
		l := listing(item)
		switch i := slices.IndexFunc(res.Listings, func(seen goods.Listing) bool { return seen.ID == l.ID }); {
		case i < 0:
			res.Listings = append(res.Listings, l)
		case !l.Sponsored: // it is a true result as well as an advert
			res.Listings[i].Sponsored = false
		}
	}
	if len(res.Listings) == 0 && q.Page == 1 && stacks.Get("0.count").Int() > 0 {
		return nil, fault.Changed("a count of results, but no products")
	}
	return res, nil
}

// listing reads a search's row, or what a product has in common with one.
func listing(item gjson.Result) goods.Listing {
	l := goods.Listing{
		ID: item.Get("usItemId").Str, SKU: item.Get("usItemId").Str, Title: item.Get("name").Str, Brand: item.Get("brand").Str,
		MPN: item.Get("model").Str,
		URL: retailer.Link(site, item.Get("canonicalUrl").Str), Image: item.Get("imageInfo.thumbnailUrl").Str,
		Price:        cmp.Or(kit.Amount(item.Get("priceInfo.currentPrice.price").String(), "USD"), kit.Amount(item.Get("price").String(), "USD")),
		Availability: retailer.Availability(cmp.Or(item.Get("availabilityStatus").Str, item.Get("availabilityStatusV2.value").Str)),
		Rating:       kit.Rating(item.Get("averageRating").String(), 5), RatingCount: kit.Count(item.Get("numberOfReviews").Raw),
		Sponsored: item.Get("isSponsoredFlag").Bool(),
	}
	l.WasPrice, _ = kit.Price(item.Get("priceInfo.wasPrice").Str, "USD")
	if seller := strings.TrimSpace(item.Get("sellerName").Str); seller != "" && seller != "Walmart.com" {
		l.Seller, l.Marketplace = seller, true
	}
	if item.Get("isPreowned").Bool() {
		l.Condition = goods.Used
	}
	return l
}

func runProduct(ctx context.Context, call *bowmark.Call, ref retailer.Ref) (goods.Product, error) {
	d, err := data(ctx, call, ref.URL.String())
	if err != nil {
		return goods.Product{}, err
	}
	item := d.Get("data.product")
	p := goods.Product{
		GTIN: item.Get("upc").Str, Currency: item.Get("priceInfo.currentPrice.currencyUnit").Str, Location: item.Get("location.city").Str,
		Description: kit.Optional(kit.PlainText(item.Get("shortDescription").Str)),
	}
	for _, image := range item.Get("imageInfo.allImages.#.url").Array() {
		p.Images = append(p.Images, image.Str)
	}
	for _, s := range d.Get("data.idml.specifications").Array() {
		p.Specs = retailer.AddSpec(p.Specs, "", s.Get("name").Str, s.Get("value").Str)
	}
	return retailer.Overlay(p, listing(item)), nil
}
