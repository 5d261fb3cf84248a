// Package pdftext takes the text out of a PDF, in the order in which it is drawn.
package pdftext

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/ledongthuc/pdf"

	"github.com/bowmark/bowmark/reach/fault"
)

const (
	// maxDepth bounds trees of pages and of forms, which may have cycles.
	maxDepth = 32
	// maxText bounds what a small file of compressed streams can grow to.
	maxText = 64 << 20
)

// File is a PDF's text. A page is "" where none could be read.
type File struct {
	Title, Author, Date string
	Pages               []string
	// Damaged numbers the pages that could not be read to their end.
	Damaged []int
}

// Read reads the PDF in data. It returns when ctx ends, even if a damaged file
// has sent the PDF library into a loop.
func Read(ctx context.Context, data []byte) (File, error) {
	var file File
	done := make(chan error, 1)
	go func() {
		var err error
		file, err = read(ctx, data)
		done <- err
	}()
	select {
	case err := <-done:
		return file, err
	case <-ctx.Done():
		return File{}, fault.From(ctx.Err())
	}
}

// read expects panics, which is how the PDF library reports a damaged file.
// One costs the rest of a page, or is an error.
func read(ctx context.Context, data []byte) (file File, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fault.New(fault.Unsupported, "the PDF is damaged (%v); fetch it again or repair it", cause)
		}
		if ctx.Err() != nil {
			err = fault.From(ctx.Err())
		}
	}()
	data = data[max(0, bytes.Index(data, []byte("%PDF-"))):]
	if rest, ok := bytes.CutPrefix(data, []byte("%PDF-2.0")); ok { // the library knows only 1.x, whose syntax is the same
		data = append([]byte("%PDF-1.7"), rest...)
	}
	r, err := pdf.NewReader(source{ctx, bytes.NewReader(data)}, int64(len(data)))
	if errors.Is(err, pdf.ErrInvalidPassword) {
		return file, fault.New(fault.Unsupported, "the PDF needs a password; decrypt it first")
	} else if err != nil {
		return file, fault.New(fault.Unsupported, "the PDF cannot be read (%w); fetch it again or repair it", err)
	}
	info := r.Trailer().Key("Info")
	file.Title, file.Author = strings.TrimSpace(info.Key("Title").Text()), strings.TrimSpace(info.Key("Author").Text())
	if stamp := strings.TrimPrefix(info.Key("CreationDate").Text(), "D:"); len(stamp) >= 8 {
		if day, err := time.Parse("20060102", stamp[:8]); err == nil {
			file.Date = day.Format(time.DateOnly)
		}
	}
	w := writer{ctx: ctx, steps: len(data)}
	w.pages(r.Trailer().Key("Root").Key("Pages"), pdf.Value{}, 0)
	if w.size > maxText {
		return file, fault.New(fault.TooLarge, "the PDF holds more than %d MB of text; split it first", maxText>>20)
	}
	file.Pages, file.Damaged = w.done, w.damaged
	return file, nil
}

// source fails once its context ends, which stops the library wherever it is.
type source struct {
	ctx  context.Context
	data io.ReaderAt
}

func (s source) ReadAt(p []byte, off int64) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.data.ReadAt(p, off)
}

func (w *writer) pages(node, resources pdf.Value, depth int) {
	if w.steps--; w.steps < 0 || depth > maxDepth {
		panic("its pages form a cycle")
	}
	if own := node.Key("Resources"); !own.IsNull() {
		resources = own
	}
	kids := node.Key("Kids")
	if kids.IsNull() {
		w.done = append(w.done, w.page(node.Key("Contents"), resources))
	}
	for i := 0; i < kids.Len() && w.size <= maxText; i++ {
		w.pages(kids.Index(i), resources, depth+1)
	}
}

func (w *writer) page(contents, resources pdf.Value) string {
	w.text, w.state = nil, state{ctm: identity}
	func() {
		defer func() {
			if recover() != nil {
				w.damaged = append(w.damaged, len(w.done)+1)
			}
		}()
		w.draw(contents, resources, 0)
	}()
	text := strings.TrimSpace(ligatures.Replace(strings.ToValidUTF8(string(w.text), "\uFFFD")))
	// A font with no map to Unicode gives noise, which is not text.
	if 10*(strings.Count(text, "\uFFFD")+strings.Count(text, "\x00")) > len(text) {
		return ""
	}
	return strings.ReplaceAll(text, "\x00", "")
}

var ligatures = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl")
