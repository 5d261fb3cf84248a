package main

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/hosted"
)

func (a *app) runCommand() *cobra.Command {
	flags := new(serverFlags)
	cmd := &cobra.Command{
		Use:     "run FILE|-",
		Short:   "Run a script and print its envelope as JSON",
		Long:    "Run a script: the body of an async JavaScript function, with the globals bowmark and log.",
		Example: `  echo 'return await bowmark.flights.search({from: "SFO", to: "JFK", depart: "2027-03-10"})' | bowmark run -`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			script, err := a.readText(args[0])
			if err != nil {
				return err
			}
			if strings.TrimSpace(string(script)) == "" {
				return usagef("the script is empty")
			}
			a.showProgress()
			if a.hosted {
				return a.runHosted(cmd.Context(), string(script))
			}
			flags.Spare, flags.NoHandoff = -1, true
			srv, err := a.server(flags)
			if err != nil {
				return err
			}
			defer a.feedHealth(cmd.Context(), srv.Client())()
			var run *hosted.Run
			a.withPerson(srv.Client().Bind(cmd.Context()), func() *bowmark.Need {
				if run, err = srv.Run(cmd.Context(), string(script)); err != nil {
					return nil
				}
				return srv.Waiting(run)
			})
			if err != nil {
				return err
			}
			return a.printRun(run, run)
		},
	}
	flags.addLimits(cmd)
	return cmd
}

func (a *app) runHosted(ctx context.Context, script string) error {
	client, err := a.client()
	if err != nil {
		return err
	}
	answer, err := client.Run(ctx, script)
	if answer == nil {
		return err
	}
	run := new(hosted.Run)
	_ = json.Unmarshal(answer.Envelope, run) // it has been read once; a field of a new type is left out
	return a.printRun(answer.Envelope, run)
}

// printRun prints envelope, and returns the error that sets the exit code.
func (a *app) printRun(envelope any, run *hosted.Run) error {
	if err := a.printJSON(envelope); err != nil {
		return err
	}
	e := run.Err()
	if in := run.Incomplete; in != nil {
		if e == nil {
			a.note("warning: %s", oneLine(in.Summary))
		}
		for _, f := range in.Failures {
			// These count even if the script caught them.
			if f.Code == bowmark.CodeOutcomeUnknown || (f.Code == bowmark.CodeNeedsUser && in.AllFailed && e == nil) {
				e = f.Err()
			}
		}
	}
	if e != nil {
		return printedError{e}
	}
	return nil
}
