package offer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/price"
	"github.com/bowmark/bowmark/providers/kit"
)

// tag is a price that the page shows.
type tag struct {
	line
	// bare marks a number that has no sign of a currency, but is named as a price.
	bare bool
	// decimal is the mark that starts a fraction, where that is known.
	decimal rune
	// amount and currency are as the text alone has them, until in is called.
	amount   bowmark.Amount
	currency string
}

// adjacent is how many characters may part a price from the former one.
const adjacent = 80

const measure = `(?:\d+(?:[.,]\d+)? ?)?(?:kg|kilo\pL*|g|gr|gramm?s?|lbs?|pound|(?:fl\.? ?)?oz|ounce|l|lt|ltr|lit(?:er|re|ro)|ml|cl|` +
	`m[²³23]?|qm|met(?:er|re|ro)|sq\.? ?(?:ft|m)|кг|г|л|мл|м[²2]?)(?:$|[^\pL\d])`

var (
	number     = regexp.MustCompile(`\p{Nd}+(?:[.,'\s\x{a0}\x{202f}]\p{Nd}{3})*(?:[.,] ?\p{Nd}+)?%?`)
	bareNumber = regexp.MustCompile(`^\d[\d.,' ]*(?:[,.:]-+)?$`)
	perText    = regexp.MustCompile(`(?i)(?:/|(?:^|[ (])(?:per|pro|je|par|le|au|por|el|al|za|за|pr\.?) ) ?` + measure +
		`|^\(?` + measure + ` ?=`)
	crowns = regexp.MustCompile(`(?i)[\d-] ?kr\b|\bkr\.? ?\d`) // a sign with no commonest meaning
	// An instalment, as in "12x $10", or an amount that is added or taken off.
	partText = regexp.MustCompile(`^[+-]|\([+-]|\b\d\d? ?[xX×](?: |$)`)
	// A model's number, whose letters may be those of a currency, as in "RM-200".
	modelText = regexp.MustCompile(`[A-Z]-\d`)
	// Where a second price begins, as in "Was $30 Now $20".
	secondPrice = regexp.MustCompile(`(?i)[(（]| (?:now|jetzt|nu|por|ahora)\b`)
	// What follows a price and is not about its amount, as in "$20 + free shipping".
	rider = regexp.MustCompile(`(?i) (?:[+&(|]|(?:in[ck]l|zzgl|plus|free)\b)`)
)

// oneNumber returns n's text if that is short and has just one number.
func oneNumber(n *html.Node) (string, bool) {
	text, short := shortText(n, maxTagLength)
	return text, short && strings.ContainsFunc(text, unicode.IsDigit) && len(number.FindAllStringIndex(text, 2)) == 1
}

// isPrice reports whether text has an amount with its currency.
func isPrice(text string) bool {
	if len(text) > maxTagLength || !strings.ContainsFunc(text, unicode.IsDigit) || modelText.MatchString(text) {
		return false
	}
	p, ok := price.Parse(text, price.Hint{})
	return p.Currency != "" || (ok && crowns.MatchString(text))
}

// splitPrice reports whether one text is just a number and the other just a currency.
func splitPrice(amount, sign string) bool {
	return len(sign) < 8 && len(amount) < 16 && !strings.ContainsFunc(sign, unicode.IsDigit) && bareNumber.MatchString(amount) &&
		!strings.Contains(sign, " ") && isPrice(amount+" "+sign)
}

// cutPrices parts a text that has two prices, unless the second is the first in another currency.
func cutPrices(text string) (first, second string, ok bool) {
	if len(text) > maxTagLength || countDigits(text) < 2 {
		return "", "", false
	}
	at := secondPrice.FindStringIndex(text)
	if at == nil {
		return "", "", false
	}
	first, second = strings.TrimSpace(text[:at[0]]), strings.TrimSpace(text[at[0]:])
	a, _ := price.Parse(first, price.Hint{})
	b, _ := price.Parse(second, price.Hint{})
	return first, second, a.Currency == b.Currency && isPrice(first) && isPrice(second)
}

// isProse reports whether a price stands in a sentence.
func isProse(text string) bool {
	return len(slices.DeleteFunc(strings.Fields(text), func(word string) bool { return !strings.ContainsFunc(word, unicode.IsLetter) })) > 2
}

// findTags picks the prices from the lines, with the likeliest to be the product's first.
func (p *page) findTags() {
	for i, l := range p.lines {
		t := tag{line: l}
		if !isPrice(l.text) {
			if t.bare = true; !l.has(priced) || l.has(apart|pressable) || l.distance > nearby || !bareNumber.MatchString(l.text) {
				continue
			}
		}
		if !t.has(apart) {
			t.setting |= worded(p.line(i-1).text, l.text, p.line(i+1).text)
		}
		p.tags = append(p.tags, t)
	}
	decimal := p.decimalMark()
	for i, t := range p.tags {
		t.decimal = decimal
		p.tags[i] = t.in("")
	}
	p.comparePairs()
	p.unstrike()
	rank := func(t tag) int {
		r := t.distance
		if !t.has(priced) {
			r = 4*r + 100
		}
		if t.bare || t.has(perMeasure|net|veiled) {
			r += nearby
		}
		return r
	}
	slices.SortStableFunc(p.tags, func(a, b tag) int { return cmp.Compare(rank(a), rank(b)) })
}

func (p *page) line(i int) line {
	if i < 0 || i >= len(p.lines) {
		return line{}
	}
	return p.lines[i]
}

var priceLabels = []phrases{formerPhrases, usualPhrases, salePhrases, pricePhrases}

