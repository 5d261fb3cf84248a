package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities"
	"github.com/bowmark/bowmark/internal/server/catalog"
	"github.com/bowmark/bowmark/providers"
)

// The queries and their answers are model-labelled.
func TestPlainQueriesFindTheRightFunctionFirst(t *testing.T) {
	lib, err := bowmark.NewLibrary(capabilities.All(), providers.All())
	require.NoError(t, err)
	index := catalog.New(lib)
	for query, want := range map[string]string{
		"price a GPU":                     "pcparts.search",
		"is it raining in Oslo":           "weather.forecast",
		"Kayak":                           "providers.kayak.search",
		"flights":                         "flights.search",
		"cheap plane tickets to Lisbon":   "flights.search",
		"cheapest day to fly":             "flights.sweep",
		"is my flight delayed":            "flights.getFlightStatus",
		"booking options for this flight": "flights.getBookingOptions",
		"hotel in Paris":                  "hotels.search",
		"somewhere to stay in Kyoto":      "hotels.search",
		"rent a car at the airport":       "cars.search",
		"motherboard prices":              "pcparts.search",
		"compare prices for headphones":   "retail.search",
		"is this product in stock":        "products.getAvailability",
		"add to cart":                     "shops.addToCart",
		"what is in my cart":              "shops.getCart",
		"search the web":                  "search.web",
		"latest news about the election":  "search.news",
		"open jobs at Stripe":             "job_search.atCompany",
		"who is hiring":                   "job_search.atCompany",
		"find a song":                     "music.search",
		"temperature tomorrow":            "weather.forecast",
		"convert dollars to euros":        "currency_exchange.getRate",
		"exchange rate":                   "currency_exchange.getRate",
		"is this domain name taken":       "domain.checkAvailability",
		"whois":                           "domain.checkAvailability",
		"recent commits of a repo":        "git_commit_history.commitHistory",
		"changelog of a project":          "git_release_notes.releaseNotes",
		"turn a web page into markdown":   "read.page",
		"list all pages of a site":        "read.urls",
		"text of a PDF":                   "read.page",
		"Google Flights":                  "providers.google_flights.search",
		"search Amazon":                   "providers.amazon.search",
		"Hacker News":                     "providers.hackernews.search",
		"look something up on Wikipedia":  "providers.wikipedia.search",
	} {
		if found := index.Rank(query); assert.NotEmpty(t, found, query) {
			assert.Equal(t, want, found[0].Info().Path, query)
		}
	}
}
