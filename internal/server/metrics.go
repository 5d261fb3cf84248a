package server

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/reach/fault"
)

// durationBounds are the upper bounds of the histogram of runs, in seconds.
var durationBounds = [...]float64{0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 90}

// counter counts by labels, written as Prometheus has them. No label's value
// comes from a caller, so there are few.
type counter map[string]int

// metrics are what the server counts, in Prometheus's text format.
type metrics struct {
	mu                              sync.Mutex
	requests, refusals, runs, calls counter
	within                          [len(durationBounds)]int
	finished                        int
	seconds                         float64
}

func newMetrics() *metrics {
	return &metrics{requests: counter{}, refusals: counter{}, runs: counter{}, calls: counter{}}
}

func (m *metrics) request(route string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests["route="+strconv.Quote(route)]++
}

func (m *metrics) refusal(code fault.Code) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.refusals[fmt.Sprintf("code=%q", code)]++
}

func (m *metrics) run(run *hosted.Run, took time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.runs[fmt.Sprintf("status=%q", run.Status)]++
	for _, step := range run.Trace {
		m.calls[fmt.Sprintf("function=%q,status=%q", step.Path, step.Status)]++
	}
	m.finished, m.seconds = m.finished+1, m.seconds+took.Seconds()
	for i, bound := range durationBounds {
		if took.Seconds() <= bound {
			m.within[i]++
		}
	}
}

func family(b *strings.Builder, name, kind, help string) {
	fmt.Fprintf(b, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, kind)
}

func (c counter) write(b *strings.Builder, name, help string) {
	family(b, name, "counter", help)
	for _, labels := range slices.Sorted(maps.Keys(c)) {
		fmt.Fprintf(b, "%s{%s} %d\n", name, labels, c[labels])
	}
}

func gauge(b *strings.Builder, name, help string, value int) {
	family(b, name, "gauge", help)
	fmt.Fprintf(b, "%s %d\n", name, value)
}

func (m *metrics) write(b *strings.Builder) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests.write(b, "bowmark_http_requests_total", "HTTP requests, by route.")
	m.refusals.write(b, "bowmark_http_refusals_total", "HTTP requests that did no work, by error code.")
	m.runs.write(b, "bowmark_runs_total", "Scripts and single calls, by status.")
	m.calls.write(b, "bowmark_calls_total", "Calls of functions, those that capabilities make included.")

	const name = "bowmark_run_duration_seconds"
	family(b, name, "histogram", "Time taken by scripts and single calls.")
	for i, bound := range durationBounds {
		fmt.Fprintf(b, "%s_bucket{le=\"%g\"} %d\n", name, bound, m.within[i])
	}
	fmt.Fprintf(b, "%[1]s_bucket{le=\"+Inf\"} %[2]d\n%[1]s_sum %[3]g\n%[1]s_count %[2]d\n", name, m.finished, m.seconds)
}

func (s *Server) metricsRoute() Route {
	return Route{
		Pattern: "GET /metrics", Name: "metrics", Summary: "Give metrics in Prometheus's text format.",
		Handler: func(w http.ResponseWriter, _ *http.Request) error {
			var b strings.Builder
			s.metrics.write(&b)
			gauge(&b, "bowmark_runs_in_progress", "Scripts and single calls in progress.", len(s.slots))
			gauge(&b, "bowmark_sessions_open", "Open sessions.", len(s.sessions.ids()))
			gauge(&b, "bowmark_script_engines_waiting", "Script engines started ahead.", s.pool.Spares())
			w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
			_, _ = w.Write([]byte(b.String())) // the caller has gone
			return nil
		},
	}
}
