package chat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/reach/fault"
)

// object is a JSON object. The fields that were read into it are kept as they came.
type object map[string]any

// parseObject returns an empty object for anything but one.
func parseObject(raw string) object {
	o := object{}
	if doc := gjson.Parse(raw); doc.IsObject() {
		for name, value := range doc.Map() {
			o[name] = json.RawMessage(value.Raw)
		}
	}
	return o
}

func parseExtra(raw string) (object, error) {
	if raw != "" && (!gjson.Valid(raw) || !gjson.Parse(raw).IsObject()) {
		return nil, fault.Argument("Extra", `want a JSON object of request fields, such as {"reasoning_effort": "low"}`)
	}
	extra := parseObject(raw)
	for _, own := range []string{"model", "messages", "tools", "stream"} {
		if _, given := extra[own]; given {
			return nil, fault.Argument("Extra", "the client decides the field %q; leave it out", own)
		}
	}
	return extra, nil
}

func encode(model string, extra object, req Request) ([]byte, error) {
	messages := make([]object, len(req.Messages))
	for i, m := range req.Messages {
		messages[i] = encodeMessage(m)
	}
	out := maps.Clone(extra)
	out["model"], out["messages"] = model, messages
	var tools []object
	for _, t := range req.Tools {
		tools = append(tools, object{"type": "function", "function": t})
	}
	if tools != nil {
		out["tools"] = tools
	}
	return json.Marshal(out)
}

// encodeMessage lays m over the form in which it came, if it has one.
func encodeMessage(m Message) object {
	out, came := parseObject(m.Raw), decodeMessage(gjson.Parse(m.Raw))
	out["role"] = m.Role
	if m.Raw == "" || m.Content != came.Content || (len(m.Calls) == 0 && gjson.Get(m.Raw, "content").Type == gjson.Null) {
		out["content"] = m.Content // servers want content in a message that has no calls
	}
	if m.CallID != "" {
		out["tool_call_id"] = m.CallID
	}
	var calls []object
	for _, c := range m.Calls {
		var raw gjson.Result
		if i := slices.IndexFunc(came.Calls, func(other ToolCall) bool { return other.ID == c.ID }); i >= 0 {
			raw = gjson.Get(m.Raw, fmt.Sprint("tool_calls.", i))
		}
		call, function := parseObject(raw.Raw), parseObject(raw.Get("function").Raw)
		function["name"], function["arguments"] = c.Name, c.Arguments
		call["id"], call["type"], call["function"] = c.ID, "function", function
		calls = append(calls, call)
	}
	delete(out, "tool_calls") // an empty list is refused
	if calls != nil {
		out["tool_calls"] = calls
	}
	return out
}

func decode(answer []byte) (*Reply, error) {
	doc := gjson.ParseBytes(answer)
	message := doc.Get("choices.0.message")
	if !gjson.ValidBytes(answer) || !message.IsObject() {
		return nil, fault.New(fault.Unsupported, "the model's answer is not a chat completion; "+
			"check that its URL is that of an OpenAI-compatible API, which often ends in /v1")
	}
	if doc.Get("choices.0.finish_reason").Str == "length" {
		return nil, fault.New(fault.TooLarge, "the model's answer was cut off at its token limit; give it a larger context")
	}
	return &Reply{
		Message:     decodeMessage(message),
		InputTokens: int(doc.Get("usage.prompt_tokens").Int()), OutputTokens: int(doc.Get("usage.completion_tokens").Int()),
	}, nil
}

// decodeMessage allows for how servers differ: a call may lack its id or repeat
// another's, and have its arguments as an object rather than as a string.
func decodeMessage(message gjson.Result) Message {
	m := Message{Role: Assistant, Content: cmp.Or(message.Get("content").Str, message.Get("refusal").Str), Raw: message.Raw}
	seen := map[string]bool{"": true}
	for i, call := range message.Get("tool_calls").Array() {
		id := call.Get("id").Str
		if seen[id] {
			id = fmt.Sprint("call_", i)
		}
		seen[id] = true
		arguments := cmp.Or(call.Get("function.arguments").String(), "{}")
		m.Calls = append(m.Calls, ToolCall{ID: id, Name: call.Get("function.name").Str, Arguments: arguments})
	}
	return m
}
