package reach

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/jar"
	"github.com/bowmark/bowmark/reach/fault"
)

// Page describes a page to render. With neither OnAnswer nor Ready, it is done
// when it has settled; otherwise when either of them says so.
type Page struct {
	URL string
	// Capture picks, by URL, the page's own requests whose answers OnAnswer gets.
	Capture func(url string) bool
	// OnAnswer is called for each captured answer in turn, whatever its status,
	// on the goroutine that called Render. It may return a [*Wall].
	OnAnswer func(*Response) (done bool, err error)
	// Ready is shown the DOM from time to time.
	Ready func(*Response) bool
	// Click is the CSS selector of an element to click once the page is there.
	Click string
	// Actions are done in order once the page has settled, before Click, OnAnswer and Ready.
	Actions []Action
	// Media loads images, fonts and media, which are otherwise left out.
	Media bool

	// Header goes with the page's own document, as in [Request]; what the page loads
	// does not get it. The browser keeps its User-Agent and Accept-Encoding, and its
	// Accept unless this one leaves out text/html.
	Header http.Header
	// Judge, Pace, Robots and NoCookies are as in [Request].
	Judge     func(*Response) error
	Pace      Pace
	Robots    bool
	NoCookies bool

	camera *camera // set by Screenshot
}

// Render loads page in a fresh browser context that has the visit's cookies,
// waits out a challenge, and returns the DOM. The visit keeps the cookies that
// the page gets. If the page is not done shortly before the deadline, the DOM
// so far comes with a timeout error.
func (v *Visit) Render(ctx context.Context, page Page) (*Response, error) {
	if v.client.picksProxy() {
		return v.byProxy(ctx, page.URL, false, func(way *Visit) (*Response, error) { return way.Render(ctx, page) })
	}
	res, _, err := v.render(ctx, page)
	return res, err
}

func (v *Visit) render(ctx context.Context, page Page) (res *Response, userAgent string, err error) {
	c := v.client
	ctx, cancel := bounded(ctx)
	defer cancel()
	u, err := v.admit(ctx, page.URL)
	if err = cmp.Or(err, CheckActions(page.Actions)); err != nil {
		return nil, "", err
	}
	if res, err := c.sampleAnswer(ctx, page, u); res != nil || err != nil {
		return res, "", err
	}
	if err := cmp.Or(c.BrowserAvailable(), callctx.Of(ctx).Watch.Sending(u, page.Header, nil)); err != nil {
		return nil, "", err
	}
	if err := c.obeyRobots(ctx, u, page.Robots); err != nil {
		return nil, "", err
	}
	if page.NoCookies {
		v = c.NewVisit()
		v.clearance = jar.New()
	}
	res, userAgent, err = v.load(ctx, page, u, false)
	if challengeIn(err) != nil && c.pool.CanHeadful() && ctx.Err() == nil && fault.CodeOf(err) != fault.OutcomeUnknown {
		res, userAgent, err = v.load(ctx, page, u, true)
	}
	return res, userAgent, watched(ctx, Request{Judge: page.Judge}, u, res, err)
}

// load renders page once.
func (v *Visit) load(ctx context.Context, page Page, u *url.URL, headful bool) (*Response, string, error) {
	w := &watcher{page: page, challengeWait: v.client.cfg.Browser.ChallengeWait, arrived: make(chan struct{}, 1)}
	opts := browser.Options{Media: page.Media, Headful: headful}
	sendHeader(&opts, page.Header, u)
	if page.Capture != nil && page.OnAnswer != nil {
		opts.WantBody = func(url, _ string) bool { return page.Capture(url) }
		opts.OnExchange = w.collect
	}
	acts := &actor{actions: page.Actions, page: u}
	if len(page.Actions) > 0 {
		opts.Admit = acts.admit
	}
	tab, err := v.openTab(ctx, opts)
	if err != nil {
		return nil, "", fault.From(err)
	}
	defer tab.Close()
	w.tab = tab.Tab
	if err := page.camera.prepare(ctx, w.tab); err != nil {
		return nil, "", err
	}

	release, err := v.client.turn(ctx, u, page.Pace)
	if err != nil {
		return nil, "", err
	}
	callctx.Of(ctx).Meter.Used(int(RungBrowser))
	err = tab.Navigate(ctx, u.String())
	release()
	if err != nil {
		return nil, "", networkError(ctx, Request{}, u, err)
	}

	early, cancel := callctx.Early(ctx, pollMargin)
	defer cancel()
	res, err := acts.watch(early, w)
	if res != nil && page.camera != nil {
		err = page.camera.shoot(ctx, w.tab, res, err)
	}
	if res != nil {
		// Failing to lend costs the next request a challenge; this answer stands.
		_ = tab.Lend(ctx)
	}
	return res, tab.UserAgent(), err
}

