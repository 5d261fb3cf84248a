// Package price reads prices as shops write them, in any common locale.
package price

import (
	"cmp"
	"strings"
	"unicode"
)

// Price is an amount of money.
type Price struct {
	// Amount is an exact decimal such as "1299.00": digits, at most one point,
	// and a minus sign if the text began with one.
	Amount string
	// Currency is an ISO 4217 code, or "" where it cannot be told.
	Currency string
	// Guessed reports that Currency is only the commonest meaning of a sign that
	// several currencies share, such as "$".
	Guessed bool
}

// Hint is what the caller knows besides the text. The zero Hint is nothing.
type Hint struct {
	// Currency is a code or a sign from elsewhere on the page. It counts where
	// the text names no currency, or uses a sign that this one shares.
	Currency string
	// Decimal and Group are the separators of the page's locale. They settle
	// amounts such as "1.234", which is otherwise read as thousands unless the
	// currency has three decimals.
	Decimal, Group rune
}

// Parse returns the first price in text: the first number that has a currency
// beside it, or else the first number. Percentages, dates and times are passed
// over, and the word "free" alone is zero. It reports false if there is none.
func Parse(text string, hint Hint) (Price, bool) {
	text = normalise(text)
	n, unit, ok := choose(text)
	if !ok {
		return Price{}, false
	}
	var p Price
	p.Currency, p.Guessed = cmp.Or(unit, firstUnit(text)).resolve(firstUnit(normalise(hint.Currency)))
	p.Amount = n.decimal(hint, hasMills(p.Currency))
	if lead := text[:n.start]; strings.Contains(lead, "-") && negative(lead) && strings.Trim(p.Amount, "0.") != "" {
		p.Amount = "-" + p.Amount
	}
	return p, true
}

// Currency returns the ISO code that a code or a sign stands for, or "". A
// shared sign gives its commonest meaning.
func Currency(text string) string {
	code, _ := firstUnit(normalise(text)).resolve("")
	return code
}

// choose picks the number that is the price, with the currency beside it.
func choose(text string) (number, unit, bool) {
	var first number
	for n := range numbers(text) {
		if u := cmp.Or(unitBefore(text[:n.start]), unitAfter(text[n.end:])); u != "" {
			// "34.12 (40.94 EUR with tax)": a number with cents is a price already.
			if first.hasCents() {
				return first, u, true
			}
			// "12.50 $ CAD": a code says more than a sign.
			if code := unitAfter(strings.TrimLeft(text[n.end:], " $")); u.shared() && u.covers(code) {
				u = code
			}
			return n, u, true
		}
		first = cmp.Or(first, n)
	}
	if first.digits != "" {
		return first, "", true
	}
	switch strings.ToLower(strings.Trim(text, " !.*")) {
	case "free", "gratis", "gratuit", "kostenlos":
		return number{digits: "0"}, "", true
	}
	return number{}, "", false
}

// negative reports whether all that leads up to a number is an attached minus
// sign and perhaps a currency. A dash with a space after it is punctuation.
func negative(lead string) bool {
	if sign, ok := strings.CutPrefix(lead, "-"); ok {
		return sign == "" || lookup(sign) != ""
	}
	sign, ok := strings.CutSuffix(lead, "-")
	return ok && lookup(sign) != ""
}

// normalise gives text ASCII digits and separators, and single spaces.
func normalise(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		for _, zero := range [...]rune{'٠', '۰', '०', '০', '๐'} {
			if zero <= r && r <= zero+9 {
				return '0' + r - zero
			}
		}
		switch {
		case '！' <= r && r <= '～':
			return r - '！' + '!'
		case r == '٫':
			return '.'
		case r == '٬':
			return ','
		case r == '’':
			return '\''
		case r == '−':
			return '-'
		case unicode.Is(unicode.Cf, r): // direction marks and joiners
			return -1
		}
		return r
	}, text)), " ")
}
