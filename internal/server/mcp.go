package server

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/internal/server/version"
	"github.com/bowmark/bowmark/reach/fault"
)

func newMCP(instructions string) *mcp.Server {
	return mcp.NewServer(&mcp.Implementation{Name: "bowmark", Version: version.String()}, &mcp.ServerOptions{Instructions: instructions})
}

// MCP returns the MCP server, to run it on another transport or to add and
// remove tools, which may be done at any time.
func (s *Server) MCP() *mcp.Server { return s.mcp }

// FunctionsMCP returns a new MCP server that has one tool for each function, by
// the tool's name, and no others.
func (s *Server) FunctionsMCP(tools map[string]bowmark.Function) *mcp.Server {
	m := newMCP(readingAnswers)
	for name, fn := range tools {
		s.AddFunctionTool(m, name, fn)
	}
	return m
}

// AddFunctionTool adds a tool to m that takes fn's request and answers with a
// run envelope.
func (s *Server) AddFunctionTool(m *mcp.Server, name string, fn bowmark.Function) {
	info := fn.Info()
	tool := &mcp.Tool{
		Name: name, Description: info.Summary, InputSchema: schema.Request(info),
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: !info.Writes},
	}
	AddTool(m, tool, func(ctx context.Context, req *mcp.CallToolRequest, request json.RawMessage) (*mcp.CallToolResult, error) {
		return s.eliciting(ctx, req, func() (*hosted.Run, error) { return s.Call(ctx, fn, request) })
	})
}

// AddTool adds a tool to m. Unless the tool has an input schema, it gets that of
// In. A string that handle returns is the tool's text, anything else is sent as
// JSON, and an error is sent as an envelope.
func AddTool[In, Out any](m *mcp.Server, tool *mcp.Tool, handle func(context.Context, *mcp.CallToolRequest, In) (Out, error)) {
	if tool.InputSchema == nil {
		input := schema.For[In]()
		input.Title, tool.InputSchema = "", input
	}
	m.AddTool(tool, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var in In
		arguments := req.Params.Arguments
		if len(arguments) == 0 {
			arguments = json.RawMessage("{}")
		}
		if err := DecodeObject(arguments, &in); err != nil {
			return toolResult(&hosted.Run{Outcome: hosted.Refusal(err)})
		}
		out, err := handle(ctx, req, in)
		if err != nil {
			return toolResult(&hosted.Run{Outcome: hosted.Refusal(err)})
		}
		return toolResult(out)
	})
}

func toolResult(out any) (*mcp.CallToolResult, error) {
	if result, ok := out.(*mcp.CallToolResult); ok {
		return result, nil
	}
	if text, ok := out.(string); ok {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil
	}
	body, err := encode(out)
	if err != nil {
		return nil, err
	}
	result := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: strings.TrimSpace(string(body))}}}
	if body[0] == '{' {
		result.StructuredContent = json.RawMessage(body)
	}
	// Agents retry what is marked as an error, and needs_user must be waited out.
	if run, ok := out.(*hosted.Run); ok {
		result.IsError = run.Status == hosted.Failed
	}
	return result, nil
}

// MCPHandler returns a route's handler that speaks MCP's streamable HTTP for the
// server that pick chooses.
//
// It keeps no MCP sessions, so any of several servers can answer a request and
// no open stream delays a shutdown.
func MCPHandler(pick func(*http.Request) (*mcp.Server, error)) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		m, err := pick(r)
		if err != nil {
			return err
		}
		if r.Method != http.MethodPost {
			w.Header().Set("Allow", http.MethodPost)
			return fault.New(badMethod, "this MCP endpoint takes POST, and has no stream of its own")
		}
		body, err := readBody(r)
		if err != nil {
			return err
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return m }, &mcp.StreamableHTTPOptions{
			Stateless: true, JSONResponse: true, PropagateRequestCancellation: true,
			MaxRequestBodyBytes: -1, // it has been read, under the server's own limit
			// The key already stops DNS rebinding, and this check would refuse
			// a reverse proxy on the same machine.
			DisableLocalhostProtection: true,
		}).ServeHTTP(w, r)
		return nil
	}
}

func (s *Server) mcpRoute() Route {
	return Route{Pattern: "/mcp", Handler: MCPHandler(func(*http.Request) (*mcp.Server, error) { return s.mcp, nil })}
}
