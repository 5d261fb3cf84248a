// Package tex gives formulas as TeX: those in MathML, and those that stand in
// a page's text between TeX's own delimiters.
package tex

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
)

// FromMathML returns a math element as TeX: the source that it carries, or else a translation.
func FromMathML(math *html.Node) string {
	if source := annotation(math); source != "" {
		return Tidy(source)
	}
	if alt := attr(math, "alttext"); looksLikeTeX(alt) { // it may as well be a description in words
		return Tidy(alt)
	}
	var w writer
	w.all(elements(math))
	return Tidy(cmp.Or(strings.TrimSpace(w.String()), attr(math, "alttext")))
}

func annotation(math *html.Node) string {
	for _, semantics := range elements(math) {
		for _, n := range elements(semantics) {
			if encoding := strings.ToLower(attr(n, "encoding")); name(n) == "annotation" && strings.HasSuffix(encoding, "tex") {
				return text(n)
			}
		}
	}
	return ""
}

type writer struct{ strings.Builder }

func (w *writer) all(nodes []*html.Node) {
	for _, n := range nodes {
		w.node(n)
	}
}

// fill writes a pattern in which a digit stands for that one of the children.
func (w *writer) fill(pattern string, children []*html.Node) {
	for _, c := range []byte(pattern) {
		if i := int(c) - '0'; i < 0 || i > 9 {
			w.WriteByte(c)
		} else if i < len(children) {
			w.node(children[i])
		}
	}
}

func (w *writer) around(before string, children []*html.Node, between, after string) {
	w.WriteString(before)
	for i, c := range children {
		if i > 0 {
			w.WriteString(between)
		}
		w.node(c)
	}
	w.WriteString(after)
}

func (w *writer) node(n *html.Node) {
	if n.Type == html.TextNode {
		w.token(n.Data)
		return
	}
	children := elements(n)
	switch name(n) {
	case "annotation", "annotation-xml", "mphantom", "none":
	case "mi":
		w.identifier(text(n), attr(n, "mathvariant"))
	case "mn":
		if last := w.Len() - 1; last >= 0 && isDigit(w.String()[last]) {
			w.WriteString(`\,`)
		}
		w.token(text(n))
	case "mtext", "ms":
		w.WriteString(`\text{` + specials.Replace(text(n)) + "}")
	case "mspace":
		w.WriteString(`\ `)
	case "mfrac":
		if thickness := attr(n, "linethickness"); thickness != "" && strings.Trim(thickness, "0.pxtem") == "" {
			w.fill(`{0 \atop 1}`, children)
		} else {
			w.fill(`\frac{0}{1}`, children)
		}
	case "msqrt":
		w.around(`\sqrt{`, children, "", "}")
	case "mroot":
		w.fill(`\sqrt[1]{0}`, children)
	case "msup":
		w.scripted(children, `^{1}`)
	case "msub":
		w.scripted(children, `_{1}`)
	case "msubsup", "munderover":
		w.scripted(children, `_{1}^{2}`)
	case "mover":
		w.stacked(children, accentsAbove, `^{1}`, `\overset{1}{0}`)
	case "munder":
		w.stacked(children, accentsBelow, `_{1}`, `\underset{1}{0}`)
	case "mmultiscripts":
		w.multiscripts(children)
	case "mfenced":
		w.around(firstRune(attrOr(n, "open", "(")), children, firstRune(attrOr(n, "separators", ",")), firstRune(attrOr(n, "close", ")")))
	case "menclose":
		w.around(enclosure(attr(n, "notation")), children, "", "}")
	case "mtable":
		w.around(`\begin{matrix}`, children, ` \\ `, `\end{matrix}`)
	case "mtr", "mlabeledtr":
		w.around("", children, " & ", "")
	case "semantics", "maction":
		w.fill("0", children)
	default:
		w.all(children)
	}
}

// scripted writes a base, in braces unless it is one token, and then its scripts.
func (w *writer) scripted(children []*html.Node, scripts string) {
	if len(children) > 0 && isToken(children[0]) {
		w.fill("0"+scripts, children)
	} else {
		w.fill("{0}"+scripts, children)
	}
}

// stacked writes a base with an accent, a limit or anything else above or below it.
func (w *writer) stacked(children []*html.Node, accents map[string]string, limit, other string) {
	if len(children) < 2 {
		w.all(children)
	} else if accent := accents[text(children[1])]; accent != "" {
		w.fill(accent+"{0}", children)
	} else if base := text(children[0]); isToken(children[0]) && (functions[base] || strings.ContainsAny(base, "∑∏∫⋃⋂")) {
		w.fill("0"+limit, children)
	} else {
		w.fill(other, children)
	}
}

// multiscripts writes a base with pairs of scripts after it and, past mprescripts, before it.
func (w *writer) multiscripts(children []*html.Node) {
	split := len(children)
	for i, c := range children {
		if name(c) == "mprescripts" {
			split = i
		}
	}
	for i := split + 1; i < len(children); i += 2 {
		w.fill("{}_{0}^{1}", children[i:])
	}
	w.fill("{0}", children[:split])
	for i := 1; i < split; i += 2 {
		w.fill("{}_{0}^{1}", children[i:split])
	}
}

func (w *writer) identifier(s, variant string) {
	switch font := fonts[variant]; {
	case functions[s]:
		w.WriteString(`\` + s + " ")
	case font != "" || len([]rune(s)) > 1:
		w.WriteString(cmp.Or(font, `\mathrm`) + "{")
		w.token(s)
		w.WriteByte('}')
	default:
		w.token(s)
	}
}

func (w *writer) token(s string) {
	s = strings.TrimSpace(s)
	if functions[s] {
		w.WriteString(`\` + s + " ")
		return
	}
	for _, r := range specials.Replace(s) {
		if command, ok := symbols[r]; ok {
			w.WriteString(command)
		} else {
			w.WriteRune(r)
		}
	}
}

func enclosure(notation string) string {
	switch {
	case strings.Contains(notation, "strike"):
		return `\cancel{`
	case strings.Contains(notation, "radical"):
		return `\sqrt{`
	case strings.Contains(notation, "top"):
		return `\overline{`
	}
	return `\boxed{`
}

// name returns an element's name without the prefix that XML gives it, as in "mml:mi".
func name(n *html.Node) string { return n.Data[strings.IndexByte(n.Data, ':')+1:] }

func isToken(n *html.Node) bool { return name(n) == "mi" || name(n) == "mn" || name(n) == "mo" }

// elements returns the children of n but for white space and comments.
func elements(n *html.Node) (all []*html.Node) {
	for c := range n.ChildNodes() {
		if c.Type == html.ElementNode || (c.Type == html.TextNode && strings.TrimSpace(c.Data) != "") {
			all = append(all, c)
		}
	}
	return all
}

// text returns the text straight inside n.
func text(n *html.Node) string {
	var b strings.Builder
	for c := range n.ChildNodes() {
		if c.Type == html.TextNode {
			b.WriteString(c.Data)
		}
	}
	if name(n) == "mtext" {
		return b.String()
	}
	return strings.TrimSpace(b.String())
}

func attr(n *html.Node, key string) string { return attrOr(n, key, "") }

func attrOr(n *html.Node, key, fallback string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return fallback
}

func firstRune(s string) string {
	for _, r := range s {
		return specials.Replace(string(r))
	}
	return ""
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
