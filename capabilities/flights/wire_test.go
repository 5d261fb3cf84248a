package flights_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

const (
	kiwiNone = `{"data":{"onewayItineraries":{"__typename":"Itineraries","itineraries":[]}}}`
	// everything is a request that sets each of the options.
	everything = `{"from":"SFO,OAK","to":"NYC","return":"2027-03-17","passengers":2,"childAges":[8,15],"lapInfants":1,"seatInfants":1,
		"carryOnBags":1,"checkedBags":3,"excludeBasic":true,"excludeAirlines":["NK","f9"],"departAfter":"6:30","departBefore":"13:00",
		"arriveBefore":"22:00","returnDepartAfter":"10:00","maxDurationMinutes":590,"minLayoverMinutes":90,"maxLayoverMinutes":350,
		"maxPrice":2500.5}`
)

// recorder gives every request one answer, and keeps each URL and body.
type recorder struct {
	answer       []byte
	mu           sync.Mutex
	urls, bodies []string
}

func (s *recorder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.urls, s.bodies = append(s.urls, r.URL.String()), append(s.bodies, string(body))
	_, _ = w.Write(s.answer)
}

var tfsParameter = regexp.MustCompile(`tfs=([\w-]+)`)

// The values are from the site's own controls, or were loaded there by others.
func TestGoogleIsAskedAsItsOwnPageAsks(t *testing.T) {
	const toLAX, end = `{"from":"JFK","to":"LAX",`, "ggELCP___________wGYAQ"
	for fields, real := range map[string]string{
		toLAX + `"depart":"2026-12-03","carryOnBags":1,"checkedBags":1}`: "CBwQAhoeEgoyMDI2LTEyLTAzagcIARIDSkZLcgcIARIDTEFYQAFIAWoEEAEYAXAB" +
			end + "I",
		toLAX + `"depart":"2026-12-03","minLayoverMinutes":30,"maxLayoverMinutes":870}`: "CBwQAhoqEgoyMDI2LTEyLTAzagcIARIDSkZLcgcIARIDTEFY" +
			"egNBVEyIAR6QAeYGQAFIAXAB" + end + "I",
		toLAX + `"depart":"2026-12-03","maxDurationMinutes":1320,"maxPrice":1650}`: "CBwQAhohEgoyMDI2LTEyLTAzYKgKagcIARIDSkZLcgcIARIDTEFY" +
			"QAFIAWDyDHAB" + end + "I",
		toLAX + `"depart":"2026-11-04","departAfter":"06:00","arriveBefore":"21:00","maxDurationMinutes":480}`: "CBwQAhopEgoyMDI2LTExLTA0" +
			"QAZIF1AAWBRg4ANqBwgBEgNKRktyBwgBEgNMQVhAAUgBcAGCAQsI____________AZgBAg",
		`{"from":"JFK","to":"LHR","depart":"2026-11-04","airlines":["oneworld"]}`: "CBwQAhooEgoyMDI2LTExLTA0MghPTkVXT1JMRGoHCAESA0pGS3IH" +
			"CAESA0xIUkABSAFwAZgBAg",
		`{"from":"JFK,EWR","to":"LAX,BUR","depart":"2026-10-26","stops":"nonstop"}`: "CBwQAhoyEgoyMDI2LTEwLTI2KABqBwgBEgNKRktqBwgBEgNFV1Jy" +
			"BwgBEgNMQVhyBwgBEgNCVVJAAUgBcAGCAQsI____________AZgBAg",
		`{"from":"GRU","to":"LIS","depart":"2026-11-10","passengers":3,"childAges":[4,9],"lapInfants":2,"seatInfants":1}`: "CBwQAhokEgoyMDI2" +
			"LTExLTEwag0IAhIJL20vMDIycGZtcgcIARIDTElTQAFAAUABQAJAAkADQANABEgBcAGCAQsI____________AZgBAg",
		`{"to":"MCO","depart":"2025-12-10","excludeBasic":true}`: "CBwQAhoeEgoyMDI1LTEyLTEwagcIARIDU0ZPcgcIARIDTUNPQAFIAXAB" + end + "LIAQE",
		`{"from":"","to":"","depart":"",
			"legs":[{"from":"YYZ","to":"LHR","date":"2027-05-10"},{"from":"CDG","to":"YYZ","date":"2027-05-23"}]}`: "" +
			"CBwQAhoeEgoyMDI3LTA1LTEwagcIARIDWVlacgcIARIDTEhSGh4SCjIwMjctMDUtMjNqBwgBEgNDREdyBwgBEgNZWVpAAUgBcAGCAQsI____________AZgBAw",
	} {
		web := &recorder{answer: []byte("<html></html>")}
		_, err := searchSite(overHTTP(t, web), "google_flights", requestOf(t, fields))
		ours := tfsParameter.FindStringSubmatch(fmt.Sprint(web.urls, err)) // a multi-city page is only linked to
		require.NotNil(t, ours, fields)
		// Field 16 is not needed, and a request has no "only via" and no id of a city.
		want := strings.NewReplacer(" 16:{1:18446744073709551615}", "", " 15:ATL", "", "{1:2 2:/m/022pfm}",
			"{1:1 2:GRU}").Replace(decodeTFS(t, real))
		assert.Equal(t, want, decodeTFS(t, ours[1]), fields)
	}
}

