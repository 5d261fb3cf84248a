package kiwi_test

import (
	"context"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/kiwi"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

func TestConformance(t *testing.T) {
	providertest.Run(t, providertest.Site{
		Call: func(ctx context.Context) error {
			_, err := providers.Kiwi.Search(ctx, kiwi.Request{From: "SFO", To: "JFK", Depart: "2027-03-10"})
			return err
		},
		Rows:      samples.Transport{},
		NoResults: providertest.Answer(200, "application/json", `{"data":{"onewayItineraries":{"__typename":"Itineraries","itineraries":[]}}}`),
	})
}

// search serves answer, and returns what the site was sent along with the result.
func search(t *testing.T, answer []byte, req kiwi.Request) (*kiwi.Result, gjson.Result, error) {
	var sent gjson.Result
	site := http.NewServeMux()
	site.HandleFunc("POST api.skypicker.com/umbrella/v2/graphql", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent = gjson.ParseBytes(body)
		assert.Equal(t, "https://www.kiwi.com", r.Header.Get("Origin"))
		assert.Contains(t, sent.Get("query").String(), "query "+r.URL.Query().Get("featureName")+"(")
		_, _ = w.Write(answer)
	})
	res, err := providers.Kiwi.Search(providertest.Bind(t, testkit.Transport(site), testkit.On("2026-09-01")), req)
	return res, sent.Get("variables"), err
}

func TestRealOneWay(t *testing.T) {
	res, sent, err := search(t, testkit.Corpus(t, "kiwi/oneway_lpa_mad.json"),
		kiwi.Request{From: "LPA", To: "MAD", Depart: "2026-10-06", Currency: "eur"})
	require.NoError(t, err)
	assert.Equal(t, "Station:airport:LPA", sent.Get("search.itinerary.source.ids.0").String())
	assert.Equal(t, "2026-10-06T23:59:59", sent.Get("search.itinerary.outboundDepartureDate.end").String())
	assert.Equal(t, "eur", sent.Get("options.currency").String())
	assert.False(t, sent.Get("filter.maxStopsCount").Exists())

	require.Len(t, res.Flights, 3)
	for i, price := range []string{"29", "41", "43"} {
		assert.Equal(t, price, res.Flights[i].Price.String())
	}
	first := res.Flights[0]
	assert.Equal(t, "EUR", first.Currency)
	assert.Equal(t, 170, *first.DurationMinutes)
	assert.Equal(t, []flight.Segment{{
		Carrier: "FR", Number: "2012", CarrierName: "Ryanair", From: "LPA", To: "MAD",
		Depart: "2026-10-06T08:30:00", Arrive: "2026-10-06T12:20:00",
		DepartAt: flight.LocalTime("2026-10-06T08:30:00").At("LPA"), ArriveAt: flight.LocalTime("2026-10-06T12:20:00").At("MAD"),
	}}, first.Legs[0].Segments)
	assert.Contains(t, first.URL, "https://www.kiwi.com/en/booking/")
	assert.EqualValues(t, "2026-10-07T00:55:00", res.Flights[2].Arrive)
}

func TestRealSelfTransfer(t *testing.T) {
	res, _, err := search(t, testkit.Corpus(t, "kiwi/oneway_mad_nrt.json"), kiwi.Request{From: "MAD", To: "NRT", Depart: "2026-10-06"})
	require.NoError(t, err)
	require.Len(t, res.Flights, 1)
	row := res.Flights[0]
	assert.Equal(t, "552", row.Price.String())
	assert.True(t, row.SelfTransfer)
	assert.Equal(t, 3, row.Stops)
	assert.Equal(t, []string{"Etihad Airways", "AirAsia", "Jetstar Japan"}, row.Airlines)
	assert.Equal(t, 2260, *row.DurationMinutes)
	assert.EqualValues(t, "2026-10-08T18:30:00", row.Arrive)
}

func TestRealRefusal(t *testing.T) {
	_, _, err := search(t, testkit.Corpus(t, "kiwi/app_error.json"), kiwi.Request{From: "LPA", To: "MAD", Depart: "2026-10-06"})
	assert.ErrorContains(t, err, "Partner not valid.")
}

func TestRoundTrip(t *testing.T) {
	sector := func(number, from, to, day string) string {
		return `{"sectorSegments":[{"segment":{"code":"` + number + `","duration":7200,"carrier":{"code":"IB","name":"Iberia"},
			"source":{"station":{"code":"` + from + `"},"localTime":"` + day + `T08:00:00"},
			"destination":{"station":{"code":"` + to + `"},"localTime":"` + day + `T11:00:00"}}}]}`
	}
	answer := `{"data":{"returnItineraries":{"__typename":"Itineraries","itineraries":[
		{"id":"r","duration":14400,"pnrCount":1,"price":{"amount":"420.50"},
		"outbound":` + sector("1", "LPA", "MAD", "2026-10-06") + `,"inbound":` + sector("2", "MAD", "LPA", "2026-10-09") + `}]}}}`
	res, sent, err := search(t, []byte(answer), kiwi.Request{
		From: "LPA", To: "MAD", Depart: "2026-10-06", Return: "2026-10-09", Cabin: flight.Premium, Stops: flight.Nonstop, Passengers: 2,
	})
	require.NoError(t, err)
	assert.Equal(t, "2026-10-09T00:00:00", sent.Get("search.itinerary.inboundDepartureDate.start").String())
	assert.Equal(t, "PREMIUM_ECONOMY", sent.Get("search.cabinClass.cabinClass").String())
	assert.Equal(t, "0", sent.Get("filter.maxStopsCount").Raw)
	assert.EqualValues(t, 2, sent.Get("search.passengers.adults").Int())

	row := res.Flights[0]
	assert.Equal(t, flight.RoundTrip, row.TripType)
	assert.Equal(t, 120, *row.DurationMinutes)
	assert.Equal(t, "LPA", row.Legs[1].To)
	assert.False(t, row.NearbyAirport)
}

func TestMetroCodeIsAskedAsItsAirports(t *testing.T) {
	_, sent, _ := search(t, nil, kiwi.Request{From: "TYO", To: "MAD", Depart: "2026-10-06"})
	assert.JSONEq(t, `["Station:airport:NRT","Station:airport:HND"]`, sent.Get("search.itinerary.source.ids").Raw)
}
