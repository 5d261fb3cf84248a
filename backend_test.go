package bowmark_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/reach"
)

type mapCache map[string][]byte

func (m mapCache) Load(_ context.Context, key string, _ time.Duration, fill func() []byte) ([]byte, error) {
	if m[key] == nil {
		m[key] = fill()
	}
	return m[key], nil
}

func TestACacheIsSharedByReplicasAndNotByTenants(t *testing.T) {
	cache, asked := mapCache{}, 0
	warns := bowmark.Define(definition{
		Path: "providers.shop.warns",
		Run: func(ctx context.Context, call *bowmark.Call, req request) (*result, error) {
			call.Warn(bowmark.CodeCaveat, "prices are yesterday's")
			return get(ctx, call, req)
		},
	})
	ask := func(tenant *bowmark.Tenant) *result {
		c := newClient(t, bowmark.Config{Cache: cache, CacheTTL: time.Minute}, func(w http.ResponseWriter, _ *http.Request) {
			asked++
			fmt.Fprint(w, asked)
		})
		if tenant != nil {
			c, _ = c.Derive(*tenant)
		}
		res, err := warns.Call(c.Bind(t.Context()), request{})
		require.NoError(t, err)
		return res
	}
	assert.Equal(t, ask(nil), ask(nil))
	assert.Equal(t, ask(&bowmark.Tenant{ID: "a"}), ask(&bowmark.Tenant{ID: "a"}))
	assert.Equal(t, "3", ask(&bowmark.Tenant{ID: "b"}).Rows[0].Text)
	assert.NotEqual(t, ask(&bowmark.Tenant{}), ask(&bowmark.Tenant{}))

	for key := range cache {
		cache[key] = []byte("{damaged")
	}
	assert.Equal(t, "6", ask(nil).Rows[0].Text)
}

type marketRequest struct {
	Sites   []string                          `json:"sites,omitempty"`
	Sources []bowmark.Source[request, result] `json:"-"`
}

// market is a capability over one site and the caller's sources.
func market(site *bowmark.Func[request, result]) *bowmark.Func[marketRequest, result] {
	return bowmark.Define(bowmark.Def[marketRequest, result]{
		Path: "market.get",
		Run: func(ctx context.Context, _ *bowmark.Call, req marketRequest) (*result, error) {
			sites, err := fanout.Choose("get", []fanout.Site[request, result]{{Name: "first", Ask: site.Call}}, req.Sites, req.Sources)
			if err != nil {
				return nil, err
			}
			out, err := fanout.All(ctx, sites, request{}, 0)
			res := &result{Warnings: out.Warnings}
			for _, a := range out.Answers {
				res.Rows = append(res.Rows, row{Text: a.Site + " " + a.Res.Rows[0].Text})
			}
			return res, err
		},
	})
}

func TestASourceIsAddedOnceAndCountedOnce(t *testing.T) {
	functions := []bowmark.Function{market(bowmark.Define(definition{Path: "providers.first.get", Run: get}))}
	root := newClient(t, bowmark.Config{}, says("tea"))
	require.NoError(t, bowmark.AddSource(root, functions, bowmark.Source[request, result]{Name: "shop", Ask: shop.Call}))
	assert.ErrorContains(t, bowmark.AddSource(root, []bowmark.Function{shop}, bowmark.Source[request, result]{Name: "x", Ask: shop.Call}),
		"none of these functions")
	tenant, err := root.Derive(bowmark.Tenant{})
	require.NoError(t, err)

	ctx, trace := bowmark.WithTrace(tenant.Bind(t.Context()))
	raw, err := functions[0].CallJSON(ctx)
	require.NoError(t, err)
	assert.Contains(t, string(raw), "shop tea")
	assert.Equal(t, 1, tenant.Health("providers.shop.get").Calls)
	require.Len(t, trace.Steps(), 3)
	for _, step := range trace.Steps()[:2] {
		assert.Equal(t, "market.get", step.Parent)
		assert.Equal(t, reach.RungHTTP, step.Rung)
	}

	raw, err = functions[0].CallJSON(ctx, json.RawMessage(`{"sites":["first"]}`))
	require.NoError(t, err)
	assert.NotContains(t, string(raw), "shop tea")
}

func TestHostedOnlyWhenBlocked(t *testing.T) {
	sent, status := 0, http.StatusForbidden
	c := newClient(t, bowmark.Config{
		Hosted: &bowmark.Hosted{URL: "https://service.test", Key: "bmk_key"}, HostedOn: []bowmark.Code{bowmark.CodeBlocked},
		Reach: reach.Config{NoWait: true},
	}, func(w http.ResponseWriter, r *http.Request) {
		if r.Host != "service.test" {
			http.Error(w, "local", status)
			return
		}
		sent++
		fmt.Fprint(w, `{"ok":true,"status":"ok","result":{"rows":[{"text":"hosted"}]}}`)
	})
	read := bowmark.Define(definition{Path: "providers.first.get", Unit: onService, Run: get})
	write := bowmark.Define(definition{Path: "providers.first.order", Unit: onService, Writes: true, Run: get})

	for range 7 { // by the last calls, the site is resting
		ctx, trace := bowmark.WithTrace(c.Bind(t.Context()))
		res, err := market(read).Call(ctx, marketRequest{})
		require.NoError(t, err)
		assert.Equal(t, "first hosted", res.Rows[0].Text)
		assert.True(t, trace.Steps()[0].Hosted)
		assert.False(t, trace.Steps()[1].Hosted)
	}
	assert.Equal(t, 7, sent)

	ctx := c.Bind(t.Context())
	_, err := write.Call(ctx, request{})
	assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err))
	_, err = read.Call(c.NewSession().Bind(ctx), request{})
	assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err))
	status = http.StatusNotFound
	_, err = read.Call(ctx, request{})
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
	status = http.StatusOK
	_, err = read.Call(ctx, request{})
	require.NoError(t, err)
	assert.Equal(t, 7, sent)
}

func TestAStoredWarningKeepsItsSiteAndCode(t *testing.T) {
	res := &result{Rows: []row{}, Warnings: []bowmark.Warning{{Site: "shop", Code: bowmark.CodeBlocked, Message: "dropped"}}}
	stored, err := json.Marshal(struct {
		*result
		Warnings []bowmark.WarningRecord `json:"warnings"`
	}{res, bowmark.WarningRecords(res.Warnings)})
	require.NoError(t, err)
	var back result
	require.NoError(t, json.Unmarshal(stored, &back))
	assert.Equal(t, res, &back)
}
