package browseragent_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/browseragent"
	"github.com/bowmark/bowmark/capabilities/browseragent/chat"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers/learned"
)

type request = browseragent.StartRequest

var finish = move{"finish", "result", "done"}

func TestFinishedTasksAreLearned(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	s, folder := newSite(t), learned.Folder(t.TempDir())
	search := func(kind string) []move {
		return []move{{"open", "url", s.URL}, {"fill", "target", "Kind", "value", kind, "name", "kind"},
			{"press", "target", "Kind", "key", "Enter"}, finish}
	}
	r := newRig(t, browseragent.Config{Folder: folder}, append(search("green"), search("black")...)...)
	var stopped *browseragent.StopResult
	for _, kind := range []string{"green", "black"} {
		id := r.start(request{Task: "Find " + kind + " tea at " + s.URL, Name: "teas"}).ID
		status := r.await(id, browseragent.Idle)
		assert.Equal(t, "done", *status.Result)
		assert.Equal(t, `fill "Kind": `+kind, status.Steps[1].Text)
		assert.Regexp(t, `(?s)<page-\w+>\nTitle: Teas.*`+teas[kind][1]+`.*</page-\w+>`, r.read())

		later, err := browseragent.Status(r.ctx, browseragent.StatusRequest{ID: id, Cursor: status.Cursor})
		require.NoError(t, err)
		assert.Empty(t, later.Steps)
		stopped = r.stop(id)
		assert.FileExists(t, stopped.File)
	}
	require.Equal(t, "learned.teas", stopped.Learned, stopped.Warnings)

	before := r.read()
	function, err := folder.Load("teas")
	require.NoError(t, err)
	res, err := function.Call(r.ctx, learned.Request{"kind": "green"})
	require.NoError(t, err)
	whole, _ := json.Marshal(res)
	assert.Contains(t, string(whole), "Longjing")
	assert.Equal(t, before, r.read(), "the model was asked")
}

func TestWritesWaitForAYes(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	s := newSite(t)
	cart, order := move{"open", "url", s.URL + "/cart"}, move{"click", "target", "Continue"}
	r := newRig(t, browseragent.Config{}, cart, order, order, finish, cart, move{"click", "target", "Buy now"}, finish)
	id := r.start(request{Task: "Order sencha at " + s.URL}).ID
	answer := func(about, message string, sentSoFar ...string) {
		t.Helper()
		q := r.await(id, browseragent.NeedsInput).Question
		assert.True(t, q.Approval)
		assert.Contains(t, q.Question, about)
		assert.Equal(t, sentSoFar, s.writes())
		r.send(id, message)
	}
	const ordered = "POST /order tea=sencha"
	answer("POST "+s.URL+`/order with "tea=sencha"`, "yes, but not today")
	answer("/order", "Yes.")
	r.await(id, browseragent.Idle)
	assert.Contains(t, r.read(), "yes, but not today")
	assert.Contains(t, r.read(), "Thank you")

	// A yes to a click covers one write, and stopping refuses the one that is held.
	r.send(id, "Buy another.")
	answer(`click "Buy now"`, "yes", ordered)
	assert.Contains(t, r.await(id, browseragent.NeedsInput).Question.Question, "/again")
	assert.Nil(t, r.stop(id).Recording)
	assert.Equal(t, []string{ordered, "PUT /basket"}, s.writes())
}

func TestOtherHostsAreNotReached(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	s := newSite(t)
	r := newRig(t, browseragent.Config{},
		move{"open", "url", s.elsewhere + "/direct"}, move{"open", "url", s.URL + "/leaky"}, move{"click", "target", "Offer"},
		move{"click", "target", "a[href]"}, move{"press", "target", "Offer", "key", "Control+c"}, move{"shell"}, move{"click"},
		move{"give_up", "reason", "the offer is elsewhere"})
	status := r.await(r.start(request{Task: "Read the offer at " + s.URL}).ID, browseragent.Failed)
	assert.Equal(t, "gave_up: the offer is elsewhere", *status.Error)
	assert.Empty(t, s.writes())
	require.Len(t, status.Warnings, 1)
	assert.Contains(t, status.Warnings[0].Message, s.elsewhere[len("http://"):])
	for _, told := range []string{"is not an allowed host", "must be a reference", "key must be one of",
		"call one of your tools", "click needs target"} {
		assert.Contains(t, r.read(), told)
	}
}

func TestAPersonSignsIn(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	s := newSite(t)
	r := newRig(t, browseragent.Config{}, move{"open", "url", s.URL + "/login"},
		move{"fill", "target", "Password", "value", "a guess"}, finish)
	started := r.start(request{Task: "Sign in at " + s.URL})
	assert.Equal(t, browseragent.Takeover, r.await(started.ID, browseragent.NeedsInput).Question.Kind)

	fresh, err := browseragent.WatchLink(r.ctx, browseragent.WatchLinkRequest{ID: started.ID})
	require.NoError(t, err)
	const typing = `[{"mouse": {"type": "down", "x": 20, "y": 20, "button": "left", "clicks": 1}},
		{"mouse": {"type": "up", "x": 20, "y": 20, "button": "left", "clicks": 1}},
		{"text": "` + password + `"}, {"key": {"key": "Enter"}}, {"key": {"key": "Enter", "up": true}}]`
	assert.Equal(t, http.StatusGone, r.post(started.WatchURL, "input", typing))
	require.Equal(t, http.StatusNoContent, r.post(fresh.WatchURL, "input", typing))
	<-s.signedIn
	viewer, err := learned.Open(r.ctx, fresh.WatchURL, nil)
	require.NoError(t, err)
	defer viewer.Close()
	require.NoError(t, viewer.Act(r.ctx, learned.Action{Do: "wait", Target: "#screen[src]"},
		learned.Action{Do: "click", Target: "#hand-back"}, learned.Action{Do: "wait", Target: "#handed:not(:empty)"}))
	r.await(started.ID, browseragent.Idle)
	assert.Equal(t, http.StatusBadRequest, r.post(fresh.WatchURL, "input", typing), "only a takeover lets one drive")

	assert.Contains(t, r.read(), "Your password is REDACTED and your session REDACTED")
	assert.NotContains(t, r.read(), password)
	har, err := r.stop(started.ID).Recording.HAR()
	require.NoError(t, err)
	assert.NotContains(t, string(har), password)
}

