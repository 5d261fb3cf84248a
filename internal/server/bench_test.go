package server

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach/fixture"
)

// timed sends a request with as little work of its own as it can.
func (r rig) timed(b *testing.B, method, path, body string) time.Duration {
	req, err := http.NewRequestWithContext(b.Context(), method, r.url+path, strings.NewReader(body))
	require.NoError(b, err)
	req.Header.Set("Authorization", "Bearer "+testKey)
	began := time.Now()
	res, err := http.DefaultClient.Do(req)
	require.NoError(b, err)
	text, err := io.ReadAll(res.Body)
	took := time.Since(began)
	res.Body.Close()
	require.NoError(b, err)
	require.Contains(b, string(text), `"ok":true`)
	return took
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2].Microseconds())
}

// BenchmarkEmptyRun compares `return 1` with a health check. Each is sent to an
// idle server that has its children waiting. A health check straight after
// another, when no thread has gone to sleep, is timed too.
func BenchmarkEmptyRun(b *testing.B) {
	const spare = 4
	r := newRig(b, Config{Spare: spare})
	idle := func() {
		for time.Sleep(5 * time.Millisecond); r.pool.Spares() < spare; {
			time.Sleep(5 * time.Millisecond)
		}
	}
	var health, hot, run []time.Duration
	for b.Loop() {
		idle()
		health = append(health, r.timed(b, http.MethodGet, "/healthz", ""))
		hot = append(hot, r.timed(b, http.MethodGet, "/healthz", ""))
		idle()
		run = append(run, r.timed(b, http.MethodPost, "/v1/run", `{"script":"return 1"}`))
	}
	b.ReportMetric(median(health), "µs/health")
	b.ReportMetric(median(run), "µs/run")
	b.ReportMetric(median(run)/median(health), "run/health")
	b.ReportMetric(median(run)/median(hot), "run/hot-health")
}

// BenchmarkSustainedRuns sends runs with no pause, so each pays for a child.
func BenchmarkSustainedRuns(b *testing.B) {
	r := newRig(b, Config{Spare: 4})
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			r.timed(b, http.MethodPost, "/v1/run", `{"script":"return 1"}`)
		}
	})
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "runs/s")
}

// BenchmarkThreeDays compares a script that searches three days with one search,
// where every site takes 300 ms.
func BenchmarkThreeDays(b *testing.B) {
	cfg := fixture.SampleConfig()
	cfg.Interceptor = func(ctx context.Context, step *bowmark.Step, next func(context.Context) error) error {
		if step.Provider != "" {
			time.Sleep(300 * time.Millisecond)
		}
		return next(ctx)
	}
	r := newRig(b, Config{Client: newClient(b, cfg), Spare: 4}, everything()...)
	var one, three []time.Duration
	for b.Loop() {
		one = append(one, r.timed(b, http.MethodPost, functionPrefix+"flights.search", `{"from":"SFO","to":"JFK","depart":"2027-03-10"}`))
		began := time.Now()
		require.True(b, r.run(b, `const dates = ["2027-03-10", "2027-03-11", "2027-03-10"];`+cheapestScript).Get("ok").Bool())
		three = append(three, time.Since(began))
	}
	b.ReportMetric(median(three)/median(one), "three/one")
}
