package offer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// labels are the values that the page shows after a label, as in "Item no. 4711".
type labels struct{ skus, codes, gtins, brands []line }

func (p *page) findLabels() labels {
	var skus, codes, gtins, brands []line
	for i, l := range p.lines {
		if l.has(apart | veiled) {
			continue
		}
		text := l.text
		if strings.Count(text, ":") > 1 {
			text = nextLabel.ReplaceAllString(text, "$1|$2")
		}
		for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("|•·;()[]", r) }) {
			kind, value := cutLabel(strings.TrimSpace(part))
			if kind == nil {
				continue
			}
			next := i + 1
			if strings.Trim(p.line(next).text, labelEnds) == "" {
				next++
			}
			found := l
			found.text = cmp.Or(value, strings.TrimLeft(p.line(next).text, labelEnds))
			code := skuAfter(found.text, kind == &skuLabels && strings.ContainsAny(part, ":：#"))
			switch {
			case kind == &gtinLabels && gtinOf(found.text) != "":
				found.text = gtinOf(found.text)
				gtins = append(gtins, found)
			case kind == &brandLabels && !l.has(pressable|option) && l.at >= p.anchor && (value == "" || strings.Contains(part, ":")):
				brands = append(brands, found)
			case kind == &skuLabels && code != "":
				found.text = code
				skus = append(skus, found)
			case kind == &codeLabels && l.distance < nearby && 2*countDigits(code) > len(code):
				found.text = code
				codes = append(codes, found)
			}
		}
	}
	return labels{skus, codes, gtins, brands}
}

// single reports that the page labels one SKU, by its heading, and no other: it is then one product's.
func (ls labels) single() bool {
	return agreed(ls.skus, func(l line) string { return l.text }) != "" &&
		slices.ContainsFunc(ls.skus, func(l line) bool { return l.distance < nearby })
}

// facts takes, of several SKUs, the markup's or else the nearest. One far from the heading must be the only one.
func (ls labels) facts(markupSKU string) facts {
	f := facts{sku: surest(ls.skus), number: surest(ls.codes), gtin: surest(ls.gtins), brand: surest(ls.brands)}
	if slices.ContainsFunc(slices.Concat(ls.skus, ls.codes), func(l line) bool { return strings.EqualFold(l.text, markupSKU) }) {
		f.sku = markupSKU
	}
	return f
}

func surest(found []line) string {
	if len(found) == 0 {
		return ""
	}
	if l := slices.MinFunc(found, func(a, b line) int { return cmp.Compare(a.distance, b.distance) }); l.distance < nearby {
		return l.text
	}
	return agreed(found, func(l line) string { return l.text })
}

const labelEnds = " .:：#№°º-–"

var labelKinds = []*phrases{&gtinLabels, &skuLabels, &codeLabels, &brandLabels}

// cutLabel returns the kind of the longest label that text begins with, or nil, and what follows it.
func cutLabel(text string) (kind *phrases, value string) {
	cuts, inWord := 0, false
	for i, r := range text + " " {
		was := inWord
		inWord = unicode.IsLetter(r) || unicode.IsMark(r)
		if !was || inWord {
			continue
		}
		label := fold(text[:i])
		if cuts++; cuts > 4 || (cuts == 1 && !slices.ContainsFunc(labelKinds, func(k *phrases) bool { return k.begin(label) })) {
			break
		}
		// "REF-12" and "SKU12" are codes as they stand, but "EAN13" is a label.
		rest := text[i:]
		if k := slices.IndexFunc(labelKinds, func(k *phrases) bool { return k.are(label) }); k == 0 {
			kind, value = labelKinds[k], strings.TrimLeft(gtinLength.ReplaceAllString(rest, ""), labelEnds)
		} else if k > 0 && r != '-' && r != '_' && !unicode.IsDigit(r) {
			kind, value = labelKinds[k], strings.TrimLeft(rest, labelEnds)
		}
	}
	return kind, value
}

var (
	nextLabel     = regexp.MustCompile(`(: ?\S*\d\S*) (\pL[^:]{0,20}:)`)
	gtinLength    = regexp.MustCompile(`^[- ]?1[0-4]\b`)
	codeShape     = regexp.MustCompile(`^(?:\d+(?: \d+)+|[\pL\d][\pL\d._/+-]*[\pL\d])$`)
	capitalsShape = regexp.MustCompile(`^[A-Z\d][A-Z\d._/+-]+(?: [A-Z\d._/+-]+){0,3}$`)
)

// shownCode returns text if it has the shape of an article's number.
func shownCode(text string) string {
	if text = strings.TrimRight(text, ".,"); len(text) < 3 || countDigits(text) == 0 || !codeShape.MatchString(text) {
		return ""
	}
	return codeOf(text)
}

// skuAfter returns the SKU that the text after its label is or begins with. After a colon, which
// the head of a column lacks, it may be capitals with spaces or with no digit.
func skuAfter(text string, colon bool) string {
	first, _, _ := strings.Cut(text, " ")
	kind, _ := cutLabel(text)
	switch {
	case shownCode(text) != "":
		return shownCode(text)
	case colon && kind == nil && len(text) > 3 && capitalsShape.MatchString(text) && Notice(text) == "" && !isPrice(text):
		return codeOf(text)
	case countDigits(first) >= 4:
		return shownCode(first)
	}
	return ""
}
