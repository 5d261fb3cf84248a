// Package pdftext takes the text out of a PDF, in the order in which it is drawn.
//
// pdfcpu reads and decrypts the file's objects. Fonts, content streams and the order of the text are read here.
// Time and memory are bounded by the file's size, and no goroutine is started.
package pdftext

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"github.com/bowmark/bowmark/reach/fault"
)

// File is a PDF's text. A page is "" where none could be read.
type File struct {
	Title, Author, Date, Language string
	Pages                         []string
	// Gaps are sentences about what Pages is known to lack.
	Gaps []string
	// Cut reports that the file passed a limit, which the last gap names.
	Cut bool
}

// Read reads the PDF in data. The text is cut, with a gap, after about maxText bytes. A file that gives no text is an error.
func Read(ctx context.Context, data []byte, maxText int) (file File, err error) {
	b := newBudget(ctx, len(data), maxText)
	defer b.stop(nil)
	defer func() {
		if cause := recover(); cause != nil { // pdfcpu panics on some damaged files
			file, err = File{}, damaged(data, cause)
		}
	}()
	d, err := open(b, data[max(0, bytes.Index(data, []byte("%PDF-"))):])
	if err != nil {
		return File{}, err
	}
	r := newReader(d)
	r.read()
	if ctx.Err() != nil {
		return File{}, fault.From(ctx.Err())
	}
	if !r.hasText {
		return File{}, r.refusal()
	}
	r.file.Gaps, r.file.Cut = r.gaps(), r.passed() != ""
	return r.file, nil
}

// loss is a reason why a page lacks text.
type loss int

const (
	lossDamage loss = iota
	lossUnmapped
	lossScan
	lossOutlines
	lossBlank
	lossSomeUnmapped
	losses
)

// reader goes through a document's pages.
type reader struct {
	painter
	root, acroForm types.Dict
	visited        map[uintptr]bool
	content        []byte

	file    File
	hasText bool
	missing int // pages that the tree names and the file lacks
	lost    [losses]struct{ pages, first int }
}

func newReader(d *document) *reader {
	r := &reader{visited: map[uintptr]bool{}}
	r.fonts = &fonts{document: d, byDict: map[uintptr]*font{}, cmaps: map[uintptr]*cmap{}}
	r.forms, r.page.budget = map[uintptr]*form{}, d.budget
	if d.xref.Root != nil {
		r.root = d.dict(*d.xref.Root)
	}
	r.acroForm = d.dict(r.root["AcroForm"])
	return r
}

func (r *reader) firstVisit(dict types.Dict) bool {
	visited := r.visited[identityOf(dict)]
	r.visited[identityOf(dict)] = true
	return !visited
}

func (r *reader) read() {
	if r.xref.Info != nil {
		info := r.dict(*r.xref.Info)
		r.file.Title, r.file.Author = r.textOf(info["Title"]), r.textOf(info["Author"])
		stamp := strings.TrimPrefix(r.textOf(info["CreationDate"]), "D:")
		if day, err := time.Parse("20060102", stamp[:min(len(stamp), 8)]); err == nil {
			r.file.Date = day.Format(time.DateOnly)
		}
	}
	r.file.Language = r.textOf(r.root["Lang"])
	r.readPages(r.dict(r.root["Pages"]), nil, 0)
	if entries := r.unplacedEntries(r.acroForm["Fields"], 0); len(entries) > 0 && len(r.file.Pages) > 0 {
		last := &r.file.Pages[len(r.file.Pages)-1]
		*last, r.hasText = r.withEntries(*last, nil, entries), true
	}
}

func (r *reader) readPages(node, resources types.Dict, depth int) {
	if own := r.dict(node["Resources"]); own != nil {
		resources = own
	}
	switch {
	case !r.keep(64):
	case node != nil && node["Kids"] == nil:
		r.file.Pages = append(r.file.Pages, r.readPage(node, resources))
	case node == nil || depth > maxDepth || !r.firstVisit(node):
		r.missing++
	default:
		for _, kid := range r.array(node["Kids"]) {
			r.readPages(r.dict(kid), resources, depth+1)
		}
	}
}

