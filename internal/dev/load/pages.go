//go:build linux

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/read"
)

const pageBudget = 20 * time.Second

// pages renders 300 pages, 4 at a time, and kills the browser as every 25th is served.
func pages(ctx context.Context, scale float64) (string, error) {
	// The profiles go to a folder of our own, which also marks the processes as ours.
	temp, err := os.MkdirTemp("", "load")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(temp)
	defer os.Setenv("TMPDIR", os.TempDir())
	if err := os.Setenv("TMPDIR", temp); err != nil {
		return "", err
	}

	var served, kills, failed, overrun atomic.Int64
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if served.Add(1)%25 == 0 {
			kills.Add(killBrowser(temp))
		}
		fmt.Fprintf(w,
			`<html><div id="app"></div><script>app.innerHTML = "<p>This is page " + %q + ", drawn by its script.</p>"</script></html>`,
			r.URL.Path[1:])
	}))
	defer site.Close()
	client, err := bowmark.New(bowmark.Config{Reach: reach.Config{AllowPrivate: true, Proxy: "direct"}})
	if err != nil {
		return "", err
	}
	defer client.Close()

	total := int(300 * scale)
	g, ctx := errgroup.WithContext(client.Bind(ctx))
	g.SetLimit(4)
	for n := 0; n < total && ctx.Err() == nil; n++ {
		g.Go(func() error {
			start := time.Now()
			res, err := read.Page(ctx, fmt.Sprint(site.URL, "/", n), &read.Options{Strategy: read.StrategyBrowser, Timeout: pageBudget})
			if time.Since(start) > pageBudget+time.Second {
				overrun.Add(1)
			}
			switch code := bowmark.CodeOf(err); {
			case code == bowmark.CodeUnreachable || code == bowmark.CodeTimeout:
				failed.Add(1)
			case err != nil:
				return fmt.Errorf("page %d: %w", n, err)
			case !strings.Contains(res.Content, fmt.Sprintf("page %d,", n)):
				return fmt.Errorf("page %d was read as %q", n, res.Content)
			}
			return nil
		})
	}
	err = errors.Join(g.Wait(), client.Close())

	eventually(func() bool { return len(processesIn(temp)) == 0 })
	files, _ := filepath.Glob(filepath.Join(temp, "*")) // the pattern is well formed
	processes := processesIn(temp)
	if overrun.Load() > 0 || len(files) > 0 || len(processes) > 0 {
		err = errors.Join(err, fmt.Errorf("reads overran, or these were left: %v %v", files, processes))
	}
	return fmt.Sprintf("%d pages, the browser killed %d times; %d reads failed and said so, the rest are right; "+
		"%d overran; %d processes and %d folders left",
		total, kills.Load(), failed.Load(), overrun.Load(), len(processes), len(files)), err
}

// processesIn lists the processes whose arguments name dir.
func processesIn(dir string) (pids []int) {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline") // the pattern is well formed
	for _, file := range files {
		if args, err := os.ReadFile(file); err == nil && bytes.Contains(args, []byte(dir+"/")) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file))) // the pattern made it a number
			pids = append(pids, pid)
		}
	}
	return pids
}

// killBrowser kills this process's own child that has its profile in dir.
func killBrowser(dir string) (killed int64) {
	for _, pid := range processesIn(dir) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // it may be gone
		if bytes.Contains(status, fmt.Appendf(nil, "\nPPid:\t%d\n", os.Getpid())) && syscall.Kill(pid, syscall.SIGKILL) == nil {
			killed++
		}
	}
	return killed
}
