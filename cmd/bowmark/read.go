package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/cmd/bowmark/internal/readlist"
	"github.com/bowmark/bowmark/read"
)

type readFlags struct {
	read.Options
	from, out string
	retry     bool

	headers, actions []string
	rows             bool
	rowOptions       read.RowOptions
}

// prepare reads the headers and the actions into the options.
func (f *readFlags) prepare() error {
	f.RequestHeaders = map[string]string{}
	for _, line := range f.headers {
		name, value, ok := strings.Cut(line, ":")
		if !ok {
			return usagef(`--header wants "NAME: VALUE"`)
		}
		f.RequestHeaders[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	f.Actions = make([]read.Action, len(f.actions))
	for i, text := range f.actions {
		dec := json.NewDecoder(strings.NewReader(text))
		dec.DisallowUnknownFields()
		if err := dec.Decode(&f.Actions[i]); err != nil {
			return usagef(`--action wants JSON such as '{"click": "#more"}': %v`, err)
		}
	}
	return nil
}

func (a *app) readCommand() *cobra.Command {
	flags := new(readFlags)
	cmd := &cobra.Command{
		Use:   "read {URL | --from FILE}",
		Short: "Read a page as Markdown, or a list of pages as JSON Lines",
		Long: "Print the main content of a page. With --from, read each URL of a list and write one line\n" +
			"of JSON for each; with --out too, running it again resumes where it stopped.",
		Example: "  bowmark read https://example.com/\n  bowmark read --from urls.txt --out pages.jsonl\n" +
			"  bowmark read --rows --max-pages 5 https://example.com/teas",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case (len(args) == 1) == (flags.from != ""):
				return usagef("give either a URL or --from FILE")
			case flags.out != "" && flags.from == "", flags.retry && flags.out == "":
				return usagef("--out needs --from, and --retry needs --out")
			case flags.rows && flags.from != "", !flags.rows && (flags.rowOptions.Selector != "" || flags.rowOptions.MaxPages != 0):
				return usagef("--rows needs a URL, and --selector and --max-pages need --rows")
			}
			if err := flags.prepare(); err != nil {
				return err
			}
			ctx, err := a.bind(cmd)
			if err != nil {
				return err
			}
			if flags.from != "" {
				return a.readList(ctx, flags)
			}
			if flags.rows {
				return a.readRows(ctx, args[0], flags)
			}
			return a.readPage(ctx, args[0], &flags.Options)
		},
	}
	addPageFlags(cmd, &flags.Options)
	f := cmd.Flags()
	f.IntVar(&flags.MaxChars, "max-chars", 0, "cut longer content; -1 for no limit (default 200000)")
	f.StringArrayVar(&flags.Include, "include", nil, "a CSS `SELECTOR` of the content; it may be repeated")
	f.StringArrayVar(&flags.Exclude, "exclude", nil, "a CSS `SELECTOR` to leave out; it may be repeated")
	f.StringArrayVar(&flags.headers, "header", nil, "a request header, as `NAME: VALUE`; it may be repeated")
	f.StringArrayVar(&flags.actions, "action", nil, "a click, fill, scroll or wait in `JSON`, done before reading; it may be repeated")
	f.BoolVar(&flags.rows, "rows", false, "print the page's main list or table, one row of JSON a line")
	f.StringVar(&flags.rowOptions.Selector, "selector", "", "with --rows, a CSS `SELECTOR` of the rows or their table")
	f.IntVar(&flags.rowOptions.MaxPages, "max-pages", 0, "with --rows, how many pages to read by following the pager (default 1)")
	f.StringVar(&flags.from, "from", "", "read the URLs in `FILE`, one a line; - for standard input")
	f.StringVar(&flags.out, "out", "", "add the lines to `FILE`, skipping the URLs that it has")
	f.BoolVar(&flags.retry, "retry", false, "read the URLs that failed in --out again")
	f.IntVar(&flags.Concurrency, "concurrency", 0, "how many URLs are read at once (default 16)")
	return cmd
}

// addPageFlags adds the flags that say how any page is read.
func addPageFlags(cmd *cobra.Command, opts *read.Options) {
	f := cmd.Flags()
	f.StringVar((*string)(&opts.Format), "format", "", "markdown (the default), text, cleanHtml or html")
	f.StringVar((*string)(&opts.Strategy), "strategy", "", "auto (the default), fetch or browser")
	f.DurationVar(&opts.Timeout, "timeout", 0, "the time for each page (default 45s)")
	f.BoolVar(&opts.WholePage, "whole-page", false, "keep menus, sidebars and footers too")
	f.StringVar(&opts.Charset, "charset", "", "the charset's `NAME`, for a page that declares none or the wrong one")
}

func (a *app) readPage(ctx context.Context, url string, opts *read.Options) error {
	var page *read.Result
	var err error
	a.withPerson(ctx, func() *bowmark.Need {
		page, err = read.Page(ctx, url, opts)
		return needOf(err)
	})
	if page == nil {
		return err
	}
	defer a.warn(page.Warnings)
	switch {
	case a.json && err != nil:
		return printedError{cmp.Or(a.printJSON(page), err)}
	case a.json:
		return a.printJSON(page)
	case err != nil:
		return err
	}
	_, err = fmt.Fprintln(a.stdout, strings.TrimSuffix(printable(page.Content), "\n"))
	return err
}

func (a *app) readRows(ctx context.Context, url string, flags *readFlags) (err error) {
	opts := flags.rowOptions
	opts.LoadOptions = read.LoadOptions{
		Strategy: flags.Strategy, Timeout: flags.Timeout, RequestHeaders: flags.RequestHeaders, Actions: flags.Actions, Charset: flags.Charset,
	}
	var list *read.RowList
	a.withPerson(ctx, func() *bowmark.Need {
		list, err = read.Rows(ctx, url, &opts)
		return needOf(err)
	})
	if err != nil {
		return err
	}
	defer a.warn(list.Warnings)
	if a.json {
		return a.printJSON(list)
	}
	var lines strings.Builder
	enc := json.NewEncoder(&lines)
	enc.SetEscapeHTML(false)
	for _, row := range list.Rows {
		if err := enc.Encode(row); err != nil {
			return err
		}
	}
	_, err = fmt.Fprint(a.stdout, printable(lines.String()))
	return err
}

func (a *app) readList(ctx context.Context, flags *readFlags) error {
	list, err := a.readText(flags.from)
	if err != nil {
		return err
	}
	all := readlist.Parse(list)
	if len(all) == 0 {
		return fmt.Errorf("%s has no URLs; give one a line", flags.from)
	}
	urls, w := all, a.stdout
	if flags.out != "" {
		f, left, err := readlist.Resume(flags.out, all, flags.retry)
		if err != nil {
			return err
		}
		a.onExit(f.Close)
		urls, w = left, f
	}

	var good, failed int
	err = readlist.Write(ctx, w, urls, &flags.Options, func(r *read.Result) {
		if !r.OK {
			failed++
			a.note("warning: %s: %v", r.RequestedURL, r.Err())
			return
		}
		good++
		if a.terminal {
			a.note("%d/%d %s", good+failed, len(urls), r.RequestedURL)
		}
	})
	a.note("URLs: %d read, %d failed, %d done before, %d left.", good, failed, len(all)-len(urls), len(urls)-good-failed)
	if err == nil && good == 0 && failed > 0 {
		err = fmt.Errorf("none of the %d URLs could be read", failed)
	}
	if err != nil {
		return printedError{err}
	}
	return nil
}
