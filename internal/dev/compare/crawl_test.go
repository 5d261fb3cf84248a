//go:build unix

package main

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"github.com/gocolly/colly/v2"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/read"
)

var sitePages = flag.Int("pages", 10_000, "the size of the site in BenchmarkCrawl")

// atOnce is how many requests each crawler may have open.
const atOnce = 4

// shape is a kind of page: how many sections it has, and how many links in its menu.
type shape struct {
	name           string
	sections, menu int
}

var shapes = []shape{{"note", 0, 0}, {"article", 4, 5}, {"manual", 8, 60}}

// page links to the four below it in a tree of so many pages.
func (s shape) page(n, pages int) string {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	words := strings.Fields("the tide of a harbour rises and falls with moon while boats wait for deep water near every northern quay")
	text := func(count int) string {
		picked := make([]string, count)
		for i := range picked {
			picked[i] = words[random.IntN(len(words))]
		}
		return strings.Join(picked, " ")
	}
	var b strings.Builder
	fmt.Fprintf(&b, `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Page %d</title></head><body><nav><ul>`, n)
	for i := range s.menu {
		fmt.Fprintf(&b, `<li class="item"><a href="/p/%d">%s</a></li>`, i, text(2))
	}
	fmt.Fprintf(&b, `</ul></nav><main><h1>Page %d</h1><p>%s.</p>`, n, text(40))
	for i := range s.sections {
		fmt.Fprintf(&b, `<h2>%s</h2><p>%s, <b>%s</b> <a href="/p/%d">%s</a>.</p><p>%s.</p>`,
			text(3), text(50), text(2), random.IntN(pages), text(2), text(60))
		switch i % 4 {
		case 1:
			fmt.Fprintf(&b, "<pre><code>%s\n%s</code></pre>", text(8), text(8))
		case 3:
			fmt.Fprintf(&b, "<table><tr><th>Day</th><th>Tide</th></tr>%s</table>", strings.Repeat("<tr><td>"+text(1)+"</td><td>4.2</td></tr>", 5))
		}
	}
	b.WriteString("<ul>")
	for child := 4*n + 1; child <= 4*n+4 && child < pages; child++ {
		fmt.Fprintf(&b, `<li><a href="/p/%d">%s</a></li>`, child, text(3))
	}
	return b.String() + "</ul></main></body></html>"
}

// serve returns the start of a loopback site.
func serve(b *testing.B, page func(n int) string) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/p/"))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, page(n))
	}))
	b.Cleanup(site.Close)
	return site.URL + "/p/0"
}

// BenchmarkCrawl reports our pages a second over colly's, by the clock and by processor time. Both times include the
// server's, which only sends what it has ready.
func BenchmarkCrawl(b *testing.B) {
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			pages := make([]string, *sitePages)
			for n := range pages {
				pages[n] = s.page(n, *sitePages)
			}
			start := serve(b, func(n int) string { return pages[n] })
			var ours, usual, tuned cost
			for b.Loop() {
				usual.add(b, func() int { return crawlWithColly(b, start, false) })
				tuned.add(b, func() int { return crawlWithColly(b, start, true) })
				ours.add(b, func() int { return crawlWithBowmark(b, start, func(int) {}) })
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(len(pages[0]))/1000, "kB/page")
			b.ReportMetric(ours.pages/ours.wall, "pages/s")
			for name, theirs := range map[string]cost{"x-usual": usual, "x-tuned": tuned} {
				b.ReportMetric(ours.pages/ours.wall/(theirs.pages/theirs.wall), name+"-wall")
				b.ReportMetric(ours.pages/ours.cpu/(theirs.pages/theirs.cpu), name+"-cpu")
			}
		})
	}
}

// cost is the seconds that pages took.
type cost struct{ wall, cpu, pages float64 }

func (c *cost) add(b *testing.B, crawl func() int) {
	runtime.GC()
	wall, cpu := time.Now(), cpuTime(b)
	pages := crawl()
	if pages < *sitePages { // colly fetches a few twice, which count for it
		b.Fatalf("%d pages gave markdown, want %d", pages, *sitePages)
	}
	c.wall, c.cpu, c.pages = c.wall+time.Since(wall).Seconds(), c.cpu+(cpuTime(b)-cpu).Seconds(), c.pages+float64(pages)
}

// BenchmarkCrawlHeap reports the live heap at the last page of a crawl, by the number and the size of its pages.
func BenchmarkCrawlHeap(b *testing.B) {
	for _, tt := range []struct {
		shape
		pages int
	}{{shapes[0], 2500}, {shapes[0], 10_000}, {shapes[0], 40_000}, {shapes[2], 10_000}} {
		b.Run(fmt.Sprint(tt.name, "/", tt.pages), func(b *testing.B) {
			start := serve(b, func(n int) string { return tt.page(n, tt.pages) })
			for b.Loop() {
				before, grown := liveHeap(), 0.0
				crawlWithBowmark(b, start, func(done int) {
					if done == tt.pages {
						grown = liveHeap() - before
					}
				})
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(grown/1e6, "MB")
				b.ReportMetric(grown/float64(tt.pages), "B/URL")
			}
		})
	}
}

func liveHeap() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

func crawlWithBowmark(b *testing.B, start string, each func(done int)) (done int) {
	client, err := bowmark.New(bowmark.Config{Reach: reach.Config{AllowPrivate: true, Proxy: "direct", NoBrowser: true}})
	if err != nil {
		b.Fatal(err)
	}
	defer client.Close()
	opts := &read.CrawlOptions{MaxPages: read.Unlimited, Page: read.Options{Concurrency: atOnce}}
	for page, err := range read.Crawl(client.Bind(b.Context()), start, opts) {
		if err != nil || page.Content == "" {
			b.Fatal(page.URL, err)
		}
		done++
		each(done)
	}
	return done
}

// crawlWithColly hands each body to html-to-markdown or, if tuned, only the <main> of the tree that colly has parsed.
func crawlWithColly(b *testing.B, start string, tuned bool) int {
	transport := &http.Transport{MaxIdleConnsPerHost: atOnce}
	defer transport.CloseIdleConnections()
	c := colly.NewCollector(colly.Async())
	c.WithTransport(transport)
	if err := c.Limit(&colly.LimitRule{DomainGlob: "*", Parallelism: atOnce}); err != nil {
		b.Fatal(err)
	}
	markdown := converter.NewConverter(converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), table.NewTablePlugin()))
	var done atomic.Int64
	c.OnHTML("a[href]", func(e *colly.HTMLElement) { _ = e.Request.Visit(e.Attr("href")) }) // most were visited already
	count := func(text []byte, err error) {
		if err == nil && len(text) > 0 {
			done.Add(1)
		}
	}
	if domain := converter.WithDomain(start); tuned {
		c.OnHTML("main", func(e *colly.HTMLElement) { count(markdown.ConvertNode(e.DOM.Nodes[0], domain)) })
	} else {
		c.OnResponse(func(r *colly.Response) { count(markdown.ConvertReader(bytes.NewReader(r.Body), domain)) })
	}
	if err := c.Visit(start); err != nil {
		b.Fatal(err)
	}
	c.Wait()
	return int(done.Load())
}
