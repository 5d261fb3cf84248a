package googleflights_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

func TestBookingConformance(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	t.Parallel()
	providertest.Run(t, providertest.Site{
		Call: func(ctx context.Context) error {
			_, err := providers.GoogleFlights.GetBookingOptions(ctx, flight.ExampleRow(bowmark.DateOf(samples.Now())))
			return err
		},
		Rows:    samples.Transport{},
		Browser: true,
		NoResults: testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
			if r.Method == http.MethodGet {
				return samples.Transport{}.RoundTrip(r)
			}
			return providertest.Answer(200, "application/json", ")]}'\n"+`[["wrb.fr",null,"[null,[null]]"]]`).RoundTrip(r)
		}),
		NoResultsCode: bowmark.CodeNotFound,
	})
}

func TestPriceGraphConformance(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	t.Parallel()
	providertest.Run(t, providertest.Site{
		Call: func(ctx context.Context) error {
			_, err := providers.GoogleFlights.GetPriceGraph(ctx, flight.Example(bowmark.DateOf(samples.Now())))
			return err
		},
		Rows:    samples.Transport{},
		Browser: true,
	})
}
