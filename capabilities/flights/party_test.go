package flights_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
)

var family = flights.Request{From: "San Francisco", To: "JFK", Depart: "2027-03-10", Return: "2027-03-17", Passengers: 2,
	ChildAges: []int{8}}

// lines writes each row as brief does, with its sites and what its price leaves out.
func lines(res *flights.Result) (all []string) {
	for _, f := range res.Flights {
		all = append(all, strings.TrimSpace(brief(f)+" "+strings.Join(f.Sites, ",")+" "+strings.Join(f.NotPriced, ",")))
	}
	return all
}

// requestOf returns the request that some JSON makes of one from SFO to JFK.
func requestOf(t *testing.T, fields string) flights.Request {
	req := flights.Request{From: "SFO", To: "JFK", Depart: "2027-03-10"}
	require.NoError(t, json.Unmarshal([]byte(fields), &req))
	return req
}

func TestImpossibleRequestsAreRefusedBeforeAnyRequest(t *testing.T) {
	const first = `"legs":[{"from":"SFO","to":"JFK","date":"2027-03-10"},`
	for fields, want := range map[string][2]string{
		`{"lapInfants":2}`:                               {"lapInfants", "one to an adult"},
		`{"seatInfants":-1}`:                             {"seatInfants", "want 0 to 8"},
		`{"childAges":[30]}`:                             {"childAges", "2 to 17"},
		`{"childAges":[1]}`:                              {"childAges", "lapInfants"},
		`{"passengers":8,"childAges":[4,5]}`:             {"passengers", "10 seats"},
		`{"checkedBags":3}`:                              {"checkedBags", "0 to 2"},
		`{"carryOnBags":2}`:                              {"carryOnBags", "0 to 1"},
		`{"departAfter":"12:00","departBefore":"6:00"}`:  {"departBefore", "06:00 is before departAfter"},
		`{"arriveAfter":"6pm"}`:                          {"arriveAfter", "23:59"},
		`{"returnDepartAfter":"06:00"}`:                  {"returnDepartAfter", "return date"},
		`{"minLayoverMinutes":90,"maxLayoverMinutes":9}`: {"maxLayoverMinutes", "90 or more"},
		`{"maxPrice":-1}`:                                {"maxPrice", "zero for no limit"},
		`{"airlines":["UA;stops=0"]}`:                    {"airlines", "IATA"},
		`{"airlines":["ua"],"excludeAirlines":["star"]}`: {"excludeAirlines", "every airline"},
		`{"sort":"best"}`:                                {"sort", "duration"},
		`{"completeReturns":11}`:                         {"completeReturns", "0 to 10"},
		`{"to":"Portland"}`:                              {"to", "Portland, Oregon, United States (PDX); Portland, Maine, United States (PWM)"},
		`{"to":"France"}`:                                {"to", "country or region"},
		`{"to":"Paris, Ontario"}`:                        {"to", "no city or airport"},
		`{"to":"Lisbo"}`:                                 {"to", "(LIS)"},
		`{"to":"JFK,"}`:                                  {"to", "want a city"},
		`{"to":"LON,NYC,MOW"}`:                           {"to", "at most 12"},

		`{` + first + `{"from":"JFK","to":"LHR","date":"2027-03-09"}]}`:                       {"legs[1].date", "2027-03-10 or later"},
		`{` + first + `{"from":"JFK","to":"LHR","date":"2027-03-12"}],"to":"BOS"}`:            {"legs", "first leg"},
		`{` + first + `{"from":"JFK","to":"LHR","date":"2027-03-12"}],"return":"2027-03-20"}`: {"return", "last leg"},
	} {
		_, err := flights.Search(offline(t), requestOf(t, fields))
		var e *bowmark.Error
		require.ErrorAs(t, err, &e, fields)
		assert.True(t, e.Code == bowmark.CodeBadArgument && e.Fixable, fields)
		assert.Equal(t, want[0], e.Field, fields)
		assert.Contains(t, e.Message, want[1], fields)
	}
}

