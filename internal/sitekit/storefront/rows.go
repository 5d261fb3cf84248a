package storefront

import (
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/shop"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Decode reads an answer of the engine's API, which a site that runs something
// else may give as a page with status 200.
func Decode(res *reach.Response, engine string, v any) error {
	if err := res.JSON(v); err != nil {
		return fault.New(fault.SiteChanged,
			"%s did not answer as a %s shop does; it may run something else or have its own front end, "+
				"where products.getAvailability can still read a product's page", res.URL.Host, engine)
	}
	return nil
}

func finishAll(call *bowmark.Call, products []shop.Product) []shop.Product {
	for i := range products {
		finish(call, &products[i])
	}
	return products
}

// finish fills in the fields that follow from the others.
func finish(call *bowmark.Call, p *shop.Product) {
	p.FetchedAt = call.Now().UTC().Truncate(time.Second)
	if p.DescriptionHTML != nil {
		p.DescriptionText = kit.Optional(kit.PlainText(*p.DescriptionHTML))
	}
	var prices []shop.Price
	if p.PriceRange != nil && p.VariantsTruncated {
		prices = append(prices, p.PriceRange.Min, p.PriceRange.Max)
	}
	for i := range p.Variants {
		v := &p.Variants[i]
		finishVariant(p, v)
		prices = append(prices, v.Price)
		p.InStock = p.InStock || v.Available
	}
	if len(prices) > 0 {
		slices.SortFunc(prices, func(a, b shop.Price) int { return a.Amount().Compare(b.Amount()) })
		p.PriceRange = &shop.PriceRange{Min: prices[0], Max: prices[len(prices)-1]}
	}
}

func finishVariant(p *shop.Product, v *shop.Variant) {
	v.Options = v.Options[:min(len(v.Options), len(p.OptionNames))]
	v.SelectedOptions = map[string]string{}
	for i, value := range v.Options {
		v.SelectedOptions[p.OptionNames[i]] = value
	}
	v.Sale = shop.Sale{CurrentPrice: new(v.Price), Currency: p.Currency, EvidenceType: "none"}
	// Shops write "no reduction" as zero, or as the price itself.
	if v.CompareAtPrice == nil || v.CompareAtPrice.Amount().Compare(v.Price.Amount()) <= 0 {
		v.CompareAtPrice = nil
		return
	}
	v.Sale.OnSale, v.Sale.OriginalPrice, v.Sale.EvidenceType = true, new(*v.CompareAtPrice), "compare_at_price"
}

// shortfall returns how many of an item's units did not go into the cart.
func shortfall(item shop.Item, before, after *shop.Cart) int {
	return max(0, item.Quantity-(units(after, item.VariantID)-units(before, item.VariantID)))
}

func units(cart *shop.Cart, variantID string) (n int) {
	for _, line := range cart.Lines {
		if line.VariantID == variantID {
			n += line.Quantity
		}
	}
	return n
}

// WarnShort warns of each item of which fewer units went in than were asked for.
func WarnShort(call *bowmark.Call, items []shop.Item, before, after *shop.Cart) {
	for _, item := range items {
		if short := shortfall(item, before, after); short > 0 {
			call.Warn(bowmark.CodeIncomplete, "only %d of %d units of variant %s went in", max(0, item.Quantity-short), item.Quantity,
				item.VariantID)
		}
	}
}

// Unconfirmed is the error of an add whose effect could not be read back.
func Unconfirmed(cause error) error {
	return fault.New(fault.OutcomeUnknown,
		"the add was sent, but the cart could not be read after it (%w); call getCart before you add again", cause)
}
