// Package titlematch judges how a listing's title fits a shopper's query, so that a
// search for "RTX 4070" can rank the card above its cable, a PC that has one, and
// the 4070 Ti. Its vocabulary is English.
package titlematch

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/bowmark/bowmark/providers/rows/goods"
)

// Query is a prepared query.
type Query struct {
	text   string
	tokens []token
}

// token is a run of letters or of digits, so that "RTX4070" is "RTX 4070".
type token struct {
	text string
	// glued reports that no space parts it from the one before.
	glued bool
}

func (t token) number() bool { return t.text[0] >= '0' && t.text[0] <= '9' }

var (
	run       = regexp.MustCompile(`[0-9]+(?:\.[0-9]+)?|[\pL\pM]+`)
	thousands = regexp.MustCompile(`(\d),(\d{3})\b|(\d),(\d{3}\pL)`)
)

func tokenize(text string) (tokens []token) {
	text = thousands.ReplaceAllString(strings.ToLower(text), "$1$2$3$4")
	end := -1
	for _, at := range run.FindAllStringIndex(text, -1) {
		word := text[at[0]:at[1]]
		if len(word) > 3 && unicode.IsLetter(rune(word[0])) {
			word = strings.TrimSuffix(word, "s")
		}
		tokens, end = append(tokens, token{word, at[0] == end}), at[1]
	}
	return tokens
}

func has(tokens []token, text string) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return t.text == text })
}

// New prepares a query.
func New(query string) Query {
	return Query{text: strings.ToLower(query), tokens: slices.DeleteFunc(tokenize(query), func(t token) bool {
		return !t.glued && slices.Contains([]string{"the", "for", "and", "with", "of"}, t.text)
	})}
}

// AllIn reports whether text has every word of the query.
func (q Query) AllIn(text string) bool {
	missing, _ := q.missing(tokenize(text))
	return missing == 0
}

// missing counts the query's tokens that are not there, and reports whether one
// of them is a number.
func (q Query) missing(tokens []token) (n int, number bool) {
	for _, t := range q.tokens {
		if !has(tokens, t.text) {
			n, number = n+1, number || t.number()
		}
	}
	return n, number
}

// Judge returns how a listing fits, and how many of the query's words it lacks.
func (q Query) Judge(l goods.Listing) (m goods.Match, missing int) {
	title := strings.ToLower(l.Title)
	tokens := tokenize(title)
	missing, number := q.missing(tokenize(title + " " + l.Brand + " " + l.MPN))
	switch {
	case number || 2*missing > len(q.tokens):
		return goods.Other, missing
	case q.system(title):
		return goods.System, missing
	case q.accessory(title):
		return goods.Accessory, missing
	case q.variant(tokens):
		return goods.Variant, missing
	case missing > 0:
		return goods.Partial, missing
	}
	return goods.Exact, 0
}

var (
	// suffixes make another model of a number, as tokenize writes them.
	suffixes = []string{"ti", "super", "xt", "xtx", "gre", "pro", "max", "plu", "ultra", "mini", "lite"}
	units    = []string{"gb", "tb", "mb", "g", "mhz", "hz", "mt", "w", "mah", "mm", "rpm", "p", "in", "inch", "oc", "cl"}
)

// variant reports whether the title goes on, after a model's number, with a suffix
// that the query lacks: 4070 Ti, 5800X3D, 14700KF.
func (q Query) variant(title []token) bool {
	for _, model := range q.tokens {
		i := slices.IndexFunc(title, func(t token) bool { return t.text == model.text })
		if !model.number() || i < 0 {
			continue
		}
		for _, next := range title[i+1:] {
			if has(q.tokens, next.text) {
				continue
			}
			if slices.Contains(suffixes, next.text) || (next.glued && len(model.text) >= 3 && !slices.Contains(units, next.text)) {
				return true
			}
			break
		}
	}
	return false
}

