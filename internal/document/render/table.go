package render

import (
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

const (
	// maxCellText is the most that a cell of a table without headers may hold
	// before the table is taken for page layout.
	maxCellText = 600
	// maxColumns, and maxRepeat, the most text that a span repeats, keep a
	// small table from standing for a huge one.
	maxColumns = 100
	maxRepeat  = 200
)

func rows(table *html.Node) (all []*html.Node) {
	for section := range table.ChildNodes() {
		for row := range section.ChildNodes() {
			if row.DataAtom == atom.Tr {
				all = append(all, row)
			}
		}
	}
	return all
}

func isCell(n *html.Node) bool { return n.DataAtom == atom.Td || n.DataAtom == atom.Th }

// isDataTable tells a table of values from one that lays out a page.
func isDataTable(table *html.Node) bool {
	if role := dom.Attr(table, "role"); role == "presentation" || role == "none" {
		return false
	}
	var headers bool
	var cells, widest, text, longest int
	for n := range dom.All(table) {
		switch {
		case n.DataAtom == atom.Table, n.DataAtom == atom.Pre:
			return false
		case n.DataAtom == atom.Tr:
			cells = 0
		case isCell(n):
			headers = headers || n.DataAtom == atom.Th
			cells, text = cells+1, 0
			widest = max(widest, cells)
		case n.Type == html.TextNode:
			text += len(dom.OneLine(n.Data))
			longest = max(longest, text)
		}
	}
	return widest > 1 && (headers || longest <= maxCellText)
}

// span is a cell that reaches into the rows below it.
type span struct {
	cell *html.Node
	rows int
}

// table writes a rectangle. A cell that spans rows or header columns is
// repeated, so that each row and column can be read by itself.
func (b *builder) table(n *html.Node) {
	for c := range n.ChildNodes() {
		if c.DataAtom == atom.Caption {
			b.node(c)
		}
	}
	var grid [][]*html.Node
	var spans []span
	for _, row := range rows(n) {
		if cells := b.row(row, &spans); !allEmpty(cells) {
			grid = append(grid, cells)
		}
	}
	body := dom.Element(atom.Tbody)
	for _, cells := range grid {
		row := dom.Element(atom.Tr)
		for _, cell := range cells {
			row.AppendChild(cell)
		}
		for range min(len(spans), maxColumns) - len(cells) {
			row.AppendChild(dom.Element(row.FirstChild.DataAtom))
		}
		body.AppendChild(row)
	}
	table := dom.Element(atom.Table)
	adopt(table, body)
	adopt(b.block, table)
}

func (b *builder) row(row *html.Node, spans *[]span) (cells []*html.Node) {
	carry := func() {
		for len(cells) < len(*spans) && (*spans)[len(cells)].rows > 0 {
			s := &(*spans)[len(cells)]
			s.rows--
			cells = append(cells, repeat(s.cell))
		}
	}
	for source := range row.ChildNodes() {
		if !isCell(source) {
			continue
		}
		carry()
		cell := dom.Element(source.DataAtom)
		b.inCell = true
		b.within(cell, func() { b.children(source) })
		b.inCell = false
		down := spanOf(source, "rowspan") - 1
		for i := range max(1, min(spanOf(source, "colspan"), maxColumns-len(cells))) {
			if i > 0 && cell.DataAtom == atom.Th {
				cell = repeat(cell)
			} else if i > 0 {
				cell = dom.Element(atom.Td)
			}
			if len(cells) == len(*spans) {
				*spans = append(*spans, span{})
			}
			if len(cells) < maxColumns {
				(*spans)[len(cells)] = span{cell, down}
			}
			cells = append(cells, cell)
		}
	}
	for carry(); len(cells) < min(len(*spans), maxColumns); carry() {
		cells = append(cells, dom.Element(atom.Td))
	}
	return cells
}

func spanOf(cell *html.Node, key string) int {
	value := dom.Attr(cell, key)
	if value == "" {
		return 1
	}
	n, _ := strconv.Atoi(value)
	return max(n, 1)
}

// repeat returns a cell with the words of cell.
func repeat(cell *html.Node) *html.Node {
	again := dom.Element(cell.DataAtom)
	size := 0
	for n := range dom.All(cell) {
		if size += len(n.Data); size > maxRepeat {
			return again
		}
	}
	if text := dom.Text(cell); text != "" {
		again.AppendChild(&html.Node{Type: html.TextNode, Data: text})
	}
	return again
}

func allEmpty(cells []*html.Node) bool {
	for _, cell := range cells {
		if cell.FirstChild != nil {
			return false
		}
	}
	return true
}
