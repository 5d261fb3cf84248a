package price

import (
	"cmp"
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// number is a run of digits and separators at text[start:end].
type number struct {
	digits     string
	start, end int
}

var (
	// amount matches, in order of preference: euros with the sign as the decimal
	// mark ("35€99"), and digits in groups with perhaps a fraction, which markup
	// may have split from them by a space ("559. 99").
	amount = regexp.MustCompile(`^(?:\d{1,3}(?:[ .,]\d{3})+|\d+)(?:€ ?| € )\d\d\b|` +
		`^(?:\d{1,3}(?:[ ']\d{3})+\b|\d+)(?:[.,]\d+)*(?:(?: ?[.,] | [.,])\d\d\b)?`)
	notAmount = regexp.MustCompile(`^(?:\d\d?[./-]\d\d?[./-](?:19|20)\d\d\b|\d{4}-\d\d-\d\d|\d\d?:\d\d(?::\d\d)?\b|\d+(?:[.,]\d+)? ?%)`)
	ungroup   = strings.NewReplacer(" ", "", "'", "")
)

// numbers yields the numbers of text that could be amounts.
func numbers(text string) iter.Seq[number] {
	return func(yield func(number) bool) {
		for at := 0; ; {
			i := strings.IndexAny(text[at:], "0123456789")
			if i < 0 {
				return
			}
			at += i
			if skip := notAmount.FindString(text[at:]); skip != "" {
				at += len(skip)
				continue
			}
			n := numberAt(text, at)
			if !yield(n) {
				return
			}
			at = n.end
		}
	}
}

func numberAt(text string, at int) number {
	digits := amount.FindString(text[at:])
	rest := strings.TrimLeft(text[at+len(digits):], " ")
	if whole, cents, ok := strings.Cut(digits, "€"); ok {
		// In "35€ 29€" and "35€ 20%" the second number stands by itself.
		if strings.HasPrefix(rest, "€") || strings.HasPrefix(rest, "%") || len(rest) > 1 && isMark(rest[0]) && isDigit(rest[1]) {
			return number{strings.TrimSpace(whole), at, at + len(whole)}
		}
		return number{onlyDigits(whole) + "€" + onlyDigits(cents), at, at + len(whole)}
	}
	// "12.50, 20 left" has its fraction already.
	if i := strings.LastIndexByte(digits, ' '); i > 0 && len(digits)-i <= 4 {
		if head := strings.TrimRight(digits[:i], " .,"); (number{digits: head}).hasCents() {
			digits = head
		}
	}
	n := number{ungroup.Replace(digits), at, at + len(digits)}
	// A bare fraction, as in "$.75" and ",79 €", but not the stop of "Rs.75" or the comma of "5 €,10 €".
	if at > 0 && isMark(text[at-1]) && !strings.ContainsAny(n.digits, ".,") {
		lead := strings.TrimRight(text[:at], text[at-1:at])
		last, size := utf8.DecodeLastRuneInString(lead)
		ahead := strings.TrimRight(lead[:len(lead)-size], " ")
		ownSign := unicode.Is(unicode.Sc, last) && (ahead == "" || !isDigit(ahead[len(ahead)-1]))
		if (lead == "" && text[at-1] == '.') || (len(n.digits) <= 2 && (lead == "" || last == ' ' || ownSign)) {
			n.digits, n.start = "0."+n.digits, len(lead)
		}
	}
	return n
}

func (n number) hasCents() bool { return len(n.digits) > 3 && isMark(n.digits[len(n.digits)-3]) }

// decimal returns the number in plain form. mills says that the currency has three decimals.
func (n number) decimal(hint Hint, mills bool) string {
	whole, fraction, ok := strings.Cut(n.digits, "€")
	if i := strings.LastIndexAny(n.digits, ".,"); !ok && i >= 0 && isPoint(n.digits, i, hint, mills) {
		whole, fraction = n.digits[:i], n.digits[i+1:]
	}
	whole = cmp.Or(strings.TrimLeft(onlyDigits(whole), "0"), "0")
	if fraction == "" {
		return whole
	}
	return whole + "." + fraction
}

// isPoint reports whether the last separator of digits, at i, starts a fraction.
func isPoint(digits string, i int, hint Hint, mills bool) bool {
	mark, whole := rune(digits[i]), digits[:i]
	switch {
	case len(digits)-i-1 != 3:
		return true
	case strings.ContainsRune(whole, mark):
		return false
	case strings.ContainsAny(whole, ".,"):
		return true
	case hint.Decimal != 0:
		return mark == hint.Decimal
	case hint.Group != 0:
		return mark != hint.Group
	}
	// No group of thousands follows a zero or more than three digits.
	return whole == "0" || len(whole) > 3 || mills
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isMark(c byte) bool { return c == '.' || c == ',' }

func onlyDigits(s string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, s)
}
