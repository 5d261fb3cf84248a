package browseragent

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/access"
	"github.com/bowmark/bowmark/internal/core/argcodec"
	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/recorder"
	"github.com/bowmark/bowmark/reach/fault"
)

func (req *StartRequest) check() error {
	if string(req.OutputSchema) == "null" {
		req.OutputSchema = nil
	}
	if !slices.Contains([]string{"", "auto", "jev", "browser_use"}, req.Backend) {
		return fault.Argument("backend", "want auto, jev or browser_use, not %.40q", req.Backend)
	}
	if req.Name != "" {
		if err := recipe.CheckName(req.Name); err != nil {
			return err
		}
	}
	for name := range req.Inputs {
		if err := recipe.CheckInputName(name); err != nil {
			return err
		}
	}
	_, badHosts := parseHosts("allowedHosts", req.AllowedHosts)
	_, badSchema := parseSchema(req.OutputSchema)
	return cmp.Or(checkText("task", req.Task), badHosts, badSchema)
}

// parseSchema returns nil for no schema.
func parseSchema(raw json.RawMessage) (resolved *jsonschema.Resolved, err error) {
	if len(raw) == 0 {
		return nil, nil
	}
	var schema jsonschema.Schema
	if err = json.Unmarshal(raw, &schema); err == nil {
		resolved, err = schema.Resolve(nil)
	}
	if err != nil {
		return nil, fault.Argument("outputSchema", "want a JSON Schema that refers to no other: %v", err)
	}
	return resolved, nil
}

func runStart(ctx context.Context, call *bowmark.Call, req StartRequest) (*StartResult, error) {
	client, err := bowmark.ClientFrom(ctx)
	if err != nil {
		return nil, err
	}
	if err := client.Reach().BrowserAvailable(); err != nil {
		return nil, err
	}
	a := agentOf(client)
	if a == nil {
		return nil, fault.New(fault.Unsupported,
			"the browser agent has no model. For the command, set BOWMARK_MODEL_URL (an OpenAI-compatible API, "+
				"such as http://localhost:11434/v1), BOWMARK_MODEL and, if it needs one, BOWMARK_MODEL_KEY; in Go, call browseragent.Configure")
	}
	t, err := newTask(ctx, a, client, req)
	if err != nil {
		return nil, err
	}
	t.warnOfUnapplied(call)
	if err := t.open(ctx); err != nil {
		return nil, err
	}
	link, err := a.links.issue(t)
	if err == nil {
		err = t.send(req.Task, false)
	}
	if err != nil {
		t.close(ctx, Closed)
		return nil, err
	}
	t.list.add(t)
	return &StartResult{ID: t.id, Status: Running, WatchURL: link, Backend: backend, Model: a.Model.Name(),
		AllowedHosts: t.gate.hosts.names()}, nil
}

func newTask(ctx context.Context, a *agent, client *bowmark.Client, req StartRequest) (*task, error) {
	hosts, _ := parseHosts("", req.AllowedHosts) // the request has been checked
	schema, _ := parseSchema(req.OutputSchema)
	if hosts == nil {
		hosts = a.hosts
	}
	if hosts == nil {
		hosts = hostsNamed(req.Task)
	}
	if hosts == nil {
		return nil, fault.Argument("allowedHosts",
			`the task names no site; name one in it, or list the hosts that the browser may reach, or "*" for any`)
	}
	req.Inputs = maps.Clone(req.Inputs)
	t := &task{
		id: "ba_" + strings.ToLower(rand.Text()[:16]), req: req, created: time.Now().UTC(),
		agent: a, client: client, list: taskListOf(client),
		gate:  &gate{hosts: hosts, ceiling: a.hosts, waiting: make(chan struct{}, 1)},
		guard: cmp.Or(callctx.Of(ctx).Guard(), new(custody.Guard)),
		state: Idle, changed: make(chan struct{}),
	}
	if client == a.owner { // a recording is no other tenant's to see
		t.folder = a.Folder
	}
	t.worker = newWorker(t, schema)
	return t, nil
}

func (t *task) warnOfUnapplied(call *bowmark.Call) {
	warn := func(given bool, field, why string) {
		if given {
			call.Warn(bowmark.CodeNotApplied, "%s was not applied: %s", field, why)
		}
	}
	req, model := t.req, t.agent.Model.Name()
	warn(req.Backend != "" && req.Backend != "auto", "backend", "the agent runs in this process")
	warn(req.Model != "" && req.Model != model, "model", "the configured one is "+model)
	warn(req.MaxCostUSD != 0, "maxCostUsd", "the model's prices are not known; the limits on steps and time bound its work")
	warn(req.ProxyCountry != "", "proxyCountry", "the browser uses the client's own network or proxy")
	warn(req.Name != "" && t.folder == "", "name", "this client's agent has no folder to keep recordings in")
}

// open takes a slot and a page. If it succeeds, the task must be closed.
func (t *task) open(ctx context.Context) (err error) {
	if err := t.list.reserve(t.agent.MaxOpen); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(t.req.Timeout, argcodec.MaxTimeout))
	defer cancel()
	// The call has announced the page as its write. Media is loaded, as a person may have to look.
	t.session, err = recorder.StartWith(callctx.WithJournal(ctx, nil), browser.Options{
		Admit: t.gate.admit, MayReach: t.gate.mayReach, OnInput: t.noteInput, Media: true,
	})
	if err != nil {
		t.list.release()
		return err
	}
	t.life, t.end = context.WithCancel(context.Background())

	t.mu.Lock()
	forget, ok := access.Of(t.client).Scope.OnClose(t.closeUnasked)
	t.forget, t.idle = forget, time.AfterFunc(t.agent.MaxIdle, t.expire)
	t.mu.Unlock()
	if !ok {
		t.closeUnasked()
		return fault.New(fault.Closed, "the client is closed; make another with bowmark.New")
	}
	return nil
}
