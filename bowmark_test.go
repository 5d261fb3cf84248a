package bowmark_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
)

type request struct {
	Query   string        `json:"query"`
	Limit   int           `json:"limit,omitempty"`
	Timeout time.Duration `json:"-" wire:"timeoutMs"`
}

type row struct {
	Text string   `json:"text"`
	Tags []string `json:"tags"`
}

type result struct {
	Rows     []row             `json:"rows"`
	Warnings []bowmark.Warning `json:"warnings"`
}

type definition = bowmark.Def[request, result]

// get asks shop.test for the path in the query.
func get(ctx context.Context, call *bowmark.Call, req request) (*result, error) {
	res, err := call.Do(ctx, reach.Request{URL: "https://shop.test/" + req.Query})
	if err != nil {
		return nil, err
	}
	return &result{Rows: []row{{Text: string(res.Body)}}}, nil
}

var shop = bowmark.Define(definition{Path: "providers.shop.get", Run: get})

func newClient(t *testing.T, cfg bowmark.Config, site http.HandlerFunc) *bowmark.Client {
	t.Helper()
	cfg.Reach.Transport, cfg.Reach.NoBrowser = testkit.Transport(site), true
	c, err := bowmark.New(cfg)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, c.Close()) })
	return c
}

func says(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(text)) }
}

func text(ctx context.Context, t *testing.T, query string) string {
	t.Helper()
	res, err := shop.Call(ctx, request{Query: query})
	require.NoError(t, err)
	return res.Rows[0].Text
}

func TestWhereACallGoes(t *testing.T) {
	fallback, bound := newClient(t, bowmark.Config{}, says("default")), newClient(t, bowmark.Config{}, says("bound"))
	bowmark.SetDefault(fallback)
	assert.Equal(t, "default", text(t.Context(), t, ""))
	assert.Equal(t, "bound", text(bound.Bind(t.Context()), t, ""))

	bowmark.SetDefault(nil)
	_, err := shop.Call(t.Context(), request{})
	assert.Equal(t, bowmark.CodeNoClient, bowmark.CodeOf(err))

	tenant, err := bound.Derive(bowmark.Tenant{})
	require.NoError(t, err)
	session := fallback.NewSession()
	require.NoError(t, errors.Join(bound.Close(), session.Close()))
	for _, ctx := range []context.Context{bound.Bind(t.Context()), tenant.Bind(t.Context()), session.Bind(t.Context())} {
		_, err := shop.Call(ctx, request{})
		assert.Equal(t, bowmark.CodeClosed, bowmark.CodeOf(err))
	}
}

func TestASiteCanForbidBrowsers(t *testing.T) {
	honest := bowmark.Define(definition{Path: "providers.honest.get", Unit: bowmark.Unit{MaxRung: reach.RungHTTP}, Run: get})
	var agents []string
	c := newClient(t, bowmark.Config{}, func(w http.ResponseWriter, r *http.Request) {
		agents = append(agents, r.UserAgent())
		w.Header().Set("Cf-Mitigated", "challenge")
		w.WriteHeader(http.StatusForbidden)
	})
	_, err := honest.Call(c.Bind(t.Context()), request{})
	assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err))
	require.Len(t, agents, 1)
	assert.Contains(t, agents[0], "bowmark/1 (+https://")

	_, err = shop.Call(c.Bind(t.Context()), request{})
	assert.Equal(t, bowmark.CodeNoBrowser, bowmark.CodeOf(err), "any other site is worth a browser")
}

func TestAProviderSeesTheUsersContact(t *testing.T) {
	run := func(_ context.Context, call *bowmark.Call, _ request) (*result, error) {
		return &result{Rows: []row{{Text: call.Contact()}}}, nil
	}
	tell := bowmark.Define(definition{Path: "providers.tell.get", Run: run})
	for given, want := range map[string]string{"": "", "ops@example.com" + "\r\n": "ops@example.com"} {
		c := newClient(t, bowmark.Config{Reach: reach.Config{Contact: given}}, says(""))
		res, err := tell.Call(c.Bind(t.Context()), request{})
		require.NoError(t, err)
		assert.Equal(t, want, res.Rows[0].Text)
	}
	_, err := bowmark.New(bowmark.Config{Reach: reach.Config{Contact: "ops@example.com\nX-Other: 1"}})
	assert.ErrorContains(t, err, "Contact")
}

func TestCookiesStayInTheirSession(t *testing.T) {
	c := newClient(t, bowmark.Config{}, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/add" {
			http.SetCookie(w, &http.Cookie{Name: "cart", Value: "1"})
			http.SetCookie(w, &http.Cookie{Name: "cf_clearance", Value: "ok"})
		}
		_, _ = w.Write([]byte(r.Header.Get("Cookie")))
	})
	ctx := c.NewSession().Bind(t.Context())
	text(ctx, t, "add")
	assert.Equal(t, "cart=1; cf_clearance=ok", text(ctx, t, "show"))
	assert.Equal(t, "cf_clearance=ok", text(c.Bind(ctx), t, "show"), "only clearance leaves a session")

	tenant, err := c.Derive(bowmark.Tenant{})
	require.NoError(t, err)
	assert.Empty(t, text(tenant.Bind(ctx), t, "show"))

	cart := bowmark.Define(definition{Path: "providers.shop.cart", Stateful: true, Run: get})
	_, err = cart.Call(c.Bind(ctx), request{})
	assert.Equal(t, bowmark.CodeNoSession, bowmark.CodeOf(err))
}

