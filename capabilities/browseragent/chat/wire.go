package chat

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/reach/fault"
)

type wireRequest struct {
	Model    string        `json:"model"`
	Messages []wireMessage `json:"messages"`
	Tools    []wireTool    `json:"tools,omitempty"`
}

type wireMessage struct {
	Role       Role       `json:"role"`
	Content    string     `json:"content"`
	ToolCalls  []wireCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type wireTool struct {
	Type     string `json:"type"`
	Function Tool   `json:"function"`
}

type wireCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

func encode(model string, req Request) ([]byte, error) {
	out := wireRequest{Model: model}
	for _, m := range req.Messages {
		message := wireMessage{Role: m.Role, Content: m.Content, ToolCallID: m.CallID}
		for _, c := range m.Calls {
			call := wireCall{ID: c.ID, Type: "function"}
			call.Function.Name, call.Function.Arguments = c.Name, c.Arguments
			message.ToolCalls = append(message.ToolCalls, call)
		}
		out.Messages = append(out.Messages, message)
	}
	for _, t := range req.Tools {
		out.Tools = append(out.Tools, wireTool{"function", t})
	}
	return json.Marshal(out)
}

// decode reads an answer. Servers differ, so a call may lack its id, and have
// its arguments as an object rather than as a string.
func decode(answer []byte) (*Reply, error) {
	doc := gjson.ParseBytes(answer)
	message := doc.Get("choices.0.message")
	if !gjson.ValidBytes(answer) || !message.IsObject() {
		return nil, fault.New(fault.Unsupported, "the model's answer is not a chat completion; check that its URL is that of an OpenAI-compatible API, which often ends in /v1")
	}
	if doc.Get("choices.0.finish_reason").Str == "length" {
		return nil, fault.New(fault.TooLarge, "the model's answer was cut off at its token limit; give it a larger context")
	}
	reply := &Reply{
		Message:     Message{Role: Assistant, Content: cmp.Or(message.Get("content").Str, message.Get("refusal").Str)},
		InputTokens: int(doc.Get("usage.prompt_tokens").Int()), OutputTokens: int(doc.Get("usage.completion_tokens").Int()),
	}
	for i, call := range message.Get("tool_calls").Array() {
		reply.Calls = append(reply.Calls, ToolCall{
			ID:        cmp.Or(call.Get("id").Str, fmt.Sprint("call_", i)),
			Name:      call.Get("function.name").Str,
			Arguments: cmp.Or(call.Get("function.arguments").String(), "{}"),
		})
	}
	return reply, nil
}
