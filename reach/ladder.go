package reach

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/reach/fault"
)

// defaultTimeout bounds a request whose context has no deadline.
const defaultTimeout = time.Minute

// Do asks for req on the cheapest rung that works: after a challenge it climbs,
// and it remembers for the host where it got through.
//
// A wall, or a status of 400 or more, is an error; the Response is then still
// returned, to be inspected. Without a deadline, a request gets one minute.
func (v *Visit) Do(ctx context.Context, req Request) (*Response, error) {
	ctx, cancel := bounded(ctx)
	defer cancel()
	if v.client.picksProxy() {
		return v.byProxy(ctx, req.URL, !req.Write && req.Save == nil, func(way *Visit) (*Response, error) { return way.Do(ctx, req) })
	}
	u, err := v.admit(ctx, req.URL)
	if err != nil {
		return nil, err
	}
	top := cmp.Or(req.MaxRung, RungBrowser)
	if callctx.Of(ctx).HTTPOnly {
		top = min(top, RungTLS)
	}
	if req.Write || req.Save != nil || req.NoRedirect || req.method() != http.MethodGet {
		top = min(top, RungCookies) // a rendered page cannot stand for these
	}

	at := v.client.rungs.recall(u.Host)
	at.rung = min(at.rung, top)
	if at.rung == RungBrowser {
		return v.Render(ctx, req.page(req.URL))
	}
	res, err := v.try(ctx, req, u, at)
	if w := challengeIn(err); w != nil && !req.Write {
		return v.climb(ctx, req, u, at.rung, top, w, res, err)
	}
	return res, err
}

// climb goes on from a rung that was answered with the challenge w, as res and err.
func (v *Visit) climb(ctx context.Context, req Request, u *url.URL, from, top Rung, w *Wall, res *Response, err error) (*Response, error) {
	c := v.client
	passed := func(f route, res *Response, err error) (*Response, error) {
		c.rungs.remember(u.Host, f)
		res.Wall = cleared(w)
		return res, err
	}

	if from < RungTLS && top >= RungTLS && c.cfg.Transport == nil && res.URL.Scheme == "https" {
		f := route{rung: RungTLS}
		if res, err := v.try(ctx, req, u, f); res != nil && res.Wall == nil {
			return passed(f, res, err)
		}
	}
	if top < RungCookies {
		return res, err
	}
	if why := c.BrowserAvailable(); why != nil {
		return res, needsBrowser(u.Host, w, why)
	}

	rendered, userAgent, renderErr := v.render(ctx, req.landing(u))
	switch {
	case fault.CodeOf(renderErr) == fault.NoBrowser:
		return res, needsBrowser(u.Host, w, renderErr)
	case rendered == nil:
		return res, renderErr
	case rendered.Wall != nil && !rendered.Wall.Cleared:
		return rendered, renderErr
	}
	f := route{rung: RungCookies, userAgent: userAgent}
	res, err = v.try(ctx, req, u, f)
	switch {
	case res != nil && res.Wall == nil:
		return passed(f, res, err)
	case top < RungBrowser:
		return res, err
	case res == nil: // no answer is no sign that the cookies do not work
		return passed(f, rendered, renderErr)
	case req.NoCookies: // it went without the cookies, which may work for other requests
		rendered.Wall = cleared(w)
		return rendered, renderErr
	}
	return passed(route{rung: RungBrowser, userAgent: userAgent}, rendered, renderErr)
}

func (r Request) page(url string) Page {
	return Page{URL: url, Header: r.Header, Judge: r.Judge, Pace: r.Pace, Robots: r.Robots, NoCookies: r.NoCookies}
}

// landing returns the page that a browser loads to earn clearance for r: r
// itself if it is a GET, else the page that sends it, else the site's front.
func (r Request) landing(u *url.URL) Page {
	if r.method() == http.MethodGet {
		return r.page(r.URL)
	}
	from := cmp.Or(r.Header.Get("Referer"), origin(u)+"/")
	r.Judge, r.Header = nil, nil
	return r.page(from)
}

// Either is for a task of several requests that a page can also do by itself,
// such as starting a search and polling for its result. It calls overHTTP,
// whose requests keep to rungs 1 and 2. If that meets a challenge, or the host
// is known to, it renders page instead and returns what [Visit.Render] does.
// The Response is nil if overHTTP did the work.
func (v *Visit) Either(ctx context.Context, overHTTP func(context.Context) error, page Page) (*Response, error) {
	c := v.client
	if c.picksProxy() {
		return v.byProxy(ctx, page.URL, false, func(way *Visit) (*Response, error) { return way.Either(ctx, overHTTP, page) })
	}
	u, err := v.admit(ctx, page.URL)
	if err != nil {
		return nil, err
	}
	if c.rungs.recall(u.Host).rung == RungBrowser {
		return v.Render(ctx, page)
	}
	err = overHTTP(callctx.With(ctx, func(s *callctx.State) { s.HTTPOnly = true }))
	w := challengeIn(err)
	if w == nil {
		return nil, err
	}
	res, userAgent, err := v.render(ctx, page)
	if fault.CodeOf(err) == fault.NoBrowser {
		return nil, needsBrowser(u.Host, w, err)
	}
	if err == nil {
		c.rungs.remember(u.Host, route{rung: RungBrowser, userAgent: userAgent})
		res.Wall = cleared(w)
	}
	return res, err
}

// admit makes the checks that come before anything is sent.
func (v *Visit) admit(ctx context.Context, rawURL string) (*url.URL, error) {
	if err := cmp.Or(v.client.checkOpen(), ctx.Err()); err != nil {
		return nil, fault.From(err)
	}
	return v.client.parseURL(rawURL)
}

func bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	if callctx.Deadline(ctx).IsZero() {
		return context.WithTimeout(ctx, defaultTimeout)
	}
	return ctx, func() {}
}
