// Command bowmark calls the web from a shell, and serves it to agents.
//
// Each subcommand is one file, listed in app.root.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	_ "time/tzdata" // scripts name time zones that the system may lack

	"golang.org/x/term"

	"github.com/bowmark/bowmark/internal/server/sandbox"
)

func main() {
	sandbox.Main()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, terminal: isTerminal(os.Stderr), browse: browse}
	if a.terminal && isTerminal(os.Stdin) {
		a.prompt = promptHidden
	}
	os.Exit(a.execute(ctx, os.Args[1:]))
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) } //nolint:gosec // a descriptor fits
