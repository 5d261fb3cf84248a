package offer

import (
	"cmp"
	"html"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bowmark/bowmark/internal/fetch/weburl"
)

// facts is what one source says of a product, apart from its offers.
type facts struct {
	sku, gtin, brand, image string
	// number is an identifier that the source does not call a SKU.
	number string
	rating Rating
}

// Rating is the mean of a product's ratings. The zero Rating is none.
type Rating struct {
	// Value is out of 5.
	Value float64
	// Count is zero if it is not stated.
	Count int
}

// fill takes from other what f lacks.
func (f *facts) fill(other facts) {
	number, _, _ := strings.Cut(other.number, " ")
	if countDigits(number) < 4 {
		number = other.number
	}
	f.sku, f.gtin, f.number = cmp.Or(f.sku, codeOf(other.sku)), cmp.Or(f.gtin, other.gtin), cmp.Or(f.number, codeOf(number))
	f.brand, f.image, f.rating = cmp.Or(f.brand, brandOf(other.brand)), cmp.Or(f.image, other.image), cmp.Or(f.rating, other.rating)
}

// describe gives the offer its facts: from the variant that was priced, the markup, the page's labels and its data.
func (p *page) describe(o *Offer, items []item, variant quote, named bool) {
	var f facts
	for _, it := range items {
		f.fill(it.facts)
	}
	shown, data := p.labels.facts(f.sku), p.data.facts
	if data.brand != "" && !p.mentions(data.brand) {
		data.brand = "" // analytics put categories and the like there
	}
	f.image = cmp.Or(variant.image, f.image)
	// Markup often gives the first variant's numbers as the product's.
	if named || (variant.sku != "" && slices.ContainsFunc(o.Variants, func(v Variant) bool { return v.SKU == f.sku })) {
		f.sku, f.gtin = codeOf(variant.sku), variant.gtin
	}
	if !named || len(o.Variants) == 0 {
		f.sku = cmp.Or(shown.sku, f.sku) // the one that a shopper would quote
		for _, other := range []facts{{sku: variant.sku, gtin: variant.gtin}, shown, data} {
			f.fill(other)
		}
		f.sku = cmp.Or(f.sku, shown.number, f.number, p.markedSKU(), p.number)
	}
	f.fill(facts{brand: cmp.Or(shown.brand, data.brand)})
	if image := p.meta["og:image"]; f.image == "" && !strings.Contains(strings.ToLower(image), "logo") {
		f.image = image
	}
	o.SKU, o.GTIN, o.Brand, o.Image, o.Rating = f.sku, f.gtin, f.brand, p.link(f.image), f.rating
}

// mentions reports whether the page's titles have a name, or a line by the heading is that name.
func (p *page) mentions(name string) bool {
	return share(terms(name), slices.Concat(p.titles[:]...)) == 1 ||
		slices.ContainsFunc(p.lines, func(l line) bool { return l.distance < nearby && strings.EqualFold(l.text, name) })
}

// link returns an address on the page in full, or "" if it is not one of the web.
func (p *page) link(ref string) string {
	if u, err := weburl.Resolve(p.url, ref); ref != "" && err == nil && (u.Scheme == "https" || u.Scheme == "http") {
		return u.String()
	}
	return ""
}

var placeholders = phrasesOf(`n a, na, none, null, undefined, unknown, default, sku, true, false, 0, unbranded, generic, no brand`)

// codeOf returns an identifier without the prefix of "sku:123", or "" for what templates leave where there is none.
func codeOf(text string) string {
	text = strings.TrimSpace(strings.TrimPrefix(text, "sku:"))
	if words := fold(text); len(text) > 64 || words == "" || placeholders.are(words) || strings.ContainsAny(text, "{}<:") {
		return ""
	}
	return text
}

func brandOf(text string) string {
	text, _, _ = strings.Cut(html.UnescapeString(text), " | ") // a slogan may follow
	if strings.HasSuffix(text, ":") || !strings.ContainsFunc(text, unicode.IsLetter) {
		return ""
	}
	return codeOf(text)
}

func countDigits(text string) int { return len(text) - len(strings.Map(withoutDigits, text)) }

func withoutDigits(r rune) rune {
	if '0' <= r && r <= '9' {
		return -1
	}
	return r
}

// gtinOf returns the first of the texts that is a barcode's number with the right check digit.
func gtinOf(texts ...string) string {
	for _, text := range texts {
		digits := strings.NewReplacer(" ", "", "-", "").Replace(text)
		if n := len(digits); (n != 8 && (n < 12 || n > 14)) || countDigits(digits) != n || strings.Trim(digits, "0") == "" {
			continue
		}
		sum := 0
		for i, c := range digits {
			sum += int(c-'0') * (3 - 2*((len(digits)-i)%2))
		}
		if sum%10 == 0 {
			return digits
		}
	}
	return ""
}

// ratingOf reads schema.org's AggregateRating, whose scale is 5 unless best says otherwise.
func ratingOf(value, best, count string) Rating {
	read := func(text string) float64 {
		f, _ := strconv.ParseFloat(strings.Replace(number.FindString(text), ",", ".", 1), 64)
		return f
	}
	v, scale := read(value), cmp.Or(read(best), 5)
	n, err := strconv.Atoi(strings.NewReplacer(",", "", ".", "", " ", "").Replace(strings.TrimSuffix(number.FindString(count), ".0")))
	if v <= 0 || v > scale || (err == nil && n == 0) {
		return Rating{}
	}
	return Rating{Value: float64(int(500*v/scale+0.5)) / 100, Count: n}
}

// markedSKU returns the one SKU in the attributes around the heading, or else in the elements that are named for it.
func (p *page) markedSKU() string {
	code := func(l line) string {
		if !l.has(skuNamed) || l.has(apart) || l.distance > 2*nearby || isPrice(l.text) {
			return ""
		}
		return shownCode(l.text)
	}
	return cmp.Or(agreed(p.marks, code), agreed(p.lines, code))
}

var numberShape = regexp.MustCompile(`[A-Z\d]*\d[A-Z\d]*`)

// findNumber returns the shop's number for the product where its address has one,
// and the page's code uses that as a value by itself.
func (p *page) findNumber() string {
	found := numberShape.FindAllString(p.url.Path, -1)
	query := p.url.Query()
	for _, key := range slices.Sorted(maps.Keys(query)) {
		if words := nameWords(key); (idKeys.are(words) || skuKeys.are(words)) && !strings.HasPrefix(words, "varia") {
			found = append(found, numberShape.FindString(query.Get(key)))
		}
	}
	found = slices.DeleteFunc(found, func(n string) bool { return len(n) < 5 || slices.Contains(p.titles[2], strings.ToLower(n)) })
	for _, n := range slices.Backward(found[max(len(found)-4, 0):]) {
		for _, form := range []string{`"` + n + `"`, "'" + n + "'", ">" + n + "<", ":" + n + ",", ": " + n + ","} {
			if strings.Contains(p.source, form) {
				return n
			}
		}
	}
	return ""
}
