package bowmark

import (
	"cmp"
	"database/sql/driver"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark/reach/fault"
)

// Amount is an exact decimal, such as a price. Equal values are ==, so 188.5
// and 188.50 are one Amount, and the zero Amount is 0. In JSON it is a number;
// as text, in gob and in SQL it is the decimal string.
type Amount struct {
	text string // canonical: no exponent or needless zero, and "" for 0
}

// maxAmountDigits keeps a hostile "1e999999999" from filling the memory.
const maxAmountDigits = 64

// NewAmount returns units with the last places digits after the decimal point:
// NewAmount(18850, 2) is 188.50. places is kept between 0 and 64.
func NewAmount(units int64, places int) Amount {
	digits, negative := strings.CutPrefix(strconv.FormatInt(units, 10), "-")
	return canonical(negative, digits, len(digits)-min(max(places, 0), maxAmountDigits))
}

// ParseAmount reads a decimal number such as "188.50", "-3" or "1.5e3". It
// takes no currency sign and no thousands separator.
func ParseAmount(s string) (Amount, error) {
	number, negative := strings.CutPrefix(s, "-")
	var exponent int
	var err error
	if i := strings.IndexAny(number, "eE"); i >= 0 {
		exponent, err = strconv.Atoi(number[i+1:])
		number = number[:i]
	}
	whole, fraction, _ := strings.Cut(number, ".")
	digits := whole + fraction
	if err != nil || digits == "" || strings.Trim(digits, "0123456789") != "" ||
		len(digits) > maxAmountDigits || exponent > maxAmountDigits || exponent < -maxAmountDigits {
		return Amount{}, fault.New(fault.BadArgument, `%.40q is not an amount; write a decimal number such as "188.50"`, s)
	}
	return canonical(negative, strings.Clone(digits), len(whole)+exponent), nil
}

// canonical makes the Amount that has its decimal point after point of digits.
func canonical(negative bool, digits string, point int) Amount {
	switch {
	case point < 0:
		digits, point = strings.Repeat("0", -point)+digits, 0
	case point > len(digits):
		digits += strings.Repeat("0", point-len(digits))
	}
	text := strings.TrimLeft(digits[:point], "0")
	if fraction := strings.TrimRight(digits[point:], "0"); fraction != "" {
		text = cmp.Or(text, "0") + "." + fraction
	}
	if negative && text != "" {
		text = "-" + text
	}
	return Amount{text}
}

// String returns the shortest decimal form, such as "188.5".
func (a Amount) String() string { return cmp.Or(a.text, "0") }

// Fixed returns a with exactly places decimals, halves rounded away from zero.
func (a Amount) Fixed(places int) string { return a.rat().FloatString(places) }

// Float64 returns the nearest float64.
func (a Amount) Float64() float64 {
	f, _ := strconv.ParseFloat(a.String(), 64)
	return f
}

// IsZero reports whether a is 0.
func (a Amount) IsZero() bool { return a.text == "" }

// Compare returns -1, 0 or +1 as a is less than, equal to or more than b.
func (a Amount) Compare(b Amount) int {
	x, xNegative := strings.CutPrefix(a.String(), "-")
	y, yNegative := strings.CutPrefix(b.String(), "-")
	switch {
	case xNegative && yNegative:
		x, y = y, x
	case xNegative:
		return -1
	case yNegative:
		return +1
	}
	xWhole, _, _ := strings.Cut(x, ".")
	yWhole, _, _ := strings.Cut(y, ".")
	return cmp.Or(cmp.Compare(len(xWhole), len(yWhole)), strings.Compare(x, y))
}

// Add returns a + b.
func (a Amount) Add(b Amount) Amount {
	return fromRat(new(big.Rat).Add(a.rat(), b.rat()), max(a.places(), b.places()))
}

// Sub returns a − b.
func (a Amount) Sub(b Amount) Amount {
	return fromRat(new(big.Rat).Sub(a.rat(), b.rat()), max(a.places(), b.places()))
}

// MulRate returns a × rate, rounded to places decimals with halves away from
// zero. The rate counts as the decimal that it prints as, so 1.1 is exactly 1.1.
// It panics if rate is NaN or infinite.
func (a Amount) MulRate(rate float64, places int) Amount {
	exact, ok := new(big.Rat).SetString(strconv.FormatFloat(rate, 'g', -1, 64))
	if !ok {
		panic("bowmark: Amount.MulRate of a rate that is not finite")
	}
	return fromRat(exact.Mul(exact, a.rat()), places)
}

// Mul returns a × n.
func (a Amount) Mul(n int) Amount {
	return fromRat(new(big.Rat).Mul(a.rat(), big.NewRat(int64(n), 1)), a.places())
}

// Div returns a ÷ n, rounded to places decimals. It panics if n is zero.
func (a Amount) Div(n, places int) Amount {
	return fromRat(new(big.Rat).Quo(a.rat(), big.NewRat(int64(n), 1)), places)
}

func (a Amount) places() int {
	_, fraction, _ := strings.Cut(a.text, ".")
	return len(fraction)
}

func (a Amount) rat() *big.Rat {
	r, _ := new(big.Rat).SetString(a.String())
	return r
}

func fromRat(r *big.Rat, places int) Amount {
	text, negative := strings.CutPrefix(r.FloatString(places), "-")
	whole, fraction, _ := strings.Cut(text, ".")
	return canonical(negative, whole+fraction, len(whole))
}

// MarshalJSON writes a number.
func (a Amount) MarshalJSON() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalJSON reads a number, or a string that holds one.
func (a *Amount) UnmarshalJSON(data []byte) (err error) {
	if string(data) != "null" {
		*a, err = ParseAmount(strings.Trim(string(data), `"`))
	}
	return err
}

// MarshalText writes what [Amount.String] returns.
func (a Amount) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads what [ParseAmount] does. On an error a is unchanged.
func (a *Amount) UnmarshalText(text []byte) error {
	parsed, err := ParseAmount(string(text))
	if err == nil {
		*a = parsed
	}
	return err
}

// GobEncode writes a as text.
func (a Amount) GobEncode() ([]byte, error) { return a.MarshalText() }

// GobDecode reads what [Amount.GobEncode] wrote.
func (a *Amount) GobDecode(data []byte) error { return a.UnmarshalText(data) }

// Value gives a database the decimal as a string, which suits a NUMERIC or a
// TEXT column.
func (a Amount) Value() (driver.Value, error) { return a.String(), nil }

// Scan reads a database's text, integer or float. For a column that can be NULL,
// scan into a *Amount or an sql.Null[Amount].
func (a *Amount) Scan(src any) error {
	switch v := src.(type) {
	case []byte:
		return a.UnmarshalText(v)
	case string, int64, uint64, float64, float32:
		return a.UnmarshalText(fmt.Append(nil, v))
	case nil:
		return fault.New(fault.BadArgument, "NULL is not an amount; scan into a *Amount or an sql.Null[Amount]")
	}
	return fault.New(fault.BadArgument, "a %T is not an amount; want a column of decimals or text", src)
}

// ComparePrices orders two prices as every capability ranks its rows: those in
// the wanted currency first, then the others grouped by currency, cheapest first
// within each, and nil last.
func ComparePrices(wanted string, a *Amount, aCurrency string, b *Amount, bCurrency string) int {
	switch {
	case a == nil && b == nil:
		return 0
	case a == nil:
		return +1
	case b == nil:
		return -1
	case aCurrency == bCurrency:
		return a.Compare(*b)
	case aCurrency == wanted:
		return -1
	case bCurrency == wanted:
		return +1
	}
	return strings.Compare(aCurrency, bCurrency)
}
