package reach_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// fakeProxy answers in place of every site: with its name, or with a 429 that asks for five minutes.
type fakeProxy struct {
	*httptest.Server
	asked  atomic.Int32
	closed chan struct{}
}

func newFakeProxy(t *testing.T, name string) *fakeProxy {
	p := &fakeProxy{closed: make(chan struct{}, 100)}
	p.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		p.asked.Add(1)
		if name == "limited" {
			w.Header().Set("Retry-After", "300")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		fmt.Fprint(w, name)
	}))
	p.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateClosed {
			p.closed <- struct{}{}
		}
	}
	p.Start()
	t.Cleanup(p.Close)
	return p
}

func behindProxy(t *testing.T, parent *reach.Client, cfg reach.Config) *reach.Client {
	t.Helper()
	cfg.AllowPrivate, cfg.NoBrowser = true, true
	newClient := reach.New
	if parent != nil {
		newClient = parent.Derive
	}
	c, err := newClient(cfg)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, c.Close()) })
	return c
}

func viaProxy(t *testing.T, v *reach.Visit, path string) (string, error) {
	res, err := v.Do(t.Context(), reach.Request{URL: "http://shop.test" + path})
	if err != nil {
		return "", err
	}
	return string(res.Body), nil
}

func TestAHoldBelongsToTheWayOutThatMetIt(t *testing.T) {
	limited, open := newFakeProxy(t, "limited"), newFakeProxy(t, "open")
	root := behindProxy(t, nil, reach.Config{Proxy: open.URL})
	for range 2 {
		_, err := viaProxy(t, behindProxy(t, root, reach.Config{Proxy: limited.URL}).NewVisit(), "/")
		assert.Equal(t, fault.RateLimited, fault.CodeOf(err))
	}
	assert.EqualValues(t, 1, limited.asked.Load(), "tenants of one proxy share its hold")

	body, err := viaProxy(t, behindProxy(t, root, reach.Config{Proxy: open.URL}).NewVisit(), "/")
	require.NoError(t, err)
	assert.Equal(t, "open", body)
	require.NoError(t, root.Close())
	<-open.closed // the tenant's connection
}

func TestAPoolRestsABlockedProxy(t *testing.T) {
	limited, a, b := newFakeProxy(t, "limited"), newFakeProxy(t, "a"), newFakeProxy(t, "b")
	c := behindProxy(t, nil, reach.Config{ProxyPool: []string{limited.URL, a.URL, b.URL}, NoWait: true, Retries: 1})
	for range 40 {
		visit := c.NewVisit()
		first, err := viaProxy(t, visit, "/")
		require.NoError(t, err)
		second, err := viaProxy(t, visit, "/")
		require.NoError(t, err)
		assert.Equal(t, first, second, "a visit keeps to one proxy")
	}
	assert.LessOrEqual(t, limited.asked.Load(), int32(1))

	c = behindProxy(t, nil, reach.Config{ProxyPool: []string{limited.URL}})
	_, err := viaProxy(t, c.NewVisit(), "/")
	assert.Equal(t, fault.RateLimited, fault.CodeOf(err))
	_, err = viaProxy(t, c.NewVisit(), "/")
	assert.ErrorContains(t, err, "every proxy of the pool")
}

func TestAFunctionPicksTheProxy(t *testing.T) {
	proxies := map[string]string{"/a": newFakeProxy(t, "/a").URL, "/b": newFakeProxy(t, "/b").URL, "/bad": "ftp://x"}
	pick := func(_ context.Context, u *url.URL) (string, error) { return proxies[u.Path], nil }
	visit := behindProxy(t, nil, reach.Config{PickProxy: pick}).NewVisit()
	for _, path := range []string{"/a", "/b", "/a"} {
		body, err := viaProxy(t, visit, path)
		require.NoError(t, err)
		assert.Equal(t, path, body)
	}
	_, err := viaProxy(t, visit, "/bad")
	assert.Equal(t, fault.BadArgument, fault.CodeOf(err))

	_, err = reach.New(reach.Config{PickProxy: pick, Proxy: "direct"})
	assert.ErrorContains(t, err, "only one of")
}
