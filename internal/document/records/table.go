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

// column is the values of one column, a value for each record.
type column struct {
	Field
	texts, links []string
}

func (r *reader) cell(cell *html.Node) (text, link string) {
	if cell == nil {
		return "", ""
	}
	var links []string
	buttons := map[*html.Node]bool{}
	r.shown(cell, func(n *html.Node) bool {
		if n.Data == "a" && n.Type == html.ElementNode {
			links = append(links, r.resolve(dom.Attr(n, "href")))
		} else if n.Data == "button" {
			buttons[n] = true
		}
		return true
	})
	if text = r.text(cell, buttons); text == "" && len(links) == 0 && len(buttons) == 0 {
		text = caption(cell)
	} else if text == "" {
		text = r.text(cell, nil)
	}
	if links = slices.Compact(links); len(links) == 1 && text != "" {
		link = links[0]
	}
	return text, link
}

// columns reads the columns of g that hold data. One that the header does not name is known by its place, in At.
func (r *reader) columns(g *grid, known []Field) []column {
	var columns []column
	taken := namer{}
	width := len(g.names)
	for _, rec := range g.records {
		width = max(width, len(rec.cells))
	}
	for at := range width {
		var c column
		var cells []*html.Node
		for _, rec := range g.records {
			var cell *html.Node
			if at < len(rec.cells) && rec.cells[at] != nil {
				cell, cells = rec.cells[at], append(cells, rec.cells[at])
			}
			text, link := r.cell(cell)
			c.texts, c.links = append(c.texts, text), append(c.links, link)
		}
		filled := slices.DeleteFunc(slices.Clone(c.texts), func(t string) bool { return t == "" })
		if at < len(g.names) && g.names[at] != "" {
			// Under a header that spans several columns, only those with something in them count.
			if spanned := count(g.names, func(n string) bool { return n == g.names[at] }) > 1; !spanned || len(filled) > 0 {
				c.Name = taken.take(g.names[at])
			}
		} else if c.At = "#" + strconv.Itoa(at+1); len(filled) > 0 {
			if i := slices.IndexFunc(known, func(f Field) bool { return f.At == c.At && f.Attr == "" }); i >= 0 {
				c.Name = taken.take(known[i].Name)
			} else if !allSame(filled) || !every(cells, onlyControls) {
				c.Name = taken.take(unlike(g.names, className(cells), contentName(filled))...)
			}
		}
		if c.Name != "" {
			columns = append(columns, c)
		}
	}
	return append(columns, linesAcross(g, taken)...)
}

// unlike returns the names that the header does not use, or else the plain ones.
func unlike(header []string, names ...string) []string {
	return slices.DeleteFunc(append(names, plainNames...), func(name string) bool { return slices.Contains(header, name) })
}

func linesAcross(g *grid, taken namer) (columns []column) {
	for _, name := range []string{groupField, detailsField} {
		c := column{links: make([]string, len(g.records))}
		for _, rec := range g.records {
			c.texts = append(c.texts, map[string]string{groupField: rec.group, detailsField: rec.details}[name])
		}
		if slices.ContainsFunc(c.texts, hasWords) {
			c.Name, c.Optional = taken.take(name), true
			columns = append(columns, c)
		}
	}
	return columns
}

// fits reports whether a header has at least half of the columns that the layout knows by name.
func (l *Layout) fits(names []string) bool {
	named := slices.DeleteFunc(slices.Clone(l.Fields), func(f Field) bool {
		return f.At+f.Attr != "" || f.Optional && (f.Name == groupField || f.Name == detailsField)
	})
	return 2*count(named, func(f Field) bool { return slices.Contains(names, f.Name) }) >= max(len(named), 1)
}

func (r *reader) tables(l *Layout) (list List) {
	for _, table := range query(r.Root, l.Selector) {
		g := r.grid(table, func(tr *html.Node) bool { return l.fits(r.columnNames(place([]*html.Node{tr}))) })
		if g == nil || !l.AnyColumns && !l.fits(g.names) {
			continue
		}
		list.Present = true
		if len(g.records) == 0 {
			list.Message = strings.Join(g.lines, " ")
		}
		rows := make([]Row, len(g.records))
		for i, rec := range g.records {
			rows[i], list.Elements = Row{}, append(list.Elements, rec.trs...)
		}
		for _, c := range r.columns(g, l.Fields) {
			c.put(rows, l.Fields)
		}
		list.Rows = append(list.Rows, slices.DeleteFunc(rows, isBlank)...)
	}
	return list
}

func isBlank(row Row) bool {
	for _, v := range row {
		if v != "" {
			return false
		}
	}
	return true
}

// put adds the column to the rows, with the type that is known for it or else the one that its values have.
func (c column) put(rows []Row, known []Field) {
	if i := slices.IndexFunc(known, func(f Field) bool { return f.Name == c.Name }); i >= 0 {
		c.Field = known[i]
	} else {
		c.infer(c.texts)
	}
	for i, row := range rows {
		c.set(row, c.texts[i])
		if c.links != nil && c.links[i] != "" && c.links[i] != c.texts[i] {
			if _, isColumn := row[c.Name+"_url"]; !isColumn {
				row[c.Name+"_url"] = c.links[i]
			}
		}
	}
}

// tableFields returns the fields that all the tables have.
func tableFields(tables [][]column) (fields []Field) {
	var merged []column
	seen := map[string]int{}
	for _, c := range slices.Concat(tables...) {
		seen[c.Name]++
		if i := slices.IndexFunc(merged, func(o column) bool { return o.Name == c.Name }); i >= 0 {
			merged[i].texts, merged[i].links = slices.Concat(merged[i].texts, c.texts), slices.Concat(merged[i].links, c.links)
		} else {
			merged = append(merged, c)
		}
	}
	for _, c := range merged {
		if seen[c.Name] < len(tables) && !c.Optional && c.At == "" {
			continue
		}
		c.infer(c.texts)
		c.Optional = c.Optional || seen[c.Name] < len(tables) || slices.ContainsFunc(c.texts, func(t string) bool { return t == "" || blanks[t] })
		fields = append(fields, c.Field)
		if slices.ContainsFunc(c.links, hasWords) && seen[c.Name+"_url"] == 0 {
			fields = append(fields, Field{Name: c.Name + "_url", Type: String, Optional: true, Attr: "href"})
		}
	}
	return fields
}
