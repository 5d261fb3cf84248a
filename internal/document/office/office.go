// Package office turns Word, Excel and PowerPoint files (docx, xlsx and pptx) into plain HTML: headings, paragraphs, lists,
// tables and links. Each part of a file is read as a stream, and time and memory are bounded by the file's size.
package office

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/reach/fault"
)

// Kind is the format of a file.
type Kind string

// The formats that can be read.
const (
	Word       Kind = "docx"
	Excel      Kind = "xlsx"
	PowerPoint Kind = "pptx"
)

// ErrNotOffice is the error for data of another kind.
var ErrNotOffice = errors.New("it is not an Office file")

// File is what was read.
type File struct {
	Kind                                       Kind
	Title, Description, Author, Date, Language string
	HTML                                       []byte
	// Gaps are sentences about what HTML is known to lack.
	Gaps []string
	// Cut reports that the file passed a limit, which the last gap names.
	Cut bool
}

// Read reads the file in data. The HTML is cut, with a gap, after about maxSize bytes. A file that gives no text is an error.
func Read(ctx context.Context, data []byte, maxSize int) (File, error) {
	if bytes.HasPrefix(data, []byte(compoundSignature)) {
		return File{}, compoundRefusal(data)
	}
	if !bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return File{}, ErrNotOffice
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	switch {
	case archive != nil: // names that would be unsafe on a disk come with an error, and do no harm here
	case bytes.Contains(data, []byte("_rels/")), bytes.Contains(data, []byte("[Content_Types].xml")):
		return File{}, fault.New(fault.Unsupported, "the Office file is cut short or damaged (%w); fetch it again", err)
	default:
		return File{}, ErrNotOffice
	}
	r := newReader(ctx, archive, len(data), maxSize)
	defer r.cancel()
	file, err := r.read()
	if ctx.Err() != nil {
		return File{}, fault.From(ctx.Err())
	}
	return file, err
}

// reader holds the state of reading one file.
type reader struct {
	*container
	*writer
	gaps []string
}

func newReader(ctx context.Context, archive *zip.Reader, size, maxSize int) *reader {
	c := newContainer(ctx, archive, size)
	return &reader{container: c, writer: &writer{left: maxSize, full: func() { c.stop(errLongText) }}}
}

func (r *reader) gap(sentence string) {
	if !slices.Contains(r.gaps, sentence) {
		r.gaps = append(r.gaps, sentence)
	}
}

func (r *reader) read() (file File, err error) {
	top := r.relationsOf("")
	main := top.first("officeDocument")
	for _, usual := range []string{"word/document.xml", "xl/workbook.xml", "ppt/presentation.xml"} {
		if !r.has(main) && r.has(usual) {
			main = usual
		}
	}
	if err := r.otherFormat(main); err != nil {
		return file, err
	}
	r.readProperties(&file, top.first("core-properties"))
	for root := range r.part(main) {
		switch root.Name {
		case "document":
			file.Kind = Word
			r.readWord(root, r.relationsOf(main))
		case "workbook":
			file.Kind = Excel
			r.readWorkbook(root, r.relationsOf(main))
		case "presentation":
			file.Kind = PowerPoint
			r.readPresentation(root, r.relationsOf(main))
		default:
			return file, ErrNotOffice
		}
	}
	switch {
	case r.hasText:
	case r.limit != nil:
		return file, r.tooLarge()
	case r.damage != nil:
		return file, fault.New(fault.Unsupported, "the Office file is damaged (%w); fetch it again or repair it", r.damage)
	case r.hasPictures:
		return file, fault.New(fault.Unsupported, "the Office file has no text, only pictures; if they are scans, it needs OCR first")
	default:
		return file, fault.New(fault.Unsupported, "%s", strings.Join(append([]string{"the Office file has no text"}, r.gaps...), "; "))
	}
	if r.damage != nil {
		r.gap(fmt.Sprintf("the file is damaged, and some of it could not be read (%v)", r.damage))
	}
	if r.limit != nil {
		r.gap(fmt.Sprintf("the content was cut, because the file is too large: %v", r.limit))
	}
	file.HTML, file.Gaps, file.Cut = r.out, r.gaps, r.limit != nil
	return file, nil
}

func (r *reader) readProperties(file *File, name string) {
	if !r.has(name) {
		return
	}
	fields := map[string]*string{
		"title": &file.Title, "description": &file.Description, "creator": &file.Author, "created": &file.Date, "language": &file.Language,
	}
	for e := range r.childrenOf(name) {
		if field := fields[e.Name]; field != nil {
			*field = strings.TrimSpace(e.Text())
		}
	}
	file.Date, _, _ = strings.Cut(file.Date, "T")
}
