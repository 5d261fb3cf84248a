// Package bhphoto searches B&H Photo and reads its product pages, from the state
// that each page embeds.
package bhphoto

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

// Provider is B&H Photo. Use providers.BHPhoto.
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

// Search returns a page of 28 listings.
func (Provider) Search(ctx context.Context, q Request) (*Result, error) { return store.Search(ctx, q) }

// GetProduct returns a product with its specifications.
func (Provider) GetProduct(ctx context.Context, req ProductRequest) (*ProductResult, error) {
	return store.GetProduct(ctx, req)
}

// Serves reports whether address is that of a page that GetProduct reads.
func (Provider) Serves(address string) bool { return store.Serves(address) }

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return store.Functions() }

const site = "https://www.bhphotovideo.com"

var store = retailer.Define(retailer.Store{
	Name: "bhphoto", Host: "www.bhphotovideo.com",
	Unit: bowmark.Unit{
		Title:    "B&H Photo",
		Summary:  "A US store for cameras, audio and computers.",
		Evidence: "captures of 2026-03 and 2026-08; no results rests on another client's report",
		Terms:    "Its terms of use forbid automated access.",
		Rung:     reach.RungBrowser,
		Pace:     reach.Pace{Every: 3 * time.Second, Burst: 6, Concurrent: 1},
		Hosted:   true,
	},
	Keywords:     []string{"B&H", "B and H", "camera", "lens", "video", "electronics"},
	ProductPath:  regexp.MustCompile(`^/c/product/(\d+)-\w+`),
	ExampleQuery: "RTX 4070",
	ExampleURL:   site + "/c/product/1769090-REG/canon_6052c012_eos_r100_mirrorless_camera.html",
	Search:       runSearch,
	Product:      runProduct,
})

// state returns the first of paths that one of the page's state elements has.
func state(page kit.Page, paths ...string) gjson.Result {
	for _, text := range page.Attrs("div", "data-data") {
		for _, path := range paths {
			if v := gjson.Get(text, path); v.IsObject() && gjson.Valid(text) {
				return v
			}
		}
	}
	return gjson.Result{}
}

func runSearch(ctx context.Context, call *bowmark.Call, q goods.Query) (*goods.Result, error) {
	page, err := kit.GetPage(ctx, call, reach.Request{URL: site + "/c/search?" + retailer.Params("q", q.Query, "pn", q.Page)})
	if err != nil {
		return nil, err
	}
	data := state(page, "ListingStore.state.response.data", "ListingStore.response.data")
	kind := data.Get("responseInfo.type").Str
	if kind == "NO_RESULTS_SEARCH" {
		return &goods.Result{}, nil
	}
	if !data.Get("items").IsArray() {
		return nil, fault.Changed("no list of items")
	}
	res := &goods.Result{Total: kit.Count(data.Get("count").Raw)}
	for _, item := range data.Get("items").Array() {
		res.Listings = append(res.Listings, listing(item))
	}
	if kind == "PARTIAL_SEARCH" { // rows that have only some of the words
		res.Total = nil
		res.Listings = slices.DeleteFunc(res.Listings, func(l goods.Listing) bool { return !retailer.HasWords(l.Title+" "+l.MPN, q.Query) })
	}
	return res, nil
}

func listing(item gjson.Result) goods.Listing {
	l := goods.Listing{
		ID: item.Get("itemKey.skuNo").String(), Title: item.Get("core.shortDescription").Str,
		URL: retailer.Link(site, item.Get("core.detailsUrl").Str),
		SKU: item.Get("core.itemCode").Str, MPN: item.Get("core.manufacturerCatalogNumber").Str, Brand: item.Get("brand.name").Str,
		Image:  item.Get("mainImage.default.url").Str,
		Rating: kit.Rating(item.Get("reviewsStats.reviewRating").String(), 5), RatingCount: kit.Count(item.Get("reviewsStats.reviewCount").Raw),
	}
	if p := item.Get("priceInfo"); p.Get("showPrice").Type != gjson.False && !p.Get("isMapItem").Bool() &&
		!p.Get("hidePriceAndCartSection").Bool() {
		l.Price, l.WasPrice = kit.Amount(p.Get("price").String(), "USD"), kit.Amount(p.Get("strikethroughPrice").String(), "USD")
	}
	if c := item.Get("conditionFlags"); c.Get("isUsed").Bool() || c.Get("isOpenBox").Bool() || c.Get("isRefurbished").Bool() {
		l.Condition = goods.Used
	}
	// The message is false on rows that are in stock.
	switch item.Get("stockInfo.status").Str {
	case "":
	case "IN_STOCK":
		l.Availability = goods.InStock
	case "NO_LONGER_AVAILABLE":
		l.Availability = goods.Discontinued
	default:
		l.Availability = cmp.Or(retailer.Stock(item.Get("stockInfo.statusMessage").Str), goods.OutOfStock)
	}
	return l
}

func runProduct(ctx context.Context, call *bowmark.Call, ref retailer.Ref) (goods.Product, error) {
	page, err := kit.GetPage(ctx, call, reach.Request{URL: ref.URL.String()})
	if err != nil {
		return goods.Product{}, err
	}
	p := retailer.Product(page)
	for _, entry := range state(page, "ServerStateStore.state.entries").Get("@values").Array() {
		if entry.Get("query.itemKeys.#").Int() != 1 {
			continue
		}
		if item := entry.Get("data.0"); item.Get("core").IsObject() {
			p = retailer.Overlay(p, listing(item))
			p.Specs = specs(item.Get("specifications.items").Array())
			return p, nil
		}
		if strings.Contains(entry.Raw, `"replacementInfo"`) {
			return p, fault.New(fault.NotFound, "the product is discontinued, and its page shows a replacement; search for that")
		}
	}
	return p, nil
}

// specs lists the specifications of each part: a kit has several.
func specs(parts []gjson.Result) (all []goods.Spec) {
	for _, part := range parts {
		for _, group := range part.Get("groups").Array() {
			name := group.Get("name").Str
			if len(parts) > 1 {
				name = part.Get("shortDescription").Str + ": " + name
			}
			for _, s := range group.Get("specs").Array() {
				all = retailer.AddSpec(all, name, s.Get("name").Str, kit.PlainText(s.Get("value").Str))
			}
		}
	}
	return all
}
