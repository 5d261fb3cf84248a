package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/internal/dev/testkit"
)

type fields = map[string]any

// agent is the official MCP client.
type agent struct {
	*mcp.ClientSession
	toolsChanged chan struct{}
}

func connectAgent(t *testing.T, transport mcp.Transport) agent {
	t.Helper()
	a := agent{toolsChanged: make(chan struct{}, 100)}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { a.toolsChanged <- struct{}{} },
	})
	var err error
	a.ClientSession, err = client.Connect(t.Context(), transport, nil)
	require.NoError(t, err)
	t.Cleanup(func() { a.Close() })
	return a
}

// stdioAgent starts `bowmark mcp`.
func stdioAgent(t *testing.T) agent {
	t.Helper()
	stdin, stdout := background(t, "mcp", "--allow-private", "--proxy", "direct")
	return connectAgent(t, &mcp.IOTransport{Reader: stdout, Writer: stdin})
}

func (a agent) use(t *testing.T, tool string, arguments fields) gjson.Result {
	t.Helper()
	res, err := a.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	require.NoError(t, err)
	return gjson.Parse(res.Content[0].(*mcp.TextContent).Text)
}

func (a agent) toolNames(t *testing.T) (names []string) {
	t.Helper()
	for tool, err := range a.Tools(t.Context(), nil) {
		require.NoError(t, err)
		names = append(names, tool.Name)
	}
	return names
}

func TestARunningServerHasNewRecipes(t *testing.T) {
	home := freshHome(t)
	t.Setenv("BOWMARK_API_KEY", "bmk_key-of-the-tests")
	_, stdout := background(t, "serve", "--addr", "127.0.0.1:0", "--allow-private", "--no-browser", "--proxy", "direct")
	base, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	base = strings.TrimSpace(base)
	keyed := &http.Client{Transport: testkit.RoundTripFunc(func(req *http.Request) (*http.Response, error) {
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", "Bearer bmk_key-of-the-tests")
		return http.DefaultTransport.RoundTrip(req)
	})}
	ask := func(status int, method, path, body string) string {
		t.Helper()
		req, err := http.NewRequestWithContext(t.Context(), method, base+path, strings.NewReader(body))
		require.NoError(t, err)
		res, err := keyed.Do(req)
		require.NoError(t, err)
		defer res.Body.Close()
		text, err := io.ReadAll(res.Body)
		require.NoError(t, err)
		require.Equal(t, status, res.StatusCode, "%s: %s", path, text)
		return string(text)
	}

	shop := newBookshop(t, "")
	site := "/v1/sites/" + strings.TrimPrefix(shop.url, "http://")
	ask(404, "GET", site+"/openapi.json", "")
	shop.learn(t, "search", "export")

	doc := gjson.Parse(ask(200, "GET", site+"/openapi.json", ""))
	assert.Equal(t, "3.1.0", doc.Get("openapi").Str)
	assert.JSONEq(t, `["/v1/files/{id}", "/v1/functions/learned.export", "/v1/functions/learned.search"]`, doc.Get("paths.@keys").Raw)
	assert.Contains(t, doc.Get(`paths./v1/functions/learned\.search.post.responses`).Raw, `"floor"`)
	ask(200, "GET", "/v1/sites/127.0.0.1/openapi.json", "")
	assert.Contains(t, ask(200, "POST", "/v1/functions/learned.search", `{"q":"cliff"}`), "Cliff Walks")
	assert.Contains(t, ask(200, "GET", "/v1/library?query=learned.search", ""), "healthy")

	own := connectAgent(t, &mcp.StreamableClientTransport{Endpoint: base + site + "/mcp", HTTPClient: keyed})
	assert.Equal(t, []string{"get_file", "my__127_0_0_1__export", "my__127_0_0_1__search"}, own.toolNames(t))
	file := own.use(t, "my__127_0_0_1__export", fields{"q": "harbour"}).Get("result.file")
	const csv = "title,price\nQuiet Harbours,16.5\n"
	assert.Equal(t, csv, own.use(t, "get_file", fields{"id": file.Get("id").Str}).Get("text").Str)
	for _, path := range []string{file.Get("path").Str, "..", "../../search"} {
		assert.Equal(t, "not_found", own.use(t, "get_file", fields{"id": path}).Get("code").Str)
	}
	assert.Equal(t, csv, ask(200, "GET", "/v1/files/"+file.Get("id").Str, ""))
	ask(200, "DELETE", "/v1/files/"+file.Get("id").Str, "")
	ask(404, "GET", "/v1/files/"+file.Get("id").Str, "")

	main := connectAgent(t, &mcp.StreamableClientTransport{Endpoint: base + "/mcp", HTTPClient: keyed})
	assert.Contains(t, main.toolNames(t), "my__127_0_0_1__search")
	require.NoError(t, os.RemoveAll(filepath.Join(home, "learned", "search")))
	assert.NotContains(t, main.toolNames(t), "my__127_0_0_1__search")
	ask(404, "POST", "/v1/functions/learned.search", `{"q":"cliff"}`)
}

