// Package microcenter searches Micro Center and reads its product pages.
package microcenter

import (
	"cmp"
	"context"
	"regexp"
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

// Provider is Micro Center. Use providers.MicroCenter.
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

// Search returns a page of 24 listings from the ship-to-home catalogue.
func (Provider) Search(ctx context.Context, q Request) (*Result, error) { return store.Search(ctx, q) }

// GetProduct returns a product with its specifications and each branch's stock.
// With storeid=NNN in the URL, its availability is that of the branch.
func (Provider) GetProduct(ctx context.Context, req ProductRequest) (*ProductResult, error) {
	return store.GetProduct(ctx, req)
}

// Serves reports whether address is that of a page that GetProduct reads.
func (Provider) Serves(address string) bool { return store.Serves(address) }

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return store.Functions() }

const site = "https://www.microcenter.com"

var store = retailer.Define(retailer.Store{
	Name: "microcenter", Host: "www.microcenter.com",
	Unit: bowmark.Unit{
		Title:    "Micro Center",
		Summary:  "A US chain of computer stores. Much of its stock is sold only in its branches.",
		Evidence: "captures of 2026-08, taken through a browser; no results is experimental: no capture",
		Terms:    "No public API and no stated rate limit. Read the site's terms before you automate it.",
		Rung:     reach.RungCookies,
		Pace:     reach.Pace{Every: 2 * time.Second, Burst: 6, Concurrent: 2},
		Hosted:   true,
	},
	Keywords:     []string{"microcenter", "computer hardware", "electronics"},
	ProductPath:  regexp.MustCompile(`^/product/(\d+)`),
	ExampleQuery: "RTX 4070",
	ExampleURL:   site + "/product/698072/womier-s-k80-75-mechanical-keyboard-black-kanagawa",
	Search:       runSearch,
	Product:      runProduct,
})

func runSearch(ctx context.Context, call *bowmark.Call, q goods.Query) (*goods.Result, error) {
	address := site + "/search/search_results.aspx?" + retailer.Params("Ntt", q.Query, "page", q.Page)
	doc, err := kit.GetDOM(ctx, call, reach.Request{URL: address})
	if err != nil {
		return nil, err
	}
	// The grid beside this text would hold suggestions.
	if strings.Contains(kit.Text(doc), "did not match any products") {
		return &goods.Result{}, nil
	}
	_, total, _ := strings.Cut(kit.Text(doc.Find("p.status")), " of ")
	res := &goods.Result{Total: kit.Count(total)}
	for _, tile := range doc.Find("#productGrid li.product_wrapper").EachIter() {
		// Other elements have data-price too, and data-name lacks the brand.
		link := tile.Find(".pDescription a[data-id]").First()
		l := goods.Listing{
			ID: link.AttrOr("data-id", ""), Title: kit.Text(link), Brand: link.AttrOr("data-brand", ""),
			URL:          retailer.Link(site, link.AttrOr("href", "")),
			SKU:          strings.TrimSpace(strings.TrimPrefix(kit.Text(tile.Find("p.sku")), "SKU:")),
			Image:        tile.Find("img.SearchResultProductImage").AttrOr("src", ""),
			Availability: retailer.Stock(kit.Text(tile.Find(".stock"))),
		}
		l.Price, _ = kit.Price(link.AttrOr("data-price", ""), "USD")
		if stars, reviews, ok := strings.Cut(tile.Find(".stock [aria-label]").AttrOr("aria-label", ""), "stars"); ok {
			l.Rating, l.RatingCount = kit.Rating(stars, 5), kit.Count(reviews)
		}
		res.Listings = append(res.Listings, l)
	}
	if len(res.Listings) == 0 {
		return nil, fault.Changed("neither products nor word that there are none")
	}
	return res, nil
}

var branchName = regexp.MustCompile(`\bat (.+?) Store`)

func runProduct(ctx context.Context, call *bowmark.Call, ref retailer.Ref) (goods.Product, error) {
	page, err := kit.GetPage(ctx, call, reach.Request{URL: ref.URL.String()})
	if err != nil {
		return goods.Product{}, err
	}
	doc, err := page.DOM()
	if err != nil {
		return goods.Product{}, err
	}
	p := retailer.Product(page)
	if p.Price == nil {
		p.Price, _ = kit.Price(doc.Find("#pricing").AttrOr("content", ""), "USD")
	}
	// The markup may say "in stock" of another branch than the one on the page.
	line := kit.Text(doc.Find(".inventory"))
	p.Availability = cmp.Or(kit.Optional(retailer.Stock(line)), p.Availability)
	if m := branchName.FindStringSubmatch(line); m != nil {
		p.Location = m[1]
	}
	for _, b := range gjson.ParseBytes(page.JSONAfter("var inventory")).Array() {
		p.Branches = append(p.Branches,
			goods.Branch{ID: b.Get("storeNumber").String(), Name: b.Get("storeName").Str, InStock: b.Get("qoh").Int() > 0})
	}

	var group string
	for _, s := range doc.Find(".spec-head, .spec-body").EachIter() {
		if s.HasClass("spec-head") {
			group = kit.Text(s)
			continue
		}
		name := kit.Text(s.Children())
		value, _ := s.Children().Eq(1).Html() // may be a list of lines; it was parsed, so it renders
		p.Specs = retailer.AddSpec(p.Specs, group, name, kit.PlainText(value))
		if name == "UPC" {
			p.GTIN = kit.Line(value)
		}
	}
	return p, nil
}
