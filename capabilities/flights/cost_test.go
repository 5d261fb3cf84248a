package flights_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers/providertest"
)

// BenchmarkSearchCost makes whole searches on real answers that arrive at once, and reports
// their time as a multiple of decoding one such answer with encoding/json.
func BenchmarkSearchCost(b *testing.B) {
	for site, tc := range map[string]struct {
		file string
		req  flights.Request
	}{
		"kayak":      {"kayak/poll_gru_lis_oneway.json", flights.Request{From: "GRU", To: "LIS", Depart: "2026-03-28"}},
		"skiplagged": {"skiplagged/search_sfo_lih_oneway.json", flights.Request{From: "SFO", To: "LIH", Depart: "2022-07-15"}},
	} {
		b.Run(site, func(b *testing.B) {
			answer := testkit.Corpus(b, tc.file)
			// Kayak's search grows over six polls, the last of which is complete.
			kayak := &kayakSite{answers: append(slices.Repeat([]string{string(answer)}, 5),
				strings.Replace(string(answer), gjson.GetBytes(answer, "status").Raw, `"complete"`, 1))}
			web := providertest.Answer(http.StatusOK, "application/json", string(answer))
			if site == "kayak" {
				web = testkit.Transport(kayak)
			}
			ctx := providertest.Bind(b, web, beforeCaptures)
			var search, decode time.Duration
			for b.Loop() {
				kayak.polls = nil
				start := time.Now()
				res, err := searchSite(ctx, site, tc.req)
				search += time.Since(start)
				require.NoError(b, err)
				require.NotEmpty(b, res.Flights)
				require.Empty(b, res.Warnings)

				start = time.Now()
				require.NoError(b, json.Unmarshal(answer, new(any)))
				decode += time.Since(start)
			}
			b.ReportMetric(search.Seconds()*1000/float64(b.N), "search-ms")
			b.ReportMetric(float64(search)/float64(decode), "search/decode")
		})
	}
}
