package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/cmd/bowmark/internal/readlist"
	"github.com/bowmark/bowmark/read"
)

// progressEvery is how often progress is told to a log. A terminal is told of every page.
const progressEvery = 5 * time.Second

func (a *app) crawlCommand() *cobra.Command {
	c := new(readlist.Crawl)
	cmd := &cobra.Command{
		Use:   "crawl URL",
		Short: "Read a whole site as JSON Lines, for a search index",
		Long: "Follow a site's links and sitemaps, obeying robots.txt, and write one line of JSON for each page.\n" +
			"With --out, running it again resumes where it stopped.\n\n" +
			"A PATTERN matches the start of a URL's path and query; * stands for any characters, and a closing $ for the end.",
		Example: "  bowmark crawl https://example.com/ --include /docs/ --chunk 1500 --out monday.jsonl\n" +
			"  bowmark crawl https://example.com/ --include /docs/ --previous monday.jsonl --out tuesday.jsonl",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case c.Retry && c.Out == "":
				return usagef("--retry needs --out")
			case c.ChunkSize < 0:
				return usagef("--chunk wants a number of characters")
			}
			return a.crawl(cmd, args[0], c)
		},
	}
	f := cmd.Flags()
	f.StringArrayVar(&c.Include, "include", nil, "read only the URLs that match a `PATTERN`; it may be repeated")
	f.StringArrayVar(&c.Exclude, "exclude", nil, "leave out the URLs that match a `PATTERN`; it may be repeated")
	f.BoolVar(&c.Subdomains, "subdomains", false, "read the hosts below the start's too")
	f.BoolVar(&c.NoSitemaps, "no-sitemaps", false, "follow links only")
	f.BoolVar(&c.ObeyRobotsTags, "obey-robots-tags", false, "drop the text of pages marked noindex, and the links of those marked nofollow")
	f.IntVar(&c.MaxPages, "max-pages", 0, "the most pages; -1 for no limit (default 10000)")
	f.IntVar(&c.MaxDepth, "max-depth", 0, "the most links from the start (default: no limit)")
	f.IntVar(&c.MaxURLs, "max-urls", 0, "the most URLs kept in mind (default 1000000)")
	f.DurationVar(&c.Delay, "delay", 0, "the wait between pages (default: the Crawl-delay of robots.txt)")
	f.IntVar(&c.Page.Concurrency, "concurrency", 0, "how many pages are read at once (default 4)")
	addPageFlags(cmd, &c.Page)
	f.StringArrayVar(&c.Page.Include, "select", nil, "a CSS `SELECTOR` of each page's content; it may be repeated")
	f.StringArrayVar(&c.Page.Exclude, "remove", nil, "a CSS `SELECTOR` to leave out of each page; it may be repeated")
	f.IntVar(&c.ChunkSize, "chunk", 0, "add each page's chunks, of at most `N` characters")
	f.StringVar(&c.Out, "out", "", "add the lines to `FILE`, going on from those that it has")
	f.BoolVar(&c.Retry, "retry", false, "read the pages that failed in --out again")
	f.StringVar(&c.Since, "previous", "", "the `FILE` of an earlier crawl; a page that has not changed is copied from it")
	return cmd
}

func (a *app) crawl(cmd *cobra.Command, url string, c *readlist.Crawl) error {
	ctx, err := a.bind(cmd)
	if err != nil {
		return err
	}
	told := time.Now()
	tally, err := c.Run(ctx, a.stdout, url, func(page *read.CrawledPage, tally readlist.Tally) {
		switch {
		case page.URL == "":
			a.warn(page.Warnings)
		case !page.OK:
			a.note("warning: %s: %s", oneLine(page.RequestedURL), oneLine(page.Err().Error()))
		case a.terminal || time.Since(told) >= progressEvery:
			a.note("%d/%d %s", tally.Total(), tally.Total()+page.Waiting, oneLine(page.URL))
			told = time.Now()
		}
	})
	if tally.Total() > 0 {
		a.note("Pages: %d read, %d unchanged, %d duplicate or noindex, %d failed, %d done before.",
			tally.Read, tally.Unchanged, tally.Skipped, tally.Failed, tally.Before)
	}
	switch {
	case err == nil:
		return nil
	case bowmark.CodeOf(err) != bowmark.CodeIncomplete:
		return printedError{err}
	case tally.Read+tally.Unchanged+tally.Before == 0:
		return printedError{errors.New("no page was read")}
	}
	return nil
}
