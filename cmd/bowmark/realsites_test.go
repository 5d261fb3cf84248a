package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/club"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/vault"
)

// realApps is DokuWiki and Jupyter on loopback, and all that was printed about them.
type realApps struct {
	t                           *testing.T
	script, dir, home           string
	wiki, files, user, password string
	output                      strings.Builder
}

func (r *realApps) start() {
	out, err := exec.Command("bash", r.script, "start", r.dir, "dokuwiki", "jupyter").Output()
	require.NoError(r.t, err)
	env := map[string]string{}
	for line := range strings.Lines(string(out)) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		env[name] = value
	}
	r.wiki, r.files, r.user, r.password = env["DOKUWIKI"], env["JUPYTER"], env["LOGIN"], env["PASSWORD"]
}

func (r *realApps) stop() { assert.NoError(r.t, exec.Command("bash", r.script, "stop", r.dir).Run()) }

func (r *realApps) run(code int, stdin string, args ...string) string {
	r.t.Helper()
	got := command(r.t, stdin, append(args, "--allow-private", "--proxy", "direct")...)
	r.output.WriteString(got.stdout + got.stderr)
	require.Equal(r.t, code, got.code, "%v: %s%s", args, got.stdout, got.stderr)
	return got.stdout + got.stderr
}

func (r *realApps) call(name, request string) gjson.Result {
	r.t.Helper()
	return gjson.Parse(r.run(0, "", "call", "learned."+name, request, "--no-browser"))
}

// vaultClient returns a client that has the logins of the command.
func vaultClient(home string, cfg reach.Config) (*bowmark.Client, error) {
	store, err := vault.Open(filepath.Join(home, "vault"), nil)
	if err != nil {
		return nil, err
	}
	cfg.AllowPrivate, cfg.Proxy = true, "direct"
	return bowmark.New(bowmark.Config{Secrets: store, Reach: cfg})
}

// learn records a task with each set of inputs, signing in by autofill, and has the command compile it.
func (r *realApps) learn(ctx context.Context, name string, steps func(in map[string]string) []learned.Action, inputs ...map[string]string) {
	args := []string{"learn", "--name", name}
	for i, in := range inputs {
		b, err := learned.Open(ctx, steps(in)[0].Value, &learned.BrowserOptions{Inputs: in})
		require.NoError(r.t, err)
		for _, step := range steps(in)[1:] {
			require.NoError(r.t, b.Act(ctx, step), name)
			snapshot, err := b.Snapshot(ctx)
			require.NoError(r.t, err)
			r.output.WriteString(snapshot)
		}
		recording, page, err := b.Finish(ctx)
		require.NoError(r.t, err)
		r.output.WriteString(page.URL + page.Content)
		data, err := recording.HAR()
		require.NoError(r.t, err)
		args = append(args, filepath.Join(r.home, fmt.Sprint(name, i, ".har")))
		require.NoError(r.t, os.WriteFile(args[len(args)-1], data, 0o600))
	}
	r.run(0, "", args...)
}

func (r *realApps) learnAll() {
	client, err := vaultClient(r.home, reach.Config{})
	require.NoError(r.t, err)
	defer client.Close()
	ctx := client.Bind(r.t.Context())

	type (
		in    = map[string]string
		steps = []learned.Action
	)
	click := func(target string) learned.Action { return learned.Action{Do: "click", Target: target} }
	signedIn := func(url string, then ...learned.Action) steps {
		return append(steps{{Do: "open", Value: url}, {Do: "autofill"}, {Do: "press", Value: "Enter"}}, then...)
	}
	wiki := r.wiki + "/doku.php?id="
	r.learn(ctx, "D2", func(v in) steps {
		return signedIn(wiki+"start&do=login", learned.Action{Do: "open", Value: wiki + "staff:" + v["hide"]})
	}, in{"hide": "north"}, in{"hide": "south"})
	r.learn(ctx, "D3", func(v in) steps {
		return signedIn(wiki+"start&do=login", steps{
			{Do: "open", Value: wiki + "log:" + v["day"] + "&do=edit"}, {Do: "fill", Target: "#wiki__text", Value: v["text"]}, click("#edbtn__save"),
		}...)
	}, in{"day": "monday", "text": "Saw two herons"}, in{"day": "tuesday", "text": "Fog all day"})
	r.learn(ctx, "J1", func(v in) steps {
		return signedIn(r.files+"/tree/"+v["folder"], learned.Action{Do: "wait", Target: ".item_link"})
	}, in{"folder": "recipes"}, in{"folder": "trips"})
	r.learn(ctx, "J2", func(v in) steps {
		return signedIn(r.files+"/edit/drafts/note.txt", steps{
			click(".CodeMirror"), {Do: "press", Value: "Control+a"}, {Do: "type", Value: v["text"]}, {Do: "press", Value: "Control+s"},
		}...)
	}, in{"text": "Buy oats"}, in{"text": "Mend the gate"})
	r.learn(ctx, "J3", func(v in) steps {
		return signedIn(r.files+"/tree/drafts", steps{
			click("#new-dropdown-button"), click("#new-folder"), click(`.list_item:has(a[href$="Untitled%20Folder"]) input[type=checkbox]`),
			click(".rename-button"), {Do: "fill", Target: ".modal input", Value: v["name"]}, click(".modal .btn-primary"),
		}...)
	}, in{"name": "letters"}, in{"name": "poems"})
}

