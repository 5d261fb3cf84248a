package catalog

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	request struct {
		Query string `json:"query"`
	}
	result struct {
		Rows []int `json:"rows"`
	}
)

func define(path, summary string, unit bowmark.Unit, keywords ...string) bowmark.Function {
	return bowmark.Define(bowmark.Def[request, result]{
		Path: path, Summary: summary, Unit: unit, Keywords: keywords,
		Example: func(today bowmark.Date) request { return request{"a&b " + string(today)} },
		Run:     func(context.Context, *bowmark.Call, request) (*result, error) { return new(result), nil },
	})
}

func newCatalog(t *testing.T, functions ...bowmark.Function) (*Catalog, *bowmark.Client) {
	t.Helper()
	lib, err := bowmark.NewLibrary(functions)
	require.NoError(t, err)
	client, err := bowmark.New(bowmark.Config{
		Reach: reach.Config{NoBrowser: true}, Now: func() time.Time { return time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC) },
	})
	require.NoError(t, err)
	t.Cleanup(func() { client.Close() })
	return New(lib), client
}

func sample() []bowmark.Function {
	air := bowmark.Unit{Title: "Flights", Sites: []string{"kayak", "google_flights"}}
	google := bowmark.Unit{Title: "Google Flights", Evidence: "captures of 2026-09", Rung: reach.RungBrowser}
	return []bowmark.Function{
		define("flights.search", "Search flights on several sites, cheapest first.", air, "airfare", "fly"),
		define("hotels.search", "Search hotels, by price.", bowmark.Unit{Title: "Hotels", Sites: []string{"kayak"}}, "stay", "room"),
		define("pcparts.search", "Compare prices of computer parts.", bowmark.Unit{Title: "PC parts"}, "GPU", "CPU"),
		define("search.web", "Search the web.", bowmark.Unit{Title: "Search"}),
		define("weather.forecast", "Temperatures and rain for the coming days.", bowmark.Unit{Title: "Weather"}),
		define("providers.kayak.search", "Search flights on Kayak.", bowmark.Unit{Title: "Kayak"}),
		define("providers.kayak.searchHotels", "Search hotels on Kayak.", bowmark.Unit{Title: "Kayak"}),
		define("providers.google_flights.search", "Search flights on Google Flights.", google),
		define("providers.google_flights.getPriceGraph", "The lowest fare of each day.", google),
		define("providers.bestbuy.search", "Search products.", bowmark.Unit{Title: "Best Buy"}),
	}
}

func TestRank(t *testing.T) {
	t.Parallel()
	c, _ := newCatalog(t, sample()...)
	for query, want := range map[string]string{
		"flights":                           "flights.search",
		"I want to fly to Rome cheaply":     "flights.search",
		"price a GPU":                       "pcparts.search",
		"where are we staying? any rooms?":  "hotels.search",
		"is it raining, what's the temp":    "weather.forecast",
		"search the web":                    "search.web",
		"Kayak":                             "providers.kayak.search providers.kayak.searchHotels",
		"hotels on kayak":                   "providers.kayak.searchHotels providers.kayak.search",
		"BestBuy":                           "providers.bestbuy.search",
		"price graph":                       "providers.google_flights.getPriceGraph",
		"bowmark.providers.kayak.search()":  "providers.kayak.search",
		"providers.google_flights":          "providers.google_flights.getPriceGraph providers.google_flights.search",
		"knitting patterns for the weekend": "",
		"the ???":                           "",
	} {
		var got []string
		for _, fn := range c.Rank(query) {
			got = append(got, fn.Info().Path)
		}
		assert.Equal(t, want, strings.Join(got, " "), query)
	}
}

