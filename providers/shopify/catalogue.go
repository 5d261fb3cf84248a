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
	if _, err := get(ctx, call, req.Shop+"/search/suggest.json?"+q.Encode(), &a); err != nil {
		return nil, standard(err)
	}
	rows, err := rowsOf(a.Resources.Results.Products, req.Shop)
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(p shop.Product) bool {
		return (req.InStockOnly && !p.InStock) || (req.ProductType != "" && !strings.EqualFold(p.ProductType, req.ProductType))
	})
	rows = rows[:min(len(rows), req.Limit)]
	addVariants(ctx, call, req.Shop, rows)
	return rows, addCurrency(ctx, call, req.Shop, rows, true)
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
		if p.VariantsTruncated {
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
	return &rows[0], addCurrency(ctx, call, ref.Base, rows, true)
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
	return page, addCurrency(ctx, call, req.Shop, page.Products, false)
}

// addCurrency gives rows the currency, which only the cart states. scaled says
// that their prices were read as hundredths.
func addCurrency(ctx context.Context, call *bowmark.Call, base string, rows []shop.Product, scaled bool) error {
	if len(rows) == 0 {
		return nil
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

func rowsOf(products []product, base string) ([]shop.Product, error) {
	if products == nil {
		return nil, fault.Changed("no list of products")
	}
	rows := make([]shop.Product, len(products))
	for i, p := range products {
		var err error
		if rows[i], err = p.row(base); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func (p product) row(base string) (shop.Product, error) {
	row := shop.Product{
		Handle: p.Handle, Title: p.Title, Vendor: p.Vendor, ProductType: cmp.Or(p.Type, p.ProductType), Tags: p.Tags,
		URL: productURL(base, p.Handle), InStock: p.Available, VariantsTruncated: len(p.Variants) == 0,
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
