package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark/internal/learn/codegen"
)

func (a *app) genCommand() *cobra.Command {
	var out, pkg string
	cmd := &cobra.Command{
		Use:   "gen NAME",
		Short: "Write a learned function as a Go package",
		Long: "Write learned.NAME as a Go package, with request and result structs and the recipe embedded.\n" +
			"Run it in your module, and again after the site has been learned anew.",
		Example:           "  bowmark gen wiki_search --out internal/wikisearch",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeSite,
		RunE: func(_ *cobra.Command, args []string) error {
			site, err := ownSite(args[0])
			if err != nil {
				return err
			}
			out = cmp.Or(out, pkg, codegen.PackageName(site.Name()))
			dir, err := filepath.Abs(out)
			if err != nil {
				return err
			}
			pkg = cmp.Or(pkg, codegen.PackageName(filepath.Base(dir)))
			files, err := codegen.Write(out, pkg, site)
			if err != nil {
				return err
			}
			if a.json {
				return a.printJSON(map[string]any{"package": pkg, "files": files})
			}
			_, err = fmt.Fprintln(a.stdout, strings.Join(files, "\n"))
			return err
		},
	}
	cmd.Flags().StringVarP(&out, "out", "o", "", "the package's `FOLDER` (default: its name)")
	cmd.Flags().StringVar(&pkg, "package", "", "the package's `NAME` (default: made from the folder's, or else from the function's)")
	return cmd
}
