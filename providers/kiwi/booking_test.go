package kiwi_test

import (
	"context"
	"testing"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

func TestBookingConformance(t *testing.T) {
	providertest.Run(t, providertest.Site{
		Call: func(ctx context.Context) error {
			_, err := providers.Kiwi.GetBookingOptions(ctx, flight.ExampleRow(bowmark.DateOf(samples.Now())))
			return err
		},
		Rows: samples.Transport{},
		NoResults: providertest.Answer(200, "application/json",
			`{"data":{"onewayItineraries":{"__typename":"Itineraries","itineraries":[]}}}`),
		NoResultsCode: bowmark.CodeNotFound,
	})
}
