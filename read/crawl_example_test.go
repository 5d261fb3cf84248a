package read_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"testing/fstest"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/read"
)

// sampleManual returns a context whose calls go to a small manual in memory. A real program passes any context.
func sampleManual() context.Context {
	file := func(body string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(body), ModTime: time.Date(2026, time.March, 1, 0, 0, 0, 0, time.UTC)}
	}
	site := http.FileServerFS(fstest.MapFS{
		"index.html":      file(`<h1>Harbour</h1><p>See the <a href="/docs/tides.html">tides</a> or the <a href="/shop/">shop</a>.`),
		"docs/tides.html": file(`<h1>Tides</h1><p>There are two a day.<h2>Springs</h2><p>They follow the full moon.`),
	})
	c, err := bowmark.New(bowmark.Config{Reach: reach.Config{Transport: testkit.Transport(site), NoBrowser: true}})
	if err != nil {
		log.Fatal(err)
	}
	return c.Bind(context.Background())
}

func ExampleCrawl() {
	for page, err := range read.Crawl(sampleManual(), "https://example.com/", &read.CrawlOptions{Include: []string{"/docs/"}}) {
		if err != nil {
			log.Println(page.URL, err) // with no URL: why the crawl is not whole
			continue
		}
		for _, chunk := range page.Chunks(1000) {
			fmt.Println(page.URL, chunk.Headings)
		}
	}
	// Output:
	// https://example.com/docs/tides.html [Tides]
	// https://example.com/docs/tides.html [Tides Springs]
}

func ExampleCrawl_again() {
	ctx, kept := sampleManual(), map[string]*read.CrawledPage{}
	opts := &read.CrawlOptions{Exclude: []string{"/shop/"}}
	for page := range read.Crawl(ctx, "https://example.com/", opts) {
		kept[page.RequestedURL] = page
	}

	opts.Previous = func(url string) *read.CrawledPage { return kept[url] }
	for page, err := range read.Crawl(ctx, "https://example.com/", opts) {
		fmt.Println(page.URL, page.Status, page.Unchanged, err)
	}
	// Output:
	// https://example.com/ 304 true <nil>
	// https://example.com/docs/tides.html 304 true <nil>
}

func ExampleResult_Chunks() {
	page, err := read.HTML([]byte(`<h1>Tides</h1><h2>March</h2>
		<table><tr><th>Day<th>High<tr><td>Monday<td>4.2 m<tr><td>Tuesday<td>4.4 m<tr><td>Wednesday<td>4.5 m</table>`), "", nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, chunk := range page.Chunks(70) {
		fmt.Printf("%v %q\n", chunk.Headings, chunk.Content)
	}
	// Output:
	// [Tides March] "# Tides\n\n## March\n\n| Day | High |\n|---|---|\n| Monday | 4.2 m |"
	// [Tides March] "| Day | High |\n|---|---|\n| Tuesday | 4.4 m |\n| Wednesday | 4.5 m |"
}
