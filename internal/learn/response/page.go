package response

import (
	"regexp"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// Line is a run of visible text between two block boundaries.
type Line struct {
	Text string
	// Node is the innermost block around it.
	Node *html.Node
	// Notice marks a message to the user, and Alarm one styled as an error.
	Notice, Alarm bool
	// Heading marks the title and the top headings, Chrome the navigation and
	// footer, and Control what is typed in a form.
	Heading, Chrome, Control bool
}

var (
	inline      = tagSet("a abbr b bdi cite code em font i kbd label mark q s small span strong sub sup time u var wbr")
	unseen      = tagSet("script style noscript template svg select datalist iframe")
	chrome      = tagSet("nav footer aside")
	noticeClass = regexp.MustCompile(`(?i)(^|[\s_-])(alert|flash|notice|notification|notify|toast|msg|success|confirm(ation)?|info|` +
		`status|warning|messagelist)($|[\s_-])`)
	alarmClass  = regexp.MustCompile(`(?i)(^|[\s_-])(err|error(s|list|note|msg|box|message)?|danger|fail(ed|ure)?|invalid)($|[\s_-])`)
	hiddenStyle = regexp.MustCompile(`display:\s*none|visibility:\s*hidden`)
)

func tagSet(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}

// Attr returns an attribute of n, or "".
func Attr(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func hidden(n *html.Node) bool {
	return unseen[n.Data] || slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
		return a.Key == "hidden" || a.Key == "style" && hiddenStyle.MatchString(a.Val)
	})
}

// Lines returns the visible text of the page.
func (a *Answer) Lines() []Line {
	if a.lines == nil {
		a.lines = linesOf(a.Doc().Nodes[0])
	}
	return a.lines
}

func linesOf(root *html.Node) []Line {
	lines := []Line{}
	var run strings.Builder
	flush := func(in Line) {
		in.Text = strings.Join(strings.Fields(run.String()), " ")
		if in.Text != "" {
			lines = append(lines, in)
		}
		run.Reset()
	}
	var visit func(n *html.Node, outer Line)
	visit = func(n *html.Node, outer Line) {
		if n.Type == html.TextNode {
			run.WriteString(n.Data)
			return
		}
		if n != root && hidden(n) {
			return
		}
		in := outer.inside(n)
		block := !inline[n.Data] || in.Alarm != outer.Alarm || in.Notice != outer.Notice
		if block {
			flush(outer)
			in.Node = n
		}
		for kid := range n.ChildNodes() {
			visit(kid, in)
		}
		if block {
			flush(in)
		}
	}
	visit(root, Line{Node: root})
	flush(Line{Node: root})
	return lines
}

// maxNotice is the most nodes that a message has. A larger element with such a
// class is a wrapper of the page.
const maxNotice = 40

func (l Line) inside(n *html.Node) Line {
	l.Heading = l.Heading || n.Data == "title" || n.Data == "h1" || n.Data == "h2"
	l.Chrome = l.Chrome || chrome[n.Data]
	l.Control = l.Control || n.Data == "textarea"
	if len(n.Attr) == 0 || n.Data == "body" || n.Data == "html" {
		return l
	}
	marks := Attr(n, "class") + " " + Attr(n, "role")
	if !l.Heading && !strings.HasPrefix(n.Data, "h") { // a heading's id repeats its text
		marks += " " + Attr(n, "id")
	}
	if alarm, notice := marked(marks); (alarm || notice) && smallerThan(n, maxNotice) {
		l.Alarm, l.Notice = l.Alarm || alarm, true
	}
	return l
}

// marked rules out most elements cheaply, before the patterns are tried.
func marked(marks string) (alarm, notice bool) {
	marks = strings.ToLower(marks)
	for stem := range strings.FieldsSeq("err dang fail inval alert flash noti toast msg succ confirm info status warning messagelist") {
		if strings.Contains(marks, stem) {
			return alarmClass.MatchString(marks), noticeClass.MatchString(marks)
		}
	}
	return false, false
}

func smallerThan(n *html.Node, limit int) bool {
	for range n.Descendants() {
		limit--
		if limit == 0 {
			return false
		}
	}
	return true
}

// TextOf returns the visible text of the first element of s, on one line.
func TextOf(s *goquery.Selection) string {
	if s.Length() == 0 {
		return ""
	}
	var parts []string
	for _, l := range linesOf(s.Nodes[0]) {
		parts = append(parts, l.Text)
	}
	return strings.Join(parts, " ")
}

// Mask takes out of texts what varies from call to call.
type Mask struct{ inputs []string }

