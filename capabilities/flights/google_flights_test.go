package flights_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/internal/dev/testkit"
)

const googleRPC = "/_/FlightsFrontendUi/data/travel.frontend.flights.FlightsFrontendService/"

// decodeTFS writes a tfs value as "1:28 3:{2:2027-03-10} ...", with packed
// travellers unpacked.
func decodeTFS(t *testing.T, tfs string) string {
	var decode func(data []byte, path string) string
	decode = func(data []byte, path string) string {
		var fields []string
		for len(data) > 0 {
			number, kind, size := protowire.ConsumeField(data)
			if !assert.Positive(t, size, "tfs is not protobuf") {
				break
			}
			_, _, tag := protowire.ConsumeTag(data)
			n, _ := protowire.ConsumeVarint(data[tag:])
			inner, _ := protowire.ConsumeBytes(data[tag:])
			value := string(inner)
			switch at := fmt.Sprint(path, "/", number); {
			case kind == protowire.VarintType:
				value = fmt.Sprint(n)
			case at == "/8":
				value = strings.ReplaceAll(strings.Trim(fmt.Sprintf("%d", inner), "[]"), " ", " 8:")
			case at == "/3" || at == "/16" || at == "/3/4" || at == "/3/13" || at == "/3/14":
				value = "{" + decode(inner, at) + "}"
			}
			fields, data = append(fields, fmt.Sprint(number, ":", value)), data[size:]
		}
		return strings.Join(fields, " ")
	}
	data, err := base64.RawURLEncoding.DecodeString(tfs)
	assert.NoError(t, err)
	return decode(data, "")
}

// googleSite checks a search as Google would, and gives its answers in turn,
// repeating the last.
type googleSite struct {
	t       *testing.T
	answers [][]byte
	asked   []string // each tfs, decoded
}

func (g *googleSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	assert.Equal(g.t, "www.google.com/travel/flights", r.Host+r.URL.Path)
	assert.Regexp(g.t, "&hl=en&gl=US&curr=[A-Z]{3}$", r.URL.RawQuery)
	assert.Len(g.t, r.CookiesNamed("SOCS"), 1)
	_, _ = w.Write(g.answers[min(len(g.asked), len(g.answers)-1)])
	g.asked = append(g.asked, decodeTFS(g.t, r.URL.Query().Get("tfs")))
}

func googleCaptures(t *testing.T, names ...string) *googleSite {
	g := &googleSite{t: t}
	for _, name := range names {
		g.answers = append(g.answers, testkit.Corpus(t, "google_flights/"+name))
	}
	return g
}

// googlePage embeds groups as the top flights and the others.
func googlePage(groups string) []byte {
	return []byte("<html><h1>Flights</h1><script>AF_initDataCallback({key: 'ds:1', hash: '1', data:[null,null," + groups +
		strings.Repeat(",null", 27) + "], sideChannel: {}});</script></html>")
}

// googleRow is a flight of 2027-03-10 from SFO to LAX, priced in USD.
func googleRow(carrier, number, vehicle string, price int) string {
	return fmt.Sprintf(`[[%q,["Airline"],[[null,null,null,"SFO",null,null,"LAX",null,[7],null,[8,30],90,null,null,null,null,null,%q,null,null,
		[2027,3,10],[2027,3,10],[%[1]q,%[3]q]]],
		null,null,null,null,null,null,90,null,null,null,null,null,null,null,%[3]q],[[null,%d],"GgUaA1VTRA=="]]`, carrier, vehicle, number, price)
}

func unpriced(f flights.Flight) bool { return f.Price == nil }

func TestGoogleRealPage(t *testing.T) {
	site := googleCaptures(t, "page_yyz_bom_roundtrip.html.gz")
	res, err := searchSite(overHTTP(t, site), "google_flights",
		flights.Request{From: "YYZ", To: "BOM", Depart: "2026-06-01", Return: "2026-06-20", Currency: "CAD"})
	require.NoError(t, err)
	assert.Empty(t, res.Warnings)
	require.Len(t, res.Flights, 9)
	top := rowByID(t, res, "tsgMJf")
	assert.Equal(t, "1662 CAD SK950 SK969 5:10 PM-4:30 AM+2", brief(top))
	assert.Equal(t, []string{"Scandinavian Airlines"}, top.Airlines)
	assert.Equal(t, 1550, *top.DurationMinutes)
	assert.Equal(t, flights.RoundTrip, top.TripType)
	assert.Len(t, top.Legs, 1)
	assert.Equal(t, "1648", res.Flights[0].Price.String())
	assert.Equal(t, []string{"Air Canada", "Emirates"}, res.Flights[0].Airlines)
	assert.Equal(t, 1, countRows(res, func(f flights.Flight) bool {
		return f.Airlines[0] == "Etihad" && strings.HasPrefix(brief(f), "2785 ")
	}))
}

