// Package browseragent has a model do a task in a browser, for sites that no
// function covers. On the wire it is browser_agent.
//
// [Configure] gives a client its model. [Start] begins a task, [Status] follows
// it, [Send] answers its questions, and [Stop] ends it and returns its recording,
// from which package learned makes a function that needs no model.
//
// The model is not trusted. The list of hosts, the limits and the question
// before a write are enforced outside it, and it is given no password.
package browseragent

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Start opens a browser and returns while the model works. The task outlives
// ctx: it belongs to the client, and holds one of its pages until [Stop].
func Start(ctx context.Context, req StartRequest) (*StartResult, error) { return start.Call(ctx, req) }

// Status tells how a task stands. A task that failed is a result, not an error.
func Status(ctx context.Context, req StatusRequest) (*StatusResult, error) {
	return status.Call(ctx, req)
}

// Send answers a task's question, or gives it more to do.
func Send(ctx context.Context, req SendRequest) (*SendResult, error) { return send.Call(ctx, req) }

// Stop ends a task and closes its page. Stopping twice is harmless.
func Stop(ctx context.Context, req StopRequest) (*StopResult, error) { return stop.Call(ctx, req) }

// List returns the client's tasks, oldest first.
func List(ctx context.Context, req ListRequest) (*ListResult, error) { return list.Call(ctx, req) }

// WatchLink returns a new link to a task's browser, and ends the old one.
func WatchLink(ctx context.Context, req WatchLinkRequest) (*WatchLinkResult, error) {
	return watchLink.Call(ctx, req)
}

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function {
	return []bowmark.Function{start, status, send, stop, list, watchLink}
}

const (
	backend = "local"
	maxWait = 45 * time.Second
)

var (
	unit  = bowmark.Unit{Title: "Browser agent", Summary: "A model that does a task in a browser.", Rung: reach.RungBrowser, Hosted: true}
	idArg = bowmark.Arg{Name: "id", Field: "id"}
)

var start = bowmark.Define(bowmark.Def[StartRequest, StartResult]{
	Path:     "browser_agent.start",
	Summary:  "Start a browser agent on a task that no function covers. Follow it with status, and always stop it.",
	Keywords: startKeywords,
	Unit:     unit, Writes: true,
	Example: func(bowmark.Date) StartRequest { return StartRequest{Task: "Tell me the main heading of example.com"} },
	Check:   func(req *StartRequest, _ time.Time) error { return req.check() },
	Run:     runStart,
})

var status = bowmark.Define(bowmark.Def[StatusRequest, StatusResult]{
	Path:    "browser_agent.status",
	Summary: "Get the steps of a browser agent, and its question, result or error.",
	Unit:    unit, Args: []bowmark.Arg{idArg, {Name: "options"}},
	Check: func(req *StatusRequest, _ time.Time) error { return checkID(req.ID) },
	Run: func(ctx context.Context, call *bowmark.Call, req StatusRequest) (*StatusResult, error) {
		t, err := find(ctx, req.ID)
		if err != nil {
			return nil, err
		}
		from, err := strconv.Atoi(cmp.Or(req.Cursor, "0"))
		if err != nil || from < 0 {
			return nil, errCursor()
		}
		if req.Wait > maxWait {
			call.Warn(bowmark.CodeNotApplied, "waitMs was lowered to its cap of %d", maxWait.Milliseconds())
		}
		if err := t.wait(ctx, min(req.Wait, cmp.Or(req.Timeout, maxWait), maxWait)); err != nil {
			return nil, err
		}
		if refused := t.gate.refusedHosts(); len(refused) > 0 {
			call.Warn(bowmark.CodeCaveat, "requests to %s were not sent; put them in allowedHosts if the task needs them",
				t.guard.Redact(strings.Join(refused, ", ")))
		}
		return t.report(from)
	},
})

var send = bowmark.Define(bowmark.Def[SendRequest, SendResult]{
	Path:    "browser_agent.send",
	Summary: `Answer a browser agent's question, or instruct it further. Only "yes" approves a write: pass that question on to the user.`,
	Unit:    unit, Writes: true, Args: []bowmark.Arg{idArg, {Name: "message", Field: "message"}, {Name: "options"}},
	Check: func(req *SendRequest, _ time.Time) error {
		return cmp.Or(checkID(req.ID), checkText("message", req.Message))
	},
	Run: func(ctx context.Context, _ *bowmark.Call, req SendRequest) (*SendResult, error) {
		t, err := find(ctx, req.ID)
		if err != nil {
			return nil, err
		}
		if _, err := callctx.Announce(ctx, callctx.ByBrowser, ""); err != nil {
			return nil, err
		}
		if err := t.send(req.Message, req.Interrupt); err != nil {
			return nil, err
		}
		return &SendResult{ID: t.id, Status: Running}, nil
	},
})

var stop = bowmark.Define(bowmark.Def[StopRequest, StopResult]{
	Path:    "browser_agent.stop",
	Summary: "Stop a browser agent, and keep the recording of what it finished.",
	Unit:    unit, Writes: true, Args: []bowmark.Arg{idArg},
	Check: func(req *StopRequest, _ time.Time) error { return checkID(req.ID) },
	Run: func(ctx context.Context, _ *bowmark.Call, req StopRequest) (*StopResult, error) {
		t, err := find(ctx, req.ID)
		if err != nil {
			return nil, err
		}
		return t.close(ctx, Stopped), nil
	},
})

var list = bowmark.Define(bowmark.Def[ListRequest, ListResult]{
	Path:    "browser_agent.list",
	Summary: "List the browser agents that this client has started.",
	Unit:    unit, Args: []bowmark.Arg{{Name: "options"}},
	Example: func(bowmark.Date) ListRequest { return ListRequest{Open: new(true)} },
	Run: func(ctx context.Context, _ *bowmark.Call, req ListRequest) (*ListResult, error) {
		client, err := bowmark.ClientFrom(ctx)
		if err != nil {
			return nil, err
		}
		res := new(ListResult)
		for _, t := range taskListOf(client).all() {
			if s := t.summary(); s.HoldsSlot || (req.Open != nil && !*req.Open) {
				res.Sessions = append(res.Sessions, s)
			}
		}
		return res, nil
	},
})

var watchLink = bowmark.Define(bowmark.Def[WatchLinkRequest, WatchLinkResult]{
	Path:    "browser_agent.watchLink",
	Summary: "Replace the private link at which a person watches a browser agent or takes over.",
	Unit:    unit, Writes: true, Args: []bowmark.Arg{idArg},
	Check: func(req *WatchLinkRequest, _ time.Time) error { return checkID(req.ID) },
	Run: func(ctx context.Context, _ *bowmark.Call, req WatchLinkRequest) (*WatchLinkResult, error) {
		t, err := find(ctx, req.ID)
		if err != nil {
			return nil, err
		}
		url, err := t.agent.links.issue(t)
		if err != nil {
			return nil, err
		}
		return &WatchLinkResult{ID: t.id, WatchURL: url}, nil
	},
})

func checkID(id string) error {
	if id == "" {
		return fault.Argument("id", "want the id that start gave")
	}
	return nil
}

// maxText bounds a task or a message, in bytes.
const maxText = 20_000

func checkText(field, text string) error {
	if strings.TrimSpace(text) == "" || len(text) > maxText {
		return fault.Argument(field, "want plain language, of at most %d bytes", maxText)
	}
	return nil
}

func errCursor() error {
	return fault.Argument("cursor", "want the cursor of an earlier status of this task, or none for every step")
}
