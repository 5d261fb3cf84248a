package server

import (
	"context"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach/fault"
)

// OfferTools makes the named tools the only ones of the main MCP server. A function's path gives that function a tool.
func (s *Server) OfferTools(ctx context.Context, names []string) error {
	if s.offered.Load() != nil {
		return fault.New(fault.Unsupported, "the MCP tools have been chosen already; name them all in one call")
	}
	builtIn, err := s.toolNames(ctx)
	if err != nil {
		return fault.New(fault.Internal, "the MCP tools cannot be listed: %w", err)
	}
	lib, functions := s.Library(), map[string]bowmark.Function{}
	tools, offered := lib.Tools(), []string{}
	for _, name := range names {
		i := slices.IndexFunc(tools, func(t bowmark.Tool) bool { return t.Path == name })
		switch {
		case slices.Contains(builtIn, name):
			offered = append(offered, name)
		case i >= 0:
			offered = append(offered, tools[i].Name)
			functions[tools[i].Name], _ = lib.Lookup(name) // the library has just listed it
		default:
			return fault.Argument("names", "%.80q is neither a function's path nor one of %s", name, strings.Join(builtIn, ", "))
		}
	}
	for name, fn := range functions {
		s.AddFunctionTool(s.mcp, name, fn)
	}
	s.offered.Store(&offered)
	return nil
}

// toolNames asks the main MCP server for its tools, as the SDK tells them only to a client.
func (s *Server) toolNames(ctx context.Context) (names []string, err error) {
	near, far := mcp.NewInMemoryTransports()
	serving, err := s.mcp.Connect(ctx, far, nil)
	if err != nil {
		return nil, err
	}
	defer serving.Close()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bowmark"}, nil).Connect(ctx, near, nil)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		names = append(names, tool.Name)
	}
	return names, nil
}

// offerOnly is MCP middleware that hides the tools which were not chosen, even those that are added later.
func (s *Server) offerOnly(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		offered := s.offered.Load()
		if offered == nil {
			return next(ctx, method, req)
		}
		hidden := func(name string) bool { return !slices.Contains(*offered, name) }
		if call, ok := req.(*mcp.CallToolRequest); ok && hidden(call.Params.Name) {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "this server does not offer that tool"}
		}
		advice := instructions
		if slices.ContainsFunc([]string{"get_library", "run", "report"}, hidden) {
			advice = readingAnswers
		}
		result, err := next(ctx, method, req)
		if err != nil {
			return nil, err
		}
		switch result := result.(type) {
		case *mcp.ListToolsResult:
			result.Tools = slices.DeleteFunc(result.Tools, func(t *mcp.Tool) bool { return hidden(t.Name) })
		case *mcp.InitializeResult:
			result.Instructions = advice
		case *mcp.DiscoverResult:
			result.Instructions = advice
		}
		return result, nil
	}
}
