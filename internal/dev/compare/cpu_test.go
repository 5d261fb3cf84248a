//go:build unix

package main

import (
	"bytes"
	"runtime"
	"syscall"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/dev/readscore"
)

// BenchmarkCPU reports the processor time of each reader, garbage collection
// included, as a multiple of a bare html.Parse of the same pages.
func BenchmarkCPU(b *testing.B) {
	for _, s := range readscore.Sets {
		b.Run(s.Name, func(b *testing.B) {
			samples, err := s.Load(*corpus)
			if err != nil {
				b.Fatal(err)
			}
			var parse, ours, theirs time.Duration
			for b.Loop() {
				parse += spend(b, samples, bareParse)
				ours += spend(b, samples, bowmarkMarkdown)
				theirs += spend(b, samples, readabilityText)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(parse.Seconds()*1000/float64(b.N*len(samples)), "parse-ms/page")
			b.ReportMetric(float64(ours)/float64(parse), "bowmark/parse")
			b.ReportMetric(float64(theirs)/float64(parse), "readability/parse")
		})
	}
}

func bareParse(s readscore.Sample) (string, error) {
	_, err := html.Parse(bytes.NewReader(s.HTML))
	return "", err
}

func spend(b *testing.B, samples []readscore.Sample, read func(readscore.Sample) (string, error)) time.Duration {
	runtime.GC()
	start := cpuTime(b)
	for _, s := range samples {
		if _, err := read(s); err != nil {
			b.Fatalf("%s: %v", s.ID, err)
		}
	}
	return cpuTime(b) - start
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
