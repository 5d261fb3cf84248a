package durable_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/cmd/server"
	"github.com/bowmark/bowmark/cmd/server/durable"
	"github.com/bowmark/bowmark/internal/dev/storetest"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
	"github.com/bowmark/bowmark/reach/vault"
)

func TestMain(m *testing.M) {
	server.Init()
	os.Exit(m.Run())
}

type note struct {
	Text string `json:"text"`
}

type work = func(ctx context.Context, call *bowmark.Call, req note) (*note, error)

func define(path string, writes bool, run work) bowmark.Function {
	return bowmark.Define(bowmark.Def[note, note]{Path: path, Writes: writes, Run: run})
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return v
}

func Example() {
	// main has called server.Init().
	ctx, dir := context.Background(), must(os.MkdirTemp("", "runs"))
	defer os.RemoveAll(dir)
	greet := bowmark.Define(bowmark.Def[note, note]{
		Path: "office.greet",
		Run: func(_ context.Context, _ *bowmark.Call, req note) (*note, error) {
			return &note{Text: "Hello, " + req.Text}, nil
		},
	})
	client := must(bowmark.New(bowmark.Config{}))
	defer client.Close()
	srv := must(server.New(server.Config{Client: client, Library: must(bowmark.NewLibrary([]bowmark.Function{greet}))}))
	defer srv.Close()

	store := must(durable.Open(ctx, filepath.Join(dir, "runs.db")))
	defer store.Close()
	runs := must(durable.New(ctx, srv, durable.Config{Store: store}))
	defer runs.Close()

	run := must(runs.Start(ctx, durable.Request{Function: "office.greet", Input: json.RawMessage(`{"text": "Lisbon"}`), Key: "greeting-1"}))
	run = must(runs.Wait(ctx, run.ID))
	fmt.Printf("%s %s\n", run.Status, run.Result)
	// Output: succeeded {"text":"Hello, Lisbon"}
}

// backend is one replica. A tenant's key is its ID.
type backend struct {
	*durable.Runs
	root *bowmark.Client
	url  string

	mu      sync.Mutex
	tenants map[string]*bowmark.Client
}

func newBackend(t *testing.T, location string, functions ...bowmark.Function) *backend {
	t.Helper()
	closing := func(closer interface{ Close() error }, err error) {
		t.Helper()
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, closer.Close()) })
	}
	store, err := durable.Open(t.Context(), location)
	closing(store, err)
	b := &backend{tenants: map[string]*bowmark.Client{}}
	b.root, err = bowmark.New(bowmark.Config{
		Cache: store.Cache(), CacheTTL: time.Hour,
		Reach: reach.Config{AllowPrivate: true, NoBrowser: true, Proxy: "direct", PaceStore: store.Pace(nil)},
	})
	closing(b.root, err)
	srv, err := server.New(server.Config{
		Client: b.root, Library: must(bowmark.NewLibrary(functions)),
		Tenants: &server.Tenants{Authenticate: func(r *http.Request) (*bowmark.Client, error) {
			return b.tenant(r.Context(), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
		}},
	})
	closing(srv, err)
	b.Runs, err = durable.New(t.Context(), srv, durable.Config{Store: store, Tenant: b.tenant, Keep: 100 * 365 * 24 * time.Hour})
	closing(b.Runs, err)
	web := httptest.NewServer(srv)
	t.Cleanup(web.Close)
	b.url = web.URL
	return b
}

func (b *backend) tenant(_ context.Context, id string) (_ *bowmark.Client, err error) {
	if id == "gone" {
		return nil, errors.New("no such account")
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tenants[id] == nil {
		b.tenants[id], err = b.root.Derive(bowmark.Tenant{ID: id, Secrets: vault.Memory()})
	}
	return b.tenants[id], err
}

func (b *backend) as(t *testing.T, id string) context.Context {
	return must(b.tenant(t.Context(), id)).Bind(t.Context())
}

// finish starts a run and waits for it.
func (b *backend) finish(ctx context.Context, function, text, key string) *durable.Run {
	run := must(b.Start(ctx, durable.Request{Function: function, Input: must(json.Marshal(note{Text: text})), Key: key}))
	return must(b.Wait(ctx, run.ID))
}

var whoami = define("office.whoami", false, func(ctx context.Context, _ *bowmark.Call, req note) (*note, error) {
	return &note{Text: bowmark.Bound(ctx).TenantID() + ": " + req.Text}, nil
})

func TestOnEachStore(t *testing.T) {
	storetest.Both(t, map[string]func(*testing.T, string){"a run is its tenant's": testARunIsItsTenants, "fifty tenants": testFiftyTenants})
}

func testARunIsItsTenants(t *testing.T, location string) {
	b := newBackend(t, location, whoami)
	acme, other := b.as(t, "acme/é"), b.as(t, "acme")
	run := b.finish(acme, "office.whoami", "hello", "key")
	require.NoError(t, run.Err)
	assert.JSONEq(t, `{"text": "acme/é: hello"}`, string(run.Result))
	assert.Equal(t, run.ID, b.finish(acme, "office.whoami", "hello", "key").ID)

	for _, stranger := range []context.Context{other, t.Context()} {
		_, getErr := b.Get(stranger, run.ID)
		_, cancelErr := b.Cancel(stranger, run.ID)
		_, resumeErr := b.Resume(stranger, run.ID, nil)
		for _, err := range []error{getErr, cancelErr, resumeErr} {
			assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
		}
		own := b.finish(stranger, "office.whoami", "another request", "key")
		listed := must(b.List(stranger, durable.Succeeded, 0))
		require.Len(t, listed, 1)
		assert.Equal(t, own.ID, listed[0].ID)
	}
	assert.EqualValues(t, 1, b.ask(t, "acme", "GET /v1/usage", "").Get("total").Int())

	_, err := b.Start(must(b.root.Derive(bowmark.Tenant{})).Bind(t.Context()), durable.Request{Function: "office.whoami"})
	assert.ErrorContains(t, err, "Tenant.ID")
	_, err = b.Start(acme, durable.Request{Function: "office.whoami", Input: json.RawMessage(`["hello"]`)})
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))

	gone := b.finish(must(b.root.Derive(bowmark.Tenant{ID: "gone"})).Bind(t.Context()), "office.whoami", "hello", "")
	assert.Equal(t, bowmark.CodeNoClient, bowmark.CodeOf(gone.Err), "it must not run as the server")
}

