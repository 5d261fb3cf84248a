package offer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/price"
	"github.com/bowmark/bowmark/providers/kit"
)

// tag is a price that the page shows.
type tag struct {
	text string
	setting
	// at counts the visible characters before it, and distance those from the
	// product's heading.
	at, distance int

	// These are set by in. currency is empty where the text has only a shared sign.
	amount   bowmark.Amount
	currency string
	// sure reports that it is marked as a price and stands by the heading.
	sure bool
}

// setting is what the elements around a text say of it.
type setting struct {
	struck, priced bool
	// apart marks a price that is not the product's: that of shipping, say, or of
	// another product. listed marks those in a list of products.
	apart, listed bool
}

const (
	maxTagLength = 60
	nearby       = 700 // characters
)

var (
	number     = regexp.MustCompile(`\p{Nd}+(?:[.,'\s\x{a0}\x{202f}]\p{Nd}{3})*(?:[.,] ?\p{Nd}+)?%?`)
	struckName = regexp.MustCompile(`\b(?:old|was|compare|strike\w*|line through|crossed|rrp|msrp|uvp|previous|before|original|` +
		`(?:list|retail|standard) price|price (?:list|standard))\b|oldprice|wasprice|listprice`)
	struckText = regexp.MustCompile(`(?i)\b(?:was|rrp|msrp|uvp|statt|antes|list price|compare at|orig(?:inal)?)\b`)
	priceName  = regexp.MustCompile(`price|preis|prix|precio|prezzo|preco|prijs|cena|pris|money`)
	apartName  = regexp.MustCompile(`\b(?:related|recommend\w*|up ?sells?|cross ?sells?|similar|recently|mini ?cart|cart drawer|` +
		`shipping|delivery|installments?|klarna|afterpay|affirm|financ\w+|savings?|announcement|unit price|product (?:card|tile))\b`)
	apartText = regexp.MustCompile(`(?i)\b(?:save|saving|off|shipping|delivery|orders?|over|month|mo|payments?|versand|livraison|` +
		`env[ií]o|coupon|total|subtotal)\b|^[+-]`)
	buyText = regexp.MustCompile(`(?i)add ?to ?(?:cart|bag|basket)|buy (?:it )?now|in den warenkorb|ajouter au panier|(?:añadir|` +
		`agregar) al? (?:carr|la cesta)|aggiungi al carrello|adicionar ao carrinho|comprar|in winkelwagen|do koszyka|do košíku|` +
		`в корзину|カートに入れる|加入购物车|장바구니`)
	camelHump = regexp.MustCompile(`([a-z])([A-Z])`)
)

// surveyor walks the visible page.
type surveyor struct {
	*page
	// around holds the heading and the elements around it: their names speak of
	// the whole product, not of one price.
	around map[*html.Node]bool
	// at counts the characters so far, and anchor those up to the heading's end.
	at, anchor int
}

// survey finds the heading, the prices and the buttons.
func (p *page) survey() {
	s := surveyor{page: p, around: map[*html.Node]bool{}}
	for n := p.findHeading(); n != nil; n = n.Parent {
		s.around[n] = true
	}
	s.walk(p.doc.Body, setting{})
	for i := range p.tags {
		t := &p.tags[i]
		t.distance = t.at - s.anchor
		if t.distance < 0 {
			t.distance = 100 - 3*t.distance // prices mostly follow the heading
		}
	}
	rank := func(t tag) int {
		if t.priced {
			return t.distance
		}
		return 4*t.distance + 100
	}
	slices.SortStableFunc(p.tags, func(a, b tag) int { return cmp.Compare(rank(a), rank(b)) })
}

func (s *surveyor) walk(n *html.Node, in setting) {
	if n.Type == html.TextNode {
		text := dom.OneLine(n.Data)
		s.note(text, in)
		s.at += len(text)
		return
	}
	if !s.around[n] {
		if n.Type != html.ElementNode || hidden(n) {
			return
		}
		in = in.with(n)
		text, short := shortText(n, maxTagLength)
		if isButton(n) && !in.apart && buyText.MatchString(text+" "+dom.Attr(n, "value")) {
			s.buttons++
		}
		// The widest element with one number has the sign and any label too.
		if short && len(number.FindAllStringIndex(text, 2)) == 1 && s.note(text, in.down(n)) {
			s.at += len(text)
			return
		}
	}
	cards := cardsIn(n)
	for c := range n.ChildNodes() {
		own := in
		if cards[c] && !s.around[c] {
			own.apart, own.listed = true, true
		}
		s.walk(c, own)
	}
	if s.around[n] && s.anchor == 0 { // the innermost ends first
		s.anchor = s.at
	}
}

