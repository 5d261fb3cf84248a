// Package providers has one value for each site:
//
//	res, err := providers.Kiwi.Search(ctx, kiwi.Request{From: "SFO", To: "JFK", Depart: "2027-03-10"})
//
// A provider asks one site and fails if that site does. To ask several at once,
// use a capability. Providers are checked against captured answers, never live:
// each function's Unit.Evidence says what it rests on.
package providers

import (
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/amazon"
	"github.com/bowmark/bowmark/providers/arxiv"
	"github.com/bowmark/bowmark/providers/ashby"
	"github.com/bowmark/bowmark/providers/bhphoto"
	"github.com/bowmark/bowmark/providers/bing"
	"github.com/bowmark/bowmark/providers/bingnews"
	"github.com/bowmark/bowmark/providers/booking"
	"github.com/bowmark/bowmark/providers/brave"
	"github.com/bowmark/bowmark/providers/coingecko"
	"github.com/bowmark/bowmark/providers/crossref"
	"github.com/bowmark/bowmark/providers/deezer"
	"github.com/bowmark/bowmark/providers/discourse"
	"github.com/bowmark/bowmark/providers/duckduckgo"
	"github.com/bowmark/bowmark/providers/ebay"
	"github.com/bowmark/bowmark/providers/ecb"
	"github.com/bowmark/bowmark/providers/flightstats"
	"github.com/bowmark/bowmark/providers/frankfurter"
	"github.com/bowmark/bowmark/providers/github"
	"github.com/bowmark/bowmark/providers/googleflights"
	"github.com/bowmark/bowmark/providers/googlehotels"
	"github.com/bowmark/bowmark/providers/googlenews"
	"github.com/bowmark/bowmark/providers/greenhouse"
	"github.com/bowmark/bowmark/providers/hackernews"
	"github.com/bowmark/bowmark/providers/ipinfo"
	"github.com/bowmark/bowmark/providers/itunes"
	"github.com/bowmark/bowmark/providers/kayak"
	"github.com/bowmark/bowmark/providers/kiwi"
	"github.com/bowmark/bowmark/providers/lever"
	"github.com/bowmark/bowmark/providers/metnorway"
	"github.com/bowmark/bowmark/providers/microcenter"
	"github.com/bowmark/bowmark/providers/newegg"
	"github.com/bowmark/bowmark/providers/nominatim"
	"github.com/bowmark/bowmark/providers/nvd"
	"github.com/bowmark/bowmark/providers/openalex"
	"github.com/bowmark/bowmark/providers/openmeteo"
	"github.com/bowmark/bowmark/providers/osv"
	"github.com/bowmark/bowmark/providers/overpass"
	"github.com/bowmark/bowmark/providers/photon"
	"github.com/bowmark/bowmark/providers/postcodesio"
	"github.com/bowmark/bowmark/providers/rdap"
	"github.com/bowmark/bowmark/providers/ryanair"
	"github.com/bowmark/bowmark/providers/searxng"
	"github.com/bowmark/bowmark/providers/secedgar"
	"github.com/bowmark/bowmark/providers/shopify"
	"github.com/bowmark/bowmark/providers/skiplagged"
	"github.com/bowmark/bowmark/providers/smartrecruiters"
	"github.com/bowmark/bowmark/providers/soundcloud"
	"github.com/bowmark/bowmark/providers/stackexchange"
	"github.com/bowmark/bowmark/providers/target"
	"github.com/bowmark/bowmark/providers/transitous"
	"github.com/bowmark/bowmark/providers/trivago"
	"github.com/bowmark/bowmark/providers/uscensus"
	"github.com/bowmark/bowmark/providers/walmart"
	"github.com/bowmark/bowmark/providers/weathergov"
	"github.com/bowmark/bowmark/providers/wikipedia"
	"github.com/bowmark/bowmark/providers/woocommerce"
	"github.com/bowmark/bowmark/providers/workable"
	"github.com/bowmark/bowmark/providers/workday"
	"github.com/bowmark/bowmark/providers/yahoofinance"
	"github.com/bowmark/bowmark/providers/youtube"
)

