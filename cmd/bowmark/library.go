package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/server/catalog"
)

func (a *app) libraryCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "library [QUERY]",
		Short:   "Find functions, in plain words",
		Long:    "Describe the functions that match a query, with their types and an example.\nWith no query, list them all. No site is asked.",
		Example: "  bowmark library cheapest day to fly\n  bowmark library flights.search",
		RunE: func(cmd *cobra.Command, args []string) error {
			client, err := a.client()
			if err != nil {
				return err
			}
			query := strings.TrimSpace(strings.Join(args, " "))
			if a.hosted {
				return a.hostedLibrary(cmd.Context(), client, query)
			}
			lib, err := a.library()
			if err != nil {
				return err
			}
			a.recallHealth(cmd.Context(), client)
			index := catalog.New(lib)
			answer := index.Query(client, query)
			if query != "" {
				return a.printLibrary(answer, answer.Library.Library)
			}
			answer.Entries = index.Entries(client)
			if a.json {
				return a.printJSON(answer)
			}
			rows := [][]string{{"FUNCTION", "SUMMARY"}}
			for _, e := range answer.Entries {
				rows = append(rows, []string{e.Path, clip(e.Summary, 100)})
			}
			return a.printTable(rows)
		},
	}
}

func (a *app) hostedLibrary(ctx context.Context, client *bowmark.Client, query string) error {
	queries := []string{}
	if query != "" {
		queries = append(queries, query)
	}
	text, err := client.QueryLibrary(ctx, queries...)
	if err != nil {
		return err
	}
	return a.printLibrary(hosted.Library{Library: text, Query: query, Queries: queries}, text)
}

func (a *app) printLibrary(answer any, text string) error {
	if a.json {
		return a.printJSON(answer)
	}
	_, err := fmt.Fprintln(a.stdout, printable(strings.TrimSpace(text)))
	return err
}
