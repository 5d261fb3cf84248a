package dom

import (
	"bytes"
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A cell takes twenty times its size as nodes. So in a long table, a run of rows
// that hold only text is packed into the text of one cell, with these between
// the cells and the rows. To all but the writer of tables they are white space.
const (
	CellSeparator = "\x1f"
	RowSeparator  = "\x1e"

	packedAttribute = "data-packed-rows"
	// unpackedRows is how many rows of a table are left as they are.
	unpackedRows = 200
	packSize     = 32 << 10
)

// Packed returns the rows that a tr element stands for, or "" if it is an ordinary row.
func Packed(row *html.Node) string {
	if !HasAttr(row, packedAttribute) || row.FirstChild == nil || row.FirstChild.FirstChild == nil {
		return ""
	}
	return row.FirstChild.FirstChild.Data
}

// Pack returns a tr element that stands for rows.
func Pack(rows string) *html.Node {
	row, cell := Element(atom.Tr, packedAttribute, ""), Element(atom.Td)
	cell.AppendChild(TextNode(rows))
	row.AppendChild(cell)
	return row
}

// packer is how far the slimmer is into a table.
type packer struct {
	rows    int
	spanned int // the last row that a cell so far reaches into
}

func (s *slimmer) noteTable(tag atom.Atom, written []byte) {
	switch tag {
	case atom.Table:
		s.packer = packer{}
		s.tables++
	case atom.Tr:
		s.rows++
	case atom.Td, atom.Th:
		if i := bytes.IndexByte(written, ' '); i >= 0 {
			s.spanned = max(s.spanned, s.rows+rowSpan(bytes.ToLower(written[i:]))-1)
		}
	}
}

func rowSpan(attributes []byte) int {
	_, value, _ := bytes.Cut(attributes, []byte("rowspan"))
	value = bytes.TrimLeft(value, `="' `)
	n, _ := strconv.Atoi(string(value[:len(value)-len(bytes.TrimLeft(value, "0123456789"))]))
	return min(n, 1<<16)
}

// packRows packs the plain rows at the position, and reports whether there were any.
func (s *slimmer) packRows() bool {
	if s.allAttributes || s.rows < max(unpackedRows, s.spanned) {
		return false
	}
	start, mark := s.pos, len(s.out)
	s.out = append(s.out, "<tr "+packedAttribute+"><td>"...)
	for s.pos-start < packSize {
		out, end := appendPlainRow(s.out, s.src, s.pos)
		if end < 0 {
			break
		}
		s.out, s.pos = out, end
	}
	if s.pos == start {
		s.out = s.out[:mark]
		return false
	}
	s.out = append(s.out, "</tr>"...)
	s.nodes += 4
	return true
}

// appendPlainRow returns the end of the row at i, or -1 if it has more than text in its cells.
func appendPlainRow(out, src []byte, i int) (_ []byte, end int) {
	i = plainTag(src, i, "tr")
	if i < 0 {
		return nil, -1
	}
	for cells := 0; ; cells++ {
		i = skipSpace(src, i)
		next := max(plainTag(src, i, "td"), plainTag(src, i, "th"))
		if next < 0 {
			end = plainTag(src, i, "/tr")
			if end < 0 && plainTag(src, i, "tr") >= 0 {
				end = i
			}
			if cells == 0 || end < 0 {
				return nil, -1
			}
			return append(out, RowSeparator...), skipSpace(src, end)
		}
		if cells > 0 {
			out = append(out, CellSeparator...)
		}
		for i = next; i < len(src) && src[i] != '<'; i++ {
			out = append(out, max(src[i], ' '))
		}
		i = max(i, plainTag(src, i, "/td"), plainTag(src, i, "/th"))
	}
}

// plainTag returns the end of the tag at i if it has the name, and no attribute
// that may span or hide cells. Otherwise it returns -1.
func plainTag(src []byte, i int, name string) int {
	end := i + 1 + len(name)
	if end >= len(src) || src[i] != '<' || src[end-1]|0x20 != name[len(name)-1] || !bytes.EqualFold(src[i+1:end], []byte(name)) {
		return -1
	}
	if src[end] == '>' {
		return end + 1
	}
	attributes, _, closed := bytes.Cut(src[end:min(end+256, len(src))], []byte(">"))
	if !closed || !isSpace(src[end]) || bytes.Count(attributes, []byte(`"`))%2+bytes.Count(attributes, []byte("'"))%2 > 0 {
		return -1
	}
	for _, word := range [...]string{"span", "SPAN", "Span", "hidden", "none"} {
		if bytes.Contains(attributes, []byte(word)) {
			return -1
		}
	}
	return end + len(attributes) + 1
}