// The travel sites.
var (
	Kayak         = list(kayak.Provider{})
	Momondo       = list(kayak.Momondo())
	Cheapflights  = list(kayak.Cheapflights())
	GoogleFlights = list(googleflights.Provider{})
	Kiwi          = list(kiwi.Provider{})
	Skiplagged    = list(skiplagged.Provider{})
	Ryanair       = list(ryanair.Provider{})
	Trivago       = list(trivago.Provider{})
	Booking       = list(booking.Provider{})
	GoogleHotels  = list(googlehotels.Provider{})
	FlightStats   = list(flightstats.Provider{})
)

// The sites of the open web: search, weather, rates, music, domains and code.
var (
	DuckDuckGo  = list(duckduckgo.Provider{})
	Brave       = list(brave.Provider{})
	Bing        = list(bing.Provider{})
	Wikipedia   = list(wikipedia.Provider{})
	SearXNG     = list(searxng.Provider{})
	BingNews    = list(bingnews.Provider{})
	GoogleNews  = list(googlenews.Provider{})
	HackerNews  = list(hackernews.Provider{})
	OpenMeteo   = list(openmeteo.Provider{})
	METNorway   = list(metnorway.Provider{})
	WeatherGov  = list(weathergov.Provider{})
	Frankfurter = list(frankfurter.Provider{})
	ECB         = list(ecb.Provider{})
	RDAP        = list(rdap.Provider{})
	GitHub      = list(github.Provider{})
	SoundCloud  = list(soundcloud.Provider{})
	ITunes      = list(itunes.Provider{})
	Deezer      = list(deezer.Provider{})
)

// The sites of employers' job boards.
var (
	Greenhouse      = list(greenhouse.Provider{})
	Lever           = list(lever.Provider{})
	Ashby           = list(ashby.Provider{})
	Workable        = list(workable.Provider{})
	SmartRecruiters = list(smartrecruiters.Provider{})
	Workday         = list(workday.Provider{})
)

// The sites for research: vulnerabilities, papers, videos, forums and IP addresses.
var (
	NVD           = list(nvd.Provider{})
	OSV           = list(osv.Provider{})
	Arxiv         = list(arxiv.Provider{})
	Crossref      = list(crossref.Provider{})
	OpenAlex      = list(openalex.Provider{})
	YouTube       = list(youtube.Provider{})
	Discourse     = list(discourse.Provider{})
	StackExchange = list(stackexchange.Provider{})
	IPinfo        = list(ipinfo.Provider{})
)

// The sites of maps, addresses and timetables.
var (
	Nominatim   = list(nominatim.Provider{})
	Photon      = list(photon.Provider{})
	Overpass    = list(overpass.Provider{})
	PostcodesIO = list(postcodesio.Provider{})
	USCensus    = list(uscensus.Provider{})
	Transitous  = list(transitous.Provider{})
)

// The sites of companies and markets.
var (
	SECEdgar     = list(secedgar.Provider{})
	YahooFinance = list(yahoofinance.Provider{})
	CoinGecko    = list(coingecko.Provider{})
)

// The stores.
var (
	Amazon      = list(amazon.Provider{})
	BHPhoto     = list(bhphoto.Provider{})
	EBay        = list(ebay.Provider{})
	MicroCenter = list(microcenter.Provider{})
	Newegg      = list(newegg.Provider{})
	Target      = list(target.Provider{})
	Walmart     = list(walmart.Provider{})
)

// The storefront engines, each of which runs many shops.
var (
	Shopify     = list(shopify.Provider{})
	WooCommerce = list(woocommerce.Provider{})
)

// All returns the functions of every provider, for [bowmark.NewLibrary].
func All() []bowmark.Function { return slices.Clone(all) }

var all []bowmark.Function

// list adds a provider's functions to those of [All].
func list[P interface{ Functions() []bowmark.Function }](p P) P {
	all = append(all, p.Functions()...)
	return p
}
