package trivago

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	endpoint      = "https://mcp.trivago.com/mcp"
	sessionHeader = "Mcp-Session-Id"
	// passingFault begins the one sentence that stands for a failed search.
	passingFault = "An error occurred while searching"
)

type object = map[string]any

// callTool opens an MCP session and returns the result of one tool call. Three
// messages do not repay an MCP library in every program that imports a provider.
func callTool(ctx context.Context, call *bowmark.Call, name string, arguments object) (result gjson.Result, err error) {
	header := http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	send := func(message object, judge func(*reach.Response) error) (*reach.Response, error) {
		message["jsonrpc"] = "2.0"
		body, err := json.Marshal(message)
		if err != nil {
			return nil, err
		}
		return call.Do(ctx, reach.Request{URL: endpoint, Header: header.Clone(), Body: body, Judge: judge})
	}
	ask := func(id int64, method string, params object) (*reach.Response, error) {
		return send(object{"id": id, "method": method, "params": params}, func(res *reach.Response) (err error) {
			if res.Status < http.StatusBadRequest {
				result, err = readResult(res.Body, id)
			}
			return err
		})
	}

	res, err := ask(1, "initialize", object{
		"protocolVersion": "2025-03-26", "capabilities": object{}, "clientInfo": object{"name": "bowmark", "version": "1"},
	})
	if err != nil {
		return result, err
	}
	if id := res.Header.Get(sessionHeader); id != "" {
		header.Set(sessionHeader, id)
	}
	// The server also works without this, and a real failure shows in the call.
	_, _ = send(object{"method": "notifications/initialized"}, nil)
	_, err = ask(2, "tools/call", object{"name": name, "arguments": arguments})
	return result, err
}

// readResult returns the result of request id. A tool's text is never quoted in
// an error, since it may hold instructions for a language model.
func readResult(body []byte, id int64) (gjson.Result, error) {
	message := findMessage(string(body), id)
	result, refusal := message.Get("result"), message.Get("error")
	says := func(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), passingFault) }
	switch {
	case says(result.Get("content.0.text").Str) || (!message.Exists() && says(string(body))):
		return result, fault.New(fault.Unreachable, "the site's search failed for the moment; try again")
	case refusal.Get("code").Int() == -32603: // JSON-RPC's internal error
		return result, fault.New(fault.Unreachable, "the site's server failed with %.200q; try again", refusal.Get("message").Str)
	case refusal.IsObject():
		return result, fault.Changed("the server refused the call with %.200q", refusal.Get("message").Str)
	case result.Get("isError").Bool():
		return result, fault.New(fault.Unsupported, "the site rejected the search; check its location and dates")
	case !result.IsObject():
		return result, fault.Changed("the answer has no JSON-RPC result")
	}
	return result, nil
}

// findMessage reads a JSON body, or finds the answer to id in an event stream,
// where notifications may come first.
func findMessage(body string, id int64) gjson.Result {
	if gjson.Valid(body) {
		return gjson.Parse(body)
	}
	for event := range strings.SplitSeq(strings.ReplaceAll(body, "\r\n", "\n"), "\n\n") {
		var data string
		for line := range strings.Lines(event) {
			rest, ok := strings.CutPrefix(line, "data:")
			if !ok {
				continue
			}
			data += rest
			if !gjson.Valid(data) {
				continue // a message may span lines
			}
			if message := gjson.Parse(data); message.Get("id").Int() == id && !message.Get("method").Exists() {
				return message
			}
			data = ""
		}
	}
	return gjson.Result{}
}
