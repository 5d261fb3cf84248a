package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/learn/recipedir"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/internal/recording/vcr"
	"github.com/bowmark/bowmark/internal/server/store"
	"github.com/bowmark/bowmark/internal/server/version"
	"github.com/bowmark/bowmark/reach/fault"
)

// app is one invocation: its streams, the shared flags and what it has opened.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	terminal       bool // stderr is one
	// These are nil where there is no person to ask, or no browser to open.
	prompt func(ctx context.Context, question string) (string, error)
	browse func(url string)
	noting sync.Mutex // sites report from several goroutines

	cfg                   bowmark.Config
	replay, record, login string
	hosted, samples, json bool

	watchURL string // where the server has the agent's watch links, or ""

	storeAt     string
	db          *store.DB                   // or nil, until it is needed
	syncRecipes func(context.Context) error // nil unless the store is shared

	began   bool // the command line was accepted
	closers []func() error
	index   *recipedir.Dir // see siteIndex

	registryFlags []string
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "bowmark",
		Short: "Call websites as typed functions",
		Long: "bowmark calls websites as typed functions, and serves them to agents.\n\n" +
			"Exit codes: 0 done (or partial, with warnings on stderr), 1 failed, 2 input required,\n" +
			"3 sign-in needed, 4 outcome unknown or unverified, 64 usage.",
		Example:       "  bowmark library flights\n  bowmark flights SFO JFK 2027-03-10 --samples",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	f := root.PersistentFlags()
	f.BoolVar(&a.cfg.Reach.AllowPrivate, "allow-private", false, "allow loopback and private addresses")
	f.BoolVar(&a.cfg.Reach.NoBrowser, "no-browser", false, "never start a browser")
	f.StringVar(&a.cfg.Reach.Browser.Path, "browser", "", "the Chromium or Chrome `PROGRAM` (default: the one installed)")
	f.StringVar(&a.cfg.Reach.Browser.RemoteURL, "remote-browser", "", "the DevTools `URL` of a browser to use when none is installed")
	f.StringVar(&a.cfg.Reach.Proxy, "proxy", "", "the `URL` of a proxy (default: HTTPS_PROXY)")
	f.StringVar(&a.cfg.Reach.Contact, "contact", "", "your e-mail `ADDRESS` or URL, for sites that ask for it (default: BOWMARK_CONTACT)")
	f.StringVar(&a.replay, "replay", "", "answer from the HAR `FILE`, with no network")
	f.StringVar(&a.record, "record", "", "save the traffic to a HAR `FILE`, without cookies, tokens and keys")
	f.BoolVar(&a.samples, "samples", false, "answer the library's examples from bundled, made-up samples")
	f.BoolVar(&a.hosted, "hosted", false, "send calls to the service at BOWMARK_API_URL, with BOWMARK_API_KEY")
	f.StringVar(&a.login, "login", "", "use the saved login of this `NAME` (default: the site's only one)")
	f.StringVar(&a.storeAt, "store", "",
		"a SQLite `FILE`, or a postgres:// URL that servers share (default: BOWMARK_STORE, or a file in BOWMARK_HOME)")
	f.StringArrayVar(&a.registryFlags, "registry", nil,
		"also offer the shared recipes of this folder or HTTPS `URL`, before those of BOWMARK_REGISTRIES")
	f.BoolVar(&a.json, "json", false, "print JSON")
	root.MarkFlagsMutuallyExclusive("replay", "record", "samples")
	root.MarkFlagsMutuallyExclusive("hosted", "samples")

	root.AddCommand(
		a.callCommand(),
		a.checkCommand(),
		a.crawlCommand(),
		a.doctorCommand(),
		a.flightsCommand(),
		a.genCommand(),
		a.learnCommand(),
		a.libraryCommand(),
		a.loginCommand(),
		a.mcpCommand(),
		a.readCommand(),
		a.recordCommand(),
		a.relearnCommand(),
		a.reportsCommand(),
		a.runCommand(),
		a.runsCommand(),
		a.serveCommand(),
		a.shareCommand(),
		a.sitesCommand(),
		a.versionCommand(),
	)
	a.markBeginnings(root)
	return root
}

