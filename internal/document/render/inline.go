package render

import (
	"cmp"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/tex"
)

// The classes of the elements of a clean tree that HTML has no tag for.
const (
	mathClass  = "math"
	taskClass  = "task"
	embedClass = "embed"
)

// prose adds a text node, with the formulas that stand in it.
func (b *builder) prose(n *html.Node) {
	text := n.Data
	for strings.ContainsAny(text, `\$`) && !b.has(atom.Code) && (b.hasTeX || isMathWrapper(n.Parent)) && !b.stopped() {
		m, ok := tex.Find(text)
		if !ok {
			break
		}
		b.words(text[:m.Start])
		b.formula(m.Source, m.Display)
		text = text[m.End:]
	}
	b.words(text)
}

func isMathWrapper(n *html.Node) bool {
	return n != nil && (n.Data == "math-renderer" || dom.HasClass(n, "math", "arithmatex", "math-container", "math-tex", "mathjax", "latex"))
}

func (b *builder) formula(source string, display bool) {
	if source == "" {
		return
	}
	fence := "$"
	if display {
		fence = "$$"
	}
	alone := display && !b.inCell && b.lineTag == atom.P
	if alone {
		b.endLine()
	}
	b.leaf(b.element(atom.Span, "class", mathClass), fence+source+fence)
	if alone {
		b.endLine()
	}
}

// attributeFormula adds the formula that an element carries in an attribute, and reports whether it has one.
func (b *builder) attributeFormula(n *html.Node) bool {
	source := cmp.Or(dom.Attr(n, "data-tex"), dom.Attr(n, "data-latex"), dom.Attr(n, "data-math"))
	if source == "" || source == "true" || source == "false" {
		return false
	}
	b.formula(tex.Tidy(source), dom.IsBlock(n.DataAtom))
	return true
}

// pictureFormula returns the TeX that a picture was drawn from, or "".
func pictureFormula(img *html.Node) string {
	alt := dom.Attr(img, "alt")
	if alt == "" {
		return ""
	}
	src, _ := url.PathUnescape(dom.Attr(img, "src"))
	if dom.HasClass(img, "latex", "tex", "math", "equation_image", "ql-img-inline-formula", "ql-img-displayed-equation") ||
		strings.Contains(src, "latex") && strings.Contains(src, alt) {
		return strings.Trim(tex.Tidy(alt), "$")
	}
	return ""
}

// script adds a superscript or a subscript. A link, a sign such as ® and the
// ending of an ordinal read well without being raised.
func (b *builder) script(n *html.Node) {
	text, short := dom.ShortText(n, 200)
	if !short || !strings.ContainsFunc(text, isAlphanumeric) && !isCharge(text) || strings.HasPrefix(text, "[") || b.isOrdinal(n, text) {
		b.children(n)
		return
	}
	if dom.Find(n, atom.A) != nil || b.has(atom.A) && b.opened < len(b.marks) { // the number of a note
		b.words("[")
		b.children(n)
		b.words("]")
		return
	}
	if b.has(atom.Code) {
		b.words(scripted(n.DataAtom, nestedText(n), false))
		return
	}
	b.leaf(b.element(n.DataAtom), nestedText(n))
}

// isRaised reports whether a style makes n a superscript, as word processors do.
func isRaised(n *html.Node) bool {
	style := dom.Attr(n, "style")
	return strings.Contains(style, "vertical-align:super") || strings.Contains(style, "vertical-align: super")
}

func isCharge(text string) bool { return text != "" && strings.Trim(text, "+-−") == "" }

func (b *builder) isOrdinal(n *html.Node, text string) bool {
	switch text {
	case "TM", "SM", "MD", "MC":
		return true
	case "st", "nd", "rd", "th", "er", "re", "ère", "e", "ème", "eme", "es", "o", "º", "ª":
		last := len(b.text) - 1
		return n.DataAtom == atom.Sup && last >= 0 && strings.IndexByte("0123456789IVX", b.text[last]) >= 0
	}
	return false
}

// nestedText is the text of a script, with the scripts inside it marked.
func nestedText(n *html.Node) string {
	var text string
	for c := range n.ChildNodes() {
		switch c.DataAtom {
		case atom.Sup, atom.Sub:
			text += scripted(c.DataAtom, nestedText(c), c.NextSibling != nil)
		default:
			if c.Type == html.TextNode {
				text += c.Data
			}
			text += nestedText(c)
		}
	}
	return dom.OneLine(text)
}

// scriptText writes a sup or sub element of a clean tree as plain text.
func scriptText(n *html.Node) string {
	var next rune
	for after := n.NextSibling; after != nil; after = after.FirstChild {
		if after.Type == html.TextNode && after.Parent.DataAtom != atom.Sup && after.Parent.DataAtom != atom.Sub {
			next, _ = utf8.DecodeRuneInString(after.Data)
		}
	}
	return scripted(n.DataAtom, dom.Text(n), isAlphanumeric(next))
}

var lowDigits = strings.NewReplacer("0", "₀", "1", "₁", "2", "₂", "3", "₃", "4", "₄", "5", "₅", "6", "₆", "7", "₇", "8", "₈", "9", "₉")

// scripted gives 2^n, H₂O and x_i, with brackets where the script's end would be unclear.
func scripted(tag atom.Atom, text string, runsOn bool) string {
	sign := "^"
	if tag == atom.Sub {
		if strings.Trim(text, "0123456789") == "" {
			return lowDigits.Replace(text)
		}
		sign = "_"
	}
	if runsOn || strings.ContainsFunc(strings.Trim(text, "-−+"), func(r rune) bool { return !isAlphanumeric(r) }) {
		return sign + "(" + text + ")"
	}
	return sign + text
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// reading adds the pronunciation that ruby shows above a word, in brackets after it.
func (b *builder) reading(rt *html.Node) {
	if text, _ := dom.ShortText(rt, 500); text != "" {
		b.space = false
		b.words("(" + text + ")")
	}
}

// checkbox marks a task as done or not, if n says which. Outside lists and
// tables, a box that can be ticked is a form's and says nothing.
func (b *builder) checkbox(n *html.Node) {
	if len(n.Attr) == 0 {
		return
	}
	state := cmp.Or(dom.Attr(n, "aria-checked"), dom.Attr(n, "data-checked"))
	checked := state == "true"
	switch {
	case n.DataAtom == atom.Input && strings.EqualFold(dom.Attr(n, "type"), "checkbox"):
		checked = dom.HasAttr(n, "checked")
	case state != "true" && state != "false", n.DataAtom != atom.Li && dom.Attr(n, "role") != "checkbox":
		return
	}
	box := "[ ]"
	if checked {
		box = "[x]"
	}
	switch {
	case b.inCell || (b.inItem && b.tip != nil):
		b.space = true
		b.leaf(b.element(atom.Span, "class", taskClass), box)
		b.space = true
	case b.inItem || dom.HasAttr(n, "disabled"):
		b.box = box
	}
}
