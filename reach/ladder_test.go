package reach_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// challenge answers with a wall that runs script.
func challenge(w http.ResponseWriter, script string) {
	w.Header().Set("Content-Type", "text/html")
	w.WriteHeader(http.StatusForbidden)
	fmt.Fprintf(w, `<html><title>Just a moment...</title><script>window._cf_chl_opt={};%s</script></html>`, script)
}

const clearsItself = `document.cookie="cf_clearance=ok; path=/"; location.reload()`

func TestWallsWithoutABrowser(t *testing.T) {
	tries := 0
	v := visit(t, reach.Config{}, func(w http.ResponseWriter, r *http.Request) {
		tries++
		if r.URL.Path == "/" {
			challenge(w, "")
		}
	})
	res, err := v.Do(t.Context(), home)
	assert.Equal(t, fault.NoBrowser, fault.CodeOf(err))
	assert.ErrorContains(t, err, "install Chromium")
	assert.Equal(t, &reach.Wall{Vendor: "cloudflare", Kind: reach.Challenge}, res.Wall)
	assert.Equal(t, 1, tries)

	_, err = v.Do(t.Context(), reach.Request{URL: home.URL + "own", Judge: func(*reach.Response) error {
		return &reach.Wall{Vendor: "bespoke", Kind: reach.Puzzle}
	}})
	assert.Equal(t, fault.Blocked, fault.CodeOf(err), "only a challenge is worth a browser")
	w, _ := errors.AsType[*reach.Wall](err)
	assert.Equal(t, reach.Puzzle, w.Kind)
}

func TestTLSRungIsRememberedThenForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var plain int
		site := testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.Contains(r.UserAgent(), "Chrome/") {
				plain++
				challenge(w, "")
			}
		}))
		// WrapTransport stands in for the network here, since Transport skips rung 2.
		c := newClient(t, reach.Config{NoBrowser: true, WrapTransport: func(http.RoundTripper) http.RoundTripper { return site }})
		for _, wantPlain := range []int{1, 1, 2} {
			res, err := c.NewVisit().Do(t.Context(), home)
			require.NoError(t, err)
			assert.Equal(t, reach.RungTLS, res.Rung)
			assert.Equal(t, wantPlain, plain)
			<-time.After(20 * time.Minute)
		}
	})
}

