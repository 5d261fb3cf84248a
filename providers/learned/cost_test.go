package learned_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/providers/providertest"
)

// BenchmarkReplayCost replays a search whose page of 200 rows arrives at once, and
// reports its time as a multiple of a bare html.Parse of that page.
func BenchmarkReplayCost(b *testing.B) {
	var list []tea
	for n := range 200 {
		list = append(list, tea{n, fmt.Sprint("Garden blend ", n), float64(n) + 0.5})
	}
	page := framed("<h1>Teas</h1>" + strings.Repeat("<p>Blended and packed in our own shop, on the day that you order.</p>", 50) + cards(list))
	site := learned.MustParse([]byte(`{version: 1, name: teas, site: "https://shop.test", mode: compiled, writes: false,
  inputs: [{name: kind, type: string}],
  steps: [{method: GET, origin: "https://shop.test", path: /teas, query: {$form: {kind: "${kind}"}},
    check: {status: [200], kind: html, landmarks: ["#page", main], nothing: {status: 200, says: [no teas]}}}],
  result: {kind: rows, css: ul.teas > li.tea, fields: [{name: title, type: string, at: a},
    {name: url, type: string, at: a, attr: href}, {name: price, type: number, at: span.price}]}}`))
	ctx := providertest.Bind(b, providertest.Answer(200, "text/html; charset=utf-8", page), nil)
	var replay, parse time.Duration
	for b.Loop() {
		start := time.Now()
		res, err := site.Call(ctx, learned.Request{"kind": "oolong"})
		replay += time.Since(start)
		require.NoError(b, err)
		require.Len(b, res.Rows, len(list))

		start = time.Now()
		_, err = html.Parse(strings.NewReader(page))
		parse += time.Since(start)
		require.NoError(b, err)
	}
	b.ReportMetric(replay.Seconds()*1000/float64(b.N), "replay-ms")
	b.ReportMetric(float64(replay)/float64(parse), "replay/parse")
}
