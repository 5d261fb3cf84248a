package office

import (
	"html"
	"slices"
	"strconv"
	"strings"
)

// elementCost is what an element counts for besides its tags, since it takes far more memory to convert than text does.
const elementCost = 16

// writer builds HTML within a budget. What it is given is always written, so that tags stay balanced; the reading stops instead.
type writer struct {
	out  []byte
	left int
	full func()
	// hasText leaves out our own labels.
	hasText, hasPictures bool
}

func (w *writer) charge(n int) {
	w.left -= n
	if w.left < 0 {
		w.full()
	}
}

// insert adds HTML that has been charged for.
func (w *writer) insert(markup string) { w.out = append(w.out, markup...) }

// open writes a start tag, which may have attributes after its name.
func (w *writer) open(tag string) {
	w.charge(elementCost + len(tag))
	w.out = append(append(append(w.out, '<'), tag...), '>')
}

func (w *writer) close(tag string) {
	name, _, _ := strings.Cut(tag, " ")
	w.out = append(append(append(w.out, "</"...), name...), '>')
}

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// text writes characters, with a break for each new line.
func (w *writer) text(s string) {
	w.hasText = w.hasText || strings.TrimSpace(s) != ""
	for line := range strings.Lines(s) {
		if w.left < 0 {
			return
		}
		plain, broken := strings.CutSuffix(line, "\n")
		escaped := escaper.Replace(plain[:min(len(plain), w.left+1)])
		if len(escaped) > w.left {
			w.insert(strings.ToValidUTF8(escaped[:w.left], ""))
		} else {
			w.insert(escaped)
		}
		w.charge(len(escaped))
		if broken {
			w.open("br")
		}
	}
}

// label writes an element of our own words, which do not count as the file's text.
func (w *writer) label(tag, s string) {
	hadText := w.hasText
	w.element(tag, s)
	w.hasText = hadText
}

func (w *writer) element(tag, s string) {
	w.open(tag)
	w.text(s)
	w.close(tag)
}

// wrap writes captured HTML in an element, unless it is blank.
func (w *writer) wrap(tag, markup string) {
	if !isBlank(markup) {
		w.open(tag)
		w.insert(markup)
		w.close(tag)
	}
}

func isBlank(markup string) bool {
	for rest := range strings.SplitSeq(markup, "<br>") {
		if strings.TrimSpace(rest) != "" {
			return false
		}
	}
	return true
}

// capture returns what write writes, in place of leaving it in the output.
func (w *writer) capture(write func()) string {
	start := len(w.out)
	write()
	markup := string(w.out[start:])
	w.out = w.out[:start]
	return markup
}

func linkTag(address string) string { return `a href="` + html.EscapeString(address) + `"` }

// look is how a run of text is set.
type look struct {
	link                       string
	bold, italic, struck, code bool
	script                     string // "sup", "sub" or ""
}

func (l look) tags() (tags []string) {
	if l.link != "" {
		tags = append(tags, linkTag(l.link))
	}
	for i, on := range []bool{l.bold, l.italic, l.struck, l.code} {
		if on {
			tags = append(tags, []string{"strong", "em", "del", "code"}[i])
		}
	}
	if l.script != "" {
		tags = append(tags, l.script)
	}
	return tags
}

// inline writes the runs of a paragraph. Editors split text into runs at will, so tags stay open while the look is the same.
type inline struct {
	*writer
	look  look
	tags  []string
	space string // held back, so that it falls outside the tags that close before the next word
}

func (in *inline) run(l look, s string) {
	words := strings.TrimRight(s, " \t\n")
	if words != "" {
		in.set(l)
		in.text(words)
	}
	if len(in.space) < 256 {
		in.space += s[len(words):]
	}
}