func TestAnAgentHearsOfANewRecipe(t *testing.T) {
	freshHome(t)
	agent, shop := stdioAgent(t), newBookshop(t, "")
	assert.Subset(t, agent.toolNames(t), []string{"browse_open", "browse_act", "browse_finish"})
	shop.learn(t, "hours")
	<-agent.toolsChanged

	waits := agent.use(t, "my__127_0_0_1__hours", fields{"q": "harbour"}).Get("result")
	require.Equal(t, "input_required", waits.Get("status").Str)
	done := agent.use(t, "my__127_0_0_1__hours",
		fields{"resume": waits.Get("resume").Str, waits.Get("choice.name").Str: waits.Get("choice.options.0.value").Str})
	assert.Equal(t, "8", done.Get("result.rows.0.opens").Raw, done.Raw)
}

func TestAnAgentLearnsFromHARFiles(t *testing.T) {
	freshHome(t)
	agent, shop := stdioAgent(t), newBookshop(t, "")
	var recordings []fields
	for _, word := range []string{"river", "marsh"} {
		text, err := os.ReadFile(shop.visit(t, shop.get("/api/search?q="+word)))
		require.NoError(t, err)
		recordings = append(recordings, fields{"har": string(text), "inputs": fields{"word": word}})
	}
	got := agent.use(t, "learn_from_har", fields{"name": "books", "recordings": recordings, "rename": fields{"title": "book"}})
	assert.Equal(t, "GET /api/search?q=${word}", got.Get("understood.outcome").Str, got.Raw)
	assert.Equal(t, "Cliff Walks", agent.use(t, got.Get("tool").Str, fields{"word": "cliff"}).Get("result.rows.0.book").Str)

	recordings[1]["har"] = "/etc/hostname"
	assert.Equal(t, "bad_argument", agent.use(t, "learn_from_har", fields{"name": "books", "recordings": recordings}).Get("code").Str)
}

func TestAnAgentTeachesATask(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	freshHome(t)
	agent, shop := stdioAgent(t), newBookshop(t, "")
	search := func(word string) (finished gjson.Result) {
		opened := agent.use(t, "browse_open", fields{"url": shop.url, "name": "books"})
		require.Contains(t, opened.Get("snapshot").Str, "@e1", opened.Raw)
		id := opened.Get("session").Str
		assert.Contains(t, agent.use(t, "browse_act", fields{"session": id, "actions": []fields{{"do": "jump"}}}).Get("error").Str,
			"action 1 of 1")
		acted := agent.use(t, "browse_act", fields{"session": id, "actions": []fields{
			{"do": "fill", "target": "@e1", "value": word, "name": "words"}, {"do": "click", "target": "button"}, {"do": "wait", "target": "li"},
		}})
		require.Contains(t, acted.Get("snapshot").Str, " costs ", acted.Raw)
		finished = agent.use(t, "browse_finish", fields{"session": id})
		assert.Equal(t, "bad_argument", agent.use(t, "browse_finish", fields{"session": id}).Get("code").Str)
		return finished
	}

	first := search("river")
	assert.Contains(t, first.Get("page.content").Str, "River Birds")
	assert.FileExists(t, first.Get("recording").Str)
	assert.False(t, first.Get("learned").Exists())
	second := search("marsh")
	require.Equal(t, "my__127_0_0_1__books", second.Get("tool").Str, second.Raw)
	assert.Equal(t, "Quiet Harbours", agent.use(t, "my__127_0_0_1__books", fields{"words": "harbour"}).Get("result.rows.0.title").Str)

	for url, says := range map[string]string{newBookshop(t, "").url: "choose another name", "file://" +
		first.Get("recording").Str: "want an address"} {
		assert.Contains(t, agent.use(t, "browse_open", fields{"url": url, "name": "books"}).Get("error").Str, says)
	}

	shop.moveSearch("/api/v2")
	local(t, "call", "learned.books", `{"words":"cliff"}`).exits(t, exitFailed)
	local(t, "relearn", "books").exits(t, exitFailed)
	kept := command(t, "", "relearn", "learned.books", "--allow-private", "--proxy", "direct", "--json").exits(t, 0)
	assert.FileExists(t, kept.Get("previous").Str)
	assert.Equal(t, "2", local(t, "call", "learned.books", `{"words":"cliff"}`).exits(t, 0).Get("rows.#").Raw)
}
