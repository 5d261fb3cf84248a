package read_test

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/read"
)

const crawlHome = "https://a.test"

// crawlSite serves pages by their URL, less crawlHome, with an ETag. "=> URL" is a redirect, and "!503" a status.
type crawlSite struct {
	pages map[string]string
	also  routes

	mu     sync.Mutex
	asked  map[string]int
	bodies []string // the pages that were sent in full
}

func (s *crawlSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix("https://"+r.Host+r.URL.RequestURI(), crawlHome)
	body, ok := s.pages[name]
	tag := fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(body)))
	s.mu.Lock()
	s.asked[name]++
	if ok && r.Header.Get("If-None-Match") != tag {
		s.bodies = append(s.bodies, name)
	}
	s.mu.Unlock()
	switch {
	case s.also[name] != nil:
		s.also[name](w, r)
	case !ok:
		http.NotFound(w, r)
	case body == "!503":
		w.WriteHeader(http.StatusServiceUnavailable)
	case strings.HasPrefix(body, "=> "):
		http.Redirect(w, r, body[3:], http.StatusMovedPermanently)
	default:
		w.Header().Set("ETag", tag)
		w.Header().Set("Content-Type", "text/html")
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(body))
	}
}

// linking is a page with a text and links.
func linking(text string, links ...string) string {
	page := "<main><p>" + text + "</p></main><nav>"
	for _, link := range links {
		page += `<a href="` + link + `">go</a> `
	}
	return page + "</nav>"
}

func canonicalTo(url string) string { return `<link rel="canonical" href="` + url + `">` }

func (s *crawlSite) bind(t *testing.T) context.Context {
	s.asked, s.bodies = map[string]int{}, nil
	return bind(t, reach.Config{NoBrowser: true, NoWait: true, Transport: testkit.Transport(s)})
}

// crawl returns the pages as they come back from JSON, and the last one that has no URL, if any.
func (s *crawlSite) crawl(t *testing.T, opts read.CrawlOptions) (pages []*read.CrawledPage, last *read.CrawledPage) {
	t.Helper()
	for page, err := range read.Crawl(s.bind(t), crawlHome+"/", &opts) {
		require.Nil(t, last)
		require.Equal(t, page.Err(), err)
		if page.URL == "" {
			last = page
			continue
		}
		line, err := json.Marshal(page)
		require.NoError(t, err)
		kept := new(read.CrawledPage)
		require.NoError(t, json.Unmarshal(line, kept))
		pages = append(pages, kept)
	}
	return pages, last
}

func (s *crawlSite) assertOnceEach(t *testing.T) {
	t.Helper()
	for name, times := range s.asked {
		assert.True(t, times == 1 || strings.HasSuffix(name, "/robots.txt"), "%s was asked for %d times", name, times)
	}
}

func outline(pages []*read.CrawledPage) string {
	var all []string
	for _, p := range pages {
		line := p.URL
		switch {
		case !p.OK:
			line += " " + string(p.ErrorCode)
		case p.DuplicateOf != "":
			line += " = " + p.DuplicateOf
		case p.Content == "":
			line += " empty"
		}
		all = append(all, line)
	}
	return strings.ReplaceAll(strings.Join(all, ", "), crawlHome, "")
}

