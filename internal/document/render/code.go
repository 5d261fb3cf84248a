package render

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

func (b *builder) codeBlock(pre *html.Node) {
	if isGutter(pre.Parent) || (pre.Parent != nil && isGutter(pre.Parent.Parent)) {
		return
	}
	text := strings.ReplaceAll(string(appendCode(nil, pre)), "\u00a0", " ")
	if text = strings.TrimLeft(strings.TrimRight(text, " \t\n"), "\n"); text == "" {
		return
	}
	code := dom.Element(atom.Code)
	if lang := language(pre); lang != "" {
		code = dom.Element(atom.Code, "class", "language-"+lang)
	}
	code.AppendChild(&html.Node{Type: html.TextNode, Data: text})
	block := dom.Element(atom.Pre)
	block.AppendChild(code)
	b.block.AppendChild(block)
}

// appendCode gathers the text below n. Highlighters end a line with a newline,
// a <br>, or the end of an element.
func appendCode(out []byte, n *html.Node) []byte {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch {
		case c.Type == html.TextNode:
			out = append(out, c.Data...)
		case c.DataAtom == atom.Br:
			out = append(out, '\n')
		case c.DataAtom == atom.Button, dom.IsMute(c.DataAtom), isGutter(c):
		default:
			before := len(out)
			out = appendCode(out, c)
			if isCodeLine(c) && (len(out) == before || !bytes.HasSuffix(out, []byte("\n"))) {
				out = append(out, '\n')
			}
		}
	}
	return out
}

func isCodeLine(n *html.Node) bool {
	next := n.NextSibling
	if next == nil || next.DataAtom == atom.Br || (next.Type == html.TextNode && strings.HasPrefix(next.Data, "\n")) {
		return false
	}
	return dom.IsBlock(n.DataAtom) || hasClass(n, "line", "code-line", "token-line")
}

// isGutter reports whether n holds a code block's line numbers.
func isGutter(n *html.Node) bool {
	return n != nil && hasClass(n, "lineno", "linenos", "linenodiv", "line-number", "line-numbers-rows",
		"linenumber", "gutter", "rouge-gutter", "ln", "lnt", "hljs-ln-numbers") &&
		strings.Trim(dom.Text(n), "0123456789 ") == ""
}

func hasClass(n *html.Node, names ...string) bool {
	for class := range strings.FieldsSeq(dom.Attr(n, "class")) {
		for _, name := range names {
			if class == name {
				return true
			}
		}
	}
	return false
}

// language finds a block's language on its <code>, itself or its wrappers.
func language(pre *html.Node) string {
	n := pre
	if code := dom.Find(pre, atom.Code); code != nil {
		n = code
	}
	for range 4 {
		if lang := namedLanguage(n); lang != "" && !strings.ContainsAny(lang, "`~ \t\n") {
			return strings.ToLower(lang)
		}
		if n = n.Parent; n == nil {
			break
		}
	}
	return ""
}

func namedLanguage(n *html.Node) string {
	if lang := dom.Attr(n, "data-language"); lang != "" {
		return lang
	}
	if lang := dom.Attr(n, "data-lang"); lang != "" {
		return lang
	}
	previous := ""
	for class := range strings.FieldsSeq(dom.Attr(n, "class")) {
		for _, prefix := range [...]string{"language-", "lang-", "highlight-source-", "highlight-"} {
			if lang, ok := strings.CutPrefix(class, prefix); ok {
				return lang
			}
		}
		if previous == "brush:" || previous == "sourceCode" || previous == "hljs" {
			return strings.TrimSuffix(class, ";")
		}
		previous = class
	}
	return ""
}