func TestBrowserRungs(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	root := newClient(t, reach.Config{})
	tenant := func(t *testing.T, cfg reach.Config) *reach.Client {
		cfg.AllowPrivate = cfg.Transport == nil
		c, err := root.Derive(cfg)
		require.NoError(t, err)
		t.Cleanup(func() { _ = c.Close() })
		return c
	}
	isBrowser := func(r *http.Request) bool { return r.Header.Get("Upgrade-Insecure-Requests") != "" }

	t.Run("lends its cookies", func(t *testing.T) {
		var loads atomic.Int32
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if isBrowser(r) {
				loads.Add(1)
			}
			if _, err := r.Cookie("cf_clearance"); err != nil {
				challenge(w, clearsItself)
				return
			}
			fmt.Fprint(w, "<html><p>tea</p></html>")
		})
		c := tenant(t, reach.Config{})
		res, err := c.NewVisit().Do(t.Context(), reach.Request{URL: url})
		require.NoError(t, err)
		assert.Equal(t, reach.RungCookies, res.Rung)
		assert.Equal(t, &reach.Wall{Vendor: "cloudflare", Kind: reach.Challenge, Cleared: true}, res.Wall)

		loads.Store(0)
		res, err = c.NewVisit().Do(t.Context(), reach.Request{URL: url + "/api", Body: []byte("{}")})
		require.NoError(t, err)
		assert.Contains(t, string(res.Body), "tea")
		assert.Zero(t, loads.Load(), "the next call needs no browser")
	})

	t.Run("renders when HTTP is never let in", func(t *testing.T) {
		var refused atomic.Int32
		c := tenant(t, reach.Config{Transport: testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !isBrowser(r) && r.URL.Path == "/" {
				refused.Add(1)
				challenge(w, "")
				return
			}
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"tea":"<sencha>"}`)
		}))})
		for range 2 {
			res, err := c.NewVisit().Do(t.Context(), home)
			require.NoError(t, err)
			assert.Equal(t, reach.RungBrowser, res.Rung)
			assert.Equal(t, `{"tea":"<sencha>"}`, string(res.Body))
			assert.EqualValues(t, 2, refused.Load())
		}
	})

	t.Run("keeps a request's headers and NoCookies", func(t *testing.T) {
		c := tenant(t, reach.Config{})
		other := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "key:", r.Header.Get("X-Key")) })
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case !isBrowser(r):
				challenge(w, "")
			case r.URL.Path == "/away":
				http.Redirect(w, r, other, http.StatusFound)
			default:
				w.Header().Set("Set-Cookie", "from"+r.URL.RawQuery+"=1")
				fmt.Fprintf(w, "key:%s cookies:%s", r.Header.Get("X-Key"), r.Header.Get("Cookie"))
			}
		})
		v, key := c.NewVisit(), http.Header{"x-key": {"k"}}
		for _, step := range []struct {
			req  reach.Request
			want string
		}{
			{reach.Request{URL: url + "/?a", Header: key}, "key:k cookies:"},
			{reach.Request{URL: url + "/?b", Header: key, NoCookies: true}, "key:k cookies:"},
			{reach.Request{URL: url + "/?a", Header: http.Header{"Cookie": {"own=2"}}}, "key: cookies:froma=1; own=2"},
			{reach.Request{URL: url + "/away", Header: key}, "key:"},
		} {
			res, err := v.Do(t.Context(), step.req)
			require.NoError(t, err)
			assert.Equal(t, reach.RungBrowser, res.Rung)
			assert.Equal(t, step.want, string(res.Body))
		}
		assert.Len(t, v.State().Cookies, 1)
	})

	t.Run("is not pinned by a network error", func(t *testing.T) {
		var failing atomic.Bool
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if _, err := r.Cookie("cf_clearance"); err != nil {
				challenge(w, clearsItself)
			} else if !isBrowser(r) && failing.Load() {
				panic(http.ErrAbortHandler)
			}
			fmt.Fprint(w, "<html><p>tea</p></html>")
		})
		c := tenant(t, reach.Config{NoWait: true})
		for _, want := range []reach.Rung{reach.RungBrowser, reach.RungCookies} {
			failing.Store(want == reach.RungBrowser)
			res, err := c.NewVisit().Do(t.Context(), reach.Request{URL: url})
			require.NoError(t, err)
			assert.Equal(t, want, res.Rung)
		}
	})

	t.Run("gives back what a page deletes, and no other site's clearance", func(t *testing.T) {
		c := tenant(t, reach.Config{Transport: testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/set" {
				w.Header()["Set-Cookie"] = []string{"cf_clearance=ok", "datadome=old", "sid=1", `kept={"a":1,"b":"c d"}`}
			}
			fmt.Fprint(w, `<html><p>bye</p><script>document.body.append(document.cookie);
				for (const name of ["sid", "datadome"]) document.cookie = name + "=; max-age=0"; localStorage.clear()</script>`)
		}))})
		v := c.NewVisit()
		_, err := c.NewVisit().Do(t.Context(), reach.Request{URL: "https://other.test/set"})
		require.NoError(t, err)
		_, err = v.Do(t.Context(), reach.Request{URL: "https://shop.test/set"})
		require.NoError(t, err)
		v.Restore(reach.State{Storage: map[string]map[string]string{"https://shop.test": {"token": "1"}}})

		_, err = v.Render(t.Context(), reach.Page{URL: "https://shop.test/out"})
		require.NoError(t, err)
		var left []string
		for _, cookie := range v.State().Cookies {
			left = append(left, cookie.Domain+" "+cookie.Name+"="+cookie.Value)
		}
		assert.Equal(t, []string{"shop.test cf_clearance=ok", `shop.test kept={"a":1,"b":"c d"}`}, left)
		assert.Empty(t, v.State().Storage)

		res, err := c.NewVisit().Render(t.Context(), reach.Page{URL: "https://shop.test/out"})
		require.NoError(t, err)
		assert.Contains(t, string(res.Body), "</script>cf_clearance=ok</body>")
	})

	t.Run("holds a rendered page to the body limit", func(t *testing.T) {
		url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `<html><body><script>document.body.append("tea ".repeat(1000))</script>`)
		})
		_, err := tenant(t, reach.Config{MaxBodyBytes: 2000}).NewVisit().Render(t.Context(), reach.Page{URL: url})
		assert.Equal(t, fault.TooLarge, fault.CodeOf(err))
	})

	t.Run("gives up on a challenge that stays", func(t *testing.T) {
		url := serve(t, func(w http.ResponseWriter, _ *http.Request) { challenge(w, "") })
		c := tenant(t, reach.Config{Browser: reach.BrowserConfig{ChallengeWait: time.Millisecond}})
		res, err := c.NewVisit().Do(t.Context(), reach.Request{URL: url})
		assert.Equal(t, fault.Blocked, fault.CodeOf(err))
		assert.False(t, res.Wall.Cleared)
	})

	t.Run("hands back the page's own answers", func(t *testing.T) {
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path == "/poll":
				fmt.Fprint(w, r.URL.RawQuery)
			case isBrowser(r):
				fmt.Fprint(w, `<html><script>fetch("/poll?1").then(r => r.text()).then(() => fetch("/poll?2")).then(r => r.text())</script></html>`)
			default:
				challenge(w, "")
			}
		})
		v := tenant(t, reach.Config{}).NewVisit()
		var answers []string
		res, err := v.Either(t.Context(), func(ctx context.Context) error {
			_, err := v.Do(ctx, reach.Request{URL: url})
			return err
		}, reach.Page{
			URL:     url,
			Capture: func(url string) bool { return strings.Contains(url, "/poll") },
			OnAnswer: func(res *reach.Response) (bool, error) {
				answers = append(answers, string(res.Body))
				return len(answers) == 2, nil
			},
		})
		require.NoError(t, err)
		assert.Equal(t, []string{"1", "2"}, answers)
		assert.True(t, res.Rendered)
	})

	t.Run("guards what a page loads", func(t *testing.T) {
		var reached atomic.Int32
		private := serve(t, func(http.ResponseWriter, *http.Request) { reached.Add(1) })
		// The page itself comes from the wrapper; all else goes to the guarded network.
		c, err := root.Derive(reach.Config{Proxy: "direct", WrapTransport: func(next http.RoundTripper) http.RoundTripper {
			page := testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				fmt.Fprintf(w, `<html><script src="%[1]s/a.js"></script><iframe src="%[1]s"></iframe><script>
					const socket = new Promise(done => new WebSocket("%[2]s").onclose = done)
					Promise.allSettled([fetch("%[1]s"), socket]).then(() => document.title = "tried" + " all")</script></html>`,
					private, strings.Replace(private, "http", "ws", 1))
			}))
			return testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
				if r.URL.Host == "site.test" {
					return page.RoundTrip(r)
				}
				return next.RoundTrip(r)
			})
		}})
		require.NoError(t, err)
		_, err = c.NewVisit().Render(t.Context(), reach.Page{URL: "http://site.test/", Ready: func(res *reach.Response) bool {
			return strings.Contains(string(res.Body), "tried all")
		}})
		require.NoError(t, err)
		assert.Zero(t, reached.Load())
	})
}
