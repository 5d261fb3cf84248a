package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/server/durable"
	"github.com/bowmark/bowmark/internal/server/runs"
)

// runsApp is the runs command, which is a client of a server.
type runsApp struct {
	*app
	url  string
	wait bool
}

func (a *app) runsCommand() *cobra.Command {
	r := &runsApp{app: a}
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "Start, inspect, resume and cancel a server's durable runs",
		Long:  "Work with the durable runs of a `bowmark serve`, whose key must be in BOWMARK_API_KEY.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.PersistentFlags().StringVar(&r.url, "server", "", "the server's `URL` (default: BOWMARK_API_URL, or http://127.0.0.1:8787)")
	waiting := []*cobra.Command{r.start(), r.show(), r.resume()}
	for _, sub := range waiting {
		sub.Flags().BoolVar(&r.wait, "wait", false, "wait until the run has ended or needs input")
	}
	cmd.AddCommand(append(waiting, r.cancel(), r.list(), r.usage())...)
	return cmd
}

func (r *runsApp) server() durable.Client {
	return durable.Client{URL: cmp.Or(r.url, os.Getenv("BOWMARK_API_URL"), "http://127.0.0.1:8787"), Key: os.Getenv("BOWMARK_API_KEY")}
}

func runPath(id string) string { return "/v1/runs/" + url.PathEscape(id) }

func (r *runsApp) start() *cobra.Command {
	var (
		req   runs.Request
		input string
	)
	cmd := &cobra.Command{
		Use:   "start (PATH [JSON...] | --task TEXT)",
		Short: "Start a run of a function, or of a task in plain words",
		Example: `  bowmark runs start read.page https://example.com --wait
  bowmark runs start --task "flights" --input '{"from": "SFO", "to": "JFK", "depart": "2027-03-10"}'`,
		ValidArgsFunction: r.completePath,
		RunE: func(cmd *cobra.Command, words []string) (err error) {
			if (len(words) == 0) == (req.Task == "") {
				return usagef("give either a function's path or --task")
			}
			if len(words) > 0 {
				req.Function = words[0]
				req.Args, err = r.jsonArguments(words[1:])
			}
			if err == nil && input != "" {
				req.Input, err = r.fields(input)
			}
			if err != nil {
				return err
			}
			return r.follow(cmd.Context(), http.MethodPost, "/v1/runs", req)
		},
	}
	cmd.Flags().StringVar(&req.Task, "task", "", "what to do, in plain words")
	cmd.Flags().StringVar(&input, "input", "", "with --task, the request's fields that you know, as `JSON`")
	cmd.Flags().StringVar(&req.Key, "key", "", "an idempotency key: starting again with it gets the same run")
	return cmd
}

func (r *runsApp) show() *cobra.Command {
	return &cobra.Command{
		Use: "show ID", Aliases: []string{"inspect"}, Short: "Print a run", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return r.follow(cmd.Context(), http.MethodGet, runPath(args[0]), nil)
		},
	}
}

func (r *runsApp) resume() *cobra.Command {
	return &cobra.Command{
		Use: "resume ID [JSON]", Short: "Give a run the input that it asked for", Args: cobra.RangeArgs(1, 2),
		Example: `  bowmark runs resume run_... '{"depart": "2027-03-10"}' --wait`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var body durable.Resumption
			if len(args) == 2 {
				body.Input, err = r.fields(args[1])
				if err != nil {
					return err
				}
			}
			return r.follow(cmd.Context(), http.MethodPost, runPath(args[0])+"/resume", body)
		},
	}
}

func (r *runsApp) fields(word string) (fields runs.Fields, err error) {
	values, err := r.jsonArguments([]string{word})
	if err == nil && json.Unmarshal(values[0], &fields) != nil {
		err = usagef(`want the fields as a JSON object, such as '{"name": "value"}'`)
	}
	return fields, err
}

// follow prints the run that a request answers with, and ends as the run stands.
func (r *runsApp) follow(ctx context.Context, method, path string, body any) error {
	run, err := durable.Ask[runs.Run](ctx, r.server(), method, path, nil, body)
	if err != nil {
		return err
	}
	for id := run.ID; r.wait && run.Status.Busy(); {
		wait := url.Values{"waitMs": {fmt.Sprint(durable.MaxWait.Milliseconds())}}
		if run, err = durable.Ask[runs.Run](ctx, r.server(), http.MethodGet, runPath(id), wait, nil); err != nil {
			r.note("The run is not lost; see it with `bowmark runs show %s`.", id)
			return err
		}
	}
	if err := r.printJSON(run); err != nil {
		return err
	}
	for _, w := range run.Warnings {
		r.warn([]bowmark.Warning{{Site: w.Site, Message: w.Message}})
	}
	if err := run.Err(); err != nil {
		return printedError{err}
	}
	return nil
}

func (r *runsApp) cancel() *cobra.Command {
	return &cobra.Command{
		Use: "cancel ID", Short: "Stop a run, and print the receipt of its writes", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			run, err := durable.Ask[runs.Run](cmd.Context(), r.server(), http.MethodPost, runPath(args[0])+"/cancel", nil, nil)
			if err != nil {
				return err
			}
			if run.Status != runs.Cancelled {
				r.note("The run had already ended: %s.", run.Status)
			}
			return r.printJSON(run)
		},
	}
}

func (r *runsApp) list() *cobra.Command {
	var (
		status string
		limit  int
	)
	cmd := &cobra.Command{
		Use: "list", Short: "List the newest runs", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			query := url.Values{"status": {status}, "limit": {strconv.Itoa(limit)}}
			list, err := durable.Ask[durable.List](cmd.Context(), r.server(), http.MethodGet, "/v1/runs", query, nil)
			if err != nil {
				return err
			}
			if r.json {
				return r.printJSON(list)
			}
			rows := [][]string{{"ID", "STATUS", "CREATED", "WHAT", "CODE"}}
			for _, run := range list.Runs {
				what := cmp.Or(run.Function, clip(run.Task, 50))
				rows = append(rows, []string{run.ID, string(run.Status), run.CreatedAt.Local().Format(time.DateTime), what, string(run.Code)})
			}
			return r.printTable(rows)
		},
	}
	cmd.Flags().StringVar(&status, "status", "", "only the runs of this status")
	cmd.Flags().IntVar(&limit, "limit", 50, "how many runs")
	return cmd
}

func (r *runsApp) usage() *cobra.Command {
	var since string
	cmd := &cobra.Command{
		Use: "usage", Short: "Count each function's verified successes, beside its health and latency", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			usage, err := durable.Ask[runs.Usage](cmd.Context(), r.server(), http.MethodGet, "/v1/usage", url.Values{"since": {since}}, nil)
			if err != nil {
				return err
			}
			if r.json {
				return r.printJSON(usage)
			}
			rows := [][]string{{"FUNCTION", "SUCCESSES", "HEALTH", "FAILED/CALLS", "P50", "P95"}}
			for _, f := range usage.Functions {
				rows = append(rows,
					[]string{f.Path, fmt.Sprint(f.Successes), string(f.Health), fmt.Sprint(f.Failures, "/", f.Calls), millis(f.P50Ms), millis(f.P95Ms)})
			}
			return r.printTable(rows)
		},
	}
	cmd.Flags().StringVar(&since, "since", "", "count from this `DATE` on, in UTC")
	return cmd
}

func millis(ms *int64) string {
	if ms == nil {
		return "-"
	}
	return short(time.Duration(*ms) * time.Millisecond)
}
