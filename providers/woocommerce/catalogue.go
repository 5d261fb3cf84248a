package woocommerce

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/sitekit/offer"
	"github.com/bowmark/bowmark/internal/sitekit/storefront"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/shop"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// batch is one answer of the products route.
type batch struct {
	products []product
	// size is the page size that the shop accepted, and total is nil if unsaid.
	size  int
	total *int
}

// more reports whether rows follow the page of that number.
func (b batch) more(number int) bool {
	if b.total != nil {
		return len(b.products) > 0 && number*b.size < *b.total
	}
	return len(b.products) >= b.size
}

// fetch returns the page on which cursor stands. Some firewalls refuse any
// request with per_page, so it then asks for pages of the default size.
func fetch(ctx context.Context, call *bowmark.Call, base string, q url.Values, cursor string, size int) (batch, error) {
	number, _ := storefront.Position(cursor, size)
	q.Set("page", strconv.Itoa(number))
	q.Del("per_page")
	if size != defaultPerPage {
		q.Set("per_page", strconv.Itoa(size))
	}
	b := batch{size: size}
	res, err := ask(ctx, call, reach.Request{URL: base + api + "/products?" + q.Encode()}, &b.products)
	switch {
	case res != nil && res.Status == http.StatusForbidden && size != defaultPerPage:
		return fetch(ctx, call, base, q, cursor, defaultPerPage)
	case err != nil:
		return b, standard(err)
	case b.products == nil || slices.ContainsFunc(b.products, func(p product) bool { return p.ID == 0 || p.Prices.Places == nil }):
		return b, fault.Changed("no list of products with their prices")
	}
	if total, err := strconv.Atoi(res.Header.Get("X-WP-Total")); err == nil {
		b.total = &total
	}
	return b, nil
}

func search(ctx context.Context, call *bowmark.Call, req shop.SearchRequest) ([]shop.Product, error) {
	q := url.Values{"search": {req.Query}}
	size := req.Limit
	if req.InStockOnly || req.ProductType != "" {
		size = maxPerPage // these are applied here
	}
	b, err := fetch(ctx, call, req.Shop, q, "", size)
	if err != nil {
		return nil, err
	}
	var rows []shop.Product
	for _, p := range b.products {
		if (p.InStock || !req.InStockOnly) && (req.ProductType == "" || p.in(req.ProductType)) {
			rows = append(rows, p.row())
		}
	}
	if len(rows) < req.Limit && b.more(1) {
		call.Warn(bowmark.CodeIncomplete, "only the shop's first %d matches were looked at; narrow the query", b.size)
	}
	return rows, nil
}

func list(ctx context.Context, call *bowmark.Call, req shop.ListRequest) (*shop.Page, error) {
	q := url.Values{}
	if req.Collection != "" {
		q.Set("category", req.Collection)
	}
	b, err := fetch(ctx, call, req.Shop, q, req.Cursor, req.Limit)
	if err != nil {
		return nil, err
	}
	if b.size != req.Limit {
		call.Warn(bowmark.CodeNotApplied, "the shop refuses a page size, so pages have %d rows", b.size)
	}
	number, seen := storefront.Position(req.Cursor, b.size)
	page := &shop.Page{Limit: b.size, Total: b.total}
	for _, p := range b.products[min(seen, len(b.products)):] {
		page.Products = append(page.Products, p.row())
	}
	if b.more(number) {
		page.Cursor = storefront.CursorAfter(number, b.size)
	}
	return page, nil
}

func getProduct(ctx context.Context, call *bowmark.Call, ref storefront.Ref) (*shop.Product, error) {
	b, err := fetch(ctx, call, ref.Base, url.Values{"slug": {ref.Handle}}, "", defaultPerPage)
	if code := fault.CodeOf(err); code == fault.Unsupported || code == fault.SiteChanged {
		return fromPage(ctx, call, ref, err)
	}
	if err != nil {
		return nil, err
	}
	// A shop that ignores the filter answers with other products.
	i := slices.IndexFunc(b.products, func(p product) bool { return strings.EqualFold(p.handle(), ref.Handle) })
	if i < 0 {
		return nil, fault.New(fault.NotFound, "the shop has no product %.80q; search for it", ref.Handle)
	}
	p := b.products[i]
	row := p.row()
	if len(p.Variations) > 0 {
		err = addVariants(ctx, call, ref.Base, p, &row)
	}
	return &row, err
}

// maxSingly bounds the variations that are fetched with a request each.
const maxSingly = 30

// addVariants prices each variation: the parent has only the lowest price. It
// tries for all at once, which is experimental, and so is checked by their ids.
func addVariants(ctx context.Context, call *bowmark.Call, base string, parent product, row *shop.Product) error {
	all, err := fetch(ctx, call, base, url.Values{"type": {"variation"}, "parent": {strconv.FormatInt(parent.ID, 10)}}, "", maxPerPage)
	singly := 0
	for _, v := range parent.Variations {
		var own product
		if i := slices.IndexFunc(all.products, func(p product) bool { return p.ID == v.ID }); i >= 0 {
			own = all.products[i]
		} else if code := fault.CodeOf(err); singly < maxSingly && code != fault.RateLimited && ctx.Err() == nil {
			singly++
			own, err = fetchByID(ctx, call, base, strconv.FormatInt(v.ID, 10))
		}
		if variant := own.variant(parent.labels(v)); own.ID == v.ID && variant.Price != "" {
			row.Variants = append(row.Variants, variant)
		}
	}
	row.VariantsTruncated = len(row.Variants) < len(parent.Variations)
	if row.VariantsTruncated {
		call.Warn(bowmark.CodeIncomplete, "only %d of %d variants could be priced", len(row.Variants), len(parent.Variations))
	}
	if fault.CodeOf(ctx.Err()) == fault.Canceled {
		return ctx.Err()
	}
	return nil
}

func fetchByID(ctx context.Context, call *bowmark.Call, base, id string) (product, error) {
	var p product
	_, err := ask(ctx, call, reach.Request{URL: base + api + "/products/" + id}, &p)
	if err == nil && p.ID == 0 {
		err = fault.Changed("a product without an id")
	}
	return p, err
}

// fromPage reads the product's page, where the API failed with apiErr.
func fromPage(ctx context.Context, call *bowmark.Call, ref storefront.Ref, apiErr error) (*shop.Product, error) {
	res, err := call.Do(ctx, reach.Request{URL: ref.Page})
	if err != nil {
		return nil, apiErr
	}
	o := offer.Read(res, res.URL)
	if o.Price == nil {
		return nil, apiErr
	}
	call.Warn(bowmark.CodeIncomplete, "the shop serves no Store API, so this is what the product's page says, without variants")
	if o.Availability == "" {
		call.Warn(bowmark.CodeIncomplete, "the page does not say whether it is in stock")
	}
	price := shop.NewPrice(*o.Price)
	return &shop.Product{
		Handle: ref.Handle, Title: cmp.Or(o.Title, ref.Handle), URL: res.URL.String(), VariantsTruncated: true, InStock: o.Availability.Stocked(),
		PriceRange: &shop.PriceRange{Min: price, Max: price}, Currency: kit.Optional(o.Currency),
	}, nil
}
