package flights_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/reach"
)

// beforeCaptures is a clock for which no captured search is in the past.
var beforeCaptures = testkit.On("2022-01-01")

func overHTTP(t *testing.T, site http.Handler) context.Context {
	return providertest.Bind(t, testkit.Transport(site), beforeCaptures)
}

func withChromium(t *testing.T, site http.Handler) context.Context {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	c, err := bowmark.New(bowmark.Config{Now: beforeCaptures, Reach: reach.Config{Transport: testkit.Transport(site), NoWait: true}})
	require.NoError(t, err)
	t.Cleanup(func() { _ = c.Close() })
	return c.Bind(t.Context())
}

func searchSite(ctx context.Context, site string, req flights.Request) (*flights.Result, error) {
	req.Sites, req.Timeout = []string{site}, 3*time.Minute
	return flights.Search(ctx, req)
}

func rowByID(t *testing.T, res *flights.Result, id string) flights.Flight {
	t.Helper()
	for _, f := range res.Flights {
		if f.ID == id {
			return f
		}
	}
	require.FailNow(t, "no row has the id "+id)
	return flights.Flight{}
}

// brief writes a row as "179 USD B6416 7:00 AM-3:35 PM".
func brief(f flights.Flight) string {
	parts := []string{"unpriced"}
	if f.Price != nil {
		parts = []string{f.Price.String(), f.Currency}
	}
	for _, leg := range f.Legs {
		for _, s := range leg.Segments {
			parts = append(parts, s.Carrier+s.Number)
		}
	}
	return strings.Join(append(parts, f.Depart+"-"+f.Arrive), " ")
}

func countRows(res *flights.Result, fits func(flights.Flight) bool) (n int) {
	for _, f := range res.Flights {
		if fits(f) {
			n++
		}
	}
	return n
}

func TestSamplesOfEverySiteMerge(t *testing.T) {
	ctx := providertest.Bind(t, samples.Transport{}, nil)
	res, err := flights.Search(ctx, flights.Request{From: "SFO", To: "JFK", Depart: "2027-03-10"})
	require.NoError(t, err)
	assert.Empty(t, res.Warnings)
	var rows []string
	for _, f := range res.Flights {
		rows = append(rows, brief(f)+" "+strings.Join(f.Sites, ","))
	}
	assert.Equal(t, []string{
		"142 USD F92210 B6748 6:10 AM-5:55 PM kiwi",
		"168 USD AA1950 AA2380 6:00 AM-5:00 PM kayak,google_flights",
		"174 USD UA1175 8:30 AM-4:55 PM kayak",
		"179 USD B6416 7:00 AM-3:35 PM kayak,google_flights,skiplagged,kiwi",
		"192.4 USD AS20 10:40 PM-7:10 AM+1 skiplagged,google_flights",
		"209 USD DL670 11:15 AM-7:45 PM google_flights,kayak",
	}, rows)
	assert.True(t, res.Flights[2].NearbyAirport)

	res, err = flights.Search(ctx, flights.Request{From: "SFO", To: "JFK", Depart: "2027-03-11", Stops: flights.Nonstop, Sites: []string{
		"kayak", "momondo", "cheapflights", "google_flights", "kiwi", "skiplagged", "ryanair",
	}})
	require.NoError(t, err)
	assert.Empty(t, res.Warnings)
	assert.Len(t, res.Flights, 4)
}
