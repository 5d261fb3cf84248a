package render

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// plainBlock returns a paragraph, a heading or a flat list as markdown if it is only words, links, pictures and simple
// marks with nothing to escape, as most are. It gives what the library would, in a tenth of the time.
func plainBlock(block *html.Node) (string, bool) {
	var out []byte
	switch {
	case dom.IsHeading(block.DataAtom):
		out = appendLine([]byte("######"[:block.Data[1]-'0']+" "), block)
	case block.DataAtom == atom.P:
		out = appendLine(nil, block)
	case block.DataAtom == atom.Ul:
		for item := range block.ChildNodes() {
			if item != block.FirstChild {
				out = append(out, '\n')
			}
			if out = appendLine(append(out, "- "...), item); out == nil || item.DataAtom != atom.Li {
				return "", false
			}
		}
	}
	return string(out), out != nil
}

// appendLine appends the content of a block. It returns nil if that is not plain.
func appendLine(out []byte, block *html.Node) []byte {
	for n := block.FirstChild; n != nil; n = n.NextSibling {
		text := onlyText(n)
		switch mark := markOf(n); {
		case n.Type == html.TextNode && isPlain(n.Data, n.PrevSibling == nil):
			out = append(out, n.Data...)
		case n.DataAtom == atom.A && isPlain(text, true):
			out = appendTarget(append(append(out, '['), text...), dom.Attr(n, "href"))
		case n.DataAtom == atom.Img && n == block.LastChild && n == block.FirstChild && isPlain(dom.Attr(n, "alt"), false):
			out = appendTarget(append(append(out, "!["...), dom.Attr(n, "alt")...), dom.Attr(n, "src"))
		case mark != "" && isPlain(text, true) && text == strings.TrimSpace(text) && isText(n.PrevSibling) && isText(n.NextSibling):
			out = append(append(append(out, mark...), text...), mark...)
		default:
			return nil
		}
		if out == nil {
			return nil
		}
	}
	if block.FirstChild == nil || out[len(out)-1] <= ' ' || out[len(out)-1] == '#' {
		return nil
	}
	return out
}

// onlyText returns the text that is all of an element, or "".
func onlyText(n *html.Node) string {
	if text := n.FirstChild; text != nil && text == n.LastChild && text.Type == html.TextNode {
		return text.Data
	}
	return ""
}

// isText reports whether n is text, or no node at all. The library joins a mark to an element beside it.
func isText(n *html.Node) bool { return n == nil || n.Type == html.TextNode }

func markOf(n *html.Node) string {
	switch n.DataAtom {
	case atom.B, atom.Strong:
		return "**"
	case atom.I, atom.Em:
		return "*"
	case atom.Code:
		return "`"
	}
	return ""
}

// appendTarget ends a link. It returns nil if the address may need escapes.
func appendTarget(out []byte, address string) []byte {
	for _, c := range []byte(address) {
		if (c|0x20 < 'a' || c|0x20 > 'z') && (c < '-' || c > ':') && c != '_' {
			return nil
		}
	}
	if !dom.IsWeb(address) {
		return nil
	}
	return append(append(append(out, "]("...), address...), ')')
}

func isPlain(text string, startsLine bool) bool {
	if startsLine && (text == "" || strings.IndexByte(" #+-=0123456789", text[0]) >= 0) {
		return false
	}
	return needsNoEscape(text) && !strings.HasSuffix(text, "!")
}

// needsNoEscape reports whether text means itself anywhere but at the start of a line.
func needsNoEscape(text string) bool { return !strings.ContainsAny(text, "\\*_`~[]<>&|") }
