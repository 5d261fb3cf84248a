package flights_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/internal/dev/testkit"
)

// searchRyanair serves a capture, but only to one who has been to the front page.
func searchRyanair(t *testing.T, file, wantURL string, req flights.Request) *flights.Result {
	answer, web := testkit.Corpus(t, "ryanair/"+file), http.NewServeMux()
	web.HandleFunc("www.ryanair.com/", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "rid", Value: "1", Domain: ".ryanair.com"})
	})
	web.HandleFunc("services-api.ryanair.com/farfnd/v4/", func(w http.ResponseWriter, r *http.Request) {
		assert.Contains(t, r.URL.String(), wantURL)
		if len(r.CookiesNamed("rid")) == 0 {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		_, _ = w.Write(answer)
	})
	req.Currency = "EUR"
	res, err := searchSite(overHTTP(t, web), "ryanair", req)
	require.NoError(t, err)
	return res
}

func TestRyanairRealOneWay(t *testing.T) {
	const url = "/oneWayFares?arrivalAirportIataCode=FCO&currency=EUR&departureAirportIataCode=BER" +
		"&outboundDepartureDateFrom=2026-10-01&outboundDepartureDateTo=2026-10-01"
	req := flights.Request{From: "BER", To: "FCO", Depart: "2026-10-01"}
	res := searchRyanair(t, "oneway_ber_fco.json", url, req)
	assert.Empty(t, res.Warnings)
	require.Len(t, res.Flights, 1)
	assert.Equal(t, "95.99 EUR FR40 12:20 PM-2:30 PM", brief(res.Flights[0]))
	assert.Nil(t, res.Flights[0].DurationMinutes)

	req.Passengers = 3
	res = searchRyanair(t, "oneway_ber_fco.json", url, req)
	assert.Equal(t, "287.97", res.Flights[0].Price.String())
	assert.Contains(t, res.Flights[0].URL, "adults=3")
	assert.Equal(t, bowmark.CodeCaveat, res.Warnings[0].Code)
}

func TestRyanairRealOtherDestinations(t *testing.T) {
	res := searchRyanair(t, "oneway_dub_anywhere.json", "/oneWayFares?", flights.Request{From: "DUB", To: "AGA", Depart: "2026-07-26"})
	require.Len(t, res.Flights, 3)
	for i, want := range []string{"63.59 EUR FR6885 4:55 PM", "73.67 EUR FR7199", "89 EUR FR6886"} {
		f := res.Flights[i]
		assert.Contains(t, brief(f), want)
		assert.Equal(t, f.Legs[0].From != "DUB" || f.Legs[0].To != "AGA", f.NearbyAirport)
	}
	assert.EqualValues(t, "2026-07-26", res.Flights[0].Date)
}

func TestRyanairRealRoundTrip(t *testing.T) {
	res := searchRyanair(t, "roundtrip_dub_stn.json",
		"/roundTripFares?arrivalAirportIataCode=STN&currency=EUR&departureAirportIataCode=DUB"+
			"&inboundDepartureDateFrom=2026-07-20&inboundDepartureDateTo=2026-07-20",
		flights.Request{From: "DUB", To: "STN", Depart: "2026-07-10", Return: "2026-07-20"})
	require.Len(t, res.Flights, 1)
	assert.Contains(t, brief(res.Flights[0]), "30.16 EUR FR30 FR271")
	require.Len(t, res.Warnings, 1, "nextPage is set")
	assert.Equal(t, bowmark.CodeIncomplete, res.Warnings[0].Code)
}

func TestRyanairRefusesWhatItLacks(t *testing.T) {
	for _, req := range []flights.Request{{From: "PAR,MIL", To: "LON"}, {From: "DUB", To: "STN", Cabin: flights.Business}} {
		req.Depart = "2027-03-10"
		_, err := searchSite(overHTTP(t, http.NotFoundHandler()), "ryanair", req)
		assert.ErrorContains(t, err, "ryanair: unsupported")
	}
}