func TestGoogleRealRows(t *testing.T) {
	for _, tt := range []struct {
		file                    string
		req                     flights.Request
		rows, unpriced, minutes int
		first, airline, lowest  string
	}{
		{"ds1_pen_sha.txt", flights.Request{From: "PEN", To: "SHA", Depart: "2026-07-01"},
			10, 1, 555, "181 USD CZ8074 CZ3533 12:05 AM-9:20 AM", "China Southern", "181"},
		{"rpc_shopping_jfk_lax_oneway.txt", flights.Request{From: "JFK", To: "LAX", Depart: "2026-06-28"},
			28, 0, 352, "289 USD B6123 6:00 AM-8:52 AM", "JetBlue", "289"},
		{"rpc_shopping_lax_lhr_roundtrip_business.txt",
			flights.Request{From: "LAX", To: "LHR", Depart: "2026-07-11", Return: "2026-07-25", Cabin: flights.Business, Passengers: 3},
			32, 5, 635, "18286 USD AA136 6:10 PM-12:45 PM+1", "American", "14863"},
	} {
		t.Run(tt.file, func(t *testing.T) {
			res, err := searchSite(overHTTP(t, googleCaptures(t, tt.file)), "google_flights", tt.req)
			require.NoError(t, err)
			assert.Empty(t, res.Warnings)
			require.Len(t, res.Flights, tt.rows)
			assert.Equal(t, tt.unpriced, countRows(res, unpriced))
			assert.Equal(t, tt.lowest, res.Flights[0].Price.String())
			assert.Equal(t, 1, countRows(res, func(f flights.Flight) bool {
				return brief(f) == tt.first && f.Airlines[0] == tt.airline && *f.DurationMinutes == tt.minutes && f.Date == tt.req.Depart
			}))
		})
	}
}

func TestGoogleTFS(t *testing.T) {
	const fromGoogle = "CBwQAhosEgoyMDI1LTA1LTA3KAEyAkFTMgJETDICV05qBwgBEgNTRUFyBwgBEgNTQU4aLBIKMj" +
		"AyNS0wNi0wNSgBMgJBUzICREwyAldOagcIARIDU0FOcgcIARIDU0VBQgEBSAFwAZgBAQ"
	for want, req := range map[string]flights.Request{
		// A request cannot choose airlines, as that search did.
		strings.ReplaceAll(decodeTFS(t, fromGoogle), " 6:AS 6:DL 6:WN", ""): {From: "SEA", To: "SAN", Depart: "2025-05-07",
			Return: "2025-06-05", Stops: flights.OneStop},

		"1:28 2:2 3:{2:2027-03-10 13:{1:1 2:SFO} 14:{1:1 2:LAX}} 8:1 9:1 14:1 19:2": toLAX,
		"1:28 2:2 3:{2:2027-03-10 5:0 13:{1:1 2:SFO} 14:{1:1 2:NRT} 14:{1:1 2:HND}} 8:1 8:1 9:4 14:1 19:2": {
			From: "SFO", To: "TYO", Depart: "2027-03-10", Stops: flights.Nonstop, Cabin: flights.First, Passengers: 2,
		},
	} {
		site := &googleSite{t: t, answers: [][]byte{googlePage("null,null")}}
		res, err := searchSite(overHTTP(t, site), "google_flights", req)
		require.NoError(t, err)
		assert.Empty(t, res.Flights)
		assert.Equal(t, []string{want}, site.asked)
	}
}

func TestGoogleDropsTrains(t *testing.T) {
	site := &googleSite{t: t,
		answers: [][]byte{googlePage("null,[[" + googleRow("2V", "5", "Train", 40) + "," + googleRow("UA", "1", "Airbus A320", 99) + "]]")}}
	res, err := searchSite(overHTTP(t, site), "google_flights", toLAX)
	require.NoError(t, err)
	require.Len(t, res.Flights, 1)
	assert.Equal(t, "99 USD UA1 7:00 AM-8:30 AM", brief(res.Flights[0]))
}

