package browser

import (
	"compress/gzip"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach/fault"
)

func TestExchanges(t *testing.T) {
	testkit.Slow(t)
	bothWays(t, func(t *testing.T, options func(*site) Options) {
		s := newSite(t, map[string]string{
			"/": `<img src=/a.png><script>
				fetch("/hop").then(() => fetch("http://other.test/no")).catch(() =>
					fetch("/api", {method: "POST", body: new Blob([new Uint8Array([0, 255, 128])])})).then(() => location = "/next")
				</script>`,
			"/next": `<a href=/file>Get</a>`, "/landed": "ok",
		})
		s.HandleFunc("/hop", func(w http.ResponseWriter, r *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "a", Value: "1", HttpOnly: true})
			http.SetCookie(w, &http.Cookie{Name: "b", Value: "2"})
			http.Redirect(w, r, "/landed", http.StatusFound)
		})
		s.HandleFunc("/api", func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			w.Header().Set("Content-Encoding", "gzip")
			packed := gzip.NewWriter(w)
			_, _ = packed.Write(body)
			_ = packed.Close()
		})
		s.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", "attachment")
			_, _ = io.WriteString(w, "a,b")
		})
		tab := open(t, shared, s.recording(options(s)), s.URL)
		require.NoError(t, tab.Click(deadline(t), "a"))

		hop := s.exchange(t, "/hop")
		assert.Equal(t, http.StatusFound, hop.Status)
		assert.Equal(t, []string{"a=1; HttpOnly", "b=2"}, hop.Header.Values("Set-Cookie"))
		assert.Empty(t, hop.RequestHeader.Get("Cookie"))
		assert.Equal(t, "a=1; b=2", s.exchange(t, "/landed").RequestHeader.Get("Cookie"))
		assert.Same(t, errGuard, s.exchange(t, "/no").Err)
		api := s.exchange(t, "/api")
		assert.Equal(t, "fetch", api.Type)
		assert.Equal(t, []byte{0, 255, 128}, api.RequestBody)
		assert.Equal(t, api.RequestBody, api.Body)
		assert.Equal(t, "a,b", string(s.exchange(t, "/file").Body))
		assert.Equal(t, s.URL+"/next", document(t, tab).URL, "a download leaves the page in place")
		require.NoError(t, tab.Close())
		assert.Len(t, s.exchanges, 7, "no image or icon is requested")
	})
}

func TestALostAnswerIsNotRequestedAgain(t *testing.T) {
	testkit.Slow(t)
	bothWays(t, func(t *testing.T, options func(*site) Options) {
		s := newSite(t, map[string]string{"/": ""})
		var writes atomic.Int32
		s.HandleFunc("/write", func(http.ResponseWriter, *http.Request) {
			writes.Add(1)
			panic(http.ErrAbortHandler)
		})
		tab := open(t, shared, options(s), s.URL)
		assert.JSONEq(t, `"failed"`, eval(t, tab, `fetch("/write", {method: "POST"}).catch(() => "failed")`))
		assert.EqualValues(t, 1, writes.Load())
	})
}

const trySocket = `(url => new Promise(done => {
	const ws = new WebSocket(url); ws.onmessage = e => done(e.data); ws.onerror = () => done("refused")
}))`

func greet(w http.ResponseWriter, r *http.Request) {
	if ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}); err == nil {
		_ = ws.Write(r.Context(), websocket.MessageText, []byte("hello"))
		_ = ws.Close(websocket.StatusNormalClosure, "")
	}
}

