package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/recipedir"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/providers/learned"
)

// learnFlags are what a user can say of a task.
type learnFlags struct {
	learned.Options
	fix         learned.Edits
	inputs      []string
	read, write bool
}

func (l *learnFlags) add(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringVar(&l.Name, "name", "", "the function is learned.`NAME`")
	f.StringVar(&l.Summary, "summary", "", "what the task does, in a sentence of `TEXT` by which the library finds it")
	f.BoolVar(&l.read, "read", false, "the task only reads, even if it posts")
	f.BoolVar(&l.write, "write", false, "the task changes something, even if it looks like a read")
	f.BoolVar(&l.Offline, "offline", false, "do not try the new recipe on the site")
	f.StringVar(&l.Outcome, "outcome", "", "the `REQUEST` whose answer is the result: part of its URL, and perhaps its method")
	f.StringVar(&l.Rows, "rows", "", "where the rows are in that answer: a CSS `SELECTOR`, or a JSON path")
	f.StringToStringVar(&l.fix.Rename, "rename", nil, "rename a field of the result, as `OLD=NEW`")
	f.StringSliceVar(&l.fix.Drop, "drop", nil, "leave the `FIELD` out of the result")
	f.StringSliceVar(&l.fix.DropHeaders, "drop-header", nil, "do not send the recorded header `NAME`")
	cmd.MarkFlagsMutuallyExclusive("read", "write")
}

func (l *learnFlags) options() (learned.Options, error) {
	opts := l.Options
	opts.Edits = &l.fix
	if l.read || l.write {
		opts.Writes = &l.write
	}
	opts.Name = siteName(opts.Name)
	if recipe.CheckName(opts.Name) != nil {
		return opts, usagef(`--name: want up to 64 letters, digits, "_" and "-", such as wiki_search; got %q`, opts.Name)
	}
	return opts, nil
}

// inputsFor deals the values of each --input out to n recordings, in order.
func (l *learnFlags) inputsFor(n int) ([]map[string]string, error) {
	values := map[string][]string{}
	for _, pair := range l.inputs {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, usagef("--input: want KEY=VALUE, got %q", pair)
		}
		if err := recipe.CheckInputName(key); err != nil {
			return nil, usageError{err}
		}
		values[key] = append(values[key], value)
	}
	inputs := make([]map[string]string, n)
	for i := range inputs {
		inputs[i] = map[string]string{}
		for key, given := range values {
			if len(given) != n {
				return nil, usagef("--input %s: want one value for each recording, in their order: %d, not %d", key, n, len(given))
			}
			inputs[i][key] = given[i]
		}
	}
	return inputs, nil
}

func (a *app) learnCommand() *cobra.Command {
	flags := new(learnFlags)
	var auto string
	cmd := &cobra.Command{
		Use:   "learn {A.har B.har [MORE.har...] | --auto URL} --name NAME",
		Short: "Turn recordings of a task, or a site's search, into a function",
		Long: "Compile two or more recordings of one task, made with different inputs, into learned.NAME.\n" +
			"Without --input, the inputs are inferred from what differs. With no files, it takes the\n" +
			"recordings that 'bowmark record' has kept for NAME. A recipe that is replaced is set aside.\n" +
			"It prints what it understood; if that is wrong, run it again with the flags that correct it.\n\n" +
			"With --auto it needs no recording: it finds the search of the page at URL, tries it with the\n" +
			"site's own words, or first with those of --input q=WORD, and keeps it only if it passes its checks.",
		Example: "  bowmark learn --auto https://wiki.example.com --name wiki_search\n" +
			"  bowmark learn marsh.har river.har --name wiki_search --input q=marsh --input q=river\n" +
			`  bowmark call learned.wiki_search '{"q": "cliff"}'`,
		RunE: func(cmd *cobra.Command, files []string) error {
			opts, err := flags.options()
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("auto") {
				return a.learnSearch(cmd, auto, files, opts, flags.inputs)
			}
			recordings, err := readRecordings(opts.Name, files)
			if err != nil {
				return err
			}
			inputs, err := flags.inputsFor(len(recordings))
			if err != nil {
				return err
			}
			for i, r := range recordings {
				r.Inputs = inputs[i]
			}
			ctx, err := a.bind(cmd)
			if err != nil {
				return err
			}
			site, err := learned.Learn(ctx, opts, recordings...)
			if err != nil {
				return err
			}
			return a.keep(ctx, site)
		},
	}
	flags.add(cmd)
	cmd.Flags().StringArrayVar(&flags.inputs, "input", nil,
		"what was typed, as `KEY=VALUE`: once for each recording, in their order; a list as JSON, a checkbox as true or false")
	cmd.Flags().StringVar(&auto, "auto", "", "learn the search of the page at `URL`, with no recording; its input is q")
	cmd.MarkFlagsMutuallyExclusive("auto", "write")
	cmd.MarkFlagsMutuallyExclusive("auto", "offline")
	_ = cmd.MarkFlagRequired("name") // it exists
	return cmd
}

