package offer

import (
	"cmp"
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
func stated(text, currency string) cost {
	text = strings.TrimSpace(text)
	q := cost{currency: currencyOf(currency)}
	if plainNumber.MatchString(text) && (!likeThousands.MatchString(text) || price.Decimals(q.currency) > 0) {
		a, _ := bowmark.ParseAmount(text) // too long a number is no price
		q.price = a.Div(1, max(2, price.Decimals(q.currency)))
		if likeThousands.MatchString(text) {
			q.grouped = a.Mul(1000)
		}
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
	{goods.LimitedAvailability, []string{"limitedavailability", "limitedstock", "lowstock", "lastremainingitems"}},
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

// availabilityOf reads a value in markup or data, where shops also put their own words.
func availabilityOf(text string) goods.Availability {
	if text == "" || len(text) > maxLineLength {
		return ""
	}
	return cmp.Or(Availability(text), Notice(text))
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

// narrow returns those that fit, or all of them if none does.
func narrow[T any](all []T, fits func(T) bool) []T {
	if kept := slices.DeleteFunc(slices.Clone(all), func(each T) bool { return !fits(each) }); len(kept) > 0 {
		return kept
	}
	return all
}

// isMeasure reports whether the unit of a price's referenceQuantity is a weight, a volume or the like, and not a piece.
func isMeasure(unit string) bool {
	return !slices.Contains([]string{"", "c62", "h87", "ea", "pce", "ct", "each", "item", "piece", "unit"}, strings.ToLower(unit))
}

// isFormerType reports whether schema.org's priceType is that of a price which no longer holds.
func isFormerType(kind string) bool {
	return strings.HasSuffix(kind, "StrikethroughPrice") || strings.HasSuffix(kind, "ListPrice")
}
