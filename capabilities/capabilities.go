// Package capabilities lists the tasks that bowmark can do. Each is a package
// of its own, which checks a request, asks several sites and merges their rows.
package capabilities

import (
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/address"
	"github.com/bowmark/bowmark/capabilities/browseragent"
	"github.com/bowmark/bowmark/capabilities/cars"
	"github.com/bowmark/bowmark/capabilities/coins"
	"github.com/bowmark/bowmark/capabilities/companies"
	"github.com/bowmark/bowmark/capabilities/currency"
	"github.com/bowmark/bowmark/capabilities/domain"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/capabilities/forms"
	"github.com/bowmark/bowmark/capabilities/forums"
	"github.com/bowmark/bowmark/capabilities/git"
	"github.com/bowmark/bowmark/capabilities/hotels"
	"github.com/bowmark/bowmark/capabilities/ipaddress"
	"github.com/bowmark/bowmark/capabilities/jobs"
	"github.com/bowmark/bowmark/capabilities/music"
	"github.com/bowmark/bowmark/capabilities/papers"
	"github.com/bowmark/bowmark/capabilities/pcparts"
	"github.com/bowmark/bowmark/capabilities/places"
	"github.com/bowmark/bowmark/capabilities/postcode"
	"github.com/bowmark/bowmark/capabilities/products"
	"github.com/bowmark/bowmark/capabilities/retail"
	"github.com/bowmark/bowmark/capabilities/screenshot"
	"github.com/bowmark/bowmark/capabilities/search"
	"github.com/bowmark/bowmark/capabilities/shops"
	"github.com/bowmark/bowmark/capabilities/stocks"
	"github.com/bowmark/bowmark/capabilities/transit"
	"github.com/bowmark/bowmark/capabilities/videos"
	"github.com/bowmark/bowmark/capabilities/vulnerabilities"
	"github.com/bowmark/bowmark/capabilities/weather"
	"github.com/bowmark/bowmark/read"
)

// All returns the functions of every capability, for [bowmark.NewLibrary].
func All() []bowmark.Function {
	return slices.Concat(
		flights.Functions(),
		pcparts.Functions(),
		products.Functions(),
		retail.Functions(),
		shops.Functions(),
		hotels.Functions(),
		cars.Functions(),
		read.Functions(),
		screenshot.Functions(),
		forms.Functions(),
		search.Functions(),
		weather.Functions(),
		currency.Functions(),
		domain.Functions(),
		git.Functions(),
		music.Functions(),
		jobs.Functions(),
		vulnerabilities.Functions(),
		papers.Functions(),
		videos.Functions(),
		forums.Functions(),
		ipaddress.Functions(),
		places.Functions(),
		postcode.Functions(),
		address.Functions(),
		transit.Functions(),
		companies.Functions(),
		stocks.Functions(),
		coins.Functions(),
		browseragent.Functions(),
	)
}
