package main

import "github.com/spf13/cobra"

func (a *app) relearnCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "relearn NAME",
		Short: "Learn a read again, after its site has changed",
		Long: "Do the recorded steps of learned.NAME again in a browser, and learn from that. The old\n" +
			"recipe stays if this fails, and is set aside if it works. A write is never done again.",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeSite,
		RunE: func(cmd *cobra.Command, args []string) error {
			old, err := ownSite(args[0])
			if err != nil {
				return err
			}
			ctx, err := a.bind(cmd)
			if err != nil {
				return err
			}
			site, err := old.Relearn(ctx)
			if err != nil {
				return err
			}
			return a.keep(ctx, site)
		},
	}
}