func TestPlacesBecomeCodes(t *testing.T) {
	for place, want := range map[string]string{
		"london": "LON", "jfk, ewr": "JFK,EWR", "Heathrow, Gatwick": "LHR,LGW", "Portland, ME": "PWM", "London, Ontario": "YXU",
		"Boston; New York": "BOS,NYC", "Zurich": "ZRH", "Goa, India": "GOI,GOX", "Genoa": "GOA", "Paris, France, AMS": "PAR,AMS", "Goa": "GOA",
	} {
		req := only(stub("a", 0, nonstop("1", 100)))
		req.To = place
		res, err := flights.Search(offline(t), req)
		require.NoError(t, err, place)
		assert.Equal(t, want, res.Flights[0].Query.To)
		if place != "Goa" {
			assert.Empty(t, res.Warnings, place)
		} else if assert.Len(t, res.Warnings, 1) {
			assert.Regexp(t, `GOA was searched.*Genoa, Italy.*Goa, India \(GOI,GOX\)`, res.Warnings[0].Message)
		}
	}
	found, err := flights.Places(offline(t), flights.PlacesRequest{Query: "são p", Limit: 2})
	require.NoError(t, err)
	assert.Equal(t, flights.Place{
		Code: "SAO", Name: "São Paulo", City: "São Paulo", Country: "Brazil", CountryCode: "BR", TimeZone: "America/Sao_Paulo",
		Airports: []string{"GRU", "CGH", "VCP"},
	}, found.Places[0])
	assert.Equal(t, "GRU", found.Places[1].Code)
}

func TestAFareWithoutTheChildRanksLast(t *testing.T) {
	ctx := providertest.Bind(t, samples.Transport{}, nil)
	res, err := flights.Search(ctx, family)
	require.NoError(t, err)
	assert.Equal(t, []string{
		"1044 USD B6416 7:00 AM-3:35 PM google_flights",
		"1059 USD B6416 B6415 7:00 AM-3:35 PM kayak",
		"1098 USD B6416 B6915 7:00 AM-3:35 PM kiwi",
		"1182 USD DL670 DL363 11:15 AM-7:45 PM kayak",
		"1197 USD DL670 11:15 AM-7:45 PM google_flights",
		"711 USD B6416 7:00 AM-3:35 PM skiplagged childAges",
	}, lines(res))
	assert.Equal(t, []string{"skiplagged not_applied", "skiplagged caveat"}, warningCodes([]bowmark.Warning{res.Warnings[1], res.Warnings[0]}))
	assert.Contains(t, res.Warnings[1].Message, "childAges could not be priced")
	for _, f := range res.Flights[:3] {
		assert.Equal(t, &flights.Bags{CarryOn: new(3), Checked: new(0)}, f.Bags, f.Site)
	}
	assert.Equal(t, "B6416:SFO:2027-03-10/?2027-03-17", res.Flights[0].Key)
	assert.Equal(t, res.Flights[0].Key, res.Flights[5].Key)
	assert.Equal(t, "B6416:SFO:2027-03-10/B6415:JFK:2027-03-17", res.Flights[1].Key)

	for row, want := range map[int][]string{
		0: {"1044 USD B6416 B6415 7:00 AM-3:35 PM google_flights", "1119 USD B6416 B6915 7:00 AM-3:35 PM google_flights"},
		3: {"1182 USD DL670 DL363 11:15 AM-7:45 PM kayak"},
		5: {"711 USD B6416 B6415 7:00 AM-3:35 PM skiplagged childAges", "761 USD B6416 B6915 7:00 AM-3:35 PM skiplagged childAges"},
	} {
		trips, err := flights.Returns(ctx, flights.ReturnsRequest{Flight: res.Flights[row]})
		require.NoError(t, err)
		assert.Equal(t, want, lines(trips))
	}
}

