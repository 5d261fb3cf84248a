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
