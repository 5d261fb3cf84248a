package trivago

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/providers/rows/hotel"
)

func FuzzParse(f *testing.F) {
	sample, err := os.ReadFile("../../internal/recording/samples/data/trivago/search.json")
	require.NoError(f, err)
	f.Add(sample)
	f.Add([]byte(`data: {"id":2,"result":{"content":[{"text":"so {\"output\":\"[{}]\"}"}]}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		q := hotel.Query{CheckIn: "2027-03-10", CheckOut: "2027-03-14", Rooms: 1, Currency: "USD"}
		result, _ := readResult(body, 2)
		list, _, _ := parse(result, q)
		for _, row := range q.Result(list.Rows).Hotels {
			require.NotEmpty(t, row.Name)
		}
	})
}
