package shopify

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/price"
	"github.com/bowmark/bowmark/internal/sitekit/storefront"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/shop"
	"github.com/bowmark/bowmark/reach/fault"
)

func search(ctx context.Context, call *bowmark.Call, req shop.SearchRequest) ([]shop.Product, error) {
	q := url.Values{"q": {req.Query}, "resources[type]": {"product"}, "resources[limit]": {"10"}}
	if req.InStockOnly {
		q.Set("resources[options][unavailable_products]", "hide")
	}
	var a struct {
		Resources struct{ Results struct{ Products []product } }
	}
	res, err := get(ctx, call, req.Shop+"/search/suggest.json?"+q.Encode(), &a)
	if res != nil && res.Status == http.StatusExpectationFailed {
		return searchCatalogue(ctx, call, req)
	} else if err != nil {
		return nil, standard(err)
	}
	rows, err := rowsOf(a.Resources.Results.Products, req.Shop)
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(p shop.Product) bool { return !passes(p, req) })
	rows = rows[:min(len(rows), req.Limit)]
	addVariants(ctx, call, req.Shop, rows)
	return rows, finish(ctx, call, req.Shop, rows, true)
}

// passes applies a search's filters.
func passes(p shop.Product, req shop.SearchRequest) bool {
	stocked := p.InStock || slices.ContainsFunc(p.Variants, func(v shop.Variant) bool { return v.Available })
	return (stocked || !req.InStockOnly) && (req.ProductType == "" || strings.EqualFold(p.ProductType, req.ProductType))
}

const (
	maxPage = 250
	// searchedPages bounds the pages of the catalogue that one search reads.
	searchedPages = 4
)

// searchCatalogue is for a shop in a language that Shopify's own search refuses, with
// status 417. Some of those put no spaces between words, so part of a word matches.
func searchCatalogue(ctx context.Context, call *bowmark.Call, req shop.SearchRequest) ([]shop.Product, error) {
	call.Warn(bowmark.CodeCaveat,
		"Shopify has no search in this shop's language, so the catalogue's titles, types, brands and tags were matched")
	words := strings.Fields(strings.ToLower(req.Query))
	var found []shop.Product
	for number, more := 1, true; more && len(found) < req.Limit; number++ {
		if number > searchedPages {
			call.Warn(bowmark.CodeIncomplete, "only the first %d products were looked at; listProducts has the rest", searchedPages*maxPage)
			break
		}
		var a struct{ Products []product }
		if _, err := get(ctx, call, fmt.Sprintf("%s/products.json?limit=%d&page=%d", req.Shop, maxPage, number), &a); err != nil {
			return nil, standard(err)
		}
		rows, err := rowsOf(a.Products, req.Shop)
		if err != nil {
			return nil, err
		}
		more = len(rows) == maxPage
		for _, p := range rows {
			about := strings.ToLower(strings.Join(append([]string{p.Title, p.ProductType, p.Vendor}, p.Tags...), " "))
			if len(found) < req.Limit && passes(p, req) && !slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(about, w) }) {
				found = append(found, p)
			}
		}
	}
	return found, finish(ctx, call, req.Shop, found, false)
}

// addVariants replaces each suggestion, which has none, by its whole product.
func addVariants(ctx context.Context, call *bowmark.Call, base string, rows []shop.Product) {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(4)
	for i := range rows {
		g.Go(func() error {
			whole, err := fetchProduct(ctx, call, base, rows[i].Handle)
			if err == nil {
				rows[i] = whole
			}
			if code := fault.CodeOf(err); code == fault.RateLimited || code == fault.Blocked {
				return err // more requests would only prolong it
			}
			return nil
		})
	}
	why := "their pages could not be read"
	if err := g.Wait(); err != nil {
		why = fault.From(err).Message
	}
	var bare []string
	for _, p := range rows {
		if len(p.Variants) == 0 {
			bare = append(bare, p.Handle)
		}
	}
	if bare != nil {
		call.Warn(bowmark.CodeIncomplete, "no variants for %s: %s", strings.Join(bare, ", "), why)
	}
}

func getProduct(ctx context.Context, call *bowmark.Call, ref storefront.Ref) (*shop.Product, error) {
	p, err := fetchProduct(ctx, call, ref.Base, ref.Handle)
	if err != nil {
		return nil, err
	}
	rows := []shop.Product{p}
	return &rows[0], finish(ctx, call, ref.Base, rows, true)
}

func fetchProduct(ctx context.Context, call *bowmark.Call, base, handle string) (shop.Product, error) {
	var p product
	if _, err := get(ctx, call, productURL(base, handle)+".js", &p); err != nil {
		return shop.Product{}, err
	}
	if len(p.Variants) == 0 {
		return shop.Product{}, fault.Changed("a product without variants")
	}
	return p.row(base)
}

func productURL(base, handle string) string { return base + "/products/" + url.PathEscape(handle) }

// ceiling is how far Shopify lets a catalogue be paged.
const ceiling = 25000

