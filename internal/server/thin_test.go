package server

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/recording/vcr"
	"github.com/bowmark/bowmark/internal/server/sandbox"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach/fault"
	"github.com/bowmark/bowmark/reach/fixture"
	"github.com/bowmark/bowmark/read"
)

// serviceOr sends the service's requests to it, and the rest to a fake.
type serviceOr struct{ sites http.RoundTripper }

func (s serviceOr) RoundTrip(r *http.Request) (*http.Response, error) {
	if network := hosted.Network(r); network != nil {
		return network.RoundTrip(r)
	}
	return s.sites.RoundTrip(r)
}

func TestThinClientMatchesInProcess(t *testing.T) {
	t.Parallel()
	r := newRig(t, Config{}, find)
	local, thin := r.cfg.Client.Bind(t.Context()), r.thin(t).Bind(t.Context())
	for _, name := range []string{"pot", "thin", "", "members", "\"));throw 1//\\ \u2028 `${x}` </script> \x00 😀"} {
		want, wantErr := find.Call(local, item{name})
		got, err := find.Call(thin, item{name})
		assert.Equal(t, want, got)
		assert.Equal(t, hosted.DetailOf(fault.From(wantErr)), hosted.DetailOf(fault.From(err)))
	}
}

func TestThinClientSessionsAndRawCalls(t *testing.T) {
	t.Parallel()
	r := newRig(t, Config{}, find, cart)
	client := r.thin(t)
	session := client.NewSession()
	assert.Zero(t, r.sessions.count(), "it opens lazily")
	ctx := session.Bind(t.Context())
	_, err := cart.Call(ctx, item{"a"})
	require.NoError(t, err)
	held, err := bowmark.CallHosted[items](ctx, "providers.shop.add", "b")
	require.NoError(t, err)
	assert.Equal(t, "ab", held.Items[0].Name)
	require.NoError(t, session.Close())
	assert.Zero(t, r.sessions.count())

	run, err := client.Run(t.Context(), `log("a"); await bowmark.providers.shop.find("thin"); return 1`)
	require.NoError(t, err)
	assert.Equal(t, bowmark.StatusPartial, run.Status)
	assert.Contains(t, run.Incomplete, "one page of two")
	run, err = client.Run(t.Context(), `log("a"); null.x`)
	assert.Equal(t, bowmark.CodeScriptError, bowmark.CodeOf(err))
	assert.Equal(t, []string{"a"}, run.Logs)

	text, err := client.QueryLibrary(t.Context(), "teapot")
	require.NoError(t, err)
	assert.Contains(t, text, "providers.shop.find")

	stranger, err := client.Derive(bowmark.Tenant{HostedKey: "bmk_other"})
	require.NoError(t, err)
	_, err = find.Call(stranger.Bind(t.Context()), item{"pot"})
	assert.Equal(t, bowmark.CodeBadKey, bowmark.CodeOf(err))
}

func TestThinClientAtTheTimeLimit(t *testing.T) {
	t.Parallel()
	look, write := newGate("slow.read", false), newGate("slow.write", true)
	ctx := newRig(t, Config{Limits: sandbox.Limits{Time: 200 * time.Millisecond}}, look, write).thin(t).Bind(t.Context())
	_, err := look.CallJSON(ctx)
	assert.Equal(t, bowmark.CodeTimeout, bowmark.CodeOf(err))
	_, err = write.CallJSON(ctx)
	assert.Equal(t, bowmark.CodeOutcomeUnknown, bowmark.CodeOf(err))
}

func TestThinFlights(t *testing.T) {
	t.Parallel()
	r := newRig(t, Config{Client: newClient(t, fixture.SampleConfig())}, everything()...)
	ctx, trace := bowmark.WithTrace(r.thin(t).Bind(t.Context()))
	req := flights.Request{From: "SFO", To: "JFK", Depart: "2027-03-10", Sites: []string{"kiwi"}}
	yields := 0
	for res, err := range flights.Stream(ctx, req) {
		require.NoError(t, err)
		assert.NotEmpty(t, res.Flights)
		assert.Empty(t, res.Warnings, "our server applies sites")
		yields++
	}
	assert.Equal(t, 1, yields)
	steps := trace.Steps()
	require.Len(t, steps, 2)
	assert.Equal(t, []string{"providers.kiwi.search", "flights.search"}, []string{steps[0].Path, steps[0].Parent})

	req.Sources = []flights.Source{{Name: "mine", Ask: askNothing}}
	_, err := flights.Search(ctx, req)
	assert.Equal(t, bowmark.CodeUnsupported, bowmark.CodeOf(err))
}

func TestThinRead(t *testing.T) {
	t.Parallel()
	r := newRig(t, Config{Client: newClient(t, fixture.SampleConfig())}, everything()...)
	const missing = "https://example.com/missing"
	want, wantErr := read.Page(r.cfg.Client.Bind(t.Context()), missing, nil)
	require.Error(t, wantErr)
	got, err := read.Page(r.thin(t).Bind(t.Context()), missing, nil)
	assert.Equal(t, hosted.DetailOf(fault.From(wantErr)), hosted.DetailOf(fault.From(err)))
	assert.Equal(t, want.Error, got.Error, "the result comes with its error")
}

func askNothing(context.Context, flight.Query) (*flight.Result, error) {
	return new(flight.Result), nil
}

func TestThinClientIsRecordedWithoutItsKey(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "hosted.har")
	service := &bowmark.Hosted{URL: newRig(t, Config{}, find).url, Key: testKey}
	cfg := bowmark.Config{Hosted: service}
	recorder, err := vcr.Record(&cfg.Reach)
	require.NoError(t, err)
	want, err := find.Call(newClient(t, cfg).Bind(t.Context()), item{"pot"})
	require.NoError(t, err)
	require.NoError(t, recorder.Save(path))
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.NotContains(t, string(saved), testKey)

	got, err := find.Call(fixture.Context(t, path, fixture.Configure(func(c *bowmark.Config) { c.Hosted = service })), item{"pot"})
	require.NoError(t, err)
	assert.Equal(t, want, got)
}
