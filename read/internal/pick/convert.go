package pick

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/price"
	"github.com/bowmark/bowmark/internal/document/records"
	"github.com/bowmark/bowmark/providers/kit"
)

// converter makes a value of a text. Its error goes on from that text, as in "is not a date".
type converter func(source) (any, error)

// errBlank is for a text that has nothing of the kind that is wanted, which an optional field may lack.
var errBlank = errors.New("holds no value of this type")

func typed[T any](convert func(source) (T, error)) converter {
	return func(src source) (any, error) { return convert(src) }
}

func then[T, U any](first func(source) (T, error), next func(T) (U, error)) converter {
	return func(src source) (any, error) {
		v, err := first(src)
		if err != nil {
			return nil, err
		}
		return next(v)
	}
}

// toText returns the text, as an absolute address if it is a link's or a picture's.
func toText(src source) (string, error) {
	if src.text == "" {
		return "", errBlank
	}
	if src.attr == "href" || src.attr == "src" {
		if u, err := src.base.Parse(src.text); err == nil {
			return u.String(), nil
		}
	}
	return src.text, nil
}

// toURL reads the element's own address unless an attribute is named.
func toURL(src source) (*url.URL, error) {
	if src.attr == "" {
		src.text = cmp.Or(strings.TrimSpace(cmp.Or(dom.Attr(src.node, "href"), dom.Attr(src.node, "src"))), src.text)
		if src.node.Data != "meta" && !dom.HasAttr(src.node, "href") && !dom.HasAttr(src.node, "src") && !dom.IsWeb(src.text) {
			return nil, errBlank
		}
	}
	if src.text == "" || src.text == "#" || strings.HasPrefix(src.text, "javascript:") || strings.HasPrefix(src.text, "data:") {
		return nil, errBlank
	}
	u, err := src.base.Parse(src.text)
	if err != nil {
		return nil, errors.New("is not a URL")
	}
	return u, nil
}

// commaLanguages write a decimal comma.
var commaLanguages = strings.Fields("bg ca cs da de el es et fi fr hr hu id it lt lv nb nl nn no pl pt ro ru sk sl sr sv tr uk vi")

// hint settles a number such as 1.234. An attribute is written for programs, and a text in the page's language.
func (src source) hint() price.Hint {
	language, region, _ := strings.Cut(strings.ToLower(src.language), "-")
	forPrograms := src.node.Data == "meta" || src.attr == "content" || src.attr == "value" || strings.HasPrefix(src.attr, "data-")
	switch {
	case forPrograms:
		return price.Hint{Decimal: '.'}
	case language == "":
		return price.Hint{}
	case slices.Contains(commaLanguages, language) && !slices.Contains([]string{"ch", "mx", "us"}, region):
		return price.Hint{Decimal: ','}
	}
	return price.Hint{Decimal: '.'}
}

func toAmount(src source) (bowmark.Amount, error) {
	p, ok := price.Parse(src.text, src.hint())
	if !ok {
		return bowmark.Amount{}, errBlank
	}
	return bowmark.ParseAmount(p.Amount)
}

// firstNumber matches a sign, digits with their separators, and an exponent or a short form such as the K of 1.9K.
var firstNumber = regexp.MustCompile(`(?:(?:^|[\s(:])([-−]))?((?:\d{1,3}(?:[ '’]\d{3}\b)+|\d+|\B\.\d+)(?:[.,]\d+)*)` +
	`([eE][-+]?\d{1,2}\b|[kKMB]\b)?`)

// toNumber returns the first number in a text. usual is the decimal separator where the page has no language, or 0 for none.
func toNumber(usual rune) func(source) (bowmark.Amount, error) {
	return func(src source) (bowmark.Amount, error) {
		m := firstNumber.FindStringSubmatch(dom.OneLine(strings.NewReplacer("\u00a0", " ", "\u202f", " ").Replace(src.text)))
		if m == nil {
			return bowmark.Amount{}, errBlank
		}
		hint, digits := src.hint(), m[2]
		hint.Decimal = cmp.Or(hint.Decimal, usual)
		if digits[0] == '.' {
			digits = "0" + digits
		}
		if strings.HasPrefix(digits, "0.") || strings.HasPrefix(digits, "0,") {
			hint.Decimal = rune(digits[1])
		}
		p, ok := price.Parse(digits, hint)
		if !ok || dotted.MatchString(digits) {
			return bowmark.Amount{}, errors.New("is not a number")
		}
		exponent := cmp.Or(map[string]string{"k": "e3", "K": "e3", "M": "e6", "B": "e9"}[m[3]], m[3])
		return bowmark.ParseAmount(strings.Replace(m[1], "−", "-", 1) + p.Amount + exponent)
	}
}