func list(ctx context.Context, call *bowmark.Call, req shop.ListRequest) (*shop.Page, error) {
	place := req.Shop
	if req.Collection != "" {
		place += "/collections/" + url.PathEscape(req.Collection)
	}
	number, seen := storefront.Position(req.Cursor, req.Limit)
	var a struct{ Products []product }
	res, err := get(ctx, call, fmt.Sprintf("%s/products.json?limit=%d&page=%d", place, req.Limit, number), &a)
	switch {
	case res != nil && res.Status == http.StatusBadRequest && number*req.Limit > ceiling:
		return nil, fault.New(fault.TooLarge, "Shopify pages no further than %d rows; list the rest by collection", ceiling)
	case err != nil && req.Collection != "":
		return nil, err
	case err != nil:
		return nil, standard(err)
	}
	rows, err := rowsOf(a.Products, req.Shop)
	if err != nil {
		return nil, err
	}
	page := &shop.Page{Products: rows[min(seen, len(rows)):], Limit: req.Limit}
	switch {
	case len(rows) < req.Limit:
	case (number+1)*req.Limit > ceiling:
		call.Warn(bowmark.CodeIncomplete, "Shopify pages no further than %d rows; list the rest by collection", ceiling)
	default:
		page.Cursor = storefront.CursorAfter(number, req.Limit)
	}
	return page, finish(ctx, call, req.Shop, page.Products, false)
}

// finish warns of variants that were cut, and gives rows the currency, which only the
// cart states. scaled says that their prices were read as hundredths.
func finish(ctx context.Context, call *bowmark.Call, base string, rows []shop.Product, scaled bool) error {
	if len(rows) == 0 {
		return nil
	}
	for _, p := range rows {
		if p.VariantsTruncated && len(p.Variants) > 0 {
			call.Warn(bowmark.CodeIncomplete, "Shopify gives only the first %d variants of a product, and %s may have more", maxVariants, p.Handle)
		}
	}
	c, _, err := fetchCart(ctx, call, base)
	if fault.CodeOf(err) == fault.Canceled {
		return err
	}
	if err != nil {
		call.Warn(bowmark.CodeIncomplete, "the currency is unknown: %s", fault.From(err).Message)
		return nil
	}
	for i := range rows {
		rows[i].Currency = new(c.Currency)
	}
	if scaled {
		warnScale(call, c.Currency)
	}
	return nil
}

func warnScale(call *bowmark.Call, currency string) {
	if price.Decimals(currency) == 3 {
		call.Warn(bowmark.CodeCaveat,
			"prices were read as hundredths, which is unverified for %s with its three decimals; "+
				"listProducts has them as the shop writes them", currency)
	}
}

// product has the fields of a suggestion, of a product's own answer and of a
// catalogue's row, which name some things differently.
type product struct {
	Handle, Title, Vendor string
	Type                  string
	ProductType           string `json:"product_type"`
	Description, Body     string
	BodyHTML              string `json:"body_html"`
	Tags                  []string
	Available             bool
	PriceMin              money `json:"price_min"`
	PriceMax              money `json:"price_max"`
	Options               []option
	Image                 image
	Images                []image
	Variants              []struct {
		ID                        int64
		Title, SKU                string
		Option1, Option2, Option3 string
		Price                     money
		CompareAtPrice            money `json:"compare_at_price"`
		Available                 bool
		FeaturedImage             image `json:"featured_image"`
	}
}

// maxVariants is how many of a product's variants Shopify's JSON paths give.
const maxVariants = 250

// capped reports whether p has as many variants as Shopify gives, and its options allow more.
func (p product) capped() bool {
	combinations := 1
	for _, o := range p.Options {
		combinations *= len(o.Values)
	}
	return len(p.Variants) == maxVariants && combinations != maxVariants
}

func rowsOf(products []product, base string) ([]shop.Product, error) {
	if products == nil {
		return nil, fault.Changed("no list of products")
	}
	rows := make([]shop.Product, len(products))
	for i, p := range products {
		var err error
		rows[i], err = p.row(base)
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func (p product) row(base string) (shop.Product, error) {
	row := shop.Product{
		Handle: p.Handle, Title: p.Title, Vendor: p.Vendor, ProductType: cmp.Or(p.Type, p.ProductType), Tags: p.Tags,
		URL: productURL(base, p.Handle), InStock: p.Available, VariantsTruncated: len(p.Variants) == 0 || p.capped(),
		DescriptionHTML: kit.Optional(cmp.Or(p.Description, p.Body, p.BodyHTML)),
	}
	if p.Handle == "" {
		return row, fault.Changed("a product without a handle")
	}
	if p.PriceMin != "" && p.PriceMax != "" {
		row.PriceRange = &shop.PriceRange{Min: shop.Price(p.PriceMin), Max: shop.Price(p.PriceMax)}
	}
	if len(p.Variants) != 1 || p.Variants[0].Title != "Default Title" {
		for _, o := range p.Options {
			row.OptionNames = append(row.OptionNames, o.Name)
		}
	}
	if p.Images == nil && p.Image.Src != "" {
		p.Images = []image{p.Image}
	}
	for _, img := range p.Images {
		if shown := img.row(); shown != nil {
			row.Images = append(row.Images, *shown)
		}
	}
	for _, v := range p.Variants {
		if v.ID == 0 || v.Price == "" {
			return row, fault.Changed("a variant without an id or a price")
		}
		row.Variants = append(row.Variants, shop.Variant{
			ID: strconv.FormatInt(v.ID, 10), Title: v.Title, SKU: kit.Optional(v.SKU), Available: v.Available,
			Price: shop.Price(v.Price), CompareAtPrice: new(shop.Price(v.CompareAtPrice)),
			Options: []string{v.Option1, v.Option2, v.Option3}, Image: v.FeaturedImage.row(),
		})
	}
	return row, nil
}
