package readlist

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"slices"

	"github.com/bowmark/bowmark/reach/fault"
	"github.com/bowmark/bowmark/read"
)

// Crawl is a crawl into JSON Lines.
type Crawl struct {
	read.CrawlOptions
	// Out, if set, is the file to add to. The crawl goes on from the lines that it has, but for failures if Retry is set.
	Out   string
	Retry bool
	// Since, if set, is the file of an earlier crawl, whose pages are fetched only if they have changed.
	Since string
	// ChunkSize, if set, adds each page's chunks to its line.
	ChunkSize int
}

// Tally counts the pages of a crawl by their outcome. Before are those that Out had already.
type Tally struct{ Read, Unchanged, Skipped, Failed, Before int }

// Total is the number of all pages.
func (t Tally) Total() int { return t.Read + t.Unchanged + t.Skipped + t.Failed + t.Before }

func (t *Tally) count(page *read.CrawledPage) {
	switch {
	case !page.OK:
		t.Failed++
	case page.Content == "":
		t.Skipped++
	case page.Unchanged:
		t.Unchanged++
	default:
		t.Read++
	}
}

// Run crawls the site at url, and writes a line for each page to Out, or else to w. It shows each every page after its
// line, and last the one that says why the crawl is not whole, which gets no line and whose error is returned.
func (c Crawl) Run(ctx context.Context, w io.Writer, url string, each func(*read.CrawledPage, Tally)) (tally Tally, err error) {
	if c.Since != "" {
		f, err := os.Open(c.Since)
		if err != nil {
			return tally, err
		}
		defer f.Close()
		if err := c.compareWith(f); err != nil {
			return tally, err
		}
	}
	if c.Out != "" {
		out, err := c.resume(&tally)
		if err != nil {
			return tally, err
		}
		defer out.Close() // each write has told of its own failure
		w = out
	}

	enc := newEncoder(w)
	for page, err := range read.Crawl(ctx, url, &c.CrawlOptions) {
		if page.URL == "" {
			each(page, tally)
			return tally, err
		}
		row := struct {
			*read.CrawledPage
			Chunks []read.Chunk `json:"chunks,omitempty"`
		}{CrawledPage: page}
		if c.ChunkSize > 0 && page.OK {
			row.Chunks = page.Chunks(c.ChunkSize)
		}
		if err := enc.Encode(row); err != nil {
			return tally, err
		}
		tally.count(page)
		each(page, tally)
	}
	return tally, nil
}

// compareWith sets Previous. Only the places of the file's lines are kept in memory.
func (c *Crawl) compareWith(f *os.File) error {
	since, _ := f.Stat()
	if out, err := os.Stat(c.Out); err == nil && os.SameFile(since, out) {
		return fault.New(fault.BadArgument, "%s is both the earlier crawl and the output; write to a new file", c.Out)
	}
	lines := map[string]line{}
	_, _, err := scan(f, func(l line) {
		if l.OK {
			lines[l.RequestedURL], lines[l.URL] = l, l
		}
	})
	c.Previous = func(url string) *read.CrawledPage {
		if l, ok := lines[url]; ok {
			return pageAt(f, l)
		}
		return nil
	}
	return err
}

// resume opens Out and sets Done.
func (c *Crawl) resume(tally *Tally) (Output, error) {
	var lines []line
	out, err := open(c.Out, func(l line) { lines = append(lines, l) })
	if err != nil {
		return out, err
	}
	if slices.ContainsFunc(lines, func(l line) bool { return l.Depth == nil }) {
		_ = out.Close() // no page was written
		return out, fault.New(fault.BadArgument, "%s has pages that are not of a crawl; give another output", c.Out)
	}
	// A URL's last line is the one that counts.
	latest := map[string]int64{}
	for _, l := range lines {
		latest[l.RequestedURL] = l.at
	}
	lines = slices.DeleteFunc(lines, func(l line) bool { return latest[l.RequestedURL] != l.at || c.Retry && !l.OK })
	tally.Before = len(lines)
	c.Done = func(yield func(*read.CrawledPage) bool) {
		for _, l := range lines {
			if page := pageAt(out.File, l); page != nil && !yield(page) {
				return
			}
		}
	}
	return out, nil
}

// pageAt returns nil if the line is no longer a crawl's page. That page is then fetched.
func pageAt(f *os.File, l line) *read.CrawledPage {
	page := new(read.CrawledPage)
	if l.Depth == nil || json.NewDecoder(io.NewSectionReader(f, l.at, l.size)).Decode(page) != nil {
		return nil
	}
	return page
}
