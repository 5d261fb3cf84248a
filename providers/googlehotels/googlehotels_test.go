package googlehotels_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers/googlehotels"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/values"
)

var site googlehotels.Provider

func TestConformance(t *testing.T) {
	providertest.Run(t, providertest.Site{
		Call: func(ctx context.Context) error {
			_, err := site.Search(ctx, googlehotels.Request{Location: "Lisbon", CheckIn: "2027-03-10", CheckOut: "2027-03-14"})
			return err
		},
		Rows: samples.Transport{},
		NoResults: providertest.Answer(200, "text/html", `<html><script>AF_initDataCallback({key: 'ds:0', data:
			[[[[null,[[53,{"416343588":[0]}]]]]],[[1,[[[3],[3]],1],[null,[null,[[2027,3,10],[2027,3,14],4]]]]]]});</script></html>`),
	})
}

func TestAFamilyInACapture(t *testing.T) {
	page, ts := testkit.Corpus(t, "google_hotels/page_nyc_family.html.gz"), ""
	ctx := providertest.Bind(t, testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ts = r.FormValue("ts")
		_, _ = w.Write(page)
	})), testkit.On("2026-01-15"))
	req := googlehotels.Request{Location: "New York", CheckIn: "2026-03-15", CheckOut: "2026-03-17", ChildAges: values.Of(5, 8)}
	res, err := site.Search(ctx, req)
	require.NoError(t, err)
	// The page's own links have the same guests and stay, and then its filters.
	assert.Regexp(t, "^CAESFgoCCAMKAggDCgQIAhAFCgQIAhAIEAEaIAoCGgASGhIUCgcI6g8QAxgPEgcI6g8QAxgRGAIyAggB", ts)

	rows := map[string]string{}
	for _, h := range res.Hotels {
		rows[h.Name] = fmt.Sprintf("%s %s %s %v %v %v", h.NightPrice, h.Total(), h.Currency, *h.Stars, *h.Score, *h.ReviewCount)
	}
	assert.Len(t, rows, 18)
	assert.Equal(t, "275.63 551.26 USD 4 7 6476", rows["DoubleTree by Hilton Hotel New York Times Square West"])
	assert.Equal(t, "Sheraton Brooklyn New York Hotel 198", res.Hotels[0].Name+" "+res.Hotels[0].NightPrice.Fixed(0))

	for _, change := range []func(*googlehotels.Request){
		func(r *googlehotels.Request) { r.CheckOut = "2026-03-18" },
		func(r *googlehotels.Request) { r.ChildAges = values.Of(5) },
		func(r *googlehotels.Request) { r.Rooms = 2 },
	} {
		other := req
		change(&other)
		_, err := site.Search(ctx, other)
		assert.Equal(t, bowmark.CodeUnsupported, bowmark.CodeOf(err))
	}
}
