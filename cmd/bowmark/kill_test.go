//go:build unix

package main

import (
	"bufio"
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/storetest"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/server/durable"
	"github.com/bowmark/bowmark/internal/server/runs"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/vault"
)

// The events at which a server is killed.
const (
	whileAccepting = "while a run is being accepted"
	onceAccepted   = "once the runs are accepted"
	onceWorking    = "once the write is working"
	atRead         = "as a read arrives"
	atForm         = "as the form is asked for"
	atPost         = "as the write arrives, which is lost"
	afterPost      = "once the write is done, before its answer"
	atReadBack     = "as the write is read back"
	onceEnded      = "once the write has ended"
)

const kills = 50

// TestKilledServers has real servers insert rows in phpLiteAdmin, which adds one
// for each request that it gets, and kills them with SIGKILL.
func TestKilledServers(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	site := startOrders(t)
	program := filepath.Join(t.TempDir(), "bowmark")
	out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput()
	require.NoError(t, err, "%s", out)

	t.Run("one server on SQLite", func(t *testing.T) {
		t.Parallel()
		site.killRepeatedly(t, program, "", 1)
	})
	t.Run("two servers on PostgreSQL", func(t *testing.T) {
		t.Parallel()
		site.killRepeatedly(t, program, storetest.Postgres(t).Database(t), 2)
	})
}

// orders is phpLiteAdmin, and its task of inserting a row, learned.
type orders struct {
	url    string
	table  *sql.DB
	insert *learned.Site
}

func startOrders(t *testing.T) *orders {
	script, dir := testkit.Shared(t, "realsites"), t.TempDir()
	t.Cleanup(func() { assert.NoError(t, exec.Command("bash", script, "stop", dir).Run()) })
	out, err := exec.Command("bash", script, "start", dir, "phpliteadmin").Output()
	require.NoError(t, err, "run `bash ../shared/realsites install`")
	_, rest, _ := strings.Cut(string(out), "PHPLITEADMIN=")
	o := &orders{url: strings.Fields(rest)[0]}
	o.table, err = sql.Open("sqlite", filepath.Join(dir, "phpliteadmin", "shop.sqlite")+"?_pragma=busy_timeout(30000)")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, o.table.Close()) })

	client, err := bowmark.New(bowmark.Config{Reach: reach.Config{AllowPrivate: true}})
	require.NoError(t, err)
	defer client.Close()
	ctx := client.Bind(t.Context())
	var recordings []*learned.Recording
	for _, in := range []map[string]string{{"customer": "Ann", "tea": "Uva"}, {"customer": "Bob", "tea": "Assam"}} {
		b, err := learned.Open(ctx, o.url+"/index.php?table=orders&action=row_create", &learned.BrowserOptions{Inputs: in})
		require.NoError(t, err)
		require.NoError(t, b.Act(ctx,
			learned.Action{Do: "fill", Target: "#row_0_field_1_value", Value: in["customer"]},
			learned.Action{Do: "fill", Target: "#row_0_field_2_value", Value: in["tea"]},
			learned.Action{Do: "click", Target: "tr:last-child input[value=Insert]"}))
		recording, _, err := b.Finish(ctx)
		require.NoError(t, cmp.Or(err, b.Close()))
		recordings = append(recordings, recording)
	}
	o.insert, err = learned.Learn(ctx, learned.Options{Name: "insert"}, recordings...)
	require.NoError(t, err)
	return o
}

// rows counts a customer's rows in the application's own database.
func (o *orders) rows(t *testing.T, customer string) (n int) {
	require.NoError(t, o.table.QueryRow(`SELECT count(*) FROM orders WHERE customer = ?`, customer).Scan(&n))
	return n
}

// serverProcess is a server in a child process.
type serverProcess struct {
	durable.Client
	args, env []string
	cmd       *exec.Cmd
	log       *os.File
}

func (m *serverProcess) start(t *testing.T) {
	m.cmd = exec.Command(m.args[0], m.args[1:]...)
	m.cmd.Env, m.cmd.Stderr = m.env, m.log
	stdout, err := m.cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, m.cmd.Start())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	m.URL = strings.TrimSpace(line)
}

func (m *serverProcess) kill() {
	_ = m.cmd.Process.Kill() // it may be dead already
	_ = m.cmd.Wait()         // which reports the signal
}

