package booking_test

import (
	"context"
	"io"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers/booking"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/hotel"
	"github.com/bowmark/bowmark/reach"
)

var lisbon = booking.Request{Location: "Lisbon", CheckIn: "2027-03-10", CheckOut: "2027-03-14"}

const row = `{"displayName":{"text":"Casa"},"basicPropertyData":{"id":1},
	"priceDisplayInfoIrene":{"displayPrice":{"amountPerStay":{"amountUnformatted":400,"currency":"USD"}}}}`

func store(queries string) string {
	return `<html><body><script data-capla-store-data="apollo" type="application/json">{"ROOT_QUERY":{"searchQueries":{` + queries +
		`}}}</script></body></html>`
}

func page(rows string) string { return store(`"search({})":{"results":[` + rows + `]}`) }

func graphQL(rows string) string {
	return `{"data":{"searchQueries":{"search":{"results":` + rows + `}}}}`
}

func serve(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func site(results http.HandlerFunc) *http.ServeMux {
	mux := http.NewServeMux()
	mux.Handle("POST accommodations.booking.com/autocomplete.json", serve(`{"results":[{"dest_id":"-7","dest_type":"city"}]}`))
	mux.Handle("GET www.booking.com/searchresults.html", results)
	return mux
}

func search(t *testing.T, site http.Handler, req booking.Request) (*booking.Result, []bowmark.Warning, error) {
	ctx, trace := bowmark.WithTrace(providertest.Bind(t, testkit.Transport(site), nil))
	res, err := booking.Provider{}.Search(ctx, req)
	return res, trace.Steps()[0].Warnings, err
}

func named(t *testing.T, res *booking.Result, name string) hotel.Listing {
	i := slices.IndexFunc(res.Hotels, func(l hotel.Listing) bool { return l.Name == name })
	require.GreaterOrEqual(t, i, 0, name)
	return res.Hotels[i]
}

func TestConformance(t *testing.T) {
	providertest.Run(t, providertest.Site{
		Call: func(ctx context.Context) error {
			_, err := booking.Provider{}.Search(ctx, lisbon)
			return err
		},
		Rows:      samples.Transport{},
		NoResults: testkit.Transport(site(serve(page("")))),
	})
}

func TestRealPricedRows(t *testing.T) {
	res, warnings, err := search(t, site(serve(graphQL(string(testkit.Corpus(t, "booking/graphql_rows.json"))))), lisbon)
	require.NoError(t, err)
	assert.Empty(t, warnings)
	require.Len(t, res.Hotels, 25)
	assert.NotNil(t, res.Hotels[24].Price, "the unpriced would be last")
	assert.Equal(t, "Bookarest Hostel Malta 168.51", res.Hotels[0].Name+" "+res.Hotels[0].Price.String())
	assert.Nil(t, res.Hotels[0].Stars)
	h := named(t, res, "Central Suites")
	assert.Equal(t,
		[]any{"339.86", "25.4", "365.26", "USD", 8.7, 424, "apartment", "https://www.booking.com/hotel/mt/central-suites.html"},
		[]any{h.Price.String(), h.TaxesOnTop.String(), h.Total().String(), h.Currency, *h.Score, *h.ReviewCount, h.PropertyType, h.URL})
}

func TestRealPageWithoutPrices(t *testing.T) {
	res, warnings, err := search(t, site(serve(string(testkit.Corpus(t, "booking/results_page_no_dates.html.gz")))), lisbon)
	require.NoError(t, err)
	require.Len(t, res.Hotels, 25)
	h := res.Hotels[0]
	assert.Equal(t,
		[]any{"Hotel Rural Albamanjon", "284678", 3.0, 9.0, 150, "Ruidera", "30 feet", "map center"},
		[]any{h.Name, h.ID, *h.Stars, *h.Score, *h.ReviewCount, *h.City, *h.Distance, *h.DistanceFrom})
	assert.Nil(t, h.Price)
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0].Message, "none of its rows has a price")
}

func TestEveryFieldIsAskedAndAdvertsAreDropped(t *testing.T) {
	res, _, err := search(t, site(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "checkin=2027-03-10&checkout=2027-03-14&dest_id=-7&dest_type=city&group_adults=3&group_children=0"+
			"&lang=en-us&no_rooms=2&order=price&selected_currency=EUR&ss=S%C3%A3o+Paulo", r.URL.RawQuery)
		serve(page(row+`,{"showAdLabel":true,"displayName":{"text":"Advert"},"basicPropertyData":{"id":2}}`))(w, r)
	}), booking.Request{Location: " São  Paulo", CheckIn: "2027-03-10", CheckOut: "2027-03-14", Adults: 3, Rooms: 2, Currency: "eur"})
	require.NoError(t, err)
	require.Len(t, res.Hotels, 1)
	assert.Equal(t, "50", res.Hotels[0].NightPrice.String())
}

func TestAnotherPageIsNotZeroHotels(t *testing.T) {
	for _, body := range []string{store(`"searchCarousels({})":{"results":[]}`), page(`{"name":"Casa"}`), graphQL("null")} {
		_, _, err := search(t, site(serve(body)), lisbon)
		assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err), body)
	}
}

func TestFailedLookupIsWarnedOf(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("www.booking.com/", serve(page(row)))
	res, warnings, err := search(t, mux, lisbon)
	require.NoError(t, err)
	assert.Len(t, res.Hotels, 1)
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0].Message, "another place")
}

func TestChallengeIsPassedInABrowser(t *testing.T) {
	for name, results := range map[string]string{
		"rows in the store": page(row),
		"rows from GraphQL": store("") +
			`<script>fetch("/dml/graphql?other", {method: "POST"}).then(() => fetch("/dml/graphql?search", {method: "POST"}))</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			web := site(func(w http.ResponseWriter, r *http.Request) {
				if _, err := r.Cookie("aws-waf-token"); err == nil {
					serve(results)(w, r)
					return
				}
				w.Header().Set("Content-Type", "text/html")
				w.WriteHeader(http.StatusAccepted)
				serve(`<html><script>window.gokuProps = {}; document.cookie = "aws-waf-token=1";
					setTimeout(() => location.reload(), 50)</script></html>`)(w, r)
			})
			web.HandleFunc("POST www.booking.com/dml/graphql", func(w http.ResponseWriter, r *http.Request) {
				serve(map[string]string{"other": `{"data":{}}`, "search": graphQL("[" + row + "]")}[r.URL.RawQuery])(w, r)
			})
			_, _, err := search(t, web, lisbon)
			require.Equal(t, bowmark.CodeNoBrowser, bowmark.CodeOf(err))

			testkit.Slow(t)
			testkit.NeedChromium(t)
			c, err := bowmark.New(bowmark.Config{Now: samples.Now, Reach: reach.Config{Transport: testkit.Transport(web), NoWait: true}})
			require.NoError(t, err)
			defer c.Close()
			res, err := booking.Provider{}.Search(c.Bind(t.Context()), lisbon)
			require.NoError(t, err)
			assert.Equal(t, "400", named(t, res, "Casa").Price.String())
		})
	}
}
