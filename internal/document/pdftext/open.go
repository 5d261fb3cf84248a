package pdftext

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/filter"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"

	"github.com/bowmark/bowmark/reach/fault"
)

// open has pdfcpu read the file's index and objects, and decrypt them.
func open(b *budget, data []byte) (*document, error) {
	if searchCost(data) > 64<<20+64*len(data) {
		return nil, tooLarge(limitSearch)
	}
	data = withIndirectEncryption(b, withCleanEnd(data))
	conf := model.NewStatelessConfiguration()
	objects := maxObjects(len(data))
	conf.Limits.MaxObjectCount, conf.Limits.MaxXRefEntries, conf.Limits.MaxObjectStreamCount = objects, objects, objects
	conf.Limits.MaxObjectBytes = int64(len(data)) + 64<<10
	conf.Limits.MaxRecursionDepth = maxDepth

	file, err := pdfcpu.Read(&parseContext{b.ctx, b, 200_000 + len(data)/2}, newSource(b, data, &conf.Limits), conf)
	switch {
	case b.err() != nil:
		return nil, b.err()
	case err != nil:
		return nil, refusal(data, err)
	}
	return &document{budget: b, data: data, xref: file.XRefTable, packed: map[int][][]byte{}}, nil
}

func maxObjects(size int) int { return 100_000 + size/16 }

// refusal says why pdfcpu could not open the file.
func refusal(data []byte, err error) error {
	switch {
	case errors.Is(err, pdfcpu.ErrWrongPassword):
		return fault.New(fault.Unsupported, "the PDF needs a password; decrypt it first")
	case errors.Is(err, pdfcpu.ErrUnsupportedEncryptionFeature):
		return fault.New(fault.Unsupported, "the PDF is encrypted for a certificate, a rights server or by a method that is not supported (%w); "+
			"decrypt it first", err)
	case errors.Is(err, filter.ErrDecodeLimitExceeded):
		return tooLarge(limitUnpacked)
	}
	return damaged(data, err)
}

// isCutShort reports whether the file ends before the index that follows its last object.
func isCutShort(data []byte) bool {
	end := bytes.LastIndex(data, []byte("startxref"))
	return end < 0 || bytes.Contains(data[end:], []byte(" 0 obj"))
}

func damaged(data []byte, cause any) error {
	if isCutShort(data) {
		return fault.New(fault.Unsupported, "the PDF cannot be read: it is cut short; fetch it again")
	}
	return fault.New(fault.Unsupported, "the PDF cannot be read: it is damaged (%.200s); fetch it again or repair it", fmt.Sprint(cause))
}

// parseContext bounds how many values pdfcpu builds. It has no limit for that, but asks its context for an error before each.
type parseContext struct {
	context.Context
	budget *budget
	steps  int
}

func (c *parseContext) Err() error {
	c.steps--
	if c.steps < 0 {
		c.budget.stop(limitObjects)
	}
	return c.Context.Err()
}

// source is the file as pdfcpu reads it. It fails once the budget is spent or the context has ended.
//
// pdfcpu limits each stream that it unpacks, but their sum only to a gigabyte. So the limit for each is a share of one allowance.
// The cross-reference streams come first and are few, and the object streams after them get a smaller share.
type source struct {
	interruptible
	budget      *budget
	limits      *model.ResourceLimits
	seeks       int
	unread      int // bytes that may still be read
	maxSeeks    int
	indexSeeks  int // the most seeks that the cross-reference sections take
	objectShare int64
}

func newSource(b *budget, data []byte, limits *model.ResourceLimits) *source {
	size := int64(len(data))
	// A file with ten times the objects has ten times the streams, and an index ten times as long.
	scale := max(1, size>>20)
	allowance := min(24<<20*scale*scale, 1<<30)
	// The catalog is parsed with no context, and can take 60 times the size of the stream that it is in.
	most := 5<<18 + 4*max(0, size-1<<20)
	count := countNames(data, "Size", "Prev", "XRefStm", "First")
	sections := max(1, min(count[0], 1+count[1]+count[2]))
	// An entry of one byte in a cross-reference stream takes eight more in memory.
	limits.MaxDecodeBytes = max(1, min(most, allowance/int64(8*sections)))
	share := max(1, min(most, allowance/int64(1+count[3])))
	limits.MaxObjectStreamFirst = min(share, 16*int64(limits.MaxObjectStreamCount))
	return &source{
		interruptible: interruptible{b.ctx, bytes.NewReader(data)}, budget: b, limits: limits, indexSeeks: 4 * sections, objectShare: share,
		// An object costs a few seeks and takes 16 bytes or more, unless many entries point at the same bytes.
		maxSeeks: 1000 + len(data)/8, unread: 1<<20 + 16*len(data),
	}
}

