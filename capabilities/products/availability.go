package products

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/price"
	"github.com/bowmark/bowmark/internal/fetch/wall"
	"github.com/bowmark/bowmark/internal/sitekit/offer"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/goods"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Availability is one of schema.org's words, such as [InStock]. Package goods has
// them all.
type Availability = goods.Availability

// The commonest values of [Availability].
const (
	InStock    = goods.InStock
	OutOfStock = goods.OutOfStock
	PreOrder   = goods.PreOrder
	BackOrder  = goods.BackOrder
)

// Basis says where an answer was read.
type Basis string

// The sources, in the order in which they are tried.
const (
	FromProvider  Basis = "provider"  // the store's own provider
	FromJSONLD    Basis = "ld+json"   // schema.org data in a script
	FromMicrodata Basis = "microdata" // schema.org attributes
	FromOpenGraph Basis = "opengraph" // meta tags
	FromEmbedded  Basis = "embedded"  // other JSON in the page, such as a shop platform's
	FromPage      Basis = "page"      // the visible page: the least certain
	FromNothing   Basis = "none"      // nothing was found
)

// Money is a price in the currency's minor unit: 1999 USD is $19.99, and 1999 JPY
// is ¥1,999. Without a currency it counts hundredths.
type Money struct {
	Minor int64 `json:"amount" doc:"in minor units, such as cents"`
	// Currency is an ISO 4217 code. It is empty if the page gives no sign of one.
	Currency string `json:"currency"`
}

// Amount returns the price in major units.
func (m Money) Amount() bowmark.Amount { return bowmark.NewAmount(m.Minor, price.Decimals(m.Currency)) }

// String returns a form such as "19.99 USD".
func (m Money) String() string {
	return strings.TrimSpace(m.Amount().Fixed(price.Decimals(m.Currency)) + " " + m.Currency)
}

// moneyOf returns nil for no amount, and for one too large to be a price.
func moneyOf(a *bowmark.Amount, currency string) *Money {
	if a == nil {
		return nil
	}
	minor, err := strconv.ParseInt(strings.Replace(a.Fixed(price.Decimals(currency)), ".", "", 1), 10, 64)
	if err != nil {
		return nil
	}
	return &Money{Minor: minor, Currency: currency}
}

// AvailabilityRequest names a product's page.
type AvailabilityRequest struct {
	// URL is the page's. A variant that its query or its fragment names is the one answered for.
	URL string `json:"url"`
}

// AvailabilityResult is what a page says of its main product. A nil field is one
// that it does not state; at least one of Price and Availability is set.
type AvailabilityResult struct {
	// URL is where the answer came from, after redirects.
	URL          string `json:"url"`
	RequestedURL string `json:"requestedUrl"`
	// Status is the page's HTTP status, or 0 if there was none.
	Status       int           `json:"status"`
	OK           bool          `json:"ok"`
	Title        *string       `json:"title"`
	Price        *Money        `json:"price"`
	Availability *Availability `json:"availability"`
	// Source is where the price was read, or without one the availability.
	Source Basis `json:"source" enum:"provider,ld+json,microdata,opengraph,embedded,page,none"`
	// AvailabilitySource is where the availability was read. It is empty without one.
	AvailabilitySource Basis `json:"availabilitySource,omitempty" enum:"provider,ld+json,microdata,opengraph,embedded,page"`
	// WasPrice is the former or list price that the shop strikes out. It is above Price.
	WasPrice *Money `json:"wasPrice"`
	// SKU is the shop's own number for the product, and GTIN the barcode's (EAN, UPC or ISBN-13).
	SKU   *string `json:"sku"`
	GTIN  *string `json:"gtin"`
	Brand *string `json:"brand"`
	// Image is the address of the main picture.
	Image *string `json:"image"`
	// Rating is out of 5.
	Rating      *float64 `json:"rating" doc:"out of 5"`
	RatingCount *int     `json:"ratingCount"`
	// Variants is empty unless the page describes several.
	Variants []Variant `json:"variants"`
	// Error and Code repeat the call's error, for the wire, where a failure is a result.
	Error    *string           `json:"error"`
	Code     bowmark.Code      `json:"code,omitempty"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Variant is one of a product's sizes, colours or the like. A nil field is one that
// the page does not state.
type Variant struct {
	Name         *string       `json:"name"`
	SKU          *string       `json:"sku"`
	GTIN         *string       `json:"gtin"`
	URL          *string       `json:"url"`
	Price        *Money        `json:"price"`
	Availability *Availability `json:"availability"`
}

// GetAvailability returns the price, stock and facts of the main product at a URL. A page that
// states neither price nor stock is an error, as is a wall; the result then comes with it.
func GetAvailability(ctx context.Context, req AvailabilityRequest) (*AvailabilityResult, error) {
	return getAvailability.Call(ctx, req)
}

var getAvailability = bowmark.Define(bowmark.Def[AvailabilityRequest, AvailabilityResult]{
	Path:     "products.getAvailability",
	Summary:  "Get the price and stock of the product at any URL, with its SKU, barcode, brand, rating and variants.",
	Keywords: availabilityKeywords,
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "url", Field: "url"}},
	Example: func(bowmark.Date) AvailabilityRequest {
		return AvailabilityRequest{URL: "https://www.ifixit.com/products/pro-tech-toolkit"}
	},
	Failure: func(r *AvailabilityResult) error {
		if r.OK {
			return nil
		}
		return fault.New(cmp.Or(r.Code, fault.Unknown), "%s", *cmp.Or(r.Error, new("no price or stock was found")))
	},
	Run: func(ctx context.Context, call *bowmark.Call, req AvailabilityRequest) (*AvailabilityResult, error) {
		res := &AvailabilityResult{URL: req.URL, RequestedURL: req.URL}
		if err := res.read(ctx, call); err != nil {
			return res, res.fail(err)
		}
		if res.Price == nil {
			call.Warn(bowmark.CodeIncomplete, "no price is stated")
		} else if res.Price.Currency == "" {
			call.Warn(bowmark.CodeIncomplete, "no currency is stated, so the amount counts hundredths")
		}
		res.OK = true
		return res, nil
	},
})

// fail puts err in the result, and returns it.
func (r *AvailabilityResult) fail(err error) error {
	e := fault.From(err)
	r.Source, r.Error, r.Code = FromNothing, &e.Message, e.Code
	return e
}

// read asks the store's own provider, which knows where its markup misleads, and
// reads any other page as it comes.
func (r *AvailabilityResult) read(ctx context.Context, call *bowmark.Call) error {
	u := kit.WebURL(r.RequestedURL)
	if u == nil {
		return fault.Argument("url", `want a product's address, such as "https://shop.example.com/products/blue-mug"`)
	}
	store, known := stores.Serving(u.String())
	if !known {
		return r.fromPage(ctx, call, u)
	}
	found, err := store.Read(ctx, u.String(), 0)
	if err == nil {
		r.takeProduct(found.Product)
		r.Warnings = found.Warnings
		if r.Price != nil || r.Availability != nil {
			return nil
		}
		err = fault.Changed("neither a price nor the stock")
	}
	// The page would be refused again, unless the provider asked somewhere else.
	e := fault.From(err)
	elsewhere := store.Name == "target" && ctx.Err() == nil
	if e.Code != fault.SiteChanged && !elsewhere {
		return err
	}
	if pageErr := r.fromPage(ctx, call, u); pageErr != nil {
		return err
	}
	r.Warnings = append(r.Warnings, bowmark.Warning{Site: store.Name, Code: e.Code,
		Message: "dropped (" + string(e.Code) + "), so the page was read as any other: " + e.Message})
	return nil
}

