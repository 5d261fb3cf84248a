package office

import (
	"strconv"
	"strings"
)

// wordReader reads the parts of a Word file that hold text.
type wordReader struct {
	*reader
	styles    map[string]*style
	numbering numbering
	relations relations // of the part being read
	fields    []field   // that are open; one can span paragraphs
	// notes numbers the footnotes, endnotes and comments in the order in which the text refers to them.
	notes    map[noteID]string
	comments int
}

type noteID struct{ kind, id string }

func (r *reader) readWord(root element, rels relations) {
	w := &wordReader{reader: r, relations: rels, notes: map[noteID]string{}}
	w.readStyles(rels.first("styles"))
	w.readNumbering(rels.first("numbering"))
	w.blocks(root)
	w.readNotes("Notes", rels.parts("footnotes", "endnotes"))
	w.readNotes("Comments", rels.parts("comments"))
	w.readMargins(rels.parts("header", "footer"))
}

// flow is a series of blocks: the body, a cell, a note or a text box.
type flow struct {
	lists
	group string // "pre" or "blockquote", while paragraphs of that kind follow each other
}

// enter ends any list, and opens or closes a group of paragraphs.
func (f *flow) enter(group string) {
	f.closeFrom(0)
	if f.group == group {
		return
	}
	if f.group != "" {
		f.close(f.group)
	}
	if group != "" {
		f.open(group)
	}
	f.group = group
}

func (w *wordReader) blocks(parent element) { w.blocksWith(parent, func(element) {}) }

// blocksWith writes the blocks in an element, and passes the other elements in it to other.
func (w *wordReader) blocksWith(parent element, other func(element)) {
	f := flow{lists: lists{writer: w.writer}}
	for e := range parent.Descendants() {
		switch e.Name {
		case "p":
			w.paragraph(e, &f)
		case "tbl":
			f.enter("")
			w.table(w.rows(e))
		case "oMathPara", "oMath":
			f.enter("")
			w.wrap("p", w.capture(func() { w.formula(e) }))
		case "altChunk":
			w.gap("the file embeds another document, which was not read")
		case "del", "moveFrom", "Fallback", "sdtPr", "sectPr", "background", "tcPrChange":
			e.Skip()
		default:
			other(e)
		}
	}
	f.enter("")
}

func (w *wordReader) paragraph(e element, f *flow) {
	p := paragraph{wordReader: w, line: inline{writer: w.writer}, style: w.styleOf("")}
	markup := w.capture(func() {
		p.content(e, look{})
		p.line.end()
	})
	switch s := p.style; {
	case s.group == "pre":
		f.enter(s.group)
		w.insert(markup + "\n")
	case isBlank(markup):
	case s.heading > 0:
		f.enter("")
		if _, label := w.numbering.next(s.list, s.level); label != "" {
			markup = w.capture(func() { w.text(label + " ") }) + markup
		}
		w.wrap("h"+strconv.Itoa(min(s.heading, 6)), markup)
	case s.list != "" && s.list != "0":
		w.listItem(f, s, markup)
	default:
		f.enter(s.group)
		w.wrap("p", markup)
	}
	if len(p.boxes) > 0 {
		f.enter("")
		w.insert(strings.Join(p.boxes, ""))
	}
}

// listItem writes an item. Markdown can number only "1.", so any other label, such as "(b)" or "2.1", is kept as text.
func (w *wordReader) listItem(f *flow, s style, markup string) {
	if f.group != "" {
		f.enter("")
	}
	number, label := w.numbering.next(s.list, s.level)
	if label == "" || strings.TrimRight(label, ".)") != strconv.Itoa(number) || number < 0 {
		number = bullet
	}
	if label != "" && number == bullet {
		markup = w.capture(func() { w.text(label + " ") }) + markup
	}
	f.item(s.level+s.indent, number, markup)
}

func (w *wordReader) rows(table element) (rows [][]cell) {
	type place struct{ row, index int }
	above := map[int]place{} // by column, the cell that a vertical merge continues
	for tr := range table.Find("tr") {
		var row []cell
		column, deleted := 0, false
		for e := range tr.Find("tc", "gridBefore", "del") {
			switch e.Name {
			case "del":
				deleted = true
			case "gridBefore":
				if before := min(e.Int("val"), maxSpan); before > 0 {
					row, column = append(row, w.newCell("", before, 1)), column+before
				}
			default:
				c, continues := w.cell(e)
				if top, ok := above[column]; ok && continues && c.markup == "" && top.row < len(rows) {
					rows[top.row][top.index].rows++
				} else if !deleted {
					above[column], row = place{len(rows), len(row)}, append(row, c)
				}
				column += int(c.columns)
			}
		}
		if len(row) > 0 || column > 0 && !deleted {
			rows = append(rows, row)
		}
	}
	return rows
}

func (w *wordReader) cell(tc element) (_ cell, continues bool) {
	columns := 1
	markup := w.capture(func() {
		w.blocksWith(tc, func(e element) {
			switch e.Name {
			case "gridSpan":
				columns = max(1, e.Int("val"))
			case "vMerge":
				continues = e.Attr("val") != "restart"
			}
		})
	})
	return w.newCell(markup, columns, 1), continues
}

// noteLabel returns the mark for a note that the text refers to.
func (w *wordReader) noteLabel(kind, id string) string {
	key := noteID{kind, id}
	if w.notes[key] == "" && w.keep(kind, id) {
		label := strconv.Itoa(len(w.notes) - w.comments + 1)
		if kind == "comment" {
			w.comments++
			label = "comment " + strconv.Itoa(w.comments)
		}
		w.notes[key] = "[" + label + "]"
	}
	return w.notes[key]
}

func (w *wordReader) readNotes(heading string, parts []string) {
	markup := w.capture(func() {
		for _, name := range parts {
			w.relations, w.fields = w.relationsOf(name), nil
			for note := range w.childrenOf(name) {
				label := w.notes[noteID{note.Name, note.Attr("id")}]
				if label == "" {
					continue
				}
				if author := note.Attr("author"); author != "" {
					label += " " + author + ":"
				}
				body, ok := strings.CutPrefix(w.capture(func() { w.blocks(note) }), "<p>")
				w.open("p")
				w.text(label + " ")
				if !ok {
					w.close("p")
				}
				w.insert(body)
			}
		}
	})
	w.section(heading, markup)
}

// readMargins writes each distinct header and footer once.
func (w *wordReader) readMargins(parts []string) {
	seen := map[string]bool{}
	var all strings.Builder
	for _, name := range parts {
		w.relations, w.fields = w.relationsOf(name), nil
		for root := range w.part(name) {
			hadText := w.hasText
			w.hasText = false
			if markup := w.capture(func() { w.blocks(root) }); w.hasText && !seen[markup] {
				seen[markup] = true
				all.WriteString(markup)
			}
			w.hasText = hadText || w.hasText
		}
	}
	w.section("Headers and footers", all.String())
}

// section writes what stands apart from the body, under a rule and a label.
func (w *wordReader) section(heading, markup string) {
	if markup != "" {
		w.open("hr")
		w.label("p", heading+":")
		w.insert(markup)
	}
}
