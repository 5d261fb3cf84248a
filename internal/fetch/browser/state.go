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
	params := make([]*proto.NetworkCookieParam, len(cookies))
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
		params[i] = param
	}
	return t.setCookies(ctx, params)
}

// setCookies halves a list that is refused, since one bad cookie fails them all.
func (t *Tab) setCookies(ctx context.Context, cookies []*proto.NetworkCookieParam) error {
	if len(cookies) == 0 {
		return nil
	}
	err := t.driver.Context(ctx).SetCookies(cookies)
	if !refused(err) {
		return err
	}
	if half := len(cookies) / 2; half > 0 {
		return cmp.Or(t.setCookies(ctx, cookies[:half]), t.setCookies(ctx, cookies[half:]))
	}
	t.log.Warn("the browser refused a cookie", "name", cookies[0].Name, "domain", cookies[0].Domain)
	return nil
}

// Cookies returns every cookie of the context, in the form that [Options] takes.
func (t *Tab) Cookies(ctx context.Context) ([]*http.Cookie, error) {
	stored, err := t.driver.Context(ctx).GetCookies()
	if err != nil {
		return nil, err
	}
	cookies := make([]*http.Cookie, len(stored))
	for i, c := range stored {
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
		delete(origins, got.Origin)
		if len(got.Items) > 0 {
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
		return t.err(ctx)
	}
	page, err := t.newPage(ctx, true)
	if err != nil {
		return err
	}
	defer t.post(proto.TargetCloseTarget{TargetID: page.targetID})
	t.mu.Lock()
	page.scratch = true
	t.mu.Unlock()
	if err := (proto.NetworkSetBypassServiceWorker{Bypass: true}).Call(page.page.Context(ctx)); err != nil {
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
