package woocommerce

import (
	"cmp"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/shop"
)

// product is also the shape of a variation. Its text may hold HTML entities.
type product struct {
	ID                               int64
	Name, Slug, Permalink, SKU, Type string
	Description                      string
	ShortDescription                 string `json:"short_description"`
	InStock                          bool   `json:"is_in_stock"`
	Purchasable                      *bool  `json:"is_purchasable"`
	Images                           []struct{ Src, Alt string }
	Categories, Tags, Brands         []term
	Variations                       []variation
	Attributes                       []struct {
		Name   string
		Varies bool `json:"has_variations"`
		Terms  []term
	}
	Prices struct {
		units
		Price   string
		Regular string `json:"regular_price"`
		Range   struct {
			Min string `json:"min_amount"`
			Max string `json:"max_amount"`
		} `json:"price_range"`
	}
}

type term struct{ Name, Slug string }

// variation is how a parent lists one. A value is the slug of a term.
type variation struct {
	ID         int64
	Attributes []struct{ Name, Value string }
}

// handle returns the slug, which the shop gives percent-encoded, as plain text.
func (p product) handle() string {
	if plain, err := url.PathUnescape(p.Slug); err == nil {
		return plain
	}
	return p.Slug
}

func (p product) in(category string) bool {
	return slices.ContainsFunc(p.Categories, func(c term) bool {
		return strings.EqualFold(html.UnescapeString(c.Name), category) || c.Slug == category
	})
}

func (p product) available() bool { return p.InStock && (p.Purchasable == nil || *p.Purchasable) }

func (p product) row() shop.Product {
	row := shop.Product{
		Handle: p.handle(), Title: html.UnescapeString(p.Name), URL: p.Permalink, InStock: p.available(),
		Currency: kit.Optional(p.Prices.Currency), DescriptionHTML: kit.Optional(cmp.Or(p.Description, p.ShortDescription)),
		VariantsTruncated: p.Type == "variable" || p.Type == "grouped",
	}
	if len(p.Categories) > 0 {
		row.ProductType = html.UnescapeString(p.Categories[0].Name)
	}
	if len(p.Brands) > 0 {
		row.Vendor = html.UnescapeString(p.Brands[0].Name)
	}
	for _, tag := range p.Tags {
		row.Tags = append(row.Tags, html.UnescapeString(tag.Name))
	}
	for _, img := range p.Images {
		row.Images = append(row.Images, shop.Image{URL: img.Src, AltText: kit.Optional(img.Alt)})
	}
	for _, a := range p.Attributes {
		if a.Varies {
			row.OptionNames = append(row.OptionNames, html.UnescapeString(a.Name))
		}
	}

	prices := p.Prices
	low, high := prices.price(cmp.Or(prices.Range.Min, prices.Price)), prices.price(cmp.Or(prices.Range.Max, prices.Price))
	if low == "" || (high.Amount().IsZero() && !p.available()) {
		return row // a product that was given no price has 0
	}
	row.PriceRange = &shop.PriceRange{Min: low, Max: high}
	if !row.VariantsTruncated {
		row.Variants = []shop.Variant{p.variant(nil)}
	}
	return row
}

func (p product) variant(options []string) shop.Variant {
	v := shop.Variant{
		ID: strconv.FormatInt(p.ID, 10), Title: cmp.Or(strings.Join(options, " / "), html.UnescapeString(p.Name)),
		Price: p.Prices.price(p.Prices.Price), CompareAtPrice: new(p.Prices.price(p.Prices.Regular)),
		SKU: kit.Optional(p.SKU), Available: p.available(), Options: options,
	}
	if len(p.Images) > 0 {
		v.Image = &shop.Image{URL: p.Images[0].Src, AltText: kit.Optional(p.Images[0].Alt)}
	}
	return v
}

// labels returns what a shopper sees for each of a variation's options.
func (p product) labels(v variation) (labels []string) {
	for _, a := range p.Attributes {
		if !a.Varies {
			continue
		}
		var label string
		for _, chosen := range v.Attributes {
			if chosen.Name == a.Name {
				label = chosen.Value
			}
		}
		if i := slices.IndexFunc(a.Terms, func(t term) bool { return t.Slug == label }); i >= 0 {
			label = a.Terms[i].Name
		}
		labels = append(labels, cmp.Or(html.UnescapeString(label), "Any"))
	}
	return labels
}
