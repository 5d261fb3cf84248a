package hosted

import (
	"context"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/fetch/callctx"
)

// serveOnly lists, by unit, the functions of this module that `bowmark serve` has and hosted Bowmark is not known to
// have with the same arguments and result.
var serveOnly = map[string]string{
	"corporate_facts":           "filings",
	"cve_lookup":                "forPackage",
	"forums":                    "search thread",
	"papers":                    "search get",
	"places":                    "geocode reverse nearby",
	"read":                      "rows into",
	"shops":                     shopFunctions,
	"stocks":                    "quote history search",
	"transit":                   "stops journeys departures",
	"videos":                    "search get",
	"providers.amazon":          "search getProduct",
	"providers.arxiv":           "search get",
	"providers.ashby":           "listJobs",
	"providers.bing":            "search",
	"providers.bing_news":       "search",
	"providers.booking":         "search",
	"providers.brave":           "search",
	"providers.cheapflights":    kayakFunctions,
	"providers.coingecko":       "getRate",
	"providers.crossref":        "search get",
	"providers.deezer":          "search getTrack",
	"providers.discourse":       "search thread",
	"providers.duckduckgo":      "search",
	"providers.ebay":            "search getProduct",
	"providers.ecb":             "getRate",
	"providers.flightstats":     "getFlightStatus",
	"providers.frankfurter":     "getRate",
	"providers.github":          "commits release releases",
	"providers.google_news":     "search",
	"providers.greenhouse":      "listJobs getJob",
	"providers.hackernews":      "search",
	"providers.ipinfo":          "lookup",
	"providers.itunes":          "search getTrack getAlbum",
	"providers.kiwi":            "search getBookingOptions",
	"providers.lever":           "listJobs",
	"providers.met_norway":      "forecast",
	"providers.momondo":         kayakFunctions,
	"providers.nominatim":       "geocode reverse",
	"providers.nvd":             "lookup search",
	"providers.open_meteo":      "forecast geocode",
	"providers.openalex":        "search get",
	"providers.osv":             "query queryBatch",
	"providers.overpass":        "nearby",
	"providers.photon":          "geocode reverse nearby",
	"providers.postcodes_io":    "geocode",
	"providers.rdap":            "lookup lookupIP lookupASN",
	"providers.ryanair":         "search",
	"providers.searxng":         "search",
	"providers.sec_edgar":       "findCompany lookup filings",
	"providers.shopify":         shopFunctions,
	"providers.skiplagged":      "search",
	"providers.smartrecruiters": "listJobs getJob",
	"providers.stackexchange":   "search thread",
	"providers.target":          "search getProduct",
	"providers.transitous":      "stops journeys departures",
	"providers.trivago":         "search",
	"providers.us_census":       "validate",
	"providers.weather_gov":     "forecast",
	"providers.wikipedia":       "search",
	"providers.woocommerce":     shopFunctions,
	"providers.workable":        "listJobs",
	"providers.workday":         "listJobs getJob",
	"providers.yahoo_finance":   "quote history search",
	"providers.youtube":         "search get",
}

const (
	shopFunctions  = "search getProduct listProducts addToCart getCart"
	kayakFunctions = "search getBookingOptions searchHotels searchCars"
)

// Has reports whether the service has the function at path, whose definition says that a service does.
func (c *Client) Has(ctx context.Context, path string) bool {
	dot := strings.LastIndex(path, ".")
	return !slices.Contains(strings.Fields(serveOnly[path[:dot]]), path[dot+1:]) || c.ours(ctx)
}

// ours reports whether the service is a `bowmark serve`. If no answer has shown that yet, it asks. A service that does
// not answer is taken for one, so that the call is sent and fails for its own reason.
func (c *Client) ours(ctx context.Context) bool {
	if c.base == DefaultURL {
		return false
	}
	if c.isServe.Load() == nil && c.key != "" {
		// Recordings need not have this request.
		ctx = callctx.With(ctx, func(s *callctx.State) { s.Optional = true })
		_, _ = c.send(ctx, request{path: "/healthz", repeatable: true}) // which notes what the answer shows
	}
	known := c.isServe.Load()
	return known == nil || *known
}
