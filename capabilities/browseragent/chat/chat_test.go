package chat_test

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/capabilities/browseragent/chat"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach/fault"
)

func client(t *testing.T, h http.HandlerFunc) *chat.Client {
	t.Helper()
	c, err := chat.New(chat.Config{BaseURL: "https://model.test/v1/", Model: "small", Key: "sk-secret", Transport: testkit.Transport(h)})
	require.NoError(t, err)
	return c
}

func TestChat(t *testing.T) {
	c := client(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.Equal(t, "POST https://model.test/v1/chat/completions", r.Method+" "+r.URL.String())
		assert.Equal(t, "Bearer sk-secret", r.Header.Get("Authorization"))
		assert.JSONEq(t, `{"model": "small", "messages": [
			{"role": "user", "content": "hi"},
			{"role": "assistant", "content": "", "tool_calls": [{"id": "1", "type": "function", "function": {"name": "look", "arguments": "{}"}}]},
			{"role": "tool", "content": "a page", "tool_call_id": "1"}],
			"tools": [{"type": "function", "function": {"name": "look", "parameters": {"type": "object"}}}]}`, string(body))
		_, _ = io.WriteString(w, `{"choices": [{"message": {"content": null, "tool_calls": [
			{"id": "2", "function": {"name": "look", "arguments": "{\"at\":1}"}},
			{"function": {"name": "look", "arguments": {"at":2}}}]}}], "usage": {"prompt_tokens": 7, "completion_tokens": 3}}`)
	})
	reply, err := c.Chat(t.Context(), chat.Request{
		Messages: []chat.Message{
			{Role: chat.User, Content: "hi"},
			{Role: chat.Assistant, Calls: []chat.ToolCall{{ID: "1", Name: "look", Arguments: "{}"}}},
			{Role: chat.ToolResult, CallID: "1", Content: "a page"},
		},
		Tools: []chat.Tool{{Name: "look", Parameters: json.RawMessage(`{"type": "object"}`)}},
	})
	require.NoError(t, err)
	reply.Raw = ""
	assert.Equal(t, &chat.Reply{InputTokens: 7, OutputTokens: 3, Message: chat.Message{Role: chat.Assistant, Calls: []chat.ToolCall{
		{ID: "2", Name: "look", Arguments: `{"at":1}`}, {ID: "call_1", Name: "look", Arguments: `{"at":2}`},
	}}}, reply)
}

func TestMessagesGoBackAsTheyCame(t *testing.T) {
	const (
		first = `{"id": "a", "type": "function", "function": {"name": "look", "arguments": "{}"},
			"extra_content": {"google": {"thought_signature": "c2ln"}}}`
		second   = `{"id": "b", "type": "function", "function": {"name": "look", "arguments": "{}"}}`
		gemini   = `{"role": "assistant", "tool_calls": [` + first + `, ` + second + `]}`
		deepseek = `{"role": "assistant", "content": "hm", "reasoning_content": "First look.", "tool_calls": [` + second + `]}`
	)
	for name, tc := range map[string]struct {
		came, want string
		change     func(*chat.Message)
	}{
		"Gemini":         {came: gemini, want: gemini},
		"DeepSeek":       {came: deepseek, want: deepseek},
		"a call dropped": {gemini, `{"role": "assistant", "tool_calls": [` + first + `]}`, func(m *chat.Message) { m.Calls = m.Calls[:1] }},
		"text changed":   {deepseek, strings.Replace(deepseek, "hm", "[hidden]", 1), func(m *chat.Message) { m.Content = "[hidden]" }},
		"nothing said":   {came: `{"content": null, "tool_calls": [], "n": 1}`, want: `{"role": "assistant", "content": "", "n": 1}`},
	} {
		var sent []byte
		endpoint := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			sent, _ = io.ReadAll(r.Body)
			_, _ = io.WriteString(w, `{"choices": [{"message": `+tc.came+`}]}`)
		})
		const extra = `"reasoning_effort": "low", "thinking": {"type": "enabled"}`
		c, err := chat.New(chat.Config{BaseURL: "https://model.test", Model: "m", Extra: "{" + extra + "}",
			Transport: testkit.Transport(endpoint)})
		require.NoError(t, err)
		reply, err := c.Chat(t.Context(), chat.Request{})
		require.NoError(t, err)
		if tc.change != nil {
			tc.change(&reply.Message)
		}
		_, err = c.Chat(t.Context(), chat.Request{Messages: []chat.Message{reply.Message}})
		require.NoError(t, err)
		assert.JSONEq(t, `{"model": "m", `+extra+`, "messages": [`+tc.want+`]}`, string(sent), name)
	}
}

func TestFailures(t *testing.T) {
	for _, tc := range []struct {
		status int
		body   string
		code   fault.Code
		says   string
	}{
		{401, `{"error": {"message": "bad key sk-secret"}}`, fault.Blocked, "bad key [key]"},
		{400, `[{"error": {"code": 400, "message": "missing a thought_signature"}}]`, fault.Unsupported, "missing a thought_signature"},
		{200, `[{"error": {"message": "overloaded"}}]`, fault.Unreachable, "overloaded"},
		{429, ``, fault.RateLimited, "try again later"},
		{404, `{"error": "no such model"}`, fault.Unsupported, "no such model"},
		{503, `<html>`, fault.Unreachable, "503"},
		{200, `{"error": {"message": "overloaded"}}`, fault.Unreachable, "overloaded"},
		{200, `<html>`, fault.Unsupported, "not a chat completion"},
		{200, `{"choices": [{"message": {"content": "a"}`, fault.Unsupported, "not a chat completion"},
		{200, `{"choices": [{"message": {"content": "a"}, "finish_reason": "length"}]}`, fault.TooLarge, "cut off"},
	} {
		_, err := client(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "3")
			w.WriteHeader(tc.status)
			_, _ = io.WriteString(w, tc.body)
		}).Chat(t.Context(), chat.Request{})
		assert.Equal(t, tc.code, fault.CodeOf(err), tc.body)
		require.ErrorContains(t, err, tc.says)
		if tc.code == fault.RateLimited {
			assert.Equal(t, 3*time.Second, fault.From(err).RetryAfter)
		}
	}
}

func TestBadConfig(t *testing.T) {
	for cfg, field := range map[chat.Config]string{
		{BaseURL: "localhost:11434", Model: "m"}:                                 "BaseURL",
		{BaseURL: "http://localhost"}:                                            "Model",
		{BaseURL: "http://localhost", Model: "m", Extra: "reasoning_effort=low"}: "Extra",
		{BaseURL: "http://localhost", Model: "m", Extra: `["low"]`}:              "Extra",
		{BaseURL: "http://localhost", Model: "m", Extra: `{"stream": true}`}:     "Extra",
	} {
		_, err := chat.New(cfg)
		assert.Equal(t, field, fault.From(err).Field)
	}
}
