package server

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/internal/server/catalog"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fixture"
)

func everything() []bowmark.Function { return slices.Concat(capabilities.All(), providers.All()) }

// thin returns a hosted client of r. The address guard is on, and r is on loopback.
func (r rig) thin(tb testing.TB) *bowmark.Client {
	tb.Helper()
	return newClient(tb, bowmark.Config{
		Hosted: &bowmark.Hosted{URL: r.url, Key: testKey}, Now: r.cfg.Client.Now, Reach: reach.Config{NoBrowser: true},
	})
}

// callIn calls fn through client, in a session if asked, and returns its result
// and its warnings.
func callIn(t *testing.T, client *bowmark.Client, inSession bool, fn bowmark.Function, args []json.RawMessage) (string, []bowmark.Warning) {
	t.Helper()
	ctx := client.Bind(t.Context())
	if inSession || fn.Info().Stateful {
		session := client.NewSession()
		defer func() { assert.NoError(t, session.Close()) }()
		ctx = session.Bind(ctx)
	}
	ctx, trace := bowmark.WithTrace(ctx)
	result, err := fn.CallJSON(ctx, args...)
	require.NoError(t, err, "the bundled samples must cover the example")
	steps := trace.Steps()
	own := steps[len(steps)-1]
	require.Nil(t, own.Err, "the bundled samples must cover the example")
	return string(result), append([]bowmark.Warning{}, own.Warnings...)
}

// TestParity calls every function by its definition's example, on the bundled
// samples, by every way that there is. A function joins by being defined.
func TestParity(t *testing.T) {
	t.Parallel()
	local := newClient(t, fixture.SampleConfig())
	r := newRig(t, Config{Client: local, Spare: 2}, everything()...)
	thin, agent := r.thin(t), r.connect(t, "/mcp")
	// What the service does not have, a hosted client asks the sites for itself.
	cfg := fixture.SampleConfig()
	cfg.Hosted, cfg.Reach.Transport = &bowmark.Hosted{URL: r.url, Key: testKey}, serviceOr{cfg.Reach.Transport}
	mixed := newClient(t, cfg)

	for _, entry := range r.Catalog().Entries(local) {
		t.Run(entry.Path, func(t *testing.T) {
			t.Parallel()
			fn, err := r.cfg.Library().Lookup(entry.Path)
			require.NoError(t, err)
			info, args := fn.Info(), fn.ExampleArgs(bowmark.DateOf(local.Now()))
			assert.Contains(t, r.Catalog().Rank(entry.Path), fn)
			if args == nil {
				refusesAlike(t, r, mixed, fn)
				return
			}
			if _, err := fn.CallJSON(local.Bind(t.Context()), args...); info.Unit.Rung == reach.RungBrowser &&
				bowmark.CodeOf(err) == bowmark.CodeNoBrowser {
				// It works only in a page, where its own tests run it on the samples.
				_, err := fn.CallJSON(mixed.Bind(t.Context()), args...)
				assert.Equal(t, bowmark.CodeNoBrowser, bowmark.CodeOf(err))
				return
			}
			want, wantWarnings := callIn(t, local, false, fn, args)
			conforms(t, schema.Result(info), want)

			client := thin
			if !info.Unit.Hosted {
				client = mixed
			}
			for _, inSession := range []bool{false, true} {
				got, warnings := callIn(t, client, inSession, fn, args)
				assert.JSONEq(t, want, got, "thin client; in a session: %t", inSession)
				assert.Equal(t, wantWarnings, warnings)
			}
			overMCP, _ := callTool(t, agent, "run", Object{"script": entry.Next})
			for way, a := range map[string]answer{"script": r.run(t, entry.Next), "MCP": overMCP} {
				assert.JSONEq(t, want, a.Get("result").Raw, "%s: %s", way, a.Get("error"))
				assert.Equal(t, len(wantWarnings) > 0, a.Get("status").Str == "partial", way)
			}
		})
	}
}

// refusesAlike is the test of a function that has no example: called with
// nothing, it must end the same way everywhere.
func refusesAlike(t *testing.T, r rig, hosted *bowmark.Client, fn bowmark.Function) {
	t.Helper()
	code := func(client *bowmark.Client) string {
		session := client.NewSession()
		defer session.Close()
		_, err := fn.CallJSON(session.Bind(t.Context()))
		return string(bowmark.CodeOf(err))
	}
	want := code(r.cfg.Client)
	assert.Equal(t, want, code(hosted))
	assert.Equal(t, want, r.run(t, "await "+schema.Callee(fn.Info().Path)+"()").Get("code").Str)
}

// conforms checks a result against the schema that the library gives for it.
func conforms(t *testing.T, s *schema.Schema, result string) {
	t.Helper()
	resolved, err := s.CloneSchemas().Resolve(nil)
	require.NoError(t, err)
	var value any
	require.NoError(t, json.Unmarshal([]byte(result), &value))
	assert.NoError(t, resolved.Validate(value))
}

// Each function is found by what its own definition says of it.
func TestEveryFunctionIsFound(t *testing.T) {
	t.Parallel()
	lib, err := bowmark.NewLibrary(everything())
	require.NoError(t, err)
	index := catalog.New(lib)
	for _, fn := range lib.Functions() {
		info := fn.Info()
		queries := []string{info.Unit.Title + " " + info.Summary}
		if !strings.HasPrefix(info.Path, "providers.") {
			queries = append(queries, info.Keywords...)
		}
		for _, query := range queries {
			assert.True(t, slices.Contains(index.Rank(query), fn), "%q does not find %s", query, info.Path)
		}
	}
}

func TestCheapestOfSeveralDays(t *testing.T) {
	t.Parallel()
	// No search goes on until all have begun, so they must run in parallel.
	var begun sync.WaitGroup
	begun.Add(3)
	cfg := fixture.SampleConfig()
	cfg.Interceptor = func(ctx context.Context, step *bowmark.Step, next func(context.Context) error) error {
		if step.Parent == "" {
			begun.Done()
			begun.Wait()
		}
		return next(ctx)
	}
	a := newRig(t, Config{Client: newClient(t, cfg)}, everything()...).run(t,
		`const dates = ["2027-03-10", "2027-03-11", "2027-03-10"];`+cheapestScript)

	res, err := flights.Sweep(fixture.Samples(t),
		flights.SweepRequest{Request: flights.Request{From: "SFO", To: "JFK", Depart: "2027-03-10"}, Until: "2027-03-11"})
	require.NoError(t, err)
	a.has(t, map[string]string{"ok": "true", "result.price": res.Cheapest.Price.String()})
}

const cheapestScript = `
const runs = await Promise.all(dates.map((depart) => bowmark.flights.search({from: "SFO", to: "JFK", depart})));
return runs.flatMap((r) => r.flights).filter((f) => f.price != null).sort((a, b) => a.price - b.price)[0];`
