package pdftext

import (
	"bytes"
	"cmp"
	"strings"

	corefont "github.com/pdfcpu/pdfcpu/pkg/font"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
	"golang.org/x/text/encoding"
)

// unknown stands for a glyph whose font does not say which character it is.
const unknown = "\uFFFD"

// glyph is what one code of a font draws. Its width is a multiple of the font's size.
type glyph struct {
	text  string
	width float64
}

// font turns the codes of a string into glyphs.
type font struct {
	simple []glyph // by code, where codes are single bytes

	// The rest is for composite fonts.
	codes, toUnicode *cmap
	charset          *encoding.Decoder // where the codes are those of a character set
	doubleByte       bool              // the character set has codes of one byte and of two
	vertical         bool
	widths           spans[float64] // by glyph
	usualWidth       float64
	seen             map[uint32]glyph
}

// fonts reads each font and CMap of a document once.
type fonts struct {
	*document
	byDict map[uintptr]*font
	cmaps  map[uintptr]*cmap
	buffer []byte
}

func (f *fonts) fontOf(dict types.Dict) *font {
	if known := f.byDict[identityOf(dict)]; known != nil {
		return known
	}
	made := &font{}
	if f.name(dict["Subtype"]) == "Type0" {
		made = f.composite(dict)
	} else {
		made.simple = f.simpleGlyphs(dict)
	}
	f.keep(512 + 24*len(made.simple))
	f.byDict[identityOf(dict)] = made
	return made
}

// next returns the first glyph of a string that is not empty, and the length of its code.
func (f *font) next(s []byte) (glyph, int) {
	const maxSeen = 256
	if f.simple != nil {
		return f.simple[s[0]], 1
	}
	s = s[:min(f.codeLength(s[0]), len(s))]
	code := codeOf(s)
	g, ok := f.seen[code]
	if !ok {
		g = f.compositeGlyph(s)
		if len(f.seen) < maxSeen {
			f.seen[code] = g
		}
	}
	return g, len(s)
}

func (f *font) codeLength(first byte) int {
	if length, _, ok := f.codes.lengths.find(uint32(first)); ok {
		return length
	}
	switch name := f.codes.base; {
	case f.doubleByte && (first < 0x80 || first >= 0xA0 && first < 0xE0 && strings.Contains(name, "RKSJ")):
		return 1
	case first&0xFC == 0xD8 && strings.Contains(name, "UTF16"):
		return 4
	}
	return 2
}

func (f *font) compositeGlyph(s []byte) glyph {
	code := codeOf(s)
	text, ok := f.toUnicode.text(code)
	if !ok {
		text = unknown
	}
	if !ok && f.charset != nil {
		decoded, _ := f.charset.Bytes(s)
		text = string(decoded)
	}
	id := code
	if first, offset, ok := f.codes.glyphs.find(code); ok {
		id = first + offset
	} else if f.charset != nil && !strings.HasPrefix(f.codes.base, "Identity") {
		// Adobe's collections number the Latin characters first, in the order of ASCII.
		id = code - ' ' + 1
	}
	width, _, ok := f.widths.find(id)
	if !ok || f.vertical {
		width = f.usualWidth
	}
	return glyph{plainText(text), width / 1000}
}

func (f *fonts) composite(dict types.Dict) *font {
	made := &font{codes: f.cmapOf(dict["Encoding"]), toUnicode: f.cmapOf(dict["ToUnicode"]), usualWidth: 1000, seen: map[uint32]glyph{}}
	made.vertical = strings.HasSuffix(made.codes.base, "-V") || f.integer(f.dict(dict["Encoding"])["WMode"]) == 1
	made.charset, made.doubleByte = charsetOf(made.codes.base)
	if made.charset == nil && strings.HasPrefix(f.name(dict["ToUnicode"]), "Identity") { // the codes are Unicode
		made.charset, _ = charsetOf("UCS2")
	}
	f.keep(8 << 10) // for seen
	descendants := f.list(dict["DescendantFonts"])
	if len(descendants) == 0 || made.vertical {
		return made
	}
	inner := f.dict(descendants[0])
	if inner["DW"] != nil {
		made.usualWidth = f.number(inner["DW"])
	}
	made.widths = f.widthsOf(f.array(inner["W"]))
	return made
}

