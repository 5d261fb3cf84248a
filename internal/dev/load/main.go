//go:build linux

// Command load puts bowmark under load and faults, on loopback only, and exits
// with 1 if a requirement is not met. It stops by itself.
//
//	go run ./internal/dev/load [-scale 0.1] [searches] [pages] [serve]
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/bowmark/bowmark/cmd/server"
)

// trial runs at a share of its full size, and returns what it measured.
type trial func(ctx context.Context, scale float64) (report string, err error)

func main() {
	server.Init()
	scale := flag.Float64("scale", 1, "the share of the full counts to run")
	flag.Parse()
	trials := map[string]trial{"searches": searches, "pages": pages, "serve": serve}
	names := flag.Args()
	if len(names) == 0 {
		names = []string{"searches", "pages", "serve"}
	}
	failed := false
	for _, name := range names {
		run, ok := trials[name]
		if !ok || *scale <= 0 || *scale > 1 {
			fmt.Fprintln(os.Stderr, "usage: load [-scale 0..1] [searches] [pages] [serve]")
			os.Exit(64)
		}
		ctx, cancel := context.WithTimeout(context.Background(), 15*time.Minute)
		start := time.Now()
		report, err := run(ctx, *scale)
		cancel()
		fmt.Printf("%s (%s): %s\n", name, time.Since(start).Round(time.Second), report)
		if err != nil {
			fmt.Println("FAILED:", err)
			failed = true
		}
	}
	if failed {
		os.Exit(1)
	}
}

// holdings are what a leak would add to.
type holdings struct{ goroutines, descriptors int }

func held() holdings {
	fds, _ := os.ReadDir("/proc/self/fd") // without /proc, both readings are 0
	return holdings{runtime.NumGoroutine(), len(fds)}
}

// backTo waits a little for the holdings to fall to what they were.
func backTo(before holdings) (now holdings, err error) {
	if !eventually(func() bool {
		now = held()
		return now.goroutines <= before.goroutines && now.descriptors <= before.descriptors
	}) {
		err = fmt.Errorf("it held %+v before and %+v after", before, now)
	}
	return now, err
}

func eventually(done func() bool) bool {
	for end := time.Now().Add(10 * time.Second); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(end) {
			return false
		}
	}
	return true
}

func liveHeap() float64 {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc) / (1 << 20)
}