func TestNothingGoesRoundTheGuard(t *testing.T) {
	testkit.Slow(t)
	private := newSite(t, nil)
	private.HandleFunc("/", func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was reached", r.URL) })
	udp, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	defer udp.Close()

	s := newSite(t, map[string]string{"/": strings.ReplaceAll(`<script src=X/js></script><img src=X/img><iframe src=X/frame></iframe>`,
		"X", private.URL)})
	s.HandleFunc("/ws", greet)
	opts := s.proxied()
	opts.Media = true
	tab := open(t, shared, opts, s.URL)
	socketTo := func(s *site) string { return trySocket + `("ws` + strings.TrimPrefix(s.URL, "http") + `/ws")` }
	assert.JSONEq(t, `"hello"`, eval(t, tab, socketTo(s)))
	assert.JSONEq(t, `"refused"`, eval(t, tab, socketTo(private)))
	assert.JSONEq(t, `"refused"`, eval(t, tab, `fetch("`+private.URL+`").catch(() => "refused")`))
	assert.JSONEq(t, `[]`, eval(t, tab, `new Promise(async done => {
		const found = [], peer = new RTCPeerConnection({iceServers: [{urls: "stun:`+udp.LocalAddr().String()+`"}]});
		peer.onicecandidate = e => e.candidate && found.push(e.candidate.candidate);
		peer.createDataChannel("x");
		await peer.setLocalDescription();
		setTimeout(() => done(found), 500);
	})`))
	require.NoError(t, udp.SetReadDeadline(time.Now().Add(50*time.Millisecond)))
	_, _, err = udp.ReadFrom(make([]byte, 1500))
	require.ErrorIs(t, err, os.ErrDeadlineExceeded)

	assert.JSONEq(t, `"refused"`, eval(t, open(t, shared, s.intercepted(), s.URL), socketTo(s)))
}

func TestTheProxyServesOnlyItsTab(t *testing.T) {
	s := newSite(t, map[string]string{"/": "<p>page"})
	s.HandleFunc("/stranger", func(http.ResponseWriter, *http.Request) { t.Error("a stranger was served") })
	s.HandleFunc("/asks", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="bowmark"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	s.HandleFunc("/asks-as-proxy", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusProxyAuthRequired) })
	tab := open(t, shared, s.recording(s.proxied()), s.URL)
	first := s.exchange(t, "/")
	assert.Equal(t, "text/html; charset=utf-8", first.Header.Get("Content-Type"))
	assert.Empty(t, first.RequestHeader.Get("Proxy-Authorization"))

	for _, user := range []*url.Userinfo{nil, url.UserPassword(proxyUser, "guess")} {
		proxy, err := url.Parse(tab.proxy.url)
		require.NoError(t, err)
		proxy.User = user
		stranger := &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy), DisableKeepAlives: true}}
		res, err := stranger.Get(s.URL + "/stranger")
		require.NoError(t, err)
		require.NoError(t, res.Body.Close())
		assert.Equal(t, http.StatusProxyAuthRequired, res.StatusCode)
		_, err = stranger.Get(strings.Replace(s.URL, "http", "https", 1)) //nolint:bodyclose // there is none
		assert.ErrorContains(t, err, "Proxy Authentication Required")
	}

	assert.ErrorContains(t, tab.Navigate(deadline(t), s.URL+"/asks-as-proxy"), "a proxy's password")
	require.NoError(t, tab.Navigate(deadline(t), s.URL+"/asks"))
	assert.Equal(t, http.StatusUnauthorized, document(t, tab).Status)
	assert.Empty(t, s.exchange(t, "/asks").RequestHeader.Get("Authorization"))
}

func TestRequestsThatAreNotHeldPassTheProxy(t *testing.T) {
	testkit.Slow(t)
	s := newSite(t, map[string]string{"/": "<p>page", "/worker.js": `fetch("/").then((r) => postMessage(r.status))`})
	other := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
	}))
	defer other.Close()
	opts := s.proxied()
	opts.Tunnel = func(ctx context.Context, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", other.Listener.Addr().String())
	}
	tab := open(t, shared, opts, "")
	require.NoError(t, proto.SecuritySetIgnoreCertificateErrors{Ignore: true}.Call(tab.page().session))
	require.NoError(t, tab.Navigate(deadline(t), s.URL))
	assert.JSONEq(t, `[200, 200]`, eval(t, tab, `Promise.all([
		fetch("https://other.test/", {credentials: "omit"}).then((r) => r.status),
		new Promise((done) => { new Worker("/worker.js").onmessage = (e) => done(e.data) }),
	])`))
}

func TestAdmitSeesAURLWithABarePercent(t *testing.T) {
	testkit.Slow(t)
	bothWays(t, func(t *testing.T, options func(*site) Options) {
		s := newSite(t, map[string]string{"/": "<a href=/100%-cotton>Shirts</a>", "/100%25-cotton": "<p id=shirts>"})
		opts, asked := options(s), make(chan string, 8)
		opts.Admit = func(_ context.Context, x Exchange) bool {
			asked <- x.URL
			return true
		}
		tab := open(t, shared, opts, s.URL)
		require.NoError(t, tab.Click(deadline(t), "a"))
		require.NoError(t, tab.WaitFor(deadline(t), "#shirts"))
		assert.Equal(t, []string{s.URL + "/", s.URL + "/100%25-cotton"}, []string{receive(t, asked), receive(t, asked)})
		assert.Equal(t, s.URL+"/100%25-cotton", document(t, tab).URL)
	})
}

func TestADocumentsOwnHeadersAreSent(t *testing.T) {
	testkit.Slow(t)
	bothWays(t, func(t *testing.T, options func(*site) Options) {
		s := newSite(t, nil)
		s.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, r.Header.Get("X-Key")+" "+r.Header.Get("Accept-Language")+" "+r.Referer())
		})
		opts := options(s)
		opts.Header = func(*url.URL) http.Header {
			return http.Header{"X-Key": {"k"}, "Accept-Language": {"de"}, "Referer": {"https://other.test/a"}, "Connection": {"close"}}
		}
		assert.Equal(t, "k de https://other.test/a", string(document(t, open(t, shared, opts, s.URL)).Body))
	})
}

