package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/reach/fault"
)

func (a *app) callCommand() *cobra.Command {
	files := new(fileFlags)
	cmd := &cobra.Command{
		Use:   "call PATH [JSON...]",
		Short: "Call one function and print its result as JSON",
		Long: "Call a function with one JSON value for each of its arguments. A plain word or URL\n" +
			"is taken as a string, and - reads a value from standard input.",
		Example:           `  bowmark call flights.search '{"from": "SFO", "to": "JFK", "depart": "2027-03-10"}'`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completePath,
		RunE: func(cmd *cobra.Command, words []string) error {
			args, err := a.jsonArguments(words[1:])
			if err != nil {
				return err
			}
			if args, err = files.attach(args); err != nil {
				return err
			}
			ctx, err := a.bind(cmd)
			if err != nil {
				return err
			}
			client, err := bowmark.ClientFrom(ctx)
			if err != nil {
				return err
			}
			defer a.feedHealth(ctx, client)()
			ctx, trace := bowmark.WithTrace(ctx)
			var result json.RawMessage
			a.withPerson(ctx, func() *bowmark.Need {
				result, err = a.call(ctx, words[0], args)
				if steps := trace.Steps(); len(steps) > 0 && steps[len(steps)-1].Err != nil {
					return needOf(steps[len(steps)-1].Err)
				}
				return nil
			})
			if result == nil {
				return err
			}
			result, undelivered := a.deliver(files, words[0], result)
			if err := a.printJSON(result); err != nil {
				return err
			}
			a.offerResume(words[0], result)
			steps := trace.Steps()
			own := steps[len(steps)-1]
			a.warn(own.Warnings)
			if own.Err != nil { // some functions return their failures as results
				err = own.Err
			}
			err = cmp.Or(err, undelivered)
			if err != nil {
				return printedError{err}
			}
			return nil
		},
	}
	files.add(cmd)
	return cmd
}

// call returns a result, an error, or both for a write that is unverified.
func (a *app) call(ctx context.Context, path string, args []json.RawMessage) (json.RawMessage, error) {
	lib, err := a.library()
	if err != nil {
		return nil, err
	}
	fn, err := lib.Lookup(path)
	if err != nil && a.hosted {
		return callHosted(ctx, path, args)
	} else if err != nil {
		return nil, err
	}
	if client, err := bowmark.ClientFrom(ctx); err == nil && fn.Info().Stateful {
		session := client.NewSession()
		a.onExit(session.Close)
		ctx = session.Bind(ctx)
	}
	result, err := fn.CallJSON(ctx, quoteDigits(fn.Info(), args)...)
	var outcome struct{ Verified *bool }
	if fn.Info().Writes && json.Unmarshal(result, &outcome) == nil && outcome.Verified != nil && !*outcome.Verified {
		err = fault.New(fault.OutcomeUnknown, "the write was sent but could not be verified; see whether it took effect before you send it again")
	}
	return result, err
}

// quoteDigits makes a string of a number, such as a postcode, in a position that takes only a string.
func quoteDigits(info bowmark.Info, args []json.RawMessage) []json.RawMessage {
	args = slices.Clone(args)
	for i, param := range schema.Params(info) {
		if i < len(args) && param.Schema != nil && param.Schema.Type == "string" && gjson.ParseBytes(args[i]).Type == gjson.Number {
			args[i], _ = json.Marshal(string(args[i])) // a string always encodes
		}
	}
	return args
}

func callHosted(ctx context.Context, path string, args []json.RawMessage) (json.RawMessage, error) {
	values := make([]any, len(args))
	for i, arg := range args {
		values[i] = arg
	}
	result, err := bowmark.CallHosted[json.RawMessage](ctx, path, values...)
	if err != nil {
		return nil, err
	}
	return *result, nil
}

func (a *app) jsonArguments(words []string) ([]json.RawMessage, error) {
	args := make([]json.RawMessage, len(words))
	for i, word := range words {
		text := []byte(word)
		if word == "-" {
			var err error
			if text, err = a.readText("-"); err != nil {
				return nil, err
			}
		}
		text = bytes.TrimSpace(text)
		switch err := json.Unmarshal(text, &args[i]); {
		case err == nil:
		case len(text) > 0 && bytes.ContainsAny(text[:1], `{["'`):
			return nil, usagef("argument %d is not JSON: %w; put it in single quotes, with double quotes inside", i+1, err)
		default:
			args[i], _ = json.Marshal(string(text)) // a string always encodes
		}
	}
	return args, nil
}

func (a *app) completePath(_ *cobra.Command, args []string, _ string) (paths []cobra.Completion, _ cobra.ShellCompDirective) {
	if lib, err := a.library(); err == nil && len(args) == 0 {
		for _, fn := range lib.Functions() {
			paths = append(paths, cobra.CompletionWithDesc(fn.Info().Path, clip(fn.Info().Summary, 70)))
		}
	}
	return paths, cobra.ShellCompDirectiveNoFileComp
}
