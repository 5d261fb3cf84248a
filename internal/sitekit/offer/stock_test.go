package offer

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bowmark/bowmark/providers/rows/goods"
)

func TestNotice(t *testing.T) {
	for want, texts := range map[goods.Availability][]string{
		goods.InStock:      {"Only 2 left in stock.", "Auf Lager", "В НАЛИЧИИ", "在庫あり", "Disponibilité : disponible", "còn hàng"},
		goods.OutOfStock:   {"Nicht auf Lager", "ÉPUISÉ", "Нет в наличии", "TÜKENDİ", "일시품절", "สินค้าหมด", "نفدت الكمية", "Unavailable"},
		goods.Discontinued: {"This item has been discontinued. See similar products."},
		goods.PreOrder:     {"Pre-order now", "Vorbestellen"},
		goods.BackOrder:    {"Available on backorder"},
		"": {
			"Almost sold out", "Email me when back in stock", "Out of stock in your store", "Stock: 48151", "Wi-Fi: not available",
			"Sold out?", "Stockholm", "",
		},
	} {
		for _, text := range texts {
			assert.Equal(t, want, Notice(text), text)
		}
	}
}

func TestStock(t *testing.T) {
	inStock := mug(`{"price":8,"priceCurrency":"EUR","availability":"InStock"}`)
	prose := "<p>" + strings.Repeat("Made by hand. ", 300) + "</p>"
	for _, c := range []struct{ name, page, want, note string }{
		{name: "nothing"},
		{name: "in words", page: `<p>Skladem</p>`, want: "InStock page"},
		{name: "a label and its value", page: `<dl><dt>Availability</dt><dd>Unavailable</dd></dl>`, want: "OutOfStock page"},
		{name: "a value in a table", page: `<p><b>Lid:</b> not available</p>`},
		{name: "a button", page: `<button>Sepete Ekle</button>`, want: "InStock page", note: "can be ordered"},
		{name: "a button by its name", page: `<button class="js-addToCart">Ongeza</button>`, want: "InStock page", note: "can be ordered"},
		{name: "a button far off", page: prose + buy, want: "InStock page", note: "can be ordered"},
		{name: "a disabled button", page: `<button disabled>Add to cart</button>`},
		{name: "a link to the cart", page: `<a href="/cart">Przejdź do koszyka</a>`},
		{name: "a button to pre-order", page: `<button name="add-to-cart">Pre-order</button>`, want: "PreOrder page"},
		{name: "a notice against a button", page: `<p>Sold out</p>` + buy},
		{name: "a hidden notice", page: `<p class="d-none">Sold out</p><p>In stock</p>`, want: "InStock page"},
		{name: "one size", page: `<ul class="sizes"><li>Sold out</li></ul>` + buy, want: "InStock page", note: "can be ordered"},
		{name: "others' buttons", page: `<p>Agotado</p><div class="related">` + buy + `</div>` + prose + buy, want: "OutOfStock page"},
		{name: "data", page: `<script>dataLayer.push({item: {name: 'Blue Mug', inStock: !1}})</script>`, want: "OutOfStock embedded"},
		{name: "data in an attribute", page: `<i data-product='{"name":"Blue Mug","stock":{"stockLevel":3}}'></i>`, want: "InStock embedded"},
		{name: "another product's data", page: `<script>x = {"name":"Blue Mug Lid","available":false}</script>`},
		{name: "data that disagrees", page: `<script>x = [{name:"Blue Mug",available:false},{name:"Blue Mug",available:true}]</script>`},
		{name: "no count", page: `<script>x = {name:"Blue Mug",inventory_quantity:0}</script>`},
		{name: "markup against the page", page: inStock + `<button disabled>Sold out</button>`, want: "OutOfStock page", note: "no way to buy"},
		{name: "markup against a theme's badge", page: inStock + `<span>Sold out</span>` + buy, want: "InStock ld+json"},
		{name: "the page against markup", page: mug(`{"price":8,"priceCurrency":"EUR","availability":"SoldOut"}`) + `<p>In stock</p>` + buy,
			want: "OutOfStock ld+json", note: "differs from its data"},
	} {
		t.Run(c.name, func(t *testing.T) {
			o := read(t, "https://shop.example.com/mug", []byte(heading+`<p class="price">8,00 €</p>`+c.page))
			assert.Equal(t, c.want, strings.TrimSpace(string(o.Availability)+" "+o.StockSource))
			assert.Contains(t, strings.Join(o.Notes, "; "), c.note)
		})
	}
}
