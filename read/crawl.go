package read

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/sitemap"
	"github.com/bowmark/bowmark/internal/fetch/robots"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

const maxSitemaps = 50

// crawler gathers a URLList.
type crawler struct {
	call    *bowmark.Call
	opts    URLOptions
	start   *url.URL
	rules   *robots.Rules
	list    *URLList
	at      map[string]int // each URL's place in the list
	failure error          // the first
}

func runURLs(ctx context.Context, call *bowmark.Call, req urlsRequest) (*URLList, error) {
	ctx, cancel := context.WithTimeout(ctx, budget(req.Timeout))
	defer cancel()
	c := crawler{call: call, opts: req.URLOptions, list: &URLList{URL: req.URL}, at: map[string]int{}}
	c.opts.MaxURLs, c.opts.MaxPages = cmp.Or(req.MaxURLs, 500), cmp.Or(req.MaxPages, 20)
	return c.list, c.list.finish(c.run(ctx, strings.TrimSpace(req.URL)))
}

func (c *crawler) run(ctx context.Context, address string) error {
	depth := *cmp.Or(c.opts.Depth, new(1))
	isMap := looksLikeSitemap(address)
	first := &Result{URL: address}
	if depth > 0 && !isMap {
		first = c.page(ctx, address)
	}
	var err error
	c.start, err = url.Parse(first.URL)
	if err != nil || c.start.Host == "" || first.ErrorCode == fault.ForbiddenAddress {
		if first.Error != nil {
			return first.Err()
		}
		return fault.Argument("url", "%.80q is not an absolute URL, such as %q", address, exampleURL)
	}
	c.list.URL = first.URL
	root := c.start.Scheme + "://" + c.start.Host
	if res, err := c.call.Do(ctx, reach.Request{URL: root + "/robots.txt", MaxRung: reach.RungTLS}); err == nil {
		c.rules = robots.Parse(res.Body)
	}

	if depth > 0 && !isMap {
		c.followLinks(ctx, first, depth)
	}
	switch {
	case isMap:
		c.readSitemaps(ctx, []string{address}, false)
	case !*cmp.Or(c.opts.Sitemaps, new(true)):
	case len(c.rules.Sitemaps()) > 0:
		c.readSitemaps(ctx, c.rules.Sitemaps(), false)
	default:
		c.readSitemaps(ctx, []string{root + "/sitemap.xml"}, true)
	}

	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	case c.list.PagesCrawled+len(c.list.Sitemaps) == 0:
		return cmp.Or[error](c.failure, ctx.Err(),
			fault.New(fault.NotFound, "no sitemap was read and no link followed; use a depth of 1 or more"))
	case ctx.Err() != nil:
		c.truncate("time ran out; raise timeoutMs")
	}
	return nil
}

func looksLikeSitemap(address string) bool {
	name := strings.ToLower(path.Base(address))
	return strings.HasSuffix(name, ".xml.gz") || (strings.Contains(name, "sitemap") && strings.Contains(name, ".xml"))
}

func (c *crawler) page(ctx context.Context, address string) *Result {
	l := loader{call: c.call, opts: Options{Format: FormatText, WholePage: true, MaxChars: Unlimited}, robots: true}
	r, _ := l.read(ctx, address) // the Result carries the error
	return r
}

// followLinks reads breadth first, so that the nearest URLs come first.
func (c *crawler) followLinks(ctx context.Context, first *Result, depth int) {
	if first.OK {
		c.add(first.URL, 0, "")
	}
	level, left := []*Result{first}, c.opts.MaxPages-1
	for d := 1; len(level) > 0; d++ {
		next := c.addLinks(ctx, level, d)
		if d == depth || c.list.Truncated && len(c.list.URLs) == c.opts.MaxURLs {
			return
		}
		if len(next) > left {
			c.truncate("more pages have links than were read; raise maxPages")
			next = next[:left]
		}
		left -= len(next)
		level = make([]*Result, len(next))
		var group errgroup.Group
		group.SetLimit(perHost)
		for i, address := range next {
			group.Go(func() error {
				level[i] = c.page(ctx, address)
				return nil
			})
		}
		_ = group.Wait() // each Result carries its own error
	}
}

// addLinks lists what pages link to, and returns the new ones worth reading.
func (c *crawler) addLinks(ctx context.Context, pages []*Result, depth int) (next []string) {
	for _, r := range pages {
		if !r.OK {
			c.fail(ctx, r.RequestedURL, r.Err())
			continue
		}
		c.list.PagesCrawled++
		for _, link := range r.Links {
			if u := c.add(link.URL, depth, ""); u != nil && !isFile(u) {
				next = append(next, u.String())
			}
		}
	}
	return next
}

