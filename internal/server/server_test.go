package server

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/access"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/server/reports"
	"github.com/bowmark/bowmark/internal/server/sandbox"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

const testKey = "bmk_key-of-the-tests"

func TestMain(m *testing.M) {
	sandbox.Main()
	os.Exit(m.Run())
}

// rig is a server on loopback.
type rig struct {
	*Server
	url string
}

func newClient(tb testing.TB, cfg bowmark.Config) *bowmark.Client {
	tb.Helper()
	client, err := bowmark.New(cfg)
	require.NoError(tb, err)
	tb.Cleanup(func() { client.Close() })
	return client
}

func newRig(tb testing.TB, cfg Config, functions ...bowmark.Function) rig {
	tb.Helper()
	lib, err := bowmark.NewLibrary(functions)
	require.NoError(tb, err)
	if cfg.Library == nil {
		cfg.Library = func() *bowmark.Library { return lib }
	}
	if cfg.Client == nil {
		cfg.Client = newClient(tb, bowmark.Config{Reach: reach.Config{Transport: shopSite(), NoBrowser: true}})
	}
	cfg.Key = testKey
	if cfg.Spare == 0 {
		cfg.Spare = -1
	}
	s, err := New(cfg)
	require.NoError(tb, err)
	web := httptest.NewServer(s)
	tb.Cleanup(web.Close)
	tb.Cleanup(s.Close)
	return rig{s, web.URL}
}

type answer struct {
	gjson.Result
	status int
	header http.Header
	text   string
}

// ask sends a request as the official clients do. headers are names and values.
func (r rig) ask(tb testing.TB, request, body string, headers ...string) answer {
	tb.Helper()
	method, path, _ := strings.Cut(request, " ")
	req, err := http.NewRequestWithContext(tb.Context(), method, r.url+path, strings.NewReader(body))
	require.NoError(tb, err)
	req.Header.Set("Authorization", "Bearer "+testKey)
	req.Header.Set("Accept", "application/json")
	req.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	res, err := http.DefaultClient.Do(req)
	require.NoError(tb, err)
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	require.NoError(tb, err)
	return answer{gjson.ParseBytes(text), res.StatusCode, res.Header, string(text)}
}

func (r rig) run(tb testing.TB, script string) answer {
	tb.Helper()
	body, err := json.Marshal(map[string]string{"script": script})
	require.NoError(tb, err)
	return r.ask(tb, "POST /v1/run", string(body))
}

// has checks the JSON at each path of a.
func (a answer) has(tb testing.TB, want map[string]string) {
	tb.Helper()
	for path, value := range want {
		assert.Equal(tb, value, a.Get(path).Raw, "%s of %s", path, a.text)
	}
}

type (
	item struct {
		Name string `json:"name"`
	}
	items struct {
		Items    []item            `json:"items"`
		Warnings []bowmark.Warning `json:"warnings"`
	}
)

// define makes a function that takes a name.
func define(def bowmark.Def[item, items]) *bowmark.Func[item, items] {
	def.Args, def.Unit.Hosted = []bowmark.Arg{{Name: "name", Field: "name"}}, true
	return bowmark.Define(def)
}

// find answers with the name that it is given, unless that asks for trouble.
var find = define(bowmark.Def[item, items]{
	Path: "providers.shop.find", Summary: "Find teapots.", Unit: bowmark.Unit{Title: "The Shop"},
	Run: func(_ context.Context, call *bowmark.Call, req item) (*items, error) {
		switch req.Name {
		case "":
			return nil, fault.Argument("name", "say what to find")
		case "members":
			return nil, fault.New(fault.NeedsUser, "sign in first")
		case "thin":
			call.Warn(fault.Incomplete, "one page of two")
		}
		return &items{Items: []item{req}}, nil
	},
})

