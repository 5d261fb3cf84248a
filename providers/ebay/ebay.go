// Package ebay searches eBay and reads its item pages.
package ebay

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/PuerkitoBio/goquery"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/retailer"
	"github.com/bowmark/bowmark/providers/rows/goods"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Provider is eBay. Use providers.EBay.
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

// Search returns a page of Buy It Now listings, without those that match fewer
// words. Auctions are not asked for, since a bid is not a price.
func (Provider) Search(ctx context.Context, q Request) (*Result, error) { return store.Search(ctx, q) }

// GetProduct returns what an item page's markup says.
func (Provider) GetProduct(ctx context.Context, req ProductRequest) (*ProductResult, error) {
	return store.GetProduct(ctx, req)
}

// Serves reports whether address is that of a page that GetProduct reads.
func (Provider) Serves(address string) bool { return store.Serves(address) }

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return store.Functions() }

const site = "https://www.ebay.com"

var store = retailer.Define(retailer.Store{
	Name: "ebay", Host: "www.ebay.com",
	Unit: bowmark.Unit{
		Title:    "eBay",
		Summary:  "A marketplace for new and used goods.",
		Evidence: "captures of 2026-03 and 2026-05 (search); item pages and no results are experimental: no capture",
		Terms:    "Its own API needs a key; these pages have no stated rate limit. Read the site's terms before you automate it.",
		Rung:     reach.RungCookies,
		Pace:     reach.Pace{Every: 2 * time.Second, Burst: 4, Concurrent: 2},
		Hosted:   true,
	},
	Keywords:     []string{"second hand", "used", "marketplace"},
	ProductPath:  regexp.MustCompile(`^/itm/(?:[^/]+/)?(\d+)`),
	ExampleQuery: "portable charger",
	ExampleURL:   site + "/itm/335251351456",
	Search:       runSearch,
	Product:      runProduct,
})

func request(address string) reach.Request {
	return reach.Request{URL: address, Judge: func(res *reach.Response) error {
		if strings.HasPrefix(res.URL.Path, "/splashui/") {
			return &reach.Wall{Vendor: "bespoke", Kind: reach.Challenge}
		}
		return nil
	}}
}

func runSearch(ctx context.Context, call *bowmark.Call, q goods.Query) (*goods.Result, error) {
	doc, err := kit.GetDOM(ctx, call, request(site+"/sch/i.html?LH_BIN=1&"+retailer.Params("_nkw", q.Query, "_pgn", q.Page)))
	if err != nil {
		return nil, err
	}
	res := &goods.Result{Total: kit.Count(kit.Text(doc.Find(".srp-controls__count-heading")))}
	if res.Total != nil && *res.Total == 0 {
		return res, nil
	}
	// Cards outside the list are dummies, and those after the divider look-alikes.
	const divider = "srp-river-answer--REWRITE_START"
	for _, card := range doc.Find("ul.srp-results").Find("li.s-card, li." + divider).EachIter() {
		if card.HasClass(divider) {
			return res, nil
		}
		res.Listings = append(res.Listings, listing(card))
	}
	if len(res.Listings) == 0 {
		return nil, fault.Changed("neither listings nor word that there are none")
	}
	return res, nil
}

var (
	// A subtitle may be the seller's slogan, so only eBay's own wording counts.
	saysNew  = regexp.MustCompile(`(?i)^(?:brand new|new|new \(other\)|new with(?:out)? (?:tags|box))(?: ·.*)?$`)
	shipping = regexp.MustCompile(`(?i)^(?:\+(.+)|free) (?:delivery|shipping)`)
)

func listing(card *goquery.Selection) goods.Listing {
	id := card.AttrOr("data-listingid", "")
	l := goods.Listing{
		ID: id, URL: site + "/itm/" + id, Title: kit.Text(card.Find(".s-card__title span.primary")), Condition: goods.Unknown,
		Image: card.Find("img.s-card__image").AttrOr("src", ""), Marketplace: true, Availability: goods.InStock,
	}
	prices := card.Find(".s-card__price")
	l.Price, l.Currency = kit.Price(kit.Text(prices), "USD")
	if kit.Text(prices.Eq(1)) == "to" {
		l.MaxPrice, _ = kit.Price(kit.Text(prices.Eq(2)), "USD")
	}
	l.WasPrice, _ = kit.Price(kit.Text(prices.First().Parent().Find(".strikethrough")), "USD")
	for _, subtitle := range card.Find(".s-card__subtitle").EachIter() {
		if text := kit.Text(subtitle); retailer.SaysUsed(text) || strings.HasPrefix(text, "Parts Only") {
			l.Condition = goods.Used
		} else if saysNew.MatchString(text) {
			l.Condition = goods.New
		}
	}
	for _, row := range card.Find(".s-card__attribute-row").EachIter() {
		if m := shipping.FindStringSubmatch(kit.Text(row)); m != nil {
			cost, _ := kit.Price(m[1], "USD")
			l.Shipping = cmp.Or(cost, new(bowmark.Amount))
		}
	}
	if strings.HasPrefix(kit.Text(card.Find(".s-card__caption")), "Sold ") {
		l.Sold, l.Availability = true, goods.OutOfStock
	}
	return l
}

func runProduct(ctx context.Context, call *bowmark.Call, ref retailer.Ref) (goods.Product, error) {
	page, err := kit.GetPage(ctx, call, request(ref.URL.String()))
	return retailer.Product(page), err
}
