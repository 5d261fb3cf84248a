package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/reach/fixture"
)

func TestAGuessedNameIsNeverIgnored(t *testing.T) {
	t.Parallel()
	local := newClient(t, fixture.SampleConfig())
	r := newRig(t, Config{Client: local, Spare: 1}, append(everything(), find)...)
	agent := r.connect(t, "/mcp")
	const trip = `"from": "SFO", "to": "JFK", "depart": "2027-03-10", "sites": ["kiwi"]`
	search := func(more string) string { return "bowmark.flights.search({" + trip + ", " + more + "})" }

	for _, tt := range [][2]string{
		{search(`returnDate: "2027-03-17"`), `"returnDate" was not applied: there is no such key; did you mean "return"?`},
		{search(`adults: 2`), `did you mean "passengers"?`},
		{search(`cabin_class: "first"`), `did you mean "cabin"?`},
		{search(`passngers: 2`), `did you mean "passengers"?`},
		{search(`zzz: 1`), `the keys are from, to, depart`},
		{`bowmark.providers.shop.find("pot", 5)`, "argument 2 was not applied"},
		{`bowmark.providers.shop.find("pot", {name: "lid"})`, `"name" was not applied: the function has no argument 2`},
		{`bowmark.read.pages(["https://example.com/"], {max_chars: 9})`, `did you mean "maxChars"?`},
	} {
		call, says := tt[0], tt[1]
		a, _ := callTool(t, agent, "run", Object{"script": "await " + call + "; return 1"})
		a.has(t, map[string]string{"status": `"partial"`, "warnings.0.code": `"not_applied"`})
		assert.Contains(t, a.Get("warnings.0.message").Str, says)
	}

	// What is applied, or is only the rest of a row, is no mistake.
	for _, script := range []string{
		search(`Passengers: 1, adults: null`),
		`bowmark.music.getTrack({...(await bowmark.music.getTrack("https://soundcloud.com/martinsolveig/places")).track, mine: 1})`,
	} {
		assert.NotContains(t, r.run(t, "return "+script).text, "was not applied")
	}

	a := r.run(t, `return bowmark.flights.search({origin: "SFO", to: "JFK", depart: "2027-03-10"})`)
	assert.Contains(t, a.Get("error").Str, `did you mean "from"?`)
	a = r.ask(t, "POST /v1/functions/providers.shop.find", `{"name": "pot", "colour": "red"}`)
	assert.Contains(t, a.Get("result.warnings.0").Str, `"colour" was not applied`)
	session := "POST /v1/session/" + r.ask(t, "POST /v1/session", "").Get("sessionId").Str + "/call"
	a = r.ask(t, session, `{"path": ["read", "pages"], "args": [["https://example.com/"], {"fmt": "text"}]}`)
	assert.Contains(t, a.Get("notes.0").Str, `"fmt" was not applied`)

	raw, err := r.Library().Call(local.Bind(t.Context()), "flights.search", json.RawMessage("{"+trip+`, "comingBack": "2027-03-17"}`))
	require.NoError(t, err)
	assert.Contains(t, string(raw), `\"comingBack\" was not applied: there is no such key; did you mean \"return\"?`)
}

// With only the keys that its signature requires, no function may ask for a particular other one. Some need one of two.
func TestSignaturesShowWhatIsRequired(t *testing.T) {
	t.Parallel()
	r := newRig(t, Config{Client: newClient(t, fixture.SampleConfig())}, everything()...)
	assert.Regexp(t, `options: \{\n  shop: string`, r.ask(t, "GET /v1/library?query=shops.search", "").Get("entries.0.signature").Str)

	session := r.Client().NewSession()
	defer session.Close()
	ctx, cancel := context.WithCancel(session.Bind(t.Context()))
	cancel() // requests are checked, and no site is asked
	for _, fn := range everything() {
		info, given := fn.Info(), map[string]json.RawMessage{}
		example := fn.ExampleArgs(bowmark.DateOf(r.Client().Now()))
		for i, arg := range example {
			if field := info.Args[i].Field; field != "" {
				given[field] = arg
			} else {
				require.NoError(t, json.Unmarshal(arg, &given))
			}
		}
		request, required := schema.Request(info), map[string]json.RawMessage{}
		for _, key := range request.Required {
			required[key] = given[key]
		}
		whole, err := json.Marshal(required)
		require.NoError(t, err)
		_, err = fn.CallJSON(ctx, schema.Positional(info, whole)...)
		if e, ok := errors.AsType[*bowmark.Error](err); ok && example != nil && e.Code == bowmark.CodeBadArgument {
			assert.Regexp(t, `\b(or|unless|without|not needed)\b`, cmp.Or(request.Properties[e.Field], request).Description, "%s: %v", info.Path, e)
		}
	}
}

