package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func pages(t *testing.T) string {
	t.Helper()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/gone" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprintf(w, "<!doctype html><title>Tea</title><article><h1>Page %s</h1><p>Warm the pot, then <b>wait</b> four minutes.</article>",
			r.URL.Path)
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func TestRead(t *testing.T) {
	t.Parallel()
	site, har := pages(t), filepath.Join(t.TempDir(), "page.har")
	assert.Contains(t, command(t, "", "read", site).stderr, "forbidden_address")
	assert.Equal(t, exitUsage, command(t, "", "read").code)

	got := command(t, "", "read", site, "--allow-private", "--no-browser", "--record", har)
	assert.Contains(t, got.stdout, "then **wait** four", got.stderr)
	assert.Equal(t, got, command(t, "", "read", site, "--replay", har))

	for _, line := range [][]string{{"read", "--json"}, {"call", "read.page"}} {
		got = command(t, "", append(line, site+"/gone", "--allow-private", "--no-browser")...)
		assert.Equal(t, exitFailed, got.code)
		assert.Equal(t, "[false,404]", gjson.Get(got.stdout, "[ok,status]").Raw)
	}
}

func TestReadRows(t *testing.T) {
	t.Parallel()
	const teas = "https://example.com/teas"
	got := command(t, "", "read", "--samples", "--rows", "--max-pages", "2", "--header", "X-Key: k1", teas)
	assert.Equal(t, `["Assam","Keemun","Sencha","Uva","Yunnan"]`, gjson.Get(got.stdout, "..#.title").Raw, got.stderr)
	for _, wrong := range [][]string{{"--max-pages", "2"}, {"--header", "X-Key"}, {"--action", `{"clik": "a"}`}} {
		assert.Equal(t, exitUsage, command(t, "", append([]string{"read", "--samples", teas}, wrong...)...).code, wrong)
	}
}

func TestReadListResumes(t *testing.T) {
	t.Parallel()
	site, out := pages(t), filepath.Join(t.TempDir(), "pages.jsonl")
	read := func(list string, more ...string) outcome {
		return command(t, strings.ReplaceAll(list, "/", site+"/"),
			append([]string{"read", "--from", "-", "--out", out, "--allow-private", "--no-browser"}, more...)...)
	}
	got := read("\uFEFF/a\r\n/gone\r\nnot a URL\r\n")
	assert.Zero(t, got.code)
	assert.Contains(t, got.stderr, "1 read, 2 failed, 0 done before, 0 left")
	assert.Contains(t, read("/a\n/gone\nnot a URL\n/b\n").stderr, "1 read, 0 failed, 3 done before")
	assert.Equal(t, exitFailed, read("/a\n/gone\n", "--retry").code)

	lines, err := os.ReadFile(out)
	require.NoError(t, err)
	assert.Equal(t, int64(5), gjson.GetBytes(lines, "..#").Int())
}

func TestASitesTextCannotDriveTheTerminal(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		fmt.Fprint(w, "Warm the pot \x1b[2J and wait \u009b31m four minutes.")
	}))
	defer site.Close()
	for _, flag := range []string{"--json=false", "--json"} {
		out := command(t, "", "read", site.URL, "--allow-private", "--no-browser", flag)
		assert.Contains(t, out.stdout, "four minutes")
		assert.NotRegexp(t, "[\x1b\u009b]", out.stdout+out.stderr)
	}
}