// unattended is a user's program: it reads a page of the wiki, and prints each sign-in.
func unattended(home, hide string) error {
	client, err := vaultClient(home, reach.Config{NoBrowser: true, WrapTransport: func(next http.RoundTripper) http.RoundTripper {
		return testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
			if r.Method == http.MethodPost {
				fmt.Println("signing in")
			}
			return next.RoundTrip(r)
		})
	}})
	if err != nil {
		return err
	}
	defer client.Close()
	recipe, err := os.ReadFile(filepath.Join(home, "learned", "D2", "recipe.yaml"))
	if err != nil {
		return err
	}
	res, err := learned.MustParse(recipe).Call(bowmark.WithLogin(client.Bind(context.Background()), "wiki"), learned.Request{"hide": hide})
	if err == nil {
		fmt.Println(res.Content)
	}
	return err
}

func (r *realApps) program(hide string) string {
	cmd := exec.Command(os.Args[0], r.home, hide)
	cmd.Env = []string{asProgram + "=1"}
	out, err := cmd.CombinedOutput()
	require.NoError(r.t, err, "%s", out)
	r.output.Write(out)
	return string(out)
}

func TestSignInsOnRealApplications(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	r := &realApps{t: t, script: testkit.Shared(t, "realsites"), dir: t.TempDir(), home: ownHome(t)}
	installed, err := exec.Command("bash", r.script, "install").CombinedOutput()
	require.NoError(t, err, "%s", installed)
	t.Cleanup(r.stop)
	r.start()
	r.run(0, r.password+"\n", "login", r.wiki, "--login", "wiki", "--username", r.user, "--password-stdin")
	r.run(0, r.password+"\r\n", "login", r.files, "--password-stdin")
	r.learnAll()

	r.run(0, "", "sites", "wiki", "--logout") // the trial of a new recipe has signed in
	first, second := r.program("east"), r.program("north")
	assert.Contains(t, first, "3356")
	assert.Contains(t, second, "4471")
	assert.Equal(t, 1, strings.Count(first+second, "signing in"))

	// Each task is the first to meet its site after a restart.
	restart := func() { r.stop(); r.start() }
	for round := range 2 {
		assert.Contains(t, r.call("D2", `{"hide":"east"}`).Get("content").String(), "3356")
		assert.Equal(t, `["2025.txt"]`, r.call("J1", `{"folder":"tax returns"}`).Get("rows.#.name|@ugly").Raw)
		if round == 0 {
			restart()
		}
	}
	assert.Contains(t, r.run(exitFailed, "", "call", "learned.D2", `{"hide":"west"}`), "not_found")
	restart()
	assert.True(t, r.call("D3", `{"day":"friday","text":"Rain & \"sleet\""}`).Get("verified").Bool())
	assert.Contains(t, r.run(0, "", "read", r.wiki+"/doku.php?do=export_raw&id=log:friday", "--login", "wiki"), `Rain & "sleet"`)
	assert.True(t, r.call("J2", `{"text":"Say \"hi\"\nagain"}`).Get("verified").Bool(), "by the read with which the editor opened the file")
	assert.Contains(t, r.run(0, "", "read", r.files+"/api/contents/drafts/note.txt?type=file&format=text"), `Say \"hi\"\nagain`)
	restart()
	r.call("J3", `{"name":"maps"}`)
	assert.ElementsMatch(t, []any{"letters", "poems", "maps", "note.txt"}, r.call("J1", `{"folder":"drafts"}`).Get("rows.#.name").Value())

	for _, site := range []string{"D2", "J1"} {
		r.run(0, "", "sites", site, "--logout")
		r.run(0, "", "call", "learned."+site, map[string]string{"D2": `{"hide":"east"}`, "J1": `{"folder":"empty"}`}[site], "--record",
			filepath.Join(r.home, site+"-traffic.har"))
		assert.Regexp(t, `Session +active`, r.run(0, "", "sites", site))
	}
	r.run(0, "wrong horse", "login", "wiki", "--username", r.user, "--password-stdin")
	assert.Contains(t, r.run(exitSignIn, "", "call", "learned.D2", `{"hide":"east"}`), "not tried again")
	assert.Contains(t, r.run(0, "", "sites"), "wiki (refused)")

	club.AssertHidden(t, r.password, "the output", r.output.String())
	club.AssertHiddenOnDisk(t, r.password, r.home)
}