// cart adds a name to a cart that the site keeps in a cookie.
var cart = define(bowmark.Def[item, items]{
	Path: "providers.shop.add", Writes: true, Stateful: true,
	Run: func(ctx context.Context, call *bowmark.Call, req item) (*items, error) {
		res, err := call.Do(ctx, reach.Request{URL: "https://shop.test/add?name=" + req.Name})
		if err != nil {
			return nil, err
		}
		return &items{Items: []item{{string(res.Body)}}}, nil
	},
})

func shopSite() http.RoundTripper {
	return testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		held := r.FormValue("name")
		if cookie, err := r.Cookie("cart"); err == nil {
			held = cookie.Value + held
		}
		http.SetCookie(w, &http.Cookie{Name: "cart", Value: held})
		_, _ = io.WriteString(w, held)
	}))
}

// gate is a function that waits until it is released.
type gate struct {
	bowmark.Function
	entered, release chan struct{}
}

func newGate(path string, writes bool) gate {
	g := gate{entered: make(chan struct{}, 8), release: make(chan struct{})}
	g.Function = define(bowmark.Def[item, items]{Path: path, Writes: writes,
		Run: func(ctx context.Context, _ *bowmark.Call, _ item) (*items, error) {
			g.entered <- struct{}{}
			select {
			case <-g.release:
				return new(items), nil
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}})
	return g
}

func TestEnvelope(t *testing.T) {
	t.Parallel()
	r := newRig(t, Config{Limits: sandbox.Limits{Logs: 100}}, find, cart, newGate("slow.read", false), newGate("slow.write", true))
	const shop = "const shop = bowmark.providers.shop;\n"
	for _, tt := range []struct {
		name, script string
		want         map[string]string
	}{
		{"ok", `log("hi"); return (await shop.find("pot")).items`, map[string]string{
			"ok": "true", "status": `"ok"`, "result": `[{"name":"pot"}]`, "logs": `["hi"]`, "error": "null", "incomplete": "",
			"trace.0.[kind,capability,provider,fn,results,status]": `["provider","","shop","find",1,"ok"]`,
		}},
		{"nothing called", `return`, map[string]string{"status": `"ok"`, "result": "null", "logs": "[]", "trace": "[]"}},
		{"warnings dropped", `await shop.find("thin"); return 1`, map[string]string{
			"ok": "true", "status": `"partial"`, "result": "1", "incomplete.failures": "[]", "warnings.0.code": `"incomplete"`,
			"incomplete.degraded": `[{"path":"providers.shop.find","warnings":["shop: one page of two"]}]`,
		}},
		{"error caught", `await Promise.allSettled([shop.find(""), shop.find("pot")]); return 1`, map[string]string{
			"status": `"partial"`, "incomplete.failures.#.[field,fixable]": `[["name",true]]`, "incomplete.allFailed": "",
		}},
		{"all failed", `return shop.nope().catch(() => [])`, map[string]string{
			"status": `"partial"`, "incomplete.allFailed": "true", "incomplete.failures.0.code": `"unknown_function"`,
		}},
		{"error let through", `await shop.find("")`, map[string]string{
			"ok": "false", "status": `"error"`, "code": `"bad_argument"`, "errorDetail.line": "2", "incomplete.failures.0.fixable": "true",
			"error": `"Error: shop: bad_argument: name: say what to find (line 2)"`,
		}},
		{"sign-in", `await shop.find("members")`, map[string]string{
			"ok": "false", "status": `"needs_user"`, "needs.#.[provider,providerTitle]": `[["shop","The Shop"]]`,
		}},
		{"a read left behind", `return Promise.race([bowmark.slow.read(), 1])`, map[string]string{"status": `"ok"`}},
		{"a write left behind", `bowmark.slow.write(); await shop.find("pot"); return 1`, map[string]string{
			"status": `"partial"`, "incomplete.failures.0.code": `"outcome_unknown"`,
		}},
		{"a run is a session", `await shop.add("a"); return (await shop.add("b")).items[0].name`, map[string]string{"result": `"ab"`}},
		{"the next run is another", `return (await shop.add("c")).items[0].name`, map[string]string{"result": `"c"`}},
		{"limit", `log("kept"); log("x".repeat(100))`, map[string]string{"status": `"error"`, "code": `"too_large"`, "logs": `["kept"]`}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			a := r.run(t, shop+tt.script)
			assert.Equal(t, http.StatusOK, a.status)
			assert.Len(t, a.Get("runId").Str, 36)
			a.has(t, tt.want)
		})
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	r := newRig(t, Config{MaxBody: 100}, find)
	huge := `{"script": "` + strings.Repeat("1;", 100) + `"}`
	for _, tt := range []struct {
		name, request, body, authorization string
		status                             int
		code, says                         string
	}{
		{"no key", "POST /v1/run", "{}", " ", 401, "no_api_key", "BOWMARK_API_KEY"},
		{"wrong key", "GET /v1/library", "", "Bearer bmk_other", 401, "bad_key", "BOWMARK_API_KEY"},
		{"MCP without a key", "POST /mcp", "{}", " ", 401, "no_api_key", "Authorization"},
		{"metrics without a key", "GET /metrics", "", " ", 401, "no_api_key", "Authorization"},
		{"large body", "POST /v1/run", huge, "", 413, "too_large", "100 bytes"},
		{"large MCP body", "POST /mcp", huge, "", 413, "too_large", "100 bytes"},
		{"not JSON", "POST /v1/run", "return 1", "", 400, "bad_argument", "JSON object"},
		{"wrong type", "POST /v1/run", `{"script": 1}`, "", 400, "bad_argument", "script: cannot be a JSON number"},
		{"no script", "POST /v1/run", "{}", "", 400, "bad_argument", "script"},
		{"wrong method", "GET /v1/run", "", "", 405, "method_not_allowed", "takes POST"},
		{"no endpoint", "GET /v2", "", "", 404, "not_found", "/v1/library"},
		{"no function", "POST /v1/functions/providers.shop.x", "{}", "", 404, "unknown_function", "providers.shop.find"},
		{"no session", "POST /v1/session/x/call", `{"path": ["a", "b"]}`, "", 410, "closed", "open another"},
		{"short path", "POST /v1/session/x/call", `{"path": ["a"]}`, "", 400, "bad_argument", "path"},
		{"nowhere to report", "POST /v1/report", `{"report": "x"}`, "", 501, "unsupported", "BOWMARK_HOME"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var headers []string
			if tt.authorization != "" {
				headers = []string{"Authorization", tt.authorization}
			}
			a := r.ask(t, tt.request, tt.body, headers...)
			assert.Equal(t, tt.status, a.status)
			a.has(t, map[string]string{"ok": "false", "status": `"error"`, "code": `"` + tt.code + `"`})
			assert.Contains(t, a.Get("error").Str, tt.says)
			assert.NotContains(t, a.text, testKey)
		})
	}
	assert.Equal(t, http.StatusOK, r.ask(t, "GET /healthz", "", "Authorization", "").status)
	assert.Equal(t, http.StatusOK, r.ask(t, "GET /v1/library", "", "Authorization", "", "X-Bowmark-Key", testKey).status)
}

