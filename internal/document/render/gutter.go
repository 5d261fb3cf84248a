package render

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// isGutter reports whether n is named as a code block's line numbers, and holds nothing else.
func isGutter(n *html.Node) bool {
	class := dom.Attr(n, "class")
	if class == "" || n.DataAtom == atom.Table {
		return false
	}
	for name := range strings.FieldsSeq(class) {
		if isGutterName(name) {
			// A block that is styled to have numbers is named the same as they are.
			return onlyNumbers(n) && (n.DataAtom == atom.Td || n.DataAtom != atom.Code && dom.Find(n, atom.Code) == nil)
		}
	}
	return false
}

func isGutterName(name string) bool {
	switch name {
	case "ln", "lnt", "gl", "gutter", "rouge-gutter", "hljs-ln-numbers", "blob-num", "crayon-nums", "CodeMirror-gutter-wrapper", "cm-gutters":
		return true
	}
	for _, line := range [...]string{"line", "Line"} {
		if _, rest, ok := strings.Cut(name, line); ok {
			rest = strings.TrimLeft(rest, "-_")
			return rest == "no" || rest == "nos" || rest == "nodiv" || strings.HasPrefix(rest, "num") || strings.HasPrefix(rest, "Num")
		}
	}
	return false
}

// isUnselectableNumber reports whether n, which is in code, is a number that copying the code leaves out.
func isUnselectableNumber(n *html.Node) bool {
	style := dom.Attr(n, "style")
	unselectable := strings.Contains(style, "user-select:none") || strings.Contains(style, "user-select: none")
	if n.DataAtom == atom.A && n.FirstChild != nil { // a link to its own line
		href := dom.Attr(n, "href")
		unselectable = unselectable || strings.HasPrefix(href, "#") && strings.HasSuffix(href, strings.TrimSpace(n.FirstChild.Data))
	}
	return (unselectable || dom.HasClass(n, "select-none", "unselectable")) && onlyNumbers(n)
}

func onlyNumbers(n *html.Node) bool {
	for c := range dom.All(n) {
		if c.Type == html.TextNode && strings.Trim(c.Data, "0123456789 \t\r\n\u00a0.:|") != "" {
			return false
		}
	}
	return true
}

// isNumbering reports whether text is numbers that count up by one.
func isNumbering(text string) bool {
	last := -1
	for field := range strings.FieldsSeq(text) {
		n, err := strconv.Atoi(field)
		if err != nil || (last >= 0 && n != last+1) {
			return false
		}
		last = n
	}
	return last >= 0
}

// hasCodeBeside reports whether the next cell of a block's row, or the other of a pair of blocks, holds code.
func hasCodeBeside(pre *html.Node) bool {
	n := pre
	for range 4 {
		if n == nil {
			break
		}
		if next := nextElement(n); next != nil {
			isPair := n == firstElement(n.Parent.FirstChild) && nextElement(next) == nil && n.Parent.DataAtom == atom.Div
			return (isCell(n) || isPair) && holdsCode(next)
		}
		n = n.Parent
	}
	return false
}

func nextElement(n *html.Node) *html.Node { return firstElement(n.NextSibling) }

func firstElement(n *html.Node) *html.Node {
	for n != nil && n.Type != html.ElementNode {
		n = n.NextSibling
	}
	return n
}

// holdsCode reports whether n is named as code, or starts with a block of it.
func holdsCode(n *html.Node) bool {
	for depth := 0; n != nil && depth < 4; n, depth = firstElement(n.FirstChild), depth+1 {
		if n.DataAtom == atom.Pre || (depth == 0 && strings.Contains(dom.Attr(n, "class"), "code")) {
			return true
		}
	}
	return false
}

// isCodeTable reports whether a table only sets line numbers beside code.
func isCodeTable(table *html.Node) bool {
	all := rows(table)
	for i, row := range all {
		numbers := firstElement(row.FirstChild)
		if i > 0 && dom.Packed(row) != "" {
			continue
		}
		if numbers == nil || numbers.DataAtom != atom.Td || nextElement(numbers) == nil || nextElement(nextElement(numbers)) != nil {
			return false
		}
		code := nextElement(numbers)
		named := isGutter(numbers) || dom.HasAttr(numbers, "data-line-number")
		if !named && (len(all) > 1 || !holdsCode(code) || !onlyNumbers(numbers) || !isNumbering(codeOf(numbers))) {
			return false
		}
	}
	return len(all) > 0
}

func (b *builder) codeTable(table *html.Node) {
	var text []byte
	var lang string
	for _, row := range rows(table) {
		if packed := dom.Packed(row); packed != "" {
			for line := range strings.SplitSeq(strings.TrimSuffix(packed, dom.RowSeparator), dom.RowSeparator) {
				_, code, _ := strings.Cut(line, dom.CellSeparator)
				text = append(append(text, code...), '\n')
			}
			continue
		}
		cell := nextElement(firstElement(row.FirstChild))
		block := cell
		if pre := dom.Find(cell, atom.Pre); pre != nil {
			block = pre
		}
		if text == nil {
			lang = language(block)
		}
		text = append(append(text, codeOf(block)...), '\n')
	}
	b.code(trimCode(text), lang)
}
