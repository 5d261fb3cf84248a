package hotels_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/hotels"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/hotel"
)

func TestChildrenAreSentOrTheSiteIsLeftOut(t *testing.T) {
	var mu sync.Mutex
	var sent string
	ctx := providertest.Bind(t, testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
		var body []byte
		if r.Body != nil {
			body, _ = io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
		}
		mu.Lock()
		defer mu.Unlock()
		sent += r.URL.String() + string(body)
		return samples.Transport{}.RoundTrip(r)
	}), nil)
	req := hotels.Request{Location: "Lisbon", CheckIn: "2027-03-10", CheckOut: "2027-03-14", ChildAges: []int{0, 12}}
	req.Sites = []string{"trivago", "booking", "kayak"}
	res, err := hotels.Search(ctx, req)
	require.NoError(t, err)
	assert.Regexp(t, `age=0&age=12&.*group_children=2&`, sent)
	assert.Contains(t, sent, `"children":2,"children_ages":"0-12"`)
	assert.NotContains(t, sent, "kayak")
	require.Len(t, res.Warnings, 1)
	assert.Equal(t, bowmark.CodeUnsupported, res.Warnings[0].Code)
	assert.Equal(t, 4, res.Hotels[0].Checkout.Summary.Guests)

	req.ChildAges = []int{30}
	_, err = hotels.Search(ctx, req)
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
}

func TestConvertRanksCurrenciesTogether(t *testing.T) {
	own := hotels.Source{Name: "own", Ask: func(context.Context, hotel.Query) (*hotel.Result, error) {
		return &hotel.Result{Hotels: []hotel.Listing{
			{Details: hotel.Details{Name: "Dollars"}, Price: new(bowmark.NewAmount(120, 0)), Currency: "USD"},
			{Details: hotel.Details{Name: "Euros"}, Price: new(bowmark.NewAmount(100, 0)), Currency: "EUR"},
		}}, nil
	}}
	rate := providertest.Answer(200, "application/json", `{"amount":1,"base":"EUR","date":"2027-02-05","rates":{"USD":1.1}}`)
	res, err := hotels.Search(providertest.Bind(t, rate, nil), hotels.Request{
		Location: "Lisbon", CheckIn: "2027-03-10", CheckOut: "2027-03-14", Convert: true, Sites: []string{"own"}, Sources: []hotels.Source{own},
	})
	require.NoError(t, err)
	assert.Empty(t, res.Warnings)
	assert.Equal(t, "100 EUR 110", res.Hotels[0].Price.String()+" "+res.Hotels[0].Currency+" "+res.Hotels[0].Converted.Price.String())
}