// NewMask returns a Mask for a call with these inputs.
func NewMask(inputs ...string) Mask {
	var m Mask
	for _, in := range inputs {
		in = strings.ToLower(strings.Join(strings.Fields(in), " "))
		if in != "" {
			m.inputs = append(m.inputs, in, recipe.Slug(in, "_"), recipe.Slug(in, "-"))
		}
	}
	m.inputs = slices.DeleteFunc(m.inputs, func(in string) bool { return in == "" })
	slices.SortStableFunc(m.inputs, func(a, b string) int { return len(b) - len(a) })
	m.inputs = slices.Compact(m.inputs)
	return m
}

// Echoes returns text in lower case, with "*" for each input that is a whole word.
func (m Mask) Echoes(text string) string {
	text = strings.ToLower(text)
	for _, in := range m.inputs {
		for from := 0; ; {
			i := strings.Index(text[from:], in)
			if i < 0 {
				break
			}
			start, end := from+i, from+i+len(in)
			from = start + 1
			if Bounded(text, start, end) {
				text = text[:start] + "*" + text[end:]
			}
		}
	}
	return text
}

var digits = regexp.MustCompile(`\d+([.,:/-]\d+)*`)

// Shape is Echoes with "#" for each number too.
func (m Mask) Shape(text string) string { return digits.ReplaceAllString(m.Echoes(text), "#") }

// Bounded reports whether text[start:end] neither begins nor ends inside a word.
func Bounded(text string, start, end int) bool {
	splits := func(i int) bool { return i > 0 && i < len(text) && isAlnum(text[i-1]) && isAlnum(text[i]) }
	return !splits(start) && !splits(end)
}

func isAlnum(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

// Says reports whether a line of the page fits a shape.
func (a *Answer) Says(shape string, m Mask) bool {
	var pattern strings.Builder
	for _, r := range shape {
		switch r {
		case '*':
			pattern.WriteString(".*")
		case '#':
			pattern.WriteString(`[\d.,:/#*-]+`)
		default:
			pattern.WriteString(regexp.QuoteMeta(string(r)))
		}
	}
	re := regexp.MustCompile("^" + pattern.String() + "$")
	// An input may be one of the page's own words, so the bare line is tried too.
	return slices.ContainsFunc(a.Lines(), func(l Line) bool {
		return !l.Control && (re.MatchString(strings.ToLower(l.Text)) || m.Echoes(l.Text) == shape)
	})
}

// HasLoginForm reports whether the page asks for a password.
func (a *Answer) HasLoginForm() bool {
	return a.Kind == recipe.KindHTML && strings.Contains(a.Text, "assword") && a.Doc().Find("input[type=password i]").Length() > 0
}

// Shows reports whether the answer holds value as content: not in a form, a
// notice or the title, where a site echoes what it was sent.
func (a *Answer) Shows(value string) bool {
	var texts []string
	if a.Kind == recipe.KindJSON {
		Walk(a.JSON, func(_ Place, v any) {
			if text, ok := Scalar(v); ok {
				texts = append(texts, text)
			}
		})
	}
	for _, l := range a.Lines() {
		if !l.Notice && !l.Control && l.Node.Data != "title" {
			texts = append(texts, l.Text)
		}
	}
	// Only words are compared, since sites format what they show.
	words := recipe.Slug(value, " ")
	if words == "" {
		return value != "" && slices.ContainsFunc(texts, func(t string) bool { return strings.Contains(t, value) })
	}
	return strings.Contains(" "+recipe.Slug(strings.Join(texts, " "), " ")+" ", " "+words+" ")
}

// IsPasswordField reports whether the page has a password field of that name.
func (a *Answer) IsPasswordField(name string) bool {
	return a.HasLoginForm() && a.Doc().Find("input[type=password i]").FilterFunction(func(_ int, s *goquery.Selection) bool {
		return s.AttrOr("name", "") == name
	}).Length() > 0
}

// IsEmpty reports whether the page has one element at selector, with nothing in it.
func (a *Answer) IsEmpty(selector string) bool {
	el := a.Doc().Find(selector)
	return el.Length() == 1 && el.Children().Length() == 0 && TextOf(el) == ""
}

// FieldValue returns what a text field shows, or "" for any other node.
func FieldValue(n *html.Node) string {
	if n.Type != html.ElementNode || n.Data != "input" ||
		!slices.Contains([]string{"", "text", "email", "number", "tel", "url", "date"}, Attr(n, "type")) {
		return ""
	}
	return Attr(n, "value")
}

// TextWithin returns the lines of the elements at selector, with what their fields show.
func (a *Answer) TextWithin(selector string) string {
	var texts []string
	for _, el := range a.Doc().Find(selector).Clone().EachIter() {
		for _, field := range el.Find("input").Nodes {
			field.AppendChild(&html.Node{Type: html.TextNode, Data: " " + FieldValue(field)})
		}
		for _, l := range linesOf(el.Nodes[0]) {
			texts = append(texts, l.Text)
		}
	}
	return strings.Join(texts, "\n\n")
}
