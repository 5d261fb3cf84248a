package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"
)

func TestCrawl(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><h1>Page %s</h1><p>Warm the pot. <a href="/a">Wait</a>, then <a href="/b">pour</a>.`, r.URL.Path)
	}))
	defer site.Close()
	crawl := func(more ...string) outcome {
		return command(t, "", append([]string{"crawl", site.URL, "--allow-private", "--no-browser"}, more...)...)
	}
	got := crawl("--exclude", "/b", "--chunk", "500")
	assert.Equal(t, `["Page /","Page /a"]`, gjson.Get(got.stdout, "..#.chunks.0.headings.0").Raw, got.stderr)

	out := filepath.Join(t.TempDir(), "pages.jsonl")
	got = crawl("--out", out, "--max-pages", "2")
	assert.Zero(t, got.code)
	assert.Contains(t, got.stderr, "the limit of 2 pages left 1 known ones unread")
	assert.Equal(t, outcome{stderr: "Pages: 1 read, 0 unchanged, 0 duplicate or noindex, 0 failed, 2 done before.\n"}, crawl("--out", out))

	assert.Equal(t, exitFailed, crawl("--include", "/none").code)
	assert.Equal(t, exitUsage, crawl("--retry").code)
	assert.Contains(t, command(t, "", "crawl", site.URL).stderr, "forbidden_address")
}