// round is one write and two reads, and the one kill among them.
type round struct {
	event, customer string
	once            sync.Once
	killed          chan struct{}
	target          *serverProcess
	killedAt        time.Time

	mu    sync.Mutex
	posts int
}

// reached kills m if event is the round's.
func (r *round) reached(event string, m *serverProcess) (killed bool) {
	if event == r.event {
		r.once.Do(func() {
			m.kill()
			r.target, r.killedAt, killed = m, time.Now(), true
			close(r.killed)
		})
	}
	return killed
}

func (r *round) posted(more int) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.posts += more
	return r.posts
}

// proxy is one server's proxy, so an event kills the server that caused it.
func (r *round) proxy(m *serverProcess, w http.ResponseWriter, req *http.Request) {
	event := atForm
	switch {
	case req.Method == http.MethodPost:
		event = atPost
		r.posted(1)
	case req.URL.Query().Get("table") == "teas":
		event = atRead
	case r.posted(0) > 0:
		event = atReadBack
	}
	if r.reached(event, m) {
		return
	}
	// What has arrived goes through, whatever becomes of its sender.
	ctx, cancel := context.WithCancel(context.WithoutCancel(req.Context()))
	defer cancel()
	(&httputil.ReverseProxy{
		Rewrite: func(*httputil.ProxyRequest) {}, Transport: &http.Transport{DisableKeepAlives: true},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
		ModifyResponse: func(*http.Response) error {
			if event == atPost && r.reached(afterPost, m) {
				return io.EOF
			}
			return nil
		},
	}).ServeHTTP(w, req.WithContext(ctx))
}

// killRepeatedly runs the rounds on some servers. Only the first has the recipe.
func (o *orders) killRepeatedly(t *testing.T, program, location string, count int) {
	var (
		mu      sync.Mutex
		current *round
		servers []*serverProcess
	)
	key := vault.NewKey()
	for i := range count {
		m, home := &serverProcess{Client: durable.Client{Key: "key"}}, t.TempDir()
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			mu.Lock()
			r := current
			mu.Unlock()
			r.proxy(m, w, req)
		}))
		t.Cleanup(proxy.Close)
		var err error
		if i == 0 {
			_, err = learned.Folder(filepath.Join(home, "learned")).Save(o.insert)
			require.NoError(t, err)
		}
		m.log, err = os.Create(filepath.Join(home, "log"))
		require.NoError(t, err)
		m.args = []string{program, "serve", "--addr=127.0.0.1:0", "--allow-private", "--no-browser", "--proxy=" + proxy.URL, "--store=" +
			location}
		m.env = []string{"BOWMARK_HOME=" + home, "BOWMARK_API_KEY=key", "BOWMARK_VAULT_KEY=" + key}
		t.Cleanup(func() {
			m.kill()
			if log, _ := os.ReadFile(m.log.Name()); t.Failed() {
				t.Logf("%s", log[max(0, len(log)-4000):])
			}
			assert.NoError(t, m.log.Close())
		})
		m.start(t)
		servers = append(servers, m)
	}

	random := rand.New(rand.NewPCG(6, uint64(count)))
	events := []string{whileAccepting, onceAccepted, onceWorking, atRead, atForm, atPost, afterPost, atReadBack, onceEnded}
	ended, all := map[runs.Status]int{}, []*round{}
	var slowest time.Duration
	for i, n := range random.Perm(kills) {
		r := &round{event: events[n%len(events)], customer: fmt.Sprintf("guest %d-%d.", count, i), killed: make(chan struct{})}
		mu.Lock()
		current, all = r, append(all, r)
		mu.Unlock()
		status, took := o.runRound(t, r, servers, random)
		ended[status]++
		slowest = max(slowest, took)
	}
	for _, r := range all {
		assert.LessOrEqual(t, o.rows(t, r.customer), 1, r.event)
	}
	list, err := durable.Ask[durable.List](t.Context(), servers[0].Client, http.MethodGet, "/v1/runs",
		map[string][]string{"limit": {"1000"}}, nil)
	require.NoError(t, err)
	assert.Len(t, list.Runs, 3*kills, "one run for each idempotency key")
	usage, err := durable.Ask[runs.Usage](t.Context(), servers[0].Client, http.MethodGet, "/v1/usage", nil, nil)
	require.NoError(t, err)
	assert.LessOrEqual(t, usage.Total, int64(2*kills+ended[runs.Succeeded]))
	t.Logf("writes: %v; from a kill to the end of its round's runs, at most %s", ended, slowest.Round(time.Millisecond))
}

