package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark/providers/learned"
)

func (a *app) shareCommand() *cobra.Command {
	var (
		opts  learned.PublishOptions
		flags learnFlags
		to    string
	)
	cmd := &cobra.Command{
		Use:   "share NAME --to FOLDER --input KEY=VALUE...",
		Short: "Publish a learned read to a registry",
		Long: "Write a scrubbed copy of learned.NAME into a registry's folder. It must be a read with no sign-in\n" +
			"and no secret, on a public host. With no cookies, the copy must answer inputs that were not\n" +
			"recorded, and find nothing for nonsense. Nothing is uploaded: commit and push the folder yourself.",
		Example:           "  bowmark share book_search --to ../recipes --input q=harbour",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeSite,
		RunE: func(cmd *cobra.Command, args []string) error {
			registry, err := a.shareTarget(to)
			if err != nil {
				return err
			}
			opts.Fresh, err = flags.inputsFor(setsOf(flags.inputs))
			if err != nil {
				return err
			}
			site, err := ownSite(args[0])
			if err != nil {
				return err
			}
			a.cfg.Reach.AllowPrivate = false // a recorder would lift the guard for the trial too
			ctx, err := a.bind(cmd)
			if err != nil {
				return err
			}
			path, err := registry.Publish(ctx, site, opts)
			if err != nil {
				return err
			}
			a.note("Read the copy before you pass it on: it holds the inputs that you gave, and some of the site's texts.")
			if a.json {
				return a.printJSON(map[string]string{"recipe": path})
			}
			_, err = fmt.Fprintln(a.stdout, path)
			return err
		},
	}
	f := cmd.Flags()
	f.StringVar(&to, "to", "", "the registry's `FOLDER` (default: the only folder among your registries)")
	f.StringArrayVar(&flags.inputs, "input", nil, "a fresh input to try, as `KEY=VALUE`; it becomes the example")
	f.StringArrayVar(&opts.NotSecret, "not-secret", nil, "the header or field `NAME` holds no secret, though it looks like one")
	f.BoolVar(&opts.Replace, "replace", false, "replace the registry's recipe of the same name")
	return cmd
}

// setsOf returns how often the first key of some KEY=VALUE pairs is given.
func setsOf(pairs []string) (n int) {
	for _, pair := range pairs {
		if key, _, _ := strings.Cut(pairs[0], "="); pair == pairs[0] || strings.HasPrefix(pair, key+"=") {
			n++
		}
	}
	return n
}

func (a *app) shareTarget(to string) (learned.Registry, error) {
	if a.offline() {
		return learned.Registry{}, usagef("a recipe must be tried on its real site, so share takes no --replay or --samples")
	}
	if to != "" {
		return learned.Registry{Location: to}, nil
	}
	if folders := slices.DeleteFunc(a.registries(), learned.Registry.Remote); len(folders) == 1 {
		return folders[0], nil
	}
	return learned.Registry{}, usagef("--to: name the folder of the registry")
}