func TestAFunctionMayWriteByItsOwnMeans(t *testing.T) {
	t.Parallel()
	b := newBackend(t, filepath.Join(t.TempDir(), "runs.db"),
		define("office.book", true, func(_ context.Context, _ *bowmark.Call, req note) (*note, error) {
			if req.Text != "" {
				return nil, fault.New(fault.Code(req.Text), "as asked")
			}
			return &note{Text: "booked"}, nil
		}))
	for failure, want := range map[string]struct {
		status  durable.Status
		receipt string
	}{
		"":             {durable.Succeeded, "dispatched"},
		"bad_argument": {durable.Failed, "unstarted"},
		"timeout":      {durable.OutcomeUnknown, "uncertain"},
	} {
		run := b.finish(t.Context(), "office.book", failure, "")
		assert.Equal(t, want.status, run.Status, failure)
		assert.Equal(t, "office.book", gjson.GetBytes(run.JSON, "receipt."+want.receipt+".0.function").Str, "%s", run.JSON)
	}
}

const hoursRecipe = `{version: 2, name: hours, site: "%[1]s", mode: compiled, result: {kind: rows, json: $}, steps: [
  {method: GET, origin: "%[1]s", path: /branches, check: {status: [200]},
    choose: {name: branch, options: "$[*]", label: {json: $.town}, take: {id: {json: $.id}}}},
  {method: GET, origin: "%[1]s", path: /hours, query: {$form: {id: "${id}"}}, check: {status: [200]}}]}`

func TestAWaitingRunIsKeptInItsTenantsSecretsUntilItEnds(t *testing.T) {
	t.Parallel()
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Path == "/branches" {
			fmt.Fprint(w, `[{"id": "b1", "town": "Porto"}, {"id": "b2", "town": "Faro"}]`)
		} else {
			fmt.Fprintf(w, `[{"branch": %q}]`, r.FormValue("id"))
		}
	}))
	defer shop.Close()
	site := learned.MustParse(fmt.Appendf(nil, hoursRecipe, shop.URL)).In(t.TempDir())
	b := newBackend(t, filepath.Join(t.TempDir(), "runs.db"), site.Function())
	acme := b.as(t, "acme")
	ask := func() string {
		run := must(b.Wait(acme, must(b.Start(acme, durable.Request{Function: "learned.hours"})).ID))
		require.Equal(t, durable.InputRequired, run.Status, "%s", run.JSON)
		return run.ID
	}
	kept := func() []string { return must(bowmark.Bound(acme).Secrets().Keys(t.Context(), "waiting/")) }

	resumed, cancelled := ask(), ask()
	assert.Len(t, kept(), 2)
	must(b.Resume(acme, resumed, json.RawMessage(`{"branch": "Faro"}`)))
	assert.Equal(t, "b2", gjson.GetBytes(must(b.Wait(acme, resumed)).Result, "rows.0.branch").Str)
	must(b.Cancel(acme, cancelled))
	require.NoError(t, b.Close()) // waits for the worker, which tidies up after it has stored the result
	assert.Empty(t, kept())
}

// testdata/v2.db is a store of schema 2, copied while a tenant had one read and one write of its own under way. It must
// never be made again.
func TestAStoreOfVersion2Opens(t *testing.T) {
	t.Parallel()
	location := filepath.Join(t.TempDir(), "v2.db")
	require.NoError(t, os.WriteFile(location, must(os.ReadFile("testdata/v2.db")), 0o600))
	b := newBackend(t, location, whoami, define("office.book", true, func(context.Context, *bowmark.Call, note) (*note, error) {
		t.Error("the write was made again")
		return new(note), nil
	}))
	acme := b.as(t, "acme")
	assert.JSONEq(t, `{"text": "before"}`, string(b.finish(acme, "office.whoami", "before", "done").Result))
	assert.JSONEq(t, `{"text": "acme: during"}`, string(b.finish(acme, "office.whoami", "during", "read").Result))
	assert.Equal(t, durable.OutcomeUnknown, b.finish(acme, "office.book", "during", "write").Status)
	assert.EqualValues(t, 2, b.ask(t, "acme", "GET /v1/usage", "").Get("total").Int())
	assert.Empty(t, must(b.List(t.Context(), "", 0)))
}

func (b *backend) ask(t *testing.T, tenant, request, body string) gjson.Result {
	t.Helper()
	method, path, _ := strings.Cut(request, " ")
	req := must(http.NewRequestWithContext(t.Context(), method, b.url+path, strings.NewReader(body)))
	req.Header.Set("Authorization", "Bearer "+tenant)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	res, err := http.DefaultClient.Do(req)
	if !assert.NoError(t, err) {
		return gjson.Result{}
	}
	defer res.Body.Close()
	return gjson.ParseBytes(must(io.ReadAll(res.Body)))
}
