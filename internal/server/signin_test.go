package server

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/club"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/vault"
	"github.com/bowmark/bowmark/read"
)

const clubScript = `return (await bowmark.providers.club.notice()).Text`

func newClubRig(t *testing.T) (rig, *club.Site) {
	t.Helper()
	site := club.Start(t)
	notice := bowmark.Define(bowmark.Def[struct{}, struct{ Text string }]{
		Path: "providers.club.notice", Unit: bowmark.Unit{Title: "The Club", SignIn: &bowmark.SignIn{Page: site.URL + "/login"}},
		Run: func(ctx context.Context, call *bowmark.Call, _ struct{}) (*struct{ Text string }, error) {
			res, err := call.Do(ctx, reach.Request{URL: site.URL + "/members/401"})
			if err != nil {
				return nil, err
			}
			return &struct{ Text string }{string(res.Body)}, nil
		},
	})
	client := newClient(t, bowmark.Config{Secrets: vault.Memory(), Reach: reach.Config{AllowPrivate: true, NoBrowser: true}})
	return newRig(t, Config{Client: client}, append(read.Functions(), notice)...), site
}

func TestAHandoffOverHTTP(t *testing.T) {
	t.Parallel()
	r, _ := newClubRig(t)
	first := r.run(t, clubScript)
	first.has(t, map[string]string{"status": `"needs_user"`, "needs.0.providerTitle": `"The Club"`})
	link, wait := first.Get("meta.handoff.url").String(), "GET /v1/sign-ins/"+first.Get("meta.handoff.ref").String()
	require.Contains(t, link, r.url)
	r.ask(t, wait+"?waitMs=0", "").has(t, map[string]string{"state": `"pending"`})
	club.SaveAt(t, link)
	r.ask(t, wait, "").has(t, map[string]string{"state": `"done"`})
	assert.Contains(t, r.run(t, clubScript).Get("result").String(), club.Notice)
}

// clubTools connects an MCP client, and returns a way to call its tools.
func clubTools(t *testing.T, r rig, opts *mcp.ClientOptions) func(name, arguments string) gjson.Result {
	t.Helper()
	near, far := mcp.NewInMemoryTransports()
	_, err := r.MCP().Connect(t.Context(), far, nil)
	require.NoError(t, err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, opts).Connect(t.Context(), near, nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return func(name, arguments string) gjson.Result {
		res, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
		require.NoError(t, err)
		text := res.Content[0].(*mcp.TextContent).Text
		club.AssertHidden(t, club.Password, name, text)
		return gjson.Parse(text)
	}
}

func TestAHandoffByElicitation(t *testing.T) {
	t.Parallel()
	for action, want := range map[string]string{"accept": "ok", "decline": "needs_user"} {
		opts := &mcp.ClientOptions{
			Capabilities: &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{URL: &mcp.URLElicitationCapabilities{}}},
			ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				if action == "accept" {
					club.SaveAt(t, req.Params.URL)
				}
				return &mcp.ElicitResult{Action: action}, nil
			},
		}
		r, _ := newClubRig(t)
		assert.Equal(t, want, clubTools(t, r, opts)("run", `{"script":"`+clubScript+`"}`).Get("status").String())

		for _, protocol := range protocols {
			r, _ := newClubRig(t)
			a, _ := callTool(t, r.connectAs(t, "/mcp", protocol, opts), "run", Object{"script": clubScript})
			assert.Equal(t, want, a.Get("status").String(), "over HTTP, %s", protocol)
		}
	}
}

func TestAnUnknownMCPSessionIsStillAnswered(t *testing.T) {
	t.Parallel()
	r := newRig(t, Config{})
	r.ask(t, "POST /mcp", `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "run", "arguments": {"script": "6 * 7"}}}`,
		"Accept", "*/*", sessionHeader, "from-before-a-restart").has(t, map[string]string{"result.structuredContent.result": "42"})
}

func TestAWallThatReadMeetsGivesTheLink(t *testing.T) {
	t.Parallel()
	r, site := newClubRig(t)
	page := site.URL + "/members/form"
	run := r.run(t, `return bowmark.read.page("`+page+`")`)
	link := run.Get("meta.handoff.url").Str
	require.Contains(t, link, r.url)
	assert.Contains(t, run.Get("result.error").Str, link)
	assert.NotContains(t, run.text, "bowmark login")

	// The official typed clients call in a session, and hand back only the result.
	session := "POST /v1/session/" + r.ask(t, "POST /v1/session", "").Get("sessionId").Str + "/call"
	assert.Contains(t, r.ask(t, session, `{"path": ["read", "page"], "args": ["`+page+`"]}`).Get("result.error").Str, link)
	_, err := read.Page(r.thin(t).Bind(t.Context()), page, nil)
	assert.ErrorContains(t, err, link)

	assert.Contains(t, r.run(t, `return bowmark.read.pages(["`+page+`"])`).Get("result.0.error").Str, link)

	club.SaveAt(t, link)
	assert.Contains(t, r.run(t, `return bowmark.read.page("`+page+`")`).Get("result.content").Str, club.Notice)
}

func TestSecretsOverMCP(t *testing.T) {
	t.Parallel()
	r, site := newClubRig(t)
	call := clubTools(t, r, nil)
	assert.Equal(t, "bad_argument", call("request_secret", `{"name":"mine"}`).Get("code").String())
	asked := call("request_secret", `{"name":"mine","hosts":["`+site.URL+`"]}`)
	club.SaveAt(t, asked.Get("url").String())
	assert.Equal(t, "done", call("wait_for_sign_in", `{"ref":`+asked.Get("ref").Raw+`}`).Get("state").String())
	assert.Equal(t, "mine", call("list_secrets", `{}`).Get("secrets.0.name").String())

	run := call("run", `{"script":"return bowmark.providers.club.notice({}, {login: bowmark.secret('mine')})"}`)
	assert.Contains(t, run.Get("result.Text").String(), club.Notice)
	assert.Equal(t, "active", call("sites", `{}`).Get("sites.0.session").String())
	assert.Equal(t, "logged_out", call("sites", `{"site":"club","logout":true}`).Get("sites.0.session").String())
}
