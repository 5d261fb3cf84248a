package learned_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/providers/learned"
)

func median[T float64 | time.Duration](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}

// BenchmarkReplayAgainstBrowser does each task that needs no sign-in both ways,
// in turn, and reports how many times faster the replay is.
func BenchmarkReplayAgainstBrowser(b *testing.B) {
	a := startApps(b)
	shown := map[string]string{"P1": "form[name=checkForm]", "P2": "table.viewTable", "P3": "form[name=checkForm]"}
	browserCtx, httpCtx := a.recorder.Bind(b.Context()), offlineBrowser(b)
	names := []string{"D1", "P1", "P2", "P3", "M1", "M2", "M3"}
	sites, browsed, replayed := map[string]*learned.Site{}, map[string][]time.Duration{}, map[string][]time.Duration{}
	for _, name := range names {
		sites[name], _ = a.learn(b, name)
	}
	for b.Loop() {
		for _, name := range names {
			task := a.tasks()[name]
			steps, req := task.steps(task.recorded[0]), learned.Request{}
			if shown[name] != "" {
				steps = append(steps, wait(shown[name]))
			}
			bounded, cancel := context.WithTimeout(browserCtx, 30*time.Second)
			took, err := learned.TimeInBrowser(bounded, steps)
			cancel()
			require.NoError(b, err, name)
			browsed[name] = append(browsed[name], took)

			for key, value := range task.recorded[0] {
				req[key] = value
			}
			for range 3 {
				start := time.Now()
				_, err = sites[name].Call(httpCtx, req)
				replayed[name] = append(replayed[name], time.Since(start))
				require.NoError(b, err, name)
			}
		}
	}
	var ratios []float64
	for _, name := range names {
		ratio := float64(median(browsed[name])) / float64(median(replayed[name]))
		ratios = append(ratios, ratio)
		b.Logf("%s: browser %v, replay %v, %.0f times", name, median(browsed[name]).Round(time.Millisecond),
			median(replayed[name]).Round(100*time.Microsecond), ratio)
	}
	b.ReportMetric(median(ratios), "times-faster")
}