func isFile(u *url.URL) bool {
	switch strings.ToLower(path.Ext(u.Path)) {
	case ".pdf", ".zip", ".gz", ".dmg", ".exe", ".jpg", ".jpeg", ".png", ".gif", ".webp", ".svg",
		".mp3", ".mp4", ".css", ".js", ".csv", ".docx", ".xlsx", ".pptx":
		return true
	}
	return false
}

// readSitemaps follows indexes. A sitemap that is only guessed at may be absent.
func (c *crawler) readSitemaps(ctx context.Context, queue []string, guessed bool) {
	base, seen := dom.NewBase(c.list.URL), map[string]bool{}
	for ; len(queue) > 0 && ctx.Err() == nil; queue, guessed = queue[1:], false {
		address := base.Resolve(queue[0])
		if seen[address] {
			continue
		}
		if len(seen) == maxSitemaps || (len(seen) > 0 && len(c.list.URLs) == c.opts.MaxURLs) {
			c.truncate("some sitemaps were not read; raise maxUrls, or start from one of them")
			return
		}
		seen[address] = true
		var m sitemap.Map
		res, err := c.call.Do(ctx, reach.Request{URL: address, Robots: true, MaxRung: reach.RungCookies})
		if err == nil {
			m, err = sitemap.Parse(ctx, res.Body, res.URL.String())
		}
		if err == nil || len(m.Pages) > 0 {
			c.list.Sitemaps = append(c.list.Sitemaps, address)
		}
		if absent := fault.CodeOf(err) == fault.NotFound || errors.Is(err, sitemap.ErrNotSitemap); err != nil && (!guessed || !absent) {
			c.fail(ctx, address, err)
		}
		for _, e := range m.Pages {
			c.add(base.Resolve(e.Loc), inSitemap, e.LastMod)
		}
		for _, e := range m.Sitemaps {
			queue = append(queue, e.Loc)
		}
	}
}

// inSitemap is the depth of a URL that no link led to.
const inSitemap = -1

// add lists a URL if it is wanted, and returns it if it is new.
func (c *crawler) add(address string, depth int, lastMod string) *url.URL {
	u, err := url.Parse(address)
	if err != nil || !dom.IsWeb(address) {
		return nil
	}
	u.Host, u.Path, u.Fragment, u.RawFragment = strings.ToLower(u.Host), cmp.Or(u.Path, "/"), "", ""
	key := bareHost(u.Host) + u.RequestURI()
	if i, ok := c.at[key]; ok {
		if found := &c.list.URLs[i]; depth == inSitemap && found.Source == "link" {
			found.Source, found.LastMod = "both", orNil(lastMod)
		}
		return nil
	}
	if !c.wants(u) {
		return nil
	}
	if len(c.list.URLs) == c.opts.MaxURLs {
		c.truncate("the site has more URLs than were listed; raise maxUrls")
		return nil
	}
	found := FoundURL{URL: u.String(), Source: "link", Depth: &depth}
	if depth == inSitemap {
		found.Source, found.Depth, found.LastMod = "sitemap", nil, orNil(lastMod)
	}
	c.at[key] = len(c.list.URLs)
	c.list.URLs = append(c.list.URLs, found)
	return u
}

func (c *crawler) wants(u *url.URL) bool {
	host, site := bareHost(u.Host), bareHost(c.start.Host)
	if host == site && !c.rules.Allowed("bowmark", u) {
		return false
	}
	if *cmp.Or(c.opts.SameSite, new(true)) && host != site && !strings.HasSuffix(host, "."+site) {
		return false
	}
	return strings.HasPrefix(strings.TrimPrefix(u.Path, "/"), strings.TrimPrefix(c.opts.PathPrefix, "/"))
}

func (c *crawler) fail(ctx context.Context, address string, err error) {
	c.failure = cmp.Or(c.failure, err)
	if e := fault.From(err); ctx.Err() == nil {
		c.list.Warnings = append(c.list.Warnings, warning(e.Code, "%s was not read: %s", address, e.Message))
	}
}

func (c *crawler) truncate(why string) {
	c.list.Truncated = true
	if w := (bowmark.Warning{Code: fault.Incomplete, Message: why}); !slices.Contains(c.list.Warnings, w) {
		c.list.Warnings = append(c.list.Warnings, w)
	}
}
