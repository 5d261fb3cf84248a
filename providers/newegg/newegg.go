// Package newegg searches Newegg and reads its product pages, from the state that
// each page embeds.
package newegg

import (
	"cmp"
	"context"
	"path"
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

// Provider is Newegg. Use providers.Newegg.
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

// Search returns a page of about 36 listings, without combos.
func (Provider) Search(ctx context.Context, q Request) (*Result, error) { return store.Search(ctx, q) }

// GetProduct returns a product with its specifications.
func (Provider) GetProduct(ctx context.Context, req ProductRequest) (*ProductResult, error) {
	return store.GetProduct(ctx, req)
}

// Serves reports whether address is that of a page that GetProduct reads.
func (Provider) Serves(address string) bool { return store.Serves(address) }

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return store.Functions() }

const site = "https://www.newegg.com"

var store = retailer.Define(retailer.Store{
	Name: "newegg", Host: "www.newegg.com",
	Unit: bowmark.Unit{
		Title:    "Newegg",
		Summary:  "A US store and marketplace for computer parts.",
		Evidence: "captures of 2026-03 (category listings, products); keyword searches and no results rest on other clients' reports",
		Terms:    "No public API and no stated rate limit. Read the site's terms before you automate it.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: 2 * time.Second, Burst: 6, Concurrent: 2},
		Hosted:   true,
	},
	Keywords:     []string{"computer hardware", "electronics"},
	ProductPath:  regexp.MustCompile(`/p/([0-9A-Z][0-9A-Za-z-]{5,})/?$`),
	ExampleQuery: "RTX 4070",
	ExampleURL:   site + "/p/N82E16814932611",
	Search:       runSearch,
	Product:      runProduct,
})

// state fetches a page and returns what it embeds. Without that it is no answer.
func state(ctx context.Context, call *bowmark.Call, address string) (gjson.Result, kit.Page, error) {
	page, err := kit.GetPage(ctx, call, reach.Request{URL: address, Judge: func(res *reach.Response) error {
		if strings.HasPrefix(res.URL.Path, "/areyouahuman") {
			return &reach.Wall{Vendor: "bespoke", Kind: reach.Challenge}
		}
		return nil
	}})
	if err != nil {
		return gjson.Result{}, nil, err
	}
	raw := page.JSONAfter("window.__initialState__")
	if raw == nil {
		return gjson.Result{}, nil, fault.Changed("no embedded state")
	}
	return gjson.ParseBytes(raw), page, nil
}

var barcode = regexp.MustCompile(`^\d{10,}$`)

func runSearch(ctx context.Context, call *bowmark.Call, q goods.Query) (*goods.Result, error) {
	if barcode.MatchString(q.Query) {
		return nil, fault.New(fault.Unsupported, "Newegg cannot search for a barcode; use the name or the model number")
	}
	s, _, err := state(ctx, call, site+"/p/pl?"+retailer.Params("d", q.Query, "page", q.Page))
	if err != nil {
		return nil, err
	}
	rows := s.Get("Products")
	res := &goods.Result{Total: kit.Count(s.Get("TotalItemCount").Raw)}
	switch {
	case rows.IsArray():
	case s.Get("ItemDetail").IsObject(): // a search for a model number may lead to its page
		res.Listings = []goods.Listing{listing(s.Get("ItemDetail"))}
		return res, nil
	case s.Get("ProductDeals").Exists():
		return nil, fault.New(fault.Unsupported,
			"Newegg answered with a department's front page, which has only promotions; make the query more specific")
	case s.Get("TotalItemCount").Int() > 0:
		return nil, fault.Changed("a count of results, but no list of them")
	}
	for _, p := range rows.Array() {
		if cell := p.Get("ItemCell"); cell.IsObject() && !p.Get("IsCombo").Bool() {
			l := listing(cell)
			l.Sponsored = p.Get("SponsoredMsg").String() != ""
			res.Listings = append(res.Listings, l)
		}
	}
	return res, nil
}

var ownItem = regexp.MustCompile(`^\d\d-\d{3}-\d{3}$`)

func listing(cell gjson.Result) goods.Listing {
	id := cmp.Or(cell.Get("ParentItem").Str, cell.Get("Item").Str)
	if ownItem.MatchString(id) {
		id = "N82E168" + strings.ReplaceAll(id, "-", "")
	}
	l := goods.Listing{
		ID: id, SKU: id, Title: kit.Line(cell.Get("Description.Title").Str), Brand: cell.Get("ItemManufactory.Manufactory").Str,
		MPN:    cell.Get("Model").Str,
		URL:    site + path.Join("/", cell.Get("Description.UrlKeywords").Str, "p", id),
		Seller: cell.Get("Seller.SellerName").Str, Availability: goods.OutOfStock,
		Rating: kit.Rating(cell.Get("Review.RatingOneDecimal").String(), 5), RatingCount: kit.Count(cell.Get("Review.HumanRating").Raw),
		WasPrice: kit.Amount(cell.Get("UnitCost").String(), "USD"), Shipping: kit.Amount(cell.Get("ShippingCharge").String(), "USD"),
	}
	l.Marketplace = l.Seller != ""
	// FinalPrice is not used: on some rows it includes shipping.
	l.Price = l.WasPrice
	if rebate := kit.Amount(cell.Get("InstantRebateAmount").String(), "USD"); rebate != nil && l.Price != nil {
		l.Price = new(l.Price.Add(rebate.Mul(-1)))
	}
	if l.Shipping != nil && *l.Shipping == bowmark.NewAmount(1, 2) { // how it writes "free"
		l.Shipping = new(bowmark.Amount)
	}
	if cell.Get("Instock").Bool() {
		l.Availability = goods.InStock
	}
	if cell.Get("Feature.IsOpenBoxed").Bool() || cell.Get("Feature.IsRefurbished").Bool() {
		l.Condition = goods.Used
	}
	if all := images(cell); len(all) > 0 {
		l.Image = all[0]
	}
	return l
}

func images(cell gjson.Result) (all []string) {
	pattern := cell.Get("Image.ImagePathPattern.#(Size>=600)")
	if !pattern.Exists() {
		pattern = cell.Get("Image.ImagePathPattern.@reverse.0")
	}
	for name := range strings.SplitSeq(cell.Get("NewImage.ImageNameList").Str, ",") {
		if name != "" && pattern.Exists() {
			all = append(all, strings.NewReplacer("{Size}", pattern.Get("Size").Raw, "{ImageName}", name).Replace(pattern.Get("PathPattern").Str))
		}
	}
	return all
}

func runProduct(ctx context.Context, call *bowmark.Call, ref retailer.Ref) (goods.Product, error) {
	s, page, err := state(ctx, call, ref.URL.String())
	if err != nil {
		return goods.Product{}, err
	}
	// The rest of the state holds other products, with their prices.
	item := s.Get("ItemDetail")
	p := retailer.Overlay(retailer.Product(page), listing(item))
	p.GTIN = cmp.Or(item.Get("UPCCode").Str, p.GTIN)
	if all := images(item); all != nil {
		p.Images = all
	}
	if !item.IsObject() {
		return p, fault.Changed("no item in the embedded state")
	}
	doc, err := page.DOM()
	if err != nil {
		return p, err
	}
	for _, table := range doc.Find("table.table-horizontal").EachIter() {
		for _, row := range table.Find("tr").EachIter() {
			p.Specs = retailer.AddSpec(p.Specs, kit.Text(table.Find("caption")), kit.Text(row.Find("th")), kit.Text(row.Find("td")))
		}
	}
	return p, nil
}
