package pdftext

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// span gives a value to the codes from first to last. Ranges are never expanded, so their width costs nothing.
type span[T any] struct {
	first, last uint32
	value       T
}

// spans are sorted by their first code.
type spans[T any] []span[T]

// spanSize is about what a span takes in a growing slice.
const spanSize = 64

func (s spans[T]) sort() {
	slices.SortStableFunc(s, func(a, b span[T]) int { return cmp.Compare(a.first, b.first) })
}

// find returns the value for a code, and how far into its span the code is. Of spans that overlap, the last to start wins.
func (s spans[T]) find(code uint32) (value T, offset uint32, ok bool) {
	const overlaps = 16
	end := sort.Search(len(s), func(i int) bool { return s[i].first > code })
	for i := end - 1; i >= max(0, end-overlaps); i-- {
		if code <= s[i].last {
			return s[i].value, code - s[i].first, true
		}
	}
	return value, 0, false
}

// cmap says how a font's strings split into codes, and which text or glyph each code stands for.
type cmap struct {
	lengths spans[int] // of a code in bytes, by its first byte
	texts   spans[string]
	glyphs  spans[uint32]
	base    string // the predefined CMap that this one extends
}

// maxCodeText is the standard's limit on the UTF-16 bytes that one code stands for.
const maxCodeText = 512

// cmapOf reads a CMap stream. For anything else it returns an empty map.
func (f *fonts) cmapOf(o types.Object) *cmap {
	stream, ok := f.resolve(o).(types.StreamDict)
	if !ok {
		return &cmap{base: f.name(o)}
	}
	if m := f.cmaps[identityOf(stream.Dict)]; m != nil {
		return m
	}
	m := &cmap{base: f.name(stream.Dict["UseCMap"])}
	f.cmaps[identityOf(stream.Dict)] = m
	f.buffer, _ = f.unpack(f.buffer[:0], stream)
	l := lexer{rest: f.buffer}
	var previous token
	for t := l.next(); t.kind != tokenEnd && f.spend(1); previous, t = t, l.next() {
		if t.is(tokenWord, "usecmap") {
			m.base = string(previous.raw)
		} else if section, ok := bytes.CutPrefix(t.raw, []byte("begin")); ok && t.kind == tokenWord {
			m.readSection(f.budget, &l, string(section))
		}
	}
	m.lengths.sort()
	m.texts.sort()
	m.glyphs.sort()
	return m
}

func (m *cmap) readSection(b *budget, l *lexer, section string) {
	isRange := strings.HasSuffix(section, "range")
	if !isRange && !strings.HasSuffix(section, "char") {
		return
	}
	for t := l.next(); t.isString() && b.keep(spanSize); t = l.next() {
		first, length := t.code()
		last := first
		if isRange {
			last, _ = l.next().code()
		}
		switch section {
		case "codespacerange":
			shift := 8 * max(length-1, 0)
			m.lengths = append(m.lengths, span[int]{first >> shift, last >> shift, max(length, 1)})
		case "cidrange", "cidchar":
			m.glyphs = append(m.glyphs, span[uint32]{first, last, uint32(l.next().number)})
		case "bfrange", "bfchar":
			m.readTexts(b, l, first, last)
		}
	}
}

// readTexts reads what the codes stand for: one text that counts up, or an array with a text for each.
func (m *cmap) readTexts(b *budget, l *lexer, first, last uint32) {
	t := l.next()
	if !t.is(tokenMark, "[") {
		m.addText(b, first, last, t)
		return
	}
	for t = l.next(); t.isString() && b.keep(spanSize); t = l.next() {
		m.addText(b, first, first, t)
		first++
	}
}

func (m *cmap) addText(b *budget, first, last uint32, t token) {
	if len(t.raw) > 4*maxCodeText || !b.keep(len(t.raw)) {
		return
	}
	text := decodeUTF16(t.appendTo(nil))
	if t.kind == tokenName {
		text = glyphText(string(t.raw))
	}
	m.texts = append(m.texts, span[string]{first, last, text})
}

// code reads a string of up to four bytes as a number.
func (t token) code() (code uint32, length int) {
	t.raw = t.raw[:min(len(t.raw), 16)]
	digits := t.appendTo(make([]byte, 0, 16))
	digits = digits[:min(len(digits), 4)]
	return codeOf(digits), len(digits)
}

func codeOf(digits []byte) (code uint32) {
	for _, c := range digits {
		code = code<<8 | uint32(c)
	}
	return code
}

// text returns what a code stands for. A map may say that it stands for nothing, as for all but one glyph of a cluster.
func (m *cmap) text(code uint32) (string, bool) {
	text, offset, ok := m.texts.find(code)
	if offset > 0 {
		last, size := utf8.DecodeLastRuneInString(text)
		text = text[:len(text)-size] + string(last+rune(offset))
	}
	return text, ok && text != "\x00" && text != unknown
}