func TestConcurrencyIsBounded(t *testing.T) {
	t.Parallel()
	g := newGate("slow.read", false)
	r := newRig(t, Config{MaxConcurrent: 1}, g)
	first := make(chan answer)
	go func() { first <- r.run(t, `await bowmark.slow.read(); return 1`) }()
	<-g.entered

	a := r.run(t, "return 2")
	assert.Equal(t, http.StatusTooManyRequests, a.status)
	assert.Equal(t, "1", a.header.Get("Retry-After"))
	a.has(t, map[string]string{"code": `"rate_limited"`, "meta.concurrency.retryAfterSeconds": "1"})
	assert.Contains(t, r.ask(t, "GET /metrics", "").text, "\nbowmark_runs_in_progress 1\n")

	close(g.release)
	(<-first).has(t, map[string]string{"result": "1"})
	r.run(t, "return 3").has(t, map[string]string{"result": "3"})
	metrics := r.ask(t, "GET /metrics", "").text
	for _, line := range []string{
		`bowmark_runs_total{status="ok"} 2`, `bowmark_calls_total{function="slow.read",status="ok"} 1`,
		`bowmark_http_refusals_total{code="rate_limited"} 1`, `bowmark_run_duration_seconds_bucket{le="+Inf"} 2`,
	} {
		assert.Contains(t, metrics, line+"\n")
	}
}