func TestCrawl(t *testing.T) {
	t.Parallel()
	long := strings.Repeat(sentence, 2) + "Boats of over ten metres must wait for the flood, and report to the office before they come in."
	chain := map[string]string{"/": linking("0", "/1"), "/1": linking("1", "/2"), "/2": linking("2", "/3"), "/3": linking("3", "/")}
	tagged := map[string]string{
		"/":  linking("home", "/a", "/b"),
		"/a": `<meta name="robots" content="noindex">` + linking("a", "/c"), "/b": `<meta name="ROBOTS" content="nofollow">` + linking("b", "/d"),
		"/c": linking("a"), "/d": linking("d"),
	}
	for name, tt := range map[string]struct {
		pages      map[string]string
		opts       read.CrawlOptions
		want, last string
	}{
		"whole":            {pages: chain, want: "/, /1, /2, /3"},
		"limits just met":  {pages: chain, opts: read.CrawlOptions{MaxPages: 4, MaxDepth: 3}, want: "/, /1, /2, /3"},
		"max pages":        {pages: chain, opts: read.CrawlOptions{MaxPages: 2}, want: "/, /1", last: "incomplete.*raise maxPages"},
		"max depth":        {pages: chain, opts: read.CrawlOptions{MaxDepth: 2}, want: "/, /1, /2", last: "incomplete.*raise maxDepth"},
		"max urls":         {pages: chain, opts: read.CrawlOptions{MaxURLs: 1}, want: "/, /1", last: "incomplete.*raise maxUrls"},
		"nothing included": {pages: chain, opts: read.CrawlOptions{Include: []string{"/x"}}, last: "incomplete.*patterns"},
		"a wrong pattern":  {pages: chain, opts: read.CrawlOptions{Exclude: []string{"^/1"}}, last: "bad_argument.*exclude"},
		"no start":         {last: "not_found"},
		"spellings": {want: "/, /a?x=1&y=2, /~b", pages: map[string]string{
			"/": linking("home", "/a?x=1&y=2", "/a?y=2&x=1&utm_source=z#top", "/~b", "/%7eb", "http://www.A.test:80/~b", "/c/../~b?",
				"/logo.png", "https://b.test/", "https://sub.a.test/", "mailto:a@a.test"),
			"/a?x=1&y=2": linking("a", "/"), "/~b": linking("b"),
		}},
		"subdomains": {opts: read.CrawlOptions{Subdomains: true}, want: "/, https://sub.a.test/", pages: map[string]string{
			"/": linking("home", "https://sub.a.test/", "https://nota.test/"), "https://sub.a.test/": linking("sub"),
		}},
		"patterns": {opts: read.CrawlOptions{Include: []string{"/docs/"}, Exclude: []string{"*?print", "*.txt$"}},
			want: "/docs/a, /docs/a.txt2", pages: map[string]string{
				"/":       linking("home", "/blog", "/docs/a", "/docs/a?print=1", "/docs/a.txt", "/docs/a.txt2"),
				"/docs/a": linking("a"), "/docs/a.txt2": linking("b"),
			}},
		"robots and sitemaps": {want: "/, /gone not_found, /orphan, /behind", pages: map[string]string{
			"/": linking("home", "/private/a", "/gone"), "/orphan": linking("orphan", "/behind"), "/behind": linking("behind"),
			"/robots.txt": "User-agent: *\nDisallow: /private\nSitemap: /map.xml",
			"/map.xml":    "<urlset><url><loc>/orphan</loc></url><url><loc>/private/b</loc></url><url><loc>/</loc></url></urlset>",
		}},
		"a sitemap fails": {want: "/", last: "incomplete.*map.xml was not read", pages: map[string]string{
			"/": linking("home"), "/robots.txt": "Sitemap: /map.xml",
		}},
		"robots tags":        {pages: tagged, want: "/, /a, /b, /c, /d"},
		"robots tags obeyed": {pages: tagged, opts: read.CrawlOptions{ObeyRobotsTags: true}, want: "/, /a empty, /b, /c"},
		"redirects": {want: "/, /a = /a/, /a/, /new, /out = https://b.test/, /refresh = /", pages: map[string]string{
			"/": linking("home", "/a", "/a/", "/old", "/out", "/refresh"), "/a": "=> /a/", "/a/": linking("a"),
			"/old": "=> /new", "/new": linking("new", "/new"), "/out": "=> https://b.test/",
			"/refresh": `<meta http-equiv="refresh" content="0; url=/">`,
		}},
		"a start that moves": {want: "https://b.test/en, https://b.test/x", pages: map[string]string{
			"/": "=> https://b.test/en", "https://b.test/en": linking("home", "/x", "/en"), "https://b.test/x": linking("x"),
		}},
		"links within a copy": {want: "/, /index.html = /", pages: map[string]string{
			"/": linking(`See <a href="#below">below</a>.`, "/index.html"), "/index.html": linking(`See <a href="#below">below</a>.`),
		}},
		"frames": {want: "/ site_changed, /a", pages: map[string]string{"/": `<a href="/a"></a>`, "/a": linking("a")}},
		"duplicates": {want: "/, /a, /print = /a, /copy = /a, /wrong, /lost not_found, /kept, /behind", pages: map[string]string{
			"/":      linking("home", "/print", "/copy", "/wrong", "/kept"),
			"/print": canonicalTo("/a") + linking(long+" Printed today."), "/a": canonicalTo("/print") + linking(long),
			"/copy": linking(long, "/behind"), "/behind": linking("behind"),
			"/wrong": canonicalTo("/") + linking("Another text."), "/kept": canonicalTo("/lost") + linking("kept"),
		}},
	} {
		t.Run(name, func(t *testing.T) {
			site := &crawlSite{pages: tt.pages}
			pages, last := site.crawl(t, tt.opts)
			assert.Equal(t, tt.want, outline(pages))
			site.assertOnceEach(t)
			if tt.last == "" {
				assert.Nil(t, last)
			} else if assert.NotNil(t, last) {
				assert.Regexp(t, tt.last, string(last.ErrorCode)+" "+*last.Error)
			}
		})
	}
}

