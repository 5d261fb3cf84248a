package flights_test

import (
	"bytes"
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
	"github.com/bowmark/bowmark/reach"
)

const (
	kayakPollPath = "/i/api/search/dynamic/flights/poll"
	kayakCaptcha  = `{"captchaRedirectUrl":"/help/bots.html","errors":[{"code":"BOT_CAPTCHA_REDIRECT"}]}`
	kayakStarting = `{"status":"first-phase","searchId":"s1","results":[]}`
	// kayakRows has a flight for 100.50 a person, and a bus.
	kayakRows = `{"status":"complete","searchId":"s1","filteredCount":2,"results":[
		{"type":"core","resultId":"air","legs":[{"id":"a"}],
			"bookingOptions":[{"displayPrice":{"price":101,"currency":"USD"},"fees":{"totalPrice":{"price":201}}}]},
		{"type":"core","resultId":"bus","legs":[{"id":"b"}],"bookingOptions":[{"displayPrice":{"price":20,"currency":"USD"}}]}],
		"legs":{"a":{"duration":90,"segments":[{"id":"a"}]},"b":{"duration":480,"segments":[{"id":"b"}]}},
		"segments":{"a":{"airline":"UA","flightNumber":"1","origin":"SFO","destination":"LAX",
				"departure":"2027-03-10T07:00:00","arrival":"2027-03-10T08:30:00","equipmentTypeName":"Airbus A320"},
			"b":{"airline":"10","flightNumber":"---","origin":"SFO","destination":"LAX",
				"departure":"2027-03-10T07:00:00","arrival":"2027-03-10T15:00:00"}}}`
)

var toLAX = flights.Request{From: "SFO", To: "LAX", Depart: "2027-03-10"}

// kayakSite checks requests as Kayak does, and gives its answers to polls in
// turn, repeating the last.
type kayakSite struct {
	answers []string
	// page, if set, is what a browser gets, while other clients get the bot page.
	page string

	mu       sync.Mutex
	pages    []string
	polls    []gjson.Result
	currency string
	searchID string
}

func (k *kayakSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	k.mu.Lock()
	defer k.mu.Unlock()
	browser := strings.Contains(r.UserAgent(), "Chrome/")
	switch {
	case r.Method == http.MethodPost:
		k.api(w, r)
	case r.URL.Path == "/help/bots.html":
		fmt.Fprint(w, `<html><title>What is a bot?</title><p>Show that you are not a robot.</p><div class="g-recaptcha"></div></html>`)
	case !strings.HasPrefix(r.URL.Path, "/flight"):
		http.NotFound(w, r)
	case k.page != "" && !browser:
		http.Redirect(w, r, "/help/bots.html", http.StatusFound)
	default:
		k.pages, k.searchID = append(k.pages, r.URL.String()), ""
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: fmt.Sprint(len(k.pages)), Path: "/"})
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(w, `<html><script>window.R9 = {}; window.R9.formToken = 'to$ken%d';</script>%s</html>`, len(k.pages), k.page)
	}
}

