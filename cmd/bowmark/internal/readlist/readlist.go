// Package readlist reads a list of URLs, or a whole site, into JSON Lines, in a way that can resume.
package readlist

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/read"
)

// Parse returns the distinct URLs of a list: one a line, perhaps in the quotes
// that a spreadsheet adds. Blank lines and those that begin with # are skipped.
func Parse(list []byte) []string {
	var urls []string
	seen := map[string]bool{}
	for line := range strings.FieldsFuncSeq(string(list), func(r rune) bool { return r == '\n' || r == '\r' }) {
		url := strings.Trim(strings.TrimSpace(line), `"`)
		if url != "" && url[0] != '#' && !seen[url] {
			urls, seen[url] = append(urls, url), true
		}
	}
	return urls
}

// Resume opens the output at path to add to it, and returns the urls that have
// no line there yet. With retry, a line that tells of a failure does not count.
func Resume(path string, urls []string, retry bool) (Output, []string, error) {
	done := map[string]bool{}
	out, err := open(path, func(l line) { done[l.RequestedURL] = l.OK || !retry })
	if err != nil {
		return Output{}, nil, err
	}
	return out, slices.DeleteFunc(slices.Clone(urls), func(url string) bool { return done[url] }), nil
}

// Write reads urls and writes a line for each as it ends, then shows it to
// each. A read that ctx interrupts gets no line, so that a resumed run has it
// still to do.
func Write(ctx context.Context, w io.Writer, urls []string, opts *read.Options, each func(*read.Result)) error {
	enc := newEncoder(w)
	for r, err := range read.Stream(ctx, slices.Values(urls), opts) {
		if err != nil && (r.RequestedURL == "" || ctx.Err() != nil) {
			return err
		}
		if err := enc.Encode(r); err != nil {
			return err
		}
		each(r)
	}
	return nil
}
