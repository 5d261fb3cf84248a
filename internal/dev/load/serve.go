//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities"
	"github.com/bowmark/bowmark/cmd/server"
	"github.com/bowmark/bowmark/reach/fixture"
)

const (
	serveLimit = 16
	serveKey   = "bmk_load"
)

// serve has ten times as many callers as the server admits make 2,000 runs.
// A caller that is refused tries again.
func serve(ctx context.Context, scale float64) (string, error) {
	var executed, refused atomic.Int64
	cfg := fixture.SampleConfig()
	cfg.Interceptor = func(ctx context.Context, step *bowmark.Step, next func(context.Context) error) error {
		if step.Path == "flights.search" {
			executed.Add(1)
		}
		return next(ctx)
	}
	client, err := bowmark.New(cfg)
	if err != nil {
		return "", err
	}
	defer client.Close()
	lib, err := bowmark.NewLibrary(capabilities.All())
	if err != nil {
		return "", err
	}
	srv, err := server.New(server.Config{Client: client, Library: lib, Key: serveKey, MaxConcurrent: serveLimit})
	if err != nil {
		return "", err
	}
	defer srv.Close()
	site := httptest.NewServer(srv)
	defer site.Close()
	site.Client().Transport.(*http.Transport).MaxIdleConnsPerHost = 10 * serveLimit

	total := int64(2000 * scale)
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(10 * serveLimit)
	for n := int64(0); n < total && ctx.Err() == nil; n++ {
		g.Go(func() error {
			for {
				if admitted, err := runScript(ctx, site, n); admitted || err != nil {
					return err
				}
				refused.Add(1)
				time.Sleep(200 * time.Millisecond)
			}
		})
	}
	err = g.Wait()
	if err == nil && (executed.Load() != total || refused.Load() == 0) {
		err = fmt.Errorf("%d runs were executed for %d answers, with %d refusals", executed.Load(), total, refused.Load())
	}
	return fmt.Sprintf("%d runs by %d callers with a limit of %d, each executed once and answered rightly; "+
		"%d refusals, each a 429 with a code and Retry-After",
		total, 10*serveLimit, serveLimit, refused.Load()), err
}

func runScript(ctx context.Context, site *httptest.Server, n int64) (admitted bool, err error) {
	body := fmt.Sprintf(`{"script": "const r = await bowmark.flights.search({from: 'SFO', to: 'JFK', depart: '2027-03-10'}); `+
		`return r.flights.length && %d"}`, n+1)
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, site.URL+"/v1/run", strings.NewReader(body))
	if err != nil {
		return false, err
	}
	req.Header.Set("Authorization", "Bearer "+serveKey)
	res, err := site.Client().Do(req)
	if err != nil {
		return false, err
	}
	defer res.Body.Close()
	var envelope struct {
		Status, Code, Error string
		Result              int64
	}
	switch err := json.NewDecoder(res.Body).Decode(&envelope); {
	case err != nil:
		return false, fmt.Errorf("run %d: HTTP %d: %w", n, res.StatusCode, err)
	case res.StatusCode == http.StatusTooManyRequests && envelope.Code != "" && res.Header.Get("Retry-After") != "":
		return false, nil
	case envelope.Status != "ok" || envelope.Result != n+1:
		return false, fmt.Errorf("run %d: HTTP %d: %+v", n, res.StatusCode, envelope)
	}
	return true, nil
}