func (s *source) Read(p []byte) (int, error) {
	n, err := s.interruptible.Read(p)
	s.unread -= n
	if s.unread < 0 {
		s.budget.stop(limitSearch)
	}
	return n, err
}

func (s *source) Seek(offset int64, whence int) (int64, error) {
	const readAhead = 4 << 10
	if whence == io.SeekStart {
		s.seeks, s.unread = s.seeks+1, s.unread+readAhead
	}
	if s.seeks > s.indexSeeks {
		s.limits.MaxDecodeBytes = s.objectShare
	}
	if s.seeks > s.maxSeeks {
		s.budget.stop(limitObjects)
	}
	return s.interruptible.Seek(offset, whence)
}

// searchCost is about how many bytes pdfcpu may look at, without asking its context, to tell keywords from text that resembles them.
// It searches back to the last ">>" for each "stream", and to the end for each "endobj" that no space follows.
func searchCost(data []byte) (cost int) {
	distance := 0
	for between := range bytes.SplitSeq(data, []byte("stream")) {
		if at := bytes.LastIndex(between, []byte(">>")); at >= 0 {
			distance = -at
		}
		distance += len(between) + len("stream")
		cost += distance
	}
	for after := range bytes.SplitSeq(data, []byte("endobj")) {
		if len(after) == 0 || !isSpace(after[0]) {
			cost += len(data) / 4
		}
	}
	return cost
}

// countNames counts how often each of the names is written in data, with or without escapes.
func countNames(data []byte, names ...string) []int {
	counts := make([]int, len(names))
	for rest := range bytes.SplitSeq(data, []byte("/")) {
		name := unescapeName(rest[:wordEnd(rest[:min(len(rest), 32)])])
		if i := slices.IndexFunc(names, func(n string) bool { return n == string(name) }); i >= 0 {
			counts[i]++
		}
	}
	return counts
}

var (
	rootEntry = regexp.MustCompile(`/Root\s+\d+\s+\d+\s+R`)
	lastIndex = regexp.MustCompile(`^startxref\s+(\d+)`)
)

// withCleanEnd drops what a server has added after the file, and supplies a missing end marker.
func withCleanEnd(data []byte) []byte {
	const keyword, marker, tries = "startxref", "%%EOF", 16
	at := len(data)
	for try := range tries {
		at = max(0, bytes.LastIndex(data[:at], []byte(keyword)))
		pointer := lastIndex.Find(data[at:min(len(data), at+64)])
		rest := data[at+len(pointer):]
		switch {
		case pointer == nil:
		case try == 0 && bytes.HasPrefix(bytes.TrimSpace(rest), []byte(marker)), bytes.Contains(rest, []byte(" 0 obj")):
			return data
		default:
			return slices.Concat(data[:at], pointer, []byte("\n"+marker+"\n"))
		}
	}
	return data
}

// withIndirectEncryption appends a revision that names the encryption dictionary by reference, if the trailer holds it in place.
// The standard allows both, and pdfcpu takes the second for a file that is not encrypted.
func withIndirectEncryption(b *budget, data []byte) []byte {
	const reach = 4 << 10
	at := bytes.LastIndex(data, []byte("/Encrypt"))
	for at > 0 && wordEnd(data[at+1:min(len(data), at+16)]) != len("Encrypt") { // such as /EncryptMetadata, inside the dictionary
		at = bytes.LastIndex(data[:at], []byte("/Encrypt"))
	}
	if at < 0 {
		return data
	}
	end := min(len(data), at+reach)
	text := strings.TrimSpace(string(data[at+len("/Encrypt") : end]))
	if !strings.HasPrefix(text, "<<") {
		return data
	}
	rest := text
	_, err := model.ParseObject(b.ctx, &rest, 0, maxDepth)
	root := rootEntry.Find(data[max(0, at-reach):end])
	previous := lastIndex.FindSubmatch(data[max(0, bytes.LastIndex(data, []byte("startxref"))):])
	if err != nil || root == nil || previous == nil {
		return data
	}
	number := maxObjects(len(data)) - 1
	out := fmt.Appendf(slices.Clip(data), "\n%d 0 obj\n%s\nendobj\n", number, text[:len(text)-len(rest)])
	return fmt.Appendf(out, "xref\n%d 1\n%010d 00000 n \ntrailer\n<</Size %d%s/Encrypt %[1]d 0 R/Prev %[5]s>>\nstartxref\n%d\n%%%%EOF\n",
		number, len(data)+1, number+1, root, previous[1], len(out))
}
