package main

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
)

// madeUpWeb is a network in memory, with a public shop and a registry.
type madeUpWeb struct {
	*http.ServeMux
	shop     *bookshop
	registry string // its folder
}

func newMadeUpWeb(t *testing.T) madeUpWeb {
	t.Helper()
	w := madeUpWeb{http.NewServeMux(), newBookshop(t, "https://books.example"), filepath.Join(t.TempDir(), "recipes")}
	w.Handle("books.example/", w.shop)
	w.Handle("registry.example/r/", http.StripPrefix("/r", http.FileServer(http.Dir(w.registry))))
	w.Handle("moved.example/", http.RedirectHandler("https://registry.example/r/index.json", http.StatusFound))
	return w
}

func (w madeUpWeb) run(t *testing.T, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	a := &app{stdin: strings.NewReader(""), stdout: &stdout, stderr: &stderr}
	a.cfg.Reach.Transport, a.cfg.Reach.NoWait = testkit.Transport(w), true
	code := a.execute(t.Context(), append(args, "--no-browser"))
	return outcome{code, stdout.String(), stderr.String()}
}

// editRecipe writes the recipe of name in one folder, with a text replaced, to another.
func editRecipe(t *testing.T, from, to, name, old, replacement string) {
	t.Helper()
	yaml, err := os.ReadFile(filepath.Join(from, name, "recipe.yaml"))
	require.NoError(t, err)
	require.Contains(t, string(yaml), old)
	require.NoError(t, os.MkdirAll(filepath.Join(to, name), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(to, name, "recipe.yaml"), bytes.ReplaceAll(yaml, []byte(old), []byte(replacement)), 0o600))
}

func TestShareAndDiscover(t *testing.T) {
	freshHome(t)
	web := newMadeUpWeb(t)
	web.run(t, web.shop.learnLine(t, "search")...).exits(t, 0)
	assert.NoDirExists(t, web.registry)
	path := web.run(t, "share", "search", "--to", web.registry, "--input", "q=harbour", "--json").exits(t, 0).Get("recipe").Str
	for _, file := range []string{path, filepath.Join(filepath.Dir(path), "SKILL.md")} {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.Contains(t, string(text), "harbour")
		assert.NotRegexp(t, "(?i)river|marsh", string(text), "what the user typed stays private")
	}
	again := []string{"share", "search", "--registry", web.registry, "--input", "q=cliff"}
	assert.Contains(t, web.run(t, again...).stderr, "--replace")
	web.run(t, append(again, "--replace")...).exits(t, 0)

	for _, registry := range []string{web.registry, "https://registry.example/r", "https://registry.example/r/index.json"} {
		freshHome(t)
		t.Setenv("BOWMARK_REGISTRIES", registry)
		assert.Equal(t, "2", web.run(t, "call", "learned.search", `{"q":"river"}`).exits(t, 0).Get("rows.#").Raw)
		assert.Contains(t, web.run(t, "library", "books.example").stdout, "from the registry "+registry)
	}

	// The user's own come first, by name and in the library.
	web.run(t, web.shop.learnLine(t, "export")...).exits(t, 0)
	assert.JSONEq(t, `["learned.export","learned.search"]`,
		web.run(t, "library", "rows from books.example", "--json").exits(t, 0).Get(`entries.#(path%"learned.*")#.path`).Raw)
	web.run(t, web.shop.learnLine(t, "search")...).exits(t, 0)
	assert.NotContains(t, web.run(t, "library", "learned.search").stdout, "registry")
}

