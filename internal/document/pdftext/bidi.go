package pdftext

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/bidi"
)

// direction is which way a piece of text reads.
type direction uint8

const (
	neutral direction = iota
	leftToRight
	rightToLeft
	digit
)

func directionOf(text string) direction {
	found := neutral
	for _, r := range text {
		properties, _ := bidi.LookupRune(r)
		switch properties.Class() {
		case bidi.L:
			return leftToRight
		case bidi.R, bidi.AL:
			return rightToLeft
		case bidi.EN, bidi.AN:
			found = digit
		}
	}
	return found
}

// countDirections returns by how many glyphs right-to-left letters outnumber the others, and whether there are any.
func countDirections(line []placed) (excess int, found bool) {
	if !slices.ContainsFunc(line, func(g placed) bool { return len(g.text) > 1 && directionOf(g.text) == rightToLeft }) {
		return 0, false
	}
	for _, g := range line {
		switch directionOf(g.text) {
		case rightToLeft:
			excess++
		case leftToRight:
			excess--
		}
	}
	return excess, true
}

// piece is a glyph with its marks, or a space.
type piece struct {
	text      string
	direction direction
}

// readingOrder undoes the Unicode bidirectional algorithm for a line. Writers draw such lines from the left, from the right or
// word by word, so only the glyphs' places count. The excess of right-to-left letters, in the line and in the document so far,
// says which way the line reads as a whole.
func readingOrder(line []placed, lineExcess, documentExcess int) []string {
	pieces := fromLeft(line)
	base := baseDirection(pieces, lineExcess, documentExcess)
	resolveNumbers(pieces, base)
	resolveNeutrals(pieces, base)
	// Numbers read from the left wherever they are, and Latin words do inside a line that reads from the right.
	if base == rightToLeft {
		reverseRuns(pieces, func(p piece) bool { return p.direction != rightToLeft })
		slices.Reverse(pieces)
	} else {
		reverseRuns(pieces, func(p piece) bool { return p.direction == digit })
		reverseRuns(pieces, func(p piece) bool { return p.direction != leftToRight })
	}
	mirrorBrackets(pieces)
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		texts[i] = p.text
	}
	return texts
}

func isMark(g placed) bool {
	r, _ := utf8.DecodeRuneInString(g.text)
	return unicode.Is(unicode.Mn, r)
}

// fromLeft sorts the glyphs, puts each mark after the letter that it is on, and adds the spaces.
func fromLeft(line []placed) []piece {
	var letters, marks []placed
	for _, g := range line {
		if isMark(g) {
			marks = append(marks, g)
		} else {
			letters = append(letters, g)
		}
	}
	if len(letters) == 0 {
		letters, marks = marks, nil
	}
	slices.SortStableFunc(letters, func(a, b placed) int { return cmp.Compare(a.start+a.end, b.start+b.end) })
	// Text that is drawn twice, to look bold, would have each letter doubled.
	letters = slices.CompactFunc(letters, func(a, b placed) bool { return a.text == b.text && math.Abs(a.start-b.start) < (a.end-a.start)/4 })
	for _, mark := range marks {
		// A mark has no width, and is drawn to the right of its origin.
		at := (mark.start+mark.end)/2 + 0.2*mark.size
		i, _ := slices.BinarySearchFunc(letters, at, func(g placed, x float64) int { return cmp.Compare(g.end, x) })
		i = min(i, len(letters)-1)
		if letters[i].text == " " && i+1 < len(letters) {
			i++
		}
		if len(letters[i].text) < 64 {
			letters[i].text += mark.text
		}
	}
	pieces := make([]piece, 0, len(letters))
	end := letters[0].start
	for _, g := range letters {
		if g.start-end > wordGap*g.size {
			pieces = append(pieces, piece{text: " "})
		}
		pieces, end = append(pieces, piece{g.text, directionOf(g.text)}), max(end, g.end, g.next)
	}
	return pieces
}

// baseDirection is that of the letters at both ends of the line, unless most of its letters disagree. Then, and where the ends
// differ, it is the document's.
func baseDirection(pieces []piece, lineExcess, documentExcess int) direction {
	var left, right direction
	for _, p := range pieces {
		if p.direction == leftToRight || p.direction == rightToLeft {
			left, right = cmp.Or(left, p.direction), p.direction
		}
	}
	switch {
	case left == right && (left == rightToLeft) == (lineExcess > 0):
		return left
	case documentExcess > 0, left != right && lineExcess > len(pieces)/3:
		return rightToLeft
	}
	return leftToRight
}

// resolveNumbers joins separators and signs to their number, and a number to the Latin word that it follows.
func resolveNumbers(pieces []piece, base direction) {
	isDigit := func(i int) bool { return i >= 0 && i < len(pieces) && pieces[i].direction == digit }
	for i, p := range pieces {
		if p.direction != neutral || p.text == "" {
			continue
		}
		between := isDigit(i-1) && isDigit(i+1) && strings.Trim(p.text, ".,:/-+،") == ""
		if between || (isDigit(i-1) || isDigit(i+1)) && strings.Trim(p.text, "%$€£₪#°") == "" {
			pieces[i].direction = digit
		}
	}
	last := base
	for i, p := range pieces {
		switch {
		case p.direction == digit && last == leftToRight:
			pieces[i].direction = leftToRight
		case p.direction == leftToRight, p.direction == rightToLeft:
			last = p.direction
		}
	}
}

// resolveNeutrals gives spaces and punctuation the direction of the text on both sides, or else the line's.
func resolveNeutrals(pieces []piece, base direction) {
	side := func(i int) direction {
		switch {
		case i < 0 || i == len(pieces):
			return base
		case pieces[i].direction == leftToRight:
			return leftToRight
		}
		return rightToLeft
	}
	forEachRun(pieces, func(p piece) bool { return p.direction == neutral }, func(start, end int) {
		resolved := base
		if side(start-1) == side(end) {
			resolved = side(end)
		}
		for i := start; i < end; i++ {
			pieces[i].direction = resolved
		}
	})
}

func forEachRun(pieces []piece, in func(piece) bool, do func(start, end int)) {
	for start := 0; start < len(pieces); start++ {
		end := start
		for end < len(pieces) && in(pieces[end]) {
			end++
		}
		if end > start {
			do(start, end)
			start = end
		}
	}
}

func reverseRuns(pieces []piece, in func(piece) bool) {
	forEachRun(pieces, in, func(start, end int) { slices.Reverse(pieces[start:end]) })
}

// mirrorBrackets turns the brackets of right-to-left text round, if they face away from the words that they enclose.
// Some writers name the character that a bracket stands for, and others the shape that it has on the page.
func mirrorBrackets(pieces []piece) {
	const brackets = "()[]{}"
	indexOf := func(p piece) int {
		if p.direction != rightToLeft || len(p.text) != 1 {
			return -1
		}
		return strings.Index(brackets, p.text)
	}
	isSpace := func(i int) bool { return i < 0 || i == len(pieces) || pieces[i].text == " " }
	backward := 0
	for i, p := range pieces {
		switch at := indexOf(p); {
		case at < 0, isSpace(i-1) == isSpace(i+1):
		case (at%2 == 0) == isSpace(i+1):
			backward++
		default:
			backward--
		}
	}
	for i, p := range pieces {
		if at := indexOf(p); at >= 0 && backward > 0 {
			pieces[i].text = string(brackets[at^1])
		}
	}
}
