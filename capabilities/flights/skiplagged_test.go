package flights_test

import (
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/internal/dev/testkit"
)

// skiplaggedSite wants a query, and gives its answers in turn, repeating the last.
func skiplaggedSite(t *testing.T, query string, answers ...string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "https://skiplagged.com/api/search.php?"+query+"&format=v3&counts%5Badults%5D=1&counts%5Bchildren%5D=0", r.URL.String())
		assert.Equal(t, "https://skiplagged.com/", r.Referer())
		_, _ = io.WriteString(w, answers[0])
		answers = answers[min(1, len(answers)-1):]
	})
}

// skiplaggedAnswer lists a flight each way between SFO and LAX, and a cheaper
// one each way whose ticket ends in Denver.
func skiplaggedAnswer(incomplete bool, roundTripCents int) string {
	flight := func(number int, from, to string) string {
		return fmt.Sprintf(`"f%d":{"duration":5400,"segments":[{"airline":"UA","flight_number":%[1]d,
			"departure":{"time":"2027-03-10T07:00:00-08:00","airport":%q},
			"arrival":{"time":"2027-03-10T08:30:00-08:00","airport":%q}}]}`, number, from, to)
	}
	return fmt.Sprintf(`{"incomplete":%t,"flights":{%s,%s,%s,%s},"info":{"from":{"airports":["SFO"]},"to":{"airports":["LAX"]}},"itineraries":{
		"outbound":[{"flight":"f2","one_way_price":5000,"min_round_trip_price":9000},
			{"flight":"f1","one_way_price":10050,"min_round_trip_price":%d}],
		"inbound":[{"flight":"f4","one_way_price":4000},{"flight":"f3","one_way_price":9000}]}}`,
		incomplete, flight(1, "SFO", "LAX"), flight(2, "SFO", "DEN"), flight(3, "LAX", "SFO"), flight(4, "LAX", "DEN"), roundTripCents)
}

func TestSkiplaggedReal(t *testing.T) {
	site := skiplaggedSite(t, "from=SFO&to=LIH&depart=2022-07-15&return=", string(testkit.Corpus(t, "skiplagged/search_sfo_lih_oneway.json")))
	res, err := searchSite(overHTTP(t, site), "skiplagged", flights.Request{From: "SFO", To: "LIH", Depart: "2022-07-15"})
	require.NoError(t, err)
	assert.Empty(t, res.Warnings)
	require.Len(t, res.Flights, 222)
	first := res.Flights[0]
	assert.Equal(t, "69f5c33", first.ID)
	assert.Equal(t, "188.5 USD UA1684 4:51 PM-7:31 PM", brief(first))
	assert.Equal(t, 340, *first.DurationMinutes)
	assert.Equal(t, "https://skiplagged.com/flights/SFO/LIH/2022-07-15", first.URL)
}

func TestSkiplagged(t *testing.T) {
	const starting = `{"incomplete":true,"flights":[],"itineraries":{"outbound":[]}}`
	whole := skiplaggedAnswer(false, 0)
	for name, tt := range map[string]struct {
		req     flights.Request
		answers []string
		price   string
		warning bowmark.Code
		failure string
	}{
		"polled until whole": {answers: []string{starting, whole}, price: "100.5"},
		"never whole":        {answers: []string{skiplaggedAnswer(true, 0), starting}, price: "100.5", warning: bowmark.CodeIncomplete},
		"never any rows":     {answers: []string{starting}, failure: "timeout"},
		"a party":            {req: flights.Request{Passengers: 2}, answers: []string{whole}, price: "201", warning: bowmark.CodeCaveat},
		"another currency": {req: flights.Request{Currency: "EUR"}, answers: []string{whole}, price: "100.5",
			warning: bowmark.CodeNotApplied},
		"another cabin":         {req: flights.Request{Cabin: flights.Business}, failure: "unsupported"},
		"a round-trip fare":     {req: flights.Request{Return: "2027-03-12"}, answers: []string{skiplaggedAnswer(false, 17000)}, price: "170"},
		"a hidden-city return":  {req: flights.Request{Return: "2027-03-12"}, answers: []string{skiplaggedAnswer(false, 14050)}, price: "190.5"},
		"a refusal sent as 200": {answers: []string{`{"success":false,"message":"Invalid range for depart"}`}, failure: "bad_argument: depart"},
	} {
		t.Run(name, func(t *testing.T) {
			tt.req.From, tt.req.To, tt.req.Depart = toLAX.From, toLAX.To, toLAX.Depart
			site := skiplaggedSite(t, "from=SFO&to=LAX&depart=2027-03-10&return="+string(tt.req.Return), tt.answers...)
			res, err := searchSite(overHTTP(t, site), "skiplagged", tt.req)
			if tt.failure != "" {
				require.ErrorContains(t, err, tt.failure)
				return
			}
			require.NoError(t, err)
			require.Len(t, res.Flights, 1, "the hidden-city fare is dropped")
			assert.Equal(t, tt.price, res.Flights[0].Price.String())
			if tt.warning == "" {
				assert.Empty(t, res.Warnings)
			} else if assert.Len(t, res.Warnings, 1) {
				assert.Equal(t, tt.warning, res.Warnings[0].Code)
			}
		})
	}
}
