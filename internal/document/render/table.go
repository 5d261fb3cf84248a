package render

import (
	"cmp"
	"iter"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

const (
	// maxCellText is the most that a cell of a table without headers may hold
	// before the table is taken for page layout.
	maxCellText = 600
	// maxRepeat is the most text that a span repeats.
	maxRepeat = 200
	// cellCost is the bytes of output that a cell counts as, beside its text.
	cellCost = len("<td></td>")
	// maxColspan is HTML's own limit.
	maxColspan = 1000

	// The attributes of a clean tree's table and of its packed rows.
	columnsAttribute = "columns"
	heldRows         = "rows"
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

// Rows yields the cells of each row of a clean tree's table, all of one length.
// The slice and its cells are good only until the next row.
func Rows(table *html.Node) iter.Seq[[]*html.Node] {
	return func(yield func([]*html.Node) bool) {
		columns, _ := strconv.Atoi(dom.Attr(table, columnsAttribute))
		cells, spare := make([]*html.Node, 0, columns), []*html.Node(nil)
		blank := map[atom.Atom]*html.Node{atom.Td: dom.Element(atom.Td), atom.Th: dom.Element(atom.Th)}
		send := func() bool {
			for len(cells) < columns {
				cells = append(cells, blank[cells[0].DataAtom])
			}
			row := cells[:columns]
			cells = cells[:0]
			return yield(row)
		}
		for _, row := range rows(table) {
			packed := cmp.Or(dom.Attr(row, heldRows), dom.Packed(row))
			if packed == "" {
				for cell := row.FirstChild; cell != nil; cell = cell.NextSibling {
					cells = append(cells, cell)
				}
				if len(cells) > 0 && !send() {
					return
				}
				continue
			}
			for line := range strings.SplitSeq(strings.TrimSuffix(packed, dom.RowSeparator), dom.RowSeparator) {
				for text := range strings.SplitSeq(line, dom.CellSeparator) {
					if len(spare) == len(cells) {
						spare = append(spare, dom.Element(atom.Td))
						spare[len(cells)].AppendChild(dom.TextNode(""))
					}
					spare[len(cells)].FirstChild.Data = text
					cells = append(cells, spare[len(cells)])
				}
				if !send() {
					return
				}
			}
		}
	}
}

// isDataTable tells a table of values from one that lays out a page.
func isDataTable(table *html.Node) bool {
	if role := dom.Attr(table, "role"); role == "presentation" || role == "none" {
		return false
	}
	var count, widest, headers, rowHeads, long, withBlocks, firstHeaders, firstCells int
	all := rows(table)
	for i, row := range all[:min(len(all), 200)] {
		cells := 0
		for cell := range row.ChildNodes() {
			if !isCell(cell) {
				continue
			}
			if cell.DataAtom == atom.Th {
				headers++
				if cells == 0 {
					rowHeads++
				}
			}
			isLong, hasBlock := measureCell(cell)
			if isLong {
				long++
			}
			if hasBlock {
				withBlocks++
			}
			cells++
		}
		count, widest = count+cells, max(widest, cells)
		if i == 0 {
			firstHeaders, firstCells = headers, cells
		}
	}
	headRow := len(all) > 1 && firstHeaders > 0 && firstHeaders >= firstCells-1
	switch {
	case widest < 2:
		return headRow && long+withBlocks == 0
	case headRow && firstCells > 1, rowHeads > 1 && 2*rowHeads > min(len(all), 200):
		return true
	case withBlocks > 0:
		return len(all) > 1 && long == 0 && 4*withBlocks <= count
	}
	return headers > 0 || long == 0
}

// measureCell looks no further into a cell than it takes to find it long.
func measureCell(cell *html.Node) (long, hasBlock bool) {
	text, nodes := 0, 0
	for n := range dom.All(cell) {
		hasBlock = hasBlock || n.DataAtom == atom.Table || n.DataAtom == atom.Pre
		if n.Type == html.TextNode {
			text += len(dom.OneLine(n.Data[:min(len(n.Data), 8*maxCellText)]))
		}
		nodes++
		if text > maxCellText || nodes > maxCellText {
			return true, hasBlock || dom.Find(cell, atom.Table) != nil
		}
	}
	return false, hasBlock
}

// span is a cell that reaches into the rows below it.
type span struct {
	tag  atom.Atom
	text string
	rows int
}

// grid is a table that is being built.
type grid struct {
	spans   []span
	columns int // up to the last in which a cell starts
	rows    int
}

// table writes a rectangle. A cell that spans rows or header columns is
// repeated, so that each row and column can be read by itself.
func (b *builder) table(n *html.Node) {
	for c := range n.ChildNodes() {
		if c.DataAtom == atom.Caption {
			b.node(c)
		}
	}
	var g grid
	var section *html.Node
	body := b.element(atom.Tbody)
	for _, row := range rows(n) {
		packed := dom.Packed(row)
		if row.Parent != section || packed != "" {
			g.spans, section = nil, row.Parent
		}
		before := g.rows * g.columns
		if packed != "" {
			row = b.packedRows(packed, &g)
		} else {
			row = b.row(row, &g)
		}
		b.spend((g.rows*g.columns - before) * cellCost) // a late wide row pads all those before it
		if b.stopped() && (body.FirstChild != nil || row == nil) {
			break
		}
		if row != nil {
			body.AppendChild(row)
			body.Attr = []html.Attribute{{Key: columnsAttribute, Val: strconv.Itoa(g.columns)}}
		}
	}
	table := b.element(atom.Table)
	table.Attr, body.Attr = body.Attr, nil
	adopt(table, body)
	adopt(b.block, table)
}

// packedRows tidies the white space of packed rows, and leaves out the empty ones.
func (b *builder) packedRows(packed string, g *grid) *html.Node {
	out := make([]byte, 0, len(packed))
	for line := range strings.SplitSeq(packed, dom.RowSeparator) {
		mark, cells := len(out), 0
		for text := range strings.SplitSeq(line, dom.CellSeparator) {
			out = append(append(out, dom.OneLine(text)...), dom.CellSeparator...)
			cells++
		}
		if len(out) == mark+cells {
			out = out[:mark]
			continue
		}
		out[len(out)-1] = dom.RowSeparator[0]
		g.rows, g.columns = g.rows+1, max(g.columns, cells)
	}
	if len(out) == 0 {
		return nil
	}
	b.spend(len(out))
	return dom.Pack(string(out))
}

// row returns nil for a row with nothing in it.
func (b *builder) row(source *html.Node, g *grid) *html.Node {
	row, column, empty := b.element(atom.Tr), 0, true
	put := func(tag atom.Atom, text string) {
		cell := b.element(tag)
		if text != "" {
			cell.AppendChild(b.textNode(text))
			empty = false
		}
		row.AppendChild(cell)
		column++
	}
	carry := func() {
		for column < len(g.spans) && g.spans[column].rows > 0 {
			s := &g.spans[column]
			s.rows--
			put(s.tag, s.text)
		}
	}
	for c := source.FirstChild; c != nil && !b.stopped(); c = c.NextSibling {
		if !isCell(c) {
			continue
		}
		carry()
		cell, start := b.cell(c), column
		row.AppendChild(cell)
		column++
		g.columns, empty = max(g.columns, column), empty && cell.FirstChild == nil
		across, down := min(spanOf(c, "colspan"), maxColspan), spanOf(c, "rowspan")-1
		if across == 1 && down == 0 {
			continue
		}
		s := span{tag: cell.DataAtom, rows: down}
		if _, short := dom.ShortText(cell, maxRepeat); short {
			s.text = CellText(cell)
		}
		for i := start; i < start+across; i++ {
			if i > start && s.tag == atom.Td {
				s.text = ""
			}
			if i > start {
				put(s.tag, s.text)
			}
			for len(g.spans) <= i {
				g.spans = append(g.spans, span{})
			}
			g.spans[i] = s
		}
	}
	for len(g.spans) > 0 && g.spans[len(g.spans)-1].rows == 0 {
		g.spans = g.spans[:len(g.spans)-1]
	}
	for carry(); column < len(g.spans); carry() {
		put(atom.Td, "")
	}
	if empty {
		return nil
	}
	g.rows++
	return row
}

func (b *builder) cell(source *html.Node) *html.Node {
	cell := b.element(source.DataAtom)
	b.inCell = true
	b.within(cell, func() { b.children(source) })
	b.inCell = false
	return cell
}

// blockInCell adds a block as lines of a cell. Code stays code, and a table keeps a line for each row.
func (b *builder) blockInCell(n *html.Node) {
	switch {
	case n.DataAtom == atom.Pre:
		for line := range strings.Lines(codeOf(n)) {
			if b.stopped() {
				break
			}
			holder := dom.Element(atom.Code)
			holder.AppendChild(dom.TextNode(line))
			b.marked(holder, mark{tag: atom.Code})
			b.endLine()
		}
	case n.DataAtom == atom.Tr && dom.Packed(n) != "":
		for line := range strings.SplitSeq(dom.Packed(n), dom.RowSeparator) {
			b.words(strings.ReplaceAll(line, dom.CellSeparator, "; "))
			b.endLine()
		}
	case n.DataAtom == atom.Tr:
		for cell := range n.ChildNodes() {
			if isCell(cell) && b.tip != nil {
				b.space = false
				b.words("; ")
			}
			b.children(cell)
		}
	default:
		b.children(n)
	}
}

func spanOf(cell *html.Node, key string) int {
	value := strings.TrimSpace(dom.Attr(cell, key))
	if value == "" {
		return 1
	}
	if value == "0" && key == "rowspan" { // to the end of its section
		return 1 << 16
	}
	n, _ := strconv.Atoi(value)
	return max(n, 1)
}
