package ryanair_test

import (
	"context"
	"testing"

	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/ryanair"
)

func TestConformance(t *testing.T) {
	providertest.Run(t, providertest.Site{
		Call: func(ctx context.Context) error {
			_, err := providers.Ryanair.Search(ctx, ryanair.Request{From: "DUB", To: "STN", Depart: "2027-03-10"})
			return err
		},
		Rows:      samples.Transport{},
		NoResults: providertest.Answer(200, "application/json", `{"fares":[],"nextPage":null,"size":0}`),
	})
}
