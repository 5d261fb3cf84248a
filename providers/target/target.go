// Package target searches Target and reads its products, through the JSON API of
// its own pages.
package target

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"strconv"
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

// Provider is Target. Use providers.Target.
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

// Search returns a page of 24 listings. Target does not say whether they are in stock.
func (Provider) Search(ctx context.Context, q Request) (*Result, error) { return store.Search(ctx, q) }

// GetProduct returns a product with its specifications, but not its stock.
func (Provider) GetProduct(ctx context.Context, req ProductRequest) (*ProductResult, error) {
	return store.GetProduct(ctx, req)
}

// Serves reports whether address is that of a page that GetProduct reads.
func (Provider) Serves(address string) bool { return store.Serves(address) }

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return store.Functions() }

const (
	site = "https://www.target.com"
	api  = "https://redsky.target.com/redsky_aggregations/v1/web/"
	// branch is the one whose prices are asked for.
	branch   = "3991"
	pageSize = 24
)

var store = retailer.Define(retailer.Store{
	Name: "target", Host: "www.target.com",
	Unit: bowmark.Unit{
		Title:    "Target",
		Summary:  "A US department store. Prices are those of its branch " + branch + ".",
		Evidence: "captures of 2026-08; its key was captured on a product page of 2026-03, and is read from the front page",
		Terms:    "The API is that of the site's own pages, with no stated rate limit. A block can last for hours.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: 2 * time.Second, Burst: 4, Concurrent: 2},
		Hosted:   true,
	},
	Keywords:     []string{"department store", "household", "toys"},
	ProductPath:  regexp.MustCompile(`/A-(\d+)`),
	ExampleQuery: "portable charger",
	ExampleURL:   site + "/p/-/A-91803751",
	Search:       runSearch,
	Product:      runProduct,
})

// The page has other keys of this shape, and escapes the quotes around this one.
var keyInPage = regexp.MustCompile(`defaultServicesApiKey\\*"\s*:\s*\\*"([0-9a-f]{40})`)

// ask reads the key that the site gives every visitor, which changes now and
// then, from the page at address, and returns the data of one call with it.
func ask(ctx context.Context, call *bowmark.Call, address, name string, q url.Values) (gjson.Result, error) {
	page, err := call.Do(ctx, reach.Request{URL: address, Header: kit.ChromeHeader()})
	if err != nil {
		return gjson.Result{}, err
	}
	key := keyInPage.FindSubmatch(page.Body)
	if key == nil {
		return gjson.Result{}, fault.Changed("no API key in the page")
	}
	q.Set("key", string(key[1]))
	q.Set("channel", "WEB")
	q.Set("pricing_store_id", branch)
	header := kit.ChromeHeader()
	header.Set("Origin", site)
	header.Set("Referer", site+"/")
	var answer struct{ Data json.RawMessage }
	err = kit.GetJSON(ctx, call, reach.Request{URL: api + name + "?" + q.Encode(), Header: header}, &answer)
	return gjson.ParseBytes(answer.Data), err
}

func runSearch(ctx context.Context, call *bowmark.Call, q goods.Query) (*goods.Result, error) {
	data, err := ask(ctx, call, site+"/", "plp_search_v2", url.Values{
		"keyword": {q.Query}, "page": {"/s/" + q.Query}, "count": {strconv.Itoa(pageSize)}, "offset": {strconv.Itoa((q.Page - 1) * pageSize)},
		"store_ids": {branch}, "platform": {"desktop"}, "default_purchasability_filter": {"true"},
		// Any will do. One made from the query keeps a recording replayable.
		"visitor_id": {fmt.Sprintf("%.16X", sha256.Sum256([]byte(q.Query)))},
	})
	if fault.CodeOf(err) == fault.NotFound {
		return nil, fault.Changed("its search answered 404, as it does when its key is refused")
	}
	if err != nil {
		return nil, err
	}
	found := data.Get("search")
	total := found.Get("search_response.metadata.total_results")
	if !found.IsObject() || (!found.Get("products").IsArray() && total.Int() > int64((q.Page-1)*pageSize)) {
		return nil, fault.Changed("no search results")
	}
	res := &goods.Result{Total: kit.Count(total.Raw)}
	for _, p := range found.Get("products").Array() {
		res.Listings = append(res.Listings, listing(p))
	}
	return res, nil
}

func listing(p gjson.Result) goods.Listing {
	rating := p.Get("ratings_and_reviews.statistics.rating")
	if rating.Get("count").Int() == 0 && p.Get("parent").IsObject() { // a variant is rated with its family
		rating = p.Get("parent.ratings_and_reviews.statistics.rating")
	}
	item := p.Get("item")
	return goods.Listing{
		ID: p.Get("tcin").Str, SKU: p.Get("tcin").Str, Title: html.UnescapeString(item.Get("product_description.title").Str),
		URL: item.Get("enrichment.buy_url").Str, Brand: html.UnescapeString(item.Get("primary_brand.name").Str),
		Image: item.Get("enrichment.image_info.primary_image.url").Str, Marketplace: item.Get("fulfillment.is_marketplace").Bool(),
		Price: kit.Amount(p.Get("price.current_retail").String(), "USD"), WasPrice: kit.Amount(p.Get("price.reg_retail").String(), "USD"),
		Rating: kit.Rating(rating.Get("average").String(), 5), RatingCount: kit.Count(rating.Get("count").Raw),
	}
}

func runProduct(ctx context.Context, call *bowmark.Call, ref retailer.Ref) (goods.Product, error) {
	data, err := ask(ctx, call, ref.URL.String(), "pdp_client_v1", url.Values{
		"tcin": {ref.ID}, "is_bot": {"false"}, "store_id": {branch}, "page": {"/p/A-" + ref.ID},
	})
	if err != nil {
		return goods.Product{}, err
	}
	item := data.Get("product.item")
	p := retailer.Overlay(goods.Product{
		GTIN:        item.Get("primary_barcode").Str,
		Description: kit.Optional(kit.PlainText(item.Get("product_description.downstream_description").Str)),
	}, listing(data.Get("product")))
	for _, bullet := range item.Get("product_description.bullet_descriptions").Array() {
		name, value, _ := strings.Cut(kit.Line(bullet.Str), ":")
		p.Specs = retailer.AddSpec(p.Specs, "", name, strings.TrimSpace(value))
	}
	return p, nil
}
