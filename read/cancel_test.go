//go:build unix

package read_test

import (
	"context"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bowmark/bowmark/read"
)

// moment is a time on the clock, and the processor time that the process had used by then.
type moment struct {
	clock time.Time
	cpu   time.Duration
}

func now() moment {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
	return moment{time.Now(), time.Duration(usage.Utime.Nano() + usage.Stime.Nano())}
}

// BenchmarkCancel reports the longest that a read of 9.5 MB goes on after it is
// cancelled, at eight points of its course. On a busy machine, see the processor time.
func BenchmarkCancel(b *testing.B) {
	for _, s := range []shape{
		plainTable,
		{"article", "<article>", "<h2>Part #</h2><p>" + strings.Repeat(sentence, 3) + "<a href=/x>More</a>"},
		{"list", "<ul>", "<li>An item of a very long list, with <a href=/#>a link</a> in it"},
	} {
		b.Run(s.name, func(b *testing.B) {
			const points = 8
			body, start := s.page(9_500_000), time.Now()
			mustConvert(b, body, read.Options{})
			whole := time.Since(start)
			var clock, cpu time.Duration
			for b.Loop() {
				for point := range time.Duration(points) {
					ctx, cancel := context.WithCancel(b.Context())
					cancelled := make(chan moment, 1)
					time.AfterFunc(whole*point/points, func() {
						cancel()
						cancelled <- now()
					})
					_, _ = read.Bytes(ctx, body, "text/html; charset=utf-8", "", nil)
					returned, at := now(), <-cancelled
					clock, cpu = max(clock, returned.clock.Sub(at.clock)), max(cpu, returned.cpu-at.cpu)
				}
			}
			b.ReportMetric(float64(clock.Milliseconds()), "ms-after")
			b.ReportMetric(float64(cpu.Milliseconds()), "cpu-ms-after")
		})
	}
}
