package offer

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

const (
	maxTagLength  = 60  // bytes
	maxLineLength = 200 // bytes
	nearby        = 700 // characters
)

// line is a short text that the page shows, a control's label, or an attribute's value.
type line struct {
	text string
	setting
	// at counts the visible characters before it, and distance those from the
	// product's heading.
	at, distance int
}

func gap(a, b line) int { return max(a.at-b.at, b.at-a.at) }

// setting is what the elements around a text say of it.
type setting uint32

const (
	priced     setting = 1 << iota // marked as a price
	struck                         // a former price
	crossed                        // struck out by its element, where struck may rest on a name
	reduced                        // marked as the price that holds now
	usual                          // marked as the regular price, which holds unless a lower one stands by it
	perMeasure                     // the price of a kilo or a litre
	net                            // a price without tax
	gross                          // one that is said to include it
	fee                            // an amount such as that of shipping
	apart                          // about another product, or the cart
	listed                         // in a list of products
	veiled                         // hidden, if its class means what it says
	option                         // about one size, colour or branch
	stockNamed                     // marked as telling of stock
	skuNamed                       // marked as the product's number
	pressable                      // in a button or a link
	disabled
	cartNamed // a control that is named for putting something in the cart
)

func (s setting) has(some setting) bool { return s&some != 0 }

func (s setting) when(holds bool) setting {
	if holds {
		return s
	}
	return 0
}

// surveyor walks the visible page.
type surveyor struct {
	*page
	// named remembers what each set of names says, since most are used many times.
	named map[string]setting
	// at counts the characters so far.
	at int
}

// survey finds the heading, the short texts, the prices and the controls.
func (p *page) survey() {
	s := surveyor{page: p, named: map[string]setting{}}
	for n := p.findHeading(); n != nil; n = n.Parent {
		s.around[n] = true
	}
	s.walk(p.doc.Body, 0)
	for _, lines := range [][]line{p.lines, p.controls, p.marks} {
		for i := range lines {
			l := &lines[i]
			if l.distance = l.at - s.anchor; l.distance < 0 {
				l.distance = 100 - 3*l.distance // most things follow the heading
			}
		}
	}
	p.signs = p.findControls()
	// A box with the price, the stock and the button may stand far from the heading.
	if buy := p.signs.buy; buy != nil {
		for i := range p.lines {
			l := &p.lines[i]
			l.distance = min(l.distance, nearby/2+max(2*(buy.at-l.at), 6*(l.at-buy.at)))
		}
	}
	p.findNotices()
	p.findTags()
}

func (s *surveyor) walk(n *html.Node, in setting) {
	if n.Type == html.TextNode {
		if s.show(dom.OneLine(n.Data), in); s.around[n] {
			s.anchor = s.at
		}
		return
	}
	if !s.around[n] {
		if n.DataAtom == atom.Select {
			s.show(promptOf(n), in|option)
		}
		if n.Type != html.ElementNode || hidden(n) {
			return
		}
		own := s.settingOf(n)
		in |= own &^ (cartNamed | pressable.when(n.DataAtom == atom.Div))
		if alt := dom.Attr(n, "alt"); alt != "" && len(alt) < 30 && Notice(alt) != "" {
			s.show(alt, in)
		}
		if own.has(pressable) {
			in |= priced.when(own.has(cartNamed))
			s.controls = append(s.controls, line{text: labelOf(n), setting: in | own, at: s.at})
		}
	}
	if sku := skuAttribute(n); sku != "" {
		s.marks = append(s.marks, line{text: sku, setting: in | skuNamed, at: s.at})
	}
	// The widest element with one number has the sign and any label too.
	if text, ok := oneNumber(n); ok && !s.around[n] && isPrice(text) && !hasButton(n) {
		s.show(text, in|s.down(n))
		return
	}
	cards, related := cardsIn(n), false
	for c := range n.ChildNodes() {
		if dom.IsHeading(c.DataAtom) || s.around[c] {
			text, _ := shortText(c, maxLineLength)
			related = !s.around[c] && relatedPhrases.in(fold(text))
		}
		// Only what links elsewhere is another product: the rest of the page may follow with no heading.
		other := related && dom.Find(c, atom.A) != nil && dom.Find(c, atom.Img) != nil
		s.walk(c, in|apart.when(other)|(apart|listed).when(cards[c] && !s.around[c]))
	}
	if s.around[n] && s.anchor == 0 { // the innermost ends first
		s.anchor = s.at
	}
}

func (s *surveyor) show(text string, in setting) {
	if first, second, ok := cutPrices(text); ok {
		s.show(first, in)
		text = second
	}
	// An amount and its sign may be in elements side by side.
	if n := len(s.lines) - 1; n >= 0 && text != "" && s.lines[n].at+utf8.RuneCountInString(s.lines[n].text) == s.at &&
		(splitPrice(s.lines[n].text, text) || splitPrice(text, s.lines[n].text)) {
		s.lines[n].text += " " + text
		s.lines[n].setting |= in
	} else if text != "" && len(text) <= maxLineLength {
		s.lines = append(s.lines, line{text: text, setting: in, at: s.at})
	}
	s.at += utf8.RuneCountInString(text)
}