func TestTraceLogAndInterceptor(t *testing.T) {
	var log bytes.Buffer
	var seen []string
	c := newClient(t, bowmark.Config{
		Logger: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})),
		Interceptor: func(ctx context.Context, step *bowmark.Step, next func(context.Context) error) error {
			seen = append(seen, "> "+step.Path)
			err := next(ctx)
			seen = append(seen, "< "+string(step.Status))
			return err
		},
	}, says("tea"))
	outer := bowmark.Define(definition{Path: "shopping.find",
		Run: func(ctx context.Context, call *bowmark.Call, req request) (*result, error) {
			call.Warn(bowmark.CodeIncomplete, "only %d shop", 1)
			return shop.Call(ctx, req)
		}})

	ctx, trace := bowmark.WithTrace(c.Bind(t.Context()))
	res, err := outer.Call(ctx, request{Query: "private-words"})
	require.NoError(t, err)
	assert.Equal(t, []bowmark.Warning{{Code: bowmark.CodeIncomplete, Message: "only 1 shop"}}, res.Warnings)
	assert.Equal(t, []string{"> shopping.find", "> providers.shop.get", "< ok", "< partial"}, seen)

	steps := trace.Steps()
	require.Len(t, steps, 2)
	steps[0].Duration = 0
	assert.Equal(t, bowmark.Step{
		Path: "providers.shop.get", Parent: "shopping.find", Capability: "shopping", Provider: "shop",
		Status: bowmark.StatusOK, Rung: reach.RungHTTP, Rows: 1, Warnings: []bowmark.Warning{},
	}, steps[0])
	assert.Contains(t, log.String(), "path=providers.shop.get status=ok rung=http rows=1")
	assert.NotContains(t, log.String(), "private-words")
}

func TestEveryFailureIsAnError(t *testing.T) {
	cause := errors.New("disk full")
	for code, run := range map[bowmark.Code]func() (*result, error){
		bowmark.CodeInternal: func() (*result, error) { panic("oops") },
		bowmark.CodeUnknown:  func() (*result, error) { return nil, cause },
		bowmark.CodeCanceled: func() (*result, error) { return nil, context.Canceled },
	} {
		f := bowmark.Define(definition{Path: "providers.mine.get",
			Run: func(context.Context, *bowmark.Call, request) (*result, error) { return run() }})
		_, err := f.Call(newClient(t, bowmark.Config{}, nil).Bind(t.Context()), request{})
		e, ok := errors.AsType[*bowmark.Error](err)
		require.True(t, ok)
		assert.Equal(t, code, e.Code)
		assert.Equal(t, "mine", e.Site)
		assert.Equal(t, code == bowmark.CodeUnknown, errors.Is(err, cause))
	}
}

func TestLibraryCall(t *testing.T) {
	var got request
	find := bowmark.Define(definition{
		Path:    "shopping.find",
		Args:    []bowmark.Arg{{Name: "query", Field: "query"}, {Name: "limit", Field: "limit"}, {Name: "opts", Fields: []string{"timeoutMs"}}},
		Bare:    "rows",
		Example: func(bowmark.Date) request { return request{Query: "tea", Timeout: 2 * time.Second} },
		Run: func(_ context.Context, _ *bowmark.Call, req request) (*result, error) {
			got = req
			return &result{Rows: []row{{Text: "a<b"}}}, nil
		},
	})
	lib, err := bowmark.NewLibrary([]bowmark.Function{find}, []bowmark.Function{shop})
	require.NoError(t, err)
	ctx := newClient(t, bowmark.Config{}, nil).Bind(t.Context())
	call := func(path, args string) (json.RawMessage, error) {
		var list []json.RawMessage
		require.NoError(t, json.Unmarshal([]byte(args), &list))
		return lib.Call(ctx, path, list...)
	}

	for args, want := range map[string]request{
		`["tea", null, {"timeoutMs": 1500, "other": 1}, "extra"]`: {Query: "tea", Timeout: 1500 * time.Millisecond},
		`[{"query": "tea", "limit": 3}]`:                          {Query: "tea", Limit: 3},
		`["tea", 2, {"timeoutMs": 900000}]`:                       {Query: "tea", Limit: 2, Timeout: 55 * time.Second},
	} {
		raw, err := call("shopping.find", args)
		require.NoError(t, err)
		assert.Equal(t, want, got)
		assert.Equal(t, `[{"text":"a<b","tags":[]}]`, string(raw))
	}
	example, err := json.Marshal(find.ExampleArgs("2027-01-01"))
	require.NoError(t, err)
	assert.JSONEq(t, `["tea", null, {"timeoutMs": 2000}]`, string(example))

	_, err = call("shopping.find", `["tea", "many"]`)
	assert.EqualError(t, err, "bad_argument: limit: want a whole number, got string")
	_, err = call("providers.shop.gett", `[]`)
	assert.EqualError(t, err, `unknown_function: there is no function "providers.shop.gett"; the library has providers.shop.get`)
	_, err = call("", `[]`)
	assert.ErrorContains(t, err, "the library has providers, shopping")
	_, err = bowmark.NewLibrary([]bowmark.Function{shop, bowmark.Define(definition{Path: "providers.shop.get", Run: get})})
	assert.ErrorContains(t, err, "two functions")
}
