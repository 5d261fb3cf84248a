package read

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/extract"
	"github.com/bowmark/bowmark/internal/document/page"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/wall"
	"github.com/bowmark/bowmark/internal/fetch/weburl"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	maxRefreshes = 5
	// minBrowserTime is the least time in which a browser can start and load a page.
	minBrowserTime = time.Second
	// stubSize is the most text on a page that is only a way to another one,
	// such as a meta refresh or a sign-in form.
	stubSize = 2000

	accept = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
)

func runPage(ctx context.Context, call *bowmark.Call, req pageRequest) (*Result, error) {
	ctx, cancel := context.WithTimeout(ctx, budget(req.Timeout))
	defer cancel()
	l := loader{call: call, opts: req.Options}
	return l.read(ctx, req.URL)
}

// loader reads one URL by the cheapest way that gives its content.
type loader struct {
	call   *bowmark.Call
	opts   Options
	robots bool
	// home is the URL that the caller's headers were given for. It is the first that is read.
	home   string
	result *Result
	// last is the answer that the result was made of.
	last answer
}

// answer is one response and what was made of it.
type answer struct {
	res *reach.Response   // nil if none came
	doc *extract.Document // nil if the body could not be read
	// err is why this is not the page, and unread why the body was not read.
	err, unread error
}

func (a answer) isHTML() bool { return a.doc != nil && a.doc.Kind == extract.HTML }

func (l *loader) read(ctx context.Context, url string) (*Result, error) {
	r := newResult(url, l.opts)
	l.result, l.home = r, cmp.Or(l.home, url)
	if egress := l.opts.Egress; egress != "" && egress != "default" {
		r.warn(fault.NotApplied, "egress %q is hosted Bowmark's; in this process, the client's proxy decides", egress)
	}

	a := l.get(ctx, strings.TrimSpace(url), true)
	if l.unchanged(a) {
		r.describe(a.res, l.opts)
		r.Unchanged = true
		r.ETag, r.LastModified = cmp.Or(a.res.Header.Get("ETag"), l.opts.ETag), cmp.Or(a.res.Header.Get("Last-Modified"), l.opts.LastModified)
		return r, r.finish(nil)
	}
	first := a.res
	if len(l.opts.Actions) == 0 { // another load would do them again
		a = l.followRefresh(ctx, a)
	}
	a = l.escalate(ctx, a)
	if a.res == nil {
		return r, r.finish(a.err)
	}
	l.last = a
	r.describe(a.res, l.opts)
	l.warnOfPreparation(a.res)
	if a.doc != nil {
		r.fill(a.doc, l.opts)
	}
	err := r.judge(a, len(l.opts.Actions) > 0)
	// Validators vouch only for the bytes that they came with.
	if err == nil && a.res == first && !a.res.Rendered {
		r.ETag, r.LastModified = a.res.Header.Get("ETag"), a.res.Header.Get("Last-Modified")
	}
	return r, r.finish(err)
}

func (l *loader) get(ctx context.Context, url string, conditional bool) answer {
	if l.opts.Strategy == StrategyBrowser || len(l.opts.Actions) > 0 {
		return l.render(ctx, url)
	}
	req := reach.Request{URL: url, Header: l.header(url), Robots: l.robots}
	req.Header.Set("Accept", cmp.Or(req.Header.Get("Accept"), accept))
	if conditional && l.opts.ETag != "" {
		req.Header.Set("If-None-Match", l.opts.ETag)
	}
	if conditional && l.opts.LastModified != "" {
		req.Header.Set("If-Modified-Since", l.opts.LastModified)
	}
	if l.withoutBrowser(ctx) != nil {
		req.MaxRung = reach.RungTLS
	}
	res, err := l.call.Do(ctx, req)
	return l.open(ctx, res, err)
}

