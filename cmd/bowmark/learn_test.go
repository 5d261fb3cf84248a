package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLearnAndCall(t *testing.T) {
	freshHome(t)
	shop := newBookshop(t, "")
	out := local(t, shop.learnLine(t, "search")...)
	out.exits(t, 0)
	assert.Contains(t, out.stdout, `bowmark call learned.search '{"q":"river"}'`)

	res := local(t, "call", "learned.search", `{"q":"cliff"}`).exits(t, 0)
	assert.JSONEq(t, `["succeeded",true,"http",["Cliff Walks","Under the Cliff"],[]]`,
		res.Get("[status,verified,via,rows.#.title,warnings]").Raw)
	assert.Equal(t, "[]", local(t, "call", "learned.search", `{"q":"zzqx"}`).exits(t, 0).Get("rows").Raw)
	assert.Contains(t, local(t, "library", "search the bookshop", "learned").stdout, "learned.search")

	script := command(t, `return (await bowmark.learned.search({q: "harbour"})).rows[0].title`, "run", "-", "--allow-private")
	assert.Equal(t, "Quiet Harbours", script.exits(t, 0).Get("result").String())

	shop.moveSearch("/api/v2")
	assert.Equal(t, "site_changed", local(t, "call", "learned.search", `{"q":"cliff"}`, "--json").exits(t, exitFailed).Get("code").String())
	entry := local(t, "library", "learned.search", "--json").exits(t, 0).Get("entries.0")
	assert.JSONEq(t, `["degraded",4,0.75]`, entry.Get("[health,calls,successRate]").Raw, "each run of each process counts")
}

func TestLearnInfersInputs(t *testing.T) {
	freshHome(t)
	shop := newBookshop(t, "")
	a, b := shop.visit(t, shop.get("/api/search?q=river")), shop.visit(t, shop.get("/api/search?q=marsh"))
	kept := local(t, "learn", a, b, "--name", "find", "--write", "--json").exits(t, 0)
	assert.True(t, kept.Get("writes").Bool())
	kept = local(t, "learn", a, b, "--name", "find", "--read", "--json").exits(t, 0)
	assert.False(t, kept.Get("writes").Bool())
	assert.Equal(t, "2", local(t, "call", "learned.find", `{"q":"cliff"}`).exits(t, 0).Get("rows.#").Raw)
}

func TestLearnStoresNothingOnFailure(t *testing.T) {
	home := freshHome(t)
	shop := newBookshop(t, "")
	a, b := shop.visit(t, shop.get("/api/search?q=river")), shop.visit(t, shop.get("/api/search?q=marsh"))
	for _, tt := range []struct {
		line string
		code int
		says string
	}{
		{"A B", exitUsage, `"name"`},
		{"A --name x", exitUsage, "two or more"},
		{"--name x", exitUsage, "two or more"},
		{"A B --name ../x", exitUsage, "--name"},
		{"A B --name x --input q=river", exitUsage, "one value for each recording"},
		{"A B --name x --input river --input marsh", exitUsage, "KEY=VALUE"},
		{"A B --name x --read --write", exitUsage, "read write"},
		{"A missing.har --name x", exitFailed, "missing.har"},
		{"A B --name x --input q=otter --input q=heron", exitFailed, "typed_input_unused"},
	} {
		out := local(t, strings.Fields("learn "+strings.NewReplacer("A", a, "B", b).Replace(tt.line))...)
		out.exits(t, tt.code)
		assert.Contains(t, out.stderr, tt.says, tt.line)
	}
	assert.NoDirExists(t, filepath.Join(home, "learned"))
}

func TestARecipeIsNeverLost(t *testing.T) {
	home := freshHome(t)
	shop := newBookshop(t, "")
	shop.learn(t, "search", "order")
	path := filepath.Join(home, "learned", "search", "recipe.yaml")
	require.NoError(t, os.WriteFile(path, []byte("half an edit: ["), 0o600))

	out := local(t, "call", "learned.search", `{"q":"cliff"}`)
	out.exits(t, exitFailed)
	assert.Contains(t, out.stderr, path)
	assert.Contains(t, local(t, "library").stdout, "learned.order")

	out = local(t, append(shop.learnLine(t, "search"), "--json")...)
	previous := out.exits(t, 0).Get("previous").String()
	assert.Contains(t, out.stderr, previous)
	old, err := os.ReadFile(previous)
	require.NoError(t, err)
	assert.Equal(t, "half an edit: [", string(old))
}