// widthsOf reads a series of "first [widths]" and "first last width".
func (f *fonts) widthsOf(w types.Array) (widths spans[float64]) {
	add := func(first, last uint32, width float64) {
		if n := len(widths) - 1; n >= 0 && widths[n].value == width && widths[n].last+1 == first {
			widths[n].last = last
		} else if f.keep(spanSize / 2) {
			widths = append(widths, span[float64]{first, last, width})
		}
	}
	for len(w) >= 2 {
		first := uint32(f.integer(w[0]))
		if each, ok := f.resolve(w[1]).(types.Array); ok || len(w) == 2 {
			for i, width := range f.array(each) {
				add(first+uint32(i), first+uint32(i), f.number(width))
			}
			w = w[2:]
			continue
		}
		add(first, uint32(f.integer(w[1])), f.number(w[2]))
		w = w[3:]
	}
	widths.sort()
	return widths
}

func (f *fonts) simpleGlyphs(dict types.Dict) []glyph {
	glyphs := make([]glyph, 256)
	f.spend(16 << 10)
	f.encode(glyphs, dict)
	toUnicode := f.cmapOf(dict["ToUnicode"])
	first, widths := f.integer(dict["FirstChar"]), f.array(dict["Widths"])
	scale := matrix{0.001}
	f.numbers(scale[:], dict["FontMatrix"])
	core := f.name(dict["BaseFont"])
	if !corefont.IsCoreFont(core) {
		core = "Helvetica"
	}
	for code := range glyphs {
		g := &glyphs[code]
		if text, ok := toUnicode.text(uint32(code)); ok && (!isPrivate(text) || g.text == "") {
			g.text = text
		} else if g.text == "" {
			g.text = unknown
		}
		g.text = plainText(g.text)
		f.keep(max(0, len(g.text)-4))
		if i := code - first; i >= 0 && i < len(widths) {
			g.width = f.number(widths[i]) * scale[0]
		} else {
			width, _ := corefont.CharWidth(f.ctx, core, rune(code)) // fails only when the context has ended
			g.width = float64(width) / 1000
		}
	}
	return glyphs
}

// encode gives each code the text that the font's encoding has for it.
func (f *fonts) encode(glyphs []glyph, dict types.Dict) {
	custom := f.dict(dict["Encoding"])
	base := cmp.Or(f.name(dict["Encoding"]), f.name(custom["BaseEncoding"]))
	for code, text := range baseEncoding(base, f.name(dict["BaseFont"]), f.name(dict["Subtype"])) {
		glyphs[code].text = text
	}
	if base == "" && (custom == nil || dict["ToUnicode"] == nil) {
		f.builtInEncoding(glyphs, f.dict(dict["FontDescriptor"])["FontFile"])
	}
	code, bitmap := 0, f.name(dict["Subtype"]) == "Type3"
	for _, item := range f.array(custom["Differences"]) {
		name, ok := f.resolve(item).(types.Name)
		if !ok {
			code = f.integer(item)
			continue
		}
		if code >= 0 && code < len(glyphs) && f.spend(256) {
			text := glyphText(string(name))
			if text == "" && (bitmap || isNamedByCode(string(name), code)) {
				text = cmp.Or(glyphs[code].text, texLigatures[code])
			}
			glyphs[code].text = text
		}
		code++
	}
}

// builtInEncoding reads the lines "dup 12 /fi put" from the clear part of a Type 1 font program.
func (f *fonts) builtInEncoding(glyphs []glyph, program types.Object) {
	const clearPart = 32 << 10
	f.buffer, _ = f.contentOf(f.buffer[:0], program)
	_, table, _ := bytes.Cut(f.buffer[:min(len(f.buffer), clearPart)], []byte("/Encoding"))
	l := lexer{rest: table}
	for t := l.next(); t.kind != tokenEnd && !t.is(tokenWord, "def") && f.spend(64); t = l.next() {
		if !t.is(tokenWord, "dup") {
			continue
		}
		code, name := int(l.next().number), l.next()
		if code >= 0 && code < len(glyphs) && name.kind == tokenName {
			glyphs[code].text = glyphText(string(name.raw))
		}
	}
}