func (r *reader) readPage(page, resources types.Dict) string {
	entries := r.entriesOf(page["Annots"])
	r.startPage()
	var whole bool
	r.content, whole = r.contentOf(r.content[:0], page["Contents"])
	r.draw(r.content, resources, 0)
	text := r.page.finish()
	// Where most glyphs are unknown, the rest are known only by chance.
	unmapped := 2*r.page.unmapped > r.page.glyphs
	if unmapped {
		text, r.page.labels = "", nil
	}
	switch {
	case r.ctx.Err() != nil:
	case !whole || r.damaged:
		r.lose(lossDamage)
	case unmapped:
		r.lose(lossUnmapped)
	case text == "" && r.images:
		r.lose(lossScan)
	case text == "" && r.paths:
		r.lose(lossOutlines)
	case text == "" && len(entries) == 0:
		r.lose(lossBlank)
	case r.page.unmapped > 0:
		r.lose(lossSomeUnmapped)
	}
	if len(entries) > 0 {
		text = r.withEntries(text, r.page.labels, entries)
	}
	r.hasText = r.hasText || text != ""
	return text
}

func (r *reader) lose(l loss) {
	if r.lost[l].pages == 0 {
		r.lost[l].first = len(r.file.Pages) + 1
	}
	r.lost[l].pages++
}

// refusal says why a document gave no text.
func (r *reader) refusal() error {
	const noText = "the PDF has no text that can be read: "
	switch {
	case r.passed() != "":
		return tooLarge(r.passed())
	case len(r.file.Pages) == 0:
		return damaged(r.data, "no page can be found")
	case r.lost[lossDamage].pages > 0:
		return damaged(r.data, "the content of its pages cannot be decoded")
	case r.lost[lossUnmapped].pages > 0:
		return fault.New(fault.Unsupported, noText+"its fonts do not say which characters they draw; it needs OCR first")
	case r.lost[lossScan].pages > 0:
		return fault.New(fault.Unsupported, noText+"its pages are images, as in a scan; it needs OCR first")
	case r.lost[lossOutlines].pages > 0:
		return fault.New(fault.Unsupported, noText+"its pages are drawings; if letters are among them, it needs OCR first")
	}
	return fault.New(fault.Unsupported, noText+"its pages are blank or hold only lines and boxes, so OCR is unlikely to find any")
}

func (r *reader) gaps() (gaps []string) {
	for l, format := range [losses]string{
		lossDamage:       "%s could not be read to their end, because they are damaged",
		lossUnmapped:     "no text could be read on %s: their fonts do not say which characters they draw",
		lossScan:         "no text could be read on %s; they may be scans",
		lossOutlines:     "no text could be read on %s; they are drawings",
		lossBlank:        "there is no text on %s",
		lossSomeUnmapped: "%s have glyphs whose font does not say which characters they are; " + unknown + " stands for them",
	} {
		if lost := r.lost[l]; lost.pages > 0 {
			pages := fmt.Sprintf("%d of the PDF's %d pages (first page %d)", lost.pages, len(r.file.Pages), lost.first)
			gaps = append(gaps, fmt.Sprintf(format, pages))
		}
	}
	if isCutShort(r.data) {
		gaps = append(gaps, "the PDF is cut short, so its later pages or its last changes may be missing")
	}
	if r.missing > 0 {
		gaps = append(gaps, "the PDF is damaged: some of the pages that it lists cannot be found")
	}
	if r.acroForm["XFA"] != nil && (r.resolve(r.root["NeedsRendering"]) == types.Boolean(true) || len(r.array(r.acroForm["Fields"])) == 0) {
		gaps = append(gaps, "the PDF is an XFA form, whose fields are not on its pages and were not read")
	}
	if r.root["Collection"] != nil {
		gaps = append(gaps, "the PDF is a portfolio; only its cover was read, and not the files in it")
	}
	if l := r.passed(); l != "" {
		gaps = append(gaps, fmt.Sprintf("the text was cut at page %d: %v", len(r.file.Pages), l))
	}
	return gaps
}