func TestCrawlPassesOffNoFailureAsADuplicate(t *testing.T) {
	t.Parallel()
	site := &crawlSite{pages: map[string]string{
		"/":  linking("home", "/a", "/b", "/x", "/y", "/sso"),
		"/a": "=> /b", "/b": "=> /a", "/x": "=> /login", "/y": "=> /login", "/sso": "=> https://id.test/login",
		"/login": `<title>Sign in</title><form>Name <input name="u"><input type="password" name="p"></form>`,
	}}
	pages, _ := site.crawl(t, read.CrawlOptions{Page: read.Options{Concurrency: 1}})
	assert.Equal(t, "/, /a = /b, /b too_large, /login needs_user, /login needs_user, /sso needs_user", outline(pages))
}

func TestCrawlSharesCookiesAndKeepsHeadersHome(t *testing.T) {
	t.Parallel()
	links := []string{"/a", "https://sub.a.test/", "/?noindex", "/users/sign_out", "/?do=logout&token=1"}
	echo := func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1"})
		w.Header().Set("X-Robots-Tag", r.URL.RawQuery)
		html(linking(r.Host+" "+r.Header.Get("Cookie")+" "+r.Header.Get("Authorization")+".", links...))(w, r)
	}
	site := &crawlSite{also: routes{"/": echo, "/a": echo, "https://sub.a.test/": echo, "/?noindex": echo}}
	pages, _ := site.crawl(t, read.CrawlOptions{
		Subdomains: true, Page: read.Options{Include: []string{"p"}, RequestHeaders: map[string]string{"Authorization": "key"}},
	})
	assert.NotContains(t, outline(pages), "out", "with credentials, no link that signs out is followed")
	assert.Equal(t, "a.test seen=1 key.", pages[1].Content)
	assert.Equal(t, "sub.a.test .", pages[2].Content)
	assert.True(t, pages[3].NoIndex)
}

func previous(pages []*read.CrawledPage) func(string) *read.CrawledPage {
	return func(url string) *read.CrawledPage {
		if i := slices.IndexFunc(pages, func(p *read.CrawledPage) bool { return p.RequestedURL == url }); i >= 0 {
			return pages[i]
		}
		return nil
	}
}

func TestCrawlAgain(t *testing.T) {
	t.Parallel()
	site := &crawlSite{pages: map[string]string{
		"/": linking("home", "/a", "/copy"), "/a": linking("same", "/b"), "/copy": linking("same"), "/b": linking("b", "/c"), "/c": linking("c"),
	}}
	first, _ := site.crawl(t, read.CrawlOptions{MaxDepth: 2})
	second, last := site.crawl(t, read.CrawlOptions{Previous: previous(first)})
	assert.Equal(t, "/, /a, /copy = /a, /b, /c", outline(second))
	assert.Equal(t, []string{"/c"}, site.bodies, "only an unchanged page links to it")
	assert.True(t, second[0].Unchanged && second[0].Status == http.StatusNotModified && last == nil)
	site.assertOnceEach(t)

	site.pages["/a"] = linking("changed", "/b")
	third, _ := site.crawl(t, read.CrawlOptions{Previous: previous(second)})
	assert.Equal(t, "/, /a, /copy, /b, /c", outline(third))
	assert.ElementsMatch(t, []string{"/a", "/copy"}, site.bodies, "the copy is now the only page with its text")

	_, last = site.crawl(t, read.CrawlOptions{Previous: func(string) *read.CrawledPage {
		return &read.CrawledPage{Result: read.Result{ETag: first[0].ETag}}
	}})
	assert.ErrorContains(t, last.Err(), "without their Links")
}

