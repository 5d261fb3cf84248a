// Package kayak searches Kayak and its sister brands, momondo and Cheapflights,
// which run one engine.
package kayak

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Provider is one of the brands. The zero Provider is Kayak. Use
// providers.Kayak, providers.Momondo or providers.Cheapflights.
type Provider struct{ brand int }

// Momondo returns the provider for momondo.
func Momondo() Provider { return Provider{1} }

// Cheapflights returns the provider for Cheapflights.
func Cheapflights() Provider { return Provider{2} }

// Functions returns the provider's functions, for a library.
func (p Provider) Functions() []bowmark.Function {
	return []bowmark.Function{searches[p.brand], bookingOptions[p.brand], hotelSearches[p.brand], carSearches[p.brand]}
}

// Market is a brand's site for one country, named by its domain's ending.
type Market string

// The markets. Cheapflights has none in Germany.
const (
	US      Market = "com"   // prices in USD; the default
	UK      Market = "co.uk" // prices in GBP
	Germany Market = "de"    // prices in EUR
)

var currencies = map[Market]string{US: "USD", UK: "GBP", Germany: "EUR"}

type brand struct {
	// name is the provider's name on the wire, and its domain without the ending.
	name, title string
	flightsPath string
	markets     []Market
}

var brands = [...]brand{
	{"kayak", "Kayak", "/flights/", []Market{US, UK, Germany}},
	{"momondo", "momondo", "/flight-search/", []Market{US, UK, Germany}},
	{"cheapflights", "Cheapflights", "/flight-search/", []Market{US, UK}},
}

// forBrands defines a function once for each brand, in the order of brands.
func forBrands[Req, Res any](def func(brand) bowmark.Def[Req, Res]) (funcs [len(brands)]*bowmark.Func[Req, Res]) {
	for i, b := range brands {
		funcs[i] = bowmark.Define(def(b))
	}
	return funcs
}

func (b brand) unit() bowmark.Unit {
	return bowmark.Unit{
		Title:    b.title,
		Summary:  "A travel search site that compares many sellers.",
		Evidence: "Kayak captures of 2026-02 and 2026-09 (flight polls) and 2024-07 (result cards)",
		Terms:    "Its terms and robots.txt forbid automated searching.",
		Rung:     reach.RungBrowser,
		Hosted:   true,
	}
}

func (b brand) origin(m Market) string { return "https://www." + b.name + "." + string(m) }

// checkMarket tidies m, fills in the default and refuses one that b lacks.
func (b brand) checkMarket(m *Market) error {
	*m = cmp.Or(Market(strings.ToLower(strings.TrimSpace(string(*m)))), US)
	if !slices.Contains(b.markets, *m) {
		return fault.Argument("market", "%.40q is not a market of %s; want one of %q", *m, b.title, b.markets)
	}
	return nil
}