// findHeading takes for the product's heading the one most like the page's title.
func (p *page) findHeading() (heading *html.Node) {
	best := 0.39
	for n := range dom.All(p.doc.Body) {
		if n.DataAtom != atom.H1 && n.DataAtom != atom.H2 {
			continue
		}
		text, _ := shortText(n, 400)
		fit := max(alike(text, p.title), alike(text, p.meta["og:title"]))
		if n.DataAtom == atom.H1 {
			fit += 0.4
		}
		if text != "" && fit > best {
			heading, p.heading, best = n, text, fit
		}
	}
	return heading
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
	if len(cards) < 3 {
		return nil
	}
	return cards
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

// note keeps text if it is a price with its currency.
func (s *surveyor) note(text string, around setting) bool {
	if len(text) > maxTagLength || !strings.ContainsFunc(text, unicode.IsDigit) {
		return false
	}
	if p, ok := price.Parse(text, price.Hint{}); !ok || p.Currency == "" {
		return false
	}
	around.struck = around.struck || struckText.MatchString(text)
	around.apart = around.apart || apartText.MatchString(text)
	s.tags = append(s.tags, tag{text: text, setting: around, at: s.at})
	return true
}

func hidden(n *html.Node) bool {
	style := strings.ReplaceAll(dom.Attr(n, "style"), " ", "")
	return dom.IsMute(n.DataAtom) || n.DataAtom == atom.Nav || n.DataAtom == atom.Footer || dom.HasAttr(n, "hidden") ||
		strings.Contains(style, "display:none")
}

func isButton(n *html.Node) bool {
	return n.DataAtom == atom.Button || n.DataAtom == atom.A || (n.DataAtom == atom.Input && dom.Attr(n, "type") != "hidden")
}

// with adds what the element's tag and names say.
func (s setting) with(n *html.Node) setting {
	s.struck = s.struck || n.DataAtom == atom.Del || n.DataAtom == atom.S || n.DataAtom == atom.Strike ||
		strings.Contains(dom.Attr(n, "style"), "line-through")
	names := dom.Attr(n, "class") + " " + dom.Attr(n, "id") + " " + dom.Attr(n, "data-testid") + " " + dom.Attr(n, "itemprop")
	if len(names) == 3 {
		return s
	}
	names = strings.Join(kit.Words(camelHump.ReplaceAllString(names, "$1 $2")), " ")
	s.priced = s.priced || priceName.MatchString(names)
	s.apart = s.apart || apartName.MatchString(names)
	// A wrapper of both prices may be named for having an old one.
	if !s.struck && struckName.MatchString(names) {
		text, short := shortText(n, maxTagLength)
		s.struck = short && len(number.FindAllStringIndex(text, 2)) == 1
	}
	return s
}

// down adds what the elements between n and its first digit say.
func (s setting) down(n *html.Node) setting {
	for c := range dom.All(n) {
		if c.Type == html.TextNode && strings.ContainsFunc(c.Data, unicode.IsDigit) {
			for e := c.Parent; e != n; e = e.Parent {
				s = s.with(e)
			}
			break
		}
	}
	return s
}

// in reads the tag's text, on a page whose currency may be known.
func (t tag) in(currency string) tag {
	if a, code := kit.Price(t.text, currency); a != nil {
		t.amount, t.currency = *a, code
	}
	t.sure = t.priced && t.distance < nearby
	return t
}

// mainPrice returns the price that a shopper would take for the product's.
func (p *page) mainPrice(currency string) (tag, bool) {
	for _, t := range p.tags {
		prose := !t.priced && strings.Count(t.text, " ") > 2
		if t.struck || t.apart || prose || p.heading == "" || t.distance > 4*nearby {
			continue
		}
		t = t.in(currency)
		if !t.amount.IsZero() {
			if shown, _ := price.Parse(t.text, price.Hint{Currency: currency}); shown.Guessed {
				t.currency = ""
			}
			return t, true
		}
	}
	return tag{}, false
}

// shownAmounts returns the amounts that the page gives as current, best first.
func (p *page) shownAmounts(currency string) (amounts []bowmark.Amount) {
	for _, t := range p.tags {
		if !t.struck && !t.apart && t.distance < nearby {
			amounts = append(amounts, t.in(currency).amount)
		}
	}
	for _, it := range p.openGraph() {
		for _, q := range it.quotes {
			amounts = append(amounts, q.price)
		}
	}
	return amounts
}

// shownCurrency returns the currency to keep to among quotes in several.
func (p *page) shownCurrency(quotes []quote) string {
	if t, ok := p.mainPrice(quotes[0].currency); ok && slices.ContainsFunc(quotes, func(q quote) bool { return q.currency == t.currency }) {
		return t.currency
	}
	return quotes[0].currency
}

// shows reports whether the page has amount near its heading, struck out or not.
func (p *page) shows(amount bowmark.Amount, currency string, struck bool) bool {
	return slices.ContainsFunc(p.tags, func(t tag) bool {
		t = t.in(currency)
		return t.struck == struck && t.distance < 4*nearby && t.amount == amount && (currency == "" || t.currency == currency)
	})
}
