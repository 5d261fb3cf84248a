package chunk

import (
	"html"
	"iter"
	"regexp"
	"strings"
)

type kind int

const (
	prose kind = iota
	heading
	code
	table
)

// block is a run of lines that belong together.
type block struct {
	kind kind
	// gap is the white space before text, up to the start of its line.
	gap, text string
	level     int // of a heading
	// head and tail are what a part of the block needs in order to stand alone: a table's header, or fences.
	head, tail string
}

var (
	atxHeading = regexp.MustCompile(`^(#{1,6})[ \t]+\S`)
	underline  = regexp.MustCompile(`^(?:={3,}|-{3,})\s*$`)
	// openingFence may stand in quotes and lists.
	openingFence = regexp.MustCompile("^((?:[ \t>]|[-*+] |\\d+[.)] )*)(?:(`{3,})[^`]*|(~{3,})[^~]*)$")
	headerRule   = regexp.MustCompile(`^[ \t>]*\|(?:\s*:?-+:?\s*\|)+\s*$`)
)

// blocks yields the blocks of a text, in order. Only markdown has any but prose.
func blocks(text string, markdown bool) iter.Seq[block] {
	return func(yield func(block) bool) {
		for text != "" {
			start := strings.LastIndexByte(text[:len(text)-len(strings.TrimLeft(text, space))], '\n') + 1
			b := block{gap: text[:start]}
			text = text[start:]
			b.text = strings.TrimRight(text[:b.read(text, markdown)], space)
			if b.text == "" || !yield(b) {
				return
			}
			text = text[len(b.text):]
		}
	}
}

// read finds what kind of block text begins with, and returns its length.
func (b *block) read(text string, markdown bool) int {
	first, rest := cutLine(text)
	second, after := cutLine(rest)
	switch {
	case !markdown:
		return runOf(text, func(string, string) bool { return true })
	case isFence(first):
		return b.readCode(first, rest)
	case atxHeading.MatchString(first):
		b.kind, b.level = heading, strings.IndexAny(first, " \t")
		return len(first)
	case underline.MatchString(second) && !isRow(first):
		b.kind, b.level = heading, 1
		if second[0] == '-' {
			b.level = 2
		}
		return len(text) - len(after)
	case isTable(first, rest):
		b.kind, b.head = table, first+second
		return runOf(text, func(line, _ string) bool { return isRow(line) })
	}
	return runOf(text, func(line, rest string) bool {
		return !isFence(line) && !atxHeading.MatchString(line) && !isTable(line, rest)
	})
}

// readCode reads to the closing fence, or to the end if there is none.
func (b *block) readCode(first, rest string) int {
	m := openingFence.FindStringSubmatch(first)
	fence, margin := m[2]+m[3], " \t"
	if strings.Contains(m[1], ">") {
		margin += ">"
	}
	indent := strings.Map(func(r rune) rune {
		if r == '>' {
			return r
		}
		return ' '
	}, m[1])
	b.kind, b.head, b.tail = code, first, "\n"+indent+fence
	size := len(first)
	for line := range strings.Lines(rest) {
		size += len(line)
		if after, ok := strings.CutPrefix(strings.TrimLeft(line, margin), fence); ok && isBlank(strings.TrimLeft(after, fence[:1])) {
			break
		}
	}
	return size
}

// runOf returns the length of the first line and those after it that belong, up to a blank one.
func runOf(text string, belongs func(line, rest string) bool) (size int) {
	for line := range strings.Lines(text) {
		if size > 0 && (isBlank(line) || !belongs(line, text[size+len(line):])) {
			break
		}
		size += len(line)
	}
	return size
}

// cutLine leaves the line its end.
func cutLine(text string) (line, rest string) {
	if i := strings.IndexByte(text, '\n'); i >= 0 {
		return text[:i+1], text[i+1:]
	}
	return text, ""
}

func isBlank(line string) bool { return strings.TrimLeft(line, space) == "" }

func isFence(line string) bool { return openingFence.MatchString(line) }

func isRow(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " \t>"), "|") }

func isTable(line, rest string) bool {
	second, _ := cutLine(rest)
	return isRow(line) && headerRule.MatchString(second)
}

// maxTitle bounds a heading, in characters, since every chunk below repeats it.
const maxTitle = 200

var (
	link = regexp.MustCompile(`!?\[((?:\\.|[^\\\[\]])*)\]\((?:"(?:\\.|[^\\"])*"|\([^()]*\)|[^()])*\)`)
	// markup matches an escape, a span of code, or marks of emphasis. Its groups are what stays.
	markup = regexp.MustCompile("\\\\([[:punct:]])|`+([^`]*)`+|\\*{2,}|\\*([^*\\s][^*\\\\]*)\\*|~~")
)

// title returns the words of a heading, without markup and without the sign of a link to itself.
func (b *block) title() string {
	line, _ := cutLine(b.text)
	if atxHeading.MatchString(line) {
		line = line[b.level:]
	}
	for range 2 { // an image may stand in a link
		line = link.ReplaceAllStringFunc(line, func(whole string) string {
			if text := link.FindStringSubmatch(whole)[1]; strings.Trim(text, "\\#¶§🔗\u200b ") != "" {
				return text
			}
			return ""
		})
	}
	words := strings.Fields(html.UnescapeString(markup.ReplaceAllString(line, "$1$2$3")))
	line = strings.Join(words, " ")
	return line[:offset(line, maxTitle)]
}
