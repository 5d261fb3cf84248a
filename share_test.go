package bowmark_test

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/reach"
)

// slowSite answers after a second, with the number of the request. These tests
// run in synctest bubbles, where no time really passes.
type slowSite struct{ asked, abandoned atomic.Int32 }

func (s *slowSite) serve(w http.ResponseWriter, r *http.Request) {
	n := s.asked.Add(1)
	select {
	case <-time.After(time.Second):
		fmt.Fprint(w, n)
	case <-r.Context().Done():
		s.abandoned.Add(1)
	}
}

func TestWhoSharesAFetch(t *testing.T) {
	write := bowmark.Define(definition{Path: "providers.shop.order", Writes: true, Run: get})
	tenant := func(ctx context.Context, c *bowmark.Client) context.Context {
		d, _ := c.Derive(bowmark.Tenant{})
		return d.Bind(ctx)
	}
	anonymous := func(ctx context.Context, c *bowmark.Client) context.Context { return c.Bind(ctx) }
	session := func(ctx context.Context, c *bowmark.Client) context.Context { return c.NewSession().Bind(ctx) }
	for name, tc := range map[string]struct {
		f       *bowmark.Func[request, result]
		bind    func(context.Context, *bowmark.Client) context.Context
		fetches int
	}{
		"anonymous reads": {shop, anonymous, 1},
		"tenants":         {shop, tenant, 4},
		"sessions":        {shop, session, 4},
		"writes":          {write, anonymous, 4},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var site slowSite
				c := newClient(t, bowmark.Config{CacheTTL: time.Minute}, site.serve)
				var answers sync.Map
				var wg sync.WaitGroup
				for range 4 {
					wg.Go(func() {
						res, err := tc.f.Call(tc.bind(t.Context(), c), request{})
						if assert.NoError(t, err) {
							answers.Store(res.Rows[0].Text, true)
							res.Rows[0].Text = "changed by its owner"
						}
					})
				}
				wg.Wait()
				distinct := 0
				for range answers.Range {
					distinct++
				}
				assert.Equal(t, tc.fetches, distinct)
				assert.EqualValues(t, tc.fetches, site.asked.Load())
			})
		})
	}
}

func TestEachWaiterKeepsItsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var site slowSite
		c := newClient(t, bowmark.Config{}, site.serve)
		hasty := func() {
			ctx, cancel := context.WithTimeout(c.Bind(t.Context()), 100*time.Millisecond)
			defer cancel()
			_, err := shop.Call(ctx, request{})
			assert.ErrorIs(t, err, context.DeadlineExceeded)
		}
		go hasty()
		synctest.Wait()
		ctx, trace := bowmark.WithTrace(c.Bind(t.Context()))
		assert.Equal(t, "1", text(ctx, t, ""), "the fetch outlives the caller that began it")
		assert.True(t, trace.Steps()[0].Shared)

		hasty()
		synctest.Wait()
		assert.EqualValues(t, 1, site.abandoned.Load(), "the last to leave cancels")
		assert.Zero(t, c.Health("providers.shop.get").Failures, "a caller's deadline is not the site's fault")
	})
}

func TestCache(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx := newClient(t, bowmark.Config{}, new(slowSite).serve).Bind(t.Context())
		assert.Equal(t, "12", text(ctx, t, "")+text(ctx, t, ""), "off by default")

		ctx = newClient(t, bowmark.Config{CacheTTL: time.Minute}, new(slowSite).serve).Bind(t.Context())
		assert.Equal(t, "112", text(ctx, t, "a")+text(ctx, t, "a")+text(ctx, t, "b"))
		<-time.After(time.Minute)
		assert.Equal(t, "3", text(ctx, t, "a"))
	})
}

func TestOurQueueIsNotTheSitesFault(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newClient(t, bowmark.Config{Reach: reach.Config{Pace: reach.Pace{Every: time.Hour, Burst: 1}}}, says("ok"))
		ctx, cancel := context.WithTimeout(c.Bind(t.Context()), time.Minute)
		defer cancel()
		text(ctx, t, "")
		start := time.Now()
		_, err := shop.Call(ctx, request{})
		var e *bowmark.Error
		require.ErrorAs(t, err, &e)
		assert.Equal(t, bowmark.CodeRateLimited, e.Code)
		assert.InDelta(t, time.Hour, e.RetryAfter, float64(time.Second))
		assert.Zero(t, time.Since(start), "it fails at once")
		assert.Equal(t, bowmark.Health{Calls: 1, Rung: reach.RungHTTP}, c.Health("providers.shop.get"))
	})
}

// pages reads a page a second, and stops shortly before the deadline that it saw at its start.
var pages = bowmark.Define(definition{
	Path: "providers.shop.pages",
	Run: func(ctx context.Context, call *bowmark.Call, req request) (*result, error) {
		ctx, cancel := callctx.Early(ctx, time.Second)
		defer cancel()
		all := new(result)
		for range 5 {
			page, err := get(ctx, call, req)
			if err != nil {
				call.Warn(bowmark.CodeIncomplete, "time ran out")
				break
			}
			all.Rows = append(all.Rows, page.Rows...)
		}
		return all, nil
	},
})

func TestAJoinerIsNotHeldToTheFirstCallersDeadline(t *testing.T) {
	for _, patience := range []time.Duration{time.Minute, 0} {
		synctest.Test(t, func(t *testing.T) {
			ctx := newClient(t, bowmark.Config{}, new(slowSite).serve).Bind(t.Context())
			hurried, cancel := context.WithTimeout(ctx, 1500*time.Millisecond)
			defer cancel()
			var first sync.WaitGroup
			first.Go(func() {
				res, err := pages.Call(hurried, request{})
				assert.NoError(t, err)
				assert.Len(t, res.Rows, 1)
			})
			synctest.Wait()
			if patience > 0 {
				ctx, cancel = context.WithTimeout(ctx, patience)
				defer cancel()
			}
			res, err := pages.Call(ctx, request{})
			require.NoError(t, err)
			assert.Len(t, res.Rows, 5)
			first.Wait()
		})
	}
}

func TestAJoinerWithoutADeadlineKeepsTheDefaultLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx := newClient(t, bowmark.Config{}, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }).Bind(t.Context())
		hurried, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		go func() { _, _ = shop.Call(hurried, request{}) }()
		synctest.Wait()
		start := time.Now()
		_, err := shop.Call(ctx, request{})
		assert.Equal(t, bowmark.CodeTimeout, bowmark.CodeOf(err))
		assert.Equal(t, time.Minute, time.Since(start))
	})
}
