package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/reach/fault"
)

func TestMain(m *testing.M) {
	Main()
	os.Exit(m.Run())
}

func newPool(tb testing.TB, limits Limits) *Pool {
	tb.Helper()
	p, err := NewPool(limits, 1)
	require.NoError(tb, err)
	tb.Cleanup(p.Close)
	return p
}

// echo answers with the call itself, but for a few paths that misbehave.
func echo(ctx context.Context, path []string, args []json.RawMessage) (json.RawMessage, error) {
	switch strings.Join(path, ".") {
	case "site.fail":
		return nil, fault.Argument("from", "give an airport code")
	case "site.panic":
		panic("boom")
	case "site.hang":
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return json.Marshal(call{path, args})
}

func TestResults(t *testing.T) {
	t.Parallel()
	p := newPool(t, Limits{})
	for _, tt := range []struct{ name, script, want string }{
		{"value", `return {a: [1, "é😀"]}`, `{"a":[1,"é😀"]}`},
		{"nothing", ``, `null`},
		{"last line is a comment", `return 1 // one`, `1`},
		{"call", `return bowmark.sites["a.test"].find("x", undefined, {n: 1}, undefined)`,
			`{"path":["sites","a.test","find"],"args":["x",null,{"n":1}]}`},
		{"a unit is not a promise", `const f = await bowmark.flights; return (await f.search()).path`, `["flights","search"]`},
		{"caught", `try { await bowmark.site.fail() } catch (e) { return [e instanceof Error, e.code, e.field, e.fixable] }`,
			`[true,"bad_argument","from",true]`},
		{"host panic", `return bowmark.site.panic().catch((e) => e.code)`, `"internal"`},
		{"call left behind", `return Promise.race([bowmark.site.hang(), 7])`, `7`},
		{"many jobs", `let n = 0; while (n < 20000) await n++; return n`, `20000`},
		{"as an editor saves it", "\uFEFF// @ts-check\r\nimport { bowmark } from \"bowmark\";\r\nreturn `a\r\nb`\r\n", `"a\nb"`},
		{"secret", "const s = bowmark.secret('pw'); return [`${s}`, Object.keys(s), (await bowmark.a.b({s})).args]",
			`["‹secret:pw›",[],[{"s":{"__secretRef":true,"name":"pw"}}]]`},
		{"no other globals",
			`return Object.getOwnPropertyNames(globalThis)
				.filter((n) => /^(__|fetch|set[TI]|process|require|std|os|print|console|Atomics|Shared)/.test(n))`, `[]`},
		{"no modules", `return import("os").then(() => "loaded", () => "refused")`, `"refused"`},
		{"Intl", `return [(1234.5).toLocaleString("en-US", {style: "currency", currency: "USD"}), new Date(0).toLocaleString("en-US", ` +
			`{timeZone: "America/New_York"}), new Date(0).getHours()]`, `["$1,234.50","12/31/1969, 7:00:00 PM",0]`},
		{"URL", `const u = new URL("../b c?x=1#h", "HTTPS://Bücher.test:443/a/z/"); return [u, u.origin, u.pathname, u.port, ` +
			`URL.canParse("nope"), URL.parse("nope")]`,
			`["https://xn--bcher-kva.test/a/b%20c?x=1#h","https://xn--bcher-kva.test","/a/b%20c","",false,null]`},
		{"URL and its query stay in step", `const u = new URL("http://a.test/?a=1&b=2&a=3"), q = u.searchParams; q.set("a", "x y"); const ` +
			`one = u.href; u.search = "c=4"; const c = q.get("c"); q.delete("c"); u.port = 81; return [one, c, u.href]`,
			`["http://a.test/?a=x+y&b=2","4","http://a.test:81/"]`},
		{"URLSearchParams", `const q = new URLSearchParams("?b=%E2%82%AC+1&a=100%&a=%41"); q.sort(); return [[...q], q.size, q.has("a", ` +
			`"A"), new URLSearchParams({k: "a&b~"}).toString()]`,
			`[[["a","100%"],["a","A"],["b","€ 1"]],3,true,"k=a%26b%7E"]`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			out := p.Run(t.Context(), tt.script, echo)
			require.Nil(t, out.Err)
			assert.JSONEq(t, tt.want, string(out.Value))
		})
	}
}

