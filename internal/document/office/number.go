package office

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// formatSize is about what a parsed format takes in memory.
const formatSize = 512

// numberFormat says how a number is shown: by its sections for positive numbers, negative ones and zero. With none, it is shown whole.
type numberFormat []section

// section is one part of a format code, such as `"$"#,##0.00`.
type section struct {
	// before and after are the literal text round the digits, and whole is the placeholders before the point, with any text among them.
	before, whole, after        string
	minDecimals, maxDecimals    int
	shift                       int // places that the point moves: 2 for a percentage, -3 for thousands
	digits, grouped, scientific bool
	general                     bool // also for fractions and conditions, whose value is clearer whole

	date, clock, seconds, elapsed bool
}

// builtInFormat returns the code of a format that files name only by number. Currency signs depend on the reader, and are left out.
func builtInFormat(id int) string {
	switch {
	case id >= 14 && id <= 17, id >= 27 && id <= 31, id == 36, id >= 50 && id <= 58:
		return "y"
	case id == 18, id == 20, id == 32, id == 34:
		return "h"
	case id == 19, id == 21, id == 33, id == 35, id == 45, id == 47:
		return "hs"
	case id == 22:
		return "yh"
	case id == 46:
		return "[h]s"
	case id == 3, id == 5, id == 6, id == 37, id == 38, id == 41, id == 42:
		return "#,##0"
	case id == 4, id == 7, id == 8, id == 39, id == 40, id == 43, id == 44:
		return "#,##0.00"
	}
	return map[int]string{1: "0", 2: "0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 48: "0.0E+0"}[id]
}

func parseFormat(code string) (f numberFormat) {
	const maxCode = 255
	for len(f) < 3 && code != "" && len(code) <= maxCode {
		var p sectionParser
		code = p.parse(code)
		if p.conditional {
			return nil
		}
		f = append(f, p.section)
	}
	return f
}

type sectionParser struct {
	section
	point, month, conditional bool
	commas                    int // since the last placeholder
}

// parse reads up to a semicolon, and returns what follows it.
func (p *sectionParser) parse(code string) string {
	for code != "" && code[0] != ';' {
		code = p.step(code)
	}
	p.shift -= 3 * p.commas
	p.date = p.date || p.month && !p.clock
	return strings.TrimPrefix(code, ";")
}

func (p *sectionParser) step(code string) (rest string) {
	c, size := utf8.DecodeRuneInString(code)
	rest = code[size:]
	_, next := utf8.DecodeRuneInString(rest)
	switch lower := strings.ToLower(code); {
	case c == '"':
		text, after, _ := strings.Cut(rest, `"`)
		p.literal(text)
		return after
	case c == '\\':
		p.literal(rest[:next])
		return rest[next:]
	case c == '_', c == '*': // padding
		return rest[next:]
	case c == '[':
		inside, after, _ := strings.Cut(rest, "]")
		p.bracket(inside)
		return after
	case strings.HasPrefix(lower, "general"):
		p.general, p.digits = true, true
		return code[len("general"):]
	case strings.HasPrefix(lower, "am/pm"):
		return code[len("am/pm"):]
	case p.digits && (strings.HasPrefix(lower, "e+") || strings.HasPrefix(lower, "e-")):
		p.scientific = true
		return strings.TrimLeft(rest[1:], "0#")
	}
	p.symbol(c)
	return rest
}

func (p *sectionParser) symbol(c rune) {
	switch c {
	case '0', '#', '?':
		p.placeholder(c)
	case '.':
		p.point = true
	case ',':
		if p.digits {
			p.commas++
		}
	case '%':
		p.shift += 2
		p.literal("%")
	case '@', '/':
		p.general, p.digits = true, true
	case 'y', 'Y', 'd', 'D':
		p.date = true
	case 'm', 'M':
		p.month = true
	case 'h', 'H':
		p.clock = true
	case 's', 'S':
		p.clock, p.seconds = true, true
	default:
		p.literal(string(c))
	}
}

func (p *sectionParser) placeholder(c rune) {
	p.digits, p.grouped, p.commas = true, p.grouped || p.commas > 0, 0
	switch {
	case p.general:
		p.after = ""
	case !p.point:
		p.whole, p.after = p.whole+p.after+string(c), ""
	case c == '0':
		p.maxDecimals++
		p.minDecimals = p.maxDecimals
	default:
		p.maxDecimals++
	}
}

func (p *sectionParser) literal(text string) {
	if p.digits {
		p.after += text
	} else {
		p.before += text
	}
}

// bracket reads a currency, a unit of elapsed time or a condition. Colours and locales are passed over.
func (p *sectionParser) bracket(inside string) {
	switch {
	case strings.HasPrefix(inside, "$"):
		currency, _, _ := strings.Cut(inside[1:], "-")
		p.literal(currency)
	case strings.ContainsAny(inside, "<>="):
		p.conditional = true
	case inside != "" && strings.Trim(inside, "hHmMsS") == "":
		p.clock, p.elapsed = true, true
	}
}

// apply shows a stored number. Dates and times are in ISO form, whatever order the format has, so that none can be misread.
func (f numberFormat) apply(stored string, from1904 bool) string {
	value, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
	if err != nil || math.IsInf(value, 0) || math.IsNaN(value) {
		return stored
	}
	if len(f) == 0 {
		return general(value)
	}
	s, sign := f[0], ""
	switch {
	case s.date || s.clock:
		return s.moment(value, from1904)
	case value < 0 && len(f) > 1 && strings.ContainsAny(f[1].before+f[1].after, "-−("):
		s = f[1]
	case value < 0: // also where the format says so only by a colour
		sign = "-"
	case value == 0 && len(f) > 2 && f[2].digits && f[2].minDecimals > 0:
		s = f[2]
	}
	if !s.digits {
		if text := strings.TrimSpace(s.before); text != "" && value > 0 {
			return text
		}
		return general(value)
	}
	return sign + strings.TrimSpace(s.before+s.number(math.Abs(value))+s.after)
}

// general gives the 15 digits that a spreadsheet works with, which hides the noise of binary fractions.
func general(value float64) string {
	if size := math.Abs(value); size != 0 && (size < 1e-9 || size >= 1e21) {
		return strconv.FormatFloat(value, 'G', 15, 64)
	}
	if value != math.Trunc(value) {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'G', 15, 64), 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

func (s section) number(value float64) string {
	if s.scientific {
		return strconv.FormatFloat(value, 'E', s.maxDecimals, 64)
	}
	value *= math.Pow10(s.shift)
	exact, ok := new(big.Rat).SetString(general(value))
	if s.general || !ok || value >= 1e21 {
		return general(value)
	}
	// A spreadsheet rounds the decimal that it shows, with halves away from zero.
	whole, decimals, _ := strings.Cut(exact.FloatString(s.maxDecimals), ".")
	decimals = decimals[:max(s.minDecimals, len(strings.TrimRight(decimals, "0")))]
	if decimals != "" {
		decimals = "." + decimals
	}
	return s.fill(whole) + decimals
}

// fill puts digits into the placeholders from the right, as for "000-0000", or groups them in thousands.
func (s section) fill(digits string) string {
	if s.grouped {
		for i := len(digits) - 3; i > 0; i -= 3 {
			digits = digits[:i] + "," + digits[i:]
		}
		return digits
	}
	filled := ""
	for i := len(s.whole) - 1; i >= 0; i-- {
		switch c := s.whole[i]; {
		case c != '0' && c != '#' && c != '?':
			filled = s.whole[i:i+1] + filled
		case digits != "":
			filled, digits = digits[len(digits)-1:]+filled, digits[:len(digits)-1]
		case c == '0':
			filled = "0" + filled
		}
	}
	return strings.TrimSpace(digits + filled)
}

// moment shows a count of days as a date, a time of day or a duration.
func (s section) moment(days float64, from1904 bool) string {
	const day, lastDay = 24 * 60 * 60, 2958465 // 9999-12-31
	if days < 0 || days >= lastDay+1 {
		return general(days)
	}
	seconds := int(math.Round(days * day))
	hours := seconds % day / 3600
	if s.elapsed {
		hours = seconds / 3600
	}
	clock := fmt.Sprintf("%02d:%02d", hours, seconds/60%60)
	if s.seconds || s.elapsed && seconds%60 != 0 {
		clock += fmt.Sprintf(":%02d", seconds%60)
	}
	if !s.date || s.elapsed {
		return clock
	}
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	} else if days < 61 { // the count includes 29 February 1900, which never was
		epoch = epoch.AddDate(0, 0, 1)
	}
	date := epoch.AddDate(0, 0, seconds/day).Format(time.DateOnly)
	if s.clock {
		return date + " " + clock
	}
	return date
}
