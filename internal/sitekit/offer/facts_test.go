package offer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// stating returns the facts that an offer has.
func stating(o Offer) string {
	parts := []string{o.SKU, o.GTIN, o.Brand, o.Image}
	if o.Former != nil {
		parts = append(parts, "was "+o.Former.String())
	}
	if o.Rating != (Rating{}) {
		parts = append(parts, fmt.Sprint(o.Rating))
	}
	for _, v := range o.Variants {
		parts = append(parts, fmt.Sprint([]any{v.Name, v.SKU, v.GTIN, v.URL, v.Price, v.Availability}))
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func TestFacts(t *testing.T) {
	const shown = `<p class="price">20,00 €</p>`
	product := func(members string) string {
		return ld(`{"@type":"Product","name":"Blue Mug","offers":{"price":20,"priceCurrency":"EUR"},` + members + `}`)
	}
	for _, c := range []struct{ name, address, page, want string }{
		{name: "JSON-LD", page: product(`"sku":4711,"gtin13":"4006381333931","brand":{"name":"Tom &amp; Co"},"image":[{"url":"/a.jpg"}],
			"aggregateRating":{"ratingValue":"9,2","bestRating":10,"reviewCount":"1,204"}`),
			want: "4711 4006381333931 Tom & Co https://shop.test/a.jpg {4.6 1204}"},
		{name: "what templates leave", page: product(`"sku":"N/A","gtin13":"0000000000000","gtin":"4006381333932","brand":"{{brand}}",
			"image":"javascript:0","aggregateRating":{"ratingValue":5,"reviewCount":0}`)},
		{name: "microdata", page: `<div itemscope itemtype="https://schema.org/Product"><i itemprop="sku">SKU: A-12</i>
			<a itemprop="brand" href="/acme">Acme</a><img itemprop="image" src="a.jpg"><i itemprop="price">20 €</i>
			<p itemprop="aggregateRating" itemscope><i itemprop="ratingValue">4.5</i></p></div>`,
			want: "A-12 Acme https://shop.test/a.jpg {4.5 0}"},
		{name: "labels", page: shown + `<p>Art.-Nr.: 12 345 | EAN13: 4006381333931</p><table><tr><th>Marke<td>Acme</table>`,
			want: "12 345 4006381333931 Acme"},
		{name: "a label without spaces", page: shown + `<p>商品番号：AB-123</p>`, want: "AB-123"},
		{name: "the number shown, before the markup's", page: product(`"sku":"99"`) + `<p>Item no. 4711</p>`, want: "4711"},
		{name: "a coupon", page: shown + `<p>Code: SPRING10</p>`},
		{name: "another product's number", page: shown + `<div class="related"><p>SKU: 4711</p></div>`},
		{name: "a number in the address", address: "-48151623", page: shown + `<input type="hidden" value="48151623">`, want: "48151623"},
		{name: "one that the page does not use", address: "-48151623", page: shown},
		{name: "struck out", page: `<p class="price"><del>25,00 €</del> 20,00 €</p>`, want: "was 25"},
		{name: "struck by a style sheet", page: `<p class="price"><b>25,00 €</b><b>20,00 €</b><b>-20%</b></p>`, want: "was 25"},
		{name: "another product's former price", page: shown + `<div class="upsells"><del>25,00 €</del></div>`},
		{name: "a former price in markup", page: mug(`{"price":20,"priceSpecification":{"priceType":"StrikethroughPrice","price":25}}`),
			want: "was 25"},
		{name: "variants in markup", address: "?size=l", page: ld(`{"@type":"ProductGroup","name":"Blue Mug","sku":"MUG","hasVariant":[
			{"name":"S","sku":"MUG-S","offers":{"url":"?size=s","price":20}},{"name":"L","sku":"MUG-L","offers":{"url":"?size=l","price":26}}]}`),
			want: "MUG-L [S MUG-S https://shop.test/mug?size=s 20 ] [L MUG-L https://shop.test/mug?size=l 26 ]"},
		{name: "variants in data", address: "?variant=22", page: shown + shopify,
			want: "MUG-L Shop was 30 [S MUG-S 4006381333931 20 InStock] [L MUG-L 26 OutOfStock]"},
		{name: "variants in an unknown unit", page: `<p class="price">7,00 €</p>` + shopify,
			want: "Shop [S MUG-S 4006381333931 <nil> InStock] [L MUG-L <nil> OutOfStock]"},
		{name: "sellers are not variants",
			page: mug(`[{"url":"/a","price":9,"seller":{"name":"A"}},{"url":"/b","price":7,"seller":{"name":"B"}}]`)},
	} {
		t.Run(c.name, func(t *testing.T) {
			o := read(t, "https://shop.test/mug"+c.address, []byte(heading+c.page))
			assert.NotNil(t, o.Price)
			assert.Equal(t, c.want, stating(o))
		})
	}
}
