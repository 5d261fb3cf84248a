package offer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
)

func ld(nodes string) string { return `<script type="application/ld+json">` + nodes + `</script>` }

func mug(offers string) string {
	return ld(`{"@type":"Product","name":"Blue Mug","offers":` + offers + `}`)
}

func cards(n int) string {
	return "<ul>" + strings.Repeat(`<li><a href="/x"><img src="x.png">Cup</a><span class="price">$3.00</span></li>`, n) + "</ul>"
}

const heading = `<title>Blue Mug | Shop</title><h1>Blue Mug</h1>`

var pages = []struct{ name, query, page, want string }{
	{name: "graph, after a broken block",
		page: ld(`{"@type":`) +
			ld(`{"@graph":[{"@type":"Product","name":"Blue Mug","offers":[{"@id":"#o"}]},`+
				`{"@id":"#o","@type":"Offer","price":"59,99","priceCurrency":"eur","availability":"in stock"}]}`),
		want: "59.99 EUR InStock ld+json"},
	{name: "related product first",
		page: heading + ld(`{"@type":"Product","name":"Red Plate","offers":{"price":1,"priceCurrency":"USD"}}`) +
			mug(`{"price":"$168.00","priceCurrency":"USD","availability":"OutStock"}`),
		want: "168 USD OutOfStock ld+json"},
	{name: "a related price does not stand in",
		page: heading + mug(`{"availability":"SoldOut"}`) + ld(`{"@type":"Product","name":"Red Plate","offers":{"price":1}}`),
		want: "<nil>  OutOfStock ld+json"},
	{name: "list price in a specification",
		page: mug(`{"priceSpecification":[{"price":30,"priceType":"https://schema.org/ListPrice"},{"price":20,"priceCurrency":"GBP"}]}`),
		want: "20 GBP  ld+json"},
	{name: "range", page: mug(`{"@type":"AggregateOffer","lowPrice":2.98,"highPrice":9,"priceCurrency":"GBP"}`),
		want: "2.98 GBP  ld+json lowest of a range"},
	{name: "zero is no price", page: mug(`{"price":0,"priceCurrency":"USD"}`), want: "<nil> USD  ld+json"},
	{name: "thousands of pesos", page: mug(`{"price":"229.990","priceCurrency":"CLP"}`), want: "229990 CLP  ld+json"},
	{name: "the variant shown", page: heading + `<p>$20.00</p>` +
		mug(`[{"price":10,"priceCurrency":"USD","availability":"InStock"},{"price":20,"priceCurrency":"USD","availability":"BackOrder"}]`),
		want: "20 USD BackOrder ld+json from 10 to 20"},
	{name: "the variant in the address", query: "?variant=2", page: heading + `<p>$10.00</p>` + ld(`{"@type":"ProductGroup",`+
		`"name":"Blue Mug","hasVariant":[
		{"offers":{"url":"/mug?variant=1","price":10,"priceCurrency":"USD","availability":"InStock"}},`+
		`{"offers":{"url":"/mug?variant=2","price":20,"priceCurrency":"USD","availability":"OutOfStock"}}]}`),
		want: "20 USD OutOfStock ld+json"},
	{name: "sellers",
		page: mug(`[{"price":9,"priceCurrency":"USD","seller":{"name":"A"}},{"price":7,"priceCurrency":"USD","seller":{"name":"B"}}]`),
		want: "7 USD  ld+json several sellers"},
	{name: "markup has the struck price", page: heading + `<p class="price"><del>$130</del> <b>$98</b></p>` +
		mug(`{"price":130,"priceCurrency":"USD"}`), want: "98 USD  page struck out"},
	{name: "markup differs", page: heading + `<p class="price">$12.00</p>` + mug(`{"price":10,"priceCurrency":"USD"}`),
		want: "10 USD  ld+json seems to show 12"},
	{name: "microdata before OpenGraph, in its own scope", page: `<meta property="og:price:amount" ` +
		`content="99">` + heading + `<div itemscope itemtype="http://schema.org/Product"><i itemprop="name">Blue Mug</i>
		<div itemprop="isRelatedTo" itemscope itemtype="http://schema.org/Product"><i itemprop="price">1</i></div>
		<div itemprop="offers" itemscope itemtype="http://schema.org/Offer"><i itemprop="price">26,00 €</i>` +
		`<link itemprop="availability" href="http://schema.org/PreOrder"></div></div>`,
		want: "26 EUR PreOrder microdata"},
	{name: "OpenGraph", page: `<meta property="product:price:amount" content="30,000원~"><meta property="og:availability" content="oos">`,
		want: "30000 KRW OutOfStock opengraph"},
	{name: "visible page", page: `<html lang="en-CA"><p>Free shipping over $75</p>` + heading +
		`<p class="old-price">$30.00</p><p class="price">$24<sup>50</sup></p><p hidden>Sold out</p>` + cards(4),
		want: "24.5 CAD  page taken to mean CAD"},
	{name: "the variant in the fragment", query: "#long", page: heading + `<p class="price">$20.00</p>` + mug(`[
		{"url":"/mug#short","price":20,"priceCurrency":"USD"},{"url":"/mug#long","price":26,"priceCurrency":"USD"}]`),
		want: "26 USD  ld+json"},
	{name: "the variant in the query, where the page shows the first", query: "?utm_source=x&variant=2",
		page: heading + `<p class="price">$20.00</p><p>In stock</p>` + buy + mug(`[{"url":"/mug","price":20,"priceCurrency":"USD"},
		{"url":"/mug?variant=2","price":26,"priceCurrency":"USD","availability":"OutOfStock"}]`),
		want: "26 USD OutOfStock ld+json"},
	{name: "a variant that only the data has, in hundredths", query: "?variant=22",
		page: heading + mug(`{"price":20,"priceCurrency":"USD","availability":"InStock"}`) + shopify, want: "26 USD OutOfStock embedded"},
	{name: "a variant by its attributes", query: "?attribute_size=l",
		page: heading + mug(`{"lowPrice":20,"priceCurrency":"USD"}`) + woo, want: "26 USD OutOfStock embedded"},
	{name: "a variant that is not there", query: "?variant=99", page: heading + mug(`{"price":20,"priceCurrency":"USD"}`) + shopify,
		want: `20 USD InStock ld+json does not describe the variant "99"`},
	{name: "a kilo's price in a specification", page: mug(`{"priceSpecification":[
		{"price":24,"priceCurrency":"EUR","referenceQuantity":{"value":1,"unitCode":"KGM"}},{"price":6,"priceCurrency":"EUR"}]}`),
		want: "6 EUR  ld+json"},
	{name: "a kilo's price first", page: heading + `<p class="price">23,60 € / kg</p><p class="price">5,90 €</p>`,
		want: "5.9 EUR  page no price"},
	{name: "a unit beside the price", page: heading + `<p class="price"><b>2,36 €</b><i>/ 100 g</i></p><p class="price">5,90 €</p>`,
		want: "5.9 EUR  page no price"},
	{name: "markup has a kilo's price", page: heading + `<p class="price">5,90 €</p><p>1 kg = 23,60 €</p>` +
		mug(`{"price":23.6,"priceCurrency":"EUR"}`), want: "5.9 EUR  page weight or a measure"},
	{name: "sold by the kilo", page: heading + `<p class="price">23,60 € / kg</p>` + buy, want: "23.6 EUR InStock page weight or a measure"},
	{name: "cents alone", page: heading + `<p class="price">,79 €</p>`, want: "0.79 EUR  page no price"},
	{name: "three decimals", page: `<html lang="en-GB">` + heading + `<p class="price">£4.350</p>`, want: "4.35 GBP  page no price"},
	{name: "thousands in an English theme",
		page: `<html lang="en"><script>currency = "CLP"</script>` + heading + `<p class="price">$4.350</p>`,
		want: "4350 CLP  page no price"},
	{name: "thousands in markup", page: heading + `<p class="price">2.449 €</p>` + mug(`{"price":"2.449","priceCurrency":"EUR"}`),
		want: "2449 EUR  ld+json"},
	{name: "without tax first", page: heading + `<p class="price">Ex Tax: €10.00</p><p class="price">€12.00</p>`,
		want: "12 EUR  page no price"},
	{name: "a sign in its own element", page: heading + `<p>Preis: <b>294</b><i>€</i> für 2</p>` + buy, want: "294 EUR InStock page no price"},
	{name: "no heading", page: `<title>Blue Mug</title><table><tr><td><b>Blue Mug</b><td>12,00 €<td>` + buy + `</table>`,
		want: "12 EUR InStock page no price"},
	{name: "the shop's name as the heading", page: `<title>Blue Mug | Shop</title><h1>Shop</h1><p class="price">1,00 €</p><p>` +
		strings.Repeat("Welcome. ", 40) + `</p><h2>Blue Mug</h2><p class="price">12,00 €</p>`, want: "12 EUR  page no price"},
	{name: "a search with one result", page: `<h1>1 result for mug</h1><p class="price">$3.00</p>` + buy + cards(12), want: "<nil>   "},
	{name: "category", page: `<h1>Kitchen</h1>` + cards(12), want: "<nil>   "},
	{name: "category with markup",
		page: `<h1>Kitchen</h1>` + mug(`{"price":1}`) + ld(`{"@type":"Product","name":"Red Plate","offers":{"price":2}}`), want: "<nil>   "},
	{name: "article", page: `<h1>Our year</h1><p>We raised <b>$2,000</b> for the library.</p>`, want: "<nil>   "},
}

