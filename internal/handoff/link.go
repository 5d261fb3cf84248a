package handoff

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/access"
	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/internal/document/loginform"
	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/internal/fetch/jar"
	"github.com/bowmark/bowmark/internal/fetch/wall"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// link is one handoff.
type link struct {
	Request
	client      *bowmark.Client
	keeper      *signin.Keeper
	ref, secret string
	expires     time.Time
	life        context.Context //nolint:containedctx // ends with the link, and its cause says how
	end         context.CancelCauseFunc

	mu      sync.Mutex
	holder  string   // the cookie of the one browser that opened the link
	related []string // the site's other origins that its pages used
	warned  bool     // the person has been told that the wall still stands

	opening sync.Mutex
	visit   *reach.Visit
	tab     *callctx.Tab
}

// endCause is the cause with which a link's life ends.
type endCause State

func (e endCause) Error() string { return string(e) }

func (l *link) state() State {
	if e, ok := errors.AsType[endCause](context.Cause(l.life)); ok {
		return State(e)
	}
	return Pending
}

func (l *link) belongsTo(client *bowmark.Client) bool {
	return access.Of(l.client).Tenant == access.Of(client).Tenant
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func (l *link) unopened() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.holder == "" && l.life.Err() == nil
}

// claim returns the cookie that makes its bearer the link's only user, or "" if
// the link has one.
func (l *link) claim() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.holder != "" {
		return ""
	}
	l.holder = rand.Text()
	return l.holder
}

func (l *link) heldBy(cookie string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.holder != "" && same(l.holder, cookie)
}

// openTime bounds the wait for a browser and its first page.
const openTime = time.Minute

// browser returns the link's tab, which it opens on first use. The tab begins
// with no session, so that a link shows nobody an account.
func (l *link) browser(context.Context) (*browser.Tab, error) {
	l.opening.Lock()
	defer l.opening.Unlock()
	if l.life.Err() != nil {
		return nil, errLinkClosed
	}
	if l.tab != nil {
		return l.tab.Tab, nil
	}
	ctx, cancel := context.WithTimeout(l.life, openTime)
	defer cancel()
	visit := l.client.Reach().NewVisit()
	tab, err := callctx.OpenTab(visit.Bind(ctx), browser.Options{Media: true, OnExchange: l.noteOrigin})
	if err != nil {
		return nil, err
	}
	if err := tab.Navigate(ctx, l.URL); err != nil {
		_ = tab.Close()
		return nil, err
	}
	l.visit, l.tab = visit, tab
	return tab.Tab, nil
}

func (l *link) closeTab() {
	l.opening.Lock()
	defer l.opening.Unlock()
	if l.tab != nil {
		_ = l.tab.Close() // nothing more is wanted of it
	}
}

// noteOrigin keeps the origins of the same site that the pages use. Another site's
// session, such as an identity provider's, is not kept.
func (l *link) noteOrigin(x browser.Exchange) {
	u, err := url.Parse(x.URL)
	home, _ := url.Parse(l.Origins[0])
	if err != nil || !slices.Contains([]string{"document", "xhr", "fetch"}, x.Type) {
		return
	}
	if u.Scheme != home.Scheme || u.Port() != home.Port() || jar.Site(u.Hostname()) != jar.Site(home.Hostname()) {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if origin := custody.Origin(u); !slices.Contains(l.related, origin) {
		l.related = append(l.related, origin)
	}
}

// finish keeps the session that the person has made.
func (l *link) finish(ctx context.Context) error {
	tab, err := l.browser(ctx)
	if err != nil {
		return err
	}
	_ = tab.Settle(ctx) // the next call tells of an ended context
	if err := l.warnOfWall(ctx, tab); err != nil {
		return err
	}
	if l.Puzzle { // the site's login stays signed in
		kept, err := l.keeper.Session(ctx, l.Login)
		if err != nil {
			return err
		}
		l.visit.Restore(kept.State())
	}
	if err := l.tab.Lend(ctx); err != nil {
		return err
	}
	l.mu.Lock()
	origins := slices.Concat(l.Origins, l.related)
	l.mu.Unlock()
	return l.keeper.Keep(ctx, bowmark.Login{Name: l.Login, Origins: origins}, l.visit.State())
}

// warnOfWall objects, once, if the page is still the wall.
func (l *link) warnOfWall(ctx context.Context, tab *browser.Tab) error {
	doc, err := tab.Document(ctx)
	if err != nil {
		return err
	}
	u, err := url.Parse(doc.URL)
	if err != nil {
		u = new(url.URL)
	}
	form := loginform.Find([]byte(doc.HTML), u)
	walled := (form != nil && !l.Puzzle) || wall.Detect(doc.Status, doc.Header, u, []byte(doc.HTML)).Kind != wall.None
	l.mu.Lock()
	defer l.mu.Unlock()
	if walled && !l.warned {
		l.warned = true
		return fault.New(fault.NeedsUser,
			"The site still seems to be asking. Finish in the browser, or press the button again to go on as it is.")
	}
	return nil
}