func TestScriptsThroughMCP(t *testing.T) {
	t.Parallel()
	agent := newRig(t, Config{}, find).connect(t, "/mcp")
	a, _ := callTool(t, agent, "run", Object{"script": `async function main() {
		const names = ["Zebra", "apple"].sort((a, b) => a.localeCompare(b));
		return {found: names.map(async (n) => (await bowmark.providers.shop.find(n)).items[0].name), price: (1.5).toLocaleString("de")};
	}
	main()`})
	a.has(t, map[string]string{"status": `"ok"`, "result": `{"found":["apple","Zebra"],"price":"1.5"}`, "notes.0.path": `"script"`})
	assert.Contains(t, a.Get("notes.0.notes.0").Str, "de was formatted as en-US")
}

func TestNestedWarningsMakeARunPartial(t *testing.T) {
	t.Parallel()
	mine := bowmark.Define(bowmark.Def[item, item]{Path: "mine.first",
		Run: func(ctx context.Context, _ *bowmark.Call, req item) (*item, error) {
			res, err := find.Call(ctx, req)
			if err != nil {
				return nil, err
			}
			return &res.Items[0], nil
		}})
	r := newRig(t, Config{}, find, mine)
	r.run(t, `return bowmark.mine.first({name: "pot"})`).has(t, map[string]string{"status": `"ok"`})
	r.run(t, `return bowmark.mine.first({name: "thin"})`).has(t, map[string]string{
		"status": `"partial"`, "warnings.#.path": `["providers.shop.find"]`,
		"incomplete.degraded": `[{"path":"mine.first","warnings":["shop: one page of two"]}]`,
	})
}

func TestAForeignOriginIsRefused(t *testing.T) {
	t.Parallel()
	r := newRig(t, Config{PublicURL: "https://bowmark.example/api"})
	for origin, want := range map[string]int{
		r.url: http.StatusOK, "https://bowmark.example": http.StatusOK, "https://other.example": http.StatusForbidden,
		"null": http.StatusForbidden,
	} {
		a := r.ask(t, "POST /mcp", `{"jsonrpc": "2.0", "id": 1, "method": "ping"}`, "Origin", origin, "Accept", "*/*")
		assert.Equal(t, want, a.status, origin)
	}
}

// The newest protocol has no sessions, and most clients still speak the other.
var protocols = []string{"2025-11-25", "2026-07-28"}

func TestProgressComesAsCallsEnd(t *testing.T) {
	t.Parallel()
	for _, protocol := range protocols {
		g := newGate("slow.read", false)
		agent := newRig(t, Config{}, find, g).connectAs(t, "/mcp", protocol, &mcp.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
				if req.Params.Message == "providers.shop.find: 1 rows" {
					close(g.release) // the script cannot end before this has arrived
				}
			},
		})
		params := &mcp.CallToolParams{Name: "run", Arguments: Object{"script": `bowmark.providers.shop.find("pot"); return bowmark.slow.read()`}}
		params.SetProgressToken("p")
		res, err := agent.CallTool(t.Context(), params)
		require.NoError(t, err)
		assert.False(t, res.IsError, protocol)
	}
}

