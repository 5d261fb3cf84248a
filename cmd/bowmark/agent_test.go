package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bowmark/bowmark/internal/dev/testkit"
)

func TestBrowserAgentTakesTheModelOfTheEnvironment(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w,
			`{"choices": [{"message": {"tool_calls": [{"function": {"name": "finish", "arguments": {"result": "nothing to do"}}}]}}]}`)
	}))
	defer endpoint.Close()
	t.Setenv("BOWMARK_MODEL_URL", endpoint.URL)
	t.Setenv("BOWMARK_MODEL", "scripted")
	got := command(t, `const agent = bowmark.browser_agent, {id} = await agent.start({task: "Rest", allowedHosts: ["shop.test"]});
		const {model, result} = await agent.status(id, {waitMs: 45000});
		return [model, result, (await agent.stop(id)).status].join()`, "run", "-")
	assert.Contains(t, got.stdout, "scripted,nothing to do,stopped", got.stderr)
}
