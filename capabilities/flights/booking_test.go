package flights_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

func fareList(res *flights.BookingResult) (fares []string) {
	for _, o := range res.Options {
		fares = append(fares, o.FareType+" "+o.Price.String()+" "+o.Currency)
	}
	return fares
}

func TestKayakRealBookingOptions(t *testing.T) {
	site := kayakCapture(t, "poll_gru_lis_oneway.json")
	ctx := overHTTP(t, site)
	found, err := searchSite(ctx, "kayak", flights.Request{From: "GRU", To: "LIS", Depart: "2026-03-28"})
	require.NoError(t, err)
	req := flights.BookingRequest{Flight: found.Flights[0]}
	res, err := flights.GetBookingOptions(ctx, req)
	require.NoError(t, err)
	assert.Equal(t, []string{"Discount 518 USD", "Economy 519 USD", "Basic 584 USD", "Classic 650 USD", "Plus 698 USD",
		"Top Executive 2677 USD"}, fareList(res))
	assert.Equal(t, "eDreams", res.Options[1].Provider)
	assert.Contains(t, *res.Options[0].DeepLink, "https://www.kayak.com/book/flight?code=")
	assert.Equal(t, *res.Options[0].DeepLink, res.Options[0].Checkout.URL)

	site.answers = []string{kayakRows}
	_, err = flights.GetBookingOptions(ctx, req)
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
	assert.ErrorContains(t, err, "sold out")
}

func TestKiwiRealBookingOptions(t *testing.T) {
	ctx := providertest.Bind(t, providertest.Answer(200, "application/json", string(testkit.Corpus(t, "kiwi/oneway_lpa_mad.json"))),
		beforeCaptures)
	found, err := searchSite(ctx, "kiwi", flights.Request{From: "LPA", To: "MAD", Depart: "2026-10-06", Currency: "EUR"})
	require.NoError(t, err)
	for _, row := range found.Flights {
		res, err := flights.GetBookingOptions(ctx, flights.BookingRequest{Flight: row})
		require.NoError(t, err)
		require.Len(t, res.Options, 2)
		assert.Equal(t, row.Price, res.Options[0].Price)
		assert.Equal(t, "EUR", res.Options[1].Currency)
		assert.Contains(t, res.Warnings[0].Message, "fareType")
	}
}

func TestBookingOptionsOfARowFromTheWire(t *testing.T) {
	lib, err := bowmark.NewLibrary(flights.Functions())
	require.NoError(t, err)
	ctx := providertest.Bind(t, samples.Transport{}, nil)
	found, err := lib.Call(ctx, "flights.search", json.RawMessage(`{"from":"SFO","to":"JFK","depart":"2027-03-10"}`),
		json.RawMessage(`{"sites":["skiplagged","kiwi"]}`))
	require.NoError(t, err)
	options := func(row string) (gjson.Result, error) {
		raw, err := lib.Call(ctx, "flights.getBookingOptions", json.RawMessage(row))
		return gjson.ParseBytes(raw), err
	}

	res, err := options(gjson.GetBytes(found, `flights.#(sites.#==2)`).Raw)
	require.NoError(t, err)
	assert.Equal(t, `["Kiwi.com",189,"189"]`, res.Get("options.0.[provider,price,checkout.summary.total]").Raw,
		"Skiplagged is cheaper, but lists no sellers")
	assert.Contains(t, res.Get("warnings").Raw, "skiplagged")

	for row, code := range map[string]bowmark.Code{
		gjson.GetBytes(found, "flights.2").Raw: bowmark.CodeUnsupported,
		`{"id":"x"}`:                           bowmark.CodeBadArgument,
		`{"id":"x","site":"kayak"}`:            bowmark.CodeBadArgument,
	} {
		_, err := options(row)
		assert.Equal(t, code, bowmark.CodeOf(err), row)
	}
}

