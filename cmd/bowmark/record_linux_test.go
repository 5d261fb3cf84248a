package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
)

// unseenBrowser stands in for a window where there is no screen.
const unseenBrowser = `#!/bin/sh
unset DISPLAY
exec "$(command -v chromium chromium-browser google-chrome google-chrome-stable | head -1)" --headless=new "$@"
`

func TestRecord(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	dir, shop := freshHome(t), newBookshop(t, "")
	browser := filepath.Join(dir, "browser")
	require.NoError(t, os.WriteFile(browser, []byte(unseenBrowser), 0o700))
	record := func(args ...string) outcome {
		return command(t, "\n", append([]string{"record", "--allow-private", "--proxy", "direct", "--browser", browser}, args...)...)
	}

	t.Setenv("WAYLAND_DISPLAY", "")
	t.Setenv("DISPLAY", "")
	out := record(shop.url, "--name", "search")
	out.exits(t, exitFailed)
	assert.Contains(t, out.stderr, "no_browser")
	record(shop.url).exits(t, exitUsage)
	record(shop.url, "--out", browser).exits(t, exitUsage)

	t.Setenv("DISPLAY", "none")
	assert.Contains(t, record(shop.url+"/api/search?q=river", "--name", "search", "--input", "words=river").stdout, "once more")
	kept := record(shop.url+"/api/search?q=marsh", "--name", "search", "--input", "words=marsh", "--json").exits(t, 0)
	assert.Equal(t, "learned.search", kept.Get("learned.function").Str)
	assert.Equal(t, "2", local(t, "call", "learned.search", `{"words":"cliff"}`).exits(t, 0).Get("rows.#").Raw)
	assert.True(t, local(t, "learn", "--name", "search", "--write", "--json").exits(t, 0).Get("writes").Bool(), "from the kept recordings")
}
