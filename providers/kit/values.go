package kit

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Optional returns text without the space around it, or nil if nothing is left.
func Optional[T ~string](text T) *T {
	text = T(strings.TrimSpace(string(text)))
	if text == "" {
		return nil
	}
	return &text
}

// Value returns what p points to, or the zero value for nil.
func Value[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

var (
	decimalShape = regexp.MustCompile(`\d+(?:[.,]\d+)?`)
	// countShape matches a number with K or M, or else digits in groups of three.
	countShape = regexp.MustCompile(`^(?:(\d{1,3}(?:[.,]\d\d?)?)([kKM])\b|\d+(?:[.,'’ \x{a0}\x{202f}](?:\d\d,)*\d{3}\b)*)`)
)

// Rating returns the first number in text such as "4.5 out of 5 stars" or "8,6".
// It is nil unless that is above zero and at most best, the top of the scale:
// sites write zero for what nobody has rated.
func Rating(text string, best float64) *float64 {
	n, err := strconv.ParseFloat(strings.Replace(decimalShape.FindString(text), ",", ".", 1), 64)
	if err != nil || n <= 0 || n > best || strings.HasPrefix(text, "-") {
		return nil
	}
	return &n
}

// Count returns the first whole number in text such as "1,926 ratings", "1.926"
// or "1.9K", or nil. Zero is a count, and a negative number is not.
func Count(text string) *int {
	start := strings.IndexAny(text, "0123456789")
	if start < 0 || strings.TrimSpace(text[:start]) == "-" {
		return nil
	}
	m := countShape.FindStringSubmatch(text[start:])
	if m[2] != "" {
		short, _ := strconv.ParseFloat(strings.Replace(m[1], ",", ".", 1), 64) // it is digits
		return new(int(math.Round(short * map[string]float64{"k": 1e3, "K": 1e3, "M": 1e6}[m[2]])))
	}
	n, err := strconv.Atoi(strings.Join(strings.FieldsFunc(m[0], func(r rune) bool { return r < '0' || r > '9' }), ""))
	if err != nil {
		return nil
	}
	return &n
}