func TestGoogleGivesAllRowsToAFilterAndSaysWhichBags(t *testing.T) {
	web := &recorder{answer: testkit.Corpus(t, "google_flights/rpc_shopping_jfk_lax_oneway.txt")}
	req := requestOf(t, `{"from":"JFK","to":"LAX","depart":"2026-06-28","airlines":["SkyTeam"],"checkedBags":1,"carryOnBags":1}`)
	res, err := searchSite(overHTTP(t, web), "google_flights", req)
	require.NoError(t, err)
	assert.True(t, strings.HasSuffix(web.urls[0], "&tfu=EgQIABABIgA"))
	require.Len(t, res.Flights, 10)
	assert.Equal(t, &flights.Bags{CarryOn: new(1), Checked: new(0)}, res.Flights[0].Bags)
	assert.Equal(t, []string{"checkedBags"}, res.Flights[0].NotPriced)
	assert.Equal(t, []string{"google_flights not_applied"}, warningCodes(res.Warnings))
}

func TestGoogleReturnsOfACapture(t *testing.T) {
	data := testkit.Corpus(t, "google_flights/ds1_returns_mia_hnl.json")
	web := &recorder{answer: fmt.Appendf(nil, "<script>AF_initDataCallback({key: 'ds:1', data:%s, sideChannel: {}});</script>", data)}
	outbound := flight.NewLeg([]flight.Segment{
		{Carrier: "AA", Number: "144", From: "HNL", To: "LAX", Depart: "2026-10-14T20:40:00", Arrive: "2026-10-15T05:09:00"},
		{Carrier: "AA", Number: "1110", From: "LAX", To: "MIA", Depart: "2026-10-15T06:35:00", Arrive: "2026-10-15T14:34:00"},
	}, 714)
	row := flights.Flight{Site: "google_flights", Legs: []flights.Leg{outbound}}
	row.Query = flight.Query{From: "HNL", To: "MIA", Depart: "2026-10-14", Return: "2026-10-24", Cabin: flights.Business}
	res, err := flights.Returns(overHTTP(t, web), flights.ReturnsRequest{Flight: row})
	require.NoError(t, err)
	assert.Contains(t, decodeTFS(t, tfsParameter.FindStringSubmatch(web.urls[0])[1]), "4:{1:LAX 2:2026-10-15 3:MIA 5:AA 6:1110}")
	require.Len(t, res.Flights, 3)
	first := rowByID(t, res, "iQwZab")
	assert.Equal(t, "6616 USD AA144 AA1110 AA713 AA297 8:40 PM-2:34 PM+1", brief(first))
	assert.Equal(t, "2026-10-24T07:10:00 2026-10-24T20:22:00 1152",
		fmt.Sprint(first.Legs[1].Depart, " ", first.Legs[1].Arrive, " ", *first.Legs[1].DurationMinutes))
	assert.Equal(t, &flights.Bags{CarryOn: new(2), Checked: new(4)}, first.Bags)
	assert.Equal(t, "7196 USD AA144 AA1110 AA1115 AA297 8:40 PM-2:34 PM+1", brief(res.Flights[2]))
	assert.False(t, first.NearbyAirport)

	row.Query.ReturnArriveAfter = "13:00"
	res, err = flights.Returns(overHTTP(t, web), flights.ReturnsRequest{Flight: row})
	require.NoError(t, err)
	assert.Len(t, res.Flights, 2, "the second lands at 12:36")

	row.Query.Return = ""
	_, err = flights.Returns(offline(t), flights.ReturnsRequest{Flight: row})
	assert.ErrorContains(t, err, "not of a round trip")
}