// closeSignal tells when a listener has been closed.
type closeSignal struct {
	net.Listener
	closed chan struct{}
}

func (l closeSignal) Close() error {
	defer close(l.closed)
	return l.Listener.Close()
}

func TestServeDrains(t *testing.T) {
	t.Parallel()
	g := newGate("slow.read", false)
	r := newRig(t, Config{}, g)
	inner, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	l := closeSignal{inner, make(chan struct{})}
	r.url = "http://" + l.Addr().String()
	ctx, stop := context.WithCancel(t.Context())
	served, answered := make(chan error), make(chan answer)
	go func() { served <- r.Serve(ctx, l) }()
	go func() { answered <- r.run(t, `await bowmark.slow.read(); return "finished"`) }()

	<-g.entered
	stop()
	<-l.closed
	close(g.release)
	(<-answered).has(t, map[string]string{"status": `"ok"`, "result": `"finished"`})
	assert.NoError(t, <-served)
}

// The requests are those of the official clients, and the checks what they rely on.
func TestSessions(t *testing.T) {
	t.Parallel()
	r := newRig(t, Config{MaxSessions: 2}, find, cart)
	open := func() string {
		a := r.ask(t, "POST /v1/session", "{}")
		require.Equal(t, http.StatusOK, a.status)
		assert.True(t, a.Get("expiresAt").Time().After(time.Now()))
		return "POST /v1/session/" + a.Get("sessionId").Str
	}
	call := func(session, fn, args string) answer {
		a := r.ask(t, session+"/call", `{"path": ["providers", "shop", "`+fn+`"], "args": `+args+`}`, "x-bowmark-fn-digest", "abc")
		assert.Equal(t, http.StatusOK, a.status)
		return a
	}
	one, two := open(), open()
	assert.Equal(t, http.StatusTooManyRequests, r.ask(t, "POST /v1/session", "{}").status)

	call(one, "add", `["a"]`)
	call(two, "add", `["x"]`).has(t, map[string]string{"result.items.0.name": `"x"`})
	call(one, "add", `["b", null, {"new": 1}]`).has(t, map[string]string{"ok": "true", "result.items.0.name": `"ab"`})
	call(one, "find", `["thin"]`).has(t, map[string]string{"status": `"ok"`, "result.warnings": `["shop: one page of two"]`})
	call(one, "find", `["members"]`).has(t, map[string]string{"status": `"needs_user"`, "needs.0.provider": `"shop"`})
	call(one, "find", `[]`).has(t, map[string]string{"ok": "false", "code": `"bad_argument"`})

	r.ask(t, one+"/close", "{}").has(t, map[string]string{"ok": "true", "calls": "5"})
	r.ask(t, one+"/close", "{}").has(t, map[string]string{"ok": "true"})
	assert.Equal(t, http.StatusGone, r.ask(t, one+"/call", `{"path": ["a", "b"]}`).status)
	open()
}

