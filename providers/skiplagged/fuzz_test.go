package skiplagged

import (
	"net/url"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
)

func FuzzParse(f *testing.F) {
	sample, err := os.ReadFile("../../internal/recording/samples/data/skiplagged/march10.json")
	require.NoError(f, err)
	f.Add(sample)

	f.Fuzz(func(t *testing.T, body []byte) {
		res := &reach.Response{URL: &url.URL{Scheme: "https", Host: "site.test"}, Body: body}
		q := flight.Query{From: "SFO", To: "JFK", Depart: "2027-03-10", Passengers: 2}
		a, err := parse(res)
		if err != nil {
			return
		}
		for _, row := range q.Result(a.rows(nil, q).Rows).Flights {
			require.NotEmpty(t, row.Legs)
			require.NotEmpty(t, row.Depart)
		}
	})
}