// thinker is a model that answers only by returning its context's error.
type thinker chan chat.Request

func (thinker) Name() string { return "thinker" }

func (m thinker) Chat(ctx context.Context, c chat.Request) (*chat.Reply, error) {
	m <- c
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestLimits(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	r := newRig(t, browseragent.Config{MaxSteps: 2}, move{"finish", "result", "three"}, move{"finish", "result", `{"n": "3"}`},
		move{"ask", "question", "How many?"}, move{"finish", "result", `{"n": 3}`})
	id := r.start(request{Task: "Count at shop.example.com", OutputSchema: json.RawMessage(`{"properties": {"n": {"type": "number"}}}`)}).ID
	assert.Regexp(t, "^step_limit: ", *r.await(id, browseragent.Failed).Error)
	r.send(id, "Go on.")
	assert.Equal(t, &browseragent.Question{Kind: browseragent.Ask, Question: "How many?"}, r.await(id, browseragent.NeedsInput).Question)
	r.send(id, "Three.")
	assert.JSONEq(t, `{"n": 3}`, *r.await(id, browseragent.Idle).Result)
	r.stop(id)

	r = newRig(t, browseragent.Config{Model: make(thinker, 1), MaxTime: time.Millisecond})
	assert.Regexp(t, "^time_limit: ", *r.await(r.start(request{Task: "Think at example.com"}).ID, browseragent.Failed).Error)
}

func TestTasksBelongToTheirClient(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	model := make(thinker, 2)
	r := newRig(t, browseragent.Config{Model: model, MaxOpen: 1, WatchURL: "https://app.example.com/watch/"})
	tenant, err := r.client.Derive(bowmark.Tenant{})
	require.NoError(t, err)
	ctx := tenant.Bind(t.Context())
	lib, err := bowmark.NewLibrary(browseragent.Functions())
	require.NoError(t, err)
	call := func(ctx context.Context, name string, args ...string) (gjson.Result, bowmark.Code) {
		var raws []json.RawMessage
		for _, arg := range args {
			raws = append(raws, json.RawMessage(arg))
		}
		raw, err := lib.Call(ctx, "browser_agent."+name, raws...)
		return gjson.ParseBytes(raw), bowmark.CodeOf(err)
	}

	const task = `{"task": "Think at example.com", "backend": "jev", "model": "other", "maxCostUsd": 2, "proxyCountry": "de"}`
	started, code := call(ctx, "start", task)
	require.Empty(t, code)
	assert.Len(t, started.Get("warnings").Array(), 4)
	id := started.Get("id").Raw
	<-model
	_, code = call(ctx, "send", id, `"Hurry."`, `{"interrupt": true}`)
	require.Empty(t, code)
	assert.Equal(t, "Hurry.", (<-model).Messages[2].Content)
	_, code = call(ctx, "start", task)
	assert.Equal(t, bowmark.CodeRateLimited, code)

	listed, _ := call(ctx, "list")
	assert.JSONEq(t, `["running", null, null, true]`, listed.Get("sessions.0.[status,question,closedAt,holdsSlot]").Raw)
	listed, _ = call(r.ctx, "list", `{"open": false}`)
	assert.JSONEq(t, `{"sessions": [], "warnings": []}`, listed.Raw)
	for _, name := range []string{"status", "send", "stop", "watchLink"} {
		_, code := call(r.ctx, name, id, map[bool]string{true: `"yes"`, false: "null"}[name == "send"])
		assert.Equal(t, bowmark.CodeNotFound, code, name)
	}

	watch := func() int {
		rec := httptest.NewRecorder()
		browseragent.WatchHandler(r.client).ServeHTTP(rec, httptest.NewRequest(http.MethodGet, started.Get("watchUrl").Str, nil))
		return rec.Code
	}
	assert.Equal(t, http.StatusOK, watch())
	require.NoError(t, r.client.Close()) // it waits for the model to be let go
	assert.Equal(t, http.StatusGone, watch())
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	testkit.NeedChromium(t)
	_, err := browseragent.Start(root.Bind(t.Context()), request{Task: "Read example.com"})
	assert.ErrorContains(t, err, "BOWMARK_MODEL_URL")
	assert.ErrorContains(t, err, "browseragent.Configure")

	r := newRig(t, browseragent.Config{})
	for want, req := range map[string]request{
		"task: ":         {Task: " "},
		"names no site":  {Task: "Buy tea"},
		"allowedHosts: ": {Task: "Buy tea", AllowedHosts: []string{"https://example.com/"}},
		"outputSchema: ": {Task: "Buy tea", OutputSchema: json.RawMessage(`{"type": 3}`)},
		"backend: ":      {Task: "Buy tea", Backend: "mine"},
	} {
		_, err := browseragent.Start(r.ctx, req)
		assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err), want)
		assert.ErrorContains(t, err, want)
	}
}