func TestIdleSessionsEnd(t *testing.T) {
	t.Parallel()
	client := newClient(t, bowmark.Config{})
	synctest.Test(t, func(t *testing.T) {
		ss := newSessions(1, time.Minute)
		opened, err := ss.add(client)
		require.NoError(t, err)
		key := owned{access.Of(client).Tenant, opened.SessionID}
		_, done, err := ss.use(key)
		require.NoError(t, err)
		time.Sleep(time.Hour)
		done()
		ss.expire(key) // a timer that had fired already
		time.Sleep(59 * time.Second)
		assert.Equal(t, 1, ss.count(), "a call in progress keeps it open")
		time.Sleep(2 * time.Second)
		assert.Zero(t, ss.count())
	})
}

func TestScriptsCannotLiftTheGuard(t *testing.T) {
	t.Parallel()
	private := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the private site was reached") }))
	defer private.Close()
	r := newRig(t, Config{Client: newClient(t, bowmark.Config{})}, fetchURL)
	r.run(t, `return bowmark.web.get({name: "`+private.URL+`", allowPrivate: true}, {AllowPrivate: true})`).
		has(t, map[string]string{"status": `"error"`, "code": `"forbidden_address"`})
}

func TestLibraryAndReports(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	r := newRig(t, Config{Home: home}, find)
	id := r.run(t, `await bowmark.providers.shop.find("members")`).Get("runId").Str

	a := r.ask(t, "GET /v1/library?query=teapot&query=shop", "")
	a.has(t, map[string]string{"queries": `["teapot","shop"]`, "entries.#.[path,health]": `[["providers.shop.find","needs_sign_in"]]`})
	assert.Equal(t, a.Get("library").Str, r.ask(t, "GET /v1/library?query=teapot", "", "Accept", "*/*").text)

	a = r.ask(t, "POST /v1/report", `{"report": "no kettles", "runId": "`+id+`"}`)
	misses, _, err := reports.In(home).Ranked()
	require.NoError(t, err)
	require.Len(t, misses, 1)
	assert.Equal(t, a.Get("reportId").Str, misses[0].Reports[0].ID)
	assert.Contains(t, misses[0].Reports[0].Run, "providers.shop.find error needs_user")
}

func TestFunctionsMayAppear(t *testing.T) {
	t.Parallel()
	libraries := make(chan *bowmark.Library, 1)
	set := func(functions ...bowmark.Function) {
		lib, err := bowmark.NewLibrary(functions)
		require.NoError(t, err)
		libraries <- lib
	}
	set()
	r := newRig(t, Config{Library: func() *bowmark.Library {
		lib := <-libraries
		libraries <- lib
		return lib
	}})
	r.ask(t, "GET /v1/library?query=teapot", "").has(t, map[string]string{"entries": "[]"})
	<-libraries
	set(find)
	r.ask(t, "GET /v1/library?query=teapot", "").has(t, map[string]string{"entries.#": "1"})
	r.ask(t, "POST /v1/functions/providers.shop.find", `{"name": "pot"}`).has(t, map[string]string{"result.items.0.name": `"pot"`})

	r.ask(t, "GET /v1/openapi.json", "").has(t, map[string]string{
		"openapi": `"3.1.0"`, "paths./healthz.get.security": "[]", `paths./v1/session/\{id\}/call.post.parameters.0.name`: `"id"`,
		`paths./v1/functions/providers\.shop\.find.post.requestBody.content.application/json.schema.required`: `["name"]`,
	})
}

func TestCallThatAnswersAtItsDeadline(t *testing.T) {
	t.Parallel()
	late := define(bowmark.Def[item, items]{Path: "slow.some", Run: func(ctx context.Context, call *bowmark.Call, _ item) (*items, error) {
		<-ctx.Done()
		call.Warn(fault.Incomplete, "time ran out")
		return new(items), nil
	}})
	a := newRig(t, Config{Limits: sandbox.Limits{Time: 200 * time.Millisecond}}, late).ask(t, "POST /v1/functions/slow.some", "")
	assert.NotEqual(t, "ok", a.Get("status").Str, a.text)
}