func TestGoogleRealBookingOptions(t *testing.T) {
	answer, web := testkit.Corpus(t, "google_flights/rpc_booking_aa_jfk_lax.txt"), http.NewServeMux()
	homeward := strings.NewReplacer("SFO", "LAX", "LAX", "SFO", "2027,3,10", "2027,3,14").Replace
	search := &googleSite{t: t, answers: [][]byte{
		googlePage("[[" + googleRow("AA", "171", "", 347) + "]],null"),
		googlePage("[[" + homeward(googleRow("AA", "2", "", 400)+","+googleRow("AA", "28", "", 347)) + "]],null"),
	}}
	var chosen sync.Map
	web.Handle("GET /travel/flights", search)
	web.HandleFunc("POST "+googleRPC+"GetBookingResults", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(answer) })
	web.HandleFunc("GET /travel/flights/booking", func(w http.ResponseWriter, r *http.Request) {
		chosen.Store("tfs", decodeTFS(t, r.URL.Query().Get("tfs")))
		fmt.Fprintf(w, `<html><h1>Booking</h1><script>fetch(%q, {method: "POST"}).then(r => r.text())</script></html>`,
			googleRPC+"GetBookingResults")
	})
	ctx, req := withChromium(t, web), toLAX
	req.Return = "2027-03-14"
	found, err := searchSite(ctx, "google_flights", req)
	require.NoError(t, err)
	res, err := flights.GetBookingOptions(ctx, flights.BookingRequest{Flight: found.Flights[0], Timeout: 3 * time.Minute})
	require.NoError(t, err)

	assert.Contains(t, search.asked[1], "3:{2:2027-03-10 4:{1:SFO 2:2027-03-10 3:LAX 5:AA 6:171} 13:")
	tfs, _ := chosen.Load("tfs")
	assert.Regexp(t, `5:AA 6:171}.*5:AA 6:28}.* 16:\{1:18446744073709551615}`, tfs)
	assert.Equal(t, []string{"Basic Economy 347 USD", "Main Cabin 457 USD", "Main Plus 649 USD"}, fareList(res))
	for _, o := range res.Options {
		assert.Equal(t, "American", o.Provider)
		assert.Contains(t, *o.DeepLink, "https://www.google.com/travel/clk/f?u=")
	}
	require.Len(t, res.Warnings, 1)
	assert.Contains(t, res.Warnings[0].Message, "AA28")
}

func TestGoogleRealPriceGraph(t *testing.T) {
	for _, tt := range []struct {
		file            string
		q               flight.Query
		points          int
		first, cheapest string
	}{
		{"rpc_calendar_oneway.txt", flight.Query{Depart: "2024-01-24", Currency: "EUR"}, 55,
			`{"date":"2024-01-17","returnDate":null,"price":380,"currency":"EUR"}`, "2024-03-03 73"},
		{"rpc_calendar_roundtrip.txt", flight.Query{Depart: "2024-01-08", Return: "2024-01-15", Currency: "PLN"}, 59,
			`{"date":"2024-01-01","returnDate":"2024-01-08","price":922,"currency":"PLN"}`, "2024-02-08 508"},
	} {
		t.Run(tt.file, func(t *testing.T) {
			answer, web := testkit.Corpus(t, "google_flights/"+tt.file), http.NewServeMux()
			web.HandleFunc("POST "+googleRPC+"GetCalendarGraph", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(answer) })
			web.HandleFunc("GET /travel/flights", func(w http.ResponseWriter, _ *http.Request) {
				fmt.Fprintf(w, `<html><button>Date grid</button><button jsname="MinD4b" id="graph">Price graph</button>
					<script>graph.onclick = () => fetch(%q, {method: "POST"}).then(r => r.text())</script></html>`, googleRPC+"GetCalendarGraph")
			})
			tt.q.From, tt.q.To = "WAW", "LIS"
			g, err := providers.GoogleFlights.GetPriceGraph(withChromium(t, web), tt.q)
			require.NoError(t, err)
			assert.Empty(t, g.Warnings)
			require.Len(t, g.Points, tt.points)
			first, err := json.Marshal(g.Points[0])
			require.NoError(t, err)
			assert.JSONEq(t, tt.first, string(first))
			assert.Equal(t, tt.cheapest, fmt.Sprint(g.Cheapest.Date, " ", g.Cheapest.Price))
			assert.Equal(t, tt.points-1, g.RangeEnd.DaysSince(g.RangeStart))
			if tt.q.Return == "" {
				assert.Nil(t, g.StayNights)
			} else {
				assert.Equal(t, 7, *g.StayNights)
			}
		})
	}
}
