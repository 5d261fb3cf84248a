package office

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// address is a cell's row and column, each from 1.
type address struct{ row, column int32 }

func (a address) compare(b address) int {
	return cmp.Or(cmp.Compare(a.row, b.row), cmp.Compare(a.column, b.column))
}

func (a address) String() string {
	letters := ""
	for n := a.column; n > 0; n = (n - 1) / 26 {
		letters = string('A'+(n-1)%26) + letters
	}
	return letters + strconv.Itoa(int(a.row))
}

// parseAddress reads a reference such as "B12". A part that is missing or far too large is 0.
func parseAddress(ref string) (a address) {
	if len(ref) > 16 {
		return a
	}
	ref = strings.ToUpper(strings.ReplaceAll(ref, "$", ""))
	digits := strings.TrimLeft(ref, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	if letters := ref[:len(ref)-len(digits)]; len(letters) <= 5 {
		for _, letter := range letters {
			a.column = a.column*26 + letter - 'A' + 1
		}
	}
	if row, err := strconv.ParseUint(digits, 10, 30); err == nil {
		a.row = int32(row)
	}
	return a
}

func parseRange(ref string) (first, last address) {
	from, to, _ := strings.Cut(ref, ":")
	return parseAddress(from), parseAddress(cmp.Or(to, from))
}

// filled is a cell that shows something.
type filled struct {
	address
	text string
}

// sheet holds only the cells that show something, so the size that a sheet claims costs nothing.
type sheet struct {
	*workbook
	cells  []filled // sorted
	size   int      // about what they will take of the budget
	links  map[address]string
	merged map[address]address // the last cell of a range, by its first
}

func (b *workbook) readSheet(part string) {
	rels := b.relationsOf(part)
	s := &sheet{workbook: b, links: map[address]string{}, merged: map[address]address{}}
	for section := range b.childrenOf(part) {
		if section.Name == "sheetData" {
			s.readCells(section)
		}
		if s.size > b.left {
			break
		}
		for e := range section.Find("mergeCell", "hyperlink") {
			first, last := parseRange(e.Attr("ref"))
			if link := withFragment(rels.of(e).address, e.Attr("location")); link != "" && b.keep(link) {
				s.links[first] = link
			} else if e.Name == "mergeCell" && b.keep("") {
				s.merged[first] = last
			}
		}
	}
	cut := s.size > b.left
	s.write()
	if cut {
		b.stop(errLongText)
	}
	b.readComments(rels.first("comments"))
	for _, name := range rels.parts("drawing") {
		for root := range b.part(name) {
			(&shapes{reader: b.reader, relations: b.relationsOf(name)}).read(root)
		}
	}
}

func (s *sheet) readCells(data element) {
	defer func() {
		slices.SortStableFunc(s.cells, func(a, b filled) int { return a.compare(b.address) })
		s.cells = slices.CompactFunc(s.cells, func(a, b filled) bool { return a.address == b.address })
	}()
	var at address
	for row := range data.Children() {
		at = address{row: cmp.Or(parseAddress(row.Attr("r")).row, at.row+1)}
		for c := range row.Children() {
			given := parseAddress(c.Attr("r"))
			at = address{cmp.Or(given.row, at.row), cmp.Or(given.column, at.column+1)}
			text, link := s.value(c)
			if text == "" {
				continue
			}
			if link != "" && s.keep(link) {
				s.links[at] = link
			}
			s.cells, s.size = append(s.cells, filled{at, text}), s.size+elementCost+len(text)
			if s.size > s.left {
				return
			}
		}
	}
}

func (s *sheet) writeText(c filled) {
	if link := s.links[c.address]; link != "" {
		s.element(linkTag(link), c.text)
	} else {
		s.text(c.text)
	}
}

// write gives the sheet as a table without its empty rows and columns. Lone cells above the table are its titles.
func (s *sheet) write() {
	const maxTitles = 5
	var rows [][]filled
	for rest := s.cells; len(rest) > 0; {
		n := sort.Search(len(rest), func(i int) bool { return rest[i].row > rest[0].row })
		rows, rest = append(rows, rest[:n]), rest[n:]
	}
	titles := slices.IndexFunc(rows, func(row []filled) bool { return len(row) > 1 })
	if titles < 0 || titles > maxTitles || titles == len(rows)-1 {
		titles = 0
	}
	if len(s.cells) == 1 {
		titles = 1
	}
	for _, row := range rows[:titles] {
		s.wrap("p", s.capture(func() { s.writeText(row[0]) }))
	}
	cells := s.cells[titles:]
	columns := make([]int32, len(cells))
	for i, c := range cells {
		columns[i] = c.column
	}
	slices.Sort(columns)
	columns, rows = slices.Compact(columns), rows[titles:]
	switch {
	case len(rows) == 0:
	case len(rows)*len(columns) > 1000+20*len(cells):
		s.writeScattered(rows)
	default:
		s.writeGrid(rows, columns)
	}
}

// writeScattered lists cells by their addresses, where a table would be nearly all gaps.
func (s *sheet) writeScattered(rows [][]filled) {
	s.open("ul")
	for _, row := range rows {
		for _, c := range row {
			if s.left >= 0 {
				s.open("li")
				s.text(c.String() + ": ")
				s.writeText(c)
				s.close("li")
			}
		}
	}
	s.close("ul")
}

func (s *sheet) writeGrid(rows [][]filled, columns []int32) {
	coveredUntil := make([]int, len(columns)) // by column, the first row that no merged cell reaches
	var line []cell
	s.open("table")
	tag := "th"
	for i := 0; i < len(rows) && s.left >= 0; i++ {
		line = line[:0]
		row := rows[i]
		for j, column := range columns {
			var c filled
			if len(row) > 0 && row[0].column == column {
				c, row = row[0], row[1:]
			}
			if coveredUntil[j] > i { // a spreadsheet does not show what a merged cell covers either
				s.charge(elementCost)
				continue
			}
			wide, high := 1, 1
			if last, ok := s.merged[c.address]; ok && c.text != "" {
				high = max(1, sort.Search(len(rows)-i, func(k int) bool { return rows[i+k][0].row > last.row }))
				for wide < maxSpan && j+wide < len(columns) && columns[j+wide] <= last.column && coveredUntil[j+wide] <= i {
					wide++
				}
			}
			for k := range wide {
				coveredUntil[j+k] = i + high
			}
			line = append(line, s.newCell(s.capture(func() { s.writeText(c) }), wide, high))
		}
		s.tableRow(tag, line)
		tag = "td"
	}
	s.close("table")
}

func (b *workbook) readComments(part string) {
	b.aside("Notes:", b.capture(func() {
		for root := range b.part(part) {
			for e := range root.Find("comment") {
				b.element("p", e.Attr("ref")+": "+unescapeCell(b.textIn(e)))
			}
		}
	}))
}
