package browser

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"github.com/bowmark/bowmark/reach/fault"
)

var (
	errWindowClosed = fault.New(fault.Closed, "the page was closed; open a new one")
	// A refusal, so that calls which wait go on with the page that is current now.
	errTargetClosed = tryAgain("the popup or frame was closed", new(cdp.Error))
	errPageCrashed  = fault.New(fault.Unreachable, "the page crashed, perhaps for lack of memory; try again")
)

// withoutUDP stands in for flags that a remote browser may not have been given.
const withoutUDP = `for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) delete globalThis[name]`

// target is a page, a frame in another process, or a worker.
type target struct {
	session
	end      context.CancelCauseFunc
	tab      *Tab
	targetID proto.TargetTargetID
	kind     string
	top      *target   // the page that it is part of, or itself
	page     *rod.Page // nil for a worker

	inputTurn chan struct{} // filled while the keyboard or the mouse is in use
	held      Modifiers     // guarded by inputTurn

	casting sync.Mutex // guards viewers
	viewers int

	// Guarded by the tab's lock.
	picture    *Frame
	scratch    bool                   // its requests are answered with a blank page
	shown      *load                  // the document that is displayed
	arriving   *load                  // the newest answer to a navigation
	navigation proto.NetworkRequestID // the newest request for a document
	requested  proto.NetworkRequestID // the first one since navigate was called
	reached    bool                   // that one has been displayed
}

// add takes in a target that the browser holds before its first step.
func (t *Tab) add(e *proto.TargetAttachedToTarget, parent *target) {
	if parent != nil && e.TargetInfo.Type == proto.TargetTargetInfoTypeServiceWorker {
		go t.releaseWorker(e)
		return
	}
	tg := &target{tab: t, targetID: e.TargetInfo.TargetID, kind: string(e.TargetInfo.Type), shown: &load{parsed: true}}
	tg.top = tg
	life := t.life
	if parent != nil {
		tg.top, life = parent.top, parent.life
	}
	life, tg.end = context.WithCancelCause(life)
	tg.session = session{conn: t.conn, id: e.SessionID, life: life}
	if tg.hasDOM() {
		tg.page, _ = tg.newDriver().PageFromTarget(tg.targetID) // its calls are answered by the session
		tg.inputTurn = make(chan struct{}, 1)
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	if t.life.Err() != nil {
		return
	}
	t.browser.targets.Store(tg.id, tg)
	t.targets = append(t.targets, tg)
	if tg.kind == "page" && e.TargetInfo.OpenerID != "" && t.acted {
		t.pages = append(t.pages, tg)
		t.traffic.touch()
	}
	tg.setUp()
}

// releaseWorker lets a service worker go that a page holds. The browser's own
// attachment serves it, since it outlives the page, but only a page's holds back
// the request for its script until interception is on.
func (t *Tab) releaseWorker(e *proto.TargetAttachedToTarget) {
	ctx, cancel := context.WithTimeout(t.life, 5*time.Second)
	defer cancel()
	_, _ = t.awaitTarget(ctx, e.TargetInfo.TargetID) // if it never is, its script fails to load
	t.browser.letGo(e.SessionID)
}

// awaitTarget waits until the target is attached and its set-up has been sent.
func (t *Tab) awaitTarget(ctx context.Context, id proto.TargetTargetID) (found *target, err error) {
	err = t.poll(ctx, func() (bool, error) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if i := slices.IndexFunc(t.targets, func(tg *target) bool { return tg.targetID == id }); i >= 0 {
			found = t.targets[i]
		}
		return found != nil, nil
	})
	return found, err
}

func (t *Tab) remove(tg *target) {
	t.browser.targets.Delete(tg.id)
	t.mu.Lock()
	defer t.mu.Unlock()
	is := func(other *target) bool { return other == tg }
	t.targets = slices.DeleteFunc(t.targets, is)
	if len(t.pages) > 1 {
		t.pages = slices.DeleteFunc(t.pages, is)
	} else if slices.Contains(t.pages, tg) {
		t.closeWindow()
		tg.end(errWindowClosed)
	}
	tg.end(errTargetClosed)
}

func (tg *target) hasDOM() bool { return tg.kind == "page" || tg.kind == "iframe" }

