package booking

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/providers/rows/hotel"
)

func FuzzParse(f *testing.F) {
	sample, err := os.ReadFile("../../internal/recording/samples/data/booking/results.html")
	require.NoError(f, err)
	f.Add(sample)
	f.Add([]byte(`{"data":{"searchQueries":{"search":{"results":[{}]}}}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		q := hotel.Query{CheckIn: "2027-03-10", CheckOut: "2027-03-14", Rooms: 1, Currency: "USD"}
		for _, row := range q.Result(parse(findRows(body), q).Rows).Hotels {
			require.NotEmpty(t, row.Name)
		}
	})
}
