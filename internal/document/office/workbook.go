package office

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// workbook holds what a file's sheets share.
type workbook struct {
	*reader
	strings  []string
	formats  []numberFormat // by the index of a cell's style
	from1904 bool
}

func (r *reader) readWorkbook(root element, rels relations) {
	b := &workbook{reader: r}
	for e := range r.childrenOf(rels.first("sharedStrings")) {
		if text := unescapeCell(b.textIn(e)); e.Name == "si" && r.keep(text) {
			b.strings = append(b.strings, text)
		}
	}
	b.readFormats(rels.first("styles"))
	for e := range root.Find("workbookPr", "sheet") {
		if e.Name == "workbookPr" {
			b.from1904 = b.from1904 || e.Bool("date1904")
			continue
		}
		name := e.Attr("name")
		part := cmp.Or(rels.of(e).part, "the sheet "+name)
		if cmp.Or(e.Attr("state"), "visible") != "visible" {
			name += " (hidden)"
		}
		r.label("h2", name)
		b.readSheet(part)
	}
}

func (b *workbook) readFormats(part string) {
	byID := map[int]numberFormat{}
	for list := range b.childrenOf(part) {
		for e := range list.Children() {
			id := e.Int("numFmtId")
			switch list.Name {
			case "numFmts":
				byID[id] = parseFormat(e.Attr("formatCode"))
				b.memory -= formatSize
				b.keep(e.Attr("formatCode"))
			case "cellXfs":
				if _, ok := byID[id]; !ok {
					byID[id] = parseFormat(builtInFormat(id))
					b.memory -= formatSize
				}
				b.formats = append(b.formats, byID[id])
				b.keep("")
			}
		}
	}
}

var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// unescapeCell reads the escapes, such as _x000D_, for characters that XML cannot hold.
func unescapeCell(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		if code < ' ' && code != '\n' && code != '\t' {
			return ""
		}
		return string(rune(code))
	})
}

var hyperlinkFormula = regexp.MustCompile(`^HYPERLINK\("([^"]+)"\s*[,)]`)

// value returns what a cell shows, and where it leads if its formula is a link.
func (b *workbook) value(c element) (text, link string) {
	formula, computed := "", false
	for e := range c.Children() {
		switch e.Name {
		case "v":
			text = e.Text()
			computed = text != "" || c.Attr("t") == "str"
		case "is":
			text, computed = b.textIn(e), true
		case "f":
			formula = e.Text()
		}
	}
	if match := hyperlinkFormula.FindStringSubmatch(formula); match != nil {
		link = match[1]
	}
	switch kind := c.Attr("t"); {
	case !computed && formula != "":
		b.gap("some formulas have no stored result, and are given as they are written")
		text = "=" + formula
	case !computed:
	case kind == "s":
		i, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || i < 0 || i >= len(b.strings) {
			b.gap("some cells refer to text that the file lacks, and are left empty")
			return "", ""
		}
		text = b.strings[i]
	case kind == "b":
		text = strings.ToUpper(strconv.FormatBool(text == "1" || text == "true"))
	case kind == "d":
		text = strings.TrimSuffix(strings.Replace(strings.TrimSuffix(text, "Z"), "T", " ", 1), " 00:00:00")
	case kind == "" || kind == "n":
		var format numberFormat
		if i := c.Int("s"); i >= 0 && i < len(b.formats) {
			format = b.formats[i]
		}
		text = format.apply(text, b.from1904)
	default:
		text = unescapeCell(text)
	}
	return strings.TrimSpace(text), link
}