// dotted matches a version or a date, whose dots are neither a point nor between thousands.
var dotted = regexp.MustCompile(`\.\d{1,2}\.`)

var (
	// dateInText matches a date with any time of day, and then any zone.
	dateInText = regexp.MustCompile(`((?:\d{4}[-/]\d\d[-/]\d\d|\d\d?[./-]\d\d?[./-]\d{4}|\pL{3,9}\.? \d\d?, \d{4}|` +
		`\d\d?[ -]\pL{3,9}\.?[ -]\d{4})(?:(?:,? (?:at )?|T)\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm]\b)?)?)( ?(?:[A-Z]{2,4}\b|Z\b|[-+]\d\d:?\d\d))?`)
	isoMark    = regexp.MustCompile(`(\d)T(\d)`)
	ordinal    = regexp.MustCompile(`(\d)(?:st|nd|rd|th)\b`)
	monthPoint = regexp.MustCompile(`(\pL)\.`)
	halfOfDay  = regexp.MustCompile(`(\d) ?([AaPp][Mm])$`)
)

// toTime reads a date or a time in layout, or else in any common form. One with no zone is in UTC.
func toTime(layout string) func(source) (time.Time, error) {
	return func(src source) (time.Time, error) {
		text := src.when(layout)
		switch {
		case !strings.ContainsAny(text, "0123456789"):
			return time.Time{}, errBlank
		case layout != "":
			t, err := time.Parse(layout, text)
			if err != nil {
				return t, fmt.Errorf("is not a date in the layout %q", layout)
			}
			return t, nil
		}
		if t := kit.Time(text); t != nil {
			return *t, nil
		}
		if t, _, ok := dateIn(text); ok {
			return t, nil
		}
		return time.Time{}, errNoDate
	}
}

var errNoDate = errors.New("is not a date in a known form and zone, or leaves the order of day and month open; give its layout")

// dateIn returns the first date in a text. day is as the text writes it, and may be set although a zone is not known.
func dateIn(text string) (t time.Time, day bowmark.Date, ok bool) {
	m := dateInText.FindStringSubmatch(ordinal.ReplaceAllString(text, "$1"))
	if m == nil {
		return t, "", false
	}
	date, zone := isoMark.ReplaceAllString(strings.Replace(m[1], " at ", " ", 1), "$1 $2"), strings.TrimSpace(m[2])
	if t, ok = records.ParseDate(halfOfDay.ReplaceAllString(monthPoint.ReplaceAllString(date, "$1"), "$1 $2")); !ok {
		return t, "", false
	}
	if day = bowmark.DateOf(t); zone == "" || !strings.Contains(date, ":") {
		return t, day, true
	}
	zoned := kit.Time(t.Format(time.DateTime) + " " + strings.Replace(zone, ":", "", 1))
	return kit.Value(zoned), day, zoned != nil
}

// toDate is [toTime] for the day alone, which is that of the text's own zone.
func toDate(layout string) converter {
	return func(src source) (any, error) {
		if _, written, _ := dateIn(src.when(layout)); layout == "" {
			if day := cmp.Or(kit.Value(kit.Date(src.when(layout))), written); day != "" {
				return day, nil
			}
		}
		t, err := toTime(layout)(src)
		return bowmark.DateOf(t), err
	}
}

// when returns the text of a date: that of a time element's attribute, unless the caller has said what to read.
func (src source) when(layout string) string {
	if src.attr != "" || layout != "" {
		return src.text
	}
	return cmp.Or(strings.TrimSpace(dom.Attr(src.node, "datetime")), src.text)
}