// markBeginnings tells cobra's own errors, which are all of usage, from those of
// a command that ran.
func (a *app) markBeginnings(cmd *cobra.Command) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			a.began = true
			if a.login != "" {
				cmd.SetContext(bowmark.WithLogin(cmd.Context(), a.login))
			}
			return run(cmd, args)
		}
	}
	for _, sub := range cmd.Commands() {
		a.markBeginnings(sub)
	}
}

// execute runs a command line and returns the exit code.
func (a *app) execute(ctx context.Context, args []string) int {
	root := a.root()
	root.SetArgs(args)
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !a.began {
		err = usageError{err}
	}
	code := a.finish(cmd, err)
	for _, closer := range slices.Backward(a.closers) {
		if err := closer(); err != nil {
			a.note("bowmark: %v", err)
			code = cmp.Or(code, exitFailed)
		}
	}
	return code
}

// onExit adds to what is done, last first, when the command has ended.
func (a *app) onExit(closer func() error) { a.closers = append(a.closers, closer) }

// client returns a new client as the shared flags describe it. It is closed at exit.
func (a *app) client() (*bowmark.Client, error) {
	cfg := a.cfg
	cfg.Reach.Contact = cmp.Or(cfg.Reach.Contact, os.Getenv("BOWMARK_CONTACT"))
	if a.hosted {
		cfg.Hosted = new(bowmark.Hosted)
	}
	if err := cmp.Or(a.useVault(&cfg), a.chooseNetwork(&cfg)); err != nil {
		return nil, err
	}
	if err := a.shareClient(&cfg); err != nil {
		return nil, err
	}
	client, err := bowmark.New(cfg)
	if err != nil {
		return nil, usageError{err}
	}
	a.onExit(client.Close)
	return client, a.addAgent(client)
}

// bind returns the command's context, bound to a new client that shows each
// site's progress on a terminal.
func (a *app) bind(cmd *cobra.Command) (context.Context, error) {
	a.showProgress()
	client, err := a.client()
	if err != nil {
		return nil, err
	}
	return callctx.Attend(client.Bind(cmd.Context()), wallBook().Attendant()), nil
}

func (a *app) chooseNetwork(cfg *bowmark.Config) error {
	switch {
	case a.samples:
		a.note("These are bundled, made-up samples: no site is asked.")
		cfg.Now, cfg.Reach.Transport, cfg.Reach.NoBrowser, cfg.Reach.NoWait = samples.Now, samples.Transport{}, true, true
		cfg.Reach.Contact = samples.Contact
	case a.replay != "":
		if a.hosted { // a recording has no key, and its replay needs none
			cfg.Hosted.Key = cmp.Or(os.Getenv("BOWMARK_API_KEY"), "bmk_key-of-a-replay")
		}
		_, err := vcr.Replay(cfg, a.replay)
		return err
	case a.record != "":
		// Found out now, not after the traffic that was to be kept.
		if info, err := os.Stat(filepath.Dir(a.record)); err != nil || !info.IsDir() {
			return usagef("--record: there is no folder %s", filepath.Dir(a.record))
		}
		recorder, err := vcr.Record(&cfg.Reach)
		if err != nil {
			return usageError{err}
		}
		a.onExit(func() error { return recorder.Save(a.record, os.Getenv("BOWMARK_API_KEY")) })
	}
	return nil
}

// library returns the functions that the command knows.
func (a *app) library() (*bowmark.Library, error) {
	index, err := a.siteIndex()
	if err != nil {
		return nil, err
	}
	return index.Library(), nil
}

// home returns the folder for the command's state. It may not exist yet.
func home() (string, error) {
	if dir := os.Getenv("BOWMARK_HOME"); dir != "" {
		return dir, nil
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fault.New(fault.Unsupported, "there is no folder to keep state in (%w); set BOWMARK_HOME", err)
	}
	return filepath.Join(dir, "bowmark"), nil
}

// readText reads a file, or standard input for "-", as UTF-8. It may have a
// byte-order mark, or be UTF-16 as PowerShell writes it.
func (a *app) readText(name string) ([]byte, error) {
	in := a.stdin
	if name != "-" {
		f, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		in = f
	}
	return io.ReadAll(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
}