func (l *loader) render(ctx context.Context, url string) answer {
	res, err := l.call.Visit().Render(ctx, reach.Page{URL: url, Header: l.header(url), Actions: l.opts.Actions, Robots: l.robots})
	a := l.open(ctx, res, err)
	if fault.CodeOf(err) == fault.Timeout && a.doc != nil && a.doc.Account.Kept() > 0 && len(l.opts.Actions) == 0 {
		a.err = nil
		l.result.incomplete("the page was still loading when time ran out; allow more time")
	}
	return a
}

func (l *loader) open(ctx context.Context, res *reach.Response, err error) answer {
	a := answer{res: res, err: err}
	if res != nil {
		src := page.Source{Body: res.Body, ContentType: res.Header.Get("Content-Type"), URL: res.URL.String()}
		if !res.Rendered {
			src.ContentType = l.opts.contentType(src.ContentType)
		}
		a.doc, a.unread = extract.Read(ctx, src, l.opts.extraction())
	}
	return a
}

// unchanged also compares ETags itself, because conditions are not sent on to
// another origin, and some servers ignore them.
func (l *loader) unchanged(a answer) bool {
	if a.err != nil || a.res.Rendered || l.opts.ETag+l.opts.LastModified == "" {
		return false
	}
	return a.res.Status == http.StatusNotModified || (l.opts.ETag != "" && a.res.Header.Get("ETag") == l.opts.ETag)
}

func (l *loader) followRefresh(ctx context.Context, a answer) answer {
	for hops := 0; a.err == nil && a.isHTML() && a.doc.Account.Page < stubSize; hops++ {
		next, _, _ := strings.Cut(a.doc.Refresh, "#")
		if here, _, _ := strings.Cut(a.res.URL.String(), "#"); next == "" || next == here {
			break
		}
		if hops == maxRefreshes {
			a.err = fault.New(fault.TooLarge, "the page still refreshes to another after %d steps; it is probably a loop", maxRefreshes)
			break
		}
		if to, err := weburl.Parse(next); err == nil {
			if err := callctx.Of(ctx).MayRedirect(to, a.res.Status); err != nil {
				return answer{err: err}
			}
		}
		a = l.get(ctx, next, false)
	}
	return a
}

// withoutBrowser returns why this read may not use a browser, or nil.
func (l *loader) withoutBrowser(ctx context.Context) *fault.Error {
	if l.opts.Strategy == StrategyFetch {
		return fault.New(fault.NoBrowser, "the fetch strategy uses no browser; use auto")
	}
	if !callctx.Fits(ctx, minBrowserTime) {
		return fault.New(fault.Timeout, "too little time was left for a browser; allow more")
	}
	return nil
}

// escalate renders a shell. Challenges are reach's to pass; one that still
// stands is only reported here.
func (l *loader) escalate(ctx context.Context, a answer) answer {
	r := l.result
	if a.res == nil {
		return a
	}
	if w := a.res.Wall; w != nil && !w.Cleared && w.Kind == reach.Challenge {
		why := cmp.Or(l.withoutBrowser(ctx), fault.From(a.err), errStillThere)
		r.incomplete("a " + w.Vendor + " challenge stands before the page: " + why.Message)
	}
	if a.err != nil || !a.isHTML() || a.res.Rendered || !wall.Shell(a.res.Header, a.res.Body) {
		return a
	}
	why := l.withoutBrowser(ctx)
	if why == nil {
		rendered := l.render(ctx, a.res.URL.String())
		why = fault.From(rendered.err)
		if rendered.res != nil {
			r.Escalated, r.Wall = true, a.res.Wall
			if why != nil || !rendered.stillShell(a) {
				return rendered
			}
			a, why = rendered, errStillThere
		}
	}
	a.err = r.shell(why)
	return a
}

var errStillThere = fault.New(fault.SiteChanged,
	"a browser got no further; try again with more time, or open the page to see what it wants")

// stillShell reports whether rendering showed no more than was there before.
func (a answer) stillShell(before answer) bool {
	return a.isHTML() && a.doc.Content == before.doc.Content && wall.Shell(a.res.Header, a.res.Body)
}
