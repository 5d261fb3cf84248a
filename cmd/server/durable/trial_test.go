package durable_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/storetest"
	"github.com/bowmark/bowmark/reach"
)

// testFiftyTenants has fifty tenants use two replicas at once, all with the same requests, login name and idempotency
// keys. Whatever a tenant is shown may name no other.
func testFiftyTenants(t *testing.T, location string) {
	// The site names the tenant that asks, and every cookie that it has been sent.
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: r.FormValue("who"), Value: "seen"})
		fmt.Fprintf(w, "%s cookies[%s]", r.FormValue("who"), r.Header.Get("Cookie"))
	}))
	defer site.Close()
	account := define("providers.club.account", false, func(ctx context.Context, call *bowmark.Call, _ note) (*note, error) {
		res, err := call.Do(ctx, reach.Request{URL: site.URL + "/?who=" + bowmark.Bound(ctx).TenantID()})
		if err != nil {
			return nil, err
		}
		return &note{Text: string(res.Body)}, nil
	})
	replicas := []*backend{newBackend(t, location, account), newBackend(t, location, account)}

	const tenants, rounds = 50, 3
	name := func(n int) string { return fmt.Sprintf("tenant%02d", n%tenants) }
	var made [tenants]struct{ session, run string }
	each := func(do func(n int, b *backend)) {
		var all sync.WaitGroup
		for n := range tenants {
			all.Go(func() { do(n, replicas[n%2]) })
		}
		all.Wait()
	}
	anyTenant := regexp.MustCompile(`tenant\d\d`)
	own := func(n int, answer gjson.Result) gjson.Result {
		assert.Equal(t, []string{name(n)}, slices.Compact(anyTenant.FindAllString(answer.Raw, -1)), answer.Raw)
		return answer
	}
	const call = `{"path": ["providers", "club", "account"], "args": [{"text": "same"}]}`
	const tool = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": %q, "arguments": %s}}`

	each(func(n int, b *backend) {
		login := bowmark.Login{Name: "wiki", Origins: []string{"https://" + name(n) + ".test"}, Username: "u", Password: "secret of " + name(n)}
		assert.NoError(t, bowmark.Bound(b.as(t, name(n))).SaveLogin(t.Context(), login))
		made[n].session = "/v1/session/" + b.ask(t, name(n), "POST /v1/session", "").Get("sessionId").Str
	})
	for round := range rounds {
		each(func(n int, b *backend) {
			ask := func(request, body string) gjson.Result { return own(n, b.ask(t, name(n), request, body)) }
			ask("POST /v1/functions/providers.club.account", `{"text": "same"}`)
			assert.Equal(t, round > 0, strings.Contains(ask("POST "+made[n].session+"/call", call).Raw, "=seen"))
			assert.NotContains(t, ask("POST /mcp", fmt.Sprintf(tool, "list_secrets", "{}")).Raw, "secret of")
			if n%(5*rounds) == 5*round { // each script is a process
				ask("POST /mcp", fmt.Sprintf(tool, "run", `{"script": "return bowmark.providers.club.account({text: 'same'})"}`))
			}
			start := fmt.Sprintf(`{"function": "providers.club.account", "args": [{"text": "%d"}], "idempotencyKey": "%[1]d"}`, round)
			made[n].run = ask("POST /v1/runs?waitMs=55000", start).Get("id").Str
		})
		each(func(n int, b *backend) {
			neighbour, far := made[(n+2)%tenants], replicas[(n+1)%2]
			assert.Equal(t, "closed", b.ask(t, name(n), "POST "+neighbour.session+"/call", call).Get("code").Str)
			assert.Equal(t, "not_found", far.ask(t, name(n), "GET /v1/runs/"+neighbour.run, "").Get("code").Str)
			own(n, far.ask(t, name(n), "GET /v1/runs/"+made[n].run, ""))
			assert.EqualValues(t, round+1, far.ask(t, name(n), "GET /v1/runs", "").Get("runs.#").Int())
		})
	}
}

func TestTwoReplicasFetchOnceAndKeepOnePace(t *testing.T) {
	t.Parallel()
	location := storetest.Postgres(t).Database(t)
	var fetches atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { fetches.Add(1) }))
	defer site.Close()
	price := bowmark.Define(bowmark.Def[note, note]{
		Path: "providers.shop.price", Unit: bowmark.Unit{Pace: reach.Pace{Every: time.Hour, Burst: 2}},
		Run: func(ctx context.Context, call *bowmark.Call, req note) (*note, error) {
			_, err := call.Do(ctx, reach.Request{URL: site.URL})
			return &req, err
		},
	})
	first, second := newBackend(t, location).root.Bind(t.Context()), newBackend(t, location).root.Bind(t.Context())

	var all sync.WaitGroup
	for _, ctx := range []context.Context{first, second, first, second} {
		all.Go(func() {
			res, err := price.Call(ctx, note{"tea"})
			assert.NoError(t, err)
			assert.Equal(t, &note{"tea"}, res)
		})
	}
	all.Wait()
	assert.EqualValues(t, 1, fetches.Load())

	_, err := price.Call(first, note{"milk"})
	require.NoError(t, err)
	_, err = price.Call(second, note{"sugar"})
	assert.Equal(t, bowmark.CodeRateLimited, bowmark.CodeOf(err), "alone, each replica would have had two turns")
	assert.EqualValues(t, 2, fetches.Load())
}