// settingOf returns what an element's tag and names say.
func (s *surveyor) settingOf(n *html.Node) setting {
	names := dom.Attr(n, "class") + " " + dom.Attr(n, "id") + " " + dom.Attr(n, "data-testid") + " " + dom.Attr(n, "itemprop")
	control := isControl(n)
	if control {
		names += " " + dom.Attr(n, "name") + " " + dom.Attr(n, "data-action") + " " + dom.Attr(n, "data-button-action")
	}
	own, known := s.named[names]
	if !known {
		own = namedSetting(names)
		s.named[names] = own
	}
	// A wrapper of both prices may be named for having an old one.
	if own.has(struck | usual | perMeasure | net) {
		if _, ok := oneNumber(n); !ok {
			own &^= struck | usual | perMeasure | net
		}
	}
	if own.has(skuNamed) {
		if _, short := shortText(n, maxTagLength); !short { // the box in which a variant is chosen
			own &^= skuNamed
		}
	}
	if !control && own.has(pressable) && hasControl(n) {
		own &^= pressable
	}
	if own |= pressable.when(control); !own.has(pressable) {
		own &^= disabled | cartNamed
	}
	return own | option.when(n.DataAtom == atom.Label || n.DataAtom == atom.Dialog) | veiled.when(isVeiled(n)) |
		fee.when(isExtra(n)) | cartNamed.when(control && addsToCart(n)) |
		disabled.when(dom.HasAttr(n, "disabled") || dom.Attr(n, "aria-disabled") == "true") |
		(struck | crossed).when(n.DataAtom == atom.Del || n.DataAtom == atom.S || n.DataAtom == atom.Strike ||
			strings.Contains(dom.Attr(n, "style"), "line-through"))
}

var priceNames = strings.Fields("price preis prix precio prezzo preco prijs cena cijena pris fiyat hinta money")

func namedSetting(names string) setting {
	var each []string
	for name := range strings.FieldsSeq(names) {
		if !strings.Contains(name, ":") { // "disabled:opacity-50" holds only in some state
			each = append(each, nameWords(name))
		}
	}
	words := strings.Join(each, " | ")
	isPriced := slices.ContainsFunc(priceNames, func(name string) bool { return strings.Contains(words, name) })
	isUsual := isPriced && usualNames.in(words)
	return priced.when(isPriced) | usual.when(isUsual) | reduced.when(isPriced && !isUsual && saleNames.in(words)) |
		struck.when(struckNames.in(words)) | skuNamed.when(skuNames.in(words)) |
		perMeasure.when(measureNames.in(words)) | fee.when(feeNames.in(words)) | apart.when(apartNames.in(words)) |
		option.when(optionNames.in(words)) | pressable.when(buttonNames.in(words)) | disabled.when(disabledNames.in(words)) |
		cartNamed.when(cartNames.in(words) || strings.Contains(words, "addtocart")) |
		net.when(netNames.in(words)) | stockNamed.when(stockNames.in(words))
}

// down returns what the elements between n and its first digit say.
func (s *surveyor) down(n *html.Node) (in setting) {
	for c := range dom.All(n) {
		if c.Type == html.TextNode && strings.ContainsFunc(c.Data, unicode.IsDigit) {
			for e := c.Parent; e != n; e = e.Parent {
				in |= s.settingOf(e) | veiled.when(hidden(e))
			}
			break
		}
	}
	return in
}

func hidden(n *html.Node) bool {
	style := strings.ReplaceAll(dom.Attr(n, "style"), " ", "")
	return dom.IsMute(n.DataAtom) || n.DataAtom == atom.Nav || n.DataAtom == atom.Footer || dom.HasAttr(n, "hidden") ||
		strings.Contains(style, "display:none") || strings.Contains(style, "visibility:hidden")
}

// isVeiled reports whether n has a class that commonly hides, and none that shows it on wider screens.
func isVeiled(n *html.Node) (hides bool) {
	for class := range strings.FieldsSeq(dom.Attr(n, "class")) {
		switch class {
		case "hidden", "hide", "d-none", "is-hidden", "is--hidden", "u-hidden", "js-hidden", "ng-hide", "invisible", "no-display",
			"unvisible", "displaynone", "display-none", "tw-hidden", "uk-hidden", "w-hidden", "w-condition-invisible":
			hides = true
		default:
			if (strings.HasPrefix(class, "d-") || strings.Contains(class, ":")) &&
				(strings.HasSuffix(class, "block") || strings.HasSuffix(class, "flex") || strings.HasSuffix(class, "grid")) {
				return false
			}
		}
	}
	return hides
}

func skuAttribute(n *html.Node) string {
	if n.DataAtom == atom.Input && strings.EqualFold(dom.Attr(n, "name"), "sku") {
		return dom.Attr(n, "value")
	}
	return cmp.Or(dom.Attr(n, "data-product-sku"), dom.Attr(n, "data-product_sku"), dom.Attr(n, "data-sku"))
}

// cardsIn returns n's children if they are a list of other products: three or
// more that are short and have a link and a picture or a heading.
func cardsIn(n *html.Node) map[*html.Node]bool {
	var children []*html.Node
	for c := range n.ChildNodes() {
		if c.Type == html.ElementNode {
			children = append(children, c)
		}
	}
	if len(children) < 3 {
		return nil
	}
	cards := map[*html.Node]bool{}
	for _, c := range children {
		if isCard(c) {
			cards[c] = true
		}
	}
	// The parts of a product's own page may each have a link and a picture, but are not of one kind.
	kinds := map[string]int{}
	for c := range cards {
		kinds[kindOf(c)]++
	}
	for c := range cards {
		if kinds[kindOf(c)] < 3 {
			delete(cards, c)
		}
	}
	return cards
}

func kindOf(n *html.Node) string {
	first, _, _ := strings.Cut(strings.TrimSpace(dom.Attr(n, "class")), " ")
	return n.Data + " " + nameWords(first)
}

func isCard(n *html.Node) bool {
	link, shown, nodes := n.DataAtom == atom.A, false, 0
	for c := range dom.All(n) {
		nodes++
		if nodes > 400 || c.DataAtom == atom.H1 {
			return false
		}
		link = link || c.DataAtom == atom.A
		shown = shown || c.DataAtom == atom.Img || dom.IsHeading(c.DataAtom)
	}
	return link && shown
}