// A function needs no keywords, and no entry in the lexicon, to be found, and is not found for another verb or subject.
func TestOwnAndLearnedFunctions(t *testing.T) {
	t.Parallel()
	write := func(path, summary string, unit bowmark.Unit) bowmark.Function {
		return bowmark.Define(bowmark.Def[struct{}, result]{
			Path: path, Summary: summary, Unit: unit, Writes: true,
			Run: func(context.Context, *bowmark.Call, struct{}) (*result, error) { return new(result), nil },
		})
	}
	tracker := bowmark.Unit{Title: "tracker.acme.com"}
	c, _ := newCatalog(t, append(sample(),
		define("parcels.track", "Track a parcel or package by its number.", bowmark.Unit{}),
		define("stocks.quote", "Get the share price of a company.", bowmark.Unit{}, "stock price"),
		define("notes.list", "List notes.", bowmark.Unit{}),
		write("mail.send", "Send an email.", bowmark.Unit{}),
		define("learned.list_issues", "Gets rows from tracker.acme.com (list issues), given project.", tracker, tracker.Title),
		write("learned.new_issue", "Makes a change on tracker.acme.com (new issue), given subject.", tracker),
		define("learned.opening_hours", "Gets rows from books.test (opening hours), given branch.", bowmark.Unit{Title: "books.test"}),
	)...)
	for query, want := range map[string]string{
		"track my UPS package":         "parcels.track",
		"where is my parcel":           "parcels.track",
		"send a parcel":                "",
		"Tesla stock price":            "stocks.quote",
		"show my notes from Monday":    "notes.list",
		"delete my notes":              "",
		"send an email to Ann":         "mail.send",
		"email Ann":                    "mail.send",
		"read my email":                "",
		"what issues are open":         "learned.list_issues",
		"list the issues of a project": "learned.list_issues",
		"create an issue":              "learned.new_issue",
		"file an issue on acme":        "learned.new_issue",
		"delete an issue":              "",
		"opening hours":                "learned.opening_hours",
		"books.test":                   "learned.opening_hours",
		"list_issues":                  "learned.list_issues",
	} {
		got := ""
		if found := c.Rank(query); found != nil {
			got = found[0].Info().Path
		}
		assert.Equal(t, want, got, query)
	}
}

func TestAnswer(t *testing.T) {
	t.Parallel()
	c, client := newCatalog(t, sample()...)
	assert.Equal(t, "**Found:** `bowmark.flights`\n\n"+globals+"\n\n# Capability: Flights  (call as `bowmark.flights`)\n"+
		"Sites: kayak, google_flights\nEvidence: google_flights: captures of 2026-09\n\n"+
		"## flights.search\nSearch flights on several sites, cheapest first.\n"+
		"```ts\nbowmark.flights.search(request: { query: string }): Promise<{ rows: number[] }>\n```\n"+
		"State: cold. Health: untested.\nNext: `return await bowmark.flights.search({\"query\":\"a&b 2027-01-02\"})`\n",
		c.Query(client, "airfare").Library.Library)

	for _, query := range []string{"", "zebra\ncrossing", strings.Repeat("é", 1e5)} {
		index := c.Query(client, query).Library.Library
		assert.Contains(t, index, "Capabilities: flights, hotels, pcparts, search, weather. Providers: bestbuy, google_flights, kayak.")
		assert.NotContains(t, index, "Found")
		assert.Less(t, len(index), 1500)
	}
}

func TestAnswersAreBounded(t *testing.T) {
	t.Parallel()
	functions := sample()
	for i := range 500 {
		functions = append(functions, define(fmt.Sprintf("providers.shop%d.find", i), "Find teapots.", bowmark.Unit{}))
	}
	c, client := newCatalog(t, functions...)
	a := c.Query(client, "teapots", "weather", "3", "4", "5", "6", "7")
	assert.Less(t, len(a.Library.Library), 2*maxBytes)
	assert.Equal(t, 501, len(a.Entries)+len(a.Omitted))
	slice := fmt.Sprintf("This is a slice: %d of 501", len(a.Entries))
	for _, part := range []string{slice, "## weather.forecast", "Only the first 6 queries"} {
		assert.Contains(t, a.Library.Library, part)
	}
}

func TestEntriesTellOfCalls(t *testing.T) {
	t.Parallel()
	functions := sample()
	c, client := newCatalog(t, functions...)
	_, err := functions[5].CallJSON(client.Bind(t.Context()))
	require.NoError(t, err)
	e := c.Query(client, "providers.kayak.search").Entries[0]
	assert.Equal(t, []any{Warm, Healthy, 1.0}, []any{e.State, e.Health, *e.SuccessRate})
	assert.NotNil(t, e.P95Ms)

	e = c.Query(client, "providers.google_flights.search").Entries[0]
	assert.Equal(t, []any{Rendered, Excluded}, []any{e.State, e.Health})
}

func TestHealth(t *testing.T) {
	t.Parallel()
	for want, h := range map[Health]bowmark.Health{
		Untested:    {},
		Healthy:     {Calls: 10, Failures: 1, LastError: fault.New(fault.NeedsUser, "long ago")},
		Degraded:    {Calls: 10, Failures: 1, Streak: 1},
		Failing:     {Calls: 10, Failures: 3, Streak: 3},
		CoolingDown: {Calls: 5, Failures: 5, Streak: 5, RestingUntil: time.Now().Add(time.Hour)},
		NeedsSignIn: {Calls: 1, Failures: 1, Streak: 1, LastError: fault.New(fault.NeedsUser, "")},
		Excluded:    {Calls: 1, Failures: 1, Streak: 1, LastError: fault.New(fault.NoBrowser, "")},
	} {
		assert.Equal(t, want, healthOf(h))
	}
}
