package flights_test

import (
	"encoding/json"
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
)

func trackedFlight(t *testing.T, file, path string, req flights.StatusRequest) flights.Status {
	answer, web := testkit.Corpus(t, "flightstats/"+file), http.NewServeMux()
	web.HandleFunc("GET www.flightstats.com/v2/api-next/flight-tracker/"+path,
		func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(answer) })
	res, err := flights.GetFlightStatus(providertest.Bind(t, testkit.Transport(web), testkit.On(string(req.Date))), req)
	require.NoError(t, err)
	assert.Empty(t, res.Warnings)
	require.Len(t, res.Flights, 1)
	return res.Flights[0]
}

func TestFlightStatsRealLanded(t *testing.T) {
	s := trackedFlight(t, "tracker_ua3867_landed.json", "UA/3867/2022/8/4",
		flights.StatusRequest{Airline: "United Airlines", FlightNumber: "3867", Date: "2022-08-04"})
	assert.Equal(t, []string{"Arrived", "L", "yellow", "Delayed by 29m"},
		[]string{*s.FlightStatus, *s.FlightStatusKey, *s.FlightStatusColor, *s.DisruptionMessage})
	assert.Equal(t, []bool{true, false, false}, []bool{s.Landed, s.InFlight, s.Canceled})
	from, to := s.Departure, s.Arrival
	assert.Equal(t, []string{"SCE", "B", "ORD", "F27", "2", "2"},
		[]string{from.AirportCode, *from.Gate, to.AirportCode, *to.Gate, *to.Terminal, *to.BaggageClaim})
	assert.Equal(t, "2022-08-04T17:59:00-04:00", from.ScheduledTime.Format(time.RFC3339))
	assert.Equal(t, "2022-08-04T17:53:00-04:00", from.ActualTime.Format(time.RFC3339))
	assert.Nil(t, from.EstimatedTime)
	assert.Equal(t, "N434AW", *s.Equipment.TailNumber)
	assert.Contains(t, *s.OperatedBy, "Air Wisconsin")
}

func TestFlightStatsRealScheduled(t *testing.T) {
	s := trackedFlight(t, "tracker_aa100_scheduled.json", "AA/100/2025/6/15",
		flights.StatusRequest{FlightNumber: " aa 0100", Date: "2025-06-15"})
	assert.Len(t, s.Codeshares, 6)
	s.Codeshares = s.Codeshares[:1]
	raw, err := json.Marshal(s)
	require.NoError(t, err)
	const unsaid = `"baggageClaim":null,"actualTime":null,"scheduledBoardingTime":null,"estimatedBoardingTime":null`
	assert.JSONEq(t, `{"flightNumber":"100","airlineCode":"AA","flightStatus":"Scheduled","flightStatusKey":"S","flightStatusColor":"green",
		"statusDescription":"On time","canceled":false,"diverted":false,"inFlight":false,"landed":false,
		"departure":{"airportCode":"JFK","cityName":"New York","gate":"31","terminal":"8","state":"NY","country":"US",
			"scheduledTime":"2025-06-15T18:10:00-04:00","estimatedTime":"2025-06-15T18:10:00-04:00",`+unsaid+`},
		"arrival":{"airportCode":"LHR","cityName":"London","gate":null,"terminal":"3","state":"EN","country":"GB",
			"scheduledTime":"2025-06-16T06:20:00+01:00","estimatedTime":"2025-06-16T06:20:00+01:00",`+unsaid+`},
		"equipment":{"tailNumber":"N721AN","equipmentCode":"77W","iataName":"Boeing 777-300ER","displayName":"Boeing 777-300ER"},
		"disruptionMessage":null,"codeShare":false,"operatedBy":null,"marketingCarrier":"American Airlines","codeshares":["AS6904"],
		"wifiAvailable":null,"powerPortAvailable":null}`, string(raw))
}

func TestFlightStatsWindow(t *testing.T) {
	ctx := providertest.Bind(t, providertest.Answer(200, "application/json", "{}"), testkit.On("2027-02-08"))
	for date, warnings := range map[bowmark.Date]int{"2027-02-06": 0, "2027-02-11": 1} {
		res, err := flights.GetFlightStatus(ctx, flights.StatusRequest{FlightNumber: "AA1", Date: date})
		require.NoError(t, err)
		assert.Empty(t, res.Flights)
		assert.Len(t, res.Warnings, warnings)
	}
	for _, date := range []bowmark.Date{"2027-02-04", "2027-02-12"} {
		_, err := flights.GetFlightStatus(ctx, flights.StatusRequest{FlightNumber: "AA1", Date: date})
		assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
		assert.ErrorContains(t, err, "give 2027-02-05 to 2027-02-11")
	}
}

func TestFlightStatsRoute(t *testing.T) {
	req := flights.StatusRequest{Origin: "jfk", Destination: "LHR", Date: "2027-02-08"}
	failAt := func(part string) http.RoundTripper {
		return testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
			if strings.HasSuffix(r.URL.String(), part) {
				return providertest.Answer(500, "application/json", "{}").RoundTrip(r)
			}
			return samples.Transport{}.RoundTrip(r)
		})
	}
	res, err := flights.GetFlightStatus(providertest.Bind(t, failAt("hour=6"), nil), req)
	require.NoError(t, err)
	require.Len(t, res.Flights, 1, "the codeshare is the same flight")
	assert.Equal(t, "JFK", *res.Origin)
	require.Len(t, res.Warnings, 1)
	assert.Contains(t, res.Warnings[0].String(), "flightstats: 1 of 4 parts of the day")

	_, err = flights.GetFlightStatus(providertest.Bind(t, failAt("hour=18"), nil), req)
	assert.ErrorContains(t, err, "unreachable", "three empty pages and a failure are not an empty day")

	req.FlightNumber, req.Destination = "AA100", "CDG"
	res, err = flights.GetFlightStatus(providertest.Bind(t, samples.Transport{}, nil), req)
	require.NoError(t, err)
	assert.Empty(t, res.Flights)
	assert.Contains(t, res.Warnings[0].Message, "JFK to LHR")
}

func TestFlightStatusBadInput(t *testing.T) {
	for want, req := range map[string]flights.StatusRequest{
		"flightNumber: is required": {Origin: "JFK"},
		"is not a flight number":    {FlightNumber: "AA/../1"},
		"airline: is required":      {FlightNumber: "100"},
		"not a name that we know":   {FlightNumber: "100", Airline: "Oceanic Airlines"},
		"make them agree":           {FlightNumber: "AA100", Airline: "Delta Air Lines"},
		"origin: want":              {Origin: "New York", Destination: "LHR"},
	} {
		req.Date = "2027-02-08"
		_, err := flights.GetFlightStatus(offline(t), req)
		assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
		assert.ErrorContains(t, err, want)
	}
}
