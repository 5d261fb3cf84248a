package kayak_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/kayak"
	"github.com/bowmark/bowmark/providers/providertest"
)

// polling is the sample site with another answer to its polls.
func polling(answer string) http.RoundTripper {
	return testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
		if r.Method == http.MethodGet {
			return samples.Transport{}.RoundTrip(r)
		}
		return providertest.Answer(200, "application/json", answer).RoundTrip(r)
	})
}

const noFlights = `{"status":"complete","filteredCount":0,"results":[]}`

func TestConformance(t *testing.T) {
	for name, p := range map[string]kayak.Provider{"kayak": providers.Kayak, "momondo": providers.Momondo,
		"cheapflights": providers.Cheapflights} {
		t.Run(name, func(t *testing.T) {
			providertest.Run(t, providertest.Site{
				Call: func(ctx context.Context) error {
					_, err := p.Search(ctx, kayak.Request{From: "SFO", To: "JFK", Depart: "2027-03-10"})
					return err
				},
				Rows:      samples.Transport{},
				NoResults: polling(noFlights),
			})
		})
	}
}

func TestMarkets(t *testing.T) {
	var asked []string
	site := testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
		asked = append(asked, r.URL.Host+r.URL.Path)
		home := r.Clone(r.Context())
		home.URL.Host = "www.kayak.com"
		return samples.Transport{}.RoundTrip(home)
	})
	ctx, req := providertest.Bind(t, site, nil), kayak.Request{From: "SFO", To: "JFK", Depart: "2027-03-10", Market: kayak.UK}
	res, err := kayak.Provider{}.Search(ctx, req)
	require.NoError(t, err)
	require.Len(t, res.Warnings, 1)
	assert.Contains(t, res.Warnings[0].Message, "not GBP")
	_, err = providers.Kayak.GetBookingOptions(ctx, res.Flights[0])
	require.NoError(t, err)
	const page, poll = "www.kayak.co.uk/flights/SFO-JFK/2027-03-10", "www.kayak.co.uk/i/api/search/dynamic/flights/poll"
	assert.Equal(t, []string{page, poll, page, poll}, asked)

	req.Market = kayak.Germany
	_, err = providers.Cheapflights.Search(ctx, req)
	assert.ErrorContains(t, err, "bad_argument: market")
}
