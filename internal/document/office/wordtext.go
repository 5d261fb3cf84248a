package office

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark/internal/document/symbol"
)

// paragraph reads the content of one of Word's paragraphs.
type paragraph struct {
	*wordReader
	line  inline
	style style
	boxes []string // text boxes and charts, which follow the paragraph that anchors them
}

// field is an instruction, and then the text that it last gave.
type field struct {
	instruction string
	showing     bool
	link        string
	hidden      bool
}

var hyperlinkField = regexp.MustCompile(`^\s*HYPERLINK\s+(?:"([^"]+)"|([^\s\\"]\S*))(?:.*\\l\s+"([^"]+)")?`)

func newField(instruction string) field {
	name, _, _ := strings.Cut(strings.TrimSpace(instruction), " ")
	f := field{showing: true, hidden: name == "PAGE" || name == "NUMPAGES"}
	if match := hyperlinkField.FindStringSubmatch(instruction); match != nil {
		f.link = withFragment(match[1]+match[2], match[3])
	}
	return f
}

func withFragment(address, fragment string) string {
	if address == "" || fragment == "" {
		return address
	}
	return address + "#" + fragment
}

func (p *paragraph) content(parent element, outer look) {
	for e := range parent.Descendants() {
		inner := outer
		switch e.Name {
		case "pPr":
			p.style = p.properties(e)
		case "r":
			p.run(e, outer)
		case "hyperlink":
			inner.link = withFragment(p.relations.of(e).address, e.Attr("anchor"))
			p.content(e, inner)
		case "fldSimple":
			if f := newField(e.Attr("instr")); f.hidden {
				e.Skip()
			} else {
				inner.link = cmp.Or(f.link, outer.link)
				p.content(e, inner)
			}
		case "oMathPara", "oMath":
			p.line.set(look{})
			p.formula(e)
		case "del", "moveFrom", "Fallback", "sdtPr":
			e.Skip()
		}
	}
}

func (p *paragraph) run(r element, l look) {
	for e := range r.Children() {
		switch e.Name {
		case "rPr":
			s := p.properties(e)
			if s.hidden {
				r.Skip()
				return
			}
			s.look.link = l.link
			l = s.look
		case "t":
			p.write(l, e.Text())
		case "tab", "ptab":
			p.write(l, "\t")
		case "br", "cr":
			p.write(l, "\n")
		case "noBreakHyphen":
			p.write(l, "-")
		case "sym":
			p.write(l, symbolText(e))
		case "fldChar":
			p.fieldMark(e)
		case "instrText":
			if n := len(p.fields) - 1; n >= 0 && len(p.fields[n].instruction) < 8<<10 {
				p.fields[n].instruction += e.Text()
			}
		case "footnoteReference", "endnoteReference", "commentReference":
			p.write(look{}, p.noteLabel(strings.TrimSuffix(e.Name, "Reference"), e.Attr("id")))
		case "ruby":
			p.ruby(e, l)
		case "AlternateContent":
			p.alternative(e, l)
		case "drawing", "pict", "object":
			p.drawing(e, l)
		}
	}
}

func (p *paragraph) write(l look, text string) {
	for _, f := range p.fields {
		if !f.showing || f.hidden {
			return
		}
		l.link = cmp.Or(f.link, l.link)
	}
	switch {
	case p.style.group == "pre":
		p.line.text(text)
	case p.style.heading > 0:
		l.bold = false
		p.line.run(l, strings.ReplaceAll(text, "\n", " "))
	default:
		p.line.run(l, text)
	}
}

func symbolText(e element) string {
	code, _ := strconv.ParseUint(e.Attr("char"), 16, 16)
	if decode := symbol.Font(e.Attr("font")); decode != nil {
		return string(decode(byte(code)))
	}
	return string(rune(code))
}

func (p *paragraph) fieldMark(e element) {
	const maxFields = 32
	n := len(p.fields) - 1
	switch kind := e.Attr("fldCharType"); {
	case kind == "begin" && n < maxFields:
		p.write(look{}, controlValue(e))
		p.fields = append(p.fields, field{})
	case kind == "separate" && n >= 0:
		p.fields[n] = newField(p.fields[n].instruction)
	case kind == "end" && n >= 0:
		p.fields = p.fields[:n]
	}
}

// controlValue returns the state of a form's check box or list, which a field holds in its data and not as text.
func controlValue(e element) (value string) {
	for control := range e.Find("checkBox", "ddList") {
		chosen, index := 0, 0
		for option := range control.Children() {
			switch option.Name {
			case "default", "checked", "result":
				chosen = option.Int("val")
				if control.Name == "checkBox" {
					value = map[bool]string{false: "☐", true: "☒"}[isOn(option)]
				}
			case "listEntry":
				if index == chosen {
					value = option.Attr("val")
				}
				index++
			}
		}
	}
	return value
}

func (p *paragraph) ruby(e element, l look) {
	guide := ""
	for part := range e.Children() {
		switch part.Name {
		case "rt":
			guide = p.textIn(part)
		case "rubyBase":
			p.content(part, l)
		}
	}
	if guide != "" {
		p.write(l, "("+guide+")")
	}
}

// alternative writes the first of an element's forms that gives anything. They all show the same thing.
func (p *paragraph) alternative(e element, l look) {
	before := p.left
	for form := range e.Children() {
		if p.left == before {
			p.run(form, l)
		}
	}
}

func (p *paragraph) drawing(parent element, l look) {
	description := ""
	for e := range parent.Descendants() {
		switch e.Name {
		case "docPr", "shape":
			description = cmp.Or(e.Attr("descr"), e.Attr("alt"), e.Attr("title"))
		case "blip", "imagedata":
			p.line.set(l)
			p.picture(description)
		case "txbxContent":
			fields := p.fields
			p.fields = nil
			p.box(func() { p.blocks(e) })
			p.fields = fields
		case "chart", "relIds", "OLEObject":
			p.box(func() { p.graphic(e, p.relations) })
		}
	}
}

func (p *paragraph) box(write func()) {
	if markup := p.capture(write); markup != "" {
		p.boxes = append(p.boxes, markup)
	}
}
