package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark/internal/learn/recipedir"
	"github.com/bowmark/bowmark/providers/learned"
)

func (a *app) recordCommand() *cobra.Command {
	flags, out := new(learnFlags), ""
	cmd := &cobra.Command{
		Use:   "record URL (--name NAME | --out FILE)",
		Short: "Record yourself doing a task in a browser",
		Long: "Open a browser window at URL. Do the task, then close the window or press Enter here.\n" +
			"With --name the recording is kept, and the second one makes learned.NAME. With --out it is\n" +
			"only written as a HAR, for 'bowmark learn'. It holds your cookies, and no typed password.",
		Example: "  bowmark record https://wiki.example.com --name wiki_search --input q=marsh\n" +
			"  bowmark record https://wiki.example.com --name wiki_search --input q=river",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			inputs, err := flags.inputsFor(1)
			if err != nil {
				return err
			}
			if out != "" {
				return a.recordToFile(cmd, args[0], inputs[0], out)
			}
			opts, err := flags.options()
			if err != nil {
				return err
			}
			return a.recordTask(cmd, args[0], inputs[0], opts)
		},
	}
	flags.add(cmd)
	cmd.Flags().StringArrayVar(&flags.inputs, "input", nil, "what you will type, as `KEY=VALUE` (default: inferred from what differs)")
	cmd.Flags().StringVarP(&out, "out", "o", "", "write the recording to a HAR `FILE`, and learn nothing")
	cmd.MarkFlagsOneRequired("name", "out")
	cmd.MarkFlagsMutuallyExclusive("name", "out")
	return cmd
}

func (a *app) recordToFile(cmd *cobra.Command, url string, inputs map[string]string, out string) error {
	// Found out now, not after the person's work.
	if _, err := os.Lstat(out); err == nil {
		return usagef("--out: %s exists; remove it, or name another file", out)
	}
	if info, err := os.Stat(filepath.Dir(out)); err != nil || !info.IsDir() {
		return usagef("--out: there is no folder %s", filepath.Dir(out))
	}
	_, recording, err := a.watchPerson(cmd, url, inputs)
	if err != nil {
		return err
	}
	if err := recording.WriteFile(out); err != nil {
		return err
	}
	if a.json {
		return a.printJSON(map[string]string{"recording": out})
	}
	_, err = fmt.Fprintln(a.stdout, out)
	return err
}

func (a *app) recordTask(cmd *cobra.Command, url string, inputs map[string]string, opts learned.Options) error {
	host, err := recipedir.HostOf(url)
	if err != nil {
		return usageError{err}
	}
	index, err := a.siteIndex()
	if err != nil {
		return err
	}
	if err := index.CheckTask(opts.Name, host); err != nil {
		return err
	}
	ctx, recording, err := a.watchPerson(cmd, url, inputs)
	if err != nil {
		return err
	}
	progress, err := index.AddRecording(ctx, opts, recording)
	if progress != nil {
		a.note("Recording %d of %s is %s", progress.Recordings, opts.Name, progress.Recording)
	}
	switch {
	case err != nil:
		return err
	case progress.Learned != nil:
		return a.printKept(progress.Learned, progress)
	case a.json:
		return a.printJSON(progress)
	}
	_, err = fmt.Fprintf(a.stdout, "Record it once more, with other inputs, to learn it as learned.%s.\n", opts.Name)
	return err
}

// watchPerson records a window until it is closed or Enter is pressed. An
// interrupt drops the recording. It also returns the context that it bound.
func (a *app) watchPerson(cmd *cobra.Command, url string, inputs map[string]string) (context.Context, *learned.Recording, error) {
	a.cfg.Reach.Browser.AllowHeadful = true
	ctx, err := a.bind(cmd)
	if err != nil {
		return nil, nil, err
	}
	browser, err := learned.Open(ctx, url, &learned.BrowserOptions{Inputs: inputs, Visible: true})
	if err != nil {
		return nil, nil, err
	}
	defer browser.Close()
	a.note("Recording. Do the task in the window, then close it or press Enter here. Ctrl+C keeps nothing.")
	waiting, done := context.WithCancel(ctx)
	defer done()
	go func() {
		if _, err := bufio.NewReader(a.stdin).ReadString('\n'); err == nil { // with no input, only the window ends it
			done()
		}
	}()
	if err := browser.Wait(waiting); ctx.Err() != nil {
		return nil, nil, cmp.Or(err, ctx.Err())
	}
	recording, _, err := browser.Finish(ctx)
	return ctx, recording, err
}
