package googleflights_test

import (
	"context"
	"strings"
	"testing"

	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/googleflights"
	"github.com/bowmark/bowmark/providers/providertest"
)

func TestConformance(t *testing.T) {
	providertest.Run(t, providertest.Site{
		Call: func(ctx context.Context) error {
			_, err := providers.GoogleFlights.Search(ctx, googleflights.Request{From: "SFO", To: "JFK", Depart: "2027-03-10"})
			return err
		},
		Rows: samples.Transport{},
		NoResults: providertest.Answer(200, "text/html",
			"<script>AF_initDataCallback({key: 'ds:1', data:[null"+strings.Repeat(",null", 30)+"]});</script>"),
	})
}
