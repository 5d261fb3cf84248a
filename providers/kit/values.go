package kit

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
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
	if err != nil || n <= 0 || n > best {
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

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05-0700", time.DateTime, time.DateOnly,
	"Mon, 2 Jan 2006 15:04:05 MST", "Mon, 2 Jan 2006 15:04:05 -0700", "January 2, 2006", "Jan 2, 2006",
}

// Time reads a time or a date in one of the forms that sites use, and returns it in
// UTC, or nil.
func Time(text string) *time.Time {
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, strings.TrimSpace(text)); err == nil {
			return new(t.UTC())
		}
	}
	return nil
}

// Date returns the day of what [Time] reads, or nil.
func Date(text string) *bowmark.Date {
	if at := Time(text); at != nil {
		return new(bowmark.DateOf(*at))
	}
	return nil
}