// sendHeader has a tab send header with its requests for documents of u's origin.
func sendHeader(opts *browser.Options, header http.Header, u *url.URL) {
	own := http.Header{}
	for name, values := range header {
		own[http.CanonicalHeaderKey(name)] = values
	}
	for _, c := range jar.ParseSent(own) {
		c.Domain = u.Hostname()
		opts.Cookies = append(opts.Cookies, c)
	}
	// Walls know a browser by these, and clearance is tied to the first.
	own.Del("User-Agent")
	own.Del("Accept-Encoding")
	if strings.Contains(own.Get("Accept"), "text/html") {
		own.Del("Accept")
	}
	own.Del("Cookie")
	opts.Header = func(to *url.URL) http.Header {
		if origin(to) != origin(u) {
			return nil
		}
		return own
	}
}

// watcher follows a loading page until it is done.
type watcher struct {
	page          Page
	tab           *browser.Tab
	challengeWait time.Duration

	mu      sync.Mutex
	answers []*Response
	arrived chan struct{}
}

func (w *watcher) collect(x browser.Exchange) {
	u, err := url.Parse(x.URL)
	if err != nil || x.Err != nil || x.Method == http.MethodOptions || redirects(x.Status, x.Header) || !w.page.Capture(x.URL) {
		return
	}
	w.mu.Lock()
	w.answers = append(w.answers, &Response{URL: u, Status: x.Status, Header: x.Header, Body: x.Body, Rung: RungBrowser})
	w.mu.Unlock()
	select {
	case w.arrived <- struct{}{}:
	default:
	}
}

// deliver hands the answers that have arrived to the provider.
func (w *watcher) deliver() (done bool, err error) {
	w.mu.Lock()
	answers := w.answers
	w.answers = nil
	w.mu.Unlock()
	for _, a := range answers {
		done, err := w.page.OnAnswer(a)
		if err != nil {
			return true, ownVerdict(a, err)
		}
		if done {
			return true, nil
		}
	}
	return false, nil
}

func (w *watcher) watch(ctx context.Context) (*Response, error) {
	var (
		res      *Response
		judged   error // what res amounts to
		met      *Wall
		settled  bool
		toClick  = w.page.Click
		waitsFor = w.page.OnAnswer != nil || w.page.Ready != nil
		giveUp   = time.Now().Add(w.challengeWait)
	)
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, 500*time.Millisecond) {
		now, err := w.document(ctx)
		if err != nil {
			return res, unfinished(ctx, judged, err)
		}
		res, judged = now, verdict(now, w.page.Judge)
		if res.Wall == nil {
			res.Wall = cleared(met)
		}

		switch challenge := challengeIn(judged); {
		case challenge != nil && time.Now().Before(giveUp):
			met, settled = challenge, false
		case judged != nil:
			return res, judged
		case !waitsFor && settled:
			return res, nil
		case !waitsFor:
			settled = true
			if w.tab.Settle(ctx) != nil {
				return res, unfinished(ctx, nil, ctx.Err())
			}
			continue
		case toClick != "":
			if err := w.tab.Click(ctx, toClick); err != nil {
				return res, fault.From(err)
			}
			toClick = ""
		default:
			if done, err := w.deliver(); done {
				return res, err
			}
			if w.page.Ready != nil && w.page.Ready(res) {
				return res, nil
			}
		}

		select {
		case <-w.arrived:
		case <-time.After(pause):
		case <-ctx.Done():
			return res, unfinished(ctx, judged, ctx.Err())
		}
	}
}

// unfinished explains a page that was left before it was done. A wall that
// still stood when time ran out says more than the timeout.
func unfinished(ctx context.Context, judged, err error) error {
	if judged != nil && fault.CodeOf(ctx.Err()) == fault.Timeout {
		return judged
	}
	err = cmp.Or(ctx.Err(), err)
	if err == nil {
		return fault.New(fault.Unreachable, "the browser lost the page; try again")
	}
	return fault.From(err)
}

func (w *watcher) document(ctx context.Context) (*Response, error) {
	doc, err := w.tab.Document(ctx)
	if err != nil {
		return nil, err
	}
	u, err := url.Parse(doc.URL)
	if err != nil {
		return nil, fault.New(fault.Unreachable, "the browser is on no page: %w", err)
	}
	res := &Response{URL: u, Status: doc.Status, Header: doc.Header.Clone(), Body: doc.Body, Rung: RungBrowser}
	if res.Header == nil {
		res.Header = http.Header{}
	}
	res.Header.Del("Content-Encoding")
	if kind := res.Header.Get("Content-Type"); len(doc.Body) == 0 || kind == "" || strings.Contains(kind, "html") {
		res.Body, res.Rendered = []byte(doc.HTML), true
		res.Header.Set("Content-Type", "text/html; charset=utf-8")
	}
	return res, nil
}
