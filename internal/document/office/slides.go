package office

import (
	"cmp"
	"strconv"
	"strings"
)

func (r *reader) readPresentation(root element, rels relations) {
	number := 0
	for list := range root.Children() {
		if list.Name != "sldIdLst" {
			continue
		}
		for slide := range list.Children() {
			number++
			r.readSlide(cmp.Or(rels.of(slide).part, "slide "+strconv.Itoa(number)), number)
		}
	}
}

// readSlide writes a slide under its title. Its shapes keep the file's order, which is the order that a screen reader follows.
func (r *reader) readSlide(part string, number int) {
	rels := r.relationsOf(part)
	for root := range r.part(part) {
		s := shapes{reader: r, relations: rels}
		body := r.capture(func() { s.read(root) })
		title := cmp.Or(s.title, "Slide "+strconv.Itoa(number))
		if show := root.Attr("show"); show == "0" || show == "false" {
			title += " (hidden)"
		}
		r.wrap("h2", title)
		r.insert(body)
	}
	notes := rels.first("notesSlide")
	for root := range r.part(notes) {
		s := shapes{reader: r, relations: r.relationsOf(notes), notes: true}
		r.aside("Notes:", r.capture(func() { s.read(root) }))
	}
	for _, name := range rels.parts("comments") {
		r.aside("Comments:", r.capture(func() {
			for root := range r.part(name) {
				for e := range root.Find("text", "p") {
					r.element("p", e.Text())
				}
			}
		}))
	}
}

func (r *reader) aside(label, markup string) {
	if markup != "" {
		r.open("blockquote")
		r.label("p", label)
		r.insert(markup)
		r.close("blockquote")
	}
}

// shapes reads the text boxes, tables and pictures of a slide, of its notes, or of a sheet's drawing.
type shapes struct {
	*reader
	relations relations
	notes     bool
	title     string
}

func (s *shapes) read(parent element) {
	for e := range parent.Descendants() {
		switch e.Name {
		case "sp", "pic":
			s.shape(e)
		case "tbl":
			s.table(s.rows(e))
		case "chart", "relIds", "oleObj":
			s.graphic(e, s.relations)
		case "Fallback":
			e.Skip()
		}
	}
}

func (s *shapes) shape(shape element) {
	role, description, link := "", "", ""
	for e := range shape.Find("cNvPr", "hlinkClick", "ph", "txBody") {
		switch {
		case e.Name == "cNvPr":
			description = cmp.Or(e.Attr("descr"), e.Attr("title"))
		case e.Name == "hlinkClick":
			link = s.relations.of(e).address
		case e.Name == "ph":
			role = cmp.Or(e.Attr("type"), "body")
		case role == "sldNum", role == "dt", role == "hdr", role == "ftr":
			e.Skip()
		case (role == "title" || role == "ctrTitle") && s.title == "":
			s.title = strings.TrimSpace(strings.ReplaceAll(s.capture(func() { s.heading(e) }), "<br>", " "))
		default:
			s.textBody(e, link, (role == "body" || role == "obj") && !s.notes)
		}
	}
	if shape.Name == "pic" && !s.notes {
		s.wrap("p", s.capture(func() {
			line := inline{writer: s.writer}
			line.set(look{link: link})
			s.picture(description)
			line.end()
		}))
	}
}

func (s *shapes) heading(body element) {
	for p := range body.Find("p") {
		s.insert(s.paragraph(p, "", &bulletStyle{}, true) + " ")
	}
}

// bulletStyle is a paragraph's place in a list.
type bulletStyle struct {
	level            int
	listed, numbered bool
	start            int
}

// textBody writes paragraphs. Those of a slide's body are a list unless they say otherwise.
func (s *shapes) textBody(body element, link string, listed bool) {
	l := lists{writer: s.writer}
	var counts counters
	for p := range body.Find("p") {
		style := bulletStyle{listed: listed}
		markup := s.paragraph(p, link, &style, false)
		if isBlank(markup) {
			continue
		}
		clear(counts[style.level+1:])
		switch {
		case style.numbered:
			l.item(style.level, style.start+counts[style.level], markup)
			counts[style.level]++
			continue
		case style.listed:
			l.item(style.level, bullet, markup)
		default:
			l.closeFrom(0)
			s.wrap("p", markup)
		}
		counts[style.level] = 0
	}
	l.closeFrom(0)
}

func (s *shapes) paragraph(p element, link string, style *bulletStyle, heading bool) string {
	return s.capture(func() {
		line := inline{writer: s.writer}
		for e := range p.Descendants() {
			switch e.Name {
			case "pPr":
				style.level = min(max(e.Int("lvl"), 0), maxLevels-1)
			case "buNone":
				style.listed = false
			case "buChar", "buBlip":
				style.listed = true
			case "buAutoNum":
				style.numbered, style.start = true, max(e.Int("startAt"), 1)
			case "r", "fld":
				l, text := s.run(e, link)
				l.bold = l.bold && !heading
				line.run(l, text)
			case "br":
				line.run(look{}, "\n")
			case "oMathPara", "oMath":
				line.set(look{})
				s.formula(e)
			case "Fallback":
				e.Skip()
			}
		}
		line.end()
	})
}

func (s *shapes) run(r element, link string) (l look, text string) {
	l.link = link
	for e := range r.Find("rPr", "hlinkClick", "t") {
		switch e.Name {
		case "rPr":
			l.bold, l.italic, l.struck = e.Bool("b"), e.Bool("i"), cmp.Or(e.Attr("strike"), "noStrike") != "noStrike"
			if offset := e.Attr("baseline"); strings.HasPrefix(offset, "-") {
				l.script = "sub"
			} else if strings.Trim(offset, "0%") != "" {
				l.script = "sup"
			}
		case "hlinkClick":
			l.link = s.relations.of(e).address
		case "t":
			text = e.Text()
		}
	}
	return l, text
}

func (s *shapes) rows(table element) (rows [][]cell) {
	for tr := range table.Find("tr") {
		var row []cell
		for tc := range tr.Find("tc") {
			if !tc.Bool("hMerge") && !tc.Bool("vMerge") {
				row = append(row, s.newCell(s.capture(func() { s.textBody(tc, "", false) }), tc.Int("gridSpan"), tc.Int("rowSpan")))
			}
		}
		s.charge(elementCost)
		rows = append(rows, row)
	}
	return rows
}
