// Package readlist reads a list of URLs into JSON Lines, in a way that can resume.
package readlist

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/bowmark/bowmark/reach/fault"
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

// Output is a file of results that no other run can add to until it is closed.
type Output struct {
	*os.File
	lock *flock.Flock
}

// Close closes the file and releases it.
func (o Output) Close() error { return errors.Join(o.File.Close(), o.lock.Close()) }

// Resume opens the output at path to add to it, and returns the urls that have
// no line there yet. With retry, a line that tells of a failure does not count.
func Resume(path string, urls []string, retry bool) (Output, []string, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return Output{}, nil, err
	}
	out := Output{f, flock.New(path)}
	if runtime.GOOS == "windows" { // there a lock on the file would keep out our own writes
		out.lock = flock.New(path + ".lock")
	}
	var done map[string]bool
	if locked, unsupported := out.lock.TryLock(); locked || unsupported != nil {
		done, err = scan(f, retry)
	} else {
		err = fault.New(fault.BadArgument, "another run is writing to %s; wait for it to end, or give another output", path)
	}
	if err != nil {
		return Output{}, nil, errors.Join(err, out.Close())
	}
	return out, slices.DeleteFunc(slices.Clone(urls), func(url string) bool { return done[url] }), nil
}

// lineStart begins every line that [Write] writes.
const lineStart = `{"url":`

// scan returns the URLs that f has, and leaves it ready for the next line.
func scan(f *os.File, retry bool) (map[string]bool, error) {
	done, lines, size := map[string]bool{}, bufio.NewReader(f), int64(0)
	for n := 1; ; n++ {
		line, err := lines.ReadBytes('\n')
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return nil, err
		}
		var row struct {
			RequestedURL string
			OK           bool
		}
		switch text := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); {
		case len(text) == 0:
		case json.Unmarshal(text, &row) == nil && row.RequestedURL != "":
			done[row.RequestedURL] = row.OK || !retry
		case last && !json.Valid(text) && strings.HasPrefix(lineStart, string(text[:min(len(text), len(lineStart))])):
			_, err := f.Seek(size, io.SeekStart) // the line was cut short, so it goes
			return done, errors.Join(err, f.Truncate(size))
		default:
			return nil, fault.New(fault.BadArgument,
				"line %d of %s is not a page's result, so the file is left as it is; give another output",
				n, f.Name())
		}
		size += int64(len(line))
		if last {
			if len(line) == 0 {
				return done, nil
			}
			_, err := f.WriteString("\n")
			return done, err
		}
	}
}

// Write reads urls and writes a line for each as it ends, then shows it to
// each. A read that ctx interrupts gets no line, so that a resumed run has it
// still to do.
func Write(ctx context.Context, w io.Writer, urls []string, opts *read.Options, each func(*read.Result)) error {
	enc := json.NewEncoder(w) // it makes one write a line
	enc.SetEscapeHTML(false)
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
