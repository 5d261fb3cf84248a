package kayak_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/bowmark/bowmark/internal/samples"
	"github.com/bowmark/bowmark/internal/testkit"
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
	for name, p := range map[string]kayak.Provider{"kayak": providers.Kayak, "momondo": providers.Momondo, "cheapflights": providers.Cheapflights} {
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
