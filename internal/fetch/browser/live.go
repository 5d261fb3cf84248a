package browser

import (
	"context"
	"encoding/json"

	"github.com/go-rod/rod/lib/proto"
)

// Screenshot returns what is in view, as a PNG.
func (t *Tab) Screenshot(ctx context.Context) ([]byte, error) {
	var png []byte
	err := t.retry(ctx, func() (err error) {
		png, err = t.page().page.Context(ctx).Screenshot(false, nil)
		return err
	})
	return png, err
}

// Frame is one picture of a live view.
type Frame struct {
	// JPEG is shared between viewers, and must not be changed.
	JPEG []byte
	// Width and Height are the view's size in the units of [MouseEvent].
	Width, Height int
	// URL is that of the document shown.
	URL string
}

// Watch calls show with the page's picture, at once and whenever it changes,
// until ctx ends or the tab closes, and returns why. A slow show skips frames.
// Several may watch at a time.
func (t *Tab) Watch(ctx context.Context, show func(Frame)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	t.markWatched()
	var page *target
	var last *Frame
	return t.poll(ctx, func() (bool, error) {
		if current := t.page(); current != page {
			page = current
			page.addViewer(ctx)
		}
		t.mu.Lock()
		picture := page.picture
		t.mu.Unlock()
		if picture != nil && picture != last {
			last = picture
			show(*picture)
		}
		return false, lasting(page.err(ctx))
	})
}

// markWatched makes the menus of the tab's documents, present and future, show in its pictures.
func (t *Tab) markWatched() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, tg := range t.targets {
		if tg.hasDOM() && !t.watched {
			tg.post(drawMenus())
		}
	}
	t.watched = true
}

func drawMenus() proto.Request {
	return proto.PageAddScriptToEvaluateOnNewDocument{WorldName: world, RunImmediately: true, Source: library + ".drawMenus()"}
}

// FocusField puts the focus in the first empty text field in view, unless something has the focus.
func (t *Tab) FocusField(ctx context.Context) error {
	for _, f := range t.page().frames(ctx) {
		var focused bool
		if err := lasting(f.call(&focused, "focusField")); err != nil || focused {
			return err
		}
	}
	return nil
}

// addViewer keeps the screencast on for as long as ctx, or another viewer's, lasts.
func (tg *target) addViewer(ctx context.Context) {
	count := func(n int) {
		tg.casting.Lock()
		defer tg.casting.Unlock()
		tg.viewers += n
		if tg.viewers == 0 {
			tg.post(proto.PageStopScreencast{})
		} else if tg.viewers == 1 && n > 0 {
			start := proto.PageStartScreencast{Format: proto.PageStartScreencastFormatJpeg, Quality: new(75)}
			_ = tg.retry(tg.life, func() error { return start.Call(tg.session) }) // Watch reports a page that has gone
		}
	}
	go func() {
		count(1)
		select {
		case <-ctx.Done():
			count(-1)
		case <-tg.life.Done():
		}
	}()
}

func (tg *target) painted(e *proto.PageScreencastFrame) {
	if e.Metadata != nil {
		tg.picture = &Frame{JPEG: e.Data, Width: int(e.Metadata.DeviceWidth), Height: int(e.Metadata.DeviceHeight), URL: tg.shown.url}
	}
	tg.post(proto.PageScreencastFrameAck{SessionID: e.SessionID})
}

// Done is closed when the tab is of no more use: the person closed its window, it
// was closed, or the browser was lost. After a window is closed, the tab must
// still be closed, and until then its cookies and storage can be read.
func (t *Tab) Done() <-chan struct{} { return t.window.Done() }

// Input is one thing that a person did.
type Input struct {
	// Kind is "fill", "select", "upload", "click" or "press". Typing is
	// reported once, as a fill, when the person leaves the field.
	Kind    string
	Element Element
	// Values are the text, the options' values, the files' names or the key.
	// They hold a password in the clear if Element.Password is set.
	Values []string
}

const inputBinding = "bowmarkInput"

// reportInput returns the commands that make a page report input. The binding
// exists only in our world, so the page cannot forge a report.
func reportInput() []proto.Request {
	return []proto.Request{
		proto.RuntimeEnable{},
		proto.RuntimeAddBinding{Name: inputBinding, ExecutionContextName: world},
		proto.PageAddScriptToEvaluateOnNewDocument{
			WorldName: world, RunImmediately: true,
			Source: library + ".report((text) => " + inputBinding + "(text))",
		},
	}
}

// inputReported is called with the lock held. Each report waits for the one
// before it, which keeps their order without holding up the connection.
func (t *Tab) inputReported(e *proto.RuntimeBindingCalled) {
	var in Input
	if e.Name != inputBinding || t.opts.OnInput == nil || json.Unmarshal([]byte(e.Payload), &in) != nil {
		return
	}
	previous, done := t.lastInput, make(chan struct{})
	t.lastInput = done
	go func() {
		defer close(done)
		if previous != nil {
			<-previous
		}
		t.report(func() { t.opts.OnInput(in) })
	}()
}
