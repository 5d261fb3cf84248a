package offer

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

// The pages follow the habits of common shop platforms. Each wants a price, a stock and a SKU.
func TestLayouts(t *testing.T) {
	const (
		h     = heading
		title = `<title>Blue Mug | Shop</title>`
		eight = `<p class="price">$8.00</p>`
		other = `<a href="/vase" itemprop="url"><img src="v.png"><i itemprop="name">Red Vase</i></a>`
	)
	for _, c := range []struct{ name, page, want string }{
		{"regular and yours", h + `<p class="non-discounted-price">$15.00</p><p>Your price: $13.50</p>` + buy, "13.5 InStock "},
		{"before and now", h + `<p>Før 1.499,00 kr.</p><p>Nu 1.199,00 kr.</p><p>På lager</p>`, "1199 InStock "},
		{"both in one text", h + `<p>Was $34.99 Now $27.99</p>` + buy, "27.99 InStock "},
		{"a saving that fits", h + `<p><b>59,00 €</b><b>49,00 €</b><b>Économisez 10,00 €</b></p>` + buy, "49 InStock "},
		{"a bonus is no sale", h + `<p class="price">54,50 €</p><p class="price-special">1,09 €</p>`, "54.5  "},
		{"a price for many", h + eight + `<p class="price-tier">5 for <b>$7.00</b>, save 12%</p>`, "8  "},
		{"an extra to tick", h + `<label><input type="checkbox">Gift box <b class="price">$2.00</b></label>` + eight, "8  "},
		{"shipping after the price", h + `<p class="price">$8.00 + free shipping</p>`, "8  "},
		{"tax after each", h + `<p><b class="price">£10.00</b><i>ex VAT</i></p><p><b class="price">£12.00</b><i>inc VAT</i></p>`, "12  "},
		{"tax in brackets", h + `<p>1,800円(税込1,980円)</p>` + buy, "1980 InStock "},
		{"markup without tax", h + `<p class="price">11,90 €</p>` + mug(`{"price":9.92,"priceCurrency":"EUR"}`), "11.9  "},
		{"a code like a price", h + `<p>Ref. R-400</p><p>49,00 €</p>`, "49  R-400"},
		{"the price in the button", h + `<form action="/cart/add"><p><button type="submit">I want it now: $18.00</button></form>`, "18 InStock "},
		{"a name beside a number", title + `<div>Blue Mug<i>ID</i><i>1934793</i></div>` + eight, "8  1934793"},
		{"RDFa", h + `<p typeof="Product"><i property="price">55 €</i><link property="availability" href="schema:SoldOut">`, "55 OutOfStock "},
		{"markup of another product alone", h + eight + `<p itemscope itemtype="Product">` + other + `<i itemprop="price">$3</i>`, "8  "},
		{"one related product", h + eight + `<h2>You may also like</h2><div>` + other + `<p>SKU: V-12</p><p>Sold out</p></div>`, "8  "},
		{"a review", h + `<p><b>RRP:</b> 49.95 Euro (£40) <b>More:</b> ask the maker, who has had a shop for years</p>`, "<nil>  "},
		{"a category", `<h1>Mugs</h1><p>Mugs from $2.00</p>` + cards(12), "<nil>  "},

		{"a label against a button", h + eight + `<p>Availability: Out of stock</p>` + buy, "8 OutOfStock "},
		{"a badge on the price", h + `<div class="price"><p>$8.00</p><p>Sold out</p></div>` + buy, "8 InStock "},
		{"a sentence", h + `<p>SKU: D-11</p><p>Dieser Artikel ist momentan nicht mehr erhältlich.</p>`, "<nil> OutOfStock D-11"},
		{"none", h + eight + `<table><tr><td>In stock:<td>No</table>`, "8 OutOfStock "},
		{"a count", h + eight + `<p>库存：58 件</p>`, "8 InStock "},
		{"a picture", h + eight + `<img src="s.gif" alt="Sold out">`, "8 OutOfStock "},
		{"only an alert", h + eight + `<button>Notify me</button>`, "8 OutOfStock "},
		{"an alert of a price", h + eight + `<button>Notify me of a lower price</button>`, "8  "},
		{"a choice to make", h + eight + `<select><option>Choose an option</select><button disabled>Add to cart</button>`, "8 InStock "},
		{"from others", h + eight + `<p id="availability">Available from <a href="/s">our partners</a></p>`, "8 InStock "},
		{"from a date", h + eight + `<p id="availability">Available from 3 May</p>`, "8  "},

		{"capitals", h + eight + `<dl><dt>SKU:<dd>MUGBLU</dl>`, "8  MUGBLU"},
		{"heads of columns", h + eight + `<table><tr><th>SKU<th>WEIGHT</table>`, "8  "},
		{"after a model", h + eight + `<p>Model: KX-200 SKU: 5512093</p>`, "8  5512093"},
		{"named, with no label", h + `<p class="product-sku">H-19</p>` + eight, "8  H-19"},
	} {
		t.Run(c.name, func(t *testing.T) {
			o := read(t, "https://shop.test/mug", []byte(c.page))
			assert.Equal(t, c.want, fmt.Sprintf("%v %s %s", o.Price, o.Availability, o.SKU))
		})
	}
}
