package flightstats_test

import (
	"context"
	"testing"

	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/flightstats"
	"github.com/bowmark/bowmark/providers/providertest"
)

func TestConformance(t *testing.T) {
	for none, req := range map[string]flightstats.Request{
		`{"data":{}}`: {FlightNumber: "AA100", Date: "2027-02-08"},
		`<script>__NEXT_DATA__ = {"props":{"initialState":{"flightTracker":{"route":{"flights":[]}}}}};</script>`: {Origin: "JFK",
			Destination: "LHR", Date: "2027-02-08"},
	} {
		t.Run(req.FlightNumber+req.Origin, func(t *testing.T) {
			providertest.Run(t, providertest.Site{
				Call: func(ctx context.Context) error {
					_, err := providers.FlightStats.GetFlightStatus(ctx, req)
					return err
				},
				Rows:      samples.Transport{},
				NoResults: providertest.Answer(200, "text/html", none),
			})
		})
	}
}