var (
	// A title names the thing first. What comes with it, or what it is for, follows.
	aside    = regexp.MustCompile(`[,(|+]| - | w/|\b(?:with(?:out)?|for|fits|compatible|supports|includes?|built[ -]?in|charging case)\b`)
	purpose  = regexp.MustCompile(`\b(?:for|fits|compatible)\b`)
	addition = regexp.MustCompile(`\b(?:cable|cord|adapter|bracket|holder|stand|mount|riser|back ?plate|water ?block|cooler|heat ?sink|` +
		`replacement|case|cover|sleeve|skin|sticker|protector|enclosure|charger|strap|box only|empty box)s?\b`)
	companion = regexp.MustCompile(`\b(?:power supply|psu|motherboard|monitor|dock)\b`)

	processorModel = regexp.MustCompile(`\b(?:ryzen|threadripper|xeon|core (?:ultra|i[3579])|i[3579][ -]\d{4,5})`)
	graphicsModel  = regexp.MustCompile(`\b(?:rtx|gtx|geforce|rx ?\d{3,4}|arc [ab]\d{3})`)
	processor      = regexp.MustCompile(processorModel.String() + `|\b(?:cpu|processor)`)
	graphics       = regexp.MustCompile(graphicsModel.String() + `|\b(?:gpu|graphics card|video card)`)
	tower          = regexp.MustCompile(`\b(?:desktop|tower|workstation|pc)\b`)
	storage        = regexp.MustCompile(`\b(?:ddr\d|ram\b|ssd|nvme|hdd)`)
	partName       = regexp.MustCompile(`\b(?:graphics|video card|gpu|processor|cpu|memory|ram|ssd|solid state|motherboard|` +
		`power supply|case|cooler)\b`)
	computer = regexp.MustCompile(`\b(?:(?:gaming|desktop|mini|prebuilt) (?:pc|computer|desktop)|laptop|notebook|prebuilt|` +
		`all-in-one)s?\b`)
)

func before(boundary *regexp.Regexp, text string) string {
	if at := boundary.FindStringIndex(text); at != nil {
		return text[:at[0]]
	}
	return text
}

// accessory reports whether the title names an addition that was not asked for,
// or has the query only as what it is for.
func (q Query) accessory(title string) bool {
	subject := before(purpose, title)
	missing, number := q.missing(tokenize(subject))
	isFor := subject != title && !purpose.MatchString(q.text)
	if addition.MatchString(q.text) { // sellers name one in many ways
		return isFor && missing == len(q.tokens)
	}
	head := before(aside, title)
	if at := addition.FindStringIndex(head); at != nil {
		// "Graphics Card 12GB 192-bit Triple Fan Cooler" has said what it is already,
		// and "Graphics Card Holder" has not.
		part := partName.FindStringIndex(head[:at[0]])
		if part == nil || len(strings.Fields(head[part[1]:at[0]])) < 4 {
			return true
		}
	}
	chip := graphics.MatchString(q.text) || processor.MatchString(q.text)
	if chip && companion.MatchString(head) && !companion.MatchString(q.text) {
		return true
	}
	return isFor && (missing == len(q.tokens) || (number && chip))
}

// system reports whether the query is for one part and the title a whole computer.
func (q Query) system(title string) bool {
	cpu, gpu := processor.MatchString(q.text), graphics.MatchString(q.text)
	if (!cpu && !gpu && !storage.MatchString(q.text)) || (cpu && gpu) || computer.MatchString(q.text) {
		return false
	}
	if subject := before(purpose, title); processorModel.MatchString(subject) && graphicsModel.MatchString(subject) {
		return true
	}
	head := before(aside, title)
	at := computer.FindStringIndex(head)
	if _, number := q.missing(tokenize(head)); at == nil && number {
		at = tower.FindStringIndex(head)
	}
	// "Laptop Memory" and "Memory Laptop Kit" are parts.
	part := partName.FindStringIndex(head)
	return at != nil && (part == nil || part[0] > at[1]+1)
}
