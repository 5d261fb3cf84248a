package records

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
)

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
	var firstLink string
	buttons := map[*html.Node]bool{}
	r.shown(cell, func(n *html.Node) bool {
		if n.Data == "a" && n.Type == html.ElementNode {
			links, firstLink = append(links, r.resolve(dom.Attr(n, "href"))), cmp.Or(firstLink, r.text(n, nil))
		} else if n.Data == "button" {
			buttons[n] = true
		}
		return true
	})
	text = r.text(cell, buttons)
	if text == "" && len(links) == 0 && len(buttons) == 0 {
		text = caption(cell)
	} else if text == "" {
		text = r.text(cell, nil)
	}
	links = slices.Compact(links)
	// Of several links, the cell's own is one that it starts with and that is most of it.
	if text != "" && (len(links) == 1 || len(links) > 1 && strings.HasPrefix(text, firstLink) && 2*len(firstLink) > len(text)) {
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
		} else if len(filled) > 0 {
			c.At = "#" + strconv.Itoa(at+1)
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
