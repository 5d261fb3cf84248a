package render

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

func (b *builder) codeBlock(pre *html.Node) {
	if text := codeOf(pre); !isNumbering(text) || !hasCodeBeside(pre) {
		b.code(text, language(pre))
	}
}

func codeOf(n *html.Node) string { return trimCode(appendCode(nil, n)) }

func trimCode(code []byte) string {
	return strings.TrimLeft(strings.TrimRight(strings.ReplaceAll(string(code), "\u00a0", " "), " \t\n"), "\n")
}

func (b *builder) code(text, lang string) {
	if text == "" {
		return
	}
	code := b.element(atom.Code)
	if lang != "" {
		code.Attr = []html.Attribute{{Key: "class", Val: "language-" + lang}}
	}
	b.spend(strings.Count(text, "\n") * 4 * b.nesting)
	if b.stopped() {
		return
	}
	code.AppendChild(b.textNode(text))
	block := b.element(atom.Pre)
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
		case c.DataAtom == atom.Button, dom.IsMute(c.DataAtom), isGutter(c), isUnselectableNumber(c):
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
	return dom.IsBlock(n.DataAtom) && !isCell(n) || dom.HasClass(n, "line", "code-line", "token-line")
}

// language finds a block's language on its <code>, itself or its wrappers.
func language(pre *html.Node) string {
	n := pre
	if code := dom.Find(pre, atom.Code); code != nil {
		n = code
	}
	for range 4 {
		if lang := namedLanguage(n); lang != "" && len(lang) < 40 && !strings.ContainsAny(lang, "`~ \t\n") {
			return strings.ToLower(lang)
		}
		n = n.Parent
		if n == nil {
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
