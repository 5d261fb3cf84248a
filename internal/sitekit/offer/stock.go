package offer

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/providers/rows/goods"
)

// signs is what the visible page says of stock.
type signs struct {
	// buy is the nearest control that buys the product.
	buy *line
	// locked marks one that is disabled, and choose a request to pick a size or the like first.
	locked, choose bool
	// refuses marks a control that stands in the place of one that buys, such as "Sold out" or "Notify me".
	refuses bool
	// enquiry marks a way to write to the seller, which an advert keeps after it has ended.
	enquiry bool
	// has and lacks are the nearest notices that it can be had, and that it cannot.
	has, lacks notice
	// labelled marks a lack that is the value of a label such as "Availability:", and so no theme's badge.
	labelled bool
}

type notice struct {
	line
	says goods.Availability
}

// Notice reads a short text in any of the known languages. It is empty for one that is not about stock.
func Notice(text string) goods.Availability {
	// What follows the first sentence is often advice, as in "Sold out. See similar products".
	for _, stop := range []string{". ", "! ", "。"} {
		if first, _, ok := strings.Cut(text, stop); ok {
			if says := sentenceSays(first); says != "" {
				return says
			}
		}
	}
	return sentenceSays(text)
}

// count is how many there are, as in "12" or "5 pcs".
var count = regexp.MustCompile(`^[1-9]\d{0,2}(?: ?(?:pcs|units?|stk|stuck|st|szt|ks|db|buc|шт|件|个|個|点|개))?$`)

func sentenceSays(text string) goods.Availability {
	words := fold(text)
	value, labelled := words, false
	if label, rest, ok := strings.Cut(strings.Replace(text, "：", ":", 1), ":"); ok {
		if label = fold(label); stockLabels.are(label) || inStockPhrases.are(label) {
			value, labelled = fold(rest), label != "status"
		}
	}
	amount, rest, _ := strings.Cut(value, " ")
	switch {
	case strings.Count(words, " ") > 14 || strings.ContainsAny(text, "?{") || provisos.in(words):
	case discontinuedWords.are(value):
		return goods.Discontinued
	case labelled && negations.are(value), amount == "0" && inStockPhrases.are(rest):
		return goods.OutOfStock
	case backOrderPhrases.in(words) && !inStockPhrases.in(words):
		return goods.BackOrder
	case soldOutPhrases.in(words) || soldOutWords.are(value):
		return goods.OutOfStock
	case deniesProduct(words):
		return goods.OutOfStock
	case negations.in(words):
	case preOrderPhrases.in(words):
		return goods.PreOrder
	case inStockPhrases.in(words) || inStockWords.are(value) || (labelled && count.MatchString(value)):
		return goods.InStock
	}
	return ""
}

// deniesProduct reports whether words run as in "this product is not at present available".
func deniesProduct(words string) bool {
	each := strings.Fields(words)
	i := slices.IndexFunc(each, negations.are)
	if i < 0 || countDigits(words) > 0 || !productWords.in(strings.Join(each[:i], " ")) {
		return false
	}
	rest := strings.Join(each[i+1:min(i+5, len(each))], " ")
	return inStockWords.in(rest) || inStockPhrases.in(rest)
}

func gone(a goods.Availability) bool { return a == goods.OutOfStock || a == goods.Discontinued }

func delayed(a goods.Availability) bool { return a == goods.PreOrder || a == goods.BackOrder }

var addsNamed = regexp.MustCompile(`^add .* to (?:cart|bag|basket)$`)

// findControls reads the buttons and links that are not another product's.
func (p *page) findControls() (s signs) {
	if p.heading == "" {
		return s
	}
	nearest := math.MaxInt // of the controls that say no
	for i, c := range p.controls {
		if c.has(apart|veiled) || (c.text == "" && c.distance > nearby) {
			continue
		}
		words, after := fold(c.text), c.at >= p.anchor
		says := Notice(c.text)
		worded := (buyPhrases.in(words) || ((buyWords.are(words) || addsNamed.MatchString(words)) && after)) && !goPhrases.in(words)
		named := c.has(cartNamed) && !gone(says) && !notifyPhrases.in(words) && !provisos.in(words)
		switch {
		case !c.has(disabled) && (worded || named || (says == goods.PreOrder && after && c.distance < nearby)):
			if s.buy == nil || c.distance < s.buy.distance {
				s.buy = &p.controls[i]
			}
		case c.distance > 4*nearby:
		case gone(says) && (c.has(cartNamed) || !c.has(option)) && after && c.distance < 2*nearby:
			s.refuses, nearest = true, min(nearest, c.distance)
			s.lacks.keepNearer(notice{c, says})
		case notifyPhrases.in(words) && !pricePhrases.in(words) && !c.has(option) && c.distance < nearby:
			s.refuses = true
		case worded || c.has(cartNamed):
			s.locked, nearest = true, min(nearest, c.distance)
		case enquiryPhrases.in(words) || (enquiryWords.are(words) && after):
			s.enquiry = true
		}
	}
	if s.buy != nil && s.buy.distance > nearby && s.buy.distance > nearest {
		s.buy = nil // it is another product's
	}
	return s
}