func TestErrors(t *testing.T) {
	t.Parallel()
	p := newPool(t, Limits{})
	for _, tt := range []struct {
		name, script, message string
		code                  fault.Code
		line                  int
	}{
		{"throw", "1;\nthrow new Error('no')", "Error: no (line 2)", hosted.ScriptError, 2},
		{"throw a string", "throw 'no'", "Error: no", hosted.ScriptError, 0},
		{"syntax", "1;\n\nconst = 2", "SyntaxError", hosted.ScriptError, 3},
		{"unclosed", "if (1) {\n  log(1)\n", "SyntaxError", hosted.ScriptError, 2},
		{"inside a function", "function f(x) {\n  return x.y.z\n}\nf({})", "TypeError", hosted.ScriptError, 2},
		{"after an import", "import {\r\n bowmark } from 'bowmark'\r\nawait 1\r\nnew URL('x')", "Invalid URL: x", hosted.ScriptError, 4},
		{"bad JSON", "1;\nJSON.parse('\\n\\n\\n\\n{')\n2;\n3;\n4", "SyntaxError", hosted.ScriptError, 2},
		{"a call's error", "await bowmark.a.b()\nawait bowmark.site.fail()", "Error: bad_argument: from: give an airport code (line 2)",
			fault.BadArgument, 2},
		{"absent global", "console.log(1)", "use log(...)", hosted.ScriptError, 1},
		{"circular result", "const a = {}; a.a = a; return a", "circular", hosted.ScriptError, 0},
		{"never settles", "await new Promise(() => {})", "nothing can settle", hosted.ScriptError, 0},
	} {
		t.Run(tt.name, func(t *testing.T) {
			out := p.Run(t.Context(), tt.script, echo)
			require.NotNil(t, out.Err)
			assert.Contains(t, out.Err.Message, tt.message)
			assert.Equal(t, tt.code, out.Err.Code)
			assert.Equal(t, tt.line, out.Line)
		})
	}
}

func TestLogs(t *testing.T) {
	t.Parallel()
	out := newPool(t, Limits{}).Run(t.Context(),
		`log("a", 1, null, undefined, {s: bowmark.secret("k"), m: new Set([2n])}); log(new TypeError("t"), bowmark.secret("k")); throw 1`, echo)
	assert.Equal(t, []string{`a 1 null undefined {"s":"‹secret:k›","m":["2"]}`, "TypeError: t ‹secret:k›"}, out.Logs)
}

// runaways are scripts that would never end, or would take the machine's
// memory. A script that has no limit here ends in an error of its own.
var runaways = []struct {
	name, script string
	limit        Limit
}{
	{"endless loop", `for (;;) {}`, LimitTime},
	{"endless loop that catches", `for (;;) try { for (;;) {} } catch {}`, LimitTime},
	{"endless awaits", `for (;;) await 0`, LimitTime},
	{"call that never answers", `await bowmark.site.hang().catch(() => {})`, LimitTime},
	{"backtracking", `/(a+)+$/.test("a".repeat(50000) + "!")`, LimitTime},
	{"sparse indexOf", `Array.prototype.indexOf.call({length: 2 ** 53 - 1}, 1)`, LimitTime},
	{"sparse join", `for (;;) new Array(2 ** 32 - 1).join("")`, LimitTime},
	{"quadratic indexOf", `"a".repeat(4e6).indexOf("a".repeat(2e6) + "b")`, LimitTime},
	{"BigInt toString", `const n = 7n ** 300000n; for (;;) n.toString()`, LimitTime},
	{"growing array", `const a = []; for (;;) a.push(new Array(1000).fill(0))`, LimitMemory},
	{"growing global", `globalThis.a = null; for (;;) a = {a}`, LimitMemory},
	{"huge strings", `const a = []; for (;;) a.push("x".repeat(2 ** 29))`, LimitMemory},
	{"huge typed array", `new Uint8Array(2 ** 30)`, LimitMemory},
	{"recursion", `const f = () => f() + 1; f()`, ""},
	{"deep JSON", `JSON.parse("[".repeat(5e6))`, ""},
	{"calls", `for (;;) bowmark.a.b()`, LimitCalls},
	{"arguments", `await bowmark.a.b("x".repeat(2 ** 20))`, LimitCalls},
	{"logs", `for (;;) log("")`, LimitLogs},
	{"result", `return "x".repeat(2 ** 20)`, LimitResult},
}

