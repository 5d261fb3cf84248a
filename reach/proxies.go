package reach

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	// proxyRest is how long a pool leaves a proxy out for a host that has blocked it.
	proxyRest = 5 * time.Minute
	// maxWays bounds the proxies whose connections and clearance are kept, and maxRests the pairs of proxy and host at rest.
	maxWays  = 256
	maxRests = 1 << 14
)

// proxyFunc turns the settings into a chooser of proxies. With a pool or PickProxy, it serves only what no visit sends:
// pages that a person or an agent drives, and [Client.Transport].
func (c Config) proxyFunc() (func(*url.URL) (*url.URL, error), error) {
	if c.PickProxy != nil {
		return func(u *url.URL) (*url.URL, error) {
			setting, err := c.PickProxy(context.Background(), u)
			if err != nil {
				return nil, err
			}
			proxy, err := parseProxy(setting)
			if proxy == nil {
				return nil, err
			}
			return proxy(u)
		}, nil
	}
	setting := c.Proxy
	for _, setting = range slices.Backward(c.ProxyPool) {
		if _, err := parseProxy(setting); err != nil {
			return nil, err
		}
	}
	return parseProxy(setting)
}

// parseProxy reads a setting such as [Config.Proxy].
func parseProxy(setting string) (func(*url.URL) (*url.URL, error), error) {
	switch setting {
	case "":
		return httpproxy.FromEnvironment().ProxyFunc(), nil
	case "direct":
		return nil, nil
	}
	u, err := url.Parse(setting)
	if err != nil || u.Host == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, u.Scheme) {
		// The setting is not quoted: it may hold a password.
		return nil, fault.Argument("Reach.Proxy", `want a URL such as "http://user:password@host:3128" or "socks5://host:1080", or "direct"`)
	}
	return func(*url.URL) (*url.URL, error) { return u, nil }, nil
}

// holdKey names what a host's Retry-After holds: its requests by one way out. A proxy's URL may have a password, and
// the key may be stored, so the key has only a digest.
func (c *Client) holdKey(u *url.URL) string {
	way := ""
	if c.proxy != nil {
		if proxy, _ := c.proxy(u); proxy != nil { // a request fails by itself on the error
			way = fmt.Sprintf("%.8x", sha256.Sum256([]byte(proxy.String())))
		}
	}
	return u.Host + " by " + way
}

// picksProxy reports whether c's requests leave through its ways, each a client with one proxy.
func (c *Client) picksProxy() bool { return c.cfg.PickProxy != nil || len(c.cfg.ProxyPool) > 0 }

// way returns the client for one proxy. It has its own connections, clearance and remembered rungs, since a wall ties
// those to an address.
func (c *Client) way(proxy string) (*Client, error) {
	if way, ok := c.ways.Get(proxy); ok {
		return way, nil
	}
	cfg := c.cfg
	cfg.Proxy, cfg.ProxyPool, cfg.PickProxy = proxy, nil, nil
	way, err := c.Derive(cfg)
	if err != nil {
		return nil, err
	}
	if earlier, ok, _ := c.ways.PeekOrAdd(proxy, way); ok {
		return earlier, nil
	}
	return way, nil
}

// through returns v as it goes out for u. It shares v's cookies and storage.
func (v *Visit) through(ctx context.Context, u *url.URL) (*Visit, error) {
	c := v.client
	pick := c.cfg.PickProxy
	if pick == nil {
		pick = v.fromPool
	}
	proxy, err := pick(ctx, u)
	if err != nil {
		return nil, fault.From(err)
	}
	way, err := c.way(proxy)
	if err != nil {
		return nil, err
	}
	return &Visit{client: way, clearance: way.clearance, visitState: v.visitState}, nil
}

type rest struct{ proxy, host string }

// fromPool returns the visit's proxy, unless that is at rest for u's host. A visit keeps to one, as sites tie a session to an address.
func (v *Visit) fromPool(_ context.Context, u *url.URL) (string, error) {
	c, pool := v.client, v.client.cfg.ProxyPool
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.proxy == 0 {
		v.proxy = 1 + rand.N(len(pool))
	}
	soonest := time.Duration(1<<63 - 1)
	for i := range pool {
		proxy := pool[(v.proxy+i)%len(pool)]
		until, _ := c.rests.Get(rest{proxy, u.Host})
		if !time.Now().Before(until) {
			v.proxy += i
			return proxy, nil
		}
		soonest = min(soonest, time.Until(until))
	}
	e := fault.New(fault.Blocked, "%s has blocked or limited every proxy of the pool; the first is tried again in %s",
		u.Host, soonest.Round(time.Second))
	e.Retryable, e.RetryAfter = true, soonest
	return "", e
}

// byProxy has do reach rawURL through the proxy that is picked for it. With a pool, a proxy that the host turns away is
// rested, and a read goes on through another.
func (v *Visit) byProxy(ctx context.Context, rawURL string, read bool, do func(*Visit) (*Response, error)) (*Response, error) {
	c := v.client
	u, err := v.admit(ctx, rawURL)
	if err != nil {
		return nil, err
	}
	way, err := v.through(ctx, u)
	if err != nil {
		return nil, err
	}
	for attempt := 0; ; attempt++ {
		res, err := do(way)
		// Under Either, a challenge is not yet a refusal: the browser has still to try.
		if len(c.cfg.ProxyPool) == 0 || !turnedAway(res, err) || (callctx.Of(ctx).HTTPOnly && challengeIn(err) != nil) {
			return res, err
		}
		wait := fault.From(err).RetryAfter
		if wait == 0 {
			wait = proxyRest
		}
		c.rests.Add(rest{way.client.cfg.Proxy, u.Host}, time.Now().Add(min(wait, longestHold)))
		next, none := v.through(ctx, u)
		if !read || attempt >= c.cfg.Retries || none != nil {
			return res, err
		}
		way = next
	}
}

// turnedAway reports that a host refused the address, by a wall or a rate limit. A bare 403 concerns the page.
func turnedAway(res *Response, err error) bool {
	_, walled := errors.AsType[*Wall](err)
	return walled || (res != nil && fault.CodeOf(err) == fault.RateLimited)
}
