package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/hosted"
)

// The exit codes, beside 0.
const (
	exitFailed        = 1
	exitInputRequired = 2
	exitSignIn        = 3
	exitUnknown       = 4
	exitUsage         = 64
)

// usageError is a command line that is wrong.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// printedError is the failure of a command that has printed its output, to
// which --json must add nothing.
type printedError struct{ error }

func (e printedError) Unwrap() error { return e.error }

// finish reports err and returns its exit code.
func (a *app) finish(cmd *cobra.Command, err error) int {
	if err == nil {
		return 0
	}
	a.note("bowmark: %s", strings.ReplaceAll(err.Error(), "\n", "\n  ")) // a site's text cannot pass for a line of ours
	if _, ok := errors.AsType[usageError](err); ok {
		a.note("Usage: %s\nRun '%s --help' for more.", cmd.UseLine(), cmd.CommandPath())
		return exitUsage
	}
	if _, printed := errors.AsType[printedError](err); a.json && !printed {
		_ = a.printJSON(hosted.Refusal(err)) // the error has been told already
	}
	switch bowmark.CodeOf(err) {
	case bowmark.CodeInputRequired:
		return exitInputRequired
	case bowmark.CodeNeedsUser:
		return exitSignIn
	case bowmark.CodeOutcomeUnknown:
		return exitUnknown
	}
	return exitFailed
}