func TestRead(t *testing.T) {
	for _, c := range pages {
		t.Run(c.name, func(t *testing.T) {
			o := read(t, "https://shop.example.com/mug"+c.query, []byte(c.page))
			want := strings.SplitN(c.want+" ", " ", 5)
			assert.Equal(t, want[:4], []string{fmt.Sprint(o.Price), o.Currency, string(o.Availability), o.Source})
			if note := strings.TrimSpace(want[4]); note == "" {
				assert.Empty(t, o.Notes)
			} else {
				assert.Contains(t, strings.Join(o.Notes, "; "), note)
			}
		})
	}
}

const (
	buy     = `<button>Add to cart</button>`
	shopify = `<script>var product = {title: "Blue Mug", vendor: "Shop", variants: [
		{id: 11, title: "S", sku: "MUG-S", price: 2000, available: true, barcode: "4006381333931"},
		{id: 22, title: "L", sku: "MUG-L", price: 2600, compare_at_price: 3000, available: false}]}</script>`
	woo = `<form data-product_variations='[{"attributes":{"attribute_size":"s"},"display_price":20,"is_in_stock":true},
		{"attributes":{"attribute_size":"l"},"display_price":26,"is_in_stock":false}]'></form>`
)

func FuzzRead(f *testing.F) {
	for _, c := range pages {
		f.Add([]byte(c.page))
	}
	f.Fuzz(func(t *testing.T, page []byte) {
		if o := read(t, "https://shop.example.com/mug?variant=2", page); o.Price != nil {
			require.Positive(t, o.Price.Compare(bowmark.Amount{}))
			require.NotEmpty(t, o.Source)
		}
	})
}