func TestKayakIsAskedForThePartyAndTheFilters(t *testing.T) {
	const fs = "cfc=1;bfc=1;hidebasic=hidebasic;airlines=-F9,NK;takeoff=0630,1300__1000,2359;legdur=-590;layoverdur=90-350"
	site := &kayakSite{answers: []string{kayakRows}}
	_, err := searchSite(overHTTP(t, site), "kayak", requestOf(t, everything))
	require.NoError(t, err)
	assert.Equal(t, "https://www.kayak.com/flights/SFO,OAK-NYC/2027-03-10/2027-03-17/2adults/children-1S-1L-8-15?sort=price_a&fs="+
		strings.ReplaceAll(fs, ";", "%3B"), site.pages[0])
	assert.Equal(t, fs, site.polls[0].Get("filterParams.fs").Str)
	assert.JSONEq(t, `[{"ptc":"ADT"},{"ptc":"ADT"},{"ptc":"INS"},{"ptc":"INL"},{"ptc":"CHD","age":8},{"ptc":"YTH","age":15}]`,
		site.polls[0].Get("userSearchParams.passengerDetails").Raw)

	site = &kayakSite{answers: []string{kayakRows}}
	res, err := flights.Search(overHTTP(t, site), flights.Request{Airlines: []string{"Star Alliance"}, Legs: []flights.Route{
		{From: "SFO", To: "LAX", Date: "2027-03-10"}, {From: "LAX", To: "Tokyo", Date: "2027-03-12"},
	}})
	require.NoError(t, err)
	assert.Equal(t, []string{"https://www.kayak.com/flights/SFO-LAX/2027-03-10/LAX-TYO/2027-03-12?sort=price_a&fs=alliance=STAR_ALLIANCE"},
		site.pages)
	assert.Equal(t, `["LAX","TYO"]`, site.polls[0].Get("userSearchParams.legs.#.destination.airports.0").Raw)
	assert.Equal(t, flights.MultiCity, res.Flights[0].TripType)
	assert.Equal(t, []string{"google_flights unsupported", "kiwi unsupported", "skiplagged unsupported"}, warningCodes(res.Warnings))
}

func TestKayakTakesTheFareWithTheBagAndChecksTheParty(t *testing.T) {
	const tap = "9a586e9ab0c29e13f87fb3aa69419d70"
	answer := strings.Replace(string(testkit.Corpus(t, "kayak/poll_gru_lis_oneway.json")), `"first-phase"`, `"complete"`, 1)
	req := flights.Request{From: "GRU", To: "LIS", Depart: "2026-03-28", CheckedBags: 1}
	res, err := searchSite(overHTTP(t, &kayakSite{answers: []string{answer}}), "kayak", req)
	require.NoError(t, err)
	assert.Equal(t, tap, res.Flights[0].ID)
	assert.Equal(t, "584", res.Flights[0].Price.String())
	assert.Empty(t, res.Flights[0].NotPriced)

	req.CheckedBags, req.ChildAges = 0, []int{6} // the answer says that it is for one adult
	res, err = searchSite(overHTTP(t, &kayakSite{answers: []string{answer}}), "kayak", req)
	require.NoError(t, err)
	assert.Equal(t, "518 USD TP88 11:15 PM-1:10 PM+1 kayak childAges", lines(res)[0])
}

