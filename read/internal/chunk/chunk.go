// Package chunk splits markdown into parts of a bounded size, by its headings.
package chunk

import (
	"strings"
	"unicode/utf8"
)

const space = " \t\r\n"

// Chunk is a part of a text.
type Chunk struct {
	// Headings are those that it stands under, the outermost first.
	Headings []string
	Content  string
}

// Split returns all of text in chunks of at most size characters, which must be positive. Each heading begins a chunk,
// unless only the headings above it came before. A block is split only if it is larger than a chunk: code is then fenced
// in each part, and a table's header repeated. A text that is not markdown is split by its paragraphs.
func Split(text string, size int, markdown bool) []Chunk {
	s := splitter{size: size}
	for b := range blocks(strings.TrimPrefix(text, "\ufeff"), markdown) {
		chars := count(b.text)
		if b.kind == heading {
			s.enter(b, chars)
		}
		switch {
		case chars > size:
			s.divide(b)
		case chars > s.room(b.gap):
			s.flush()
			fallthrough
		default:
			s.write(b.gap, b.text)
		}
		s.hasBody = s.used > 0 && b.kind != heading
	}
	s.flush()
	return s.chunks
}

type splitter struct {
	size   int
	chunks []Chunk
	path   []section

	// These are of the chunk being written.
	text    strings.Builder
	used    int
	hasBody bool // it has more than headings
}

type section struct {
	level int
	title string
}

// enter begins the section of a heading.
func (s *splitter) enter(b block, chars int) {
	above := len(s.path)
	for above > 0 && s.path[above-1].level >= b.level {
		above--
	}
	if s.hasBody || above < len(s.path) || chars > s.room(b.gap) {
		s.flush()
	}
	s.path = append(s.path[:above], section{b.level, b.title()})
}

// room is how many characters may follow gap in this chunk.
func (s *splitter) room(gap string) int {
	if s.used == 0 {
		return s.size
	}
	return s.size - s.used - len(gap)
}

func (s *splitter) write(gap, text string) {
	if s.used > 0 {
		s.text.WriteString(gap)
		s.used += len(gap)
	}
	s.text.WriteString(text)
	s.used += count(text)
}

func (s *splitter) flush() {
	if !isBlank(s.text.String()) {
		c := Chunk{Headings: []string{}, Content: s.text.String()}
		for _, above := range s.path {
			if above.title != "" {
				c.Headings = append(c.Headings, above.title)
			}
		}
		s.chunks = append(s.chunks, c)
	}
	s.text.Reset()
	s.used, s.hasBody = 0, false
}

// divide writes a block that is larger than a chunk.
func (s *splitter) divide(b block) {
	if count(b.head+b.tail) > s.size/2 { // there is no room to repeat them
		b.head, b.tail = "", ""
	}
	// The block's start shares a chunk with its heading, unless that would break one of its first lines.
	opening, _ := cutLine(b.text[len(b.head):])
	if room := s.room(b.gap); s.hasBody || room < s.size/2 || b.kind != prose && count(b.head+opening+b.tail) > room {
		s.flush()
	}
	for head, rest := "", b.text; ; head = b.head {
		line, _ := cutLine(rest[:offset(rest, s.size+1)])
		if b.kind == table && count(head+line) > s.size { // a whole row is worth more than its header
			head = ""
		}
		room := s.room(b.gap) - count(head)
		if offset(rest, room) == len(rest) {
			s.write(b.gap, head+rest)
			return
		}
		var part string
		part, rest = b.cut(rest, room-len(b.tail), len(rest) == len(b.text))
		s.write(b.gap, head+part+b.tail)
		s.flush()
		if b.tail != "" && strings.TrimLeft(rest, " >") == strings.TrimLeft(b.tail, "\n >") { // only its own fence is left
			return
		}
	}
}

// cut splits text so that its start has at most so many characters: at a line's end, or else after a sentence, a word
// or a character. first reports that text is all of the block.
func (b *block) cut(text string, chars int, first bool) (start, rest string) {
	end := offset(text, chars)
	least := end / 2 // prose is better split in a line than left in scraps
	switch {
	case b.kind == code && first:
		least = len(b.head)
	case b.kind != prose:
		least = 0
	}
	if i := strings.LastIndexByte(text[:end+1], '\n'); i >= least && i > 0 {
		return strings.TrimRight(text[:i], "\r"), text[i+1:]
	}
	least = max(least, end/2)
	for _, marks := range [][]string{{". ", "? ", "! ", "。", "？", "！"}, {" "}} {
		best := 0
		for _, mark := range marks {
			if i := strings.LastIndex(text[:end], mark); i >= least {
				best = max(best, i+len(mark))
			}
		}
		if best > 0 {
			return strings.TrimRight(text[:best], " "), text[best:]
		}
	}
	return text[:end], text[end:]
}

func count(text string) int { return utf8.RuneCountInString(text) }

// offset returns the length in bytes of the first chars characters of text.
func offset(text string, chars int) int {
	for i := range text {
		if chars == 0 {
			return i
		}
		chars--
	}
	return len(text)
}
