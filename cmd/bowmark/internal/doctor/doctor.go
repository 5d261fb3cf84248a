// Package doctor checks the browser, and providers against their real sites.
package doctor

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// concurrency is how many sites are asked at once.
const concurrency = 6

// Status is the verdict of a check.
type Status string

// The verdicts.
const (
	OK      Status = "ok"
	Warned  Status = "warned" // it answered, but with warnings or no rows
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Check is the outcome for the browser or for one provider.
type Check struct {
	Name   string     `json:"name"`
	Path   string     `json:"path,omitempty"`
	Status Status     `json:"status"`
	Rung   string     `json:"rung"`
	Rows   int        `json:"rows"`
	Ms     int64      `json:"ms"`
	Code   fault.Code `json:"code,omitempty"`
	Fault  string     `json:"fault,omitempty"`
}

func (c *Check) fail(err error) {
	e := fault.From(err)
	c.Status, c.Code, c.Fault = Failed, e.Code, string(e.Code)+": "+e.Message
}

// Report is the outcome of all the checks.
type Report struct {
	Browser   Check   `json:"browser"`
	Providers []Check `json:"providers"`
}

// Failed counts the providers that failed. Most work without a browser, so its
// own failure is not counted.
func (r Report) Failed() (n int) {
	for _, c := range r.Providers {
		if c.Status == Failed {
			n++
		}
	}
	return n
}

// Probe is a provider and the function that checks it, which is nil if it has
// no example that only reads.
type Probe struct {
	Name string
	fn   bowmark.Function
}

// Choose returns a probe for each of the named providers, or with no names for
// all. A provider is checked by the first of its functions that can be.
func Choose(functions []bowmark.Function, names []string) ([]Probe, error) {
	var probes []Probe
	var known []string
	for _, fn := range functions {
		info := fn.Info()
		name := strings.Split(info.Path, ".")[1]
		i := slices.Index(known, name)
		if i < 0 {
			i, known, probes = len(known), append(known, name), append(probes, Probe{Name: name})
		}
		if probes[i].fn == nil && !info.Writes && !info.Stateful && fn.ExampleArgs(bowmark.DateOf(time.Now())) != nil {
			probes[i].fn = fn
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fault.New(fault.BadArgument, "there is no provider %q; there are %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(probes, func(p Probe) bool { return len(names) > 0 && !slices.Contains(names, p.Name) }), nil
}

// Providers runs each probe's example through the client of ctx.
func Providers(ctx context.Context, probes []Probe, timeout time.Duration) ([]Check, error) {
	client, err := bowmark.ClientFrom(ctx)
	if err != nil {
		return nil, err
	}
	checks := make([]Check, len(probes))
	var g errgroup.Group
	g.SetLimit(concurrency)
	for i, p := range probes {
		g.Go(func() error {
			checks[i] = p.check(ctx, bowmark.DateOf(client.Now()), timeout)
			return ctx.Err()
		})
	}
	return checks, g.Wait()
}

func (p Probe) check(ctx context.Context, today bowmark.Date, timeout time.Duration) Check {
	if p.fn == nil {
		return Check{Name: p.Name, Status: Skipped, Fault: "it has no example that only reads"}
	}
	// A provider of servers that users run has no real one to name in its example.
	if slices.ContainsFunc(p.fn.ExampleArgs(today), func(arg json.RawMessage) bool { return strings.Contains(string(arg), ".example.org") }) {
		return Check{Name: p.Name, Status: Skipped, Fault: "it needs the address of a server of your own"}
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	ctx, trace := bowmark.WithTrace(ctx)
	_, err := p.fn.CallJSON(ctx, p.fn.ExampleArgs(today)...)

	var own bowmark.Step
	if steps := trace.Steps(); len(steps) > 0 {
		own = steps[len(steps)-1]
	}
	c := Check{Name: p.Name, Path: p.fn.Info().Path, Status: OK, Rung: own.Rung.String(), Rows: own.Rows, Ms: own.Duration.Milliseconds()}
	switch {
	case err != nil:
		c.fail(err)
	case own.Err != nil:
		c.fail(own.Err)
	case len(own.Warnings) > 0:
		c.Status, c.Code, c.Fault = Warned, own.Warnings[0].Code, own.Warnings[0].Message
	case own.Rows == 0:
		c.Status, c.Fault = Warned, "no rows for a query that should have some"
	}
	return c
}

// Browser renders a page that needs its script, with the browser of cfg. The
// page comes from memory, so this tells nothing of the network.
func Browser(ctx context.Context, cfg reach.Config, timeout time.Duration) Check {
	c := Check{Name: "browser", Status: OK, Rung: reach.RungBrowser.String()}
	if cfg.NoBrowser {
		return Check{Name: c.Name, Status: Skipped, Fault: "it is not used with these settings"}
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	began := time.Now()
	if err := render(ctx, cfg.Browser); err != nil {
		c.fail(err)
	}
	c.Ms = time.Since(began).Milliseconds()
	return c
}

func render(ctx context.Context, browser reach.BrowserConfig) error {
	client, err := reach.New(reach.Config{Browser: browser, Transport: testPage{}})
	if err != nil {
		return err
	}
	defer client.Close()
	_, err = client.NewVisit().Render(ctx, reach.Page{
		URL:   "https://doctor.test/",
		Ready: func(dom *reach.Response) bool { return strings.Contains(string(dom.Body), "answer 42") },
	})
	return err
}

// testPage answers every request with a page whose text only a script can make.
type testPage struct{}

func (testPage) RoundTrip(r *http.Request) (*http.Response, error) {
	const html = `<!doctype html><title>Check</title><body><script>document.body.append("answer " + 6 * 7)</script>`
	return &http.Response{
		StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"text/html"}},
		Body: io.NopCloser(strings.NewReader(html)), Request: r,
	}, nil
}
