package server

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/internal/server/version"
)

func (s *Server) newMCP(instructions string) *mcp.Server {
	m := mcp.NewServer(&mcp.Implementation{Name: "bowmark", Version: version.String()}, &mcp.ServerOptions{Instructions: instructions})
	m.AddReceivingMiddleware(s.mcpHTTP.forCaller)
	return m
}

// MCP returns the MCP server, to run it on another transport or to add and
// remove tools, which may be done at any time.
func (s *Server) MCP() *mcp.Server { return s.mcp }

// FunctionsMCP returns a new MCP server that has one tool for each function, by
// the tool's name, and no others.
func (s *Server) FunctionsMCP(tools map[string]bowmark.Function) *mcp.Server {
	m := s.newMCP(readingAnswers)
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
	AddTool(m, tool, func(ctx context.Context, req *mcp.CallToolRequest, request json.RawMessage) (any, error) {
		return s.runTool(ctx, req, func(ctx context.Context) (*hosted.Run, error) { return s.Call(ctx, fn, request) })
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

func (s *Server) mcpRoute() Route {
	return s.MCPRoute("/mcp", func(*http.Request) (*mcp.Server, error) { return s.mcp, nil })
}
