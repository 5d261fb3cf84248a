package records

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// maxColumns bounds the width of a table, whatever its cells claim to span.
const maxColumns = 256

// The fields for a line across a table: one that follows its record, and one that heads several.
const (
	detailsField = "details"
	groupField   = "group"
)

// grid is a table, with each cell at its column.
type grid struct {
	// names has the name of each column, or "" if the header gives none.
	names   []string
	records []gridRecord
	// lines holds the texts of the lines across the table that belong to no record.
	lines []string
}

type gridRecord struct {
	trs            []*html.Node
	cells          []*html.Node // nil where the record has none
	group, details string
}

func span(cell *html.Node, attr string) int {
	n, _ := strconv.Atoi(dom.Attr(cell, attr))
	return min(max(n, 1), maxColumns)
}

func cellsOf(tr *html.Node) []*html.Node {
	return slices.DeleteFunc(elementsIn(tr), func(n *html.Node) bool { return n.Data != "td" && n.Data != "th" })
}

// place returns, for each tr, the cell that covers each column.
func place(trs []*html.Node) [][]*html.Node {
	placed := make([][]*html.Node, len(trs))
	var above []*html.Node
	var left []int // how many more rows the cell above covers
	for i, tr := range trs {
		var row []*html.Node
		carry := func() {
			for len(row) < len(left) && left[len(row)] > 0 {
				left[len(row)]--
				row = append(row, above[len(row)])
			}
		}
		for _, cell := range cellsOf(tr) {
			carry()
			for range min(span(cell, "colspan"), maxColumns-len(row)) {
				if len(row) == len(left) {
					left, above = append(left, 0), append(above, nil)
				}
				left[len(row)], above[len(row)] = span(cell, "rowspan")-1, cell
				row = append(row, cell)
			}
		}
		carry()
		placed[i] = row
	}
	return placed
}

var headClass = regexp.MustCompile(`(?i)head`)

func isHeadRow(tr *html.Node) bool {
	cells := slices.DeleteFunc(cellsOf(tr), func(c *html.Node) bool { return c.Data == "td" && !hasWords(dom.Text(c)) })
	return tr.Parent.Data == "thead" || len(cells) > 0 && (headClass.MatchString(dom.Attr(tr, "class")) ||
		every(cells, func(c *html.Node) bool { return c.Data == "th" || headClass.MatchString(dom.Attr(c, "class")) }))
}

// split returns the rows of a table's header and of its body. isHeader says whether a first row that is not marked is a header.
func split(table *html.Node, isHeader func(tr *html.Node) bool) (head, body []*html.Node) {
	for _, section := range elementsIn(table) {
		for _, tr := range elementsIn(section) {
			switch {
			case tr.Data != "tr" || section.Data == "tfoot":
			case len(body) == 0 && (len(head) == 0 || head[0].Parent == section) && isHeadRow(tr):
				head = append(head, tr)
			case len(body)+len(head) == 0 && isHeader(tr):
				head = append(head, tr)
			default:
				body = append(body, tr)
			}
		}
	}
	return head, body
}

func (r *reader) headerName(cell *html.Node) string {
	// A header may hold more than its name, such as the rank in a sort order or a menu.
	except := map[*html.Node]bool{}
	r.shown(cell, func(n *html.Node) bool {
		except[n] = n.Data == "sup" || n.Data == "ul" || n.Data == "small" && !hasLetters(dom.Text(n))
		return true
	})
	if name := Name(r.text(cell, except)); name != "" || span(cell, "colspan") > 1 {
		return name
	}
	if slices.ContainsFunc(slices.Collect(dom.All(cell)), func(n *html.Node) bool { return n.Data == "input" }) {
		return ""
	}
	return Name(cmp.Or(caption(cell), dom.Text(cell)))
}

// columnNames joins the names above each column.
func (r *reader) columnNames(head [][]*html.Node) (names []string) {
	for i, row := range head {
		if len(head) > 1 && len(row) > 1 && allSame(row) {
			continue // a title, or a bar of controls
		}
		for at, cell := range row {
			if at == len(names) {
				names = append(names, "")
			}
			if i == 0 || at >= len(head[i-1]) || head[i-1][at] != cell {
				names[at] = strings.Trim(names[at]+"_"+r.headerName(cell), "_")
			}
		}
	}
	return names
}

// shapeOf tells rows apart by their cells' spans.
func shapeOf(tr *html.Node) string {
	var b strings.Builder
	for _, cell := range cellsOf(tr) {
		b.WriteString(strconv.Itoa(span(cell, "colspan")) + "x" + strconv.Itoa(span(cell, "rowspan")) + " ")
	}
	return b.String()
}

// isStacked reports whether each record takes as many rows as the header, in the same shapes.
func (r *reader) isStacked(head, body []*html.Node) bool {
	if len(head) < 2 || len(body) == 0 || len(body)%len(head) != 0 {
		return false
	}
	for i, tr := range body {
		if shapeOf(tr) != shapeOf(head[i%len(head)]) {
			return false
		}
	}
	return every(head, func(tr *html.Node) bool { return hasLetters(r.text(tr, nil)) })
}

// grid returns nil for a table with no header.
func (r *reader) grid(table *html.Node, isHeader func(tr *html.Node) bool) *grid {
	head, body := split(table, isHeader)
	if len(head) == 0 {
		return nil
	}
	g := &grid{}
	if r.isStacked(head, body) {
		for _, tr := range head {
			for _, cell := range cellsOf(tr) {
				g.names = append(g.names, r.headerName(cell))
			}
		}
		for trs := range slices.Chunk(body, len(head)) {
			rec := gridRecord{trs: trs}
			for _, tr := range trs {
				rec.cells = append(rec.cells, cellsOf(tr)...)
			}
			g.records = append(g.records, rec)
		}
		return g
	}
	g.names = r.columnNames(place(head))
	r.fill(g, body, dom.Text(head[len(head)-1]))
	return g
}

// fill adds the records of a table's body.
func (r *reader) fill(g *grid, body []*html.Node, header string) {
	group, grouped := "", false
	for i, row := range place(body) {
		tr := body[i]
		switch across := r.isAcross(tr, len(g.names)); {
		case !across && (len(row) == 0 || isHeadRow(tr) && dom.Text(tr) == header):
		case !across:
			for at := len(row) - 1; at > 0; at-- {
				if row[at] == row[at-1] {
					row[at] = nil
				}
			}
			g.records = append(g.records, gridRecord{trs: []*html.Node{tr}, cells: row, group: group})
		case r.omits(tr) || r.text(tr, nil) == "":
		case len(g.records) == 0 || grouped:
			group, grouped = r.text(tr, nil), true
			g.lines = append(g.lines, group)
		default:
			last := &g.records[len(g.records)-1]
			last.trs, last.details = append(last.trs, tr), strings.TrimSpace(last.details+" "+r.text(tr, nil))
		}
	}
}

// isAcross reports whether tr is one text across the table, and not a record with a cell for each column.
func (r *reader) isAcross(tr *html.Node, width int) bool {
	cells := cellsOf(tr)
	if len(cells) >= width {
		return false
	}
	filled := slices.DeleteFunc(slices.Clone(cells), func(c *html.Node) bool { return r.text(c, nil) == "" })
	if len(cells) == 1 && (width > 2 || span(cells[0], "colspan") > 1) || len(filled) == 0 {
		return true
	}
	return len(filled) <= 2 && slices.ContainsFunc(filled, func(c *html.Node) bool { return span(c, "colspan") >= max(2, (width+1)/2) })
}
