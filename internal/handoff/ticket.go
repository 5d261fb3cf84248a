package handoff

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/loginform"
	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/internal/fetch/wall"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// ticket is one handoff.
type ticket struct {
	Request
	desk        *Desk
	ref, secret string
	expires     time.Time
	life        context.Context //nolint:containedctx // ends with the ticket, and its cause says how
	end         context.CancelCauseFunc

	mu      sync.Mutex
	holder  string   // the cookie of the one browser that opened the link
	related []string // the site's other origins that its pages used
	doubted bool     // the person has been told that the wall still stands

	opening sync.Mutex
	visit   *reach.Visit
	tab     *callctx.Tab
}

// ending is the cause with which a ticket's life ends.
type ending State

func (e ending) Error() string { return string(e) }

func (t *ticket) state() State {
	if e, ok := errors.AsType[ending](context.Cause(t.life)); ok {
		return State(e)
	}
	return Pending
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func (t *ticket) unopened() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.holder == "" && t.life.Err() == nil
}

// claim returns the cookie that makes its bearer the link's only user, or "" if
// the link has one.
func (t *ticket) claim() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.holder != "" {
		return ""
	}
	t.holder = rand.Text()
	return t.holder
}

func (t *ticket) heldBy(cookie string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.holder != "" && same(t.holder, cookie)
}

// openTime bounds the wait for a browser and its first page.
const openTime = time.Minute

// browser returns the ticket's tab, which it opens on first use. The tab begins
// with no session, so that a link shows nobody an account.
func (t *ticket) browser(context.Context) (*browser.Tab, error) {
	t.opening.Lock()
	defer t.opening.Unlock()
	if t.life.Err() != nil {
		return nil, errOver
	}
	if t.tab != nil {
		return t.tab.Tab, nil
	}
	ctx, cancel := context.WithTimeout(t.life, openTime)
	defer cancel()
	visit := t.desk.client.Reach().NewVisit()
	tab, err := callctx.OpenTab(visit.Bind(ctx), browser.Options{Media: true, OnExchange: t.note})
	if err != nil {
		return nil, err
	}
	if err := tab.Navigate(ctx, t.URL); err != nil {
		_ = tab.Close()
		return nil, err
	}
	t.visit, t.tab = visit, tab
	return tab.Tab, nil
}

func (t *ticket) closeTab() {
	t.opening.Lock()
	defer t.opening.Unlock()
	if t.tab != nil {
		_ = t.tab.Close() // nothing more is wanted of it
	}
}

// note keeps the origins of the same site that the pages use. Another site's
// session, such as an identity provider's, is not kept.
func (t *ticket) note(x browser.Exchange) {
	u, err := url.Parse(x.URL)
	home, _ := url.Parse(t.Origins[0])
	if err != nil || !slices.Contains([]string{"document", "xhr", "fetch"}, x.Type) || u.Scheme != home.Scheme || u.Port() != home.Port() || siteOf(u) != siteOf(home) {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if origin := custody.Origin(u); !slices.Contains(t.related, origin) {
		t.related = append(t.related, origin)
	}
}

func siteOf(u *url.URL) string {
	site, err := publicsuffix.EffectiveTLDPlusOne(u.Hostname())
	if _, notIP := netip.ParseAddr(u.Hostname()); err != nil || notIP == nil {
		return u.Hostname()
	}
	return site
}

// finish keeps the session that the person has made.
func (t *ticket) finish(ctx context.Context) error {
	tab, err := t.browser(ctx)
	if err != nil {
		return err
	}
	_ = tab.Settle(ctx) // the next call tells of an ended context
	if err := t.doubt(ctx, tab); err != nil {
		return err
	}
	if t.Puzzle { // the site's login stays signed in
		kept, err := t.desk.keeper.Session(ctx, t.Login)
		if err != nil {
			return err
		}
		t.visit.Restore(kept.State())
	}
	if err := t.tab.Lend(ctx); err != nil {
		return err
	}
	t.mu.Lock()
	origins := slices.Concat(t.Origins, t.related)
	t.mu.Unlock()
	return t.desk.keeper.Keep(ctx, bowmark.Login{Name: t.Login, Origins: origins}, t.visit.State())
}

// doubt objects, once, if the page is still the wall.
func (t *ticket) doubt(ctx context.Context, tab *browser.Tab) error {
	doc, err := tab.Document(ctx)
	if err != nil {
		return err
	}
	u, err := url.Parse(doc.URL)
	if err != nil {
		u = new(url.URL)
	}
	form := loginform.Find([]byte(doc.HTML), u)
	walled := (form != nil && !t.Puzzle) || wall.Detect(doc.Status, doc.Header, u, []byte(doc.HTML)).Kind != wall.None
	t.mu.Lock()
	defer t.mu.Unlock()
	if walled && !t.doubted {
		t.doubted = true
		return fault.New(fault.NeedsUser, "The site still seems to be asking. Finish in the browser, or press the button again to go on as it is.")
	}
	return nil
}