func TestCompletedRowsMergeWithOtherSites(t *testing.T) {
	req := family
	req.CompleteReturns, req.Sites = 2, []string{"kayak", "google_flights", "kiwi"}
	var pages atomic.Int32
	failAfter := int32(3)
	ctx := providertest.Bind(t, testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
		if r.URL.Host == "www.google.com" && pages.Add(1) > failAfter {
			return providertest.Answer(200, "text/html", "<html>other</html>").RoundTrip(r)
		}
		return samples.Transport{}.RoundTrip(r)
	}), nil)
	res, err := flights.Search(ctx, req)
	require.NoError(t, err)
	assert.Empty(t, res.Warnings)
	assert.Equal(t, []string{
		"1044 USD B6416 B6415 7:00 AM-3:35 PM google_flights,kayak",
		"1098 USD B6416 B6915 7:00 AM-3:35 PM kiwi,google_flights",
		"1182 USD DL670 DL363 11:15 AM-7:45 PM kayak,google_flights",
	}, lines(res))

	failAfter, req.CompleteReturns = 4, 1
	res, err = flights.Search(ctx, req)
	require.NoError(t, err)
	assert.Equal(t, "1044 USD B6416 7:00 AM-3:35 PM google_flights", lines(res)[0])
	assert.Equal(t, []string{"google_flights incomplete"}, warningCodes(res.Warnings))
}

func TestARowIsStoredWhole(t *testing.T) {
	res, err := flights.Search(providertest.Bind(t, samples.Transport{}, nil), family)
	require.NoError(t, err)
	row := res.Flights[1]
	out, back := row.Legs[0].Segments[0], row.Legs[1].Segments[0]
	assert.Equal(t, "2027-03-10T07:00:00-08:00 America/Los_Angeles", out.DepartAt.Format(time.RFC3339)+" "+out.DepartAt.Location().String())
	assert.Equal(t, "2027-03-17T12:30:00-07:00", back.ArriveAt.Format(time.RFC3339))

	var fromJSON, fromGob flights.Flight
	raw, err := json.Marshal(row)
	require.NoError(t, err)
	assert.Contains(t, string(raw), `"childAges":[8]`)
	require.NoError(t, json.Unmarshal(raw, &fromJSON))
	assert.True(t, fromJSON.Query == row.Query && fromJSON.Legs[0].Segments[0] == out)

	var stored bytes.Buffer
	require.NoError(t, gob.NewEncoder(&stored).Encode(row))
	require.NoError(t, gob.NewDecoder(&stored).Decode(&fromGob))
	assert.True(t, fromGob.Query == row.Query && *fromGob.Price == *row.Price)
}

func TestTheRepeatedHourIsToldByTheDuration(t *testing.T) {
	for minutes, want := range map[int]string{150: "-04:00", 210: "-05:00"} {
		leg := flight.NewLeg([]flight.Segment{{From: "MIA", To: "JFK", Depart: "2027-11-06T23:00:00", Arrive: "2027-11-07T01:30:00"}}, minutes)
		assert.Equal(t, want, leg.Segments[0].ArriveAt.Format("-07:00"))
	}
}

func TestTheCacheTellsPartiesAndFiltersApart(t *testing.T) {
	var asked atomic.Int32
	c, err := bowmark.New(bowmark.Config{Now: samples.Now, CacheTTL: time.Hour, Reach: reach.Config{
		NoWait: true, Transport: testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			asked.Add(1)
			_, _ = io.WriteString(w, kiwiNone)
		})),
	}})
	require.NoError(t, err)
	defer c.Close()
	different := []string{`{}`, `{"childAges":[5]}`, `{"childAges":[15]}`, `{"airlines":["UA"]}`, `{"maxPrice":1}`, `{"maxPrice":2}`}
	for _, fields := range append(different, different...) {
		_, err := searchSite(c.Bind(t.Context()), "kiwi", requestOf(t, fields))
		require.NoError(t, err)
	}
	assert.EqualValues(t, len(different), asked.Load())
}

