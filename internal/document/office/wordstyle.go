package office

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// maxLevels is how deep Word's lists and outlines go.
const maxLevels = 9

// style is what a paragraph or a run means, as far as its formatting says.
type style struct {
	heading int    // from 1
	group   string // "pre" or "blockquote"
	list    string // the id of its numbering; "0" for none
	level   int
	indent  int // levels that the style's name adds: "List Bullet 2" is the first level of a list of its own
	look    look
	hidden  bool

	// These are only for named styles.
	basedOn  string
	outlined bool // heading is set, even if to 0
}

var (
	headingName = regexp.MustCompile(`^heading ?([1-9])$`)
	listName    = regexp.MustCompile(`^list (?:bullet|number) ([2-5])$`)
)

func (w *wordReader) readStyles(part string) {
	const styleSize = 160
	w.styles = map[string]*style{}
	for e := range w.childrenOf(part) {
		id := e.Attr("styleId")
		if e.Name != "style" {
			continue
		}
		s, name := &style{}, id
		for property := range e.Descendants() {
			switch property.Name {
			case "name":
				name = property.Attr("val")
			case "basedOn":
				s.basedOn = property.Attr("val")
			case "pPrChange", "rPrChange", "tblStylePr":
				property.Skip()
			default:
				s.set(property)
			}
		}
		w.memory -= styleSize
		w.keep(id, s.basedOn, s.list)
		s.applyName(name)
		w.styles[id] = s
	}
}

// applyName knows the built-in styles. A file has their English names, whatever the language that it was written in.
func (s *style) applyName(name string) {
	name = strings.ToLower(name)
	if match := headingName.FindStringSubmatch(name); match != nil {
		s.heading, s.outlined = int(match[1][0]-'0'), true
	}
	if match := listName.FindStringSubmatch(name); match != nil && s.level == 0 {
		s.indent = int(match[1][0] - '1')
	}
	switch name {
	case "title":
		s.heading, s.outlined = 1, true
	case "subtitle":
		s.heading, s.outlined = 0, true
	case "quote", "intense quote", "block text", "quotations", "block quotation":
		s.group = "blockquote"
	case "html preformatted", "preformatted text", "source code", "code":
		s.group, s.look.code = "pre", true
	case "html code", "verbatim char", "source text":
		s.look.code = true
	}
}

// styleOf returns a named style, with what it takes from those that it is based on.
func (w *wordReader) styleOf(id string) (s style) {
	const maxChain = 16
	if w.styles[id] == nil && len(id) == len("Heading1") { // a file may use a built-in style without defining it
		s.applyName(id)
	}
	for range maxChain {
		base := w.styles[id]
		if base == nil {
			break
		}
		if !s.outlined {
			s.heading, s.outlined = base.heading, base.outlined
		}
		if s.list == "" {
			s.list, s.level, s.indent = base.list, cmp.Or(s.level, base.level), base.indent
		}
		s.group, s.look, s.hidden = cmp.Or(s.group, base.group), cmp.Or(s.look, base.look), s.hidden || base.hidden
		id = base.basedOn
	}
	return s
}

// properties returns the style that a paragraph or a run names, with what it sets for itself. Writers give them in any order.
func (w *wordReader) properties(parent element) (s style) {
	const maxOwn = 32
	var own []element
	for e := range parent.Descendants() {
		switch {
		case e.Name == "pStyle", e.Name == "rStyle":
			s = w.styleOf(e.Attr("val"))
		case e.Name == "rPr", e.Name == "sectPr", strings.HasSuffix(e.Name, "Change"):
			e.Skip()
		case len(own) < maxOwn && len(e.Attrs) <= 2 && new(style).set(e):
			own = append(own, e)
		}
	}
	for _, e := range own {
		s.set(e)
	}
	return s
}

// set applies a property, and reports whether it is one that matters.
func (s *style) set(e element) bool {
	switch e.Name {
	case "outlineLvl":
		s.heading, s.outlined = max(0, e.Int("val")+1)%(maxLevels+1), true
	case "numId":
		s.list = e.Attr("val")
	case "ilvl":
		s.level, s.indent = min(max(e.Int("val"), 0), maxLevels-1), 0
	case "b":
		s.look.bold = isOn(e)
	case "i":
		s.look.italic = isOn(e)
	case "strike", "dstrike":
		s.look.struck = s.look.struck && e.Name == "dstrike" || isOn(e)
	case "vanish":
		s.hidden = isOn(e)
	case "vertAlign":
		s.look.script = map[string]string{"superscript": "sup", "subscript": "sub"}[e.Attr("val")]
	default:
		return false
	}
	return true
}

// level is how one level of a list is numbered. In its pattern, "%2" stands for the number of the second level.
type level struct {
	format, pattern string
	start           int
}

// counters hold how many items each level has had, since the level above it last had one.
type counters [maxLevels]int

// list is a numbering that paragraphs refer to. Lists of one definition count on from each other, unless one restarts.
type list struct {
	levels  [maxLevels]level
	counts  *counters
	restart [maxLevels]bool
}

type numbering map[string]*list

func (w *wordReader) readNumbering(part string) {
	const listSize = 512
	w.numbering = numbering{}
	definitions := numbering{}
	for e := range w.childrenOf(part) {
		l := &list{counts: &counters{}}
		w.memory -= listSize
		switch e.Name {
		case "abstractNum":
			definitions[e.Attr("abstractNumId")] = l
		case "num":
			w.numbering[e.Attr("numId")] = l
		}
		w.keep(e.Attr("abstractNumId"), e.Attr("numId"))
		at := 0
		for d := range e.Descendants() {
			switch value := d.Attr("val"); d.Name {
			case "abstractNumId":
				*l = *cmp.Or(definitions[value], l)
			case "lvl", "lvlOverride":
				at = min(max(d.Int("ilvl"), 0), maxLevels-1)
			case "start":
				l.levels[at].start = d.Int("val")
			case "startOverride":
				l.levels[at].start, l.restart[at] = d.Int("val"), true
			case "numFmt":
				l.levels[at].format = value
				w.keep(value)
			case "lvlText":
				l.levels[at].pattern = value[:min(len(value), 128)]
				w.keep(value)
			}
		}
	}
}

// next counts an item, and returns its number and its label. A bullet has no label.
func (n numbering) next(id string, at int) (number int, label string) {
	l := n[id]
	if l == nil {
		return 0, ""
	}
	if l.restart[at] {
		l.counts[at], l.restart[at] = 0, false
	}
	l.counts[at]++
	clear(l.counts[at+1:])
	own := l.levels[at]
	if own.format == "bullet" || own.format == "none" || own.format+own.pattern == "" {
		return 0, ""
	}
	label = cmp.Or(own.pattern, "%"+strconv.Itoa(at+1)+".")
	for i, level := range l.levels[:at+1] {
		number = level.start + max(l.counts[i], 1) - 1
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(i+1), numeral(number, level.format))
	}
	return number, strings.TrimSpace(label)
}

func numeral(n int, format string) string {
	text := ""
	switch {
	case n > 0 && n <= 26*4 && strings.HasSuffix(format, "erLetter"):
		text = strings.Repeat(string(rune('a'+(n-1)%26)), 1+(n-1)/26)
	case n > 0 && n < 4000 && strings.HasSuffix(format, "erRoman"):
		letters := strings.Fields("m cm d cd c xc l xl x ix v iv i")
		for i, value := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
			text, n = text+strings.Repeat(letters[i], n/value), n%value
		}
	default:
		return strconv.Itoa(n)
	}
	if strings.HasPrefix(format, "upper") {
		return strings.ToUpper(text)
	}
	return text
}