func (in *inline) set(l look) {
	tags := in.tags
	if l != in.look {
		tags = l.tags()
	}
	same := 0
	for same < min(len(tags), len(in.tags)) && tags[same] == in.tags[same] {
		same++
	}
	for _, tag := range slices.Backward(in.tags[same:]) {
		in.close(tag)
	}
	in.text(in.space)
	for _, tag := range tags[same:] {
		in.open(tag)
	}
	in.look, in.tags, in.space = l, tags, ""
}

func (in *inline) end() {
	in.space = ""
	in.set(look{})
}

// picture names a picture, with its description if it has one.
func (w *writer) picture(description string) {
	hadText := w.hasText
	description = strings.Join(strings.Fields(description), " ")
	if description != "" {
		w.text("(image: " + description + ")")
		return
	}
	w.text("(image)")
	w.hasText, w.hasPictures = hadText, true
}

// lists nests the items that a file gives one by one, each with its level.
type lists struct {
	*writer
	stack []openList
}

type openList struct {
	level int
	last  int // the number of its last item, or bullet
}

// bullet is the number of an item that has none.
const bullet = -1

func (o openList) tag() string {
	if o.last == bullet {
		return "ul"
	}
	return "ol"
}

func (l *lists) item(level, number int, markup string) {
	l.closeFrom(level + 1)
	n := len(l.stack) - 1
	if n >= 0 && l.stack[n].level == level {
		if last := l.stack[n].last; number == bullet && last == bullet || last != bullet && number == last+1 {
			l.stack[n].last = number
			l.close("li")
			l.open("li")
			l.insert(markup)
			return
		}
		l.closeFrom(level)
	}
	list := openList{level, number}
	l.stack = append(l.stack, list)
	if number == bullet || number == 1 {
		l.open(list.tag())
	} else {
		l.open(`ol start="` + strconv.Itoa(number) + `"`)
	}
	l.open("li")
	l.insert(markup)
}

func (l *lists) closeFrom(level int) {
	for n := len(l.stack) - 1; n >= 0 && l.stack[n].level >= level; n-- {
		l.close("li")
		l.close(l.stack[n].tag())
		l.stack = l.stack[:n]
	}
}

// maxSpan bounds the columns of a merged cell. Word allows 63 columns, and PowerPoint 75.
const maxSpan = 100

// cell is a cell of a table, which may span others.
type cell struct {
	markup        string
	columns, rows int32
}

// newCell charges for a cell when it is read, so that a table which is cut can still be written.
func (w *writer) newCell(markup string, columns, rows int) cell {
	w.charge(elementCost * min(max(columns, 1), maxSpan))
	if inner, ok := strings.CutPrefix(markup, "<p>"); ok && strings.Index(inner, "</p>") == len(inner)-len("</p>") {
		markup = strings.TrimSuffix(inner, "</p>")
		w.left += elementCost
	}
	return cell{markup, int32(min(columns, maxSpan)), int32(rows)}
}

// table writes rows whose first is the header. A table of one cell is only a frame for its content.
func (w *writer) table(rows [][]cell) {
	if !slices.ContainsFunc(rows, func(row []cell) bool { return slices.ContainsFunc(row, func(c cell) bool { return c.markup != "" }) }) {
		return
	}
	if len(rows) == 1 && len(rows[0]) == 1 {
		w.wrap("div", rows[0][0].markup)
		return
	}
	w.open("table")
	tag := "th"
	for _, row := range rows {
		w.tableRow(tag, row)
		tag = "td"
	}
	w.close("table")
}

func (w *writer) tableRow(tag string, row []cell) {
	w.open("tr")
	for _, c := range row {
		w.insert("<" + tag)
		if c.columns > 1 {
			w.insert(` colspan="` + strconv.Itoa(int(c.columns)) + `"`)
		}
		if c.rows > 1 {
			w.insert(` rowspan="` + strconv.Itoa(int(c.rows)) + `"`)
		}
		w.insert(">")
		w.insert(c.markup)
		w.close(tag)
	}
	w.close("tr")
}
