package main

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark/providers/learned"
)

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check NAME",
		Short: "Tell whether a learned read still works",
		Long: "Call learned.NAME with each of its recorded inputs, and report how the answers have drifted\n" +
			"from what was learned. It exits with 1 if they have, for a cron job or a test. A write is never run.",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeSite,
		RunE: func(cmd *cobra.Command, args []string) error {
			site, err := ownSite(args[0])
			if err != nil {
				return err
			}
			ctx, err := a.bind(cmd)
			if err != nil {
				return err
			}
			report, err := site.Check(ctx)
			if len(report) == 0 {
				return err
			}
			if err := a.printChecked(report, err); err != nil {
				return err
			}
			if err != nil {
				return printedError{err}
			}
			return nil
		},
	}
}

func (a *app) printChecked(report []learned.Checked, failure error) error {
	if a.json {
		return a.printJSON(map[string]any{"ok": failure == nil, "examples": report})
	}
	for _, c := range report {
		req, _ := json.Marshal(c.Request) // it came from a recipe
		text := fmt.Sprintf("ok     %s", req)
		if len(c.Drift) > 0 {
			text = fmt.Sprintf("drift  %s", req)
		} else if c.Rows > 0 {
			text += fmt.Sprintf(" (rows: %d)", c.Rows)
		}
		for _, drift := range c.Drift {
			text += "\n       " + drift
		}
		if _, err := fmt.Fprintln(a.stdout, printable(text)); err != nil {
			return err
		}
	}
	return nil
}