func TestWhatThereIsComesBeforeAClientGivesUp(t *testing.T) {
	t.Parallel()
	some := define(bowmark.Def[item, items]{Path: "slow.some", Run: func(ctx context.Context, call *bowmark.Call, req item) (*items, error) {
		<-ctx.Done()
		call.Warn(bowmark.CodeIncomplete, "a site was late")
		return &items{Items: []item{req}}, nil
	}})
	r := newRig(t, Config{ToolTime: 4 * time.Second}, find, some, newGate("slow.read", false))
	agent := r.connect(t, "/mcp")
	for tool, err := range agent.Tools(t.Context(), nil) {
		require.NoError(t, err)
		assert.Equal(t, tool.Name == "run", strings.Contains(tool.Description, "It has 4s in all"))
	}
	for script, want := range map[string]map[string]string{
		`return bowmark.slow.some("half")`: {"status": `"partial"`, "result.items.0.name": `"half"`},
		`await bowmark.providers.shop.find("pot"); await bowmark.slow.read()`: {
			"code": `"timeout"`, "incomplete.answered.#.[path,args,result.items.0.name]": `[["providers.shop.find",["pot"],"pot"]]`,
		},
		`await bowmark.providers.shop.find("pot"); for (;;);`: {"code": `"timeout"`, "incomplete.answered.#": "1"},
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			testkit.Slow(t)
			a, _ := callTool(t, agent, "run", Object{"script": script})
			a.has(t, want)
		})
	}
}

func TestAScriptStopsWhenItsCallerHasGone(t *testing.T) {
	t.Parallel()
	entered, stopped := make(chan struct{}), make(chan error)
	r := newRig(t, Config{},
		define(bowmark.Def[item, items]{Path: "slow.read", Run: func(ctx context.Context, _ *bowmark.Call, _ item) (*items, error) {
			entered <- struct{}{}
			<-ctx.Done()
			stopped <- ctx.Err()
			return nil, ctx.Err()
		}}))
	for _, protocol := range protocols {
		ctx, giveUp := context.WithCancel(t.Context())
		go func() { <-entered; giveUp() }()
		_, err := r.connectAs(t, "/mcp", protocol, nil).CallTool(ctx, &mcp.CallToolParams{
			Name: "run", Arguments: Object{"script": "await bowmark.slow.read()"},
		})
		require.Error(t, err)
		assert.ErrorIs(t, <-stopped, context.Canceled, protocol)
	}

	// The TypeScript SDK sends a notification, and leaves its request open.
	post := func(body string, headers ...string) answer {
		return r.ask(t, "POST /mcp", `{"jsonrpc": "2.0", `+body+"}", append(headers, "Accept", "*/*")...)
	}
	session := post(`"id": 0, "method": "initialize", "params": {"protocolVersion": "2025-06-18"}`).header.Get(sessionHeader)
	var canceller sync.WaitGroup
	defer canceller.Wait()
	canceller.Go(func() {
		<-entered
		post(`"method": "notifications/cancelled", "params": {"requestId": 7}`, sessionHeader, session)
		assert.ErrorIs(t, <-stopped, context.Canceled)
	})
	a := post(`"id": 7, "method": "tools/call", "params": {"name": "run", "arguments": {"script": "await bowmark.slow.read()"}}`,
		sessionHeader, session)
	a.has(t, map[string]string{"result.structuredContent.code": `"canceled"`})
}

func TestTheLibrarySaysWhenItHasNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t, Config{}, everything()...)
	agent := r.connect(t, "/mcp")
	a, _ := callTool(t, agent, "get_library", Object{"query": "do I need an umbrella in Leeds"})
	assert.True(t, strings.HasPrefix(a.text, "**Found:** `bowmark.weather`"), a.text)
	for _, query := range []string{"track my UPS package", "send an email", "car insurance quotes"} {
		a, _ = callTool(t, agent, "get_library", Object{"query": query})
		assert.Regexp(t, `(?s)^Nothing matches.*read\.page.*browse_open.*browser_agent\.start.*report`, a.text)
	}
	assert.Contains(t, a.text, "The nearest functions, which do something else:\n- `cars.search`")
	r.ask(t, "GET /v1/library?query=car+insurance", "").has(t, map[string]string{"entries": "[]", "unmatched.0.nearest.0": `"cars.search"`})
}