func TestKayakReadsOnWhenFiltersLeaveFew(t *testing.T) {
	page := func(n int) string {
		return strings.NewReplacer(`"filteredCount":2`, `"filteredCount":6,"pageSize":2`, `"air"`, fmt.Sprintf(`"air%d"`, n),
			`"flightNumber":"1"`, fmt.Sprintf(`"flightNumber":"%d"`, n)).Replace(kayakRows)
	}
	req := toLAX
	req.ArriveBefore = "09:00"
	site := &kayakSite{answers: []string{page(1), page(2), page(3)}}
	res, err := searchSite(overHTTP(t, site), "kayak", req)
	require.NoError(t, err)
	assert.Len(t, res.Flights, 3)
	assert.Empty(t, res.Warnings)
	require.Len(t, site.polls, 3)
	assert.EqualValues(t, 3, site.polls[2].Get("searchMetaData.pageNumber").Int())

	res, err = searchSite(overHTTP(t, &kayakSite{answers: []string{page(1), kayakCaptcha}}), "kayak", req)
	require.NoError(t, err)
	assert.Len(t, res.Flights, 1)
	assert.Equal(t, []string{"kayak incomplete"}, warningCodes(res.Warnings))
}

func TestKiwiIsAskedForThePartyAndTheFilters(t *testing.T) {
	web := &recorder{answer: []byte(kiwiNone)}
	req := requestOf(t, everything)
	req.Cabin = flights.First
	_, err := searchSite(overHTTP(t, web), "kiwi", req)
	require.NoError(t, err)
	sent := gjson.Get(web.bodies[0], "variables")
	assert.Equal(t, "FIRST_CLASS", sent.Get("search.cabinClass.cabinClass").Str)
	assert.EqualValues(t, 4, sent.Get("search.itinerary.destination.ids.#").Int())
	assert.JSONEq(t, `{"adults":3,"children":1,"infants":1,"adultsHandBags":[1,0,0],"childrenHandBags":[0],
		"adultsHoldBags":[1,1,1],"childrenHoldBags":[0]}`, sent.Get("search.passengers").Raw)
	assert.JSONEq(t, `{"limit":200,"transportTypes":["FLIGHT"],"excludeCarriers":["F9","NK"],"maxDuration":10,
		"stopoverTime":{"start":1,"end":6},"price":{"start":0,"end":2501},
		"outbound":{"departureHours":{"start":6,"end":14},"arrivalHours":{"start":0,"end":23}}}`, sent.Get("filter").Raw)
}

func TestKiwiRoundTripOfACapture(t *testing.T) {
	req := flights.Request{From: "BFS", To: "EDI", Depart: "2026-12-26", Return: "2027-01-01", Currency: "GBP", SeatInfants: 1, CheckedBags: 1}
	res, err := searchSite(overHTTP(t, &recorder{answer: testkit.Corpus(t, "kiwi/roundtrip_bfs_edi.json")}), "kiwi", req)
	require.NoError(t, err)
	assert.Equal(t, []string{"35 GBP RK5968 RK179 7:50 PM-8:45 PM kiwi seatInfants,checkedBags"}, lines(res))
	f := res.Flights[0]
	assert.Equal(t, []int{55, 50}, []int{*f.Legs[0].DurationMinutes, *f.Legs[1].DurationMinutes})
	assert.Equal(t, &flights.Bags{CarryOn: new(0), Checked: new(0)}, f.Bags)
	assert.True(t, f.SelfTransfer)
}

func TestSitesThatTakeOnePairAreAskedForEach(t *testing.T) {
	web := &recorder{answer: []byte(`{"fares":[]}`)}
	_, err := searchSite(overHTTP(t, web), "ryanair", requestOf(t, `{"from":"DUB","to":"Rome","departBefore":"09:30"}`))
	require.NoError(t, err)
	require.Len(t, web.urls, 2)
	assert.Regexp(t, "arrivalAirportIataCode=(FCO|CIA).*outboundDepartureTimeFrom=00%3A00&outboundDepartureTimeTo=09%3A30", web.urls[0])

	res, err := searchSite(providertest.Bind(t, samples.Transport{}, nil), "skiplagged", requestOf(t, `{"from":"SFO,OAK"}`))
	require.NoError(t, err)
	assert.Len(t, res.Flights, 2)
	require.Len(t, res.Warnings, 1)
	assert.Contains(t, res.Warnings[0].Message, "OAK-JFK was not searched")
}