// learnSearch is learn with --auto.
func (a *app) learnSearch(cmd *cobra.Command, address string, files []string, opts learned.Options, inputs []string) error {
	if len(files) > 0 {
		return usagef("--auto takes no recordings, and got %s", files[0])
	}
	search := learned.SearchOptions{Name: opts.Name, Summary: opts.Summary, Outcome: opts.Outcome, Rows: opts.Rows, Edits: opts.Edits}
	for _, pair := range inputs {
		word, ok := strings.CutPrefix(pair, "q=")
		if !ok {
			return usagef("--input: with --auto, want q=WORD, a word that the site has; got %q", pair)
		}
		search.Words = append(search.Words, word)
	}
	ctx, err := a.bind(cmd)
	if err != nil {
		return err
	}
	site, err := learned.LearnSearch(ctx, address, search)
	if err != nil {
		return err
	}
	return a.keep(ctx, site)
}

// readRecordings reads the files or, with none, the recordings that are kept for name.
func readRecordings(name string, files []string) (all []*learned.Recording, err error) {
	for _, file := range files {
		r, err := learned.ReadRecording(file)
		if err != nil {
			return nil, err
		}
		all = append(all, r)
	}
	if len(files) == 0 {
		folder, err := ownFolder()
		if err != nil {
			return nil, err
		}
		if all, err = folder.Recordings(name); err != nil {
			return nil, err
		}
	}
	if len(all) < 2 {
		return nil, usagef("want two or more recordings of the task, made with different inputs; got %d", len(all))
	}
	return all, nil
}

// keep stores a site, and tells how to call it.
func (a *app) keep(ctx context.Context, site *learned.Site) error {
	index, err := a.siteIndex()
	if err != nil {
		return err
	}
	kept, err := index.Keep(ctx, site)
	if err != nil {
		return err
	}
	return a.printKept(kept, kept)
}

// printKept tells of a stored site. With --json, it prints asJSON.
func (a *app) printKept(kept *recipedir.Kept, asJSON any) error {
	for _, note := range kept.Notes {
		a.note("warning: %s", oneLine(note))
	}
	if kept.Previous != "" {
		a.note("The recipe that had this name is now %s", kept.Previous)
	}
	if a.json {
		return a.printJSON(asJSON)
	}
	kind := "a read"
	if kept.Writes {
		kind = "a write (if it changes nothing, learn it again with --read)"
	}
	example := kept.Example
	if example == nil {
		example = json.RawMessage("{...}")
	}
	_, err := fmt.Fprint(a.stdout, printable(fmt.Sprintf("Learned %s on %s: %s\n%sRecipe:   %s\nCall:     bowmark call %[1]s %[6]s\n",
		kept.Function, kept.Site, kind, overviewText(kept), kept.Recipe, quoteJSON(example))))
	return err
}

// lineWidth is where a line of an overview is cut.
const lineWidth = 200

// overviewText lists what was understood, but for the notes, which are told as warnings.
func overviewText(kept *recipedir.Kept) string {
	var b strings.Builder
	line := func(label, text string) {
		if text != "" {
			fmt.Fprintf(&b, "%-10s%s\n", label+":", oneLine(text))
		}
	}
	o := kept.Understood
	for _, in := range o.Inputs {
		text := in.Name + " (" + in.Type + ")"
		if len(in.Options) > 0 {
			text += ", one of " + strings.Join(in.Options, ", ")
		} else if len(in.Examples) > 0 {
			text += ", such as " + in.Examples[0]
		}
		line("Input", response.Clip(text, lineWidth))
	}
	line("Found", o.Evidence)
	line("Sign-in", o.SignIn)
	line("Outcome", o.Outcome)
	line("Result", response.Clip(o.Result, lineWidth))
	for _, row := range o.Rows {
		line("Row", response.Clip(response.Encode(row), lineWidth))
	}
	line("Verified", o.Verification)
	for _, doubt := range o.Doubts {
		if !slices.Contains(kept.Notes, doubt) {
			line("Doubt", doubt)
		}
	}
	return b.String()
}

// quoteJSON makes JSON one word of a shell.
func quoteJSON(text []byte) string {
	return "'" + strings.ReplaceAll(string(text), "'", `\u0027`) + "'"
}
