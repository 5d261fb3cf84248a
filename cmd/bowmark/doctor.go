package main

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark/cmd/bowmark/internal/doctor"
	"github.com/bowmark/bowmark/providers"
)

func (a *app) doctorCommand() *cobra.Command {
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:   "doctor [PROVIDER...]",
		Short: "Check the browser, and each provider against its real site",
		Long: "Render a page in the browser, and send each provider's site one small query that changes\n" +
			"nothing. For a bug report, --record saves the traffic without cookies, tokens and keys.",
		Example: "  bowmark doctor\n  bowmark doctor kiwi --record kiwi.har",
		RunE: func(cmd *cobra.Command, names []string) error {
			chosen, err := doctor.Choose(providers.All(), names)
			if err != nil {
				return usageError{err}
			}
			ctx, err := a.bind(cmd)
			if err != nil {
				return err
			}
			browser := a.cfg.Reach
			browser.NoBrowser = browser.NoBrowser || a.samples || a.hosted
			report := doctor.Report{Browser: doctor.Browser(ctx, browser, timeout)}
			report.Providers, err = doctor.Providers(ctx, chosen, timeout)
			if err != nil {
				return err
			}
			if err := a.printReport(report); err != nil {
				return err
			}
			if failed := report.Failed(); failed > 0 {
				return printedError{fmt.Errorf("%d of %d providers failed; for a bug report, run `bowmark doctor NAME --record FILE`", failed,
					len(chosen))}
			}
			return nil
		},
	}
	cmd.Flags().DurationVar(&timeout, "timeout", 45*time.Second, "the time for each check")
	return cmd
}

func (a *app) printReport(report doctor.Report) error {
	if a.json {
		return a.printJSON(report)
	}
	rows := [][]string{{"CHECK", "STATUS", "RUNG", "ROWS", "TIME", "FAULT"}}
	for _, c := range append([]doctor.Check{report.Browser}, report.Providers...) {
		took := short(time.Duration(c.Ms) * time.Millisecond)
		rows = append(rows, []string{c.Name, string(c.Status), cmp.Or(c.Rung, "-"), strconv.Itoa(c.Rows), took, clip(c.Fault, 200)})
	}
	return a.printTable(rows)
}