func (r *AvailabilityResult) fromPage(ctx context.Context, call *bowmark.Call, u *url.URL) error {
	res, err := call.Do(ctx, reach.Request{URL: u.String()})
	if res == nil {
		return err
	}
	r.URL, r.Status = res.URL.String(), res.Status
	if err != nil && fault.CodeOf(err) != fault.NotFound {
		return err
	}
	o := offer.Read(res, u)
	switch {
	case err != nil && o.Availability != goods.OutOfStock && o.Availability != goods.Discontinued:
		return err // some shops answer 404 with the sold-out product's own page
	case err == nil && o.Price == nil && !res.Rendered && wall.Shell(res.Header, res.Body):
		rendered, err := call.Visit().Render(ctx, reach.Page{URL: r.URL})
		if err == nil {
			o = offer.Read(rendered, u)
		} else if o.Availability == "" {
			return err
		}
	}
	r.takeOffer(o)
	if r.Price == nil && r.Availability == nil {
		e := fault.New(fault.Unsupported,
			"the page states no product's price or stock; give the address of one product's page, or use read.page for its text")
		e.Site = res.URL.Host
		return e
	}
	if strings.Trim(res.URL.Path, "/") != strings.Trim(u.Path, "/") {
		call.Warn(bowmark.CodeCaveat, "the address led to %s, which may be another product", r.URL)
	}
	for _, note := range o.Notes {
		call.Warn(bowmark.CodeCaveat, "%s", note)
	}
	return nil
}

func (r *AvailabilityResult) takeProduct(p goods.Product) {
	r.URL, r.Status, r.Source = p.URL, http.StatusOK, FromProvider
	r.Title, r.Price, r.Availability = &p.Title, moneyOf(p.Price, p.Currency), p.Availability
	r.SKU, r.GTIN, r.Brand, r.Rating, r.RatingCount = p.SKU, kit.Optional(p.GTIN), p.Brand, p.Rating, p.RatingCount
	r.Image = kit.Optional(cmp.Or(p.Images...))
	if p.Availability != nil {
		r.AvailabilitySource = FromProvider
	}
}

func (r *AvailabilityResult) takeOffer(o offer.Offer) {
	r.Title, r.Source, r.AvailabilitySource = kit.Optional(o.Title), Basis(o.Source), Basis(o.StockSource)
	r.Price, r.WasPrice, r.Availability = moneyOf(o.Price, o.Currency), moneyOf(o.Former, o.Currency), kit.Optional(o.Availability)
	r.SKU, r.GTIN, r.Brand, r.Image = kit.Optional(o.SKU), kit.Optional(o.GTIN), kit.Optional(o.Brand), kit.Optional(o.Image)
	if o.Rating.Value > 0 {
		r.Rating = &o.Rating.Value
	}
	if o.Rating.Count > 0 {
		r.RatingCount = &o.Rating.Count
	}
	for _, v := range o.Variants {
		r.Variants = append(r.Variants, Variant{
			Name: kit.Optional(v.Name), SKU: kit.Optional(v.SKU), GTIN: kit.Optional(v.GTIN), URL: kit.Optional(v.URL),
			Price: moneyOf(v.Price, v.Currency), Availability: kit.Optional(v.Availability),
		})
	}
}
