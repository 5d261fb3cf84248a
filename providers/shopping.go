package providers

import (
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/amazon"
	"github.com/bowmark/bowmark/providers/bhphoto"
	"github.com/bowmark/bowmark/providers/ebay"
	"github.com/bowmark/bowmark/providers/microcenter"
	"github.com/bowmark/bowmark/providers/newegg"
	"github.com/bowmark/bowmark/providers/shopify"
	"github.com/bowmark/bowmark/providers/target"
	"github.com/bowmark/bowmark/providers/walmart"
	"github.com/bowmark/bowmark/providers/woocommerce"
)

// The stores.
var (
	Amazon      amazon.Provider
	BHPhoto     bhphoto.Provider
	EBay        ebay.Provider
	MicroCenter microcenter.Provider
	Newegg      newegg.Provider
	Target      target.Provider
	Walmart     walmart.Provider
)

// The storefront engines, each of which runs many shops.
var (
	Shopify     shopify.Provider
	WooCommerce woocommerce.Provider
)

func shopping() []bowmark.Function {
	return slices.Concat(
		Amazon.Functions(),
		BHPhoto.Functions(),
		EBay.Functions(),
		MicroCenter.Functions(),
		Newegg.Functions(),
		Target.Functions(),
		Walmart.Functions(),
		Shopify.Functions(),
		WooCommerce.Functions(),
	)
}
