package retailer

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/embedded"
	"github.com/bowmark/bowmark/internal/sitekit/offer"
	"github.com/bowmark/bowmark/providers/rows/goods"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Page is a page's HTML, in UTF-8.
type Page []byte

// Get fetches a page, and warns if it was cut off.
func Get(ctx context.Context, call *bowmark.Call, req reach.Request) (Page, error) {
	res, err := call.Do(ctx, req)
	if err != nil {
		return nil, err
	}
	page := Page(res.Text())
	if !page.Has("</html>") && !page.Has("</HTML>") {
		call.Warn(bowmark.CodeIncomplete, "the page was cut off, so some of it may be missing")
	}
	return page, nil
}

// GetDOM is [Get] for a page that is read by its elements.
func GetDOM(ctx context.Context, call *bowmark.Call, req reach.Request) (Page, *goquery.Selection, error) {
	page, err := Get(ctx, call, req)
	if err != nil {
		return nil, nil, err
	}
	doc, err := page.DOM()
	return page, doc, err
}

// Has reports whether the page's source holds text.
func (p Page) Has(text string) bool { return bytes.Contains(p, []byte(text)) }

// DOM parses the page, without its scripts and styles.
func (p Page) DOM() (*goquery.Selection, error) {
	doc, err := dom.Parse(p, true)
	if err != nil {
		return nil, fault.Changed("HTML that cannot be parsed")
	}
	return goquery.NewDocumentFromNode(doc.Root).Selection, nil
}

// Product returns what the page's JSON-LD says of its product, if anything.
func (p Page) Product() goods.Product {
	nodes := embedded.JSONLD(p, "Product")
	if len(nodes) == 0 {
		return goods.Product{}
	}
	n := nodes[0]
	first := n.Get("[offers]|@flatten|0")
	product := goods.Product{
		Title: embedded.Line(n.Get("name").Str), Description: Optional(embedded.Text(n.Get("description").Str)),
		Brand: Optional(cmp.Or(n.Get("brand.name").Str, n.Get("brand").Str)), SKU: Optional(n.Get("sku").String()), MPN: Optional(n.Get("mpn").String()),
		GTIN:  cmp.Or(n.Get("gtin12").Str, n.Get("gtin13").Str),
		Price: Amount(first.Get("price")), Currency: first.Get("priceCurrency").Str,
		Availability: Optional(offer.Availability(first.Get("availability").Str)),
		Rating:       Number(n.Get("aggregateRating.ratingValue")), RatingCount: Count(n.Get("aggregateRating.reviewCount").String()),
	}
	for _, image := range n.Get("image").Array() {
		if address := cmp.Or(image.Str, image.Get("url").Str); address != "" {
			product.Images = append(product.Images, address)
		}
	}
	return product
}

// marks are the invisible characters that set the direction of text.
var marks = strings.NewReplacer("\u200e", "", "\u200f", "")

// Text returns the words of the selection's first element, on one line.
func Text(s *goquery.Selection) string {
	if s.Length() == 0 {
		return ""
	}
	return dom.OneLine(marks.Replace(dom.Text(s.Nodes[0])))
}

// Optional returns nil for empty text.
func Optional[T ~string](s T) *T {
	if s = T(strings.TrimSpace(string(s))); s == "" {
		return nil
	}
	return &s
}

// Amount returns a JSON number, or a string that holds one, to the cent. It is
// nil unless that is above zero, which is how stores write "no price".
func Amount(v gjson.Result) *bowmark.Amount {
	a, err := bowmark.ParseAmount(v.String())
	if a = a.Div(1, 2); err != nil || a.Compare(bowmark.Amount{}) <= 0 {
		return nil
	}
	return &a
}

// Number returns a JSON number, or a string that holds one, or else nil.
func Number(v gjson.Result) *float64 { return Stars(v.String()) }

var (
	decimal = regexp.MustCompile(`\d+(?:[.,]\d+)?`)
	whole   = regexp.MustCompile(`\d+(?:[., ]\d{3})*`)
)

// Stars returns the first number in text such as "4.5 out of 5 stars", or nil.
func Stars(text string) *float64 {
	f, err := strconv.ParseFloat(strings.Replace(decimal.FindString(text), ",", ".", 1), 64)
	if err != nil {
		return nil
	}
	return &f
}

// Count returns the first whole number in text such as "1,926 ratings", or nil.
func Count(text string) *int {
	n, err := strconv.Atoi(strings.NewReplacer(",", "", ".", "", " ", "").Replace(whole.FindString(text)))
	if err != nil {
		return nil
	}
	return &n
}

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

// Stock reads a store's stock line. It is not for a whole page, where a theme
// may hide any of these words.
func Stock(line string) goods.Availability {
	for _, w := range stockWords {
		if w.says.MatchString(line) {
			return w.is
		}
	}
	return ""
}
