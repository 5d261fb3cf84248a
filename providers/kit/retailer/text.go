package retailer

import (
	"cmp"
	"regexp"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/internal/sitekit/offer"
	"github.com/bowmark/bowmark/internal/sitekit/titlematch"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/goods"
)

// Product returns what the page's JSON-LD says of its product, if anything.
func Product(page kit.Page) goods.Product {
	nodes := page.JSONLD("Product")
	if len(nodes) == 0 {
		return goods.Product{}
	}
	n := gjson.ParseBytes(nodes[0])
	first := n.Get("[offers]|@flatten|0")
	currency, rating := first.Get("priceCurrency").Str, n.Get("aggregateRating")
	product := goods.Product{
		Title: kit.Line(n.Get("name").Str), Description: kit.Optional(kit.PlainText(n.Get("description").Str)),
		Brand: kit.Optional(cmp.Or(n.Get("brand.name").Str, n.Get("brand").Str)), GTIN: cmp.Or(n.Get("gtin12").Str, n.Get("gtin13").Str),
		SKU: kit.Optional(n.Get("sku").String()), MPN: kit.Optional(n.Get("mpn").String()),
		Price: kit.Amount(first.Get("price").String(), currency), Currency: currency,
		Availability: kit.Optional(Availability(first.Get("availability").Str)),
		Rating:       kit.Rating(rating.Get("ratingValue").String(), 5), RatingCount: kit.Count(rating.Get("reviewCount").String()),
	}
	for _, image := range n.Get("image").Array() {
		if address := cmp.Or(image.Str, image.Get("url").Str); address != "" {
			product.Images = append(product.Images, address)
		}
	}
	return product
}

// Availability reads a code such as "https://schema.org/InStock" or "OUT_OF_STOCK". It
// is empty for any other text. For a sentence, use [Stock].
func Availability(code string) goods.Availability { return offer.Availability(code) }

// stockWords has the first match decide, so that "not in stock" is not in stock.
var stockWords = []struct {
	says *regexp.Regexp
	is   goods.Availability
}{
	{regexp.MustCompile(`(?i)discontinued|no longer (?:available|carried)`), goods.Discontinued},
	{regexp.MustCompile(`(?i)out of stock|sold out|unavailable|not (?:available|in stock)|\b0 (?:new )?in stock`), goods.OutOfStock},
	{regexp.MustCompile(`(?i)pre-?order|coming soon|new item|will be released`), goods.PreOrder},
	{regexp.MustCompile(`(?i)back-?order|special order|more on the way$`), goods.BackOrder},
	{regexp.MustCompile(`(?i)only \d+ left|limited (?:availability|stock|supply)`), goods.LimitedAvailability},
	{regexp.MustCompile(`(?i)in stock|usually ships`), goods.InStock},
}

// Stock reads a stock line in English, such as "Only 2 left", or returns "". It is not
// for a whole page, where a theme may hide any of these words.
func Stock(line string) goods.Availability {
	for _, w := range stockWords {
		if w.says.MatchString(line) {
			return w.is
		}
	}
	return ""
}

var usedWords = regexp.MustCompile(`(?i)\b(?:restored|refurbished|refurb|renewed|reconditioned|open[ -]box|pre-?owned|for parts)\b` +
	`|(?:^|[^\w ] ?)used\b|\bused\W*$`)

// SaysUsed reports whether a title or a label calls its goods used. "Can be used
// for" does not.
func SaysUsed(text string) bool { return usedWords.MatchString(text) }

// HasWords reports whether title has every word and number of query, where "RTX4070"
// counts as "RTX 4070". It is for a store that pads its results with near misses.
func HasWords(title, query string) bool { return titlematch.New(query).AllIn(title) }