func TestSkiplaggedPricesTheReturnThatMeetsTheFilters(t *testing.T) {
	req := requestOf(t, `{"return":"2027-03-17","returnDepartAfter":"12:00"}`)
	res, err := searchSite(providertest.Bind(t, samples.Transport{}, nil), "skiplagged", req)
	require.NoError(t, err)
	assert.Equal(t, []string{"380.5 USD B6416 B6915 7:00 AM-3:35 PM skiplagged"}, lines(res))
}

func TestExploreOfCaptures(t *testing.T) {
	for file, tt := range map[string]struct {
		req        flights.ExploreRequest
		want, sent string
	}{
		"kiwi/anywhere_oneway_london.json": {
			flights.ExploreRequest{From: "London", Depart: "2026-12-10", Until: "2026-12-20"},
			"STN-EDI 23 USD Edinburgh GB 2026-12-13T12:55:00 | BGY 25 BCN 30 CPH 40 BSL 42", `"end":"2026-12-20T23:59:59"`,
		},
		"kiwi/anywhere_roundtrip_london.json": {
			flights.ExploreRequest{From: "STN", Depart: "2026-12-10", Until: "2026-12-20", MinNights: 2, MaxNights: 7},
			"STN-DUB 44 USD Dublin IE 2026-12-13T06:30:00 2026-12-17T22:00:00| MXP 46 EDI 47", `"nightsCount":{"end":7,"start":2}`,
		},
		"ryanair/oneway_dub_anywhere.json": {
			flights.ExploreRequest{From: "Dublin", Depart: "2026-07-01", Until: "2026-08-31", Currency: "EUR", MaxPrice: bowmark.NewAmount(70, 0)},
			"DUB-AGA 63.59 EUR Agadir MA 2026-07-26T16:55:00 |", "priceValueTo=70",
		},
		"ryanair/roundtrip_dub_stn.json": {
			flights.ExploreRequest{From: "DUB", Depart: "2026-07-14", MinNights: 8, Currency: "EUR"},
			"DUB-STN 30.16 EUR London GB 2026-07-14T06:30:00 2026-07-22T06:30:00|", "durationFrom=8&durationTo=8",
		},
	} {
		web := &recorder{answer: testkit.Corpus(t, file)}
		tt.req.Sites = strings.Split(file, "/")[:1]
		res, err := flights.Explore(overHTTP(t, web), tt.req)
		require.NoError(t, err, file)
		d := res.Destinations[0]
		got := fmt.Sprintf("%s-%s %s %s %s %s %s %s|", d.From, d.To, d.Price, d.Currency, d.City, d.CountryCode, d.Depart, d.Return)
		for _, d := range res.Destinations[1:] {
			got += fmt.Sprint(" ", d.To, " ", d.Price)
		}
		assert.Equal(t, tt.want, got)
		assert.Contains(t, web.urls[0]+web.bodies[0], tt.sent)
	}
}

func TestSweepOverNights(t *testing.T) {
	source := flights.Source{Name: "own", Ask: func(_ context.Context, q flight.Query) (*flight.Result, error) {
		row := nonstop("1", int64(200-q.Return.DaysSince(q.Depart)))
		if q.Depart == "2027-03-10" {
			row.Price, row.NotPriced = new(bowmark.NewAmount(50, 0)), []string{"childAges"}
		}
		return &flight.Result{Flights: []flight.Itinerary{row}}, nil
	}}
	req := flights.SweepRequest{Request: only(source), Until: "2027-03-11", MinNights: 6, MaxNights: 7}
	res, err := flights.Sweep(offline(t), req)
	require.NoError(t, err)
	var days []string
	for _, day := range res.Days {
		days = append(days, string(day.Date[8:]+"-"+day.Return[8:]))
	}
	assert.Equal(t, []string{"10-16", "10-17", "11-17", "11-18"}, days)
	assert.Same(t, res.Days[3].Cheapest, res.Cheapest)

	req.MaxNights = 200
	_, err = flights.Sweep(offline(t), req)
	assert.ErrorContains(t, err, "at most 250")
	req.Return = "2027-03-20"
	_, err = flights.Sweep(offline(t), req)
	assert.ErrorContains(t, err, "one or the other")
}
