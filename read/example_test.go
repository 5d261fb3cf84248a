package read_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/read"
)

// sampleSite returns a context whose calls go to a small site in memory. A
// real program passes any context.
func sampleSite() context.Context {
	mux := http.NewServeMux()
	mux.Handle("/tides", html(`<title>Tides</title><nav><a href="/">Home</a></nav>
		<h1>Tides</h1><p>High water is at <b>noon</b>. See the <a href="/chart">chart</a>.</p>`))
	c, err := bowmark.New(bowmark.Config{Reach: reach.Config{Transport: testkit.Transport(mux), NoBrowser: true}})
	if err != nil {
		log.Fatal(err)
	}
	return c.Bind(context.Background())
}

func ExamplePage() {
	page, err := read.Page(sampleSite(), "https://example.com/tides", nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(page.Content)
	// Output:
	// # Tides
	//
	// High water is at **noon**. See the [chart](https://example.com/chart).
}

func ExamplePages() {
	pages, err := read.Pages(sampleSite(), []string{"https://example.com/tides", "https://example.com/gone"}, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, page := range pages {
		fmt.Println(page.RequestedURL, page.Status, page.Err() == nil)
	}
	// Output:
	// https://example.com/tides 200 true
	// https://example.com/gone 404 false
}

func ExampleStream() {
	urls := slices.Values([]string{"https://example.com/tides"})
	for page, err := range read.Stream(sampleSite(), urls, &read.Options{Format: read.FormatText, Include: []string{"p"}}) {
		if err != nil {
			log.Printf("%s: %v", page.RequestedURL, err)
			continue
		}
		fmt.Println(page.Content)
	}
	// Output: High water is at noon. See the chart.
}

func ExampleURLs() {
	list, err := read.URLs(sampleSite(), "https://example.com/tides", nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, found := range list.URLs {
		fmt.Println(*found.Depth, found.URL)
	}
	// Output:
	// 0 https://example.com/tides
	// 1 https://example.com/
	// 1 https://example.com/chart
}

func ExampleHTML() {
	page, err := read.HTML([]byte(`<table><tr><th>Day<th>High<tr><td>Monday<td>4.2 m</table>`), "", nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(page.Content)
	// Output:
	// | Day | High |
	// |---|---|
	// | Monday | 4.2 m |
}