func TestExitCodesOfLearnedCalls(t *testing.T) {
	freshHome(t)
	shop := newBookshop(t, "")
	shop.learn(t, "hours", "order", "members")

	out := local(t, "call", "learned.hours", `{"q":"harbour"}`)
	waits := out.exits(t, exitInputRequired)
	assert.Equal(t, "input_required", waits.Get("status").String())
	assert.Contains(t, out.stderr, waits.Get("resume").String())
	resume, err := json.Marshal(map[string]string{"resume": waits.Get("resume").String(),
		waits.Get("choice.name").String(): waits.Get("choice.options.2.value").String()})
	require.NoError(t, err)
	assert.Equal(t, "10", local(t, "call", "learned.hours", string(resume)).exits(t, 0).Get("rows.0.opens").Raw)
	local(t, "call", "learned.hours", string(resume)).exits(t, exitFailed)

	local(t, "call", "learned.members", `{"q":"cliff"}`).exits(t, exitSignIn)

	assert.Equal(t, "false", local(t, "call", "learned.order", `{"q":"cliff"}`).exits(t, exitUnknown).Get("verified").Raw)
	assert.Equal(t, []string{"river", "marsh", "cliff"}, shop.ordered())
}

func TestFilesOfACall(t *testing.T) {
	freshHome(t)
	shop, dir := newBookshop(t, ""), t.TempDir()
	shop.learn(t, "export", "cover")

	res := local(t, "call", "learned.export", `{"q":"harbour"}`, "--out", dir).exits(t, 0)
	saved := filepath.Join(dir, "books.csv")
	assert.Equal(t, saved, res.Get("file.path").String())
	res = local(t, "call", "learned.export", `{"q":"cliff"}`, "--out", dir).exits(t, exitFailed)
	assert.FileExists(t, res.Get("file.path").String(), "a download that would replace a file stays where it was")

	local(t, "call", "learned.cover", "--file", "cover="+saved).exits(t, exitUnknown)
	assert.Equal(t, "title,price\nQuiet Harbours,16.5\n", shop.uploads["books.csv"])

	for _, file := range []any{saved, "@" + saved, map[string]string{"path": saved}, map[string]string{"name": "x.png", "path": saved}} {
		req, err := json.Marshal(map[string]any{"cover": file})
		require.NoError(t, err)
		assert.Equal(t, "bad_argument", local(t, "call", "learned.cover", string(req), "--json").exits(t, exitFailed).Get("code").String())
	}
}

func TestLearnSaysWhatItUnderstoodAndTakesCorrections(t *testing.T) {
	home, shop := freshHome(t), newBookshop(t, "")
	line := []string{"learn", "--name", "search"}
	for _, word := range []string{"river", "marsh"} {
		line = append(line, shop.visit(t, shop.get("/api/search?q="+word, "X-Debug", "on")), "--input", "q="+word)
	}
	out := local(t, line...)
	out.exits(t, 0)
	for _, want := range []string{": a read", "Input:    q (string), such as river", "Outcome:  GET /api/search?q=${q}", `Row:      {"`,
		"Verified: "} {
		assert.Contains(t, out.stdout, want)
	}

	line = append(line, "--outcome", "/api/search", "--rename", "title=book", "--drop", "price", "--drop-header", "x-debug", "--json")
	row := local(t, line...).exits(t, 0).Get("understood.rows.0")
	assert.True(t, row.Get("book").Exists() && !row.Get("title").Exists() && !row.Get("price").Exists(), row.Raw)
	recipe, err := os.ReadFile(filepath.Join(home, "learned", "search", "recipe.yaml"))
	require.NoError(t, err)
	assert.NotContains(t, string(recipe), "X-Debug")

	out = local(t, append(line, "--drop-header", "X-Nonesuch")...)
	out.exits(t, exitFailed)
	assert.Contains(t, out.stderr, "no recorded request has the header")
}

func TestCheckReportsDrift(t *testing.T) {
	freshHome(t)
	shop := newBookshop(t, "")
	shop.learn(t, "search", "order")
	assert.JSONEq(t, `[true,[[],[]]]`, local(t, "check", "search", "--json").exits(t, 0).Get("[ok,examples.#.drift]").Raw)
	assert.Equal(t, "unsupported", local(t, "check", "order", "--json").exits(t, exitFailed).Get("code").Str)

	shop.moveSearch("/api/v2")
	out := local(t, "check", "learned.search")
	out.exits(t, exitFailed)
	assert.Contains(t, out.stdout, `drift  {"q":"river"}`)
}