// worded returns what the words in a price's text say of it, and those of a label before or a unit after it.
func worded(before, text, after string) setting {
	label := fold(before)
	isLabel := strings.HasSuffix(before, ":") || strings.HasSuffix(before, "：") ||
		slices.ContainsFunc(priceLabels, func(p phrases) bool { return p.are(label) })
	if !isLabel || strings.ContainsFunc(before, unicode.IsDigit) {
		label = ""
	}
	digit, end := strings.IndexFunc(text, unicode.IsDigit), len(text)
	if at := rider.FindStringIndex(text[digit:]); at != nil {
		end = digit + at[0]
	}
	upTo := func(i int) string { return label + " | " + fold(number.ReplaceAllString(text[:i], " 0 ")) }
	lead, own, whole := upTo(digit), upTo(end), upTo(len(text))
	unit := perText.FindStringIndex(after)
	return (struck | crossed).when(formerPhrases.in(own)) | usual.when(usualPhrases.in(lead)) |
		(priced | reduced).when(salePhrases.in(lead)) |
		priced.when(pricePhrases.in(lead) || buyPhrases.in(own)) | (priced | gross).when(grossPhrases.in(whole)) |
		net.when(netPhrases.in(whole) && !grossPhrases.in(whole)) |
		fee.when(apartPhrases.in(own) || partText.MatchString(text)) |
		perMeasure.when(perText.MatchString(text) || measurePhrases.in(lead) ||
			(unit != nil && unit[0] == 0 && !isPrice(after) && !strings.Contains(after, "=")) ||
			(strings.HasSuffix(before, "=") && perText.MatchString(before)))
}

// decimalMark settles amounts such as "£4.350", which are thousands unless the page shows otherwise.
func (p *page) decimalMark() rune {
	commas, points := false, false
	for _, t := range p.tags {
		if n := number.FindString(t.text); len(n) > 3 {
			commas, points = commas || n[len(n)-3] == ',', points || n[len(n)-3] == '.'
		}
	}
	switch {
	case commas && !points:
		return ','
	case !commas && strings.HasPrefix(strings.ToLower(p.lang), "en") &&
		slices.Contains([]string{"GBP", "USD", "CAD", "AUD", "NZD", "INR", "SGD"}, p.localCurrency()):
		return '.'
	}
	return 0
}

// in reads the tag's text, on a page whose currency may be known.
func (t tag) in(currency string) tag {
	p, _ := price.Parse(t.text, price.Hint{Currency: currency, Decimal: t.decimal})
	t.amount, t.currency = bowmark.Amount{}, ""
	if a := kit.Amount(p.Amount, p.Currency); a != nil {
		t.amount, t.currency = *a, p.Currency
	}
	return t
}

// sure reports that it is marked as a price and stands by the heading.
func (t tag) sure() bool { return t.has(priced) && !t.bare && t.distance < nearby }

// near returns the tags around the heading that are about this product, best first.
func (p *page) near(currency string) []tag {
	tags, ok := p.nearTags[currency]
	if !ok {
		for _, t := range p.tags {
			if t.distance < 4*nearby && !t.has(listed) {
				tags = append(tags, t.in(currency))
			}
		}
		p.nearTags[currency] = tags
	}
	return tags
}

// mainPrice returns the price that a shopper would take for the product's: the nearest, or a
// near one that the page's data has too. Its currency is empty where the text has only a shared sign.
func (p *page) mainPrice(currency string) (tag, bool) {
	tags := slices.DeleteFunc(slices.Clone(p.near(currency)), func(t tag) bool {
		return t.has(struck|apart|fee) || (!t.has(priced) && isProse(t.text)) || t.amount.IsZero()
	})
	if len(tags) == 0 || p.heading == "" {
		return tag{}, false
	}
	t := narrow(tags, func(t tag) bool { return t.distance < nearby && !t.has(perMeasure|net) && p.data.has(t.amount) })[0]
	if shown, _ := price.Parse(t.text, price.Hint{Currency: currency}); shown.Guessed {
		t.currency = ""
	}
	return t, true
}

// shownAmounts returns the amounts that the page gives as current, best first.
func (p *page) shownAmounts(currency string) (amounts []bowmark.Amount) {
	for _, t := range p.near(currency) {
		if !t.has(struck|apart|fee|perMeasure) && t.distance < nearby {
			amounts = append(amounts, t.amount)
		}
	}
	for _, it := range p.openGraph() {
		for _, q := range it.quotes {
			amounts = append(amounts, q.price)
		}
	}
	return amounts
}

// shownCurrency returns the currency to keep to among quotes in several.
func (p *page) shownCurrency(quotes []quote) string {
	if t, ok := p.mainPrice(quotes[0].currency); ok && slices.ContainsFunc(quotes, func(q quote) bool { return q.currency == t.currency }) {
		return t.currency
	}
	return quotes[0].currency
}

// shows reports whether the page has amount near its heading, as a price that is struck, perMeasure or neither.
func (p *page) shows(amount bowmark.Amount, currency string, as setting) bool {
	return slices.ContainsFunc(p.near(currency), func(t tag) bool {
		return t.setting&(struck|perMeasure) == as && t.amount == amount && (currency == "" || t.currency == currency)
	})
}

// shownFormer returns the higher price that is struck out beside amount, or zero.
func (p *page) shownFormer(amount bowmark.Amount, currency string) bowmark.Amount {
	tags := p.near(currency)
	i := slices.IndexFunc(tags, func(t tag) bool { return t.amount == amount && !t.has(struck|apart) })
	for _, t := range tags {
		if i >= 0 && t.setting&(struck|apart|perMeasure|veiled) == struck && gap(t.line, tags[i].line) <= adjacent &&
			t.currency == tags[i].currency && t.amount.Compare(amount) > 0 {
			return t.amount
		}
	}
	return bowmark.Amount{}
}
