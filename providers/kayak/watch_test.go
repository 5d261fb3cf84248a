package kayak

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/car"
	"github.com/bowmark/bowmark/providers/rows/hotel"
	"github.com/bowmark/bowmark/reach"
)

// Every answer in this file is a mock: no real one has been captured.

var (
	inLisbon = HotelRequestFor(hotel.Example("2027-02-08"))
	atSFO    = CarRequestFor(car.Example("2027-02-08"))
)

func mock(tb testing.TB, name string) string {
	data, err := os.ReadFile("../../internal/recording/samples/data/kayak_hotels_cars/" + name)
	require.NoError(tb, err)
	return string(data)
}

// watchedSite has pages that poll until they are given answer.
func watchedSite(t *testing.T, answer string) *http.ServeMux {
	serve := func(body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
	}
	mux := http.NewServeMux()
	mux.Handle("GET /mvm/smartyv2/search", serve(mock(t, "lisbon.json")))
	for page, poll := range map[string]string{"/hotels/": "/i/api/search/dynamic/hotels/poll", "/cars/": "/i/api/search/v1/cars/poll"} {
		mux.Handle("GET "+page, serve(`<html><script>const state = {"formtoken":"t"}, poll = (n) => fetch("`+poll+`?" + n, {method: "POST"});
			poll(1).then((r) => r.text()).then(() => poll(2))</script><h1>Results</h1></html>`))
		mux.HandleFunc("POST "+poll, func(w http.ResponseWriter, r *http.Request) {
			serve(map[string]string{"1": `{"status":"first-phase","results":[]}`, "2": answer}[r.URL.RawQuery])(w, r)
		})
	}
	return mux
}

func TestWatchedConformance(t *testing.T) {
	testkit.Slow(t)
	for name, call := range map[string]func(context.Context) error{
		"hotels": func(ctx context.Context) error { _, err := Provider{}.SearchHotels(ctx, inLisbon); return err },
		"cars":   func(ctx context.Context) error { _, err := Momondo().SearchCars(ctx, atSFO); return err },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			providertest.Run(t, providertest.Site{
				Call: call, Browser: true,
				Rows:      testkit.Transport(watchedSite(t, mock(t, name+".json"))),
				NoResults: testkit.Transport(watchedSite(t, `{"status":"complete","totalCount":0,"results":[]}`)),
			})
		})
	}
}

func TestWatchedPageThatChangesTheDates(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	site := watchedSite(t, mock(t, "hotels.json"))
	site.Handle("GET /hotels/Lisbon,Portugal-c1001/2027-03-10/2027-03-14/2adults",
		http.RedirectHandler("/hotels/Lisbon/2027-02-09/2027-02-10;map", http.StatusFound))
	c, err := bowmark.New(bowmark.Config{Now: samples.Now, Reach: reach.Config{Transport: testkit.Transport(site), NoWait: true}})
	require.NoError(t, err)
	defer c.Close()
	_, err = Provider{}.SearchHotels(c.Bind(t.Context()), inLisbon)
	assert.ErrorContains(t, err, "changed the dates to 2027-02-09")
}

// played answers a page's own poll with no browser, as the samples do.
type played struct {
	samples.Transport
	answer string
	page   *string
}

func (p played) PageAnswer(page *url.URL) []byte {
	*cmp.Or(p.page, new(string)) = page.String()
	return []byte(p.answer)
}

func (p played) bind(t *testing.T) (context.Context, func() []bowmark.Warning) {
	ctx, trace := bowmark.WithTrace(providertest.Bind(t, p, nil))
	return ctx, func() []bowmark.Warning { return trace.Steps()[0].Warnings }
}

func TestHotelPriceIsANightAndTheStayRanks(t *testing.T) {
	var page string
	ctx, warnings := played{answer: mock(t, "hotels.json"), page: &page}.bind(t)
	req := inLisbon
	req.Adults, req.Rooms = 4, 2
	res, err := Provider{}.SearchHotels(ctx, req)
	require.NoError(t, err)
	assert.Empty(t, warnings())
	assert.Equal(t, "https://www.kayak.com/hotels/Lisbon,Portugal-c1001/2027-03-10/2027-03-14/4adults/2rooms?sort=price_a", page)
	require.Len(t, res.Hotels, 2, "the advert is dropped")
	h := res.Hotels[1]
	assert.Equal(t,
		[]any{"21", "295", "1180", "Agoda", 2, "Chiado", "https://www.kayak.com/hotels/sample-h21-details", "1180"},
		[]any{h.ID, h.Price.String(), h.TotalPrice.String(), h.Seller, *h.SellerCount, *h.Neighborhood, h.URL, *h.Checkout.Summary.Total})
}