// findNotices reads the lines around the heading and the button.
func (p *page) findNotices() {
	s := &p.signs
	var hint notice
	for i, l := range p.lines {
		if l.has(apart|veiled) || l.distance > nearby || p.heading == "" || l.text == p.heading {
			continue
		}
		text, words := l.text, fold(l.text)
		if next := p.line(i + 1).text; strings.HasSuffix(text, ":") || next == "0" || stockLabels.are(words) {
			text = strings.TrimSuffix(text, ":") + ": " + next // "In stock:", "no"
		}
		switch says := Notice(text); {
		case (soldOutWords.are(words) || inStockWords.are(words)) && !l.has(stockNamed) &&
			(l.distance > nearby/2 || strings.HasSuffix(p.line(i-1).text, ":") || bareNumber.MatchString(p.line(i-1).text)):
			// It is a value in a table, or as in "120 sold".
		case gone(says) && !l.has(option|pressable) && (!l.has(fee) || soldOutPhrases.in(words)): // delivery alone may be "unavailable"
			s.lacks.keepNearer(notice{l, says})
			label, _, ok := strings.Cut(text, ":")
			s.labelled = s.labelled || (ok && stockLabels.are(fold(label)))
		case says != "" && !gone(says) && !l.has(pressable):
			s.has.keepNearer(notice{l, says})
		case s.buy == nil && !s.locked && !l.has(pressable) && l.at >= p.anchor && buyPhrases.are(words):
			s.buy = &p.lines[i] // a script may make any element a button
		case l.has(stockNamed) && !l.has(option|fee|pressable) && offeredBy(words+" "+fold(p.line(i+1).text)):
			hint.keepNearer(notice{l, goods.InStock})
		}
		s.choose = s.choose || choosePhrases.in(words) || (choiceWords.are(words) && l.has(option))
	}
	if s.has.says == "" && s.lacks.says == "" && !s.locked && !s.refuses {
		s.has = hint
	}
	// Past a notice that there is none, a button far off is another product's.
	if s.buy != nil && s.lacks.says != "" && s.has.says == "" &&
		s.buy.distance > 4*nearby && gap(s.lacks.line, *s.buy) > nearby {
		s.buy = nil
	}
}

// offeredBy reports whether words are like "available from our partners", and name no date, branch or condition.
func offeredBy(words string) bool {
	first, _, _ := strings.Cut(words, " ")
	return inStockWords.are(first) && countDigits(words) == 0 && !provisos.in(words) && !negations.in(words)
}

func (n *notice) keepNearer(other notice) {
	if n.says == "" || other.distance < n.distance {
		*n = other
	}
}

// verdict returns the stock that the page states in words. Themes put "Sold out" in every
// page and hide it, so that counts only after a label or where nothing can be bought.
func (s signs) verdict() notice {
	if s.buy != nil {
		if says := Notice(s.buy.text); delayed(says) {
			return notice{*s.buy, says}
		}
	}
	switch {
	case s.lacks.says == "" || (s.buy != nil && !s.labelled):
		return s.has
	case s.has.says == "" || s.refuses:
		return s.lacks
	}
	return notice{}
}

// orderable reports that there is a way to buy, and that no notice on the way to it says otherwise.
func (s signs) orderable() bool {
	if s.lacks.says == "" {
		return s.buy != nil || s.enquiry || (s.locked && s.choose && !s.refuses)
	}
	if s.buy != nil && s.lacks.has(priced) && !s.labelled && buyPhrases.in(fold(s.buy.text)) {
		return true // a theme's badge on the price, where the button would say so too
	}
	return s.buy != nil && s.lacks.at > s.buy.at && (!s.lacks.has(stockNamed) || gap(s.lacks.line, *s.buy) > 2*adjacent)
}

// stock completes or corrects the availability that the markup gave. ofVariant says
// that the address chose a variant, of which the visible page may not be speaking.
func (p *page) stock(o *Offer, ofVariant bool) {
	s := p.signs
	shown := s.verdict()
	if o.Availability == "" && !ofVariant {
		o.Availability, o.StockSource = p.data.availability, Embedded
	}
	contradicted := o.Availability != "" && shown.says != "" && gone(o.Availability) != gone(shown.says) && !ofVariant
	mixed := slices.ContainsFunc(o.Variants, func(v Variant) bool { return gone(v.Availability) })
	switch {
	case contradicted && gone(shown.says) && !mixed && s.buy == nil && (s.refuses || !s.locked):
		o.Notes = append(o.Notes, fmt.Sprintf("the page's data says %s, but the page shows %q and no way to buy", o.Availability, shown.text))
		o.Availability, o.StockSource = shown.says, Visible
	case o.StockSource == Embedded && contradicted && s.buy != nil && !gone(shown.says),
		o.StockSource == Embedded && !ofVariant && o.Availability == goods.InStock && delayed(shown.says):
		o.Availability, o.StockSource = shown.says, Visible
	case contradicted:
		o.Notes = append(o.Notes, fmt.Sprintf("the page itself shows %q, which differs from its data", shown.text))
	case o.StockSource == Embedded && gone(o.Availability) && !ofVariant && s.buy != nil && s.lacks.says == "":
		o.Notes = append(o.Notes, fmt.Sprintf("the page's data says %s, though the page has a button to buy", o.Availability))
	case o.Availability != "":
	case ofVariant && len(o.Variants) > 0:
		o.StockSource = ""
	case shown.says != "":
		o.Availability, o.StockSource = shown.says, Visible
	case o.Price != nil && s.orderable():
		o.Availability, o.StockSource = goods.InStock, Visible
		o.Notes = append(o.Notes, "the page states no stock; it is taken to be in stock because it can be ordered")
	case o.Price != nil && s.refuses && s.buy == nil && !s.choose:
		o.Availability, o.StockSource = goods.OutOfStock, Visible
		o.Notes = append(o.Notes, "the page states no stock; it is taken to be sold out because it offers an alert and no way to buy")
	default:
		o.StockSource = ""
	}
}
