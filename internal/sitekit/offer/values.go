package offer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/price"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/goods"
)

var (
	plainNumber = regexp.MustCompile(`^\d+(\.\d+)?([eE]\+?\d)?$`)
	// Markup should have a decimal point, but "229.990" pesos has none.
	likeThousands = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)
)

// stated reads a price and a currency from markup.
func stated(text, currency string) quote {
	text = strings.TrimSpace(text)
	q := quote{currency: currencyOf(currency)}
	if plainNumber.MatchString(text) && (!likeThousands.MatchString(text) || price.Decimals(q.currency) > 0) {
		a, _ := bowmark.ParseAmount(text) // too long a number is no price
		q.price = a.Div(1, max(2, price.Decimals(q.currency)))
		return q
	}
	p, _ := price.Parse(text, price.Hint{Currency: q.currency})
	if a, _ := kit.Price(text, q.currency); a != nil {
		q.price = *a
		if q.currency == "" && !p.Guessed {
			q.currency = p.Currency
		}
	}
	return q
}

func currencyOf(text string) string {
	text = strings.TrimSpace(text)
	if code := price.Currency(strings.ToUpper(text)); code != "" {
		return code
	}
	return price.Currency(text)
}

// availabilities has each word's spellings, with the best to have first.
var availabilities = []struct {
	word      goods.Availability
	spellings []string
}{
	{goods.InStock, []string{"instock", "onlineonly", "available", "availablefororder", "true"}},
	{goods.LimitedAvailability, []string{"limitedavailability", "limitedstock", "lowstock"}},
	{goods.InStoreOnly, []string{"instoreonly"}},
	{goods.PreOrder, []string{"preorder", "presale", "pending"}},
	{goods.BackOrder, []string{"backorder", "onbackorder", "backordered", "madetoorder"}},
	{goods.OutOfStock, []string{"outofstock", "outstock", "oos", "soldout", "unavailable", "notavailable", "false"}},
	{goods.Discontinued, []string{"discontinued"}},
}

// Availability reads schema.org's word for it, however it is spelt. It is empty
// for any other text.
func Availability(text string) goods.Availability {
	text = strings.TrimRight(text, "/ ")
	text = strings.Join(kit.Words(text[strings.LastIndexAny(text, "/:")+1:]), "")
	for _, a := range availabilities {
		if slices.Contains(a.spellings, text) {
			return a.word
		}
	}
	return ""
}

// bestOf returns the availability of whichever quote is easiest to get.
func bestOf(quotes []quote) goods.Availability {
	for _, a := range availabilities {
		if slices.ContainsFunc(quotes, func(q quote) bool { return q.availability == a.word }) {
			return a.word
		}
	}
	return ""
}

// share returns the part of a's words that b has too.
func share(a, b []string) float64 {
	n := 0
	for _, w := range a {
		if slices.Contains(b, w) {
			n++
		}
	}
	return float64(n) / float64(max(1, len(a)))
}

// alike says from 0 to 1 how far two names agree. One may add words to the other,
// such as the shop's name, at a small cost.
func alike(a, b string) float64 {
	x, y := kit.Words(a[:min(len(a), 400)]), kit.Words(b[:min(len(b), 400)])
	ab, ba := share(x, y), share(y, x)
	return 0.7*max(ab, ba) + 0.3*min(ab, ba)
}