func TestHotelDoubtsAreWarnedOf(t *testing.T) {
	var page string
	ctx, warnings := played{answer: strings.Replace(mock(t, "hotels.json"), "288", "72", 1), page: &page}.bind(t)
	req := inLisbon
	req.Location, req.Market = "New York/?", Germany
	_, err := Provider{}.SearchHotels(ctx, req)
	require.NoError(t, err)
	assert.Contains(t, page, "https://www.kayak.de/hotels/New-York/2027-03-10/")
	require.Len(t, warnings(), 3)
	for i, want := range []string{"another place", "not EUR", "nightly price"} {
		assert.Contains(t, warnings()[i].Message, want)
	}
}

func TestWatchedFailuresAreNotEmptyLists(t *testing.T) {
	rows := mock(t, "hotels.json")
	for answer, code := range map[string]bowmark.Code{
		`{"captchaRedirectUrl":"/x"}`: bowmark.CodeBlocked,
		`{"errors":[{"code":"BAD_DATES","description":"check-out must follow check-in"}]}`: bowmark.CodeUnsupported,
		`{"status":"complete"}`:                              bowmark.CodeSiteChanged,
		`{"status":"complete","totalCount":9,"results":[]}`:  bowmark.CodeSiteChanged,
		strings.ReplaceAll(rows, "resultType", "type"):       bowmark.CodeSiteChanged,
		strings.ReplaceAll(rows, "localizedHotelName", "nm"): bowmark.CodeSiteChanged,
	} {
		ctx, _ := played{answer: answer}.bind(t)
		_, err := Provider{}.SearchHotels(ctx, inLisbon)
		assert.Equal(t, code, bowmark.CodeOf(err), answer)
	}
}

func TestCarRows(t *testing.T) {
	for _, key := range []string{"combinedResults", "results"} {
		ctx, warnings := played{answer: strings.Replace(mock(t, "cars.json"), "combinedResults", key, 1)}.bind(t)
		res, err := Provider{}.SearchCars(ctx, atSFO)
		require.NoError(t, err)
		assert.Empty(t, warnings())
		require.Len(t, res.Cars, 2, "the advert is dropped")
		small, suv := res.Cars[0], res.Cars[1]
		assert.Equal(t,
			[]any{"248", "62", "Alamo", "Priceline", "SUV", 5, 4, "automatic", true, "https://www.kayak.com/book/car?code=c1PL"},
			[]any{suv.Price.String(), suv.DayPrice.String(), suv.Agency, suv.Seller, suv.CarClass, *suv.Passengers, *suv.Doors,
				*suv.Transmission, *suv.AtAirport, suv.URL})
		assert.Equal(t, []any{"32.8", 0, "manual"}, []any{small.DayPrice.String(), *small.Bags, *small.Transmission})
		assert.Nil(t, small.Passengers, "0 is unstated")
		assert.Nil(t, small.Doors, "24 is 2/4")
		assert.Nil(t, small.FreeCancellation)
	}
}

func TestCarOptionsOfUnknownFormAreNotGuessed(t *testing.T) {
	var page string
	ctx, warnings := played{answer: mock(t, "cars.json"), page: &page}.bind(t)
	req := atSFO
	req.PickupHour, req.DriverAge = new(0), 22
	_, err := Provider{}.SearchCars(ctx, req)
	require.NoError(t, err)
	assert.Equal(t, "https://www.kayak.com/cars/SFO/2027-03-10/2027-03-14?sort=price_a", page)
	require.Len(t, warnings(), 2)
	assert.Equal(t, bowmark.CodeNotApplied, warnings()[0].Code)

	req.Dropoff = "LAX"
	_, err = Provider{}.SearchCars(ctx, req)
	assert.Equal(t, bowmark.CodeUnsupported, bowmark.CodeOf(err))
}

func FuzzWatched(f *testing.F) {
	f.Add(mock(f, "hotels.json"))
	f.Add(mock(f, "cars.json"))
	f.Fuzz(func(t *testing.T, body string) {
		res := &reach.Response{URL: &url.URL{Scheme: "https", Host: "site.test"}, Body: []byte(body)}
		hotels, _ := readHotels(res, hotel.Query{CheckIn: "2027-03-10", CheckOut: "2027-03-14", Rooms: 1})
		for _, row := range hotels.value.Rows {
			require.Equal(t, row.Price == nil, row.NightPrice == nil)
		}
		cars, _ := readCars(res)
		for _, row := range cars.value.Rows {
			require.NotNil(t, row.Price)
		}
	})
}
