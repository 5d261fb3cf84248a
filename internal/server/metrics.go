package server

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/bowmark/bowmark/internal/core/hosted"
)

// metrics are what one server counts, in a registry of its own. No label's value comes from a caller, so there are few.
type metrics struct {
	registry                        *prometheus.Registry
	requests, refusals, runs, calls *prometheus.CounterVec
	duration                        prometheus.Histogram
}

func newMetrics(s *Server) *metrics {
	registry := prometheus.NewRegistry()
	factory := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	gauge := func(name, help string, value func() int) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	gauge("bowmark_runs_in_progress", "Scripts and single calls in progress.", s.slots.taken)
	gauge("bowmark_sessions_open", "Open sessions.", s.sessions.count)
	gauge("bowmark_script_engines_waiting", "Script engines started ahead.", s.pool.Spares)
	return &metrics{
		registry: registry,
		requests: counter("bowmark_http_requests_total", "HTTP requests, by route.", "route"),
		refusals: counter("bowmark_http_refusals_total", "HTTP requests that did no work, by error code.", "code"),
		runs:     counter("bowmark_runs_total", "Scripts and single calls, by status.", "status"),
		calls:    counter("bowmark_calls_total", "Calls of functions, those that capabilities make included.", "function", "status"),
		duration: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "bowmark_run_duration_seconds", Help: "Time taken by scripts and single calls.",
			Buckets: []float64{0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 90},
		}),
	}
}

func (m *metrics) countRun(run *hosted.Run, took time.Duration) {
	m.runs.WithLabelValues(string(run.Status)).Inc()
	m.duration.Observe(took.Seconds())
	for _, step := range run.Trace {
		m.calls.WithLabelValues(step.Path, step.Status).Inc()
	}
}

func (s *Server) metricsRoute() Route {
	handler := promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{})
	return Route{
		Pattern: "GET /metrics", Name: "metrics", Summary: "Give metrics in Prometheus's text format.",
		Handler: func(w http.ResponseWriter, r *http.Request) error {
			if err := s.checkKey(r); err != nil { // they count every tenant's work
				return err
			}
			handler.ServeHTTP(w, r)
			return nil
		},
	}
}
