package runs

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/dev/storetest"
	"github.com/bowmark/bowmark/reach/fault"
)

func TestRuns(t *testing.T) {
	t.Parallel()
	storetest.Both(t, map[string]func(*testing.T, string){
		"outcomes and usage":            testOutcomes,
		"idempotency":                   testIdempotency,
		"refusals":                      testRefusals,
		"cancel a read elsewhere":       testCancelRead,
		"cancel between writes":         testCancelWrites,
		"cancel before the start":       testCancelWaiting,
		"a server closes":               testClose,
		"a server is taken for dead":    testTakenForDead,
		"servers keep dying":            testCrashes,
		"servers keep closing":          testManyCloses,
		"health outlasts and is shared": testHealth,
	})
}

func testOutcomes(t *testing.T, location string) {
	shop := newShop(t, location)
	s := shop.serve(t, Config{})
	for _, tc := range []struct {
		req     Request
		status  Status
		code    fault.Code
		receipt [3]int
	}{
		{call("shop.browse", "GET /200"), Succeeded, "", [3]int{}},
		{call("shop.browse", "GET /404"), Failed, fault.NotFound, [3]int{}},
		{call("shop.order", "GET /200", "POST /moved"), Succeeded, "", [3]int{1, 0, 0}},
		{call("shop.order", "POST /200", "unverified"), Succeeded, "", [3]int{1, 0, 0}},
		{call("shop.order", "GET /503", "POST /200"), Failed, fault.Unreachable, [3]int{0, 0, 1}},
		{call("shop.order", "POST /429"), Failed, fault.RateLimited, [3]int{1, 0, 0}},
		{call("shop.order", "POST /drop"), OutcomeUnknown, fault.OutcomeUnknown, [3]int{0, 1, 0}},
		{call("shop.order", "POST /502"), OutcomeUnknown, fault.OutcomeUnknown, [3]int{0, 1, 0}},
		{call("shop.order", "POST /200", "GET /503"), OutcomeUnknown, fault.OutcomeUnknown, [3]int{1, 0, 0}},
		{call("shop.order", "POST /200", "fail needs_user"), OutcomeUnknown, fault.OutcomeUnknown, [3]int{1, 0, 0}},
		{call("shop.order", "fail needs_user"), InputRequired, fault.NeedsUser, [3]int{0, 0, 1}},
		{Request{Function: "shop.order", Args: []json.RawMessage{[]byte(`7`)}}, Failed, fault.BadArgument, [3]int{0, 0, 1}},
	} {
		run := s.await(s.start(tc.req), tc.status)
		assert.Equal(t, tc.code, run.Code, "%s", tc.req.Args)
		assert.Equal(t, tc.receipt, counts(run), "%s", tc.req.Args)
		assert.Equal(t, tc.code == "", run.Result != nil, "%s", tc.req.Args)
		receipt, _ := json.Marshal(run.Receipt)
		assert.NotContains(t, string(receipt), "private")
	}

	usage, err := s.Usage(t.Context(), time.Time{})
	require.NoError(t, err)
	assert.EqualValues(t, 2, usage.Total, "an unverified write is not counted")
	usage, err = s.Usage(t.Context(), time.Now().AddDate(0, 0, 2))
	require.NoError(t, err)
	assert.Zero(t, usage.Total)
	unknown, err := s.List(t.Context(), OutcomeUnknown, 3)
	require.NoError(t, err)
	assert.Len(t, unknown, 3)

	s.cfg.Keep = -time.Hour
	require.NoError(t, s.prune(t.Context()))
	left, err := s.List(t.Context(), "", 0)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func testIdempotency(t *testing.T, location string) {
	shop := newShop(t, location)
	servers := []testServer{shop.serve(t, Config{}), shop.serve(t, Config{})}
	req := call("shop.order", "POST /200")
	req.Key = "order 1"
	ids := make([]string, 8)
	var wg sync.WaitGroup
	for i := range ids {
		wg.Go(func() {
			if run, err := servers[i%2].Submit(t.Context(), req); assert.NoError(t, err) {
				ids[i] = run.ID
			}
		})
	}
	wg.Wait()
	for _, id := range ids {
		assert.Equal(t, ids[0], id)
	}
	servers[0].await(ids[0], Succeeded)

	req.Args[0] = []byte(`{ "steps": [ "POST \/200" ] }`)
	again, err := servers[1].Submit(t.Context(), req)
	require.NoError(t, err)
	assert.Equal(t, Succeeded, again.Status)
	req.Args[0] = []byte(`{"steps": ["POST /201"]}`)
	_, err = servers[1].Submit(t.Context(), req)
	assert.Equal(t, hosted.Conflict, fault.CodeOf(err))
	_, err = servers[1].Resume(t.Context(), ids[0], nil)
	assert.Equal(t, hosted.Conflict, fault.CodeOf(err))
	ended, err := servers[1].Cancel(t.Context(), ids[0])
	require.NoError(t, err)
	assert.Equal(t, Succeeded, ended.Status)
	assert.Equal(t, []string{"POST /200"}, shop.requests())
}

func testRefusals(t *testing.T, location string) {
	s := newShop(t, location).serve(t, Config{})
	for _, tc := range []struct {
		req  Request
		says string
	}{
		{Request{Task: " "}, "either"},
		{Request{Function: "tea.price", Task: "tea"}, "either"},
		{Request{Function: "tea.prise"}, "tea.price"},
		{Request{Function: "tea.price", Input: fields(`{"tea": "uva"}`)}, "in args"},
		{Request{Task: "tea", Args: []json.RawMessage{[]byte(`1`)}}, "in input"},
		{Request{Task: strings.Repeat("tea ", maxTask)}, "task"},
		{Request{Task: "tea", Key: "a\x00"}, "idempotencyKey"},
	} {
		_, err := s.Submit(t.Context(), tc.req)
		require.ErrorContains(t, err, tc.says)
	}
	for _, id := range []string{"run_none", "\x00\xff"} {
		_, err := s.Get(t.Context(), id, 0)
		assert.Equal(t, fault.NotFound, fault.CodeOf(err))
		_, err = s.Cancel(t.Context(), id)
		assert.Equal(t, fault.NotFound, fault.CodeOf(err))
	}
	_, err := s.List(t.Context(), "done", 0)
	require.ErrorContains(t, err, "succeeded")
}

func testCancelRead(t *testing.T, location string) {
	shop := newShop(t, location)
	worker, other := shop.serve(t, Config{}), shop.serve(t, Config{Queue: "other"})
	id := worker.start(call("shop.browse", "GET /gate", "GET /200"))
	<-shop.arrived
	run, err := other.Cancel(t.Context(), id)
	require.NoError(t, err)
	assert.Equal(t, &Receipt{[]Effect{}, []Effect{}, []Effect{}}, run.Receipt)
	assert.Equal(t, "hung up", <-shop.arrived)
	require.NoError(t, worker.Close())
	other.await(id, Cancelled)
	assert.Equal(t, []string{"GET /gate"}, shop.requests())
}

func testCancelWrites(t *testing.T, location string) {
	shop := newShop(t, location)
	worker := shop.serve(t, Config{Writes: func(string) []Effect { return []Effect{{URL: "one"}, {URL: "two"}, {URL: "three"}} }})
	other := shop.serve(t, Config{Queue: "other"})
	id := worker.start(call("shop.order", "POST /200", "POST /gate", "POST /201"))
	<-shop.arrived
	run, err := other.Cancel(t.Context(), id)
	require.NoError(t, err)
	require.Equal(t, [3]int{1, 1, 1}, counts(run))
	assert.Equal(t, shop.url+"/gate", run.Receipt.Uncertain[0].URL)
	assert.Equal(t, "three", run.Receipt.Unstarted[0].URL)

	shop.open()
	require.NoError(t, worker.Close())
	assert.Equal(t, [3]int{2, 0, 1}, counts(other.await(id, Cancelled)), "the write in the air was let land")
	assert.Equal(t, []string{"POST /200", "POST /gate"}, shop.requests())
}

func testCancelWaiting(t *testing.T, location string) {
	shop := newShop(t, location)
	s := shop.serve(t, Config{Workers: 1})
	s.start(call("shop.browse", "GET /gate"))
	<-shop.arrived
	run, err := s.Cancel(t.Context(), s.start(call("shop.order", "POST /200")))
	require.NoError(t, err)
	assert.Equal(t, [3]int{0, 0, 1}, counts(run))
	shop.open()
	s.await(s.start(call("shop.browse")), Succeeded)
	assert.Equal(t, []string{"GET /gate"}, shop.requests())
}

func testClose(t *testing.T, location string) {
	shop := newShop(t, location)
	first := shop.serve(t, Config{})
	read, write := first.start(call("shop.browse", "GET /gate")), first.start(call("shop.order", "POST /gate", "POST /200"))
	<-shop.arrived
	<-shop.arrived
	go first.Close()
	assert.Equal(t, "hung up", <-shop.arrived)
	shop.open()
	require.NoError(t, first.Close())

	second := shop.serve(t, Config{})
	assert.Greater(t, second.await(read, Succeeded).Attempts, 1)
	assert.Equal(t, [3]int{2, 0, 0}, counts(second.await(write, Succeeded)))
	assert.Zero(t, second.cfg.Client.Health("shop.browse").Failures)
}

// A server that has lost its place, but runs on, must send nothing more.
func testTakenForDead(t *testing.T, location string) {
	shop := newShop(t, location)
	lost := shop.serve(t, Config{Workers: 2})
	early, late := lost.start(call("shop.order", "GET /gate", "POST /201")), lost.start(call("shop.order", "POST /gate", "POST /202"))
	<-shop.arrived
	<-shop.arrived
	lost.stopBackground()
	lost.background.Wait()
	lost.presence.Close()

	heir := shop.serve(t, Config{})
	assert.Equal(t, [3]int{0, 1, 0}, counts(heir.await(late, OutcomeUnknown)))
	assert.Equal(t, "GET", <-shop.arrived)
	shop.open()
	heir.await(early, Succeeded)
	require.Eventually(t, func() bool { return len(lost.attempts()) == 0 }, patience, glance)
	assert.ElementsMatch(t, []string{"GET /gate", "POST /gate", "GET /gate", "POST /201"}, shop.requests())
	assert.Equal(t, [3]int{1, 0, 0}, counts(heir.await(late, OutcomeUnknown)))
}

func testCrashes(t *testing.T, location string) {
	shop := newShop(t, location)
	s := shop.serve(t, Config{Workers: 1}) // so a server that is taken for dead has no worker left
	id := s.start(call("shop.browse", "GET /gate"))
	for range maxCrashes {
		assert.Equal(t, "GET", <-shop.arrived)
		s.stopBackground()
		s.background.Wait()
		s.presence.Close()
		s = shop.serve(t, Config{Workers: 1})
	}
	run := s.await(id, Failed)
	assert.Contains(t, run.Error, "interrupted 4 times")
	assert.Equal(t, maxCrashes, run.Attempts)
}

func testManyCloses(t *testing.T, location string) {
	shop := newShop(t, location)
	s := shop.serve(t, Config{})
	id := s.start(call("shop.browse", "GET /gate"))
	for range maxCrashes {
		assert.Equal(t, "GET", <-shop.arrived)
		require.NoError(t, s.Close())
		assert.Equal(t, "hung up", <-shop.arrived)
		s = shop.serve(t, Config{})
	}
	shop.open()
	s.await(id, Succeeded)
}

func testHealth(t *testing.T, location string) {
	shop := newShop(t, location)
	first, peer := shop.serve(t, Config{}), shop.serve(t, Config{Queue: "other"})
	first.await(first.start(call("shop.browse", "GET /200")), Succeeded)
	_, err := first.cfg.Library().Call(first.cfg.Client.Bind(t.Context()), "shop.browse", call("", "fail blocked").Args...)
	require.Error(t, err)
	require.NoError(t, first.Close())
	want := first.cfg.Client.Health("shop.browse")

	got := shop.serve(t, Config{}).cfg.Client.Health("shop.browse")
	assert.Equal(t, []int{2, 1, 1}, []int{got.Calls, got.Failures, got.Streak})
	assert.InDelta(t, want.P50, got.P50, float64(time.Microsecond))
	assert.Equal(t, want.LastError, got.LastError)
	require.Eventually(t, func() bool { return peer.cfg.Client.Health("shop.browse").Calls == 2 }, patience, glance)
}

// testdata/v1.db is a store of schema 1, copied while its server had one
// read and one write under way. It must never be made again.
func TestAStoreOfVersion1Opens(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile("testdata/v1.db")
	require.NoError(t, err)
	location := filepath.Join(t.TempDir(), "v1.db")
	require.NoError(t, os.WriteFile(location, data, 0o600))
	shop := newShop(t, location)
	shop.open()
	s := shop.serve(t, Config{Keep: 100 * 365 * 24 * time.Hour})

	for key, tc := range map[string]struct {
		req    Request
		status Status
	}{
		"done":  {call("shop.browse", "GET /200"), Succeeded},
		"read":  {call("shop.browse", "GET /gate"), Succeeded},
		"write": {call("shop.order", "POST /gate"), OutcomeUnknown},
	} {
		tc.req.Key = key
		s.await(s.start(tc.req), tc.status)
	}
	assert.Equal(t, []string{"GET /gate"}, shop.requests())
	assert.JSONEq(t, `{"verified": false, "echo": "0 uva"}`,
		string(s.resume(s.start(Request{Task: "price of tea", Key: "asks"}), `{"tea": "uva"}`, Succeeded).Result))
	usage, err := s.Usage(t.Context(), time.Time{})
	require.NoError(t, err)
	assert.EqualValues(t, 3, usage.Total)
	assert.Equal(t, 2, s.cfg.Client.Health("shop.browse").Calls)
}
