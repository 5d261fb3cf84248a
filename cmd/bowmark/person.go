package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/term"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/handoff"
	"github.com/bowmark/bowmark/reach/fault"
	"github.com/bowmark/bowmark/reach/vault"
)

// useVault gives cfg the command's logins. A replay gets none, so that what it
// makes of a sign-in cannot replace a real session.
func (a *app) useVault(cfg *bowmark.Config) (err error) {
	if a.prompt != nil {
		cfg.SignInCode = func(ctx context.Context, login string) (string, error) {
			return a.prompt(ctx, "The code that was sent for "+login+": ")
		}
	}
	if dir, noHome := home(); noHome == nil && a.replay == "" && !a.samples {
		cfg.Secrets, err = vault.Open(filepath.Join(dir, "vault"), nil)
	}
	return err
}

// maxHandoffs bounds how often one command asks for a person.
const maxHandoffs = 3

// withPerson calls do. At a terminal, it has a person meet the need that do
// returns, and calls it again.
func (a *app) withPerson(ctx context.Context, do func() *bowmark.Need) {
	for range maxHandoffs {
		need := do()
		client, err := bowmark.ClientFrom(ctx)
		if need == nil || !a.terminal || err != nil || client.Secrets() == nil {
			return
		}
		if err := a.askPerson(ctx, client, handoff.Request{Need: *need}); err != nil {
			a.note("%s", fault.From(err).Message) // do's own error sets the exit code
			return
		}
	}
	_ = do() // its own error sets the exit code
}

func needOf(err error) *bowmark.Need {
	if need, ok := errors.AsType[*bowmark.Need](err); ok && bowmark.CodeOf(err) == bowmark.CodeNeedsUser {
		return need
	}
	return nil
}

// askPerson opens the page for req, and waits until the person is done there.
func (a *app) askPerson(ctx context.Context, client *bowmark.Client, req handoff.Request) error {
	handoffs := handoff.New(0)
	defer handoffs.Close()
	link, err := handoffs.Open(client, req, "")
	if err != nil {
		return err
	}
	a.note("%s needs you. Open this link; it works once:\n  %s\nWaiting (Ctrl-C gives up)...", req.Origins[0], link.URL)
	if a.terminal && a.browse != nil {
		a.browse(link.URL)
	}
	if state := handoffs.Wait(ctx, client, link.Ref); state != handoff.Done {
		return fault.New(fault.NeedsUser, "the sign-in was not finished (%s)", state)
	}
	return nil
}

// browse opens url in the user's browser, if it can. The link has been printed.
func browse(url string) {
	words := strings.Fields(os.Getenv("BROWSER"))
	switch {
	case len(words) > 0:
	case runtime.GOOS == "darwin":
		words = []string{"open"}
	case runtime.GOOS == "windows":
		words = []string{"rundll32", "url.dll,FileProtocolHandler"}
	case os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != "":
		words = []string{"xdg-open"}
	default:
		return
	}
	cmd := exec.Command(words[0], append(words[1:], url)...) //nolint:gosec,noctx // the user's own browser, which outlives us
	go func() { _ = cmd.Run() }()
}

// promptHidden reads a line from the terminal without showing it.
func promptHidden(ctx context.Context, question string) (string, error) {
	fd := int(os.Stdin.Fd()) //nolint:gosec // a descriptor fits
	before, err := term.GetState(fd)
	if err != nil {
		return "", err
	}
	fmt.Fprint(os.Stderr, question)
	defer fmt.Fprintln(os.Stderr)
	var line []byte
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = term.ReadPassword(fd)
		done <- err
	}()
	select {
	case err := <-done:
		return string(line), err
	case <-ctx.Done():
		return "", errors.Join(ctx.Err(), term.Restore(fd, before))
	}
}
