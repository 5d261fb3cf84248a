package price

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
)

// unit is what a sign or a code can mean: ISO codes between spaces, the
// commonest first. It starts with "?" when none is common enough to guess.
type unit string

const maxSign = 24 // bytes

// signs is keyed in lower case, without a final stop.
var signs = func() map[string]unit {
	m := map[string]unit{}
	for u, spellings := range map[unit]string{
		"USD CAD AUD NZD MXN SGD HKD TWD ARS CLP COP UYU DOP BRL JMD TTD BBD BSD BZD BMD XCD FJD NAD BND": "$ dollar dollars",

		"JPY CNY": "¥ ￥", "GBP EGP GIP FKP LBP": "£ ￡", "CNY TWD": "元", "INR PKR LKR NPR MUR": "rs ₨",
		"? SEK NOK DKK ISK": "kr", "RUB BYN": "руб р рублей рубля рубль", "RON MDL": "lei лей", "AED MAD": "dh dhs درهم",
		"? SAR QAR IRR OMR YER": "﷼ ريال ریال", "CHF XOF XAF": "fr",

		"USD": "us$ u$s $us usd$", "CAD": "c$ ca$ can$ cad$ cdn$ $ca", "AUD": "a$ au$ aud$", "NZD": "nz$", "HKD": "hk$",
		"SGD": "s$ sg$", "TWD": "nt$", "MXN": "mx$ mex$", "BRL": "r$", "DOP": "rd$", "UYU": "$u",
		"EUR": "€ euro euros", "JPY": "円 yen jp¥", "CNY": "rmb cn¥ yuan", "KRW": "₩ ￦ 원", "INR": "₹",
		"RUB": "₽", "UAH": "₴ грн", "KZT": "₸ тг тенге", "GEL": "₾ ლარი", "AZN": "₼", "AMD": "֏ դր", "MNT": "₮",
		"PLN": "zł zl", "CZK": "kč", "HUF": "ft", "BGN": "лв", "RSD": "дин din", "MKD": "ден", "CHF": "sfr", "TRY": "₺ tl",
		"ILS": `₪ nis ש״ח ש"ח`, "THB": "฿ บาท baht", "VND": "₫ đ vnđ đồng", "IDR": "rp", "MYR": "rm", "PHP": "₱", "BDT": "৳",
		"NGN": "₦", "GHS": "₵ gh₵", "KES": "ksh", "ZAR": "r", "PEN": "s/", "CRC": "₡", "PYG": "₲",
		"AED": "د.إ", "SAR": "ر.س sr", "QAR": "ر.ق", "OMR": "ر.ع", "EGP": "ج.م جنيه e£", "KWD": "kd د.ك", "BHD": "د.ب",
		"JOD": "د.ا", "TND": "dt د.ت", "DZD": "دج", "HRK": "kn", "UZS": "сум сўм so'm", "KGS": "сом", "BYN": "б.р", "ALL": "lekë",
	} {
		for sign := range strings.FieldsSeq(spellings) {
			m[sign] = u
		}
	}
	return m
}()

// lookup returns the meaning of a whole sign or code, or "".
func lookup(s string) unit {
	lower := strings.ToLower(strings.TrimSuffix(s, "."))
	if u, ok := signs[lower]; ok {
		return u
	}
	if len(s) != 3 {
		return ""
	}
	switch lower {
	case "xxx", "xts":
		return ""
	case "all", "top", "try", "cup", "pen", "mad", "gel", "bob", "sos", "mop", "rub", "cop", "ron", "bam", "ars", "std", "bad":
		if s != strings.ToUpper(s) { // more likely a word
			return ""
		}
	}
	if _, err := currency.ParseISO(s); err != nil {
		return ""
	}
	return unit(strings.ToUpper(s))
}

// unitBefore returns the longest sign or code that s ends with.
func unitBefore(s string) unit {
	s = strings.TrimRight(s, " :-")
	for i := max(len(s)-maxSign, 0); i < len(s); i++ {
		if u := lookup(s[i:]); u != "" && breaks(s, i) {
			if code := strings.TrimSpace(s[:i]); u.shared() && len(code) >= 3 && u.covers(lookup(code[len(code)-3:])) {
				return lookup(code[len(code)-3:]) // "CAD $12"
			}
			return u
		}
	}
	return ""
}

// unitAfter returns the longest sign or code that s begins with.
func unitAfter(s string) unit {
	for _, noCents := range [...]string{",-", ".-", ":-"} {
		s = strings.TrimPrefix(s, noCents)
	}
	spaced := strings.HasPrefix(s, " ")
	s = strings.TrimLeft(s, " ")
	for i := min(len(s), maxSign); i > 0; i-- {
		if u := lookup(s[:i]); u != "" && breaks(s, i) {
			if spaced && i < len(s) && isDigit(s[i]) {
				return "" // in "Pack of 2 $15" the sign is the next number's
			}
			return u
		}
	}
	return ""
}

// firstUnit returns the first sign or code that stands as a word in s.
func firstUnit(s string) unit {
	if u := lookup(strings.ToUpper(s)); u != "" {
		return u
	}
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(" ()[],:*0123456789", r) }) {
		// A lone letter is a currency only beside a number, or as the whole text.
		if u := lookup(word); u != "" && (len(word) > 1 || word == "$") {
			return u
		}
	}
	return ""
}

// breaks reports whether a word may end at s[i]. Scripts without spaces allow it anywhere.
func breaks(s string, i int) bool {
	inWord := func(r rune, _ int) bool {
		return unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	}
	return !inWord(utf8.DecodeLastRuneInString(s[:i])) || !inWord(utf8.DecodeRuneInString(s[i:]))
}

func (u unit) shared() bool { return len(u) > 3 }

func (u unit) covers(code unit) bool {
	return slices.Contains(strings.Fields(string(u)), string(code))
}

// resolve narrows u to one code, with the help of a hint.
func (u unit) resolve(hint unit) (code string, guessed bool) {
	if u == "" || u.covers(hint) {
		u = hint
	}
	if u == "" || u[0] == '?' {
		return "", false
	}
	return string(u[:3]), u.shared()
}

// Decimals returns how many digits a currency's minor unit has, by ISO 4217.
func Decimals(code string) int {
	switch code {
	case "BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND":
		return 3
	case "BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG", "RWF", "UGX", "VND", "VUV", "XAF", "XOF", "XPF":
		return 0
	}
	return 2
}

// hasMills reports whether a currency is written with three decimals. Iraq's has
// them by the standard, but its prices are whole.
func hasMills(code string) bool { return Decimals(code) == 3 && code != "IQD" }
