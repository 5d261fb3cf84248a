package retailer

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/goods"
)

// Params returns a URL's query with a search's words, and its page unless that is the first.
func Params(wordsName, words, pageName string, page int) string {
	q := url.Values{wordsName: {words}}
	if page > 1 {
		q.Set(pageName, strconv.Itoa(page))
	}
	return q.Encode()
}

// Link returns the address that a link on site leads to, without its query,
// which holds only tracking. It is empty for no link.
func Link(site, href string) string {
	u, err := url.Parse(href)
	if err != nil || u.Path == "" {
		return ""
	}
	return site + "/" + strings.TrimPrefix(u.EscapedPath(), "/")
}

// Overlay returns p with what l says, for stores whose product has the shape of
// a search's row. The price is always l's: if l has none, there is none.
func Overlay(p goods.Product, l goods.Listing) goods.Product {
	p.Title, p.URL, p.Price, p.Seller = cmp.Or(l.Title, p.Title), l.URL, l.Price, l.Seller
	p.Brand, p.SKU, p.MPN = cmp.Or(kit.Optional(l.Brand), p.Brand), cmp.Or(kit.Optional(l.SKU), p.SKU), cmp.Or(kit.Optional(l.MPN), p.MPN)
	p.Availability = cmp.Or(kit.Optional(l.Availability), p.Availability)
	if l.Rating != nil {
		p.Rating, p.RatingCount = l.Rating, l.RatingCount
	}
	if len(p.Images) == 0 && l.Image != "" {
		p.Images = []string{l.Image}
	}
	return p
}

// AddSpec appends a line of specifications, unless it has no name.
func AddSpec(specs []goods.Spec, group, name, value string) []goods.Spec {
	if name == "" {
		return specs
	}
	return append(specs, goods.Spec{Group: group, Name: name, Value: value})
}