func TestRunawaysAreStopped(t *testing.T) {
	t.Parallel()
	limits := Limits{Memory: 16 << 20, Calls: 20, Logs: 1 << 10, Result: 64 << 10}
	patient := newPool(t, limits)
	limits.Time = 300 * time.Millisecond
	hasty := newPool(t, limits)
	for _, tt := range runaways {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			p := patient
			if tt.limit == LimitTime {
				p = hasty
			}
			out := p.Run(t.Context(), "log('began');\n"+tt.script, echo)
			require.NotNil(t, out.Err)
			assert.Equal(t, tt.limit, out.Limit, out.Err.Message)
			assert.NotEqual(t, fault.Internal, out.Err.Code)
			if tt.limit != LimitTime { // a starved child may not get as far
				assert.Equal(t, "began", out.Logs[0])
			}
			assert.Equal(t, "1", string(patient.Run(t.Context(), "return 1", echo).Value))
		})
	}
}

// BenchmarkRunaways reports how long after a limit of 1 s the worst runaway ends.
func BenchmarkRunaways(b *testing.B) {
	p := newPool(b, Limits{Time: time.Second, Memory: 64 << 20, Result: 64 << 10})
	var worst time.Duration
	for b.Loop() {
		for _, tt := range runaways {
			began := time.Now()
			require.NotNil(b, p.Run(b.Context(), tt.script, echo).Err, tt.name)
			worst = max(worst, time.Since(began))
		}
	}
	b.ReportMetric(float64((worst - time.Second).Milliseconds()), "ms-over")
}

func TestCallsRunInParallel(t *testing.T) {
	t.Parallel()
	var all sync.WaitGroup
	all.Add(8)
	out := newPool(t, Limits{}).Run(t.Context(), `return Promise.all([0,1,2,3,4,5,6,7].map((n) => bowmark.a.b(n)))`,
		func(_ context.Context, _ []string, args []json.RawMessage) (json.RawMessage, error) {
			all.Done()
			all.Wait()
			return args[0], nil
		})
	assert.Equal(t, "[0,1,2,3,4,5,6,7]", string(out.Value))
}

func TestRunsShareNothing(t *testing.T) {
	t.Parallel()
	p := newPool(t, Limits{})
	require.Nil(t, p.Run(t.Context(), `globalThis.left = 1`, echo).Err)
	assert.Equal(t, `"undefined"`, string(p.Run(t.Context(), `return typeof left`, echo).Value))
}

func TestCancelAndClose(t *testing.T) {
	t.Parallel()
	p := newPool(t, Limits{})
	during := func(ctx context.Context, act func()) Outcome {
		return p.Run(ctx, `log("kept"); bowmark.a.b(); for (;;) {}`, func(context.Context, []string, []json.RawMessage) (json.RawMessage, error) {
			act()
			return nil, nil
		})
	}
	ctx, cancel := context.WithCancel(t.Context())
	out := during(ctx, cancel)
	assert.True(t, errors.Is(out.Err, context.Canceled))
	assert.Equal(t, []string{"kept"}, out.Logs)

	assert.Equal(t, fault.Closed, during(t.Context(), p.Close).Err.Code)
	assert.Equal(t, fault.Closed, p.Run(t.Context(), "return 1", echo).Err.Code)
}

// A parent that dies, however it dies, closes the child's standard input.
func TestChildEndsWithItsParent(t *testing.T) {
	t.Setenv("BOWMARK_API_KEY", "bmk_private")
	cmd, in, out, err := launch(t.Context())
	require.NoError(t, err)
	assert.NotContains(t, strings.Join(cmd.Environ(), " "), "bmk_private")

	busy := start{Script: `log(""); Array.prototype.indexOf.call({length: 2 ** 53 - 1}, 1)`, Limits: Limits{}.WithDefaults()}
	require.NoError(t, writeFrame(in, kindStart, 0, mustJSON(busy)))
	for _, want := range []kind{kindReady, kindLog} {
		h, err := readHeader(out)
		require.NoError(t, err)
		require.Equal(t, want, h.kind)
	}
	require.NoError(t, in.(io.Closer).Close())
	assert.EqualError(t, cmd.Wait(), "exit status 1")
}

func TestDeadSpareIsPassedOver(t *testing.T) {
	t.Parallel()
	p := newPool(t, Limits{})
	dead := <-p.spares
	require.NoError(t, dead.in.(io.Closer).Close())
	p.spares <- dead
	assert.Equal(t, "1", string(p.Run(t.Context(), "return 1", echo).Value))
}
