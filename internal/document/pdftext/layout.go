package pdftext

import (
	"bytes"
	"math"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Distances, in multiples of the font's size.
const (
	paragraphGap = 1.8
	lineGap      = 0.6
	wordGap      = 0.15
	backwardJump = 2.0
)

// maxLine bounds the glyphs that are put in order together.
const maxLine = 4096

type point struct{ x, y float64 }

// placed is a glyph on a line. Its measures are in the page's units, along the line or above it.
type placed struct {
	text               string
	start, end, height float64
	next               float64 // where the pen was left
	size               float64
}

// lineEnd is where a line ends, on the page and in the text.
type lineEnd struct {
	point
	offset int
}

// layout makes text of the glyphs on a page. A PDF need have no spaces or lines of its own: they are told from where the glyphs land.
type layout struct {
	*budget
	text []byte
	// labels are the lines that end in a colon, which a form field may complete.
	labels []lineEnd
	// glyphs counts what was drawn, and unmapped those that stand for no known character.
	glyphs, unmapped int
	// rightToLeft is by how many letters such scripts have outnumbered the others in the document.
	rightToLeft int

	line              []placed
	origin, direction point // of the line
	// The string being drawn starts at this distance along the line and height above it, with glyphs of this size and width.
	start, height, size, unit float64

	replacing   bool
	replacement string
	replacedAt  int // the index in line of the glyph that carries the replacement, or -1
}

func (l *layout) reset() {
	*l = layout{budget: l.budget, text: l.text[:0], labels: l.labels[:0], line: l.line[:0], rightToLeft: l.rightToLeft}
}

// moveTo starts a string, whose glyphs m takes to the page.
func (l *layout) moveTo(m matrix) {
	unit := math.Sqrt(m[0]*m[0] + m[1]*m[1])
	direction := point{m[0] / unit, m[1] / unit}
	size := math.Abs(m[3]*direction.x - m[2]*direction.y)
	if !(size > 0 && size < math.MaxFloat32) { // also when it is not a number
		direction, unit, size = point{1, 0}, 1, 1
	}
	dx, dy := m[4]-l.origin.x, m[5]-l.origin.y
	start, height := dx*l.direction.x+dy*l.direction.y, dy*l.direction.x-dx*l.direction.y
	cosine := direction.x*l.direction.x + direction.y*l.direction.y
	gap := math.Abs(height-l.height) / max(size, min(l.size, 1.5*size))
	if cosine < 0.9 || !(gap <= lineGap) {
		l.endLine()
		l.lineBreak(gap > paragraphGap)
		l.origin, l.direction, start, height = point{m[4], m[5]}, direction, 0, 0
	}
	l.start, l.height, l.size, l.unit = start, height, size, unit
}

// add places a glyph. Its offset in the string, its width and the pen's step are in multiples of the font's size.
func (l *layout) add(text string, offset, width, step float64) {
	start := l.start + offset*l.unit
	g := placed{text: text, start: start, end: start + width*l.unit, next: start + step*l.unit, height: l.height, size: l.size}
	if step-width > 0.5 { // so wide a spacing sets columns apart, not letters
		g.next = g.end
	}
	if l.replacing {
		if l.replacedAt >= 0 {
			whole := &l.line[l.replacedAt]
			whole.start, whole.end, whole.next = min(whole.start, g.start), max(whole.end, g.end), max(whole.next, g.next)
			return
		}
		g.text, l.replacement = l.replacement, ""
	}
	if len(l.line) == maxLine {
		l.endLine()
	}
	if !l.write(max(1, len(g.text))) {
		return
	}
	if g.text != " " {
		l.glyphs++
	}
	if g.text == unknown {
		l.unmapped++
	}
	if l.replacing {
		l.replacedAt = len(l.line)
	}
	l.line = append(l.line, g)
}

// replace makes text stand for the glyphs that are added until endReplacement.
func (l *layout) replace(text string) {
	l.replacing, l.replacement, l.replacedAt = true, plainText(text), -1
}

func (l *layout) endReplacement() {
	if l.replacement != "" { // it stands for a picture, such as an initial letter
		end := 0.0
		if n := len(l.line); n > 0 {
			end = (l.line[n-1].next - l.start) / l.unit
		}
		l.add("", end, 0, 0)
	}
	l.replacing = false
}

func (l *layout) lineBreak(paragraph bool) {
	l.text = bytes.TrimRight(l.text, " ")
	for _, ending := range []string{"\n", "\n\n"} {
		if len(l.text) > 0 && !bytes.HasSuffix(l.text, []byte(ending)) && (paragraph || ending == "\n") && l.write(1) {
			l.text = append(l.text, '\n')
		}
	}
}

func (l *layout) endLine() {
	line := l.line
	l.line, l.replacedAt = l.line[:0], -1
	if len(line) == 0 {
		return
	}
	if excess, mixed := countDirections(line); mixed {
		l.rightToLeft += excess
		l.spend(64 * len(line))
		for _, piece := range readingOrder(line, excess, l.rightToLeft) {
			l.append(piece)
		}
		return
	}
	l.rightToLeft -= len(line)
	l.writeInOrder(line)
	if bytes.HasSuffix(bytes.TrimRight(l.text, " "), []byte(":")) && len(l.labels) < maxLine {
		last := line[len(line)-1]
		end := point{l.origin.x + last.end*l.direction.x, l.origin.y + last.end*l.direction.y}
		l.labels = append(l.labels, lineEnd{end, len(bytes.TrimRight(l.text, " "))})
	}
}

// writeInOrder writes a line in the order in which it was drawn.
func (l *layout) writeInOrder(line []placed) {
	var base placed // the last glyph that was not an exponent
	previous := placed{next: line[0].start}
	for i := 0; i < len(line); i++ {
		g := line[i]
		if i+1 < len(line) && len(g.text)+len(line[i+1].text) <= 4 {
			if joined, ok := accented(g, line[i+1]); ok {
				g = joined
				i++
			}
		}
		gap := (g.start - previous.next) / g.size
		if gap > wordGap || gap < -backwardJump {
			l.append(" ")
			base = placed{}
		}
		if raised := exponent(base, g); raised != "" {
			g.text = raised
		} else {
			base = g
		}
		l.append(g.text)
		previous = g
	}
}

// append adds text. Spaces are not repeated, and neither is the mark for an unknown glyph.
func (l *layout) append(text string) {
	n := len(l.text)
	switch {
	case text == " " && (n == 0 || l.text[n-1] == ' ' || l.text[n-1] == '\n'):
	case text == unknown && bytes.HasSuffix(l.text, []byte(unknown)):
	default:
		l.text = append(l.text, text...)
	}
}

// finish returns the page's text.
func (l *layout) finish() string {
	l.endLine()
	return string(bytes.TrimRight(l.text, " \n"))
}

// combining has the mark for each accent that stands alone.
var combining = map[string]string{
	"`": "\u0300", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "¯": "\u0304", "˘": "\u0306", "˙": "\u0307",
	"¨": "\u0308", "˚": "\u030a", "˝": "\u030b", "ˇ": "\u030c", "¸": "\u0327", "˛": "\u0328",
}

// accented joins an accent to the letter that it is drawn over, as TeX builds such letters.
func accented(a, b placed) (placed, bool) {
	if b.start > a.end-0.1*a.size {
		return a, false
	}
	for _, pair := range [][2]placed{{a, b}, {b, a}} {
		accent, letter := pair[0], pair[1]
		middle := (accent.start + accent.end) / 2
		if mark := combining[accent.text]; mark != "" && middle > letter.start && middle < letter.end && letter.text != " " {
			letter.text = norm.NFC.String(strings.Replace(letter.text, "ı", "i", 1) + mark)
			return letter, true
		}
	}
	return a, false
}

// exponent returns the raised form of a small digit or sign that is set above a number, which it would otherwise lengthen.
func exponent(base, g placed) string {
	if g.height-base.height < 0.2*base.size || g.size > 0.9*base.size || len(base.text) != 1 || base.text < "0" || base.text > "9" {
		return ""
	}
	r, size := utf8.DecodeRuneInString(g.text)
	i := strings.IndexRune("0123456789+-−", r)
	if i < 0 || size != len(g.text) {
		return ""
	}
	return string([]rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")[i])
}
