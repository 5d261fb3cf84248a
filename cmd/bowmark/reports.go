package main

import (
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark/internal/server/reports"
)

func (a *app) reportsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "reports",
		Short: "Rank the misses that agents have reported",
		Long: "List what agents could not do, the most reported first. Reports that say much the\nsame count as one miss; --json has " +
			"each of them, with its run.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			dir, err := home()
			if err != nil {
				return err
			}
			misses, unreadable, err := reports.In(dir).Ranked()
			if err != nil {
				return err
			}
			if unreadable > 0 {
				a.note("warning: %d lines of the reports in %s could not be read", unreadable, dir)
			}
			if a.json {
				return a.printJSON(misses)
			}
			if len(misses) == 0 {
				a.note("There are no reports in %s.", dir)
				return nil
			}
			rows := [][]string{{"COUNT", "LAST", "MISS"}}
			for _, m := range misses {
				rows = append(rows, []string{strconv.Itoa(m.Count), m.Last.Format(time.DateOnly), clip(m.Text, 160)})
			}
			return a.printTable(rows)
		},
	}
}