func TestShareRefuses(t *testing.T) {
	own := filepath.Join(freshHome(t), "learned")
	web := newMadeUpWeb(t)
	for _, tt := range []struct {
		task, old, edit, flags, says string
	}{
		{task: "order", flags: "--input q=cliff", says: "changes something"},
		{task: "members", flags: "--input q=cliff", says: "asks for a sign-in"},
		{task: "popular", flags: "--input q=cliff", says: "even for nonsense"},
		{task: "search", says: "not recorded"},
		{task: "search", flags: "--input q=River", says: "was recorded"},
		{task: "search", flags: "--input q=otter", says: "finds nothing"},
		{task: "search", flags: "--input query=cliff", says: "is not an input"},
		{task: "search", old: "path: /api/search", edit: "path: /api/search\n    headers: {X-Api-Key: hunter2}", flags: "--input q=cliff",
			says: `"X-Api-Key"`},
		{task: "search", old: "path: /api/search", edit: "path: /u/f3a9c1d07be24c5a8d61e0b7/search", flags: "--input q=cliff", says: `"path"`},
		{task: "search", old: "https://books.example", edit: newBookshop(t, "").url, flags: "--input q=cliff --allow-private",
			says: "not public"},
	} {
		web.run(t, web.shop.learnLine(t, tt.task)...).exits(t, 0)
		editRecipe(t, own, own, tt.task, tt.old, tt.edit)
		out := web.run(t, append([]string{"share", tt.task, "--to", web.registry}, strings.Fields(tt.flags)...)...)
		out.exits(t, exitFailed)
		assert.Contains(t, out.stderr, tt.says)
		assert.NotContains(t, out.stderr, "hunter2")
	}
	assert.NoDirExists(t, web.registry)
	assert.Len(t, web.shop.ordered(), 2, "only the recordings ordered")

	web.run(t, web.shop.learnLine(t, "search")...).exits(t, 0)
	editRecipe(t, own, own, "search", "path: /api/search", "path: /api/search\n    headers: {X-Api-Key: for-everyone}")
	web.run(t, "share", "search", "--input", "q=cliff").exits(t, exitUsage)
	web.run(t, "share", "search", "--input", "q=cliff", "--to", "https://registry.example/r").exits(t, exitFailed)
	web.run(t, "share", "search", "--input", "q=cliff", "--to", web.registry, "--not-secret", "x-api-key").exits(t, 0)
}

func TestARegistrysRecipeReachesNothingPrivate(t *testing.T) {
	registry := filepath.Join(freshHome(t), "learned")
	shop := newBookshop(t, "")
	shop.learn(t, "search", "order")
	freshHome(t)

	out := local(t, "call", "learned.search", `{"q":"cliff"}`, "--registry", registry, "--json")
	assert.Equal(t, "forbidden_address", out.exits(t, exitFailed).Get("code").Str)
	assert.Contains(t, out.stderr, `"order" is left out: it changes something`)
	out = local(t, "call", "learned.search", `{"q":"cliff"}`, "--registry", registry, "--json", "--record",
		filepath.Join(t.TempDir(), "a.har"))
	assert.Equal(t, "unknown_function", out.exits(t, exitFailed).Get("code").Str)
}

func TestARemoteRegistryThatFails(t *testing.T) {
	freshHome(t)
	web := newMadeUpWeb(t)
	web.run(t, web.shop.learnLine(t, "search")...).exits(t, 0)
	web.run(t, "share", "search", "--to", web.registry, "--input", "q=harbour").exits(t, 0)
	call := func(registry string) outcome {
		return web.run(t, "call", "learned.search", `{"q":"river"}`, "--registry", registry)
	}
	home := freshHome(t)
	call("https://registry.example/r").exits(t, 0)

	editRecipe(t, web.registry, web.registry, "search", "/api/search", "/api/other")
	for registry, says := range map[string]string{
		"https://registry.example/r/": "not the file that the index lists",
		"http://registry.example/r":   "https URL",
		"https://moved.example":       "HTTP 302",
		filepath.Join(home, "typo"):   "typo",
	} {
		out := call(registry)
		out.exits(t, exitFailed)
		assert.Contains(t, out.stderr, says)
	}

	require.NoError(t, os.WriteFile(filepath.Join(web.registry, "index.json"), []byte(`{"version": 2}`), 0o600))
	copies, err := filepath.Glob(filepath.Join(home, "registries", "*", "index.json"))
	require.NoError(t, err)
	for _, path := range copies {
		require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	}
	out := call("https://registry.example/r")
	out.exits(t, 0)
	assert.Contains(t, out.stderr, "its last copy serves, since its index has format version 2")
}