func TestConvertRanksCurrenciesTogether(t *testing.T) {
	priced := func(number string, price int64, currency string) flight.Itinerary {
		row := nonstop(number, price)
		row.Currency = currency
		return row
	}
	ctx := providertest.Bind(t, testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.URL.RawQuery, "EUR") {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, `{"amount":1,"base":"EUR","date":"2027-02-05","rates":{"USD":1.1}}`)
	})), nil)
	req := only(stub("a", 0, nonstop("1", 120)), stub("b", 0, priced("2", 100, "EUR"), priced("3", 190, "EUR")))
	req.MaxPrice = bowmark.NewAmount(200, 0)
	res, err := flights.Search(ctx, req)
	require.NoError(t, err)
	assert.Equal(t, []string{"maxPrice"}, res.Flights[2].Unchecked)
	assert.Len(t, res.Warnings, 2)

	req.Convert = true
	res, err = flights.Search(ctx, req)
	require.NoError(t, err)
	assert.Equal(t, []string{"100 EUR B62 10:05 PM-6:40 AM+1 b", "120 USD B61 10:05 PM-6:40 AM+1 a"}, lines(res))
	converted, err := json.Marshal(res.Flights[0].Converted)
	require.NoError(t, err)
	assert.JSONEq(t, `{"price":110,"currency":"USD","rate":1.1,"date":"2027-02-05","source":"frankfurter"}`, string(converted))
	assert.Empty(t, res.Warnings)

	req.Sources[1] = stub("b", 0, priced("2", 100, "GBP"))
	res, err = flights.Search(ctx, req)
	require.NoError(t, err)
	assert.Equal(t, "GBP", res.Flights[1].Currency)
	assert.Contains(t, res.Warnings[len(res.Warnings)-1].Message, "no rate to USD")
}

func TestAHostedClientWarnsAndStillFilters(t *testing.T) {
	var sent []byte
	row := func(id, airline, depart, price string) string {
		return `{"id":"` + id + `","price":` + price + `,"currency":"USD","airlines":["` + airline + `"],"depart":"` + depart +
			`","arrive":"1:10 AM+1","stops":1,"site":"kayak"}`
	}
	rows := []string{
		row("early", "United", "5:59 AM", "90"), row("excluded", "Spirit Airlines", "9:00 AM", "95"), row("noon", "Delta", "12:00 PM", "100"),
		row("six", "United", "6:00 AM", "150"), row("dear", "United", "7:00 AM", "151"),
	}
	c, err := bowmark.New(bowmark.Config{Now: samples.Now, Hosted: &bowmark.Hosted{URL: "https://service.test", Key: "key"},
		Reach: reach.Config{
			Transport: testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				sent, _ = io.ReadAll(r.Body)
				_, _ = io.WriteString(w, `{"ok":true,"status":"ok","result":{"flights":[`+strings.Join(rows, ",")+`],"warnings":[]}}`)
			})),
		}})
	require.NoError(t, err)
	defer c.Close()
	res, err := flights.Search(c.Bind(t.Context()), requestOf(t, `{"to":"New York","childAges":[4],"departAfter":"06:00",
		"excludeAirlines":["NK"],"maxPrice":150,"maxLayoverMinutes":90,"sort":"departure"}`))
	require.NoError(t, err)
	assert.Contains(t, string(sent), "NYC")
	require.Len(t, res.Flights, 2)
	assert.Equal(t, []string{"six", "noon"}, []string{res.Flights[0].ID, res.Flights[1].ID})
	assert.Equal(t, []string{"childAges"}, res.Flights[0].NotPriced)
	assert.Equal(t, []string{"maxLayoverMinutes"}, res.Flights[0].Unchecked)
	assert.NotEqual(t, res.Flights[0].Key, res.Flights[1].Key)
	warnings, err := json.Marshal(res.Warnings)
	require.NoError(t, err)
	assert.Contains(t, string(warnings), "childAges was not applied")
	for _, field := range []string{"departAfter", "excludeAirlines", "maxPrice", "maxLayoverMinutes", "sort"} {
		assert.Contains(t, string(warnings), field+" was applied only to the rows")
	}
}
