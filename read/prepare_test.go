package read_test

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/read"
)

const patience = 3 * time.Minute

func echoKey(w http.ResponseWriter, r *http.Request) {
	html(fmt.Sprintf("<p>%s key=(%s)", sentence, r.Header.Get("X-Key")))(w, r)
}

func TestRequestHeadersStayAtTheirOrigin(t *testing.T) {
	t.Parallel()
	var leaks sync.Map
	watched := func(h http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("X-Key") != "" {
				leaks.Store(r.URL.Path, true)
			}
			h(w, r)
		}
	}
	other := serve(t, routes{
		"/echo": watched(echoKey), "/app.js": reply(http.StatusOK, "text/javascript", fmt.Sprintf("root.innerHTML = %q", sentence+"key=()")),
		"/shell": watched(html(shell)),
	})
	site := serve(t, routes{
		"/echo": echoKey, "/near": redirect("/echo"), "/far": redirect(other + "/echo"), "/shell": redirect(other + "/shell"),
		"/refresh": html(`<meta http-equiv=refresh content="0;url=` + other + `/echo">`),
	})
	for _, tt := range []struct {
		path     string
		strategy read.Strategy
		sent     bool
	}{
		{"/echo", read.StrategyFetch, true}, {"/near", read.StrategyFetch, true},
		{"/far", read.StrategyFetch, false}, {"/refresh", read.StrategyFetch, false},
		{"/near", read.StrategyBrowser, true}, {"/far", read.StrategyBrowser, false}, {"/shell", read.StrategyAuto, false},
	} {
		ctx := bind(t, reach.Config{})
		t.Run(string(tt.strategy)+tt.path, func(t *testing.T) {
			if tt.strategy != read.StrategyFetch {
				testkit.Slow(t)
				testkit.NeedChromium(t)
			}
			opts := &read.Options{Strategy: tt.strategy, RequestHeaders: map[string]string{"x-key": "k1"}, Timeout: patience}
			r, err := read.Page(ctx, site+tt.path, opts)
			require.NoError(t, err)
			if tt.sent {
				assert.Contains(t, r.Content, "key=(k1)")
			} else {
				assert.Contains(t, r.Content, "key=()")
				assert.Contains(t, fmt.Sprint(r.Warnings), "requestHeaders were not sent on")
			}
		})
	}
	for path := range leaks.Range {
		t.Errorf("the header reached %s of the other origin", path)
	}
}

func TestWrongHeadersAndActions(t *testing.T) {
	t.Parallel()
	for want, opts := range map[string]read.Options{
		"line break":        {RequestHeaders: map[string]string{"X-Key": "secret\r\nHost: b"}},
		"no space or colon": {RequestHeaders: map[string]string{"X-Key: secret": ""}},
		"set by the client": {RequestHeaders: map[string]string{"host": "secret"}},
		"given twice":       {RequestHeaders: map[string]string{"x-key": "secret", "X-Key": "b"}},
		"need a browser":    {Actions: []read.Action{{Click: "a"}}, Strategy: read.StrategyFetch},
		"action 2: want ex": {Actions: []read.Action{{Click: "a"}, {Click: "a", Scroll: 1}}},
		"go with fill":      {Actions: []read.Action{{Click: "a", Value: "secret"}}},
		"1 to 50 times":     {Actions: []read.Action{{Scroll: 51}}},
		"at most 20":        {Actions: make([]read.Action, 21)},
	} {
		_, err := read.Page(noBrowser(t), "https://example.com/", &opts)
		assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err), want)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "secret")
	}
	_, err := read.Page(noBrowser(t), serve(t, routes{"/": html(article)}), &read.Options{Actions: []read.Action{{Scroll: 1}}})
	assert.Equal(t, bowmark.CodeNoBrowser, bowmark.CodeOf(err), "actions are never passed over")
}

func TestActions(t *testing.T) {
	t.Parallel()
	testkit.Slow(t)
	testkit.NeedChromium(t)
	var posts atomic.Int32
	site := serve(t, routes{
		"/{$}": html(`<!doctype html><p>` + sentence + `
			<form action=/find><input name=q><select name=in><option>Ports<option>Bays</select></form>
			<form action=/order method=post><button>Order</button></form>
			<button onclick="fetch('/order', {method: 'POST'}).then(r => r.text()).then(t => out.innerHTML = t)">Show more</button>
			<div id=out></div>`),
		"/find": func(w http.ResponseWriter, r *http.Request) {
			html("<p>Found "+r.FormValue("q")+" in "+r.FormValue("in"))(w, r)
		},
		"POST /order": func(w http.ResponseWriter, r *http.Request) {
			posts.Add(1)
			html("<p id=done>Ordered")(w, r)
		},
		"/feed": html(`<!doctype html><div id=feed></div><div id=end>End</div><script>let n = 0
			const add = () => n < 3 && feed.insertAdjacentHTML("beforeend", "<p style='height: 3000px'>Part " + ++n)
			add(); new IntersectionObserver(([e]) => e.isIntersecting && add()).observe(end)</script>`),
		"/broken": html(`<form action=/fail method=post><button>Go</button></form>`),
		"/fail":   reply(http.StatusInternalServerError, "text/html", "<p>No"),
	})
	ctx := bind(t, reach.Config{})
	do := func(path string, actions ...read.Action) (*read.Result, error) {
		return read.Page(ctx, site+path, &read.Options{Actions: actions, WholePage: true, Timeout: patience})
	}

	r, err := do("/", read.Action{Fill: "select", Value: "Bays"}, read.Action{Fill: "[name=q]", Value: "tide", Enter: true})
	require.NoError(t, err)
	assert.Equal(t, "Found tide in Bays", r.Content)
	assert.Empty(t, r.Warnings)

	r, err = do("/feed", read.Action{Scroll: 50})
	require.NoError(t, err)
	assert.Contains(t, r.Content, "Part 3")

	_, err = do("/", read.Action{Click: "text=order"})
	assert.ErrorContains(t, err, "so it was not sent")
	r, err = do("/", read.Action{Click: "text=Show more"})
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(r.Warnings), "POST "+site+"/order")
	assert.Zero(t, posts.Load())

	r, err = do("/", read.Action{Click: "text=Show more", AllowPost: true}, read.Action{Wait: "#done"})
	require.NoError(t, err)
	assert.Contains(t, r.Content, "Ordered")
	assert.EqualValues(t, 1, posts.Load())

	_, err = do("/broken", read.Action{Click: "button", AllowPost: true})
	assert.Equal(t, bowmark.CodeOutcomeUnknown, bowmark.CodeOf(err))
	_, err = do("/", read.Action{WaitMs: 1}, read.Action{Click: "a[["})
	assert.ErrorContains(t, err, "action 2")
}

func TestHostedBowmarkIsNotSentHeaders(t *testing.T) {
	t.Parallel()
	for _, fallBackOn := range [][]bowmark.Code{nil, {bowmark.CodeNotFound}} {
		var hosts []string
		c, err := bowmark.New(bowmark.Config{Hosted: &bowmark.Hosted{Key: "key"}, HostedOn: fallBackOn, Reach: reach.Config{
			NoBrowser: true, Transport: testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				hosts = append(hosts, r.URL.Host)
				http.NotFound(w, r)
			})),
		}})
		require.NoError(t, err)
		_, err = read.Page(c.Bind(t.Context()), "https://example.com/", &read.Options{RequestHeaders: map[string]string{"X-Key": "k1"}})
		assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
		assert.Equal(t, []string{"example.com"}, hosts)
		require.NoError(t, c.Close())
	}
}