// runRound returns how the round's write ended, and how long after the kill all its runs had.
func (o *orders) runRound(t *testing.T, r *round, servers []*serverProcess, random *rand.Rand) (runs.Status, time.Duration) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	submit := func(c durable.Client, n int) (*runs.Run, error) {
		body := fmt.Sprintf(`{"idempotencyKey": "%s%d", "function": "read.page", "args": ["%s/index.php?table=teas&action=row_view"]}`,
			r.customer, n, o.url)
		if n == 0 {
			body = fmt.Sprintf(`{"idempotencyKey": %[1]q, "function": "learned.insert", "args": [{"customer": %[1]q, "tea": "Sencha"}]}`, r.customer)
		}
		return durable.Ask[runs.Run](ctx, c, http.MethodPost, "/v1/runs", nil, json.RawMessage(body))
	}
	get := func(c durable.Client, id, waitMs string) (*runs.Run, error) {
		return durable.Ask[runs.Run](ctx, c, http.MethodGet, "/v1/runs/"+id, map[string][]string{"waitMs": {waitMs}}, nil)
	}

	front := servers[random.IntN(len(servers))]
	accepted := map[int]string{}
	for i, n := range random.Perm(3) {
		if i == 1 {
			go r.reached(whileAccepting, front)
		}
		if run, err := submit(front.Client, n); err == nil {
			accepted[n] = run.ID
		}
	}
	r.reached(onceAccepted, front)
	for r.event == onceWorking || r.event == onceEnded {
		run, err := get(front.Client, accepted[0], map[string]string{onceWorking: "0", onceEnded: "50000"}[r.event])
		require.NoError(t, err)
		if run.Status != runs.Accepted && r.reached(r.event, front) {
			break
		}
	}
	select {
	case <-r.killed:
	case <-ctx.Done():
		require.FailNow(t, "the event never came", r.event)
	}

	// A peer must do the rest alone. A server with none is started again.
	survivor := servers[0]
	if len(servers) == 1 {
		survivor.start(t)
	} else {
		defer r.target.start(t)
		survivor = servers[1-slices.Index(servers, r.target)]
	}
	var write *runs.Run
	for n := range 3 {
		run, err := submit(survivor.Client, n) // as a caller who saw no answer would
		require.NoError(t, err)
		require.Equal(t, cmp.Or(accepted[n], run.ID), run.ID, "an accepted run was lost %s", r.event)
		for run.Status.Busy() {
			run, err = get(survivor.Client, run.ID, "50000")
			require.NoError(t, err, r.event)
		}
		if n == 0 {
			write = run
			continue
		}
		require.Equal(t, runs.Succeeded, run.Status, "%s: %s", r.event, run.Error)
		assert.Contains(t, string(run.Result), "Gyokuro")
	}
	took := time.Since(r.killedAt)
	o.checkWrite(t, r, write)
	return write.Status, took
}

func (o *orders) checkWrite(t *testing.T, r *round, write *runs.Run) {
	rows := o.rows(t, r.customer)
	require.LessOrEqual(t, r.posted(0), 1, "the write was sent twice %s", r.event)
	want, known := map[string]runs.Status{
		atForm: runs.Succeeded, onceEnded: runs.Succeeded, atPost: runs.OutcomeUnknown, afterPost: runs.OutcomeUnknown,
		atReadBack: runs.OutcomeUnknown,
	}[r.event]
	if !known && write.Status != runs.Succeeded {
		want = runs.OutcomeUnknown
	}
	require.Equal(t, cmp.Or(want, runs.Succeeded), write.Status, "%s: %s", r.event, write.Error)
	require.Len(t, append(write.Receipt.Dispatched, write.Receipt.Uncertain...), 1, r.event)
	switch {
	case r.event == atPost:
		assert.Zero(t, rows)
	case r.event == afterPost || len(write.Receipt.Dispatched) == 1:
		assert.Equal(t, 1, rows, r.event)
	}
}
