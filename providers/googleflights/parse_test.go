package googleflights

import (
	"bytes"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/dev/testkit"
)

func FuzzParse(f *testing.F) {
	sample, err := os.ReadFile("../../internal/recording/samples/data/google_flights/march10.html")
	require.NoError(f, err)
	f.Add(sample)
	f.Add([]byte(rpcPrefix + "\n\n12\n" + `[["wrb.fr",null,"[null,[[\"2027-03-10\",null,[[null,9],\"GgUaA1VTRA==\"]]],[[[]]]]"]]`))
	f.Fuzz(func(t *testing.T, body []byte) {
		frames, _ := payloads(body)
		_, _ = parseBooking(frames, Request{})
		points, err := parseGraph(frames)
		require.Equal(t, err == nil, len(points) > 0)

		list, _ := parseShopping(body)
		for _, row := range list.Rows {
			require.NotEmpty(t, row.Legs[0].Segments)
			require.False(t, row.Legs[0].Depart.Time().IsZero())
		}
	})
}

// BenchmarkPage reports how many times faster than html.Parse the real page is read.
func BenchmarkPage(b *testing.B) {
	page := testkit.Corpus(b, "google_flights/page_yyz_bom_roundtrip.html.gz")
	var ours, tree time.Duration
	for b.Loop() {
		start := time.Now()
		list, err := parseShopping(page)
		ours += time.Since(start)
		require.NoError(b, err)
		require.Len(b, list.Rows, 9)

		start = time.Now()
		_, err = html.Parse(bytes.NewReader(page))
		tree += time.Since(start)
		require.NoError(b, err)
	}
	b.ReportMetric(float64(ours.Microseconds())/float64(b.N), "parse-µs")
	b.ReportMetric(float64(tree)/float64(ours), "x-faster")
}

func BenchmarkRPC(b *testing.B) {
	answer := testkit.Corpus(b, "google_flights/rpc_shopping_jfk_lax_oneway.txt")
	b.ReportAllocs()
	for b.Loop() {
		if list, err := parseShopping(answer); len(list.Rows) != 28 {
			b.Fatal(len(list.Rows), err)
		}
	}
}