// setUp waits for no reply, because a held target answers only once it is let go.
func (tg *target) setUp() {
	t := tg.tab
	commands := []proto.Request{
		t.interception(), // a dedicated worker refuses this: its page's covers it
		proto.NetworkEnable{MaxTotalBufferSize: new(0), MaxResourceBufferSize: new(0), MaxPostDataSize: new(1)},
		t.browser.identity,
		autoAttach("iframe", "worker", "service_worker"),
	}
	if t.opts.OnExchange != nil { // a cached answer would be missing from the record
		commands = append(commands, proto.NetworkSetCacheDisabled{CacheDisabled: true})
	}
	if tg.hasDOM() {
		commands = append(commands, proto.PageEnable{}, proto.EmulationSetFocusEmulationEnabled{Enabled: true})
		if t.opts.OnInput != nil {
			commands = append(commands, reportInput()...)
		}
		if t.watched {
			commands = append(commands, drawMenus())
		}
		if t.browser.remote {
			commands = append(commands, proto.PageAddScriptToEvaluateOnNewDocument{Source: withoutUDP})
		}
	}
	tg.post(append(commands, proto.RuntimeRunIfWaitingForDebugger{})...)
}

// handle runs on the connection's event loop: whatever needs a reply from the
// browser is done in a goroutine.
func (tg *target) handle(m *cdp.Event) {
	t := tg.tab
	t.mu.Lock()
	defer t.mu.Unlock()
	on(m, tg.paused)
	on(m, tg.authenticate)
	on(m, tg.navigated)
	on(m, tg.loadGrew)
	on(m, tg.loadEnded)
	on(m, tg.dialog)
	on(m, tg.painted)
	on(m, t.inputReported)
	on(m, func(*proto.InspectorTargetCrashed) {
		if tg.hasDOM() {
			tg.end(errPageCrashed)
		}
	})
	on(m, func(*proto.PageDomContentEventFired) { tg.shown.parsed = true })
	on(m, func(e *proto.PageFrameStoppedLoading) {
		if tg.isMain(e.FrameID) {
			tg.shown.parsed = true
		}
	})
	on(m, func(e *proto.NetworkRequestWillBeSent) {
		t.traffic.began(e)
		if e.Type == proto.NetworkResourceTypeDocument && tg.isMain(e.FrameID) {
			tg.requested, tg.navigation = cmp.Or(tg.requested, e.RequestID), e.RequestID
		}
	})
	on(m, func(e *proto.NetworkLoadingFinished) { t.finished(e.RequestID, "") })
	on(m, func(e *proto.NetworkLoadingFailed) { t.finished(e.RequestID, e.ErrorText) })
	on(m, t.sentHeaders)
	on(m, t.receivedHeaders)
}

func (tg *target) isMain(frame proto.PageFrameID) bool {
	return tg.kind == "page" && string(frame) == string(tg.targetID)
}

func (tg *target) navigated(e *proto.PageFrameNavigated) {
	if e.Frame == nil || !tg.isMain(e.Frame.ID) {
		return
	}
	next := tg.arriving
	if next == nil || next.id != string(e.Frame.LoaderID) {
		next = &load{id: string(e.Frame.LoaderID), url: e.Frame.URL}
	}
	if e.Frame.UnreachableURL != "" && next.err == nil && next.status < 400 {
		next.err = unreachable(e.Frame.UnreachableURL, "it showed its error page")
	}
	next.bare = e.Frame.UnreachableURL != ""
	tg.shown = next
	tg.reached = tg.reached || (tg.requested != "" && (next.id == string(tg.requested) || next.id == string(tg.navigation)))
	if u, err := parseURL(e.Frame.URL); err == nil && !tg.scratch {
		tg.tab.origins[u.Scheme+"://"+u.Host] = true
	}
	if !tg.scratch {
		tg.tab.traffic.restart()
	}
}

// dialog answers as a person who meant the last action would: yes, if we acted.
func (tg *target) dialog(e *proto.PageJavascriptDialogOpening) {
	if opts := &tg.tab.opts; opts.Headful && opts.OnInput != nil {
		return // a person is there to answer
	}
	accept := tg.tab.acted || e.Type == proto.PageDialogTypeBeforeunload
	tg.post(proto.PageHandleJavaScriptDialog{Accept: accept, PromptText: e.DefaultPrompt})
}
