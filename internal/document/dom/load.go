package dom

import (
	"slices"

	"golang.org/x/net/html/atom"
)

const (
	// maxOpenMarks caps the formatting elements, such as <b>, inside one another.
	maxOpenMarks = 8
	// freeCopying is how many bytes the parser may copy to join texts before they
	// are first kept apart, and copyingStep how many between later partings.
	freeCopying, copyingStep = 32 << 20, 64 << 10
)

// MaxNodes is how many elements and texts are made of a document of size bytes.
// Each takes some 300 bytes by the time that it is written, and "<p>x" makes two.
func MaxNodes(size int) int { return max(150_000, size/8) }

// load estimates what the parser will make of the markup so far.
//
// A formatting element that is still open at the end of its block is made again
// in every later block, so a few hundred of them multiply a page. clones is an
// upper bound on those copies. With closeEarly there are none, because each
// formatting element is closed at the next block.
type load struct {
	nodes, clones int
	closeEarly    bool
	open          []atom.Atom // formatting elements since the last block boundary
	loose         int         // those that were open at a boundary
	inLink, inP   bool
	afterBlock    bool // the last thing written is a block's tag

	// The parser joins texts that only ignored tags stand between by copying both.
	joined, copied int
	parted         bool
	tables         int // how many are open
}

func (s *slimmer) text(text []byte) {
	s.nodes++
	s.afterBlock = false
	s.copied += s.joined
	if s.copied > freeCopying || (s.parted && s.copied > copyingStep) {
		s.out = append(s.out, "<wbr/><!---->"...) // in a table, only the first parts words, and only the second white space
		s.joined, s.copied, s.parted = 0, 0, true
	}
	s.joined += len(text)
	s.out = append(s.out, text...)
}

// countStart counts a start tag that is about to be copied, and reports whether it may stay.
func (s *slimmer) countStart(tag atom.Atom) bool {
	s.nodes++
	s.afterBlock = IsBlock(tag) && s.partsText(tag)
	if s.partsText(tag) {
		s.joined = 0
	}
	switch {
	case tag == atom.A:
		s.inLink = true
	case isFormatting(tag) && len(s.open) < maxOpenMarks:
		s.open = append(s.open, tag)
	case isFormatting(tag):
		s.loose++
		return !s.closeEarly
	case isBoundary(tag):
		s.boundary()
		s.inP = tag == atom.P
		if s.inLink {
			s.nodes += 2
		}
	}
	s.countClones()
	return true
}

func (s *slimmer) countEnd(tag atom.Atom) {
	s.afterBlock = tag == atom.Div || tag == atom.P || tag == atom.Li || tag == atom.Ul
	switch {
	case tag == atom.A:
		s.inLink = false
	case isFormatting(tag):
		if i := slices.Index(s.open, tag); i >= 0 {
			s.open = slices.Delete(s.open, i, i+1)
		}
	case isBoundary(tag):
		s.boundary()
	}
	if tag == atom.Table {
		s.tables = max(s.tables-1, 0)
	}
	if tag == atom.Br || (tag == atom.P && !s.inP) { // these stand for a start tag
		s.nodes++
	}
	s.inP = s.inP && tag != atom.P
	s.countClones()
}

// partsText reports whether the texts on either side of a start tag become two nodes.
func (s *slimmer) partsText(tag atom.Atom) bool {
	switch tag {
	case atom.Td, atom.Th:
		return s.tables > 0
	case atom.Html, atom.Head, atom.Body, atom.Form, atom.Frame, atom.Frameset, atom.Caption, atom.Col, atom.Colgroup,
		atom.Tbody, atom.Thead, atom.Tfoot, atom.Tr:
		return false
	}
	return true
}

func (s *slimmer) countClones() {
	if !s.closeEarly {
		s.clones += s.loose
	}
}

func (s *slimmer) boundary() {
	if s.closeEarly {
		for _, tag := range slices.Backward(s.open) {
			s.out = append(append(append(s.out, "</"...), tag.String()...), '>')
		}
	}
	s.loose += len(s.open)
	s.open = s.open[:0]
}

func isFormatting(tag atom.Atom) bool {
	switch tag {
	case atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}

// isBoundary reports whether tag may keep the end tag of a formatting element from closing it.
func isBoundary(tag atom.Atom) bool {
	switch tag {
	case atom.Applet, atom.Button, atom.Col, atom.Colgroup, atom.Dir, atom.Iframe, atom.Listing, atom.Marquee, atom.Math,
		atom.Noembed, atom.Noframes, atom.Noscript, atom.Object, atom.Plaintext, atom.Search, atom.Select, atom.Svg,
		atom.Template, atom.Textarea, atom.Title, atom.Xmp:
		return true
	}
	return IsBlock(tag)
}

// maxAttributes is lowest for a link, which the parser may copy into every later block.
func maxAttributes(tag atom.Atom, all bool) int {
	switch {
	case tag != atom.A:
		return 256
	case all:
		return 40
	}
	return 10
}
