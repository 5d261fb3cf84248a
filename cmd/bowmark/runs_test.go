package main

import (
	"bufio"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/dev/club"
	"github.com/bowmark/bowmark/internal/dev/storetest"
	"github.com/bowmark/bowmark/internal/server/durable"
	"github.com/bowmark/bowmark/internal/server/runs"
	"github.com/bowmark/bowmark/reach/fault"
	"github.com/bowmark/bowmark/reach/vault"
)

// serveRuns starts a server in the current home, and points the command at it.
func serveRuns(t *testing.T) durable.Client {
	t.Helper()
	t.Setenv("BOWMARK_API_KEY", "key")
	_, stdout := background(t, "serve", "--addr", "127.0.0.1:0", "--allow-private", "--no-browser", "--proxy", "direct")
	url, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	t.Setenv("BOWMARK_API_URL", strings.TrimSpace(url))
	return durable.Client{URL: strings.TrimSpace(url), Key: "key"}
}

// thirdOption returns the input that takes the third option of a run's question.
func thirdOption(run gjson.Result) string {
	return "{" + run.Get("question.fields.0").Raw + ": " + run.Get("question.options.2.value").Raw + "}"
}

func TestRunsCommand(t *testing.T) {
	freshHome(t)
	shop := newBookshop(t, "")
	shop.learn(t, "hours", "order")
	server := serveRuns(t)

	asked := local(t, "runs", "start", "learned.hours", `{"q": "dale"}`, "--wait").exits(t, exitInputRequired)
	id, field := asked.Get("id").Str, asked.Get("question.fields.0").Str
	assert.Contains(t, asked.Get("question.options.2.label").Str, "The Quay")
	again := local(t, "runs", "resume", id, `{"`+field+`": "Nowhere"}`, "--wait").exits(t, exitInputRequired)
	assert.Equal(t, asked.Get("question.options").Raw, again.Get("question.options").Raw)
	done := local(t, "runs", "resume", id, thirdOption(asked), "--wait").exits(t, 0)
	assert.EqualValues(t, 10, done.Get("result.rows.0.opens").Int())

	for range 2 {
		order := local(t, "runs", "start", "learned.order", `{"q": "fen"}`, "--key", "once", "--wait").exits(t, exitUnknown)
		assert.Equal(t, `["succeeded",false,200]`, order.Get("[status,verified,receipt.dispatched.0.status]").Raw)
	}
	id = local(t, "runs", "start", "--task", "learned.order", "--input", `{"q": "moor"}`, "--wait").exits(t, exitInputRequired).Get("id").Str
	assert.Equal(t, shop.url+"/orders", local(t, "runs", "cancel", id).exits(t, 0).Get("receipt.unstarted.0.url").Str)
	assert.Equal(t, []string{"river", "marsh", "fen"}, shop.ordered())
	assert.Equal(t, "cancelled", local(t, "runs", "show", id).exits(t, exitFailed).Get("status").Str)
	assert.Contains(t, local(t, "runs", "list", "--status", "cancelled").stdout, id)
	assert.EqualValues(t, 1, local(t, "runs", "usage", "--json").exits(t, 0).Get("total").Int())

	for _, tc := range []struct {
		path string
		body any
		code fault.Code
	}{
		{"/v1/runs", fields{"function": "learned.order", "idempotency_key": "once"}, fault.BadArgument},
		{"/v1/runs", fields{"function": "learned.order", "idempotencyKey": "once"}, hosted.Conflict},
		{"/v1/runs", fields{"function": "learned.order", "args": fields{}}, fault.BadArgument},
		{"/v1/runs", fields{"function": "no.such"}, fault.UnknownFunction},
		{"/v1/runs/" + id + "/resume", nil, hosted.Conflict},
		{"/v1/runs/run_none/cancel", nil, fault.NotFound},
	} {
		_, err := durable.Ask[runs.Run](t.Context(), server, http.MethodPost, tc.path, nil, tc.body)
		assert.Equal(t, tc.code, fault.CodeOf(err), "%v", err)
	}
}

func TestRunsOverMCP(t *testing.T) {
	freshHome(t)
	newBookshop(t, "").learn(t, "search")
	a := stdioAgent(t)
	start := func() string {
		run := a.use(t, "start_run", fields{"task": "learned.search", "waitMs": 55000})
		require.Equal(t, "input_required", run.Get("status").Str, run.Raw)
		return run.Get("id").Str
	}
	id := start()
	assert.Equal(t, "succeeded", a.use(t, "resume_run", fields{"id": id, "input": fields{"q": "river"}, "waitMs": 55000}).Get("status").Str)
	assert.NotEmpty(t, a.use(t, "get_run", fields{"id": id}).Get("result.rows").Array())
	assert.Equal(t, "cancelled", a.use(t, "cancel_run", fields{"id": start()}).Get("status").Str)
	assert.Equal(t, "no_capability", a.use(t, "start_run", fields{"task": "zzqx"}).Get("code").Str)
}

func TestAServerWithNoStoreServesTheRest(t *testing.T) {
	require.NoError(t, os.Mkdir(filepath.Join(freshHome(t), "bowmark.db"), 0o700))
	serveRuns(t)
	assert.Contains(t, local(t, "runs", "list").stderr, "store_unavailable")
	assert.Zero(t, command(t, "return 1", "run", "-", "--hosted").code)
}

// Each step has a home of its own, as on another machine.
func TestPostgresIsAllThatServersShare(t *testing.T) {
	t.Setenv("BOWMARK_STORE", storetest.Postgres(t).Database(t))
	t.Setenv("BOWMARK_VAULT_KEY", vault.NewKey())
	site, shop := club.Start(t), newBookshop(t, "")
	step := func(name string, do func(t *testing.T)) {
		t.Run(name, func(t *testing.T) { freshHome(t); do(t) })
	}
	read := []string{"runs", "start", "read.page", site.URL + "/members/redirect", "--wait"}
	var choosing, choice, signingIn string

	step("learn", func(t *testing.T) { shop.learn(t, "hours") })
	step("begin", func(t *testing.T) {
		serveRuns(t)
		asked := local(t, "runs", "start", "learned.hours", `{"q": "dale"}`, "--wait").exits(t, exitInputRequired)
		choosing, choice = asked.Get("id").Str, thirdOption(asked)
		stopped := local(t, read...).exits(t, exitSignIn)
		assert.NotEmpty(t, stopped.Get("meta.handoff.url").Str)
		signingIn = stopped.Get("id").Str
	})
	step("save a login", func(t *testing.T) {
		command(t, club.Password, "login", site.URL, "--username", club.Username, "--password-stdin", "--allow-private").exits(t, 0)
	})
	step("go on", func(t *testing.T) {
		serveRuns(t)
		done := local(t, "runs", "resume", choosing, choice, "--wait").exits(t, 0)
		assert.EqualValues(t, 10, done.Get("result.rows.0.opens").Int())
		assert.Contains(t, local(t, "runs", "resume", signingIn, "--wait").exits(t, 0).Get("result").Raw, club.Notice)
	})
	step("stay signed in", func(t *testing.T) {
		serveRuns(t)
		assert.Contains(t, local(t, read...).exits(t, 0).Get("result").Raw, club.Notice)
		assert.Equal(t, 1, site.Attempts())
		assert.Equal(t, "healthy", local(t, "runs", "usage", "--json").exits(t, 0).Get(`functions.#(path=="learned.hours").health`).Str)
	})
}
