package browser

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

var sameSites = map[http.SameSite]proto.NetworkCookieSameSite{
	http.SameSiteStrictMode: proto.NetworkCookieSameSiteStrict,
	http.SameSiteLaxMode:    proto.NetworkCookieSameSiteLax,
	http.SameSiteNoneMode:   proto.NetworkCookieSameSiteNone,
}

// SetCookies adds cookies, given as for [Options]. As a browser does with a
// site's cookies, it leaves out one that breaks the rules; the logger is told.
func (t *Tab) SetCookies(ctx context.Context, cookies []*http.Cookie) error {
	commands := make([]proto.Request, len(cookies))
	for i, c := range cookies {
		param := &proto.NetworkCookieParam{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: cmp.Or(c.Path, "/"),
			Secure: c.Secure, HTTPOnly: c.HttpOnly, SameSite: sameSites[c.SameSite],
		}
		if c.Quoted {
			param.Value = `"` + c.Value + `"`
		}
		if c.MaxAge != 0 {
			param.Expires = proto.TimeSinceEpoch(time.Now().Unix() + int64(c.MaxAge))
		} else if !c.Expires.IsZero() {
			param.Expires = proto.TimeSinceEpoch(max(c.Expires.Unix(), 1))
		}
		commands[i] = proto.StorageSetCookies{BrowserContextID: t.contextID, Cookies: []*proto.NetworkCookieParam{param}}
	}
	for i, err := range t.root.with(ctx).sendAll(commands...)() {
		if refused(err) {
			t.log.Warn("the browser refused a cookie", "name", cookies[i].Name, "domain", cookies[i].Domain)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// Cookies returns every cookie of the context, in the form that [Options] takes.
func (t *Tab) Cookies(ctx context.Context) ([]*http.Cookie, error) {
	res, err := proto.StorageGetCookies{BrowserContextID: t.contextID}.Call(t.root.with(ctx))
	if err != nil {
		return nil, err
	}
	cookies := make([]*http.Cookie, len(res.Cookies))
	for i, c := range res.Cookies {
		cookie := &http.Cookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HttpOnly: c.HTTPOnly}
		if n := len(c.Value); n > 1 && c.Value[0] == '"' && c.Value[n-1] == '"' {
			cookie.Value, cookie.Quoted = c.Value[1:n-1], true // net/http drops quotes from inside a value
		}
		if !c.Session {
			cookie.Expires = time.Unix(int64(c.Expires), 0)
		}
		for mode, name := range sameSites {
			if name == c.SameSite {
				cookie.SameSite = mode
			}
		}
		cookies[i] = cookie
	}
	return cookies, nil
}

// Storage returns the localStorage of each origin that the tab was given or has
// shown, leaving out those that have none.
func (t *Tab) Storage(ctx context.Context) (map[string]map[string]string, error) {
	storage := map[string]map[string]string{}
	t.mu.Lock()
	origins := maps.Clone(t.origins)
	t.mu.Unlock()
	read := func(f frame) error {
		var got struct {
			Origin string
			Items  map[string]string
		}
		err := f.call(&got, "storage")
		if delete(origins, got.Origin); len(got.Items) > 0 {
			storage[got.Origin] = got.Items
		}
		return err
	}
	_ = read(t.page().mainFrame(ctx)) // a short cut: if it fails, the origin is visited like the others
	if err := t.visit(ctx, slices.Sorted(maps.Keys(origins)), func(_ string, f frame) error { return read(f) }); err != nil {
		return nil, err
	}
	return storage, nil
}

func (t *Tab) seedStorage(ctx context.Context) error {
	origins := slices.Sorted(maps.Keys(t.opts.Storage))
	t.mu.Lock()
	for _, origin := range origins {
		t.origins[origin] = true
	}
	t.mu.Unlock()
	return t.visit(ctx, origins, func(origin string, f frame) error {
		return f.call(nil, "store", t.opts.Storage[origin])
	})
}

// visit calls do on a blank document of each origin, which makes no request.
// Only a document can reach its origin's storage.
func (t *Tab) visit(ctx context.Context, origins []string, do func(origin string, f frame) error) error {
	if len(origins) == 0 {
		return t.root.with(ctx).err()
	}
	page, err := t.newPage(ctx, true)
	if err != nil {
		return err
	}
	defer func() { _, _ = proto.TargetCloseTarget{TargetID: page.targetID}.Call(t.root.with(ctx)) }() // else it goes with the tab
	t.mu.Lock()
	page.scratch = true
	t.mu.Unlock()
	if err := (proto.NetworkSetBypassServiceWorker{Bypass: true}).Call(page.with(ctx)); err != nil {
		return err
	}
	for _, origin := range origins {
		if err := page.navigate(ctx, origin); err != nil {
			return err
		}
		if err := do(origin, page.mainFrame(ctx)); err != nil {
			return err
		}
	}
	return nil
}