func TestTransportServesPopupsAndWorkers(t *testing.T) {
	testkit.Slow(t)
	s := newSite(t, map[string]string{
		"shop.test/": `<script>new Worker("/worker.js"); new SharedWorker("/shared.js");
			navigator.serviceWorker.register("/service.js")</script>`,
		"shop.test/worker.js":  `fetch("/from-worker")`,
		"shop.test/shared.js":  `fetch("/from-shared")`,
		"shop.test/service.js": `fetch("/from-service")`,
		"other.test/":          `<script>fetch("/from-popup")</script>`,
	})
	tab := open(t, shared, s.recording(Options{Transport: testkit.Transport(s)}), "https://shop.test/")
	eval(t, tab, `open("https://other.test/", "", "noopener")`)
	for _, path := range []string{"/from-worker", "/from-shared", "/from-service", "/from-popup"} {
		x := s.exchange(t, path)
		assert.Equal(t, http.StatusOK, x.Status, path)
		assert.Equal(t, tab.UserAgent(), x.RequestHeader.Get("User-Agent"), path)
	}
	s.mu.Lock()
	for _, x := range s.exchanges {
		assert.Equal(t, tab.UserAgent(), x.RequestHeader.Get("User-Agent"), x.URL)
	}
	s.mu.Unlock()
	assert.Equal(t, "https://shop.test/", document(t, tab).URL, "a popup that no input opened is not followed")
}

func TestStateIsCarriedAndNotShared(t *testing.T) {
	testkit.Slow(t)
	s := newSite(t, map[string]string{"/": "<p>page"})
	cookies := []*http.Cookie{
		{Name: "domain", Value: "1", Domain: ".shop.test", Path: "/", Expires: time.Now().Add(time.Hour).Truncate(time.Second)},
		{Name: "host", Value: "2", Quoted: true, Domain: "shop.test", Path: "/", HttpOnly: true, Secure: true, SameSite: http.SameSiteLaxMode},
	}
	opts := s.recording(Options{Transport: testkit.Transport(s), Storage: map[string]map[string]string{
		"https://shop.test": {"kept": "1", "dropped": "2"}, "https://unvisited.test": {"k": "v"},
	}})
	opts.Cookies = append(slices.Clone(cookies), &http.Cookie{Name: "__Host-invalid", Value: "3", Domain: ".shop.test"})
	tab, ctx := open(t, shared, opts, "https://shop.test/"), deadline(t)
	eval(t, tab, `localStorage.removeItem("dropped")`)
	require.NoError(t, tab.Navigate(ctx, "https://www.shop.test/"))
	eval(t, tab, `localStorage.added = "3"`)
	assert.Equal(t, "domain=1", s.exchange(t, "www.shop.test/").RequestHeader.Get("Cookie"))

	got, err := tab.Cookies(ctx)
	require.NoError(t, err)
	assert.ElementsMatch(t, cookies, got)
	storage, err := tab.Storage(ctx)
	require.NoError(t, err)
	assert.Equal(t, map[string]map[string]string{
		"https://shop.test": {"kept": "1"}, "https://unvisited.test": {"k": "v"}, "https://www.shop.test": {"added": "3"},
	}, storage)

	other := open(t, shared, Options{Transport: testkit.Transport(s)}, "https://shop.test/")
	assert.JSONEq(t, `["", 0]`, eval(t, other, `[document.cookie, localStorage.length]`))
}

func TestSettleWaitsForAnswersButNotForPolling(t *testing.T) {
	var tr traffic
	send := func(id int, url string) { tr.began(requestEvent(strconv.Itoa(id), url)) }
	for i := range pollingFrom {
		send(i, "https://shop.test/poll?n="+strconv.Itoa(i))
		assert.False(t, tr.lastBusy().Before(tr.last))
		tr.ended(requestEvent(strconv.Itoa(i), "").RequestID)
	}
	tr.last = time.Time{}
	send(10, "https://shop.test/poll?n=10")
	assert.Zero(t, tr.lastBusy())
	send(11, "https://shop.test/results")
	assert.NotZero(t, tr.lastBusy())
}

func TestAPanicInTheTransportFailsOnlyTheTab(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	tab := open(t, shared, Options{Transport: testkit.RoundTripFunc(func(*http.Request) (*http.Response, error) { panic("oops") })}, "")
	assert.Equal(t, fault.Internal, fault.CodeOf(tab.Navigate(deadline(t), "https://shop.test/")))
}

func TestATabSurvivesAnAbandonedNavigation(t *testing.T) {
	testkit.Slow(t)
	s := newSite(t, map[string]string{"/": "<p>here"})
	ctx, cancel := context.WithCancel(deadline(t))
	s.HandleFunc("/slow", func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	tab := open(t, shared, s.proxied(), "")
	require.ErrorIs(t, tab.Navigate(ctx, s.URL+"/slow"), context.Canceled)
	require.NoError(t, tab.Navigate(deadline(t), s.URL))
	assert.Contains(t, document(t, tab).HTML, "here")
}

func requestEvent(id, url string) *proto.NetworkRequestWillBeSent {
	return &proto.NetworkRequestWillBeSent{
		RequestID: proto.NetworkRequestID(id), Type: proto.NetworkResourceTypeXHR, Request: &proto.NetworkRequest{URL: url},
	}
}
