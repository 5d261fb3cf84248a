package server

import (
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
)

// connect returns the official client, connected to an endpoint of r.
func (r rig) connect(tb testing.TB, path string) *mcp.ClientSession {
	tb.Helper()
	return r.connectAs(tb, path, "", nil)
}

// connectAs is connect for a client that speaks a version of the protocol, by default the newest.
func (r rig) connectAs(tb testing.TB, path, protocol string, opts *mcp.ClientOptions) *mcp.ClientSession {
	tb.Helper()
	keyed := testkit.RoundTripFunc(func(req *http.Request) (*http.Response, error) {
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", "Bearer "+testKey)
		return http.DefaultTransport.RoundTrip(req)
	})
	transport := &mcp.StreamableClientTransport{Endpoint: r.url + path, HTTPClient: &http.Client{Transport: keyed}}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, opts)
	session, err := client.Connect(tb.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	require.NoError(tb, err)
	tb.Cleanup(func() { session.Close() })
	return session
}

func callTool(tb testing.TB, session *mcp.ClientSession, name string, arguments any) (a answer, isError bool) {
	tb.Helper()
	res, err := session.CallTool(tb.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
	require.NoError(tb, err)
	text := res.Content[0].(*mcp.TextContent).Text
	return answer{Result: gjson.Parse(text), text: text}, res.IsError
}

func toolNames(tb testing.TB, session *mcp.ClientSession) (names []string) {
	tb.Helper()
	for tool, err := range session.Tools(tb.Context(), nil) {
		require.NoError(tb, err)
		names = append(names, tool.Name)
	}
	return names
}

func TestTools(t *testing.T) {
	t.Parallel()
	session := newRig(t, Config{Home: t.TempDir()}, find).connect(t, "/mcp")
	assert.Subset(t, toolNames(t, session), []string{"get_library", "run", "report"})
	for _, tt := range []struct {
		tool      string
		arguments Object
		says      string
		isError   bool
	}{
		{"get_library", Object{"query": "teapots"}, "## providers.shop.find", false},
		{"get_library", Object{"queries": []string{"zebra", "the shop"}}, `Nothing matches "zebra"`, false},
		{"get_library", nil, "Providers: shop.", false},
		{"run", Object{"script": `await bowmark.providers.shop.find("thin")`}, `"status":"partial"`, false},
		{"run", Object{"script": `await bowmark.providers.shop.find("members")`}, `"status":"needs_user"`, false},
		{"run", Object{"script": `throw new Error("no")`}, "Error: no (line 1)", true},
		{"run", Object{"script": 1}, "script: cannot be a JSON number", true},
		{"report", Object{"report": "no kettles"}, "reportId", false},
		{"report", nil, "say in a sentence", true},
	} {
		a, isError := callTool(t, session, tt.tool, tt.arguments)
		assert.Contains(t, a.text, tt.says)
		assert.Equal(t, tt.isError, isError, a.text)
	}
}

func TestEndpointOfChosenFunctions(t *testing.T) {
	t.Parallel()
	r := newRig(t, Config{})
	r.Handle(r.MCPRoute("/shop/mcp", func(*http.Request) (*mcp.Server, error) {
		return r.FunctionsMCP(map[string]bowmark.Function{"shop_find": find}), nil
	}))
	session := r.connect(t, "/shop/mcp")
	assert.Equal(t, []string{"shop_find"}, toolNames(t, session))
	a, _ := callTool(t, session, "shop_find", Object{"name": "pot"})
	a.has(t, map[string]string{"status": `"ok"`, "result.items": `[{"name":"pot"}]`})
}
