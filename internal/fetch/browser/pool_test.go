package browser

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/defaults"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach/fault"
)

var offline = Options{Transport: testkit.Transport(http.NotFoundHandler())}

func newPool(t *testing.T, cfg Config) *Pool {
	pool := NewPool(cfg)
	t.Cleanup(func() { require.NoError(t, pool.Close()) })
	return pool
}

// privateTemp makes profiles go to a new folder, with a name short enough for a socket.
func privateTemp(t *testing.T) (profiles func() []string) {
	dir, err := os.MkdirTemp("", "b")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
	return func() []string {
		found, _ := filepath.Glob(filepath.Join(dir, profilePrefix+"*"))
		return found
	}
}

func TestTheRodFlagChangesNothing(t *testing.T) {
	testkit.Slow(t)
	s := newSite(t, map[string]string{"/": "<button>Go</button>"})
	defaults.ResetWith("trace,slow=1h,url=ws://refused.invalid,bin=missing")
	defer defaults.Reset()
	tab := open(t, shared, s.proxied(), s.URL)
	require.NoError(t, tab.Click(deadline(t), "button"))
	assert.Equal(t, "<html><head></head><body><button>Go</button></body></html>", document(t, tab).HTML)
}

func TestAMalformedMessageEndsOnlyTheConnection(t *testing.T) {
	remote := httptest.NewServer(http.HandlerFunc(greet))
	defer remote.Close()
	cfg := Config{RemoteOnly: true, RemoteURL: strings.Replace(remote.URL, "http", "ws", 1)}
	_, err := newPool(t, cfg).Open(deadline(t), offline)
	assert.Equal(t, fault.NoBrowser, fault.CodeOf(err))
}

func TestNoBrowser(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	assert.ErrorContains(t, NewPool(Config{Path: missing}).Available(), "install Chromium")
	notDevTools := newSite(t, nil)
	notABrowser, err := os.Executable()
	require.NoError(t, err)
	for name, cfg := range map[string]Config{
		"missing":       {Path: missing},
		"not a browser": {Path: notABrowser},
		"no remote":     {RemoteOnly: true},
		"wrong remote":  {RemoteOnly: true, RemoteURL: notDevTools.URL + "?key=hunter2"},
	} {
		_, err := newPool(t, cfg).Open(deadline(t), offline)
		require.Equal(t, fault.NoBrowser, fault.CodeOf(err), name)
		assert.NotContains(t, err.Error(), "hunter2")
	}
	_, err = shared.Open(deadline(t), Options{Transport: offline.Transport, Headful: true})
	assert.Equal(t, fault.NoBrowser, fault.CodeOf(err))

	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	_, err = newPool(t, Config{}).Open(deadline(t), offline)
	assert.ErrorContains(t, err, "no_browser: the browser has nowhere to write")
}

func TestBoundRecycleAndClose(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	profiles := privateTemp(t)
	t.Setenv("HOME", "")
	pool := newPool(t, Config{MaxPages: 1, RecycleAfter: 2})
	first := open(t, pool, offline, "")

	brief, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err := pool.Open(brief, offline)
	require.ErrorIs(t, err, ErrQueued)
	require.ErrorIs(t, err, context.DeadlineExceeded)

	require.NoError(t, first.Close())
	assert.Equal(t, fault.Closed, fault.CodeOf(first.Navigate(deadline(t), "https://shop.test/")))
	second := open(t, pool, offline, "")
	assert.Same(t, first.browser, second.browser)
	require.NoError(t, second.Close())
	third := open(t, pool, offline, "https://shop.test/")
	assert.NotSame(t, first.browser, third.browser)
	eventually(t, func() bool { return len(profiles()) == 1 })

	require.NoError(t, pool.Close())
	assert.Empty(t, profiles())
	assert.Equal(t, fault.Closed, fault.CodeOf(third.Settle(deadline(t))))
	_, err = pool.Open(deadline(t), offline)
	assert.Equal(t, fault.Closed, fault.CodeOf(err))
}

func TestCrashRestartAndIdle(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	profiles := privateTemp(t)
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	pool := NewPool(Config{IdleTimeout: time.Millisecond})
	tab := open(t, pool, offline, "https://shop.test/")
	waiting := make(chan error)
	go func() { waiting <- tab.WaitFor(deadline(t), "#never") }()
	require.Error(t, proto.BrowserCrash{}.Call(tab.session))
	err := fault.From(receive(t, waiting))
	assert.Equal(t, fault.Unreachable, err.Code)
	assert.True(t, err.Retryable)
	receive(t, tab.Done())
	require.NoError(t, tab.Close())

	tab = open(t, pool, offline, "https://shop.test/")
	require.Error(t, proto.PageCrash{}.Call(tab.page().page.Context(deadline(t))))
	assert.ErrorContains(t, tab.Settle(deadline(t)), "the page crashed")
	require.NoError(t, tab.Close())
	eventually(t, func() bool { return len(profiles()) == 0 })
}

func TestStateOutlivesTheWindow(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	tab := open(t, shared, offline, "https://shop.test/")
	eval(t, tab, `document.cookie = "a=1"; localStorage.b = "2"`)
	require.NoError(t, proto.PageClose{}.Call(tab.page().session))
	receive(t, tab.Done())
	cookies, err := tab.Cookies(deadline(t))
	require.NoError(t, err)
	assert.Len(t, cookies, 1)
	storage, err := tab.Storage(deadline(t))
	require.NoError(t, err)
	assert.Equal(t, "2", storage["https://shop.test"]["b"])
}

func TestRemoteBrowser(t *testing.T) {
	testkit.Slow(t)
	s := newSite(t, map[string]string{"/": "<p>remote"})
	path, err := find("")
	require.NoError(t, err)
	prof, err := newProfile()
	require.NoError(t, err)
	defer prof.remove()
	args := slices.Replace(flags(prof.dir, false), 0, 1, "--remote-debugging-port=0")
	cmd := exec.Command(path, args...)
	require.NoError(t, cmd.Start())
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	var port, socket string
	eventually(t, func() bool {
		data, _ := os.ReadFile(filepath.Join(prof.dir, "DevToolsActivePort"))
		port, socket, _ = strings.Cut(string(data), "\n")
		return socket != ""
	})

	for _, cfg := range []Config{
		{RemoteURL: "ws://127.0.0.1:" + port + socket, RemoteOnly: true},
		{RemoteURL: "http://127.0.0.1:" + port, Path: filepath.Join(prof.dir, "missing")},
	} {
		tab := open(t, newPool(t, cfg), s.proxied(), s.URL) // the first stays connected while the second runs
		assert.True(t, tab.browser.remote)
		assert.Contains(t, document(t, tab).HTML, "remote")
		assert.JSONEq(t, `"undefined"`, eval(t, tab, "typeof RTCPeerConnection"))
		assert.Same(t, errGuard, tab.Navigate(deadline(t), "https://other.test/"))
	}
}
