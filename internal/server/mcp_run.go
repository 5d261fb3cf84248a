package server

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/handoff"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	// heartbeat is the longest that a client which asked for progress hears nothing.
	heartbeat = 5 * time.Second
	// inputRequestsSince is the protocol version from which a tool asks for input in its result, and is called again.
	inputRequestsSince = "2026-07-28"
	signInInput        = "sign-in"
)

// toolTime returns how long an MCP tool may run.
func (s *Server) toolTime() time.Duration { return min(s.cfg.ToolTime, s.pool.Limits().Time) }

// runTool returns the answer of a tool that runs, in time for its client. One that can show its user a URL is asked to
// show a handoff's, and gets the answer of a second run if the person is done in time.
func (s *Server) runTool(ctx context.Context, req *mcp.CallToolRequest, run func(context.Context) (*hosted.Run, error)) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, s.toolTime())
	defer cancel()
	ctx, stop := reportProgress(ctx, req)
	defer stop()
	// The person gets two thirds of the time, and the second run the rest.
	forPerson, cancel := context.WithTimeout(ctx, s.toolTime()*2/3)
	defer cancel()

	reply, asked := req.Params.InputResponses[signInInput].(*mcp.ElicitResult)
	if asked && reply.Action == "accept" {
		s.handoffs.Wait(forPerson, s.caller(ctx), req.Params.RequestState) // however it ends, the run tells
	}
	out, err := run(ctx)
	if err != nil || asked || !s.mayElicit(req, out) {
		return out, err
	}
	link := out.Meta.Handoff
	ask := &mcp.ElicitParams{
		Mode: "url", URL: link.URL, ElicitationID: link.Ref, Message: out.Needs[0].ProviderTitle + " needs you before the task can go on.",
	}
	if client := req.Session.InitializeParams(); client == nil || client.ProtocolVersion >= inputRequestsSince {
		return &mcp.CallToolResult{RequestState: link.Ref, InputRequests: mcp.InputRequestMap{signInInput: ask}}, nil
	}
	reply, err = req.Session.Elicit(forPerson, ask)
	if err != nil || reply.Action != "accept" || s.handoffs.Wait(forPerson, s.caller(ctx), link.Ref) != handoff.Done {
		return out, nil // it has the link, and says how to wait
	}
	_ = req.Session.NotifyElicitationComplete(ctx, &mcp.ElicitationCompleteParams{ElicitationID: link.Ref}) // the answer tells too
	return run(ctx)
}

func (s *Server) mayElicit(req *mcp.CallToolRequest, out *hosted.Run) bool {
	can := req.ClientCapabilities()
	return can != nil && can.Elicitation != nil && can.Elicitation.URL != nil && out.Meta != nil && out.Meta.Handoff != nil && !s.wrote(out)
}

// reportProgress tells a client that asked for it of each call that ends under the returned context, until stop is called.
func reportProgress(ctx context.Context, req *mcp.CallToolRequest) (_ context.Context, stop func()) {
	token := req.Params.GetProgressToken()
	if token == nil {
		return ctx, func() {}
	}
	// A client that is slow to read must not hold up the calls, so it may miss some.
	messages, stopped := make(chan string, 64), make(chan struct{})
	var sender sync.WaitGroup
	sender.Go(func() {
		for sent := 1.0; ; sent++ {
			message := "still working"
			select {
			case message = <-messages:
			case <-time.After(heartbeat):
			case <-stopped:
				if len(messages) == 0 {
					return
				}
				message = <-messages
			}
			// A client that has gone cannot be told.
			_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: sent, Message: message})
		}
	})
	ended := func(path string, rows int, err error) {
		message := fmt.Sprintf("%s: %d rows", path, rows)
		if err != nil {
			message = fmt.Sprintf("%s: %s", path, fault.CodeOf(err))
		}
		select {
		case messages <- message:
		default:
		}
	}
	return callctx.With(ctx, func(s *callctx.State) { s.Ended = ended }), func() {
		close(stopped)
		sender.Wait()
	}
}
