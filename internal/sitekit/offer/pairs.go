package offer

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/bowmark/bowmark"
)

var percentOff = regexp.MustCompile(`(\d\d?) ?%|%(\d\d?)`)

// comparePairs reads two prices side by side. The one below a former price is a price. The lower is without tax if
// they differ by a rate of tax and a line by them says so. The higher is the former one, though only a style sheet
// strikes it out, if it is named as regular, the other as reduced, or a discount by them fits.
func (p *page) comparePairs() {
	for i := 1; i < len(p.tags); i++ {
		low, high := &p.tags[i-1], &p.tags[i]
		if high.at-low.at > adjacent || low.distance > 4*nearby || (low.setting | high.setting).has(fee|apart|perMeasure|net|veiled) {
			continue
		}
		if low.amount.Compare(high.amount) > 0 {
			low, high = high, low
		}
		switch {
		case low.amount == high.amount || low.amount.IsZero() || low.has(struck):
		case high.has(struck):
			low.setting |= priced
		case low.currency != high.currency || low.bare != high.bare:
		case p.showsBy(low.at, func(text string) bool { return isDiscount(text, *low, *high) }):
			high.setting |= struck
		case isTaxed(high.amount, low.amount) && !low.has(gross) && (high.has(gross) || p.showsBy(low.at, saysNet)):
			low.setting |= net
			high.setting |= low.setting & priced
		case low.amount.Float64() < 0.15*high.amount.Float64(): // more likely a bonus or a deposit
		case low.has(reduced) && !high.has(reduced), high.has(usual) && !low.has(usual|option) && low.has(priced):
			high.setting |= struck
		}
	}
}

// unstrike takes a price that is only named as a former one for the current one, where no other stands by it.
func (p *page) unstrike() {
	for i, t := range p.tags {
		if t.setting&(struck|crossed|apart|veiled) == struck && t.distance < nearby &&
			!slices.ContainsFunc(p.tags[max(i-4, 0):min(i+5, len(p.tags))], func(other tag) bool {
				return !other.has(struck|apart|fee|perMeasure|net) && gap(other.line, t.line) < 3*adjacent
			}) {
			p.tags[i].setting &^= struck
		}
	}
}

// showsBy reports whether a line adjacent to a place fits.
func (p *page) showsBy(at int, fits func(text string) bool) bool {
	from, _ := slices.BinarySearchFunc(p.lines, at-adjacent, func(l line, at int) int { return cmp.Compare(l.at, at) })
	for _, l := range p.lines[from:] {
		if l.at > at+adjacent {
			break
		}
		if !l.has(apart) && fits(l.text) {
			return true
		}
	}
	return false
}

func saysNet(text string) bool { return netPhrases.in(fold(text)) }

// isDiscount reports whether text has the percentage or the saving that takes one price down to the other.
func isDiscount(text string, low, high tag) bool {
	saving := high.amount.Float64() - low.amount.Float64()
	if m := percentOff.FindStringSubmatch(text); m != nil {
		shown, _ := strconv.ParseFloat(m[1]+m[2], 64)
		return math.Abs(shown-100*saving/high.amount.Float64()) < 1
	}
	shown := tag{line: line{text: text}, decimal: low.decimal}.in("")
	return isPrice(text) && apartPhrases.in(fold(text)) && math.Abs(shown.amount.Float64()-saving) < 0.005
}

// isTaxed reports whether one amount is, but for rounding, the other plus a common rate of value-added tax.
func isTaxed(with, without bowmark.Amount) bool {
	return slices.ContainsFunc([]float64{5, 5.5, 6, 7, 8, 9, 10, 15, 16, 18, 19, 20, 21, 22, 23, 24, 25, 27}, func(rate float64) bool {
		return math.Abs(with.Float64()/(1+rate/100)-without.Float64()) < max(0.011, without.Float64()/2000)
	})
}
