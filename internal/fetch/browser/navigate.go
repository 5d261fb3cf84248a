package browser

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-rod/rod"

	"github.com/bowmark/bowmark/internal/fetch/weburl"
	"github.com/bowmark/bowmark/reach/fault"
)

// load is the outcome of one navigation.
type load struct {
	id     string // of its request, and of the loader
	url    string
	status int
	header http.Header
	body   []byte
	size   int64 // of what the browser has received
	err    error
	vague  bool // err gives only the browser's broad class of failure
	parsed bool // DOMContentLoaded has fired
	bare   bool // the DOM is not the answer's: it was a download, or had no content
}

func checkURL(raw string) error {
	_, err := parseURL(raw)
	return err
}

func parseURL(raw string) (*url.URL, error) {
	u, err := weburl.Parse(raw)
	if err != nil {
		return nil, fault.Argument("url", "not a URL; give one such as https://example.com/")
	}
	if u.Scheme != "http" && u.Scheme != "https" {
		return nil, fault.New(fault.ForbiddenAddress, "%s: URLs are refused; give an http or https one", u.Scheme)
	}
	return u, nil
}

// goURL returns a URL of the browser's in a form that net/url reads: a browser leaves a bare % in a path.
func goURL(raw string) string {
	if _, err := url.Parse(raw); err == nil {
		return raw
	}
	if u, err := weburl.Parse(raw); err == nil {
		return u.String()
	}
	return raw
}

// hostOf is what errors say of a URL, whose other parts may hold secrets.
func hostOf(raw string) string {
	if u, err := url.Parse(raw); err == nil && u.Host != "" {
		return u.Host
	}
	return "the site"
}

func unreachable(url, reason string) error {
	return fault.New(fault.Unreachable, "the browser could not load from %s (%s); check the address or try again", hostOf(url), reason)
}

// Navigate loads url and returns once its DOM is parsed, or its file has arrived.
// A status of 4xx or 5xx is no error. If the tab's transport, Forward or Tunnel
// failed the document, that very error is returned.
func (t *Tab) Navigate(ctx context.Context, url string) error {
	u, err := parseURL(url)
	if err != nil {
		return err
	}
	if t.opts.CookiesFor != nil {
		if err := t.SetCookies(ctx, t.opts.CookiesFor(u)); err != nil {
			return err
		}
	}
	return t.page().navigate(ctx, u.String())
}

func (tg *target) navigate(ctx context.Context, url string) error {
	t := tg.tab
	t.mu.Lock()
	tg.requested, tg.reached = "", false
	t.mu.Unlock()
	err := tg.page.Context(ctx).Navigate(url)
	t.mu.Lock()
	id := string(tg.requested)
	t.mu.Unlock()
	if failed, ok := errors.AsType[*rod.NavigationError](err); ok {
		return tg.notShown(id, url, failed.Reason)
	}
	if err != nil || id == "" { // no request: a move within the page
		return err
	}
	return tg.poll(ctx, func() (bool, error) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if !tg.reached || !tg.shown.parsed {
			return false, nil
		}
		return true, tg.shown.err
	})
}

// notShown settles a navigation that displayed nothing of the site. That is no
// failure for a download or an empty answer.
func (tg *target) notShown(id, url, reason string) error {
	tg.tab.mu.Lock()
	defer tg.tab.mu.Unlock()
	l := tg.arriving
	if l == nil || l.id != id {
		return unreachable(url, reason)
	}
	answered := l.status >= 400 || (reason == "net::ERR_ABORTED" && l.status/100 == 2)
	switch {
	case l.err == nil && answered:
		l.parsed, l.bare = true, true
		tg.shown = l
	case l.err == nil && l.status/100 == 3:
		l.err = redirectError(l, reason)
	case l.err == nil || l.vague:
		l.err = unreachable(l.url, reason)
	}
	return l.err
}

func redirectError(l *load, reason string) error {
	if reason == "net::ERR_TOO_MANY_REDIRECTS" {
		return fault.New(fault.TooLarge, "%s redirects more often than the browser allows; check the address", hostOf(l.url))
	}
	if err := checkURL(l.header.Get("Location")); fault.CodeOf(err) == fault.ForbiddenAddress {
		return err
	}
	return unreachable(l.url, reason)
}

// Document returns what the tab shows now. While one document replaces another
// it waits for the new one; if the page sent itself to an address that failed, it
// returns that failure.
func (t *Tab) Document(ctx context.Context) (*Document, error) {
	var doc *Document
	err := t.poll(ctx, func() (bool, error) {
		page := t.page()
		t.mu.Lock()
		shown, l := page.shown, *page.shown
		t.mu.Unlock()
		if err := cmp.Or(lasting(page.err(ctx)), l.err); err != nil {
			return false, err
		}
		doc = &Document{URL: l.url, Status: l.status, Header: l.header.Clone(), Body: slices.Clone(l.body)}
		if l.bare || !l.parsed {
			return l.bare, nil
		}
		var live struct{ URL, HTML string }
		if err := page.mainFrame(ctx).call(&live, "document", t.opts.MaxBody); err != nil {
			return false, lasting(err)
		}
		switch {
		case int64(len(live.HTML)) <= t.opts.MaxBody:
		case len(l.body) == 0 || strings.Contains(cmp.Or(l.header.Get("Content-Type"), "html"), "html"):
			return false, t.tooLarge("rendered page", l.url)
		default:
			live.HTML = "" // the browser's view of a file that is within the limit
		}
		doc.URL, doc.HTML = goURL(live.URL), live.HTML
		t.mu.Lock()
		defer t.mu.Unlock()
		return page.shown == shown, nil
	})
	if err != nil {
		return nil, err
	}
	return doc, nil
}