func TestAStoredFingerprintStillMatches(t *testing.T) {
	t.Parallel()
	pages, _ := (&crawlSite{pages: map[string]string{"/": "<p>" + sentence}}).crawl(t, read.CrawlOptions{})
	assert.Equal(t, "54onIwrjj8ouj7SIoDv+YQAATAAAAACaAA8AANIAAMUAAAAAAAAAAAAAggAAAAAAAOgAAAAAFwAALNsAAAAAABYAAAB3cQAAAAAAAAAAAAA=",
		base64.StdEncoding.EncodeToString(pages[0].Fingerprint))
}

func TestCrawlResumesAtAnyPage(t *testing.T) {
	t.Parallel()
	site := &crawlSite{pages: map[string]string{
		"/": linking("home", "/a", "/moved", "/b", "/gone"), "/a": linking("a", "/c"), "/moved": "=> /b", "/b": linking("b", "/copy"),
		"/c": linking("c", "/d"), "/copy": linking("a", "/e"), "/d": linking("d"), "/e": linking("e"), "/orphan": linking("orphan"),
		"/sitemap.xml": "<urlset><url><loc>/orphan</loc></url></urlset>",
	}}
	for _, opts := range []read.CrawlOptions{{}, {MaxPages: 7}, {MaxDepth: 2}, {Exclude: []string{"/$"}}} {
		all, last := site.crawl(t, opts)
		for n := range len(all) + 1 {
			opts.Done = slices.Values(all[:n])
			rest, lastAgain := site.crawl(t, opts)
			assert.Equal(t, outline(all[n:]), outline(rest), "after %d", n)
			assert.Equal(t, last, lastAgain)
			for _, p := range all[:n] {
				assert.NotContains(t, slices.Collect(maps.Keys(site.asked)), strings.TrimPrefix(p.RequestedURL, crawlHome))
			}
		}
	}

	other := &read.CrawledPage{Result: read.Result{RequestedURL: "https://b.test/"}}
	_, last := site.crawl(t, read.CrawlOptions{Done: slices.Values([]*read.CrawledPage{other})})
	assert.ErrorContains(t, last.Err(), "another site")
}

// wideSite has a start that links to so many pages, each with the given body.
func wideSite(count int, body func(i int) string) *crawlSite {
	site, links := &crawlSite{pages: map[string]string{}}, slices.Collect(numbered("", count))
	for i, link := range links {
		site.pages[link] = body(i)
	}
	site.pages["/"] = linking("home", links...)
	return site
}

func TestCrawlWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site, start := wideSite(3, func(i int) string { return linking(fmt.Sprint(i)) }), time.Now()
		site.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 7"
		site.also = routes{"/1": func(w http.ResponseWriter, r *http.Request) {
			if time.Since(start) < time.Minute {
				w.Header().Set("Retry-After", "120")
				w.WriteHeader(http.StatusTooManyRequests)
				return
			}
			html(linking("1"))(w, r)
		}}
		pages, _ := site.crawl(t, read.CrawlOptions{})
		assert.Equal(t, "/, /0, /1, /2", outline(pages))
		assert.Equal(t, 141*time.Second, time.Since(start))
	})
}

func TestCrawlStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pages, last := wideSite(200, func(int) string { return "!503" }).crawl(t, read.CrawlOptions{})
		assert.Len(t, pages, 51)
		assert.Equal(t, bowmark.CodeUnreachable, last.ErrorCode)

		site := wideSite(200, func(i int) string { return linking(fmt.Sprint(i)) })
		site.also = routes{"/5": hang}
		ctx, cancel := context.WithCancel(site.bind(t))
		defer cancel()
		for page := range read.Crawl(ctx, crawlHome, nil) {
			if page.Depth == 1 {
				break
			}
		}
		assert.Less(t, len(site.asked), 40)

		var errs []error
		for page, err := range read.Crawl(ctx, crawlHome, nil) {
			if errs = append(errs, err); page.Depth == 1 {
				cancel()
			}
		}
		require.Len(t, errs, 3, "a page that was interrupted is not yielded")
		assert.ErrorIs(t, errs[2], context.Canceled)
	})
}