func TestGoogleRealRefusalsAreNeverNoFlights(t *testing.T) {
	for file, want := range map[string]string{
		"rpc_error13.txt":                   "error 13",
		"page_front_door_no_search.html.gz": "front page",
		"consent_wall.html":                 "google_flights: blocked",
	} {
		answer := testkit.Corpus(t, "google_flights/"+file)
		site := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(answer) })
		_, err := searchSite(overHTTP(t, site), "google_flights", toLAX)
		assert.ErrorContains(t, err, want)
	}
}

func TestGoogleError13IsRetried(t *testing.T) {
	inPage := []byte(`<script>AF_initDataCallback({key: 'ds:1', data:[13,null,[["type.googleapis.com/travel.frontend.flights.ErrorResponse"]]],
		errorHasStatus: true,});</script>`)
	site := &googleSite{t: t, answers: [][]byte{inPage, googlePage("[[" + googleRow("UA", "1", "", 99) + "]],null")}}
	res, err := searchSite(overHTTP(t, site), "google_flights", toLAX)
	require.NoError(t, err)
	assert.Len(t, res.Flights, 1)
	assert.Len(t, site.asked, 2)
}

func TestGoogleRealConsentIsRejected(t *testing.T) {
	wall, web := testkit.Corpus(t, "google_flights/consent_wall.html"), http.NewServeMux()
	web.HandleFunc("GET consent.google.com/m", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(wall) })
	web.HandleFunc("POST consent.google.com/save", func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, []string{"true", "TOKEN_PLACEHOLDER"}, []string{r.FormValue("set_eom"), r.FormValue("escs")})
		http.SetCookie(w, &http.Cookie{Name: "SOCS", Value: "rejected", Domain: ".google.com", Path: "/"})
		http.Redirect(w, r, r.FormValue("continue"), http.StatusSeeOther)
	})
	web.HandleFunc("www.google.com/travel/flights", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Cookie") != "SOCS=rejected" {
			http.Redirect(w, r, "https://consent.google.com/m", http.StatusFound)
			return
		}
		_, _ = w.Write(googlePage("[[" + googleRow("UA", "1", "", 99) + "]],null"))
	})
	res, err := searchSite(overHTTP(t, web), "google_flights", toLAX)
	require.NoError(t, err)
	assert.Len(t, res.Flights, 1)
}

func TestGoogleRedirects(t *testing.T) {
	for path, passes := range map[string]bool{"/sgsync": true, "/sorry/index": false, "/travel/flights/unsupported": false} {
		var searches int
		site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == path {
				http.SetCookie(w, &http.Cookie{Name: "NID", Value: "marked", Path: "/"})
				return
			}
			searches++
			if searches == 1 || len(r.CookiesNamed("NID")) > 0 {
				http.Redirect(w, r, path, http.StatusFound)
			} else {
				_, _ = w.Write(googlePage("null,null"))
			}
		})
		_, err := searchSite(overHTTP(t, site), "google_flights", toLAX)
		if passes {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, "google_flights: blocked", path)
			assert.Equal(t, 1, searches)
		}
	}
}

func TestGoogleThatRefusesHTTPClients(t *testing.T) {
	answer, web := testkit.Corpus(t, "google_flights/rpc_shopping_jfk_lax_oneway.txt"), http.NewServeMux()
	var refused atomic.Int32
	web.HandleFunc("POST "+googleRPC+"GetShoppingResults", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(answer) })
	web.HandleFunc("GET /travel/flights", func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.UserAgent(), "Chrome/") {
			refused.Add(1)
			w.WriteHeader(http.StatusForbidden)
			return
		}
		fmt.Fprintf(w, `<html><h1>Flights</h1><script>fetch(%q, {method: "POST"}).then(r => r.text())</script></html>`,
			googleRPC+"GetShoppingResults")
	})
	ctx, trace := bowmark.WithTrace(withChromium(t, web))
	res, err := searchSite(ctx, "google_flights", flights.Request{From: "JFK", To: "LAX", Depart: "2026-06-28"})
	require.NoError(t, err)
	assert.Len(t, res.Flights, 28)
	assert.EqualValues(t, 1, refused.Load())
	assert.Equal(t, "browser", trace.Steps()[0].Rung.String())
}
