package ryanair

import (
	"net/url"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
)

func FuzzParse(f *testing.F) {
	sample, err := os.ReadFile("../../internal/recording/samples/data/ryanair/march10.json")
	require.NoError(f, err)
	f.Add(sample)

	f.Fuzz(func(t *testing.T, body []byte) {
		res := &reach.Response{URL: &url.URL{Scheme: "https", Host: "site.test"}, Body: body}
		q := flight.Query{From: "SFO", To: "JFK", Depart: "2027-03-10", Passengers: 2}
		var list fares.List
		a, _ := parse(res)
		for _, f := range a.Fares {
			list.Add(f.row(q, false))
		}
		for _, row := range q.Result(list.Rows).Flights {
			require.NotEmpty(t, row.Legs)
			require.NotEmpty(t, row.Depart)
		}
	})
}
