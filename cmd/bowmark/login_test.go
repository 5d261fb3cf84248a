package main

import (
	"bytes"
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/internal/dev/club"
)

// asProgram, in the environment, makes the test binary a user's program.
const asProgram = "BOWMARK_TEST_PROGRAM"

// ownHome gives the test a home of its own, with the vault's key in a file.
func ownHome(t *testing.T) string {
	t.Helper()
	home := t.TempDir()
	t.Setenv("BOWMARK_HOME", home)
	t.Setenv("BOWMARK_VAULT_KEY", "")
	t.Setenv("BOWMARK_VAULT_KEY_FILE", filepath.Join(home, "vault.key"))
	return home
}

func TestLoginAndSites(t *testing.T) {
	home, site := ownHome(t), club.Start(t)
	page := site.URL + "/members/redirect"
	var all strings.Builder
	run := func(code int, stdin string, args ...string) string {
		t.Helper()
		got := command(t, stdin, append(args, "--allow-private", "--no-browser")...)
		require.Equal(t, code, got.code, got.stderr)
		all.WriteString(got.stdout + got.stderr)
		return got.stdout + got.stderr
	}

	assert.Contains(t, run(exitSignIn, "", "read", page), "bowmark login "+site.URL)
	assert.Contains(t, run(exitSignIn, `return bowmark.read.page("`+page+`")`, "run", "-"), `"needs"`)
	assert.Regexp(t, `sign_in +none .* login`, run(0, "", "sites"))
	assert.Contains(t, run(exitUsage, "", "login", site.URL), "--password-stdin")
	run(exitUsage, "\n", "login", site.URL, "--password-stdin")
	run(exitUsage, "", "login", "nowhere")

	run(0, club.Password+"\n", "login", site.URL, "--username", club.Username, "--password-stdin")
	assert.Contains(t, run(0, "", "read", page, "--record", filepath.Join(home, "traffic.har")), club.Notice)
	assert.Contains(t, run(0, "", "call", "read.page", site.URL+"/echo"), "REDACTED")
	assert.Equal(t, 1, site.Attempts())
	assert.Equal(t, "active", gjson.Get(run(0, "", "sites", site.URL, "--json"), "session").String())

	run(0, "other", "login", site.URL, "--login", "second", "--password-stdin")
	assert.Contains(t, run(exitFailed, "", "read", page), "several logins")
	run(0, "", "sites", "second", "--forget")
	assert.Regexp(t, `Session +logged_out`, run(0, "", "sites", strings.TrimPrefix(site.URL, "http://"), "--logout"))
	assert.Contains(t, run(0, "", "login", "--new-key"), "AGE-SECRET-KEY-1")

	club.AssertHidden(t, club.Password, "the output", all.String())
	club.AssertHiddenOnDisk(t, club.Password, home)
}

func TestATerminalWaitsForThePerson(t *testing.T) {
	for _, line := range []string{"read", "call read.page", "run -"} {
		ownHome(t)
		site := club.Start(t)
		page := site.URL + "/members/redirect"
		var stdout, stderr bytes.Buffer
		a := &app{
			stdin: strings.NewReader(`return bowmark.read.page("` + page + `")`), stdout: &stdout, stderr: &stderr, terminal: true,
			browse: func(link string) { club.SaveAt(t, link) },
		}
		args := append(strings.Fields(line), "--allow-private", "--no-browser")
		if line != "run -" {
			args = append(args, page)
		}
		require.Zero(t, a.execute(t.Context(), args), stderr.String())
		assert.Contains(t, stdout.String(), club.Notice)
	}
}

func TestGivingUpAtATerminalIsExitThree(t *testing.T) {
	ownHome(t)
	ctx, interrupt := context.WithCancel(t.Context())
	var out bytes.Buffer
	a := &app{stdout: &out, stderr: &out, terminal: true, browse: func(string) { interrupt() }}
	assert.Equal(t, exitSignIn, a.execute(ctx, []string{"read", club.Start(t).URL + "/members/401", "--allow-private"}), out.String())
}