func (k *kayakSite) api(w http.ResponseWriter, r *http.Request) {
	refuse := func(status int, code string) {
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"errors":[{"code":%q}]}`, code)
	}
	data, _ := io.ReadAll(r.Body)
	body := gjson.ParseBytes(data)
	switch sid, err := r.Cookie("sid"); {
	case err != nil:
		refuse(401, "INVALID_SESSION")
	case r.Header.Get("X-CSRF") != "to$ken"+sid.Value:
		refuse(401, "INVALID_FORM_TOKEN")
	case r.Referer() != k.pages[len(k.pages)-1] || r.Header.Get("Origin") != "https://"+r.Host ||
		r.Header.Get("X-Requested-With") != "XMLHttpRequest":
		refuse(403, "ANONYMOUS_ACCESS_DENIED")
	case r.URL.Path == "/i/api/account/currency/v1/set":
		k.currency = body.Get("currencyCode").Str
	case r.URL.Path != kayakPollPath || body.Get("userSearchParams.searchId").Str != k.searchID || bytes.Contains(data, []byte(`"economy"`)):
		refuse(400, "VALIDATION_ERROR")
	default:
		answer := k.answers[min(len(k.polls), len(k.answers)-1)]
		k.polls, k.searchID = append(k.polls, body), gjson.Get(answer, "searchId").Str
		_, _ = io.WriteString(w, answer)
	}
}

func kayakCapture(t *testing.T, name string) *kayakSite {
	return &kayakSite{answers: []string{kayakStarting, string(testkit.Corpus(t, "kayak/"+name))}}
}

func TestKayakRealOneWay(t *testing.T) {
	site := kayakCapture(t, "poll_gru_lis_oneway.json")
	res, err := searchSite(overHTTP(t, site), "kayak", flights.Request{From: "GRU", To: "LIS", Depart: "2026-03-28"})
	require.NoError(t, err)
	assert.Equal(t, []string{"https://www.kayak.com/flights/GRU-LIS/2026-03-28?sort=price_a"}, site.pages)
	assert.JSONEq(t, `{"filterParams":{},"searchMetaData":{"pageNumber":1,"searchTypes":[]},"userSearchParams":{"legs":[{
		"origin":{"airports":["GRU"],"locationType":"airports"},"destination":{"airports":["LIS"],"locationType":"airports"},
		"date":"2026-03-28","flex":"exact"}],
		"passengers":["ADT"],"passengerDetails":[{"ptc":"ADT"}],"sortMode":"price_a"}}`, site.polls[0].Raw)
	assert.Equal(t, "qrFCREUXyP", site.polls[2].Get("userSearchParams.searchId").Str)

	require.Len(t, res.Warnings, 1, "the capture never leaves its first phase")
	assert.Equal(t, bowmark.CodeIncomplete, res.Warnings[0].Code)
	require.Len(t, res.Flights, 15)
	first, last := res.Flights[0], res.Flights[14]
	assert.Equal(t, "9a586e9ab0c29e13f87fb3aa69419d70", first.ID)
	assert.Equal(t, "518 USD TP88 11:15 PM-1:10 PM+1", brief(first))
	assert.Equal(t, []string{"TAP AIR PORTUGAL"}, first.Airlines)
	assert.Equal(t, 595, *first.DurationMinutes)
	assert.Contains(t, first.URL, "https://www.kayak.com/flights/GRU-LIS/2026-03-28/f9a586")
	assert.Equal(t, 3, countRows(res, func(f flights.Flight) bool { return f.Stops == 0 }))
	assert.Equal(t, "863", last.Price.String())
	assert.Equal(t, []string{"Air France"}, last.Airlines)
	assert.Equal(t, 1, last.Stops)
}

func TestKayakRealRoundTrip(t *testing.T) {
	site := kayakCapture(t, "poll_mia_tyo_roundtrip.json")
	res, err := searchSite(overHTTP(t, site), "momondo", flights.Request{From: "MIA", To: "TYO", Depart: "2026-11-27", Return: "2026-12-13"})
	require.NoError(t, err)
	assert.Equal(t, []string{"https://www.momondo.com/flight-search/MIA-TYO/2026-11-27/2026-12-13?sort=price_a"}, site.pages)
	assert.Equal(t, "TYO", site.polls[0].Get("userSearchParams.legs.1.origin.airports.0").Str)
	assert.Empty(t, res.Warnings)

	require.Len(t, res.Flights, 2, "a shared outbound does not make one row")
	first := res.Flights[0]
	assert.Equal(t, "1020 USD YP136 YP731 ZG26 AS653 AS14 11:35 PM-11:20 AM+2", brief(first))
	assert.Equal(t, "AIR PREMIA", first.Airlines[0])
	assert.Equal(t, "FLL", first.Legs[0].From)
	assert.Equal(t, []int{1305, 1}, []int{*first.DurationMinutes, first.Stops})
	assert.True(t, first.NearbyAirport)
	assert.True(t, first.SelfTransfer)
	assert.Equal(t, "1153", res.Flights[1].Price.String())
	assert.Equal(t, first.Legs[0], res.Flights[1].Legs[0])
}

func TestKayakRealNoResults(t *testing.T) {
	res, err := searchSite(overHTTP(t, kayakCapture(t, "poll_no_results.json")), "kayak", toLAX)
	require.NoError(t, err)
	assert.Empty(t, res.Flights)
	assert.Empty(t, res.Warnings)
}

func TestKayakRealCaptcha(t *testing.T) {
	site := kayakCapture(t, "poll_captcha.json")
	_, err := searchSite(overHTTP(t, site), "kayak", toLAX)
	var wall *reach.Wall
	require.ErrorAs(t, err, &wall)
	assert.ErrorContains(t, err, "needs a browser")
	assert.Len(t, site.polls, 2, "a captcha is not retried")
}

func TestKayakRealToken(t *testing.T) {
	page, site := testkit.Corpus(t, "kayak/results_page_nyc_sfo_2024.html.gz"), http.NewServeMux()
	site.HandleFunc("GET /", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(page) })
	site.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "FORMTOKEN$PLACEHOLDER-0000", r.Header.Get("X-CSRF"))
		fmt.Fprint(w, kayakRows)
	})
	res, err := searchSite(overHTTP(t, site), "kayak", toLAX)
	require.NoError(t, err)
	assert.Len(t, res.Flights, 1)
}

func TestKayakIsAskedEveryField(t *testing.T) {
	site, req := &kayakSite{answers: []string{kayakRows}}, toLAX
	req.Cabin, req.Stops, req.Passengers, req.Currency = flights.Premium, flights.OneStop, 2, "EUR"
	res, err := searchSite(overHTTP(t, site), "kayak", req)
	require.NoError(t, err)
	assert.Equal(t, []string{"https://www.kayak.com/flights/SFO-LAX/2027-03-10/premium/2adults?sort=price_a&fs=stops=0,1"}, site.pages)
	assert.Equal(t, "EUR", site.currency)
	assert.Equal(t, `["stops=0,1","premium-economy",["ADT","ADT"]]`,
		site.polls[0].Get("[filterParams.fs,userSearchParams.legs.0.cabinClass,userSearchParams.passengers]").Raw)

	require.Len(t, res.Flights, 1, "the bus is dropped")
	assert.Equal(t, "201 USD UA1 7:00 AM-8:30 AM", brief(res.Flights[0]))
	require.Len(t, res.Warnings, 1)
	assert.Contains(t, res.Warnings[0].Message, "not EUR")
}

func TestKayakMultipliesWhereItGivesNoTotal(t *testing.T) {
	req := toLAX
	req.Passengers = 3
	res, err := searchSite(overHTTP(t, &kayakSite{answers: []string{strings.Replace(kayakRows, "totalPrice", "other", 1)}}), "kayak", req)
	require.NoError(t, err)
	assert.Equal(t, "303", res.Flights[0].Price.String())
}

func TestKayakKeepsTheLastRowsOfAnUnfinishedSearch(t *testing.T) {
	partial := strings.Replace(kayakRows, "complete", "second-phase", 1)
	site := &kayakSite{answers: []string{partial, strings.ReplaceAll(partial, `"air"`, `"later"`), kayakStarting}}
	res, err := searchSite(overHTTP(t, site), "kayak", toLAX)
	require.NoError(t, err)
	assert.Equal(t, "later", res.Flights[0].ID)
	assert.Equal(t, []string{"kayak incomplete"}, warningCodes(res.Warnings))
}

func TestKayakPolls(t *testing.T) {
	const stale = `{"errors":[{"code":"INVALID_FORM_TOKEN"}]}`
	partial := strings.Replace(kayakRows, "complete", "second-phase", 1)
	for name, tt := range map[string]struct {
		answers        []string
		pages, warning int
		failure        string
	}{
		"a stale token is renewed":          {answers: []string{stale, kayakRows}, pages: 2},
		"but only once":                     {answers: []string{stale}, pages: 2, failure: "blocked"},
		"rows outlive a later captcha":      {answers: []string{partial, kayakCaptcha}, pages: 1, warning: 1},
		"and a later empty snapshot":        {answers: []string{partial, kayakStarting}, pages: 1, warning: 1},
		"an unfinished search is not empty": {answers: []string{kayakStarting}, pages: 1, failure: "timeout"},
		"nor one with renamed rows": {answers: []string{strings.ReplaceAll(kayakRows, "core", "flight")}, pages: 1,
			failure: "site_changed"},
		"nor one with renamed times": {answers: []string{strings.ReplaceAll(kayakRows, "departure", "leaves")}, pages: 1,
			failure: "site_changed"},
	} {
		t.Run(name, func(t *testing.T) {
			site := &kayakSite{answers: tt.answers}
			res, err := searchSite(overHTTP(t, site), "kayak", toLAX)
			assert.Len(t, site.pages, tt.pages)
			if tt.failure != "" {
				require.ErrorContains(t, err, "kayak: "+tt.failure)
				return
			}
			require.NoError(t, err)
			assert.Len(t, res.Flights, 1)
			assert.Len(t, res.Warnings, tt.warning)
		})
	}
}

func TestKayakSistersStandInOnlyForItsOwnFault(t *testing.T) {
	for status, standsIn := range map[int]bool{http.StatusBadGateway: true, http.StatusForbidden: false, http.StatusTooManyRequests: false} {
		sister, web := &kayakSite{answers: []string{kayakRows}}, http.NewServeMux()
		web.Handle("www.momondo.com/", sister)
		web.HandleFunc("www.kayak.com/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
		res, err := flights.Search(overHTTP(t, web), toLAX)
		require.Equal(t, standsIn, err == nil, "HTTP %d: %v", status, err)
		if standsIn {
			assert.Equal(t, "momondo", res.Flights[0].Site)
		} else {
			assert.Empty(t, sister.pages)
		}
	}
}

const kayakPolling = `<h1>Flights</h1><script>(async () => {
	for (let answer = {}; answer.status != "complete" && !answer.errors;) {
		const headers = {"X-CSRF": R9.formToken, "X-Requested-With": "XMLHttpRequest"};
		const body = JSON.stringify({userSearchParams: {searchId: answer.searchId}});
		answer = await (await fetch("` + kayakPollPath + `", {method: "POST", headers, body})).json();
	}
})()</script>`

func TestKayakThatRefusesHTTPClients(t *testing.T) {
	site := &kayakSite{page: kayakPolling, answers: []string{kayakStarting, kayakRows}}
	_, err := searchSite(overHTTP(t, site), "kayak", toLAX)
	require.ErrorContains(t, err, "no_browser")

	ctx, trace := bowmark.WithTrace(withChromium(t, site))
	res, err := searchSite(ctx, "kayak", toLAX)
	require.NoError(t, err)
	assert.Empty(t, res.Warnings)
	require.Len(t, res.Flights, 1)
	assert.Equal(t, "101 USD UA1 7:00 AM-8:30 AM", brief(res.Flights[0]))
	assert.Equal(t, reach.RungBrowser, trace.Steps()[0].Rung)
}

func TestKayakThatRefusesTheBrowserToo(t *testing.T) {
	_, err := searchSite(withChromium(t, &kayakSite{page: kayakPolling, answers: []string{kayakCaptcha}}), "kayak", toLAX)
	assert.ErrorContains(t, err, "kayak: blocked")
}

func TestKayakRealCards(t *testing.T) {
	page := testkit.Corpus(t, "kayak/results_page_nyc_sfo_2024.html.gz")
	// none of what they load is here
	page = regexp.MustCompile(`(?s)<script.*?</script>|<iframe.*?</iframe>|<link[^>]*>`).ReplaceAll(page, nil)
	res, err := searchSite(withChromium(t, &kayakSite{page: string(page)}), "kayak",
		flights.Request{From: "NYC", To: "SFO", Depart: "2024-09-18"})
	require.NoError(t, err)
	require.Len(t, res.Warnings, 1)
	assert.Contains(t, res.Warnings[0].Message, "cards")

	require.Len(t, res.Flights, 16, "one of 17 is sponsored")
	first := res.Flights[0]
	assert.Equal(t, "90 USD 11:00 PM-9:55 AM+1", brief(first))
	assert.Equal(t, []string{"Frontier"}, first.Airlines)
	assert.Equal(t, []int{1, 13*60 + 55}, []int{first.Stops, *first.DurationMinutes})
	assert.Equal(t, "LGA", first.Legs[0].From)
	assert.Equal(t, 1, countRows(res, func(f flights.Flight) bool {
		return brief(f) == "139 USD 8:29 PM-11:57 PM" && f.Airlines[0] == "American Airlines" && f.Stops == 0 && *f.DurationMinutes == 6*60+28
	}))
}
