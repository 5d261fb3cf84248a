package browser

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	"github.com/bowmark/bowmark/reach/fault"
)

// Tab is a page in a browser context of its own. When a click or a key opens
// another page, the tab follows it, and returns when that one closes. Its methods
// may be called concurrently.
type Tab struct {
	session
	browser   *instance
	driver    *rod.Browser // of the tab's context
	opts      Options
	log       *slog.Logger
	end       context.CancelCauseFunc
	transport http.RoundTripper // set if requests are intercepted
	proxy     *proxy            // set otherwise
	close     func()

	window      context.Context // ends when the last page closes
	closeWindow context.CancelFunc

	numbering  sync.Mutex // held while a snapshot is taken
	references int        // how many have been given out

	reporting sync.Mutex // held while a callback runs

	mu        sync.Mutex
	targets   []*target
	pages     []*target // the first page and the popups followed; the last is current
	acted     bool      // whether a popup may be the result of our input
	watched   bool      // whether it has been in a live view
	origins   map[string]bool
	traffic   traffic
	lastInput chan struct{} // closed once the latest input has been reported
	flights   map[proto.NetworkRequestID]*flight
}

func newTab(b *instance, opts Options, log *slog.Logger) *Tab {
	// A body goes back to the browser as base64, in a message of at most 100 MiB.
	opts.MaxBody = min(cmp.Or(max(opts.MaxBody, 0), 32<<20), 64<<20)
	t := &Tab{
		session: session{conn: b.conn}, browser: b, opts: opts, log: log, transport: opts.Transport, acted: opts.Headful,
		origins: map[string]bool{}, flights: map[proto.NetworkRequestID]*flight{},
	}
	if t.transport == nil && b.remote {
		t.transport = opts.Forward
	}
	t.life, t.end = context.WithCancelCause(b.conn.life)
	t.window, t.closeWindow = context.WithCancel(t.life)
	t.driver = t.newDriver()
	return t
}

func (t *Tab) start(ctx context.Context) (err error) {
	server := nowhere
	if t.transport == nil {
		t.proxy, err = startProxy(t.life, t.opts)
		if err != nil {
			return fault.New(fault.NoBrowser,
				"the browser's proxy cannot listen on loopback (%w); allow that, or set a remote browser's URL", err)
		}
		server = t.proxy.url
	}
	// Not under ctx: a context whose id was never heard could not be disposed of.
	creating, cancel := context.WithTimeout(t.life, 15*time.Second)
	defer cancel()
	create := proto.TargetCreateBrowserContext{DisposeOnDetach: true, ProxyServer: server, ProxyBypassList: "<-loopback>"}
	created, err := create.Call(t.driver.Context(creating))
	if err != nil {
		return err
	}
	t.driver.BrowserContextID = created.BrowserContextID
	t.browser.tabs.Store(created.BrowserContextID, t)

	deny := proto.BrowserSetDownloadBehavior{
		Behavior: proto.BrowserSetDownloadBehaviorBehaviorDeny, BrowserContextID: created.BrowserContextID,
	}
	if err := deny.Call(t.driver.Context(ctx)); err != nil {
		return err
	}
	page, err := t.newPage(ctx, false)
	if err != nil {
		return err
	}
	t.mu.Lock()
	t.pages = []*target{page}
	t.mu.Unlock()
	if err := t.SetCookies(ctx, t.opts.Cookies); err != nil {
		return err
	}
	return t.seedStorage(ctx)
}

// newPage opens a blank page and waits until it is set up.
func (t *Tab) newPage(ctx context.Context, background bool) (*target, error) {
	blank := proto.TargetCreateTarget{URL: "about:blank", BrowserContextID: t.driver.BrowserContextID, Background: background}
	created, err := blank.Call(t.driver.Context(ctx))
	if err != nil {
		return nil, err
	}
	tg, err := t.awaitTarget(ctx, created.TargetID)
	if err != nil {
		return nil, err
	}
	// The set-up's replies are not read. Asking again shows that the browser can intercept,
	// and that the renderer is through: a navigation that overtakes the set-up crashes it.
	page := tg.page.Context(ctx)
	return tg, cmp.Or(t.interception().Call(page), proto.RuntimeRunIfWaitingForDebugger{}.Call(page))
}

// page returns the page that calls act on.
func (t *Tab) page() *target {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.pages[len(t.pages)-1]
}

// UserAgent returns the User-Agent that the tab sends.
func (t *Tab) UserAgent() string { return t.browser.identity.UserAgent }

// Close discards the context and frees the slot. No callback runs after it.
func (t *Tab) Close() error {
	t.close()
	return nil
}

func (t *Tab) dispose() error {
	t.end(fault.New(fault.Closed, "the browser tab is closed"))
	t.report(func() {}) // waits for a callback that is running
	if t.proxy != nil {
		t.proxy.close()
	}
	id := t.driver.BrowserContextID
	if id == "" {
		return errGone
	}
	ctx, cancel := context.WithTimeout(t.conn.life, 10*time.Second)
	defer cancel()
	err := proto.TargetDisposeBrowserContext{BrowserContextID: id}.Call(session{conn: t.conn, life: ctx})
	t.browser.tabs.Delete(id)
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, tg := range t.targets {
		t.browser.targets.Delete(tg.id)
	}
	return err
}

// report runs one of the caller's callbacks, unless the tab is closed.
func (t *Tab) report(callback func()) {
	t.reporting.Lock()
	defer t.reporting.Unlock()
	defer t.recoverPanic()
	if t.life.Err() == nil {
		callback()
	}
}

// recoverPanic, deferred, turns a panic in the caller's code on one of our goroutines
// into the failure of this tab rather than of the program.
func (t *Tab) recoverPanic() {
	if v := recover(); v != nil {
		t.end(fault.New(fault.Internal, "panic while serving the browser: %v", v))
	}
}
