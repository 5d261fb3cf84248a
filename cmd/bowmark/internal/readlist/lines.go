package readlist

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/gofrs/flock"

	"github.com/bowmark/bowmark/reach/fault"
)

// Output is a file of results that no other run can add to until it is closed.
type Output struct {
	*os.File
	lock *flock.Flock
}

// Close closes the file and releases it.
func (o Output) Close() error { return errors.Join(o.File.Close(), o.lock.Close()) }

// line is what tells the lines of a file apart, and where one's JSON is.
type line struct {
	URL, RequestedURL string
	OK                bool
	Depth             *int // only a crawl's lines have it
	at, size          int64
}

// open opens the output at path, shows each its lines, and leaves it ready for the next.
func open(path string, each func(line)) (Output, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return Output{}, err
	}
	out := Output{f, flock.New(path)}
	if runtime.GOOS == "windows" { // there a lock on the file would keep out our own writes
		out.lock = flock.New(path + ".lock")
	}
	if locked, unsupported := out.lock.TryLock(); locked || unsupported != nil {
		err = mend(f, each)
	} else {
		err = fault.New(fault.BadArgument, "another run is writing to %s; wait for it to end, or give another output", path)
	}
	if err != nil {
		return Output{}, errors.Join(err, out.Close())
	}
	return out, nil
}

// mend scans f, drops a line that was cut short, and ends one that lacks only its end.
func mend(f *os.File, each func(line)) error {
	size, unended, err := scan(f, each)
	if err != nil {
		return err
	}
	_, err = f.Seek(size, io.SeekStart)
	if err = errors.Join(err, f.Truncate(size)); err == nil && unended {
		_, err = f.WriteString("\n")
	}
	return err
}

// lineStart begins every line that this package writes.
const lineStart = `{"url":`

// scan shows each the lines of f. size is that of f without a last line that was cut short, and unended reports a
// whole last line with no line break.
func scan(f *os.File, each func(line)) (size int64, unended bool, err error) {
	lines := bufio.NewReader(f)
	for n := 1; ; n++ {
		raw, err := lines.ReadBytes('\n')
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return 0, false, err
		}
		unmarked := bytes.TrimPrefix(raw, []byte("\uFEFF"))
		l := line{at: size + int64(len(raw)-len(unmarked)), size: int64(len(unmarked))}
		switch text := bytes.TrimSpace(unmarked); {
		case len(text) == 0:
		case json.Unmarshal(text, &l) == nil && l.RequestedURL != "":
			each(l)
		case last && !json.Valid(text) && strings.HasPrefix(lineStart, string(text[:min(len(text), len(lineStart))])):
			return size, false, nil
		default:
			return 0, false, fault.New(fault.BadArgument,
				"line %d of %s is not a page's result, so the file is left as it is; give another file", n, f.Name())
		}
		size += int64(len(raw))
		if last {
			return size, len(raw) > 0, nil
		}
	}
}

// newEncoder returns an encoder that makes one write a line.
func newEncoder(w io.Writer) *json.Encoder {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc
}
